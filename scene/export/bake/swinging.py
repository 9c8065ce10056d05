"""Plays the cables of a bake with inertia, each after those that it hangs from or lies on."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from contextlib import suppress
from itertools import groupby

from bpy.types import Object

from ....solver import CatenaryError
from ....solver.arrays import Floats
from ....solver.drape.patch import NO_TUBES, Tubes
from ....solver.motion.stepping import Conditions
from ...data import table
from ...data.cable_settings import settings_of
from ...data.context import EvalContext
from ...geometry import pile
from ...models.elastic.physics import GRAVITY
from ...update import dependents, givens
from .groups import Beneath, Group
from .poses import Take
from .swinger import Swinger


class Swinging:
    def __init__(self, takes: Sequence[Take], context: EvalContext) -> None:
        self._frame_seconds, cables = givens.frame_seconds(context), {each.cable for each in takes}
        self._above: dict[Object, set[Object]] = {}
        """For each cable, those of the others that it hangs from."""
        for cable in cables:
            shapes = {obj for obj, is_shape in context.upstream_of(cable, True) if is_shape}
            self._above[cable] = cables & shapes - {cable}
        self._holders = set[Object]().union(*self._above.values())
        self._takes = sorted(takes, key=self._turn_of)
        self._groups: list[Group] = []
        self._earlier: dict[Object, Floats] = {}
        self._tubes: dict[Object, tuple[Tubes, Tubes]] = {}
        self._live_tubes: dict[Object, tuple[EvalContext, Tubes, Tubes]] = {}

    def lead_in(self, context: EvalContext) -> None:
        """Note where the anchors are on the frame before the first."""
        for take in self._takes:
            with suppress(CatenaryError):
                if not self._above[take.cable]:
                    ends = take.solution(context).problem.strands[: table.END.stop]
                    self._earlier[take.cable] = ends.T.reshape(-1, 2, 3)

    def play(self, frame: int, context: EvalContext) -> None:
        """Add this frame to each take."""
        if not self._groups:
            self._start(context)
            return
        for group in self._groups:
            for swinger in group.swingers:
                swinger.read(context)
            first, was_clear = group.swingers[0], not group.entered()
            beneath = self._beneath(first, context)
            group.advance(self._seconds_of(first), self._frame_seconds, beneath, context)
            self._pass_on(group, context)
            if was_clear and (name := group.entered()):
                first.take.notices.append(f'Frame {frame}: it is pushed through "{name}"')

    def finish(self, context: EvalContext) -> None:
        """Give the takes their notices."""
        baked = set(self._above)
        left = [each for each in dependents.cables_on(list(baked)) if each not in baked]
        for group in self._groups:
            for swinger, growth in zip(group.swingers, group.growths(), strict=True):
                cable, notices = swinger.cable, swinger.take.notices
                if not growth:
                    swinger.keep_length(context)
                elif settings_of(cable).mode != "LENGTH":
                    notices.append(
                        f"Its length changes by {growth:.0%} as the anchors move. For one that "
                        "holds, give its slack as a Length"
                    )
                for other in (each for each in left if cable in dependents.targets(each)):
                    notices.append(f'"{other.name}" hangs from its rest shape. Bake them together')

    def _seconds_of(self, swinger: Swinger) -> float:
        """Of its own time, in one frame."""
        return self._frame_seconds * swinger.inertia.speed

    def _turn_of(self, take: Take) -> tuple[int, int]:
        cable = take.cable
        return len(self._above[cable]), pile.order_of(cable) * pile.collides(cable)

    def _start(self, context: EvalContext) -> None:
        for _, takes in groupby(self._takes, self._turn_of):
            batches = defaultdict[Hashable, list[Swinger]](list)
            for swinger in (Swinger(take, context) for take in takes):
                cable, problem = swinger.cable, swinger.problem
                is_alone = pile.collides(cable) or settings_of(cable).is_animated("gravity")
                shared = type(problem), problem.given.gravity, swinger.places.shape[1]
                batches[cable if is_alone else (shared, swinger.inertia)].append(swinger)
            for swingers in batches.values():
                beneath = self._beneath(swingers[0], context)
                (damping, gusts, _), metres = swingers[0].inertia, context.metres_per_unit
                conditions = Conditions(GRAVITY / metres, damping, gusts / metres)
                self._groups.append(group := Group(swingers, conditions, beneath, context))
                earlier = [self._earlier.get(each.cable) for each in swingers]
                group.carry(earlier, self._seconds_of(swingers[0]), self._frame_seconds)
                self._pass_on(group, context)

    def _pass_on(self, group: Group, context: EvalContext) -> None:
        for swinger in group.swingers:
            if swinger.cable in self._holders:
                context.solved[swinger.cable] = swinger.as_holder()
            if pile.collides(swinger.cable) and (nearby := swinger.problem.nearby()):
                radii = [span.radius for span in nearby.spans]
                before, after = (
                    NO_TUBES.joined(*map(Tubes.along, lines, radii))
                    for lines in (swinger.before, swinger.points)
                )
                self._tubes[swinger.cable] = before, after

    def _beneath(self, swinger: Swinger, context: EvalContext) -> Beneath | None:
        if not pile.collides(cable := swinger.cable):
            return None
        own, found = pile.order_of(cable), [(NO_TUBES, NO_TUBES)]
        reach = swinger.solved.length.max() / 2
        low, high = swinger.points.min(axis=(0, 1)) - reach, swinger.points.max(axis=(0, 1)) + reach
        for other, place in pile.shown(context).items():
            if place.order < own and not context.is_made_from(other, cable):
                pair = self._tubes.get(other) or self._of_live(other, context)
                if ((pair[1].starts > low) & (pair[1].starts < high)).all(axis=1).any():
                    found.append(pair)
        before, after = (NO_TUBES.joined(*each) for each in zip(*found, strict=True))
        return before, after

    def _of_live(self, cable: Object, context: EvalContext) -> tuple[Tubes, Tubes]:
        read_in, before, after = self._live_tubes.get(cable, (None, NO_TUBES, NO_TUBES))
        if read_in is not context:
            before, after = after, pile.tubes_of(cable, context)
            before = before if len(before.radii) == len(after.radii) else after
            self._live_tubes[cable] = context, before, after
        return before, after
