"""The centre line as a curve, with one Bézier spline for each span."""

from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np
from bpy.types import Curve, Object

from ...saved_format import RADIUS_SCALE, SLOT, VARIED_RADIUS
from ...solver.arrays import Floats
from ...solver.solution import Solution
from ..data import mesh_arrays
from . import data_transfer
from .centre_line import CentreLine

LAYERS = ("co", "handle_left", "handle_right")
_USER_POINT_PROPERTIES = ("radius", "tilt", "weight_softbody")
RESOLUTION = 4  # Evaluated points a Bézier segment. The segments are short already.


def new_data(name: str) -> Curve:
    """Make an empty 3D curve."""
    data = bpy.data.curves.new(name, "CURVE")
    data.dimensions = "3D"
    data.use_path = True
    data.use_fill_caps = True
    data.resolution_u = RESOLUTION
    return data


def draw(spans: Solution, segments: int) -> Floats:
    """Return the points and their left and right handles."""
    return np.stack(spans.bezier(segments))


def size(data: Curve) -> tuple[int, ...]:
    """Count the splines and their points."""
    return len(data.splines), sum(len(spline.bezier_points) for spline in data.splines)


def is_joined_as(data: Curve, lines: int, points: int) -> bool:
    """Return whether the curve has `lines` splines of `points` points each."""
    return [len(spline.bezier_points) for spline in data.splines] == [points] * lines


def layout(data: Curve) -> tuple[int, int] | None:
    """Return the number of splines and of points on each, if all have as many."""
    counts = {len(spline.bezier_points) for spline in data.splines}
    return (len(data.splines), counts.pop()) if len(counts) == 1 and min(counts) else None


def _is_reshaped(data: Curve) -> bool:
    """Return whether a spline was made cyclic, or has a handle that is not Free."""
    kinds = (_gather(data, f"handle_{side}_type", kind=np.intc) for side in ("left", "right"))
    return any(spline.use_cyclic_u for spline in data.splines) or any(map(np.any, kinds))


def checksum(data: Curve) -> str:
    """Return a digest of the points, the handles and their types."""
    shape = [data.dimensions == "3D", _is_reshaped(data)]
    return mesh_arrays.checksum(np.array(shape), *(_gather(data, name, 3) for name in LAYERS))


def read(data: Curve) -> np.ndarray:
    """Return the control points, as (points, 3)."""
    return _gather(data, "co", 3).reshape(-1, 3)


def _gather(data: Curve, name: str, width: int = 1, kind: type = np.float32) -> np.ndarray:
    """Read one property of the Bézier points of all splines into a flat array."""
    lines = [np.empty(width * len(spline.bezier_points), kind) for spline in data.splines]
    for spline, line in zip(data.splines, lines, strict=True):
        spline.bezier_points.foreach_get(name, line)
    return np.concatenate([np.empty(0, np.float32), *lines])


def _make_splines(data: Curve, spans: int, points: int) -> None:
    """Replace the splines, transferring the radii, tilts and materials that the user has set."""
    old, kept, materials = layout(data), {}, [0] * spans
    if old:
        picks = data_transfer.nearest_points(old, (spans, points)).reshape(spans, points)
        kept = {name: _gather(data, name)[picks] for name in _USER_POINT_PROPERTIES}
        slots = np.array([spline.material_index for spline in data.splines])
        materials = slots[data_transfer.nearest_intervals(old[0], spans)].tolist()
    data.splines.clear()
    for row, material in enumerate(materials):
        spline = data.splines.new("BEZIER")
        spline.bezier_points.add(points - 1)
        if material:
            spline.material_index = material
        for name, values in kept.items():
            spline.bezier_points.foreach_set(name, values[row])


def write(cable: Object, geometry: CentreLine) -> str:
    """Set the points and handles, on new splines if the old ones do not fit."""
    data = cable.data
    assert isinstance(data, Curve)
    _, spans, points, _ = geometry.lines.shape
    if data.dimensions != "3D":
        data.dimensions = "3D"
    is_whole = geometry.rows is None and not geometry.is_alike
    if is_whole and (_is_reshaped(data) or not is_joined_as(data, spans, points)):
        _make_splines(data, spans, points)
    splines = data.splines[:]  # Indexing Blender's own list walks it from the start.
    for number, row in enumerate(range(spans) if geometry.rows is None else geometry.rows):
        for name, layer in zip(LAYERS, geometry.lines, strict=True):
            splines[row].bezier_points.foreach_set(name, layer[number].reshape(-1))

    if geometry.point_data or not geometry.is_alike:
        _write_point_data(data, geometry.point_data, points)
    data.update_tag()
    return checksum(data)


def _write_point_data(data: Curve, point_data: Mapping[str, np.ndarray], points: int) -> None:
    """Write the solved radii and material slots. The user's radii stay if none are solved."""
    scale, splines = point_data.get(RADIUS_SCALE), data.splines[:]
    if scale is not None or data.pop(VARIED_RADIUS, False):
        for row, spline in enumerate(splines):
            radii = np.full(points, 1 if scale is None else scale[row], np.float32)
            spline.bezier_points.foreach_set("radius", radii)
    if scale is not None:
        data[VARIED_RADIUS] = True
    if (slots := point_data.get(SLOT)) is not None:
        for spline, (slot,) in zip(splines, slots.tolist(), strict=True):
            spline.material_index = int(slot)


def evaluated_points(data: Any) -> int:
    """Count the points along which Blender will draw the bevel."""
    return size(data)[1] * data.resolution_u


def bevel_resolution(sides: int) -> int:
    """Return the bevel resolution that gives a tube about `sides` sides."""
    return min(max((sides - 4) // 2, 0), 32)


def set_bevel(data: Any, radius: float, sides: int, caps: bool) -> None:
    """Make the curve a round tube."""
    wanted = radius, bevel_resolution(sides), caps
    if (data.bevel_depth, data.bevel_resolution, data.use_fill_caps) != wanted:
        data.bevel_depth, data.bevel_resolution, data.use_fill_caps = wanted
