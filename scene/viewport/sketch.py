"""The state of the Hang Cable tool: the cable being placed, its clicks, and the tool's settings."""

import numpy as np

from ... import solver
from ...solver.arrays import Floats
from ...styles.style import Look
from ..data import limits
from ..data.cable_settings import ShapeInput
from ..edit import sketched
from .picking import Picker, Spot
from .tool_settings import ToolSettings
from .view import Pixel, View

# One step of the wheel, in the length factor's cube root. Steps then look alike at any slack.
SLACK_STEP = 0.04
# The greatest length factor that the wheel reaches, which is the soft limit of Slack.
MAX_SLACK = 10
# The points on each span of the preview.
PREVIEW_POINTS = 49


class Sketch:
    """A cable that is being placed by clicks or a stroke. Nothing is written to the file yet."""

    def __init__(self, picker: Picker, settings: ToolSettings) -> None:
        self.picker, self.settings = picker, settings
        self.spots: list[Spot] = []
        self.aimed: Spot | None = None
        self.stroke: list[Floats] = []
        """The points of a line that is being dragged out from the first spot, if there is one."""

    def aim(self, view: View, pixel: Pixel, snap: bool = False, ui_scale: float = 1) -> None:
        """Choose where the next point would go."""
        found = self.picker.aim(view, pixel, snap, ui_scale, self.spots)
        self.aimed = found or self._in_the_air(view, pixel)

    def add(self) -> None:
        """Place the aimed point, unless a double click would make a span of no length."""
        if self.aimed is None or len(self.spots) >= limits.MAX_ANCHORS:
            return
        if not self.spots or not np.allclose(self.aimed.position, self.spots[-1].position, 0, 1e-6):
            self.spots.append(self.aimed)

    def draw_to(self, view: View, pixel: Pixel) -> None:
        """Extend the stroke to a pixel: a radius above the surface, or else at its last depth."""
        self.stroke = self.stroke or [self.spots[0].position]
        if spot := self.picker.on_surface(view, pixel):
            self.stroke.append(spot.position + self.settings.get(Look.radius) * spot.normal)
        else:
            self.stroke.append(position := view.at_depth_of(self.stroke[-1], pixel))
            spot = Spot(position, tuple(position))
        self.aimed = spot

    def is_complete(self) -> bool:
        """Whether letting go of the button ends the cable: after a stroke, or a pair of points."""
        return bool(self.stroke) or (self.settings.pairs and len(self.spots) >= 2)

    def take_back(self) -> None:
        """Remove the last point."""
        del self.spots[-1:]

    @property
    def length_factor(self) -> float:
        return self.settings.get(ShapeInput.length_factor)

    def slacken(self, steps: int) -> None:
        """Change the length factor by steps of the wheel, or of the arrow keys."""
        root = max(self.length_factor ** (1 / 3) + steps * SLACK_STEP, 0)
        self.settings.set(ShapeInput.length_factor, min(root**3, MAX_SLACK))

    def preview(self) -> Floats:
        """Sample the spans as (spans, points, 3), with the one to the pointer last."""
        if self.stroke:
            return np.array([self.stroke])
        points = np.array([spot.position for spot in (*self.spots, self.aimed) if spot])
        if len(points) < 2:
            return np.empty((0, PREVIEW_POINTS, 3))
        spans = solver.solve(points[:-1], points[1:], length_factor=self.length_factor)
        return spans.sample(PREVIEW_POINTS)

    def as_text(self) -> str:
        """Return the anchors and the stroke, encoded for the operator's `clicks` property."""
        if self.stroke and self.aimed:
            line = [*self.stroke[:-1], self.aimed.position]
            return sketched.as_text([self.spots[0].anchor, self.aimed.anchor], line)
        return sketched.as_text([spot.anchor for spot in self.spots])

    def _in_the_air(self, view: View, pixel: Pixel) -> Spot:
        """Return a spot under a pixel, at the depth of the last point or else of the 3D cursor."""
        cursor = np.array(self.picker.context.scene.cursor.location)
        depth = self.spots[-1].position if self.spots else cursor
        if not np.isfinite(view.project(depth)).all():  # It is behind the eye.
            depth = view.pivot
        position = view.at_depth_of(depth, pixel)
        return Spot(position, tuple(position))
