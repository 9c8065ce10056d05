"""Pose chains of bones along a cable or its bake, and key them."""

from collections.abc import Sequence
from contextlib import closing
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Armature, Object, PoseBone
from mathutils import Euler, Matrix, Vector

from ....saved_format import LOOK_ATTRIBUTES, NORMAL
from ....solver import CatenaryError, lines
from ....solver.arrays import Floats
from ....solver.general.drapes import Drapes, gaps_in
from ....solver.lines import at, distances_along, dot, norm, unit
from ....solver.solution import Solution
from ....styles.spans import LEVEL, ODD_HEADING, SWINGING
from ....styles.versions import action_curves
from ...appearance.inputs import keeps_level
from ...data import table
from ...data.cable_settings import settings_of
from ...data.cables import is_cable, require_cable
from ...data.context import EvalContext, transform
from ...data.record import Readouts
from ...geometry import OUTPUTS
from ...models import look_attributes
from ...models.problem import Drawing
from ...update import memory, solutions, substitutes
from ...update.contexts import evaluated_context
from .. import playback
from . import rest

MAX_KEYS = 500_000  # Bones times frames. Each is keyed from Python.
_FINE_FRACTIONS = np.linspace(0, 1, 2001)  # Where a span is sampled to lay a user's bones on it.
_ROTATION_PROPERTIES = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}


class BoneTarget:
    """The line that bones follow: a cable as it plays, or its bake.

    A strand that breaks within the frames counts as two spans on all of them.
    """

    def __init__(self, given: Object, frames: range | None) -> None:
        """Raise unless `given` is a cable or a bake."""
        is_bake = isinstance(given, Object) and not is_cable(given)
        self.cable = cable = (substitutes.cable_of(given) if is_bake else None) or given
        require_cable(cable)
        bake = substitutes.of(cable, "BAKE")
        if is_bake and bake != given:
            require_cable(given)
        # Follow the bake if it has motion that the live cable does not play.
        options = substitutes.note_of(bake).inertia if bake else {}
        bake_differs = bool(
            options.get("inertia", bool(options))
            or options.get("loop")
            or options.get("speed", 1) != 1
        )
        self._bake, self._breaks = bake if is_bake or bake_differs else None, dict[int, int]()
        self._last: Drawing | None = None
        self._has_normals = not {*LOOK_ATTRIBUTES}.isdisjoint(
            getattr(cable.data, "attributes", {}).keys()
        )
        if settings_of(cable).is_ever_on("breaking_tension"):
            end = frames[-1] if frames else int(EvalContext().frame)
            last = range(end, end + 1)
            with closing(playback.playing(last)) as played:
                found = [self._points(evaluated_context()) for frame, _ in played if frame in last]
            self._breaks = {int(row): int(at) for row, at in np.argwhere(gaps_in(found[0]))}

    def spans(self, context: EvalContext) -> Solution:
        """Return the spans on the context's frame."""
        if not (self._bake or self._breaks):
            return memory.measure(self.cable, context)
        points, pieces = self._points(context), []
        for row, line in enumerate(points):
            at = self._breaks.get(row)
            gap = 2 * bool(gaps_in(line).any())
            pieces += [line] if at is None else [line[: at + 1], line[at + gap :]]
        own = np.array([lines.resampled(each, points.shape[1] - 1) for each in pieces])
        return Drapes(own, 0 * own[..., 0], np.array(settings_of(self.cable).gravity))

    def drawing_with_normals(self, context: EvalContext) -> Drawing | None:
        """Return the line on the context's frame, if sockets or surfaces orient its look."""
        if self._breaks or not self._has_normals:
            return None
        if played := not self._bake and memory.played(self.cable, context):
            drawing = played.drawing
        else:
            problem, spans = solutions.rest_of(self.cable, context).problem, self.spans(context)
            line = spans.polyline(settings_of(self.cable).segments)[None]
            readouts = Readouts(spans.length, spans.sag, spans.lowest_point, spans.status)
            self._last = drawing = look_attributes.add(
                problem, Drawing(line, readouts), last=self._last
            )
        return drawing if drawing.attributes.keys() & {*LOOK_ATTRIBUTES} else None

    def _points(self, context: EvalContext) -> Floats:
        """Return the (lines, points, 3) world points of the bake, or else of the cable."""
        if not (bake := self._bake):
            return memory.measure(self.cable, context).polyline(settings_of(self.cable).segments)
        data: Any = bake.data
        if not (data.shape_keys and (layout := OUTPUTS[bake.type].layout(data))):
            raise CatenaryError(f'"{bake.name}" is edited, so bones cannot follow it. Press Bake')
        keys = data.shape_keys.key_blocks
        key = keys[
            min(max(int(context.frame) - substitutes.note_of(bake).frames[0], 0), len(keys) - 1)
        ]
        key.data.foreach_get("co", points := np.empty(3 * len(key.data), np.float32))
        own = points.reshape(-1, 3)[: layout[0] * layout[1]].reshape(*layout, 3)
        return transform(context.matrix(bake), own)


