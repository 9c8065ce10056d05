"""The handles of a cable, and what dragging each does: anchors, their directions, and bellies."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from bpy.types import Object, bpy_struct
from mathutils import Matrix, Vector

from ...solver import CatenaryError
from ...solver.arrays import Floats
from ...solver.lines import unit
from ...styles.versions import action_curves
from ..data import modes, record, table
from ..data.anchor_settings import AnchorSettings, exactly
from ..data.cable_settings import settings_of
from ..data.cables import require_editable, suppress_updates
from ..data.context import EvalContext
from ..edit import list_edits
from ..models import Model
from ..models.elastic.physics import Physics
from ..models.general.path import PathProblem
from ..sources import places, routes, source_of, span_values
from ..sources.anchors import Anchors
from ..sources.structures import is_network
from ..update import callbacks
from ..update.contexts import evaluated_context
from ..update.solutions import rest_of
from . import drawn_spans
from .shape_inputs import BulgeInput, SagInput, SlackInput
from .view import View
from .window import present

DIRECTION_KINDS = ("START_DIRECTION", "END_DIRECTION")
KINDS = ("BELLY", "START", "END", *DIRECTION_KINDS)
# How far from its anchor a direction's handle is, as a share of the span.
STEM = 0.18


class Handle(NamedTuple):
    """A point of one span that can be dragged, in world space. Its `kind` is one of `KINDS`."""

    kind: str
    span: int
    position: Floats
    root: Floats | None = None
    """The position of the anchor, for a direction's handle."""


class Drag(NamedTuple):
    """A drag in progress: how to apply it, and how to undo it."""

    move: Callable[[Floats], None]
    """Applies a world displacement, measured from where the drag began."""
    cancel: Callable[[], None]
    changes: tuple[bpy_struct, str] | None = None
    """The owner and the name of the property that the drag changes, for auto keying."""


def near(cable: Object, view: View) -> list[Handle]:
    """List the handles of the spans nearest the middle of the view."""
    spans = drawn_spans.of(cable)
    if spans is None or is_network(settings_of(cable)):
        return []
    found: dict[int | bytes, Handle] = {}
    for span in drawn_spans.nearby(spans, view).tolist():
        if settings_of(cable).view(Model).settles():
            found[span] = Handle("BELLY", span, drawn_spans.belly(cable, spans, span))
        if source_of(settings_of(cable)).has_end_handles:
            for kind, place in (("START", spans.starts[span]), ("END", spans.ends[span])):
                found.setdefault(place.round(4).tobytes(), Handle(kind, span, place))
    bellies = [span for span in found if isinstance(span, int)]
    directions = (
        _direction_handle(cable, spans, kind, span) for span in bellies for kind in DIRECTION_KINDS
    )
    return [*found.values(), *filter(None, directions)]


def _direction_handle(
    cable: Object, spans: drawn_spans.DrawnSpans, kind: str, span: int
) -> Handle | None:
    """Return the handle that turns one end of a span, if that end has one.

    A stiff cable has one at its two ends, and at each inner anchor that has a direction.
    """
    source, end = settings_of(cable).view(Anchors), int(kind == "END_DIRECTION")
    if not (source_of(source).takes_any_anchor and drawn_spans.is_stiff(cable)):
        return None
    count = len(source.anchors)
    indices = routes.pairs(source.route, count)[end]
    if span >= len(indices) or not spans.length[span]:
        return None
    if routes.is_inner(source.route, count, indices[span]):
        if end or not source.anchors[indices[span]].has_direction:
            return None
    elif end and source.view(Physics).physics and source.view(Physics).free_end:
        return None
    root = (spans.ends if end else spans.starts)[span]
    way = drawn_spans.leaving(cable, span, end)
    return Handle(kind, span, root + STEM * spans.length[span] * way, root)


def locate(cable: Object, kind: str, span: int) -> Handle:
    """Return one handle, or raise if the cable has no such span."""
    spans = drawn_spans.of(cable)
    if spans is None or is_network(settings_of(cable)) or not 0 <= span < len(spans.sag):
        raise CatenaryError(f"The cable has no span {span} now")
    if kind == "BELLY":
        return Handle(kind, span, drawn_spans.belly(cable, spans, span))
    if kind in DIRECTION_KINDS:
        if handle := _direction_handle(cable, spans, kind, span):
            return handle
        raise CatenaryError("Only a stiff cable's own anchors have a direction. Raise Stiffness")
    return Handle(kind, span, (spans.starts if kind == "START" else spans.ends)[span])


def begin(cable: Object, handle: Handle, alone: bool = False) -> Drag:
    """Start to drag a handle, or raise if it cannot move. A belly may shape its span `alone`."""
    require_editable(cable)
    if alone and handle.kind == "BELLY" and _shares_shape(cable, handle.span):
        return _drag_belly_alone(cable, handle)
    context, source = evaluated_context(), source_of(settings_of(cable))
    if handle.kind == "BELLY":
        return _drag_belly(cable, handle, context)
    if handle.root is not None:
        _, anchor = source.holders()[handle.span][handle.kind == "END_DIRECTION"]
        return _drag_direction(present(anchor), handle.position - handle.root, context)
    if not source.has_end_handles:
        raise CatenaryError("Edit the guide to move this end")
    if mover := source.end_mover(handle.span, end := int(handle.kind == "END")):

        def move(step: Floats) -> None:
            mover(step)
            callbacks.refresh(cable)

        return Drag(move, lambda: move(np.zeros(3)))
    holder, anchor = source.holders()[handle.span][end]
    if anchor:
        return _drag_anchor(anchor, context)
    if holder is None or holder.library:
        raise CatenaryError(
            "This dock is missing, or is linked from another file. Press Find Docks, or move it "
            "in that file"
        )
    return _drag_object(holder, context)


