"""Node groups and materials that turn a centre line into what is seen."""

from . import line, tube
from .groups import Recipe

STYLES: dict[str, Recipe] = {"TUBE": tube.RECIPE, "LINE": line.RECIPE}
