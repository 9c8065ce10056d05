"""Cables that follow from earlier frames: those that swing, touch things or have several rests.

A frame is a function of the file and the frame number. All that is kept here can be thrown away.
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
from ...data.swing import MOST_FRAMES, Shot
from ...geometry import pile
from ...models.solution import CableSolution
from ..disturbed import may_have_surface
from ..solutions import rest_of
from . import casts
from .casts import Followed, roster
from .history import MOST_BYTES, History
from .played import Played


class _Plan(NamedTuple):
    """The histories of one scene, live or in a bake."""

    basis: tuple[float, ...]
    """The scene's first frame, frame rate and unit."""
    histories: dict[int, History]
    """By the session id of each of their cables."""
    followed: dict[History, Followed]
    is_stale: bool = False


_plans = Cache[tuple[int, int], _Plan]()  # By the scene's session id and the shot's own.


def solution_of(cable: Object, context: EvalContext) -> CableSolution:
    """Return a cable's shape on this frame, or raise. Until it has caught up, that is its rest."""
    return played(cable, context) or rest_of(cable, context)


def measure(cable: Object, context: EvalContext) -> Solution:
    """Return a cable's solved spans, in world space."""
    require_cable(cable)
    return solution_of(cable, context).spans


def history_of(cable: Object, context: EvalContext) -> History | None:
    """Return the history that a cable follows from on this frame, if it does."""
    if context.is_at_rest or not (context.shot or cable in roster):
        return None
    # On the first frame an edit makes the layout, which is shown as it is.
    is_first = context.frame == context.first_frame and context.is_edit
    if is_first and not casts.starts_in_motion(settings_of(cable), context):
        return None
    history = _plan(context).histories.get(cable.session_uid)
    return history if history and context.frame >= history.cast.clock.start else None


def remembers(cable: Object, context: EvalContext) -> bool:
    """Whether a cable follows from earlier frames on any frame."""
    return cable.session_uid in _plan(context).histories


def played(cable: Object, context: EvalContext) -> Played | None:
    """Return a cable as it follows from earlier frames, if it does and has caught up in time."""
    if not (history := history_of(cable, context)):
        return None
    context.require_evaluation()
    clock, frame, uid = history.cast.clock, context.frame, cable.session_uid
    if frame - clock.first > MOST_FRAMES:
        limit = f"{MOST_FRAMES:,} frames from the scene's first"
        raise CatenaryError(
            f"A cable follows from earlier frames for {limit}. Start the scene later"
        )
    if history.cast.is_simulated and context.is_playback and history not in context.remembered:
        context.remembered[history] = history.doubt(int(frame))
    found = _between(history, uid, frame, context)
    # The second half of a loop gives way to the frames that led into its first.
    if found and clock.loop and (share := 2 * (frame - clock.first + 1) / clock.loop - 1) > 0:
        earlier = _between(history, uid, frame - clock.loop, context)
        return earlier and found.towards(earlier, math.sin(math.pi / 2 * min(share, 1)) ** 2)
    return found


def cables(context: EvalContext, but: Iterable[Object] = ()) -> list[Object]:
    """List the cables in this graph that follow from earlier frames, but for some."""
    left = _plan(context).histories.keys() - {each.session_uid for each in but}
    found = filter(None, map(roster.find, sorted(left)))
    return [each for each in found if context.evaluated(each).is_evaluated]


def progress(cable: Object, context: EvalContext) -> float:
    """Return how much of the way to this frame a cable has caught up."""
    if not (history := history_of(cable, context)):
        return 1
    start = history.cast.clock.start - 1
    return min((history.trusted - start) / (context.frame - start), 1)


def note(cable: Object) -> None:
    """Look at a cable whose settings may have changed."""
    if cable not in roster and casts.may_remember(cable):
        roster.note(cable)
        _replan()


def note_edit(cable: Object) -> None:
    """Follow a change of a cable's settings."""
    note(cable)
    if cable in roster:
        _replan()
    for history, followed in _all():
        if cable.session_uid in followed.objects:
            history.doubt()


