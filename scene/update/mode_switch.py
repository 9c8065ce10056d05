"""Keeps a cable's shape when the mode of its shape input changes, as from Slack to Sag."""

from contextlib import suppress

import numpy as np
from bpy.types import Object

from ...solver import CatenaryError
from ..data import modes, table
from ..data.cable_settings import CableSettings
from ..data.context import EvalContext
from ..models.problem import Problem
from ..sources import span_values
from ..sources.structures import has_knots
from .contexts import with_context
from .solutions import bare_problem


def describe(cable: Object, context: EvalContext, span: int | None = None) -> dict[str, float]:
    """Return, by setting, the value in each mode that gives a cable or a span its shape."""
    problem = bare_problem(cable, context)
    if span is not None:
        problem = problem.only(span, problem.given.table[:, span : span + 1])
    return _values(problem, problem.measures())


def keep_shape(settings: CableSettings) -> None:
    """Give the new mode the value of the present shape.

    If no value gives that shape, the old mode stays in effect until the new value is changed.
    """
    if settings.mode != settings.previous_mode and not has_knots(settings):
        old = settings.mode_in_effect(settings.previous_mode)
        # With no shape to keep, the rebuild says why.
        with suppress(CatenaryError):
            with_context(lambda context: _switch(settings, old, context))
    settings.previous_mode = settings.mode


def _switch(settings: CableSettings, old: str, context: EvalContext) -> None:
    cable, new = settings.cable, settings.mode
    settings.held_mode = ""
    if new == old:
        return
    problem = bare_problem(cable, context, old)
    before = problem.measures()
    if span_values.stored_mode(cable) == new:
        span_values.remove(cable)  # They describe a shape that the cable has since left.
    if (name := modes.MODES[new].setting) in (values := _values(problem, before)):
        settings.assign({name: values[name]})
    after = bare_problem(cable, context).measures()
    # A stiff cable that stands above its chord has one sag for many lengths.
    moved = np.maximum(np.abs(after.sag - before.sag), np.abs(after.length - before.length) / 100)
    if (moved > 1e-5 * before.length).any():
        settings.held_mode, settings.held_value = old, settings.value_of(new)


def _values(problem: Problem, shape: modes.Measures) -> dict[str, float]:
    """Return, by setting, the value in each mode for a measured shape, where it is finite."""
    up, units = table.up_of(problem.given.gravity), problem.given.units
    values = {
        mode.setting: modes.describe(shape, name, up, units) for name, mode in modes.MODES.items()
    }
    return {name: value for name, value in values.items() if np.isfinite(value)}
