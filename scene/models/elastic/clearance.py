"""How far a line is above a terrain."""

import numpy as np
from bpy.types import Object

from ....solver import CatenaryError
from ....solver.arrays import Floats
from ...data import mesh_arrays
from ...data.context import EvalContext
from ...sources import guide_poles, places

MAX_POINTS = 500_000


def digest(cable: Object, terrain: Object | None, context: EvalContext) -> str:
    """Return what changes whenever the terrain does. Raise if it cannot serve."""
    if terrain is None or context.is_deleted(terrain):
        return ""
    places.usable(cable, terrain, "terrain", context, is_shape=True)
    if terrain.type != "MESH":
        raise CatenaryError(f'The terrain "{terrain.name}" must be a mesh')
    context.require_evaluation()
    with context.deformed(terrain) as mesh:
        return mesh_arrays.checksum(mesh_arrays.positions(mesh), np.array(context.matrix(terrain)))


def above(terrain: Object, points: Floats, context: EvalContext) -> Floats:
    """Return world points' heights above it: infinite beside it, and negative under it."""
    if points.size // 3 > MAX_POINTS:
        raise CatenaryError(f"Clearance is measured for {MAX_POINTS:,} points at most")
    feet = points.reshape(-1, 3).copy()
    feet[:, 2] = -np.inf
    guide_poles.stand_on(terrain, feet, context)
    return points[..., 2] - feet[:, 2].reshape(points.shape[:-1])
