"""From a cable's settings and the state of the scene to the spans that it should show."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object

from ...solver import CatenaryError
from ...solver.arrays import LARGEST, Floats
from ...solver.catenary import drawing
from ...styles.names import RADIUS_SCALE
from ..data import limits, modes, table
from ..data.cables import require_cable, settings_of
from ..data.context import EvalContext
from ..models import model_of
from ..models.model import Model
from ..sources import bundles, source_of, span_values, structures
from ..sources.span_set import SpanSet


class Hanging(NamedTuple):
    table: Floats
    """A column for each strand of each span."""
    gravity: table.Gravity
    radius_scale: Floats | None
    pole_markers: Floats
    notice: str
    model: Model | None = None

    def solve(self, origin: Sequence[float] = (0, 0, 0)) -> Any:
        """Return `Spans`, or a model's `Shapes`, relative to the origin."""
        solve = self.model.solve if self.model else table.solve
        return solve(self.table, self.gravity, np.array(origin, float)[:, None])

    def point_data(self, solved: Any, segments: int) -> dict[str, Floats]:
        """Attributes for the centre line, each as (spans, points or 1)."""
        found = (
            self.model.point_data(solved, drawing.places(solved, segments)) if self.model else {}
        )
        if self.radius_scale is not None:
            found[RADIUS_SCALE] = found.get(RADIUS_SCALE, 1) * self.radius_scale[:, None]
        return found


def read(cable: Object, context: EvalContext, mode: str = "", plain: bool = False) -> Hanging:
    """Raises CatenaryError if nothing could be drawn.

    `plain` leaves out overrides, a structure, strands and the model.
    """
    settings, settings_eval = settings_of(cable), context.settings(cable)
    gravity = settings_eval.gravity[:]
    if not 0 < math.hypot(*gravity) <= LARGEST:
        raise CatenaryError("Gravity must be a direction: it is zero or not a number")
    layout = source_of(settings).layout(cable, settings_eval, context)
    limits.check_points(len(layout.starts), settings)

    spans, notice = _table(cable, layout, settings_eval, mode or settings.mode, context), ""
    if layout.lengths is None and not plain:
        notice = span_values.apply_overrides(cable, spans, layout, settings_eval, context)
        if settings.structure != "NONE":
            _check_ends(spans)
            layout = structures.layout(cable, layout, settings_eval, table.solve(spans, gravity))
            spans = _table(cable, layout, settings_eval, "", context)
    radius_scale = layout.radius_scale
    model = None if plain else model_of(cable, settings_eval, context, layout.net)
    if not plain and settings.strands > 1:
        if math.isnan(
            settings_eval.spread + settings_eval.slack_variation + settings_eval.radius_variation
        ):
            raise CatenaryError("A setting of the bundle is not a number")
        spans, varied = bundles.expand(
            spans, layout, settings_eval, model.floor if model else -math.inf
        )
        radius_scale = varied * (
            1 if radius_scale is None else radius_scale.repeat(settings.strands)
        )
    _check_ends(spans)
    return Hanging(
        spans, gravity, radius_scale, layout.pole_markers, layout.notice or notice, model
    )


def _table(
    cable: Object, layout: SpanSet, settings_eval: Any, mode: str, context: EvalContext
) -> Floats:
    if layout.lengths is not None:
        return table.new_table(layout.starts, layout.ends, "LENGTH", layout.lengths)
    mode = modes.mode_in_effect(settings_eval, mode)
    values = span_values.values_for(cable, mode, modes.value_of(settings_eval, mode), layout)
    values = modes.to_solver(mode, values, settings_eval.weight, context.metres_per_unit)
    return table.new_table(layout.starts, layout.ends, mode, values)


def _check_ends(spans: Floats) -> None:
    coordinates = spans[: table.END.stop].reshape(-1)
    if not -1e18 < coordinates[coordinates.argmin()] <= coordinates[coordinates.argmax()] < 1e18:
        raise CatenaryError("An anchor's position is not a number, or is impossibly far away")


def measure(cable: Object, context: EvalContext) -> Any:
    require_cable(cable)
    return read(cable, context).solve()
