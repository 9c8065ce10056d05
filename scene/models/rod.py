"""The problem of a stiff cable in open air, solved as an elastic rod."""

import struct
from collections.abc import Hashable, Sequence
from typing import Self

import numpy as np

from ...saved_format import TENSION
from ...solver import CatenaryError, Rods, Status, solve
from ...solver.arrays import Flags, Floats, Indices, Statuses
from ...solver.lines import left_of
from ...solver.rod.given import StiffSpans
from ...solver.rod.settling import solve_spans
from ...solver.solution import Solution
from ..data import limits, modes, table
from ..data.modes import CODES
from ..sources import joints
from .description import Description, Material
from .elastic.problem import (
    ElasticProblem,
    elastic_arguments,
    loads_at_rest,
    per_strand,
    pulleys_of,
)
from .problem import Drawing, batch_indices

# The solver's segments in each span, however many are drawn. It puts them where the cable bends.
SEGMENTS = 64
# More segments for each weight in a span, since each makes a bend.
PER_WEIGHT = 16
# The limit on their sum, which bounds the cost of a span.
MOST_SEGMENTS = 256


class RunningProblem(ElasticProblem):
    """The base of problems whose spans may continue through their anchors as one rod."""

    def __init__(self, given: Description) -> None:
        super().__init__(given)
        self._following = joints.following(given.spans)
        self._leads = given.spans.leads

    def key(self) -> bytes:
        leads = b"" if self._leads is None else self._leads.tobytes()
        return super().key() + self._following.tobytes() + leads

    def leads(self) -> Floats:
        """Return (strands, 2): the length for which each end is held straight, as in a plug."""
        if self._leads is None:
            return np.zeros((self.rows, 2))
        found = self._leads.repeat(self.rows // len(self._leads), axis=0)
        found[self.free_ends(), 1] = 0
        return found

    def following(self) -> Indices:
        """Return for each strand the one that continues it, or -1."""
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
    """The rest on the frame before. Where there are several rests, the solver stays near this."""

    def __init__(self, given: Description) -> None:
        super().__init__(given)
        if self.rows > limits.MAX_STIFF_SPANS:
            raise limits.TooLarge(
                f"A stiff cable can have {limits.MAX_STIFF_SPANS:,} spans, counting each strand, "
                f"and this has {self.rows:,}. Split it, or set Stiffness to 0"
            )
        spans, count, self.bending_length = given.spans, given.table.shape[1], given.bending_length
        self._clamps = np.zeros((count, 5, 3))
        """(spans, 5, 3): the tangents at both ends, the two normals, and the side to buckle to."""
        if spans.directions is not None:
            self._clamps[:, :2] = spans.directions * ((1,), (-1,))
            self._clamps[:, 2:4], self._clamps[:, 4] = spans.normals, spans.sides
        self.is_off_target = False
        """Whether the last solve could not meet a Sag or a Lowest Height."""

    def key(self) -> bytes:
        return super().key() + struct.pack("<d", self.bending_length)

    def batch_key(self) -> Hashable:
        has_depths = bool(np.isin(self.given.table[table.MODE], DEPTH_MODES).any())
        return super().batch_key(), has_depths, self.earlier is None, bool(self.leads().any())

    @classmethod
    def solve(cls, problems: Sequence[Self]) -> Rods:
        numbers, status = elastic_arguments(problems)
        starts, ends, is_free = numbers["start"], numbers["end"], numbers["free_end"]
        down = np.tile(-table.up_of(problems[0].given.gravity), (len(starts), 1))
        clamps = np.concatenate([p._clamps.repeat(p.rows // len(p._clamps), 0) for p in problems])
        sides = clamps[:, 4]
        codes = np.concatenate([problem.strands[table.MODE] for problem in problems])
        given = StiffSpans(
            starts,
            ends,
            numbers["rest_length"] * (1 + numbers["thermal_strain"]),
            per_strand(problems, [problem.bending_length for problem in problems]),
            numbers["weight"],
            down,
            numbers["side_load"],
            *loads_at_rest(problems, numbers).transpose(0, 2, 1),
            is_free=is_free,
            tangents=clamps[:, :2],
            normals=clamps[:, 2:4],
            side=np.where(sides.any(axis=1, keepdims=True), sides, left_of(ends - starts, down)),
            following=batch_indices([problem.following() for problem in problems], problems),
            slides=pulleys_of(problems, is_free) >= 0,
            leads=np.concatenate([problem.leads() for problem in problems]),
            may_grow=codes != modes.CODES["LENGTH"],
        )
        segments = min(SEGMENTS + PER_WEIGHT * problems[0].slots, MOST_SEGMENTS)
        is_off = np.zeros(len(codes), bool)
        if np.isin(codes, DEPTH_MODES).any():
            bare = given._replace(length=numbers["rest_length"], side_load=0 * down)
            lengths, is_off = lengths_for(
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
                "keeps its last shape. Give it more slack, or less Stiffness"
            )
        return super().figures(drawing) | ({"is_off_target": True} if self.is_off_target else {})

    def only(self, span: int, column: Floats) -> Self:
        part = super().only(span, column)
        part._clamps = self._clamps[[span]]
        return part

    def measures(self) -> modes.Measures:
        """Return the measures of the bare rod at its reference temperature, with no loads."""
        weight = self.material.bare_weight
        calm = self.around._replace(wind=(0, 0, 0), loads=(), free_end=False)
        bending_length = self.bending_length * (self.material.weight / weight) ** (1 / 3)
        given = self.given._replace(spans=self.given.spans._replace(slides=None, directions=None))
        material = Material(weight, weight, np.inf, 0)
        bare = RodProblem(
            given._replace(material=material, around=calm, bending_length=bending_length)
        )
        bare._clamps, bare._following = self._clamps, self._following  # It may be one span of many.
        bare._leads = self._leads
        rods, columns = RodProblem.solve([bare]), given.table.copy()
        columns[table.MODE], columns[table.VALUE] = modes.CODES["LENGTH"], rods.length
        limp = modes.measures_of(table.solve(columns, given.gravity))
        return limp._replace(sag=rods.sag, lowest_point=rods.lowest_point)


# The modes in which `lengths_for` searches for a stiff span's length.
DEPTH_MODES = CODES["SAG"], CODES["LOWEST"]
# In wanted sags: the error at which that search stops.
MATCHED = 2e-5
# In wanted sags: the error above which the panel says that the search has failed.
MISSED = 1e-2
# Iterations of the search. Each solves the rods once.
MAX_TRIES = 30
# In wanted sags: the least sag of a limp cable whose length is tried.
LEAST_SAGS = 0.02
# The greatest such sag is this many wanted sags, plus `MOST_CHORDS` chords.
MOST_SAGS = 3
MOST_CHORDS = 1.5
# The greatest step in the logarithm of that sag: about a factor of two.
MOST_STEP = 0.7


def lengths_for(
    given: StiffSpans, codes: Floats, status: Statuses, segments: int
) -> tuple[Floats, Flags]:
    """Return the lengths at which stiff spans hang as low as limp ones, and flag the misses.

    Only spans in Sag or Lowest Height mode are matched. The search varies the sag of a limp cable
    of the same length.
    """
    ends, down = (given.starts, given.ends), given.down
    limp = solve(*ends, length=given.length, gravity=down, strict=False)
    is_matched = np.isin(codes, DEPTH_MODES) & (limp.sag > 0) & ~given.is_free
    wanted = np.where(is_matched, limp.sag, 1)
    given = given._replace(slides=np.zeros(len(codes), bool))

    def excess(lengths: Floats) -> Floats:
        rods = solve_spans(given._replace(length=lengths), status, segments)
        lower = ((rods.lowest_point - limp.lowest_point) * down).sum(axis=1)
        return np.where(codes == CODES["SAG"], rods.sag - limp.sag, lower) / wanted * is_matched

    # The secant method. Neighbours move each other's roots, so no bracket would hold.
    lengths, errors = given.length, excess(given.length)
    logs, slopes, reach = np.zeros(len(codes)), np.ones(len(codes)), np.full(len(codes), MOST_STEP)
    most = np.log(MOST_SAGS + MOST_CHORDS * limp.chord / wanted)
    for _ in range(MAX_TRIES):
        steps = (logs - (errors / slopes).clip(-reach, reach)).clip(np.log(LEAST_SAGS), most) - logs
        if not (is_moved := (np.abs(errors) > MATCHED) & (np.abs(steps) > 1e-9)).any():
            break
        logs = logs + steps * is_moved
        deeper = solve(*ends, sag=np.exp(logs) * wanted, gravity=down, strict=False)
        lengths, before = np.where(is_moved, deeper.length, lengths), errors
        errors = excess(lengths)
        slopes[is_moved] = np.maximum((errors - before)[is_moved] / steps[is_moved], 0.1)
        reach[errors * before < 0] /= 2
    is_missed = np.abs(errors) > MISSED
    return np.where(is_missed & (logs >= most - 1e-9), given.length, lengths), is_missed
