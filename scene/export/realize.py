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
from ...styles import groups, limits, poles, real
from ..appearance import review, stack
from ..data import selection
from ..data.context import EvalContext, evaluated_context

_FOR_SWAY = saved_format.SWAY_UV, saved_format.PLACE_UV


def check_size(cable: Object) -> None:
    """Raise if a cable's instances would make too many triangles."""
    if (triangles := review.read(cable).triangles) > limits.MAX_REAL_TRIANGLES:
        raise CatenaryError(
            f"The instances would make {triangles:,.0f} triangles. "
            f"The limit is {limits.MAX_REAL_TRIANGLES:,}"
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
        selection.refresh_layers()


@contextmanager
def realizing(obj: Object) -> Iterator[None]:
    """Make an object's instances real meanwhile."""
    data: Any = stack.ours(obj).get(stack.Place.DATA)  # It needs a real mesh, so it goes last.
    used = [groups.node_group(poles.REALIZE)]
    if has_data := bool(data and data.show_viewport):
        used.append(groups.node_group(real.SWAY_DATA))
        data.show_viewport = False
    modifiers: list[Any] = [obj.modifiers.new("Catenary Realize", "NODES") for _ in used]
    for modifier, group in zip(modifiers, used, strict=True):
        modifier.node_group = group
    try:
        yield
    finally:
        if has_data:
            data.show_viewport = True
        for modifier in modifiers:
            obj.modifiers.remove(modifier)
        bpy.data.batch_remove([group for group in used if not group.users])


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
    """Make our UV map the one that exporters take, with the sway data right after it."""
    names = [name for name in mesh.uv_layers.keys() if name not in _FOR_SWAY]  # noqa: SIM118
    if not names:
        return
    first = saved_format.UV if saved_format.UV in names else names[0]
    _fill_unmapped_faces(mesh, first)
    present = mesh.uv_layers.keys()
    order = [name for name in dict.fromkeys((first, *_FOR_SWAY, *present)) if name in present]
    for name in order if order != present else ():
        uvs = read_uvs(mesh, name)
        mesh.uv_layers.remove(mesh.uv_layers[name])
        write_uvs(mesh, mesh.uv_layers.new(name=name, do_init=False).name, uvs)
    mesh.uv_layers[first].active = mesh.uv_layers[first].active_render = True


def read_uvs(mesh: Any, name: str) -> NDArray[np.float32]:
    """Return a UV map, as (corners, 2)."""
    uvs = np.empty((len(mesh.loops), 2), np.float32)
    mesh.attributes[name].data.foreach_get("vector", uvs.reshape(-1))
    return uvs


def write_uvs(mesh: Any, name: str, uvs: NDArray[np.float32]) -> None:
    """Fill a UV map."""
    mesh.attributes[name].data.foreach_set("vector", uvs.reshape(-1))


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
    others = [layer.name for layer in mesh.uv_layers if layer.name not in (name, *_FOR_SWAY)]
    if not (others and mesh.polygons):
        return
    starts = np.empty(len(mesh.polygons), np.intc)
    mesh.polygons.foreach_get("loop_start", starts)
    sizes = np.diff(starts, append=len(mesh.loops))

    def read(layer: str) -> tuple[NDArray[np.float32], Flags]:
        uvs = read_uvs(mesh, layer)
        return uvs, np.repeat(np.logical_or.reduceat(uvs.any(axis=1), starts), sizes)

    uvs, is_mapped = read(name)
    for other in others:
        theirs, is_theirs = read(other)
        if not (is_theirs & is_mapped).any():
            mesh.uv_layers.remove(mesh.uv_layers[other])
        uvs[~is_mapped] = theirs[~is_mapped]
        is_mapped |= is_theirs
    write_uvs(mesh, name, uvs)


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
