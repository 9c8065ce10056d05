"""Finds the surface, cable or anchor under the pointer, and the anchor that would attach to it."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object
from mathutils import Matrix, Vector

from ...saved_format import DISTANCE
from ...solver import CatenaryError
from ...solver.arrays import Floats
from ..data import record
from ..data.cable_settings import settings_of
from ..data.cables import is_cable, is_readable
from ..data.context import IDENTITY, EvalContext, transform
from ..data.upstream import keeps_vertices
from ..edit import anchor_list
from ..edit.anchor_list import Anchor
from ..geometry import OUTPUTS
from ..sources import placed_poles, places, source_of
from .view import Pixel, View
from .window import present

# How near the pointer an anchor or a vertex must be for Ctrl to snap to it.
SNAP_PIXELS = 20
# How near the pointer a cable's centre line must be to be picked, however thin the cable is.
CABLE_PIXELS = 6
# The most surfaces that a ray goes through in search of one that can be picked.
_MAX_RAY_HITS = 32
# Where snapping casts rays: at the pointer, and in a ring, as it may be just beside the object.
_AROUND = [(0, 0), *((np.cos(turn), np.sin(turn)) for turn in np.arange(8) * np.pi / 4)]


class Spot(NamedTuple):
    """A world position that was picked, with the anchor that holds a cable there."""

    position: Floats
    anchor: Anchor | Object | Sequence[float]
    """The anchor, as `api.hang` takes it."""
    is_snapped: bool = False
    normal: Floats = np.zeros(3)

    def on_cable(self) -> tuple[Object, float] | None:
        """Return the cable that the spot is on, if any, and the place along it from 0 to 1."""
        anchor = self.anchor
        if isinstance(anchor, Anchor) and anchor.place is not None and is_cable(anchor.object):
            return anchor.object, anchor.place
        return None


class Hit(NamedTuple):
    """Where a ray meets a surface."""

    position: Floats
    obj: Object
    face: int
    matrix: Matrix
    normal: Vector
    """The surface's normal in world space, on the side that faces the viewer."""


class CableHit(NamedTuple):
    """A point on a cable's centre line that was picked."""

    cable: Object
    place: float
    """How far along the cable it is, from 0 at its start to 1 at its end."""
    position: Floats


