"""Repairs to a cable object that everyday work calls for: copying, overriding, moving far."""

import math
from typing import Any

from bpy.types import Object
from mathutils import Matrix

from ..solver.arrays import Floats
from ..styles.versions import action_curves
from . import links, table
from .cables import settings_of
from .physics import conditions
from .sources import source_of

# float32 points this far from their origin, in units and in chords, begin to look rough.
FAR_UNITS, FAR_CHORDS = 100, 30


def own_data(cable: Object) -> None:
    """Each cable has its own shape, so a linked duplicate or an override needs its own data."""
    data: Any = cable.data
    if data.library or data.override_library or data.users > 1 + data.use_fake_user:
        copy = data.copy()
        if copy.override_library:
            copy.make_local()
        cable.data = copy


def relink(cable: Object) -> list[links.Link]:
    settings = settings_of(cable)
    settings.number_anchors()
    wanted = _dependencies(cable)
    links.connect(cable, wanted, keep_model=False)
    return wanted


def mend_links(cable: Object) -> None:
    """Scripts can change the list of anchors, or clear the driver, without a callback."""
    if links.count(cable) != len(_dependencies(cable)):
        relink(cable)


def _dependencies(cable: Object) -> list[links.Link]:
    settings = settings_of(cable)
    return source_of(settings).dependencies(cable) + conditions.dependencies(settings)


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
