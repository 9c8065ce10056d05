"""Make a line of cloth that is pinned to a cable's anchors.

Cloth collides by its faces, so each edge has a small fin below it. The fins share no edge, which
leaves the line limp, and a mask takes them away before the style is drawn.
"""

import math
from typing import Any

import numpy as np
from bpy.types import ClothModifier, Object, VertexGroup
from mathutils import Matrix

from ....solver.arrays import Floats
from ....solver.lines import unit
from ...data.cable_settings import settings_of
from ...data.cables import mesh_of, require_cable
from ...data.context import EvalContext
from ...geometry.centre_line import LocalSpace
from ...geometry.lines import segment_lengths
from .. import realize
from . import rest
from .assembly import Assembly, at_frame, building, hook

MAX_SEGMENTS = 20_000  # Over all spans.
MAX_SPANS = 500  # Each needs two Hook modifiers.
FIN_DEPTH = 0.25  # In segment lengths.
# Wind pushes on the fins' area, so a vertex's mass goes with that, and all else with the mass.
MASS_PER_AREA = 1.0  # Kilograms of a vertex for each square of the segment length.
STIFFNESS_PER_MASS = 1e5  # Blender's Tension for each kilogram. It keeps the drift under 1%.
DAMPING_PER_MASS = 50  # Blender's spring damping for each kilogram.
# Kilograms. Blender's springs are too soft for a heavier vertex, which feels less wind instead.
MAX_VERTEX_MASS = 0.1


def make(cable: Object, segments: int | None = None) -> Object:
    """Return a line of cloth at rest on the first frame, in the cable's style."""
    require_cable(cable)
    segments = max(settings_of(cable).segments, 2) if segments is None else segments
    scene = EvalContext().scene
    with at_frame(first := max(scene.frame_start, 0)) as context:
        joints = rest.joints(cable, context, "segments", segments, MAX_SEGMENTS)
        rest.check_count("spans", len(joints), 1, MAX_SPANS, 1)
        with building(cable, "Cloth", context) as assembly:
            line = assembly.new_line(joints)
            _add_fins(line, joints, rest.simulation_up(cable, context))
            pins = _pin(assembly, line, joints)
            cloth: Any = line.modifiers.new("Cloth", "CLOTH")
            cloth.point_cache.frame_start = first
            cloth.point_cache.frame_end = max(scene.frame_end, cloth.point_cache.frame_end)
            _set_physics(cloth, pins.name, joints, settings_of(cable).radius)
            _exclude_holder_collisions(assembly, line, cloth, joints)
            mask: Any = line.modifiers.new("Without Fins", "MASK")
            mask.vertex_group = (kept := line.vertex_groups.new(name="Line")).name
            kept.add(range(joints.size // 3), 1, "REPLACE")
            assembly.add_look(line, joints.shape)
    return line


def _add_fins(line: Object, joints: Floats, up: Floats) -> None:
    """Add a triangle below each edge of the line."""
    steps = np.diff(joints, axis=1)
    sideways = np.cross(unit(steps), rest.plane_normals(joints[:, -1] - joints[:, 0], up)[:, None])
    sideways *= np.where(sideways @ up > 0, -1, 1)[..., None]
    # Straight down keeps the balance. On a plumb stretch that would leave no area.
    directions = unit(0.05 * sideways - up) * np.linalg.norm(steps, axis=2, keepdims=True)
    tips = LocalSpace(line.matrix_basis).to_local(
        (joints[:, 1:] - steps / 2 + FIN_DEPTH * directions).reshape(-1, 3)
    )
    with realize.editing(mesh_of(line)) as shape:
        for edge, tip in zip(list(shape.edges), tips.tolist(), strict=True):
            shape.faces.new((*edge.verts[:], shape.verts.new(tip)))


def _pin(assembly: Assembly, line: Object, joints: Floats) -> VertexGroup:
    """Hook each span's ends to empties on the anchors, and return the pin group."""
    pins, holders = line.vertex_groups.new(name="Pins"), {}
    spans, points, _ = joints.shape
    for span in range(spans):
        for end in (0, 1):
            holder = holders[span, end] = assembly.new(f"{assembly.cable.name} Holder")
            holder.matrix_basis = Matrix.Translation(joints[span, -end].tolist())
            holder.empty_display_size = math.dist(*joints[span, :2]) / 2
            vertex = span * points + end * (points - 1)
            pins.add([vertex], 1, "REPLACE")
            hook(line, holder, [vertex])
    assembly.parent_to_anchors(holders)
    return pins


def _exclude_holder_collisions(
    assembly: Assembly, line: Object, cloth: ClothModifier, joints: Floats
) -> None:
    """Turn collisions off for the fins that start inside the collider which holds them.

    Blender would throw them out.
    """
    fins = assembly.inside_holders(joints, segment_lengths(joints).max())
    if fins:
        spared = line.vertex_groups.new(name="No Collisions")
        faces: Any = mesh_of(line).polygons
        corners = {vertex for fin in fins for vertex in faces[fin].vertices}
        spared.add(list(corners), 1, "REPLACE")
        cloth.collision_settings.vertex_group_object_collisions = spared.name


def _set_physics(cloth: Any, pins: str, joints: Floats, radius: float) -> None:
    """Make the cloth limp and nearly inextensible, whatever the length of its segments."""
    settings, segment = cloth.settings, segment_lengths(joints).mean()
    settings.vertex_group_mass, settings.quality = pins, 12
    settings.mass = min(MASS_PER_AREA * segment**2, MAX_VERTEX_MASS)
    settings.effector_weights.all = min(MAX_VERTEX_MASS / (MASS_PER_AREA * segment**2), 1)
    settings.air_damping = settings.mass / 0.3
    settings.tension_stiffness = settings.compression_stiffness = STIFFNESS_PER_MASS * settings.mass
    settings.tension_damping = settings.compression_damping = DAMPING_PER_MASS * settings.mass
    settings.bending_stiffness = settings.bending_damping = 0
    cloth.collision_settings.distance_min = min(max(radius, 0.001), 1)
    cloth.collision_settings.collision_quality = 4
