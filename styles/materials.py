"""The default materials, their colored twins, and tests for what a user has done to one.

A colored twin reads its color from an attribute. Solid view reads no attributes, so each color also
has a tint: a twin that renders alike, and differs only in its viewport color.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import bpy
from bpy.types import Material

from ..saved_format import GIVEN_NAME, MATERIAL, PAINT
from . import fingerprints, layout, versions
from .groups import adopt

PAINTED_GLOW = 3.0  # Emission strength. A brighter colored bulb would burn out to white.
GAMMA = 2.2  # For a tint's RRGGBB code. Blender's own conversion differs between its versions.
_TINT = re.compile(r" [0-9A-F]{6}$")


class Finish(NamedTuple):
    """The recipe for a default material."""

    name: str
    colour: tuple[float, float, float]
    """The base color. It is never a texture, so that exporters carry it."""
    viewport: tuple[float, float, float]
    """The color in Solid view, where true rubber would vanish against the background."""
    roughness: float
    metallic: float = 0.0
    glow: float = 0.0
    has_fibres: bool = False
    is_painted: bool = False
    """Whether it reads its color from the mesh, so that one material serves for all."""
    transmission: float = 0.0

    def painted(self, is_painted: bool = True) -> "Finish":
        """Return the colored twin, or the finish itself if `is_painted` is false."""
        glow = min(self.glow, PAINTED_GLOW)
        twin = self._replace(name=f"Colored {self.name}", glow=glow, is_painted=True)
        return twin if is_painted else self

    def tinted(self, code: str) -> "Finish":
        """Return the tint that Solid view shows in a color, given as RRGGBB."""
        red, green, blue = ((part / 255) ** GAMMA for part in bytes.fromhex(code))
        return self._replace(name=f"{self.name} {code}", viewport=(red, green, blue))

    def plain(self) -> "Finish":
        """Return the uncolored finish that this one is a twin or a tint of, or else itself."""
        return _FINISHES[_TINT.sub("", self.name).removeprefix("Colored ")]


RUBBER = Finish("Cable", (0.025, 0.025, 0.028), (0.4, 0.4, 0.42), 0.4)
HEMP = Finish("Rope", (0.42, 0.27, 0.125), (0.62, 0.47, 0.28), 0.85, has_fibres=True)
STEEL = Finish("Steel", (0.5, 0.51, 0.53), (0.6, 0.61, 0.63), 0.35, metallic=1.0)
BULB = Finish("Bulb", (1.0, 0.62, 0.26), (1.0, 0.85, 0.5), 0.2, glow=12.0)
STONE = Finish("Stone", (0.55, 0.47, 0.36), (0.72, 0.66, 0.56), 0.9)
WOOD = Finish("Wood", (0.2, 0.11, 0.05), (0.45, 0.3, 0.17), 0.8)
SILK = Finish("Silk", (0.85, 0.86, 0.88), (0.9, 0.9, 0.9), 0.35)
CLOTH = Finish("Cloth", (0.6, 0.03, 0.03), (0.8, 0.2, 0.15), 0.9)
LEAF = Finish("Leaf", (0.05, 0.16, 0.025), (0.15, 0.4, 0.1), 0.45)
PORCELAIN = Finish("Porcelain", (0.17, 0.06, 0.025), (0.45, 0.22, 0.12), 0.15)
NYLON = Finish("Nylon", (0.75, 0.74, 0.68), (0.85, 0.85, 0.8), 0.4)
BRASS = Finish("Brass", (0.8, 0.58, 0.22), (0.8, 0.62, 0.3), 0.3, metallic=1.0)
TWINE = Finish("Twine", (0.7, 0.64, 0.5), (0.85, 0.8, 0.68), 0.8)
CLEAR = Finish("Clear Plastic", (0.9, 0.93, 0.95), (0.8, 0.85, 0.9), 0.12, transmission=0.85)
_PLAIN = RUBBER, HEMP, STEEL, BULB, STONE, WOOD, SILK, CLOTH, LEAF, PORCELAIN, NYLON, BRASS
_PLAIN += TWINE, CLEAR
_FINISHES = {each.name: each for finish in _PLAIN for each in (finish, finish.painted())}


def material(finish: Finish) -> Material:
    """Return the file's own material for a finish, making it the first time."""
    marked = [each for each in bpy.data.materials if each.get(MATERIAL) == finish.name]
    if shared := next(filter(_is_shared, marked), None):
        return shared
    made = build(finish)
    made[MATERIAL], made[GIVEN_NAME] = finish.name, made.name
    return adopt(made, marked, bpy.data.materials)


def is_untouched_default(candidate: Material | None) -> bool:
    """Whether a material is one of ours, under its own name, and just as it was made."""
    if not (candidate and (finish := finish_of(candidate))):
        return False
    is_ours = candidate.name == candidate.get(GIVEN_NAME, finish.name)
    return is_ours and fingerprints.of(candidate) == _as_made(finish)


def suited(present: Material | None, finish: Finish) -> Material:
    """Return the material for a finish, or `present` if the user has chosen or edited that."""
    if present and (present.get(MATERIAL) == finish.name or not is_untouched_default(present)):
        return present
    return material(finish)


def finish_of(candidate: Material | None) -> Finish | None:
    """Return the finish that a material was made as, whatever was done to it since."""
    mark = str(candidate.get(MATERIAL)) if candidate else ""
    finish = _FINISHES.get(_TINT.sub("", mark))
    return finish.tinted(mark[-6:]) if finish and finish.name != mark else finish


def shows_paint(candidate: Material | None) -> bool:
    """Whether a material reads the color attribute."""
    return bool(candidate and _reads_paint(candidate.node_tree))