class CablePicker:
    """Picks cables in screen space, since a ray would miss one that is thinner than a pixel."""

    def __init__(self, cables: Iterable[Object], context: EvalContext) -> None:
        self._lines = {each: found for each in cables if len(found := _lines_of(each, context))}
        self._seen: tuple[bytes, dict[Object, Floats]] = b"", {}

    def under(self, view: View, pixel: Pixel, ui_scale: float = 1) -> CableHit | None:
        """Return the place on a cable that is nearest a pixel, if any is in reach."""
        if self._seen[0] != (key := view.matrix.tobytes()):
            self._seen = key, {each: view.project(lines) for each, lines in self._lines.items()}
        found = []
        for cable, pixels in self._seen[1].items():
            apart, row, along = _nearest_segment(pixels - pixel)
            if np.isfinite(apart):
                place = self._hit(cable, row, along, view, pixel)
                off_line = np.linalg.norm(view.at_depth_of(place.position, pixel) - place.position)
                if apart <= CABLE_PIXELS * ui_scale or off_line <= settings_of(cable).radius:
                    found.append((apart, place))
        return min(found, key=lambda pair: pair[0])[1] if found else None

    def _hit(self, cable: Object, row: int, segment: int, view: View, pixel: Pixel) -> CableHit:
        """Return the point of a segment that is nearest the ray through a pixel."""
        line, last = self._lines[cable][row], record.read(cable)
        (origin, ray), start = view.ray(pixel), line[segment]
        way = line[segment + 1] - start
        across = way - ray * (way @ ray)
        share = np.clip((origin - start) @ across / max(across @ across, 1e-300), 0, 1)
        steps = np.linalg.norm(np.diff(line, axis=0), axis=1)
        walked = (steps[:segment].sum() + share * steps[segment]) / max(steps.sum(), 1e-300)
        # The very end of a span would read as the start of the next.
        place = (row // last.strands + min(walked, 1 - 2e-7 * last.spans)) / last.spans
        return CableHit(cable, float(place), start + share * way)


def _lines_of(cable: Object, context: EvalContext) -> Floats:
    """Return a cable's drawn centre lines as (lines, points, 3) in the world, if it is valid."""
    last, output = record.read(cable), OUTPUTS[cable.type]
    if last.problem or not last.counts or output.size(cable.data) != tuple(last.size):
        return np.empty((0, 0, 3))
    points = output.read(cable.data)[: last.lines * last.points]
    return transform(context.matrix(cable), points).reshape(last.lines, last.points, 3)


def _nearest_segment(lines: Floats) -> tuple[float, int, int]:
    """Find the segment of (lines, points, 2) nearest the origin: (distance, line, segment)."""
    with np.errstate(invalid="ignore"):  # Points behind the eye are infinite.
        starts, ways = lines[:, :-1], np.diff(lines, axis=1)
        shares = -(starts * ways).sum(axis=2) / np.maximum((ways * ways).sum(axis=2), 1e-12)
        apart = np.linalg.norm(starts + shares.clip(0, 1)[..., None] * ways, axis=2)
    apart[np.isnan(apart)] = np.inf
    row, segment = divmod(int(apart.argmin()), apart.shape[1])
    return float(apart[row, segment]), row, segment


class Picker:
    """Picks among the objects that a viewport shows, but for those that `ignores` is true of.

    It caches what it reads of the scene, so one serves a single gesture.
    """

    def __init__(
        self,
        context: EvalContext,
        viewport: Any = None,
        ignores: Callable[[Object], bool] = lambda _: False,
    ) -> None:
        self.context, self.viewport, self._ignores = context, viewport, ignores
        self._anchors: list[Spot] | None = None
        self._instancers: dict[tuple[Object, object], Object] | None = None

    def aim(
        self, view: View, pixel: Pixel, snap: bool, scale: float = 1, also: Sequence[Spot] = ()
    ) -> Spot | None:
        """Return the spot for a click: what it snaps to, or else a cable, or else a surface.

        `scale` is the interface's scale, and `also` holds more spots to snap to.
        """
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
        return CablePicker(filter(is_readable, self._shown()), self.context)

    def _shown(self) -> list[Object]:
        objects = present(present(self.context.depsgraph).view_layer).objects
        visible = (obj for obj in objects if obj.visible_get(viewport=self.viewport))
        return [obj for obj in visible if not self._ignores(obj)]

    def on_surface(self, view: View, pixel: Pixel) -> Spot | None:
        """Find the spot on the surface under a pixel."""
        hit = self._cast(view, pixel)
        return hit and Spot(
            hit.position, self._anchor_at(hit, hit.position), normal=np.array(hit.normal)
        )

    def snapped(self, view: View, pixel: Pixel, also: list[Spot], scale: float = 1) -> Spot | None:
        """Find an anchor in reach, or else the nearest corner of a face in reach."""
        reach = SNAP_PIXELS * scale
        anchors = also + self._existing_anchors()
        if anchors and (found := _nearest_spot(anchors, view, pixel))[1] <= reach:
            return found[0]
        hits = [self._cast(view, np.add(pixel, np.multiply(way, reach / 2))) for way in _AROUND]
        corners = [spot for hit in hits if hit for spot in self._corners(hit)]
        return _nearest_spot(corners, view, pixel)[0] if corners else None

    def _cast(self, view: View, pixel: Pixel) -> Hit | None:
        """Return the first visible, solid surface under a pixel, looking through cables."""
        origin, direction = (Vector(part.tolist()) for part in view.ray(pixel))
        for _ in range(_MAX_RAY_HITS):
            found, place, normal, face, obj, matrix = self.context.scene.ray_cast(
                self.context.depsgraph, origin, direction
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
        """Return whether a hit is on a cable itself, and not on one of the poles that it makes."""
        if not (is_readable(hit.obj) and source_of(settings_of(hit.obj)).instanced_pole()):
            return is_cable(hit.obj)
        if hit.matrix != self.context.matrix(hit.obj):
            return False  # An instance.
        mesh = self.context.evaluated(hit.obj).data
        along = mesh.attributes.get(DISTANCE)  # This is 0 on a pole's vertices.
        return bool(along) and any(along.data[at].value for at in mesh.polygons[hit.face].vertices)

    def _holder(self, hit: Hit) -> Object:
        """Return the object that was hit, or for an instance the object that instances it."""
        own = self.context.evaluated(hit.obj)
        if is_cable(hit.obj) or (own.visible_get() and own.matrix_world == hit.matrix):
            return hit.obj
        if self._instancers is None:
            depsgraph: Any = self.context.depsgraph
            self._instancers = {
                (each.object.original, each.matrix_world.copy().freeze()): each.parent.original
                for each in depsgraph.object_instances
                if each.is_instance
            }
        return self._instancers.get((hit.obj, hit.matrix.copy().freeze()), hit.obj)

    def _anchor_at(self, hit: Hit, position: Floats) -> Anchor:
        """Return an anchor at a world position that moves with the object or the pole hit."""
        holder = self._holder(hit)
        if placed_poles.has_poles(holder):
            poles = placed_poles.transforms(holder, self.context)[0]
            number = int(np.linalg.norm((poles[:, :3, 3] - position)[:, :2], axis=1).argmin())
            offset = transform(np.linalg.inv(poles[number]), position).tolist()
            normal = _normal(hit, Matrix(poles[number].tolist()))
            return Anchor(holder, pole=number, offset=offset, normal=normal)
        if is_cable(holder):
            return Anchor(tuple(position), normal=_normal(hit, IDENTITY))
        matrix = self.context.matrix(holder)
        offset = matrix.inverted_safe() @ Vector(tuple(position))
        return Anchor(holder, offset=offset[:], normal=_normal(hit, matrix))

    def _corners(self, hit: Hit) -> list[Spot]:
        """Return a spot for each vertex of the face that was hit."""
        mesh = self.context.evaluated(hit.obj).data
        if hit.obj.type != "MESH" or is_cable(hit.obj) or not 0 <= hit.face < len(mesh.polygons):
            return []
        by_index = self._holder(hit) == hit.obj and keeps_vertices(hit.obj)
        spots = []
        for index in mesh.polygons[hit.face].vertices[:]:
            place = transform(hit.matrix, np.array(mesh.vertices[index].co, np.float64))
            on_vertex = Anchor(hit.obj, vertex=index, normal=_normal(hit, hit.matrix))
            anchor = on_vertex if by_index else self._anchor_at(hit, place)
            spots.append(Spot(place, anchor, is_snapped=True))
        return spots

    def _existing_anchors(self) -> list[Spot]:
        if self._anchors is None:
            self._anchors = [spot for obj in self._shown() for spot in self._anchors_of(obj)]
        return self._anchors

    def _anchors_of(self, obj: Object) -> list[Spot]:
        """Return the spots to snap to on an object: an empty's origin, or a cable's anchors."""
        if obj.type == "EMPTY" and obj.instance_type == "NONE":
            return [Spot(np.array(self.context.matrix(obj).translation, np.float64), obj, True)]
        if not is_cable(obj) or not source_of(settings_of(obj)).takes_any_anchor:
            return []
        spots = []
        for entry in settings_of(obj).anchors:
            if entry.object and self._ignores(entry.object):
                continue
            try:
                place = places.position(obj, entry, self.context)
            except CatenaryError:
                continue
            spots.append(Spot(np.array(place), anchor_list.as_given(entry), is_snapped=True))
        return spots


def _normal(hit: Hit, space: Matrix) -> tuple[float, ...] | None:
    """Return a hit's normal in the local space of a matrix, or None if that is degenerate."""
    normal = (space.to_3x3().transposed() @ hit.normal).normalized()
    return normal[:] if normal.length > 0 else None


def _nearest_spot(spots: list[Spot], view: View, pixel: Pixel) -> tuple[Spot, float]:
    """Return the spot that is nearest a pixel on screen, and its distance in pixels."""
    offsets = view.project(np.array([spot.position for spot in spots])) - pixel
    distances = np.hypot(*offsets.T)
    return spots[int(distances.argmin())]._replace(is_snapped=True), float(distances.min())
