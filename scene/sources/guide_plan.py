"""Plans which spans and poles a guide gives, and lays that plan out on its points.

An edit makes a new plan, which is stored. A frame only moves the points.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ...solver.arrays import Floats, Indices
from ...solver.nets import graphs
from ..data import hash_random
from . import bookmarks

# At a junction of more lines than this, only the first are considered for the through line.
MAX_BRANCHES = 8
# A span's wires come closer together by the cosine of its angle to the pole's heading.
WIDE_ENOUGH = 0.5  # That cosine, for 60°: a branch's wires keep half their spacing.
HAIRPIN = 0.26  # That cosine, for 75°: at a sharper corner the pole points along both edges.


class Plan(NamedTuple):
    """How a guide is divided into spans, and how its poles face. It holds no positions."""

    edges: Indices
    """The pairs of points that are joined, after welding."""
    pieces: Indices
    """How many spans each edge is cut into."""
    through: Indices
    """For each of the guide's points, its neighbours behind and ahead. Empty without poles."""
    rows: Indices
    """Each edge's index in the guide."""
    kinds: Indices
    """The number of the pole model at each of the guide's points. Empty if there is just one."""
    ids: Indices
    """An id for each of the guide's points that outlasts edits. Empty while each is its index."""


class Stations(NamedTuple):
    """The places where spans end: the guide's points in use, then those added along its edges."""

    points: Floats
    identities: hash_random.Keys
    """A number for each station that outlasts edits of the guide."""
    starts: Indices
    """The station at which each span starts."""
    ends: Indices
    edge: Indices
    """The edge that each span is a piece of."""
    headings: Floats
    """The level direction of the line at each station, as (stations, 2). Empty without poles."""
    kinds: Indices
    """The number of the pole model at each station."""
    sources: Indices
    """The guide's point at each station, or -1 for one that was added."""


def load(stored: Mapping[str, object]) -> Plan:
    """Return the plan that `dump` gave."""
    edges, pieces, through, *more = (np.array(stored.get(n, ()), np.intp) for n in Plan._fields)
    return Plan(edges.reshape(-1, 2), pieces, through.reshape(-1, 2), *more)


def dump(plan: Plan) -> dict[str, object]:
    """Return a plan as a custom property can hold it."""
    return {name: part.astype(np.intc).reshape(-1) for name, part in plan._asdict().items()}


def carried_ids(stored: Mapping[str, Any], now: bookmarks.MeshSnapshot) -> tuple[Indices, int]:
    """Return the ids of a guide's points after an edit, and how many were ever given out."""
    count = len(now.points)
    if "places" not in stored:
        return np.empty(0, np.intp), count
    old = np.array(stored["ids"], np.intp)
    if stored["joins"] == now.topology:
        return old, stored["ids_given"]
    places = np.array(stored["places"]).reshape(-1, 3)
    old = old if len(old) else np.arange(len(places))
    found = bookmarks.find_again(np.arange(len(places)), places, stored["joins"], now)
    ids = np.full(count, -1)
    ids[found[found >= 0][::-1]] = old[found >= 0][::-1]  # Of merged points, the first stays.
    given = stored["ids_given"] + (is_new := ids < 0).sum()
    ids[is_new] = np.arange(stored["ids_given"], given)
    return ids[: count * (ids != np.arange(count)).any()], int(given)


def stations(plan: Plan, points: Floats, arcs: Sequence[Floats] = ()) -> Stations:
    """Lay a plan out on the guide's points, and on the arcs of its edges if it has any."""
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
    shares = piece[cut] / plan.pieces[edge[cut]]
    added = (
        _on_arcs(plan, arcs, edge[cut], shares)
        if arcs
        else points[first] + chords * shares[:, None]
    )
    ids = plan.ids if len(plan.ids) else np.arange(len(points))
    added_ids = hash_random.mix(ids[first], ids[second], piece[cut])
    identities = np.concatenate((ids[used].astype(np.uint64), added_ids))
    places = np.concatenate((points.take(used, axis=0), added))

    headings, kinds = np.empty((0, 2)), np.zeros(len(places), np.intp)
    if len(plan.through):
        beside = points[plan.through[used]]
        if arcs:
            beside = places[_next_stations(plan, used, number, starts, ends)]
            chords = places[ends[cut]] - places[starts[cut - 1]]
        headings = _level_unit(np.concatenate((_bisectors(points[used], beside), chords[:, :2])))
        headings[~headings.any(axis=1)] = (1, 0)
    if len(plan.kinds):
        kinds = np.concatenate(
            (plan.kinds[used], np.minimum(plan.kinds[first], plan.kinds[second]))
        )
    sources = np.concatenate((used, np.full(len(cut), -1)))
    return Stations(places, identities, starts, ends, edge, headings, kinds, sources)


