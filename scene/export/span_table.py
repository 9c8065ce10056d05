"""A table of spans, as CSV."""

import csv
import io
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from bpy.types import Object

from ...solver import Cables, CatenaryError, Spans, Status
from ...styles import names
from ..data.cables import is_tied, require_cable, settings_of
from ..data.context import EvalContext, evaluated_context
from ..sources import holders
from ..update import solutions

HEADER = (
    *("Cable", "Span", "Strand", "From", "To", "Chord (m)", "Length (m)", "Sag (m)"),
    *("Horizontal tension (N)", "Start tension (N)", "End tension (N)", "Clearance (m)", "Status"),
)
# Where a cell may begin, whichever separator a spreadsheet assumes, and what it would then run.
_FORMULA = re.compile(r"""(?:^|(?<=[;,\t\r\n]))(?=[\s"]*[-=+@－＝＋＠﹣﹦﹢﹫])|^(?=\s)""")


def write(cables: list[Object], path: Any) -> int:
    """Return the number of rows. The file is touched only once all of them are known."""
    for cable in cables:
        require_cable(cable)
    context, text = evaluated_context(), io.StringIO()
    rows = [row for cable in cables for row in _rows(cable, context)]
    csv.writer(text).writerows([HEADER, *rows])
    try:
        # The byte order mark is how a spreadsheet knows UTF-8.
        Path(path).write_text(text.getvalue(), encoding="utf-8-sig", newline="")
    except (OSError, TypeError, ValueError) as error:
        raise CatenaryError(f"The table could not be written to {path}: {error}") from None
    return len(rows)


def _rows(cable: Object, context: EvalContext) -> Iterator[list[Any]]:
    settings, wanted, metres = (
        settings_of(cable),
        solutions.read(cable, context),
        context.metres_per_unit,
    )
    spans = wanted.solve()
    forces = np.full((3, len(spans.length)), np.nan)
    if isinstance(spans, Cables):
        forces[:] = spans.horizontal_tension, spans.start_tension, spans.end_tension
    elif isinstance(spans, Spans) and settings.structure == "NONE":
        weight = context.settings(cable).weight * metres
        forces[0], forces[1:] = spans.horizontal_tension(weight), spans.tension(weight).T
    gaps = wanted.point_data(spans, settings.segments).get(names.CLEARANCE)
    least = np.full(len(spans.length), np.nan) if gaps is None else gaps.min(axis=1)
    columns = (
        spans.chord * metres,
        spans.length * metres,
        spans.sag * metres,
        *forces,
        least * metres,
    )
    ends = _end_names(settings, len(least) // settings.strands)
    for row, numbers in enumerate(np.transpose(columns).tolist()):
        span, strand = divmod(row, settings.strands)
        cells = (f"{number:.7g}" if math.isfinite(number) else "" for number in numbers)
        is_low = least[row] < settings.clearance_limit and not spans.status[row]
        status = "TOO_LOW" if is_low else Status(spans.status[row]).name
        yield [_text(cable.name), span, strand, *map(_text, ends[span]), *cells, status]


def _end_names(settings: Any, count: int) -> list[Any]:
    held = [] if is_tied(settings) else holders.of_spans(settings)
    found = [[end.object.name if end.object else "" for end in ends] for ends in held]
    return found or [("", "")] * count


def _text(name: str) -> str:
    """An apostrophe keeps a spreadsheet from running a name as a formula."""
    return _FORMULA.sub("'", name)
