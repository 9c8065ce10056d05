"""Solve spans that stretch, carry weights and lie on a floor."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import LARGEST, SMALLEST, Flags, Floats, span_error
from ..errors import Status
from . import even, inputs, newton, planar
from .cables import Cables, Equilibrium
from .pieces import dot
from .problem import FIRST, LAST, LYING, LoadedSpans, X, state_of

# A span that ends further than this fraction of its size from its anchor is unsolved.
MAX_RESIDUAL = 1e-6
# The least weight of a cable, as a fraction of its loads. With less, rounding would shape it.
LIGHTEST = 1e-9
# How much of a free end's length on the floor lies out straight.
LAID_OUT = 0.75
_RANGES = {
    "rest_length": (0, LARGEST),
    "weight": (SMALLEST, LARGEST),
    "stiffness": (SMALLEST, math.inf),
    "thermal_strain": (-0.999, 1e6),
    "floor": (-math.inf, LARGEST),
    "fraction": (0, 1),
}


def solve_elastic(
    start: ArrayLike,
    end: ArrayLike,
    *,
    rest_length: ArrayLike,
    weight: ArrayLike,
    stiffness: ArrayLike = math.inf,
    thermal_strain: ArrayLike = 0,
    side_load: ArrayLike = (0, 0, 0),
    floor: ArrayLike | None = None,
    loads: Iterable[tuple[ArrayLike, ArrayLike]] = (),
    gravity: ArrayLike | None = None,
    free_end: ArrayLike = False,
    seed: ArrayLike = 0,
    strict: bool = True,
) -> Cables:
    """Hang a limp cable that stretches in step with its tension. Every array broadcasts.

    `weight` and `side_load` are forces per rest length, and `stiffness` is EA. `loads` are pairs of
    a fraction of the rest length and a force along gravity. `floor` is the height of a level floor
    without friction, on which spare length lies in bends that `seed` picks. With `free_end` the
    cable hangs from its start alone. `gravity` and `strict` are as for `solve`.
    """
    numbers = {"rest_length": rest_length, "weight": weight, "stiffness": stiffness}
    numbers |= {"thermal_strain": thermal_strain, "floor": -math.inf if floor is None else floor}
    numbers |= {"seed": seed, "free_end": np.asarray(free_end, bool) * 1}
    numbers |= inputs.named_loads(loads)
    vectors = {"start": start, "end": end, "side_load": side_load, "gravity": gravity}
    given = inputs.read(vectors, numbers)
    status, causes = inputs.validate(given.numbers, _RANGES)
    starts, ends = given.vectors["start"], given.vectors["end"].copy()
    axes = inputs.frames(ends - starts, -given.vectors["gravity"])
    problem = _problem(given, axes)

    is_free = (given.numbers["free_end"] != 0) & (status == 0)
    dangling = _let_go(problem, is_free)
    ends[is_free] = (starts + np.einsum("si,sij->sj", problem.chord, axes))[is_free]
    chord = np.sqrt(dot(problem.chord, problem.chord))
    size = problem.natural + chord + 1e-3 * np.sqrt(dot(starts, starts))
    below = np.minimum(problem.height, problem.height + problem.chord[:, 2]) < -1e-12 * size
    straight = (problem.compliance == 0) & (chord >= problem.natural * (1 - 2e-16)) & ~dangling
    status[(status == 0) & straight & (chord > problem.natural + 4e-16 * size)] = Status.TOO_SHORT
    status[(status == 0) & below] = Status.BELOW_FLOOR
    np.maximum(problem.height, 0, out=problem.height)
    straight |= (status != 0) | (given.numbers["rest_length"] == 0)

    state, spare = _dangling_state(problem), np.zeros(len(status))
    if len(rows := np.flatnonzero(~(straight | dangling))):
        state[rows], spare[rows], closes = _hang(problem.take(rows))
        status[rows[~closes]] = Status.UNSOLVED
    straight |= status != 0
    state[straight], spare[straight] = 1, 0
    if strict and status.any():
        row = int(np.flatnonzero(status)[0])
        cause = _explain(Status(status[row]), problem.natural[row], chord[row], causes.get(row))
        raise span_error(row, given.shape, cause)
    rest, seeds = given.numbers["rest_length"], given.numbers["seed"]
    found = Equilibrium(problem, state, axes, rest, spare, seeds, straight)
    return Cables(starts[:, : given.axes], ends[:, : given.axes], status, given.shape, found)


def _problem(given: inputs.Inputs, axes: Floats) -> LoadedSpans:
    numbers, vectors = given.numbers, given.vectors
    rest = np.maximum(numbers["rest_length"], SMALLEST)
    chord = np.einsum("sij,sj->si", axes, vectors["end"] - vectors["start"])
    chord[:, 0], chord[:, 1] = np.maximum(chord[:, 0], 0), 0
    pairs = np.array([values for name, values in numbers.items() if name.startswith("load ")])
    places, forces = pairs.reshape(len(pairs) // 2, 2, len(rest)).transpose(1, 2, 0)
    order = np.argsort(places, axis=1, kind="stable")
    places, forces = (np.take_along_axis(each, order, axis=1) for each in (places, forces))

    load = -np.einsum("sij,sj->si", axes, vectors["side_load"])
    load[:, 2] += numbers["weight"]
    load *= rest[:, None]
    least = np.maximum(LIGHTEST * np.abs(forces).sum(axis=1), 1e-15 * numbers["weight"] * rest)
    load[:, 2] = np.where(np.sqrt(dot(load, load)) < least, least, load[:, 2])
    height = -np.einsum("si,si->s", vectors["start"], vectors["gravity"]) - numbers["floor"]
    natural = rest * (1 + numbers["thermal_strain"])
    return LoadedSpans(chord, natural, rest / numbers["stiffness"], load, places, forces, height)


def _dangling_state(problem: LoadedSpans) -> Floats:
    return state_of(-np.column_stack((problem.load[:, :2], problem.whole_weight)))


def _let_go(problem: LoadedSpans, is_free: Flags) -> Flags:
    """Set the chords of free ends to where they come to rest. Mark those that hang in the air."""
    dangling = is_free.copy()
    if is_free.any():
        part = problem.take(is_free)
        chord = part.reaches(part.partition(_dangling_state(part))).sum(axis=1)
        excess = np.maximum(-chord[:, 2] - part.height, 0)
        lands = excess > 0
        chord[lands, 2] = -part.height[lands]
        length = np.linalg.norm(chord[lands], axis=1)
        chord[lands, 0] += LAID_OUT * np.maximum(part.natural[lands] - length, 0)
        problem.chord[is_free], dangling[is_free] = chord, ~lands
    return dangling


def _hang(problem: LoadedSpans) -> tuple[Floats, Floats, Flags]:
    """Return the states, the spare lengths on the floor, and which spans are in equilibrium."""
    is_planar = ~problem.load[:, :2].any(axis=1) & (problem.chord[:, 1] == 0)
    size = problem.natural + np.sqrt(dot(problem.chord, problem.chord))
    smeared = problem.load.copy()
    smeared[:, 2] += np.abs(problem.forces).sum(axis=1) * np.where(smeared[:, 2] < 0, -1, 1)
    state = state_of(
        even.start_tension(problem.chord, smeared, problem.natural, problem.compliance)
    )
    if len(rows := np.flatnonzero(problem.forces.any(axis=1))):
        is_plumb = is_planar & (problem.chord[:, 0] <= 1e-12 * size)
        wide, missed = ~is_plumb[rows], np.ones(len(rows), bool)
        some = rows[wide]
        state[some], is_done = newton.refine(problem.take(some), state[some], False)
        missed[wide] = ~is_done
        if len(rows := rows[missed & is_planar[rows]]):
            state[rows] = planar.hang_free(problem.take(rows))

    spare, closes = np.zeros(len(size)), np.ones(len(size), bool)
    near = np.flatnonzero(np.isfinite(problem.height))
    depth = -_lowest(problem.take(near), state[near]) - problem.height[near] if len(near) else near
    if len(rows := near[depth > 1e-14 * size[near]]):
        closes[rows] = (problem.forces[rows] >= 0).all(axis=1) & (problem.load[rows, 2] > 0)
        rows = rows[closes[rows]]
        state[rows], spare[rows] = _lay(problem.take(rows), state[rows], is_planar[rows])
        sunk = -_lowest(problem.take(rows), state[rows]) - problem.height[rows]
        closes[rows] = np.abs(sunk) <= MAX_RESIDUAL * size[rows]
    residual = problem.residual(state)
    residual[:, 0] -= spare
    size += problem.compliance * np.abs(problem.whole_weight)
    return state, spare, closes & (dot(residual, residual) <= (MAX_RESIDUAL * size) ** 2)


def _lowest(problem: LoadedSpans, state: Floats) -> Floats:
    partition = problem.partition(state)
    places = problem.turning_places(partition, np.tile((0.0, 0, 1), (len(state), 1)))
    return problem.offsets(partition, places)[..., 2].min(axis=1)


def _lay(problem: LoadedSpans, free: Floats, is_planar: Flags) -> tuple[Floats, Floats]:
    """Return the states of spans that reach the floor, and their spare lengths on it."""
    calm = problem._replace(load=problem.load * (0, 0, 1))
    upper = free.copy()
    upper[:, X] = np.hypot(*free[:, :2].T) + np.hypot(*problem.load[:, :2].T)
    state = planar.lay_on_floor(calm, upper)
    lying = (calm.partition(state).part == LYING).any(axis=1)
    is_slack = is_planar & lying & (state[:, X] < 1e-35 * problem.whole_weight)
    spare = np.where(is_slack, np.maximum(calm.residual(state)[:, 0], 0), 0)
    if len(rows := np.flatnonzero(~is_planar)):
        guess = state[rows]
        guess[:, :2] += (0.05, 0) * np.abs(problem.load[rows, :2]).sum(axis=1, keepdims=True)
        guess[:, :2] -= problem.load[rows, :2] / 2
        least = guess[:, FIRST] + 1e-9 * problem.whole_weight[rows]
        guess[:, LAST] = np.maximum(guess[:, LAST], least)
        state[rows] = newton.refine(problem.take(rows), guess, on_floor=True)[0]
    return state, spare


def _explain(status: Status, natural: float, chord: float, invalid: str | None) -> str:
    if status == Status.TOO_SHORT:
        return f"length {natural:.12g} is too short for anchors {chord:.12g} apart"
    if status == Status.BELOW_FLOOR:
        return "an anchor is below the floor"
    return invalid or "no equilibrium was found. On a floor, no load may point upward"
