"""The bare centre line.

Exporters and motion blur take an object without modifiers to be still, so even this is one.
"""

from bpy.types import UILayout

from . import marks
from .builder import Builder
from .groups import Recipe
from .style import OuterRadius, Parts, Style
from .values import Value


def _build(nodes: Builder) -> Value:
    nodes.step("Without what sway left for a style")
    return marks.without_up(nodes, nodes.geometry)


class Line(Style):
    label, description, number = "Line", "The bare centre line, for your own modifiers", 1
    recipe = Recipe("Line", 2, _build)
    has_surface, follows_line, is_light = False, True, True

    def draw(self, layout: UILayout) -> None:
        layout.label(text="A line has no settings")

    def outer_radius(self, parts: Parts) -> OuterRadius:
        return OuterRadius(0)

    def is_round(self) -> bool:
        return True
