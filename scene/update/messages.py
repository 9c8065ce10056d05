"""The warning that the panel shows for a cable, and the value that would mend it.

It reads stored results only, so a panel can call it while drawing.
"""

import math
import re
from typing import NamedTuple

import numpy as np
from bpy.types import Object

from ...fields import length_text
from ...solver import Status
from ..appearance import review, stack
from ..data import record, table
from ..data.cable_settings import CableSettings, settings_of
from ..data.cables import locked_reason
from ..data.context import EvalContext
from ..data.modes import IMPOSSIBLE, MODES, advice_for
from ..sources import span_values

SPARE = 0.01  # Slack in an offered length, so that a stiff cable has some to turn with.
DRAPED_SPARE = 0.05  # More for a draped one, since what it lacks is only an estimate.
# How the general solver says what a draped cable needs: its route's length, or what it lacks.
_NEEDED = re.compile(r"is too short .*?(takes|by)(?: about)? (\d+(?:\.\d+)?(?:e[+-]\d+)?)")


class Remedy(NamedTuple):
    """A value of a shape input at which the cable would reach its anchors."""

    path: str
    """The setting's data path from `Object.catenary`."""
    value: float
    text: str


def warning(cable: Object, diagnosis: str = "") -> str:
    """Return why a cable is not on its true curve or in its look, or an empty string."""
    if reason := locked_reason(cable):
        return reason
    look = review.read(cable)
    of_shape = _shape_warning(cable) if settings_of(cable).live else ""
    of_look = look.problem or stack.turned_off(cable) or look.hint
    return ". ".join(filter(None, (of_shape, of_look, diagnosis)))


def remedy(cable: Object) -> Remedy | None:
    """Return the value of the shape input that mends an impossible span, if one value does."""
    settings, last = settings_of(cable), record.read(cable)
    if locked_reason(cable) or not settings.live or span_values.stored_mode(cable):
        return None
    if (needed := _NEEDED.search(last.problem)) and settings.mode == "LENGTH":
        least = float(needed[2]) / settings.scale_growth + settings.length * (needed[1] == "by")
        value = _rounded_up(least * (1 + DRAPED_SPARE), least)
        return None if settings.overrides else _offered(settings, None, value)
    if last.problem or not last.flagged:
        return None
    overrides = {each.span: index for index, each in enumerate(settings.overrides)}
    index = overrides.get(last.worst_span)
    mode = (settings if index is None else settings.overrides[index]).mode
    # An impossible span is drawn straight, so its readouts are those of its chord.
    rows = record.read_spans(cable)
    spans = np.arange(len(rows)) // last.strands
    is_governed = ~np.isin(spans, list(overrides)) if index is None else spans == last.worst_span
    rows = rows[is_governed & (rows[:, 5] == last.status)]
    chord = rows[:, 0].max(initial=0)
    if (last.status, mode) == (Status.TOO_SHORT, "LENGTH"):
        least = chord / settings.scale_growth
        return _offered(settings, index, _rounded_up(least * (1 + SPARE), least))
    if (last.status, mode) == (Status.TOO_HIGH, "LOWEST") and len(rows):
        below = (rows[:, 2:5] @ table.up_of(settings.gravity) - SPARE * rows[:, 0]).min()
        return _offered(settings, index, -_rounded_up(-below, chord))
    if (last.status, mode) == (Status.TOO_SLACK, "TENSION"):
        # With its own weight as its tension, a span sags by an eighth of its chord.
        weight = settings.weight * EvalContext().metres_per_unit * chord
        return _offered(settings, index, _rounded_up(weight, weight))
    return None


def _offered(settings: CableSettings, override: int | None, value: float) -> Remedy | None:
    """Return the remedy for a cable's input or an override's, unless keys would undo it."""
    mode = MODES[(settings if override is None else settings.overrides[override]).mode]
    path = mode.setting if override is None else f"overrides[{override}].{mode.setting}"
    amount = f"{value:,.6g} N" if mode.setting == "tension" else length_text(value)
    text = f"Set {mode.label} to {amount}"
    return None if settings.is_animated(path) else Remedy(path, value, text)


def _rounded_up(value: float, size: float) -> float:
    """Round a value up to the third significant digit of `size`."""
    step = 10.0 ** (math.floor(math.log10(size or 1)) - 2)
    return math.ceil(round(value / step, 3)) * step


def _shape_warning(cable: Object) -> str:
    """Return what the last rebuild had to say: a failure, an impossible span, or a notice."""
    last = record.read(cable)
    if needed := _NEEDED.search(last.problem):  # The solver knows nothing of the scene's units.
        start, end = needed.span(2)
        return last.problem[:start] + length_text(float(needed[2])) + last.problem[end:]
    if last.problem or not last.flagged:
        return last.problem or last.notice
    status, mend = Status(last.status), remedy(cable)
    if mend:
        advice = mend.text
    else:
        rows = record.read_spans(cable)
        advice = advice_for(status, rows[rows[:, 5] == status, 0].max(initial=0))
    if last.spans == 1 and last.flagged == 1:
        return f"{IMPOSSIBLE[status]}, so it is drawn straight. {advice}"
    others = f" and {last.flagged - 1:,} more are" if last.flagged > 1 else " is"
    if mend and last.flagged < last.spans and not mend.path.startswith("overrides"):
        advice += ", which changes all spans, or override the span under Shape"
    return f"{IMPOSSIBLE[status]}: span {last.worst_span}{others} drawn straight. {advice}"
