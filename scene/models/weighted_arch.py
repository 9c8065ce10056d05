"""An arch that is thicker towards its feet."""

import math
import struct
from typing import Any, NamedTuple

import numpy as np

from ...solver import CatenaryError
from ...solver.arrays import Floats
from ...solver.statics import arches
from ...styles import names
from ..data import modes, table


class WeightedArch(NamedTuple):
    ratio: float

    @property
    def key(self) -> bytes:
        return struct.pack("<d", self.ratio)

    @property
    def floor(self) -> float:
        return -math.inf

    def solve(self, spans: Floats, gravity: table.Gravity, origin: Floats) -> arches.WeightedArches:
        """It has the length that was asked for, or else the plain arch's height."""
        plain, up = table.solve(spans, gravity, origin), -table.up_of(gravity)
        starts, ends = (spans[table.START] - origin).T, (spans[table.END] - origin).T
        by_length = np.isin(spans[table.MODE], (modes.CODES["FACTOR"], modes.CODES["LENGTH"]))
        heights = arches.heights_for(ends - starts, plain.length * by_length, self.ratio, up)
        heights = np.where(by_length, heights, plain.sag)
        return arches.WeightedArches(starts, ends, heights, self.ratio, up, plain.status)

    def measures(self, spans: Floats, gravity: table.Gravity) -> modes.Measures:
        solved = self.solve(spans, gravity, np.zeros((3, 1)))
        as_high = table.new_table(spans[table.START].T, spans[table.END].T, "SAG", solved.sag)
        return modes.measures_of(table.solve(as_high, gravity))._replace(length=solved.length)

    def point_data(self, solved: Any, fractions: Floats) -> dict[str, Floats]:
        return {names.RADIUS_SCALE: solved.thickness(fractions)}

    def figures(self, solved: Any, fractions: Floats, data: dict[str, Floats]) -> dict[str, Any]:
        return {}


def read(settings_eval: Any) -> WeightedArch:
    if not math.isfinite(settings_eval.foot_ratio):
        raise CatenaryError("The foot ratio is not a number")
    return WeightedArch(settings_eval.foot_ratio)
