"""Changes to the selection."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import bpy
from bpy.types import LayerObjects, Object


def select(active: Object | None, others: Iterable[Object] = ()) -> None:
    """Select just these objects, and make the first active."""
    objects = _layer_objects()
    for obj in list(objects.selected):
        obj.select_set(False)
    for obj in (active, *others):
        if obj and obj.visible_get():
            obj.select_set(True)
    objects.active = active if active and active.name in objects else None


@contextmanager
def only(active: Object) -> Iterator[None]:
    """Select one object for a while, for Blender's operators that ignore a context override."""
    objects = _layer_objects()
    was_active, was_selected = objects.active, list(objects.selected)
    select(active)
    try:
        yield
    finally:
        select(None, was_selected)
        objects.active = was_active


def refresh_layers() -> None:
    """Bring every view layer's list up to date. After a removal, a loop over one could crash."""
    for scene in bpy.data.scenes:
        for layer in scene.view_layers:
            _ = layer.objects.active


def _layer_objects() -> LayerObjects:
    layer = bpy.context.view_layer
    assert layer is not None
    refresh_layers()
    return layer.objects
