"""The user's objects that a look is made from: whether they will do, and their size."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Collection, Object
from mathutils import Euler, Vector

from ..data import mesh_arrays, upstream
from ..data.cables import settings_of
from ..data.context import EvalContext
from ..data.look_definitions import GEOMETRY_TYPES, OBJECT_TYPES

WORDS = {
    "profile": "profile",
    "link": "link object",
    "custom_mesh": "custom mesh",
    "hung_object": "hung object",
    "hung_collection": "hung collection",
    "end_piece": "end piece",
}
_OF_STYLE = {"TUBE": "profile", "ARCH": "profile", "CHAIN": "link", "CUSTOM": "custom_mesh"}
# Each lays an axis along X. The first two keep Z up.
_TURNS = ((0.0, 0.0, 0.0), (0.0, 0.0, -math.pi / 2), (0.0, math.pi / 2, 0.0))


class Piece(NamedTuple):
    """A mesh at its object's scale, once it is turned to lie along X."""

    rotation: tuple[float, ...]
    centre: tuple[float, ...]
    size: tuple[float, ...]
    vertices: int
    has_materials: bool


def in_use(settings: Any) -> list[str]:
    """The settings for parts that the present look reads."""
    of_style = _OF_STYLE.get(settings.style)
    hung = {"OBJECT": "hung_object", "COLLECTION": "hung_collection"}.get(settings.hung)
    return [name for name in (of_style, hung, "end_piece") if name]


def picked(cable: Object, setting: str) -> Any:
    """What is picked, unless it is the cable or holds it."""
    obj = getattr(settings_of(cable), setting)
    return None if obj is None or holds(obj, cable) else obj


def remember(settings: Any, setting: str) -> None:
    """Note whether a field was filled or cleared. Deleting an object clears it with no callback."""
    others = [name for name in settings.picked_parts.split() if name != setting]
    settings.picked_parts = " ".join(others + [setting] * bool(getattr(settings, setting)))


def fault(cable: Object, setting: str, context: EvalContext) -> str:
    settings, word = settings_of(cable), WORDS[setting]
    obj = getattr(settings, setting)
    if obj is None:
        is_lost = setting in settings.picked_parts.split()
        return f"The {word} is missing. Pick another" if is_lost else ""
    if holds(obj, cable):
        return f'The {word} "{obj.name}" is this cable, contains it, or is made from it in a circle'
    if isinstance(obj, Collection):
        return "" if obj.all_objects else f'The {word} "{obj.name}" is empty'
    if obj.type not in OBJECT_TYPES.get(setting, (obj.type,)):
        return f'The {word} "{obj.name}" is not a {"curve" if setting == "profile" else "mesh"}'
    if obj.modifiers and not context.evaluated(obj).is_evaluated:
        return ""  # Not known before the next evaluation.
    if _is_empty(obj, setting, context):
        advice = ". To hang its children, put them in a collection" * (obj.type == "EMPTY")
        return f'The {word} "{obj.name}" is empty{advice}'
    if setting in ("link", "custom_mesh") and not piece(obj, settings.piece_axis, context):
        return f'The {word} "{obj.name}" has no length along the chosen axis'
    return ""


def piece(obj: Object | None, axis: str, context: EvalContext) -> Piece | None:
    if obj is None or obj.type not in GEOMETRY_TYPES:
        return None
    with _mesh(obj, context) as mesh:
        if not (mesh and mesh.polygons):
            return None
        points = mesh_arrays.positions(mesh)
        has_materials = any(mesh.materials)
    scale = np.array(context.matrix(obj).to_scale())
    low, high = points.min(axis=0) * scale, points.max(axis=0) * scale
    size = np.abs(high - low)
    along = int((size >= 0.999 * size.max()).argmax()) if axis == "AUTO" else "XYZ".index(axis)
    if not 1e-6 * size.max() < size[along] < math.inf:
        return None
    turn = Euler(_TURNS[along]).to_matrix()
    centre, size = (turn @ Vector(vector.tolist()) for vector in ((low + high) / 2, size))
    return Piece(_TURNS[along], centre[:], tuple(map(abs, size[:])), len(points), has_materials)


def profile_points(curve: Object) -> int:
    """As many as Blender evaluates, or a few more where a Bézier curve runs straight."""
    data: Any = curve.data
    return sum(
        spline.point_count_u * (1 if spline.type == "POLY" else spline.resolution_u)
        for spline in (data.splines if curve.type == "CURVE" else ())
    )


def triangles(obj: Object | Collection | None, context: EvalContext, depth: int = 8) -> int:
    if obj is None or not depth:
        return 0
    if isinstance(obj, Collection):
        return sum(triangles(member, context, depth - 1) for member in obj.all_objects)
    if obj.type not in GEOMETRY_TYPES:
        return triangles(obj.instance_collection, context, depth - 1)
    with _mesh(obj, context) as mesh:
        return triangles_of(mesh) if mesh else 0


def triangles_of(mesh: Any) -> int:
    return len(mesh.loops) - 2 * len(mesh.polygons)


def is_generated(part: Object | None) -> bool:
    """What an object generates vanishes from its instances when it is hidden, so that is copied."""
    if part is None:
        return False
    has_nodes = any(modifier.type == "NODES" for modifier in part.modifiers)
    return has_nodes or part.type in ("CURVE", "SURFACE", "FONT") or bool(part.instance_collection)


def _is_empty(obj: Object, setting: str, context: EvalContext) -> bool:
    if setting == "profile":
        return profile_points(obj) < 2
    if obj.type == "EMPTY":
        return not obj.instance_collection
    may_instance = setting not in OBJECT_TYPES and obj.modifiers
    return obj.type in GEOMETRY_TYPES and not may_instance and not triangles(obj, context)


def holds(obj: Any, cable: Object) -> bool:
    """Whether an object or collection is the cable, contains it, or is made from it."""
    members = obj.all_objects if isinstance(obj, Collection) else (obj,)
    return any((cable, True) in upstream.walk(upstream.Need(each, True)) for each in members)


@contextmanager
def _mesh(obj: Object, context: EvalContext) -> Iterator[Any]:
    evaluated = context.evaluated(obj)
    if obj.type == "MESH" and obj.mode == "OBJECT":
        yield evaluated.data
        return
    try:
        yield evaluated.to_mesh()
    finally:
        evaluated.to_mesh_clear()
