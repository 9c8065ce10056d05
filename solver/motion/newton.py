"""One implicit time step: Newton's method on the nodes, with the tensions as further unknowns."""

from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats
from ..drape import banded
from ..rod.problem import dot, is_given, norm
from ..solution import unit
from . import touching
from .strands import Moment, Rows, State, Strands, Touches

MAX_ITERATIONS = 8
# In the strand's force: the EA of one that is said not to stretch.
STRETCH = 1e6
# In radians: the most that one iteration turns a segment, and a turn that leaves no more to do.
MOST_TURN, SETTLED = 0.6, 0.01
# Friction within the strand, which calms waves a few segments long and spares the long ones.
VISCOSITY = 4
# In radians at a node. A straighter strand has less of it, or it could be pushed like a stick.
BENT = 0.3
_EYE = np.eye(3)


class Forces(NamedTuple):
    """The terms of one step that are linear in the nodes' places."""

    lengths: Floats
    """(rows, segments), without stretch."""
    stretch: Floats
    """Likewise, the force from one unit of it."""
    hinges: Floats
    """(rows, nodes): the stiffness of the bend at each. At an end, that of its clamp."""
    moments: Floats
    """(rows, nodes, 3): how the viscosity holds each bend to what it was."""
    tangents: Floats
    springs: Floats
    """(rows, nodes): inertia and damping tie each node to its goal."""
    goals: Floats
    most_thrust: Floats
    """(rows, 1): as much as those and the stiffness can bear."""
    is_free: Flags

    def take(self, rows: Rows) -> "Forces":
        """Return some rows alone."""
        return self._make(each[rows] for each in self)


def stiffness_of(strands: Strands, moment: Moment) -> Floats:
    """Return each strand's EA."""
    return 1 / (moment.compliance + 1 / (STRETCH * strands.force))


def at_nodes(of_segments: Floats) -> Floats:
    """Give half of each segment's amount to either of its nodes."""
    found = np.zeros((len(of_segments), of_segments.shape[1] + 1))
    found[:, 1:] = of_segments
    found[:, :-1] += of_segments
    return found / 2


class Ties(NamedTuple):
    """How the past holds the nodes in a step."""

    springs: Floats
    goals: Floats
    base: Floats
    """Where a node with no velocity would end."""
    rate: float
    """Its velocity for each unit that it ends from there, over the root of gravity."""


def forces_of(strands: Strands, moment: Moment, ties: Ties) -> Forces:
    """Add the strands' own stiffness to what ties their nodes."""
    springs, goals, base, rate = ties
    lengths = strands.shares * moment.length[:, None]
    # Even a limp one turns over a few segments, or it would crumple into a zigzag.
    least = 0.7 * moment.length / lengths.shape[1]
    rigidity = np.minimum(np.maximum(moment.bending_length, least), 30 * moment.length) ** 3
    hinges = rigidity[:, None] / (own := at_nodes(lengths))
    hinges[:, [0, -1]] *= is_given(moment.tangents)
    hinges[:, -1] *= ~strands.is_free
    bends = np.diff(np.diff(base, axis=1) / lengths[..., None], axis=1)
    viscous = VISCOSITY * rate * lengths.mean(axis=1, keepdims=True) ** 3.5 / own[:, 1:-1]
    viscous *= np.minimum(norm(bends) / BENT, 1)
    hinges[:, 1:-1] += viscous
    moments = np.zeros(base.shape)
    moments[:, 1:-1] = viscous[..., None] * bends
    firmness = (springs / own).min(axis=1)
    thrust = np.maximum(np.sqrt(rigidity * firmness), firmness * lengths.min(axis=1) ** 2 / 4)
    stretch, tangents = stiffness_of(strands, moment)[:, None] / lengths, unit(moment.tangents)
    most = 0.8 * thrust[:, None]
    return Forces(
        lengths, stretch, hinges, moments, tangents, springs, goals, most, strands.is_free
    )


