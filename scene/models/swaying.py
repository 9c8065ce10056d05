"""Limits the sway of each point, so that a cable meets nothing and stays in its sockets."""

from collections.abc import Callable

import numpy as np

from ...solver.arrays import Floats
from ...solver.lines import cross, norm, unit
from ..data import table
from .description import Description

# The greatest slope at which the swing may widen along a cable. It stretches the cable by 3%.
WIDENING = 0.25
# Where a point has no room, its swing is held to one over this many radians.
FIRMEST = 1e4
# Steps of sphere tracing along each point's arc. More would let it swing closer to an obstacle.
ROUNDS = 6


def holds(lines: Floats, room: Callable[[Floats], Floats], given: Description) -> Floats:
    """Return `saved_format.SWAY_HOLD` for each point of some (strands, points, 3) lines.

    That is one over the greatest angle by which the point may swing. `room` returns the distance
    from each of some points to the nearest obstacle.
    """
    axes = unit(lines[:, -1:] - lines[:, :1])
    aside = cross(axes, lines - lines[:, :1])
    arms, inwards = norm(aside) + 1e-30, cross(axes, aside)
    up, level = table.up_of(given.gravity), given.around.floor + sum(given.around.lift)
    angles = np.zeros((2, *arms.shape))
    for angle, way in zip(angles, (aside, -aside), strict=True):
        for _ in range(ROUNDS):
            swung = (
                lines + np.sin(angle)[..., None] * way + (1 - np.cos(angle))[..., None] * inwards
            )
            angle += np.minimum(room(swung), swung @ up - level).clip(0, np.pi * arms) / arms
    reach = np.where(angles.min(axis=0) < np.pi, angles.min(axis=0) * arms, np.inf)

    along = np.zeros(arms.shape)
    along[:, 1:] = norm(np.diff(lines, axis=1)).cumsum(axis=1)
    if given.bending_length:  # It leaves a socket, or runs through a clip, with no corner.
        leads = np.zeros((1, 2)) if given.spans.leads is None else given.spans.leads
        first, last = leads.repeat(len(lines) // len(leads), axis=0).T[..., None]
        to_last = along[:, -1:] - along - last + along[:, -1:] * given.around.free_end
        ends = np.minimum(along - first, to_last).clip(0)
        reach = np.minimum(
            reach, np.where(ends < given.bending_length, ends**2 / given.bending_length, np.inf)
        )
    else:  # An anchor stays where it is anyway, and holds nothing else back.
        reach[:, [0, -1]] = np.inf
    # Limit the slope of the reach, in both directions along the cable.
    slope = WIDENING * along
    rising = np.minimum.accumulate(reach - slope, axis=1) + slope
    reach = np.minimum(rising, np.minimum.accumulate((reach + slope)[:, ::-1], 1)[:, ::-1] - slope)
    return np.minimum(arms / np.maximum(reach, 1e-30), FIRMEST)
