"""A chain of rigid bodies. They are plain rods, and a line hooked to them wears the style."""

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
from ....solver.solution import unit
from ...data import selection
from ...data.cable_settings import settings_of
from ...data.cables import mesh_of, require_cable
from ...data.context import EvalContext, evaluated_context
from ...edit import checks
from ...geometry.lines import steps_of
from ...models.elastic.physics import GRAVITY
from .. import realize
from . import kit, rest

MAX_LINKS = 1000
JOINTS, FREE_ENDS = ["POINT", "HINGE"], ["NONE", "START", "END"]
# The drift to aim at, as a share of the length, and what a measurement gave for `_raise_accuracy`.
AIM, GIVE = 0.003, 3.6
MOST_SUBSTEPS, MOST_ITERATIONS = 200, 1000


class Made(NamedTuple):
    links: list[Object]
    notice: str


def make(cable: Object, links: int, joint: str, free: str, mass: float | None = None) -> Made:
    """Make a chain of so many rigid bodies in each span, at rest on its first frame."""
    require_cable(cable)
    checks.checked_choice("joint", joint, JOINTS)
    checks.checked_choice("free", free, FREE_ENDS)
    if mass is not None and not (isinstance(mass, Real) and 0 < float(mass) < 1e12):
        raise CatenaryError(f"mass must be a positive number, not {mass!r}")
    scene = EvalContext().scene
    simulation = scene.rigidbody_world
    if simulation and simulation.point_cache.is_baked:
        raise CatenaryError("The rigid body world is baked. Delete its bake first")
    first = simulation.point_cache.frame_start if simulation else max(scene.frame_start, 0)
    with kit.at_frame(first) as context:
        joints = rest.joints(cable, context, "links", links, MAX_LINKS, free)
        with kit.building(cable, "Links", context) as parts:
            line = parts.line(joints)
            bodies = _Bodies(parts, simulation := _simulation(scene, first), joint)
            up = rest.up_in(cable, context)
            made = bodies.chains(joints, up, free, mass, line)
            parts.sync_inputs(line, joints.shape)
        notices = _raise_accuracy(scene, simulation, joints, up), _cover_scene(scene, simulation)
        return Made(made, ". ".join(filter(None, notices)))


class _Bodies:
    """Each operator call evaluates the scene, so one of each kind is made, and then copied."""

    def __init__(self, parts: kit.Kit, simulation: Any, joint: str) -> None:
        self.parts, self.simulation = parts, simulation
        self.holders: dict[tuple[int, int], Object] = {}
        self.rods: dict[str, Mesh] = {}
        self.body = parts.new("Link", bpy.data.meshes.new("Link"))
        self.joint = parts.new("Joint")
        with selection.only(self.body):
            bpy.ops.rigidbody.object_add()
        with selection.only(self.joint):
            bpy.ops.rigidbody.constraint_add(type="HINGE" if joint == "HINGE" else "POINT")

    def chains(
        self, joints: Floats, up: Floats, free: str, mass: float | None, line: Object
    ) -> list[Object]:
        """Make the links and joints of every span, hook the line to them, and return the links."""
        settings, context, links = settings_of(self.parts.cable), evaluated_context(), []
        lengths = steps_of(joints)
        inside = self.parts.inside_holders(joints, lengths.max() / 4)
        weight = settings.weight * context.metres_per_unit / GRAVITY
        masses = lengths * (mass / lengths.sum() if mass else weight)
        for span, normal in enumerate(rest.across(joints[:, -1] - joints[:, 0], up)):
            points, chain = joints[span], list[Object]()
            for number, (a, b) in enumerate(pairwise(points)):
                place = _frame((a + b) / 2, normal, unit(b - a))
                rod = self._rod(lengths[span, number])
                link = self._body(f"Link {len(links) + number:03}", rod, place)
                link.rigid_body.mass = masses[span, number]
                link.rigid_body.collision_shape = "CAPSULE"
                chain.append(link)
            links += chain
            first, last = (
                None if free == FREE_ENDS[1 + end] else self._end(span, end, points[-end], chain[0])
                for end in (0, 1)
            )
            for point, (one, other) in zip(points, pairwise((first, *chain, last)), strict=True):
                if one and other:
                    self._join(one, other, _frame(point, up, normal), lengths[span].max())
            # The ends go with the holders, so that no gap shows when a joint gives.
            for number, body in enumerate((*chain, chain[-1])):
                end = {0: 0, len(chain): 1}.get(number, -1)
                kit.hook(line, self.holders.get((span, end)) or body, [span * len(points) + number])
        for number in {*_crowded(joints), *inside}:
            links[number].rigid_body.collision_collections = [False] * 20
        bpy.data.batch_remove([mesh_of(self.body), self.body, self.joint])
        self.parts.hold(self.holders)
        return links

    def _rod(self, length: float) -> Mesh:
        if (key := f"{length:.5g}") not in self.rods:
            radius = min(max(settings_of(self.parts.cable).radius, length / 20), length / 4)
            self.rods[key] = bpy.data.meshes.new("Link")
            with realize.editing(self.rods[key]) as shape:
                bmesh.ops.create_cone(
                    shape, cap_ends=True, segments=4, radius1=radius, radius2=radius, depth=length
                )
        return self.rods[key]

    def _body(self, name: str, mesh: Mesh, place: Matrix) -> Any:
        body = self.parts.add(self.body.copy())
        body.name, body.data, body.matrix_basis = f"{self.parts.cable.name} {name}", mesh, place
        body.display_type, body.hide_render = "WIRE", True
        if body.name not in self.simulation.collection.objects:
            self.simulation.collection.objects.link(body)
        return body

    def _end(self, span: int, end: int, point: Floats, like: Object) -> Object:
        if body := self.parts.body_at(span, end):
            return body
        holder = self._body("Holder", mesh_of(like), Matrix.Translation(point.tolist()))
        self.holders[span, end] = holder
        holder.rigid_body.type, holder.rigid_body.kinematic = "PASSIVE", True
        holder.rigid_body.collision_shape = "SPHERE"
        holder.rigid_body.collision_collections = [False] * 20
        return holder

    def _join(self, first: Object, second: Object, place: Matrix, size: float) -> None:
        joint: Any = self.parts.add(self.joint.copy())
        joint.name, joint.matrix_basis = f"{self.parts.cable.name} Joint", place
        joint.empty_display_size, joint.empty_display_type = size / 8, "PLAIN_AXES"
        joint.rigid_body_constraint.object1, joint.rigid_body_constraint.object2 = first, second
        if joint.name not in self.simulation.constraints.objects:
            self.simulation.constraints.objects.link(joint)


