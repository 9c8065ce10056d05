"""One cable in motion: how it is held, how long it is, and where it has broken."""

import math
from typing import NamedTuple

import numpy as np

from ....solver import CatenaryError
from ....solver.arrays import Flags, Floats
from ....solver.collision.obstacles import Obstacles, level_floor
from ....solver.collision.patch import Tubes
from ....solver.general import parting
from ....solver.general.drapes import Drapes
from ....solver.general.strands import Line, Strands, Ties
from ....solver.lines import norm
from ....solver.solution import unit
from ....solver.starts.route import detour_gain
from ....solver.starts.span import THINNEST
from ...data import limits, table
from ...data.modes import CODES
from ...models import swaying
from ...models.elastic.problem import arguments, floors_of
from ...models.general.problem import GeneralProblem
from ...models.general.strands import sides_of, ties_of
from ...models.solution import CableSolution
from .played import Played, Swung
from .readings import Reading, tubes_along
from .tracer import Tracer

# How much further apart than its length a strand's anchors may be pulled, as a share of that.
MOST_STRAIN = 0.005
# Of the chord: the slack that such a strand is given. With none its tension would have no bound.
LEAST_SLACK = 1e-5
# In the time that it takes to fall that far: how long an end takes to come to its anchor.
TAKING_UP = 1.5
# In the time that it takes to fall its length: how long damping waits once it was let go.
FALLING = 1.5
# Of its length: the way that an end counts as having to come, for each radian that it has to turn.
TURNING = 0.1


class Result(NamedTuple):
    """One cable's share of a system, with a row for each line or for each weight."""

    lines: list[Line]
    fed: Floats
    """The length that has slid into each."""
    weights: Floats
    """(weights, 3): its line, its place along that, and `Bodies.room`."""


