"""The problem of a limp cable with stretch, weather, weights and a level floor."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ....solver import Cables, CatenaryError, Status, pulleys, solve_elastic
from ....solver.arrays import Flags, Floats, Indices, Statuses
from ....solver.elastic import stringing
from ....solver.lines import unit
from ....solver.roots import bracketed_root
from ....solver.solution import Solution
from ...data import limits, modes, table
from ...data.modes import CODES
from ..description import Description
from ..problem import Drawing, Problem, batch_indices
from .physics import with_tensions


class ElasticProblem(Problem):
    """Limp spans for the elastic catenary solver. Stiff and draped cables extend it."""

    def __init__(self, given: Description) -> None:
        super().__init__(given)
        material, around = given.material, given.around
        self.material, self.around, self.floor = material, around, around.floor + sum(around.lift)
        self.slots = max(Counter(load.span for load in around.loads).values(), default=0)
        """The greatest number of weights in one span."""
        if self.slots * self.rows > limits.MAX_POINTS // 10:
            raise CatenaryError(
                f"A cable of {self.rows:,} spans takes {limits.MAX_POINTS // 10 // self.rows:,} "
                f"weights in one span, not {self.slots:,}. Remove some"
            )
        self.rest_places = super().places_of_weights()
        """Each weight's strand and place. Solving updates those that roll."""

    def key(self) -> bytes:
        return repr((self.material, self.around)).encode()

    def batch_key(self) -> Hashable:
        return self.given.gravity, self.slots

    @classmethod
    def solve(cls, problems: Sequence[Self]) -> Solution:
        gravity, (given, status) = problems[0].given.gravity, elastic_arguments(problems)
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
        """Return the measures of the bare cable at its reference temperature."""
        columns, gravity = self.given.table, self.given.gravity
        weight, _, stiffness, _ = np.repeat([self.material], columns.shape[1], axis=0).T
        lengths, _ = rest_lengths(columns, gravity, weight, stiffness)
        bare = strung(columns, lengths, gravity, weight, stiffness)
        return modes.Measures(
            bare.chord, lengths, bare.sag, bare.lowest_point, bare.horizontal_tension / weight
        )


def elastic_arguments(problems: Sequence[Problem]) -> tuple[dict[str, Any], Statuses]:
    """Return the arguments of `solve_elastic` except loads and floor, and the status so far."""
    gravity, columns = problems[0].given.gravity, np.hstack([p.cut for p in problems])
    starts, ends = columns[table.START].T, columns[table.END].T
    bare_weight, weight, stiffness, strain = per_strand(
        problems, [p.given.material for p in problems]
    ).T
    lengths, status = rest_lengths(columns, gravity, bare_weight, stiffness)
    is_free = np.concatenate([problem.free_ends() for problem in problems])
    along = unit(ends - starts)
    wind = per_strand(problems, [p.given.around.wind for p in problems])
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
        "seed": per_strand(problems, seeds) + range(len(starts)),
    }
    return given, status


def floors_of(problems: Sequence[Problem], given: dict[str, Any]) -> Floats:
    """Return the height at which each centre line lies on its floor.

    That is one radius above the floor, unless an anchor holds the line lower.
    """
    floor = per_strand(problems, [problem.given.around.floor for problem in problems])
    radii = np.concatenate([problem.radii for problem in problems])
    up = table.up_of(problems[0].given.gravity)
    lower = np.minimum(given["start"] @ up, np.where(given["free_end"], np.inf, given["end"] @ up))
    is_above = lower >= floor - 1e-6 * (1 + np.abs(floor))
    return np.where(is_above, np.minimum(floor + radii, lower), floor)


def side_load(wind: Floats, along: Floats) -> Floats:
    """Return the wind's force per unit length on chords with the directions `along`.

    It goes by the square of the sine of the angle between the two, as in line design.
    """
    square = wind - along * (along * wind).sum(axis=1, keepdims=True)
    return square * np.linalg.norm(np.cross(along, unit(wind)), axis=1, keepdims=True)


def per_strand(problems: Sequence[Problem], values: ArrayLike) -> Floats:
    """Repeat each problem's value for its strands."""
    return np.repeat(np.array(values, float), [problem.rows for problem in problems], axis=0)


def pulleys_of(problems: Sequence[Problem], is_free: Flags) -> Indices:
    """Return for each strand the next one that it slides into, or -1.

    Nothing slides beside a free end, which would run out.
    """
    following = batch_indices([problem.pulleys() for problem in problems], problems)
    return np.where(is_free | is_free[following], -1, following)


def _firsts(problems: Sequence[Problem]) -> Indices:
    """Return the row at which each problem's strands start in a batch."""
    return np.cumsum([0] + [problem.rows for problem in problems[:-1]])


def loads_at_rest(problems: Sequence[ElasticProblem], given: dict[str, Any]) -> Floats:
    """Return the weights' places and forces as (2, slots, rows), solving for those that roll.

    Each weight of a span takes one slot. It also sets each problem's `rest_places`.
    """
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


def rest_lengths(
    columns: Floats, gravity: table.Gravity, weight: Floats, stiffness: Floats
) -> tuple[Floats, NDArray[np.uint8]]:
    """Return the unstretched length and the status for each column of a table.

    It is the length at which the bare cable meets its shape input at the reference temperature.
    """
    rigid, up, codes = table.solve(columns, gravity), table.up_of(gravity), columns[table.MODE]
    lengths, status = table.lengths_to_cut(columns, rigid)
    strain = np.where(
        (codes == CODES["FACTOR"]) | (codes == CODES["LENGTH"]), 0, weight / stiffness
    )
    chords = (columns[table.END] - columns[table.START]).T
    cut = stringing.unstretched(chords, up, lengths, rigid.parameter, strain)

    # At the rigid cable's tension a stretched one is lighter, and so hangs a little higher.
    is_sag = codes == CODES["SAG"]
    rows = np.flatnonzero((is_sag | (codes == CODES["LOWEST"])) & (strain > 0) & (rigid.sag > 0))

    def too_deep(lengths: Floats, some: Indices) -> Floats:
        at = rows[some]
        cables = strung(columns[:, at], lengths, gravity, weight[at], stiffness[at])
        lower = (rigid.lowest_point[at] - cables.lowest_point) @ up
        return np.where(is_sag[at], cables.sag - rigid.sag[at], lower) / rigid.sag[at]

    if len(rows):
        cut[rows] = bracketed_root(too_deep, cut[rows], rigid.length[rows], 1e-10)
    return cut, status


def strung(
    columns: Floats, lengths: Floats, gravity: table.Gravity, weight: Floats, stiffness: Floats
) -> Cables:
    """Solve the bare cable at its reference temperature."""
    ends = columns[table.START].T, columns[table.END].T
    return solve_elastic(
        *ends,
        rest_length=lengths,
        weight=weight,
        stiffness=stiffness,
        gravity=gravity,
        strict=False,
    )
