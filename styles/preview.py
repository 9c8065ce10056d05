"""The Preview modifier, a plain tube for the viewport, and the settings for a look's cost."""

from ..settings import Choice, Settings, Use
from . import spans, sweep
from .builder import Builder
from .groups import Recipe
from .values import Value

SIDES = 6  # Of the preview tube.


class Preview(Settings):
    viewport_detail = Choice(
        "Viewport Detail",
        "How the cable is drawn while you work. Renders and what is made from it are always full",
        {"FULL": ("Full", "As it is rendered"), "LOW": ("Low", "As a plain tube, which is quick")},
        use=Use.KEYWORD | Use.LOOK,
    )
    instances = Choice(
        "Instances",
        "Whether links, poles and hung objects are real geometry, which every exporter keeps",
        {
            "AUTO": ("Automatic", "Real, unless they would make over half a million triangles"),
            "REAL": ("Make Real", "Real, however many they are"),
            "KEEP": ("Keep", "Instances, which take less memory. FBX, USD and Alembic lose them"),
        },
        use=Use.KEYWORD | Use.LOOK,
    )


def _build(nodes: Builder) -> Value:
    nodes.step("No frame, no UVs and no attributes")
    parts = spans.take_apart(nodes)
    tube = sweep.bare(nodes, parts.curves, sweep.circle(nodes, nodes.input("Radius"), SIDES), False)
    return nodes.join(parts.instances, sweep.with_cable_material(nodes, tube))


RECIPE = Recipe("Preview", 1, _build)
