"""The position and the axes of one anchor: on an object, bone, vertex, cable or pole."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Object, PoseBone

from ...solver import CatenaryError
from ...solver.arrays import Floats
from ...solver.lines import unit
from ..data.anchor_settings import AnchorSettings, exactly
from ..data.context import EvalContext, transform
from ..data.drivers import GEOMETRY, Link
from . import bookmarks, on_cable, placed_poles
from .source import usable


def position(
    cable: Object, anchor: AnchorSettings, context: EvalContext, is_known: bool = False
) -> Sequence[float] | Floats:
    """Return an anchor's position in the world.

    `is_known` skips the checks on its object, for a frame on which those cannot have changed.
    """
    kind = anchor.kind
    if kind == "POINT":
        return anchor.exact_point()
    if not ((holder := anchor.object) and is_known):
        holder = usable(cable, holder, "anchor", context, kind in ("VERTEX", "CABLE", "POLE"))
    if kind == "POLE":
        return transform(placed_poles.pole_of(anchor, holder, context).matrix, anchor.offset)
    if kind == "CABLE":
        return on_cable.position(holder, anchor.place, context) + anchor.offset
    if kind == "OBJECT" and not any(anchor.offset):
        return context.origin(holder)
    matrix, offset = context.matrix(holder), anchor.offset
    if kind == "BONE":
        bone = pose_bone(holder, anchor.bone, context)
        along = np.array((0, anchor.head_tail * bone.bone.length, 0))
        return transform(matrix, transform(bone.matrix, along + offset))
    if kind == "VERTEX":
        return transform(matrix, np.add(_vertex(holder, anchor, context), offset))
    return context.origin(holder) + np.array(matrix.to_3x3(), float) @ offset


def axes(anchor: AnchorSettings, context: EvalContext) -> Floats:
    """Return the matrix from the space of an anchor's offset and direction to the world's."""
    if anchor.kind in ("POINT", "CABLE") or anchor.object is None:
        return np.eye(3)
    if anchor.kind == "POLE":
        return placed_poles.pole_of(anchor, anchor.object, context).matrix[:3, :3]
    matrix = context.matrix(anchor.object)
    if anchor.kind == "BONE":
        matrix = matrix @ pose_bone(anchor.object, anchor.bone, context).matrix
    return np.array(matrix.to_3x3(), np.float64)


def as_point(anchor: AnchorSettings, context: EvalContext) -> None:
    """Store an anchor's position as its point, and turn its directions into world space."""
    place, turn = position(anchor.cable, anchor, context), axes(anchor, context)
    anchor.assign(exactly(place))
    turn_directions(anchor, turn)


def turn_directions(anchor: AnchorSettings, turn: Floats) -> None:
    """Transform an anchor's direction and its surface normal by a 3 by 3 matrix."""
    for name, matrix in (("direction", turn), ("normal", np.linalg.pinv(turn).T)):
        if any(way := getattr(anchor, name)):
            anchor.assign({name: unit(matrix @ way).tolist()})


def link(anchor: AnchorSettings) -> Link | None:
    """Return the dependency on what an anchor moves with, if there is any."""
    kind, holder = anchor.kind, anchor.object
    if holder is None or kind == "POINT":
        return None
    if kind == "BONE":
        return Link(anchor.bone_link_name, holder, anchor.bone)
    has_shape = kind != "OBJECT" and holder.type != "EMPTY"
    return Link(anchor.link_name, holder, path=GEOMETRY if has_shape else "")


def pose_bone(holder: Object, name: str, context: EvalContext) -> PoseBone:
    """Return an evaluated bone, or raise if there is no such one."""
    if holder.type != "ARMATURE":
        raise CatenaryError(f'"{holder.name}" is not an armature, so it has no bones. Pick another')
    context.require_evaluation()
    pose = context.evaluated(holder).pose
    if pose is None or name not in pose.bones:
        raise CatenaryError(f'"{holder.name}" has no bone "{name}". Pick another')
    return pose.bones[name]


def _vertex(holder: Object, anchor: AnchorSettings, context: EvalContext) -> Sequence[float]:
    """Return the deformed position of an anchor's vertex, in its object's space."""
    if holder.type != "MESH":
        raise CatenaryError(f'"{holder.name}" is not a mesh, so it has no vertices. Pick another')
    if (index := bookmarks.vertex_of(anchor, holder, context)) == bookmarks.GONE:
        raise CatenaryError(
            f'The vertex of "{holder.name}" that held the cable is gone. Pick another, or undo'
        )
    with context.deformed(holder) as mesh:
        if index >= (count := len(mesh.vertices)):
            raise CatenaryError(
                f'"{holder.name}" has no vertex {index}: it has {count}. Pick another'
            )
        return mesh.vertices[index].co[:]
