"""A cable with stretch, weather, weights and a floor, as numbers."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ....solver import Cables, CatenaryError, Status, pulleys, solve_elastic
from ....solver.arrays import Flags, Floats, Indices, Statuses
from ....solver.elastic import stringing
from ....solver.solution import Solution, unit
from ...data import limits, modes, table
from ..description import Description
from ..problem import Drawing, Problem, end_to_end
from . import cutting
from .physics import with_tensions


class ElasticProblem(Problem):
    def __init__(self, given: Description) -> None:
        super().__init__(given)
        material, around = given.material, given.around
        self.material, self.around, self.floor = material, around, around.floor + sum(around.lift)
        self.slots = max(Counter(load.span for load in around.loads).values(), default=0)
        """The most weights in one span."""
        if self.slots * self.rows > limits.MAX_POINTS // 10:
            raise CatenaryError("That is too many weights in one span, for a line of so many spans")
        self.rest_places = super().places_of_weights()

    def key(self) -> bytes:
        return repr((self.material, self.around)).encode()

    def batch_key(self) -> Hashable:
        return self.given.gravity, self.slots

    @classmethod
    def solve(cls, problems: Sequence[Self]) -> Solution:
        gravity, (given, status) = problems[0].given.gravity, arguments(problems)
        starts, ends, is_free = given["start"], given["end"], given["free_end"]
        floor, up = floors_of(problems, given), table.up_of(gravity)

        def hang(lengths: Floats, rows: Indices | slice = slice(None)) -> Cables:
            given["rest_length"][rows] = lengths
            loads = zip(*loads_at_rest(problems, given)[:, :, rows], strict=True)
            spans = {name: value[rows] for name, value in given.items()} | {"rest_length": lengths}
            return solve_elastic(
                **spans, floor=floor[rows], loads=loads, gravity=gravity, strict=False
            )

        lengths = given["rest_length"].copy()
        if ((following := pulleys_of(problems, is_free)) >= 0).any():
            lengths, is_found = pulleys.share(
                lengths,
                (ends - starts) / (1 + given["thermal_strain"][:, None]),
                up,
                following,
                lambda lengths, rows: hang(lengths, rows).tension_at(),
                1 / given["stiffness"],
            )
            status[~is_found] = Status.UNSOLVED
        cables = hang(lengths)
        cables.status = np.where(status != 0, status, cables.status)
        return cables

    @classmethod
    def describe(cls, solution: Solution, drawing: Drawing, segments: int) -> Drawing:
        return with_tensions(solution, drawing, segments)

    def places_of_weights(self) -> Sequence[tuple[int, float]]:
        return self.rest_places

    def only(self, span: int, column: Floats) -> Self:
        part, strands = super().only(span, column), self.rows // self.given.table.shape[1]
        loads = tuple(load._replace(span=0) for load in self.around.loads if load.span == span)
        part.around = self.around._replace(loads=loads, free_end=self.free_ends()[span * strands])
        part.given = part.given._replace(around=part.around)
        return part

    def measures(self) -> modes.Measures:
        columns, gravity = self.given.table, self.given.gravity
        weight, _, stiffness, _ = np.repeat([self.material], columns.shape[1], axis=0).T
        lengths, _ = cutting.rest_lengths(columns, gravity, weight, stiffness)
        bare = cutting.strung(columns, lengths, gravity, weight, stiffness)
        return modes.Measures(
            bare.chord, lengths, bare.sag, bare.lowest_point, bare.horizontal_tension / weight
        )


def arguments(problems: Sequence[Problem]) -> tuple[dict[str, Any], Statuses]:
    """Return the arrays for `solve_elastic` but the loads and the floor, and the status so far."""
    gravity, columns = problems[0].given.gravity, np.hstack([p.cut for p in problems])
    starts, ends = columns[table.START].T, columns[table.END].T
    bare_weight, weight, stiffness, strain = for_strands(
        problems, [p.given.material for p in problems]
    ).T
    lengths, status = cutting.rest_lengths(columns, gravity, bare_weight, stiffness)
    is_free = np.concatenate([problem.free_ends() for problem in problems])
    along, wind = (
        unit(ends - starts),
        for_strands(problems, [p.given.around.wind for p in problems]),
    )
    along[is_free], status[is_free] = table.up_of(gravity), 0
    seeds = [p.given.around.seed % 9973 * 7.31 for p in problems] - _firsts(problems)
    given = {
        "start": starts,
        "end": ends,
        "rest_length": lengths,
        "weight": weight,
        "stiffness": stiffness,
        "thermal_strain": strain,
        "side_load": side_load(wind, along),
        "free_end": is_free,
        "seed": for_strands(problems, seeds) + range(len(starts)),
    }
    return given, status


def floors_of(problems: Sequence[Problem], given: dict[str, Any]) -> Floats:
    """Return each centre line's floor. It rests on its side, unless an anchor holds it lower."""
    floor = for_strands(problems, [problem.given.around.floor for problem in problems])
    radii = np.concatenate([problem.radii for problem in problems])
    up = table.up_of(problems[0].given.gravity)
    lower = np.minimum(given["start"] @ up, np.where(given["free_end"], np.inf, given["end"] @ up))
    is_above = lower >= floor - 1e-6 * (1 + np.abs(floor))
    return np.where(is_above, np.minimum(floor + radii, lower), floor)


