"""Finds the cable under the pointer. A ray would miss one that is thinner than a pixel."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from bpy.types import Object

from ...solver.arrays import Floats
from ..data import record
from ..data.cable_settings import settings_of
from ..data.context import EvalContext, transform
from ..geometry import OUTPUTS
from .view import Pixel, View

REACH_PIXELS = 6


class Place(NamedTuple):
    cable: Object
    place: float
    """From 0 at its start to 1 at its end."""
    position: Floats


class CablePicker:
    def __init__(self, cables: Iterable[Object], context: EvalContext) -> None:
        self._lines = {each: found for each in cables if len(found := _lines_of(each, context))}
        self._seen: tuple[bytes, dict[Object, Floats]] = b"", {}

    def under(self, view: View, pixel: Pixel, ui_scale: float = 1) -> Place | None:
        """Return the place on a cable that is nearest a pixel, if any is in reach."""
        if self._seen[0] != (key := view.matrix.tobytes()):
            self._seen = key, {each: view.project(lines) for each, lines in self._lines.items()}
        found = []
        for cable, pixels in self._seen[1].items():
            apart, row, along = _nearest(pixels - pixel)
            if np.isfinite(apart):
                place = self._place(cable, row, along, view, pixel)
                off_line = np.linalg.norm(view.at_depth_of(place.position, pixel) - place.position)
                if apart <= REACH_PIXELS * ui_scale or off_line <= settings_of(cable).radius:
                    found.append((apart, place))
        return min(found, key=lambda pair: pair[0])[1] if found else None

    def _place(self, cable: Object, row: int, segment: int, view: View, pixel: Pixel) -> Place:
        line, last = self._lines[cable][row], record.read(cable)
        (origin, ray), start = view.ray(pixel), line[segment]
        way = line[segment + 1] - start
        across = way - ray * (way @ ray)
        share = np.clip((origin - start) @ across / max(across @ across, 1e-300), 0, 1)
        steps = np.linalg.norm(np.diff(line, axis=0), axis=1)
        walked = (steps[:segment].sum() + share * steps[segment]) / max(steps.sum(), 1e-300)
        # The very end of a span would read as the start of the next.
        place = (row // last.strands + min(walked, 1 - 2e-7 * last.spans)) / last.spans
        return Place(cable, float(place), start + share * way)


def _lines_of(cable: Object, context: EvalContext) -> Floats:
    last, output = record.read(cable), OUTPUTS[cable.type]
    if last.problem or not last.counts or output.size(cable.data) != tuple(last.size):
        return np.empty((0, 0, 3))
    points = output.read(cable.data)[: last.lines * last.points]
    return transform(context.matrix(cable), points).reshape(last.lines, last.points, 3)


def _nearest(lines: Floats) -> tuple[float, int, int]:
    """Of (lines, points, 2), the least distance from the origin, with its line and segment."""
    with np.errstate(invalid="ignore"):  # Points behind the eye are infinite.
        starts, ways = lines[:, :-1], np.diff(lines, axis=1)
        shares = -(starts * ways).sum(axis=2) / np.maximum((ways * ways).sum(axis=2), 1e-12)
        apart = np.linalg.norm(starts + shares.clip(0, 1)[..., None] * ways, axis=2)
    apart[np.isnan(apart)] = np.inf
    row, segment = divmod(int(apart.argmin()), apart.shape[1])
    return float(apart[row, segment]), row, segment
