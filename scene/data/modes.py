"""The five ways to say how slack a cable is."""

from typing import NamedTuple

import numpy as np
from bpy.types import Scene

from ...fields import length_text
from ...solver import Spans, Status
from ...solver.arrays import Floats


class Mode(NamedTuple):
    """One way to give the slack: its setting, the solver's argument, and its words."""

    setting: str
    solver_input: str
    label: str
    description: str


# Saved files hold a mode's place in this table: add new ones at the end.
MODES = {
    "FACTOR": Mode(
        "length_factor",
        "length_factor",
        "Slack",
        "Longer than the straight distance by a share of it, wherever the anchors go",
    ),
    "LENGTH": Mode(
        "length", "length", "Length", "A fixed length, which tightens as the anchors move apart"
    ),
    "SAG": Mode("sag", "sag", "Sag", "A fixed drop below the straight line between the anchors"),
    "LOWEST": Mode("lowest", "lowest", "Lowest Height", "The lowest point is at a fixed height"),
    "TENSION": Mode(
        "tension",
        "parameter",
        "Tension",
        "One horizontal tension in every span, as on a real power line",
    ),
}
INPUTS = tuple(mode.setting for mode in MODES.values())
CODES = {name: code for code, name in enumerate(MODES)}
IMPOSSIBLE = {
    Status.TOO_SHORT: "Too short for the anchors",
    Status.TOO_HIGH: "The lowest height is above an anchor",
    Status.TOO_SLACK: "The tension is too low to hold the cable up",
    Status.INVALID: "The shape input is not a usable number",
    Status.BELOW_FLOOR: "An anchor is below the floor",
    Status.UNSOLVED: "No equilibrium was found",
}
_ADVICE = {
    Status.TOO_HIGH: "Set Lowest Height below both anchors",
    Status.TOO_SLACK: "Raise Tension",
    Status.INVALID: "Check its keys and drivers",
    Status.BELOW_FLOOR: "Raise the anchor, or lower the floor",
    Status.UNSOLVED: "Change the slack or the loads a little",
}


def advice_for(status: Status, chord: float, scene: Scene | None = None) -> str:
    """Return what to do about an impossible span whose anchors are `chord` apart."""
    return _ADVICE.get(status) or f"Make it longer than {length_text(chord, scene)}"


class Units(NamedTuple):
    """The factors that convert a shape setting to the solver's input."""

    weight: float
    """The weight of one Blender unit of cable, in newtons."""
    length_scale: float
    """The factor by which Scale With has grown a fixed length."""


def to_solver(mode: str, value: Floats | float, units: Units) -> Floats | float:
    """Return an input as the solver takes it."""
    if mode == "LENGTH":
        return value * units.length_scale
    return value / units.weight if mode == "TENSION" else value


class Measures(NamedTuple):
    """The measurements of each span, from which any mode's value follows."""

    chord: Floats
    length: Floats
    sag: Floats
    lowest_point: Floats
    parameter: Floats


def measures_of(spans: Spans) -> Measures:
    """Return the measures of plain catenaries."""
    return Measures(spans.chord, spans.length, spans.sag, spans.lowest_point, spans.parameter)


def describe(spans: Measures, mode: str, up: Floats, units: Units) -> float:
    """Return the value of a mode that comes nearest to some spans' shape. It may be infinite."""
    if mode == "FACTOR":
        chord = spans.chord.sum()
        return float(spans.length.sum() / chord - 1) if chord else np.inf
    if mode == "LENGTH":
        return float(spans.length.max()) / units.length_scale
    if mode == "SAG":
        return float(np.median(spans.sag))
    if mode == "LOWEST":
        return float((spans.lowest_point @ up).min())
    return float(np.median(spans.parameter)) * units.weight
