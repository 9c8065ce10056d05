"""Turns what a modifier stack shows, instances included, into one plain mesh."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import bmesh
import numpy as np
from bpy.types import IntAttribute, Mesh, Object
from numpy.typing import NDArray

from ... import saved_format
from ...solver import CatenaryError
from ...solver.arrays import Flags
from ...styles import groups, poles
from ..appearance import review
from ..data import selection
from ..data.context import EvalContext, evaluated_context

MAX_TRIANGLES = 20_000_000


def check_size(cable: Object) -> None:
    """Raise if a cable's instances would make too many triangles."""
    if (triangles := review.read(cable).triangles) > MAX_TRIANGLES:
        raise CatenaryError(
            f"The instances would make {triangles:,.0f} triangles. The limit is {MAX_TRIANGLES:,}"
        )


@contextmanager
def stand_in(source: Object) -> Iterator[Object]:
    """Yield a visible copy that is no cable. Hidden objects are not evaluated."""
    copy = source.copy()
    try:
        copy.property_unset(saved_format.SETTINGS)
        copy[saved_format.STAND_IN] = True
        copy.animation_data_clear()
        copy.hide_viewport = False
        EvalContext().scene.collection.objects.link(copy)
        yield copy
    finally:
        bpy.data.objects.remove(copy)
        selection.refresh_layer()


@contextmanager
def realizing(obj: Object) -> Iterator[None]:
    """Make an object's instances real meanwhile."""
    start(obj)
    try:
        yield
    finally:
        stop(obj)


def start(obj: Object) -> None:
    """Add the modifier that makes instances real."""
    modifier: Any = obj.modifiers.new("Catenary Realize", "NODES")
    modifier.node_group = groups.node_group(poles.REALIZE)


def stop(obj: Object) -> None:
    """Remove the modifier that `start` added."""
    for modifier in list[Any](obj.modifiers):
        if groups.recipe_name(modifier) == poles.REALIZE.name:
            group = modifier.node_group
            obj.modifiers.remove(modifier)
            if not group.users:
                bpy.data.node_groups.remove(group)


def plain_mesh(obj: Object) -> Mesh:
    """Return a new mesh of what an object shows, tidied for exporters."""
    mesh = bpy.data.meshes.new_from_object(evaluated_context().evaluated(obj))
    for name in (*saved_format.OF_LINE, saved_format.UP):
        if attribute := mesh.attributes.get(name):
            mesh.attributes.remove(attribute)
    drop_unused_materials(mesh)
    activate_layers(mesh)
    return mesh


def activate_layers(mesh: Mesh) -> None:
    """Make our UV map and the sway data the ones that exporters take."""
    if layer := mesh.uv_layers.get(saved_format.UV) or next(iter(mesh.uv_layers), None):
        layer.active = layer.active_render = True
        _fill_unmapped_faces(mesh, layer.name)
    if saved_format.COLOUR in mesh.color_attributes:
        mesh.color_attributes.active_color_name = saved_format.COLOUR
        mesh.color_attributes.default_color_name = saved_format.COLOUR


@contextmanager
def editing(mesh: Mesh) -> Iterator[bmesh.types.BMesh]:
    """Yield a mesh as a BMesh, and write that back."""
    shape = bmesh.new()
    shape.from_mesh(mesh)
    yield shape
    shape.to_mesh(mesh)
    shape.free()


def _fill_unmapped_faces(mesh: Any, name: str) -> None:
    """A hung object's UV map may have another name, and an engine reads only the first."""
    others = [layer.name for layer in mesh.uv_layers if layer.name != name]
    if not (others and mesh.polygons):
        return
    starts = np.empty(len(mesh.polygons), np.intc)
    mesh.polygons.foreach_get("loop_start", starts)
    sizes = np.diff(starts, append=len(mesh.loops))

    def read(layer: str) -> tuple[NDArray[np.float32], Flags]:
        uvs = np.empty((len(mesh.loops), 2), np.float32)
        mesh.attributes[layer].data.foreach_get("vector", uvs.reshape(-1))
        return uvs, np.repeat(np.logical_or.reduceat(uvs.any(axis=1), starts), sizes)

    uvs, is_mapped = read(name)
    for other in others:
        theirs, is_theirs = read(other)
        if not (is_theirs & is_mapped).any():
            mesh.uv_layers.remove(mesh.uv_layers[other])
        uvs[~is_mapped] = theirs[~is_mapped]
        is_mapped |= is_theirs
    mesh.attributes[name].data.foreach_set("vector", uvs.reshape(-1))


def drop_unused_materials(mesh: Mesh) -> None:
    """Remove slots such as the empty first one of nodes, which exporters would make a material."""
    if not mesh.polygons:
        return
    indices = np.zeros(len(mesh.polygons), np.intc)
    if isinstance(stored := mesh.attributes.get("material_index"), IntAttribute):
        stored.data.foreach_get("value", indices)
    used, indices = np.unique(indices, return_inverse=True)
    materials = [mesh.materials[at] if at < len(mesh.materials) else None for at in used.tolist()]
    mesh.materials.clear()
    for material in materials if any(materials) else ():
        mesh.materials.append(material)
    if len(materials) > 1:
        mesh.polygons.foreach_set("material_index", indices.astype(np.intc))
