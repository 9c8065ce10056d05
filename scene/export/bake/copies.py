"""The object that plays a bake from shape keys, and takes the live cable's place in renders."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Object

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
from .. import apply, homes, plain_copy
from . import placing
from .poses import Take


def make(take: Take, frames: range, context: EvalContext) -> Object:
    """Write a take into the cable's bake, which keeps what the user gave it, or into a new one."""
    cable, last = take.cable, substitutes.of(take.cable)
    if last and not substitutes.is_writable(last, cable):
        take.notices += filter(None, [discard(cable)])
        last = None
    fresh = _filled(take, frames, context)
    made = traits.digests(fresh)
    if last:
        take.notices += _refill(last, fresh, made, take, frames)
    else:
        homes.link_beside(fresh, cable)
    baked = last or fresh
    baked[saved_format.GIVENS] = {"sums": np.ravel(take.givens)}
    note = substitutes.Note(
        made=made,
        frames=(frames[0], frames[-1]),
        inertia=take.manner._asdict() if take.swings or take.manner.loop else {},
        first_frame=context.first_frame if memory.remembers(cable, context) else None,
        shape=_shape_of(baked),
        is_fitted=bool(take.space),
        keys=staleness.keys_of(cable, context),
    )
    substitutes.join(cable, baked, "BAKE", note)
    return baked


def discard(cable: Object) -> str:
    """Part a cable from its bake, and delete that if it is as we made it. Say so if it stays."""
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


def _filled(take: Take, frames: range, context: EvalContext) -> Object:
    """A new bake, in no collection."""
    cable = take.cable
    name = cable.name + substitutes.BAKE_SUFFIX
    baked = plain_copy.of(cable, name, context, is_planar=not take.swings)
    apply.disown(baked)
    _write_frames(baked, take, frames)
    stack.fit(baked, {stack.Place.UNPACK: surfaces.unpacking(take.packed) if take.packed else None})
    _key_look(cable, baked, _times(frames), [pose.look for pose in take.poses])
    return baked


def _refill(last: Any, fresh: Any, now: traits.Digests, take: Take, frames: range) -> list[str]:
    """Make the last bake like a fresh one, but for the user's changes. Return what to tell."""
    users, old, notices = substitutes.changed_by_user(last, now), last.data, []
    unmet = users & traits.differing(now, substitutes.note_of(last).made)
    if take.space:  # The points were made to fit its place as it is.
        users, unmet = users | placing.OF_BASIS, unmet - placing.OF_BASIS
    if unmet := sorted(name for name in unmet if not name.startswith("order ")):
        notices.append(f"The bake keeps your changes, in place of the cable's: {', '.join(unmet)}")
    name, was_sculpted, materials = old.name, is_sculpted(last), traits.of(last)["materials"]
    actions = substitutes.actions_of(last, fresh, old, old.shape_keys, spare := fresh.data)
    actions |= substitutes.actions_of(spare.shape_keys)
    if users & {"data settings", "attributes"}:
        last.data = old.copy()
        _write_frames(last, take, frames)
    else:
        last.data = spare
    if "materials" in users:
        materials.give(last)
    traits.pass_on(fresh, last, users)
    fresh.user_remap(last)  # Its drivers may read itself.
    bpy.data.objects.remove(fresh)
    if was_sculpted and not old.users:
        old.name, old.use_fake_user = f"{name} Old", True
        notices.append(f'Its last shape may have your changes, so it is kept as "{old.name}"')
    substitutes.remove_unused([old, spare], actions)
    last.data.name = name
    return notices


def _write_frames(baked: Any, take: Take, frames: range) -> None:
    cable, poses, output, data = take.cable, take.poses, OUTPUTS[baked.type], baked.data
    review.pass_on(cable, baked)
    baked.shape_key_clear()
    first = poses[0].geometry
    if (name := saved_format.SWAY_HOLD) in first.point_data:  # It must do for every frame.
        holds = np.max(
            [pose.geometry.point_data.get(name, 0 * first.point_data[name]) for pose in poses],
            axis=0,
        )
        first = first._replace(point_data={**first.point_data, name: holds})
    if take.growth:  # Its look then goes by the length that it has on each frame.
        kept = {n: each for n, each in first.point_data.items() if n != saved_format.FULL_LENGTH}
        first = first._replace(point_data=kept)
    output.write(baked, first)
    if baked.type == "MESH":
        written = {*saved_format.SOLVED, saved_format.FULL_LENGTH, *saved_format.OF_HOLDS}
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
    """Time stretching has a frame play another one's keys."""
    render = EvalContext().scene.render
    return [frame * render.frame_map_old / render.frame_map_new for frame in frames]


def is_sculpted(bake: Object) -> bool:
    """Whether a bake's shape keys may differ from those that we wrote."""
    return _shape_of(bake) != substitutes.note_of(bake).shape


def _shape_of(bake: Any) -> str:
    """A digest of its shape keys, and of the keys that play them."""
    output, keys, parts = OUTPUTS[bake.type], bake.data.shape_keys, list[object]()
    for key in keys.key_blocks if keys else ():
        key.data.foreach_get("co", points := np.empty(3 * len(key.data), np.float32))
        parts.append((key.name, key.mute, mesh_arrays.checksum(points)))
    parts += map(traits.of_curve, versions.all_curves(keys) if keys else ())
    return traits.digest(output.size(bake.data), parts)


def _key_look(cable: Object, baked: Object, times: list[float], looks: list[Inputs]) -> None:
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
    curve = versions.emptied_curve(owner, path, index)
    curve.keyframe_points.add(len(times))
    for point, time, value in zip(curve.keyframe_points, times, values, strict=True):
        point.co, point.interpolation = (time, value), "LINEAR"
    curve.update()
