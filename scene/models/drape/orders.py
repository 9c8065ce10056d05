"""A cable's strands as the solver of draped spans takes them."""

import numpy as np

from ....solver import CatenaryError, Status
from ....solver.arrays import Floats
from ....solver.drape.lines import length_of
from ....solver.drape.resting import Order
from ....solver.drape.span import Span
from ....solver.solution import unit
from ...data import hash_random, table
from ...data.modes import CODES, IMPOSSIBLE
from ...sources import joints
from ...sources.span_set import SpanSet
from ..elastic.problem import ElasticProblem, side_load


def orders_of(
    problem: ElasticProblem, radii: Floats, bending_length: float, segments: int
) -> list[Order]:
    """Return an order for each strand of each span."""
    (spans, columns, bundle, gravity, _), own = problem.given, problem.strands
    strands, around, weight = (
        problem.rows // columns.shape[1],
        problem.around,
        problem.material.weight,
    )
    up, is_free, heat = (
        table.up_of(gravity),
        problem.free_ends(),
        1 + problem.material.thermal_strain,
    )
    starts, ends = own[table.START].T.copy(), own[table.END].T.copy()
    chords, (scales, extras) = np.linalg.norm(ends - starts, axis=1), _length_rules(own, gravity)
    tangents, outward = _holds(spans, is_stiff=bending_length > 0)
    wind, along = np.array(around.wind), np.where(is_free[:, None], up, unit(ends - starts))
    side_loads = side_load(wind, along) / weight
    seeds = hash_random.mix(around.seed, np.arange(problem.rows)) % np.uint64(2**24)

    orders = []
    for row, (scale, extra) in enumerate(zip(heat * scales, heat * extras, strict=True)):
        number = row // strands
        path = None if spans.paths is None else spans.paths[number]
        loads = (each for each in around.loads if each.span == number)
        span = Span(
            starts[row],
            ends[row],
            float(scale * (chords[row] if path is None else length_of(path)) + extra),
            radii.item(row),
            segments,
            up,
            bending_length,
            tangents[number],
            outward[number],
            is_free=bool(is_free[row]),
            may_grow=bool(bundle or own[table.MODE, row] != CODES["LENGTH"]),
            side_load=side_loads[row],
            weights=tuple((each.place, each.force / strands / weight) for each in loads),
            seed=int(seeds[row]),
        )
        roots = columns[: table.END.stop, number].reshape(2, 3) if bundle else None
        orders.append(Order(span, float(scale), float(extra), path, roots))
    return orders


def _length_rules(columns: Floats, gravity: table.Gravity) -> tuple[Floats, Floats]:
    """A factor counts from the route. A sag, a height or a tension adds the slack it has in air."""
    modes, values, varied = columns[table.MODE :]
    is_factor, is_length = modes == CODES["FACTOR"], modes == CODES["LENGTH"]
    scales = np.where(is_factor, 1 + values * varied, np.where(is_length, 1 - varied, 1))
    extras, status = values * varied * is_length, np.isnan(values) * Status.INVALID
    if (rows := ~(is_factor | is_length)).any():
        in_air = table.solve(columns[:, rows], gravity)
        extras[rows], status[rows] = in_air.length - in_air.chord, in_air.status
    if status.any():
        raise CatenaryError(IMPOSSIBLE[Status(status.max())])
    return scales, extras


def _holds(spans: SpanSet, is_stiff: bool) -> tuple[Floats, Floats]:
    """The tangent at each end, and the way out of its surface.

    Spans settle one by one, so a stiff cable is held at a clip half way between its two chords.
    """
    none = np.zeros((len(spans.starts), 2, 3))
    directions = none if spans.directions is None else spans.directions
    normals = none if spans.normals is None else spans.normals
    outward = np.where(normals.any(axis=2, keepdims=True), normals, directions)
    if not is_stiff:
        return none, outward
    tangents, chords = directions * ((1,), (-1,)), unit(spans.ends - spans.starts)
    for span, after in enumerate(joints.following(spans).tolist()):
        if after >= 0 and not tangents[span, 1].any():
            way, normal = chords[span] + chords[after], normals[span, 1]
            tangents[span, 1] = tangents[after, 0] = unit(way - normal * (way @ normal))
    return tangents, outward
