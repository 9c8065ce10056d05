"""A stiff cable as numbers."""

import struct
from collections.abc import Hashable, Sequence
from typing import Self

import numpy as np

from ....saved_format import TENSION
from ....solver import CatenaryError, Rods, Status
from ....solver.arrays import Floats, Indices
from ....solver.rod import given as rod
from ....solver.rod.settling import solve_spans
from ....solver.solution import Solution
from ...data import limits, modes, table
from ...sources import joints
from ..description import Description, Material
from ..elastic.problem import (
    ElasticProblem,
    arguments,
    for_strands,
    loads_at_rest,
    pulleys_of,
)
from ..problem import Drawing, end_to_end
from . import depths

# The solver's own, whatever is drawn. It puts them where the cable bends.
SEGMENTS, PER_WEIGHT, MOST_SEGMENTS = 64, 16, 256


class RunningProblem(ElasticProblem):
    """Spans that may run on into each other."""

    def __init__(self, given: Description) -> None:
        super().__init__(given)
        self._following = joints.following(given.spans)
        self._leads = given.spans.leads

    def key(self) -> bytes:
        leads = b"" if self._leads is None else self._leads.tobytes()
        return super().key() + self._following.tobytes() + leads

    def leads(self) -> Floats:
        """Return (strands, 2): how far each is held straight at its ends."""
        if self._leads is None:
            return np.zeros((self.rows, 2))
        found = self._leads.repeat(self.rows // len(self._leads), axis=0)
        found[self.free_ends(), 1] = 0
        return found

    def following(self) -> Indices:
        """Return for each strand the one in which the rod goes on, or -1."""
        rows = joints.of_strands(self._following, self.rows // len(self._following))
        return np.where(self.free_ends(), -1, rows)

    @classmethod
    def describe(cls, solution: Solution, drawing: Drawing, segments: int) -> Drawing:
        places = np.broadcast_to(solution.places(segments), drawing.lines.shape[1:3])
        tension = solution.tension_on(places)
        details = {"ends": tension[:, [0, -1]], "on_floor": 0 * places[:, 0], "places": places}
        return drawing._replace(attributes={TENSION: tension}, details=details)

    def only(self, span: int, column: Floats) -> Self:
        part = super().only(span, column)
        part._following = np.array([-1])
        part._leads = None if self._leads is None else self._leads[[span]]
        return part


class RodProblem(RunningProblem):
    """A stiff cable in open air."""

    earlier: Rods | None = None
    """Its rest on the frame before, which it keeps to where it has several."""

    def __init__(self, given: Description) -> None:
        super().__init__(given)
        if self.rows > limits.MAX_STIFF_SPANS:
            raise limits.TooLarge(
                f"A stiff cable can have {limits.MAX_STIFF_SPANS:,} spans, counting each strand, "
                f"and this has {self.rows:,}"
            )
        spans, count, self.bending_length = given.spans, given.table.shape[1], given.bending_length
        self._holds = np.zeros((count, 5, 3))
        """The tangents at both ends, the normals, and the side."""
        if spans.directions is not None:
            self._holds[:, :2] = spans.directions * ((1,), (-1,))
            self._holds[:, 2:4], self._holds[:, 4] = spans.normals, spans.sides
        self.is_off_target = False
        """Once it is solved: whether a sag or a height could not be met."""

    def key(self) -> bytes:
        return super().key() + struct.pack("<d", self.bending_length)

    def batch_key(self) -> Hashable:
        has_depths = bool(np.isin(self.given.table[table.MODE], depths.MODES).any())
        return super().batch_key(), has_depths, self.earlier is None, bool(self.leads().any())

    @classmethod
    def solve(cls, problems: Sequence[Self]) -> Rods:
        numbers, status = arguments(problems)
        starts, ends, is_free = numbers["start"], numbers["end"], numbers["free_end"]
        down = np.tile(-table.up_of(problems[0].given.gravity), (len(starts), 1))
        holds = np.concatenate([p._holds.repeat(p.rows // len(p._holds), 0) for p in problems])
        sides = holds[:, 4]
        codes = np.concatenate([problem.strands[table.MODE] for problem in problems])
        given = rod.Given(
            starts,
            ends,
            numbers["rest_length"] * (1 + numbers["thermal_strain"]),
            for_strands(problems, [problem.bending_length for problem in problems]),
            numbers["weight"],
            down,
            numbers["side_load"],
            *loads_at_rest(problems, numbers).transpose(0, 2, 1),
            is_free=is_free,
            tangents=holds[:, :2],
            normals=holds[:, 2:4],
            side=np.where(
                sides.any(axis=1, keepdims=True), sides, rod.left_of(ends - starts, down)
            ),
            following=end_to_end([problem.following() for problem in problems], problems),
            slides=pulleys_of(problems, is_free) >= 0,
            leads=np.concatenate([problem.leads() for problem in problems]),
            may_grow=codes != modes.CODES["LENGTH"],
        )
        segments = min(SEGMENTS + PER_WEIGHT * problems[0].slots, MOST_SEGMENTS)
        is_off = np.zeros(len(codes), bool)
        if np.isin(codes, depths.MODES).any():
            bare = given._replace(length=numbers["rest_length"], side_load=0 * down)
            lengths, is_off = depths.lengths_for(
                bare._replace(forces=0 * given.forces), codes, status, segments
            )
            given = given._replace(length=lengths * (1 + numbers["thermal_strain"]))
        for problem, off in zip(
            problems, np.split(is_off, np.cumsum([p.rows for p in problems])), strict=False
        ):
            problem.is_off_target = bool(off.any())
        return solve_spans(given, status, segments, [p.earlier for p in problems if p.earlier])

    def figures(self, drawing: Drawing) -> dict[str, object]:
        if (is_unsolved := drawing.readouts.status == Status.UNSOLVED).any():
            raise CatenaryError(
                f"Span {is_unsolved.argmax() // self.lines} does not come to rest, so the cable "
                "keeps its last shape. Give it more slack, or less stiffness"
            )
        return super().figures(drawing) | ({"is_off_target": True} if self.is_off_target else {})

    def only(self, span: int, column: Floats) -> Self:
        part = super().only(span, column)
        part._holds = self._holds[[span]]
        return part

    def measures(self) -> modes.Measures:
        """Those of the bare cable at its reference temperature, as for one that stretches."""
        weight = self.material.bare_weight
        calm = self.around._replace(wind=(0, 0, 0), loads=(), free_end=False)
        bending_length = self.bending_length * (self.material.weight / weight) ** (1 / 3)
        given = self.given._replace(spans=self.given.spans._replace(slides=None, directions=None))
        material = Material(weight, weight, np.inf, 0)
        bare = RodProblem(
            given._replace(material=material, around=calm, bending_length=bending_length)
        )
        bare._holds, bare._following = self._holds, self._following  # It may be one span of many.
        bare._leads = self._leads
        rods, columns = RodProblem.solve([bare]), given.table.copy()
        columns[table.MODE], columns[table.VALUE] = modes.CODES["LENGTH"], rods.length
        limp = modes.measures_of(table.solve(columns, given.gravity))
        return limp._replace(sag=rods.sag, lowest_point=rods.lowest_point)
