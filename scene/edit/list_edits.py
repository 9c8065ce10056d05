"""Adds, moves and removes a cable's anchors, weights and span overrides."""

from numbers import Integral, Real

import numpy as np
from bpy.types import Object, PropertyGroup

from ...saved_format import PLACED
from ...solver import CatenaryError
from ..data import library_overrides, limits, record
from ..data.cable_settings import CableSettings, ShapeInput, settings_of
from ..data.cables import require_editable, span_at, suppress_updates
from ..data.context import EvalContext
from ..models.elastic import physics
from ..models.elastic.physics import MAX_WEIGHTS, Physics
from ..sources import places, source_of, span_values
from ..sources.structures import is_network
from ..update import callbacks, mode_switch
from ..update.contexts import with_context
from . import anchor_list, makers


def insert_anchors(cable: Object, objects: list[Object]) -> None:
    """Insert objects after the active anchor. With no objects, make an empty there."""
    settings = settings_of(cable)
    count = len(settings.anchors)
    limits.check_anchors(max(count + max(len(objects), 1), 2))
    if not objects and not source_of(settings).takes_any_anchor:
        raise CatenaryError("Select the poles to add, then the cable")
    at = min(settings.active_anchor + 1, count)
    own = {"owns_object": not objects and PLACED in cable}
    objects = objects or [
        makers.new_empty(with_context(lambda context: _new_anchor_position(cable, at, context)))
    ]
    anchor_list.append(settings.anchors, [{**anchor_list.entry_for(obj), **own} for obj in objects])
    for number in range(len(objects)):
        anchor_list.move(cable, "anchors", count + number, at + number)
    settings.active_anchor = at + len(objects) - 1
    callbacks.refresh(cable)


def _new_anchor_position(cable: Object, at: int, context: EvalContext) -> list[float]:
    """Return where a new anchor at an index goes: midway between two, or a step past the last."""
    anchors = settings_of(cable).anchors
    if len(anchors) < 2:
        return context.scene.cursor.location[:]
    index, share = (at, 0.5) if at < len(anchors) else (at - 1, 2)
    first, second = (places.position(cable, anchors[at], context) for at in (index - 1, index))
    return [a + share * (b - a) for a, b in zip(first, second, strict=True)]


def remove_anchor(cable: Object) -> None:
    """Remove the active anchor."""
    settings = settings_of(cable)
    if len(settings.anchors) <= 2:
        raise CatenaryError("A cable needs two anchors or more. Add another before removing this")
    anchor_list.remove(cable, "anchors", _active_index(cable))
    settings.active_anchor = _active_index(cable)
    callbacks.refresh(cable)


def move_anchor(cable: Object, step: int) -> None:
    """Move the active anchor up or down the list, if there is room."""
    settings, index = settings_of(cable), _active_index(cable)
    if 0 <= index + step < len(settings.anchors):
        anchor_list.move(cable, "anchors", index, index + step)
        settings.active_anchor = index + step
        callbacks.refresh(cable)


def _active_index(cable: Object) -> int:
    return min(settings_of(cable).active_anchor, len(settings_of(cable).anchors) - 1)


def add_weight(
    cable: Object, place: float, mass: float, obj: object, slides: bool, vertex: int | None = None
) -> PropertyGroup:
    """Hang a weight on a cable, turn Physics on, and return the weight's entry."""
    require_editable(cable)
    settings = settings_of(cable).view(Physics)
    for name, value, most in (("place", place, 1), ("mass", mass, 1e12)):
        if not (isinstance(value, Real) and 0 <= float(value) <= most):
            raise CatenaryError(f"{name} must be a number from 0 to {most:g}, not {value!r}")
    if not isinstance(obj, Object | None) or obj == cable:
        raise CatenaryError(f"a weight can carry another object, not {obj!r}")
    if len(settings.weights) >= MAX_WEIGHTS:
        raise CatenaryError(f"A cable takes {MAX_WEIGHTS:,} weights at most. Remove one first")
    entry = {"place": place, "mass": mass, "object": obj, "slides": bool(slides)}
    if vertex is not None or source_of(settings).has_knots:
        entry["vertex"] = with_context(
            lambda context: _vertex_of_net(settings, vertex, place, context)
        )
    anchor_list.append(settings.weights, [entry])
    settings.physics = True
    return settings.weights[-1].stored


def _vertex_of_net(settings: Physics, vertex: object, place: float, context: EvalContext) -> int:
    """Return the net's vertex for a weight: `vertex` once validated, or the one nearest `place`."""
    knots = source_of(settings).spans(context).knots
    if not knots or knots.vertices is None or knots.of_vertices is None:
        raise CatenaryError("only a net has vertices to hang a weight from. Give a place")
    if vertex is None:
        edge, share = span_at(place, len(knots.edges))
        return int(knots.vertices[knots.edges[edge, round(share)]])
    if not isinstance(vertex, Integral) or vertex not in np.flatnonzero(knots.of_vertices >= 0):
        raise CatenaryError(
            f"vertex must be the index of one of the net's vertices, not {vertex!r}"
        )
    return int(vertex)


def remove_weight(cable: Object, index: int) -> None:
    """Take a weight off a cable."""
    if index >= len(settings_of(cable).view(Physics).weights):
        raise CatenaryError(f"There is no weight {index}")
    with suppress_updates():
        anchor_list.remove(cable, "weights", index)
    callbacks.refresh(cable)


def set_material(cable: Object, name: str) -> None:
    """Give a cable the physical settings of a real conductor or rope, and turn Physics on."""
    require_editable(cable)
    settings = settings_of(cable).view(Physics)
    with suppress_updates():
        settings.assign(physics.material_settings(name, EvalContext().metres_per_unit))
    settings.physics = True


def shape_input_of(settings: CableSettings, span: int) -> ShapeInput:
    """Return what sets a span's shape: its last override, or else the cable's own settings."""
    return next((each for each in list(settings.overrides)[::-1] if each.span == span), settings)


def add_override(cable: Object, span: int | None) -> None:
    """Give a span an override with its present shape. By default, the first that has none."""
    settings, count = settings_of(cable), record.read(cable).spans
    if is_network(settings):
        raise CatenaryError(
            "The pieces of a net or a structure have no shape input of their own. Change Slack"
        )
    taken = {override.span for override in settings.overrides}
    if span is None:
        span = next((number for number in range(count) if number not in taken), 0)
    if span in taken:
        raise CatenaryError(f"Span {span} has an override already. Edit that under Shape")
    if span >= count:
        # A cable with an error may have no spans at all.
        missing = f"Span {span} is not one of the {count:,}, which count from 0"
        raise CatenaryError(record.read(cable).problem or missing)
    values = with_context(lambda context: mode_switch.describe(cable, context, span))
    mode = settings.mode_in_effect(settings.mode)
    anchor_list.append(settings.overrides, [{"span": span, "mode": mode, **values}])
    callbacks.refresh(cable)


def remove_override(cable: Object, index: int | None) -> None:
    """Remove an override. With no index, remove them all, and the values that a script gave."""
    overrides = settings_of(cable).overrides
    if index is not None and index >= len(overrides):
        raise CatenaryError(f"There is no override {index}")
    if index is None and span_values.stored_mode(cable):
        library_overrides.require_local(cable, "A script's values for the spans")
    with suppress_updates():
        for number in reversed(range(len(overrides))) if index is None else [index]:
            anchor_list.remove(cable, "overrides", number)
    if index is None:
        span_values.remove(cable)
    callbacks.refresh(cable)
