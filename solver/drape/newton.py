"""One Newton step: the quadratic model of a span's energy, and its minimum among the contacts."""

from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats
from .banded import layout_of
from .lines import dot, norm
from .span import Contacts, Span, State

# In the span's usual force: its EA, and the force that would press it in by its radius.
STRETCH, PRESS = 1e5, 100
# Friction is a spring until a node has slipped by this share of a segment.
STICK = 0.2
# Beyond a turn of about so many radians at one node, it stiffens at this rate.
SHARP, KINKED = 0.45, 15
# Guesses of the active contacts, from cold and from a rest, and the interior passes after those.
COLD_GUESSES, WARM_GUESSES, INTERIOR_PASSES = 2, 4, 10
_EYE = np.eye(3)
_PAIR = np.array(((1.0, -1), (-1, 1)))
_TRIPLE = np.outer((1.0, -2, 1), (1, -2, 1))
_BEND = np.kron(_TRIPLE, _EYE)


class Step(NamedTuple):
    moves: Floats
    tension: Floats
    """In each segment, after the whole step."""
    forces: Floats
    """At each contact."""
    is_exact: bool
    """Whether it was found with the contacts that it ends with."""


class Energy:
    """What stays the same from step to step."""

    def __init__(self, span: Span) -> None:
        self.span, self.layout, h = span, layout_of(span.segments + 1), span.step
        self.loads = np.tile(h * (span.side_load - span.up), (span.segments + 1, 1))
        self.loads[[0, -1]] /= 2
        for place, force in span.weights:
            self.loads[round(place * span.segments)] -= force * span.up
        rigidity = min(span.bend, 30 * span.length) ** 3
        self.force = norm(self.loads).sum() / 2 + 10 * rigidity / span.length**2
        self.stretch, self.bending = STRETCH * self.force / h, rigidity / h**3
        self.pins = [0] if span.is_free else [0, -1]
        self.clamps = [end for end in self.pins if span.tangents[end].any()]
        layout = self.layout
        bends = np.broadcast_to(np.multiply(self.bending, _BEND), layout.of_bends.shape)
        self.entries = layout.blank + layout.gather(layout.of_bends, bends)


class Model:
    """The energy about one state, to second order."""

    def __init__(self, energy: Energy, state: State, damping: float) -> None:
        span, points, h = energy.span, state.points, energy.span.step
        self.energy, tension = energy, state.tension[:-1]
        ways = points[1:] - points[:-1]
        lengths = np.maximum(norm(ways), 1e-9 * h)
        self.tangents, self.excess = ways / lengths[:, None], lengths - h
        along = self.tangents[:, :, None] * self.tangents[:, None]
        across = (tension / lengths)[:, None, None] * (_EYE - along)
        is_pushed = (tension < 0)[:, None, None]
        self._thrust = across * is_pushed if is_pushed.any() else None
        of_segments = energy.stretch * along + across * ~is_pushed

        pulls = (energy.stretch * self.excess)[:, None] * self.tangents
        bends, of_kinks = _bending(energy, ways)
        pulls[1:] += bends
        pulls[:-1] -= bends
        for end in energy.clamps:
            pulls[end] += 2 * energy.bending * (ways[end] - h * span.tangents[end])
            of_segments[end] += 2 * energy.bending * _EYE
        of_nodes = _friction(span, state)
        right = energy.loads - (of_nodes @ state.slip[..., None])[..., 0]
        right[:-1] += pulls
        right[1:] -= pulls
        of_nodes += damping * h * _EYE
        for end in energy.pins:
            of_nodes[end] += 1e6 * energy.stretch * _EYE
            right[end] += 1e6 * energy.stretch * ((span.end if end else span.start) - points[end])
        layout, self._right = energy.layout, right.reshape(-1)
        self._entries = energy.entries + layout.gather(layout.of_nodes, of_nodes)
        self._entries += self._between(of_segments) + of_kinks

    def step(self, contacts: Contacts, trust: float, hardness: float, margin: float) -> Step:
        """Minimise it, with a share `trust` of what thrust takes away from its curvature.

        Raises `LinAlgError` if that leaves it no minimum. Contacts within `margin` are tried first.
        """
        entries = self._entries
        if trust and self._thrust is not None:
            entries = entries + trust * self._between(self._thrust)
        program = _Program(self.energy, entries, self._right, contacts, hardness)
        moves, forces, is_exact = program.solve(margin)
        stretch = self.excess + dot(self.tangents, moves[1:] - moves[:-1])
        return Step(moves, self.energy.stretch * stretch, forces, is_exact)

    def _between(self, blocks: Floats) -> Floats:
        layout = self.energy.layout
        return layout.gather(layout.of_segments, _PAIR[:, None, :, None] * blocks[:, None, :, None])


