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
from ..data.cable_settings import settings_of
from ..data.cables import locked_reason
from ..data.modes import ADVICE, IMPOSSIBLE, MODES
from ..sources import span_values

SPARE = 0.01  # Slack in an offered length, so that a stiff cable has some to turn with.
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
    """Return the Length or Lowest Height that mends an impossible span, if one does."""
    settings, last = settings_of(cable), record.read(cable)
    if locked_reason(cable) or not settings.live or span_values.stored_mode(cable):
        return None
    if (needed := _NEEDED.search(last.problem)) and settings.mode == "LENGTH":
        least = float(needed[2]) / settings.scale_growth + settings.length * (needed[1] == "by")
        return None if settings.overrides else _longer("", least)
    if last.problem or not last.flagged:
        return None
    overrides = {each.span: index for index, each in enumerate(settings.overrides)}
    index = overrides.get(last.worst_span)
    owner, path = (
        (settings, "") if index is None else (settings.overrides[index], f"overrides[{index}].")
    )
    # An impossible span is drawn straight, so its readouts are the least that it needs.
    rows = record.read_spans(cable)
    spans = np.arange(len(rows)) // last.strands
    is_governed = ~np.isin(spans, list(overrides)) if index is None else spans == last.worst_span
    rows = rows[is_governed & (rows[:, 5] == last.status)]
    if (last.status, owner.mode) == (Status.TOO_SHORT, "LENGTH"):
        return _longer(path, rows[:, 0].max() / settings.scale_growth)
    if (last.status, owner.mode) == (Status.TOO_HIGH, "LOWEST"):
        below = (rows[:, 2:5] @ table.up_of(settings.gravity) - SPARE * rows[:, 0]).min()
        return _remedy(path, "LOWEST", -_rounded_up(-below, rows[:, 0].max()))
    return None


def _longer(path: str, least: float) -> Remedy:
    return _remedy(path, "LENGTH", _rounded_up(least * (1 + SPARE), least))


def _remedy(path: str, mode: str, value: float) -> Remedy:
    text = f"Set {MODES[mode].label} to {length_text(value)}"
    return Remedy(path + MODES[mode].setting, value, text)


def _rounded_up(value: float, size: float) -> float:
    """Round a value up to the third significant digit of `size`."""
    step = 10.0 ** (math.floor(math.log10(size or 1)) - 2)
    return math.ceil(round(value / step, 3)) * step


def _shape_warning(cable: Object) -> str:
    """Return what the last rebuild had to say: a failure, an impossible span, or a notice."""
    last = record.read(cable)
    if last.problem or not last.flagged:
        return last.problem or last.notice
    status, mend = Status(last.status), remedy(cable)
    advice = mend.text if mend else ADVICE[status]
    if status == Status.TOO_SHORT and not mend:
        rows = record.read_spans(cable)
        advice = f"It needs more than {length_text(rows[rows[:, 5] == status, 0].max())}"
    if last.spans == 1 and last.flagged == 1:
        return f"{IMPOSSIBLE[status]}, so it is drawn straight. {advice}"
    others = f" and {last.flagged - 1:,} more are" if last.flagged > 1 else " is"
    return f"{IMPOSSIBLE[status]}: span {last.worst_span}{others} drawn straight. {advice}"
