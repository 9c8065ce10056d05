"""Cables that follow from earlier frames: those that swing, collide or have several rests.

`islands` sorts them into groups that are played together, and each group has a `History`, which
caches its frames. This module finds a cable's history, and invalidates histories after edits. A
frame is a function of the file and the frame number, so all of it can be thrown away.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from bpy.types import ID, Action, Collection, Depsgraph, DepsgraphUpdate, Object, Scene

from ....saved_format import RECORD
from ....solver import CatenaryError
from ....solver.solution import Solution
from ...data.cable_settings import settings_of
from ...data.cables import is_cable, require_cable
from ...data.caches import Cache
from ...data.context import EvalContext
from ...data.swing import MOST_FRAMES, BakeMotion
from ...geometry import pile
from ...models.solution import CableSolution
from ..obstacle_changes import may_have_surface
from ..solutions import rest_of
from . import islands
from .history import MOST_BYTES, History
from .islands import Dependencies, roster
from .played import Played


class _Plan(NamedTuple):
    """The islands of one scene and their histories, either live or for one bake."""

    basis: tuple[float, ...]
    """The scene's first frame, frame duration and unit, for which the plan holds."""
    histories: dict[int, History]
    """By the session id of each of their cables."""
    dependencies: dict[History, Dependencies]
    is_stale: bool = False


_plans = Cache[tuple[int, int], _Plan]()  # By the scene's session id, and `id(bake_motion)` or 0.


def solution_of(cable: Object, context: EvalContext) -> CableSolution:
    """Return a cable's shape on this frame, or raise.

    Until it has caught up with earlier frames, that is its rest.
    """
    return played(cable, context) or rest_of(cable, context)


def measure(cable: Object, context: EvalContext) -> Solution:
    """Return a cable's solved spans, in world space."""
    require_cable(cable)
    return solution_of(cable, context).spans


def history_of(cable: Object, context: EvalContext) -> History | None:
    """Return the history that gives a cable its shape on this frame, or None if its rest does."""
    if context.is_at_rest or not (context.bake_motion or cable in roster):
        return None
    # On the first frame an edit makes the layout, which is shown as it is.
    is_first = context.frame == context.first_frame and context.is_edit
    if is_first and not islands.starts_in_motion(settings_of(cable), context):
        return None
    history = _plan(context).histories.get(cable.session_uid)
    return history if history and context.frame >= history.island.clock.start else None


def remembers(cable: Object, context: EvalContext) -> bool:
    """Return whether a cable's shape follows from earlier frames, on any frame."""
    return cable.session_uid in _plan(context).histories


def played(cable: Object, context: EvalContext) -> Played | None:
    """Return a cable's shape from its history, playing the missing frames first.

    Return None if it has no history, or has not caught up by the context's deadline.
    """
    if not (history := history_of(cable, context)):
        return None
    context.require_evaluation()
    clock, frame, uid = history.island.clock, context.frame, cable.session_uid
    if frame - clock.first > MOST_FRAMES:
        raise CatenaryError(
            f"This cable follows from earlier frames, for {MOST_FRAMES:,} frames at most. "
            f"Set the scene's Start to {math.ceil(frame) - MOST_FRAMES} or later"
        )
    if history.island.is_simulated and context.is_playback and history not in context.remembered:
        context.remembered[history] = history.invalidate(int(frame))
    found = _between(history, uid, frame, context)
    # The second half of a loop fades into the frames that led up to its first frame.
    if found and clock.loop and (share := 2 * (frame - clock.first + 1) / clock.loop - 1) > 0:
        earlier = _between(history, uid, frame - clock.loop, context)
        return earlier and found.towards(earlier, math.sin(math.pi / 2 * min(share, 1)) ** 2)
    return found


def cables(context: EvalContext, but: Iterable[Object] = ()) -> list[Object]:
    """List the cables in this graph that have a history, leaving out those in `but`."""
    left = _plan(context).histories.keys() - {each.session_uid for each in but}
    found = filter(None, map(roster.find, sorted(left)))
    return [each for each in found if context.evaluated(each).is_evaluated]


def progress(cable: Object, context: EvalContext) -> float:
    """Return the share of the frames up to this one that a cable has caught up with."""
    if not (history := history_of(cable, context)):
        return 1
    start = history.island.clock.start - 1
    return min((history.valid_until - start) / (context.frame - start), 1)


def note(cable: Object) -> None:
    """Add a cable to the roster if its settings may now make it follow from earlier frames."""
    if cable not in roster and islands.may_remember(cable):
        roster.note(cable)
        _replan()


def note_edit(cable: Object) -> None:
    """Invalidate the histories that depend on a cable whose settings were changed."""
    note(cable)
    if cable in roster:
        _replan()
    for history, dependencies in _all():
        if cable.session_uid in dependencies.objects:
            history.invalidate()


