"""The object that plays a bake from shape keys, and takes the live cable's place in renders."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Object

from .... import saved_format
from ....styles import groups, style_of, versions
from ....styles.style import Inputs
from ...appearance import review, stack
from ...data import mesh_arrays, selection
from ...data.cable_settings import settings_of
from ...data.cables import data_of
from ...data.context import EvalContext
from ...geometry import OUTPUTS
from ...update import bakes
from .. import apply, homes, plain_copy
from .poses import Take


def make(take: Take, frames: range, last: Object | None, context: EvalContext) -> Object:
    """Return a new bake. What depended on the last one goes over to it."""
    cable, poses, output = take.cable, take.poses, OUTPUTS[take.cable.type]
    baked = plain_copy.of(cable, cable.name + bakes.SUFFIX, context, is_planar=not take.has_swung)
    data: Any = baked.data
    apply.disown(baked)
    review.pass_on(cable, baked)
    baked.shape_key_clear()
    output.write(baked, poses[0].geometry)
    if baked.type == "MESH":
        for name in poses[0].geometry.point_data.keys() - saved_format.SOLVED:
            values = poses[0].geometry.point_data[name]
            mesh_arrays.set_floats(data, name, np.repeat(values, poses[0].geometry.lines.shape[2]))
    for frame, pose in zip(frames, poses, strict=True):
        key = baked.shape_key_add(name=f"Frame {frame}", from_mix=False)
        data.shape_keys.use_relative = False
        key.interpolation = "KEY_LINEAR"
        for name, layer in zip(output.LAYERS, pose.geometry.lines, strict=True):
            points = np.concatenate((layer.reshape(-1, 3), pose.geometry.pole_markers))
            key.data.foreach_set(name, points.reshape(-1))
    render = context.scene.render  # Time stretching has a frame play another one's keys.
    times = [frame * render.frame_map_old / render.frame_map_new for frame in frames]
    _key(data.shape_keys, "eval_time", times, [key.frame for key in data.shape_keys.key_blocks])
    _key_look(cable, baked, times, [pose.look for pose in poses])

    if last:
        name = last.name
        last.user_remap(baked)
        remove(last)
        baked.name = data.name = name
        homes.mark_stand_in(baked, cable)
    else:
        homes.link_beside(baked, cable)
    plain_copy.render_in_place_of(cable, baked)
    return baked


def remove(bake: Object) -> None:
    """Delete a bake, with its data and its keys unless something else uses those."""
    data = data_of(bake)
    owners = filter(None, (bake, data, data.shape_keys))
    actions = {each.animation_data.action for each in owners if each.animation_data} - {None}
    bpy.data.objects.remove(bake)
    for blocks in ([data], actions):
        bpy.data.batch_remove([block for block in blocks if block and not block.users])
    selection.refresh_layer()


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
    owner: ID, path: str, times: list[float], values: Sequence[object], index: int = -1
) -> None:
    owner.keyframe_insert(path, index=index, frame=times[0])
    curve = versions.action_curves(owner).find(path, index=max(index, 0))
    curve.keyframe_points.clear()
    curve.keyframe_points.add(len(times))
    for point, time, value in zip(curve.keyframe_points, times, values, strict=True):
        point.co, point.interpolation = (time, value), "LINEAR"
    curve.update()
