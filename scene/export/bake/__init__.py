"""Copies of cables that play their animation from shape keys, with no extension and no script."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Object

from .... import saved_format
from ....solver import CatenaryError
from ...data import record
from ...data.cable_settings import settings_of
from ...data.cables import is_cable, require_cable, require_editable
from ...data.context import EvalContext, evaluated_context
from ...update import bakes, handlers
from .. import plain_copy
from ..playback import frame_range, playing
from . import copies, farm
from . import inertia as inertias
from .inertia import Inertia
from .poses import Fault, Pose, Take
from .swinging import Swinging

MAX_POINTS = 50_000_000


class Baked(NamedTuple):
    copies: list[Object]
    notices: list[str]


def baking(
    cables: Sequence[Object] | None,
    frame_start: int,
    frame_end: int,
    inertia: Inertia | None = None,
    keep: bool = False,
) -> Generator[float, None, Baked]:
    """Bake some cables, or else all that move, in one pass over the frames. Yield the share done.

    With `keep`, a cable whose last bake had inertia has the same again. Nothing is made before the
    end, so closing it cancels.
    """
    for cable in cables or ():
        require_cable(cable)
    frames, inertia = frame_range(frame_start, frame_end), inertia and inertia.checked()
    context, is_all, notices = evaluated_context(), cables is None, list[str]()
    if cables is None:
        reasons = {c: why_not(c) for c in farm.candidates(context, bool(inertia and inertia.gusts))}
        notices = [f'"{c.name}" is not baked: {why}' for c, why in reasons.items() if why]
        cables = [cable for cable, reason in reasons.items() if not reason]
    kept = last_inertias() if keep else {}
    if not (takes := [Take(cable, kept.get(cable, inertia)) for cable in dict.fromkeys(cables)]):
        return Baked([], notices)
    is_named = is_all or len(takes) > 1
    try:
        for take in takes:
            if reason := why_not(take.cable):
                raise Fault(take.cable, reason)
        if inertia and not is_all and all(inertias.why_not(take.cable) for take in takes):
            raise Fault(takes[0].cable, inertias.why_not(takes[0].cable))
        yield from _recording(takes, frames, context)
    except Fault as fault:
        raise CatenaryError(_about(fault.cable, str(fault), is_named)) from None

    context = evaluated_context()
    lasts, made = bakes.pairs(context.scene.objects), []
    for take in takes:
        if take.has_moved or take.cable in lasts or not is_all:
            made.append((take, copies.make(take, frames, lasts.get(take.cable), context)))
            notices += (_about(take.cable, each, is_named) for each in _notices(take))
    context = evaluated_context()
    for take, copy in made:
        note = bakes.Note(
            frames=(frames[0], frames[-1]),
            frame_seconds=bakes.frame_seconds(context),
            inertia=take.inertia._asdict() if take.inertia and take.has_swung else {},
            obstacles=sorted(take.obstacles),
            landmarks=np.ravel(take.landmarks).tolist(),
        )
        bakes.join(take.cable, copy, note, context)
        take.cable.update_tag()  # For the panel.
    return Baked([copy for _, copy in made], notices)


def why_not(cable: Object) -> str:
    """Say why a cable cannot be baked, if it cannot."""
    try:
        require_editable(cable)
    except CatenaryError as error:
        return str(error)
    if not settings_of(cable).live:
        return "The cable is paused, so it has no animation. Turn Live on first"
    return bakes.why_doubled(cable, EvalContext()) or record.read(cable).problem


def last_inertias() -> dict[Object, Inertia]:
    """Return the inertia of each cable in the scene whose bake has any."""
    notes = {c: bakes.note_of(bake) for c, bake in bakes.pairs(EvalContext().scene.objects).items()}
    return {cable: Inertia(**note.inertia) for cable, note in notes.items() if note.inertia}


def cables_of(objects: Iterable[Object]) -> list[Object]:
    """List the cables among some objects, with the cable of each bake in its place."""
    owners = {bake: cable for cable, bake in bakes.pairs(EvalContext().scene.objects).items()}
    return list(dict.fromkeys(filter(is_cable, (owners.get(obj, obj) for obj in objects))))


def unbake(cables: Sequence[Object]) -> list[Object]:
    """Delete the bakes of some cables, and have those render again. Return those that had any."""
    lasts = bakes.pairs(EvalContext().scene.objects)
    baked = [cable for cable in cables if cable in lasts or saved_format.BAKED in cable]
    for cable in baked:
        require_editable(cable)
    for cable in baked:
        if last := lasts.get(cable):
            copies.remove(last)
        cable.pop(saved_format.BAKED, None)
        plain_copy.set_rendered(cable, True)
    return baked


def _recording(
    takes: list[Take], frames: range, context: EvalContext
) -> Generator[float, None, None]:
    reasons = {take: inertias.why_not(take.cable) for take in takes if take.inertia}
    swung = [take for take, reason in reasons.items() if not reason]
    for take, reason in reasons.items():
        take.notices += [f"{reason}, so it is baked at rest"] * bool(reason)
    swinging = Swinging(swung, context) if swung else None
    resting = [take for take in takes if reasons.get(take) != ""]
    played = playing(range(frames[0] - bool(swinging), frames.stop))
    # The hold ends first, so that the frame that is returned to is updated.
    with closing(played), handlers.holding(take.cable for take in swung):
        for frame, share in played:
            context = EvalContext(bpy.context.evaluated_depsgraph_get(), frame_change=True)
            if swinging and frame == frames[0] - 1:
                swinging.lead_in(context)
            if frame in frames:
                _add_frame(frame, swinging, resting, context)
            if frame == frames[0]:
                _check_size(sum(t.poses[0].geometry.lines.size for t in takes) // 3 * len(frames))
            if swinging and frame == frames[-1]:
                swinging.finish(context)
            yield share
            if frame == frames[-1]:
                break


def _add_frame(
    frame: int, swinging: Swinging | None, resting: list[Take], context: EvalContext
) -> None:
    try:
        if swinging:
            swinging.play(frame, context)
        for take in resting:
            take.add_rest(context)
    except Fault as fault:
        raise Fault(fault.cable, f"Frame {frame}: {fault}") from None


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