def solve(
    forces: Forces, last: State, guess: Floats, touches: Touches, force: Floats, seconds: float
) -> tuple[State, Flags]:
    """Return the state after a step, but for its velocity, and which strands have converged.

    The `guess` has its ends on the anchors.
    """
    result = State(*(each.copy() for each in last))
    is_solved, rows = np.zeros(len(guess), bool), np.arange(len(guess))
    points, tension = guess, last.tension
    hardness = touching.hardness_of(touches, np.maximum(force, np.abs(tension).max(axis=1)))
    for count in range(1, MAX_ITERATIONS + 1):
        ways = points[:, 1:] - points[:, :-1]
        sizes = np.maximum(norm(ways), 1e-9 * forces.lengths)
        tangents = ways / sizes[..., None]
        system = _system(forces, points, tension, sizes, tangents)
        contact = touching.Contact(
            touches, hardness, last, points, forces.lengths, seconds, count == 1
        )
        contact.add_to(*system[:2], system[3])
        moves = _solved(*system, forces.is_free)

        changes = moves[:, 1:] - moves[:, :-1]
        turn = np.sqrt((dot(changes, changes) / forces.lengths**2).max(axis=1))
        share = np.minimum(1, MOST_TURN / (turn + 1e-30))[:, None]
        pulls = forces.stretch * (sizes - forces.lengths + dot(tangents, changes))
        points, tension = points + share[..., None] * moves, tension + share * (pulls - tension)
        is_done = (turn < SETTLED) & contact.holds_at(points) & ~_buckles(forces, tension)
        is_solved[rows] = is_done
        if count < MAX_ITERATIONS and not is_done.any():
            continue
        result.put(rows, State(points, last.velocity, tension, *contact.outcome(points)))
        if is_done.all():
            break
        left = ~is_done
        hardness, touches = hardness[left[touches.rows]], touches.of_rows(left)
        rows, points, tension = rows[left], points[left], tension[left]
        forces, last = forces.take(left), last.take(left)
    return result, is_solved


def _buckles(forces: Forces, tension: Floats) -> Flags:
    """Whether it is pushed along its length, and has yet to give way to the side."""
    euler = 100 * (forces.hinges * forces.lengths.mean(axis=1, keepdims=True)).max(axis=1)
    return -tension.min(axis=1) > 4 * forces.most_thrust[:, 0] + euler / forces.lengths.sum(1) ** 2


def _system(
    forces: Forces, points: Floats, tension: Floats, sizes: Floats, tangents: Floats
) -> tuple[Floats, Floats, Floats, Floats]:
    """Return the blocks of each node, its ties to the next and the next but one, and its force."""
    lengths, hinges = forces.lengths, forces.hinges
    across = np.maximum(tension, -forces.most_thrust) / sizes
    along = (forces.stretch - across)[..., None, None] * tangents[..., None] * tangents[:, :, None]
    slopes = tangents * (sizes / lengths)[..., None]
    slopes = np.concatenate((forces.tangents[:, :1], slopes, forces.tangents[:, 1:]), axis=1)
    moments = hinges[..., None] * (slopes[:, 1:] - slopes[:, :-1]) - forces.moments
    pulls = (forces.stretch * (sizes - lengths))[..., None] * tangents
    pulls += (moments[:, :-1] - moments[:, 1:]) / lengths[..., None]
    right = forces.springs[..., None] * (forces.goals - points)
    right[:, :-1] += pulls
    right[:, 1:] -= pulls

    # Bending ties each segment to itself, and to the next.
    across += (hinges[:, :-1] + hinges[:, 1:]) / lengths**2
    far = hinges[:, 1:-1] / (lengths[:, :-1] * lengths[:, 1:])
    own, near = forces.springs + 2 * at_nodes(across), -across
    own[:, 1:-1] += 2 * far
    near[:, :-1] -= far
    near[:, 1:] -= far
    diagonal = own[..., None, None] * _EYE
    diagonal[:, :-1] += along
    diagonal[:, 1:] += along
    return diagonal, near[..., None, None] * _EYE - along, far, right


def _solved(diagonal: Floats, near: Floats, far: Floats, right: Floats, is_free: Flags) -> Floats:
    """Return the nodes' moves. The ends that are held make none."""
    for rows, end in ((slice(None), 0), (~is_free, -1)):
        diagonal[rows, end], near[rows, end], far[rows, end], right[rows, end] = _EYE, 0, 0, 0
    count, nodes = right.shape[:2]
    blocks, half = (nodes + 1) // 2, nodes // 2
    own, upper = np.zeros((2, count, blocks, 6, 6))
    own[:, -1, 3:, 3:] = _EYE
    own[:, :, :3, :3], own[:, :half, 3:, 3:] = diagonal[:, ::2], diagonal[:, 1::2]
    own[:, :half, :3, 3:] = own[:, :half, 3:, :3] = near[:, ::2]
    upper[:, : blocks - 1, 3:, :3] = near[:, 1::2]
    upper[:, : blocks - 1, :3, :3] = far[:, ::2, None, None] * _EYE
    upper[:, : half - 1, 3:, 3:] = far[:, 1::2, None, None] * _EYE
    padded = np.zeros((count, 2 * blocks, 3))
    padded[:, :nodes] = right
    moves = banded.reduce(own, upper, padded.reshape(count, blocks, 6, 1), is_checked=False)
    return moves.reshape(count, -1, 3)[:, :nodes]
