"""The user's objects that a look is made from: whether they will do, and their size."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from bpy.types import Collection, Curve, Mesh, Object
from mathutils import Euler

from ...settings import Pick
from ...solver.arrays import Floats
from ...styles.style import GEOMETRY_TYPES, Part, Piece, PieceStyle
from ..data import mesh_arrays
from ..data.cable_settings import CableSettings
from ..data.context import EvalContext

# Each lays an axis along X. The first two keep Z up.
_TURNS = ((0.0, 0.0, 0.0), (0.0, 0.0, -math.pi / 2), (0.0, math.pi / 2, 0.0))
_IN_CIRCLE = "is this cable, contains it, or is made from it in a circle"


class Parts:
    """Reads parts for one cable. One that is made from that cable counts as not picked."""

    def __init__(self, settings: CableSettings, context: EvalContext) -> None:
        self._settings, self._context = settings, context
        self.were_read = False
        self._pieces: dict[tuple[Object, str], Piece | None] = {}

    @property
    def metre(self) -> float:
        """In Blender units."""
        return 1 / self._context.metres_per_unit

    def width(self, part: Object | Collection) -> float:
        """Return how far an object or a collection reaches along X, as it is turned and scaled."""
        reach = np.concatenate([np.zeros(1), *self._along_x(part, isinstance(part, Object))])
        return float(np.ptp(reach))

    def _along_x(self, part: Object | Collection, is_at_origin: bool = False) -> Iterator[Floats]:
        if isinstance(part, Collection):
            for member in part.all_objects:
                yield from self._along_x(member)
            return
        row = np.array(self._context.matrix(part))[0] * (1, 1, 1, not is_at_origin)
        corners = np.array(self._context.evaluated(part).bound_box)
        yield corners @ row[:3] + row[3]
        if part.instance_collection:
            for inner in self._along_x(part.instance_collection):
                yield inner * np.linalg.norm(row[:3]) + row[3]

    def usable(self, part: Part | None) -> Part | None:
        """Return a part, unless it is the cable, contains it or is made from it."""
        if part is None:
            return None
        self.were_read = True
        members = part.all_objects if isinstance(part, Collection) else [part]
        cable = self._settings.cable
        return None if any(self._context.is_made_from(each, cable) for each in members) else part

    def piece(self, obj: Object | None, axis: str) -> Piece | None:
        """Measure a mesh along one of its axes. Return None if it has no length there."""
        if obj is None or obj.type not in GEOMETRY_TYPES or not self.usable(obj):
            return None
        if (obj, axis) not in self._pieces:
            self._pieces[obj, axis] = self._measure(obj, axis)
        return self._pieces[obj, axis]

    def outline(self, curve: Object | None) -> Floats:
        """Return the (points, 2) of a profile, at its object's scale."""
        if curve is None or not isinstance(curve.data, Curve) or not self.usable(curve):
            return np.empty((0, 2))
        with self._mesh(curve) as mesh:
            points = mesh_arrays.positions(mesh) if mesh else np.empty((0, 3))
        return (points * np.array(self._context.matrix(curve).to_scale()))[:, :2]

    def triangles(self, part: Object | Collection | None) -> int:
        """Count the triangles of an object or a collection, with what they instance."""
        if isinstance(part, Collection):
            return sum(map(self.triangles, part.all_objects))
        if part is None or not self.usable(part):
            return 0
        if part.type not in GEOMETRY_TYPES:
            return self.triangles(part.instance_collection)
        with self._mesh(part) as mesh:
            return mesh_arrays.triangles(mesh) if mesh else 0

    def fault(self, setting: Pick[Object] | Pick[Collection]) -> str:
        """Say why what is picked will not do, if it will not."""
        part = setting.read(self._settings)
        if part is None:
            is_lost = setting.name in self._settings.picked_parts.split()
            return f"The {setting.part} is missing. Pick another" * is_lost
        if not self.usable(part):
            cause = _IN_CIRCLE
        elif isinstance(part, Collection):
            cause = "is empty" * (not part.all_objects)
        else:
            cause = self._fault_of(part, setting.types)
        return cause and f'The {setting.part} "{part.name}" {cause}'

    def _fault_of(self, obj: Object, types: tuple[str, ...]) -> str:
        if types and obj.type not in types:
            return f"is not a {types[0].lower()}"
        if obj.type == "EMPTY" and not obj.instance_collection:
            return "is empty. To hang its children, put them in a collection"
        if obj.modifiers and not (types and self._context.evaluated(obj).is_evaluated):
            self._context.is_provisional = True
            return ""  # It may instance something, or is not known before the next evaluation.
        if types == ("CURVE",):
            return "is empty" * (len(self.outline(obj)) < 2)
        if obj.type in GEOMETRY_TYPES and not self.triangles(obj):
            return "is empty"
        is_flat = types and not self.piece(obj, self._settings.view(PieceStyle).piece_axis)
        return "has no length along the chosen axis" * bool(is_flat)

    def _measure(self, obj: Object, axis: str) -> Piece | None:
        with self._mesh(obj) as mesh:
            if not (mesh and mesh.polygons):
                return None
            points, has_materials = mesh_arrays.positions(mesh), any(mesh.materials)
        points = points * np.array(self._context.matrix(obj).to_scale())
        size = np.ptp(points, axis=0)
        along = int((size >= 0.999 * size.max()).argmax()) if axis == "AUTO" else "XYZ".index(axis)
        if not 1e-6 * size.max() < size[along] < math.inf:
            return None
        turn = np.array(Euler(_TURNS[along]).to_matrix()).round()
        return Piece(obj, _TURNS[along], points @ turn.T, has_materials)

    @contextmanager
    def _mesh(self, obj: Object) -> Iterator[Mesh | None]:
        evaluated = self._context.evaluated(obj)
        self._context.is_provisional |= not evaluated.is_evaluated
        if isinstance(evaluated.data, Mesh) and obj.type == "MESH" and obj.mode == "OBJECT":
            yield evaluated.data
            return
        try:
            yield evaluated.to_mesh()
        finally:
            evaluated.to_mesh_clear()
