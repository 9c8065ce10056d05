"""The bare centre line.

Exporters and motion blur take an object without modifiers to be still, so even this is one.
"""

from .groups import Recipe

RECIPE = Recipe("Line", 1, lambda nodes: nodes.geometry)
