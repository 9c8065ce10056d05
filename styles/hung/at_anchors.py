"""The nodes that put end pieces, sleeves and clips at the anchors."""

from typing import NamedTuple

from ... import saved_format
from .. import hierarchies, limits, marks, spans
from ..builder import Builder, NodeInputs
from ..groups import node_group
from ..kit.part import Part
from ..values import Value
from . import straight

SLEEVES = "First Sleeve", "Last Sleeve"


class Fittings(NamedTuple):
    """The built-in parts at the anchors that one group is built for."""

    first: Part | None
    last: Part | None
    is_alike: bool
    """Whether both ends of a span have the same piece, which may be the user's own."""
    clip: Part | None
    sleeve: Part | None

    def names(self) -> list[str]:
        """List the words that make the group's name unique for this choice of parts."""
        names = [part.recipe.name for part in (self.first, self.clip, self.sleeve) if part]
        last = f"Last {self.last.recipe.name if self.last else 'Bare'}"
        return names + [last] * (not self.is_alike)


def pieces_at_ends(
    nodes: Builder, lines: spans.SplitGeometry, curves: Value, fittings: Fittings
) -> tuple[Value, Value]:
    """Return the instances at the anchors, and the line as straightened inside them.

    `lines` is the group's geometry, and `curves` the same lines with frames.
    """
    nodes.step("Both ends of each span")
    each = spans.one_point_each(nodes, curves)
    at_start, at_end = nodes.input("At Start"), nodes.input("At End")
    is_any = at_start + at_end + nodes.input("Clips") + bool(fittings.sleeve) > 0
    made = spans.copies(nodes, each[0], 2 * is_any, 2 * limits.MAX_INSTANCES)
    share, span, length = made.number, each["Span"], each["Length"]
    at, inward = spans.sample(nodes, curves, span, share), 1 - 2 * share
    points = nodes.geo("SetPosition", {0: made.points, "Position": at["Position"]})
    points = marks.marked(nodes, points, span, share, length, curves, marks.AT_ANCHOR)

    nodes.step("Where a strand runs on, another of its ends is at the same place")
    here, strand = nodes.geo("InputPosition"), span.apply("MODULO", nodes.input("Bundle"))
    nearest = {"Index": nodes.geo("IndexOfNearest", {"Group ID": strand}), "Value": here}
    axis = at["Tangent"] * inward
    other = nodes.geo("FieldAtIndex", {**nearest, "Value": axis}, data_type="FLOAT_VECTOR")
    between = spans.rotation(nodes, "X", at["Tangent"] * 1.001 - other, at["Normal"])
    apart = (nodes.geo("FieldAtIndex", {**nearest}, data_type="FLOAT_VECTOR") - here).length()
    is_loose = apart > length * 1e-4 + here.length() * 1e-6
    is_end = nodes.switch("FLOAT", nodes.input("Outer Ends"), 1.0, is_loose)
    is_end *= nodes.switch("FLOAT", share, at_start, at_end)
    torn = nodes.vector(nodes.attribute(saved_format.TORN), 0)
    is_end *= spans.sample(nodes, curves, span, share, torn)["Value"].length() < 0.5
    is_clipped = nodes.switch("FLOAT", nodes.input("Clips"), 0.0, (1 - is_loose) * (1 - share))

    placed = []
    if fittings.sleeve:
        nodes.step("A sleeve along the main cable, in place of an end piece")
        to_last = nodes.count(curves, "CURVE", "Spline") - 1 - span
        is_outer = nodes.switch("FLOAT", share, span, to_last) < nodes.input("Bundle")
        along = nodes.switch("VECTOR", share, *map(nodes.input, SLEEVES)) * is_outer
        size, turn = along.length(), spans.rotation(nodes, "X", along, axis)
        is_end *= 1 - (size > 0)
        sleeve = nodes.group(node_group(fittings.sleeve.recipe), nodes.geometry)
        placed.append(_placed(nodes, points, size > 0, sleeve, True, turn, size))

    nodes.step("How far each piece reaches")
    sizes = _sizes(nodes, fittings.first)
    if not fittings.is_alike:
        sizes = nodes.switch("VECTOR", share, sizes, _sizes(nodes, fittings.last))
    sizes *= is_end * nodes.input("End Scale")
    parts = {"End": fittings.first}
    parts |= {"Last": fittings.last} if fittings.last and not fittings.is_alike else {}
    own = [_piece(nodes, role, hierarchies.END, part) for role, part in parts.items()]
    shapes = _shapes(nodes, own) | {
        "Pick": share * (len(own) - 1),
        "Size": is_end * nodes.input("End Scale"),
    }
    ends = straight.place_ends(nodes, points, curves, span, share, sizes, shapes)
    points = ends.points
    changed = nodes.geo("CurveToMesh", {0: straight.straightened(nodes, lines.curves, ends)})
    changed = nodes.join(lines.instances, changed)
    passed = nodes.switch("GEOMETRY", at_start + at_end > 0, nodes.geometry, changed)

    nodes.step("End pieces, each with its X into the span")
    turn, size = spans.rotation(nodes, "X", ends.axis, ends.side), nodes.input("End Scale")
    places = is_end if fittings.is_alike else is_end * (1 - share), is_end * share
    for piece, part, where in zip(own, parts.values(), places, strict=False):
        placed.append(_placed(nodes, points, where, piece, bool(part), turn, size))

    nodes.step("Clips")
    clip = _piece(nodes, "Clip", hierarchies.CLIP, fittings.clip)
    placed.append(_placed(nodes, points, is_clipped, clip, bool(fittings.clip), between, (1, 1, 1)))
    # A node takes its time even on no points, unless a switch passes it by.
    return nodes.switch("GEOMETRY", is_any, None, nodes.join(*placed)), passed


