"""Bake cables into copies that play from shape keys, with no extension and no script."""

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
from ...data.context import EvalContext
from ...data.swing import BakeMotion, MotionOverride
from ...geometry.parts import ScenePartReader
from ...update import dependents, fingerprints, handlers, memory, pending, substitutes
from ...update.contexts import evaluated_context
from ...update.memory.islands import motion_of
from ..playback import frame_range, playing_cables
from . import farm, motion_options, writer
from .recorder import BakeError, Pose, Recording

MAX_POINTS = 50_000_000  # Over all frames and cables: 600 MB of shape keys.


class Baked(NamedTuple):
    """The result of baking or unbaking, with the warnings to show."""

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
    """Bake `cables`, or with None all that move, in one pass. Yield the progress from 0 to 1.

    `given` has fields of a `MotionOverride`. With `keep`, the rest are as in each last bake.
    Nothing is made before the end, so closing the generator cancels the bake. Without `on_error`, a
    cable that is refused stops them all.
    """
    for cable in cables or ():
        require_cable(cable)
    frames, inertia = frame_range(frame_start, frame_end), given.get("inertia")
    context, all_moving, notices = evaluated_context(), cables is None, list[str]()
    cables = farm.candidates(context) if cables is None else cables
    if all_moving:
        cables = [cable for cable in cables if not substitutes.of(cable, "STANDALONE")]
        refused = {cable: reason for cable in cables if (reason := why_not(cable))}
        # Simulating a swing is slow, so first find the cables that would stand still anyway.
        may_be_still = [
            c
            for c in cables
            if inertia
            and not (given.get("gusts") or settings_of(c).is_ever_on("gusts") or substitutes.of(c))
        ]
        may_be_still = list(dict.fromkeys((*may_be_still, *refused)))
        moving = yield from farm.faults_in(frames, may_be_still, with_bakes=False)
        for cable in (cable for cable in refused if cable in moving):
            if on_error:
                on_error(cable, refused[cable])
            else:
                notices.append(f'"{cable.name}" is not baked: {refused[cable]}')
        left_out = refused.keys() | (set(may_be_still) - moving.keys())
        cables = [cable for cable in cables if cable not in left_out]
    cables = list(dict.fromkeys(cables))
    with_names = all_moving or len(cables) > 1

    def leave_out(error: BakeError) -> None:
        if not on_error:
            raise CatenaryError(_prefixed(error.cable, str(error), with_names)) from None
        cables.remove(error.cable)
        on_error(error.cable, str(error))

    cannot_swing = inertia and not all_moving and all(map(motion_options.why_no_inertia, cables))
    for cable in list(cables):
        if reason := why_not(cable) or (cannot_swing and motion_options.why_no_inertia(cable)):
            leave_out(BakeError(cable, reason))
    recordings = [
        Recording(cable, motion_options.for_cable(cable, given, keep)) for cable in cables
    ]
    overridden = {r.cable.session_uid: r.motion for r in recordings if r.motion != MotionOverride()}
    context.bake_motion = bake_motion = (
        BakeMotion(range(frame_start, frame_end + 1), overridden) if overridden else None
    )
    for recording in recordings:
        recording.swings = bool(motion_of(settings_of(recording.cable), context).inertia)
    without_effect = {
        name
        for name in given.keys() - {"inertia", "loop"}
        if given[name] != getattr(MotionOverride(), name)
    }
    if without_effect and recordings and not any(each.swings for each in recordings):
        raise CatenaryError(
            f"{', '.join(sorted(without_effect))} would have no effect without inertia=True"
        )
    with memory.playing_for_bake(bake_motion):
        yield from _record(recordings, frames, all_moving, leave_out, context)
    recordings = [recording for recording in recordings if recording.cable in cables]

    context, made = evaluated_context(), list[Object]()
    for recording in recordings:
        is_retimed = recording.motion.loop and recording.loop_sway(frame_end - frame_start + 1)
        if recording.has_moved or is_retimed or substitutes.of(recording.cable) or not all_moving:
            made.append(writer.make(recording, frames, context))
            notices += (
                _prefixed(recording.cable, each, with_names) for each in _notices(recording, cables)
            )
    evaluated_context()
    return Baked(made, notices)


def why_not(cable: Object) -> str:
    """Return why a cable cannot be baked, or ""."""
    try:
        require_editable(cable)
    except CatenaryError as error:
        return str(error)
    if not settings_of(cable).live:
        return "The cable is paused, so it has no animation. Turn Live on first"
    problem = record.read(cable).problem * (not pending.is_behind(cable))
    return substitutes.why_doubled(cable) or problem


