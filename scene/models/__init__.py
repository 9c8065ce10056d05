"""What takes the place of the plain catenary. Each model is a module with a `read` function."""

from typing import Any

from bpy.types import Object

from ...solver import Net
from ..cables import is_tied, settings_of
from ..world import World
from . import elastic, weighted_arch
from .model import Model


def model_of(cable: Object, animated: Any, world: World, net: Net | None = None) -> Model | None:
    settings = settings_of(cable)
    if is_tied(settings):
        is_read_out = net and settings.physics and settings.strands == 1
        return elastic.read(cable, animated, world, net) if is_read_out else None
    if settings.style == "ARCH" and settings.weighted:
        return weighted_arch.read(animated)
    return elastic.read(cable, animated, world) if settings.physics else None
