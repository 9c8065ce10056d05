"""Renders the patterns to packed images, in materials that glTF and FBX can carry."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Image, Material

from ...saved_format import GIVEN_NAME, MATERIAL, PATTERN
from ...solver.arrays import Floats
from .. import groups, layout, materials, versions
from ..materials import Finish
from .patterns import Pattern

PIXELS = 128  # Along one tile.
MOST_PIXELS = 2048  # Along an image of many tiles.


def for_engines(finish: Finish, pattern: Pattern | None) -> Material:
    """Return the file's material for a finish, which shows a pattern if there is one."""
    made = materials.build(
        finish._replace(name=f"{finish.name} {'Textured' if pattern else 'Flat'}")
    )
    made[PATTERN] = pattern.name if pattern else ""
    if pattern:
        _add_pattern(versions.shader_tree(made), pattern, finish.colour)
    return _shared(made)


def over_own(source: Material, pattern: Pattern, tiles: tuple[int, int]) -> Material:
    """Return a copy of a user's textured material, with `tiles` of a pattern in each UV unit.

    The pattern gives the normals and the holes, unless the material has its own.
    """
    made = source.copy()
    made.name, made[PATTERN], made.use_fake_user = f"{source.name} Textured", pattern.name, False
    for mark in (MATERIAL, GIVEN_NAME):
        made.pop(mark, None)
    _add_pattern(made.node_tree, pattern, (1, 1, 1), tiles)
    return _shared(made)


def _shared(made: Material) -> Material:
    """Return an earlier material that equals a new one, or else the new one."""
    earlier = [each for each in bpy.data.materials if PATTERN in each and each != made]
    return groups.adopt(made, earlier, bpy.data.materials)


def _add_pattern(
    tree: Any, pattern: Pattern, colour: tuple[float, ...], tiles: tuple[int, int] | None = None
) -> None:
    """Add a pattern's color, alpha and normal textures to a shader tree.

    The color is multiplied into the image, since the FBX exporter finds none behind another node.
    """
    inputs, link = materials.principled(tree).inputs, tree.links.new
    shades, slopes = _pixels(pattern, tiles or (1, 1))
    shades[..., :3] = _as_srgb(shades[..., :3] * colour)
    name = pattern.name + (" {}x{}".format(*tiles) if tiles else "")
    code = bytes(np.uint8(255 * _as_srgb(np.array(colour)) + 0.5)).hex().upper()
    has_holes = shades[..., 3].min() < 0.5 and not inputs["Alpha"].is_linked
    if has_holes or not tiles:
        color = tree.nodes.new("ShaderNodeTexImage")
        color.image = _image(f"{name} {code}", shades, is_data=False)
        if not tiles:
            link(color.outputs["Color"], inputs["Base Color"])
        if has_holes:
            cut = tree.nodes.new("ShaderNodeMath")
            cut.operation = "ROUND"  # The exporter takes this for a mask, which needs no sorting.
            link(color.outputs["Alpha"], cut.inputs[0])
            link(cut.outputs[0], inputs["Alpha"])
    if not any(each.from_node.type == "NORMAL_MAP" for each in inputs["Normal"].links):
        bumps, normals = map(tree.nodes.new, ("ShaderNodeTexImage", "ShaderNodeNormalMap"))
        bumps.image = _image(f"{name} Normals", slopes, is_data=True)
        link(bumps.outputs["Color"], normals.inputs["Color"])
        link(normals.outputs[0], inputs["Normal"])
    layout.arrange(tree)


def _as_srgb(linear: Floats) -> Floats:
    linear = linear.clip(0, 1)
    return np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def _pixels(pattern: Pattern, tiles: tuple[int, int]) -> tuple[Floats, Floats]:
    """Return the shades with their alpha, and the normals, each as (V, U, 4)."""
    sizes = (min(PIXELS * count, MOST_PIXELS) for count in tiles)
    middles = ((np.arange(size) + 0.5) / size * n for size, n in zip(sizes, tiles, strict=True))
    offset, least, has_holes, tint = pattern.relief(*np.meshgrid(*(each % 1 for each in middles)))
    reach = np.linalg.norm(offset, axis=0)
    height, ones = np.sqrt(1 - np.minimum(reach, 0.98) ** 2), np.ones_like(reach)
    shade = least + (1 - least) * height**2
    alpha = (0.5 + 4 * (1 - reach)).clip(0, 1) if has_holes else ones
    normal = np.stack((*offset / np.maximum(reach / 0.98, 1), height), axis=-1)
    return np.dstack((shade[..., None] * np.ones(3) * tint, alpha)), np.dstack(
        (0.5 + normal / 2, ones)
    )


def _image(name: str, pixels: Floats, is_data: bool) -> Image:
    """Return the file's image of this name, making and packing it the first time."""
    for image in bpy.data.images:
        if image.get(PATTERN) == name and not image.library:
            return image
    height, width, _ = pixels.shape
    made: Any = bpy.data.images.new(f"Catenary {name}", width, height, alpha=True, is_data=is_data)
    made[PATTERN], made.alpha_mode = name, "CHANNEL_PACKED"
    made.pixels.foreach_set(pixels.astype(np.float32).reshape(-1))
    made.pack()
    # Exporters name the file by this path.
    made.filepath_raw = f"//textures/{made.name.replace(' ', '_')}.png"
    return made
