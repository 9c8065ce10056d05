"""Converting a problem to the general solver's strands, ties and orders.

It works for every kind of problem, so that any cable can be given inertia.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ....solver import CatenaryError, Status
from ....solver.arrays import Floats, Indices
from ....solver.general.strands import Strands, Ties
from ....solver.lines import cross, length_of, norm, unit
from ....solver.starts.span import Span, StrandRequest
from ....styles.spans import ODD_HEADING, SWINGING
from ...data import hash_random, table
from ...data.modes import CODES, IMPOSSIBLE, advice_for
from ...sources import joints
from ..elastic.problem import per_strand, pulleys_of, rest_lengths, side_load
from ..problem import Problem

# The cosine of the greatest turn, about 45°, at which a stiff thread continues through a knot.
STRAIGHT_ON = 0.7


class Cut(NamedTuple):
    """Strands with their open-air lengths, and the rule for their lengths on a route.

    On a route of length r, a strand is `scale` × r + `extra` long.
    """

    strands: Strands
    scale: Floats
    extra: Floats
    status: Status


def cut_of(problems: Sequence[Problem], friction: Sequence[float]) -> Cut:
    """Return the strands of some cables that have the same gravity.

    A length factor counts from the route. A sag, a lowest height or a tension adds the slack that
    it gives in open air.
    """
    columns, gravity = np.hstack([each.cut for each in problems]), problems[0].given.gravity
    numbers = [(*p.given.material, p.given.bending_length, *p.given.around.wind) for p in problems]
    bare, weight, stiffness, strain, bending_length, *wind = per_strand(problems, numbers).T
    ends, (modes, values, varied) = table.ends_of(columns), columns[table.MODE :]
    is_factor, is_length = modes == CODES["FACTOR"], modes == CODES["LENGTH"]
    scale = np.where(is_factor, 1 + values * varied, np.where(is_length, 1 - varied, 1))
    chords, extra = norm(ends[:, 1] - ends[:, 0]), values * varied * is_length
    status = np.isnan(values) * Status.INVALID
    if (rows := ~(is_factor | is_length)).any():
        lengths, status[rows] = rest_lengths(columns[:, rows], gravity, bare[rows], stiffness[rows])
        extra[rows] = lengths - chords[rows]
        status[table.is_too_slack(columns, chords + extra)] = Status.TOO_SLACK

    loads, first = [], 0
    for problem in problems:
        loads.append(_loads(problem) + np.array((first, 0, 0)))
        first += problem.rows
    calm, is_free = np.zeros((first, 3)), np.concatenate([each.free_ends() for each in problems])
    up, wind = calm + table.up_of(gravity), np.transpose(wind)
    along = np.where(is_free[:, None], up, unit(ends[:, 1] - ends[:, 0]))
    strands = Strands.plain(
        ends,
        tangents=np.concatenate([_clamps(problem) for problem in problems]),
        length=(scale * chords + extra) * (1 + strain),
        radius=np.concatenate([problem.radii for problem in problems]),
        weight=weight,
        bending_length=bending_length,
        compliance=1 / stiffness,
        friction=per_strand(problems, friction),
        up=up,
        side_load=side_load(wind, along) if wind.any() else calm,
        loads=np.concatenate(loads),
        bodies=np.concatenate(list(map(_bodies, problems, loads))),
    )
    return Cut(
        strands, scale * (1 + strain), extra * (1 + strain), Status((status * ~is_free).max())
    )


def ties_of(problem: Problem) -> Ties:
    """Return which ends of a cable's strands are held, joined to each other, or slide."""
    given, count, none = problem.given, problem.lines, np.empty((0, 2), np.intp)
    rolls, rolled = np.zeros(len(_loads(problem)), bool), set[int]()
    for number, load in enumerate(given.around.loads):
        if load.slides and load.force and load.span not in rolled:
            rolls[number * count : (number + 1) * count] = True
            rolled.add(load.span)
    cables = np.zeros(problem.rows, np.intp)
    if knots := given.spans.knots:
        numbers = knots.edges.repeat(count, axis=0)
        through = _straight_through(problem) if given.bending_length else none
        return Ties(numbers, np.isin(numbers, knots.pinned), through, none, rolls, cables)

    is_free = problem.free_ends()
    following = np.where(is_free, -1, joints.of_strands(joints.following(given.spans), count))
    slides = pulleys_of([problem], is_free) >= 0
    runs_on = (following >= 0) & ~_clamps(problem)[:, 1].any(axis=1) & (given.bending_length > 0)
    pairs = np.column_stack((2 * np.arange(problem.rows) + 1, 2 * following))
    numbers = np.arange(2 * problem.rows)
    numbers[pairs[runs_on | slides, 1]] = pairs[runs_on | slides, 0]
    is_held = np.column_stack((np.ones(problem.rows, bool), ~is_free))
    return Ties(numbers.reshape(-1, 2), is_held, pairs[runs_on], pairs[slides], rolls, cables)


