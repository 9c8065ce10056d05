"""Makes a Y lead of a new cord that branches off another."""

import math
from contextlib import suppress

import numpy as np

from ...solver import CatenaryError
from ...solver.solution import unit
from ...styles import style_of
from ...styles.tube import Tube
from ..data import table
from ..data.cable_settings import CableSettings, settings_of
from ..data.context import EvalContext
from ..sources import leads, places
from ..sources.structures import is_tied

# In metres: the greatest radius of a cord.
THICKEST = 0.01
# How many times thicker than the other one of the two may be.
MOST_RATIO = 2
# A cable whose other end is within this angle of straight below is a pendant.
PLUMB = math.radians(15)


def suit(settings: CableSettings, context: EvalContext) -> None:
    """Choose the way of a branch that was given none. A dropper between two cables is no branch."""
    anchors = list(settings.anchors)
    on_cables = [at for at, anchor in enumerate(anchors) if anchor.kind == "CABLE"]
    if len(anchors) < 2 or on_cables not in ([0], [len(anchors) - 1]):
        return
    anchor, other = anchors[-2:][::-1] if on_cables[0] else anchors[:2]
    if anchor.is_set("branch") or any(anchor.direction) or any(anchor.offset) or not anchor.object:
        return
    both = settings, settings_of(anchor.object)
    thin, thick = sorted(each.radius for each in both)
    is_cord = thick <= min(MOST_RATIO * thin, THICKEST / context.metres_per_unit)
    # At a cable's very end, the new one goes on from it.
    if not (is_cord and all(map(_is_round_tube, both)) and 0 < anchor.place < 1):
        return
    with suppress(CatenaryError):  # The build says why.
        here, there = (places.position(settings.cable, each, context) for each in (anchor, other))
        way = unit(np.subtract(there, here))
        if -way @ table.up_of(settings.gravity) < math.cos(PLUMB):
            along = leads.sleeve_at(anchor, settings, context).along
            anchor.branch = "TO_START" if way @ along < -1e-3 else "TO_END"


def _is_round_tube(settings: CableSettings) -> bool:
    style = style_of(settings)
    is_mesh = settings.cable.type == "MESH"
    return is_mesh and isinstance(style, Tube) and not (style.profile or is_tied(settings))
