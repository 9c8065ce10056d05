"""Each shape input, restated as the positive quantity that one of the equations takes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import SMALLEST, Flags, Floats
from ..errors import Status
from . import equations
from .chords import Chords, dot

# An input that misses the possible by this share of the span's size is rounding, not a mistake.
ROUNDING = 1e-12
# In chords: a parameter that gives more slack than this is refused as too small.
MAX_FACTOR_FROM_PARAMETER = 1e9


class Goal(NamedTuple):
    """The equation to solve for a batch, its input, and the spans that need no solve."""

    equation: equations.Equation
    value: Floats
    straight: Flags
    impossible: Flags | None = None
    status: Status = Status.OK
    """What the impossible spans are marked with."""


def _slack(chords: Chords, slack: Floats) -> Goal:
    return Goal(equations.half_angle_from_slack, slack, _negligible(chords, slack))


def _length_factor(chords: Chords, factor: Floats) -> Goal:
    return _slack(chords, factor * chords.length)


def _length(chords: Chords, length: Floats) -> Goal:
    slack = length - chords.length
    # Sag grows as the root of slack, so the last bit of a taut length would show as 1e-8 of sag.
    slack[np.abs(slack) <= 4e-16 * length] = 0
    short = slack < -ROUNDING * chords.length
    return _slack(chords, slack)._replace(impossible=short, status=Status.TOO_SHORT)


def _sag(chords: Chords, sag: Floats) -> Goal:
    return Goal(equations.half_angle_from_sag, sag, _negligible(chords, sag))


def _lowest(chords: Chords, lowest: Floats) -> Goal:
    depth = chords.lower_height - lowest
    size = chords.length + dot(np.abs(chords.start), np.abs(chords.up))
    above = depth < -ROUNDING * size
    depth = np.maximum(depth, 0)
    # With no depth, a sloping span still curves: it leaves its lower anchor level.
    no_bend = np.where(chords.plumb, depth, depth + np.abs(chords.rise))
    straight = _negligible(chords, no_bend)
    return Goal(equations.half_angle_from_depth, depth, straight, above, Status.TOO_HIGH)


def _parameter(chords: Chords, parameter: Floats) -> Goal:
    parameter = np.maximum(parameter, SMALLEST**2)
    angle = np.minimum(chords.run / (2 * parameter), 100)
    slack = equations.slack_of(chords.run, np.maximum(chords.length, SMALLEST), angle)
    straight = chords.plumb | _negligible(chords, slack)
    endless = ~straight & (slack > MAX_FACTOR_FROM_PARAMETER * chords.length)
    return Goal(equations.half_angle_from_parameter, parameter, straight, endless, Status.TOO_SLACK)


def _negligible(chords: Chords, size: Floats) -> Flags:
    return size <= SMALLEST * (chords.length + SMALLEST)


GOALS: dict[str, Callable[[Chords, Floats], Goal]] = {
    "length_factor": _length_factor,
    "length": _length,
    "sag": _sag,
    "lowest": _lowest,
    "parameter": _parameter,
}
