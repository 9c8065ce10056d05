"""Swings each span about its chord: as a rigid body, but for points that have too little room."""

import math
import zlib

from .. import saved_format
from ..settings import Number, Use
from . import spans, surfaces
from .builder import Builder
from .groups import Recipe
from .style import Look
from .values import Value

STRIDE = 0.754878  # Like `spans.GOLDEN`, but for numbered cables, and never in step with that.


def _build(nodes: Builder) -> Value:
    nodes.step("Each span's angle now")
    parts = spans.take_apart(nodes)
    swings = nodes.geo("InputSceneTime") * nodes.input("Speed")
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
    swung = surfaces.moved(nodes, span[0], (arm.turned(span["Chord"], angle) - arm) * between)
    held = nodes.vector_attribute(saved_format.NORMAL).turned(span["Chord"], angle)
    held = nodes.store(swung, saved_format.NORMAL, held, "FLOAT_VECTOR")
    swung = nodes.switch(
        "GEOMETRY", surfaces.are_known(nodes, swung, saved_format.NORMAL), swung, held
    )
    up = spans.local_up(nodes).turned(span["Chord"], angle)
    swung = nodes.store(swung, saved_format.UP, up, "FLOAT_VECTOR")
    return nodes.join(parts.instances, nodes.geo("CurveToMesh", {0: swung}))


RECIPE = Recipe("Sway", 3, _build)


class Sway(Look):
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
        max=1e3,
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
        """Return the Sway Phase. Until it is set, each cable's name gives it one of its own."""
        if self.is_set("sway_phase"):
            return self.sway_phase
        stem = self.cable.name.rstrip("0123456789")
        number = int(self.cable.name[len(stem) :][-6:] or 0)
        return round((zlib.crc32(stem.rstrip(".").encode()) / 2**32 + number * STRIDE) % 1, 4)

    def angle_at(self, seconds: float, span: int, hold: float = 0) -> float:
        """Return what the nodes work out, for whatever has to go along."""
        swings = seconds * self.sway_speed + span * spans.GOLDEN + self.phase()
        angle = self.sway * math.sin(swings * math.tau)
        return angle / math.hypot(1, angle * hold)