def _bending(energy: Energy, ways: Floats) -> tuple[Floats, Floats | float]:
    """Return the pull of each bend, and what sharp ones add to the matrix.

    Left linear, the moment would fade as a bend closes, and friction would hold a fold shut.
    """
    turns, h = ways[1:] - ways[:-1], energy.span.step
    extra = KINKED * np.maximum(dot(turns, turns) / h**2 - SHARP**2, 0)
    pulls = (energy.bending * (1 + extra))[:, None] * turns
    if not len(rows := np.flatnonzero(extra)):
        return pulls, 0
    blocks = turns[rows, :, None] * turns[rows, None] * (2 * KINKED / h**2)
    blocks = energy.bending * (blocks + extra[rows, None, None] * _EYE)
    layout, blocks = energy.layout, _TRIPLE[:, None, :, None] * blocks[:, None, :, None]
    return pulls, layout.gather(layout.of_bends[rows], blocks)


def _friction(span: Span, state: State) -> Floats:
    """Springs along the surface, which never pull harder than the grip."""
    pressure = norm(state.support)
    normals = state.support / np.maximum(pressure, 1e-9 * span.step)[:, None]
    slid = norm(state.slip - normals * dot(state.slip, normals)[:, None])
    springs = span.grip * pressure / np.maximum(slid, STICK * span.step)
    return springs[:, None, None] * (_EYE - normals[:, :, None] * normals[:, None])


class _Program:
    """A quadratic program whose contacts are stiff springs that only push."""

    def __init__(
        self, energy: Energy, entries: Floats, right: Floats, contacts: Contacts, hardness: float
    ) -> None:
        self.span, self.layout, self.entries, self.right = (
            energy.span,
            energy.layout,
            entries,
            right,
        )
        self.gaps, self.hardness = contacts.gaps, hardness
        later = contacts.shares[:, None] * contacts.normals
        self.rows = np.concatenate((contacts.normals - later, later), axis=1)
        self.squares = (self.rows[:, :, None] * self.rows[:, None]).reshape(-1, 36)
        self.places = self.layout.of_segments[contacts.segments]
        self.unknowns = self.layout.unknowns[contacts.segments]

    def solve(self, margin: float) -> tuple[Floats, Floats, bool]:
        """Guess the active contacts. If that does not hold, follow an interior path."""
        h, radius = self.span.step, self.span.clearance
        is_active: Flags = self.gaps < margin + 1e-5 * radius
        moves = forces = np.empty(0)
        for _ in range(COLD_GUESSES if margin else WARM_GUESSES):
            moves, gaps = self._with_springs(np.where(is_active, self.hardness, 0.0), 0)
            forces = -self.hardness * gaps * is_active
            is_wrong = np.where(is_active, forces < -0.05 * h, gaps < -0.02 * radius)
            if not is_wrong.any():
                return moves, np.maximum(forces, 0), True
            is_active ^= is_wrong

        size = 0.1 * min(abs(moves).max(), h)
        slack = np.maximum(self.gaps, size)
        pushes = np.maximum(forces * (self.gaps < size), h * size / slack)
        for _ in range(INTERIOR_PASSES):
            springs = 1 / (slack / pushes + 1 / self.hardness)
            rests = slack + 0.1 * (slack @ pushes) / len(slack) / pushes
            moves, gaps = self._with_springs(springs, rests)
            forces = springs * (rests - gaps)
            gaps += forces / self.hardness
            close = 0.02 * max(min(abs(moves).max(), 3 * h), 0.1 * radius)
            if not (
                (gaps < -close) | (forces < -0.3 * h) | (gaps > close) & (forces > 0.2 * h)
            ).any():
                return moves, np.maximum(forces, 0) * (gaps < close), True
            slack, pushes = np.maximum(gaps, 0.05 * slack), np.maximum(forces, 0.05 * pushes)
        return moves, np.maximum(forces, 0), False

    def _with_springs(self, springs: Floats, rests: Floats | float) -> tuple[Floats, Floats]:
        """Return the moves, and the gaps after them."""
        entries = self.entries + self.layout.gather(self.places, springs[:, None] * self.squares)
        pushes = (springs * (rests - self.gaps))[:, None] * self.rows
        right = np.bincount(self.unknowns.reshape(-1), pushes.reshape(-1), len(self.right))
        moves = self.layout.solve(entries, self.right + right)
        return moves, self.gaps + (moves.reshape(-1)[self.unknowns] * self.rows).sum(axis=1)
