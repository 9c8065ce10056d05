"""Keeps a cable's shape when its mode changes."""

import numpy as np
from bpy.types import Object

from ..data import modes, table
from ..data.cables import has_factor_only, is_tied, settings_of
from ..data.context import EvalContext
from ..models import model_of
from ..sources import span_values
from . import solutions


def describe(cable: Object, context: EvalContext, span: int | None = None) -> dict[str, float]:
    """The value of every mode that has one for the cable's or a span's shape, by setting."""
    return _values(cable, _measures(cable, context, span=span), context)


def keep_shape(cable: Object, context: EvalContext) -> None:
    settings = settings_of(cable)
    if has_factor_only(settings):
        return
    old, new = modes.mode_in_effect(settings, settings.previous_mode), settings.mode
    before = _measures(cable, context, settings.previous_mode)
    values = _values(cable, before, context)
    settings.held_mode, setting = "", modes.MODES[new].setting
    if new == old:
        return
    if span_values.stored_mode(cable) == new:
        span_values.remove(cable)  # They describe a shape that the cable has since left.
    if setting in values:
        setattr(settings, setting, values[setting])
    if (np.abs(_measures(cable, context).sag - before.sag) > 1e-5 * before.length).any():
        settings.held_mode, settings.held_value = old, modes.value_of(settings, new)


def _measures(
    cable: Object, context: EvalContext, mode: str = "", span: int | None = None
) -> modes.Measures:
    wanted = solutions.read(cable, context, mode, plain=True)
    spans = wanted.table if span is None else wanted.table[:, span : span + 1]
    settings_eval = context.settings(cable)
    if not is_tied(settings_of(cable)) and (model := model_of(cable, settings_eval, context)):
        return model.measures(spans, wanted.gravity)
    return modes.measures_of(table.solve(spans, wanted.gravity))


def _values(cable: Object, shape: modes.Measures, context: EvalContext) -> dict[str, float]:
    settings_eval = context.settings(cable)
    up, weight = table.up_of(settings_eval.gravity), settings_eval.weight
    values = {
        details.setting: modes.describe(shape, name, up, weight, context.metres_per_unit)
        for name, details in modes.MODES.items()
    }
    return {setting: value for setting, value in values.items() if np.isfinite(value)}
