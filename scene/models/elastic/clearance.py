"""How far a line is above a terrain."""

import hashlib
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from bpy.types import Object

from ....solver import CatenaryError
from ....solver.arrays import Floats
from ...data import mesh_arrays
from ...data.context import EvalContext
from ...sources import guide_poles, places

MAX_POINTS = 500_000


class Ground(NamedTuple):
    digest: str
    clearance: Callable[[Floats], Floats]
    """Straight down from world points. It is infinite beside the terrain, and negative under it."""


def read(cable: Object, terrain: Object | None, context: EvalContext) -> Ground | None:
    if terrain is None or context.is_deleted(terrain):
        return None
    places.usable(cable, terrain, "terrain", context, is_shape=True)
    if terrain.type != "MESH":
        raise CatenaryError(f'The terrain "{terrain.name}" must be a mesh')
    context.require_evaluation()
    with context.deformed(terrain) as mesh:
        digest = hashlib.sha1(mesh_arrays.positions(mesh).data, usedforsecurity=False)
    digest.update(np.array(context.matrix(terrain)).tobytes())

    def clearance(points: Floats) -> Floats:
        if points.size // 3 > MAX_POINTS:
            raise CatenaryError(f"Clearance is measured for {MAX_POINTS:,} points at most")
        feet = points.reshape(-1, 3).copy()
        feet[:, 2] = -np.inf
        guide_poles.stand_on(terrain, feet, context)
        return points[..., 2] - feet[:, 2].reshape(points.shape[:-1])

    return Ground(digest.hexdigest(), clearance)
