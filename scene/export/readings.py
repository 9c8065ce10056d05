"""Measure a cable for scripts and spreadsheets: its spans, its centre line, and the span table."""

import copy

import bpy
import numpy as np
from bpy.types import Object

from ...solver import CatenaryError
from ...solver.arrays import Floats
from ...solver.solution import Solution
from ..appearance import stack
from ..data.cables import data_of, require_cable
from ..data.context import evaluated_context, transform
from ..geometry import OUTPUTS
from ..sources.span_set import Ends
from ..update import callbacks
from ..update.memory import solution_of
from . import realize


def measure(cable: Object) -> Solution:
    """Return a copy of a cable's solution, with each row's span, strand, anchors and docks."""
    require_cable(cable)
    solution = solution_of(cable, evaluated_context())
    found, spans = copy.deepcopy(solution.spans), solution.problem.given.spans
    anchors, docks = spans.held() if spans.held else Ends(np.full((len(spans.starts), 2), -1))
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
    moving = [ours[at].name for at in (stack.Place.SWAY, stack.Place.KINKS) if at in ours]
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