def _on_arcs(plan: Plan, arcs: Sequence[Floats], edges: Indices, shares: Floats) -> Floats:
    """Return the point at each of `shares` of the arc length of each of `edges`."""
    own = [arcs[row] for row in plan.rows]
    line, lasts = np.concatenate(own), np.cumsum([len(arc) for arc in own]) - 1
    walked = np.cumsum([0, *np.linalg.norm(np.diff(line, axis=0), axis=1)])
    begin, end = walked[np.append(0, lasts[:-1] + 1)][edges], walked[lasts][edges]
    return np.column_stack([np.interp(begin + shares * (end - begin), walked, x) for x in line.T])


def _next_stations(
    plan: Plan, used: Indices, number: Indices, starts: Indices, ends: Indices
) -> Indices:
    """Return for each point in use the nearest stations on the way to its two neighbours."""
    lasts, nearest = np.cumsum(plan.pieces) - 1, {}
    after, before = ends[lasts + 1 - plan.pieces].tolist(), starts[lasts].tolist()
    for (a, b), from_a, from_b in zip(plan.edges.tolist(), after, before, strict=True):
        nearest[a, b], nearest[b, a] = from_a, from_b
    pairs = zip(used.tolist(), plan.through[used].tolist(), strict=True)
    return np.array([[nearest.get((a, b), number[a]) for b in sides] for a, sides in pairs])


def _bisectors(points: Floats, beside: Floats) -> Floats:
    """Return each pole's heading, which is halfway between the line's two directions there.

    At a hairpin that would bring the wires together, so there it points along both edges.
    """
    behind, ahead = (_level_unit(side - points) for side in beside.transpose(1, 0, 2))
    is_open = np.hypot(*(ahead - behind).T)[:, None] > 2 * HAIRPIN
    return np.where(is_open, ahead - behind, ahead + behind)


def through_lines(points: Floats, edges: Indices) -> Indices:
    """Return for each point the neighbours behind and ahead, by which its pole is turned.

    They are ordered so that all poles of a line face the same way.
    """
    neighbours = graphs.neighbours(len(points), edges)
    through = [_through_pair(points, here, near) for here, near in enumerate(neighbours)]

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


def _through_pair(points: Floats, here: int, near: list[int]) -> list[int]:
    """Return the two neighbours of a point that count as the line through it.

    That is the straightest pair, unless it brings a branch's wires too close together. Then it is
    the pair that keeps those of all branches widest apart.
    """
    if len(near) <= 2:
        return [here, here, *sorted(near)][-2:]
    near = sorted(near)[:MAX_BRANCHES]
    directions = _level_unit(points[near] - points[here])
    a, b = np.transpose(list(combinations(range(len(near)), 2)))
    headings = _bisectors(points[[here]], points[np.take(near, np.column_stack((a, b)))])
    widths = np.abs(_level_unit(headings) @ directions[directions.any(axis=1)].T).min(
        axis=1, initial=1
    )
    best = (directions[a] * directions[b]).sum(axis=1).argmin()
    best = best if widths[best] >= WIDE_ENOUGH else widths.round(9).argmax()
    return [near[a[best]], near[b[best]]]


def _level_unit(vectors: Floats) -> Floats:
    """Return the XY parts of vectors at unit length, or zero for an upright one."""
    size = np.hypot(vectors[:, 0], vectors[:, 1])
    return vectors[:, :2] / np.where(size > 0, size, 1)[:, None]
