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
# Between them. At this they are just clear of each other there.
ANGLE = math.asin(2.3 / BACK)
# A ribbed strain relief round the one cable, and then the body.
OUTLINE: Outline = (
    *((-7.0, 1.15), (-6.2, 1.3), (-6.0, 1.15), (-5.6, 1.15), (-5.4, 1.38), (-4.7, 1.43)),
    *((-4.5, 1.2), (-4.1, 1.2), (-3.9, 1.5), (-3.2, 1.55), (-3.1, 1.8), (-2.6, 1.95)),
    *((0, 1.95), (8.4, 1.75), (9.2, 1.7), (9.6, 1.55), (9.75, 1.3)),
)


def _build(nodes: Builder) -> Value:
    nodes.step("A round body, one half of which follows the branch")
    x, y, _ = nodes.geo("InputPosition").parts()
    wider = nodes.vector(0, (y > 1e-3) * x.at_least(0) * math.tan(ANGLE))
    body = nodes.geo("SetPosition", {0: part.lathe(nodes, OUTLINE), "Offset": wider})
    return part.wearing(nodes, body, "Material")


SLEEVE = Part(
    Recipe("Sleeve", 1, _build, is_modifier=False),
    materials.RUBBER,
    lambda sides: part.lathe_triangles(OUTLINE, sides),
    back=Length(BACK),
)
