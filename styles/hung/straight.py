"""Nodes that keep a line straight inside its end pieces, and trim what those hide.

The solvers keep it straight where an anchor holds a piece in a direction. This is for the other
ends, and for what sway, kinks or a swing have bent since. It moves points, and adds none.
"""

from typing import NamedTuple

from ... import saved_format
from .. import spans, surfaces
from ..builder import Builder, NodeInputs
from ..values import Value
from .clearance import PiecePose, ground_end_pieces

MOST_SHARE = 0.45  # Of its span that one piece may take up, so that two never meet.
EASING_LENGTH = 4  # In lengths of the piece: how far behind it the line rejoins its solved shape.


class PlacedEnds(NamedTuple):
    """A point for the start and the end of each span, with fields for the piece there."""

    points: Value
    back: Value
    hides: Value
    axis: Value
    """The piece's X, which points into the span."""
    shift: Value
    """The offset from the solved line to the piece's back."""
    turn: Value
    """The difference between the axis and the solved line's tangent at the back."""
    side: Value
    """The piece's Y."""


def place_ends(
    nodes: Builder,
    points: Value,
    curves: Value,
    span: Value,
    end: Value,
    sizes: Value,
    shapes: NodeInputs,
) -> PlacedEnds:
    """Work out how each end piece lies on its line.

    `sizes` has its `Part.back` as X and its `Part.hides` as Y. `shapes` are the inputs that
    describe the pieces to `ground_end_pieces`.
    """
    length = nodes.at_index(curves, nodes.geo("SplineLength"), span, "CURVE")
    back, hides, _ = sizes.at_most(nodes.vector(length, length) * MOST_SHARE).xyz()
    inward, here = 1 - 2 * end, nodes.geo("InputPosition")
    tip, before, behind = (
        spans.sample(nodes, curves, span, end + inward * back / length * share)
        for share in (0, 0.9, 1)
    )
    # A lying cable bends within a piece's length, so the piece follows the chord, not the tangent.
    is_chord = nodes.input("Lies") * (back > 0)
    chord = (behind["Position"] - here).unit()
    axis = nodes.switch("VECTOR", is_chord, tip["Tangent"] * inward, chord)
    own = nodes.capture(points, Axis=axis, Side=tip["Normal"] * inward)
    middle = {"Span": span, "Share": end + inward * back / length / 2}
    points, axis, side = ground_end_pieces(
        nodes, PiecePose(own[0], own["Axis"], own["Side"]), curves, shapes | middle
    )
    shift = (here + axis * back - behind["Position"]) * (back > 0)
    turn = (axis - (behind["Position"] - before["Position"]).unit()) * (back > 0)
    fields = {
        "Back": back,
        "Hides": hides,
        "Axis": axis,
        "Shift": shift,
        "Turn": turn,
        "Side": side,
    }
    kept = nodes.capture(points, "POINT", **fields)
    return PlacedEnds(kept[0], *(kept[name] for name in fields))


def straightened(nodes: Builder, curves: Value, ends: PlacedEnds) -> Value:
    """Return the curves, straight inside their end pieces and eased back behind them."""
    nodes.step("Points that a piece hides slide along the line, and the last inside to its back")
    span, length = nodes.geo("CurveOfPoint"), nodes.geo("SplineLength")
    along = nodes.node("GeometryNodeSplineParameter")["Length"]
    own = [_of_end(nodes, ends, 2 * span + end) for end in (0, 1)]
    slides = [_slide(nodes, along, length, own[end], end) for end in (0, 1)]
    slide = slides[0] - slides[1]
    place = nodes.geo("InputPosition")
    slid = spans.sample(nodes, curves, span, (along + slide) / length)["Position"]
    place = nodes.switch("VECTOR", slide.apply("ABSOLUTE") > 0, place, slid)

    nodes.step("Inside they are on its axis, and behind it they ease back on to the line")
    near = surfaces.planes(nodes)
    for each, distance in zip(own, (along + slide, length - along - slide), strict=True):
        past = distance - each.back
        room = (each.back * EASING_LENGTH).at_most(length / 2 - each.back)
        fading = (1 - past / room.at_most(each.back)).at_least(0)
        eased = each.shift * (1 - nodes.smooth_step(past / room))
        eased += each.turn * (past * fading * fading)
        eased = nodes.switch("VECTOR", nodes.input("Lies"), eased, surfaces.kept_out(near, eased))
        is_inside = (past < 0) * (each.back > 0)
        place = nodes.switch("VECTOR", is_inside, place + eased, each.points + each.axis * distance)
    name, hidden = saved_format.FULL_LENGTH, own[0].hides + own[1].hides
    full = nodes.node("GeometryNodeInputNamedAttribute", {"Name": name})
    moved = nodes.geo("SetPosition", {0: curves, "Position": place})
    shorter = nodes.store(moved, name, full[0] - hidden)
    return nodes.switch("GEOMETRY", nodes.statistic(curves, full[0], "Max") > 0, moved, shorter)


def _of_end(nodes: Builder, ends: PlacedEnds, index: Value) -> PlacedEnds:
    """Sample the fields of the end at `index`. In the result, `points` is its position."""
    fields = nodes.geo("InputPosition"), *ends[1:]
    return PlacedEnds._make(nodes.at_index(ends.points, field, index) for field in fields)


def _slide(nodes: Builder, along: Value, length: Value, own: PlacedEnds, end: int) -> Value:
    """Return how far a point slides into the span, to leave the length that a piece hides."""
    neighbour = nodes.node("GeometryNodeOffsetPointInCurve", {"Offset": 1 - 2 * end})
    further = nodes.geo("FieldAtIndex", {"Index": neighbour["Point Index"], "Value": along})
    distance, further = (length - along, length - further) if end else (along, further)
    reach = own.back.at_least(own.hides * 1.25).at_most(length / 2)
    squeezed = own.hides + distance * (1 - own.hides / reach)
    is_inner = 1 - nodes.geo("CurveEndpointSelection")
    is_last = is_inner * (distance < own.back) * (further > own.back * 1.01)
    return (squeezed.at_least(own.back * is_last) - distance).at_least(0)
