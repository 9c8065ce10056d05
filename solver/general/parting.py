"""Letting go of ends and breaking strands. The second half of a broken strand is a new row."""

import math
from collections.abc import Mapping

import numpy as np

from ..arrays import Flags, Floats, Indices
from ..lines import unit
from .strands import StrandLine, Strands, Ties

# Tensions within this fraction of the greatest count as equal. No real line is more even.
AS_GREAT = 0.01
# The strain from which an inextensible strand recoils, as a rope would.
RECOIL = 0.01
# The greatest speed that a break gives, in √(g × length), so that a step can follow it.
MOST_RECOIL = 3


def let_go(ties: Ties, anchors: Indices, is_held: Flags) -> Ties:
    """Return ties with only some ends held. Loose ends of the same (rows, 2) anchor stay joined."""
    knots, joints = ties.knots.copy(), [ties.joints]
    is_loose = ties.is_held & ~is_held
    for anchor in np.unique(anchors[is_loose]).tolist():
        ends = np.flatnonzero(is_loose & (anchors == anchor))
        if len(ends) == 2 and knots.item(ends[0]) != knots.item(ends[1]):
            joints.append(ends[None])
        knots.flat[ends] = knots.item(ends[0])
    slides = ties.slides[is_held.reshape(-1)[ties.slides[:, 0]]]
    return ties._replace(knots=knots, is_held=is_held, joints=np.vstack(joints), slides=slides)


def weakest(tension: Floats, shares: Floats) -> int:
    """Return the inner node with the greatest tension. Of several, that nearest to the middle."""
    at_nodes, places = np.maximum(tension[1:], tension[:-1]), shares.cumsum()[:-1]
    is_great = at_nodes >= (1 - AS_GREAT) * at_nodes.max()
    found = 1 + int(np.where(is_great, abs(places - 0.5), 1).argmin())
    # Each half needs some segments to be drawn with.
    return min(max(found, min(2, len(shares) // 2)), max(len(shares) - 3, 1))


def recoil(
    line: StrandLine, node: int, strands: Strands, row: int, gravity: float
) -> tuple[Floats, Floats]:
    """Return the velocities that a break gives the points before and after a node.

    The torn ends get the elastic recoil speed √(T ε / m), which a time step is too long to resolve.
    """
    strength = strands.strength[row]
    strain = strength * strands.compliance[row] or RECOIL
    speed = math.sqrt(
        gravity * min(strength * strain / strands.weight[row], MOST_RECOIL**2 * strands.length[row])
    )
    along, ways = (
        np.append(0, line.shares.cumsum())[:, None],
        unit(np.gradient(line.points, axis=0)),
    )
    before, after = along / along[node], (1 - along) / (1 - along[node])
    return (-speed * before * ways)[: node + 1], (speed * after * ways)[node:]


def halves(line: StrandLine, node: int) -> tuple[StrandLine, StrandLine]:
    """Split a line at a node, and return the two parts with no tension."""
    first, second = (
        StrandLine(
            line.points[own.start : own.stop + 1],
            line.shares[own] / line.shares[own].sum(),
            0 * line.tension[own],
            line.wound_radii()[own],
        )
        for own in (slice(0, node), slice(node, len(line.shares)))
    )
    return first, second


def parted_ties(ties: Ties, rows: Indices) -> Ties:
    """Return ties in which each of some strands has its second half as a new row."""
    count = len(ties.knots)
    seconds, ends = count + np.arange(len(rows)), np.arange(2 * count)
    ends[2 * rows + 1] = 2 * seconds + 1
    knots = np.vstack((ties.knots, ties.knots[rows]))
    is_held = np.vstack((ties.is_held, ties.is_held[rows]))
    knots[rows, 1], knots[seconds, 0] = 2 * seconds, 2 * seconds + 1
    is_held[rows, 1] = is_held[seconds, 0] = False
    cables = np.append(ties.cables, ties.cables[rows])
    return Ties(knots, is_held, ends[ties.joints], ends[ties.slides], ties.rolls, cables)


def parted(strands: Strands, places: Mapping[int, float]) -> Strands:
    """Return strands for `parted_ties`, with some rows broken at a share of their length."""
    count, loads = len(strands.length), strands.loads.copy()
    rows = np.array([*range(count), *places])
    found = strands._make([*(each[rows] for each in strands[:-2]), loads, strands.bodies])
    for second, (row, share) in enumerate(places.items(), count):
        found.length[[row, second]] *= share, 1 - share
        found.tangents[row, 1] = found.tangents[second, 0] = 0
        found.ends[row, 1] = found.ends[second, 0] = found.strength[[row, second]] = 0
        is_own, is_beyond = strands.loads[:, 0] == row, strands.loads[:, 1] > share
        loads[is_own & ~is_beyond, 1] /= share
        loads[is_own & is_beyond, 1] = (loads[is_own & is_beyond, 1] - share) / (1 - share)
        loads[is_own & is_beyond, 0] = second
    return found
