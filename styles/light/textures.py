"""The patterns as shared images, in materials that glTF and FBX can carry."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Image, Material

from ...saved_format import PATTERN
from ...solver.arrays import Floats
from .. import groups, layout, materials, versions
from ..materials import Finish
from .patterns import Pattern

PIXELS = 128


def for_engines(finish: Finish, pattern: Pattern | None) -> Material:
    """Return the file's material for a finish, which shows a pattern if there is one."""
    made = materials.build(
        finish._replace(name=f"{finish.name} {'Textured' if pattern else 'Flat'}")
    )
    made[PATTERN] = pattern.name if pattern else ""
    if pattern:
        _add_pattern(versions.shader_tree(made), pattern, finish)
    earlier = [each for each in bpy.data.materials if PATTERN in each and each != made]
    return groups.adopt(made, earlier, bpy.data.materials)


def _add_pattern(tree: Any, pattern: Pattern, finish: Finish) -> None:
    """The color is in the image, since the FBX exporter finds none behind another node."""
    inputs, link = materials.principled(tree).inputs, tree.links.new
    color, bumps, normals = (
        tree.nodes.new(f"ShaderNode{kind}") for kind in ("TexImage", "TexImage", "NormalMap")
    )
    shades, slopes = _pixels(pattern)
    shades[..., :3] = _as_srgb(shades[..., :3] * finish.colour)
    code = bytes(np.uint8(255 * _as_srgb(np.array(finish.colour)) + 0.5)).hex().upper()
    color.image = _image(f"{pattern.name} {code}", shades, is_data=False)
    bumps.image = _image(f"{pattern.name} Normals", slopes, is_data=True)
    link(color.outputs["Color"], inputs["Base Color"])
    link(bumps.outputs["Color"], normals.inputs["Color"])
    link(normals.outputs[0], inputs["Normal"])
    if shades[..., 3].min() < 0.5:
        cut = tree.nodes.new("ShaderNodeMath")
        cut.operation = "ROUND"  # The exporter takes this for a mask, which needs no sorting.
        link(color.outputs["Alpha"], cut.inputs[0])
        link(cut.outputs[0], inputs["Alpha"])
    layout.arrange(tree)


def _as_srgb(linear: Floats) -> Floats:
    linear = linear.clip(0, 1)
    return np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def _pixels(pattern: Pattern) -> tuple[Floats, Floats]:
    """Return the shades with their alpha, and the normals, each as (V, U, 4)."""
    middles = (np.arange(PIXELS) + 0.5) / PIXELS
    offset, least, has_holes = pattern.relief(*np.meshgrid(middles, middles))
    reach = np.linalg.norm(offset, axis=0)
    height, ones = np.sqrt(1 - np.minimum(reach, 0.98) ** 2), np.ones_like(reach)
    shade = least + (1 - least) * height**2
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
    made.filepath_raw = (
        f"//textures/{made.name.replace(' ', '_')}.png"  # Exporters name it by this.
    )
    return made
