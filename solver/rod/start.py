"""The initial guess for a stiff span: a catenary, with its bends eased and its ends turned.

It changes smoothly with the input. So does the rest that is reached from it, except where a rod has
two rests and the guess passes from one's basin to the other's.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats
from ..catenary.solving import solve
from ..lines import TIE_BREAKER, unit
from . import grading
from .given import StiffSpans
from .problem import DiscreteRods, State, closed, dot, norm

# The limit on steps that close the guess on its anchors. It may start far from them.
CLOSING_STEPS = 40
# How strongly held ends push a span's belly their way, in EI over the cube of its length.
THROW = 25.0
# How far the ends lean to the side for each radian that they turn, so that a loop can open.
TILT = 0.02
# Only so many of a span's heaviest loads get shorter segments round them.
MOST_GRADED_LOADS = 12


class InitialGuess(NamedTuple):
    """A smooth guess at each span. Lengths are fractions of it, and forces of its whole load."""

    down: Floats
    """The direction in which the belly points."""
    level: Floats
    """The part of the force that is perpendicular to that."""
    lowest: Floats
    """The place where the force has no other part. It may lie beyond an end."""
    ends: Floats
    """(spans, 2, 3): the tangents at the ends."""
    layers: Floats
    """(spans, 2): the width of the boundary layer in which each end turns to its tangent."""
    whole_load: Floats
    bending_length: Floats

    def forces(self, places: Floats) -> Floats:
        """Return the force at (spans, count) places."""
        return self.level[:, None] + (self.lowest[:, None] - places)[..., None] * self.down[:, None]


def initial_guess(given: StiffSpans, is_first: Flags) -> InitialGuess:
    """Return the initial guess for spans that are in the order of their rods."""
    length, chord, is_free = given.length, given.ends - given.starts, given.is_free
    load = given.load + (given.forces.sum(axis=1) / length)[:, None] * given.down
    load += 1e-6 * given.weight[:, None] * given.side
    whole = norm(load) * length
    reach = given.bending_length / length * np.cbrt(given.weight * length / whole)
    along, throw = unit(chord), given.tangents[:, 0] - given.tangents[:, 1]
    throw -= along * (dot(throw, along) * norm(chord) / length)[:, None]
    down = unit(unit(load) + (THROW * reach**3 * ~is_free)[:, None] * throw)

    chord = np.where(is_free[:, None], down / 2, chord / length[:, None])
    limp = solve(0 * chord, chord, length=1, gravity=down, cache=None)
    ends, pulls = limp.tangents(), limp.tension_at()
    lowest = np.where(is_free, 1, pulls[:, 0] * dot(ends[:, 0], down))
    heading = _square_to(chord + 1e-6 * TIE_BREAKER + 1e-9 * TIE_BREAKER[::-1], down)
    # A fold is no tighter than the bending length.
    eased = np.hypot(limp.parameter, np.minimum(reach, 0.25) * ~is_free + 1e-9)
    found = InitialGuess(down, unit(heading) * eased[:, None], lowest, ends, pulls, whole, reach)

    forces = found.forces(np.array([(0.0, 1)]))
    forces[is_free, 1] = down[is_free] * 1e-9
    layers = np.sqrt(reach[:, None] ** 3 / (norm(forces) + reach[:, None]))
    slack = (1 - norm(chord))[:, None]
    # A span with little slack can hardly turn its ends, and a stiff free one hardly cares.
    weights = np.where(
        is_free[:, None], 1 / (1 + layers**2), np.hypot(1, np.sqrt(layers.clip(0, 0.3) / slack))
    )
    ends = _end_tangents(given, is_first, unit(forces) * weights[..., None])
    turn = norm(ends - unit(forces)) * ~is_free[:, None]
    return found._replace(ends=ends, layers=np.minimum(layers, slack / (turn**2 + 1e-30)))


def nodes(given: StiffSpans, guess: InitialGuess, segments: int) -> Floats:
    """Return the places between segments, which are closer wherever the guess bends tightly."""
    turns = norm(guess.ends - unit(guess.forces(np.array([(0.0, 1)]))))
    turns[given.is_free, 1] = 0
    heaviest = np.argsort(-np.abs(given.forces), axis=1, kind="stable")[:, :MOST_GRADED_LOADS]
    places, forces = (
        np.take_along_axis(each, heaviest, 1) for each in (given.places, given.forces)
    )
    reach, pulls = guess.bending_length[:, None], norm(guess.forces(places))
    kinks = np.abs(forces) / guess.whole_load[:, None] / (pulls + reach)
    fold = guess.lowest[:, None], norm(guess.level)[:, None], 1.5 * ~given.is_free[:, None]
    at_ends = np.tile((0.0, 1), (len(turns), 1)), guess.layers, turns
    at_loads = places, np.sqrt(reach**3 / (pulls + reach)), kinks
    where, widths, sizes = np.concatenate((fold, at_ends, at_loads), axis=2, dtype=np.float64)
    return grading.around_bends(where, widths, sizes, segments)


def state(problem: DiscreteRods, guess: InitialGuess, length: Floats) -> State:
    """Return the guess as a state whose segments end on the anchors."""
    places = 1 - problem.beyond
    tangents = unit(guess.forces(places))
    tangents[~problem.is_anchored] = guess.down[~problem.is_anchored, None]
    give, plain = np.ones(places.shape), tangents[:, [0, -1]]
    is_anchored = problem.is_anchored[:, None]
    for end, distance in enumerate((places, problem.beyond)):
        layer = guess.layers[:, end, None]
        held = np.exp(-distance / np.minimum(layer, 0.3)) * (1 - distance)
        # A cantilever bends most at its root, and less the stiffer it is.
        jutting = np.exp((problem.beyond**3 - 1) / (3 * layer * (1 + 3 * layer**2)))
        share = np.where(is_anchored, held, (1 - end) * jutting)
        first, last = plain[:, end], guess.ends[:, end]
        tilt = TILT * (1 - 2 * end) * norm(last - first)[:, None] * problem.side
        tangents = _turned(tangents, first, last + tilt, share)
        give *= 1 - share
    tangents[:, 0] = guess.ends[:, 0]
    tangents[:, -1] = np.where(is_anchored, guess.ends[:, 1], tangents[:, -1])
    pull = guess.forces(np.ones((1, 1)))[:, 0] * (guess.whole_load * problem.is_anchored)[:, None]
    closers = give[..., None, None] * np.eye(3)
    return closed(problem, State(tangents, length, pull), closers, CLOSING_STEPS)[0]


def _end_tangents(given: StiffSpans, is_first: Flags, wanted: Floats) -> Floats:
    """Return the tangents at the ends. Where two spans join, they share a compromise."""
    ends, inner = wanted.copy(), np.flatnonzero(~is_first)
    chords = unit(given.ends - given.starts) * ~given.is_free[:, None]
    between = ends[inner - 1, 1] + ends[inner, 0] + 0.1 * (chords[inner - 1] + chords[inner])
    ends[inner - 1, 1] = ends[inner, 0] = between + 1e-6 * given.side[inner]
    ends = unit(_square_to(ends + 1e-9 * TIE_BREAKER, given.normals))
    return np.where(given.tangents.any(axis=2, keepdims=True), given.tangents, ends)


def _square_to(vectors: Floats, directions: Floats) -> Floats:
    return vectors - directions * dot(vectors, directions)[..., None]


def _turned(vectors: Floats, start: Floats, end: Floats, share: Floats) -> Floats:
    """Turn (spans, count, 3) vectors by shares of the shortest way between two directions."""
    way = unit(_square_to(end + 1e-9 * TIE_BREAKER, start))[:, None]
    angle = np.arctan2(dot(end, way[:, 0]), dot(end, start))[:, None] * share
    x, y = dot(vectors, start[:, None]), dot(vectors, way)
    sine, drop = np.sin(angle), np.cos(angle) - 1
    return (
        vectors
        + (drop * x - sine * y)[..., None] * start[:, None]
        + (sine * x + drop * y)[..., None] * way
    )
