"""Plays the cables of a bake with inertia, each after those that it hangs from."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from contextlib import suppress
from itertools import groupby

from bpy.types import Object

from ....solver import CatenaryError
from ....solver.arrays import Floats
from ....solver.collision.patch import NO_TUBES, Tubes
from ....solver.general.system import World
from ...data.cable_settings import settings_of
from ...data.context import EvalContext
from ...geometry import pile
from ...models.elastic.physics import GRAVITY
from ...update import dependents, givens
from .groups import Group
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
        self._tubes: dict[Object, Tubes] = {}
        """Of the cables that collide and have swung, as they are now."""
        self._told: set[tuple[Object, str]] = set()

    def lead_in(self, context: EvalContext) -> None:
        """Note where the anchors are on the frame before the first."""
        for take in self._takes:
            with suppress(CatenaryError):
                if not self._above[take.cable]:
                    self._earlier[take.cable] = take.solution(context).problem.ends

    def play(self, frame: int, context: EvalContext) -> None:
        """Add this frame to each take."""
        if not self._groups:
            self._start(context)
            return
        for group in self._groups:
            for swinger in group.swingers:
                swinger.read(context)
            seconds, tubes = (
                self._seconds_of(group.swingers[0]),
                self._beside(group.swingers, context),
            )
            group.advance(seconds, self._frame_seconds, tubes, context)
            self._pass_on(group, context)
            for swinger, trouble in zip(group.swingers, group.troubles(), strict=True):
                if trouble and (swinger.cable, trouble) not in self._told:
                    self._told.add((swinger.cable, trouble))
                    swinger.take.notices.append(f"Frame {frame}: {trouble}")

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

    def _turn_of(self, take: Take) -> int:
        return len(self._above[take.cable])

    def _start(self, context: EvalContext) -> None:
        for _, takes in groupby(self._takes, self._turn_of):
            batches = defaultdict[Hashable, list[Swinger]](list)
            for swinger in (Swinger(take, context) for take in takes):
                problem, model = swinger.problem, swinger.model
                shared = problem.given.gravity, swinger.inertia, problem.reach is not None
                # A net would slow the others down, unless they may touch it.
                kind = model.has("floor"), swinger.cable if problem.is_tied else None
                key = shared if problem.reach is not None else (shared, kind)
                batches[swinger.cable if model.is_animated("gravity") else key].append(swinger)
            for swingers in batches.values():
                (damping, gusts, _), metres = swingers[0].inertia, context.metres_per_unit
                touch = swingers[0].problem.reach is not None
                world = World(GRAVITY / metres, damping, gusts / metres, touch)
                self._groups.append(
                    group := Group(swingers, world, self._beside(swingers, context), context)
                )
                earlier = [self._earlier.get(each.cable) for each in swingers]
                group.carry(earlier, self._seconds_of(swingers[0]), self._frame_seconds)
                self._pass_on(group, context)

    def _pass_on(self, group: Group, context: EvalContext) -> None:
        for swinger in group.swingers:
            if swinger.cable in self._holders:
                context.solved[swinger.cable] = swinger.as_holder()
            if swinger.problem.reach is not None:
                radii = swinger.problem.radii.tolist()
                self._tubes[swinger.cable] = NO_TUBES.joined(
                    *map(Tubes.along, swinger.points, radii)
                )

    def _beside(self, swingers: Sequence[Swinger], context: EvalContext) -> Tubes:
        """The earlier cables that collide, but do not swing with these and so do not give way."""
        if swingers[0].problem.reach is None:
            return NO_TUBES
        cables, places = [each.cable for each in swingers], pile.shown(context)
        last = max(map(pile.order_of, cables))
        others = (
            other
            for other, place in places.items()
            if place.order < last and other not in cables
            if not any(context.is_made_from(other, cable) for cable in cables)
        )
        return NO_TUBES.joined(*(self._tubes.get(c) or pile.tubes_of(c, context) for c in others))
