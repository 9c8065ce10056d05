"""The centre line as a curve, with one Bézier spline for each span."""

from typing import Any

import bpy
import numpy as np

from ...solver import Spans, drawing
from ...solver.arrays import Floats

LAYERS = ("co", "handle_left", "handle_right")
RESOLUTION = 4


def new_data(name: str) -> Any:
    data = bpy.data.curves.new(name, "CURVE")
    data.dimensions = "3D"
    data.use_path = True
    data.use_fill_caps = True
    data.resolution_u = RESOLUTION
    return data


def draw(spans: Spans, segments: int) -> Floats:
    return np.stack(drawing.bezier(spans, segments))


def fits(data: Any, spans: int, segments: int) -> bool:
    splines = data.splines
    return len(splines) == spans and all(len(s.bezier_points) == segments + 1 for s in splines)


def write(data: Any, geometry: Any) -> None:
    _, spans, points, _ = geometry.shape
    if not fits(data, spans, points - 1):
        data.splines.clear()
        for _ in range(spans):
            data.splines.new("BEZIER").bezier_points.add(points - 1)
    for span, spline in enumerate(data.splines):
        for name, layer in zip(LAYERS, geometry, strict=True):
            spline.bezier_points.foreach_set(name, layer[span].reshape(-1))
    data.update_tag()
