"""The group that hangs a stored centre line from objects, with no help from the extension."""

from ...saved_format import ANCHOR
from ..builder import Builder, Inputs
from ..groups import Recipe, node_group
from ..values import Value
from . import hanging

MOST_ANCHORS = 100


def recipe(anchors: int, mode: str) -> Recipe:
    """Return the group for so many anchors, and one of `hanging.MODES`."""
    name = f"{anchors} Anchors by {mode}"
    return Recipe(
        f"{hanging.PREFIX} {name}", 1, lambda n: _build(n, anchors, mode), title=f"Catenary {name}"
    )


def input_names(number: int) -> tuple[str, str, str]:
    """Name an anchor's object, its offset in that one's space, and a shift in the world's."""
    return f"Anchor {number}", f"Offset {number}", f"Shift {number}"


def _build(nodes: Builder, anchors: int, mode: str) -> Value:
    nodes.step("The anchors in this object's space. Differences come first, to keep their digits")
    slack, gravity = nodes.input(mode, "Float", min_value=0), nodes.input("Gravity")
    own = nodes.node("GeometryNodeObjectInfo", {0: nodes.geo("SelfObject")})
    places = []
    for number in range(anchors):
        holder, offset, shift = map(nodes.input, input_names(number), ("Object", *["Vector"] * 2))
        held = nodes.node("GeometryNodeObjectInfo", {0: holder})
        offset = hanging.transformed(nodes, offset, held["Transform"])
        places.append(held["Location"] + shift - own["Location"] + offset)
    place = nodes.pick("VECTOR", nodes.attribute(ANCHOR).apply("ROUND"), places)
    inverse = nodes.node("FunctionNodeInvertMatrix", {0: own["Transform"]})[0]
    place = hanging.transformed(nodes, place, inverse)

    nodes.step("Hang a curve for each span")
    curves = nodes.geo("MeshToCurve", {0: nodes.geometry})
    points = nodes.count(curves, "CURVE") / nodes.count(curves, "CURVE", "Spline")
    chords = nodes.geo("ResampleCurve", {0: curves, "Count": 2})
    chords = nodes.geo("SetPosition", {0: chords, "Position": place})
    inputs: Inputs = {0: chords, "Mode": mode, mode: slack, "Gravity": gravity}
    inputs["Segments"] = (points - 1).apply("ROUND")
    hung = nodes.geo("Group", inputs, node_tree=node_group(hanging.RECIPE))

    nodes.step("Move the line there, which keeps its attributes")
    position = nodes.at_index(hung, nodes.geo("InputPosition"), nodes.geo("InputIndex"))
    return nodes.geo("SetPosition", {0: nodes.geometry, "Position": position})
