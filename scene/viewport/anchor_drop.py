"""Slides a dragged anchor over the surfaces and cables under the pointer, and attaches it there."""

import numpy as np
from bpy.types import Object

from ...saved_format import HOLDER
from ...solver.arrays import Floats
from ...solver.lines import unit
from ...styles.versions import action_curves, is_place_animated
from ..data.anchor_settings import AnchorSettings
from ..data.cable_settings import settings_of
from ..data.cables import suppress_updates
from ..edit import anchor_list
from ..edit.anchor_list import Anchor
from ..sources import places, source_of
from ..sources.source import Holder
from ..update import callbacks, own_anchors
from ..update.contexts import evaluated_context
from .handles import Drag, Handle
from .picking import Picker, Spot

# The properties of an anchor that say where it is. They are reset when it gets another holder.
_POSITION_PROPERTIES = (
    "kind",
    "object",
    "bone_name",
    "head_tail",
    "place",
    "vertex",
    "pole",
    "offset",
    "point",
    "normal",
)


class AnchorDrop:
    """The picking and attaching that go with the drag of an anchor's handle.

    Its picker ignores whatever moves with the anchor, which would always be under the pointer.
    """

    def __init__(self, cable: Object, handle: Handle, drag: Drag, viewport: object = None) -> None:
        self.cable, self._drag, context = cable, drag, evaluated_context()
        held = source_of(settings_of(cable)).holders()
        holder, self._anchor = held[handle.span][handle.kind == "END"] if held else Holder(None)
        owner = drag.changes and drag.changes[0]
        self._carried = owner if isinstance(owner, Object) else None
        self.origin: Floats = handle.position
        """The anchor's position when the drag began. A bundle's handle is beside that."""
        if self._anchor:
            self.origin = np.array(places.position(cable, self._anchor, context))
        movers = [
            each for each in (cable, self._carried, holder if not self._anchor else None) if each
        ]

        def moves_along(obj: Object) -> bool:
            needs = {need for need, _ in context.upstream_of(obj, True)}
            return obj in movers or not needs.isdisjoint(movers)

        self.picker = Picker(context, viewport, moves_along)

    def slide_to(self, spot: Spot) -> None:
        """Move the anchor to a spot."""
        self._drag.move(spot.position - self.origin)

    def drop_on(self, spot: Spot) -> bool:
        """Attach the anchor to what is at a spot, and return whether its holder has changed.

        An anchor on an empty that is dropped on a surface keeps its empty, which is parented there.
        """
        anchor, carried, target = self._anchor, self._carried, spot.anchor
        if anchor is None or _is_keyed(anchor):
            return False
        is_surface = isinstance(target, Anchor) and target.place is None
        if carried and (is_surface or not isinstance(target, Anchor | Object)):
            if (
                isinstance(target, Anchor)
                and isinstance(target.object, Object)
                and target.pole is None
            ):
                _parent(carried, target.object)
            return False
        self._drag.cancel()
        spare = [carried] if carried and anchor.owns_object else []
        _reattach(anchor, target)
        callbacks.refresh(self.cable)
        own_anchors.remove_unused(spare)
        return True


def _is_keyed(anchor: AnchorSettings) -> bool:
    """Return whether an anchor has keys or drivers.

    They are in the space of its present holder, so it must not get another.
    """
    cable, path = anchor.cable, anchor.stored.path_from_id()
    drivers = cable.animation_data.drivers if cable.animation_data else ()
    return any(curve.data_path.startswith(path) for curve in (*action_curves(cable), *drivers))


def _parent(empty: Object, parent: Object) -> None:
    """Parent a plain empty to an object, keeping its place in the world.

    Any other object, and an empty that the user has parented or animated, is left alone.
    """
    is_plain = empty.type == "EMPTY" and empty.instance_type == "NONE"
    is_free = (not empty.parent or HOLDER in empty) and not is_place_animated(empty)
    if is_plain and is_free and not empty.override_library:
        context = evaluated_context()
        place, space = context.matrix(empty).copy(), context.matrix(parent)
        empty.parent, empty.parent_type, empty[HOLDER] = parent, "OBJECT", True
        empty.matrix_parent_inverse, empty.matrix_basis = space.inverted_safe(), place


def _reattach(anchor: AnchorSettings, target: object) -> None:
    """Make an anchor hold on to `target`.

    If it has a direction, that becomes the new surface's normal, or else stays the same in the
    world.
    """
    context = evaluated_context()
    direction = places.axes(anchor, context) @ anchor.direction
    with suppress_updates():
        for name in _POSITION_PROPERTIES:
            anchor.stored.property_unset(name)
        anchor.owns_object, anchor.held_spans, anchor.bookmark = False, 0, ""
        anchor.assign(anchor_list.entry_for(target))
        if direction.any():
            kept = np.linalg.pinv(places.axes(anchor, context)) @ direction
            anchor.direction = anchor.normal if any(anchor.normal) else tuple(unit(kept))