def cables_of(objects: Iterable[Object]) -> list[Object]:
    """List the cables among some objects, and the cables of the bakes among them."""
    evaluated_context()  # The handlers then unlink a duplicated cable from the original's bake.
    owners = {substitutes.of(c, "BAKE"): c for c in filter(is_readable, bpy.data.objects)}
    return list(dict.fromkeys(filter(is_cable, (owners.get(obj, obj) for obj in objects))))


def unbake(cables: Sequence[Object]) -> Baked:
    """Make baked cables render again, and return them. A bake that the user has changed stays."""
    baked = [cable for cable in cables if settings_of(cable).substitute_kind == "BAKE"]
    for cable in baked:
        require_editable(cable)
    notices = [writer.discard(cable) for cable in baked]
    return Baked(baked, list(filter(None, notices)))


def _record(
    recordings: list[Recording],
    frames: range,
    all_moving: bool,
    leave_out: Callable[[BakeError], None],
    context: EvalContext,
) -> Generator[float, None, None]:
    """Play the frames, and add each cable's pose on each to its recording. Yield the progress."""
    for recording in recordings:
        recording.space = writer.custom_space(recording.cable, context)
        if recording.motion.inertia and (reason := motion_options.why_no_inertia(recording.cable)):
            recording.notices.append(f"{reason}, so it is baked at rest")
    placed = [bake for each in recordings if each.space and (bake := substitutes.of(each.cable))]
    left, bake_motion = list(recordings), context.bake_motion
    played = playing_cables(frames, [*(recording.cable for recording in recordings), *placed])
    # A live cable whose motion is overridden need not be simulated too, so its updates are held.
    # One whose weights carry objects is not held, since their places are read from it.
    held = [
        recording.cable
        for recording in recordings
        if recording.motion != MotionOverride()
        and not carried.objects(
            settings := settings_of(recording.cable), ScenePartReader(settings, context)
        )
    ]
    # The hold ends first, so that the frame that is returned to is updated.
    with closing(played), handlers.holding(held):
        for frame, share, context, changed in played if recordings else ():
            context.bake_motion, reader = bake_motion, fingerprints.FingerprintReader(context)
            for recording in list(left) if frame in frames else ():
                recording.frame = reader
                try:
                    if recording.cable in changed or recording.space or bake_motion:
                        recording.add(context)
                    else:
                        recording.repeat()
                except BakeError as error:
                    left.remove(recording)
                    leave_out(BakeError(recording.cable, f"Frame {frame}: {error}"))
            stored = (r.poses[0] for r in left if r.poses and (r.has_moved or not all_moving))
            _check_size(sum(pose.geometry.lines.size for pose in stored) // 3 * len(frames))
            yield share
            if frame == frames[-1]:
                break


def _prefixed(cable: Object, text: str, with_names: bool) -> str:
    """Return a message with the cable's name before it, if `with_names`."""
    return f'"{cable.name}": {text}' if with_names else text


def _notices(recording: Recording, baked: Sequence[Object]) -> list[str]:
    """List the warnings about one cable's bake."""
    found = [
        *recording.notices,
        _static_attribute_warning(recording.poses),
        recording.loop_notice(),
    ]
    if recording.swings and recording.growth and settings_of(recording.cable).mode != "LENGTH":
        found.append(
            f"Its length changes by {recording.growth:.0%} as the anchors move. "
            "To keep it constant, give its slack as a Length"
        )
    if recording.swings and recording.motion != MotionOverride():
        others = (each for each in dependents.cables_on([recording.cable]) if each not in baked)
        found += [f'"{each.name}" hangs from the live cable. Bake them together' for each in others]
    return list(filter(None, found))


def _static_attribute_warning(poses: list[Pose]) -> str:
    """Warn if the radius attribute changes, since shape keys play only positions."""
    scales = [pose.geometry.point_data.get(saved_format.RADIUS_SCALE, 1) for pose in poses]
    if all(scale is scales[0] or np.allclose(scale, scales[0], rtol=0.01) for scale in scales):
        return ""
    return "Vary Radius and a weighted arch's thickening stay as on the first frame of the bake"


def _check_size(points: int) -> None:
    if points > MAX_POINTS:
        raise CatenaryError(
            f"The bake would hold {points:,} points. The limit is {MAX_POINTS:,}. "
            "Bake fewer frames or cables, or lower Segments"
        )