class BoneChain(NamedTuple):
    """The names of the bones that follow one span, from its start to its end."""

    bones: list[str]
    span: int
    is_ours: bool = False
    """Whether To Armature made them. Those divide the span equally; a user's keep their lengths."""


def armature_of(rig: Object) -> Armature:
    """Return the data of an object that is known to be an armature."""
    assert isinstance(rig.data, Armature)
    return rig.data


def _pose_bone(rig: Object, name: str) -> PoseBone:
    assert rig.pose
    return rig.pose.bones[name]


def pose_along(
    rig: Object, given: Object, bones: Sequence[str] | None, span: int, frames: range | None
) -> str:
    """Pose a user's chain of bones along a span, and return a warning if their lengths differ.

    The bones keep their lengths, and take no notice of sockets.
    """
    target = BoneTarget(given, frames)
    chain, context = _chain_of(rig, bones), evaluated_context()
    lengths = target.spans(context).length
    if span not in range(len(lengths)):
        raise CatenaryError(f"The cable has no span {span!r}. Give 0 to {len(lengths) - 1}")
    action = rig.animation_data and rig.animation_data.action
    if frames is not None and action and action.library:
        raise CatenaryError(
            f'The action of "{rig.name}" is linked, so it cannot be keyed. Make it local'
        )
    pose(rig, target, [BoneChain(chain, span)], frames)
    scale = context.matrix(rig).median_scale
    own = sum(armature_of(rig).bones[name].length for name in chain) * scale
    if abs(own / max(lengths[span], 1e-30) - 1) < 0.01:
        return ""
    return f"The bones are {own:.4g} long and the span {lengths[span]:.4g}. Set its Length to match"


def pose(rig: Object, target: BoneTarget, chains: list[BoneChain], frames: range | None) -> None:
    """Pose chains, and key them over `frames`. Nothing changes until all poses are computed."""
    # Once for all frames, or the bones would flip as the rig turns.
    up = _up_in_rig(rig, target.cable, evaluated_context())
    at_rest = [_rest_normals(rig, chain, up) for chain in chains]
    if frames is None:
        poses = [_basis_matrices(rig, target, chains, at_rest, evaluated_context())]
    else:
        rest.check_count("keys", len(frames), 1, MAX_KEYS, sum(len(c.bones) for c in chains))
        with closing(playback.playing(frames)) as played:
            wanted = (evaluated_context() for frame, _ in played if frame in frames)
            poses = [_basis_matrices(rig, target, chains, at_rest, context) for context in wanted]
    for name in poses[0]:
        bone, matrices = _pose_bone(rig, name), [each[name] for each in poses]
        bone.matrix_basis = matrices[0]
        if frames is not None:
            _key(bone, frames, matrices)


def _chain_of(rig: Object, given: Sequence[str] | None) -> list[str]:
    """Return the named bones, or all, root first. Raise unless they are a posable chain."""
    if not isinstance(rig, Object) or rig.type != "ARMATURE":
        raise CatenaryError(f"{getattr(rig, 'name', rig)!r} is not an armature")
    if rig.library or rig.mode == "EDIT":
        raise CatenaryError(
            f'"{rig.name}" is linked or in Edit Mode, so it cannot be posed. '
            "Make a library override, or leave Edit Mode"
        )
    data = armature_of(rig)
    if data.pose_position == "REST":
        raise CatenaryError(f'"{rig.name}" is in Rest Position. Switch it to Pose Position')
    wanted = data.bones.keys() if given is None else [given] if isinstance(given, str) else given
    if missing := [name for name in wanted if not isinstance(name, str) or name not in data.bones]:
        raise CatenaryError(f'"{rig.name}" has no bone {missing[0]!r}')
    bones = [data.bones[name] for name in set(wanted)]
    bones.sort(key=lambda bone: len(bone.parent_recursive))
    if not bones or any(child.parent != bone for bone, child in pairwise(bones)):
        raise CatenaryError(
            "The bones are not one chain, each the child of the last. Choose such bones"
        )
    if bones[0].use_connect and bones[0].parent:
        raise CatenaryError(
            f'"{bones[0].name}" is connected to its parent, so it cannot reach the anchor. '
            "Turn its Connected off"
        )
    for bone in bones:
        if any(c.enabled and c.influence for c in _pose_bone(rig, bone.name).constraints):
            raise CatenaryError(
                f'"{bone.name}" has a constraint, which would override the pose. Disable it'
            )
    return [bone.name for bone in bones]


