"""What the gizmos hold: a cable's anchors, their directions, and the bellies of its spans."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from bpy.types import Object, bpy_struct
from mathutils import Matrix, Vector

from ...solver import CatenaryError
from ...solver.arrays import Floats
from ...solver.solution import unit
from ...styles.versions import action_curves
from ..data import modes, record, table
from ..data.anchor_settings import AnchorSettings, exactly
from ..data.cable_settings import ShapeInput, settings_of
from ..data.cables import require_editable, suppress_updates
from ..data.context import EvalContext, evaluated_context
from ..edit import list_edits
from ..models import Model
from ..models.elastic.physics import Physics
from ..models.general.path import PathProblem
from ..sources import places, routes, source_of, span_values
from ..sources.anchors import Anchors
from ..sources.structures import is_tied
from ..update import callbacks
from ..update.solutions import rest_of
from . import survey as surveying
from .bulge_input import BulgeInput, SlackInput
from .sag_input import SagInput
from .view import View
from .window import present

KINDS = ("BELLY", "START", "END", "START_DIRECTION", "END_DIRECTION")
# How far from its anchor a direction's handle is, as a share of the span.
STEM = 0.18


class Handle(NamedTuple):
    kind: str
    span: int
    position: Floats
    root: Floats | None = None
    """For a direction, its anchor."""


class Drag(NamedTuple):
    move: Callable[[Floats], None]
    """Takes the whole way from where the drag began, in world space."""
    cancel: Callable[[], None]
    changes: tuple[bpy_struct, str] | None = None
    """The owner and the name of the property."""


def near(cable: Object, view: View) -> list[Handle]:
    """List the handles of the spans nearest the middle of the view."""
    survey = surveying.of(cable)
    if survey is None or is_tied(settings_of(cable)):
        return []
    found: dict[int | bytes, Handle] = {}
    for span in surveying.nearby(survey, view).tolist():
        if settings_of(cable).view(Model).settles():
            found[span] = Handle("BELLY", span, surveying.belly(cable, survey, span))
        if source_of(settings_of(cable)).has_end_handles:
            for kind, place in (("START", survey.starts[span]), ("END", survey.ends[span])):
                found.setdefault(place.round(4).tobytes(), Handle(kind, span, place))
    spans = [span for span in found if isinstance(span, int)]
    turners = (_turner(cable, survey, kind, span) for span in spans for kind in KINDS[3:])
    return [*found.values(), *filter(None, turners)]


def _turner(cable: Object, survey: surveying.Survey, kind: str, span: int) -> Handle | None:
    """The handle of a direction: at a stiff cable's two ends, and wherever else it has one."""
    source, end = settings_of(cable).view(Anchors), int(kind == "END_DIRECTION")
    if not (source_of(source).takes_new_empties and surveying.is_stiff(cable)):
        return None
    count = len(source.anchors)
    indices = routes.pairs(source.route, count)[end]
    if span >= len(indices) or not survey.length[span]:
        return None
    if routes.is_inner(source.route, count, indices[span]):
        if end or not source.anchors[indices[span]].has_direction:
            return None
    elif end and source.view(Physics).physics and source.view(Physics).free_end:
        return None
    root = (survey.ends if end else survey.starts)[span]
    way = surveying.leaving(cable, span, end)
    return Handle(kind, span, root + STEM * survey.length[span] * way, root)


def locate(cable: Object, kind: str, span: int) -> Handle:
    """Return one handle, or raise if the cable has no such span."""
    survey = surveying.of(cable)
    if survey is None or is_tied(settings_of(cable)) or not 0 <= span < len(survey.sag):
        raise CatenaryError(f"The cable has no span {span} now")
    if kind == "BELLY":
        return Handle(kind, span, surveying.belly(cable, survey, span))
    if kind in KINDS[3:]:
        if handle := _turner(cable, survey, kind, span):
            return handle
        raise CatenaryError("Only a stiff cable's own anchors have a direction to turn")
    return Handle(kind, span, (survey.starts if kind == "START" else survey.ends)[span])


def begin(cable: Object, handle: Handle, alone: bool = False) -> Drag:
    """Start to drag a handle, or raise if it cannot move. A belly may shape its span `alone`."""
    require_editable(cable)
    if alone and handle.kind == "BELLY" and _shares_shape(cable, handle.span):
        return _belly_alone(cable, handle)
    context, source = evaluated_context(), source_of(settings_of(cable))
    if handle.kind == "BELLY":
        return _belly(cable, handle, context)
    if handle.root is not None:
        _, anchor = source.holders()[handle.span][handle.kind == "END_DIRECTION"]
        return _direction(present(anchor), handle.position - handle.root, context)
    if not source.has_end_handles:
        raise CatenaryError("Edit the guide to move this end")
    if mover := source.end_mover(handle.span, end := int(handle.kind == "END")):

        def move(step: Floats) -> None:
            mover(step)
            callbacks.refresh(cable)

        return Drag(move, lambda: move(np.zeros(3)))
    holder, anchor = source.holders()[handle.span][end]
    if anchor:
        return _anchor(anchor, context)
    if holder is None or holder.library:
        raise CatenaryError("This dock is missing, or is linked from another file")
    return _object(holder, context)


