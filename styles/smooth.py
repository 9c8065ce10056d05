"""The Smooth modifier, and splines through a line's points that do not sink into a floor."""

import math

import numpy as np

from ..solver.arrays import Floats
from ..solver.lines import norm, unit
from . import spans, surfaces
from .builder import Builder
from .groups import Recipe, node_group
from .values import Value

VISIBLE = math.radians(8)  # A line looks like a polygon if two corners in a row turn by more.
SMOOTH = math.radians(6)  # Segments are then cut until the corners turn by about this much.
MOST_CUTS = 3  # Points added to one segment.
MOST_POINTS = 50_000  # Of a smoothed cable. A larger one is not seen close up as a whole.


def cuts_for(lines: Floats) -> int:
    """Return how many points each segment of (lines, points, 3) needs to look smooth."""
    turns = norm(np.diff(unit(np.diff(lines, axis=1)), axis=1))
    worst = np.minimum(turns[:, 1:], turns[:, :-1]).max(initial=0)
    most = min(MOST_CUTS, MOST_POINTS // max(lines.size // 3, 1) - 1)
    return max(min(math.ceil(worst / SMOOTH) - 1, most), 0) if worst > VISIBLE else 0


def smoothed(nodes: Builder, curves: Value) -> Value:
    """Return splines through the curves' points, for a style that has more points than they."""
    in_air = nodes.geo("CurveSplineType", {0: curves}, spline_type="CATMULL_ROM")
    lying = nodes.group(node_group(_SPLINE), curves)
    return nodes.switch("GEOMETRY", nodes.input("Lies"), in_air, lying)


def refined(nodes: Builder, curves: Value, count: Value) -> Value:
    """Resample each span's spline to about `count` points.

    A span that lies on things is subdivided instead, since its own points crowd where it bends.
    """
    own = nodes.node("GeometryNodeSplineLength")["Point Count"] - 1
    line, each = (
        smoothed(nodes, curves),
        nodes.on_domain("CURVE", ((count - 1) / own).apply("CEIL")),
    )
    even = nodes.geo("ResampleCurve", {0: line, "Count": count})
    return nodes.switch("GEOMETRY", nodes.input("Lies"), even, _cut(nodes, line, each))


def refined_count(count: Floats, own: Floats | int, lies: bool) -> Floats:
    """Count the points that `refined` gives to spans that have so many of their `own`."""
    return np.ceil((count - 1) / (own - 1)) * (own - 1) + 1 if lies else count


def _cut(nodes: Builder, spline: Value, pieces: Value) -> Value:
    """Return a spline as a polyline, with each segment cut into so many pieces."""
    spline = nodes.geo("SetSplineResolution", {0: spline, "Resolution": pieces})
    return nodes.geo("ResampleCurve", {0: spline}, mode="EVALUATED")


def _build_spline(nodes: Builder) -> Value:
    """Build the inner group that makes Bézier splines which stay out of a floor.

    `solver.lines.handles` does the same for the curve output.
    """
    nodes.step("The tangent of the parabola through each point and its neighbours")
    here, up = nodes.geo("InputPosition"), spans.local_up(nodes)
    behind, ahead = (spans.segment(nodes, each) for each in (-1, 1))
    before, after = behind.length(), ahead.length()
    tangent = (behind.unit() * after + ahead.unit() * before + (behind + ahead) * 1e-4).unit()

    nodes.step("The first and the last segment stay straight, since they may be inside a plug")
    is_end = nodes.geo("CurveEndpointSelection")
    for way, own in ((-1, behind), (1, ahead)):
        is_next = spans.at_neighbour(nodes, is_end, way) * (1 - is_end)
        tangent = nodes.switch("VECTOR", is_next, tangent, own.unit())

    nodes.step("Beside two level segments it is level, or the curve would dip into a floor")
    slopes = []
    for way, own in ((-1, behind), (1, ahead)):
        further = spans.at_neighbour(nodes, own, way)
        slopes.append(
            own.unit().dot(up).apply("ABSOLUTE").at_least(further.unit().dot(up).apply("ABSOLUTE"))
        )
    most = 2 * slopes[0].at_most(slopes[1]) + is_end
    rise = tangent.dot(up)
    tangent = (tangent - up * (rise - rise.at_most(most).at_least(most * -1))).unit()

    nodes.step("Handles, which are short beside a short segment")
    handles = {
        side: here + tangent * (own.at_most(2 * other + own * is_end) * (way / 3))
        for side, way, own, other in (("LEFT", -1, before, after), ("RIGHT", 1, after, before))
    }
    kept = nodes.capture(nodes.geometry, "POINT", **handles)
    spline = nodes.geo("CurveSplineType", {0: kept[0]}, spline_type="BEZIER")
    for side in handles:
        spline = nodes.geo(
            "SetCurveHandlePositions", {0: spline, "Position": kept[side]}, mode=side
        )
    return spline


def _build(nodes: Builder) -> Value:
    nodes.step("More points, on a spline through the line's own")
    parts = spans.take_apart(nodes)
    own = nodes.capture(parts.curves, Chord=(here := nodes.geo("InputPosition")))
    lines = _cut(nodes, nodes.group(node_group(_SPLINE), own[0]), nodes.input("Cuts", "Int") + 1)
    # Attributes are interpolated along the chords, so the gaps are those of a point on one.
    bulged = nodes.capture(lines, Bulge=here - own["Chord"])
    straight = nodes.geo("SetPosition", {0: bulged[0], "Position": own["Chord"]})
    moved = surfaces.moved(nodes, straight, bulged["Bulge"])
    lines = nodes.switch("GEOMETRY", surfaces.are_known(nodes, parts.curves), lines, moved)
    return nodes.join(parts.instances, nodes.geo("CurveToMesh", {0: lines}))


_SPLINE = Recipe("Spline", 1, _build_spline, is_modifier=False)
RECIPE = Recipe("Smooth", 1, _build)
