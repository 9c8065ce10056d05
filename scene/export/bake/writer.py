"""Write a recording into a bake: the object that plays it from shape keys in renders."""

from collections.abc import Callable, Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Object
from mathutils import Matrix

from .... import saved_format
from ....styles import groups, style_of, surfaces, versions
from ....styles.style import Inputs
from ...appearance import review, stack, traits
from ...data import mesh_arrays
from ...data.cable_settings import settings_of
from ...data.cables import data_of, mesh_of
from ...data.context import EvalContext
from ...geometry import OUTPUTS
from ...update import memory, staleness, substitutes
from .. import apply, linking
from .recorder import Recording

_BASIS_TRAITS = {
    *("location", "scale"),
    *("rotation_euler", "rotation_quaternion", "rotation_axis_angle"),
}


def make(recording: Recording, frames: range, context: EvalContext) -> Object:
    """Write a recording into the cable's last bake, keeping the user's changes, or a new one."""
    cable, last = recording.cable, substitutes.of(recording.cable)
    if last and not substitutes.is_writable(last, cable):
        recording.notices += filter(None, [discard(cable)])
        last = None
    fresh = _new_bake(recording, frames, context)
    made = traits.digests(fresh)
    if last:
        recording.notices += _update_bake(last, fresh, made, recording, frames)
    else:
        linking.link_beside(fresh, cable)
    baked = last or fresh
    baked[saved_format.FINGERPRINTS] = {"sums": np.ravel(recording.fingerprints)}
    note = substitutes.Note(
        made=made,
        frames=(frames[0], frames[-1]),
        inertia=recording.motion._asdict() if recording.swings or recording.motion.loop else {},
        first_frame=context.first_frame if memory.remembers(cable, context) else None,
        shape=_shape_key_digest(baked),
        is_fitted=bool(recording.space),
        keys=staleness.keys_of(cable, context),
    )
    substitutes.join(cable, baked, "BAKE", note)
    return baked


def discard(cable: Object) -> str:
    """Unlink a cable from its bake, and delete the bake if it is unchanged and unused.

    Return a warning if the bake stays.
    """
    bake = substitutes.of(cable)
    is_ours = bake and not is_sculpted(bake) and substitutes.is_untouched(bake, cable)
    substitutes.release(cable)
    settings_of(cable).substitute_kind = ""
    if bake and is_ours:
        substitutes.remove(bake)
    elif bake and not bake.library:
        substitutes.hide(bake)
        return f'"{bake.name}" is in use or may have your changes, so it stays, hidden from renders'
    return ""


def custom_space(cable: Object, context: EvalContext) -> Callable[[EvalContext], Matrix] | None:
    """Return a function that gives the matrix of a rebake's points, or None for the cable's own.

    A bake that the user has moved stays offset by as much, and needs none. But a parent that also
    carries the anchors would move the bake twice, and Set Origin or Apply Transform has moved its
    points the other way.
    """
    if not (bake := substitutes.of(cable, "BAKE")) or not substitutes.is_writable(bake, cable):
        return None
    user_changes = substitutes.changed_by_user(bake, traits.digests(cable))
    carriers = {obj for obj, _ in context.upstream_of(cable, True)}
    is_carried = "parent" in user_changes and bake.parent in carriers
    was_fitted = substitutes.note_of(bake).is_fitted
    if not (is_carried or (user_changes & _BASIS_TRAITS and (was_fitted or is_sculpted(bake)))):
        return None
    above, below = (
        bake if is_carried else cable,
        cable if versions.is_place_animated(bake) else bake,
    )

    def space(context: EvalContext) -> Matrix:
        parent = context.matrix(above) @ context.evaluated(above).matrix_basis.inverted_safe()
        return parent @ context.evaluated(below).matrix_basis

    return space


def _new_bake(recording: Recording, frames: range, context: EvalContext) -> Object:
    """Return a new bake object, in no collection."""
    cable = recording.cable
    name = cable.name + substitutes.BAKE_SUFFIX
    baked = apply.plain_copy(cable, name, context, is_planar=not recording.swings)
    apply.strip_settings(baked)
    _write_frames(baked, recording, frames)
    stack.fit(
        baked,
        {stack.Stage.UNPACK: surfaces.unpacking(recording.packed) if recording.packed else None},
    )
    _key_look(cable, baked, _times(frames), [pose.look for pose in recording.poses])
    return baked


def _update_bake(
    last: Any, fresh: Any, now: traits.Digests, recording: Recording, frames: range
) -> list[str]:
    """Make the last bake equal `fresh`, but for the user's changes, and delete `fresh`.

    Return the warnings to show.
    """
    user_changes, old, notices = substitutes.changed_by_user(last, now), last.data, []
    conflicts = user_changes & traits.differing(now, substitutes.note_of(last).made)
    if recording.space:  # The points were recorded for the bake's present transform.
        user_changes, conflicts = user_changes | _BASIS_TRAITS, conflicts - _BASIS_TRAITS
    if conflicts := sorted(name for name in conflicts if not name.startswith("order ")):
        notices.append(
            f"The bake keeps your changes, in place of the cable's: {', '.join(conflicts)}"
        )
    name, was_sculpted, materials = old.name, is_sculpted(last), traits.of(last)["materials"]
    actions = substitutes.actions_of(last, fresh, old, old.shape_keys, spare := fresh.data)
    actions |= substitutes.actions_of(spare.shape_keys)
    if user_changes & {"data settings", "attributes"}:
        last.data = old.copy()
        _write_frames(last, recording, frames)
    else:
        last.data = spare
    if "materials" in user_changes:
        materials.give(last)
    traits.pass_on(fresh, last, user_changes)
    fresh.user_remap(last)  # Its drivers may read itself.
    bpy.data.objects.remove(fresh)
    if was_sculpted and not old.users:
        old.name, old.use_fake_user = f"{name} Old", True
        notices.append(f'Its last shape may have your changes, so it is kept as "{old.name}"')
    substitutes.remove_unused([old, spare], actions)
    last.data.name = name
    return notices


