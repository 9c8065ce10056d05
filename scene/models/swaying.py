"""How far each point of a cable may sway before it would meet something, or leave a socket."""

import numpy as np

from ...solver.arrays import Floats
from ...solver.lines import cross, norm
from ...solver.solution import unit
from ..data import table
from .description import Description

# How quickly the room may grow along a cable, as a slope. A steeper one would show as a kink.
WIDENING = 0.5
# Where a point has no room, its swing is held to one over this many radians.
FIRMEST = 1e4


def holds(lines: Floats, room: Floats, given: Description) -> Floats:
    """Return `saved_format.SWAY_HOLD` for (strands, points, 3), with so much room round each."""
    along = np.zeros(lines.shape[:2])
    along[:, 1:] = norm(np.diff(lines, axis=1)).cumsum(axis=1)
    level = given.around.floor + sum(given.around.lift)
    room = np.minimum(room, lines @ table.up_of(given.gravity) - level).clip(0)
    if given.bending_length:  # It leaves a socket, or runs through a clip, with no corner.
        ends = np.minimum(along, along[:, -1:] - along + along[:, -1:] * given.around.free_end)
        room = np.minimum(room, ends**2 / (4 * given.bending_length))
    slope = WIDENING * along
    rising = np.minimum.accumulate(room - slope, axis=1) + slope
    room = np.minimum(rising, np.minimum.accumulate((room + slope)[:, ::-1], 1)[:, ::-1] - slope)
    arms = norm(cross(lines - lines[:, :1], unit(lines[:, -1:] - lines[:, :1])))
    return np.minimum(arms / np.maximum(room, 1e-30), FIRMEST)
