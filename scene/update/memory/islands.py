"""Finds the cables that follow from earlier frames, and sorts them into islands.

An island is a set of cables that are played together, with one cache of frames.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from bpy.types import Object

from ....saved_format import STAND_IN
from ...data import upstream
from ...data.cable_settings import CableSettings, settings_of
from ...data.cables import is_cable, is_readable, locked_reason
from ...data.context import EvalContext
from ...data.drivers import has_own_animation
from ...data.runtime import Roster
from ...data.swing import MotionOverride, Swing
from ...data.upstream import Need
from ...geometry import pile
from ...models import features
from ...sources.structures import is_network
from ..obstacle_changes import may_have_surface


class Clock(NamedTuple):
    """The frames on which an island is played, and the time and units of one step."""

    first: int
    """The first frame of the shot."""
    start: int
    """The frame on which the cables are at rest. With a pre-roll it is before the first."""
    loop: int
    """The frames after which the shot repeats, or 0."""
    frame_seconds: float
    speed: float
    metres_per_unit: float

    def source(self, frame: int) -> int:
        """Return the timeline's frame that supplies the inputs for this one. In a loop it wraps."""
        return self.first + (frame - self.first) % self.loop if self.loop else frame


class Island(NamedTuple):
    """Cables that are played together, each given by its session id."""

    members: tuple[int, ...]
    clock: Clock
    are_rods: bool
    """Whether they are stiff cables in open air with no inertia: see `RodContinuation`."""
    collides: bool
    moving: frozenset[int]
    """The members that are animated or swing. Only obstacles and other cables move the rest."""
    neighbours: tuple[int, ...]
    """The cables outside the island that its members collide with, and cannot push."""
    is_simulated: bool
    """Whether Blender's physics moves something that they depend on."""


class Dependencies(NamedTuple):
    """The objects that an island depends on."""

    objects: set[int]
    """Their session ids."""
    structure: frozenset[tuple[object, ...]]
    """The visibility and the presence of keys, of those and of any possible obstacles."""


def may_remember(obj: Object) -> bool:
    """Return whether an object is a cable that swings, collides or has several rests."""
    if not is_readable(obj):
        return False
    settings = settings_of(obj)
    return features.solver_of(settings) in ("rod", "general") or features.has(settings, "inertia")


roster = Roster(may_remember)


def motion_of(settings: CableSettings, context: EvalContext) -> MotionOverride:
    """Return a cable's motion settings, with any overrides of the bake that is being made."""
    own = settings.view(Swing)
    given = context.bake_motion and context.bake_motion.motions.get(settings.cable.session_uid)
    found = MotionOverride(own.inertia, own.damping, own.gusts, own.pre_roll)
    if given:
        found = found._make(b if b is not None else a for a, b in zip(found, given, strict=True))
    swings = (found.inertia or own.can_come_loose()) and not features.barred_by(settings, "inertia")
    return found._replace(inertia=swings, pre_roll=(found.pre_roll or 0) * swings)


def starts_in_motion(settings: CableSettings, context: EvalContext) -> bool:
    """Return whether a cable may be away from its rest on the scene's first frame."""
    motion = motion_of(settings, context)
    return bool(
        motion.inertia and (motion.pre_roll or motion.loop or settings.view(Swing).is_ever_let_go())
    )


