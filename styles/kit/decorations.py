"""The built-in hung objects: a festoon bulb, a pennant and an ivy leaf.

Each hangs from its origin. The bulb is in proportion to the cable, and the others have a real size.
"""

import math

from .. import materials
from ..builder import Builder
from ..groups import Recipe
from ..values import Value
from . import part
from .part import Part, primitive_mesh, with_uvs

# A bulb's measures, in radii of the cable.
HOLDER_RADIUS = 2.4
HOLDER_LENGTH = 7.5
GLASS_RADIUS = 4.6
PENNANT_WIDTH = 0.2  # In metres.
PENNANT_DROP = 0.27  # In metres.
PENNANT_ROWS = 6  # Of points, enough for its wave.
LEAF_LENGTH = 0.11  # In metres.
# In lengths of the leaf, from its stalk to its tip: where the midrib is, half the width, and where
# the edge is. The lobes reach back past the stalk's end, as an ivy's do.
LEAF_ROWS = (
    (0.0, 0.012, 0.0),
    (0.3, 0.012, 0.3),
    (0.32, 0.17, 0.19),
    (0.38, 0.37, 0.27),
    (0.5, 0.42, 0.48),
    (0.66, 0.27, 0.66),
    (0.84, 0.16, 0.86),
    (1.0, 0.008, 1.0),
)


def _bulb_triangles(sides: int) -> int:
    return 4 * sides - 4 + 2 * sides * (max(2 * sides // 3, 3) - 1)


def _build_bulb(nodes: Builder) -> Value:
    radius, sides = nodes.input("Radius"), nodes.input("Sides")
    nodes.step("Holder")
    inputs = {"Vertices": sides, "Radius": HOLDER_RADIUS, "Depth": HOLDER_LENGTH}
    cylinder = nodes.node("GeometryNodeMeshCylinder", {**inputs})
    holder = with_uvs(nodes, cylinder)
    holder = nodes.geo("SetShadeSmooth", {0: holder, "Selection": cylinder["Side"]})
    holder = nodes.geo("Transform", {0: holder, "Translation": (0, 0, 1.5 - HOLDER_LENGTH / 2)})
    holder = nodes.geo("SetMaterial", {0: holder, "Material": nodes.input("Material")})

    nodes.step("Glass")
    rings = (2 * sides / 3).apply("FLOOR").at_least(3)
    inputs = {"Segments": sides, "Rings": rings, "Radius": GLASS_RADIUS}
    glass = primitive_mesh(nodes, "UVSphere", inputs)
    drop = (0, 0, 2.6 - HOLDER_LENGTH - GLASS_RADIUS)
    glass = nodes.geo(
        "Transform", {0: nodes.geo("SetShadeSmooth", {0: glass}), "Translation": drop}
    )
    glass = nodes.geo("SetMaterial", {0: glass, "Material": nodes.input("Part Material")})
    return nodes.geo("Transform", {0: nodes.join(glass, holder), "Scale": radius})


BULB = Part(
    Recipe("Bulb", 4, _build_bulb, is_modifier=False),
    materials.BULB,
    _bulb_triangles,
    2 * GLASS_RADIUS,
)


def _build_pennant(nodes: Builder) -> Value:
    nodes.step("A triangle of cloth with a slight wave in it")
    mesh, row, side = part.sheet(nodes, PENNANT_ROWS)
    down = row / (PENNANT_ROWS - 1)
    across = side * (1 - 0.99 * down) * (PENNANT_WIDTH / 2)
    wave = (down * 4 + side * 0.9).apply("SINE") * down * 0.018
    return part.in_metres(nodes, mesh, nodes.vector(across, wave, down * -PENNANT_DROP))


def _build_leaf(nodes: Builder) -> Value:
    nodes.step("A blade on its stalk, folded along the midrib, which rises and then droops")
    mesh, row, side = part.sheet(nodes, len(LEAF_ROWS))
    rib, half, edge = nodes.pick("VECTOR", row, LEAF_ROWS).xyz()
    is_edge = side.apply("ABSOLUTE")
    along = rib + (edge - rib) * is_edge
    out = (along.at_most(0.75) * 1.9).apply("SINE") * 0.62 + half * is_edge * 0.25
    place = nodes.vector(side * half, out * -1, along * (0.15 - 1.0 * along))
    return part.in_metres(nodes, mesh, place * LEAF_LENGTH)


PENNANT = Part(
    Recipe("Pennant", 2, _build_pennant, is_modifier=False),
    materials.CLOTH,
    lambda _: 4 * (PENNANT_ROWS - 1),
    metres=PENNANT_WIDTH,
    starts_with={"hung_by_width": True, "hung_align": "SEATED"},
)
LEAF = Part(
    Recipe("Leaf", 2, _build_leaf, is_modifier=False),
    materials.LEAF,
    lambda _: 4 * (len(LEAF_ROWS) - 1),
    metres=2 * LEAF_LENGTH * max(half for _, half, _ in LEAF_ROWS),
    starts_with={
        "hung_by_width": True,
        "hung_spacing_jitter": 1.0,
        "hung_turn_jitter": math.pi,
        "hung_tilt_jitter": math.radians(40),
        "hung_scale_jitter": 0.5,
        "hung_patches": 0.35,
    },
)
