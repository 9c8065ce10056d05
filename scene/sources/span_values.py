"""Spans that depart from the cable's shape input: by an array from a script, or one by one.

Edits to a line renumber its spans, so a value is tied to the two anchors of the span it was for.
"""

from typing import TYPE_CHECKING, Any

import numpy as np
from bpy.types import Object

from ...solver.arrays import Floats
from ..data import hash_random, modes, table
from ..data.cables import read_only_reason, settings_of, suppress_updates
from ..data.context import EvalContext
from .span_set import SpanSet

if TYPE_CHECKING:
    from ..data.cable_settings import CableSettings

KEY = "_catenary_values"


def store(cable: Object, values: Floats) -> None:
    """Keep one value for each span. The cable's own value must already be their typical one."""
    settings = settings_of(cable)
    cable[KEY] = {
        "mode": settings.mode,
        "reference": modes.value_of(settings, settings.mode),
        "values": np.ascontiguousarray(values),
    }


def stored_mode(cable: Object) -> str:
    return cable[KEY]["mode"] if KEY in cable else ""


def remove(cable: Object) -> None:
    cable.pop(KEY, None)


def values_for(cable: Object, mode: str, value: float, layout: SpanSet) -> Any:
    """The cable's value moves the stored ones together: heights by as much, the rest in ratio."""
    if stored_mode(cable) != mode:
        return value
    stored, count = cable[KEY], len(layout.starts)
    reference, values = stored["reference"], np.array(stored["values"])
    if "spans" in stored:
        known, keys = np.array(stored["spans"], np.intc).view(np.uint64), _span_keys(layout)
        by_key = np.argsort(known)
        rows = by_key[np.minimum(np.searchsorted(known[by_key], keys), len(known) - 1)]
        values = np.where(known[rows] == keys, values[rows], reference)
    elif len(values) != count:
        return value
    elif not layout.is_fixed:
        stored["spans"] = _span_keys(layout).view(np.intc)
    by_ratio = mode != "LOWEST" and reference > 0
    return values * (value / reference) if by_ratio else values + (value - reference)


def apply_overrides(
    cable: Object,
    spans: Floats,
    layout: SpanSet,
    settings_eval: "CableSettings",
    context: EvalContext,
) -> str:
    """Return a notice if one of them has no span."""
    overrides, notice = settings_of(cable).overrides, ""
    if not overrides:
        return notice
    keys = np.arange(spans.shape[1], dtype=np.uint64) if layout.is_fixed else _span_keys(layout)
    keyed = settings_eval.overrides if len(settings_eval.overrides) == len(overrides) else overrides
    for override, twin in zip(overrides, keyed, strict=True):
        row = _row_of(override, keys)
        if row is None:
            notice = f"The override for span {override.span} has no effect: that span is gone"
            continue
        tie = row, str(keys[row])
        if (
            (override.span, override.span_key) != tie
            and context.is_edit
            and not read_only_reason(cable)
        ):
            with suppress_updates():
                override.span, override.span_key = tie
        mode, value = override.mode, modes.value_of(twin, override.mode)
        spans[table.MODE, row] = modes.CODES[mode]
        spans[table.VALUE, row] = modes.to_solver(
            mode, value, settings_eval.weight, context.metres_per_unit
        )
    return notice


def _row_of(override: Any, keys: hash_random.Keys) -> int | None:
    if override.span < len(keys) and override.span_key in ("", str(keys[override.span])):
        return override.span
    rows = np.flatnonzero(keys == np.uint64(override.span_key)) if override.span_key else []
    return int(rows[0]) if len(rows) else None


def _span_keys(layout: SpanSet) -> hash_random.Keys:
    starts, ends = layout.identities()
    return hash_random.mix(np.minimum(starts, ends), np.maximum(starts, ends))
