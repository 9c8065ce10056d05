"""Shares one length among limp spans that are joined over pulleys."""

from collections.abc import Callable

import numpy as np

from .arrays import Flags, Floats, Indices
from .runs import Runs, runs_of

# The Newton steps after which a run of spans counts as unsolved.
MAX_STEPS = 80
# A run has converged when no step changes a span by more than this fraction of its length.
TOLERANCE = 1e-10
# The greatest fraction of its slack that a span may lose in one step, so that it stays slack.
MOST_LOST = 0.7
Tensions = Callable[[Floats, Indices], Floats]
"""Returns the (spans, 2) tensions at the ends of some spans, given their lengths and indices."""


def share(
    lengths: Floats,
    chords: Floats,
    down: Floats,
    following: Indices,
    tensions: Tensions,
    compliance: Floats | float = 0,
) -> tuple[Floats, Flags]:
    """Return the lengths at which the tension is equal on both sides, and whether they were found.

    `following` is the span beyond the pulley at each one's end, or -1. `compliance` is 1 / EA.
    A span with much slack pulls harder as it gets more, so at a stable rest only one has much.
    """
    lengths, is_found = lengths.copy(), np.ones(len(lengths), bool)
    runs = runs_of(following)
    runs = _only(runs, runs.total(np.ones(len(lengths))) > 1)
    chord = np.linalg.norm(chords, axis=1)
    run = np.linalg.norm(np.cross(chords, down), axis=1)
    compliance = np.broadcast_to(compliance, chord.shape)
    if len(rows := runs.order):
        lengths[rows] = _first_guess(runs, lengths[rows], chord[rows], run[rows])
        has_room = (lengths[rows] > chord[rows] * (1 + 1e-12)) | (compliance[rows] > 0)
        runs = _only(runs, runs.total(has_room, np.logical_and))
    trust, last = np.ones(len(lengths)), np.zeros(len(lengths))
    for _ in range(MAX_STEPS):
        if not len(rows := runs.order):
            break
        change, is_done = _step(runs, lengths[rows], chord[rows], compliance[rows], tensions)
        # Beside a weight the tension can change so abruptly that the steps would go to and fro.
        is_back = runs.total(change * last[rows]) < -0.5 * runs.total(last[rows] ** 2)
        trust[rows] = np.where(is_back, trust[rows] / 2, np.minimum(1.2 * trust[rows], 1))
        last[rows] = trust[rows] * change
        lengths[rows] += last[rows]
        runs = _only(runs, ~is_done)
    is_found[runs.order] = False
    return lengths, is_found


def _only(runs: Runs, kept: Flags) -> Runs:
    return Runs(runs.order[kept], runs.is_first[kept])


def _first_guess(runs: Runs, lengths: Floats, chord: Floats, run: Floats) -> Floats:
    """Share the slack by the cube of each span's run, which suits nearly taut spans."""
    slack, whole = runs.total(lengths - chord), runs.total(chord) + 1e-100
    claims = np.where(slack > 0, (run / whole) ** 3 + 1e-9, chord / whole + 1e-30)
    # Of equal spans that cannot all stay slack, the first wins.
    claims *= 1 + 0.01 / (1 + runs.before(np.ones(len(chord))))
    return chord + slack * claims / runs.total(claims)


def _step(
    runs: Runs, lengths: Floats, chord: Floats, compliance: Floats, tensions: Tensions
) -> tuple[Floats, Flags]:
    """Return the change of lengths, and which runs have converged.

    It is Newton's step on the energy where that leads to a minimum, and otherwise one downhill.
    """
    slack = np.maximum(lengths - chord, 0)
    probe = 1e-5 * np.where(compliance > 0, np.abs(lengths - chord) + 1e-6 * lengths, slack)
    probe = np.maximum(probe, 1e-14 * lengths)
    now, longer = (np.minimum(tensions(lengths + more, runs.order), 1e100) for more in (0, probe))
    pull = now.mean(axis=1) + 1e-100
    curvature = (pull - longer.mean(axis=1)) / probe
    gradient = runs.before(now[:, 1] - now[:, 0]) - now[:, 0]

    room = MOST_LOST * np.minimum(slack + lengths * compliance * pull, lengths)
    room *= room > 1e-12 * lengths  # A plumb span ends up taut, with any tension.
    gives = 1 / np.maximum(np.abs(curvature), 1e-6 * pull / lengths)
    limited = gives
    for _ in range(3):
        level = runs.total(limited * gradient) / runs.total(limited)
        limited = np.minimum(gives, room / np.maximum(gradient - level, 1e-100) + 1e-200)
        limited = np.where(gradient > level, limited, gives)
    is_deep = (curvature < -1e-6 * pull / lengths) & (limited == gives) & (room > 0)
    signed, deep = np.where(is_deep, -limited, limited), runs.total(is_deep * 1)
    is_stable = (deep == 0) | ((deep == 1) & (runs.total(signed) < 0))
    gives = np.where(is_stable, signed, limited)
    change = gives * (runs.total(gives * gradient) / runs.total(gives) - gradient)
    change /= runs.total(np.maximum(-change / (room + 1e-15 * lengths), 1), np.maximum)
    change = np.maximum(change, -room)
    return change, runs.total(np.abs(change) <= TOLERANCE * lengths, np.logical_and)
