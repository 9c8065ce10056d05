"""Make a chain of rigid bodies: plain rods, with a line hooked to them that wears the style."""

import math
from itertools import pairwise
from numbers import Real
from typing import Any, NamedTuple

import bpy
import bmesh
import numpy as np
from bpy.types import Mesh, Object, RigidBodyWorld, Scene
from mathutils import Matrix

from ....solver import CatenaryError
from ....solver.arrays import Floats
from ....solver.lines import unit
from ...data import selection
from ...data.cable_settings import settings_of
from ...data.cables import mesh_of, require_cable
from ...data.context import EvalContext
from ...edit import checks
from ...geometry.lines import segment_lengths
from ...models.elastic.physics import GRAVITY
from ...update.contexts import evaluated_context
from .. import realize
from . import rest
from .assembly import Assembly, at_frame, building, hook

MAX_LINKS = 1000  # Over all spans. Each is two objects and a Hook modifier.
JOINTS = ["POINT", "HINGE"]
FREE_ENDS = ["NONE", "START", "END"]
TARGET_DRIFT = 0.003  # As a share of the length, with room below the 0.5% that is promised.
DRIFT_COEFFICIENT = 3.6  # The measured factor of the estimate in `_raise_accuracy`.
MOST_SUBSTEPS = 200  # A frame. More would stall playback.
MOST_ITERATIONS = 1000  # Blender's own limit.


class LinkChain(NamedTuple):
    """The rigid bodies, and a message about any change to the rigid body world."""

    links: list[Object]
    notice: str


def make(cable: Object, links: int, joint: str, free: str, mass: float | None = None) -> LinkChain:
    """Make a chain of `links` rigid bodies in each span, at rest on the world's first frame."""
    require_cable(cable)
    checks.checked_choice("joint", joint, JOINTS)
    checks.checked_choice("free", free, FREE_ENDS)
    if mass is not None and not (isinstance(mass, Real) and 0 < float(mass) < 1e12):
        raise CatenaryError(f"mass must be a positive number, not {mass!r}")
    scene = EvalContext().scene
    world = scene.rigidbody_world
    if world and world.point_cache.is_baked:
        raise CatenaryError("The rigid body world is baked. Delete its bake first")
    first = world.point_cache.frame_start if world else max(scene.frame_start, 0)
    with at_frame(first) as context:
        joints = rest.joints(cable, context, "links", links, MAX_LINKS, free)
        with building(cable, "Links", context) as assembly:
            line = assembly.new_line(joints)
            bodies = _BodyFactory(assembly, world := _ensure_world(scene, first), joint)
            up = rest.simulation_up(cable, context)
            made = bodies.chains(joints, up, free, mass, line)
            assembly.add_look(line, joints.shape)
        notices = _raise_accuracy(scene, world, joints, up), _extend_cache(scene, world)
        return LinkChain(made, ". ".join(filter(None, notices)))


class _BodyFactory:
    """A maker of links and joints, which copies one template of each.

    Blender's operators would evaluate the scene for every one.
    """

    def __init__(self, assembly: Assembly, world: Any, joint: str) -> None:
        self.assembly, self.world = assembly, world
        self.holders: dict[tuple[int, int], Object] = {}
        self.rods: dict[str, Mesh] = {}
        self.body = assembly.new("Link", bpy.data.meshes.new("Link"))
        self.joint = assembly.new("Joint")
        with selection.only(self.body):
            bpy.ops.rigidbody.object_add()
        with selection.only(self.joint):
            bpy.ops.rigidbody.constraint_add(type="HINGE" if joint == "HINGE" else "POINT")

    def chains(
        self, joints: Floats, up: Floats, free: str, mass: float | None, line: Object
    ) -> list[Object]:
        """Make the links and joints of every span, hook the line to them, and return the links."""
        settings, context, links = settings_of(self.assembly.cable), evaluated_context(), []
        lengths = segment_lengths(joints)
        inside = self.assembly.inside_holders(joints, lengths.max() / 4)
        weight = settings.weight * context.metres_per_unit / GRAVITY
        masses = lengths * (mass / lengths.sum() if mass else weight)
        for span, normal in enumerate(rest.plane_normals(joints[:, -1] - joints[:, 0], up)):
            points, chain = joints[span], list[Object]()
            for number, (a, b) in enumerate(pairwise(points)):
                matrix = _matrix((a + b) / 2, normal, unit(b - a))
                rod = self._rod(lengths[span, number])
                link = self._body(f"Link {len(links) + number:03}", rod, matrix)
                link.rigid_body.mass = masses[span, number]
                link.rigid_body.collision_shape = "CAPSULE"
                chain.append(link)
            links += chain
            first, last = (
                None
                if free == FREE_ENDS[1 + end]
                else self._end_body(span, end, points[-end], chain[0])
                for end in (0, 1)
            )
            for point, (one, other) in zip(points, pairwise((first, *chain, last)), strict=True):
                if one and other:
                    self._join(one, other, _matrix(point, up, normal), lengths[span].max())
            # The ends go with the holders, so that no gap shows when a joint gives.
            for number, body in enumerate((*chain, chain[-1])):
                end = {0: 0, len(chain): 1}.get(number, -1)
                hook(line, self.holders.get((span, end)) or body, [span * len(points) + number])
        for number in {*_overlapping_links(joints), *inside}:
            links[number].rigid_body.collision_collections = [False] * 20
        bpy.data.batch_remove([mesh_of(self.body), self.body, self.joint])
        self.assembly.parent_to_anchors(self.holders)
        return links

    def _rod(self, length: float) -> Mesh:
        """Return the mesh of a link, which all links of that length share."""
        if (key := f"{length:.5g}") not in self.rods:
            radius = min(max(settings_of(self.assembly.cable).radius, length / 20), length / 4)
            self.rods[key] = bpy.data.meshes.new("Link")
            with realize.editing(self.rods[key]) as shape:
                bmesh.ops.create_cone(
                    shape, cap_ends=True, segments=4, radius1=radius, radius2=radius, depth=length
                )
        return self.rods[key]

    def _body(self, name: str, mesh: Mesh, matrix: Matrix) -> Any:
        body = self.assembly.add(self.body.copy())
        body.name, body.data, body.matrix_basis = f"{self.assembly.cable.name} {name}", mesh, matrix
        body.display_type, body.hide_render = "WIRE", True
        if body.name not in self.world.collection.objects:
            self.world.collection.objects.link(body)
        return body

    def _end_body(self, span: int, end: int, point: Floats, like: Object) -> Object:
        """Return the body that a span's end is joined to: its active anchor, or a new holder."""
        if body := self.assembly.body_at(span, end):
            return body
        holder = self._body("Holder", mesh_of(like), Matrix.Translation(point.tolist()))
        self.holders[span, end] = holder
        holder.rigid_body.type, holder.rigid_body.kinematic = "PASSIVE", True
        holder.rigid_body.collision_shape = "SPHERE"
        holder.rigid_body.collision_collections = [False] * 20
        return holder

    def _join(self, first: Object, second: Object, matrix: Matrix, size: float) -> None:
        joint: Any = self.assembly.add(self.joint.copy())
        joint.name, joint.matrix_basis = f"{self.assembly.cable.name} Joint", matrix
        joint.empty_display_size, joint.empty_display_type = size / 8, "PLAIN_AXES"
        joint.rigid_body_constraint.object1, joint.rigid_body_constraint.object2 = first, second
        if joint.name not in self.world.constraints.objects:
            self.world.constraints.objects.link(joint)


