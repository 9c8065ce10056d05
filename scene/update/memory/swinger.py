"""One cable in motion: from its rest to the solver's strands, and from those back to a drawing."""

import math

import numpy as np

from ....solver import CatenaryError, lines
from ....solver.arrays import Flags, Floats
from ....solver.collision.obstacles import Obstacles, level_floor
from ....solver.general import parting
from ....solver.general.drapes import Drapes, drawn, with_tensions
from ....solver.general.strands import Line, Strands, Ties
from ....solver.lines import norm
from ....solver.solution import unit
from ....solver.starts import nets
from ....solver.starts.route import detour_gain
from ....solver.starts.span import THINNEST, Lie
from ...data import limits, table
from ...data.modes import CODES
from ...models import swaying
from ...models.elastic.problem import arguments, floors_of
from ...models.general.problem import GeneralProblem
from ...models.general.strands import sides_of, ties_of
from ...models.solution import CableSolution
from .played import Played, Swung
from .readings import Reading

# Those of a span in open air, where fewer are drawn. With these a swing has its period to 0.2%.
LEAST_SEGMENTS = 32
# Likewise of one that may be let go or break, whose tight folds then run along it.
FALLING_SEGMENTS = 64
# In its length: how far it has moved by the time that its points are drawn evenly.
SPREADING = 0.5
# The most of that way that they go in one frame.
MOST_SPREADING = 0.1
# A drawn segment counts as at least this share of an even one.
SHORTEST = 0.02
# What the nodes' rest differs by from the exact one fades, as they move by so many times that.
FADING = 20
# How much further apart than its length a strand's anchors may be pulled, as a share of that.
MOST_STRAIN = 0.005
# Of the chord: the slack that such a strand is given. With none its tension would have no bound.
LEAST_SLACK = 1e-5
# The strain whose energy a strand that does not stretch recoils with, as a rope's would be.
RECOIL = 0.01
# In √(g × length): the most speed that this gives it.
MOST_RECOIL = 3
# In the time that it takes to fall that far: how long an end takes to come to an anchor that takes
# it up, and how long damping waits after a cable was let go.
TAKING_UP = 1.5
FALLING = 1.5