def has_textures(candidate: Material | None) -> bool:
    """Whether a material has a Principled BSDF, and an image of the user's."""
    tree: Any = candidate and candidate.node_tree
    return bool(principled(tree)) and _has_image(tree)


def _has_image(tree: Any) -> bool:
    nodes = tree.nodes if tree else ()
    return any(
        getattr(n, "image", None) or _has_image(getattr(n, "node_tree", None)) for n in nodes
    )


def can_show_paint(candidate: Material | None) -> bool:
    """Whether a material reads the color attribute, or has a colored twin that does."""
    return bool(finish_of(candidate)) or shows_paint(candidate)


def _reads_paint(tree: Any) -> bool:
    return any(
        PAINT in (getattr(node, "attribute_name", ""), getattr(node, "layer_name", ""))
        or _reads_paint(getattr(node, "node_tree", None))
        for node in (tree.nodes if tree else ())
    )


def _is_shared(marked: Material) -> bool:
    """Whether a material of ours is local, and still has the name that we gave it."""
    return not marked.library and marked.name == marked.get(GIVEN_NAME, marked[MATERIAL])


@cache
def _as_made(finish: Finish) -> str:
    """Return the fingerprint of a finish's material as it is newly built.

    It is not stored in files, since each Blender version has its own settings on a material.
    """
    fresh = build(finish)
    try:
        return fingerprints.of(fresh)
    finally:
        bpy.data.materials.remove(fresh)


def likeness(source: Any, colour: tuple[float, float, float] | None) -> Finish:
    """Return an untextured finish that comes nearest to any material, in `colour` if given."""
    if source is None:
        return RUBBER
    shown = source.diffuse_color[:3]
    values = [shown, source.roughness, source.metallic]
    if shader := principled(source.node_tree):
        sockets = (shader.inputs[name] for name in ("Base Color", "Roughness", "Metallic"))
        pairs = zip(values, sockets, strict=True)
        values = [own if socket.is_linked else socket.default_value for own, socket in pairs]
    own, roughness, metallic = values
    glow = finish.glow if (finish := finish_of(source)) else 0
    return Finish(source.name, colour or own[:3], colour or shown, roughness, metallic, glow)


def principled(tree: Any) -> Any:
    """Return a shader tree's Principled BSDF, if it has one."""
    return (
        next((node for node in tree.nodes if node.type == "BSDF_PRINCIPLED"), None)
        if tree
        else None
    )


def build(finish: Finish) -> Material:
    """Make a new material from a finish, without marking it as ours."""
    made: Any = bpy.data.materials.new(finish.name)
    made.diffuse_color = (*finish.viewport, 1)
    made.roughness, made.metallic = finish.roughness, finish.metallic
    tree = versions.shader_tree(made)
    inputs = principled(tree).inputs
    inputs["Base Color"].default_value = (*finish.colour, 1)
    inputs["Roughness"].default_value = finish.roughness
    inputs["Metallic"].default_value = finish.metallic
    inputs["Transmission Weight"].default_value = finish.transmission
    if finish.glow:
        inputs["Emission Color"].default_value = (*finish.colour, 1)
        inputs["Emission Strength"].default_value = finish.glow
    if finish.has_fibres:
        _add_fibres(tree, inputs["Normal"])
    if finish.is_painted:
        paint = tree.nodes.new("ShaderNodeVertexColor")
        paint.layer_name = PAINT
        for name in ["Base Color"] + ["Emission Color"] * bool(finish.glow):
            tree.links.new(paint.outputs["Color"], inputs[name])
        layout.arrange(tree)
    return made


def _add_fibres(tree: Any, normal: Any) -> None:
    """Add a bump texture of yarns along each ply. V goes round a ply, whatever its size."""
    uv, stretch, noise, bump = (
        tree.nodes.new(f"ShaderNode{kind}") for kind in ("TexCoord", "Mapping", "TexNoise", "Bump")
    )
    stretch.inputs["Scale"].default_value = (4, 7, 1)
    noise.inputs["Detail"].default_value = 3
    bump.inputs["Distance"].default_value = 0.004
    tree.links.new(uv.outputs["UV"], stretch.inputs["Vector"])
    tree.links.new(stretch.outputs[0], noise.inputs["Vector"])
    tree.links.new(noise.outputs[0], bump.inputs["Height"])
    tree.links.new(bump.outputs[0], normal)
    layout.arrange(tree)


def tint_of(finish: Finish, color: Sequence[float]) -> Finish:
    """Return the tint of a finish that is nearest to a linear color."""
    levels = (min(part, 1) ** (1 / GAMMA) if part > 0 else 0 for part in color)
    code = bytes(round(255 * level) for level in levels).hex().upper()
    return finish.plain().painted().tinted(code)


def suited_tint(present: Material, tint: Finish) -> Material:
    """Return the material for a tint, or `present` if the user has chosen or edited that."""
    if finish_of(present) == tint or not is_untouched_default(present):
        return present
    return tint_material(tint)


def tint_material(tint: Finish) -> Material:
    """Return a material for a tint. Give it a user before asking for the next.

    One that nothing uses any more is recolored, so dragging a swatch leaves no trail of them.
    """
    prefix = f"{tint.plain().painted().name} "
    twins = [m for m in bpy.data.materials if str(m.get(MATERIAL)).startswith(prefix)]
    twins = [each for each in twins if not each.library]
    candidates = [each for each in twins if each[MATERIAL] == tint.name]
    candidates += (each for each in twins if not each.users)
    found = next(filter(is_untouched_default, candidates), None) or build(tint)
    if found.get(MATERIAL) != tint.name:
        found.name, found.diffuse_color = tint.name, (*tint.viewport, 1)  # pyright: ignore
        found[MATERIAL], found[GIVEN_NAME] = tint.name, found.name
    return found
