"""The nodes that hang objects along each span."""

import math
from typing import NamedTuple

from ... import saved_format
from .. import hierarchies, limits, marks, spans, surfaces
from ..builder import Builder, Outputs
from ..groups import node_group
from ..kit.part import Part
from ..values import Value
from . import clearance

BUILT_IN, OBJECT, COLLECTION = 1, 2, 3  # The values of the input "Hung Kind".
# As `spans.SWINGING`, but a flag must run along the cable for as long as that has a heading.
UPRIGHT = (0.1, 0.2)
CLUMP = 7  # With Bare Patches, about so many objects make a clump.
SMALLEST = 0.4  # At a clump's edges they shrink to this share of their size, and then vanish.


class _Options(NamedTuple):
    """The models that can be hung: one, or those of a collection."""

    geometry: Value
    is_picked_from: Value
    count: Value
    extents: Value
    """A point for each option, with its least X as X, and its greatest X as Y."""
    points: Value
    """The vertices of all options, as a point cloud."""
    option: Value
    """The index of the option that each of those points belongs to."""


class _Row(NamedTuple):
    """A point for each hung object, with fields that say what and where it is."""

    points: Value
    pick: Value
    """The index of its option."""
    from_middle: Value
    """Its distance along the line from the line's middle."""
    step: Value
    """The length of line that it has to itself."""


def hung(nodes: Builder, curves: Value, part: Part) -> Value:
    """Return the hung objects as instances along framed curves. `part` is the built-in one."""
    # Each half of a line that has broken has those of the whole line's objects that were on it.
    is_run = nodes.input("Across") + nodes.input("Joined")
    half = {
        "Start": nodes.switch("FLOAT", is_run, nodes.attribute(saved_format.HALF_START), 0.0),
        "Share": nodes.switch(
            "FLOAT", is_run, nodes.attribute_or(saved_format.HALF_SHARE, 1.0), 1.0
        ),
    }
    each = spans.one_point_each(nodes, curves, **half)
    choice, whole = _options(nodes, part), each["Length"] / each["Share"]
    row = _row(nodes, each, whole, choice)
    from_middle = row.from_middle + whole * (0.5 - each["Start"]) - each["Length"] / 2
    placed = nodes.capture(row.points, Place=from_middle)  # Before deleting changes the sums.
    from_middle = placed["Place"]
    is_beyond = (from_middle + each["Length"] * 1e-4).apply("ABSOLUTE") > each["Length"] / 2
    kept = {0: placed[0], "Selection": is_beyond * (each["Share"] < 0.999)}
    row = row._replace(points=nodes.geo("DeleteGeometry", {**kept}), from_middle=from_middle)

    nodes.step("Each one's own place and size")
    number, span, length = nodes.geo("InputIndex"), each["Span"], each["Length"]
    shift, growth, _ = nodes.random(number, nodes.input("Seed") + 1).xyz()
    size = nodes.input("Hung Scale") * (1 + growth * nodes.input("Vary Size"))
    fullness = _fullness(nodes, number)
    taper = spans.sample(
        nodes, curves, span, 0.5 + row.from_middle / length, nodes.attribute(saved_format.TAPER)
    )
    size *= fullness * nodes.switch(
        "FLOAT", surfaces.are_known(nodes, curves, saved_format.TAPER), 1.0, taper["Value"]
    )
    low, high, _ = nodes.at_index(choice.extents, nodes.geo("InputPosition"), row.pick).xyz()
    by_width, is_seated = nodes.input("By Width"), nodes.input("Seated")
    half = nodes.switch("FLOAT", is_seated, 0.0, (high - low) * size / 2)
    shift = shift * nodes.input("Vary Spacing") * (row.step / 2 - half).at_least(0)
    share = 0.5 + (row.from_middle + shift) / length

    nodes.step("Plumb, along the tangent, or from one place on the line to another")
    up = spans.local_up(nodes)
    at = spans.sample(nodes, curves, span, share, spans.plumb_normal(nodes, up, UPRIGHT))
    behind, ahead = (
        spans.sample(nodes, curves, span, share + half / length * side)["Position"]
        for side in (-1, 1)
    )
    chord = ahead - behind + at["Tangent"] * (length * 1e-6)
    tilted = spans.rotation(nodes, "X", at["Tangent"], at["Normal"])
    plumb = spans.rotation(nodes, "Z", up, at["Value"])
    turn = nodes.switch("ROTATION", nodes.input("Plumb"), tilted, plumb)
    turn = nodes.switch("ROTATION", is_seated, turn, spans.rotation(nodes, "X", chord, at["Value"]))
    place = nodes.switch("VECTOR", is_seated, at["Position"], (behind + ahead) * 0.5)
    middle = nodes.switch("FLOAT", by_width + is_seated, 0.0, (low + high) * size / 2)
    place -= nodes.node("FunctionNodeRotateVector", {0: nodes.vector(middle, 0), 1: turn})[0]

    nodes.step("Clear of what is near")
    points = nodes.geo("SetPosition", {0: row.points, "Position": place})
    axis = nodes.node("FunctionNodeRotateVector", {0: (1, 0, 0), 1: turn})[0]
    given = {"Lines": curves, "Span": span, "Share": share, "Pick": row.pick, "Size": size}
    given |= {"Shapes": choice.points, "Option": choice.option, "Axis": axis}
    points, turn = clearance.rest_hung_objects(
        nodes, points, _jittered(nodes, turn, number), {**given}
    )

    nodes.step("The instances")
    points = marks.marked(nodes, points, span, share, length, curves, marks.HUNG)
    points = nodes.store(points, saved_format.ITEM, number + 1)
    inputs = {
        "Points": marks.built_in(nodes, points, nodes.input("Hung Kind") < OBJECT),
        "Selection": fullness > SMALLEST,
        "Instance": choice.geometry,
        "Pick Instance": choice.is_picked_from,
        "Instance Index": row.pick,
        "Rotation": turn,
        "Scale": size,
    }
    return nodes.geo("InstanceOnPoints", {**inputs})


