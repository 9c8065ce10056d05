"""Solves a net: checks it, finds its equilibrium, and names the knots at fault if that fails."""

import math
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import LARGEST, SMALLEST, Floats, Indices, as_floats
from ..elastic import Cables, even, inputs
from ..elastic.cables import Equilibrium
from ..elastic.problem import LoadedSpans, state_of
from ..errors import CatenaryError
from . import equilibrium, graphs
from .multifrontal import Factors, SparseSystem
from .net import Net, WarmStart

# The limit on a net's knots, to bound time and memory.
MAX_KNOTS = 50_000
# The limit on its edges.
MAX_EDGES = 200_000
# The least weight of an edge, as a fraction of the whole load. With less, rounding would shape it.
LIGHTEST = 1e-12


def solve_net(
    points: ArrayLike,
    edges: ArrayLike,
    pinned: ArrayLike,
    *,
    rest_length: ArrayLike,
    weight: ArrayLike,
    stiffness: ArrayLike = math.inf,
    loads: ArrayLike = 0,
    gravity: ArrayLike | None = None,
    previous: Net | None = None,
) -> Net:
    """Find where knots that are tied by cables come to rest. Only the pinned `points` matter.

    `edges` are pairs of indices into `points`, and `pinned` indices or a mask. `rest_length`,
    `weight` and `stiffness` are one number or one for each edge. `loads` are forces along gravity,
    one or one for each knot, or a vector for each knot. A `previous` result of the same net makes
    it quicker. A net with no equilibrium raises `CatenaryError`, which names the knots.
    """
    if not (np.abs(as_floats("points", points)) <= LARGEST).all():
        raise CatenaryError("points must be finite")
    given = inputs.read({"start": points, "gravity": gravity}, {})
    if len(given.shape) != 1:
        raise CatenaryError(f"points must be (knots, 3) or (knots, 2), not {np.shape(points)}")
    count = given.shape[0]
    pairs, pins = (
        _indices("edges", edges, count),
        np.unique(_indices("pinned", from_mask(pinned, count), count)),
    )
    if pairs.ndim != 2 or pairs.shape[1] != 2 or not len(pairs):
        raise CatenaryError(f"edges must be one pair of knots or more, not {pairs.shape}")
    if count > MAX_KNOTS or len(pairs) > MAX_EDGES:
        raise CatenaryError(f"a net may have {MAX_KNOTS:,} knots and {MAX_EDGES:,} edges")
    named = {"rest_length": rest_length, "weight": weight, "stiffness": stiffness}
    rest, heavy, stiff = (_positive(name, value, len(pairs)) for name, value in named.items())

    axes = inputs.frames(np.zeros((1, 3)), -given.vectors["gravity"][:1])[0]
    places = given.vectors["start"]
    origin = places[pins].mean(axis=0) if len(pins) else np.zeros(3)
    local, forces = (places - origin) @ axes.T, _forces(loads, count, given.axes, axes)
    load = np.zeros((len(pairs), 3))
    load[:, 2] = np.maximum(heavy * rest, LIGHTEST * (np.abs(forces).sum() + heavy @ rest))

    free = np.setdiff1d(np.arange(count), pins)
    numbers = np.full(count, -1)
    numbers[free] = np.arange(len(free))
    has_free_knot = (numbers[pairs] >= 0).any(axis=1) & (pairs[:, 0] != pairs[:, 1])
    np.subtract.at(
        forces, pairs[~has_free_knot, 0], load[~has_free_knot]
    )  # A loop hangs from its one knot.
    topology = pairs.tobytes() + numbers.tobytes()
    if not isinstance(previous, Net | None):
        raise CatenaryError(f"previous must be a Net or None, not {previous!r}")
    start = previous._start if previous else None
    if start is None or start.topology != topology:
        _require_pins(count, pairs, pins)
        start, system = None, SparseSystem(len(free), numbers[pairs[has_free_knot]])
    else:
        system = start.system

    compliance, tension, steps, factors = rest / stiff, np.zeros_like(load), 0, None
    if has_free_knot.any():
        net = equilibrium.TensionProblem(
            pairs[has_free_knot],
            free,
            rest[has_free_knot],
            compliance[has_free_knot],
            load[has_free_knot],
            forces,
            system,
        )
        warm = None
        if start:
            # `local` stays as it is, so that a cold start has no trace of the last result.
            last = np.where(numbers[:, None] >= 0, start.local, local)
            warm = last, start.tension[has_free_knot], start.factors
        local, tension[has_free_knot], _, steps, factors = _settle(net, local, warm)
    chords = local[pairs[:, 1]] - local[pairs[:, 0]]
    slack = rest - np.linalg.norm(chords, axis=1)
    if (short := ~has_free_knot & (compliance == 0) & (slack < -1e-14 * rest)).any():
        _refuse("the net is too short for its pins at", pairs[short])
    straight = ~has_free_knot & (compliance == 0) & (slack <= 1e-14 * rest)
    if (rows := ~has_free_knot & ~straight).any():
        tension[rows] = even.start_tension(chords[rows], load[rows], rest[rows], compliance[rows])

    places[free] = local[free] @ axes + origin
    places, none = places[:, : given.axes], np.zeros((len(pairs), 0))
    problem = LoadedSpans(chords, rest, compliance, load, none, none, np.full(len(pairs), np.inf))
    frames, zeros = np.broadcast_to(axes, (len(pairs), 3, 3)), np.zeros(len(pairs))
    found = Equilibrium(problem, state_of(tension), frames, rest, zeros, zeros, straight)
    starts, ends = places[pairs[:, 0]], places[pairs[:, 1]]
    cables = Cables(starts, ends, zeros.astype(np.uint8), (len(pairs),), found)
    return Net(places, cables, steps, WarmStart(topology, system, factors, local, tension))


