"""Nodes that keep hung objects and end pieces out of the surfaces near the line.

A hung object tilts about the cable. An end piece rolls over, levels out and is lifted.
"""

import math
from typing import NamedTuple

from ... import saved_format
from .. import marks, spans, surfaces
from ..builder import Builder, NodeInputs
from ..groups import Recipe, node_group
from ..values import Value

MOST_TILT = math.radians(135)  # The upper end of the search for a hung object's tilt.
HALVINGS = 12  # Bisection steps, which find the tilt to within a twentieth of a degree.
# In sizes of the models: a point this far off is nearest to their outermost point that way.
FAR = 500
STEEP = 0.9  # The cosine of the least slope of a wall.
_TILT, _LIFT = f"{saved_format.HELD}_tilt", f"{saved_format.HELD}_lift"
MOST_ROLL = math.pi / 4  # With more, a hook would lie in the plane of its link.
PITCH_STEPS = 3  # Iterations that level an end piece out, since its lowest point may change.
_AXIS, _SIDE = f"{saved_format.HELD}_axis", f"{saved_format.HELD}_side"


def rest_hung_objects(
    nodes: Builder, points: Value, turn: Value, inputs: NodeInputs
) -> tuple[Value, Value]:
    """Return the points and rotations of hung objects, tilted until each is clear.

    The inputs are the "Lines", the "Shapes" with the "Option" that each of their points belongs to,
    and each object's "Span", "Share", "Pick", "Size" and "Axis" along the cable.
    """
    tilted = nodes.group(node_group(_RESTING), points, {"Turn": turn, **inputs})
    tilted = nodes.capture(tilted, Tilt=nodes.vector_attribute(_TILT))
    lines = inputs["Lines"]
    assert isinstance(lines, Value)
    is_known = surfaces.are_known(nodes, lines)
    return (
        nodes.switch("GEOMETRY", is_known, points, tilted[0]),
        nodes.switch("ROTATION", is_known, turn, _tilted(nodes, turn, tilted["Tilt"])),
    )


def _support_point(nodes: Builder, shapes: Value, far_away: Value) -> Value:
    """Return the outermost point of each instance's model towards a place that is `FAR` off.

    `shapes` holds the points of all models. The inputs "Option" and "Pick" say which model each
    point belongs to, and which one each instance shows.
    """
    inputs: NodeInputs = {
        0: shapes,
        "Group ID": nodes.input("Option", "Int"),
        "Sample Position": far_away,
        "Sample Group ID": nodes.input("Pick", "Int"),
    }
    return nodes.geo("Proximity", inputs, target_element="POINTS")


def _tilted(nodes: Builder, turn: Value, tilt: Value) -> Value:
    """Return a rotation, turned further by a rotation vector."""
    by = nodes.node("FunctionNodeAxisAngleToRotation", {"Axis": tilt, "Angle": tilt.length()})[0]
    return nodes.node("FunctionNodeRotateRotation", {0: turn, 1: by})[0]


def _build_resting(nodes: Builder) -> Value:
    nodes.step("The ground and the nearer upright wall, from each object's origin")
    lines, shapes = nodes.input("Lines", "Geometry"), nodes.input("Shapes", "Geometry")
    span, share, size = (nodes.input(name, "Float") for name in ("Span", "Share", "Size"))
    here, up = nodes.geo("InputPosition"), spans.local_up(nodes)
    aside = here - spans.sample(nodes, lines, span, share)["Position"]
    ground, *walls = (
        each._replace(gap=each.gap + nodes.input("Clearance") + each.normal.dot(aside))
        for each in surfaces.along(nodes, lines, span, share)
    )
    reach = nodes.statistic(shapes, here.length(), "Max")
    # An edge below and to one side, such as a crate's, counts as the top of an upright wall.
    levels, gaps = [each.normal.perpendicular_to(up) for each in walls], []
    for each, level in zip(walls, levels, strict=True):
        rise = each.normal.dot(up)
        is_none = (rise > STEEP) + (rise < -0.5) + (rise * each.gap > reach * size)
        gaps.append(each.gap * level.length() + is_none * 1e9)
    wall = nodes.switch("VECTOR", gaps[1] < gaps[0], *levels).unit()
    gap = gaps[0].at_most(gaps[1])

    def outermost(direction: Value) -> Value:
        return _support_point(nodes, shapes, direction * (reach * FAR))

    nodes.step("It tilts away from the wall, or downhill, or else either way")
    axis, by_chance = nodes.input("Axis", "Vector"), nodes.random(nodes.geo("InputIndex"), 7)
    away = up.cross(axis).dot(ground.normal + wall * (gap < reach * size))
    own = nodes.capture(
        nodes.geometry,
        Axis=axis * (2 * (away > by_chance.dot((0.02, 0, 0))) - 1),
        Ground=ground.normal,
        Wall=wall,
        Numbers=nodes.vector(ground.gap, gap, size),
        Middle=outermost(nodes.vector(0, 0, -1)) * (0, 0, 0.5),
    )
    axis, (below, beside, size) = own["Axis"], own["Numbers"].xyz()
    tilt, step, _ = nodes.vector_attribute(_TILT).xyz()
    turn = _tilted(nodes, nodes.input("Turn", "Rotation"), axis * tilt)
    back = nodes.node("FunctionNodeInvertRotation", {0: turn})[0]

    def turned(vector: Value, rotation: Value) -> Value:
        return nodes.node("FunctionNodeRotateVector", {0: vector, 1: rotation})[0]

    def halve(points: Value) -> Value:
        nodes.step("Bisect: tilt on while it sinks in, until it lies on its side")
        is_short, lifts = [], []
        for normal, room in ((own["Ground"], below), (own["Wall"], beside)):
            touch = outermost(turned(normal, back) * -1)
            depth = (turned(touch, turn).dot(normal) * size * -1 - room).at_least(0)
            lever = turned(touch - own["Middle"], turn)
            topples = axis.cross(lever).dot(normal) > lever.length() * 0.05
            hangs_into = turned(nodes.vector(0, 0, 1), turn).dot(normal) > 0.5
            is_short.append((depth > 0) * (topples + hangs_into))
            lifts.append(normal * depth)
        later = (tilt + step * ((is_short[0] + is_short[1] > 0) - 0.5)).at_least(0)
        points = nodes.store(points, _LIFT, lifts[0] + lifts[1], "FLOAT_VECTOR")
        return nodes.store(points, _TILT, nodes.vector(later, step / 2), "FLOAT_VECTOR")

    points = nodes.store(own[0], _TILT, (0, MOST_TILT, 0), "FLOAT_VECTOR")
    points = nodes.repeat(points, HALVINGS, halve)

    nodes.step("What still sinks in is lifted. If nothing is in reach, all this is passed by")
    points = nodes.geo("SetPosition", {0: points, "Offset": nodes.vector_attribute(_LIFT)})
    points = nodes.store(points, _TILT, axis * tilt, "FLOAT_VECTOR")
    is_met = nodes.statistic(own[0], below.at_most(beside) - reach * size, "Min") < 0
    return nodes.switch("GEOMETRY", is_met, nodes.geometry, points)


