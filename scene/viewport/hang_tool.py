"""The state of the Hang Cable tool: the cable being placed, its clicks, and the tool's settings."""

import dataclasses
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ... import solver
from ...settings import Number
from ...solver import CatenaryError
from ...solver.arrays import Floats
from ...styles.style import LookSettings
from ..data import limits
from ..data.cable_settings import ShapeInput
from ..data.context import EvalContext
from ..data.stiffness import Stiffness
from ..edit import laying, makers, presets
from ..edit.anchor_list import Anchor
from ..update import own_anchors
from .picking import Picker, Spot
from .view import Pixel, View

# One step of the wheel, in the length factor's cube root. Steps then look alike at any slack.
SLACK_STEP = 0.04
# The greatest length factor that the wheel reaches, which is the soft limit of Slack.
MAX_SLACK = 10
# The points on each span of the preview.
PREVIEW_POINTS = 49


# The cable's settings that the tool's header shows.
NUMBERS: tuple[Number, ...] = (
    LookSettings.radius,
    ShapeInput.length_factor,
    Stiffness.bending_length,
)


class ToolSettings:
    """What the Hang Cable tool gives each new cable.

    Lengths are kept in metres, since the settings last from file to file.
    """

    def __init__(self) -> None:
        self.preset: Path | None = None
        self.collide = False
        self.pairs = False
        self._in_metres: dict[str, float] = {}

    def get(self, setting: Number) -> float:
        """Return one of `NUMBERS`, in the scene's units."""
        metres = self._in_metres.get(setting.name, float(setting.options.get("default", 0)))
        return setting.in_units(metres, EvalContext().metres_per_unit)

    def set(self, setting: Number, value: float) -> None:
        """Change one of `NUMBERS`."""
        self._in_metres[setting.name] = value / setting.in_units(1, EvalContext().metres_per_unit)

    def choose(self, preset: Path | None) -> None:
        """Choose a preset, and reset `NUMBERS` to its values or their defaults."""
        given = presets.settings_in(preset) if preset else {}
        self.preset, self._in_metres = preset, {}
        for setting in NUMBERS:
            if isinstance(value := given.get(setting.name), float):
                self.set(setting, value)


tool = ToolSettings()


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
            self.stroke.append(spot.position + self.settings.get(LookSettings.radius) * spot.normal)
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
            return encode_clicks([self.spots[0].anchor, self.aimed.anchor], line)
        return encode_clicks([spot.anchor for spot in self.spots])

    def _in_the_air(self, view: View, pixel: Pixel) -> Spot:
        """Return a spot under a pixel, at the depth of the last point or else of the 3D cursor."""
        cursor = np.array(self.picker.context.scene.cursor.location)
        depth = self.spots[-1].position if self.spots else cursor
        if not np.isfinite(view.project(depth)).all():  # It is behind the eye.
            depth = view.pivot
        position = view.at_depth_of(depth, pixel)
        return Spot(position, tuple(position))


def encode_clicks(anchors: Sequence[object], stroke: Sequence[Floats] = ()) -> str:
    """Encode anchors, and the stroke between them if there is one, as JSON.

    The redo panel needs text, since undo makes references to objects invalid.
    """
    return json.dumps({"anchors": anchors, "stroke": stroke}, default=_to_json)


def is_stroke(text: str) -> bool:
    """Return whether encoded clicks hold a stroke that was drawn by dragging."""
    return '"stroke": []' not in text


def cable_from_clicks(text: str, settings: Mapping[str, object]) -> Object:
    """Make a cable from encoded clicks. It is a loop if it ends where it began."""
    try:
        found = json.loads(text, object_hook=_from_json)
        anchors, stroke = found["anchors"], found["stroke"]
    except (json.JSONDecodeError, KeyError, TypeError):
        raise CatenaryError("Click in the viewport to say where the cable hangs") from None
    if stroke:
        look = {name: value for name, value in settings.items() if name != "length_factor"}
        cable = laying.along_points(stroke, "Cable", "MESH", look, tuple(anchors))
    else:
        if len(anchors) > 3 and anchors[0] == anchors[-1]:
            anchors, settings = anchors[:-1], {**settings, "route": "LOOP"}
        cable = makers.through_anchors(anchors, False, "Cable", "MESH", settings)
    own_anchors.claim(cable)
    return cable


def _to_json(value: object) -> object:
    """Convert what `json` cannot encode. An object is stored by its name and library."""
    if isinstance(value, Object):
        return {"name": value.name, "library": value.library.filepath if value.library else None}
    if isinstance(value, Anchor):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return np.asarray(value).tolist()


def _from_json(stored: dict[str, Any]) -> object:
    """Convert a decoded dictionary back to the object or the `Anchor` that it stands for."""
    if "name" not in stored:
        return Anchor(**stored) if "object" in stored else stored
    if not (found := bpy.data.objects.get((stored["name"], stored["library"]))):
        raise CatenaryError(f'The anchor "{stored["name"]}" is gone. Hang the cable again')
    return found
