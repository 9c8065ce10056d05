"""A plain tube that stands in for any style in the viewport."""

from ..settings import Choice, Settings, Use
from . import spans, sweep
from .builder import Builder
from .groups import Recipe
from .values import Value

SIDES = 6


class Preview(Settings):
    viewport_detail = Choice(
        "Viewport Detail",
        "How the cable is drawn while you work. Renders and what is made from it are always full",
        {"FULL": ("Full", "As it is rendered"), "LOW": ("Low", "As a plain tube, which is quick")},
        use=Use.KEYWORD | Use.LOOK,
    )


def _build(nodes: Builder) -> Value:
    nodes.step("No frame, no UVs and no attributes")
    parts = spans.take_apart(nodes)
    tube = sweep.bare(nodes, parts.curves, sweep.circle(nodes, nodes.input("Radius"), SIDES), False)
    return nodes.join(parts.instances, sweep.painted(nodes, tube))


RECIPE = Recipe("Preview", 1, _build)
