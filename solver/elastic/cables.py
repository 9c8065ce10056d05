"""The result of an elastic solve, and the bends in which its spare length lies on the floor."""

from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ..arrays import Flags, Floats, Indices, Statuses
from ..catenary.drawing import MAX_TURN
from ..lines import unit
from ..roots import bracketed_root
from ..solution import SAME_PLACE, Solution, interpolate, nearest_whole
from .pieces import dot
from .problem import FIRST, LAST, LoadedSpans, Partition

# The points that are worked out at once, so that the work arrays stay in the processor's cache.
BLOCK_POINTS = 50_000
# The distances from a tight bend at which points are drawn, in its radius.
_AROUND_BEND = np.array((0.35, 0.9, 2.2))

# The bends in which a span's spare length lies.
BENDS = 5
_FULL_SWING = 2.4049  # Just past J₀'s first zero.
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(24)


class Equilibrium(NamedTuple):
    """The solver's raw result, with a row for each span."""

    problem: LoadedSpans
    state: Floats
    axes: Floats
    """(spans, 3, 3): each span's x, y and z in the world."""
    rest_length: Floats
    spare: Floats
    """The length on the floor that cannot lie straight."""
    seeds: Floats
    straight: Flags


class Cables(Solution):
    """Solved spans that may stretch. Places along one are fractions of its rest length."""

    def __init__(
        self,
        starts: Floats,
        ends: Floats,
        status: Statuses,
        shape: tuple[int, ...],
        found: Equilibrium,
    ) -> None:
        super().__init__(starts, ends, status, shape)
        self._found, self._problem = found, found.problem
        self._kept_places: dict[int, Floats] = {}
        self._contact = found.problem.contact(found.state)

    @cached_property
    def _partition(self) -> Partition:
        return self._problem.partition(self._found.state)

    @cached_property
    def rest_length(self) -> Floats:
        """The length of each span as it was cut."""
        return self._shaped(self._found.rest_length)

    @cached_property
    def length(self) -> Floats:
        """The length as it hangs, with its stretch and its thermal strain."""
        grown = (
            self._problem.natural
            + self._problem.compliance * self._partition.pieces.pull().sum(axis=1)
        )
        return self._shaped(np.where(self._found.straight, np.reshape(self.chord, -1), grown))

    @cached_property
    def length_on_floor(self) -> Floats:
        """How much of the rest length lies on the floor."""
        return self._shaped(np.diff(self._contact)[:, 0] * self._found.rest_length)

    @cached_property
    def horizontal_tension(self) -> Floats:
        """The part of the tension that is perpendicular to the even load, at the start."""
        first, along = self._end_tensions[0], unit(self._problem.load)
        return self._force(first - dot(first, along)[:, None] * along)

    @cached_property
    def start_tension(self) -> Floats:
        """The force on the start anchor."""
        return self._force(self._end_tensions[0])

    @cached_property
    def end_tension(self) -> Floats:
        """The force on the end anchor."""
        return self._force(self._end_tensions[1])

    @cached_property
    def sag(self) -> Floats:
        """The greatest distance from the chord, along the even load."""
        chord, up = self._problem.chord, unit(self._problem.load)
        rise = dot(chord, up)[:, None]
        level = chord - rise * up
        run = np.linalg.norm(level, axis=1, keepdims=True)
        is_plumb = run <= 1e-12 * self._problem.natural[:, None]
        upward = up - unit(level) * np.where(is_plumb, 0, rise / np.maximum(run, 1e-100))
        places = self._problem.turning_places(self._partition, upward)
        heights = np.einsum("spi,si->sp", self._local(places), upward).min(axis=1)
        sag = np.where(is_plumb, np.minimum(rise, 0), 0)[:, 0] - heights
        return self._shaped(np.maximum(sag, 0))

    @cached_property
    def lowest_point(self) -> Floats:
        return self._shaped(self.points_on(self._lowest_place)[:, 0])

    def take(self, rows: slice) -> Self:
        parts = self._problem.take(rows), *(each[rows] for each in self._found[1:])
        found = Equilibrium._make(parts)
        starts = self._starts[rows]
        return type(self)(starts, self._ends[rows], self.status[rows], (len(starts),), found)

    def tension_on(self, places: Floats) -> Floats:
        pulls = self._problem.parts_up_to(self._partition, places)[1].t1
        return np.where(self._found.straight[:, None], np.inf, pulls)

    @cached_property
    def _end_tensions(self) -> tuple[Floats, Floats]:
        state, problem = self._found.state, self._problem
        first = state[:, [0, 1, FIRST]] * (1, 1, -1)
        last = first + problem.load
        last[:, 2] = problem.whole_weight - state[:, LAST]
        return first, last

    def _force(self, vectors: Floats) -> Floats:
        sizes = np.linalg.norm(vectors, axis=1)
        sizes[sizes < 1e-30 * np.abs(self._problem.whole_weight)] = 0
        return self._shaped(np.where(self._found.straight, np.inf, sizes))

    @cached_property
    def _lowest_place(self) -> Floats:
        up = np.tile((0.0, 0, 1), (len(self._starts), 1))
        places = self._problem.turning_places(self._partition, up)
        heights = self._local(places)[..., 2]
        # Of places that are level but for rounding, the first.
        level = heights.min(axis=1) + 1e-12 * self._problem.natural
        return np.where(heights <= level[:, None], places, 1).min(axis=1, keepdims=True)

    def _points(self, fractions: Floats) -> Floats:
        offsets = self._local(fractions) @ self._found.axes
        return self._starts[:, None] + offsets[..., : self._starts.shape[1]]

    def _local(self, fractions: Floats) -> Floats:
        """Return the points at some places, from each span's start and in its own frame."""
        fractions = np.broadcast_to(fractions, (len(self._starts), fractions.shape[1]))
        offsets = np.empty((*fractions.shape, 3))
        block = max(BLOCK_POINTS // max(fractions.shape[1], 1), 1)
        for first in range(0, len(fractions), block):
            rows = slice(first, first + block)
            offsets[rows] = self._local_block(rows, fractions[rows])
        return offsets

    def _local_block(self, rows: slice, fractions: Floats) -> Floats:
        found, problem = self._found, self._problem.take(rows)
        is_whole = len(problem.compliance) == len(self._starts)
        partition = self._partition if is_whole else problem.partition(found.state[rows])
        offsets = problem.offsets(partition, fractions)
        if len(slack := np.flatnonzero(found.spare[rows])):
            first, last = self._contact[rows][slack].T
            length = problem.natural[slack] * (last - first)
            shares = np.clip((fractions[slack] - first[:, None]) / (last - first)[:, None], 0, 1)
            advance = 1 - found.spare[rows][slack] / length
            bends = meander(advance, found.seeds[rows][slack], shares)
            bends[..., 0] -= shares
            offsets[slack, :, :2] += bends * length[:, None, None]
        straight = found.straight[rows]
        offsets[straight] = fractions[straight, :, None] * problem.chord[straight, None]
        return offsets

    def places(self, segments: int) -> Floats:
        if segments not in self._kept_places:
            self._kept_places[segments] = self._choose_places(segments)
        return self._kept_places[segments]

    def _choose_places(self, segments: int) -> Floats:
        """Return even places between fixed ones: each weight, and a few round a tight bend."""
        problem, (first, last) = self._problem, self._contact.T
        knots = [problem.places * (problem.forces != 0)]
        radius = np.hypot(*self._found.state[:, :2].T) / np.linalg.norm(problem.load, axis=1)
        lies, lowest = last > 0, self._lowest_place[:, 0]
        is_tight = (radius * segments * MAX_TURN < 1) & ~self._found.straight
        if is_tight.any() and segments >= 16 + problem.places.shape[1]:
            steps = radius[:, None] * _AROUND_BEND
            is_apart = (steps > 1e-4) & (steps * segments < 1)
            is_used = is_tight[:, None] & np.insert(is_apart, 0, True, axis=1)
            steps = np.insert(steps, 0, 0, axis=1)
            for place, side in ((first, -1), (last, 1)):
                around = np.where(lies, place, lowest)[:, None] + side * steps
                knots.append(np.clip(around, 0, 1) * is_used)
        knots.append(np.tile((0.0, 1), (len(first), 1)))
        known = np.sort(np.concatenate(knots, axis=1), axis=1)
        taken = np.cumsum(np.diff(known, axis=1, prepend=0) > SAME_PLACE, axis=1)
        left = segments - taken[:, -1:]
        numbers = np.where(left >= 0, taken + nearest_whole(known * left), known * segments)
        places = interpolate(np.arange(segments + 1)[None] / segments, numbers / segments, known)
        places[:, 0], places[:, -1] = 0, 1
        return places


def meander(advance: Floats, seeds: Floats, shares: Floats) -> Floats:
    """Return (spans, count, 2) points on a meander of length 1 whose ends are `advance` apart.

    Each bend's heading swings like a cosine. It advances by J₀(swing) of its length and returns to
    the axis, so any seeded lengths of bend give the right length and the right end.
    """
    ones = np.ones(len(advance))

    def too_curly(swing: Floats, rows: Indices) -> Floats:
        return advance[rows] - _along_bend(swing, ones[rows])[:, 0]

    swing = bracketed_root(too_curly, 0 * ones, _FULL_SWING * ones, 1e-15)
    chance = np.sin(seeds[:, None] * 12.9898 + np.arange(1, BENDS + 2) * 78.233) * 43758.5453 % 1
    lengths = 0.4 + chance[:, 1:]
    lengths /= lengths.sum(axis=1, keepdims=True)
    starts = np.cumsum(lengths, axis=1) - lengths
    number = (shares[..., None] > starts[:, None, 1:]).sum(axis=2)
    start, length = (np.take_along_axis(each, number, axis=1) for each in (starts, lengths))
    found = _along_bend(swing[:, None], (shares - start) / length) * length[..., None]
    found[..., 0] += start * advance[:, None]
    found[..., 1] *= np.where((number % 2 == 0) == (chance[:, :1] < 0.5), 1, -1)
    return found


def _along_bend(swing: Floats, share: Floats) -> Floats:
    """Integrate the heading over a fraction of one bend of length 1, by Gauss's rule."""
    heading = swing[..., None] * np.cos(np.pi * share[..., None] * (_NODES + 1) / 2)
    steps = np.stack((np.cos(heading) @ _WEIGHTS, np.sin(heading) @ _WEIGHTS), axis=-1)
    return steps * share[..., None] / 2