class Swinger:
    """It sleeps at its rest until `wake`. Each method replaces arrays, and writes into none."""

    lines: list[Line]
    """Once it is awake. The second half of a strand that broke is a line after the others."""
    velocities: list[Floats | None]

    def __init__(self, reading: Reading, rest: Played) -> None:
        """Raises if it could not be moved."""
        self.reading, self.played, self._rest, problem = reading, rest, rest, reading.problem
        self.is_awake, self.is_exact = False, not isinstance(problem, GeneralProblem)
        if problem.is_tied and problem.rows > limits.MAX_TIED_STRANDS:
            limit = f"{limits.MAX_TIED_STRANDS:,} pieces, and this has {problem.rows:,}"
            raise CatenaryError(f"A net or a structure that swings can have {limit}")
        self._ties = ties_of(problem)
        self.is_held: Flags = self._ties.is_held & reading.holds
        self.moves: Floats | None = None
        """Of its anchors, on the way to the last frame. On its first there are none."""
        self.obstacle_moves: dict[str, Floats] = {}
        self.changes = 0
        """Counts the times that it was tied anew."""
        _ = reading.strands
        rest.lengths = rest.drawing.readouts.length if reading.swings else None

    @property
    def is_loose(self) -> bool:
        """Whether an anchor has let go of it."""
        return bool((self.is_held != self._ties.is_held).any())

    @property
    def haste(self) -> float:
        """The furthest that one of its anchors has just moved."""
        return 0 if self.moves is None else norm(self.moves).max()

    def wake(self) -> None:
        """Take its lines from its rest."""
        problem, cut, rows = self._rest.problem, self.reading.strands, self.reading.problem.rows
        is_draped = isinstance(problem, GeneralProblem)
        own = [lie.line for lie in problem.result().rest.lies] if is_draped else self._sampled()
        # A route, the stiffness or sliding gives it another length than it would be cut to.
        lengths = [
            np.maximum(
                norm(np.diff(points, axis=0)) / (1 + tension.clip(0) * give), 1e-3 * shares * whole
            )
            for (points, shares, tension, _), give, whole in zip(
                own, cut.compliance, cut.length, strict=True
            )
        ]
        self.lines = [
            line._replace(shares=s / s.sum()) for line, s in zip(own, lengths, strict=True)
        ]
        self._extra = np.array([each.sum() for each in lengths]) - cut.length
        routes = [lie.route for lie in problem.result().rest.lies] if is_draped else 0
        self._detours = np.maximum(routes - norm(np.diff(problem.ends, axis=1))[:, 0], 0)
        """How much longer than its chord each strand's route is."""
        self._first_lengths = cut.length + self._extra
        self._radii = THINNEST * np.array([each.mean() for each in lengths])
        self.velocities = [None if self.moves is None else 0 * line.points for line in own]
        places = np.repeat([at for _, at in problem.places_of_weights()], problem.lines)
        self._places = self._rolled = np.append(places, cut.loads[len(places) :, 1])
        self._breaks: dict[int, float] = {}
        """For each strand that has broken, the share of its length that is before that."""
        self._fed, self._travel, self._room = (
            np.zeros(rows),
            np.zeros(rows),
            np.ones(len(cut.loads)),
        )
        self._lag, self._lag_seconds = np.zeros((2, rows, 2, 3)), 0.0
        """What is added to its ends and their tangents, since an anchor took it up."""
        self._since_taken = self._since_loose = math.inf
        self._spread = np.zeros(rows)
        self._offset, self.is_awake, self._whole = None, True, self._asked()

    def follow(self, reading: Reading, seconds: float) -> None:
        """Take what acts on it on the next frame."""
        last, self.reading, was_held = self.reading, reading, self.is_held
        self.is_held = self._ties.is_held & reading.holds
        moves = reading.problem.ends - last.problem.ends
        self.moves = moves * (was_held & self.is_held)[..., None]
        if not self.is_awake:
            return
        if (was_held != self.is_held).any():
            self._change_holds(self.is_held & ~was_held, bool((was_held > self.is_held).any()))
        self._since_taken += seconds
        self._since_loose += seconds
        # Its length no longer goes by anchors that it has parted from.
        is_parted = ((self.is_held & was_held) != self._ties.is_held).any(axis=1)
        is_parted[list(self._breaks)] = True
        is_parted &= reading.problem.cut[table.MODE] != CODES["LENGTH"]
        self._extra = self._extra + is_parted * (last.strands.length - reading.strands.length)
        if isinstance(problem := reading.problem, GeneralProblem) and not self.is_loose:
            self._follow_route(problem, last)
        asked = self._asked()
        for row in np.flatnonzero((self._chords(asked) > asked.length) & (asked.strength > 0)):
            self.part(int(row), np.ones(len(self.lines[row].shares)))  # Taut, it is even.

    def start(self) -> tuple[Strands, Ties]:
        """Return it as it was on the last frame, for a new system."""
        whole, rows = self._whole, self._rows()
        lengths = parting.parted(whole, self._breaks).length + self._fed
        fed = np.bincount(rows, self._fed)
        self._extra, self._fed, self._rolled = self._extra + fed, 0 * self._fed, self._places
        self._breaks = {row: lengths[row] / (whole.length + fed)[row] for row in self._breaks}
        self._whole = whole = whole._replace(length=whole.length + fed)
        now, is_held = self._asked(), self.is_held[..., None]
        tips, headings = self._tips()
        is_taken = (
            is_held
            & ~whole.tangents.any(axis=2, keepdims=True)
            & now.tangents.any(axis=2, keepdims=True)
        )
        tangents = np.where(is_taken, headings, whole.tangents * is_held)
        loads = whole.loads.copy()
        loads[self._ties.rolls, 1] = self._rolled[self._ties.rolls]
        whole = whole._replace(
            ends=tips * is_held,
            tangents=tangents,
            loads=loads,
            drag=now.drag,
            damping=now.damping,
            strength=now.strength,
        )
        ties = self._ties
        if self.reading.anchors is not None:
            ties = parting.let_go(ties, self.reading.anchors, self.is_held)
        return self._for_solver(whole), parting.parted_ties(ties, np.array(list(self._breaks), int))

    def goal(self) -> Strands:
        """Return it as it is to be on this frame."""
        return self._for_solver(self._asked())

    def speeds(self, seconds: float) -> Floats:
        """Return the (lines, 2, 3) velocities that it starts with: its anchors', if all move."""
        moves = 0 * self._whole.ends if self.moves is None else self.moves
        sizes = norm(moves[self.is_held])
        share = (
            min(2 * sizes.min(initial=math.inf) / (sizes.max(initial=0) + 1e-300), 1)
            if len(sizes)
            else 0
        )
        return share * moves[self._rows()] / seconds

    def obstacles(self, reading: Reading) -> Obstacles:
        """Return what it may touch on a frame."""
        if isinstance(problem := reading.problem, GeneralProblem):
            return problem.obstacles
        if problem.given.around.floor == -math.inf:
            return Obstacles(())
        level = (
            problem.floor
            if problem.is_tied
            else floors_of([problem], arguments([problem])[0]).min()
        )
        radius = np.maximum(problem.radii, self._radii).max()
        return Obstacles([level_floor(level - radius, table.up_of(problem.given.gravity))])

    def part(self, row: int, tension: Floats) -> None:
        """Break a strand where it has the greatest of these tensions."""
        line, asked = self.lines[row], self._asked()
        if len(line.shares) < 2 or self.reading.segments < 4 or row in self._breaks:
            return
        node = parting.weakest(tension, line.shares)
        node = int(np.clip(node, min(2, len(line.shares) // 2), max(len(line.shares) - 3, 1)))
        share, velocity = float(line.shares[:node].sum()), self.velocities[row]
        gravity, strength = self.reading.gravity, asked.strength[row]
        strain = strength * asked.compliance[row] or RECOIL
        speed = math.sqrt(strength * strain * gravity / asked.weight[row])
        speed = min(speed, MOST_RECOIL * math.sqrt(gravity * asked.length[row]))
        along, ways = (
            np.append(0, line.shares.cumsum())[:, None],
            unit(np.gradient(line.points, axis=0)),
        )
        velocity = 0 * ways if velocity is None else velocity
        before = (velocity - speed * ways * along / share)[: node + 1]
        after = (velocity + speed * ways * (1 - along) / (1 - share))[node:]
        first, second = parting.halves(line, node)
        self.lines = [*self.lines[:row], first, *self.lines[row + 1 :], second]
        self.velocities = [*self.velocities[:row], before, *self.velocities[row + 1 :], after]
        self._breaks, self._fed = self._breaks | {row: share}, np.append(self._fed, 0)
        self.changes, self._since_loose = self.changes + 1, 0.0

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

    def take(
        self, own: list[Line], velocities: list[Floats | None], fed: Floats, loads: Floats
    ) -> None:
        """Take the solver's result. `loads` has each weight's line, its place on that and its room."""
        self.lines, self.velocities, self._fed, self._whole = own, velocities, fed, self._asked()
        pieces, places, self._room = loads.T
        starts = np.array([0] * len(self._radii) + list(self._breaks.values()))
        ends = np.array([self._breaks.get(row, 1) for row in range(len(starts))])
        self._places = starts[pieces.astype(int)] * (1 - places) + ends[pieces.astype(int)] * places

    def overstretch(self) -> str:
        """Say so if its anchors are further apart than it can reach."""
        needed, lengths = self._chords(self._whole), self._whole.length
        if (strain := needed / lengths - 1).max() <= MOST_STRAIN:
            return ""
        row = int(strain.argmax())
        figures = f"{needed[row]:.4g}, and its length is {lengths[row]:.4g}"
        return f"{self.reading.problem.name_of(row)} is pulled too far: it would have to reach {figures}"

    def align(self) -> None:
        """Take its lines for its rest. A line of segments rests a little way from an exact shape."""
        self._first = self._drawn()[..., :3]
        self._offset = (self._rest.drawing.lines[0] - self._first) * (not self.is_loose)

    def draw(self, notes: dict[str, object]) -> Played:
        """Return it as it now lies, with some more figures."""
        reading, problem, found = self.reading, self.reading.problem, self._drawn()
        points, given = found[..., :3].copy(), problem.given
        if self._offset is not None:
            self._travel = np.maximum(self._travel, norm(points - self._first).max(axis=1))
            fading = FADING * norm(self._offset).max(axis=1) + 1e-30
            points += np.exp(-((self._travel / fading) ** 2))[:, None, None] * self._offset
            spread = np.minimum(
                self._travel / (SPREADING * self._first_lengths), self._spread + MOST_SPREADING
            ).clip(0, 1)
            spread[list(self._breaks)] = self._spread[list(self._breaks)]
            self._spread = spread
        for second, row in enumerate(self._breaks, len(points)):
            node = len(self.lines[row].shares)
            if self.is_exact:
                at = int(abs(self._nodes_shown()[row] - node).argmin())
            else:  # A lead comes first.
                at = 1 + round(
                    node * (reading.segments - 2) / (node + len(self.lines[second].shares))
                )
            at = min(max(at, 1), reading.segments - 3)
            points[row, at] = self.lines[row].points[-1]
            points[row, at + 1 : at + 3] = self.lines[second].points[0]
        spans = Drapes(points, found[..., 3].clip(0), -table.up_of(given.gravity), self.is_exact)
        if given.swaying:
            holds = swaying.holds(points, self._rest.problem.room, given)
            spans.sway_holds = spans.places(given.swaying), holds
        weights = [
            (load.span * problem.lines, self._places.item(n * problem.lines))
            for n, load in enumerate(given.around.loads)
        ]
        if isinstance(problem, GeneralProblem):
            notes = problem.notes() | notes
        if weights:
            notes = notes | {"axes": self._axes(weights, points).reshape(-1).tolist()}
        markers = problem.markers_at(points[:, [0, -1]])
        solution = CableSolution(Swung(given, markers, weights, notes))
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

    def _follow_route(self, problem: GeneralProblem, last: Reading) -> None:
        """Its length counts from its route, which gains what an end pulls past an obstacle."""
        before, after, detours = last.exits[1], self.reading.exits[1], self._detours.copy()
        for row, order in enumerate(problem.orders):
            if order.scale > 0 and row not in self._breaks and not order.span.is_free:
                given = self.lines[row].points, before[row], after[row], problem.obstacles
                detours[row] = max(detours[row] + detour_gain(*given), 0)
        scales = np.array([order.scale for order in problem.orders])
        self._extra, self._detours = self._extra + scales * (detours - self._detours), detours

    def _change_holds(self, is_taken: Flags, is_let_go: bool) -> None:
        self.changes += 1
        self._since_loose = 0.0 if is_let_go else self._since_loose
        if is_taken.any():
            strands, (tips, headings) = self.reading.strands, self._tips()
            turns = (headings - strands.tangents) * strands.tangents.any(axis=2, keepdims=True)
            own = np.array((tips - strands.ends, turns))
            self._lag = np.where(is_taken[..., None], own, self._lag * self._lag_share())
            far = max(
                norm(self._lag[0]).max(),
                (norm(turns) * is_taken).max() * strands.length.mean() / 10,
            )
            self._since_taken, self._lag_seconds = 0.0, TAKING_UP * self._fall_seconds(far)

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
        loads, lengths = strands.loads.copy(), strands.length + self._extra
        loads[self._ties.rolls, 1] = self._rolled[self._ties.rolls]
        # Damping is for a swing, and would slow a fall.
        falls = FALLING * self._fall_seconds(self.reading.size(lengths))
        damped = _eased(2 * self._since_loose / falls - 1) * self.is_held.any()
        strength = strands.strength.copy()
        strength[list(self._breaks)] = 0
        return strands._replace(
            ends=ends * is_held,
            tangents=tangents * is_held,
            length=np.maximum(lengths, strands.length / 100),
            radius=np.maximum(strands.radius, self._radii),
            damping=strands.damping * (damped if self.reading.swings else 1),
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
        return [*range(len(self._radii)), *self._breaks]

    def _lasts(self) -> list[int]:
        """The line that each strand ends with."""
        lasts = {row: number for number, row in enumerate(self._rows())}
        return list(lasts.values())

    def _tips(self) -> tuple[Floats, Floats]:
        """Where each strand's ends are, and its tangents there."""
        pairs = enumerate(self._lasts())
        tips = np.array([(self.lines[a].points[:2], self.lines[b].points[-2:]) for a, b in pairs])
        return tips[:, (0, 1), (0, 1)], unit(tips[:, :, 1] - tips[:, :, 0])

    def _sampled(self) -> list[Line]:
        """Its nodes are the points that are drawn, with more between those that are far apart."""
        segments, solved, problem = self.reading.segments, self._rest.spans, self._rest.problem
        shown = np.broadcast_to(solved.places(segments), (problem.rows, segments + 1))
        if np.diff(shown).min() < SHORTEST / segments:
            shown = shown + SHORTEST * (np.linspace(0, 1, segments + 1) - shown)
        least = max(segments, FALLING_SEGMENTS if self.reading.may_part else LEAST_SEGMENTS)
        cuts = np.ceil(np.diff(shown) * least - 0.25).clip(1).cumsum(axis=1)
        self._shown = np.hstack((0 * cuts[:, :1], cuts))
        if problem.is_tied:
            count = nets.segments_for(problem.rows, segments + 2)
            self._shown = np.tile(np.linspace(0, count, segments + 1), (problem.rows, 1))
        # Rows that have fewer nodes end on their last one again and again.
        numbers = np.arange(self._shown.max() + 1)
        places = np.array(
            [np.interp(numbers, *each) for each in zip(self._shown, shown, strict=True)]
        )
        tension = np.nan_to_num(solved.tension_on((places[:, 1:] + places[:, :-1]) / 2), posinf=0)
        points = solved.points_on(places)
        if problem.is_tied:  # A bundle is drawn round each knot, but swings from the knot itself.
            spread = table.ends_of(problem.bundled(problem.given.table))
            start, end = (spread - problem.ends).swapaxes(0, 1)[:, :, None]
            points = points - start - places[..., None] * (end - start)
        counts = self._shown[:, -1].astype(int).tolist()
        self._even = self._shown
        if not (problem.is_tied or problem.given.around.loads):
            even = np.linspace(0, 1, segments + 1)
            self._even = np.array(
                [
                    np.interp(even, places[row, : n + 1], numbers[: n + 1])
                    for row, n in enumerate(counts)
                ]
            )
        return [
            Line(points[row, : n + 1], np.diff(places[row, : n + 1]), tension[row, :n])
            for row, n in enumerate(counts)
        ]

    def _nodes_shown(self) -> Floats:
        """The node that each point is drawn at. As it moves, they spread out from its old bends."""
        return self._shown + self._spread[:, None] * (self._even - self._shown)

    def _drawn(self) -> Floats:
        """(strands, points, 4), with the tensions last. The halves of a strand are end to end."""
        own, reading = self.lines[: len(self._radii)], self.reading
        for second, row in enumerate(self._breaks, len(own)):
            first, last = own[row], self.lines[second]
            tension = np.append(first.tension, last.tension)
            own[row] = Line(np.vstack((first.points, last.points[1:])), 0 * tension, tension)
        if self.is_exact:
            pairs = zip(self._nodes_shown(), map(with_tensions, own), strict=True)
            return np.array([lines.at(nodes, np.arange(len(each)), each) for nodes, each in pairs])
        anchors, exits = reading.exits
        lies = map(Lie, own, exits, anchors, self._radii)
        given = zip(lies, self.is_held, reading.strands.radius, strict=True)
        return np.array([drawn(*each, reading.segments) for each in given])


def _eased(share: float) -> float:
    """From 0 to 1 as the share goes so, and level at both ends."""
    share = min(max(share, 0), 1)
    return share * share * (3 - 2 * share)