def _up_in_rig(rig: Object, cable: Object, context: EvalContext) -> Floats:
    """Return the direction against the cable's gravity, in the armature's space."""
    to_rig = context.matrix(rig).inverted_safe().to_3x3()
    return table.up_of((to_rig @ Vector(settings_of(cable).gravity))[:])


def _rest_normals(rig: Object, chain: BoneChain, up: Floats) -> Floats:
    """Return, in the rest pose, the axis of each bone that is to follow the cable's normal."""
    bones = [armature_of(rig).bones[name] for name in chain.bones]
    if chain.is_ours:
        return np.array([bone.matrix_local.transposed()[0][:3] for bone in bones])
    chord = bones[-1].tail_local - bones[0].head_local
    steps = np.array([chord, *(bone.tail_local - bone.head_local for bone in bones)], float)
    return parallel_transport(rest.plane_normals(steps[:1], up)[0], steps)[1:]


def _basis_matrices(
    rig: Object,
    target: BoneTarget,
    chains: list[BoneChain],
    at_rest: list[Floats],
    context: EvalContext,
) -> dict[str, Matrix]:
    """Return each bone's `matrix_basis` on the context's frame, by its name."""
    cable = target.cable
    spans, to_rig = target.spans(context), context.matrix(rig).inverted_safe()
    up, heading = _up_in_rig(rig, cable, context), to_rig.to_3x3() @ Vector(ODD_HEADING)
    if max(chain.span for chain in chains) >= len(spans.length):
        raise CatenaryError("The number of spans changes within the frame range. Key fewer frames")
    fractions = (
        np.linspace(0, 1, len(chains[0].bones) + 1) if chains[0].is_ours else _FINE_FRACTIONS
    )
    lines, bases = transform(to_rig, spans.at(fractions)), {}
    held = target.drawing_with_normals(context)
    for chain, sides in zip(chains, at_rest, strict=True):
        bones, line = [armature_of(rig).bones[name] for name in chain.bones], lines[chain.span]
        joints = line if chain.is_ours else _joints_along(line, [bone.length for bone in bones])
        normals = roll_normals(joints, up, keeps_level(settings_of(cable)), heading[:])
        if chain.is_ours:
            normals = twisted_normals(normals, joints, held, chain.span, np.array(to_rig.to_3x3()))
        parent = bones[0].parent and context.evaluated(rig).pose.bones[bones[0].parent.name].matrix
        for number, (bone, (head, tail)) in enumerate(zip(bones, pairwise(joints), strict=True)):
            reach, was, now = Vector(tail - head), Vector(sides[number]), Vector(normals[number])
            rotation = (
                _axes(reach, now) @ _axes(bone.tail_local - bone.head_local, was).transposed()
            )
            matrix = Matrix.Translation(head) @ (rotation @ bone.matrix_local.to_3x3()).to_4x4()
            if chain.is_ours and bone == bones[-1]:  # It has no child to shear, so it can stretch.
                matrix @= Matrix.Diagonal((1, reach.length / bone.length, 1, 1))
            above = {}
            if parent and bone.parent:
                above = {"parent_matrix": parent, "parent_matrix_local": bone.parent.matrix_local}
            to_pose = bone.convert_local_to_pose
            bases[bone.name] = to_pose(matrix, bone.matrix_local, invert=True, **above)
            parent = matrix
    return bases


def _axes(along: Vector, across: Vector) -> Matrix:
    """Return the rotation whose Y is `along`, and whose X is nearest to `across`."""
    y = along.normalized() if along.length else across.orthogonal().normalized()
    x = across - y * across.dot(y)
    x = (x if x.length > 1e-4 else y.orthogonal()).normalized()
    axes: Any = x, y, x.cross(y)
    return Matrix(axes).transposed()


