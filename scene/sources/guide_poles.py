"""The pole that a guide's stations get copies of, and the ground that they stand on."""

import numpy as np
from bpy.types import Collection, Object
from mathutils import Matrix, Vector

from ...solver import CatenaryError
from ...solver.arrays import Floats, Indices
from ..data import hash_random
from ..data.context import EvalContext, transform
from . import docks
from .guide_plan import Stations
from .span_set import SpanSet

# Far enough from the foot that float32 keeps the direction, even kilometres out.
MARKER_REACH = 10


def dock_offsets(
    pole: Object | Collection | None, found: list[Object], context: EvalContext
) -> Floats:
    """Return (docks, 3) from the foot of the upright pole. With no docks, the foot itself."""
    if not pole or not found:
        return np.zeros((1, 3))
    if isinstance(pole, Collection):
        return np.array([context.matrix(d).translation[:] for d in found]) - pole.instance_offset[:]
    foot, turn, _ = context.matrix(pole).decompose()
    offsets = np.array([docks.position(pole, dock, context) for dock in found]) - foot[:]
    return offsets @ np.array(turn.to_matrix(), np.float64)


def wire(stations: Stations, offsets: Floats) -> SpanSet:
    """Join each dock to its like on the next pole, or to its mirror image if that faces back."""
    points, starts, ends = stations.points, stations.starts, stations.ends
    identities, x = stations.identities, stations.headings
    if not len(x):
        first, second = points.take(starts, axis=0), points.take(ends, axis=0)
        return SpanSet(first, second, lambda: (identities[starts], identities[ends]))

    places = np.empty((len(points), len(offsets), 3))
    places[..., 0] = np.outer(x[:, 0], offsets[:, 0]) - np.outer(x[:, 1], offsets[:, 1])
    places[..., 1] = np.outer(x[:, 1], offsets[:, 0]) + np.outer(x[:, 0], offsets[:, 1])
    places[..., 2] = offsets[:, 2]
    places += points[:, None]

    chords = (points[ends] - points[starts])[:, :2]
    facing = (x[starts] * chords).sum(axis=1) * (x[ends] * chords).sum(axis=1) < 0
    own = np.arange(len(offsets))
    partner = np.where(facing[:, None], _mirror(offsets), own)
    markers = np.repeat(points, 2, axis=0)
    markers[1::2, :2] += MARKER_REACH * x

    def dock_identities() -> tuple[hash_random.Keys, hash_random.Keys]:
        first = hash_random.mix(identities[starts, None], own)
        second = hash_random.mix(identities[ends, None], partner)
        return first.reshape(-1), second.reshape(-1)

    arrivals = places[ends[:, None], partner].reshape(-1, 3)
    return SpanSet(places[starts].reshape(-1, 3), arrivals, dock_identities, markers=markers)


def _mirror(offsets: Floats) -> Indices:
    every = list(range(len(offsets)))
    pairs = docks.by_position(offsets, offsets * (-1, -1, 1), every, every)
    return np.array([partner for _, partner in pairs])


def stand_on(terrain: Object, points: Floats, context: EvalContext) -> int:
    """Move points straight up or down onto the terrain's top. Return how many are beside it."""
    if terrain.type != "MESH":
        raise CatenaryError(f'The terrain "{terrain.name}" must be a mesh')
    context.require_evaluation()
    ground, matrix = context.evaluated(terrain), context.matrix(terrain)
    if not ground.is_evaluated or not abs(matrix.determinant()) > 0:
        raise CatenaryError(f'The terrain "{terrain.name}" has a scale of zero, or is not loaded')
    inverse: Matrix = matrix.inverted()
    heights = transform(matrix, np.array([corner[:] for corner in ground.bound_box]))[:, 2]
    above = points.copy()
    above[:, 2] = heights.max() + 1 + 0.01 * np.ptp(heights)
    down = (inverse.to_3x3() @ Vector((0, 0, -1))).normalized()
    # A ray that runs exactly along an edge of the mesh can slip through, so it gets a second try.
    aside = inverse.to_3x3() @ Vector((7e-4, 3e-4, 0))
    rows, hits = [], []
    for row, origin in enumerate(transform(inverse, above).tolist()):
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
