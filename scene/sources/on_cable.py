"""Reads an anchor that is a place along another cable, its holder."""

from collections.abc import Iterable

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ...saved_format import SWAY_HOLD
from ...solver import CatenaryError
from ...solver.arrays import Floats
from ...solver.solution import Solution
from ...styles.sway import Sway
from .. import geometry
from ..data import limits, mesh_arrays, record
from ..data.cable_settings import settings_of
from ..data.cables import data_of, is_cable, mesh_of, span_at
from ..data.context import EvalContext, transform
from ..geometry import OUTPUTS


def position(holder: Object, place: float, context: EvalContext) -> Floats:
    """Return the world point at a place from 0 to 1 along a cable, with its sway."""
    if not is_cable(holder):
        raise CatenaryError(f'"{holder.name}" is not a cable. Pick another')
    if not 0 <= place <= 1:
        raise CatenaryError("An anchor's Place is not a number. Set it from 0 to 1")
    settings, is_readable = settings_of(holder), holder.mode != "EDIT"
    hold = 0.0
    if settings.live and not holder.library:
        if reason := is_readable and geometry.why_frozen(holder, record.read(holder)):
            raise CatenaryError(f'"{holder.name}": {reason}')
        solved = solved_spans(holder, context)
        span, share = span_at(place, len(solved.length) // settings.lines)
        points = solved.at((0, share, 1))[row := span * settings.lines]
        if solved.sway_holds:
            hold = float(np.interp(share, *(each[row] for each in solved.sway_holds)))
    elif not is_readable:
        raise CatenaryError(f'"{holder.name}" is paused and in Edit Mode. Leave Edit Mode')
    elif layout := OUTPUTS[holder.type].layout(data_of(holder)):
        span, share = span_at(place, max(layout[0] // settings.lines, 1))
        stored = OUTPUTS[holder.type].read(data_of(holder))[span * settings.lines * layout[1] :]
        line = transform(context.matrix(holder), stored[: layout[1]])
        between = [np.interp(share, np.linspace(0, 1, len(line)), axis) for axis in line.T]
        points = np.array((line[0], between, line[-1]))
        if holder.type == "MESH" and SWAY_HOLD in mesh_of(holder).attributes:
            vertex = span * settings.lines * layout[1] + round(share * (layout[1] - 1))
            hold = mesh_arrays.floats(mesh_of(holder), SWAY_HOLD).item(vertex)
    else:
        raise CatenaryError(
            f'"{holder.name}" is paused, and its geometry was edited. Select it and rebuild it'
        )
    return _swayed(holder, span * settings.lines, points, hold, context)


def solved_spans(holder: Object, context: EvalContext) -> Solution:
    """Return the solved spans of a cable that holds another, once for each context.

    Its stored points cannot serve, since they may still be those of another frame.
    """
    if holder not in context.solved:
        assert context.solve, "a context that reads anchors comes from update/contexts.py"
        if len(context.solving) >= limits.MAX_DEPTH:
            raise CatenaryError(
                f"Cables may hang from each other {limits.MAX_DEPTH} deep at most. "
                "Hang this one from an object"
            )
        context.solving.append(holder)
        try:
            context.solved[holder] = context.solve(holder, context)
        except CatenaryError as error:
            is_first = len(context.solving) == 1
            raise CatenaryError(f'"{holder.name}": {error}' if is_first else error) from None
        finally:
            context.solving.pop()
    return context.solved[holder]


def cables_using(objects: Iterable[Object]) -> list[Object]:
    """List the cables that point at any of these objects, once for each."""
    # A pointer counts as a user, which spares nearly every object the walk through the file.
    used = [obj for obj in objects if obj.users > 1]
    users = bpy.data.user_map(subset=used, value_types={"OBJECT"}).values() if used else ()
    return [user for each in users for user in each if is_cable(user)]


def _swayed(holder: Object, row: int, points: Floats, hold: float, context: EvalContext) -> Floats:
    """Return the middle one of three points as the holder's sway moves it.

    It turns about the line through the other two, in the cable's own space, as the nodes do it.
    """
    sway = context.settings(holder).view(Sway)
    if holder.type != "MESH" or not sway.sway:
        return points[1]
    matrix = context.matrix(holder)
    start, point, end = transform(matrix.inverted_safe(), points)
    turn = Matrix.Rotation(
        sway.angle_at(context.seconds, context.scene, row, hold), 3, (end - start).tolist()
    )
    return transform(matrix, start + np.array(turn) @ (point - start))
