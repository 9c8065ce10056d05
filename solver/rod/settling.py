"""Discretises stiff spans and solves them in blocks.

One that cannot be solved is drawn straight.
"""

from collections.abc import Sequence

import numpy as np

from .. import pulleys
from ..arrays import Flags, Floats, Indices, Statuses
from ..errors import Status
from ..lines import unit
from ..runs import Runs, runs_of
from ..solution import interpolate
from . import descent, leads, start
from .given import StiffSpans, limp
from .problem import DiscreteRods, State, closed, dot, is_nonzero, norm
from .rods import RodRest, Rods

# A span with less slack than this fraction of its length is straight.
TAUT = 1e-7
# In span lengths: below this bending length, the shape blends into the exact limp one.
LIMP = 1e-4
# In span lengths: the greatest bending length. Weight no longer shows there, and more costs digits.
RIGID = 1e3
# The relative change within which a span keeps the segments of its last solve.
REGRADE = 0.1
# The nodes that are solved at once, so that the work arrays stay in the processor's cache.
BLOCK_NODES = 20_000


def solve_spans(
    given: StiffSpans, status: Statuses, segments: int, earlier: Sequence[Rods] = ()
) -> Rods:
    """Solve a flat batch from cold, or from the `earlier` rests of its parts."""
    parts = zip(*(each._found for each in earlier), strict=True)
    previous = RodRest._make(map(np.concatenate, parts)) if earlier else None
    has_leads = given.leads.any()
    given = leads.between(given) if has_leads else given
    rods = Rods(given, *settle(given, status, segments, previous), status.shape)
    return leads.WithLeads(rods) if has_leads else rods


def settle(
    given: StiffSpans, status: Statuses, segments: int, previous: RodRest | None = None
) -> tuple[RodRest, Statuses]:
    """Solve the spans whose status is still OK. Return all of them, and their status now."""
    spans, chord = len(status), given.ends - given.starts
    if given.slides.any():
        given = given._replace(length=_shared(given))
    slack = given.length - norm(chord) * ~given.is_free
    is_straight = (slack <= TAUT * given.length) | (status != 0)
    given = _held(given, is_straight)
    is_askew = is_nonzero(given.tangents) & (dot(given.tangents, unit(chord)[:, None]) < 1 - 1e-6)
    is_short = (slack < -1e-15 * norm(chord)) | (is_askew.any(axis=1) & (given.bending_length > 0))
    status = np.where((status == 0) & is_straight & is_short, Status.TOO_SHORT, status)

    stiffness = given.bending_length / np.maximum(LIMP * given.length, 1e-100)
    found = RodRest(
        nodes=np.tile(np.arange(segments + 1) / segments, (spans, 1)),
        graded_for=np.zeros((spans, 3)),
        tangents=np.repeat(unit(chord)[:, None], segments + 2, axis=1),
        length=given.length.copy(),
        pull=np.zeros((spans, 3)),
        limpness=np.where(is_straight, 1, np.maximum(1 - stiffness, 0)),
        is_guided=np.zeros((spans, 2), bool),
        steps=np.zeros(spans, np.intp),
    )
    stiff = np.flatnonzero(found.limpness < 1)
    for rows, is_first in _blocks(runs_of(given.take(stiff).following), segments):
        last = previous and previous._make(each[stiff[rows]] for each in previous)
        with np.errstate(all="ignore"):
            part, is_settled = _solve(given.take(stiff[rows]), is_first, segments, last)
        rows, failed = stiff[rows], stiff[rows[~is_settled]]
        for whole, values in zip(found, part._replace(limpness=found.limpness[rows]), strict=True):
            whole[rows[is_settled]] = values[is_settled]
        status[failed], found.limpness[failed] = Status.UNSOLVED, 1
        found.length[failed] = 0
    return found, status.astype(np.uint8)


def _shared(given: StiffSpans) -> Floats:
    """Return starting lengths for spans that slide: those of a limp cable, evened out a little."""

    def tensions(lengths: Floats, rows: Indices) -> Floats:
        return limp(given._make(each[rows] for each in given), lengths).tension_at()

    following, chords = np.where(given.slides, given.following, -1), given.ends - given.starts
    lengths, _ = pulleys.share(given.length, chords, given.down, following, tensions)
    runs = runs_of(following)
    rows, chord = runs.order, norm(chords)[runs.order] + 1e-9 * lengths[runs.order] + 1e-100
    even = runs.total(lengths[rows]) * chord / runs.total(chord)
    stiffness = np.minimum(given.bending_length[rows] / np.maximum(LIMP * even, 1e-100), 1)
    lengths[rows] += 0.3 * runs.total(stiffness, np.minimum) * (even - lengths[rows])
    return lengths


def _held(given: StiffSpans, is_straight: Flags) -> StiffSpans:
    """Fix the tangents beside straight spans, and make them equal on both sides of an anchor."""
    tangents = given.tangents.copy()
    tangents[given.is_free, 1] = 0
    if not len(before := np.flatnonzero(given.following >= 0)):
        return given._replace(tangents=tangents)
    after, along = given.following[before], unit(given.ends - given.starts)
    held = tangents[after, 0]
    for side in (before, after):
        held = np.where((is_straight[side] & ~held.any(axis=1))[:, None], along[side], held)
    # A ring is solved as a rod whose two ends are held in one direction.
    runs = runs_of(given.following)
    closes = np.isin(after, runs.order[runs.is_first]) & ~held.any(axis=1)
    across, normals = along[before] + along[after], given.normals[after, 0]
    across += 1e-6 * given.side[after]
    held[closes] = unit(across - normals * dot(across, normals)[:, None])[closes]
    tangents[before, 1] = tangents[after, 0] = held
    return given._replace(tangents=tangents)


