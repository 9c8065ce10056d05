"""What takes the place of the plain catenary. Each model is a module with a `read` function."""

from typing import Any

from bpy.types import Object

from ...solver import Net
from ..data.cables import is_tied, settings_of
from ..data.context import EvalContext
from . import elastic, weighted_arch
from .model import Model


def model_of(
    cable: Object, settings_eval: Any, context: EvalContext, net: Net | None = None
) -> Model | None:
    settings = settings_of(cable)
    if is_tied(settings):
        is_read_out = net and settings.physics and settings.strands == 1
        return elastic.read(cable, settings_eval, context, net) if is_read_out else None
    if settings.style == "ARCH" and settings.weighted:
        return weighted_arch.read(settings_eval)
    return elastic.read(cable, settings_eval, context) if settings.physics else None
