"""One step of Newton's method on the rods' Lagrangian.

Each span is condensed to the turns of its two ends and its length. That leaves a small block for
each anchor, tied to its neighbours alone, so the work grows in step with the number of spans.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats
from . import tridiagonal
from .problem import DiscreteRods, State, dot

# A span's columns: the gradient, the turns of its start and its end, its length, and its pull.
GRADIENT, START, END, LENGTH, PULL = 0, slice(1, 3), slice(3, 5), 5, slice(6, 9)
OUTER = slice(0, 6)
# The stiffness that damping adds against sliding, in the span's force over its slack.
SLIDE_DAMPING = 0.5
# From two turns and a slide at each anchor, to those columns.
_FROM_ANCHORS = np.zeros((6, 6))
_FROM_ANCHORS[(1, 2, 3, 4, LENGTH, LENGTH), (0, 1, 3, 4, 2, 5)] = 1, 1, 1, 1, -1, 1


class NewtonStep(NamedTuple):
    """A Newton step for each span."""

    change: State
    is_stable: Flags
    """Whether the damped Hessian of a span's rod is positive definite within its constraints."""
    closers: Floats
    """(spans, segments + 2, 3, 3): the cheapest turns that move the far end along each axis."""


class Forces(NamedTuple):
    """The first derivatives of the rods' energy in one state."""

    springs: Floats
    bending: Floats
    """The gradient of the bending energy."""
    inner: Floats
    """The force in each segment."""
    gradient: Floats
    tautness: Floats
    """The multiplier of each tangent's unit length. It is negative under compression."""


def forces(problem: DiscreteRods, state: State) -> Forces:
    """Return the first derivatives at a state."""
    tangents, length, pull = state
    springs = problem.springs(length)
    moments = springs[..., None] * (tangents[:, 1:] - tangents[:, :-1])
    bending = np.zeros(tangents.shape)
    bending[:, 1:] = moments
    bending[:, :-1] -= moments
    inner = problem.carried(length) + pull[:, None]
    gradient = bending - (length[:, None] * problem.shares)[..., None] * inner
    return Forces(springs, bending, inner, gradient, -dot(tangents, gradient))


def step(problem: DiscreteRods, state: State, found: Forces, damping: Floats) -> NewtonStep:
    """Return a Newton step.

    A damping of 1 leaves compression out of the Hessian, and 0 keeps it.
    """
    axes = _axes(state.tangents, problem.normals)
    stiffness = found.tautness - damping[:, None] * np.minimum(found.tautness, 0)
    stiffness[:, 1:] += found.springs
    stiffness[:, :-1] += found.springs
    couplings = -found.springs[..., None, None] * (axes[:, :-1] @ axes[:, 1:].swapaxes(2, 3))
    columns, matrix = _border(problem, state, found, axes)
    force = np.abs(found.tautness).sum(axis=1) / state.length
    matrix[:, LENGTH, LENGTH] += damping * force * SLIDE_DAMPING / problem.slack(state.length)
    columns[:, 1, :, START], columns[:, -2, :, END] = (
        couplings[:, 0].swapaxes(1, 2),
        couplings[:, -1],
    )
    for turns, end in ((START, 0), (END, -1)):
        matrix[:, turns], matrix[:, :, turns] = columns[:, end], columns[:, end].swapaxes(1, 2)
        matrix[:, turns, turns] = stiffness[:, end, None, None] * np.eye(2)

    couplings[:, -1], inner = 0, columns[:, 1:-1]
    diagonal = stiffness[:, 1:-1, None, None] * np.eye(2)
    responses, negative = tridiagonal.solve(diagonal, couplings[:, 1:], inner)
    flat = len(matrix), -1, columns.shape[-1]
    matrix -= inner.reshape(flat).swapaxes(1, 2) @ responses.reshape(flat)
    of_pull, of_closure = tridiagonal.invert(matrix[:, PULL, PULL])
    pulls = -of_pull @ matrix[:, PULL, OUTER]
    outer, of_anchors = _at_anchors(
        problem, matrix[:, OUTER, OUTER] + matrix[:, OUTER, PULL] @ pulls
    )

    # The three conditions of closure account for three negative eigenvalues.
    is_stable = (negative.sum(axis=1) + of_closure == 3) & (of_anchors == 0)
    amounts = np.concatenate((outer, pulls @ outer), axis=1)
    turns = np.zeros((*axes.shape[:3], 4))
    mixes = np.zeros((len(amounts), amounts.shape[1], 4))
    mixes[:, :, :1], mixes[:, PULL, 1:] = -amounts, of_pull
    turns[:, 1:-1] = (responses.reshape(flat) @ mixes).reshape(turns[:, 1:-1].shape)
    turns[:, 0, :, :1], turns[:, -1, :, :1] = outer[:, START], outer[:, END]
    moves = axes.swapaxes(2, 3) @ turns
    is_stable &= np.isfinite(moves.sum(axis=(1, 2, 3)))
    change = State(moves[..., 0], outer[:, LENGTH, 0], amounts[:, PULL, 0])
    return NewtonStep(change, problem.over_rods(np.logical_and, is_stable), moves[..., 1:])


