"""What the gizmos hold: a cable's anchors and the bellies of its spans."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object
from mathutils import Matrix, Vector

from ...solver import CatenaryError
from ...solver.arrays import Floats
from ...styles.versions import action_curves
from ..data import library_overrides, modes, table
from ..data.cables import is_tied, require_editable, settings_of, suppress_updates
from ..data.context import EvalContext, evaluated_context
from ..sources import arrays, holders, span_values
from ..update import callbacks, solutions
from . import survey as surveying
from .view import View

KINDS = ("BELLY", "START", "END")
# A cable with no sag at all has no tension to describe it.
LEAST_SAG = 1e-5


class Handle(NamedTuple):
    kind: str
    span: int
    position: Floats


class Drag(NamedTuple):
    move: Callable[[Floats], None]
    """Takes the whole way from where the drag began, in world space."""
    cancel: Callable[[], None]
    changes: tuple[Any, str] | None = None
    """The owner and the name of the property."""


def near(cable: Object, view: View) -> list[Handle]:
    survey = surveying.of(cable)
    if survey is None or is_tied(settings_of(cable)):
        return []
    found: dict[Any, Handle] = {}
    for span in surveying.nearby(survey, view).tolist():
        found[span] = Handle("BELLY", span, surveying.belly(cable, survey, span))
        if settings_of(cable).source in _OF_SOURCE:
            for kind, place in (("START", survey.starts[span]), ("END", survey.ends[span])):
                found.setdefault(place.round(4).tobytes(), Handle(kind, span, place))
    return list(found.values())


def locate(cable: Object, kind: str, span: int) -> Handle:
    survey = surveying.of(cable)
    if survey is None or is_tied(settings_of(cable)) or not 0 <= span < len(survey.sag):
        raise CatenaryError(f"The cable has no span {span} now")
    if kind == "BELLY":
        return Handle(kind, span, surveying.belly(cable, survey, span))
    return Handle(kind, span, (survey.starts if kind == "START" else survey.ends)[span])


def begin(cable: Object, handle: Handle) -> Drag:
    require_editable(cable)
    context, source = evaluated_context(), settings_of(cable).source
    if handle.kind == "BELLY":
        return _belly(cable, handle.span, context)
    if source not in _OF_SOURCE:
        raise CatenaryError("Edit the guide to move this end")
    return _OF_SOURCE[source](cable, handle.span, int(handle.kind == "END"), context)


def auto_key(drag: Drag) -> None:
    """As Blender does: an object's place always, and a setting if it has keys already."""
    if drag.changes and EvalContext().scene.tool_settings.use_keyframe_insert_auto:
        owner, name = drag.changes
        paths = {curve.data_path for curve in action_curves(owner.id_data)}
        if name == "location" or owner.path_from_id(name) in paths:
            owner.keyframe_insert(name)


def way(cable: Object, handle: Handle, view: View, start: Any, now: Any) -> Floats:
    """How far a handle goes as the pointer does. A belly goes along gravity alone."""
    step = view.at_depth_of(handle.position, now) - view.at_depth_of(handle.position, start)
    if handle.kind != "BELLY":
        return step
    up = table.up_of(settings_of(cable).gravity)
    seen = up - view.forward * (up @ view.forward)
    if seen @ seen > 0.05:
        return up * (step @ seen) / (seen @ seen)
    # From above there is no down on the screen, so the screen's own stands in.
    return up * np.linalg.norm(step) * (now[1] - start[1]) / max(np.hypot(*now - start), 1e-9)


def _belly(cable: Object, span: int, context: EvalContext) -> Drag:
    settings, wanted = settings_of(cable), solutions.read(cable, context)
    column = wanted.table[:, [span * settings.strands]]
    column[table.SLACK_SCALE] = 1
    owner = next((each for each in reversed(settings.overrides) if each.span == span), settings)
    mode, up = owner.mode, table.up_of(wanted.gravity)
    setting, before = modes.MODES[mode].setting, table.solve(column, wanted.gravity)
    first, held = getattr(owner, setting), settings.held_mode

    def value_at(sag: float) -> float:
        column[table.MODE], column[table.VALUE] = modes.CODES["SAG"], sag
        spans = modes.measures_of(table.solve(column, wanted.gravity))
        return modes.describe(spans, mode, up, settings.weight, context.metres_per_unit)

    # A value that a script gave to this span moves in step with the cable's own.
    own = value_at(before.sag[0])
    is_relative = owner == settings and span_values.stored_mode(cable) == mode
    least = LEAST_SAG * before.chord[0] * (mode == "TENSION")

    def move(step: Floats) -> None:
        value = value_at(max(before.sag[0] - step @ up, least))
        if is_relative:
            by_ratio = mode != "LOWEST" and first > 0 and 0 < own < np.inf
            value = first * value / own if by_ratio else first + value - own
        if np.isfinite(value):
            setattr(owner, setting, value)

    def cancel() -> None:
        with suppress_updates():
            setattr(owner, setting, first)
            settings.held_mode = held
        callbacks.refresh(cable)

    return Drag(move, cancel, (owner, setting))


def _anchor(cable: Object, span: int, end: int, context: EvalContext) -> Drag:
    anchor = holders.of_spans(settings_of(cable))[span][end].anchor
    if anchor.kind == "POINT":
        return _vector(anchor, "point", Matrix.Identity(4))
    if anchor.kind == "CABLE":
        return _vector(anchor, "offset", Matrix.Identity(4))
    holder = anchor.object
    is_free = not (holder.library or holder.constraints or any(holder.lock_location))
    if anchor.kind == "OBJECT" and is_free and not any(anchor.offset):
        return _object(holder, context)
    space = context.matrix(holder)
    if anchor.kind == "BONE":
        space = space @ context.evaluated(holder).pose.bones[anchor.bone].matrix
    return _vector(anchor, "offset", space)


def _dock(cable: Object, span: int, end: int, context: EvalContext) -> Drag:
    moved: Any = holders.of_spans(settings_of(cable))[span][end].object
    if moved.library:
        raise CatenaryError(f'"{moved.name}" is linked from another file')
    return _object(moved, context)


def _stored_point(cable: Object, span: int, end: int, _: EvalContext) -> Drag:
    library_overrides.require_local(cable, "The fixed spans")
    points = np.array(cable[arrays.KEY]["points"]).reshape(2, 3, -1).transpose(0, 2, 1)
    is_shared = (points == points[end, span]).all(axis=2, keepdims=True)

    def move(step: Floats) -> None:
        arrays.store(cable, *(points + is_shared * step))
        callbacks.refresh(cable)

    return Drag(move, lambda: move(np.zeros(3)))


def _object(obj: Object, context: EvalContext) -> Drag:
    space = Matrix.Identity(4)
    if obj.parent:
        space = context.matrix(obj.parent) @ obj.matrix_parent_inverse
    if obj.parent and obj.matrix_basis.determinant():  # This holds for bone parents too.
        space = context.matrix(obj) @ obj.matrix_basis.inverted()
    return _vector(obj, "location", space)


def _vector(owner: Any, name: str, space: Matrix) -> Drag:
    first, inward = getattr(owner, name).copy(), np.linalg.pinv(np.array(space.to_3x3(), float))

    def move(step: Floats) -> None:
        setattr(owner, name, first + Vector((inward @ step).tolist()))

    return Drag(move, lambda: setattr(owner, name, first), (owner, name))


_OF_SOURCE = {"ANCHORS": _anchor, "POLES": _dock, "ARRAYS": _stored_point}
