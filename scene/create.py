"""Makes a cable, or nothing at all."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import KW_ONLY, dataclass
from typing import Any

import bpy
from bpy.types import Object, Scene
from mathutils import Matrix

from ..solver import CatenaryError
from ..styles.materials import default_material
from . import checks, hanging, table, upkeep
from .cables import FORMAT_VERSION, is_cable, quietly, settings_of
from .outputs import OUTPUTS, look
from .rebuild import rebuild_or_raise
from .shared_properties import DEFAULT_RADIUS_METRES
from .sources import source_of
from .world import World, with_world

log = logging.getLogger(__name__)

MAX_ANCHORS = 5_000
LOCK_NOTICE = "Turned on Render > Lock Interface, which keeps live cables safe in a render"


@dataclass(frozen=True)
class Anchor:
    """A place on an object: its origin, a bone or a vertex, plus an offset in that one's space."""

    object: Object
    _: KW_ONLY
    bone: str | None = None
    head_tail: float = 0.0
    vertex: int | None = None
    offset: Sequence[float] = (0.0, 0.0, 0.0)


def through_anchors(
    anchors: Sequence[Any], name: str, output: str, given: dict[str, Any]
) -> Object:
    if not 2 <= len(anchors) <= MAX_ANCHORS:
        raise CatenaryError(f"a cable takes 2 to {MAX_ANCHORS:,} anchors, not {len(anchors):,}")
    entries = [anchor_entry(anchor) for anchor in anchors]
    return new_cable(name, output, given, lambda cable: add_anchors(cable, entries))


def add_anchors(cable: Object, entries: list[dict[str, Any]]) -> None:
    anchors = settings_of(cable).anchors
    for entry in entries:
        anchor = anchors.add()
        for name, value in entry.items():
            setattr(anchor, name, value)


def anchor_entry(anchor: Any) -> dict[str, Any]:
    """Check an object, an `Anchor` or a point, and return the properties that store it."""
    if isinstance(anchor, Object):
        return {"object": anchor.original}
    if not isinstance(anchor, Anchor):
        what = "an anchor that is not an object or an api.Anchor"
        return {"kind": "POINT", "point": checks.checked_point(what, anchor)}
    if not isinstance(anchor.object, Object):
        raise CatenaryError(f"an Anchor needs an object, not {anchor.object!r}")
    entry = {
        "object": anchor.object.original,
        "offset": checks.checked_point("offset", anchor.offset),
    }
    if anchor.bone is not None and anchor.vertex is not None:
        raise CatenaryError("an Anchor is on a bone or on a vertex, not both")
    if anchor.bone is not None:
        if not 0 <= anchor.head_tail <= 1:
            raise CatenaryError(f"head_tail must be from 0 to 1, not {anchor.head_tail}")
        entry.update(kind="BONE", bone_name=anchor.bone, head_tail=anchor.head_tail)
    if anchor.vertex is not None:
        if anchor.vertex < 0:
            raise CatenaryError(f"vertex {anchor.vertex} is negative")
        entry.update(kind="VERTEX", vertex=anchor.vertex)
    return entry


def new_cable(
    name: str, output: str, given: dict[str, Any], set_source: Callable[[Object], None]
) -> Object:
    """`set_source` tells the new object where its spans come from."""
    values = checks.checked_settings(given)
    data = OUTPUTS[checks.checked_choice("output", output, list(OUTPUTS))].new_data(name)
    cable = bpy.data.objects.new(name, data)
    with ExitStack() as on_failure, quietly():
        on_failure.callback(bpy.data.batch_remove, [cable, data])
        _configure(cable, values)
        set_source(cable)
        upkeep.relink(cable)
        collection = _collection()
        collection.objects.link(cable)
        for loose in _unlinked_targets(cable):
            collection.objects.link(loose)
            on_failure.callback(collection.objects.unlink, loose)
        start = with_world(lambda world: hanging.read(cable, world)).table[table.START, 0]
        cable.matrix_world = Matrix.Translation(start.tolist())
        settings_of(cable).format_version = FORMAT_VERSION
        with_world(lambda world: rebuild_or_raise(cable, world))
        on_failure.pop_all()

    data.materials.append(default_material())
    look.fit_modifier(cable)
    look.pass_on_material(cable)
    look.dress(cable, settings_of(cable))
    _lock_interface_for_first(cable, World().scene)
    return cable


def _configure(cable: Object, values: dict[str, Any]) -> None:
    values.setdefault("radius", DEFAULT_RADIUS_METRES / World().metres_per_unit)
    values["previous_mode"] = values.get("mode", "FACTOR")
    settings = settings_of(cable)
    for setting, value in values.items():
        setattr(settings, setting, value)


def _collection() -> Any:
    collection = bpy.context.collection
    if collection is None or collection.library or collection.override_library:
        collection = World().scene.collection
    if collection.library:
        raise CatenaryError("The scene is linked from another file, so nothing can be added to it")
    return collection


def _unlinked_targets(cable: Object) -> list[Object]:
    """Objects that only this cable uses. Left out of every collection, they count as deleted."""
    targets = Counter(link.target for link in source_of(settings_of(cable)).dependencies(cable))
    return [target for target, pointers in targets.items() if target.users == pointers]


def _lock_interface_for_first(cable: Object, scene: Scene) -> None:
    """Blender's manual asks for the lock whenever a frame handler writes data."""
    if scene.render.use_lock_interface:
        return
    if not any(other != cable and is_cable(other) for other in scene.objects):
        scene.render.use_lock_interface = True
        log.warning("Catenary: %s", LOCK_NOTICE)
