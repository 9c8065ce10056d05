"""Rest lengths. The shape input strings the bare cable at its reference temperature."""

from typing import Any

import numpy as np

from ....solver import Cables, Status, solve_elastic
from ....solver.arrays import Floats
from ....solver.elastic import stringing
from ....solver.roots import bracketed_root
from ...data import modes, table
from . import conditions


def rest_lengths(
    spans: Floats, gravity: table.Gravity, origin: Floats, now: conditions.Conditions
) -> tuple[Floats, Any]:
    rigid = table.solve(spans, gravity, origin)
    is_short = rigid.status == Status.TOO_SHORT  # It may yet stretch, or grow with heat.
    lengths = np.where(is_short, spans[table.VALUE], rigid.length)
    by_length = np.isin(spans[table.MODE], (modes.CODES["FACTOR"], modes.CODES["LENGTH"]))
    give = np.where(by_length, 0, now.bare_weight / now.stiffness)
    chords = (spans[table.END] - spans[table.START]).T
    cut = stringing.unstretched(chords, table.up_of(gravity), lengths, rigid.parameter, give)
    by_depth = np.isin(spans[table.MODE], (modes.CODES["SAG"], modes.CODES["LOWEST"]))
    if len(rows := np.flatnonzero(by_depth & (give > 0) & (rigid.sag > 0))):
        cut[rows] = _for_depth(spans, rigid, rows, cut[rows], gravity, now)
    return cut, np.where(is_short, 0, rigid.status).astype(np.uint8)


def strung(
    starts: Floats,
    ends: Floats,
    lengths: Floats,
    gravity: table.Gravity,
    now: conditions.Conditions,
) -> Cables:
    """The bare cable at its reference temperature."""
    material: dict[str, Any] = {"weight": now.bare_weight, "stiffness": now.stiffness}
    return solve_elastic(
        starts, ends, rest_length=lengths, **material, gravity=gravity, strict=False
    )


def _for_depth(
    spans: Floats,
    rigid: Any,
    rows: Any,
    least: Floats,
    gravity: table.Gravity,
    now: conditions.Conditions,
) -> Floats:
    """At the rigid cable's tension a stretched one is lighter, and so hangs a little higher."""
    starts, ends = rigid.at((0, 1))[rows].swapaxes(0, 1)
    is_sag, up = spans[table.MODE, rows] == modes.CODES["SAG"], table.up_of(gravity)

    def too_deep(lengths: Floats, some: Any) -> Floats:
        cables, at = strung(starts[some], ends[some], lengths, gravity, now), rows[some]
        lower = (rigid.lowest_point[at] - cables.lowest_point) @ up
        return np.where(is_sag[some], cables.sag - rigid.sag[at], lower) / rigid.sag[at]

    return bracketed_root(too_deep, least, rigid.length[rows], 1e-10)
