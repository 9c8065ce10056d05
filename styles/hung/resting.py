"""The nodes that tilt hung objects about the cable until they clear the surfaces near it."""

import math

from ... import saved_format
from .. import spans, surfaces
from ..builder import Builder, Inputs
from ..groups import Recipe, node_group
from ..values import Value

MOST_TILT = math.radians(135)
HALVINGS = 12  # Of that, which finds the tilt to within a twentieth of a degree.
# In sizes of the models: a point this far off is nearest to their outermost point that way.
FAR = 500
STEEP = 0.9  # The cosine of the least slope of a wall.
_TILT, _LIFT = f"{saved_format.HELD}_tilt", f"{saved_format.HELD}_lift"


def rested(nodes: Builder, points: Value, turn: Value, inputs: Inputs) -> tuple[Value, Value]:
    """Return the points of hung objects, and their rotation, once each is clear.

    The inputs are the "Lines", the "Shapes" with the "Option" that each of their points is of,
    and each object's "Span", "Share", "Pick", "Size" and "Axis" along the cable.
    """
    tilted = nodes.group(node_group(_RECIPE), points, {"Turn": turn, **inputs})
    tilted = nodes.capture(tilted, Tilt=nodes.vector_attribute(_TILT))
    lines = inputs["Lines"]
    assert isinstance(lines, Value)
    is_known = surfaces.are_known(nodes, lines)
    return (
        nodes.switch("GEOMETRY", is_known, points, tilted[0]),
        nodes.switch("ROTATION", is_known, turn, _tilted(nodes, turn, tilted["Tilt"])),
    )


def _tilted(nodes: Builder, turn: Value, tilt: Value) -> Value:
    by = nodes.node("FunctionNodeAxisAngleToRotation", {"Axis": tilt, "Angle": tilt.length()})[0]
    return nodes.node("FunctionNodeRotateRotation", {0: turn, 1: by})[0]


def _build(nodes: Builder) -> Value:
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
    levels, gaps = [each.normal.square_to(up) for each in walls], []
    for each, level in zip(walls, levels, strict=True):
        rise = each.normal.dot(up)
        is_none = (rise > STEEP) + (rise < -0.5) + (rise * each.gap > reach * size)
        gaps.append(each.gap * level.length() + is_none * 1e9)
    wall = nodes.switch("VECTOR", gaps[1] < gaps[0], *levels).unit()
    gap = gaps[0].at_most(gaps[1])

    def outermost(way: Value) -> Value:
        inputs = {
            0: shapes,
            "Group ID": nodes.input("Option", "Int"),
            "Sample Position": way * (reach * FAR),
            "Sample Group ID": nodes.input("Pick", "Int"),
        }
        return nodes.geo("Proximity", {**inputs}, target_element="POINTS")

    nodes.step("It tilts away from the wall, or downhill, or else either way")
    axis, by_chance = nodes.input("Axis", "Vector"), nodes.chance(nodes.geo("InputIndex"), 7)
    away = up.cross(axis).dot(ground.normal + wall * (gap < reach * size))
    own = nodes.capture(
        nodes.geometry,
        Axis=axis * (2 * (away > by_chance.dot((0.02, 0, 0))) - 1),
        Ground=ground.normal,
        Wall=wall,
        Numbers=nodes.vector(ground.gap, gap, size),
        Middle=outermost(nodes.vector(0, 0, -1)) * (0, 0, 0.5),
    )
    axis, (below, beside, size) = own["Axis"], own["Numbers"].parts()
    tilt, step, _ = nodes.vector_attribute(_TILT).parts()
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


_RECIPE = Recipe("Resting", 1, _build, is_modifier=False)
