"""The groups for the low-poly shapes. Their UVs count tiles, so one texture fits every size."""

import math
from collections.abc import Callable
from typing import NamedTuple

from ... import saved_format
from .. import limits, marks, spans, sweep
from ..builder import Builder, NodeInputs
from ..groups import Recipe
from ..values import Value
from . import patterns
from .patterns import Pattern

LONGEST_LEAD = 0.3  # The share of a span that each straight lead of a coil may take.
CREST = 0.02  # The share of a tile that shows only the top of a ridge, for plain leads.


class LowPolyShape(NamedTuple):
    """The low-poly shape that stands in for one style."""

    recipe: Recipe
    radius: float
    """Half the width of the tube or the cards."""
    tile: float = 0
    """The length of one tile of the texture."""
    tiles_around: int = 1

    def inputs(self) -> dict[str, object]:
        """Return the inputs that its group has beyond the style's."""
        return {"Reach": self.radius, "Tile": self.tile, "Tiles Around": self.tiles_around}


def lead_share(nodes: Builder, length: Value) -> Value:
    """Return the share of a span that is each of a coil's straight leads."""
    return (nodes.input("Lead") / length).at_most(LONGEST_LEAD).at_least(1e-3)


def coil_width(nodes: Builder, length: Value) -> Value:
    """Return the share of its radius that a coil keeps when pulled to a length.

    Its wire keeps the length that it has at the input "Rest Length".
    """
    turns, steps, rest = (
        nodes.input("Turns"),
        nodes.input("Steps"),
        nodes.input("Rest Length", "Float"),
    )
    now, then = (each * (1 - 2 * lead_share(nodes, each)) / turns for each in (length, rest))
    girth = 2 * steps * (math.pi / steps).apply("SINE") * nodes.input("Coil Radius")
    lost = (now * now - then * then).at_least(0) / (girth * girth) * (rest > 0)
    return (1 - lost).at_least(0).apply("SQRT")


def _tiled(
    nodes: Builder,
    curves: Value,
    section: Value,
    tiles: tuple[Value | float, Value | float],
    shift: float = 0,
    caps: bool = True,
) -> Value:
    """Sweep a section, with so many tiles along each curve and around it."""
    curves = marks.remove_attribute(nodes, curves, saved_format.START)
    measured = nodes.capture(curves, Along=nodes.geo("SplineParameter") * tiles[0] + shift)
    inputs: NodeInputs = {"Along": measured["Along"], "Caps": caps and nodes.input("Caps")}
    mesh = sweep.swept(nodes, measured[0], section, inputs)
    uv = nodes.geo("InputNamedAttribute", {"Name": saved_format.UV}, data_type="FLOAT_VECTOR")
    return nodes.store(mesh, saved_format.UV, uv * nodes.vector(1, tiles[1]), "FLOAT2", "CORNER")


def _tube(nodes: Builder, curves: Value) -> Value:
    nodes.step("A tube")
    curves = marks.marked_curves(nodes, spans.framed(nodes, curves, spans.ROUND))
    tiles = spans.full_length(nodes) / nodes.input("Tile", "Float")
    section = sweep.circle(nodes, nodes.input("Reach", "Float"))
    return _tiled(nodes, curves, section, (tiles, nodes.input("Tiles Around", "Int")))


def _coil(nodes: Builder, curves: Value) -> Value:
    nodes.step("A wide tube for the turns, between thin leads")
    curves = marks.marked_curves(nodes, spans.framed(nodes, curves, spans.ROUND))
    lead = lead_share(nodes, nodes.geo("SplineLength"))
    first, wound, last = (
        nodes.geo("TrimCurve", {0: curves, "Start": start, "End": end})
        for start, end in ((0, lead), (lead, 1 - lead), (1 - lead, 1))
    )
    width = nodes.at_index(
        curves, coil_width(nodes, spans.full_length(nodes)), nodes.geo("CurveOfPoint"), "CURVE"
    )
    thinnest = nodes.input("Radius") / nodes.input("Reach", "Float")
    scale = nodes.attribute_or(saved_format.RADIUS_SCALE, 1.0) * (thinnest + width * (1 - thinnest))
    wound = nodes.store(wound, saved_format.RADIUS_SCALE, scale)
    wide = sweep.circle(nodes, nodes.input("Reach", "Float"))
    thin = sweep.circle(nodes, nodes.input("Radius"), nodes.input("Wire Sides"))
    leads = (_tiled(nodes, each, thin, (CREST, CREST)) for each in (first, last))
    return nodes.join(_tiled(nodes, wound, wide, (nodes.input("Turns"), 1)), *leads)


def _cards(nodes: Builder, curves: Value) -> Value:
    nodes.step("Crossed cards, with a whole number of links and two of them in a tile")
    curves = marks.marked_curves(nodes, spans.framed(nodes, curves, spans.LEVEL))
    links = (spans.full_length(nodes) / nodes.input("Pitch") - limits.COUNT_TOLERANCE).apply("CEIL")
    cards = []
    for shift, direction in ((0, (-1, 0, 0)), (0.5, (0, 1, 0))):
        edge = nodes.input("Reach", "Float") * direction
        strip = nodes.geo("CurvePrimitiveLine", {"Start": edge * -1, "End": edge})
        cards.append(_tiled(nodes, curves, strip, (links.at_least(1) / 2, 1), shift, caps=False))
    return nodes.join(*cards)


def _recipe(
    pattern: Pattern | None, shape: Callable[[Builder, Value], Value], in_runs: bool
) -> Recipe:
    """Return the group for a shape, which flags its faces with the pattern's number."""

    def build(nodes: Builder) -> Value:
        nodes.step("Spans")
        parts = spans.take_apart_in_runs(nodes) if in_runs else spans.take_apart(nodes)
        mesh = shape(nodes, parts.curves)
        if pattern:
            mesh = nodes.store(mesh, saved_format.PATTERN_NUMBER, pattern.number, "INT", "FACE")
        return nodes.join(parts.instances, mesh)

    return Recipe(f"Light {pattern.name if pattern else 'Bundle'}", 2, build)


ROPE, HOSE = (_recipe(each, _tube, in_runs=True) for each in (patterns.ROPE, patterns.HOSE))
COIL = _recipe(patterns.COIL, _coil, in_runs=False)
CHAIN = _recipe(patterns.CHAIN, _cards, in_runs=True)
BUNDLE = _recipe(None, _tube, in_runs=True)