def _options(nodes: Builder, part: Part) -> _Options:
    """Gather the built-in part, the object or the collection, and measure each along X."""
    nodes.step("What is hung")
    kind = nodes.input("Hung Kind")
    inputs = {0: nodes.input("Hung Collection"), "Separate Children": True}
    members = nodes.geo("CollectionInfo", {**inputs})
    members = nodes.geo("SetPosition", {0: members, "Position": nodes.vector(0, 0)})
    if nodes.members:  # A collection of models is given as a list of their objects instead.
        members = nodes.join(members, hierarchies.picks(nodes))
    single = hierarchies.at_origin(
        nodes, nodes.input("Hung Object"), nodes.input("Hung as Object"), hierarchies.HUNG
    )
    material = {"Part Material": nodes.input("Hung Material")}
    built_in = nodes.group(node_group(part.recipe), nodes.geometry, {**material})
    single, is_picked_from = (
        nodes.switch("GEOMETRY", kind > BUILT_IN, built_in, single),
        kind > OBJECT,
    )
    alone = nodes.geo("GeometryToInstance", {0: single})
    options = nodes.switch("GEOMETRY", is_picked_from, alone, members)
    count = nodes.count(options, "INSTANCES", "Instance")

    nodes.step("How far each reaches along X: the ends of its points, sorted")
    numbered = nodes.capture(options, "INSTANCE", Option=nodes.geo("InputIndex"))
    real = nodes.geo("MeshToPoints", {0: nodes.geo("RealizeInstances", {0: numbered[0]})})
    origins = nodes.geo("InstancesToPoints", {0: numbered[0]})  # A light has no other points.
    x = nodes.geo("InputPosition").dot((1, 0, 0))
    points = nodes.join(origins, real)
    inputs = {0: points, "Curve Group ID": numbered["Option"], "Weight": x}
    lines, index = nodes.geo("PointsToCurves", {**inputs}), nodes.geo("InputIndex")
    ends = nodes.vector(*(spans.end_point(nodes, which).dot((1, 0, 0)) for which in (0, -1)))
    extents = {"Count": count, "Position": nodes.at_index(lines, ends, index, "CURVE")}
    geometry = nodes.switch("GEOMETRY", is_picked_from, single, members)
    return _Options(
        geometry,
        is_picked_from,
        count,
        nodes.geo("Points", {**extents}),
        points,
        numbered["Option"],
    )


