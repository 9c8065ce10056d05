"""One strip or two crossed ones: the cheapest thing that reads as a wire from afar."""

from . import spans, sweep
from .builder import Builder
from .groups import Recipe
from .values import Value


def build(nodes: Builder) -> Value:
    nodes.step("Cross-section")
    strips = []
    for name, direction in (("Flat", (-1, 0, 0)), ("Upright", (0, 1, 0))):
        edge = nodes.input("Radius") * direction
        strip = nodes.geo("CurvePrimitiveLine", {"Start": edge * -1, "End": edge})
        strips.append(nodes.switch("GEOMETRY", nodes.input(name), None, strip))
    section = nodes.join(*strips)

    nodes.step("Along the spans")
    parts = spans.take_apart(nodes)
    curves = spans.marked_curves(nodes, spans.framed(nodes, parts.curves, spans.LEVEL))
    return nodes.join(parts.instances, sweep.swept(nodes, curves, section, {"Caps": False}))


RECIPE = Recipe("Ribbon", 2, build)
