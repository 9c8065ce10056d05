"""Predicts how many vertices, instances and triangles a cable's node groups will make."""

import math
from typing import NamedTuple

import numpy as np

from ...solver.arrays import Floats
from ...styles import bundle, smooth
from ...styles.kit import fittings
from ...styles.style import Budget
from ..data.cable_settings import CableSettings
from ..geometry.lines import Lines
from ..geometry.parts import ScenePartReader
from ..sources.packing import Packing
from . import carried
from .inputs import Look, tie_spacing_of
from .stack import Stage


class _RefinedLines(NamedTuple):
    """The sizes of the lines that the style gets after smoothing, kinks or packing."""

    spans: int
    points: int
    """The mean number of points in a line."""
    lengths: Floats
    run_lengths: Floats

    def loose_ends(self) -> int:
        return 2 * len(self.run_lengths)

    def runs_on(self) -> bool:
        return False


def budget_of(look: Look, lines: Lines) -> Budget:
    """Return the total for a mesh cable: its style, ties, hung objects, loads, poles and faces."""
    parts, joins = look.parts, look.run_inputs(lines.data.attributes)
    drawn, ties = lines.joined_if(joins["Joined"]), Budget()
    made, points = (
        _refined(look, drawn) if look.packing or look.is_kinked or look.cuts else (drawn, 0)
    )
    if look.packing:
        ties = _tie_budget(look.settings, drawn.lengths, len(drawn.run_lengths), parts)
    own, hung = look.style.budget(made, parts), Budget()
    if look.hung.is_used():
        hung = look.hung.budget(lines.joined_if(joins["Across"]), parts)
    loads = carried.objects(look.settings, parts).values()
    triangles = own.triangles + hung.triangles + ties.triangles + sum(map(parts.triangles, loads))
    if look.sheet:  # A shell is counted without its rim.
        triangles += 2 * parts.own_triangles(look.sheet.guide) or 3 * lines.markers
    elif look.pole:
        members = look.members.get(Stage.POLES, ())
        kinds = len({each.slot for each in members})
        whole = sum(parts.own_triangles(each.obj) for each in members)
        triangles += lines.markers // 2 * (whole // kinds if kinds else parts.triangles(look.pole))
    return own._replace(hung=max(hung.hung, ties.hung), triangles=triangles, points=points)


def _refined(look: Look, lines: Lines) -> tuple[_RefinedLines, float]:
    """Return the sizes of the refined lines, and their total number of points."""
    lengths, runs = lines.lengths, lines.run_lengths
    own = (lines.points - 1) * (look.cuts + 1) + 1
    points = np.full(lines.spans, float(own))
    if look.is_kinked:
        points = look.kinks.points(lengths, own, look.lies)
    total = float(points.sum())
    if packing := look.packing:
        strands = len(packing.strands)
        each = (
            _strand_points(look.settings, packing, lengths, points, look.lies).sum()
            - lines.spans
            + len(runs)
        )
        each += 2 * bundle.CORNER_CUTS * (lines.spans - len(runs))
        total, lengths = float(each) * strands, (runs := runs.repeat(strands))
    mean = math.ceil(total / max(len(lengths), 1)) if math.isfinite(total) else 0
    return _RefinedLines(len(lengths), mean, lengths, runs), total


def _strand_points(
    settings: CableSettings, packing: Packing, lengths: Floats, own: Floats, lies: bool
) -> Floats:
    """Count the points of one packed strand in each span, given its length and `own` points."""
    return smooth.refined_count(
        bundle.points(lengths, own, packing.twist, tie_spacing_of(settings)), own, lies
    )


def _tie_budget(
    settings: CableSettings, lengths: Floats, runs: int, parts: ScenePartReader
) -> Budget:
    """Count a packed bundle's ties: one between any two stretches of a run."""
    if not settings.has_ties():
        return Budget()
    if not settings.tie_spacing:
        return Budget(hung=np.inf)
    count = float(bundle.stretches(lengths, settings.tie_spacing).sum()) - runs
    each = (
        parts.triangles(own)
        if (own := parts.usable(settings.tie_piece))
        else fittings.TIE_TRIANGLES
    )
    return Budget(hung=count, triangles=count * each)
