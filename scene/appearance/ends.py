"""What the end pieces of a cable need to know of the scene."""

import numpy as np

from ...solver import CatenaryError
from ...solver.solution import unit
from ...styles.hung import Hung
from ...styles.hung.at_anchors import SLEEVES
from ...styles.style import Inputs
from ..data.cable_settings import CableSettings
from ..data.context import EvalContext, NotEvaluated
from ..geometry.parts import Parts
from ..models import features
from ..sources import leads, places
from ..sources.anchors import Listed


def inputs(settings: CableSettings, parts: Parts, context: EvalContext) -> Inputs:
    """Return each sleeve's axis, and the reach of a user's piece."""
    found: Inputs = {"End Back": leads.reach_of(settings.view(Hung).end_piece, parts)}
    found |= dict.fromkeys(SLEEVES, (0.0, 0.0, 0.0))
    ends = np.flatnonzero(leads.branches(settings, settings.view(Listed).route)).tolist()
    for end in ends if ends and features.has(settings, "leads") else ():
        anchor, matrix = settings.anchors[-end], context.matrix(settings.cable)
        try:
            parts.usable(anchor.object)  # This notes that the look moves with it.
            places.position(settings.cable, anchor, context)
            along, radius = leads.sleeve_at(anchor, settings, context)
        except NotEvaluated:
            context.is_provisional = True
        except CatenaryError:  # The rebuild says why.
            pass
        else:
            way = unit(np.linalg.pinv(np.array(matrix.to_3x3())) @ along)
            found[SLEEVES[end]] = tuple((way * radius / (matrix.median_scale or 1)).tolist())
    return found
