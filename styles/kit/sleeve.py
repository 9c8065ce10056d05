"""The sleeve of a Y lead. The main cable runs along its X, and the branch parts to its Y."""

import math

from .. import materials
from ..builder import Builder
from ..groups import Recipe
from ..values import Value
from . import part
from .part import Length, Outline, Part

# In radii of the thicker cable: from the anchor to where the two come out.
BACK = 10.0
# In the same unit: from the anchor the other way, to where the main cable goes in.
TAIL = 5.0
# The angle between the two cables, at which they just clear each other as they come out.
ANGLE = math.asin(2.3 / BACK)
# A ribbed strain relief round the one cable, and then the body.
OUTLINE: Outline = (
    *((-TAIL, 1.3), (-4.85, 1.45), (-4.3, 1.5), (-4.2, 1.33), (-3.85, 1.33), (-3.75, 1.56)),
    *((-3.2, 1.62), (-3.1, 1.38), (-2.75, 1.38), (-2.65, 1.7), (-2.0, 1.76), (-1.9, 1.95)),
    *((-1.5, 2.05), (0, 2.05), (8.6, 1.85), (9.3, 1.8), (9.7, 1.65), (9.85, 1.4)),
)


def _build(nodes: Builder) -> Value:
    nodes.step("A round body, one half of which follows the branch")
    x, y, _ = nodes.geo("InputPosition").parts()
    wider = nodes.vector(0, (y > 1e-3) * x.at_least(0) * math.tan(ANGLE))
    body = nodes.geo("SetPosition", {0: part.lathe(nodes, OUTLINE), "Offset": wider})
    return part.with_material(nodes, body, "Material")


SLEEVE = Part(
    Recipe("Sleeve", 1, _build, is_modifier=False),
    materials.RUBBER,
    lambda sides: part.lathe_triangles(OUTLINE, sides),
    back=Length(BACK),
)
