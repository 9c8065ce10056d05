"""What lean groups use in place of `spans.py`, where each span hangs in an upright plane.

A node costs as much for each object however small its geometry, and one that handles geometry
costs as much as twenty that do sums. So these give the same values in closed form, with no inner
group and no capture.
"""

from typing import NamedTuple

from . import spans
from .builder import Builder
from .values import Value


class Frame(NamedTuple):
    across: Value
    """The normal of a span's plane."""
    turn: Value
    """From there to the cross-section's normal, about the tangent."""


def chord(nodes: Builder) -> Value:
    """Return the way from a span's start to its end."""
    return nodes.on("CURVE", spans.end_point(nodes, -1) - spans.end_point(nodes, 0))


def only_chord(nodes: Builder, curve: Value) -> Value:
    """Return the same for the one span of a cable, as a plain vector."""
    here, last = nodes.geo("InputPosition"), nodes.count(curve, "CURVE") - 1
    return nodes.at_index(curve, here, last) - nodes.at_index(curve, here, 0)


def frame(nodes: Builder, chord: Value, cone: float) -> Frame:
    """Return what `spans.framed` comes to. A normal at a fixed angle to a plane cannot twist."""
    up, heading = spans.local_directions(nodes, nodes.input("Gravity") * -1, spans.ODD_HEADING)
    fixed = up.cross(heading).unit()
    level = up.cross(chord.unit())
    across, reach = (level + fixed * 1e-6).unit(), level.length()
    way = (up.dot(chord) > 1e-30) * 2 - 1
    share = spans.level_share(nodes, reach, cone)
    x = share + (1 - share) * fixed.dot(across)
    y = (1 - share) * way * fixed.cross(across).dot(up) * -1
    return Frame(across, y.apply("ARCTAN2", x) + nodes.input("Roll"))
