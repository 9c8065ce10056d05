"""The nodes that put end pieces and clips at the anchors."""

from ... import saved_format
from .. import families, limits, marks, pieces, spans
from ..builder import Builder
from ..groups import node_group
from ..kit.part import Part
from ..values import Value


def pieces_at_ends(nodes: Builder, curves: Value, end: Part | None, clip: Part | None) -> Value:
    """Return the instances at the ends of framed curves, with these built-in parts at hand."""
    nodes.step("Both ends of each span, each with its X into the span")
    each = spans.one_point_each(nodes, curves)
    at_start, at_end = nodes.input("At Start"), nodes.input("At End")
    is_any = at_start + at_end + nodes.input("Clips") > 0
    made = spans.copies(nodes, each[0], 2 * is_any, 2 * limits.MAX_INSTANCES)
    share, span, length = made.number, each["Span"], each["Length"]
    at, inward = spans.sample(nodes, curves, span, share), 1 - 2 * share
    points = nodes.geo("SetPosition", {0: made.points, "Position": at["Position"]})
    points = marks.marked(nodes, points, span, share, length, curves, marks.AT_ANCHOR)
    turn = spans.rotation(nodes, "X", at["Tangent"] * inward, at["Normal"] * inward)

    nodes.step("Where a strand runs on, another of its ends is at the same place")
    here, strand = nodes.geo("InputPosition"), span.apply("MODULO", nodes.input("Bundle"))
    nearest = {"Index": nodes.geo("IndexOfNearest", {"Group ID": strand}), "Value": here}
    other = nodes.geo(
        "FieldAtIndex", {**nearest, "Value": at["Tangent"] * inward}, data_type="FLOAT_VECTOR"
    )
    between = spans.rotation(nodes, "X", at["Tangent"] * 1.001 - other, at["Normal"])
    apart = (nodes.geo("FieldAtIndex", {**nearest}, data_type="FLOAT_VECTOR") - here).length()
    is_loose = apart > length * 1e-4 + here.length() * 1e-6
    is_end = nodes.switch("FLOAT", nodes.input("Outer Ends"), 1.0, is_loose)
    is_end *= nodes.switch("FLOAT", share, at_start, at_end)
    torn = nodes.vector(nodes.attribute(saved_format.TORN), 0)
    is_end *= spans.sample(nodes, curves, span, share, torn)["Value"].length() < 0.5
    is_clipped = nodes.switch("FLOAT", nodes.input("Clips"), 0.0, (1 - is_loose) * (1 - share))

    placed = []
    roles = ("End", families.END, end, is_end), ("Clip", families.CLIP, clip, is_clipped)
    for role, slot, part, where in roles:
        nodes.step(f"{role} pieces")
        piece = pieces.as_it_stands(
            nodes, nodes.input(f"{role} Piece"), nodes.input(f"{role} as Object"), slot
        )
        if part:
            given = {"Part Material": f"{role} Material", "Radius": "Outer Radius"}
            piece = nodes.group(
                node_group(part.recipe), piece, {key: nodes.input(n) for key, n in given.items()}
            )
        inputs = {
            "Points": marks.built_in(nodes, points, bool(part)),
            "Selection": where,
            "Instance": piece,
            "Rotation": turn if role == "End" else between,
            "Scale": nodes.input("End Scale") if role == "End" else (1, 1, 1),
        }
        placed.append(nodes.geo("InstanceOnPoints", {**inputs}))
    # A node takes its time even on no points, unless a switch passes it by.
    return nodes.switch("GEOMETRY", is_any, None, nodes.join(*placed))
