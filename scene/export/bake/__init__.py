"""Copies of cables that play their animation from shape keys, with no extension and no script."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Object

from .... import saved_format
from ....solver import CatenaryError
from ...appearance import carried
from ...data import record
from ...data.cable_settings import settings_of
from ...data.cables import OnError, is_cable, is_readable, require_cable, require_editable
from ...data.context import EvalContext, evaluated_context
from ...data.swing import Manner, Shot
from ...geometry.parts import Parts
from ...update import dependents, givens, handlers, memory, pending, substitutes
from ...update.memory.casts import manner_of
from ..playback import frame_range, playing_cables
from . import copies, farm, manners, placing
from .poses import Fault, Pose, Take

MAX_POINTS = 50_000_000


class Baked(NamedTuple):
    objects: list[Object]
    """The bakes, or after `unbake` the cables."""
    notices: list[str]


def baking(
    cables: Sequence[Object] | None,
    frame_start: int,
    frame_end: int,
    given: Mapping[str, object] = {},
    keep: bool = False,
    on_error: OnError | None = None,
) -> Generator[float, None, Baked]:
    """Bake some cables, or else all that move, in one pass over the frames. Yield the share done.

    `given` has fields of a `Manner`. With `keep`, the others are as in each cable's last bake.
    Nothing is made before the end, so closing it cancels. Without `on_error`, a cable that is
    refused stops them all.
    """
    for cable in cables or ():
        require_cable(cable)
    frames, inertia = frame_range(frame_start, frame_end), given.get("inertia")
    context, is_all, notices = evaluated_context(), cables is None, list[str]()
    cables = farm.candidates(context) if cables is None else cables
    if is_all:
        cables = [cable for cable in cables if not substitutes.of(cable, "STANDALONE")]
        refused = {cable: reason for cable in cables if (reason := why_not(cable))}
        # To swing a cable is dear, so those that would stand still are found first.
        doubted = [
            c
            for c in cables
            if inertia
            and not (given.get("gusts") or settings_of(c).is_ever_on("gusts") or substitutes.of(c))
        ]
        doubted = list(dict.fromkeys((*doubted, *refused)))
        moving = yield from farm.faults_in(frames, doubted, with_bakes=False)
        for cable in (cable for cable in refused if cable in moving):
            if on_error:
                on_error(cable, refused[cable])
            else:
                notices.append(f'"{cable.name}" is not baked: {refused[cable]}')
        left_out = refused.keys() | (set(doubted) - moving.keys())
        cables = [cable for cable in cables if cable not in left_out]
    cables = list(dict.fromkeys(cables))
    is_named = is_all or len(cables) > 1

    def leave_out(fault: Fault) -> None:
        if not on_error:
            raise CatenaryError(_about(fault.cable, str(fault), is_named)) from None
        cables.remove(fault.cable)
        on_error(fault.cable, str(fault))

    cannot_swing = inertia and not is_all and all(map(manners.why_not, cables))
    for cable in list(cables):
        if reason := why_not(cable) or (cannot_swing and manners.why_not(cable)):
            leave_out(Fault(cable, reason))
    takes = [Take(cable, manners.of(cable, given, keep)) for cable in cables]
    told = {take.cable.session_uid: take.manner for take in takes if take.manner != Manner()}
    context.shot = shot = Shot(range(frame_start, frame_end + 1), told) if told else None
    for take in takes:
        take.swings = bool(manner_of(settings_of(take.cable), context).inertia)
    idle = {
        name
        for name in given.keys() - {"inertia", "loop"}
        if given[name] != getattr(Manner(), name)
    }
    if idle and takes and not any(t.swings for t in takes):
        raise CatenaryError(f"{', '.join(sorted(idle))} would have no effect without inertia=True")
    with memory.shooting(shot):
        yield from _recording(takes, frames, is_all, leave_out, context)
    takes = [take for take in takes if take.cable in cables]

    context, made = evaluated_context(), list[Object]()
    for take in takes:
        if take.has_moved or substitutes.of(take.cable) or not is_all:
            made.append(copies.make(take, frames, context))
            notices += (_about(take.cable, each, is_named) for each in _notices(take, cables))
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
    problem = record.read(cable).problem * (not pending.is_behind(cable))
    return substitutes.why_doubled(cable) or problem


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
    for take in takes:
        if take.manner.inertia and (reason := manners.why_not(take.cable)):
            take.notices.append(f"{reason}, so it is baked at rest")
    left, shot = list(takes), context.shot
    played = playing_cables(frames, [*(take.cable for take in takes), *placed])
    # The live cables would move otherwise, for nothing. But a load's place is read from its own.
    held = [
        take.cable
        for take in takes
        if take.manner != Manner()
        and not carried.objects(settings := settings_of(take.cable), Parts(settings, context))
    ]
    # The hold ends first, so that the frame that is returned to is updated.
    with closing(played), handlers.holding(held):
        for frame, share, context, changed in played if takes else ():
            context.shot, reader = shot, givens.Frame(context)
            for take in list(left) if frame in frames else ():
                take.frame = reader
                try:
                    if take.cable in changed or take.space or shot:
                        take.add(context)
                    else:
                        take.repeat()
                except Fault as fault:
                    left.remove(take)
                    leave_out(Fault(take.cable, f"Frame {frame}: {fault}"))
            stored = (take for take in left if take.poses and (take.has_moved or not is_all))
            _check_size(sum(t.poses[0].geometry.lines.size for t in stored) // 3 * len(frames))
            yield share
            if frame == frames[-1]:
                break


def _about(cable: Object, text: str, is_named: bool) -> str:
    return f'"{cable.name}": {text}' if is_named else text


def _notices(take: Take, baked: Sequence[Object]) -> list[str]:
    found = [*take.notices, _left_still(take.poses), take.loop_notice()]
    if take.swings and take.growth and settings_of(take.cable).mode != "LENGTH":
        found.append(
            f"Its length changes by {take.growth:.0%} as the anchors move. For one that holds, "
            "give its slack as a Length"
        )
    if take.swings and take.manner != Manner():
        others = (each for each in dependents.cables_on([take.cable]) if each not in baked)
        found += [f'"{each.name}" hangs from the live cable. Bake them together' for each in others]
    return list(filter(None, found))


def _left_still(poses: list[Pose]) -> str:
    """Shape keys move points, and nothing else that is stored on them."""
    scales = [pose.geometry.point_data.get(saved_format.RADIUS_SCALE, 1) for pose in poses]
    if all(scale is scales[0] or np.allclose(scale, scales[0], rtol=0.01) for scale in scales):
        return ""
    return "Vary Radius and a weighted arch's thickening stay as on the first frame of the bake"


def _check_size(points: int) -> None:
    if points > MAX_POINTS:
        raise CatenaryError(f"The bake would hold {points:,} points. The limit is {MAX_POINTS:,}")
