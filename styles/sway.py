"""Swings each span as a rigid body about its chord, so its ends and its length stay."""

import math

from . import names, spans
from .builder import Builder
from .groups import Recipe
from .values import Value


def angle_at(seconds: float, span: int, strength: float, speed: float, phase: float) -> float:
    """What the nodes below work out, for whatever has to go along."""
    return strength * math.sin((seconds * speed + span * spans.GOLDEN + phase) * math.tau)


def build(nodes: Builder) -> Value:
    nodes.step("Each span's angle now")
    parts = spans.take_apart(nodes)
    swings = nodes.geo("InputSceneTime") * nodes.input("Speed")
    swings += spans.phase(nodes, nodes.geo("InputIndex"))
    angle = (swings * math.tau).apply("SINE") * nodes.input("Sway")
    start = spans.end_point(nodes, 0)
    chord = spans.end_point(nodes, -1) - start
    span = nodes.capture(parts.curves, "CURVE", Start=start, Chord=chord, Angle=angle)

    nodes.step("Turn it")
    offset = (nodes.geo("InputPosition") - span["Start"]).turned(span["Chord"], span["Angle"])
    between = 1 - nodes.geo("CurveEndpointSelection")
    inputs = {"Selection": between, "Position": span["Start"] + offset}
    swung = nodes.geo("SetPosition", {0: span[0], **inputs})
    up = spans.local_up(nodes).turned(span["Chord"], span["Angle"])
    swung = nodes.store(swung, names.UP, up, "FLOAT_VECTOR")
    return nodes.join(parts.instances, nodes.geo("CurveToMesh", {0: swung}))


RECIPE = Recipe("Sway", 1, build)
