"""The flat surface that a cable runs along, which kinks and leaves keep out of."""

import numpy as np

from ...solver import CatenaryError
from ...solver.solution import unit
from ...styles.style import Inputs
from ..data.cable_settings import CableSettings
from ..data.context import EvalContext, NotEvaluated
from ..sources import places

_NONE: Inputs = {"Wall Normal": (0.0, 0.0, 0.0), "Wall Point": (0.0, 0.0, 0.0)}


def inputs(settings: CableSettings, context: EvalContext) -> Inputs:
    """Return the plane in the cable's space, if all of its anchors were put on one."""
    anchors = list(settings.anchors)
    if not (anchors and all(any(each.normal) for each in anchors)):
        return _NONE
    try:
        points = np.array([places.position(settings.cable, each, context) for each in anchors])
        normals = unit(
            np.array([each.normal @ np.linalg.pinv(places.axes(each, context)) for each in anchors])
        )
    except NotEvaluated:
        context.is_provisional = True
        return _NONE
    except CatenaryError:  # The rebuild says why.
        return _NONE
    is_flat = np.ptp(points @ normals[0]) <= 1e-3 * np.ptp(points, axis=0).max()
    if not (is_flat and (normals @ normals[0]).min() > 0.99):
        return _NONE
    matrix = context.matrix(settings.cable)
    normal = unit(normals[0] @ np.array(matrix.to_3x3()))
    point = np.linalg.pinv(np.array(matrix.to_3x3())) @ (points[0] - matrix.translation[:])
    return {"Wall Normal": tuple(normal.tolist()), "Wall Point": tuple(point.tolist())}
