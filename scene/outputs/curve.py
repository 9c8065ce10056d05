"""The centre line as a curve, with one Bézier spline for each span."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ...solver import drawing
from ...solver.arrays import Floats
from ...styles.names import RADIUS_SCALE
from ..models.model import Solved
from .geometry import Geometry

LAYERS = ("co", "handle_left", "handle_right")
RESOLUTION = 4
VARIED = "_catenary_varied_radius"


def new_data(name: str) -> Any:
    data = bpy.data.curves.new(name, "CURVE")
    data.dimensions = "3D"
    data.use_path = True
    data.use_fill_caps = True
    data.resolution_u = RESOLUTION
    return data


def draw(spans: Solved, segments: int) -> Floats:
    return np.stack(drawing.bezier(spans, segments))


def size(data: Any) -> tuple[int, ...]:
    return len(data.splines), sum(len(spline.bezier_points) for spline in data.splines)


def read(data: Any) -> Any:
    lines = [np.empty(3 * len(spline.bezier_points), np.float32) for spline in data.splines]
    for spline, line in zip(data.splines, lines, strict=True):
        spline.bezier_points.foreach_get("co", line)
    return np.concatenate(lines).reshape(-1, 3)


def write(cable: Object, geometry: Geometry) -> None:
    data: Any = cable.data
    _, spans, points, _ = geometry.lines.shape
    if geometry.rows is None and size(data) != (spans, spans * points):
        data.splines.clear()
        for _ in range(spans):
            data.splines.new("BEZIER").bezier_points.add(points - 1)
    splines = data.splines[:]  # Indexing Blender's own list walks it from the start.
    for number, row in enumerate(range(spans) if geometry.rows is None else geometry.rows):
        for name, layer in zip(LAYERS, geometry.lines, strict=True):
            splines[row].bezier_points.foreach_set(name, layer[number].reshape(-1))

    # Radii that a user has set on the points stay, unless a bundle needs them.
    scale = geometry.point_data.get(RADIUS_SCALE)
    if scale is not None or data.pop(VARIED, False):
        for row, spline in enumerate(splines):
            radii = np.full(points, 1 if scale is None else scale[row], np.float32)
            spline.bezier_points.foreach_set("radius", radii)
    if scale is not None:
        data[VARIED] = True
    data.update_tag()
