"""The Taper modifier, which thins a cable and its hung objects from first anchor to last."""

from .. import saved_format
from ..settings import share
from . import marks, spans
from .builder import Builder
from .groups import Recipe
from .style import LookSettings
from .values import Value


def _build(nodes: Builder) -> Value:
    nodes.step("Each point's place along the spans that run on into each other")
    parts, own = spans.take_apart(nodes), nodes.geo("SplineParameter")
    start, whole = marks.place_in_run(nodes, parts.curves)
    along = (start + own * spans.full_length(nodes)).apply("ABSOLUTE") / whole
    along = nodes.switch(
        "FLOAT", nodes.attribute(saved_format.ORDER).apply("ABSOLUTE") > 0, own, along
    )
    lines = nodes.store(parts.curves, saved_format.TAPER, 1 - nodes.input("Taper", "Float") * along)
    scale = nodes.attribute_or(saved_format.RADIUS_SCALE, 1.0) * nodes.attribute(saved_format.TAPER)
    lines = nodes.store(lines, saved_format.RADIUS_SCALE, scale)
    return nodes.join(parts.instances, nodes.geo("CurveToMesh", {0: lines}))


RECIPE = Recipe("Taper", 1, _build)


class Taper(LookSettings):
    taper = share(
        "Taper",
        "How much thinner the cable is at its last anchor than at its first. What hangs from it "
        "gets smaller too",
    )
