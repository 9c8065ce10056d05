"""Where one anchor is: on an object, a bone, a vertex or another cable, or at a fixed point."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ...solver import CatenaryError
from .. import riders
from ..cables import is_cable, settings_of, span_at
from ..links import GEOMETRY, Link
from ..outputs import OUTPUTS
from ..world import World

if TYPE_CHECKING:
    from ..anchor_properties import AnchorSettings


def position(
    cable: Object, anchor: "AnchorSettings", animated: "AnchorSettings", world: World
) -> Sequence[float]:
    kind = anchor.kind
    if kind == "POINT":
        return animated.point[:]
    holder = usable(cable, anchor.object, "anchor", world)
    if kind == "CABLE":
        return _on_cable(cable, holder, animated.place, world) + animated.offset[:]
    matrix, offset = world.matrix(holder), animated.offset[:]
    if kind == "BONE":
        bone = _pose_bone(holder, anchor.bone, world)
        along = np.array((0, animated.head_tail * bone.bone.length, 0))
        return transform(matrix, transform(bone.matrix, along + offset))
    if kind == "VERTEX":
        return transform(matrix, np.add(_vertex(holder, anchor.vertex, world), offset))
    return transform(matrix, offset) if any(offset) else matrix.translation[:]


def link(anchor: "AnchorSettings") -> Link:
    bone = anchor.bone if anchor.kind == "BONE" else ""
    return Link(anchor.link_name, anchor.object, bone, GEOMETRY if anchor.kind == "VERTEX" else "")


def usable(cable: Object, holder: Object | None, role: str, world: World) -> Object:
    """Return an object that the cable depends on, or raise if it cannot serve."""
    remedy = "Press Find Docks" if role == "dock" else "Pick another"
    if holder is None:
        raise CatenaryError(f"The {role} is missing. {remedy}")
    if world.is_deleted(holder):
        raise CatenaryError(f'The {role} "{holder.name}" was deleted. {remedy}, or undo')
    ancestor = holder
    while ancestor:
        if ancestor == cable or (ancestor.constraints and _is_constrained_to(ancestor, cable)):
            raise CatenaryError(
                f'The {role} "{holder.name}" is this cable or moves with it. Pick another'
            )
        ancestor = ancestor.parent
    return holder


def _is_constrained_to(thing: Object, cable: Object) -> bool:
    return any(getattr(constraint, "target", None) == cable for constraint in thing.constraints)


def transform(matrix: Matrix, points: Any) -> Any:
    """Apply a matrix in float64, which mathutils cannot."""
    array = np.array(matrix, np.float64)
    with np.errstate(invalid="ignore"):
        return points @ array[:3, :3].T + array[:3, 3]


def _on_cable(cable: Object, holder: Object, place: float, world: World) -> Any:
    """The holder is solved here, since its stored points may still be those of another frame."""
    from .. import hanging  # It reads anchors, and this is one.

    if not is_cable(holder):
        raise CatenaryError(f'"{holder.name}" is not a cable. Pick another')
    if riders.leads_back(holder, cable):
        raise CatenaryError(
            f'"{holder.name}" hangs from this cable, so they would hold each other in a circle. '
            "Pick another anchor, or make them one net"
        )
    if not 0 <= place <= 1:
        raise CatenaryError("An anchor's place is not a number")
    settings = settings_of(holder)
    if not settings.live:
        points = transform(world.matrix(holder), OUTPUTS[holder.type].read(holder.data))
        return points[round(place * (len(points) - 1))]
    if holder not in world.solved:
        if len(world.solving) >= riders.MAX_DEPTH:
            raise CatenaryError(f"Cables may hang from each other {riders.MAX_DEPTH} deep at most")
        world.solving.append(holder)
        try:
            world.solved[holder] = hanging.read(holder, world).solve()
        except CatenaryError as error:
            raise CatenaryError(
                f'"{holder.name}": {error}' if len(world.solving) == 1 else error
            ) from None
        finally:
            world.solving.pop()
    span, share = span_at(place, len(world.solved[holder].length) // settings.strands)
    return world.solved[holder].at(share)[span * settings.strands]


def _pose_bone(holder: Object, name: str, world: World) -> Any:
    if holder.type != "ARMATURE":
        raise CatenaryError(f'"{holder.name}" is not an armature, so it has no bones')
    world.require_evaluation()
    pose = world.evaluated(holder).pose
    if pose is None or name not in pose.bones:
        raise CatenaryError(f'"{holder.name}" has no bone "{name}". Pick another')
    return pose.bones[name]


def _vertex(holder: Object, index: int, world: World) -> Sequence[float]:
    if holder.type != "MESH":
        raise CatenaryError(f'"{holder.name}" is not a mesh, so it has no vertices')
    with world.deformed(holder) as mesh:
        if index >= len(mesh.vertices):
            raise CatenaryError(
                f'"{holder.name}" has no vertex {index}: it has {len(mesh.vertices)}'
            )
        return mesh.vertices[index].co[:]
