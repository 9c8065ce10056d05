"""A copy of a cable that plays its animation from shape keys, with no extension and no script."""

from collections.abc import Generator, Sequence
from contextlib import closing
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import ID, Object

from ... import saved_format
from ...solver import CatenaryError
from ...styles import groups, style_of, versions
from ...styles.style import Inputs
from ..appearance import review, stack
from ..appearance.inputs import Look
from ..data import record
from ..data.cable_settings import settings_of
from ..data.cables import data_of, require_editable
from ..data.context import EvalContext, evaluated_context
from ..geometry import OUTPUTS
from ..geometry.centre_line import Geometry
from ..geometry.space import Space
from ..models import model_of
from ..update.solutions import solution_of
from . import apply, homes
from .playback import frame_range, playing

MAX_POINTS = 50_000_000


class Pose(NamedTuple):
    geometry: Geometry
    look: Inputs


class Baked(NamedTuple):
    copy: Object
    notice: str


def bake(cable: Object, frame_start: int, frame_end: int) -> Baked:
    """Run `baking` to its end, and return the result."""
    steps = baking(cable, frame_start, frame_end)
    while True:
        try:
            next(steps)
        except StopIteration as finished:
            return finished.value


def baking(cable: Object, frame_start: int, frame_end: int) -> Generator[float, None, Baked]:
    """Bake, and yield the share done. Nothing is made before the end, so closing it cancels."""
    require_editable(cable)
    if not settings_of(cable).live:
        raise CatenaryError("The cable is paused, so it has no animation. Turn Live on first")
    evaluated_context()
    if problem := record.read(cable).problem:
        raise CatenaryError(problem)
    frames, poses = frame_range(frame_start, frame_end), list[Pose]()
    with closing(playing(frames)) as played:
        for frame, share in played:
            if frame in frames:
                poses.append(_pose(cable, frame))
                _check_size(poses[0].geometry.lines.size // 3 * len(frames))
            yield share
    if len({pose.geometry.lines.shape for pose in poses}) > 1:
        raise CatenaryError("The number of spans changes within the frame range")
    return Baked(_assemble(cable, frames, poses), _left_still(poses))


def _left_still(poses: list[Pose]) -> str:
    """Shape keys move points, and nothing else that is stored on them."""
    scales = [pose.geometry.point_data.get(saved_format.RADIUS_SCALE, 1) for pose in poses]
    if all(np.allclose(scale, scales[0], rtol=0.01) for scale in scales):
        return ""
    return "Vary Radius and a weighted arch's thickening stay as on the first frame of the bake"


def _check_size(points: int) -> None:
    if points > MAX_POINTS:
        raise CatenaryError(f"The bake would hold {points:,} points. The limit is {MAX_POINTS:,}")


def _pose(cable: Object, frame: int) -> Pose:
    context = EvalContext(bpy.context.evaluated_depsgraph_get(), frame_change=True)
    if not context.evaluated(cable).is_evaluated:
        raise CatenaryError(
            f'"{cable.name}" is disabled in viewports, or is not in this view layer'
        )
    try:
        solution, space = solution_of(cable, context), Space(context.matrix(cable))
        drawing = solution.draw(cable.type, settings_of(cable).segments)
        drawing, _ = model_of(context.settings(cable)).annotate(solution.problem, drawing, context)
        space.check_fits(drawing.readouts.length.max())
    except CatenaryError as error:
        raise CatenaryError(f"Frame {frame}: {error}") from None
    lines, markers = space.localise(drawing.lines), space.localise(solution.problem.markers())
    return Pose(Geometry(lines, markers, drawing.attributes), Look(cable, context).inputs())


def _assemble(cable: Object, frames: range, poses: list[Pose]) -> Object:
    output = OUTPUTS[cable.type]
    data: Any = data_of(cable).copy()
    baked = cable.copy()
    if cable.override_library:
        cable.override_library.is_system_override = False  # Or hiding it would not be saved.
        baked.make_local()
    for modifier in filter(stack.is_idle, cable.modifiers):
        baked.modifiers.remove(baked.modifiers[modifier.name])
    stack.fit(baked, {stack.Place.PREVIEW: None})
    baked.data = data
    baked.name = data.name = f"{cable.name} Baked"
    for animation in (baked.animation_data, data.animation_data):
        if animation and animation.action:
            animation.action = animation.action.copy()
    apply.disown(baked)

    review.pass_on(cable, baked)
    baked.shape_key_clear()
    output.write(baked, poses[0].geometry)
    for frame, pose in zip(frames, poses, strict=True):
        key = baked.shape_key_add(name=f"Frame {frame}", from_mix=False)
        data.shape_keys.use_relative = False
        key.interpolation = "KEY_LINEAR"
        for name, layer in zip(output.LAYERS, pose.geometry.lines, strict=True):
            points = np.concatenate((layer.reshape(-1, 3), pose.geometry.pole_markers))
            key.data.foreach_set(name, points.reshape(-1))
    _key(data.shape_keys, "eval_time", frames, [key.frame for key in data.shape_keys.key_blocks])
    _key_look(cable, baked, frames, [pose.look for pose in poses])

    homes.link_beside(baked, cable)
    # Both would show in a render, and on a farm the live one would stand still.
    for obj, hidden in ((baked, False), (cable, True)):
        obj.hide_render = hidden
        drivers = obj.animation_data.drivers if obj.animation_data else ()
        for curve in (*versions.action_curves(obj), *drivers):
            if curve.data_path == "hide_render":
                curve.mute = hidden
    return baked


def _key_look(cable: Object, baked: Object, frames: range, looks: list[Inputs]) -> None:
    for name, first in looks[0].items():
        values = [look.get(name, first) for look in looks]
        if not isinstance(first, float | tuple) or len(set(values)) == 1:
            continue
        if baked.type == "CURVE" and name == "Radius" and style_of(settings_of(cable)).has_surface:
            _key(data_of(baked), "bevel_depth", frames, values)
        for modifier in stack.ours(baked).values():
            if groups.has_input(modifier, name):
                path = versions.input_path(modifier, groups.input_identifier(modifier, name))
                if isinstance(first, float):
                    _key(baked, path, frames, values)
                else:
                    for index, part in enumerate(zip(*values, strict=True)):
                        _key(baked, path, frames, part, index)


def _key(owner: ID, path: str, frames: range, values: Sequence[object], index: int = -1) -> None:
    owner.keyframe_insert(path, index=index, frame=frames[0])
    curve = versions.action_curves(owner).find(path, index=max(index, 0))
    curve.keyframe_points.clear()
    curve.keyframe_points.add(len(frames))
    for point, frame, value in zip(curve.keyframe_points, frames, values, strict=True):
        point.co, point.interpolation = (frame, value), "LINEAR"
    curve.update()
