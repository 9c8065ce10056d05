"""Values for single spans: a script's arrays of shape inputs or materials, and overrides.

Edits renumber spans, so each value is bound to the ids of its span's two anchors.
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
    """Store a shape input for each span, relative to the cable's own, which must be set first."""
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
    """Return the shape input of each span, or the cable's if no script has stored any.

    Stored values follow later changes to the cable's: heights by the difference, others in ratio.
    """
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
    """Return stored values in the spans' present order, with `otherwise` for a new span.

    Values that are not bound to anchors need as many spans as before, or the result is None.
    """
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
    for override, row, _ in _locate_overrides(settings, spans):
        if row is None:
            notice = (
                f"The override for span {override.span} has no effect: that span is gone. Remove it"
            )
        else:
            value = modes.to_solver(override.mode, override.value_of(override.mode), units)
            columns[table.MODE, row], columns[table.VALUE, row] = modes.CODES[override.mode], value
    return notice


def bind_to_anchors(settings: CableSettings, spans: SpanSet) -> None:
    """Bind each stored value and each override to the anchors of the span that it is for."""
    for stored in map(settings.cable.get, (SPAN_VALUES, SPAN_SLOTS)):
        is_unbound = stored and "spans" not in stored and not spans.is_fixed
        if is_unbound and len(stored["values"]) == len(spans.starts):
            stored["spans"] = _keys(spans).view(np.intc)
    for override, row, key in _locate_overrides(settings, spans):
        if row is not None and (override.span, override.span_key) != (row, key):
            override.span, override.span_key = row, key


def _locate_overrides(
    settings: CableSettings, spans: SpanSet
) -> list[tuple[SpanOverride, int | None, str]]:
    """List each override with the present index of its span, or None, and that span's key."""
    if not settings.overrides:
        return []
    keys = _keys(spans)
    rows = ((override, _row_of(override, keys)) for override in settings.overrides)
    return [(override, row, str(keys[row or 0])) for override, row in rows]


def _row_of(override: SpanOverride, keys: hash_random.Keys) -> int | None:
    """Return the present index of an override's span, or None if that is gone."""
    if override.span < len(keys) and override.span_key in ("", str(keys[override.span])):
        return override.span
    rows = np.flatnonzero(keys == np.uint64(override.span_key)) if override.span_key else []
    return int(rows[0]) if len(rows) else None


def _keys(spans: SpanSet) -> hash_random.Keys:
    """Return a key for each span that outlasts renumbering and reversal."""
    if spans.is_fixed:
        return np.arange(len(spans.starts), dtype=np.uint64)
    starts, ends = spans.ids()
    return hash_random.mix(np.minimum(starts, ends), np.maximum(starts, ends))
