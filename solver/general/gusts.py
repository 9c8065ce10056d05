"""Air drag from gusts, which drift over the scene with the wind."""

import numpy as np

from ..arrays import Floats
from ..lines import cross, dot, norm, unit
from .terms import NodeSprings, TimeStep

# The frequencies of the waves that add up to the gusts, in hertz. They have no common period.
_RATES = np.array((0.113, 0.271, 0.587, 1.193))
# Their amplitudes, which sum to 1.
_SHARES = np.array((0.42, 0.28, 0.19, 0.11))
# Their phases in radians: along the wind, to the side and upward.
_PHASES = np.array(((-0.6, 2.1, 4.4, 0.9), (1.3, 5.2, 0.2, 3.6), (4.0, 0.7, 2.9, 5.5)))
# How each wave's front slants across the wind.
_SLANTS = np.array((0.4, -0.7, 0.9, -0.5))
# The speed of the eddies to the side and upward, as a fraction of the gusts' speed.
EDDIES = 0.25
# The seconds over which the gusts fade in, since the strands start at rest.
RISE = 1.0
# The speed at which gusts drift, in seconds of free fall. That is 8 m/s, a fresh breeze.
DRIFT = 0.8


class Gusts(NodeSprings):
    """Drag perpendicular to each segment, less the steady wind's part, which `Inertia` adds."""

    def __init__(self, gravity: float, period: float) -> None:
        """Choose the frequencies, so that gusts repeat after `period` seconds unless that is 0."""
        self._drift = DRIFT * gravity
        self._rates = np.maximum((_RATES * period).round(), 1) / period if period else _RATES

    def begin(self, step: TimeStep) -> None:
        network, strands, rows = step.network, step.strands, step.network.rows
        middles, velocity = (
            each[network.segments].mean(axis=1) for each in (step.base, step.velocity)
        )
        heading, tangents = strands.heading[rows], unit(network.segment_vectors(step.start))
        steady = strands.wind[rows, None] * heading

        def square(vectors: Floats) -> Floats:
            return vectors - tangents * dot(vectors, tangents)[:, None]

        gust = strands.gusts[rows, None] * self._at(middles, heading, strands.up[rows], step.time)
        drag = strands.drag[rows] * step.lengths * (not step.is_resting)
        relative, steady = square(steady + gust - velocity), square(steady)
        resistance = drag * norm(relative)
        push = resistance[:, None] * (relative + velocity) - (drag * norm(steady))[:, None] * steady
        self.base, self.forces = step.base, network.spread(push / 2, 1)
        self.springs = network.at_nodes(resistance) / step.effective_step

    def _at(self, points: Floats, heading: Floats, up: Floats, time: float) -> Floats:
        """Return the gusts' velocity at some points, as a fraction of their greatest speed."""
        side = cross(up, heading)
        delays = (
            dot(points, heading)[:, None] + dot(points, side)[:, None] * _SLANTS
        ) / self._drift
        angles = 2 * np.pi * self._rates * (time - delays)
        along, aside, upward = (np.sin(angles[:, None] + _PHASES) @ _SHARES).T[..., None]
        rise = np.sin(np.pi / 2 * min(time / RISE, 1)) ** 2
        gust = (0.5 + along / 2) * heading + EDDIES * (aside * side + upward * up)
        return rise * gust
