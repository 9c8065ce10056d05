"""The lengths at which stiff spans have a wanted sag or lowest height."""

import numpy as np

from ....solver import solve
from ....solver.arrays import Flags, Floats, Statuses
from ....solver.rod.given import Given
from ....solver.rod.settling import solve_spans
from ...data.modes import CODES

MODES = CODES["SAG"], CODES["LOWEST"]
# As shares of the sag: when the search stops, and when the panel says that it has failed.
MATCHED, MISSED = 2e-5, 1e-2
MAX_TRIES = 30
# The search is over the sag of a limp cable of the same length. This is its range, in wanted sags
# and chords, and its greatest step, as a logarithm.
LEAST_SAGS, MOST_SAGS, MOST_CHORDS, MOST_STEP = 0.02, 3, 1.5, 0.7


def lengths_for(
    given: Given, codes: Floats, status: Statuses, segments: int
) -> tuple[Floats, Flags]:
    """Return the lengths at which spans hang as deep as limp ones would, and those that do not."""
    ends, down = (given.starts, given.ends), given.down
    limp = solve(*ends, length=given.length, gravity=down, strict=False)
    is_matched = np.isin(codes, MODES) & (limp.sag > 0) & ~given.is_free
    wanted = np.where(is_matched, limp.sag, 1)
    given = given._replace(slides=np.zeros(len(codes), bool))

    def excess(lengths: Floats) -> Floats:
        rods = solve_spans(given._replace(length=lengths), status, segments)
        lower = ((rods.lowest_point - limp.lowest_point) * down).sum(axis=1)
        return np.where(codes == CODES["SAG"], rods.sag - limp.sag, lower) / wanted * is_matched

    # The secant method. Neighbours move each other's roots, so no bracket would hold.
    lengths, errors = given.length, excess(given.length)
    logs, slopes, reach = np.zeros(len(codes)), np.ones(len(codes)), np.full(len(codes), MOST_STEP)
    most = np.log(MOST_SAGS + MOST_CHORDS * limp.chord / wanted)
    for _ in range(MAX_TRIES):
        steps = (logs - (errors / slopes).clip(-reach, reach)).clip(np.log(LEAST_SAGS), most) - logs
        if not (is_moved := (np.abs(errors) > MATCHED) & (np.abs(steps) > 1e-9)).any():
            break
        logs = logs + steps * is_moved
        deeper = solve(*ends, sag=np.exp(logs) * wanted, gravity=down, strict=False)
        lengths, before = np.where(is_moved, deeper.length, lengths), errors
        errors = excess(lengths)
        slopes[is_moved] = np.maximum((errors - before)[is_moved] / steps[is_moved], 0.1)
        reach[errors * before < 0] /= 2
    is_missed = np.abs(errors) > MISSED
    return np.where(is_missed & (logs >= most - 1e-9), given.length, lengths), is_missed
