"""The catenary as fields, in forms that keep their digits in float32. See docs/numerics.md.

z is half the hyperbolic angle through which a span turns.
"""

from typing import NamedTuple

from ...solver.catenary.drawing import MAX_TURN
from ..builder import Builder
from ..values import Value

LEAST_RUN = 1e-6  # A span's horizontal run counts as at least this share of its size.
LEAST_Z = 1e-6  # Keeps a taut span from dividing by zero.
NEWTON_STEPS = 3  # From the first guess in `z_for_slack`, these reach float32's precision.


class Chord(NamedTuple):
    """The straight line between a span's anchors: its length, and its level and upward parts."""

    length: Value
    run: Value
    rise: Value


class UnitCatenary(NamedTuple):
    """The catenary of a span that is scaled to a length of 1."""

    parameter: Value
    first: Value
    """The arc length from the lowest point of the whole curve to the span's start."""


def z_for_slack(nodes: Builder, chord: Chord, slack: Value) -> Value:
    """Solve sinh(z) / z = √(length² − rise²) / run, by a series near taut and else by Newton."""
    run = chord.run.at_least(LEAST_RUN * (chord.length + slack))
    square = (slack / run) * ((2 * chord.length + slack) / run)
    excess = square / (1 + (1 + square).apply("SQRT"))
    y = 6 * excess
    near_taut = (y * (1 - y * (1 / 20 - y * (2 / 525)))).apply("SQRT")
    goal = log(1 + excess)
    z = (6 * goal).apply("SQRT") + 0.6 * goal
    for _ in range(NEWTON_STEPS):
        z -= (log(z.apply("SINH") / z) - goal) / (1 / z.apply("TANH") - 1 / z)
    return nodes.switch("FLOAT", excess > 0.05, near_taut, z).at_least(LEAST_Z)


def sag_of(chord: Chord, z: Value) -> Value:
    """Return the sag for a z. It is measured from the higher anchor, so that no terms cancel."""
    drop = chord.rise.apply("ABSOLUTE")
    slope = drop / chord.run
    turn = z - (asinh(slope) - asinh(slope * z / z.apply("SINH")))
    half = (turn / 2).apply("SINH")
    return (2 * chord.length * half * half + drop * (turn.apply("SINH") - turn)) / (2 * z)


def length_of(nodes: Builder, chord: Chord, z: Value) -> Value:
    """Return the length of the span that has this z."""
    return nodes.vector(chord.run * z.apply("SINH") / z, chord.rise).length()


def shape_of(chord: Chord, length: Value, z: Value) -> UnitCatenary:
    """Return the shape of the span that has this length and z."""
    run = (chord.run / length).at_least(LEAST_RUN)
    return UnitCatenary(run / (2 * z), (chord.rise / length / z.apply("TANH") - 1) / 2)


def place(nodes: Builder, shape: UnitCatenary, index: Value, segments: Value) -> Value:
    """Return the share of the length at which a point lies, crowding points in a tight bend.

    `solver/catenary/drawing.py` spaces them in the same way.
    """
    lowest, turn = shape.first * -1, 1 / (segments * shape.parameter)
    crowding = (2 * segments * (turn - MAX_TURN)).at_most(8 * segments)
    is_tight = (crowding > 0) * (segments > 1) * lowest.apply("COMPARE", 0.5, 0.5 - 1e-6)
    before, after = asinh(crowding * lowest), asinh(crowding * (1 - lowest))
    middle = (segments * before / (before + after) + 5e-4).apply("ROUND")
    middle = middle.at_most(segments - 1).at_least(1)
    step = nodes.switch("FLOAT", index < middle, after / (segments - middle), before / middle)
    crowded = lowest + ((index - middle) * step).apply("SINH") / crowding
    return nodes.switch("FLOAT", is_tight, index / segments, crowded)


def offsets(nodes: Builder, shape: UnitCatenary, arc: Value) -> tuple[Value, Value]:
    """Return the level distance and the height from the span's start, at an arc length."""
    a, first, last = shape.parameter, shape.first, shape.first + arc
    before, after = (nodes.vector(a, each).length() for each in (first, last))
    growth = arc * (first + last)
    around_lowest = (last * before - first * after) / (a * a)
    on_one_side = growth / (last * before + first * after)
    sinh = nodes.switch("FLOAT", first * last > 0, around_lowest, on_one_side)
    turn = nodes.switch("FLOAT", sinh < 0.03, asinh(sinh), sinh * (1 - sinh * sinh / 6))
    return a * turn, growth / (before + after)


def log(value: Value) -> Value:
    """Return the natural logarithm."""
    return value.apply("LOGARITHM", 2.718281828459045)


def asinh(value: Value) -> Value:
    """Return the inverse hyperbolic sine of a value that is not negative."""
    return log(value + (1 + value * value).apply("SQRT"))
