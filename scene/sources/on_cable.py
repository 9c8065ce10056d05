"""A place along another cable."""

from typing import Any

import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ...solver import CatenaryError
from ...solver.arrays import Floats
from ...styles import sway
from ..data.cables import is_cable, settings_of, span_at
from ..data.context import EvalContext, transform
from ..geometry import OUTPUTS, integrity
from ..geometry.lines import Lines
from ..update import dependents


def position(cable: Object, holder: Object, place: float, context: EvalContext) -> Floats:
    if not is_cable(holder):
        raise CatenaryError(f'"{holder.name}" is not a cable. Pick another')
    if not 0 <= place <= 1:
        raise CatenaryError("An anchor's place is not a number")
    settings, strands = settings_of(holder), settings_of(holder).strands
    if settings.live and not holder.library:
        if reason := integrity.why_frozen(holder):
            raise CatenaryError(f'"{holder.name}": {reason}')
        solved = _solved(holder, context)
        span, share = span_at(place, len(solved.length) // strands)
        points = solved.at((0, share, 1))[span * strands]
    else:
        lines = _stored_lines(holder)
        span, share = span_at(place, max(len(lines) // strands, 1))
        line = transform(context.matrix(holder), lines[span * strands])
        along = share * (len(line) - 1)
        between = [np.interp(along, np.arange(len(line)), axis) for axis in line.T]
        points = np.array((line[0], between, line[-1]))
    return _swayed(holder, span * strands, points, context)


def _solved(holder: Object, context: EvalContext) -> Any:
    """The holder is solved here, since its stored points may still be those of another frame."""
    from ..update import solutions

    if holder not in context.solved:
        if len(context.solving) >= dependents.MAX_DEPTH:
            raise CatenaryError(
                f"Cables may hang from each other {dependents.MAX_DEPTH} deep at most"
            )
        context.solving.append(holder)
        try:
            context.solved[holder] = solutions.read(holder, context).solve()
        except CatenaryError as error:
            raise CatenaryError(
                f'"{holder.name}": {error}' if len(context.solving) == 1 else error
            ) from None
        finally:
            context.solving.pop()
    return context.solved[holder]


def _stored_lines(holder: Object) -> Floats:
    """(spans, points, 3), in the holder's space."""
    data: Any = holder.data
    if holder.type == "MESH" and not data.polygons and len(lines := Lines(holder).positions):
        return lines
    if holder.type == "CURVE" and len({len(each.bezier_points) for each in data.splines}) == 1:
        return OUTPUTS["CURVE"].read(data).reshape(len(data.splines), -1, 3)
    raise CatenaryError(f'"{holder.name}" is paused, and its geometry was edited. Rebuild it')


def _swayed(holder: Object, row: int, points: Floats, context: EvalContext) -> Floats:
    """Turn the middle one of three points about the others, in the space where the nodes do."""
    now = context.settings(holder)
    if holder.type != "MESH" or not now.sway:
        return points[1]
    matrix = context.matrix(holder)
    start, point, end = transform(matrix.inverted_safe(), points)
    angle = sway.angle_at(context.seconds, row, now.sway, now.sway_speed, now.sway_phase)
    turn = np.array(Matrix.Rotation(angle, 3, (end - start).tolist()))
    return transform(matrix, start + turn @ (point - start))
