"""Link an object that was made from a cable so that it shows in the same view layers."""

from collections.abc import Iterator

import bpy
from bpy.types import Collection, LayerCollection, Object

from ...saved_format import STAND_IN
from ..data.context import EvalContext
from ..geometry import pile

_LAYER_FLAGS = ("exclude", "holdout", "indirect_only", "hide_viewport")
_COLLECTION_FLAGS = ("hide_render", "hide_viewport")


def link_beside(made: Object, cable: Object) -> None:
    """Link an object, unselected, so that it shows in the same view layers as the cable."""
    for collection in collections_for(cable, made.name):
        collection.objects.link(made)
    if made.select_get():  # A copy comes selected, if the cable is.
        made.select_set(False)
    mark_stand_in(made, cable)


def mark_stand_in(made: Object, cable: Object) -> None:
    """Mark an object as no obstacle, so that its draped cable does not climb on to it."""
    if pile.collides(cable):
        made[STAND_IN] = True


def collections_for(cable: Object, name: str) -> list[Collection]:
    """Return the cable's collections, with a local one for each that is linked or overridden.

    `name` is for a collection that has to be made.
    """
    worlds = (scene.rigidbody_world for scene in bpy.data.scenes)
    bodies = {world.collection for world in worlds if world}
    own = [collection for collection in cable.users_collection if collection not in bodies]
    found = [each for each in own if _is_local(each)]
    found += [
        local_collection
        for each in own
        if not _is_local(each)
        for local_collection in _local_replacements(each, name)
    ]
    return list(dict.fromkeys(found)) or [EvalContext().scene.collection]


def _local_replacements(collection: Collection, name: str) -> Iterator[Collection]:
    """Yield the nearest local ancestors of a collection that takes no objects.

    Where an ancestor is not hidden or excluded as the collection is, yield a new child that is.
    """
    paths_by_parent: dict[Collection, list[list[LayerCollection]]] = {}
    for layer in (layer for scene in bpy.data.scenes for layer in scene.view_layers):
        for path in _paths(layer.layer_collection, collection):
            if local := [depth for depth, step in enumerate(path) if _is_local(step.collection)]:
                paths_by_parent.setdefault(path[local[-1]].collection, []).append(path[local[-1] :])
    for parent, paths in paths_by_parent.items():
        hidden = [
            n for n in _COLLECTION_FLAGS if any(getattr(s.collection, n) for s in paths[0][1:])
        ]
        flags = [
            {flag: any(getattr(step, flag) for step in path[1:]) for flag in _LAYER_FLAGS}
            | {"exclude": path[-1].exclude}
            for path in paths
        ]
        tops = [path[0] for path in paths]
        if not hidden and flags == [{f: getattr(top, f) for f in _LAYER_FLAGS} for top in tops]:
            yield parent
            continue
        local_collection = bpy.data.collections.new(name)
        parent.children.link(local_collection)
        for flag in hidden:
            setattr(local_collection, flag, True)
        for top, values in zip(tops, flags, strict=True):
            twin = next(child for child in top.children if child.collection == local_collection)
            for flag, value in values.items():
                setattr(twin, flag, value)
        yield local_collection


def _paths(top: LayerCollection, goal: Collection) -> Iterator[list[LayerCollection]]:
    """Yield each path down a view layer's tree to a collection."""
    if top.collection == goal:
        yield [top]
    for child in top.children:
        yield from ([top, *path] for path in _paths(child, goal))


def _is_local(collection: Collection) -> bool:
    return not (collection.library or collection.override_library)
