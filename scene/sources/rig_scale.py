"""Scale With: a fixed length that follows the scale of another object, the rig.

Applying the rig's scale (Ctrl+A) calls no handler of its own. It shows as a change of scale that
leaves the rig's size in the world as it was. So does its undo, which may keep what we stored since.
"""

import math

import numpy as np
from bpy.types import Armature, Curve, Mesh, Object

from ...solver import CatenaryError
from ..data import mesh_arrays
from ..data.cable_settings import CableSettings
from ..data.cables import is_cable
from ..data.context import EvalContext
from ..data.drivers import Link
from .guide_curves import spline_line
from .source import usable

# The size counts as unchanged while it changes by less than this share of the change in scale.
SIZE_TOLERANCE = 0.01


def growth(settings: CableSettings, context: EvalContext) -> float:
    """Return the factor by which the rig has grown since it was picked, or 1 with no rig."""
    if not settings.scale_object:
        return 1
    scale = _scale(settings, context)
    return scale / (settings.scale_reference or scale)


def prepare(settings: CableSettings, context: EvalContext) -> None:
    """Store the rig's growth and size after an edit, and make up for a scale that was applied."""
    if not (rig := settings.scale_object):
        return
    scale, size = _scale(settings, context), float(np.float32(_world_size(rig, context)))
    if not settings.scale_reference:
        settings.scale_reference = scale
    elif size and settings.scale_size:
        change = growth(settings, context) / settings.scale_growth
        if abs(math.log(size / settings.scale_size)) < SIZE_TOLERANCE * abs(math.log(change)):
            _cancel_change(settings, change)
    if (grown := float(np.float32(growth(settings, context)))) != settings.scale_growth:
        settings.scale_growth = grown
    if size != settings.scale_size:
        settings.scale_size = size


def links(settings: CableSettings) -> list[Link]:
    """List what the growth depends on."""
    return [Link("scale", settings.scale_object)] if settings.scale_object else []


def _cancel_change(settings: CableSettings, change: float) -> None:
    """Keep the length, and the anchors' offsets on the rig, though its scale has changed."""
    if math.isclose(change, 1, rel_tol=1e-6):  # It is only the rounding of what was stored.
        return
    settings.scale_reference *= change
    for anchor in settings.anchors:
        if anchor.object == settings.scale_object and anchor.kind in ("OBJECT", "BONE", "VERTEX"):
            anchor.offset = np.divide(anchor.offset, change).tolist()


def _scale(settings: CableSettings, context: EvalContext) -> float:
    """Return the geometric mean of the rig's scale in the world, in float32 as it is stored."""
    rig = usable(settings.cable, settings.scale_object, "object to scale with", context)
    scale = abs(math.prod(context.matrix(rig).to_scale()[:])) ** (1 / 3)
    if not 0 < scale < math.inf:
        raise CatenaryError(f'"{rig.name}" has a scale of zero. Scale it up, or clear Scale With')
    return float(np.float32(scale))


def _world_size(obj: Object, context: EvalContext) -> float:
    """Return a length in the world that scaling an object changes, and applying that does not.

    It is the spread of its undeformed points, or with none, the sum of its children's sizes.
    """
    data, matrix = obj.data, context.matrix(obj)
    if isinstance(data, Armature):
        points = [end[:] for bone in data.bones for end in (bone.head_local, bone.tail_local)]
    elif isinstance(data, Mesh):
        points = mesh_arrays.positions(data)
    elif isinstance(data, Curve) and data.splines:
        points = np.concatenate([spline_line(spline, 1) for spline in data.splines])
    else:
        points = [corner[:] for corner in context.evaluated(obj).bound_box] if data else []
    placed = np.reshape(points, (-1, 3)) @ np.array(matrix.to_3x3(), float).T
    if len(placed) and (spread := math.sqrt(placed.var(axis=0).sum())):
        return spread
    children = (each for each in context.descendants(obj) if each.parent == obj)
    below = sum(_world_size(each, context) for each in children if not is_cable(each))
    return below or obj.empty_display_size * max(map(abs, matrix.to_scale()[:]))