def _joints_along(line: Floats, lengths: list[float]) -> Floats:
    """Return points on a line with the given straight distances between them.

    Past the line's end they run straight on.
    """
    onward = line[-1] - line[-2] if (line[-1] != line[-2]).any() else np.array((0, 0, -1.0))
    line = np.vstack((line, line[-1] + onward * 3 * sum(lengths) / np.linalg.norm(onward)))
    joints, at = [line[0]], 0
    for length in lengths:
        at += int((np.linalg.norm(line[at + 1 :] - joints[-1], axis=1) >= length).argmax())
        near, step = line[at] - joints[-1], line[at + 1] - line[at]
        a, b, c = step @ step, near @ step, near @ near - length**2
        joints.append(line[at] + step * (np.sqrt(max(b * b - a * c, 0)) - b) / a)
    return np.array(joints)


def _key(bone: PoseBone, frames: range, matrices: list[Matrix]) -> None:
    """Key a bone's location, rotation and scale on each frame, with no flips in the rotation."""
    rotation = _ROTATION_PROPERTIES.get(bone.rotation_mode, "rotation_euler")
    rows: dict[str, list[tuple[float, ...]]] = {"location": [], rotation: [], "scale": []}
    for matrix in matrices:
        before = getattr(bone, rotation)[:]
        bone.matrix_basis = matrix
        if rotation == "rotation_euler":
            bone.rotation_euler.make_compatible(Euler(before))
        elif rotation == "rotation_quaternion" and np.dot(before, bone.rotation_quaternion[:]) < 0:
            bone.rotation_quaternion.negate()
        for name, values in rows.items():
            values.append(getattr(bone, name)[:])
    for name, values in rows.items():
        bone.keyframe_insert(name, frame=frames[0], group=bone.name)
        for index, column in enumerate(zip(*values, strict=True)):
            curve = action_curves(bone.id_data).find(bone.path_from_id(name), index=index)
            for frame, value in zip(frames, column, strict=True):
                key = curve.keyframe_points.insert(frame, value, options={"FAST"})
                key.interpolation = "LINEAR"
            curve.update()


def parallel_transport(normal: Floats, steps: Floats) -> Floats:
    """Transport a normal of the first segment along the others, without twist."""
    normals = [normal]
    for before, after in pairwise(unit(steps)):
        between = before + after
        if (size := between @ between) > 1e-12:  # Or the line folds, about any axis.
            normal = normal - between * (2 * (normal @ between) / size)
        normals.append(normal)
    return np.array(normals)


def roll_normals(
    line: Floats, up: Floats, keep_level: bool, heading: Sequence[float] = ODD_HEADING
) -> Floats:
    """Return the normal of each segment of a line, by the rule of the styles' Frame group."""
    steps = np.diff(line, axis=0)
    tangents = unit(steps)
    first = parallel_transport(np.array(Vector(tangents[0]).orthogonal().normalized()), steps)
    axes = first + 1j * np.cross(tangents, first)  # A normal is then one complex number.

    level, rise = (np.cross(up, steps) * axes).sum(), (line[-1] - line[0]) @ up
    rise -= 1e-5 * np.linalg.norm(steps, axis=1).sum()
    fixed = np.cross(up, heading)
    steady = ((fixed + np.sign(rise) * np.cross(tangents, np.cross(fixed, up))) * axes).sum()
    reach = np.sin(np.arctan2(abs(level), abs(rise)))
    share = min(np.interp(reach, SWINGING, (keep_level, 1)), reach / max(2 * LEVEL - reach, reach))
    turn = share * np.exp(1j * np.angle(level)) + (1 - share) * np.exp(1j * np.angle(steady))
    return (axes * np.exp(-1j * np.angle(turn))).real


def twisted_normals(
    own: Floats, joints: Floats, held: Drawing | None, span: int, turn: Floats
) -> Floats:
    """Return the normals `own` of a span's equal segments, as sockets and surfaces twist them.

    `turn` takes a direction from the world to the space of the `joints`.
    """
    if not held or NORMAL not in held.attributes:
        return own
    along = distances_along(held.lines[0, span])
    wanted = at(
        (np.arange(len(own)) + 0.5) / len(own) * along[-1], along, held.attributes[NORMAL][span]
    )
    wanted, tangents = unit(wanted @ turn.T) * norm(wanted)[:, None], unit(np.diff(joints, axis=0))
    wanted -= tangents * dot(wanted, tangents)[:, None]
    return unit(wanted + own * (1 - 2 * norm(wanted)).clip(0)[:, None])
