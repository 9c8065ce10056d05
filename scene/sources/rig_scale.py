"""How much the object that a fixed length follows has grown since it was picked."""

import math

import numpy as np

from ...solver import CatenaryError
from ..data.cable_settings import CableSettings
from ..data.context import EvalContext
from ..data.drivers import Link
from .usable import usable


def growth(settings: CableSettings, context: EvalContext) -> float:
    """Return the factor on a cable's lengths."""
    if not settings.scale_object:
        return 1
    scale = _scale(settings, context)
    return scale / (settings.scale_reference or scale)


def prepare(settings: CableSettings, context: EvalContext) -> None:
    """Note the scale of an object that was just picked, and how much it has grown."""
    if settings.scale_object and not settings.scale_reference:
        settings.scale_reference = _scale(settings, context)
    if settings.scale_object and (grown := growth(settings, context)) != settings.scale_growth:
        settings.scale_growth = grown


def links(settings: CableSettings) -> list[Link]:
    """List what the growth depends on."""
    return [Link("scale", settings.scale_object)] if settings.scale_object else []


def _scale(settings: CableSettings, context: EvalContext) -> float:
    rig = usable(settings.cable, settings.scale_object, "object to scale with", context)
    scale = abs(math.prod(context.matrix(rig).to_scale()[:])) ** (1 / 3)
    if not 0 < scale < math.inf:
        raise CatenaryError(f'The length scales with "{rig.name}", whose scale is zero')
    return float(np.float32(scale))  # As the reference is stored.
