"""A cable tie, pulled tight round the strands of a bundle, which run along its X."""

import math

from .. import materials, sweep
from ..builder import Builder
from ..values import Value
from . import part

FINISH = materials.NYLON
STEPS = 24
TRIANGLES = 8 * STEPS + 24
# In radii of the thickest strand: the band's width and thickness, and the head's size.
WIDTH, THICKNESS, HEAD = 1.3, 0.25, 1.7


def around(nodes: Builder, section: Value) -> Value:
    """Return a tie round points that are (Y, Z, radius) of the strands."""
    nodes.step("The tie touches the strand that reaches furthest in each direction")
    index, here = nodes.geo("InputIndex"), nodes.geo("InputPosition")
    turn = index.apply("MODULO", STEPS) * (math.tau / STEPS)
    outward = nodes.vector(0, turn.apply("COSINE"), turn.apply("SINE"))
    y, z, radius = here.parts()
    rims = nodes.geo("DuplicateElements", {0: section, "Amount": STEPS})
    rims = nodes.geo("SetPosition", {0: rims, "Position": nodes.vector(0, y, z) + outward * radius})
    far = nodes.statistic(rims, here.length(), "Max") * 50
    nearest = nodes.geo("SampleNearest", {0: rims, "Sample Position": outward * far})
    size = nodes.statistic(section, radius, "Max")
    place = nodes.at_index(rims, here, nearest) + outward * (size * THICKNESS / 2)
    ring = nodes.geo("CurvePrimitiveCircle", {"Resolution": STEPS})
    ring = nodes.geo("SetPosition", {0: ring, "Position": place})

    nodes.step("Its band, its head and its cut tail")
    ring = nodes.geo("SetCurveNormal", {0: ring, "Normal": nodes.vector(1, 0)}, mode="FREE")
    inputs = {"Width": size * WIDTH, "Height": size * THICKNESS}
    measured = nodes.capture(ring, Along=nodes.geo("SplineParameter"))
    outline = nodes.geo("CurvePrimitiveQuadrilateral", {**inputs})
    band = part.smooth(nodes, nodes.geo("CurveToMesh", {0: measured[0], 1: outline}))
    along = sweep.unbroken(nodes, measured["Along"], 1)
    band = sweep.with_uvs(nodes, band, along, sweep.even_v(nodes, nodes.count(outline, "CURVE")))
    head = part.block(nodes, (HEAD, HEAD, 0.9), (0, 0, 0.35))
    tail = part.block(nodes, (WIDTH, THICKNESS, 2), (0, 0.3, 1.4))
    inputs = {"Scale": size, "Translation": nodes.at_index(ring, here, STEPS // 4)}
    whole = nodes.join(band, nodes.geo("Transform", {0: nodes.join(head, tail), **inputs}))
    return nodes.painted(whole, nodes.input("Tie Material", "Material"))
