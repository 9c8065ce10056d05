"""A cable with stretch, weather, weights and a floor, as numbers."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ....solver import Cables, solve_elastic
from ....solver.arrays import Flags, Floats, Indices
from ....solver.elastic import stringing
from ....solver.solution import Solution, unit
from ....styles.style import OuterRadius
from ...data import modes, table
from ..model import Drawing, Given, Problem
from . import cutting
from .physics import Material, with_tensions


class Load(NamedTuple):
    span: int
    place: float
    force: float
    slides: bool


class Surroundings(NamedTuple):
    wind: tuple[float, ...]
    """The force on one unit of cable that lies square to it."""
    floor: float
    lift: OuterRadius
    free_end: bool
    seed: int
    loads: tuple[Load, ...]
    terrain: tuple[str, float]


class ElasticProblem(Problem):
    def __init__(self, given: Given, material: Material, around: Surroundings) -> None:
        super().__init__(given)
        self.material, self.around, self.floor = material, around, around.floor + sum(around.lift)
        self.slots = max(Counter(load.span for load in around.loads).values(), default=0)
        """The most weights in one span."""
        self.rest_places: list[tuple[int, float]] = []
        """Once it is solved: each weight's row, and its place along that."""

    def key(self) -> bytes:
        return repr((self.material, self.around)).encode()

    def batch_key(self) -> Hashable:
        return self.given.gravity, self.slots

    @classmethod
    def solve(cls, problems: Sequence[Self]) -> Cables:
        def each(values: ArrayLike) -> Floats:
            return np.repeat(np.array(values, float), counts, axis=0)

        gravity, counts = problems[0].given.gravity, [problem.rows for problem in problems]
        columns, up = np.concatenate([p.strands for p in problems], axis=1), table.up_of(gravity)
        starts, ends = columns[table.START].T, columns[table.END].T
        bare_weight, weight, stiffness, strain = each([p.material for p in problems]).T
        lengths, status = cutting.rest_lengths(columns, gravity, bare_weight, stiffness)
        firsts = np.cumsum(counts) - counts
        is_free = np.concatenate([p._free_ends() for p in problems])
        along, wind = unit(ends - starts), each([p.around.wind for p in problems])
        along[is_free] = up
        given = {
            "start": starts,
            "end": ends,
            "rest_length": lengths,
            "weight": weight,
            "stiffness": stiffness,
            "thermal_strain": strain,
            "side_load": wind - along * (along * wind).sum(axis=1, keepdims=True),
            "free_end": is_free,
            "seed": each([p.around.seed % 9973 * 7.31 for p in problems] - firsts)
            + range(len(starts)),
        }
        places, forces = _loads_at_rest(problems, firsts.tolist(), given)

        # The cable rests on its side, but may be held by an anchor on the floor itself.
        floor = each([p.around.floor for p in problems])
        scaled, fixed = each([p.around.lift for p in problems]).T
        for problem, first in zip(problems, firsts, strict=True):
            if problem.radius_scale is not None:
                scaled[first : first + problem.rows] *= problem.radius_scale
        lower = np.minimum(starts @ up, np.where(is_free, np.inf, ends @ up))
        is_above = lower >= floor - 1e-6 * (1 + np.abs(floor))
        given["floor"] = np.where(is_above, np.minimum(floor + scaled + fixed, lower), floor)
        cables = solve_elastic(
            **given, loads=zip(places, forces, strict=True), gravity=gravity, strict=False
        )
        cables.status = np.where((status != 0) & ~is_free, status, cables.status)
        return cables

    @classmethod
    def describe(cls, solution: Solution, drawing: Drawing, segments: int) -> Drawing:
        return with_tensions(solution, drawing, segments)

    def only(self, span: int, column: Floats) -> Self:
        part, strands = super().only(span, column), self.rows // self.given.table.shape[1]
        loads = tuple(load._replace(span=0) for load in self.around.loads if load.span == span)
        part.around = self.around._replace(loads=loads, free_end=self._free_ends()[span * strands])
        return part

    def measures(self) -> modes.Measures:
        columns, gravity = self.given.table, self.given.gravity
        weight, _, stiffness, _ = np.repeat([self.material], columns.shape[1], axis=0).T
        lengths, _ = cutting.rest_lengths(columns, gravity, weight, stiffness)
        bare = cutting.strung(columns, lengths, gravity, weight, stiffness)
        return modes.Measures(
            bare.chord, lengths, bare.sag, bare.lowest_point, bare.horizontal_tension / weight
        )

    def _free_ends(self) -> Flags:
        """Those strands from whose end no other starts. On a loop, the last."""
        if not self.around.free_end:
            return np.zeros(self.rows, bool)
        ends = (
            np.ascontiguousarray(self.strands[rows].T + 0.0) for rows in (table.END, table.START)
        )
        own, others = (points.view("V24")[:, 0] for points in ends)
        is_last = ~np.isin(own, others)
        is_last[-1] = True
        return is_last


def _loads_at_rest(
    problems: Sequence[ElasticProblem], firsts: list[int], given: dict[str, Any]
) -> Floats:
    """Return places and forces, each as (slots, rows). A span's weights take a slot each."""
    loads = np.zeros((2, problems[0].slots, len(given["start"])))
    cells, pulleys = [], dict[int, tuple[int, int]]()
    for problem, first in zip(problems, firsts, strict=True):
        strands, taken = problem.rows // problem.given.table.shape[1], Counter[int]()
        for span, place, force, slides in problem.around.loads:
            slot, row = taken[span], first + span * strands
            taken[span] += 1
            loads[:, slot, row : row + strands] = (place,), (force / strands,)
            cells.append((problem, first, slot, row))
            if slides and force:
                pulleys.setdefault(row, (slot, strands))
        problem.rest_places = []
    if pulleys:
        rows, (slots, _) = np.array(list(pulleys)), np.array(list(pulleys.values())).T

        def solve_at(places: Floats, some: Indices) -> Cables:
            loads[0, slots[some], rows[some]] = places
            # A pulley is the lowest point, so a floor can only stop it where it would have gone.
            spans = {name: value[rows[some]] for name, value in given.items()}
            pairs = zip(*loads[:, :, rows[some]], strict=True)
            return solve_elastic(
                **spans, loads=pairs, gravity=problems[0].given.gravity, strict=False
            )

        found = stringing.pulley_places(solve_at, loads[1, slots, rows])
        for (row, (slot, strands)), place in zip(pulleys.items(), found, strict=True):
            loads[0, slot, row : row + strands] = place
    for problem, first, slot, row in cells:
        problem.rest_places.append((row - first, loads.item(0, slot, row)))
    return loads
