"""Finds which way is up in a socket, so that a cable's cross-section turns with its holder.

Up is the holder's Z. In a socket that points along Z, it is the holder's X or Y, whichever left the
cable most nearly level when it was first needed.
"""

import math
from collections.abc import Sequence

import numpy as np

from ...solver.arrays import Floats
from ...solver.lines import cross, unit
from ...styles import style_of
from ...styles.hung import Hung
from ..data import table
from ..data.anchor_settings import AnchorSettings
from ..data.cable_settings import CableSettings
from ..data.context import EvalContext
from . import places

# The cosine of the angle from Z within which a socket counts as pointing along it.
ALONG_Z = 0.9
_SIDES = np.array(((1.0, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)))


def shows_roll(settings: CableSettings) -> bool:
    """Whether a cable looks different when a socket turns about its own axis."""
    is_plain = style_of(settings).is_round() and not settings.is_packed()
    return settings.cable.type == "MESH" and (not is_plain or settings.view(Hung).is_used())


def tops(
    anchors: Sequence[AnchorSettings],
    pairs: Sequence[Sequence[int]],
    ends: Floats,
    directions: Floats,
    gravity: table.Gravity,
    context: EvalContext,
) -> Floats:
    """Return the up direction at each end of each span, as `SpanSet.tops`.

    `pairs` has the index of each span's first anchor, and then of its second.
    """
    found, up = np.zeros(directions.shape), table.up_of(gravity)
    for span, end in np.argwhere(directions.any(axis=2)).tolist():
        anchor, tangent = anchors[pairs[end][span]], directions[span, end] * (1 - 2 * end)
        axes = places.axes(anchor, context)
        if not _is_along_z(anchor):
            found[span, end] = axes[:, 2]
        elif any(anchor.top):
            found[span, end] = axes @ anchor.top
        else:
            level = cross(tangent, cross(up, ends[span, 1] - ends[span, 0])) + 1e-9 * axes[:, 0]
            nearest = axes @ _SIDES[(unit(_SIDES @ axes.T) @ level).argmax()]
            found[span, end] = nearest if lacks_top(anchor) else level
    return unit(found)


def keep_tops(
    anchors: Sequence[AnchorSettings],
    pairs: Sequence[Sequence[int]],
    found: Floats,
    context: EvalContext,
) -> None:
    """Store on each anchor which of its holder's axes is up, so that it turns with the holder."""
    for span, end in np.argwhere(found.any(axis=2)).tolist():
        anchor = anchors[pairs[end][span]]
        if lacks_top(anchor):
            shares = unit(_SIDES @ places.axes(anchor, context).T) @ found[span, end]
            anchor.top = _SIDES[shares.argmax()].tolist()


def lacks_top(anchor: AnchorSettings) -> bool:
    """Return whether an anchor points along its holder's Z, and has no up axis stored yet."""
    return _is_along_z(anchor) and not any(anchor.top) and anchor.kind not in ("POINT", "CABLE")


def _is_along_z(anchor: AnchorSettings) -> bool:
    way = anchor.direction if any(anchor.direction) else anchor.normal
    return abs(way[2]) > ALONG_Z * math.hypot(*way)
