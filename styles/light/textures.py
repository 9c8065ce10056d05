"""The patterns as shared images, in materials that glTF can carry."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Image, Material

from ...saved_format import PATTERN
from ...solver.arrays import Floats
from .. import groups, layout, materials, versions
from .patterns import Pattern

PIXELS = 128
GAMMA = 2.2


def patterned(source: Material | None, pattern: Pattern) -> Material:
    """Return the file's material that shows a pattern in the color and the gloss of another."""
    finish = materials.likeness(source)
    made: Any = materials.build(finish._replace(name=f"{finish.name} Textured"))
    made[PATTERN], tree = pattern.name, versions.shader_tree(made)
    inputs, link = materials.principled(tree).inputs, tree.links.new
    color, bumps, mix, normals = (
        tree.nodes.new(f"ShaderNode{kind}") for kind in ("TexImage", "TexImage", "Mix", "NormalMap")
    )
    shades, slopes = _pixels(pattern)
    color.image = _image(f"{pattern.name} Color", shades, is_data=False)
    bumps.image = _image(f"{pattern.name} Normals", slopes, is_data=True)
    link(bumps.outputs["Color"], normals.inputs["Color"])
    link(normals.outputs[0], inputs["Normal"])

    mix.data_type, mix.blend_type = "RGBA", "MULTIPLY"
    factor, texture, own = (each for each in mix.inputs if each.enabled)
    factor.default_value, own.default_value = 1, inputs["Base Color"].default_value
    for paint in inputs["Base Color"].links:
        link(paint.from_socket, own)
    link(color.outputs["Color"], texture)
    link(next(each for each in mix.outputs if each.enabled), inputs["Base Color"])
    if shades[..., 3].min() < 0.5:
        cut = tree.nodes.new("ShaderNodeMath")
        cut.operation = "ROUND"  # The exporter takes this for a mask, which needs no sorting.
        link(color.outputs["Alpha"], cut.inputs[0])
        link(cut.outputs[0], inputs["Alpha"])
    layout.arrange(tree)
    earlier = [each for each in bpy.data.materials if PATTERN in each and each != made]
    return groups.adopt(made, earlier, bpy.data.materials)


def _pixels(pattern: Pattern) -> tuple[Floats, Floats]:
    """Return the shades with their alpha, and the normals, each as (V, U, 4)."""
    middles = (np.arange(PIXELS) + 0.5) / PIXELS
    offset, least, has_holes = pattern.relief(*np.meshgrid(middles, middles))
    reach = np.linalg.norm(offset, axis=0)
    height, ones = np.sqrt(1 - np.minimum(reach, 0.98) ** 2), np.ones_like(reach)
    shade = (least + (1 - least) * height**2) ** (1 / GAMMA)
    alpha = (0.5 + 4 * (1 - reach)).clip(0, 1) if has_holes else ones
    normal = np.stack((*offset / np.maximum(reach / 0.98, 1), height), axis=-1)
    return np.stack((shade, shade, shade, alpha), axis=-1), np.dstack((0.5 + normal / 2, ones))


def _image(name: str, pixels: Floats, is_data: bool) -> Image:
    """Packed, so that it is saved with the file."""
    for image in bpy.data.images:
        if image.get(PATTERN) == name and not image.library:
            return image
    made: Any = bpy.data.images.new(f"Catenary {name}", PIXELS, PIXELS, alpha=True, is_data=is_data)
    made[PATTERN], made.alpha_mode = name, "CHANNEL_PACKED"
    made.pixels.foreach_set(pixels.astype(np.float32).reshape(-1))
    made.pack()
    return made
