"""The nodes that tilt hung objects about the cable until they clear the surfaces near it."""

import math
from typing import NamedTuple

from ... import saved_format
from .. import spans
from ..builder import Builder
from ..surfaces import Plane
from ..values import Value

MOST_TILT = math.radians(135)
HALVINGS = 12  # Of that, which finds the tilt to within a twentieth of a degree.
# In sizes of the models: a point this far off is nearest to their outermost point that way.
FAR = 500
_TILT, _LIFT = f"{saved_format.HELD}_tilt", f"{saved_format.HELD}_lift"


class Shapes(NamedTuple):
    """The points of all that there is to hang."""

    points: Value
    option: Value
    """The number of the model that each is of."""


class Placed(NamedTuple):
    """A point for each hung object, with fields."""

    points: Value
    pick: Value
    size: Value
    axis: Value
    """Along the cable."""
    turn: Value


def rested(
    nodes: Builder, placed: Placed, shapes: Shapes, near: list[Plane], is_known: Value
) -> tuple[Value, Value]:
    """Return the points and their rotation once each object is clear of planes about its origin."""
    nodes.step("The ground and the nearer upright wall. It tilts away from those, or either way")
    up, (ground, *walls) = spans.local_up(nodes), near
    gaps = [each.gap + (each.normal.dot(up).apply("ABSOLUTE") > 0.5) * 1e9 for each in walls]
    wall = nodes.switch("VECTOR", gaps[1] < gaps[0], walls[0].normal, walls[1].normal)
    reach = nodes.statistic(shapes.points, nodes.geo("InputPosition").length(), "Max")
    is_near = gaps[0].at_most(gaps[1]) < reach * placed.size
    away = ground.normal + wall * is_near + nodes.chance(nodes.geo("InputIndex"), 7) * 0.02
    own = nodes.capture(
        placed.points,
        Axis=placed.axis * (2 * (up.cross(placed.axis).dot(away) > 0) - 1),
        Ground=ground.normal,
        Wall=wall,
        Gaps=nodes.vector(ground.gap, gaps[0].at_most(gaps[1])),
        Size=placed.size,
    )
    axis, (below, beside, _) = own["Axis"], own["Gaps"].parts()
    tilt, step, _ = nodes.vector_attribute(_TILT).parts()
    inputs = {"Axis": axis, "Angle": tilt}
    by = nodes.node("FunctionNodeAxisAngleToRotation", {**inputs})[0]
    turn = nodes.node("FunctionNodeRotateRotation", {0: placed.turn, 1: by})[0]
    back = nodes.node("FunctionNodeInvertRotation", {0: turn})[0]

    def turned(vector: Value, rotation: Value) -> Value:
        return nodes.node("FunctionNodeRotateVector", {0: vector, 1: rotation})[0]

    def halve(points: Value) -> Value:
        nodes.step("Bisect: tilt on while it sinks in, unless that would only sink its other end")
        is_short, lift = [], []
        for normal, gap in ((own["Ground"], below), (own["Wall"], beside)):
            inputs = {
                0: shapes.points,
                "Group ID": shapes.option,
                "Sample Position": turned(normal, back) * (reach * -FAR),
                "Sample Group ID": placed.pick,
            }
            outermost = nodes.geo("Proximity", {**inputs}, target_element="POINTS")
            outermost = turned(outermost, turn) * own["Size"]
            depth = (outermost.dot(normal) * -1 - gap).at_least(0)
            helps = axis.cross(outermost).dot(normal) > outermost.length() * 0.05
            hangs_into = turned(nodes.vector(0, 0, 1), turn).dot(normal) > 0.5
            is_short.append((depth > 0) * (helps + hangs_into))
            lift.append(normal * depth)
        tilted = (tilt + step * ((is_short[0] + is_short[1] > 0) - 0.5)).at_least(0)
        points = nodes.store(points, _LIFT, lift[0] + lift[1], "FLOAT_VECTOR")
        return nodes.store(points, _TILT, nodes.vector(tilted, step / 2), "FLOAT_VECTOR")

    points = nodes.store(own[0], _TILT, (0, MOST_TILT, 0), "FLOAT_VECTOR")
    points = nodes.repeat(points, HALVINGS, halve)

    nodes.step("What still sinks in is lifted. If nothing is in reach, all this is passed by")
    points = nodes.geo("SetPosition", {0: points, "Offset": nodes.vector_attribute(_LIFT)})
    kept = nodes.capture(points, Tilt=tilt)
    by = nodes.node("FunctionNodeAxisAngleToRotation", {"Axis": axis, "Angle": kept["Tilt"]})[0]
    turn = nodes.node("FunctionNodeRotateRotation", {0: placed.turn, 1: by})[0]
    spare = below.at_most(beside) - reach * own["Size"]
    is_met = nodes.switch("FLOAT", is_known, 0.0, nodes.statistic(own[0], spare, "Min") < 0)
    return (
        nodes.switch("GEOMETRY", is_met, placed.points, kept[0]),
        nodes.switch("ROTATION", is_met, placed.turn, turn),
    )