def auto_key(drag: Drag) -> None:
    """Insert a keyframe after a drag if Auto Keying is on.

    As in Blender, an object's location is always keyed, and a setting only if it has keys already.
    """
    if drag.changes and EvalContext().scene.tool_settings.use_keyframe_insert_auto:
        owner, name = drag.changes
        paths = {curve.data_path for curve in action_curves(owner.id_data)}
        if name == "location" or owner.path_from_id(name) in paths:
            owner.keyframe_insert(name)


def displacement(cable: Object, handle: Handle, view: View, start: Floats, now: Floats) -> Floats:
    """Return the world displacement of a handle as the pointer goes from `start` to `now`.

    The belly of a limp span moves along gravity only.
    """
    step = view.at_depth_of(handle.position, now) - view.at_depth_of(handle.position, start)
    if handle.kind != "BELLY" or drawn_spans.bows(cable):
        return step
    up = table.up_of(settings_of(cable).gravity)
    seen = up - view.forward * (up @ view.forward)
    if seen @ seen > 0.05:
        return up * (step @ seen) / (seen @ seen)
    # Seen from above, gravity has no direction on screen, so dragging down lowers the belly.
    return up * np.linalg.norm(step) * (now[1] - start[1]) / max(np.hypot(*now - start), 1e-9)


def _shares_shape(cable: Object, span: int) -> bool:
    """Return whether a span takes its shape input from the cable, along with other spans."""
    has_own = any(each.span == span for each in settings_of(cable).overrides)
    return record.read(cable).spans > 1 and not has_own


def _drag_belly_alone(cable: Object, handle: Handle) -> Drag:
    """Give a span an override and drag its belly. Cancelling removes the override."""
    list_edits.add_override(cable, handle.span)
    last = len(settings_of(cable).overrides) - 1
    return begin(cable, handle)._replace(cancel=lambda: list_edits.remove_override(cable, last))


def _drag_belly(cable: Object, handle: Handle, context: EvalContext) -> Drag:
    """Return a drag that changes a span's shape input so that its belly follows the pointer."""
    settings, span = settings_of(cable), handle.span
    owner = list_edits.shape_input_of(settings, span)
    if owner is settings and source_of(settings).has_own_slack():
        raise CatenaryError("The guide's attribute sets the slack. Hold Ctrl to override this span")
    mode, held = owner.mode, settings.held_mode
    name, first = modes.MODES[mode].setting, owner.value_of(mode)
    # A value that a script gave to this span moves in step with the cable's own.
    has_own = owner is settings and span_values.stored_mode(cable) == mode
    problem, own = rest_of(cable, context).problem, None
    if drawn_spans.bows(cable):
        if owner is settings and settings.mode_in_effect(mode) != mode:
            label = modes.MODES[mode].label
            raise CatenaryError(f"{label} cannot describe this shape. Choose another mode first")
        kind = SlackInput if isinstance(problem, PathProblem) else BulgeInput
        bulge, outward = kind(problem, span, mode), drawn_spans.outward(cable, span)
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


def _drag_anchor(anchor: AnchorSettings, context: EvalContext) -> Drag:
    """Return a drag that moves an anchor's object if that is free, or else its offset or point."""
    holder = anchor.object
    if holder and anchor.is_bare_object():
        is_fixed = holder.library or holder.constraints or np.array(holder.lock_location).any()
        if not is_fixed:
            return _drag_object(holder, context)
    if anchor.kind != "POINT":
        return _drag_vector(anchor.stored, "offset", places.axes(anchor, context))
    first = anchor.exact_point()

    def move(step: Floats) -> None:
        anchor.assign(exactly(first + step))

    return Drag(move, lambda: anchor.assign(exactly(first)), (anchor.stored, "point"))


def _drag_direction(anchor: AnchorSettings, stem: Floats, context: EvalContext) -> Drag:
    """Return a drag that turns an anchor's direction. `stem` runs from it to its handle."""
    first, to_local = anchor.direction, np.linalg.pinv(places.axes(anchor, context))

    def move(step: Floats) -> None:
        if (way := unit(to_local @ (stem + step))).any():
            anchor.assign({"direction": way.tolist()})

    return Drag(move, lambda: anchor.assign({"direction": first}), (anchor.stored, "direction"))


def _drag_object(obj: Object, context: EvalContext) -> Drag:
    """Return a drag that changes an object's location, in the space of its parent."""
    space = Matrix.Identity(4)
    if obj.parent:
        space = context.matrix(obj.parent) @ obj.matrix_parent_inverse
    if obj.parent and obj.matrix_basis.determinant():  # This holds for bone parents too.
        space = context.matrix(obj) @ obj.matrix_basis.inverted()
    return _drag_vector(obj, "location", np.array(space.to_3x3(), float))


def _drag_vector(owner: bpy_struct, name: str, axes: Floats) -> Drag:
    """Return a drag that changes a vector property, whose local axes in the world are `axes`."""
    first, to_local = getattr(owner, name).copy(), np.linalg.pinv(axes)

    def move(step: Floats) -> None:
        setattr(owner, name, first + Vector((to_local @ step).tolist()))

    return Drag(move, lambda: setattr(owner, name, first), (owner, name))
