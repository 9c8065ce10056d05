"""A plug, an insulator, a clip, a tie and the sleeve of a Y lead, in proportion to the cable.

The cable runs along their X. A sleeve's branch parts towards its Y.
"""

import math

from .. import materials, sweep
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
TIE_FINISH = materials.NYLON
TIE_STEPS = 24  # Segments round a tie's band.
TIE_TRIANGLES = 8 * TIE_STEPS + 24
# A tie's measures, in radii of the thickest strand.
TIE_WIDTH = 1.3
TIE_THICKNESS = 0.25
TIE_HEAD = 1.7


def _build_plug(nodes: Builder) -> Value:
    nodes.step("The body, of the same stuff as the cable")
    body = part.with_material(nodes, part.lathe(nodes, PLUG_BODY), "Material")

    nodes.step("Two pins, which go into the socket")
    pin = part.with_material(nodes, part.lathe(nodes, PLUG_PIN))
    sides = (PIN_OFFSET, -PIN_OFFSET)
    pins = (nodes.geo("Transform", {0: pin, "Translation": (0, side, 0)}) for side in sides)
    return part.in_radii(nodes, body, *pins)


def _build_insulator(nodes: Builder) -> Value:
    nodes.step("Sheds on a rod")
    rod = part.with_material(nodes, part.lathe(nodes, INSULATOR_ROD), "Material")
    return part.in_radii(nodes, part.with_material(nodes, part.lathe(nodes, INSULATOR_BODY)), rod)


def _build_clip(nodes: Builder) -> Value:
    nodes.step("A band round the cable, and a tab above it with a screw")
    inputs = {"Translation": (0, 0, 2.7), "Rotation": (0, 0, math.pi / 2)}
    screw = nodes.geo("Transform", {0: part.lathe(nodes, CLIP_SCREW), **inputs})
    tab = part.block(nodes, (2.2, 0.5, 2.8), (0, 0, 2.4))
    return part.with_material(nodes, part.in_radii(nodes, part.lathe(nodes, CLIP_BAND), tab, screw))


def _count(sides: int, *outlines: Outline) -> int:
    """Count the triangles of some lathed outlines."""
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


def tie_around(nodes: Builder, section: Value) -> Value:
    """Return a cable tie, pulled tight round strands given as points at (Y, Z, radius)."""
    nodes.step("The tie touches the strand that reaches furthest in each direction")
    index, here = nodes.geo("InputIndex"), nodes.geo("InputPosition")
    turn = index.apply("MODULO", TIE_STEPS) * (math.tau / TIE_STEPS)
    outward = nodes.vector(0, turn.apply("COSINE"), turn.apply("SINE"))
    y, z, radius = here.xyz()
    rims = nodes.geo("DuplicateElements", {0: section, "Amount": TIE_STEPS})
    rims = nodes.geo("SetPosition", {0: rims, "Position": nodes.vector(0, y, z) + outward * radius})
    far = nodes.statistic(rims, here.length(), "Max") * 50
    nearest = nodes.geo("SampleNearest", {0: rims, "Sample Position": outward * far})
    size = nodes.statistic(section, radius, "Max")
    place = nodes.at_index(rims, here, nearest) + outward * (size * TIE_THICKNESS / 2)
    ring = nodes.geo("CurvePrimitiveCircle", {"Resolution": TIE_STEPS})
    ring = nodes.geo("SetPosition", {0: ring, "Position": place})

    nodes.step("Its band, its head and its cut tail")
    ring = nodes.geo("SetCurveNormal", {0: ring, "Normal": nodes.vector(1, 0)}, mode="FREE")
    inputs = {"Width": size * TIE_WIDTH, "Height": size * TIE_THICKNESS}
    measured = nodes.capture(ring, Along=nodes.geo("SplineParameter"))
    outline = nodes.geo("CurvePrimitiveQuadrilateral", {**inputs})
    band = part.smooth(nodes, nodes.geo("CurveToMesh", {0: measured[0], 1: outline}))
    along = sweep.unwrapped_u(nodes, measured["Along"], 1)
    band = sweep.with_uvs(nodes, band, along, sweep.even_v(nodes, nodes.count(outline, "CURVE")))
    head = part.block(nodes, (TIE_HEAD, TIE_HEAD, 0.9), (0, 0, 0.35))
    tail = part.block(nodes, (TIE_WIDTH, TIE_THICKNESS, 2), (0, 0.3, 1.4))
    inputs = {"Scale": size, "Translation": nodes.at_index(ring, here, TIE_STEPS // 4)}
    whole = nodes.join(band, nodes.geo("Transform", {0: nodes.join(head, tail), **inputs}))
    return nodes.painted(whole, nodes.input("Tie Material", "Material"))


# In radii of the thicker cable: from the anchor to where the two come out.
SLEEVE_BACK = 10.0
# In the same unit: from the anchor the other way, to where the main cable goes in.
SLEEVE_TAIL = 5.0
# The angle between the two cables, at which they just clear each other as they come out.
SLEEVE_ANGLE = math.asin(2.3 / SLEEVE_BACK)
# A ribbed strain relief round the one cable, and then the body.
SLEEVE_OUTLINE: Outline = (
    *((-SLEEVE_TAIL, 1.3), (-4.85, 1.45), (-4.3, 1.5), (-4.2, 1.33), (-3.85, 1.33), (-3.75, 1.56)),
    *((-3.2, 1.62), (-3.1, 1.38), (-2.75, 1.38), (-2.65, 1.7), (-2.0, 1.76), (-1.9, 1.95)),
    *((-1.5, 2.05), (0, 2.05), (8.6, 1.85), (9.3, 1.8), (9.7, 1.65), (9.85, 1.4)),
)


def _build_sleeve(nodes: Builder) -> Value:
    nodes.step("A round body, one half of which follows the branch")
    x, y, _ = nodes.geo("InputPosition").xyz()
    wider = nodes.vector(0, (y > 1e-3) * x.at_least(0) * math.tan(SLEEVE_ANGLE))
    body = nodes.geo("SetPosition", {0: part.lathe(nodes, SLEEVE_OUTLINE), "Offset": wider})
    return part.with_material(nodes, body, "Material")


SLEEVE = Part(
    Recipe("Sleeve", 1, _build_sleeve, is_modifier=False),
    materials.RUBBER,
    lambda sides: part.lathe_triangles(SLEEVE_OUTLINE, sides),
    back=Length(SLEEVE_BACK),
)
