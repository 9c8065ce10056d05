"""Everything that decides the shape of some spans, as one array with a column for each."""

from collections.abc import Sequence

import numpy as np

from ... import solver
from ...solver.arrays import Flags, Floats, Statuses
from .modes import CODES, MODES

# The rows of a table.
START, END = slice(0, 3), slice(3, 6)
MODE = 6  # Its code in `modes.CODES`.
VALUE = 7  # That mode's input, as the solver takes it.
SLACK_SCALE = 8  # A factor on the slack, by which loose strands vary.
ROWS = 9
Gravity = tuple[float, float, float]

MAX_CHORDS = 100  # A span's length in chords. Past this, a little less tension adds kilometres.
_INPUTS = [mode.solver_input for mode in MODES.values()]
_FLOAT32_STEP = 2.0**-23
_MOST_FORGIVEN = 1e-3  # Of a chord. At a map's coordinates, a step is half a metre.


def new_table(starts: Floats, ends: Floats, mode: str, values: Floats | float) -> Floats:
    """Return the table for (spans, 3) ends that share a mode."""
    table = np.empty((ROWS, len(starts)))
    table[MODE], table[VALUE], table[SLACK_SCALE] = CODES[mode], values, 1
    return with_ends(table, starts, ends)


def ends_of(table: Floats) -> Floats:
    """Return a table's starts and ends, as (columns, 2, 3)."""
    return table[: END.stop].T.reshape(-1, 2, 3)


def with_ends(table: Floats, starts: Floats, ends: Floats) -> Floats:
    """Write (spans, 3) ends into a table and return it. Raise if one is not finite."""
    table[START], table[END] = starts.T, ends.T
    own = table[: END.stop].reshape(-1)
    if not -1e18 < own[own.argmin()] <= own[own.argmax()] < 1e18:
        raise solver.CatenaryError(
            "An anchor's position is not a number, or is impossibly far away. Check its transform"
        )
    return table


def up_of(gravity: Sequence[float]) -> Floats:
    """Return the unit vector against gravity."""
    down = np.array(gravity)
    return -down / np.linalg.norm(down)


def solve(table: Floats, gravity: Gravity, weight: Floats | float = 1) -> solver.Spans:
    """Solve a table as plain catenaries."""
    starts, ends = table[START], table[END]
    codes, values = table[MODE], _forgive_rounding(table, gravity)

    def solve_part(rows: slice | Flags, name: str, values: Floats) -> solver.Spans:
        given = {name: values[rows], "gravity": gravity, "strict": False}
        given["weight"] = weight if isinstance(rows, slice) else 1
        return solver.solve(starts[:, rows].T, ends[:, rows].T, **given)

    if (codes == codes[0]).all() and (table[SLACK_SCALE] == 1).all():
        return solve_part(slice(None), _INPUTS[int(codes[0])], values)

    # Spans of different modes, and strands of varied slack, meet as plain lengths.
    lengths, status = np.empty(len(codes)), np.empty(len(codes), np.uint8)
    for code in np.unique(codes):
        rows = codes == code
        part = solve_part(rows, _INPUTS[int(code)], values)
        lengths[rows] = part.chord + (part.length - part.chord) * table[SLACK_SCALE, rows]
        status[rows] = part.status
    spans = solve_part(slice(None), "length", lengths)
    spans.status = status
    return spans


def is_too_slack(table: Floats, lengths: Floats) -> Flags:
    """Return which spans have a tension so low that nothing can be built or draped from them."""
    chords = np.linalg.norm(table[END] - table[START], axis=0)
    return (table[MODE] == CODES["TENSION"]) & (lengths > MAX_CHORDS * chords)


def lengths_to_cut(table: Floats, spans: solver.Spans) -> tuple[Floats, Statuses]:
    """Return each solved span's length and status, as if none were too short.

    Such a one may yet stretch, grow with heat, or get more from its neighbour.
    """
    is_short = spans.status == solver.Status.TOO_SHORT
    status = np.where(is_short, 0, spans.status).astype(np.uint8)
    return np.where(is_short, table[VALUE], spans.length), status


def _forgive_rounding(table: Floats, gravity: Gravity) -> Floats:
    """Return the shape inputs, with those within float32 rounding of taut made exactly taut.

    Otherwise a length that the user typed as the anchors' distance would sag, or be flagged.
    """
    codes, values = table[MODE], table[VALUE]
    lengths, heights = codes == CODES["LENGTH"], codes == CODES["LOWEST"]
    if not (lengths.any() or heights.any()):
        return values
    anchor_error = _FLOAT32_STEP * np.abs(table[: END.stop]).max(axis=0)
    value_error = 0.5 * _FLOAT32_STEP * np.abs(values)
    chord = np.sqrt(np.square(table[END] - table[START]).sum(axis=0))
    anchor_error = np.minimum(anchor_error, _MOST_FORGIVEN * chord)
    taut = (values <= chord + value_error) & (values >= chord - value_error - anchor_error)
    up = up_of(gravity)
    lower = np.minimum(up @ table[START], up @ table[END])
    level = (values > lower) & (values <= lower + value_error + anchor_error)
    return np.where(lengths & taut, chord, np.where(heights & level, lower, values))
