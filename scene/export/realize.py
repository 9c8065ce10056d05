"""Turn what a modifier stack shows, instances included, into one plain mesh."""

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
from ...solver.arrays import Flags, Floats
from ...solver.lines import evenly
from ...styles import groups, limits, real
from ..appearance import review, stack
from ..data import selection
from ..data.context import EvalContext
from ..sources import guide_curves
from ..update.contexts import evaluated_context

_SWAY_UV_MAPS = saved_format.SWAY_UV, saved_format.PLACE_UV


def check_size(cable: Object) -> None:
    """Raise if a cable's instances would make too many triangles."""
    if (triangles := review.read(cable).triangles) > limits.MAX_REAL_TRIANGLES:
        raise CatenaryError(
            f"The instances would make {triangles:,.0f} triangles. "
            f"The limit is {limits.MAX_REAL_TRIANGLES:,}. Use fewer or lighter models"
        )


@contextmanager
def stand_in(source: Object) -> Iterator[Object]:
    """Yield a temporary copy of an object that is no cable, and is visible so that it evaluates."""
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
    """Add modifiers that realize an object's instances, for the duration of the block."""
    data: Any = stack.ours(obj).get(stack.Stage.DATA)  # It needs a real mesh, so it goes last.
    used = [groups.node_group(real.REALIZE)]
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


def evaluated_lines(obj: Object) -> Floats:
    """Return the lines that an object's modifiers make, as (lines, points, 3) in its own space.

    Kinks give a longer span more points, so the others are resampled to match.
    """
    lines = guide_curves.runs_of_mesh(evaluated_context().evaluated(obj).data)
    most = max(map(len, lines))
    return np.array([each if len(each) == most else evenly(each, most - 1) for each in lines])


def plain_mesh(obj: Object) -> Mesh:
    """Return a new mesh of what an object shows, tidied for exporters."""
    mesh = bpy.data.meshes.new_from_object(evaluated_context().evaluated(obj))
    for name in (*saved_format.OF_LINE, saved_format.UP):
        if attribute := mesh.attributes.get(name):
            mesh.attributes.remove(attribute)
    drop_unused_materials(mesh)
    order_uv_maps(mesh)
    return mesh


def order_uv_maps(mesh: Mesh) -> None:
    """Make the cable's UV map the first and active one, with the sway data right after it."""
    names = [name for name in mesh.uv_layers.keys() if name not in _SWAY_UV_MAPS]  # noqa: SIM118
    if not names:
        return
    first = saved_format.UV if saved_format.UV in names else names[0]
    _fill_unmapped_faces(mesh, first)
    present = mesh.uv_layers.keys()
    order = [name for name in dict.fromkeys((first, *_SWAY_UV_MAPS, *present)) if name in present]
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
    """Yield a mesh as a BMesh, and write it back afterwards."""
    shape = bmesh.new()
    shape.from_mesh(mesh)
    yield shape
    shape.to_mesh(mesh)
    shape.free()


def _fill_unmapped_faces(mesh: Any, name: str) -> None:
    """Copy UVs from other maps to the faces that have none in the map `name`.

    A hung object's UV map may have another name, and an engine reads only the first. A map that
    does not overlap the others is then removed.
    """
    others = [layer.name for layer in mesh.uv_layers if layer.name not in (name, *_SWAY_UV_MAPS)]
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
    """Remove the material slots that no face uses.

    Geometry Nodes leave an empty first slot, for which exporters would write a material.
    """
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
