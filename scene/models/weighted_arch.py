"""The problem of a weighted arch, which is thicker towards its feet."""

import math
import struct
from collections.abc import Sequence
from typing import Self

import numpy as np

from ...saved_format import RADIUS_SCALE
from ...settings import Settings
from ...solver import CatenaryError
from ...solver.solution import Solution
from ...solver.statics import arches
from ...styles.arch import Arch
from ..data import modes, table
from ..data.context import EvalContext
from .description import Description
from .problem import Drawing, Problem


class ArchProblem(Problem):
    """Weighted arches with one Foot Ratio."""

    def __init__(self, given: Description, ratio: float) -> None:
        super().__init__(given)
        self.ratio = ratio

    @classmethod
    def read(cls, given: Description, settings: Settings, context: EvalContext) -> Self:
        if not math.isfinite(ratio := settings.view(Arch).foot_ratio):
            raise CatenaryError("Foot Ratio is not a number. Check its driver or keys")
        return cls(given, ratio)

    def key(self) -> bytes:
        return struct.pack("<d", self.ratio)

    @classmethod
    def solve(cls, problems: Sequence[Self]) -> arches.WeightedArches:
        """Solve for the length that was asked for or, in other modes, the plain arch's height."""
        columns, ratio = problems[0].strands, problems[0].ratio
        gravity, weight = problems[0].given.gravity, problems[0].given.weight
        plain, up = table.solve(columns, gravity), -table.up_of(gravity)
        by_length = np.isin(columns[table.MODE], (modes.CODES["FACTOR"], modes.CODES["LENGTH"]))
        chords = (columns[table.END] - columns[table.START]).T
        heights = arches.heights_for(chords, plain.length * by_length, ratio, up)
        return arches.WeightedArches(
            plain, np.where(by_length, heights, plain.sag), ratio, up, weight
        )

    @classmethod
    def describe(cls, solution: Solution, drawing: Drawing, segments: int) -> Drawing:
        assert isinstance(solution, arches.WeightedArches)
        return drawing._replace(
            attributes={RADIUS_SCALE: solution.thickness(solution.places(segments))}
        )

    def measures(self) -> modes.Measures:
        solved, as_high = self.solve([self]), self.strands.copy()
        as_high[table.MODE], as_high[table.VALUE] = modes.CODES["SAG"], solved.sag
        plain = modes.measures_of(table.solve(as_high, self.given.gravity))
        return plain._replace(length=solved.length)
