"""The state of one cable in motion: how it is held, how long it is, and where it has broken."""

import math
from typing import NamedTuple

import numpy as np

from ....solver import CatenaryError
from ....solver.arrays import Flags, Floats
from ....solver.collision.obstacles import Obstacles, level_floor
from ....solver.collision.patch import Tubes
from ....solver.general import parting
from ....solver.general.strands import StrandLine, Strands, Ties
from ....solver.lines import norm, unit
from ....solver.starts.route import detour_gain
from ....solver.starts.span import THINNEST
from ...data import limits, table
from ...data.modes import CODES
from ...models.elastic.problem import elastic_arguments, floors_of
from ...models.general.problem import GeneralProblem
from ...models.general.strands import ties_of
from .played import Played
from .readings import Reading, tubes_along
from .resampling import LineState, Resampler

# As a share of its length: how far a strand that cannot stretch is overdrawn without a message.
MOST_STRAIN = 0.005
# As a share of the chord: the slack that it is given then. With none its tension has no bound.
LEAST_SLACK = 1e-5
# In the time that it takes to fall that far: how long an end takes to come back to its anchor.
TAKING_UP = 1.5
# In the time that it takes to fall its length: how long until damping is back after it is let go.
FALLING = 1.5
# In lengths of the cable: the distance that one radian of turning counts as, for `TAKING_UP`.
TURNING = 0.1


class SolverResult(NamedTuple):
    """One cable's part of a system's state, with a row for each line or each weight."""

    lines: list[StrandLine]
    slid: Floats
    """The length that has slid into each line over pulleys."""
    weights: Floats
    """(weights, 3): its line, its place along that, and `Bodies.room`."""