def _overlapping_links(joints: Floats) -> list[int]:
    """List the links that may touch an earlier one other than their neighbour.

    They would be thrown apart if they collided.
    """
    centres = ((joints[:, 1:] + joints[:, :-1]) / 2).reshape(-1, 3)
    reach = 0.75 * segment_lengths(joints).reshape(-1)
    is_near = np.linalg.norm(centres[:, None] - centres, axis=2) < reach[:, None] + reach
    later = np.flatnonzero(np.arange(len(centres)) % (joints.shape[1] - 1))
    is_near[later, later - 1] = False
    return np.flatnonzero(np.tril(is_near, -1).any(axis=1)).tolist()


def _ensure_world(scene: Any, first: int) -> RigidBodyWorld:
    """Return the scene's rigid body world, adding one that starts at `first` if it has none."""
    if not scene.rigidbody_world:
        bpy.ops.rigidbody.world_add()
        cache = scene.rigidbody_world.point_cache
        cache.frame_start, cache.frame_end = first, max(scene.frame_end, cache.frame_end)
    return scene.rigidbody_world


def _extend_cache(scene: Scene, world: RigidBodyWorld) -> str:
    """Make the world's cache reach the scene's last frame. Return a message if it did not."""
    cache = world.point_cache
    if cache.frame_end >= scene.frame_end:
        return ""
    cache.frame_end = scene.frame_end
    return f"The rigid body world now runs from frame {cache.frame_start} to {cache.frame_end}"


def _matrix(origin: Floats, x: Floats, z: Floats) -> Matrix:
    """Return the matrix with this origin, and these X and Z axes."""
    matrix = np.eye(4)
    matrix[:3] = np.stack((x, np.cross(z, x), z, origin), axis=1)
    return Matrix(matrix.tolist())


def _raise_accuracy(scene: Scene, world: RigidBodyWorld, joints: Floats, up: Floats) -> str:
    """Raise the world's substeps and iterations until the joints hold. Return a message if so.

    Joints give way by about gravity × (links × time step)² ÷ iterations, and more when taut.
    """
    steps, length = np.diff(joints, axis=1), segment_lengths(joints).sum(axis=1)
    slack = 1 - np.linalg.norm(joints[:, -1] - joints[:, 0], axis=1) / length
    is_plumb = np.abs(unit(steps) @ up).min(axis=1) > 0.999
    tautness = np.where(is_plumb, 2.5, 1 + 0.25 / slack.clip(1e-4))
    frame = world.time_scale * scene.render.fps_base / scene.render.fps
    fall = math.hypot(*scene.gravity) * (steps.shape[1] * frame) ** 2
    needed = float((DRIFT_COEFFICIENT * fall * tautness / (TARGET_DRIFT * length)).max())

    before = substeps, iterations = world.substeps_per_frame, world.solver_iterations
    if substeps**2 * iterations < needed:
        enough = math.ceil((needed / max(iterations, 40)) ** 0.5)
        substeps = max(substeps, min(enough, MOST_SUBSTEPS))
        iterations = max(iterations, min(math.ceil(needed / substeps**2), MOST_ITERATIONS))
    if (substeps, iterations) == before:
        return ""
    world.substeps_per_frame, world.solver_iterations = substeps, iterations
    return (
        f"Raised the rigid body world from {before[0]} substeps and {before[1]} iterations to "
        f"{substeps} and {iterations}, so that the links hold"
    )
