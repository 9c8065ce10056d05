"""The Kinks modifier, which bends the centre line at random and curls its free end.

The anchors stay where they are.
"""

import math

import numpy as np

from ..settings import Kind, Use, distance, share
from ..solver.arrays import Floats
from . import limits, smooth, spans, surfaces
from .builder import Builder
from .groups import Recipe, node_group
from .kit import fittings
from .style import Inputs, LookSettings, safe_divide
from .values import Value

STEPS = 8  # Segments along one kink.
REACH = 0.3  # The amplitude of the strongest kinks, as a share of Kink Size.
MOST_SLEEVES = 3  # Y-lead sleeves under which the cable stays straight. One vector holds them.
BEND = 0.6  # The share of a kink that is curved.
CURL_SIZES = 3  # The length of a curl, in Kink Sizes.
CURL_LEAN = math.radians(100)  # The angle between the line and the tip of the tightest curl.
CURL_TURNS = 2  # How often a curl goes round the line.


def _build(nodes: Builder) -> Value:
    nodes.step("Enough points")
    parts, size = spans.take_apart(nodes), nodes.input("Kink Size", "Float")
    own = nodes.node("GeometryNodeSplineLength")["Point Count"]
    length = spans.pattern_length(nodes)
    count = ((length / size * STEPS).apply("CEIL") + 1).at_least(own)
    too_many = nodes.statistic(parts.curves, count, "Sum", "CURVE") > limits.MAX_SPAN_VERTICES
    curves = smooth.refined(nodes, spans.framed(nodes, parts.curves, spans.ROUND, roll=0), count)

    nodes.step("A free end is one from which no other span starts")
    is_start = nodes.geo("CurveEndpointSelection", {"Start Size": 1, "End Size": 0})
    starts = nodes.geo("SeparateGeometry", {0: parts.curves, "Selection": is_start})
    starts, end = (
        nodes.geo("CurveToPoints", {0: starts}, mode="EVALUATED"),
        spans.end_point(nodes, -1),
    )
    nearest = nodes.geo("SampleNearest", {0: starts, "Sample Position": end})
    apart = (nodes.at_index(starts, nodes.geo("InputPosition"), nearest) - end).length()
    is_free = nodes.switch("FLOAT", nodes.input("Free End", "Bool"), 0.0, apart > size * 1e-3)
    span = nodes.capture(curves, "CURVE", Free=is_free, Length=length)

    nodes.step("Each point's place, counted in kinks")
    whole = span["Length"] / size
    walked, number = nodes.geo("SplineParameter") * whole, nodes.geo("CurveOfPoint")
    seed = nodes.random(number, nodes.input("Kink Seed", "Int"), 1_000_000)
    tangent, normal = nodes.geo("InputTangent"), nodes.geo("InputNormal")
    normal = normal.perpendicular_to(tangent).unit()
    offset = _kinks(nodes, walked, seed, tangent, normal) * size
    offset *= nodes.smooth_step(
        walked.at_most(whole - walked + span["Free"]) - nodes.input("Kept Straight", "Float") / size
    )
    strands = nodes.input("Bundle")
    count = nodes.count(parts.curves, "CURVE", "Spline") / strands
    place = (number / strands).apply("FLOOR") + nodes.geo("SplineParameter")
    apart = (nodes.input("Sleeves", "Vector") * count - nodes.vector(place, place, place)).apply(
        "ABSOLUTE"
    )
    first, second, third = (apart * whole).xyz()
    straight = (
        fittings.SLEEVE_BACK * 2 * nodes.input("Radius") / size
    )  # A branch may be twice as thick.
    offset *= nodes.smooth_step(first.at_most(second).at_most(third) - straight)
    offset += _curl(nodes, walked, whole, seed, tangent, normal) * span["Free"]

    nodes.step("What would be inside the wall that its anchors are on comes out of that")
    wall, place = nodes.input("Wall Normal"), nodes.geo("InputPosition") + offset
    offset -= wall * (2 * (place - nodes.input("Wall Point")).dot(wall).at_most(0))
    free = nodes.geo("SetPosition", {0: span[0], "Offset": offset})
    clear = nodes.group(node_group(_CLEAR), span[0], {"Offset": offset, "Kink Size": size})
    kinked = nodes.switch("GEOMETRY", nodes.input("Lies"), free, clear)
    kinked = nodes.switch("GEOMETRY", too_many, kinked, parts.curves)
    return nodes.join(parts.instances, nodes.geo("CurveToMesh", {0: kinked}))


