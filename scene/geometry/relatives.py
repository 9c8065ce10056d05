"""Finds the objects that make up a model which the user has picked."""

import re

import bpy
from bpy.types import Collection, Object

from ..data.cables import is_cable
from ..data.caches import Cache
from ..data.context import EvalContext
from ..data.runtime import Name, name_of

_SHOWN = {"MESH", "CURVE", "SURFACE", "FONT", "CURVES", "POINTCLOUD", "VOLUME", "LIGHT"}
# The result of `below` by the root's session id. It searches the file, which no frame should.
_names = Cache[int, list[Name]]()


def below(root: Object, context: EvalContext) -> list[Object]:
    """List the descendants of an object that have geometry or light, apart from cables."""
    if not context.is_edit and (names := _names.get(root.session_uid)) is not None:
        found = [bpy.data.objects.get(name) for name in names]
        if all(found):
            return [each for each in found if each]
    shown = (each for each in context.descendants(root) if is_shown(each))
    found = without_hidden(root, [each for each in shown if not is_cable(each)])
    _names[root.session_uid] = list(map(name_of, found))
    return found


def without_hidden(root: Object, parts: list[Object]) -> list[Object]:
    """Leave out the parts of a model that do not render, unless it is hidden as a whole."""
    if all(each.hide_render for each in (root, *parts) if is_shown(each)):
        return parts
    return [each for each in parts if each == root or not each.hide_render]


def is_shown(obj: Object) -> bool:
    """Return whether an object has geometry or light that can be instanced."""
    return obj.type in _SHOWN or (
        obj.instance_type == "COLLECTION" and bool(obj.instance_collection)
    )


def picks(collection: Collection) -> list[Object | Collection]:
    """List a collection's models by name: its child collections, and its topmost objects."""
    own = set(collection.objects)
    roots = [obj for obj in own if own.isdisjoint(_ancestors(obj))]
    return sorted([*roots, *collection.children], key=_natural)


def _ancestors(obj: Object) -> list[Object]:
    return [obj.parent, *_ancestors(obj.parent)] if obj.parent else []


def _natural(block: Object | Collection) -> list[object]:
    """Return a key that sorts as the Outliner does, with "Pylon 2" before "Pylon 10"."""
    parts = re.split(r"([0-9]+)", block.name.casefold())
    return [int(part) if odd % 2 else part for odd, part in enumerate(parts)]
