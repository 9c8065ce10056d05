"""A user's mesh, bent along each span by arc length."""

from . import names, pieces, spans, tube
from .builder import Builder
from .groups import Recipe, node_group
from .values import Value


def build(nodes: Builder) -> Value:
    nodes.step("The piece")
    piece, pitch = pieces.lengthwise(nodes), nodes.input("Pitch")
    vertices = nodes.count(piece, "MESH")

    nodes.step("A whole number of copies in each span")
    parts = spans.take_apart(nodes)
    curves = spans.smoothed(nodes, spans.framed(nodes, parts.curves, spans.LEVEL))
    extent = nodes.stored(names.EXTENT, nodes.geo("SplineLength"))
    each = spans.one_point_each(nodes, curves, Extent=extent)
    count = (each["Extent"] / pitch * nodes.input("Repeat")).apply("ROUND").at_least(1)
    limit = (nodes.input("Vertex Limit") / vertices).at_most(names.MAX_INSTANCES)
    made = spans.copies(nodes, each[0], count, limit)
    instances = nodes.geo("InstanceOnPoints", {"Points": made.points, "Instance": piece})
    mesh = nodes.geo("RealizeInstances", {0: instances})

    nodes.step("Bend them")
    x, y, z = nodes.geo("InputPosition").parts()
    share = ((made.number + x / pitch + 0.5) / count).at_least(0).at_most(1)
    mesh = spans.marked(nodes, mesh, each["Span"], share, each["Length"])
    at = spans.sample(nodes, curves, each["Span"], share)
    position = at["Position"] + at["Normal"] * y + at["Tangent"].cross(at["Normal"]) * z
    bent = nodes.join(parts.instances, nodes.geo("SetPosition", {0: mesh, "Position": position}))

    nodes.step("With no piece, or too many, a tube")
    plain = nodes.group(node_group(tube.RECIPE), nodes.geometry, {"Profile": None, "Caps": True})
    return nodes.switch("GEOMETRY", made.too_many + (vertices < 1), bent, plain)


RECIPE = Recipe("Custom", 2, build)
