"""Copies of cables that play their animation from shape keys, with no extension and no script."""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Object

from .... import saved_format
from ....solver import CatenaryError
from ...data import record
from ...data.cable_settings import settings_of
from ...data.cables import OnError, is_cable, is_readable, require_cable, require_editable
from ...data.context import EvalContext, evaluated_context
from ...update import givens, handlers, substitutes
from ..playback import frame_range, playing_cables
from . import copies, farm, placing
from . import inertia as inertias
from .inertia import Inertia
from .poses import Fault, Pose, Take
from .swinging import Swinging

MAX_POINTS = 50_000_000


class Baked(NamedTuple):
    objects: list[Object]
    """The bakes, or after `unbake` the cables."""
    notices: list[str]


def baking(
    cables: Sequence[Object] | None,
    frame_start: int,
    frame_end: int,
    inertia: Inertia | None = None,
    keep: bool = False,
    on_error: OnError | None = None,
) -> Generator[float, None, Baked]:
    """Bake some cables, or else all that move, in one pass over the frames. Yield the share done.

    With `keep`, a cable whose last bake had inertia has the same again. Nothing is made before the
    end, so closing it cancels. Without `on_error`, a cable that is refused stops them all.
    """
    for cable in cables or ():
        require_cable(cable)
    frames, inertia = frame_range(frame_start, frame_end), inertia and inertia.checked()
    context, is_all, notices = evaluated_context(), cables is None, list[str]()
    cables = farm.candidates(context) if cables is None else cables
    kept = last_inertias(cables) if keep else {}
    if is_all:
        cables = [cable for cable in cables if not substitutes.of(cable, "STANDALONE")]
        refused = {cable: reason for cable in cables if (reason := why_not(cable))}
        # To swing a cable is dear, so those that would stand still are found first.
        doubted = [c for c in cables if inertia and not (inertia.gusts or substitutes.of(c))]
        doubted = list(dict.fromkeys((*doubted, *refused)))
        moving = yield from farm.faults_in(frames, doubted, with_bakes=False)
        for cable in (cable for cable in refused if cable in moving):
            if on_error:
                on_error(cable, refused[cable])
            else:
                notices.append(f'"{cable.name}" is not baked: {refused[cable]}')
        left_out = refused.keys() | (set(doubted) - moving.keys())
        cables = [cable for cable in cables if cable not in left_out]
    cables, takes = list(dict.fromkeys(cables)), list[Take]()
    is_named = is_all or len(cables) > 1

    def leave_out(fault: Fault) -> None:
        if not on_error:
            raise CatenaryError(_about(fault.cable, str(fault), is_named)) from None
        cables.remove(fault.cable)
        on_error(fault.cable, str(fault))

    cannot_swing = inertia and not is_all and all(map(inertias.why_not, cables))
    for cable in list(cables):
        if reason := why_not(cable) or (cannot_swing and inertias.why_not(cable)):
            leave_out(Fault(cable, reason))
    while takes := [Take(cable, kept.get(cable, inertia)) for cable in cables]:
        try:
            yield from _recording(takes, frames, is_all, leave_out, context)
            break
        except Fault as fault:  # Cables swing together, so the others start again without it.
            leave_out(fault)
            context = evaluated_context()
    takes = [take for take in takes if take.cable in cables]

    context, made = evaluated_context(), list[Object]()
    for take in takes:
        if take.has_moved or substitutes.of(take.cable) or not is_all:
            made.append(copies.make(take, frames, context))
            notices += (_about(take.cable, each, is_named) for each in _notices(take))
    evaluated_context()
    return Baked(made, notices)


def why_not(cable: Object) -> str:
    """Say why a cable cannot be baked, if it cannot."""
    try:
        require_editable(cable)
    except CatenaryError as error:
        return str(error)
    if not settings_of(cable).live:
        return "The cable is paused, so it has no animation. Turn Live on first"
    return substitutes.why_doubled(cable) or record.read(cable).problem


def last_inertias(cables: Iterable[Object]) -> dict[Object, Inertia]:
    """Return the inertia of each of some cables whose bake has any."""
    notes = {c: substitutes.note_of(bake) for c in cables if (bake := substitutes.of(c, "BAKE"))}
    return {cable: Inertia(**note.inertia) for cable, note in notes.items() if note.inertia}


