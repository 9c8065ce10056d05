"""A plug, an insulator and a clip, in proportion to the cable, which runs along their X."""

import math

from .. import materials
from ..builder import Builder
from ..groups import Recipe
from ..values import Value
from . import part
from .part import Length, Outline, Part

# In radii of the cable.
PLUG_BODY: Outline = (
    *((0, 4.3), (0.3, 4.6), (1.6, 4.6), (1.9, 4.1), (5.2, 3.6), (6.6, 2.9), (7.2, 2.0)),
    *((8.2, 1.95), (8.4, 1.6), (8.9, 1.8), (9.7, 1.7), (9.9, 1.4), (10.4, 1.6), (11.6, 1.3)),
)
PLUG_PIN: Outline = ((-4.6, 0.3), (-4.2, 0.6), (0, 0.6))
PIN_OFFSET = 2.3
SHEDS = 4
INSULATOR_BODY: Outline = (
    (2.0, 1.8),
    *(
        (3 + 3.2 * shed + along, radius)
        for shed in range(SHEDS)
        for along, radius in ((0, 2.2), (1.2, 4.8), (1.7, 4.9), (1.9, 2.2))
    ),
    (3.5 + 3.2 * SHEDS, 1.8),
)
INSULATOR_ROD: Outline = ((0, 1.5), (6.5 + 3.2 * SHEDS, 1.5), (7.5 + 3.2 * SHEDS, 1.05))
CLIP_BAND: Outline = ((-1.1, 1.25), (-0.9, 1.45), (0.9, 1.45), (1.1, 1.25))
CLIP_SCREW: Outline = ((-0.75, 0.35), (-0.5, 0.7), (0.5, 0.7), (0.75, 0.35))
BLOCK_TRIANGLES = 12


def _build_plug(nodes: Builder) -> Value:
    nodes.step("The body, of the same stuff as the cable")
    body = part.wearing(nodes, part.lathe(nodes, PLUG_BODY), "Material")

    nodes.step("Two pins, which go into the socket")
    pin = part.wearing(nodes, part.lathe(nodes, PLUG_PIN))
    sides = (PIN_OFFSET, -PIN_OFFSET)
    pins = (nodes.geo("Transform", {0: pin, "Translation": (0, side, 0)}) for side in sides)
    return part.in_radii(nodes, body, *pins)


def _build_insulator(nodes: Builder) -> Value:
    nodes.step("Sheds on a rod")
    rod = part.wearing(nodes, part.lathe(nodes, INSULATOR_ROD), "Material")
    return part.in_radii(nodes, part.wearing(nodes, part.lathe(nodes, INSULATOR_BODY)), rod)


def _build_clip(nodes: Builder) -> Value:
    nodes.step("A band round the cable, and a tab above it with a screw")
    inputs = {"Translation": (0, 0, 2.7), "Rotation": (0, 0, math.pi / 2)}
    screw = nodes.geo("Transform", {0: part.lathe(nodes, CLIP_SCREW), **inputs})
    tab = part.block(nodes, (2.2, 0.5, 2.8), (0, 0, 2.4))
    return part.wearing(nodes, part.in_radii(nodes, part.lathe(nodes, CLIP_BAND), tab, screw))


def _count(sides: int, *outlines: Outline) -> int:
    return sum(part.lathe_triangles(outline, sides) for outline in outlines)


PLUG = Part(
    Recipe("Plug", 2, _build_plug, is_modifier=False),
    materials.BRASS,
    lambda sides: _count(sides, PLUG_BODY, PLUG_PIN, PLUG_PIN),
    starts_with={"end_sides": "OUTER"},
    back=Length(PLUG_BODY[-1][0]),
    hides=Length(9),
    is_connector=True,
)
INSULATOR = Part(
    Recipe("Insulator", 2, _build_insulator, is_modifier=False),
    materials.PORCELAIN,
    lambda sides: _count(sides, INSULATOR_BODY, INSULATOR_ROD),
    back=Length(INSULATOR_ROD[-1][0]),
)
CLIP = Part(
    Recipe("Clip", 2, _build_clip, is_modifier=False),
    materials.NYLON,
    lambda sides: _count(sides, CLIP_BAND, CLIP_SCREW) + BLOCK_TRIANGLES,
)
