"""What takes the place of the plain catenary. Each model is a module with a `read` function."""

from typing import Any

from bpy.types import Object

from ..cables import settings_of
from ..sources.layout import Layout
from ..world import World
from . import elastic, weighted_arch
from .model import Model


def model_of(cable: Object, animated: Any, layout: Layout, world: World) -> Model | None:
    settings = settings_of(cable)
    if layout.lengths is not None:
        is_read_out = layout.net and settings.physics and settings.strands == 1
        return elastic.read(cable, animated, world, layout.net) if is_read_out else None
    if settings.style == "ARCH" and settings.weighted:
        return weighted_arch.read(animated)
    return elastic.read(cable, animated, world) if settings.physics else None
