"""Repairs to a cable object that everyday work calls for: copying, overriding, moving far."""

import math
from typing import Any

from bpy.types import Object
from mathutils import Matrix

from ...solver.arrays import Floats
from ...styles.versions import action_curves
from ..data import drivers, library_overrides, table
from ..data.cables import FORMAT_VERSION, settings_of
from ..data.context import EvalContext
from ..models.elastic import conditions
from ..sources import source_of

# float32 points this far from their origin, in units and in chords, begin to look rough.
FAR_UNITS, FAR_CHORDS = 100, 30
# Session ids of objects whose evaluated shape some cable reads, or once did.
shapes_read: set[int] = set()


def own_data(cable: Object) -> None:
    """Each cable has its own shape, so a linked duplicate or an override needs its own data."""
    data: Any = cable.data
    if data.library or data.override_library or data.users > 1 + data.use_fake_user:
        copy = data.copy()
        if copy.override_library:
            copy.make_local()
        cable.data = copy


def repair(cable: Object, context: EvalContext) -> None:
    """Put right what Blender's own commands and scripts change without a callback."""
    if cable.override_library:
        library_overrides.follow_materials(cable)
    elif settings_of(cable).format_version < FORMAT_VERSION:
        # All else that format 2 adds is filled in by the update that follows.
        settings_of(cable).format_version = FORMAT_VERSION
    relink(cable, context)


def relink(cable: Object, context: EvalContext) -> list[drivers.Link]:
    """Make the cable's driver point at just what it depends on, and return those links."""
    settings = settings_of(cable)
    settings.tidy_anchors()
    wanted = source_of(settings).dependencies(cable) + conditions.dependencies(settings)
    wanted = [
        link._replace(path=drivers.IN_CIRCLE)
        if link.path == drivers.GEOMETRY and context.is_made_from(link.target, cable)
        else link
        for link in wanted
    ]
    drivers.connect(cable, wanted, keep_model=False)
    for link in wanted:
        needs = context.upstream_of(link.target, drivers.reads_shape(link.path))
        shapes_read.update(obj.session_uid for obj, is_shape in needs if is_shape)
    return wanted


def follow_far_anchors(cable: Object, matrix: Matrix, spans: Floats) -> Matrix:
    """Move the origin to the first anchor if that has gone far, and nothing else depends on it."""
    start, end = spans[table.START, 0].tolist(), spans[table.END, 0].tolist()
    distance = math.dist(start, matrix.translation[:])
    if distance < max(FAR_UNITS, FAR_CHORDS * math.dist(start, end)):
        return matrix
    drivers = cable.animation_data.drivers if cable.animation_data else ()
    keyed = any("location" in curve.data_path for curve in (*action_curves(cable), *drivers))
    locks: Any = cable.lock_location
    if keyed or cable.parent or cable.constraints or any(locks) or cable.children:
        return matrix
    moved = matrix.copy()
    moved.translation = start
    cable.location = moved.translation - cable.delta_location
    cable.matrix_world = cable.matrix_basis
    return cable.matrix_basis