def _blocks(runs: Runs, segments: int) -> list[tuple[Indices, Flags]]:
    """Split the spans between rods, into parts that stay in the processor's cache."""
    firsts = np.flatnonzero(runs.is_first)
    cuts = firsts[1:][np.diff(firsts * segments // BLOCK_NODES) > 0]
    parts = zip(np.split(runs.order, cuts), np.split(runs.is_first, cuts), strict=True)
    return list(parts) if len(firsts) else []


def _solve(
    given: StiffSpans, is_first: Flags, segments: int, previous: RodRest | None
) -> tuple[RodRest, Flags]:
    """Solve one block of whole rods. Return the result, and which spans settled."""
    length = given.length
    given = given._replace(bending_length=given.bending_length.clip(LIMP * length, RIGID * length))
    slack = length - norm(given.ends - given.starts) * ~given.is_free
    sizes = np.stack((length, slack, given.bending_length), axis=1)
    is_warm = bool(previous and _can_warm_start(previous, sizes, given, segments))
    if previous and is_warm:
        nodes, sizes = previous.nodes, previous.graded_for
        problem = _problem(given, is_first, nodes)
        state = _resumed(problem, given, previous, nodes)
    else:
        guess = start.initial_guess(given, is_first)
        problem = _problem(given, is_first, nodes := start.nodes(given, guess, segments))
        state = start.state(problem, guess, length)
        if previous and not previous.limpness.any():
            resumed = _resumed(problem, given, previous, nodes)
            closers = (problem.beyond * (1 - problem.beyond))[..., None, None] * np.eye(3)
            resumed, closes = closed(problem, resumed, closers, start.CLOSING_STEPS)
            closes = problem.over_rods(np.logical_and, closes)
            state.put(closes, resumed.take(closes))
    state, is_settled, steps = descent.settle(problem, state, is_warm)
    is_guided = is_nonzero(given.tangents)
    is_guided[:, 0] |= ~is_first
    is_guided[:-1, 1] |= ~is_first[1:]
    return RodRest(nodes, sizes, *state, np.zeros(len(length)), is_guided, steps), is_settled


def _can_warm_start(previous: RodRest, sizes: Floats, given: StiffSpans, segments: int) -> bool:
    """Return whether an earlier result is near enough for a warm start on its own segments."""
    if previous.nodes.shape[1] != segments + 1:
        return False
    turned = norm(previous.tangents[:, [0, -1]] - given.tangents) * is_nonzero(given.tangents)
    reach = np.einsum("sn,sni->si", np.diff(previous.nodes), previous.tangents[:, 1:-1])
    moved = norm(reach * given.length[:, None] - given.ends + given.starts) * ~given.is_free
    is_near = (turned.max(axis=1) < REGRADE) & (moved < REGRADE * sizes[:, 1])
    return bool(is_near.all() and (np.abs(previous.graded_for - sizes) < REGRADE * sizes).all())


def _resumed(problem: DiscreteRods, given: StiffSpans, previous: RodRest, nodes: Floats) -> State:
    """Carry an earlier result over to these segments, and turn its ends to where they are held."""
    tangents = previous.tangents
    if nodes is not previous.nodes:
        old = 1 - _beyond(previous.nodes)
        tangents = np.stack(
            [interpolate(1 - problem.beyond, old, part) for part in tangents.transpose(2, 0, 1)],
            axis=2,
        )
    turns = (given.tangents - tangents[:, [0, -1]]) * given.tangents.any(axis=2, keepdims=True)
    counts = np.linspace(0, 1, tangents.shape[1])
    tangents = unit(tangents + np.stack((1 - counts, counts), axis=1) ** 4 @ turns)
    return State(tangents, given.length, previous.pull * problem.is_anchored[:, None])


def _beyond(nodes: Floats) -> Floats:
    """Return the fraction of its span that lies beyond the middle of each segment."""
    edges = np.concatenate((nodes[:, :1], nodes, nodes[:, -1:]), axis=1)
    return 1 - (edges[:, 1:] + edges[:, :-1]) / 2


def _problem(given: StiffSpans, is_first: Flags, nodes: Floats) -> DiscreteRods:
    spans, chord, load = len(nodes), given.ends - given.starts, given.load
    shares, carried = np.zeros((2, spans, nodes.shape[1] + 1))
    shares[:, 1:-1] = np.diff(nodes)
    for place, force in zip(given.places.T, given.forces.T, strict=True):
        before = ((place[:, None] - nodes[:, :-1]) / shares[:, 1:-1]).clip(0, 1)
        carried[:, 1:-1] += force[:, None] * before
    is_held, is_clipped = is_nonzero(given.tangents), is_nonzero(given.normals)
    freedoms = np.zeros((spans, 2, 3), bool)
    freedoms[..., 0], freedoms[..., 1] = ~is_held, ~is_held & ~is_clipped
    freedoms[1:, 0, 2] = freedoms[:-1, 1, 2] = given.slides[:-1] & ~is_first[1:]
    return DiscreteRods(
        chord,
        given.weight * given.bending_length**3,
        load,
        shares,
        _beyond(nodes),
        carried[..., None] * given.down[:, None],
        Runs(np.arange(spans), is_first).before(-dot(load, chord)),
        given.side,
        is_first,
        ~given.is_free,
        freedoms,
        given.normals * ~is_held[..., None],
    )
