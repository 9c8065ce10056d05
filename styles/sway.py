"""Sway: nodes that swing each span about its chord, as a function of time.

A span turns as a rigid body, except where `scene/models/swaying.py` holds its points back. It has
made `seconds * Speed + Phase Offset` swings. The offset is zero unless the speed is keyed, and then
makes that sum the integral of the speed since frame 0.
"""

import math
import zlib

import numpy as np
from bpy.types import FCurve, NodesModifier, Scene
from numpy.typing import ArrayLike

from .. import saved_format
from ..settings import Number, Use
from ..solver.arrays import Floats
from . import groups, spans, surfaces, versions
from .builder import Builder
from .groups import Recipe
from .style import LookSettings
from .values import Value

# In swings, from one numbered cable to the next. It never falls into step with `spans.GOLDEN`.
PHASE_STEP = 0.754878
MAX_SPEED = 1e3  # In hertz: far more than any frame rate can show.
OFFSET = "Phase Offset"  # The name of the group's input.
SPEED_PATH = f"{saved_format.SETTINGS}.sway_speed"


def _build(nodes: Builder) -> Value:
    nodes.step("Each span's angle now")
    parts = spans.take_apart(nodes)
    swings = nodes.geo("InputSceneTime") * nodes.input("Speed")
    swings += nodes.input(OFFSET, "Float", description="Swings that make up for a keyed speed")
    swings += spans.phase(nodes, nodes.geo("InputIndex"))
    angle = (swings * math.tau).apply("SINE") * nodes.input("Sway")
    start = spans.end_point(nodes, 0)
    chord = spans.end_point(nodes, -1) - start
    span = nodes.capture(parts.curves, "CURVE", Start=start, Chord=chord, Angle=angle)

    nodes.step("Turn it")
    held = span["Angle"] * nodes.attribute(saved_format.SWAY_HOLD)
    angle = span["Angle"] / (held * held + 1).apply("SQRT")
    arm = nodes.geo("InputPosition") - span["Start"]
    between = 1 - nodes.geo("CurveEndpointSelection")
    swung = surfaces.moved(nodes, span[0], (arm.rotated(span["Chord"], angle) - arm) * between)
    held = nodes.vector_attribute(saved_format.NORMAL).rotated(span["Chord"], angle)
    held = nodes.store(swung, saved_format.NORMAL, held, "FLOAT_VECTOR")
    swung = nodes.switch(
        "GEOMETRY", surfaces.are_known(nodes, swung, saved_format.NORMAL), swung, held
    )
    up = spans.local_up(nodes).rotated(span["Chord"], angle)
    swung = nodes.store(swung, saved_format.UP, up, "FLOAT_VECTOR")
    return nodes.join(parts.instances, nodes.geo("CurveToMesh", {0: swung}))


RECIPE = Recipe("Sway", 4, _build)


class Sway(LookSettings):
    """The sway's settings, and its angle in Python."""

    sway = Number(
        "Sway",
        "How far each span swings to either side",
        min=0,
        max=math.pi,
        soft_max=math.pi / 2,
        subtype="ANGLE",
        step=100,
    )
    sway_speed = Number(
        "Sway Speed",
        "How often a span swings in a second",
        default=0.4,
        min=0,
        max=MAX_SPEED,
        step=1,
        suffix="Hz",
    )
    sway_phase = Number(
        "Sway Phase",
        "Where in its swing the first span starts, as a share of one swing",
        min=-1e6,
        max=1e6,
        soft_min=0,
        soft_max=1,
        subtype="FACTOR",
        without=Use.PRESET | Use.LOOK,  # It keeps cables with one look from being all alike.
    )

    def phase(self) -> float:
        """Return the Sway Phase.

        The default comes from the cable's name, so two cables sway out of step.
        """
        if self.is_set("sway_phase"):
            return self.sway_phase
        stem = self.cable.name.rstrip("0123456789")
        number = int(self.cable.name[len(stem) :][-6:] or 0)
        return round((zlib.crc32(stem.rstrip(".").encode()) / 2**32 + number * PHASE_STEP) % 1, 4)

    def phase_offset(self, seconds: float, scene: Scene) -> float:
        """Return how many swings a keyed speed has gained on one that always had its value now."""
        if not (curve := self._speed_curve()):
            return 0.0
        rate = scene.render.fps / scene.render.fps_base
        return _integral(curve, [seconds * rate]).item() / rate - seconds * self.sway_speed

    def angle_at(self, seconds: float, scene: Scene, span: int, hold: float = 0) -> float:
        """Return the angle by which the nodes turn a point of a span, for what hangs from it.

        `hold` is the point's `saved_format.SWAY_HOLD`.
        """
        swings = seconds * self.sway_speed + self.phase_offset(seconds, scene)
        angle = self.sway * math.sin((swings + span * spans.GOLDEN + self.phase()) * math.tau)
        return angle / math.hypot(1, angle * hold)

    def key_swings(self, modifier: NodesModifier, scene: Scene) -> bool:
        """Key a copy's sway modifier with the integral of a keyed speed. Return whether it is one.

        The keys cover the scene's frames and the speed's keys, and go on straight beyond those.
        """
        if not (curve := self._speed_curve()):
            return False
        render, owner = scene.render, modifier.id_data
        stretch = render.frame_map_old / render.frame_map_new
        ends = *curve.range()[:], scene.frame_start * stretch, scene.frame_end * stretch
        frames = np.arange(math.floor(min(ends)) - 1, math.ceil(max(ends)) + 2)
        swings = _integral(curve, frames) * render.fps_base / render.fps
        speed, offset = (
            versions.input_path(modifier, groups.input_identifier(modifier, name))
            for name in ("Speed", OFFSET)
        )
        assert owner
        owner.driver_remove(speed)
        groups.set_inputs(modifier, {"Speed": 0.0})
        keyed = versions.emptied_curve(owner, offset, 0)
        keyed.keyframe_points.add(len(frames))
        for point, frame, value in zip(keyed.keyframe_points, frames, swings, strict=True):
            point.co, point.interpolation = (frame, value), "LINEAR"
        keyed.extrapolation = "LINEAR"
        keyed.update()
        return True

    def _speed_curve(self) -> FCurve | None:
        """Return the F-Curve of the cable's action that sets the speed, if one does."""
        curves = versions.action_curves(self.cable)
        curve = curves.find(SPEED_PATH) if curves else None
        if not curve or curve.mute or curve.is_empty or (curve.group and curve.group.mute):
            return None
        animation = self.cable.animation_data
        return None if animation and animation.drivers.find(SPEED_PATH) else curve


def _integral(speed: FCurve, frames: ArrayLike) -> Floats:
    """Integrate a speed from frame 0 to each of some frames, by the midpoint rule on whole frames.

    The result is in hertz times frames. Where the speed is constant, it takes a single step.
    """
    ends = np.append(frames, 0.0)
    first, last = ends.min(), ends.max()
    if speed.extrapolation == "CONSTANT" and not speed.modifiers:
        first, last = np.clip(speed.range()[:], first, last)
    steps = np.union1d(ends, np.arange(math.floor(first), math.ceil(last) + 1))
    middles = (steps[:-1] + steps[1:]) / 2
    speeds = np.clip([speed.evaluate(frame) for frame in middles.tolist()], 0, MAX_SPEED)
    sums = np.interp(ends, steps, np.append(0, np.cumsum(speeds * np.diff(steps))))
    return sums[:-1] - sums[-1]