def _row(nodes: Builder, each: Outputs, length: Value, choice: _Options) -> _Row:
    """Space the objects along each span, by Spacing, by Count or by their widths.

    A width is taken before Vary Size, so large objects may overlap their neighbours.
    """
    nodes.step("How many fit. With no margin, none sits on an anchor")
    spacing, margin = nodes.input("Spacing"), nodes.input("Margin")
    room, wanted, by_width = length - 2 * margin, nodes.input("Count"), nodes.input("By Width")
    between_anchors = (length / spacing - limits.COUNT_TOLERANCE).apply("CEIL") - 1
    between_margins = (room / spacing + limits.COUNT_TOLERANCE).apply("FLOOR") + 1
    count = nodes.switch("FLOAT", wanted, between_anchors.at_most(between_margins), wanted)
    even = nodes.switch("FLOAT", wanted > 1, 0.0, room / (wanted - 1))
    step = nodes.switch("FLOAT", wanted, spacing, (length / (wanted + 1)).at_most(even))

    nodes.step("By their widths: as many as of the narrowest, for a start")
    gap, scale = nodes.input("Gap"), nodes.input("Hung Scale")
    own_step = nodes.geo("InputPosition").dot((-1, 1, 0)) * scale + gap
    narrowest, mean = (
        nodes.statistic(choice.extents, own_step, which) for which in ("Min", "Mean")
    )
    most = ((room + gap) / narrowest.at_least(mean / 4) + limits.COUNT_TOLERANCE).apply("FLOOR")
    count = nodes.switch("FLOAT", by_width, count, most).at_least(0) * (room > 0)
    made = spans.copies(
        nodes, each[0], count * (nodes.input("Hung Kind") > 0), limits.MAX_INSTANCES
    )
    # A seed for each span, so that more objects on one leave the others' picks alone.
    seed = nodes.random(each["Span"], nodes.input("Seed"), 1_000_000)
    pick = nodes.random(made.number, seed, choice.count - 1)

    nodes.step("Those that do fit, side by side about the middle")
    own_step = nodes.at_index(choice.extents, own_step, pick)
    sums = nodes.accumulate(own_step, each["Span"])
    is_spare = sums["Leading"] > room + gap + own_step * limits.COUNT_TOLERANCE
    kept = nodes.geo("DeleteGeometry", {0: made.points, "Selection": is_spare})
    side_by_side = sums["Leading"] - (own_step + sums["Total"]) / 2
    return _Row(
        nodes.switch("GEOMETRY", by_width, made.points, kept),
        pick,
        nodes.switch("FLOAT", by_width, (made.number - (count - 1) / 2) * step, side_by_side),
        nodes.switch("FLOAT", by_width, step, own_step),
    )


def _fullness(nodes: Builder, number: Value) -> Value:
    """Return a size factor for Bare Patches: 1 within a clump, and less towards its edges."""
    along = number / CLUMP + nodes.random(nodes.input("Seed"), 3, 1000) + 0.37
    noise = nodes.node(
        "ShaderNodeTexNoise", {"W": along, "Scale": 1, "Detail": 1}, noise_dimensions="1D"
    )
    bare = nodes.input("Bare Patches")
    return nodes.switch("FLOAT", bare, 1.0, ((noise[0] - 0.5) * 5 + 2 - 3 * bare).at_most(1))


def _jittered(nodes: Builder, turn: Value, number: Value) -> Value:
    """Add Vary Turn and Vary Tilt to a rotation. A seated object only tilts about the line."""
    tilt, is_loose = nodes.input("Vary Tilt"), 1 - nodes.input("Seated")
    most = nodes.vector(tilt, tilt * is_loose, nodes.input("Vary Turn") * is_loose)
    angles = nodes.random(number, nodes.input("Seed") + 2) * most

    def turned(first: Value, by: Value) -> Value:
        return nodes.node("FunctionNodeRotateRotation", {0: first, 1: by}, rotation_space="LOCAL")[
            0
        ]

    # What may face any way shows its back, which is +Y, to a wall.
    back = nodes.node(
        "FunctionNodeRotateVector", {0: (0, 1, 0), 1: (turn := turned(turn, angles))}
    )[0]
    is_free = nodes.input("Vary Turn") * is_loose > math.pi / 2
    return turned(
        turn, nodes.vector(0, 0, is_free * (back.dot(nodes.input("Wall Normal")) > 0) * math.pi)
    )
