"""Objects along each span and at its ends. The centre line passes through to the style."""

from . import bulb, names, pieces, spans
from .builder import Builder, Outputs
from .groups import Recipe, node_group
from .values import Value

KINDS = ("NONE", "BULB", "OBJECT", "COLLECTION")
# As `spans.SWINGING`, but a flag must run along the cable for as long as that has a heading.
UPRIGHT = (0.1, 0.2)


def build(nodes: Builder) -> Value:
    nodes.step("Spans")
    curves = spans.framed(nodes, spans.take_apart(nodes).curves, spans.LEVEL, roll=0)
    each = spans.one_point_each(nodes, curves)
    hung, ends = _along(nodes, curves, each), _ends(nodes, curves, each)
    return nodes.join(nodes.geometry, hung, ends)


def _along(nodes: Builder, curves: Value, each: Outputs) -> Value:
    nodes.step("What is hung")
    kind = nodes.input("Hung Kind")
    inputs = {0: nodes.input("Hung Collection"), "Separate Children": True}
    choice = nodes.geo("CollectionInfo", {**inputs})
    choice = nodes.geo("SetPosition", {0: choice, "Position": nodes.vector(0, 0)})
    single = pieces.as_it_stands(nodes, nodes.input("Hung Object"), nodes.input("Hung as Object"))
    built_in = nodes.group(node_group(bulb.RECIPE), nodes.geometry)
    picks = kind > KINDS.index("OBJECT")
    obj = nodes.switch("GEOMETRY", kind > KINDS.index("BULB"), built_in, single)
    obj = nodes.switch("GEOMETRY", picks, obj, choice)

    nodes.step("How many fit. With no margin, none sits on an anchor")
    length, spacing, margin = each["Length"], nodes.input("Spacing"), nodes.input("Margin")
    room, wanted = length - 2 * margin, nodes.input("Count")
    between_anchors = (length / spacing - names.SLIP).apply("CEIL") - 1
    between_margins = (room / spacing + names.SLIP).apply("FLOOR") + 1
    count = nodes.switch("FLOAT", wanted, between_anchors.at_most(between_margins), wanted)
    count = count.at_least(0) * (room > 0) * (kind > 0)
    even = (length / (wanted + 1)).at_most(
        nodes.switch("FLOAT", wanted > 1, 0.0, room / (wanted - 1))
    )
    step = nodes.switch("FLOAT", wanted, spacing, even)
    made = spans.copies(nodes, each[0], count, names.MAX_INSTANCES)

    nodes.step("Place them about the middle")
    share = 0.5 + (made.number - (count - 1) / 2) * step / length
    up = spans.local_up(nodes)
    at = spans.sample(nodes, curves, each["Span"], share, spans.plumb_normal(nodes, up, UPRIGHT))
    plumb = spans.rotation(nodes, "Z", up, at["Value"])
    tilted = spans.rotation(nodes, "X", at["Tangent"], at["Normal"])
    last = nodes.count(choice, "INSTANCES", "Instance") - 1
    inputs = {"Max": last, "ID": made.number, "Seed": _seed_of(nodes, each["Span"])}
    points = nodes.geo("SetPosition", {0: made.points, "Position": at["Position"]})
    inputs = {
        "Points": spans.marked(nodes, points, each["Span"], share, length),
        "Instance": obj,
        "Pick Instance": picks,
        "Instance Index": nodes.node("FunctionNodeRandomValue", {**inputs}, data_type="INT")[0],
        "Rotation": nodes.switch("ROTATION", nodes.input("Plumb"), tilted, plumb),
        "Scale": nodes.input("Hung Scale"),
    }
    return nodes.geo("InstanceOnPoints", {**inputs})


def _seed_of(nodes: Builder, span: Value) -> Value:
    """A seed for each span, so that more objects on one leave the others' picks alone."""
    inputs = {"Max": 1_000_000, "ID": span, "Seed": nodes.input("Seed")}
    return nodes.node("FunctionNodeRandomValue", {**inputs}, data_type="INT")[0]


def _ends(nodes: Builder, curves: Value, each: Outputs) -> Value:
    nodes.step("End pieces, each with its X into the span")
    at_start, at_end = nodes.input("At Start"), nodes.input("At End")
    made = spans.copies(nodes, each[0], at_start + at_end, names.MAX_INSTANCES)
    share = made.number + (1 - at_start)
    at, inward = spans.sample(nodes, curves, each["Span"], share), 1 - 2 * share
    piece = pieces.as_it_stands(nodes, nodes.input("End Piece"), nodes.input("End as Object"))
    points = nodes.geo("SetPosition", {0: made.points, "Position": at["Position"]})
    inputs = {
        "Points": spans.marked(nodes, points, each["Span"], share, each["Length"]),
        "Instance": piece,
        "Rotation": spans.rotation(nodes, "X", at["Tangent"] * inward, at["Normal"] * inward),
        "Scale": nodes.input("End Scale"),
    }
    return nodes.geo("InstanceOnPoints", {**inputs})


RECIPE = Recipe("Hung Objects", 2, build)