def cables_of(objects: Iterable[Object]) -> list[Object]:
    """List the cables among some objects, with the cable of each bake in its place."""
    evaluated_context()  # A duplicate is then parted from its original's bake.
    owners = {substitutes.of(c, "BAKE"): c for c in filter(is_readable, bpy.data.objects)}
    return list(dict.fromkeys(filter(is_cable, (owners.get(obj, obj) for obj in objects))))


def unbake(cables: Sequence[Object]) -> Baked:
    """Have baked cables render again, and return those. A bake that the user has changed stays."""
    baked = [cable for cable in cables if settings_of(cable).substitute_kind == "BAKE"]
    for cable in baked:
        require_editable(cable)
    notices = [copies.discard(cable) for cable in baked]
    return Baked(baked, list(filter(None, notices)))


def _recording(
    takes: list[Take],
    frames: range,
    is_all: bool,
    leave_out: Callable[[Fault], None],
    context: EvalContext,
) -> Generator[float, None, None]:
    for take in takes:
        take.space = placing.space_of(take.cable, copies.is_sculpted, context)
    placed = [bake for take in takes if take.space and (bake := substitutes.of(take.cable))]
    reasons = {take: inertias.why_not(take.cable) for take in takes if take.inertia}
    swung = [take for take, reason in reasons.items() if not reason]
    for take, reason in reasons.items():
        take.notices += [f"{reason}, so it is baked at rest"] * bool(reason)
    swinging = Swinging(swung, context) if swung else None
    resting = [take for take in takes if reasons.get(take) != ""]
    played = playing_cables(
        range(frames[0] - bool(swinging), frames.stop), [*(take.cable for take in takes), *placed]
    )
    # The hold ends first, so that the frame that is returned to is updated.
    with closing(played), handlers.holding(take.cable for take in swung):
        for frame, share, context, changed in played:
            if swinging and frame == frames[0] - 1:
                swinging.lead_in(context)
            if frame in frames:
                reader = givens.Frame(EvalContext(context.depsgraph, frame_change=True))
                for take in takes:
                    take.frame = reader
                for fault in _add_frame(frame, swinging, resting, changed, context):
                    leave_out(fault)
                stored = (take for take in takes if take.poses and (take.has_moved or not is_all))
                _check_size(sum(t.poses[0].geometry.lines.size for t in stored) // 3 * len(frames))
            if swinging and frame == frames[-1]:
                swinging.finish(context)
            yield share
            if frame == frames[-1]:
                break


def _add_frame(
    frame: int,
    swinging: Swinging | None,
    resting: list[Take],
    changed: set[Object],
    context: EvalContext,
) -> list[Fault]:
    """Raise for a cable that swings. Take those at rest that fail off the list, and say why."""
    faults = []
    try:
        if swinging:
            swinging.play(frame, context)
    except Fault as fault:
        raise Fault(fault.cable, f"Frame {frame}: {fault}") from None
    for take in list(resting):
        try:
            # It may hang from one that swings.
            if take.cable in changed or take.space or swinging:
                take.add_rest(context)
            else:
                take.repeat()
        except Fault as fault:
            resting.remove(take)
            faults.append(Fault(take.cable, f"Frame {frame}: {fault}"))
    return faults


def _about(cable: Object, text: str, is_named: bool) -> str:
    return f'"{cable.name}": {text}' if is_named else text


def _notices(take: Take) -> list[str]:
    return [*take.notices, *filter(None, [_left_still(take.poses)])]


def _left_still(poses: list[Pose]) -> str:
    """Shape keys move points, and nothing else that is stored on them."""
    scales = [pose.geometry.point_data.get(saved_format.RADIUS_SCALE, 1) for pose in poses]
    if all(scale is scales[0] or np.allclose(scale, scales[0], rtol=0.01) for scale in scales):
        return ""
    return "Vary Radius and a weighted arch's thickening stay as on the first frame of the bake"


def _check_size(points: int) -> None:
    if points > MAX_POINTS:
        raise CatenaryError(f"The bake would hold {points:,} points. The limit is {MAX_POINTS:,}")
