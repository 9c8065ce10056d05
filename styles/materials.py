"""The material that a new cable wears."""

from typing import Any

import bpy

from . import versions

MARK = "catenary_material"
RUBBER = (0.025, 0.025, 0.028, 1.0)
VIEWPORT_GREY = (0.4, 0.4, 0.42, 1.0)  # Rubber would vanish against the solid view's background.


def default_material() -> Any:
    for material in bpy.data.materials:
        if MARK in material and not material.library:
            return material
    material: Any = bpy.data.materials.new("Cable")
    material[MARK] = "Rubber"
    material.diffuse_color, material.roughness = VIEWPORT_GREY, 0.4
    shader = next(n for n in versions.shader_tree(material).nodes if n.type == "BSDF_PRINCIPLED")
    shader.inputs["Base Color"].default_value = RUBBER
    shader.inputs["Roughness"].default_value = 0.4
    return material