class DynamicCable:
    """One cable between the scene's readings and the solver's strands.

    It sleeps at its rest until `wake`. Methods replace arrays and never write into them, so that a
    `Snapshot` can restore it.
    """

    lines: list[StrandLine]
    """The second half of a strand that broke is a line after all the others."""
    velocities: list[Floats | None]

    def __init__(self, reading: Reading, rest: Played) -> None:
        """Start asleep at a rest. Raise if it is too large to be simulated."""
        self.reading, self.played, self._rest, problem = reading, rest, rest, reading.problem
        if problem.is_network and problem.rows > limits.MAX_NETWORK_EDGES:
            raise CatenaryError(
                f"A net or a structure that swings can have {limits.MAX_NETWORK_EDGES:,} pieces, "
                f"and this has {problem.rows:,}. Give it fewer, or turn off Inertia"
            )
        self._ties, self._whole = ties_of(problem), reading.strands
        """`_whole` is its unbroken strands, as the solver last had them."""
        self.is_held: Flags = self._ties.is_held & reading.holds
        self.resampler: Resampler | None = None
        """None while it sleeps."""
        self.moves: Floats | None = None
        """How its anchors moved on the way to this frame. None on its first."""
        self.obstacle_moves: dict[str, Floats] = {}
        self.changes = 0
        """How often it has broken, been let go or been taken up. Each needs a new system."""
        rest.lengths = rest.drawing.readouts.length if reading.swings else None

    @property
    def is_loose(self) -> bool:
        """Whether an anchor has let go of it."""
        return bool((self.is_held != self._ties.is_held).any())

    @property
    def anchor_step(self) -> float:
        """The furthest that one of its anchors moved on the way to this frame."""
        return 0 if self.moves is None else norm(self.moves).max()

    @property
    def tubes(self) -> Tubes:
        """Its segments as last drawn, for other cables to collide with."""
        return tubes_along(self.played.drawing.lines[0], self.reading.problem.radii)

    def wake(self) -> None:
        """Make the solver's lines from its rest."""
        problem, cut = self._rest.problem, self.reading.strands
        self.resampler = Resampler(self._rest, self.reading.segments)
        self.lines, lengths = [], np.zeros(problem.rows)
        for row, line in enumerate(self.resampler.lines):
            own = norm(np.diff(line.points, axis=0)) / (
                1 + line.tension.clip(0) * cut.compliance[row]
            )
            own = np.maximum(own, 1e-3 * line.shares * cut.length[row])
            self.lines.append(line._replace(shares=own / own.sum()))
            lengths[row] = own.sum()
        self.velocities = [None if self.moves is None else 0 * each.points for each in self.lines]
        self._radii = THINNEST * lengths / [len(each.shares) for each in self.lines]
        self._first_lengths, self._slid = lengths, 0 * lengths
        self._extra_length = lengths - cut.length
        """What a route, its stiffness or sliding adds to each strand's length in open air."""
        self._detours = 0 * lengths
        """How much longer than its chord each strand's route is."""
        if isinstance(problem, GeneralProblem):
            routes = [lie.route for lie in problem.result().rest.lies]
            self._detours = np.maximum(routes - norm(np.diff(problem.ends, axis=1))[:, 0], 0)
        places = np.repeat([at for _, at in problem.places_of_weights()], problem.lines)
        self._places = self._rolled = np.append(places, cut.loads[len(places) :, 1])
        """The places of its weights along their strands: now, and when the system was made."""
        self._room = np.ones(len(cut.loads))
        self._breaks: dict[int, float] = {}
        """For each strand that has broken, the share of its length that is before that."""
        self._lag, self._lag_seconds = np.zeros((2, problem.rows, 2, 3)), 0.0
        """The offsets of its ends and tangents when an anchor took it up, and their fade time."""
        self._since_taken = self._since_loose = math.inf
        self._whole = self._target()

    def follow(self, reading: Reading, seconds: float) -> None:
        """Take the next frame's reading: anchors that move, hold or let go, and lengths.

        A breakable strand whose anchors are further apart than its length breaks at once.
        """
        last, self.reading, was_held = self.reading, reading, self.is_held
        self.is_held = self._ties.is_held & reading.holds
        stays_held = was_held & self.is_held
        self.moves = (reading.problem.ends - last.problem.ends) * stays_held[..., None]
        if not self.resampler:
            return
        if (was_held != self.is_held).any():
            self.changes += 1
            self._since_loose = 0.0 if (was_held > self.is_held).any() else self._since_loose
            self._take_up(self.is_held > was_held)
        self._since_taken += seconds
        self._since_loose += seconds
        # A strand that has left an anchor keeps its length, wherever that anchor goes.
        is_parted = (stays_held != self._ties.is_held).any(axis=1)
        is_parted[list(self._breaks)] = True
        is_kept = is_parted & (reading.problem.cut[table.MODE] != CODES["LENGTH"])
        self._extra_length = self._extra_length + is_kept * (
            last.strands.length - reading.strands.length
        )
        if isinstance(problem := reading.problem, GeneralProblem):
            self._follow_routes(problem, last, ~is_parted & stays_held.all(axis=1))
        target = self._target()
        for row in np.flatnonzero((self._chords(target) > target.length) & (target.strength > 0)):
            self.part(int(row), np.ones(len(self.lines[row].shares)))  # Its tension is even.

    def start(self) -> tuple[Strands, Ties]:
        """Return strands and ties for a new system: last frame's shape, held as it is now."""
        lengths = parting.parted(self._whole, self._breaks).length + self._slid
        slid = np.bincount(self._rows(), self._slid)
        self._whole = whole = self._whole._replace(length=self._whole.length + slid)
        self._extra_length, self._slid = self._extra_length + slid, 0 * self._slid
        self._rolled = self._places
        self._breaks = {row: lengths[row] / whole.length[row] for row in self._breaks}
        now, (tips, headings), ties = self._target(), self._tips(), self._ties
        was_clamped, is_clamped = (
            each.tangents.any(axis=2, keepdims=True) for each in (whole, now)
        )
        start = now._replace(
            ends=tips * self.is_held[..., None],
            tangents=np.where(was_clamped, whole.tangents, headings) * is_clamped,
            length=whole.length,
        )
        if self.reading.anchors is not None:
            ties = parting.let_go(ties, self.reading.anchors, self.is_held)
        return self._for_solver(start), parting.parted_ties(ties, np.array(list(self._breaks), int))

    def goal(self) -> Strands:
        """Return the strands that this frame's step must arrive at."""
        return self._for_solver(self._target())

    def speeds(self, seconds: float) -> Floats:
        """Return the (lines, 2, 3) velocities that its ends start with.

        They are its anchors' if all of those move, and fall to zero as any one stands still.
        """
        if self.moves is None or not (sizes := norm(self.moves[self.is_held])).any():
            return np.zeros((len(self.lines), 2, 3))
        return min(2 * sizes.min() / sizes.max(), 1) * self.moves[self._rows()] / seconds

    def obstacles(self, reading: Reading) -> Obstacles:
        """Return what it may touch on a frame: its obstacles, its floor, or nothing."""
        if isinstance(problem := reading.problem, GeneralProblem):
            return problem.obstacles
        if problem.given.around.floor == -math.inf:
            return Obstacles(())
        floors = (
            problem.floor
            if problem.is_network
            else floors_of([problem], elastic_arguments([problem])[0])
        )
        level = np.min(floors) - np.maximum(problem.radii, self._radii).max()
        return Obstacles([level_floor(level, table.up_of(problem.given.gravity))])

    def part(self, row: int, tension: Floats) -> None:
        """Break a strand where it has the greatest of these tensions."""
        line, velocity = self.lines[row], self.velocities[row]
        if len(line.shares) < 2 or self.reading.segments < 4:
            return
        node = parting.weakest(tension, line.shares)
        before, after = parting.recoil(line, node, self._target(), row, self.reading.gravity)
        if velocity is not None:
            before, after = before + velocity[: node + 1], after + velocity[node:]
        first, second = parting.halves(line, node)
        self.lines = [*self.lines[:row], first, *self.lines[row + 1 :], second]
        self.velocities = [*self.velocities[:row], before, *self.velocities[row + 1 :], after]
        self._breaks = self._breaks | {row: float(line.shares[:node].sum())}
        self._slid, self._since_loose = np.append(self._slid, 0), 0.0
        self.changes += 1

    def may_grow(self) -> Flags:
        """Return which lines may be lengthened, as their length counts from their route."""
        if not isinstance(problem := self.reading.problem, GeneralProblem) or self.is_loose:
            return np.zeros(len(self.lines), bool)
        found = np.array([order.span.may_grow for order in problem.orders])
        found[list(self._breaks)] = False
        return found[self._rows()]

    def lengthen(self, gains: Floats) -> None:
        """Add to the length of each line."""
        self._extra_length = self._extra_length + np.bincount(self._rows(), gains)

    def take(self, result: SolverResult) -> None:
        """Take its new state from the solver."""
        self.lines, self._slid, self._whole = result.lines, result.slid, self._target()
        numbers, places, self._room = result.weights.T
        starts = np.array([0] * len(self.is_held) + list(self._breaks.values()))
        ends = np.array([self._breaks.get(row, 1) for row in range(len(starts))])
        own = numbers.astype(int)
        self._places = starts[own] + (ends - starts)[own] * places

    def overstretch(self) -> str:
        """Return a message if its anchors are further apart than it can reach."""
        needed, lengths = self._chords(self._whole), self._whole.length
        if (strain := needed / lengths - 1).max() <= MOST_STRAIN:
            return ""
        name = self.reading.problem.name_of(row := int(strain.argmax()))
        return (
            f"{name} is pulled too far: it would have to reach {needed[row]:.4g}, and its length "
            f"is {lengths[row]:.4g}. Make it longer, or set Breaks At"
        )

    def draw(self, notes: dict[str, object]) -> Played:
        """Return its shape on this frame, with `notes` added to the figures in its record."""
        assert self.resampler
        whole, lasts = self._whole, self._lasts()
        lengths = whole.length + np.bincount(self._rows(), self._slid)
        state = LineState(
            self.lines,
            self.is_held,
            self._breaks,
            lengths / self._first_lengths,
            whole,
            np.array([self.lines[number].tension[-1] for number in lasts]),
            self._places,
            self._room,
        )
        self.played = self.resampler.draw(state, self.reading, notes)
        return self.played

    def _follow_routes(self, problem: GeneralProblem, last: Reading, is_routed: Flags) -> None:
        """Update the lengths that count from a route, as ends move past obstacles."""
        before, after, detours = last.exits[1], self.reading.exits[1], self._detours.copy()
        scales = np.array([order.scale for order in problem.orders])
        for row in np.flatnonzero(is_routed & (scales > 0)):
            gain = detour_gain(self.lines[row].points, before[row], after[row], problem.obstacles)
            detours[row] = max(detours[row] + gain, 0)
        self._extra_length, self._detours = (
            self._extra_length + scales * (detours - self._detours),
            detours,
        )

    def _take_up(self, is_taken: Flags) -> None:
        """Start to ease the ends that are held again from where they are to their anchors."""
        if is_taken.any():
            strands, (tips, headings) = self.reading.strands, self._tips()
            turns = (headings - strands.tangents) * strands.tangents.any(axis=2, keepdims=True)
            own = np.array((tips - strands.ends, turns))
            self._lag = np.where(is_taken[..., None], own, self._lag * self._lag_share())
            far = norm(self._lag).max(axis=(1, 2)) * (1, TURNING * strands.length.mean())
            self._since_taken, self._lag_seconds = 0.0, TAKING_UP * self._fall_seconds(far.max())

    def _fall_seconds(self, height: float) -> float:
        return math.sqrt(2 * height / self.reading.gravity)

    def _lag_share(self) -> float:
        """Return the share of `_lag` that is left, which falls from 1 to 0."""
        return 1 - _smoothstep(self._since_taken / (self._lag_seconds + 1e-300))

    def _target(self) -> Strands:
        """Return its unbroken strands as this frame has them, with lag and extra length."""
        strands, is_held = self.reading.strands, self.is_held[..., None]
        ends, tangents = strands.ends, strands.tangents
        if share := self._lag_share():
            ends, tangents = ends + share * self._lag[0], unit(tangents + share * self._lag[1])
        loads, strength = strands.loads.copy(), strands.strength.copy()
        lengths = strands.length + self._extra_length
        loads[self._ties.rolls, 1], strength[list(self._breaks)] = self._rolled[self._ties.rolls], 0
        # Damping is for a swing, and would slow a fall.
        falls = FALLING * self._fall_seconds(self.reading.size(strands.length))
        damped = _smoothstep(2 * self._since_loose / falls - 1) * self.is_held.any()
        return strands._replace(
            ends=ends * is_held,
            tangents=tangents * is_held,
            length=np.maximum(lengths, strands.length / 100),
            radius=np.maximum(strands.radius, self._radii),
            damping=strands.damping * (damped if self.reading.swings and self.changes else 1),
            strength=strength,
            loads=loads,
        )

    def _for_solver(self, whole: Strands) -> Strands:
        """Return strands with a little slack at least, and split at their breaks."""
        least = self._chords(whole) * (1 + LEAST_SLACK)
        whole = whole._replace(length=np.maximum(whole.length, least))
        return parting.parted(whole, self._breaks) if self._breaks else whole

    def _chords(self, whole: Strands) -> Floats:
        """Return each strand's chord, or 0 if it is loose, stretches, slides or broke."""
        is_bound = self.is_held.all(axis=1) & (whole.compliance == 0)
        is_bound[[*self._ties.slides.reshape(-1) // 2, *self._breaks]] = False
        return norm(whole.ends[:, 1] - whole.ends[:, 0]) * is_bound

    def _rows(self) -> list[int]:
        """Return the number of the strand that each line is part of."""
        return [*range(len(self.is_held)), *self._breaks]

    def _lasts(self) -> list[int]:
        """Return the number of the line that each strand ends with."""
        return list({row: number for number, row in enumerate(self._rows())}.values())

    def _tips(self) -> tuple[Floats, Floats]:
        """Return the positions of each strand's ends, and its tangents there."""
        pairs = enumerate(self._lasts())
        tips = np.array([(self.lines[a].points[:2], self.lines[b].points[-2:]) for a, b in pairs])
        return tips[:, (0, 1), (0, 1)], unit(tips[:, :, 1] - tips[:, :, 0])


def _smoothstep(share: float) -> float:
    """Return the smoothstep of a share, clamped to the range from 0 to 1."""
    share = min(max(share, 0), 1)
    return share * share * (3 - 2 * share)
