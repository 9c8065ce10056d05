"""Validate and measure the objects that the user has picked as parts of a cable's look."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from bpy.types import Collection, Mesh, Object
from mathutils import Euler, Matrix

from ...saved_format import STANDING_MODELS
from ...settings import Pick
from ...solver.arrays import Floats
from ...styles.style import GEOMETRY_TYPES, MODEL_TYPES, Picked, Piece, PieceStyle, Section
from ..data import mesh_arrays
from ..data.cable_settings import CableSettings
from ..data.context import EvalContext
from . import relatives, stance

# Euler rotations that take X, Y and Z to X. The first two keep Z up.
_AXIS_TO_X = ((0.0, 0.0, 0.0), (0.0, 0.0, -math.pi / 2), (0.0, math.pi / 2, 0.0))
# Matrices that take X, Y and Z to Z. The first two take the scene's up to Y.
_AXIS_TO_Z = np.array((np.eye(3)[[1, 2, 0]], ((1, 0, 0), (0, 0, 1), (0, -1, 0)), np.eye(3)))
_IN_CIRCLE = "is this cable, contains it, or is made from it in a circle. Pick another"


def are_as_drawn(settings: CableSettings) -> bool:
    """Return whether a cable takes its models without their children, and in their own axes.

    Files of formats 1 and 2 always do.
    """
    return settings.models_as_drawn or 0 < settings.format_version < STANDING_MODELS


class ScenePartReader:
    """A reader of one cable's picked links, profiles, poles and hung objects.

    A part that depends on that cable counts as not picked. `were_read` tells the caller whether a
    result depends on any part.
    """

    def __init__(self, settings: CableSettings, context: EvalContext) -> None:
        self._settings, self._context = settings, context
        self.were_read = False
        self._pieces: dict[tuple[Object, str], Piece | None] = {}

    @property
    def metre(self) -> float:
        """One metre in Blender units."""
        return 1 / self._context.metres_per_unit

    def below(self, root: Object | None) -> list[Object]:
        """List the descendants that are drawn along with a picked object."""
        if not self.usable(root) or root is None:
            return []
        if root.type != "EMPTY" and are_as_drawn(self._settings):
            return []
        return [each for each in relatives.below(root, self._context) if self.usable(each)]

    def picks(self, collection: Collection) -> list[Object | Collection]:
        """List the models in a collection, without the objects that come along with another."""
        taken = {each for root in collection.objects for each in self.below(root)}
        tops = set(relatives.picks(collection))
        alone = (
            each for each in collection.objects if each not in tops and relatives.is_shown(each)
        )
        return [*relatives.picks(collection), *(each for each in alone if each not in taken)]

    def width(self, part: Object | Collection) -> float:
        """Return a model's extent along the world's X, its origin included."""
        return float(np.ptp(np.append(self._corners(part)[:, 0], 0)))

    def size(self, part: Object | Collection | None) -> float:
        """Return the bounding radius about the origin of a model, or of a collection's largest."""
        if not (part and self.usable(part)):
            return 0
        models = self.picks(part) if isinstance(part, Collection) else [part]
        corners = np.vstack([np.zeros((1, 3)), *map(self._corners, models)])
        return float(np.linalg.norm(corners, axis=1).max())

    def box(self, part: Object | None) -> Floats:
        """Return the two corners of a model's bounding box about its origin, or zeros."""
        corners = self._corners(part) if part and self.usable(part) else ()
        return (
            np.array((np.min(corners, 0), np.max(corners, 0))) if len(corners) else np.zeros((2, 3))
        )

    def is_far_from_origin(self, root: Object, is_pole: bool = False) -> bool:
        """Return whether a model lies far from its origin, for its size.

        For a pole, which is upright, the height does not count.
        """
        if not len(corners := self._corners(root)[:, : 3 - is_pole]):
            return False
        low, high = corners.min(axis=0), corners.max(axis=0)
        return bool(
            np.linalg.norm(np.clip(0, low, high)) > (2 - is_pole) * np.linalg.norm(high - low) > 0
        )

    def _corners(self, part: Object | Collection) -> Floats:
        """Return the bounding box corners of a model's objects, in world axes about its origin."""
        if isinstance(part, Collection):
            members, origin = list(part.all_objects), np.array(part.instance_offset[:])
        else:
            members, origin = [part, *self.below(part)], self._matrix(part)[:3, 3]
        found = [np.empty((0, 3))]
        for member in members:
            matrix, own = self._matrix(member), found[0]
            if member.type in GEOMETRY_TYPES:
                own = np.array(self._context.evaluated(member).bound_box)
            elif member.instance_collection:
                own = self._corners(member.instance_collection)
            found.append(own @ matrix[:3, :3].T + (matrix[:3, 3] - origin))
        return np.concatenate(found)

    def usable(self, part: Picked | None) -> Picked | None:
        """Return a part, or None if it is the cable, contains it or depends on it."""
        if part is None:
            return None
        self.were_read = True
        members = part.all_objects if isinstance(part, Collection) else [part]
        cable = self._settings.cable
        return None if any(self._context.is_made_from(each, cable) for each in members) else part

    def piece(self, obj: Object | None, axis: str) -> Piece | None:
        """Measure a mesh along one of its axes. Return None if it has no length there."""
        if obj is None or obj.type not in MODEL_TYPES or not self.usable(obj):
            return None
        if (obj, axis) not in self._pieces:
            self._pieces[obj, axis] = self._measure(obj, axis)
        return self._pieces[obj, axis]

    def section(self, profile: Object | None) -> Section:
        """Lay a profile flat as it is seen in the scene, and centre it if it is off its origin."""
        profile = profile and self._outline_of(profile)
        if not (profile and profile.type in ("CURVE", "MESH") and self.usable(profile)):
            return Section(np.empty((0, 2)), {"Profile": None})
        points, rotation = self._points(profile)[0], self._rotation(profile)
        flat, offset = rotation.T, np.zeros(3)
        if len(points) and not are_as_drawn(self._settings):
            flat = _flattest(points, stance.corrections(self._matrix(profile)[:3, :3], rotation))
            low, high = (points @ flat.T).min(axis=0), (points @ flat.T).max(axis=0)
            if np.abs(np.clip(0, low, high)[:2]).max() > 1e-4 * (high - low).max():
                offset = -(low + high) / 2
        placing = {
            "Profile Rotation": _euler(flat @ rotation),
            "Profile Offset": tuple(offset.tolist()),
        }
        return Section((points @ flat.T + offset)[:, :2], {"Profile": profile, **placing})

    def triangles(self, part: Object | Collection | None) -> int:
        """Count the triangles of a model, with what it instances."""
        if isinstance(part, Collection):
            return sum(map(self.own_triangles, part.all_objects))
        return sum(map(self.own_triangles, (part, *self.below(part))))

    def own_triangles(self, part: Object | None) -> int:
        """Count the triangles of one object, without its children."""
        if part is None or not self.usable(part):
            return 0
        if part.type not in GEOMETRY_TYPES:
            return self.triangles(part.instance_collection) if part.instance_collection else 0
        with self._mesh(part) as mesh:
            return mesh_arrays.triangles(mesh) if mesh else 0

    def fault(self, setting: Pick[Object] | Pick[Collection]) -> str:
        """Return why the part that a setting picks cannot be used, or ""."""
        part = setting.read(self._settings)
        if part is None:
            is_lost = setting.name in self._settings.picked_parts.split()
            return f"The {setting.part} is missing. Pick another" * is_lost
        if not self.usable(part):
            cause = _IN_CIRCLE
        elif isinstance(part, Collection):
            cause = "is empty. Put a model in it" * (not part.all_objects)
        else:
            cause = self._fault_of(part, setting.types)
        return cause and f'The {setting.part} "{part.name}" {cause}'

    def _fault_of(self, obj: Object, types: tuple[str, ...]) -> str:
        if types and "EMPTY" not in types:
            obj = self._outline_of(obj)
        if types and obj.type not in types:
            return f"is not a {types[0].lower()}. Pick one that is"
        family = [obj, *self.below(obj)]
        if not any(map(relatives.is_shown, family)) and obj.type == "EMPTY":
            return "is empty, and so is all below it. Pick another"
        is_known = types and self._context.evaluated(obj).is_evaluated
        if any(each.modifiers for each in family) and not is_known:
            self._context.is_provisional = True
            return ""  # It may instance something, or is not known before the next evaluation.
        if types and "EMPTY" not in types:
            return self._fault_of_profile(obj)
        if all(each.type in GEOMETRY_TYPES for each in family) and not self.triangles(obj):
            return "is empty. Pick another"
        is_flat = types and not self.piece(obj, self._settings.view(PieceStyle).piece_axis)
        return "has no length along the chosen axis. Choose another axis" * bool(is_flat)

    def _outline_of(self, profile: Object) -> Object:
        """Return a profile's geometry, which an importer may have put under an empty."""
        below = self.below(profile) if profile.type == "EMPTY" else []
        return below[0] if len(below) == 1 else profile

    def _fault_of_profile(self, profile: Object) -> str:
        if len(points := self._points(profile)[0]) < 2:
            return "is empty. Pick another"
        sizes = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
        is_solid = profile.type == "MESH" and len(sizes) > 2 and sizes[2] > 1e-3 * sizes[0]
        return "is not a curve or a flat mesh. Pick a flat outline" * bool(is_solid)

    def _measure(self, obj: Object, axis: str) -> Piece | None:
        """Rotate a model so that `axis` lies along X, and return it as a piece to repeat."""
        found = [self._points(each, obj, with_faces=True) for each in (obj, *self.below(obj))]
        if not len(points := np.concatenate([each for each, _ in found])):
            return None
        rotation = self._rotation(obj)
        options = stance.corrections(self._matrix(obj)[:3, :3], rotation)
        options = [rotation.T] if are_as_drawn(self._settings) else options
        laid = [_lengthwise(points, each, axis) for each in options]
        # Keep its rotation in the scene, unless aligning it with the axes makes it 2% slimmer.
        radii = [_radius_about_x(points @ each.T) for each in laid]
        best = next(
            each for each, radius in zip(laid, radii, strict=True) if not radius > 1.02 * min(radii)
        )
        size = np.ptp(points := points @ best.T, axis=0)
        if not 1e-6 * size.max() < size[0] < math.inf:
            return None
        return Piece(obj, _euler(best @ rotation), points, any(has for _, has in found))

    def _points(
        self, obj: Object, root: Object | None = None, with_faces: bool = False
    ) -> tuple[Floats, bool]:
        """Return an object's vertices in world axes about `root`, and whether it has materials."""
        if obj.type not in GEOMETRY_TYPES:
            return np.empty((0, 3)), False
        with self._mesh(obj) as mesh:
            if not mesh or (with_faces and not mesh.polygons):
                return np.empty((0, 3)), False
            points, has_materials = mesh_arrays.positions(mesh), any(mesh.materials)
        matrix, origin = self._matrix(obj), self._matrix(root or obj)[:3, 3]
        return points @ matrix[:3, :3].T + (matrix[:3, 3] - origin), has_materials

    def _matrix(self, obj: Object) -> Floats:
        return np.array(self._context.matrix(obj), np.float64)

    def _rotation(self, obj: Object) -> Floats:
        """Return an object's rotation, as the Object Info node separates it from the scale."""
        return np.array(self._context.matrix(obj).decompose()[1].to_matrix(), np.float64)

    @contextmanager
    def _mesh(self, obj: Object) -> Iterator[Mesh | None]:
        """Yield an object's evaluated mesh, converting it for the time being if need be."""
        evaluated = self._context.evaluated(obj)
        self._context.is_provisional |= not evaluated.is_evaluated
        if isinstance(evaluated.data, Mesh) and obj.type == "MESH" and obj.mode == "OBJECT":
            yield evaluated.data
            return
        try:
            mesh = evaluated.to_mesh()
            if mesh is None and evaluated.is_evaluated:
                # A disabled curve has no geometry in the graph until a modifier reads it.
                self._context.is_provisional, evaluated = True, obj
                mesh = obj.to_mesh()
            yield mesh
        finally:
            evaluated.to_mesh_clear()


def _lengthwise(points: Floats, correction: Floats, axis: str) -> Floats:
    """Return `correction`, followed by the rotation that takes the chosen or longest axis to X."""
    size = np.ptp(points @ correction.T, axis=0)
    along = int((size >= 0.999 * size.max()).argmax()) if axis == "AUTO" else "XYZ".index(axis)
    return np.array(Euler(_AXIS_TO_X[along]).to_matrix()).round() @ correction


def _radius_about_x(points: Floats) -> float:
    """Return the greatest distance of the points from the line along X through their mean."""
    return float(np.hypot(*(points - points.mean(axis=0))[:, 1:].T).max())


def _flattest(points: Floats, corrections: list[Floats]) -> Floats:
    """Return a rotation that lays the points in the XY plane, if one of `corrections` allows it."""
    for correction in corrections:
        size = np.ptp(points @ correction.T, axis=0)
        if (is_thin := size <= 1e-3 * size.max()).any():
            return _AXIS_TO_Z[np.flatnonzero(is_thin)[-1]] @ correction
    return corrections[0]


def _euler(rotation: Floats) -> tuple[float, ...]:
    return Matrix(rotation.tolist()).to_euler()[:]