def orders_of(problem: Problem, cut: Cut, segments: int) -> list[StrandRequest]:
    """Return for each strand what its starting line is made from. Raise if it has no length."""
    (strands, scales, extras, status), given, count = cut, problem.given, problem.lines
    if status:
        chord = norm(strands.ends[:, 1] - strands.ends[:, 0]).max()
        raise CatenaryError(f"{IMPOSSIBLE[status]}. {advice_for(status, chord)}")
    spans, is_free = given.spans, problem.free_ends()
    chords = norm(strands.ends[:, 1] - strands.ends[:, 0])
    if spans.knots:
        scales, extras = 0 * scales, strands.length
    none = np.zeros((len(spans.starts), 2, 3))
    directions = none if spans.directions is None else spans.directions
    normals = none if spans.normals is None else spans.normals
    outward = np.where(normals.any(axis=2, keepdims=True), normals, directions)
    seeds = hash_random.mix(given.around.seed, np.arange(problem.rows)) % np.uint64(2**24)
    places = defaultdict[int, tuple[float, ...]](tuple)
    for load in given.around.loads:
        places[load.span] += (load.place,)

    leads = np.zeros((problem.rows, 2, 3))
    if spans.leads is not None:
        leads = (spans.leads[..., None] * directions).repeat(count, axis=0)
        leads[is_free, 1] = 0

    orders = []
    for row, (scale, extra) in enumerate(zip(scales.tolist(), extras.tolist(), strict=True)):
        number = row // count
        path = None if spans.paths is None or spans.knots else spans.paths[number]
        span = Span(
            *strands.ends[row],
            length=scale * (chords.item(row) if path is None else length_of(path)) + extra,
            radius=strands.radius.item(row),
            segments=segments,
            up=strands.up[row],
            bending_length=given.bending_length,
            tangents=strands.tangents[row],
            outward=outward[number],
            leads=leads[row],
            is_free=bool(is_free[row]),
            may_grow=scale > 0 or bool(given.bundle and not spans.knots),
            stretches=bool(strands.compliance[row]),
            weights=places[number],
            seed=int(seeds[row]),
        )
        roots = given.table[: table.END.stop, number].reshape(2, 3) if given.bundle else None
        orders.append(StrandRequest(span, scale, extra, path, roots))
    return orders


def _loads(problem: Problem) -> Floats:
    """Return (loads, 3) rows of strand, place and force: the weights first, and then a deck's.

    The strands of a span share each load equally.
    """
    given, count = problem.given, problem.lines
    loads = [load[:3] for load in given.around.loads]
    if (knots := given.spans.knots) and knots.loads is not None:
        used, ends = np.unique(knots.edges, return_index=True)
        pairs = zip(ends.tolist(), knots.loads[used].tolist(), strict=True)
        loads += [(*divmod(end, 2), force * given.weight) for end, force in pairs if force]
    found = np.array(loads, float).reshape(-1, 3).repeat(count, axis=0) * (count, 1, 1 / count)
    found[:, 0] += np.arange(len(found)) % count
    return found


def load_axes(problem: Problem) -> Floats:
    """Return the Y axis of each weight's object: across its span, unless that is near plumb."""
    up = table.up_of(problem.given.gravity)
    rows = [row for row, _ in Problem.places_of_weights(problem)]
    ends, fixed = problem.ends[rows], unit(cross(up, np.array(ODD_HEADING)))
    across = cross(up, unit(ends[:, 1] - ends[:, 0])) * ~problem.free_ends()[rows, None]
    share = np.interp(norm(across), SWINGING, (0, 1))[:, None]
    return unit(share * across + (1 - share) * fixed)


def _bodies(problem: Problem, loads: Floats) -> Floats:
    """Return `Strands.bodies` for some loads. The first strand of a span carries each box."""
    found = np.zeros((len(loads), 3, 3))
    if (boxes := problem.given.bodies) is not None:
        own = found[: len(boxes) * problem.lines : problem.lines]
        own[:, :2], own[:, 2] = boxes, load_axes(problem)
    return found


def _clamps(problem: Problem) -> Floats:
    """Return (strands, 2, 3): the tangent at which each end is clamped, or zero.

    At an inner anchor on a surface, it lies in the surface, between the two chords.
    """
    spans = problem.given.spans
    if not problem.given.bending_length or spans.directions is None or spans.normals is None:
        return np.zeros((problem.rows, 2, 3))
    tangents, chords = spans.directions * ((1,), (-1,)), unit(spans.ends - spans.starts)
    for span, after in enumerate(joints.following(spans).tolist()):
        if after >= 0 and (normal := spans.normals[span, 1]).any() and not tangents[span, 1].any():
            way = chords[span] + chords[after]
            tangents[span, 1] = tangents[after, 0] = unit(way - normal * (way @ normal))
    found = tangents.repeat(problem.lines, axis=0)
    found[problem.free_ends(), 1] = 0
    return found


def _straight_through(problem: Problem) -> Indices:
    """Pair the strand ends that continue each other at a net's knots, the straightest first."""
    knots, count = problem.given.spans.knots, problem.lines
    assert knots
    away = unit(knots.points[knots.edges[:, ::-1]] - knots.points[knots.edges]).reshape(-1, 3)
    at_knots = defaultdict[int, list[int]](list)
    for end, knot in enumerate(knots.edges.reshape(-1).tolist()):
        at_knots[knot].append(end)
    pairs = np.array([p for ends in at_knots.values() for p in combinations(ends, 2)], int).reshape(
        -1, 2
    )
    cosines = -(away[pairs[:, 0]] * away[pairs[:, 1]]).sum(axis=1)
    found, taken = [], set[int]()
    for pair in pairs[np.argsort(-cosines)[: (cosines > STRAIGHT_ON).sum()]].tolist():
        if taken.isdisjoint(pair):
            taken.update(pair)
            found += [[2 * (end // 2 * count + n) + end % 2 for end in pair] for n in range(count)]
    return np.array(found, np.intp).reshape(-1, 2)