def _crowded(joints: Floats) -> list[int]:
    """Links that may touch an earlier one, other than their neighbour, would be thrown apart."""
    centres = ((joints[:, 1:] + joints[:, :-1]) / 2).reshape(-1, 3)
    reach = 0.75 * steps_of(joints).reshape(-1)
    is_near = np.linalg.norm(centres[:, None] - centres, axis=2) < reach[:, None] + reach
    later = np.flatnonzero(np.arange(len(centres)) % (joints.shape[1] - 1))
    is_near[later, later - 1] = False
    return np.flatnonzero(np.tril(is_near, -1).any(axis=1)).tolist()


def _simulation(scene: Any, first: int) -> RigidBodyWorld:
    if not scene.rigidbody_world:
        bpy.ops.rigidbody.world_add()
        cache = scene.rigidbody_world.point_cache
        cache.frame_start, cache.frame_end = first, max(scene.frame_end, cache.frame_end)
    return scene.rigidbody_world


def _cover_scene(scene: Scene, simulation: RigidBodyWorld) -> str:
    cache = simulation.point_cache
    if cache.frame_end >= scene.frame_end:
        return ""
    cache.frame_end = scene.frame_end
    return f"The rigid body world now runs from frame {cache.frame_start} to {cache.frame_end}"


def _frame(origin: Floats, x: Floats, z: Floats) -> Matrix:
    matrix = np.eye(4)
    matrix[:3] = np.stack((x, np.cross(z, x), z, origin), axis=1)
    return Matrix(matrix.tolist())


def _raise_accuracy(scene: Scene, simulation: RigidBodyWorld, joints: Floats, up: Floats) -> str:
    """Joints give way by about gravity × (links × time step)² ÷ iterations, and more when taut."""
    steps, length = np.diff(joints, axis=1), steps_of(joints).sum(axis=1)
    slack = 1 - np.linalg.norm(joints[:, -1] - joints[:, 0], axis=1) / length
    is_plumb = np.abs(unit(steps) @ up).min(axis=1) > 0.999
    tautness = np.where(is_plumb, 2.5, 1 + 0.25 / slack.clip(1e-4))
    frame = simulation.time_scale * scene.render.fps_base / scene.render.fps
    fall = math.hypot(*scene.gravity) * (steps.shape[1] * frame) ** 2
    needed = float((GIVE * fall * tautness / (AIM * length)).max())

    before = substeps, iterations = simulation.substeps_per_frame, simulation.solver_iterations
    if substeps**2 * iterations < needed:
        enough = math.ceil((needed / max(iterations, 40)) ** 0.5)
        substeps = max(substeps, min(enough, MOST_SUBSTEPS))
        iterations = max(iterations, min(math.ceil(needed / substeps**2), MOST_ITERATIONS))
    if (substeps, iterations) == before:
        return ""
    simulation.substeps_per_frame, simulation.solver_iterations = substeps, iterations
    return (
        f"Raised the rigid body world from {before[0]} substeps and {before[1]} iterations to "
        f"{substeps} and {iterations}, so that the links hold"
    )
