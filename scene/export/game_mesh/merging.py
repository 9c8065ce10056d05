"""Join the game meshes of several cables into one for each material."""

from typing import NamedTuple

import bpy
import bmesh
from bpy.types import Material, Mesh, Object
from mathutils import Matrix

from .. import realize


class LodSet(NamedTuple):
    """The meshes of one cable or one material, the finest first, and where they belong."""

    name: str
    cables: list[Object]
    matrix: Matrix
    levels: list[Mesh]


def by_material(lod_sets: list[LodSet]) -> list[LodSet]:
    """Regroup the faces into a set for each material, with the first cable's origin.

    The given meshes are deleted.
    """
    origin, count = lod_sets[0].matrix.translation.copy(), len(lod_sets[0].levels)
    bmeshes: dict[Material | None, list[bmesh.types.BMesh]] = {}
    cables: dict[Material | None, dict[Object, None]] = {}
    for lod_set in lod_sets:
        matrix = lod_set.matrix.copy()
        matrix.translation -= origin
        for number, mesh in enumerate(lod_set.levels):
            mesh.transform(matrix)
            if matrix.is_negative:
                mesh.flip_normals()
            for slot, material in enumerate(mesh.materials or [None]):
                if material not in bmeshes:
                    bmeshes[material], cables[material] = [bmesh.new() for _ in range(count)], {}
                _append_faces(bmeshes[material][number], mesh, slot)
                cables[material] |= dict.fromkeys(lod_set.cables)
    bpy.data.batch_remove([mesh for lod_set in lod_sets for mesh in lod_set.levels])
    return [
        LodSet(
            material.name if material else "Cables",
            list(cables[material]),
            Matrix.Translation(origin[:]),
            [_as_mesh(merged, material) for merged in levels],
        )
        for material, levels in bmeshes.items()
    ]


def _append_faces(merged: bmesh.types.BMesh, mesh: Mesh, slot: int) -> None:
    """Add to a BMesh the faces of a mesh that use one material slot."""
    if len(mesh.materials) < 2:
        merged.from_mesh(mesh)
        return
    part = bpy.data.meshes.new("Part")
    with realize.editing(part) as own:
        own.from_mesh(mesh)
        others = (face for face in own.faces if face.material_index != slot)
        bmesh.ops.delete(own, geom=[*others], context="FACES")
    merged.from_mesh(part)
    bpy.data.meshes.remove(part)


def _as_mesh(merged: bmesh.types.BMesh, material: Material | None) -> Mesh:
    mesh = bpy.data.meshes.new("Merged")
    merged.to_mesh(mesh)
    merged.free()
    mesh.materials.clear()  # This sets each face's slot to 0.
    if material:
        mesh.materials.append(material)
    realize.order_uv_maps(mesh)
    return mesh
