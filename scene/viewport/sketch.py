"""A cable that is being clicked together. Nothing enters the file before `finish`."""

from typing import Any

import numpy as np
from bpy.types import Object

from ... import solver
from ...solver.arrays import Floats
from ...styles.style import Look
from ..data import limits
from ..data.cable_settings import ShapeInput
from ..edit import laying, makers
from .picking import Picker, Spot
from .view import Pixel, View

# Of the length factor's cube root, which is as fine near taut as it is near slack.
WHEEL_STEP = 0.04
MOST_SLACK = 10
PREVIEW_POINTS = 49
SHAPE = ShapeInput.declared()


class Sketch:
    def __init__(self, picker: Picker, settings: dict[str, Any]) -> None:
        self.picker, self.settings = picker, settings
        default = ShapeInput.length_factor.options["default"]
        self.length_factor: float = settings.get("length_factor", default)
        self.spots: list[Spot] = []
        self.aimed: Spot | None = None
        self.stroke: list[Floats] = []
        """A line that is being drawn from the first spot, instead of spans."""

    def aim(self, view: View, pixel: Pixel, snap: bool = False, ui_scale: float = 1) -> None:
        """Choose where the next point would go."""
        found = self.picker.snapped(view, pixel, self.spots, ui_scale) if snap else None
        self.aimed = found or self.picker.on_surface(view, pixel) or self._in_the_air(view, pixel)

    def add(self) -> None:
        """Place the aimed point, unless a double click would make a span of no length."""
        if self.aimed is None or len(self.spots) >= limits.MAX_ANCHORS:
            return
        if not self.spots or not np.allclose(self.aimed.position, self.spots[-1].position, 0, 1e-6):
            self.spots.append(self.aimed)

    def draw_to(self, view: View, pixel: Pixel) -> None:
        """Go on with the stroke, a radius above the surface. In the air it keeps its depth."""
        self.stroke = self.stroke or [self.spots[0].position]
        if spot := self.picker.on_surface(view, pixel):
            default = Look.radius.options["default"] / self.picker.world.metres_per_unit
            self.stroke.append(spot.position + self.settings.get("radius", default) * spot.normal)
        else:
            self.stroke.append(position := view.at_depth_of(self.stroke[-1], pixel))
            spot = Spot(position, tuple(position))
        self.aimed = spot

    def take_back(self) -> None:
        """Remove the last point."""
        del self.spots[-1:]

    def slacken(self, steps: int) -> None:
        """Change the length factor by steps of the wheel."""
        root = max(self.length_factor ** (1 / 3) + steps * WHEEL_STEP, 0)
        self.length_factor = min(root**3, MOST_SLACK)

    def preview(self) -> Floats:
        """Sample the spans as (spans, points, 3), with the one to the pointer last."""
        if self.stroke:
            return np.array([self.stroke])
        points = np.array([spot.position for spot in (*self.spots, self.aimed) if spot])
        if len(points) < 2:
            return np.empty((0, PREVIEW_POINTS, 3))
        spans = solver.solve(points[:-1], points[1:], length_factor=self.length_factor)
        return spans.sample(PREVIEW_POINTS)

    def finish(self) -> Object:
        """Make the cable. It is a loop if it ends where it began."""
        if self.stroke and self.aimed:
            look = {name: value for name, value in self.settings.items() if name not in SHAPE}
            line, ends = [*self.stroke[:-1], self.aimed.position], (self.spots[0], self.aimed)
            return laying.along_points(line, "Cable", "MESH", look, tuple(e.anchor for e in ends))
        settings = self.settings | {"length_factor": self.length_factor}
        anchors = [spot.anchor for spot in self.spots]
        if len(anchors) > 3 and anchors[0] == anchors[-1]:
            anchors, settings["route"] = anchors[:-1], "LOOP"
        return makers.through_anchors(anchors, False, "Cable", "MESH", settings)

    def _in_the_air(self, view: View, pixel: Pixel) -> Spot:
        cursor = np.array(self.picker.world.scene.cursor.location)
        depth = self.spots[-1].position if self.spots else cursor
        if not np.isfinite(view.project(depth)).all():  # It is behind the eye.
            depth = view.pivot
        position = view.at_depth_of(depth, pixel)
        return Spot(position, tuple(position))
