"""Spans that depart from the cable's shape input: by an array from a script, or one by one.

Edits to a line renumber its spans, so a value is tied to the two anchors of the span it was for.
"""

from typing import Any

import numpy as np
from bpy.types import Object

from ...saved_format import SPAN_SLOTS, SPAN_VALUES
from ...solver.arrays import Floats, Indices
from ..data import hash_random, modes, table
from ..data.cable_settings import CableSettings, SpanOverride
from .span_set import SpanSet


def store(settings: CableSettings, values: Floats) -> None:
    """Keep one value for each span. The cable's own value must already be their typical one."""
    settings.cable[SPAN_VALUES] = {
        "mode": settings.mode,
        "reference": settings.value_of(settings.mode),
        "values": np.ascontiguousarray(values),
    }


def stored_mode(cable: Object) -> str:
    """Return the mode that a script's values are for, or an empty string."""
    return cable[SPAN_VALUES]["mode"] if SPAN_VALUES in cable else ""


def remove(cable: Object) -> None:
    """Drop a script's values."""
    cable.pop(SPAN_VALUES, None)


def values_for(settings: CableSettings, mode: str, spans: SpanSet) -> Floats | float:
    """Return each span's input. The cable's moves stored heights by as much, the rest in ratio."""
    value = settings.value_of(mode)
    if stored_mode(settings.cable) != mode:
        return value
    stored = settings.cable[SPAN_VALUES]
    reference = stored["reference"]
    if (values := _by_span(stored, spans, reference)) is None:
        return value
    by_ratio = mode != "LOWEST" and reference > 0
    return values * (value / reference) if by_ratio else values + (value - reference)


def store_slots(cable: Object, slots: Indices) -> None:
    """Keep a material slot for each span."""
    cable[SPAN_SLOTS] = {"values": slots.astype(np.intc)}


def slots_for(cable: Object, spans: SpanSet) -> Indices | None:
    """Return each span's material slot. A new span, or one whose slot is gone, has the first."""
    slots = _by_span(cable[SPAN_SLOTS], spans, 0)
    return None if slots is None else (slots * (slots < len(cable.material_slots))).astype(np.intp)


def _by_span(stored: Any, spans: SpanSet, otherwise: float) -> Floats | None:
    values = np.array(stored["values"])
    if "spans" not in stored:
        return values if len(values) == len(spans.starts) else None
    known, keys = np.array(stored["spans"], np.intc).view(np.uint64), _keys(spans)
    by_key = np.argsort(known)
    rows = by_key[np.minimum(np.searchsorted(known[by_key], keys), len(known) - 1)]
    return np.where(known[rows] == keys, values[rows], otherwise)


def apply_overrides(
    settings: CableSettings, spans: SpanSet, columns: Floats, units: modes.Units
) -> str:
    """Write the overrides into a table. Return a notice if one of them has no span."""
    notice = ""
    for override, row, _ in _placed(settings, spans):
        if row is None:
            notice = f"The override for span {override.span} has no effect: that span is gone"
        else:
            value = modes.to_solver(override.mode, override.value_of(override.mode), units)
            columns[table.MODE, row], columns[table.VALUE, row] = modes.CODES[override.mode], value
    return notice


def tie(settings: CableSettings, spans: SpanSet) -> None:
    """Store which anchors each value and each override now belongs to."""
    for stored in map(settings.cable.get, (SPAN_VALUES, SPAN_SLOTS)):
        is_untied = stored and "spans" not in stored and not spans.is_fixed
        if is_untied and len(stored["values"]) == len(spans.starts):
            stored["spans"] = _keys(spans).view(np.intc)
    for override, row, key in _placed(settings, spans):
        if row is not None and (override.span, override.span_key) != (row, key):
            override.span, override.span_key = row, key


def _placed(settings: CableSettings, spans: SpanSet) -> list[tuple[SpanOverride, int | None, str]]:
    if not settings.overrides:
        return []
    keys = _keys(spans)
    rows = ((override, _row_of(override, keys)) for override in settings.overrides)
    return [(override, row, str(keys[row or 0])) for override, row in rows]


def _row_of(override: SpanOverride, keys: hash_random.Keys) -> int | None:
    if override.span < len(keys) and override.span_key in ("", str(keys[override.span])):
        return override.span
    rows = np.flatnonzero(keys == np.uint64(override.span_key)) if override.span_key else []
    return int(rows[0]) if len(rows) else None


def _keys(spans: SpanSet) -> hash_random.Keys:
    if spans.is_fixed:
        return np.arange(len(spans.starts), dtype=np.uint64)
    starts, ends = spans.ids()
    return hash_random.mix(np.minimum(starts, ends), np.maximum(starts, ends))
