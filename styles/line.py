"""The bare centre line.

Exporters and motion blur take an object without modifiers to be still, so even this is one.
"""

from . import marks
from .builder import Builder
from .groups import Recipe
from .style import OuterRadius, Parts, Style
from .values import Value


def _build(nodes: Builder) -> Value:
    nodes.step("With its ids, and without what sway left for a style")
    parts = nodes.node("GeometryNodeSeparateComponents", {0: nodes.geometry})
    strands = nodes.input("Bundle") * nodes.input("Packed")
    line = marks.with_ids(nodes, parts["Mesh"], nodes.geo("InputMeshIsland"), strands)
    # A curve cable has no mesh, and must pass untouched.
    is_mesh = nodes.count(nodes.geometry, "MESH")
    whole = nodes.switch("GEOMETRY", is_mesh, nodes.geometry, nodes.join(parts["Instances"], line))
    return marks.without_up(nodes, whole)


class Line(Style):
    label, description, number = "Line", "The bare centre line, for your own modifiers", 1
    recipe = Recipe("Line", 4, _build)
    has_surface, follows_line, is_light = False, True, True

    def outer_radius(self, parts: Parts) -> OuterRadius:
        return OuterRadius(0)

    def is_round(self) -> bool:
        return True
