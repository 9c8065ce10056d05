"""What scripts read of a cable: its solved spans with what holds them, and its line as drawn."""

import copy

import bpy
import numpy as np
from bpy.types import Object

from ...solver import CatenaryError
from ...solver.arrays import Floats
from ...solver.lines import evenly
from ...solver.solution import Solution
from ..appearance import stack
from ..data.cables import data_of, require_cable
from ..data.context import evaluated_context, transform
from ..geometry import OUTPUTS
from ..sources import guide_curves
from ..sources.span_set import Ends
from ..update import callbacks
from ..update.memory import solution_of
from . import realize


def measure(cable: Object) -> Solution:
    """Return a cable's solution, with each row's span, strand, anchors and docks."""
    require_cable(cable)
    solution = solution_of(cable, evaluated_context())
    found, spans = copy.deepcopy(solution.spans), solution.problem.given.spans  # The caller's own.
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
        raise CatenaryError(f'The geometry of "{cable.name}" is edited, so it has no centre line')
    ours = stack.ours(cable)
    if not (
        moving := [ours[at].name for at in (stack.Place.SWAY, stack.Place.KINKS) if at in ours]
    ):
        return transform(matrix, output.read(data_of(cable))[: layout[0] * layout[1]]).reshape(
            *layout, 3
        )
    data = data_of(cable).copy()  # If it were shared, the cable would take another.
    try:
        with realize.stand_in(cable) as line:
            line.data = data
            for modifier in [each for each in line.modifiers if each.name not in moving]:
                line.modifiers.remove(modifier)
            lines = guide_curves.runs_of_mesh(evaluated_context().evaluated(line).data)
    finally:
        bpy.data.batch_remove([data])
    most = max(map(len, lines))  # With kinks, a longer span has more points.
    return transform(
        matrix, [each if len(each) == most else evenly(each, most - 1) for each in lines]
    )
