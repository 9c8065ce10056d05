"""Lays chains of bones along a cable, and keys them."""

from collections.abc import Sequence
from contextlib import closing
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Armature, Object, PoseBone
from mathutils import Euler, Matrix, Vector

from ....solver import CatenaryError
from ....solver.arrays import Floats
from ....styles.spans import ODD_HEADING
from ....styles.versions import action_curves
from ...appearance.inputs import keeps_level
from ...data import table
from ...data.cable_settings import settings_of
from ...data.context import EvalContext, evaluated_context, transform
from .. import playback
from . import rest
from .followed import Followed

MAX_KEYS = 500_000
FINE = np.linspace(0, 1, 2001)
_TURNS = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}


class Chain(NamedTuple):
    bones: list[str]
    span: int
    is_ours: bool = False
    """Our bones sit at equal steps whatever the length. A user's keep theirs."""


def armature_of(rig: Object) -> Armature:
    """Return the data of an object that is known to be an armature."""
    assert isinstance(rig.data, Armature)
    return rig.data


def _posed(rig: Object, name: str) -> PoseBone:
    assert rig.pose
    return rig.pose.bones[name]


def pose_along(
    rig: Object, given: Object, bones: Sequence[str] | None, span: int, frames: range | None
) -> str:
    """Lay a user's chain of bones along a span. Return a notice if they differ in length."""
    followed = Followed(given, frames)
    chain, context = _chain_of(rig, bones), evaluated_context()
    lengths = followed.spans(context).length
    if span not in range(len(lengths)):
        raise CatenaryError(f"The cable has no span {span!r}")
    action = rig.animation_data and rig.animation_data.action
    if frames is not None and action and action.library:
        raise CatenaryError(f'The action of "{rig.name}" is linked, so it cannot be keyed')
    pose(rig, followed, [Chain(chain, span)], frames)
    scale = context.matrix(rig).median_scale
    own = sum(armature_of(rig).bones[name].length for name in chain) * scale
    if abs(own / max(lengths[span], 1e-30) - 1) < 0.01:
        return ""
    return f"The bones are {own:.4g} long and the span {lengths[span]:.4g}. Set its Length to match"


def pose(rig: Object, followed: Followed, chains: list[Chain], frames: range | None) -> None:
    """Pose chains, and key them over `frames`. Nothing changes until all are worked out."""
    # Once for all frames, or the bones would flip as the rig turns.
    up = _up_in(rig, followed.cable, evaluated_context())
    at_rest = [_rest_normals(rig, chain, up) for chain in chains]
    if frames is None:
        poses = [_bases(rig, followed, chains, at_rest, evaluated_context())]
    else:
        rest.check_count("keys", len(frames), 1, MAX_KEYS, sum(len(c.bones) for c in chains))
        with closing(playback.playing(frames)) as played:
            wanted = (evaluated_context() for frame, _ in played if frame in frames)
            poses = [_bases(rig, followed, chains, at_rest, context) for context in wanted]
    for name in poses[0]:
        bone, matrices = _posed(rig, name), [each[name] for each in poses]
        bone.matrix_basis = matrices[0]
        if frames is not None:
            _key(bone, frames, matrices)


def _chain_of(rig: Object, given: Sequence[str] | None) -> list[str]:
    if not isinstance(rig, Object) or rig.type != "ARMATURE":
        raise CatenaryError(f"{getattr(rig, 'name', rig)!r} is not an armature")
    if rig.library or rig.mode == "EDIT":
        raise CatenaryError(f'"{rig.name}" is linked or in Edit Mode, so it cannot be posed')
    data = armature_of(rig)
    if data.pose_position == "REST":
        raise CatenaryError(f'"{rig.name}" is in Rest Position, where no pose shows')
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
            f'"{bones[0].name}" is connected to its parent, so it cannot reach the anchor'
        )
    for bone in bones:
        if any(c.enabled and c.influence for c in _posed(rig, bone.name).constraints):
            raise CatenaryError(f'"{bone.name}" has a constraint, which would override the pose')
    return [bone.name for bone in bones]


