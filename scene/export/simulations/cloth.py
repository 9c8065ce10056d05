"""A line of cloth, pinned to the anchors.

Cloth collides by its faces, so each edge has a small fin below it. The fins share no edge, which
leaves the line limp, and a mask takes them away before the style is drawn.
"""

import math
from typing import Any

import numpy as np
from bpy.types import ClothModifier, Object, VertexGroup
from mathutils import Matrix

from ....solver.arrays import Floats
from ....solver.solution import unit
from ...data.cable_settings import settings_of
from ...data.cables import mesh_of, require_cable
from ...data.context import EvalContext
from ...geometry.lines import steps_of
from ...geometry.space import Space
from .. import realize
from . import kit, rest

MAX_SEGMENTS = 20_000
MAX_SPANS = 500
FIN = 0.25  # In segments.
# Wind pushes on the fins' area, so a vertex's mass goes with that, and all else with the mass.
MASS, STIFFNESS, DAMPING = 1.0, 1e5, 50
# Blender's springs go no stiffer than this mass needs. A heavier line feels less wind instead.
HEAVIEST = 0.1


def make(cable: Object, segments: int | None = None) -> Object:
    """Return a line of cloth at rest on the first frame, in the cable's style."""
    require_cable(cable)
    segments = max(settings_of(cable).segments, 2) if segments is None else segments
    scene = EvalContext().scene
    with kit.at_frame(first := max(scene.frame_start, 0)) as context:
        joints = rest.joints(cable, context, "segments", segments, MAX_SEGMENTS)
        rest.check_count("spans", len(joints), 1, MAX_SPANS, 1)
        with kit.building(cable, "Cloth", context) as parts:
            line = parts.line(joints)
            _add_fins(line, joints, rest.up_in(cable, context))
            pins = _pin(parts, line, joints)
            cloth: Any = line.modifiers.new("Cloth", "CLOTH")
            cloth.point_cache.frame_start = first
            cloth.point_cache.frame_end = max(scene.frame_end, cloth.point_cache.frame_end)
            _tune(cloth, pins.name, joints, settings_of(cable).radius)
            _spare_from_holders(parts, line, cloth, joints)
            mask: Any = line.modifiers.new("Without Fins", "MASK")
            mask.vertex_group = (kept := line.vertex_groups.new(name="Line")).name
            kept.add(range(joints.size // 3), 1, "REPLACE")
            parts.sync_inputs(line, joints.shape)
    return line


def _add_fins(line: Object, joints: Floats, up: Floats) -> None:
    steps = np.diff(joints, axis=1)
    sideways = np.cross(unit(steps), rest.across(joints[:, -1] - joints[:, 0], up)[:, None])
    sideways *= np.where(sideways @ up > 0, -1, 1)[..., None]
    # Straight down keeps the balance. On a plumb stretch that would leave no area.
    way = unit(0.05 * sideways - up) * np.linalg.norm(steps, axis=2, keepdims=True)
    tips = Space(line.matrix_basis).localise((joints[:, 1:] - steps / 2 + FIN * way).reshape(-1, 3))
    with realize.editing(mesh_of(line)) as shape:
        for edge, tip in zip(list(shape.edges), tips.tolist(), strict=True):
            shape.faces.new((*edge.verts[:], shape.verts.new(tip)))


def _pin(parts: kit.Kit, line: Object, joints: Floats) -> VertexGroup:
    pins, holders = line.vertex_groups.new(name="Pins"), {}
    spans, points, _ = joints.shape
    for span in range(spans):
        for end in (0, 1):
            holder = holders[span, end] = parts.new(f"{parts.cable.name} Holder")
            holder.matrix_basis = Matrix.Translation(joints[span, -end].tolist())
            holder.empty_display_size = math.dist(*joints[span, :2]) / 2
            vertex = span * points + end * (points - 1)
            pins.add([vertex], 1, "REPLACE")
            kit.hook(line, holder, [vertex])
    parts.hold(holders)
    return pins


def _spare_from_holders(parts: kit.Kit, line: Object, cloth: ClothModifier, joints: Floats) -> None:
    """Cloth that starts inside the collider that holds it would be thrown out."""
    fins = parts.inside_holders(joints, steps_of(joints).max())
    if fins:
        spared = line.vertex_groups.new(name="No Collisions")
        faces: Any = mesh_of(line).polygons
        corners = {vertex for fin in fins for vertex in faces[fin].vertices}
        spared.add(list(corners), 1, "REPLACE")
        cloth.collision_settings.vertex_group_object_collisions = spared.name


def _tune(cloth: Any, pins: str, joints: Floats, radius: float) -> None:
    settings, segment = cloth.settings, steps_of(joints).mean()
    settings.vertex_group_mass, settings.quality = pins, 12
    settings.mass = min(MASS * segment**2, HEAVIEST)
    settings.effector_weights.all = min(HEAVIEST / (MASS * segment**2), 1)
    settings.air_damping = settings.mass / 0.3
    settings.tension_stiffness = settings.compression_stiffness = STIFFNESS * settings.mass
    settings.tension_damping = settings.compression_damping = DAMPING * settings.mass
    settings.bending_stiffness = settings.bending_damping = 0
    cloth.collision_settings.distance_min = min(max(radius, 0.001), 1)
    cloth.collision_settings.collision_quality = 4
