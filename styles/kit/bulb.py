"""A festoon bulb in its holder, hanging from the origin, in proportion to the cable."""

from .. import materials
from ..builder import Builder
from ..groups import Recipe
from ..values import Value
from .part import Part, mapped, with_uvs

# In radii of the cable.
HOLDER_RADIUS, HOLDER_LENGTH, GLASS_RADIUS = 2.4, 7.5, 4.6


def _triangles(sides: int) -> int:
    return 4 * sides - 4 + 2 * sides * (max(2 * sides // 3, 3) - 1)


def _build(nodes: Builder) -> Value:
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
    glass = mapped(nodes, "UVSphere", inputs)
    drop = (0, 0, 2.6 - HOLDER_LENGTH - GLASS_RADIUS)
    glass = nodes.geo(
        "Transform", {0: nodes.geo("SetShadeSmooth", {0: glass}), "Translation": drop}
    )
    glass = nodes.geo("SetMaterial", {0: glass, "Material": nodes.input("Part Material")})
    return nodes.geo("Transform", {0: nodes.join(glass, holder), "Scale": radius})


BULB = Part(
    Recipe("Bulb", 4, _build, is_modifier=False), materials.BULB, _triangles, 2 * GLASS_RADIUS
)