_RESTING = Recipe("Resting", 1, _build_resting, is_modifier=False)


class PiecePose(NamedTuple):
    """A point for each end piece, with fields for its X (`axis`) and its Y (`side`)."""

    points: Value
    axis: Value
    side: Value


def ground_end_pieces(
    nodes: Builder, pose: PiecePose, lines: Value, inputs: NodeInputs
) -> PiecePose:
    """Return the pose in which each end piece is clear of the ground.

    The inputs are the "Shapes" with the "Option" that each of their points belongs to, and each
    piece's "Pick", its "Size", and the "Span" and the "Share" of its middle.
    """
    given = {"Lines": lines, "Axis": pose.axis, "Side": pose.side, **inputs}
    points = nodes.group(node_group(_GROUNDED), pose.points, given)
    axis, side = map(nodes.vector_attribute, (_AXIS, _SIDE))
    own, is_known = nodes.capture(points, Axis=axis, Side=side), surfaces.are_known(nodes, lines)
    return PiecePose(
        nodes.switch("GEOMETRY", is_known, pose.points, marks.without_frame_data(nodes, own[0])),
        nodes.switch("VECTOR", is_known, pose.axis, own["Axis"]),
        nodes.switch("VECTOR", is_known, pose.side, own["Side"]),
    )


def _build_grounded(nodes: Builder) -> Value:
    nodes.step("The ground under its middle, unless its tip hangs down past an edge of that")
    lines, shapes = nodes.input("Lines", "Geometry"), nodes.input("Shapes", "Geometry")
    span, share, size = (nodes.input(name, "Float") for name in ("Span", "Share", "Size"))
    here, (ground, *_) = nodes.geo("InputPosition"), surfaces.along(nodes, lines, span, share)
    height = ground.normal.dot(here - spans.sample(nodes, lines, span, share)["Position"])
    height += ground.gap + nodes.input("Clearance")
    height += (height < nodes.input("Clearance") * -1) * 1e9
    own = nodes.capture(nodes.geometry, Up=ground.normal, Height=height)
    up, far = own["Up"], nodes.statistic(shapes, here.length(), "Max") * FAR

    def lowest(axis: Value, side: Value) -> tuple[Value, Value]:
        """Return how deep a piece's lowest point sinks in, and that point's X."""
        down = nodes.vector(axis.dot(up), side.dot(up), axis.cross(side).dot(up)) * -1
        point = _support_point(nodes, shapes, down * far) * size
        return point.dot(down) - own["Height"], point.dot((1, 0, 0))

    nodes.step("It rolls to the side on which it is thinner")
    axis = nodes.input("Axis", "Vector")
    side = nodes.input("Side", "Vector").perpendicular_to(axis).unit()
    depth, left, right = (lowest(axis, side.rotated(axis, n * MOST_ROLL))[0] for n in (0, 1, -1))
    gain = (depth - left.at_most(right)).at_least(0)
    roll = (depth.at_least(0) / gain).at_most(1) * ((left < right + gain / 100) * 2 - 1)
    pose = nodes.capture(own[0], Axis=axis, Side=side.rotated(axis, roll * MOST_ROLL))

    nodes.step("It levels out about its tip")
    for _ in range(PITCH_STEPS):
        axis, side = pose["Axis"], pose["Side"]
        depth, along = lowest(axis, side)
        to_level = (axis.dot(up) * -1).at_least(0).at_most(1).apply("ARCSINE")
        lever = along * to_level.apply("COSINE")
        angle, hinge = (depth / lever).at_least(0).at_most(to_level) * (depth > 0), axis.cross(up)
        pose = nodes.capture(
            pose[0], Axis=axis.rotated(hinge, angle), Side=side.rotated(hinge, angle)
        )

    nodes.step("What still sinks in is lifted, but not the nose of a plug in the floor")
    axis, side = pose["Axis"], pose["Side"]
    depth, along = lowest(axis, side)
    lift = up * (depth + along.at_most(0) * axis.dot(up).at_least(0)).at_least(0)
    points = nodes.store(pose[0], _AXIS, axis, "FLOAT_VECTOR")
    points = nodes.store(points, _SIDE, side, "FLOAT_VECTOR")
    return nodes.geo("SetPosition", {0: points, "Offset": lift})


_GROUNDED = Recipe("Grounded", 1, _build_grounded, is_modifier=False)