def side_load(wind: Floats, along: Floats) -> Floats:
    """Return the wind's push on chords. It goes by the square of the sine, as the pressure does."""
    square = wind - along * (along * wind).sum(axis=1, keepdims=True)
    return square * np.linalg.norm(np.cross(along, unit(wind)), axis=1, keepdims=True)


def for_strands(problems: Sequence[Problem], values: ArrayLike) -> Floats:
    """Repeat each problem's value for its strands."""
    return np.repeat(np.array(values, float), [problem.rows for problem in problems], axis=0)


def pulleys_of(problems: Sequence[Problem], is_free: Flags) -> Indices:
    """Return the strand with which each shares its length next. A free end would run out."""
    following = end_to_end([problem.pulleys() for problem in problems], problems)
    return np.where(is_free | is_free[following], -1, following)


def _firsts(problems: Sequence[Problem]) -> Indices:
    return np.cumsum([0] + [problem.rows for problem in problems[:-1]])


def loads_at_rest(problems: Sequence[ElasticProblem], given: dict[str, Any]) -> Floats:
    """Return places and forces, each as (slots, rows). A span's weights take a slot each."""
    loads = np.zeros((2, problems[0].slots, len(given["start"])))
    cells, sliders = [], dict[int, tuple[int, int]]()
    for problem, first in zip(problems, _firsts(problems).tolist(), strict=True):
        strands, taken = problem.rows // problem.given.table.shape[1], Counter[int]()
        for span, place, force, slides in problem.around.loads:
            slot, row = taken[span], first + span * strands
            taken[span] += 1
            loads[:, slot, row : row + strands] = (place,), (force / strands,)
            cells.append((problem, first, slot, row))
            if slides and force:
                sliders.setdefault(row, (slot, strands))
    if sliders:
        rows, (slots, _) = np.array(list(sliders)), np.array(list(sliders.values())).T

        def solve_at(places: Floats, some: Indices) -> Cables:
            loads[0, slots[some], rows[some]] = places
            # A pulley is the lowest point, so a floor can only stop it where it would have gone.
            spans = {name: value[rows[some]] for name, value in given.items()}
            pairs = zip(*loads[:, :, rows[some]], strict=True)
            return solve_elastic(
                **spans, loads=pairs, gravity=problems[0].given.gravity, strict=False
            )

        rolled = stringing.pulley_places(solve_at, loads[1, slots, rows])
        for (row, (slot, strands)), place in zip(sliders.items(), rolled, strict=True):
            loads[0, slot, row : row + strands] = place
    found = {problem: list[tuple[int, float]]() for problem in problems}
    for problem, first, slot, row in cells:
        found[problem].append((row - first, loads.item(0, slot, row)))
    for problem, places in found.items():
        problem.rest_places = places
    return loads