def _write_frames(baked: Any, recording: Recording, frames: range) -> None:
    """Write the first pose as the base mesh, and key an absolute shape key for each frame."""
    cable, poses, output, data = recording.cable, recording.poses, OUTPUTS[baked.type], baked.data
    review.pass_on(cable, baked)
    baked.shape_key_clear()
    first = poses[0].geometry
    if (name := saved_format.SWAY_HOLD) in first.point_data:  # Take the most over all frames.
        holds = np.max(
            [pose.geometry.point_data.get(name, 0 * first.point_data[name]) for pose in poses],
            axis=0,
        )
        first = first._replace(point_data={**first.point_data, name: holds})
    if recording.growth:  # Without a stored length, the nodes measure it on each frame.
        kept = {n: each for n, each in first.point_data.items() if n != saved_format.FULL_LENGTH}
        first = first._replace(point_data=kept)
    output.write(baked, first)
    if baked.type == "MESH":
        written = {*saved_format.SOLVED, saved_format.FULL_LENGTH, *saved_format.LOOK_ATTRIBUTES}
        for name in set(saved_format.OF_LINE) - written:
            if name in mesh_of(cable).attributes:
                values = mesh_arrays.floats(mesh_of(cable), name)
                mesh_arrays.set_floats(data, name, values)
            elif name in data.attributes:
                data.attributes.remove(data.attributes[name])
    for frame, pose in zip(frames, poses, strict=True):
        key = baked.shape_key_add(name=f"Frame {frame}", from_mix=False)
        data.shape_keys.use_relative = False
        key.interpolation = "KEY_LINEAR"
        for name, layer in zip(output.LAYERS, pose.geometry.lines, strict=True):
            points = np.concatenate((layer.reshape(-1, 3), pose.geometry.pole_markers))
            key.data.foreach_set(name, points.reshape(-1))
    keys = data.shape_keys
    _key(keys, "eval_time", _times(frames), [key.frame for key in keys.key_blocks])


def _times(frames: range) -> list[float]:
    """Return the time of each frame's key, which Time Stretching scales."""
    render = EvalContext().scene.render
    return [frame * render.frame_map_old / render.frame_map_new for frame in frames]


def is_sculpted(bake: Object) -> bool:
    """Return whether a bake's shape keys may differ from those that were baked."""
    return _shape_key_digest(bake) != substitutes.note_of(bake).shape


def _shape_key_digest(bake: Any) -> str:
    """Return a digest of a bake's shape keys, and of the keyframes that play them."""
    output, keys, parts = OUTPUTS[bake.type], bake.data.shape_keys, list[object]()
    for key in keys.key_blocks if keys else ():
        key.data.foreach_get("co", points := np.empty(3 * len(key.data), np.float32))
        parts.append((key.name, key.mute, mesh_arrays.checksum(points)))
    parts += map(traits.of_curve, versions.all_curves(keys) if keys else ())
    return traits.digest(output.size(bake.data), parts)


def _key_look(cable: Object, baked: Object, times: list[float], looks: list[Inputs]) -> None:
    """Set the bake's modifier inputs, and key those that change over the frames."""
    for modifier in stack.ours(baked).values():
        groups.set_inputs(
            modifier, {n: v for n, v in looks[0].items() if isinstance(v, float | tuple)}
        )
    for name, first in looks[0].items():
        values = [look.get(name, first) for look in looks]
        if not isinstance(first, float | tuple) or len(set(values)) == 1:
            continue
        if baked.type == "CURVE" and name == "Radius" and style_of(settings_of(cable)).has_surface:
            _key(data_of(baked), "bevel_depth", times, values)
        for modifier in stack.ours(baked).values():
            if groups.has_input(modifier, name):
                path = versions.input_path(modifier, groups.input_identifier(modifier, name))
                if isinstance(first, float):
                    _key(baked, path, times, values)
                else:
                    for index, part in enumerate(zip(*values, strict=True)):
                        _key(baked, path, times, part, index)


def _key(
    owner: ID, path: str, times: list[float], values: Sequence[object], index: int = 0
) -> None:
    """Replace the F-curve of a data path by linear keys."""
    curve = versions.emptied_curve(owner, path, index)
    curve.keyframe_points.add(len(times))
    for point, time, value in zip(curve.keyframe_points, times, values, strict=True):
        point.co, point.interpolation = (time, value), "LINEAR"
    curve.update()
