"""Objects along each span and at its ends. The centre line passes through to the style."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Collection, Material, Object

from ..settings import Choice, Kind, Number, Pick, Use, Whole, distance
from . import bulb, limits, pieces, runs, spans
from .builder import Builder, Outputs
from .groups import Recipe, node_group
from .style import Budget, Inputs, Lines, Look, Parts, is_generated, over
from .values import Value

KINDS = ("NONE", "BULB", "OBJECT", "COLLECTION")
# As `spans.SWINGING`, but a flag must run along the cable for as long as that has a heading.
UPRIGHT = (0.1, 0.2)


def _build(nodes: Builder) -> Value:
    nodes.step("Spans")
    apart = spans.take_apart(nodes).curves
    # A spacing runs on through an inner anchor, but a count is for each span.
    lines = runs.joined(nodes, apart, nodes.input("Count") < 1), apart
    along, each = (spans.framed(nodes, line, spans.LEVEL, roll=0) for line in lines)
    hung = _along(nodes, along, spans.one_point_each(nodes, along))
    ends = _ends(nodes, each, spans.one_point_each(nodes, each))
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
    between_anchors = (length / spacing - limits.SLIP).apply("CEIL") - 1
    between_margins = (room / spacing + limits.SLIP).apply("FLOOR") + 1
    count = nodes.switch("FLOAT", wanted, between_anchors.at_most(between_margins), wanted)
    count = count.at_least(0) * (room > 0) * (kind > 0)
    even = (length / (wanted + 1)).at_most(
        nodes.switch("FLOAT", wanted > 1, 0.0, room / (wanted - 1))
    )
    step = nodes.switch("FLOAT", wanted, spacing, even)
    made = spans.copies(nodes, each[0], count, limits.MAX_INSTANCES)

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
        "Points": spans.marked(nodes, points, each["Span"], share, length, curves),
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
    made = spans.copies(nodes, each[0], at_start + at_end, limits.MAX_INSTANCES)
    share = made.number + (1 - at_start)
    at, inward = spans.sample(nodes, curves, each["Span"], share), 1 - 2 * share
    piece = pieces.as_it_stands(nodes, nodes.input("End Piece"), nodes.input("End as Object"))
    points = nodes.geo("SetPosition", {0: made.points, "Position": at["Position"]})

    nodes.step("Where a strand runs on, another of its ends is at the same place")
    here, strand = nodes.geo("InputPosition"), each["Span"].apply("MODULO", nodes.input("Bundle"))
    nearest = {"Index": nodes.geo("IndexOfNearest", {"Group ID": strand}), "Value": here}
    apart = (nodes.geo("FieldAtIndex", {**nearest}, data_type="FLOAT_VECTOR") - here).length()
    is_loose = apart > each["Length"] * 1e-4 + here.length() * 1e-6
    inputs = {
        "Points": spans.marked(nodes, points, each["Span"], share, each["Length"]),
        "Selection": nodes.switch("FLOAT", nodes.input("Outer Ends"), 1.0, is_loose),
        "Instance": piece,
        "Rotation": spans.rotation(nodes, "X", at["Tangent"] * inward, at["Normal"] * inward),
        "Scale": nodes.input("End Scale"),
    }
    return nodes.geo("InstanceOnPoints", {**inputs})


RECIPE = Recipe("Hung Objects", 2, _build)


class Hung(Look, Kind):
    hung = Choice(
        "Hang",
        "What hangs from the cable",
        {
            "NONE": ("Nothing", "Nothing hangs from it"),
            "BULB": ("Bulbs", "Festoon bulbs, in proportion to the radius"),
            "OBJECT": ("Object", "Copies of an object"),
            "COLLECTION": (
                "Collection",
                "A seeded pick from a collection's objects and collections",
            ),
        },
    )
    hung_object = Pick(
        "Object",
        "What to hang. Its origin is put on the cable",
        Object,
        part="hung object",
        is_needed=True,
        implies={"hung": "OBJECT"},
    )
    hung_collection = Pick(
        "Collection",
        "The objects to pick from",
        Collection,
        part="hung collection",
        is_needed=True,
        implies={"hung": "COLLECTION"},
    )
    bulb_material = Pick("Glass", "The bulbs' material", Material)
    hung_spacing = distance(
        "Spacing", "The length of cable from one object to the next", default=0.5, use=Use.METRES
    )
    hung_count = Whole(
        "Count",
        "The number of objects in each span. 0 goes by the spacing",
        min=0,
        max=1_000_000,
        soft_max=200,
    )
    hung_margin = distance("Margin", "The length kept free at each end of a span")
    hung_align = Choice(
        "Align",
        "How the objects are turned",
        {
            "PLUMB": ("Plumb", "Upright, with X along the span"),
            "TANGENT": ("Tangent", "With X along the cable itself"),
        },
    )
    hung_scale = Number(
        "Scale", "The size of the hung objects", default=1, min=0, max=1e6, soft_max=10
    )
    hung_seed = Whole(
        "Seed", "Makes another pick from the collection", min=0, max=2**31 - 1, without=Use.LOOK
    )
    end_piece = Pick(
        "End Piece",
        "A plug or insulator for each anchor. Its X points into the span",
        Object,
        part="end piece",
    )
    end_sides = Choice(
        "At",
        "Which ends of each span get a piece",
        {
            "BOTH": ("Both", "Both ends"),
            "START": ("Start", "The start only"),
            "END": ("End", "The end only"),
            "OUTER": ("Cable's Ends", "The two ends of the whole cable, and no anchor between"),
        },
    )
    end_scale = Number(
        "Scale", "The size of the end pieces", default=1, min=0, max=1e6, soft_max=10
    )

    def is_used(self) -> bool:
        """Whether the cable needs the modifier."""
        return self.hung != "NONE" or self.end_piece is not None

    def fields(self) -> Sequence[str]:
        what = {
            "BULB": ["bulb_material"],
            "OBJECT": ["hung_object"],
            "COLLECTION": ["hung_collection", "hung_seed"],
        }
        where = ["hung_spacing"] * (not self.hung_count) + ["hung_count", "hung_margin"]
        hung = [*what[self.hung], *where, "hung_align", "hung_scale"] if self.hung in what else []
        return ["hung", *hung, "end_piece"] + ["end_sides", "end_scale"] * bool(self.end_piece)

    def inputs(self, parts: Parts) -> Inputs:
        """Return the inputs of its group."""
        kind, end = self.hung, parts.usable(self.end_piece)
        single = parts.usable(self.hung_object) if kind == "OBJECT" else None
        collection = parts.usable(self.hung_collection) if kind == "COLLECTION" else None
        return {
            "Hung Kind": KINDS.index(kind) if kind == "BULB" or single or collection else 0,
            "Hung Object": single,
            "Hung as Object": not is_generated(single),
            "Hung Collection": collection,
            "Bulb Material": self.bulb_material,
            "Spacing": self.hung_spacing,
            "Count": self.hung_count,
            "Margin": self.hung_margin,
            "Plumb": self.hung_align == "PLUMB",
            "Hung Scale": self.hung_scale,
            "Seed": self.hung_seed,
            "End Piece": end,
            "End as Object": not is_generated(end),
            "End Scale": self.end_scale,
            "At Start": bool(end) and self.end_sides != "END",
            "Outer Ends": self.end_sides == "OUTER",
            "At End": bool(end) and self.end_sides != "START",
        }

    def budget(self, lines: Lines, parts: Parts) -> Budget:
        """Count what its group will make. With no spacing, that is endless."""
        lengths = lines.lengths if self.hung_count else lines.run_lengths
        room, spacing = lengths - 2 * self.hung_margin, self.hung_spacing
        between_anchors = np.ceil(over(lengths, spacing) - limits.SLIP) - 1
        between_margins = np.floor(over(room, spacing) + limits.SLIP) + 1
        each = self.hung_count or np.clip(between_anchors, 0, np.maximum(between_margins, 0))
        count = (each * (room > 0)).sum() if spacing or self.hung_count else np.inf
        triangles = self._triangles_of_one(parts)
        count = 0 if triangles is None else count
        ends = lines.spans * bool(self.end_piece) * (2 if self.end_sides == "BOTH" else 1)
        ends = lines.loose_ends() if ends and self.end_sides == "OUTER" else ends
        hung = count * triangles if triangles and count <= limits.MAX_INSTANCES else 0
        return Budget(
            hung=max(count, ends), triangles=hung + ends * parts.triangles(self.end_piece)
        )

    def _triangles_of_one(self, parts: Parts) -> float | None:
        if self.hung == "BULB":
            return bulb.triangles(self.sides)
        if self.hung == "COLLECTION" and (choice := parts.usable(self.hung_collection)):
            members = [*choice.objects, *choice.children]
            return sum(map(parts.triangles, members)) / max(len(members), 1)
        is_hung = self.hung == "OBJECT" and parts.usable(self.hung_object)
        return parts.triangles(self.hung_object) if is_hung else None
