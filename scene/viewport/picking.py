"""Finds what is under the pointer, as an anchor that sticks to it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object
from mathutils import Matrix, Vector

from ...saved_format import DISTANCE
from ...solver import CatenaryError
from ...solver.arrays import Floats
from ..data.cable_settings import settings_of
from ..data.cables import is_cable, is_readable
from ..data.context import IDENTITY, EvalContext, transform
from ..data.deformers import keeps_vertices
from ..edit import anchor_list
from ..edit.anchor_list import Anchor
from ..sources import places, source_of, standing
from .cable_picking import CablePicker
from .view import Pixel, View
from .window import present

SNAP_PIXELS = 20
_MOST_SKIPPED = 32
# The pointer first, then a ring around it: half of what is near a corner is beside the object.
_AROUND = [(0, 0), *((np.cos(turn), np.sin(turn)) for turn in np.arange(8) * np.pi / 4)]


class Spot(NamedTuple):
    position: Floats
    anchor: Anchor | Object | Sequence[float]
    """As `api.hang` takes it."""
    is_snapped: bool = False
    normal: Floats = np.zeros(3)


class Hit(NamedTuple):
    position: Floats
    obj: Object
    face: int
    matrix: Matrix
    normal: Vector
    """In world space, on the side that is seen."""


class Picker:
    def __init__(
        self,
        context: EvalContext,
        viewport: Any = None,
        ignores: Callable[[Object], bool] = lambda _: False,
    ) -> None:
        self.world, self.viewport, self._ignores = context, viewport, ignores
        self._anchors: list[Spot] | None = None
        self._instancers: dict[tuple[Object, object], Object] | None = None

    def aim(
        self, view: View, pixel: Pixel, snap: bool, scale: float = 1, also: Sequence[Spot] = ()
    ) -> Spot | None:
        """Find what a click would hang from: what it snaps to, a cable, or else a surface."""
        if snap and (found := self.snapped(view, pixel, list(also), scale)):
            return found
        surface = self.on_surface(view, pixel)
        if not (near := self._cables.under(view, pixel, scale)):
            return surface
        radius = settings_of(near.cable).radius
        if surface and (near.position - surface.position) @ view.forward > 2 * radius:
            return surface
        return Spot(near.position, Anchor(near.cable, place=near.place), is_snapped=True)

    @cached_property
    def _cables(self) -> CablePicker:
        return CablePicker(filter(is_readable, self._shown()), self.world)

    def _shown(self) -> list[Object]:
        objects = present(present(self.world.depsgraph).view_layer).objects
        visible = (obj for obj in objects if obj.visible_get(viewport=self.viewport))
        return [obj for obj in visible if not self._ignores(obj)]

    def on_surface(self, view: View, pixel: Pixel) -> Spot | None:
        """Find the spot on the surface under a pixel."""
        hit = self._cast(view, pixel)
        return hit and Spot(
            hit.position, self._stuck(hit, hit.position), normal=np.array(hit.normal)
        )

    def snapped(self, view: View, pixel: Pixel, also: list[Spot], scale: float = 1) -> Spot | None:
        """Find an anchor in reach, or else the nearest corner of a face in reach."""
        reach = SNAP_PIXELS * scale
        anchors = also + self._existing_anchors()
        if anchors and (found := _nearest(anchors, view, pixel))[1] <= reach:
            return found[0]
        hits = [self._cast(view, np.add(pixel, np.multiply(way, reach / 2))) for way in _AROUND]
        corners = [spot for hit in hits if hit for spot in self._corners(hit)]
        return _nearest(corners, view, pixel)[0] if corners else None

    def _cast(self, view: View, pixel: Pixel) -> Hit | None:
        origin, direction = (Vector(part.tolist()) for part in view.ray(pixel))
        for _ in range(_MOST_SKIPPED):
            found, place, normal, face, obj, matrix = self.world.scene.ray_cast(
                self.world.depsgraph, origin, direction
            )
            if not found:
                break
            normal = -normal if normal.dot(direction) > 0 else normal
            hit = Hit(np.array(place, np.float64), obj.original, face, matrix, normal)
            holder = self._holder(hit)
            is_solid = holder.display_type not in ("BOUNDS", "WIRE")
            is_seen = is_solid and holder.visible_get(viewport=self.viewport)
            is_seen = is_seen and not self._ignores(holder)
            if is_seen and not (hit.obj == holder and self._is_looked_through(hit)):
                return hit
            origin = place + direction * (1e-4 * max(place.length, 1))
        return None

    def _is_looked_through(self, hit: Hit) -> bool:
        """Whether a ray goes on: it passes a cable, but stops at its poles."""
        if not (is_readable(hit.obj) and source_of(settings_of(hit.obj)).instanced_pole()):
            return is_cable(hit.obj)
        if hit.matrix != self.world.matrix(hit.obj):
            return False  # An instance.
        mesh = self.world.evaluated(hit.obj).data
        along = mesh.attributes.get(DISTANCE)  # A pole is at no distance along a span.
        return bool(along) and any(along.data[at].value for at in mesh.polygons[hit.face].vertices)

    def _holder(self, hit: Hit) -> Object:
        """For an instance, the object that makes it."""
        own = self.world.evaluated(hit.obj)
        if is_cable(hit.obj) or (own.visible_get() and own.matrix_world == hit.matrix):
            return hit.obj
        if self._instancers is None:
            depsgraph: Any = self.world.depsgraph
            self._instancers = {
                (each.object.original, each.matrix_world.copy().freeze()): each.parent.original
                for each in depsgraph.object_instances
                if each.is_instance
            }
        return self._instancers.get((hit.obj, hit.matrix.copy().freeze()), hit.obj)

    def _stuck(self, hit: Hit, position: Floats) -> Anchor:
        holder = self._holder(hit)
        if standing.has_poles(holder):
            poles = standing.frames(holder, self.world)[0]
            number = int(np.linalg.norm((poles[:, :3, 3] - position)[:, :2], axis=1).argmin())
            offset = transform(np.linalg.inv(poles[number]), position).tolist()
            normal = _normal(hit, Matrix(poles[number].tolist()))
            return Anchor(holder, pole=number, offset=offset, normal=normal)
        if is_cable(holder):
            return Anchor(tuple(position), normal=_normal(hit, IDENTITY))
        matrix = self.world.matrix(holder)
        offset = matrix.inverted_safe() @ Vector(tuple(position))
        return Anchor(holder, offset=offset[:], normal=_normal(hit, matrix))

    def _corners(self, hit: Hit) -> list[Spot]:
        mesh = self.world.evaluated(hit.obj).data
        if hit.obj.type != "MESH" or is_cable(hit.obj) or not 0 <= hit.face < len(mesh.polygons):
            return []
        by_index = self._holder(hit) == hit.obj and keeps_vertices(hit.obj)
        spots = []
        for index in mesh.polygons[hit.face].vertices[:]:
            place = transform(hit.matrix, np.array(mesh.vertices[index].co, np.float64))
            on_vertex = Anchor(hit.obj, vertex=index, normal=_normal(hit, hit.matrix))
            anchor = on_vertex if by_index else self._stuck(hit, place)
            spots.append(Spot(place, anchor, is_snapped=True))
        return spots

    def _existing_anchors(self) -> list[Spot]:
        if self._anchors is None:
            self._anchors = [spot for obj in self._shown() for spot in self._anchors_of(obj)]
        return self._anchors

    def _anchors_of(self, obj: Object) -> list[Spot]:
        if obj.type == "EMPTY" and obj.instance_type == "NONE":
            return [Spot(np.array(self.world.matrix(obj).translation, np.float64), obj, True)]
        if not is_cable(obj) or not source_of(settings_of(obj)).takes_new_empties:
            return []
        spots = []
        for entry in settings_of(obj).anchors:
            if entry.object and self._ignores(entry.object):
                continue
            try:
                place = places.position(obj, entry, self.world)
            except CatenaryError:
                continue
            spots.append(Spot(np.array(place), anchor_list.as_given(entry), is_snapped=True))
        return spots


def _normal(hit: Hit, space: Matrix) -> tuple[float, ...] | None:
    normal = (space.to_3x3().transposed() @ hit.normal).normalized()
    return normal[:] if normal.length > 0 else None


def _nearest(spots: list[Spot], view: View, pixel: Pixel) -> tuple[Spot, float]:
    offsets = view.project(np.array([spot.position for spot in spots])) - pixel
    distances = np.hypot(*offsets.T)
    return spots[int(distances.argmin())]._replace(is_snapped=True), float(distances.min())
