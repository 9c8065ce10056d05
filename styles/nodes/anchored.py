"""The group of a standalone copy, which hangs its line from objects without the extension."""

from typing import NamedTuple

from ...saved_format import ANCHOR
from ..builder import Builder, NodeInputs
from ..groups import Recipe, node_group
from ..values import Value
from . import hanging

MOST_ANCHORS = 100  # Each adds four inputs and two Object Info nodes.


def recipe(anchors: int, mode: str) -> Recipe:
    """Return the group for so many anchors, and one of `hanging.MODES`."""
    name = f"{anchors} Anchors by {mode}"
    return Recipe(
        f"{hanging.PREFIX} {name}", 1, lambda n: _build(n, anchors, mode), title=f"Catenary {name}"
    )


class AnchorInputs(NamedTuple):
    """The names of one anchor's inputs."""

    holder: str
    axes: str
    """The object in whose axes the offset is."""
    offset: str
    shift: str
    """A further offset, in the world's axes."""


def input_names(number: int) -> AnchorInputs:
    """Name the inputs of the anchor with this number."""
    return AnchorInputs(*(f"{name} {number}" for name in ("Anchor", "Axes", "Offset", "Shift")))


def _build(nodes: Builder, anchors: int, mode: str) -> Value:
    nodes.step("The anchors in this object's space. Differences come first, to keep their digits")
    slack, gravity = nodes.input(mode, "Float", min_value=0), nodes.input("Gravity")
    own = nodes.node("GeometryNodeObjectInfo", {0: nodes.geo("SelfObject")})
    places = []
    for number in range(anchors):
        kinds = "Object", "Object", "Vector", "Vector"
        holder, axes, offset, shift = map(nodes.input, input_names(number), kinds)
        held, axes = (nodes.node("GeometryNodeObjectInfo", {0: each}) for each in (holder, axes))
        offset = hanging.transformed(nodes, offset, axes["Transform"])
        places.append(held["Location"] + shift - own["Location"] + offset)
    place = nodes.pick("VECTOR", nodes.attribute(ANCHOR).apply("ROUND"), places)
    inverse = nodes.node("FunctionNodeInvertMatrix", {0: own["Transform"]})[0]
    place = hanging.transformed(nodes, place, inverse)

    nodes.step("Hang a curve for each span")
    curves = nodes.geo("MeshToCurve", {0: nodes.geometry})
    points = nodes.count(curves, "CURVE") / nodes.count(curves, "CURVE", "Spline")
    chords = nodes.geo("ResampleCurve", {0: curves, "Count": 2})
    chords = nodes.geo("SetPosition", {0: chords, "Position": place})
    inputs: NodeInputs = {0: chords, "Mode": mode, mode: slack, "Gravity": gravity}
    inputs["Segments"] = (points - 1).apply("ROUND")
    hung = nodes.geo("Group", inputs, node_tree=node_group(hanging.RECIPE))

    nodes.step("Move the line there, which keeps its attributes")
    position = nodes.at_index(hung, nodes.geo("InputPosition"), nodes.geo("InputIndex"))
    return nodes.geo("SetPosition", {0: nodes.geometry, "Position": position})