def islands_of(cables: list[Object], context: EvalContext) -> dict[Island, Dependencies]:
    """Sort those of some cables that move into islands, and return what each depends on."""
    present = set(_objects(context) if cables else ())
    cables = [c for c in cables if c in present and settings_of(c).live and not locked_reason(c)]
    needs = {cable: context.upstream_of(cable, True) for cable in cables}
    above = {
        cable: {obj for obj, is_shape in own if is_shape and obj != cable and is_cable(obj)}
        for cable, own in needs.items()
    }
    motions = {cable: motion_of(settings_of(cable), context) for cable in cables}
    together = defaultdict[tuple[int, str, Hashable], list[Object]](list)
    for cable in sorted(cables, key=_rank):
        together[len(above[cable] & needs.keys()), *_kind(cable, motions[cable])].append(cable)
    colliding = [each for each in pile.roster.cables() if each in present]
    obstacles = _animated_obstacle_needs(present, context) if colliding else set[Need]()

    found, played = dict[Island, Dependencies](), set[Object]()
    # A cable is played after those that it hangs from.
    for (depth, kind, _), members in sorted(together.items(), key=lambda item: item[0][:2]):
        moving = [
            cable
            for cable in members
            if motions[cable].inertia
            or upstream.is_animated(needs[cable])
            or any(each in played or settings_of(each).is_ever_on("sway") for each in above[cable])
        ]
        dependencies, neighbours = set[Need]().union(*(needs[cable] for cable in members)), []
        if collides := kind == "touch":
            neighbours = [
                other
                for other in colliding
                if other not in needs or len(above[other] & needs.keys()) < depth
                if not any(context.is_made_from(other, cable) for cable in members)
            ]
            dependencies = dependencies.union(
                obstacles, *(context.upstream_of(c, True) for c in neighbours)
            )
        is_disturbed = collides and (
            upstream.is_animated(dependencies) or not played.isdisjoint(neighbours)
        )
        if kind and (members := members if collides and (moving or is_disturbed) else moving):
            island = Island(
                tuple(each.session_uid for each in members),
                _clock([motions[each] for each in members], context),
                kind == "rod",
                collides,
                frozenset(each.session_uid for each in moving),
                tuple(each.session_uid for each in sorted(neighbours, key=_rank)),
                upstream.is_simulated(dependencies),
            )
            objects = {obj for obj, _ in dependencies}
            structure = frozenset(map(_structure, objects | present if collides else objects))
            found[island] = Dependencies({obj.session_uid for obj in objects}, structure)
            played.update(members)
    return found


def _kind(cable: Object, motion: MotionOverride) -> tuple[str, Hashable]:
    """Return the kind of a cable's island, and what else all of its members must share.

    The kind is "touch", "air" or "rod", or empty for a cable that needs no history.
    """
    settings = settings_of(cable)
    if features.has(settings, "collision"):
        return "touch", None
    if not motion.inertia and (solver := features.solver_of(settings)) != "general":
        return "rod" * (solver == "rod"), None
    # A net or a whip would slow the others down.
    is_alone = is_network(settings) or settings.view(Swing).can_come_loose()
    return "air", (motion[3:], features.has(settings, "floor"), cable.session_uid * is_alone)


def _structure(obj: Object) -> tuple[object, ...]:
    """Return what can change of an object without Blender listing it as updated."""
    return obj.session_uid, obj.hide_viewport, obj.hide_render, has_own_animation(obj)


def _rank(cable: Object) -> tuple[int, str]:
    """Return a sort key that is the same when the file is opened again."""
    return pile.order_of(cable), cable.name_full


def _clock(motions: list[MotionOverride], context: EvalContext) -> Clock:
    """Return the clock for cables with these motion settings. The longest pre-roll counts."""
    first, loop, roll = context.first_frame, 0, max(each.pre_roll or 0 for each in motions)
    if bake_motion := context.bake_motion:
        loop = len(bake_motion.frames) * any(each.loop for each in motions)
        first = bake_motion.frames[0] if loop else min(first, bake_motion.frames[0])
    speed = next((each.speed for each in motions if each.inertia), 1)
    given = context.frame_seconds, speed, context.metres_per_unit
    return Clock(first, first - max(roll, loop), loop, *given)


def _objects(context: EvalContext) -> Iterator[Object]:
    """Yield the objects of the scene, its background sets and their instanced collections."""
    scene = context.scene
    while scene:
        for obj in scene.objects:
            yield obj
            yield from obj.instance_collection.all_objects if obj.instance_collection else ()
        scene = scene.background_set


def _animated_obstacle_needs(objects: set[Object], context: EvalContext) -> set[Need]:
    """Return all that the animated obstacles among some objects depend on."""
    solids = filter(may_have_surface, objects)
    needs = (
        context.upstream_of(obj, True) for obj in solids if not (is_cable(obj) or STAND_IN in obj)
    )
    return set[Need]().union(*filter(upstream.is_animated, needs))
