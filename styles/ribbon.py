"""The Ribbon style: one strip or two crossed ones, the cheapest way to draw a distant wire."""

import math
from collections.abc import Sequence

from ..settings import Choice
from . import spans, sweep
from .builder import Builder
from .groups import Recipe
from .style import Budget, Inputs, LineSizes, OuterRadius, PartReader, Style
from .values import Value


def _build(nodes: Builder) -> Value:
    nodes.step("Cross-section")
    strips = []
    for name, direction in (("Flat", (-1, 0, 0)), ("Upright", (0, 1, 0))):
        edge = nodes.input("Radius") * direction
        strip = nodes.geo("CurvePrimitiveLine", {"Start": edge * -1, "End": edge})
        strips.append(nodes.switch("GEOMETRY", nodes.input(name), None, strip))
    section = nodes.join(*strips)

    nodes.step("Along the spans")
    parts = spans.take_apart_in_runs(nodes)
    ribbon = sweep.swept_flat(nodes, parts.curves, section, {"Caps": False})
    return nodes.join(parts.instances, ribbon)


class Ribbon(Style):
    label, description, number = "Ribbon", "A flat or crossed strip, for distant wires", 2
    recipe = Recipe("Ribbon", 4, _build)
    follows_line = is_light = True

    ribbon_shape = Choice(
        "Strips",
        "How the ribbon stands",
        {
            "CROSSED": ("Crossed", "Two strips, seen from every side"),
            "FLAT": ("Flat", "One level strip, like a strap"),
            "UPRIGHT": ("Upright", "One strip on edge, like barrier tape"),
        },
    )

    def fields(self) -> Sequence[str]:
        return "ribbon_shape", "roll"

    def inputs(self, parts: PartReader) -> Inputs:
        return {"Flat": self.ribbon_shape != "UPRIGHT", "Upright": self.ribbon_shape != "FLAT"}

    def budget(self, lines: LineSizes, parts: PartReader) -> Budget:
        return Budget(lines.spans * lines.points * (4 if self.ribbon_shape == "CROSSED" else 2))

    def outer_radius(self, parts: PartReader) -> OuterRadius:
        flat = abs(math.sin(self.roll)) * (self.ribbon_shape != "UPRIGHT")
        upright = abs(math.cos(self.roll)) * (self.ribbon_shape != "FLAT")
        return OuterRadius(self.radius * max(flat, upright, 0.05))  # Never in the floor's plane.

    def is_flat(self) -> bool:
        return True
