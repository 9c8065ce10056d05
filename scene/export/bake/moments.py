"""From cables as they are on one frame to what acts on their strands."""

import math
from collections.abc import Sequence

import numpy as np

from ....solver.arrays import Flags, Floats
from ....solver.motion.strands import Moment
from ....solver.motion.touching import NO_FLOOR
from ....solver.solution import unit
from ...data import table
from ...data.context import EvalContext
from ...models.elastic.physics import Physics
from .swinger import Swinger

AIR = 1.225  # Kilograms in a cubic metre.


def read(swingers: Sequence[Swinger], is_windy: bool, context: EvalContext) -> tuple[Moment, Flags]:
    """Return the moment of cables that share a model and gravity, and which ends are free."""
    problems, counts = [each.problem for each in swingers], [each.rows for each in swingers]
    cut = problems[0].cut(problems)
    ends = np.hstack([problem.strands[: table.END.stop] for problem in problems]).T.reshape(
        -1, 2, 3
    )
    tangents, weights = np.zeros(ends.shape), np.zeros((len(ends), swingers[0].places.shape[1]))
    length, air, first = cut.length.copy(), np.zeros((len(ends), 5)), 0
    for swinger in swingers:
        rows, first = slice(first, first + swinger.rows), first + swinger.rows
        if swinger.fittings.tangents is not None:
            tangents[rows] = swinger.fittings.tangents
        if swinger.fittings.weights:
            weights[rows] = swinger.weights()
        if swinger.problem.given.spans.slides is not None:
            shared = swinger.solution.spans.length
            length[rows] = shared * (length[rows].sum() / shared.sum())
        if is_windy:
            air[rows] = _air(context.settings(swinger.cable).view(Physics), context)
    ends[cut.is_free, 1] = ends[cut.is_free, 0]
    weight = cut.weight
    moment = Moment(
        ends,
        tangents,
        length,
        np.repeat([each.fittings.bending_length for each in swingers], counts).astype(float),
        weight / cut.stiffness,
        np.tile(table.up_of(problems[0].given.gravity), (len(ends), 1)),
        cut.side_load / weight[:, None],
        weights / weight[:, None],
        np.maximum(cut.floor, NO_FLOOR),
        air[:, :3],
        air[:, 3],
        air[:, 4] / weight,
    )
    return moment, cut.is_free


def _air(physics: Physics, context: EvalContext) -> Floats:
    """The heading, the steady speed and the drag, in Blender units and newtons."""
    metres, is_on = context.metres_per_unit, physics.physics
    steady = math.sqrt(2 * physics.wind_pressure * is_on / AIR) / metres
    drag = AIR / 2 * (physics.thickness + 2 * physics.ice * is_on) * metres**4
    return np.array((*unit(np.array(physics.wind_direction)), steady, drag))
