"""Counts what a cable's node groups will make, before they do."""

import math
from typing import NamedTuple

import numpy as np

from ...solver.arrays import Floats
from ...styles import corners
from ...styles.style import Budget
from ..geometry.lines import Lines
from . import carried, packed
from .inputs import Look
from .stack import Place


class _Made(NamedTuple):
    """The lines that smoothing, kinks or a packed bundle hand on to the style."""

    spans: int
    points: int
    """On average."""
    lengths: Floats
    run_lengths: Floats

    def loose_ends(self) -> int:
        return 2 * len(self.run_lengths)

    def runs_on(self) -> bool:
        return False


def budget_of(look: Look, lines: Lines) -> Budget:
    """Add up the style, the ties, and all that hangs from a mesh cable or stands along it."""
    parts, joins = look.parts, look.run_inputs(lines.data.attributes)
    drawn, ties = lines.joined_if(joins["Joined"]), Budget()
    made, points = _made(look, drawn) if look.packing or look.is_kinked or look.cuts else (drawn, 0)
    if look.packing:
        ties = packed.budget(look.settings, drawn.lengths, len(drawn.run_lengths), parts)
    own, hung = look.style.budget(made, parts), Budget()
    if look.hung.is_used():
        hung = look.hung.budget(lines.joined_if(joins["Across"]), parts)
    loads = carried.objects(look.settings, parts).values()
    triangles = own.triangles + hung.triangles + ties.triangles + sum(map(parts.triangles, loads))
    if look.sheet:  # A shell is counted without its rim.
        triangles += 2 * parts.own_triangles(look.sheet.guide) or 3 * lines.markers
    elif look.pole:
        members = look.members.get(Place.POLES, ())
        kinds = len({each.slot for each in members})
        whole = sum(parts.own_triangles(each.obj) for each in members)
        triangles += lines.markers // 2 * (whole // kinds if kinds else parts.triangles(look.pole))
    return own._replace(hung=max(hung.hung, ties.hung), triangles=triangles, points=points)


def _made(look: Look, lines: Lines) -> tuple[_Made, float]:
    """Return them, and their number of points."""
    lengths, runs = lines.lengths, lines.run_lengths
    own = (lines.points - 1) * (look.cuts + 1) + 1
    points = np.full(lines.spans, float(own))
    if look.is_kinked:
        points = look.kinks.points(lengths, own, look.lies)
    total = float(points.sum())
    if packing := look.packing:
        strands = len(packing.strands)
        each = (
            packed.points(look.settings, packing, lengths, points, look.lies).sum()
            - lines.spans
            + len(runs)
        )
        each += 2 * corners.CUTS * (lines.spans - len(runs))
        total, lengths = float(each) * strands, (runs := runs.repeat(strands))
    mean = math.ceil(total / max(len(lengths), 1)) if math.isfinite(total) else 0
    return _Made(len(lengths), mean, lengths, runs), total