def note_edits(context: EvalContext) -> list[Object]:
    """Invalidate the histories that a depsgraph update may concern, and list their cables."""
    if not context.depsgraph:
        return []
    if not (plan := _plans.get((context.scene.session_uid, 0))):
        # With the cache dropped, nothing tells which cables the edit concerns.
        return cables(context) if roster and context.frame != context.first_frame else []
    edited, is_retimed = list[Object](), plan.basis != _basis(context)
    concerns_all = is_retimed
    for update in context.depsgraph.updates:
        block, is_moved = update.id, update.is_updated_transform
        concerns_all |= isinstance(block, Action) or (isinstance(block, Scene) and is_moved)
        if isinstance(block, Scene | Collection):
            _replan()
        # A change of a cable's geometry is our own write, and no edit.
        obj = block.original if isinstance(block, Object) else None
        if obj and (is_moved or (update.is_updated_geometry and not is_cable(obj))):
            edited.append(obj)
    if concerns_all or any(obj in roster for obj in edited):
        _replan()
    uids, has_obstacle = {obj.session_uid for obj in edited}, any(map(_may_be_obstacle, edited))
    found = list[Object]()
    for history, dependencies in _all():
        if (
            concerns_all
            or not uids.isdisjoint(dependencies.objects)
            or (has_obstacle and history.island.collides)
        ):
            history.invalidate()
            found += filter(
                None, map(roster.find, history.island.members * (history in plan.dependencies))
            )
    if context.frame == context.first_frame and not is_retimed:
        return [cable for cable in found if history_of(cable, context)]
    return found


def note_pending_edits(depsgraph: Depsgraph, scene: Scene) -> None:
    """Invalidate a scene's histories if its graph has yet to evaluate any edit."""
    if not (plans := [plan for key, plan in _plans.items() if key[0] == scene.session_uid]):
        return
    # The graph may still list what was deleted. Only its own copies are safe to look at, and it
    # has none of images and fonts.
    is_unsafe = any(map(depsgraph.id_type_updated, ("IMAGE", "FONT")))
    if is_unsafe or any(map(_is_edit, depsgraph.updates)):
        _replan()
        for history in (each for plan in plans for each in plan.dependencies):
            history.invalidate()


def _is_edit(update: DepsgraphUpdate) -> bool:
    """Return whether an entry in a graph's pending updates comes from a user or a script.

    A new frame tags the scene, a scratch scene tags its collections, and we write to a cable's
    data. None of those counts.
    """
    if isinstance(block := update.id, Scene | Collection) or is_cable(block):
        return update.is_updated_transform
    return block is not None and RECORD not in block


def note_rebuild(depsgraph: Depsgraph, changed: Sequence[ID]) -> None:
    """Sort the cables into islands anew if a frame change has rebuilt the graph.

    Some edits by a script leave no other sign.
    """
    if _plans and depsgraph.mode == "VIEWPORT" and any(isinstance(each, Scene) for each in changed):
        objects = (each for each in depsgraph.updates if isinstance(each.id, Object))
        if sum(each.is_updated_shading for each in objects) >= len(depsgraph.objects):
            _replan()


def leave_frame() -> None:
    """Invalidate the frames that were played with unkeyed edits, which a frame change undoes."""
    for history, _ in _all():
        if history.edited is not None:
            history.invalidate(history.edited)
            history.edited = None


def invalidate_all() -> None:
    """Have every cached frame compared with the scene before it is used again."""
    roster.forget()
    _replan()
    for history, _ in _all():
        history.invalidate()


@contextmanager
def playing_for_bake(bake_motion: BakeMotion | None) -> Iterator[None]:
    """Drop the histories that were played for a bake, on leaving the block."""
    try:
        yield
    finally:
        for key in [key for key in _plans if bake_motion and key[1] == id(bake_motion)]:
            del _plans[key]


def _plan(context: EvalContext) -> _Plan:
    """Return the plan for a context's scene and bake. If it is stale, make it anew.

    An island that has not changed keeps its history.
    """
    key, basis = (
        (context.scene.session_uid, id(context.bake_motion) if context.bake_motion else 0),
        _basis(context),
    )
    if (plan := _plans.get(key)) and plan.basis == basis and not plan.is_stale:
        return plan
    given = map(roster.find, context.bake_motion.motions if context.bake_motion else ())
    found = islands.islands_of(list({*roster.cables(), *filter(None, given)}), context)
    known = {each.island: each for each in (plan.dependencies if plan else ())}
    dependencies = {known.get(island) or History(island): own for island, own in found.items()}
    for each, own in dependencies.items():
        if plan and plan.dependencies.get(each) != own:
            each.invalidate()
        each.most_bytes = MOST_BYTES / len(dependencies)
    histories = {uid: each for each in dependencies for uid in each.island.members}
    _plans[key] = plan = _Plan(basis, histories, dependencies)
    return plan


def _basis(context: EvalContext) -> tuple[float, ...]:
    """Return the scene's first frame, frame duration and unit, read once for each context."""
    if _basis not in context.remembered:
        found = context.first_frame, context.frame_seconds, context.metres_per_unit
        context.remembered[_basis] = found
    return context.remembered[_basis]


def _replan() -> None:
    """Mark every plan as stale."""
    for key, plan in list(_plans.items()):
        _plans[key] = plan._replace(is_stale=True)


def _all() -> list[tuple[History, Dependencies]]:
    return [pair for plan in list(_plans.values()) for pair in plan.dependencies.items()]


def _may_be_obstacle(obj: Object) -> bool:
    return pile.collides(obj) if is_cable(obj) else may_have_surface(obj)


def _between(history: History, uid: int, frame: float, context: EvalContext) -> Played | None:
    """Return a cable's shape on a frame, interpolating linearly on a subframe."""
    found = []
    for number in sorted({math.floor(frame), math.ceil(frame)}):
        if (cables := history.reach(number, context)) is None:
            return None
        if isinstance(own := cables[uid], str):
            raise CatenaryError(own)
        found.append(own)
    return found[0].towards(found[-1], frame % 1)
