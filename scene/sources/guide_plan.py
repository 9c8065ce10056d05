"""Which spans and poles a guide gives. Edits change the plan, but frames only move its points."""

from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ...solver.arrays import Floats, Indices
from ...solver.nets import graphs
from ..data import hash_random

# At a junction of more lines than this, only the first are considered for the through line.
MAX_BRANCHES = 8


class Plan(NamedTuple):
    edges: Indices
    pieces: Indices
    """How many spans each edge is cut into."""
    through: Indices
    """For each of the guide's points, its neighbours behind and ahead. Empty without poles."""


class Stations(NamedTuple):
    """The guide's points that are in use, then those added along its edges."""

    points: Floats
    identities: hash_random.Keys
    starts: Indices
    ends: Indices
    edge: Indices
    """The edge that each span is a piece of."""
    headings: Floats
    """(stations, 2) of unit length. Empty without poles."""


def load(stored: Mapping[str, object]) -> Plan:
    """Return the plan that `dump` gave."""
    edges, pieces, through = (np.array(stored[name], np.intp) for name in Plan._fields)
    return Plan(edges.reshape(-1, 2), pieces, through.reshape(-1, 2))


def dump(plan: Plan) -> dict[str, object]:
    """Return a plan as a custom property can hold it."""
    return {name: part.astype(np.intc).reshape(-1) for name, part in plan._asdict().items()}


def stations(plan: Plan, points: Floats) -> Stations:
    """Lay a plan out on the guide's points."""
    in_use = np.zeros(len(points), bool)
    in_use[plan.edges] = True
    used, number = np.flatnonzero(in_use), np.cumsum(in_use) - 1

    edge, (starts, ends) = np.arange(len(plan.edges)), number.take(plan.edges).T
    piece = cut = edge[:0]  # `cut` are the spans that start at an added station.
    if plan.pieces.max() > 1:
        edge = np.repeat(edge, plan.pieces)
        piece = np.arange(len(edge)) - (np.cumsum(plan.pieces) - plan.pieces)[edge]
        cut, starts, ends = np.flatnonzero(piece), starts[edge], ends[edge]
        starts[cut] = ends[cut - 1] = len(used) + np.arange(len(cut))
    first, second = plan.edges[edge[cut]].T
    chords = points[second] - points[first]
    added = points[first] + chords * (piece[cut] / plan.pieces[edge[cut]])[:, None]
    added_ids = hash_random.mix(first, second, piece[cut])
    identities = np.concatenate((used.astype(np.uint64), added_ids))

    headings = np.empty((0, 2))
    if len(plan.through):
        behind, ahead = (_level_unit(points[side] - points[used]) for side in plan.through[used].T)
        # The mean of the two directions. Where the line doubles back, that is nothing.
        bisector = np.where(np.hypot(*(ahead - behind).T)[:, None] > 1e-6, ahead - behind, ahead)
        headings = _level_unit(np.concatenate((bisector, chords[:, :2])))
        headings[~headings.any(axis=1)] = (1, 0)
    places = np.concatenate((points.take(used, axis=0), added))
    return Stations(places, identities, starts, ends, edge, headings)


def through_lines(points: Floats, edges: Indices) -> Indices:
    """Give each point the neighbours between which its pole stands, all along a line one way."""
    neighbours = graphs.neighbours(len(points), edges)
    through = [_straightest(points, here, near) for here, near in enumerate(neighbours)]

    done = [False] * len(points)
    for start in sorted(range(len(points)), key=lambda point: len(neighbours[point]) != 1):
        if done[start]:
            continue
        done[start] = True
        for side in (1, 0):
            here = start
            while not done[there := through[here][side]] and here in through[there]:
                if through[there][side] == here:
                    through[there].reverse()
                done[there], here = True, there
    return np.array(through, np.intp)


def _straightest(points: Floats, here: int, near: list[int]) -> list[int]:
    if len(near) <= 2:
        return [here, here, *sorted(near)][-2:]
    near = sorted(near)[:MAX_BRANCHES]
    directions = _level_unit(points[near] - points[here])
    alike = (directions @ directions.T).tolist()
    a, b = min(combinations(range(len(near)), 2), key=lambda pair: alike[pair[0]][pair[1]])
    return [near[a], near[b]]


def _level_unit(vectors: Floats) -> Floats:
    size = np.hypot(vectors[:, 0], vectors[:, 1])
    return vectors[:, :2] / np.where(size > 0, size, 1)[:, None]
