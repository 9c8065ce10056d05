"""Measure a cable for scripts and spreadsheets: its spans, its centre line, and the span table."""

import copy
import csv
import io
import math
import re
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Object

from ...solver import Cables, CatenaryError, Rods, Spans, Status
from ...solver.arrays import Floats
from ...solver.solution import Solution
from ..appearance import stack
from ..data.cable_settings import CableSettings
from ..data.cables import data_of, require_cable
from ..data.context import EvalContext, transform
from ..geometry import OUTPUTS
from ..models import model_of
from ..models.elastic.physics import Physics
from ..sources import source_of
from ..sources.span_set import SpanAnchors
from ..sources.structures import is_network, structure_of
from ..update import callbacks
from ..update.contexts import evaluated_context
from ..update.memory import solution_of
from . import realize


def measure(cable: Object) -> Solution:
    """Return a copy of a cable's solution, with each row's span, strand, anchors and docks."""
    require_cable(cable)
    solution = solution_of(cable, evaluated_context())
    found, spans = copy.deepcopy(solution.spans), solution.problem.given.spans
    anchors, docks = (
        spans.held() if spans.held else SpanAnchors(np.full((len(spans.starts), 2), -1))
    )
    found.span, found.strand = np.divmod(np.arange(len(found)), len(found) // len(anchors))
    found.anchors = anchors[found.span]
    found.docks = np.full(found.anchors.shape, "") if docks is None else docks[found.span]
    found.edge = np.full(len(found), -1) if spans.edges is None else spans.edges[found.span]
    return found


def centre_line(cable: Object) -> Floats:
    """Return the (lines, points, 3) world points that a cable's style is drawn along."""
    require_cable(cable)
    matrix, output = callbacks.catch_up(cable).matrix(cable).copy(), OUTPUTS[cable.type]
    if cable.mode != "OBJECT" or not (layout := output.layout(data_of(cable))):
        raise CatenaryError(
            f'The geometry of "{cable.name}" is edited, so it has no centre line. '
            "Press Rebuild in Object Mode"
        )
    ours = stack.ours(cable)
    moving = [ours[at].name for at in (stack.Stage.SWAY, stack.Stage.KINKS) if at in ours]
    if not moving:
        stored = output.read(data_of(cable))[: layout[0] * layout[1]]
        return transform(matrix, stored).reshape(*layout, 3)
    data = data_of(cable).copy()  # A cable whose data is shared would replace it.
    try:
        with realize.stand_in(cable) as line:
            line.data = data
            for modifier in [each for each in line.modifiers if each.name not in moving]:
                line.modifiers.remove(modifier)
            return transform(matrix, realize.evaluated_lines(line))
    finally:
        bpy.data.batch_remove([data])


HEADER = (
    *("Cable", "Span", "Strand", "From", "To", "Chord (m)", "Length (m)", "Sag (m)"),
    *("Horizontal tension (N)", "Start tension (N)", "End tension (N)", "Clearance (m)", "Status"),
    "Guide edge",
)
# Matches where a spreadsheet would see a formula begin, whichever separator it assumes.
_FORMULA = re.compile(r"""(?:^|(?<=[;,\t\r\n]))(?=[\s"]*[-=+@－＝＋＠﹣﹦﹢﹫])|^(?=\s)""")


def write_span_table(cables: list[Object], path: str | PathLike[str]) -> int:
    """Write a CSV file with a row for each strand of each span, and return the number of rows.

    Nothing is written if a cable fails.
    """
    for cable in cables:
        require_cable(cable)
    context, text = evaluated_context(), io.StringIO()
    rows = [row for cable in cables for row in _rows(cable, context)]
    csv.writer(text).writerows([HEADER, *rows])
    try:
        # The byte order mark is how a spreadsheet knows UTF-8.
        Path(path).write_text(text.getvalue(), encoding="utf-8-sig", newline="")
    except (OSError, TypeError, ValueError) as error:
        raise CatenaryError(f"The table could not be written to {path}: {error}") from None
    return len(rows)


def _rows(cable: Object, context: EvalContext) -> Iterator[list[object]]:
    settings, metres = context.settings(cable), context.metres_per_unit
    solution = solution_of(cable, context)
    spans, drawing = solution.spans, solution.draw("MESH", settings.segments)
    forces = np.full((3, len(spans.length)), np.nan)
    if not structure_of(settings).is_network:  # Its hangers are cut to fit, whatever they carry.
        forces[1:] = spans.tension_at().T
        if isinstance(spans, Cables | Rods):
            forces[0] = spans.horizontal_tension
        elif isinstance(spans, Spans):
            forces[0] = spans.horizontal_tension(solution.problem.given.weight)
    drawing, _ = model_of(settings).annotate(solution.problem, drawing, context)
    least = drawing.details.get("clearance", np.full(len(spans.length), np.nan))
    sizes = np.array((spans.chord, spans.length, spans.sag)) * metres
    ends = _end_names(settings, len(least) // settings.lines)
    for row, numbers in enumerate(np.transpose((*sizes, *forces, least * metres)).tolist()):
        span, strand = divmod(row, settings.lines)
        cells = (f"{number:.7g}" if math.isfinite(number) else "" for number in numbers)
        is_low = least[row] < settings.view(Physics).clearance_limit and not spans.status[row]
        status = "TOO_LOW" if is_low else Status(spans.status[row]).name
        edges = solution.problem.given.spans.edges
        edge = "" if edges is None else int(edges[span])
        yield [_escaped(cable.name), span, strand, *map(_escaped, ends[span]), *cells, status, edge]


def _end_names(settings: CableSettings, count: int) -> Sequence[Sequence[str]]:
    """Return the names of the objects at both ends of each of `count` spans."""
    held = [] if is_network(settings) else source_of(settings).holders()
    found = [[end.object.name if end.object else "" for end in ends] for ends in held]
    return found or [("", "")] * count


def _escaped(name: str) -> str:
    """Insert apostrophes so that a spreadsheet does not run a name as a formula."""
    return _FORMULA.sub("'", name)
