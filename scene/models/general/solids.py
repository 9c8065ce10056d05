"""Which objects are obstacles. They are the same in the viewport, in a render and on any layer."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from bpy.types import Collection, LayerCollection, Material, Object
from mathutils import Matrix

from ....saved_format import STAND_IN
from ....solver import CatenaryError
from ....solver.arrays import Floats
from ...data.cables import is_cable
from ...data.context import EvalContext
from ...geometry import pile
from ...sources import placed_poles
from . import saved

Member = tuple[Object, Any, Matrix | Floats]
"""One obstacle: the object that shows a mesh, that mesh's evaluated object, and its matrix."""
_DRAWN_AS_MESHES = ("CURVE", "SURFACE", "FONT", "META")


class Solids:
    """The obstacles among a collection's objects, or among all that the scene shows or renders.

    An object that a cable rests on always counts, so that hiding it changes nothing.
    """

    def __init__(self, collection: Collection | None, context: EvalContext) -> None:
        self._context, layers = context, context.scene.view_layers
        shown, rendered = (
            [_enabled(layer.layer_collection, flag) for layer in layers]
            for flag in ("hide_viewport", "hide_render")
        )
        counted = set[Object]().union(*rendered)
        for layer, own in zip(layers, shown, strict=True):
            counted.update([obj for obj in own - counted if obj.visible_get(view_layer=layer)])
        held = {name for cable in pile.roster.cables() for name in saved.supports_of(cable)}
        self._objects = [
            obj
            for obj in (collection.all_objects if collection else context.scene.objects)
            if collection or ((obj in counted or obj.name in held) and not _is_cutter(obj))
            if STAND_IN not in obj
        ]
        self.disabled = set(self._objects) - set.intersection(*shown, *rendered)
        """The objects that some view layer's viewport or render does not evaluate."""
        self.unread = set[Object]()
        """The objects whose modifiers or instances this depsgraph lacks. `members` fills it."""

    def members(self, only: set[int] | None = None) -> Iterator[Member]:
        """Yield each mesh and instance, or those of the objects with `only` these session ids."""
        context, owners, volumes = self._context, dict[Object, bool](), dict[Material, bool]()
        for obj in self._objects:
            if only and obj.session_uid not in only:
                continue
            if is_cable(obj):
                yield from self._poles(obj)
            elif not _is_volume(obj, volumes):
                shown = context.evaluated(obj)
                if obj.type == "MESH" and (obj.mode == "EDIT" or shown.data.polygons):
                    yield obj, shown, context.matrix(obj)
                if obj.is_instancer or obj.modifiers or obj.type in _DRAWN_AS_MESHES:
                    owners[obj] = False
        graph: Any = context.depsgraph
        for each in graph.object_instances if owners else ():
            shown = each.object
            if (owner := (each.parent if each.is_instance else shown).original) in owners:
                owners[owner] = True
                if (
                    each.is_instance
                    and shown.type == "MESH"
                    and not _is_volume(shown.original, volumes)
                ):
                    yield owner, shown, each.matrix_world
        # Blender lists no instances of what is hidden.
        for owner in (obj for obj, is_listed in owners.items() if not is_listed):
            matrix = np.array(context.matrix(owner), float)
            if owner.type != "MESH":
                yield from self._parts(owner, owner, matrix)
            if owner.type != "EMPTY" or not context.evaluated(owner).is_evaluated:
                self.unread.add(owner)

    def _parts(self, owner: Object, obj: Object, matrix: Floats) -> Iterator[Member]:
        """Yield an object's own surface, and those of the collection that it instances."""
        context = self._context
        if obj.type in ("MESH", *_DRAWN_AS_MESHES) and not (is_cable(obj) or _is_volume(obj, {})):
            yield owner, context.evaluated(obj), matrix
        if obj.instance_type == "COLLECTION" and (collection := obj.instance_collection):
            inner = matrix @ np.array(Matrix.Translation((-collection.instance_offset)[:]))
            for part in collection.all_objects:
                if not (part.hide_render and part.hide_viewport):
                    yield from self._parts(owner, part, inner @ np.array(context.matrix(part)))

    def _poles(self, cable: Object) -> Iterator[Member]:
        """Yield the meshes of the poles that stand along a cable's guide."""
        with suppress(CatenaryError):  # That cable reports its own error.
            for part, matrix in (
                placed_poles.parts(cable, self._context) if placed_poles.has_poles(cable) else ()
            ):
                yield from self._parts(cable, part, matrix)


def _enabled(layer: LayerCollection, flag: str) -> set[Object]:
    """Return the objects of a view layer that are not disabled for the viewport, or for renders."""
    found = set[Object]().union(
        *(_enabled(each, flag) for each in layer.children if not getattr(each.collection, flag))
    )
    own = () if layer.exclude else layer.collection.objects
    return found.union(obj for obj in own if not getattr(obj, flag))


def _is_cutter(obj: Object) -> bool:
    """Return whether an object is a wire-frame that does not render, as a Boolean cutter is."""
    return obj.hide_render and obj.display_type in ("WIRE", "BOUNDS")


def _is_volume(obj: Object, known: dict[Material, bool]) -> bool:
    """Return whether all of an object's materials are volumes with no surface, as fog is."""
    for material in (slot.material for slot in obj.material_slots):
        if material and material not in known:
            output = material.node_tree and material.node_tree.get_output_node("ALL")
            linked = {each.name for each in output.inputs if each.is_linked} if output else ()
            known[material] = "Volume" in linked and "Surface" not in linked
        if not (material and known[material]):
            return False
    return bool(obj.material_slots)
