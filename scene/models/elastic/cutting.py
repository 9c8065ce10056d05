"""Rest lengths. The shape input strings the bare cable at its reference temperature."""

import numpy as np
from numpy.typing import NDArray

from ....solver import Cables, solve_elastic
from ....solver.arrays import Floats, Indices
from ....solver.elastic import stringing
from ....solver.roots import bracketed_root
from ...data import table
from ...data.modes import CODES


def rest_lengths(
    columns: Floats, gravity: table.Gravity, weight: Floats, stiffness: Floats
) -> tuple[Floats, NDArray[np.uint8]]:
    """Return the length to cut for each column of a table, and its status."""
    rigid, up, modes = table.solve(columns, gravity), table.up_of(gravity), columns[table.MODE]
    lengths, status = table.lengths_to_cut(columns, rigid)
    strain = np.where(
        (modes == CODES["FACTOR"]) | (modes == CODES["LENGTH"]), 0, weight / stiffness
    )
    chords = (columns[table.END] - columns[table.START]).T
    cut = stringing.unstretched(chords, up, lengths, rigid.parameter, strain)

    # At the rigid cable's tension a stretched one is lighter, and so hangs a little higher.
    is_sag = modes == CODES["SAG"]
    rows = np.flatnonzero((is_sag | (modes == CODES["LOWEST"])) & (strain > 0) & (rigid.sag > 0))

    def too_deep(lengths: Floats, some: Indices) -> Floats:
        at = rows[some]
        cables = strung(columns[:, at], lengths, gravity, weight[at], stiffness[at])
        lower = (rigid.lowest_point[at] - cables.lowest_point) @ up
        return np.where(is_sag[at], cables.sag - rigid.sag[at], lower) / rigid.sag[at]

    if len(rows):
        cut[rows] = bracketed_root(too_deep, cut[rows], rigid.length[rows], 1e-10)
    return cut, status


def strung(
    columns: Floats, lengths: Floats, gravity: table.Gravity, weight: Floats, stiffness: Floats
) -> Cables:
    """Solve the bare cable at its reference temperature."""
    ends = columns[table.START].T, columns[table.END].T
    return solve_elastic(
        *ends,
        rest_length=lengths,
        weight=weight,
        stiffness=stiffness,
        gravity=gravity,
        strict=False,
    )