def _up_in(rig: Object, cable: Object, context: EvalContext) -> Floats:
    inward = context.matrix(rig).inverted_safe().to_3x3()
    return table.up_of((inward @ Vector(settings_of(cable).gravity))[:])


def _rest_normals(rig: Object, chain: Chain, up: Floats) -> Floats:
    """The side of each bone that is laid along the cable's normal."""
    bones = [armature_of(rig).bones[name] for name in chain.bones]
    if chain.is_ours:
        return np.array([bone.matrix_local.transposed()[0][:3] for bone in bones])
    chord = bones[-1].tail_local - bones[0].head_local
    steps = np.array([chord, *(bone.tail_local - bone.head_local for bone in bones)], float)
    return rest.transported(rest.across(steps[:1], up)[0], steps)[1:]


def _bases(
    rig: Object,
    followed: Followed,
    chains: list[Chain],
    at_rest: list[Floats],
    context: EvalContext,
) -> dict[str, Matrix]:
    cable = followed.cable
    spans, inward = followed.spans(context), context.matrix(rig).inverted_safe()
    up, heading = _up_in(rig, cable, context), inward.to_3x3() @ Vector(ODD_HEADING)
    if max(chain.span for chain in chains) >= len(spans.length):
        raise CatenaryError("The number of spans changes within the frame range")
    shares = np.linspace(0, 1, len(chains[0].bones) + 1) if chains[0].is_ours else FINE
    lines, bases = transform(inward, spans.at(shares)), {}
    held = followed.held(context)
    for chain, sides in zip(chains, at_rest, strict=True):
        bones, line = [armature_of(rig).bones[name] for name in chain.bones], lines[chain.span]
        joints = line if chain.is_ours else _walk(line, [bone.length for bone in bones])
        normals = rest.normals(joints, up, keeps_level(settings_of(cable)), heading[:])
        if chain.is_ours:
            normals = rest.as_held(normals, joints, held, chain.span, np.array(inward.to_3x3()))
        parent = bones[0].parent and context.evaluated(rig).pose.bones[bones[0].parent.name].matrix
        for number, (bone, (head, tail)) in enumerate(zip(bones, pairwise(joints), strict=True)):
            reach, was, now = Vector(tail - head), Vector(sides[number]), Vector(normals[number])
            turn = _frame(reach, now) @ _frame(bone.tail_local - bone.head_local, was).transposed()
            matrix = Matrix.Translation(head) @ (turn @ bone.matrix_local.to_3x3()).to_4x4()
            if chain.is_ours and bone == bones[-1]:  # It has no child to shear, so it can stretch.
                matrix @= Matrix.Diagonal((1, reach.length / bone.length, 1, 1))
            above = {}
            if parent and bone.parent:
                above = {"parent_matrix": parent, "parent_matrix_local": bone.parent.matrix_local}
            to_pose = bone.convert_local_to_pose
            bases[bone.name] = to_pose(matrix, bone.matrix_local, invert=True, **above)
            parent = matrix
    return bases


def _frame(along: Vector, across: Vector) -> Matrix:
    y = along.normalized() if along.length else across.orthogonal().normalized()
    x = across - y * across.dot(y)
    x = (x if x.length > 1e-4 else y.orthogonal()).normalized()
    axes: Any = x, y, x.cross(y)
    return Matrix(axes).transposed()


def _walk(line: Floats, lengths: list[float]) -> Floats:
    """Points on a line, so far from each to the next. Past its end they run straight on."""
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
    turn = _TURNS.get(bone.rotation_mode, "rotation_euler")
    rows: dict[str, list[tuple[float, ...]]] = {"location": [], turn: [], "scale": []}
    for matrix in matrices:
        before = getattr(bone, turn)[:]
        bone.matrix_basis = matrix
        if turn == "rotation_euler":
            bone.rotation_euler.make_compatible(Euler(before))
        elif turn == "rotation_quaternion" and np.dot(before, bone.rotation_quaternion[:]) < 0:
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
