"""The bare centre line.

Exporters and motion blur take an object without modifiers to be still, so even this is one.
"""

from . import spans
from .builder import Builder
from .groups import Recipe
from .values import Value


def build(nodes: Builder) -> Value:
    nodes.step("Without what sway left for a style")
    return spans.without_up(nodes, nodes.geometry)


RECIPE = Recipe("Line", 2, build)
