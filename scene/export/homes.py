"""Where to put what is made from a cable, so that it shows in the same view layers."""

from collections.abc import Iterator

import bpy
from bpy.types import Collection, LayerCollection, Object

from ...saved_format import STAND_IN
from ..data.context import EvalContext
from ..geometry import pile

_OF_LAYER = ("exclude", "holdout", "indirect_only", "hide_viewport")
_OF_COLLECTION = ("hide_render", "hide_viewport")


def link_beside(made: Object, cable: Object) -> None:
    """Put an object where it shows in the same view layers as the cable."""
    for collection in beside(cable, made.name):
        collection.objects.link(made)
    if made.select_get():  # A copy comes selected, if the cable is.
        made.select_set(False)
    mark_stand_in(made, cable)


def mark_stand_in(made: Object, cable: Object) -> None:
    """Keep a draped cable from climbing on to what was made in its place."""
    if pile.collides(cable):
        made[STAND_IN] = True


def beside(cable: Object, name: str) -> list[Collection]:
    """Return the cable's collections, each replaced by a local one if it takes no objects."""
    worlds = (scene.rigidbody_world for scene in bpy.data.scenes)
    bodies = {world.collection for world in worlds if world}
    own = [collection for collection in cable.users_collection if collection not in bodies]
    found = [each for each in own if _is_local(each)]
    found += [home for each in own if not _is_local(each) for home in _stand_ins(each, name)]
    return list(dict.fromkeys(found)) or [EvalContext().scene.collection]


def _stand_ins(collection: Collection, name: str) -> Iterator[Collection]:
    """The nearest local collection above, or a new one in it that is hidden as this one is."""
    places: dict[Collection, list[list[LayerCollection]]] = {}
    for layer in (layer for scene in bpy.data.scenes for layer in scene.view_layers):
        for path in _paths(layer.layer_collection, collection):
            if local := [depth for depth, step in enumerate(path) if _is_local(step.collection)]:
                places.setdefault(path[local[-1]].collection, []).append(path[local[-1] :])
    for parent, paths in places.items():
        hidden = [n for n in _OF_COLLECTION if any(getattr(s.collection, n) for s in paths[0][1:])]
        flags = [
            {flag: any(getattr(step, flag) for step in path[1:]) for flag in _OF_LAYER}
            | {"exclude": path[-1].exclude}
            for path in paths
        ]
        tops = [path[0] for path in paths]
        if not hidden and flags == [{f: getattr(top, f) for f in _OF_LAYER} for top in tops]:
            yield parent
            continue
        home = bpy.data.collections.new(name)
        parent.children.link(home)
        for flag in hidden:
            setattr(home, flag, True)
        for top, values in zip(tops, flags, strict=True):
            twin = next(child for child in top.children if child.collection == home)
            for flag, value in values.items():
                setattr(twin, flag, value)
        yield home


def _paths(top: LayerCollection, goal: Collection) -> Iterator[list[LayerCollection]]:
    """Each way down a view layer's tree to a collection."""
    if top.collection == goal:
        yield [top]
    for child in top.children:
        yield from ([top, *path] for path in _paths(child, goal))


def _is_local(collection: Collection) -> bool:
    return not (collection.library or collection.override_library)