def auto_key(drag: Drag) -> None:
    """Key a drag as Blender would: an object's place always, a setting if it has keys."""
    if drag.changes and EvalContext().scene.tool_settings.use_keyframe_insert_auto:
        owner, name = drag.changes
        paths = {curve.data_path for curve in action_curves(owner.id_data)}
        if name == "location" or owner.path_from_id(name) in paths:
            owner.keyframe_insert(name)


def way(cable: Object, handle: Handle, view: View, start: Floats, now: Floats) -> Floats:
    """Return how far a handle goes as the pointer does. A limp belly goes along gravity."""
    step = view.at_depth_of(handle.position, now) - view.at_depth_of(handle.position, start)
    if handle.kind != "BELLY" or surveying.bows(cable):
        return step
    up = table.up_of(settings_of(cable).gravity)
    seen = up - view.forward * (up @ view.forward)
    if seen @ seen > 0.05:
        return up * (step @ seen) / (seen @ seen)
    # From above there is no down on the screen, so the screen's own stands in.
    return up * np.linalg.norm(step) * (now[1] - start[1]) / max(np.hypot(*now - start), 1e-9)


def _shares_shape(cable: Object, span: int) -> bool:
    has_own = any(each.span == span for each in settings_of(cable).overrides)
    return record.read(cable).spans > 1 and not has_own


def _belly_alone(cable: Object, handle: Handle) -> Drag:
    list_edits.add_override(cable, handle.span)
    last = len(settings_of(cable).overrides) - 1
    return begin(cable, handle)._replace(cancel=lambda: list_edits.remove_override(cable, last))


def _belly(cable: Object, handle: Handle, context: EvalContext) -> Drag:
    settings, span = settings_of(cable), handle.span
    owner: ShapeInput = next(
        (each for each in list(settings.overrides)[::-1] if each.span == span), settings
    )
    if owner is settings and source_of(settings).has_own_slack():
        raise CatenaryError("The guide's attribute sets the slack. Hold Ctrl to override this span")
    mode, held = owner.mode, settings.held_mode
    name, first = modes.MODES[mode].setting, owner.value_of(mode)
    # A value that a script gave to this span moves in step with the cable's own.
    has_own = owner is settings and span_values.stored_mode(cable) == mode
    problem, own = rest_of(cable, context).problem, None
    if surveying.bows(cable):
        if owner is settings and settings.mode_in_effect(mode) != mode:
            label = modes.MODES[mode].label
            raise CatenaryError(f"{label} cannot describe this shape. Choose another mode first")
        kind = SlackInput if isinstance(problem, PathProblem) else BulgeInput
        bulge, outward = kind(problem, span, mode), surveying.outward(cable, span)
        own = bulge.value  # It is solved without its neighbours, so only the change counts.

        def value_after(step: Floats) -> float:
            return bulge.value_after(float(step @ outward))

    else:
        pull, up = SagInput(problem, span, mode), table.up_of(problem.given.gravity)
        own = pull.value_for(pull.sag) if has_own else None

        def value_after(step: Floats) -> float:
            return pull.value_for(pull.sag - float(step @ up))

    def move(step: Floats) -> None:
        value = value_after(step)
        if own is not None:
            by_ratio = mode != "LOWEST" and first > 0 and 0 < own < np.inf
            value = first * value / own if by_ratio else first + value - own
        if np.isfinite(value):
            owner.assign({name: value})

    def cancel() -> None:
        with suppress_updates():
            owner.assign({name: first})
            settings.held_mode = held
        callbacks.refresh(cable)

    return Drag(move, cancel, (owner.stored, name))


def _anchor(anchor: AnchorSettings, context: EvalContext) -> Drag:
    holder = anchor.object
    if holder and anchor.is_bare_object():
        is_fixed = holder.library or holder.constraints or np.array(holder.lock_location).any()
        if not is_fixed:
            return _object(holder, context)
    if anchor.kind != "POINT":
        return _vector(anchor.stored, "offset", places.axes(anchor, context))
    first = anchor.exact_point()

    def move(step: Floats) -> None:
        anchor.assign(exactly(first + step))

    return Drag(move, lambda: anchor.assign(exactly(first)), (anchor.stored, "point"))


def _direction(anchor: AnchorSettings, stem: Floats, context: EvalContext) -> Drag:
    first, inward = anchor.direction, np.linalg.pinv(places.axes(anchor, context))

    def move(step: Floats) -> None:
        if (way := unit(inward @ (stem + step))).any():
            anchor.assign({"direction": way.tolist()})

    return Drag(move, lambda: anchor.assign({"direction": first}), (anchor.stored, "direction"))


def _object(obj: Object, context: EvalContext) -> Drag:
    space = Matrix.Identity(4)
    if obj.parent:
        space = context.matrix(obj.parent) @ obj.matrix_parent_inverse
    if obj.parent and obj.matrix_basis.determinant():  # This holds for bone parents too.
        space = context.matrix(obj) @ obj.matrix_basis.inverted()
    return _vector(obj, "location", np.array(space.to_3x3(), float))


def _vector(owner: bpy_struct, name: str, axes: Floats) -> Drag:
    first, inward = getattr(owner, name).copy(), np.linalg.pinv(axes)

    def move(step: Floats) -> None:
        setattr(owner, name, first + Vector((inward @ step).tolist()))

    return Drag(move, lambda: setattr(owner, name, first), (owner, name))
