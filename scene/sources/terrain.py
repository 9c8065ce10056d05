"""Projects points onto a terrain mesh, for poles to stand on and to measure clearance."""

import numpy as np
from bpy.types import Object
from mathutils import Vector

from ...solver import CatenaryError
from ...solver.arrays import Floats
from ..data.context import EvalContext, transform


def stand_on(terrain: Object, points: Floats, context: EvalContext) -> int:
    """Move points straight up or down onto the terrain, in place. Return how many miss it."""
    if terrain.type != "MESH":
        raise CatenaryError(f'The terrain "{terrain.name}" must be a mesh. Pick another')
    context.require_evaluation()
    ground, matrix = context.evaluated(terrain), context.matrix(terrain)
    if not ground.is_evaluated or not abs(matrix.determinant()) > 0:
        raise CatenaryError(
            f'The terrain "{terrain.name}" has a scale of zero, or is not loaded. Scale it up, or '
            "pick another"
        )
    inverse = matrix.to_3x3().inverted()
    heights = transform(matrix, np.array([corner[:] for corner in ground.bound_box]))[:, 2]
    above = points.copy()
    above[:, 2] = heights.max() + 1 + 0.01 * np.ptp(heights)
    down = (inverse @ Vector((0, 0, -1))).normalized()
    # A ray that runs exactly along an edge of the mesh can slip through, so it gets a second try.
    aside = inverse @ Vector((7e-4, 3e-4, 0))
    rows, hits = [], []
    for row, origin in enumerate(((above - matrix.translation[:]) @ np.array(inverse).T).tolist()):
        hit, place, *_ = ground.ray_cast(origin, down, depsgraph=context.depsgraph)
        if not hit:
            beside = Vector(origin) + aside
            hit, place, *_ = ground.ray_cast(beside, down, depsgraph=context.depsgraph)
        if hit:
            rows.append(row)
            hits.append(place[:])
    if rows:
        points[rows, 2] = transform(matrix, np.array(hits))[:, 2]
    return len(points) - len(rows)
