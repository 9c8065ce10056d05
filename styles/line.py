"""The Line style: the bare centre line.

It has a modifier too, since exporters and motion blur take an object with none to be still.
"""

from . import marks
from .builder import Builder
from .groups import Recipe
from .style import OuterRadius, PartReader, Style
from .values import Value


def _build(nodes: Builder) -> Value:
    nodes.step("With its ids, and without what sway left for a style")
    parts = nodes.node("GeometryNodeSeparateComponents", {0: nodes.geometry})
    strands = nodes.input("Bundle") * nodes.input("Packed")
    line = marks.with_ids(nodes, parts["Mesh"], nodes.geo("InputMeshIsland"), strands)
    # A curve cable has no mesh, and must pass untouched.
    is_mesh = nodes.count(nodes.geometry, "MESH")
    whole = nodes.switch("GEOMETRY", is_mesh, nodes.geometry, nodes.join(parts["Instances"], line))
    return marks.without_frame_data(nodes, whole)


class Line(Style):
    label, description, number = "Line", "The bare centre line, for your own modifiers", 1
    recipe = Recipe("Line", 4, _build)
    has_surface = tapers = False
    follows_line = is_light = True

    def outer_radius(self, parts: PartReader) -> OuterRadius:
        return OuterRadius(0)

    def is_round(self) -> bool:
        return True