class Swinger:
    """It sleeps at its rest until `wake`. Each method replaces arrays, and writes into none."""

    lines: list[Line]
    """The second half of a strand that broke is a line after all the others."""
    velocities: list[Floats | None]

    def __init__(self, reading: Reading, rest: Played) -> None:
        """Raises if it could not be moved."""
        self.reading, self.played, self._rest, problem = reading, rest, rest, reading.problem
        if problem.is_tied and problem.rows > limits.MAX_TIED_STRANDS:
            limit = f"{limits.MAX_TIED_STRANDS:,} pieces, and this has {problem.rows:,}"
            raise CatenaryError(f"A net or a structure that swings can have {limit}")
        self._ties, self._whole = ties_of(problem), reading.strands
        """Its whole strands, as the solver last had them."""
        self.is_held: Flags = self._ties.is_held & reading.holds
        self.tracer: Tracer | None = None
        """It has one once it is awake."""
        self.moves: Floats | None = None
        """Of its anchors, on the way to the last frame. On its first there are none."""
        self.obstacle_moves: dict[str, Floats] = {}
        self.changes = 0
        """Counts the times that it was tied anew."""
        rest.lengths = rest.drawing.readouts.length if reading.swings else None

    @property
    def is_loose(self) -> bool:
        """Whether an anchor has let go of it."""
        return bool((self.is_held != self._ties.is_held).any())

    @property
    def haste(self) -> float:
        """The furthest that one of its anchors has just moved."""
        return 0 if self.moves is None else norm(self.moves).max()

    @property
    def tubes(self) -> Tubes:
        """Its pieces, as it was last drawn."""
        return tubes_along(self.played.drawing.lines[0], self.reading.problem.radii)

    def wake(self) -> None:
        """Take its lines from its rest."""
        problem, cut = self._rest.problem, self.reading.strands
        self.tracer = Tracer(self._rest, self.reading.segments)
        self.lines, lengths = [], np.zeros(problem.rows)
        for row, line in enumerate(self.tracer.lines):
            own = norm(np.diff(line.points, axis=0)) / (
                1 + line.tension.clip(0) * cut.compliance[row]
            )
            own = np.maximum(own, 1e-3 * line.shares * cut.length[row])
            self.lines.append(line._replace(shares=own / own.sum()))
            lengths[row] = own.sum()
        self.velocities = [None if self.moves is None else 0 * each.points for each in self.lines]
        self._radii = THINNEST * lengths / [len(each.shares) for each in self.lines]
        self._first_lengths, self._extra, self._fed = lengths, lengths - cut.length, 0 * lengths
        """A route, the stiffness or sliding gives it an `_extra` length beyond its cut."""
        self._detours = 0 * lengths
        """How much longer than its chord each strand's route is."""
        if isinstance(problem, GeneralProblem):
            routes = [lie.route for lie in problem.result().rest.lies]
            self._detours = np.maximum(routes - norm(np.diff(problem.ends, axis=1))[:, 0], 0)
        places = np.repeat([at for _, at in problem.places_of_weights()], problem.lines)
        self._places = self._rolled = np.append(places, cut.loads[len(places) :, 1])
        """Of its weights: now, and when the system was made."""
        self._room = np.ones(len(cut.loads))
        self._breaks: dict[int, float] = {}
        """For each strand that has broken, the share of its length that is before that."""
        self._lag, self._lag_seconds = np.zeros((2, problem.rows, 2, 3)), 0.0
        """What is added to its ends and their tangents, since an anchor took it up."""
        self._since_taken = self._since_loose = math.inf
        self._whole = self._asked()

    def follow(self, reading: Reading, seconds: float) -> None:
        """Take what acts on it on the next frame."""
        last, self.reading, was_held = self.reading, reading, self.is_held
        self.is_held = self._ties.is_held & reading.holds
        stays_held = was_held & self.is_held
        self.moves = (reading.problem.ends - last.problem.ends) * stays_held[..., None]
        if not self.tracer:
            return
        if (was_held != self.is_held).any():
            self.changes += 1
            self._since_loose = 0.0 if (was_held > self.is_held).any() else self._since_loose
            self._take_up(self.is_held > was_held)
        self._since_taken += seconds
        self._since_loose += seconds
        # Its length no longer goes by anchors that it has parted from.
        is_parted = (stays_held != self._ties.is_held).any(axis=1)
        is_parted[list(self._breaks)] = True
        is_kept = is_parted & (reading.problem.cut[table.MODE] != CODES["LENGTH"])
        self._extra = self._extra + is_kept * (last.strands.length - reading.strands.length)
        if isinstance(problem := reading.problem, GeneralProblem):
            self._follow_routes(problem, last, ~is_parted & stays_held.all(axis=1))
        asked = self._asked()
        for row in np.flatnonzero((self._chords(asked) > asked.length) & (asked.strength > 0)):
            self.part(int(row), np.ones(len(self.lines[row].shares)))  # Taut, it is even.

    def start(self) -> tuple[Strands, Ties]:
        """Return it as it was on the last frame, but held as it is now, for a new system."""
        lengths = parting.parted(self._whole, self._breaks).length + self._fed
        fed = np.bincount(self._rows(), self._fed)
        self._whole = whole = self._whole._replace(length=self._whole.length + fed)
        self._extra, self._fed, self._rolled = self._extra + fed, 0 * self._fed, self._places
        self._breaks = {row: lengths[row] / whole.length[row] for row in self._breaks}
        now, (tips, headings), ties = self._asked(), self._tips(), self._ties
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
        """Return it as it is to be on this frame."""
        return self._for_solver(self._asked())

    def speeds(self, seconds: float) -> Floats:
        """Return the (lines, 2, 3) velocities that it starts with: its anchors', if all move."""
        if self.moves is None or not (sizes := norm(self.moves[self.is_held])).any():
            return np.zeros((len(self.lines), 2, 3))
        return min(2 * sizes.min() / sizes.max(), 1) * self.moves[self._rows()] / seconds

    def obstacles(self, reading: Reading) -> Obstacles:
        """Return what it may touch on a frame."""
        if isinstance(problem := reading.problem, GeneralProblem):
            return problem.obstacles
        if problem.given.around.floor == -math.inf:
            return Obstacles(())
        floors = problem.floor if problem.is_tied else floors_of([problem], arguments([problem])[0])
        level = np.min(floors) - np.maximum(problem.radii, self._radii).max()
        return Obstacles([level_floor(level, table.up_of(problem.given.gravity))])

    def part(self, row: int, tension: Floats) -> None:
        """Break a strand where it has the greatest of these tensions."""
        line, velocity = self.lines[row], self.velocities[row]
        if len(line.shares) < 2 or self.reading.segments < 4:
            return
        node = parting.weakest(tension, line.shares)
        before, after = parting.recoil(line, node, self._asked(), row, self.reading.gravity)
        if velocity is not None:
            before, after = before + velocity[: node + 1], after + velocity[node:]
        first, second = parting.halves(line, node)
        self.lines = [*self.lines[:row], first, *self.lines[row + 1 :], second]
        self.velocities = [*self.velocities[:row], before, *self.velocities[row + 1 :], after]
        self._breaks = self._breaks | {row: float(line.shares[:node].sum())}
        self._fed, self.changes, self._since_loose = np.append(self._fed, 0), self.changes + 1, 0.0

    def may_grow(self) -> Flags:
        """Which lines have a length that counts from their route, and so are never too short."""
        if not isinstance(problem := self.reading.problem, GeneralProblem) or self.is_loose:
            return np.zeros(len(self.lines), bool)
        found = np.array([order.span.may_grow for order in problem.orders])
        found[list(self._breaks)] = False
        return found[self._rows()]

    def lengthen(self, gains: Floats) -> None:
        """Add to the length of each line."""
        self._extra = self._extra + np.bincount(self._rows(), gains)

    def take(self, result: Result) -> None:
        """Take where the solver has moved it."""
        self.lines, self._fed, self._whole = result.lines, result.fed, self._asked()
        numbers, places, self._room = result.weights.T
        starts = np.array([0] * len(self.is_held) + list(self._breaks.values()))
        ends = np.array([self._breaks.get(row, 1) for row in range(len(starts))])
        own = numbers.astype(int)
        self._places = starts[own] + (ends - starts)[own] * places

    def overstretch(self) -> str:
        """Say so if its anchors are further apart than it can reach."""
        needed, lengths = self._chords(self._whole), self._whole.length
        if (strain := needed / lengths - 1).max() <= MOST_STRAIN:
            return ""
        name = self.reading.problem.name_of(row := int(strain.argmax()))
        figures = f"{needed[row]:.4g}, and its length is {lengths[row]:.4g}"
        return f"{name} is pulled too far: it would have to reach {figures}"

    def draw(self, notes: dict[str, object]) -> Played:
        """Return it as it now lies, with some more figures."""
        assert self.tracer
        reading, problem, given = self.reading, self.reading.problem, self.reading.problem.given
        points, tension = self.tracer.trace(self.lines, reading, self.is_held, self._breaks)
        spans = Drapes(points, tension, -table.up_of(given.gravity), bool(self._breaks))
        if given.swaying:
            holds = swaying.holds(points, self._rest.problem.room, given)
            spans.sway_holds = spans.places(given.swaying), holds
        places = self._places[:: problem.lines].tolist()
        weights = [
            (w.span * problem.lines, at) for w, at in zip(given.around.loads, places, strict=False)
        ]
        if isinstance(problem, GeneralProblem):
            notes = problem.notes() | notes
        if weights:
            notes = notes | {"axes": self._axes(weights, points).reshape(-1).tolist()}
        solution = CableSolution(
            Swung(given, problem.markers_at(points[:, [0, -1]]), weights, notes)
        )
        solution.spans = spans
        self.played = Played(solution, solution.draw(reading.output, reading.segments))
        if (lengths := self._rest.lengths) is not None:
            now = self._whole.length + np.bincount(self._rows(), self._fed)
            self.played.lengths = lengths * (now / self._first_lengths)
        return self.played

    def _axes(self, weights: list[tuple[int, float]], points: Floats) -> Floats:
        """The Z and the Y of what each weight carries. On a limp tip it hangs along the cable."""
        problem, whole = self.reading.problem, self._whole
        pulls, is_free = np.zeros((len(weights), 3)), problem.free_ends()
        for number, (row, place) in enumerate(weights):
            if is_free[row] and place > 1 - 1e-6 and not problem.given.bending_length:
                load, line = number * problem.lines, self.lines[self._lasts()[row]]
                # It is upright once it is near the ground, or falls.
                is_taut = np.clip(2 * line.tension[-1] / (whole.loads[load, 2] + 1e-300), 0, 1)
                share, way = is_taut * self._room[load], unit(points[row, -2] - points[row, -1])
                pulls[number] = share * way + (1 - share) * whole.up[row]
        return np.hstack((pulls, sides_of(problem)))

    def _follow_routes(self, problem: GeneralProblem, last: Reading, is_routed: Flags) -> None:
        """A length counts from its route, which gains what an end pulls past an obstacle."""
        before, after, detours = last.exits[1], self.reading.exits[1], self._detours.copy()
        scales = np.array([order.scale for order in problem.orders])
        for row in np.flatnonzero(is_routed & (scales > 0)):
            gain = detour_gain(self.lines[row].points, before[row], after[row], problem.obstacles)
            detours[row] = max(detours[row] + gain, 0)
        self._extra, self._detours = self._extra + scales * (detours - self._detours), detours

    def _take_up(self, is_taken: Flags) -> None:
        """Have some ends come to their anchors from where they are."""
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
        return 1 - _eased(self._since_taken / (self._lag_seconds + 1e-300))

    def _asked(self) -> Strands:
        """Its whole strands on this frame."""
        strands, is_held = self.reading.strands, self.is_held[..., None]
        ends, tangents = strands.ends, strands.tangents
        if share := self._lag_share():
            ends, tangents = ends + share * self._lag[0], unit(tangents + share * self._lag[1])
        loads, lengths, strength = (
            strands.loads.copy(),
            strands.length + self._extra,
            strands.strength.copy(),
        )
        loads[self._ties.rolls, 1], strength[list(self._breaks)] = self._rolled[self._ties.rolls], 0
        # Damping is for a swing, and would slow a fall.
        falls = FALLING * self._fall_seconds(self.reading.size(strands.length))
        damped = _eased(2 * self._since_loose / falls - 1) * self.is_held.any()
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
        least = self._chords(whole) * (1 + LEAST_SLACK)
        whole = whole._replace(length=np.maximum(whole.length, least))
        return parting.parted(whole, self._breaks) if self._breaks else whole

    def _chords(self, whole: Strands) -> Floats:
        """The least length of each strand that is held, and neither stretches nor slides."""
        is_bound = self.is_held.all(axis=1) & (whole.compliance == 0)
        is_bound[[*self._ties.slides.reshape(-1) // 2, *self._breaks]] = False
        return norm(whole.ends[:, 1] - whole.ends[:, 0]) * is_bound

    def _rows(self) -> list[int]:
        """The strand that each line is part of."""
        return [*range(len(self.is_held)), *self._breaks]

    def _lasts(self) -> list[int]:
        """The line that each strand ends with."""
        return list({row: number for number, row in enumerate(self._rows())}.values())

    def _tips(self) -> tuple[Floats, Floats]:
        """Where each strand's ends are, and its tangents there."""
        pairs = enumerate(self._lasts())
        tips = np.array([(self.lines[a].points[:2], self.lines[b].points[-2:]) for a, b in pairs])
        return tips[:, (0, 1), (0, 1)], unit(tips[:, :, 1] - tips[:, :, 0])


def _eased(share: float) -> float:
    """From 0 to 1 as the share goes so, and level at both ends."""
    share = min(max(share, 0), 1)
    return share * share * (3 - 2 * share)
