"""Settings that were given, but are not in effect on this kind of cable."""

from collections import Counter
from typing import Any

from bpy.types import Object

from ...styles.carried import MOST as MOST_CARRIED
from ...styles.versions import action_curves
from ..data import drivers, record
from ..data import physics_definitions as physics
from ..data.cables import has_factor_only, settings_of, span_at
from ..data.context import EvalContext
from . import carried


def hint(cable: Object, context: EvalContext) -> str:
    settings = settings_of(cable)
    if has_factor_only(settings) and settings.mode != "FACTOR":
        return "Of the shape inputs, only the length factor is in effect"
    if settings.source == "NET" and settings.structure != "NONE":
        return "A structure is not in effect on a net"
    if settings.structure in ("BRIDGE", "OVERHEAD") and settings.sway:
        return "Sway is not in effect on a bridge or an overhead line, whose pieces are taut"
    if settings.physics:
        return _of_physics(settings, context) or _of_weights(cable, settings)
    return "Physics is off, so its keys and drivers are not in effect" * _has_keyed_physics(cable)


def _has_keyed_physics(cable: Object) -> bool:
    if not drivers.has_own_animation(cable):
        return False
    animation: Any = cable.animation_data
    paths = {curve.data_path for curve in (*action_curves(cable), *animation.drivers)}
    return any(f"catenary.{name}" in paths for name in physics.NAMES)


def _of_physics(settings: Any, context: EvalContext) -> str:
    if settings.source == "NET":
        extras = settings.wind_pressure or settings.weights or settings.free_end
        is_unused = bool(extras) or settings.floor != "NONE"
        return "Wind, weights, a free end and a floor are not in effect on a net" * is_unused
    if settings.structure != "NONE":
        return "Physics is not in effect on a web, a bridge or an overhead line"
    if settings.style == "ARCH" and settings.weighted:
        return "Physics is not in effect on a weighted arch"
    if settings.wind_pressure and not any(settings.wind_direction):
        return "The wind has no direction, so it is not in effect"
    if settings.floor != "NONE" and settings.sway:
        return "Sway does not stop at the floor"
    if (terrain := settings.clearance_terrain) and context.is_deleted(terrain):
        return f'The terrain "{terrain.name}" was deleted, so no clearance is measured'
    return ""


def _of_weights(cable: Object, settings: Any) -> str:
    spans, weights = record.read(cable).spans, settings.weights
    where = [span_at(each.place, spans)[0] for each in weights]
    sliding = [span for span, each in zip(where, weights, strict=True) if each.slides]
    if len(sliding) > len(set(sliding)):
        return "In each span, Slides is in effect on the first such weight only"
    if sum(bool(each.object) for each in weights) > len(carried.objects(cable)):
        return f"A weight cannot carry this cable, and only {MOST_CARRIED} can carry objects"
    is_crowded = max(Counter(where).values(), default=0) >= settings.segments
    return "A span has more weights than segments to bend at" * is_crowded
