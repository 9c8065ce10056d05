"""The nodes that keep an end piece out of the ground: it rolls over, levels out, and is lifted."""

import math
from typing import NamedTuple

from ... import saved_format
from .. import marks, spans, surfaces
from ..builder import Builder, Inputs
from ..groups import Recipe, node_group
from ..values import Value
from .resting import FAR

MOST_ROLL = math.pi / 4  # Any more, and a hook would lie in the plane of its link.
PITCH_STEPS = 3
_AXIS, _SIDE = f"{saved_format.HELD}_axis", f"{saved_format.HELD}_side"


class Pose(NamedTuple):
    """A point for each piece, with fields for its X and its Y."""

    points: Value
    axis: Value
    side: Value


def grounded(nodes: Builder, pose: Pose, lines: Value, inputs: Inputs) -> Pose:
    """Return a pose in which each piece is clear.

    The inputs are the "Shapes" with the "Option" that each of their points is of, and each piece's
    "Pick", its "Size", and the "Span" and the "Share" of its middle.
    """
    given = {"Lines": lines, "Axis": pose.axis, "Side": pose.side, **inputs}
    points = nodes.group(node_group(_RECIPE), pose.points, given)
    axis, side = map(nodes.vector_attribute, (_AXIS, _SIDE))
    own, is_known = nodes.capture(points, Axis=axis, Side=side), surfaces.are_known(nodes, lines)
    return Pose(
        nodes.switch("GEOMETRY", is_known, pose.points, marks.without_up(nodes, own[0])),
        nodes.switch("VECTOR", is_known, pose.axis, own["Axis"]),
        nodes.switch("VECTOR", is_known, pose.side, own["Side"]),
    )


def _build(nodes: Builder) -> Value:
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
        """Return how deep its lowest point is, and how far along the axis."""
        down = nodes.vector(axis.dot(up), side.dot(up), axis.cross(side).dot(up)) * -1
        inputs = {
            0: shapes,
            "Group ID": nodes.input("Option", "Int"),
            "Sample Position": down * far,
        }
        inputs["Sample Group ID"] = nodes.input("Pick", "Int")
        point = nodes.geo("Proximity", {**inputs}, target_element="POINTS") * size
        return point.dot(down) - own["Height"], point.dot((1, 0, 0))

    nodes.step("It rolls to the side on which it is thinner")
    axis = nodes.input("Axis", "Vector")
    side = nodes.input("Side", "Vector").square_to(axis).unit()
    depth, left, right = (lowest(axis, side.turned(axis, n * MOST_ROLL))[0] for n in (0, 1, -1))
    gain = (depth - left.at_most(right)).at_least(0)
    roll = (depth.at_least(0) / gain).at_most(1) * ((left < right + gain / 100) * 2 - 1)
    pose = nodes.capture(own[0], Axis=axis, Side=side.turned(axis, roll * MOST_ROLL))

    nodes.step("It levels out about its tip")
    for _ in range(PITCH_STEPS):
        axis, side = pose["Axis"], pose["Side"]
        depth, along = lowest(axis, side)
        to_level = (axis.dot(up) * -1).at_least(0).at_most(1).apply("ARCSINE")
        lever = along * to_level.apply("COSINE")
        angle, hinge = (depth / lever).at_least(0).at_most(to_level) * (depth > 0), axis.cross(up)
        pose = nodes.capture(
            pose[0], Axis=axis.turned(hinge, angle), Side=side.turned(hinge, angle)
        )

    nodes.step("What still sinks in is lifted, but not the nose of a plug in the floor")
    axis, side = pose["Axis"], pose["Side"]
    depth, along = lowest(axis, side)
    lift = up * (depth + along.at_most(0) * axis.dot(up).at_least(0)).at_least(0)
    points = nodes.store(pose[0], _AXIS, axis, "FLOAT_VECTOR")
    points = nodes.store(points, _SIDE, side, "FLOAT_VECTOR")
    return nodes.geo("SetPosition", {0: points, "Offset": lift})


_RECIPE = Recipe("Grounded", 1, _build, is_modifier=False)