def _border(
    problem: DiscreteRods, state: State, found: Forces, axes: Floats
) -> tuple[Floats, Floats]:
    """Return the Hessian's border: turns against the columns, and columns against each other."""
    tangents, length, _ = state
    shares, is_anchored = problem.shares, problem.is_anchored[:, None]
    own_load = problem.beyond[..., None] * (length[:, None] * problem.load)[:, None]
    by_length = -found.bending / length[:, None, None] - shares[..., None] * (
        found.inner + own_load
    )
    columns = np.zeros((*axes.shape[:3], 9))
    columns[..., GRADIENT] = np.einsum("snai,sni->sna", axes, found.gradient)
    columns[..., LENGTH] = np.einsum("snai,sni->sna", axes, by_length)
    columns[..., PULL] = -(length[:, None] * shares * is_anchored)[..., None, None] * axes

    bending = dot(found.bending, tangents).sum(axis=1) / 2
    lifted = (shares * dot(own_load, tangents)).sum(axis=1)
    reach = (shares[:, None] @ tangents)[:, 0] * is_anchored
    matrix = np.zeros((len(length), 9, 9))
    matrix[:, LENGTH, LENGTH] = 2 * (bending / length - lifted) / length
    matrix[:, LENGTH, GRADIENT] = (
        dot(by_length, tangents).sum(axis=1) + bending / length + problem.potential
    )
    matrix[:, PULL, GRADIENT] = problem.chord * is_anchored - length[:, None] * reach
    matrix[:, PULL, LENGTH] = matrix[:, LENGTH, PULL] = -reach
    matrix[:, PULL, PULL] = -np.eye(3) * ~is_anchored[..., None]
    return columns, matrix


def _at_anchors(problem: DiscreteRods, condensed: Floats) -> tuple[Floats, Floats]:
    """Solve for the turns and slides at the anchors.

    Return each span's outer columns as (spans, 6, 1), and its anchors' negative eigenvalues.
    """
    spans = len(condensed)
    if not problem.freedoms.any():
        return np.tile(np.eye(6, 1), (spans, 1, 1)), np.zeros(spans)  # All are held.
    starts = np.arange(spans) + problem.is_first.cumsum() - 1
    allowed = _FROM_ANCHORS * problem.freedoms.reshape(spans, 1, 6)
    rows = allowed.swapaxes(1, 2) @ np.nan_to_num(condensed, posinf=0, neginf=0)
    blocks = rows @ allowed
    diagonal, upper = np.zeros((2, 1, starts[-1] + 2, 3, 3))
    right = np.zeros((1, starts[-1] + 2, 3, 1))
    for end, part in enumerate((slice(3), slice(3, 6))):
        held = np.eye(3) * ~problem.freedoms[:, end, None]
        diagonal[0, starts + end] += blocks[:, part, part] + held
        right[0, starts + end] -= rows[:, part, :1]
    upper[0, starts] = blocks[:, :3, 3:]
    (moves,), (negative,) = tridiagonal.solve(diagonal, upper, right)
    outer = allowed @ np.concatenate((moves[starts], moves[starts + 1]), axis=1)
    outer[:, GRADIENT] = 1
    return outer, negative[starts] + negative[starts + 1]


def _axes(tangents: Floats, normals: Floats) -> Floats:
    """Return two unit vectors normal to each tangent. At a clip the second is its normal.

    The formula is that of Duff and others (Journal of Computer Graphics Techniques 6, 2017).
    """
    mirror = tangents.copy()
    mirror[..., 2] += np.copysign(1, tangents[..., 2])
    scaled = mirror[..., :2] / np.abs(mirror[..., 2:])
    axes = np.eye(3)[:2] - scaled[..., None] * mirror[..., None, :]
    if normals.any():
        rows, ends = np.nonzero(normals.any(axis=2))
        along = np.cross(normals[rows, ends], tangents[rows, -ends])
        axes[rows, -ends] = np.stack((along, normals[rows, ends]), axis=1)
    return axes
