"""Joins the meshes of several cables into one for each material."""

from typing import NamedTuple

import bpy
import bmesh
from bpy.types import Material, Mesh, Object
from mathutils import Matrix

from .. import realize


class Source(NamedTuple):
    """What one game mesh, or one set of them, is made of."""

    name: str
    cables: list[Object]
    matrix: Matrix
    levels: list[Mesh]


def by_material(sources: list[Source]) -> list[Source]:
    """Return the same faces about the first cable's origin. The given meshes are deleted."""
    origin, count = sources[0].matrix.translation.copy(), len(sources[0].levels)
    shapes: dict[Material | None, list[bmesh.types.BMesh]] = {}
    cables: dict[Material | None, dict[Object, None]] = {}
    for source in sources:
        matrix = source.matrix.copy()
        matrix.translation -= origin
        for number, mesh in enumerate(source.levels):
            mesh.transform(matrix)
            if matrix.is_negative:
                mesh.flip_normals()
            for slot, material in enumerate(mesh.materials or [None]):
                if material not in shapes:
                    shapes[material], cables[material] = [bmesh.new() for _ in range(count)], {}
                _append(shapes[material][number], mesh, slot)
                cables[material] |= dict.fromkeys(source.cables)
    bpy.data.batch_remove([mesh for source in sources for mesh in source.levels])
    return [
        Source(
            material.name if material else "Cables",
            list(cables[material]),
            Matrix.Translation(origin[:]),
            [_as_mesh(shape, material) for shape in levels],
        )
        for material, levels in shapes.items()
    ]


def _append(shape: bmesh.types.BMesh, mesh: Mesh, slot: int) -> None:
    """Add the faces that have one material."""
    if len(mesh.materials) < 2:
        shape.from_mesh(mesh)
        return
    part = bpy.data.meshes.new("Part")
    with realize.editing(part) as own:
        own.from_mesh(mesh)
        others = (face for face in own.faces if face.material_index != slot)
        bmesh.ops.delete(own, geom=[*others], context="FACES")
    shape.from_mesh(part)
    bpy.data.meshes.remove(part)


def _as_mesh(shape: bmesh.types.BMesh, material: Material | None) -> Mesh:
    mesh = bpy.data.meshes.new("Merged")
    shape.to_mesh(mesh)
    shape.free()
    mesh.materials.clear()  # This sets each face's slot to 0.
    if material:
        mesh.materials.append(material)
    realize.activate_layers(mesh)
    return mesh
