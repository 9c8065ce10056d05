"""Gusts, which drift over the scene with the wind, and their push on a strand."""

import numpy as np

from ..arrays import Floats
from ..rod.problem import dot, norm
from ..solution import unit
from .strands import Moment, State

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


def air_on(state: State, moment: Moment, peak: float, time: float) -> tuple[Floats, Floats]:
    """Return the push on one unit of length at each node, and its fall with the node's speed.

    The push is for a node that keeps only its speed along the strand, less that of the steady wind.
    """
    heading, up = moment.heading[:, None], moment.up[:, None]
    side = np.cross(up, heading).astype(float)
    along, across = dot(state.points, heading), dot(state.points, side)
    delays = (along[..., None] + across[..., None] * _SLANTS) / peak
    angles = 2 * np.pi * _RATES * (time - delays)
    waves = (np.sin(angles[..., None, :] + _PHASES) @ _SHARES)[..., None]
    eddies = EDDIES * (waves[:, :, 1] * side + waves[:, :, 2] * up)
    rise = np.sin(np.pi / 2 * min(time / RISE, 1)) ** 2
    steady = moment.wind[:, None, None] * heading
    wind = steady + rise * peak * ((0.5 + waves[:, :, 0] / 2) * heading + eddies)

    tangents = unit(np.gradient(state.points, axis=1))

    def square(vectors: Floats) -> Floats:
        return vectors - tangents * dot(vectors, tangents)[..., None]

    drag, steady = moment.drag[:, None], square(steady)
    resistance = drag * norm(square(wind - state.velocity))
    push = resistance[..., None] * (square(wind - state.velocity) + state.velocity)
    return push - (drag * norm(steady))[..., None] * steady, resistance