def note_edits(context: EvalContext) -> list[Object]:
    """Doubt the histories that an update may concern. List the cables that may now be wrong."""
    if not context.depsgraph:
        return []
    if not (plan := _plans.get((context.scene.session_uid, 0))):
        # With the cache dropped, nothing tells which cables the edit concerns.
        return cables(context) if roster and context.frame != context.first_frame else []
    edited, is_general = list[Object](), (is_retimed := plan.basis != _basis(context))
    for update in context.depsgraph.updates:
        block, is_moved = update.id, update.is_updated_transform
        is_general |= isinstance(block, Action) or (isinstance(block, Scene) and is_moved)
        if isinstance(block, Scene | Collection):
            _replan()
        # A cable's geometry is what we have written.
        obj = block.original if isinstance(block, Object) else None
        if obj and (is_moved or (update.is_updated_geometry and not is_cable(obj))):
            edited.append(obj)
    if is_general or any(obj in roster for obj in edited):
        _replan()
    numbers, is_solid = {obj.session_uid for obj in edited}, any(map(_may_be_touched, edited))
    found = list[Object]()
    for history, followed in _all():
        if (
            is_general
            or not numbers.isdisjoint(followed.objects)
            or (is_solid and history.cast.touch)
        ):
            history.doubt()
            found += filter(
                None, map(roster.find, history.cast.members * (history in plan.followed))
            )
    if context.frame == context.first_frame and not is_retimed:
        return [cable for cable in found if history_of(cable, context)]
    return found


def note_pending_edits(depsgraph: Depsgraph, scene: Scene) -> None:
    """Doubt a scene's frames if its graph has yet to evaluate an edit. Any may concern them."""
    if not (plans := [plan for key, plan in _plans.items() if key[0] == scene.session_uid]):
        return
    # The graph may still list what was deleted. Only its own copies are safe to look at, and it
    # has none of images and fonts.
    is_unsafe = any(map(depsgraph.id_type_updated, ("IMAGE", "FONT")))
    if is_unsafe or any(map(_is_edit, depsgraph.updates)):
        _replan()
        for history in (each for plan in plans for each in plan.followed):
            history.doubt()


def _is_edit(update: DepsgraphUpdate) -> bool:
    """A new frame tags the scene, a rehearsal its collections, and we write to a cable's data."""
    if isinstance(block := update.id, Scene | Collection) or is_cable(block):
        return update.is_updated_transform
    return block is not None and RECORD not in block


def note_rebuild(depsgraph: Depsgraph, changed: Sequence[ID]) -> None:
    """Plan anew if a frame has rebuilt the graph, which is all that some edits of a script's do."""
    if _plans and depsgraph.mode == "VIEWPORT" and any(isinstance(each, Scene) for each in changed):
        objects = (each for each in depsgraph.updates if isinstance(each.id, Object))
        if sum(each.is_updated_shading for each in objects) >= len(depsgraph.objects):
            _replan()


def leave_frame() -> None:
    """Doubt the frames that were played as an edit had left them: what has no key is lost now."""
    for history, _ in _all():
        if history.edited is not None:
            history.doubt(history.edited)
            history.edited = None


def doubt_all() -> None:
    """Have every frame compared with the scene before it is used again."""
    roster.forget()
    _replan()
    for history, _ in _all():
        history.doubt()


@contextmanager
def shooting(shot: Shot | None) -> Iterator[None]:
    """Drop what was played for a bake afterwards."""
    try:
        yield
    finally:
        for key in [key for key in _plans if shot and key[1] == id(shot)]:
            del _plans[key]


def _plan(context: EvalContext) -> _Plan:
    key, basis = (
        (context.scene.session_uid, id(context.shot) if context.shot else 0),
        _basis(context),
    )
    if (plan := _plans.get(key)) and plan.basis == basis and not plan.is_stale:
        return plan
    given = map(roster.find, context.shot.manners if context.shot else ())
    found = casts.casts_of(list({*roster.cables(), *filter(None, given)}), context)
    known = {each.cast: each for each in (plan.followed if plan else ())}
    followed = {known.get(cast) or History(cast): own for cast, own in found.items()}
    for each, own in followed.items():
        if plan and plan.followed.get(each) != own:
            each.doubt()
        each.most_bytes = MOST_BYTES / len(followed)
    histories = {uid: each for each in followed for uid in each.cast.members}
    _plans[key] = plan = _Plan(basis, histories, followed)
    return plan


def _basis(context: EvalContext) -> tuple[float, ...]:
    if _basis not in context.remembered:
        found = context.first_frame, context.frame_seconds, context.metres_per_unit
        context.remembered[_basis] = found
    return context.remembered[_basis]


def _replan() -> None:
    for key, plan in list(_plans.items()):
        _plans[key] = plan._replace(is_stale=True)


def _all() -> list[tuple[History, Followed]]:
    return [pair for plan in list(_plans.values()) for pair in plan.followed.items()]


def _may_be_touched(obj: Object) -> bool:
    return pile.collides(obj) if is_cable(obj) else may_have_surface(obj)


def _between(history: History, uid: int, frame: float, context: EvalContext) -> Played | None:
    """A cable on a frame, or on the straight way between two."""
    found = []
    for number in sorted({math.floor(frame), math.ceil(frame)}):
        if (cables := history.reach(number, context)) is None:
            return None
        if isinstance(own := cables[uid], str):
            raise CatenaryError(own)
        found.append(own)
    return found[0].towards(found[-1], frame % 1)
