"""The rest length that gives a horizontal tension, and the place where a pulley comes to rest."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import LARGEST, SMALLEST, Floats, Indices, span_error
from ..catenary.solving import solve
from ..roots import bracketed_root
from . import inputs
from .cables import Cables


def rest_length(
    start: ArrayLike,
    end: ArrayLike,
    *,
    horizontal_tension: ArrayLike,
    weight: ArrayLike,
    stiffness: ArrayLike = math.inf,
    gravity: ArrayLike | None = None,
) -> Floats:
    """Return the length to cut, so that a free span hangs with this horizontal tension."""
    numbers = {"horizontal_tension": horizontal_tension, "weight": weight, "stiffness": stiffness}
    given = inputs.read({"start": start, "end": end, "gravity": gravity}, numbers)
    for name, values in given.numbers.items():
        most = math.inf if name == "stiffness" else LARGEST
        if (bad := ~((values >= SMALLEST) & (values <= most))).any():
            row = int(bad.argmax())
            raise span_error(row, given.shape, f"{name} must be positive, not {values[row]:g}")
    pull, load, stiff = given.numbers.values()
    starts, ends, down = (vector.reshape(*given.shape, 3) for vector in given.vectors.values())
    rigid = solve(starts, ends, parameter=(pull / load).reshape(given.shape), gravity=down)
    chords = given.vectors["end"] - given.vectors["start"]
    lengths = np.reshape(rigid.length, -1)
    found = unstretched(chords, given.vectors["gravity"], lengths, pull / load, load / stiff)
    return found.reshape(given.shape)[()]


def unstretched(
    chords: Floats, down: Floats, rigid: Floats, parameter: Floats, compliance: Floats
) -> Floats:
    """Return the rest lengths that hang with this parameter once they stretch.

    `rigid` is the length without stretch, and `compliance` weight per length over stiffness.
    """
    rise = np.einsum("si,si->s", chords, np.broadcast_to(down, chords.shape))
    run = np.linalg.norm(chords - rise[:, None] * down, axis=1)
    lengths = rigid.copy()
    some = np.flatnonzero((compliance > 0) & (run > 0) & (parameter > 0) & (parameter < np.inf))
    columns = np.stack((run, rise, parameter, compliance))[:, some]

    def too_long(log_length: Floats, rows: Indices) -> Floats:
        (h, v, a, g), length = columns[:, rows], np.exp(log_length)
        angle = np.maximum((h / a - g * length) / 2, 1e-100)
        rigid_rise = v / (1 + g * length / (2 * np.tanh(angle)))
        return log_length - np.log(np.hypot(2 * a * np.sinh(angle), rigid_rise))

    most = np.log(np.minimum(rigid[some], columns[0] / (columns[2] * columns[3])))
    lengths[some] = np.exp(bracketed_root(too_long, most - 60, most, 4e-16))
    return lengths


def pulley_places(solve_at: Callable[[Floats, Indices], Cables], forces: Floats) -> Floats:
    """Find where one weight on each span slides to: the pull is then equal on both its sides."""

    def uphill(places: Floats, rows: Indices) -> Floats:
        cables = solve_at(places := np.clip(places, 1e-12, 1), rows)
        part = cables._problem.parts_up_to(cables._partition, places[:, None])[1]
        climb = part.tension[:, 0, 2] + part.load[:, 0, 2] * part.size[:, 0]
        return climb / forces[rows] + 0.5

    return bracketed_root(uphill, np.zeros(len(forces)), np.ones(len(forces)), 1e-9)