def _radius(nodes: Builder, part: Part) -> Value:
    """Return the radius that a part is scaled by: the wire's, or the outer one."""
    return nodes.input("Radius" if part.fits_wire else "Outer Radius")


def _sizes(nodes: Builder, part: Part | None) -> Value:
    """Return a piece's `Part.back` as X and its `Part.hides` as Y, in scene units."""
    if not part:
        return nodes.vector(nodes.input("End Back"), 0)
    radii, metres = (nodes.vector(*pair) for pair in zip(part.back, part.hides, strict=True))
    return radii * _radius(nodes, part) + metres * (1 / nodes.input("Metres per Unit"))


def _piece(nodes: Builder, role: str, slot: int, part: Part | None) -> Value:
    """Return the geometry of a built-in part, or without one, of the user's piece for a role."""
    if part:
        given = {"Part Material": nodes.input(f"{role} Material"), "Radius": _radius(nodes, part)}
        return nodes.group(node_group(part.recipe), nodes.geometry, {**given})
    own, as_object = nodes.input(f"{role} Piece"), nodes.input(f"{role} as Object")
    return hierarchies.at_origin(nodes, own, as_object, slot)


def _shapes(nodes: Builder, own: list[Value]) -> NodeInputs:
    """Return the pieces' vertices as "Shapes", and the index of each one's piece as "Option"."""
    clouds = [
        nodes.geo("MeshToPoints", {0: nodes.geo("RealizeInstances", {0: each})}) for each in own
    ]
    last = nodes.capture(clouds[-1], Option=nodes.geo("InputIndex") * 0 + (len(own) - 1))
    return {"Shapes": nodes.join(*clouds[:-1], last[0]), "Option": last["Option"]}


def _placed(
    nodes: Builder,
    points: Value,
    where: Value,
    piece: Value,
    is_built_in: bool,
    turn: Value,
    size: Value | tuple[float, ...],
) -> Value:
    """Instance a piece on the selected points."""
    inputs = {"Selection": where, "Instance": piece, "Rotation": turn, "Scale": size}
    return nodes.geo("InstanceOnPoints", {0: marks.built_in(nodes, points, is_built_in), **inputs})