def _build_clear(nodes: Builder) -> Value:
    """Build the inner group that applies the kinks' offsets without entering surfaces."""
    nodes.step("Where the line goes round an edge, it is pulled tight")
    offset, size = nodes.input("Offset", "Vector"), nodes.input("Kink Size", "Float")
    behind, ahead, near = spans.segment(nodes, -1), spans.segment(nodes, 1), surfaces.planes(nodes)
    curvature = spans.bend(nodes).length() / (ahead + behind).length() * 2
    most, gap = size * REACH, near[0].gap.at_most(near[1].gap).at_most(near[2].gap)
    is_tight = (curvature * most > 1) * (gap < most / 10)
    tight = nodes.geo("SeparateGeometry", {0: nodes.geometry, "Selection": is_tight})
    tight = nodes.geo("CurveToPoints", {0: tight}, mode="EVALUATED")
    nearest = nodes.node("GeometryNodeProximity", {0: tight}, target_element="POINTS")
    offset *= nodes.smooth_step(nearest["Distance"] / size + 1 - nearest["Is Valid"])

    nodes.step("From a surface it can only rise, in low arches")
    for plane in near:
        own = offset.dot(plane.normal)
        rise = own * own / (own.apply("ABSOLUTE") + most) / 2
        offset += plane.normal * ((rise - own) * (1 - nodes.smooth_step(plane.gap / (2 * most))))
    return surfaces.moved(nodes, nodes.geometry, surfaces.kept_out(near, offset))


def _kinks(nodes: Builder, walked: Value, seed: Value, tangent: Value, normal: Value) -> Value:
    """Return each point's sideways offset, in Kink Sizes. `walked` is its place, in those too."""
    nodes.step("Nearly straight stretches of uneven length, between bends")
    phase = nodes.random(seed, 0).dot((9, 9, 0))
    uneven = walked + (walked * 1.7 + phase).apply("SINE") * 0.3 + phase + 20
    before, part = uneven.apply("FLOOR"), uneven.apply("FRACT")
    first, second, third = (nodes.random(before + step, seed) for step in range(3))
    # The way through random points, whose corner at the second is rounded by a parabola.
    past = part - 0.5
    inside = (past / BEND + 0.5).at_least(0).at_most(1)
    turned = inside * inside * (BEND / 2) + (past - BEND / 2).at_least(0)
    way = second + (second - first) * (past - turned) + (third - second) * turned
    x, y, _ = way.xyz()
    return (normal * x + tangent.cross(normal) * y) * (nodes.input("Kinks", "Float") * REACH)


def _curl(
    nodes: Builder, walked: Value, whole: Value, seed: Value, tangent: Value, normal: Value
) -> Value:
    """Return each point's offset that curls the end of its span."""
    nodes.step("The tangent leans more and more, and goes round. Summed, that keeps the length")
    reach = (whole / 2).at_most(CURL_SIZES)
    done = ((walked - whole) / reach + 1).at_least(0)
    lean = nodes.input("Curl", "Float") * CURL_LEAN * done
    start, hand, _ = nodes.random(seed, 1).xyz()
    around = start * math.pi + hand.apply("SIGN") * done * done * (CURL_TURNS * math.tau)
    way = tangent * (lean.apply("COSINE") - 1) + normal.rotated(tangent, around) * lean.apply(
        "SINE"
    )
    sizes = nodes.node("GeometryNodeSplineLength")
    step = sizes["Length"] / (sizes["Point Count"] - 1)
    return nodes.accumulate(way * step, nodes.geo("CurveOfPoint"))["Leading"]


_CLEAR = Recipe("Clear Kinks", 1, _build_clear, is_modifier=False)
RECIPE = Recipe("Kinks", 4, _build)


class Kinks(LookSettings, Kind):
    """The settings for kinks and the curl."""

    kinks = share("Kinks", "How strongly the cable is bent out of its line, as an old cord is")
    kink_size = distance(
        "Kink Size",
        "About the length of cable from one kink to the next. A curl is three times as long",
        default=0.25,
        use=Use.METRES,
    )
    curl = share("Curl", "How tightly the cable's free end curls up")

    def points(self, lengths: Floats, points: int, lies: bool) -> Floats:
        """Count the points that its group gives to lines of these lengths."""
        count = np.maximum(np.ceil(safe_divide(lengths, self.kink_size) * STEPS) + 1, points)
        return smooth.refined_count(count, points, lies)

    def reach(self) -> float:
        """Return the furthest that a kink or the curl can take the cable from its line."""
        return self.kink_size * (1.5 * REACH * self.kinks + CURL_SIZES * self.curl)

    def inputs(self) -> Inputs:
        """Return those inputs of its group that are settings of the look."""
        return {"Kinks": self.kinks, "Kink Size": self.kink_size, "Curl": self.curl}
