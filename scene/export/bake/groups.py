"""Cables that are stepped together, as one system of the general solver."""

import math
from collections.abc import Sequence

import numpy as np

from ....solver.arrays import Flags, Floats
from ....solver.collision.patch import Tubes
from ....solver.collision.scenery import Scenery
from ....solver.general.motion import Motion, Unfollowed
from ....solver.general.settling import settling
from ....solver.general.strands import Line, Strands, Ties
from ....solver.general.system import System, World
from ....solver.lines import norm
from ....solver.solution import unit
from ....solver.starts import piles
from ....solver.starts.span import THINNEST
from ...data.context import EvalContext
from ...models.general.strands import cut_of
from .poses import Fault
from .swinger import Swinger

# An anchor jumps if, within a frame, its speed changes by so many times √(g × length).
JUMP = 5
# How much further apart than its length a strand's anchors may be pulled, as a share of that.
MOST_STRAIN = 0.005
# Of the chord: the slack that such a strand is given. With none its tension would have no bound.
LEAST_SLACK = 1e-5
AIR = 1.225  # Kilograms in a cubic metre.


class Group:
    """Cables with one gravity, which all collide or none of which does."""

    def __init__(
        self, swingers: Sequence[Swinger], world: World, tubes: Tubes, context: EvalContext
    ) -> None:
        """`tubes` are the cables that they touch and that do not swing with them."""
        self.swingers, self._world = swingers, world
        self._firsts = np.cumsum([0, *(each.rows for each in swingers)])
        self._ties = Ties.joined([each.ties for each in swingers])
        self._extra, self._radii = np.zeros(self._firsts[-1]), np.zeros(self._firsts[-1])
        cut, lines = self._read(context), [line for each in swingers for line in each.lines]
        self._check_reach(cut)
        # A route, the stiffness or sliding gives it another length than it would be cut to.
        lengths = [
            np.maximum(
                norm(np.diff(points, axis=0)) / (1 + tension.clip(0) * give), 1e-3 * shares * own
            )
            for (points, shares, tension, _), give, own in zip(
                lines, cut.compliance, cut.length, strict=True
            )
        ]
        lines = [
            line._replace(shares=own / own.sum()) for line, own in zip(lines, lengths, strict=True)
        ]
        self._extra = np.array([own.sum() for own in lengths]) - cut.length
        self._radii = THINNEST * np.array([own.mean() for own in lengths])
        self._first = self._strands = first = self._read(context)
        self._moves, self._growth = np.zeros(first.ends.shape), np.zeros(len(lines))
        self._scenery: Scenery | None = None
        loads, places = first.loads.copy(), [self._places_of(each) for each in swingers]
        loads[self._ties.rolls, 1] = np.concatenate(places)[self._ties.rolls]
        start = self._slackened(first)._replace(loads=loads)
        self._system = System(lines, start, self._ties, world, self._scenery_now(tubes))
        if any(each.is_exact for each in swingers):
            any(settling(self._system))  # A line of segments rests a little way from such a shape.
        self._system.strands = self._slackened(first)
        self._motion = Motion(self._system)
        for swinger, own in zip(swingers, self._lines(), strict=True):
            swinger.start_at(own)
        self._record(context)

    def carry(self, earlier: Sequence[Floats | None], seconds: float, frame_seconds: float) -> None:
        """Start at the speed of the anchors, from each cable's ends on the frame before."""
        moves = []
        for swinger, last in zip(self.swingers, earlier, strict=True):
            ends = swinger.problem.ends
            moves.append(ends - (ends if last is None or last.shape != ends.shape else last))
        found = np.concatenate(moves) * self._ties.is_held[..., None]
        self._moves = found * ~self._jumps(found, frame_seconds)[:, None, None]  # That was a cut.
        self._motion.carry(self._moves, seconds)

    def advance(
        self, seconds: float, frame_seconds: float, tubes: Tubes, context: EvalContext
    ) -> None:
        """Go on to this frame. Its cables have been read."""
        for swinger in self.swingers:
            if swinger.problem.rows != swinger.rows:
                raise Fault(swinger.cable, "The number of spans changes")
        strands = self._read(context)
        moves = (strands.ends - self._strands.ends) * self._ties.is_held[..., None]
        if (jumps := self._jumps(moves - self._moves, frame_seconds)).any():
            far = np.maximum(norm(moves), norm(self._moves))[jumps.argmax()].max()
            cause = f"has an anchor that jumps by {far:.3g} in one frame. Bake each side of a cut"
            raise self._fault(int(jumps.argmax()), f"{cause} by itself, or ease the move")
        self._strands, self._moves = strands, moves
        self._check_reach(strands)
        self._growth = np.maximum(self._growth, np.abs(strands.length / self._first.length - 1))
        try:
            self._motion.advance(self._slackened(strands), seconds, self._scenery_now(tubes))
        except Unfollowed as error:
            raise self._fault(int(norm(moves).max(axis=1).argmax()), str(error)) from None
        self._record(context)

    def troubles(self) -> list[str]:
        """Say for each cable whether it is held back or pushed through something on this frame."""
        pins, found = self._system.pins, []
        held_back = np.zeros(len(self.swingers))
        np.maximum.at(held_back, self._ties.cables[pins.ends // 2], pins.held_back)
        for swinger, own, far in zip(self.swingers, self._lines(), held_back, strict=True):
            name = ""
            if self._motion.was_forced:
                obstacles = swinger.obstacles(0)
                name = next(filter(None, (obstacles.name_crossed(line.points) for line in own)), "")
            yielded = "an anchor yields, since something is in its way" * bool(far)
            found.append(f'it is pushed through "{name}"' if name else yielded)
        return found

    def growths(self) -> list[float]:
        """Return by what share each cable's length has changed, or 0 if it has held."""
        most = np.maximum.reduceat(self._growth, self._firsts[:-1])
        return (most * (most > MOST_STRAIN)).tolist()

    def _read(self, context: EvalContext) -> Strands:
        problems = [each.problem for each in self.swingers]
        strands = cut_of(problems, [each.model.friction for each in self.swingers]).strands
        air = np.zeros((len(strands.length), 5))
        for swinger, first in zip(self.swingers, self._firsts.tolist(), strict=False):
            if held := swinger.held_at():
                strands.ends[first : first + swinger.rows] = held[0]
                strands.length[first : first + swinger.rows] -= held[1]
            if self._world.gusts:
                air[first : first + swinger.rows] = _air(swinger, context)
        strands = strands._replace(
            ends=strands.ends * self._ties.is_held[..., None],
            length=strands.length + self._extra,
            radius=np.maximum(strands.radius, self._radii),
            heading=air[:, :3],
            wind=air[:, 3],
            drag=air[:, 4],
        )
        is_usable = strands.length > 0
        for each in strands[:-1]:
            is_usable &= np.isfinite(each).reshape(len(each), -1).all(axis=1)
        if not is_usable.all():
            raise self._fault(
                int(is_usable.argmin()), "has no length, or a setting that is no number"
            )
        return strands

    def _places_of(self, swinger: Swinger) -> Floats:
        return np.resize(swinger.weights, len(swinger.ties.rolls))

    def _chords(self, strands: Strands) -> Floats:
        """The least length of each strand that neither stretches nor slides."""
        is_bound = self._ties.is_held.all(axis=1) & (strands.compliance == 0)
        is_bound[self._ties.slides.reshape(-1) // 2] = False
        return norm(strands.ends[:, 1] - strands.ends[:, 0]) * is_bound

    def _slackened(self, strands: Strands) -> Strands:
        least = self._chords(strands) * (1 + LEAST_SLACK)
        return strands._replace(length=np.maximum(strands.length, least))

    def _check_reach(self, strands: Strands) -> None:
        needed = self._chords(strands)
        if (strain := needed / strands.length - 1).max() > MOST_STRAIN:
            row = int(strain.argmax())
            length = f"{needed[row]:.4g}, and its length is {strands.length[row]:.4g}"
            raise self._fault(row, f"is pulled too far: it would have to reach {length}")

    def _scenery_now(self, tubes: Tubes) -> Scenery | None:
        radii = np.maximum.reduceat(self._strands.radius, self._firsts[:-1]).tolist()
        seen = [each.obstacles(radius) for each, radius in zip(self.swingers, radii, strict=True)]
        if self._world.touch or self._scenery or any(each.members for each in seen):
            is_held = self._ties.is_held
            radii = np.broadcast_to(self._strands.radius[:, None], is_held.shape)[is_held]
            tubes = piles.clear_of_anchors(tubes, self._strands.ends[is_held], radii)
            self._scenery = Scenery(seen, tubes, self._scenery)
        return self._scenery

    def _lines(self) -> list[list[Line]]:
        lines = list(self._system.lines())
        return [
            lines[first : first + each.rows]
            for each, first in zip(self.swingers, self._firsts, strict=False)
        ]

    def _record(self, context: EvalContext) -> None:
        system = self._system
        places = system.network.rolled(
            system.strands.loads, system.network.lengths(system.strands, system.state)
        )
        counts = np.cumsum([len(each.ties.rolls) for each in self.swingers])
        for swinger, lines, own in zip(
            self.swingers, self._lines(), np.split(places, counts), strict=False
        ):
            swinger.record(lines, own, context)

    def _jumps(self, changes: Floats, frame_seconds: float) -> Flags:
        """Slow motion plays no part: it is what the animator sees that jumps."""
        lengths = self._strands.length
        if not self._ties.is_held[:, 0].all():  # A net's pieces are short, but give way together.
            lengths = np.sqrt(lengths * np.bincount(self._ties.cables, lengths)[self._ties.cables])
        return (
            norm(changes).max(axis=1)
            > JUMP * np.sqrt(self._world.gravity * lengths) * frame_seconds
        )

    def _fault(self, row: int, cause: str) -> Fault:
        swinger = self.swingers[number := self._ties.cables.item(row)]
        name = swinger.problem.name_of(row - self._firsts.item(number))
        return Fault(swinger.cable, f"{name} {cause}")


def _air(swinger: Swinger, context: EvalContext) -> Floats:
    """The heading, the steady speed and the drag, in Blender units and newtons."""
    physics, metres = swinger.model, context.metres_per_unit
    steady = math.sqrt(2 * physics.wind_pressure * physics.physics / AIR) / metres
    drag = AIR / 2 * (physics.thickness + 2 * physics.ice * physics.physics) * metres**4
    return np.array((*unit(np.array(physics.wind_direction)), steady, drag))
