"""Gusts, which drift over the scene with the wind."""

import numpy as np

from ..arrays import Floats
from ..lines import cross, dot, norm
from ..solution import unit
from .terms import NodeSprings, Step

# The waves that add up to them: in hertz, with no common period, and their shares and phases.
_RATES = np.array((0.113, 0.271, 0.587, 1.193))
_SHARES = np.array((0.42, 0.28, 0.19, 0.11))
_PHASES = np.array(((-0.6, 2.1, 4.4, 0.9), (1.3, 5.2, 0.2, 3.6), (4.0, 0.7, 2.9, 5.5)))
# How each wave's front slants across the wind.
_SLANTS = np.array((0.4, -0.7, 0.9, -0.5))
# The eddies to the side and upward, as a share of the gusts.
EDDIES = 0.25
# They rise within so many seconds, since the strands start at rest.
RISE = 1.0
# In seconds of free fall: the speed at which they drift. That is 8 m/s, a fresh breeze.
DRIFT = 0.8


class Gusts(NodeSprings):
    """The air's drag square to each segment, less that of the steady wind on a still one."""

    def __init__(self, gravity: float, period: float) -> None:
        """They repeat after a `period` in seconds, unless that is 0."""
        self._drift = DRIFT * gravity
        self._rates = np.maximum((_RATES * period).round(), 1) / period if period else _RATES

    def begin(self, step: Step) -> None:
        network, strands, rows = step.network, step.strands, step.network.rows
        middles, velocity = (
            each[network.segments].mean(axis=1) for each in (step.base, step.velocity)
        )
        heading, tangents = strands.heading[rows], unit(network.ways(step.start))
        steady = strands.wind[rows, None] * heading

        def square(vectors: Floats) -> Floats:
            return vectors - tangents * dot(vectors, tangents)[:, None]

        gust = strands.gusts[rows, None] * self._at(middles, heading, strands.up[rows], step.time)
        drag = strands.drag[rows] * step.lengths * (not step.is_resting)
        relative, steady = square(steady + gust - velocity), square(steady)
        resistance = drag * norm(relative)
        push = resistance[:, None] * (relative + velocity) - (drag * norm(steady))[:, None] * steady
        self.base, self.forces = step.base, network.spread(push / 2, 1)
        self.springs = network.at_nodes(resistance) / step.reach

    def _at(self, points: Floats, heading: Floats, up: Floats, time: float) -> Floats:
        side = cross(up, heading)
        delays = (
            dot(points, heading)[:, None] + dot(points, side)[:, None] * _SLANTS
        ) / self._drift
        angles = 2 * np.pi * self._rates * (time - delays)
        along, aside, upward = (np.sin(angles[:, None] + _PHASES) @ _SHARES).T[..., None]
        rise = np.sin(np.pi / 2 * min(time / RISE, 1)) ** 2
        gust = (0.5 + along / 2) * heading + EDDIES * (aside * side + upward * up)
        return rise * gust
