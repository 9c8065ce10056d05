"""Solve spans of cable that does not stretch."""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import LARGEST, Floats, Indices, Statuses, as_floats, as_positive, span_error
from ..errors import CatenaryError, Status
from . import equations
from .batch import Batch
from .cache import ShapeCache, shared_cache
from .chords import Chords, read_chords
from .constraints import GOALS, Goal
from .profiles import Profiles
from .spans import Spans

# A plumb span is solved with this share of its size as its run. The usual formulas then fold it.
LEAST_RUN = 1e-40


def solve(
    start: ArrayLike,
    end: ArrayLike,
    *,
    length_factor: ArrayLike | None = None,
    length: ArrayLike | None = None,
    sag: ArrayLike | None = None,
    lowest: ArrayLike | None = None,
    parameter: ArrayLike | None = None,
    weight: ArrayLike = 1,
    gravity: ArrayLike | None = None,
    strict: bool = True,
    cache: ShapeCache | None = shared_cache,
) -> Spans:
    """Hang a uniform, limp cable from each start to each end. Every array broadcasts.

    `start` and `end` are (..., 3), or (..., 2) with y up. Give exactly one shape input:

    - `length_factor`: the length is chord * (1 + length_factor)
    - `length`
    - `sag`: the greatest distance below the chord, along gravity, or a plumb fold's depth
    - `lowest`: the height of the lowest point, measured from the origin against gravity
    - `parameter`: horizontal tension over weight per length

    `weight` is per length, and changes nothing but what `tension_at` gives.
    `gravity` is a direction, by default (0, 0, -1). An impossible span raises `CatenaryError`;
    with `strict=False` it becomes its chord, and `.status` says why. Anchors and gravity that
    are not finite always raise. `cache=None` solves every span on its own.
    """
    inputs = zip(GOALS, (length_factor, length, sag, lowest, parameter), strict=True)
    given = {name: value for name, value in inputs if value is not None}
    if len(given) != 1:
        got = " and ".join(given) or "none"
        raise CatenaryError(f"give exactly one of {', '.join(GOALS)}; got {got}")
    if not isinstance(cache, ShapeCache | None):
        raise CatenaryError(f"cache must be a ShapeCache or None, not {cache!r}")
    name, value = given.popitem()
    value = as_floats(name, value)
    chords, shape = read_chords(start, end, gravity, value.shape)
    values = np.empty(shape)
    values[...] = value
    values, weights = values.reshape(-1), as_positive("weight", weight, shape)

    valid = (values >= (-LARGEST if name == "lowest" else 0)) & (values <= LARGEST)
    status = np.zeros(len(values), np.uint8)
    goal = GOALS[name](chords, values if valid.all() else np.where(valid, values, 0))
    if goal.impossible is not None:
        status[goal.impossible] = goal.status
    status[~valid] = Status.INVALID
    if strict and status.any():
        raise _explain(name, values, chords, status, shape)

    straight = goal.straight | (status != 0)
    if not straight.any():
        profiles, leader = _hang(chords, goal, name, cache)
        return Spans(Batch(chords, profiles, straight, leader), status, shape, weights)

    # Straight spans get a harmless profile that nothing reads, so no formula needs a special case.
    rows = np.flatnonzero(~straight)
    hung, _ = _hang(chords.take(rows), goal._replace(value=goal.value[rows]), name, cache)
    fields = np.ones((5, len(values)))
    fields[:, rows] = hung.run, hung.rise, hung.chord, hung.slack, hung.half_angle
    return Spans(Batch(chords, Profiles(*fields), straight), status, shape, weights)


def _hang(
    chords: Chords, goal: Goal, name: str, cache: ShapeCache | None
) -> tuple[Profiles, Indices | None]:
    equation, value = goal.equation, goal.value
    size = chords.length if name == "parameter" else chords.length + value
    least_run = LEAST_RUN * size
    run, chord = np.maximum(chords.run, least_run), np.maximum(chords.length, least_run)
    rise = np.abs(chords.rise)

    if cache is None:
        angle, leader = equation(run, rise, value), None
    else:
        angle, leader = cache._solve(equation, run, rise, value)
    if equation is equations.half_angle_from_slack:
        return Profiles(run, chords.rise, chord, value, angle), leader

    slack = equations.slack_of(run, chord, angle)
    if name in ("sag", "lowest") and (plumb := chords.plumb).any():
        # Both inputs then give the depth of the fold below the lower anchor.
        slack[plumb] = 2 * value[plumb]
        angle[plumb] = equations.half_angle_from_slack(run[plumb], rise[plumb], slack[plumb])
    return Profiles(run, chords.rise, chord, slack, angle), leader


def _explain(
    name: str, values: Floats, chords: Chords, status: Statuses, shape: tuple[int, ...]
) -> CatenaryError:
    rows = np.flatnonzero(status)
    row, value = int(rows[0]), values[rows[0]]
    if status[row] == Status.TOO_SHORT:
        cause = f"is too short for anchors {chords.length[row]:.12g} apart"
    elif status[row] == Status.TOO_HIGH:
        cause = f"is above the lower anchor, which is at {chords.lower_height[row]:.12g}"
    elif status[row] == Status.TOO_SLACK:
        cause = f"is too small for anchors {chords.run[row]:.12g} apart: the cable would be endless"
    elif not np.isfinite(value):
        cause = "is not finite"
    elif abs(value) > LARGEST:
        cause = f"is beyond the limit of {LARGEST:g}"
    else:
        cause = "is negative"
    others = f" ({len(rows)} spans are impossible in all)" if len(rows) > 1 else ""
    return span_error(row, shape, f"{name} {value:.12g} {cause}{others}")