def _settle(
    net: equilibrium.TensionProblem,
    points: Floats,
    warm: tuple[Floats, Floats, Factors | None] | None,
) -> equilibrium.Outcome:
    try:
        found = None if warm is None else equilibrium.settle(net, *warm)
        # A net that is just taut has no equilibrium, so where a search ends depends on its start.
        if found is None or not found.is_settled or net.is_strained(found.tension):
            found = equilibrium.settle(net, *equilibrium.first_guess(net, points))
    except np.linalg.LinAlgError:
        _refuse("no equilibrium was found for", net.free)
    if found.is_settled:
        return found
    if net.is_strained(found.tension):
        pulls = np.linalg.norm(found.tension, axis=1)
        _refuse("the net is too short for its pins at", net.edges[pulls > pulls.max() / 2])
    worst = ~(found.residuals < found.residuals.max() / 2)
    _refuse(f"no equilibrium was found in {found.steps} steps for", net.edges[worst])


def _require_pins(count: int, pairs: Indices, pins: Indices) -> None:
    loose = np.flatnonzero(graphs.hops(graphs.neighbours(count, pairs), pins.tolist()) < 0)
    if len(loose):
        _refuse("nothing pins", loose)


class NetError(CatenaryError):
    """A net has no equilibrium. It keeps the cause and the knots, for a caller to reword."""

    def __init__(
        self, cause: str, knots: Indices, words: tuple[str, str] = ("knot", "knots")
    ) -> None:
        self.cause, self.knots = cause, knots
        more = f" and {len(knots) - 8:,} more" * (len(knots) > 8)
        super().__init__(f"{cause} {words[len(knots) > 1]} {', '.join(map(str, knots[:8]))}{more}")


def _refuse(cause: str, knots: Indices) -> NoReturn:
    raise NetError(cause, np.unique(knots)) from None


def from_mask(pinned: Any, count: int) -> ArrayLike:
    """Turn a boolean mask over `count` knots into indices. Return anything else as it is."""
    is_list = isinstance(pinned, list | tuple) or np.ndim(pinned) == 1
    if not (is_list and len(pinned) and all(isinstance(each, bool | np.bool_) for each in pinned)):
        return pinned
    if len(mask := np.asarray(pinned)) != count:
        raise CatenaryError(f"the mask pinned has {len(mask):,} entries for {count:,} points")
    return np.flatnonzero(mask)


def _indices(name: str, value: ArrayLike, count: int) -> Indices:
    if isinstance(value, np.ndarray) and value.dtype == bool:
        raise CatenaryError(f"{name} must be indices, not a mask: use numpy.flatnonzero")
    array = as_floats(name, sorted(value) if isinstance(value, set | frozenset) else value)
    if (bad := ~((array >= 0) & (array < count) & (array == np.floor(array)))).any():
        raise CatenaryError(f"{name} has {array[bad][0]:g}, which is not one of the {count} knots")
    return array.astype(np.intp)


def _positive(name: str, value: ArrayLike, count: int) -> Floats:
    array = as_floats(name, value)
    if array.shape not in ((), (1,), (count,)):
        raise CatenaryError(f"{name} must be one number or {count}, not {array.shape}")
    array = np.broadcast_to(array, count).copy()
    most = math.inf if name == "stiffness" else LARGEST
    if (bad := ~((array >= SMALLEST) & (array <= most))).any():
        raise CatenaryError(f"edge {bad.argmax()}: {name} must be positive, not {array[bad][0]:g}")
    return array


def _forces(loads: ArrayLike, count: int, dimensions: int, axes: Floats) -> Floats:
    array = as_floats("loads", loads)
    fits = array.shape in ((), (count,), (count, dimensions))
    if not (fits and (np.abs(array) <= LARGEST).all()):
        raise CatenaryError("loads must be finite: one number, or a number or vector for each knot")
    if array.ndim == 2:
        return array @ axes.T[:dimensions]
    return np.broadcast_to(array, count)[:, None] * (0.0, 0.0, -1.0)


# The limit on rounds in which `rest_on_floor` holds more knots.
MAX_ROUNDS = 12


def rest_on_floor(
    net: Net, pinned: Indices, level: float, up: Floats, solve: Callable[[Floats, Indices], Net]
) -> Net:
    """Hold each knot that hangs below a level on the floor above it, and settle the others anew.

    Lifting knots on to a plane brings no two further apart, so the edges stay long enough.
    """
    for _ in range(MAX_ROUNDS):
        depths = level - net.points @ up
        depths[pinned] = 0
        if not len(sunk := np.flatnonzero(depths > 1e-9 * np.ptp(net.points))):
            break
        pinned = np.union1d(pinned, sunk)
        net = solve(net.points + np.outer(np.maximum(depths, 0), up), pinned)
    return net
