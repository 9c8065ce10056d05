"""The Breaks modifier, which splits the centre line where the cable has broken.

A line's points cannot come or go during an animation, and a bake stores only their positions. So a
break is written as a double point. The first of the two is deleted here, with the segment that
spans the gap, and the style then draws each half.
"""

from .. import saved_format
from .builder import Builder
from .groups import Recipe
from .values import Value

# Added to the run number beyond each break. It exceeds the runs of any stiff cable, so the two
# halves are never joined again.
RUNS = 10_000
# The attributes that are proportional to a span's length, which the halves share.
_OF_LENGTH = saved_format.EXTENT, saved_format.EDIT_LENGTH, saved_format.FULL_LENGTH


def _build(nodes: Builder) -> Value:
    nodes.step("A point within a line that is just where the next one is")
    index, here = nodes.geo("InputIndex"), nodes.geo("InputPosition")
    ahead = nodes.geo("FieldAtIndex", {"Index": index + 1, "Value": here}, data_type="FLOAT_VECTOR")
    is_gap = ((ahead - here).length() < 1e-30) * (nodes.geo("InputMeshVertexNeighbors") > 1)
    island = nodes.geo("InputMeshIsland")
    is_joined = (_beside(nodes, island, 1) - island).apply("ABSOLUTE") < 0.5
    step = (ahead - here).length() * is_joined * (1 - _beside(nodes, is_gap, 1))
    step *= index + 1 < nodes.count(nodes.geometry, "MESH")
    sums = nodes.accumulate(step, island)
    whole = nodes.capture(
        nodes.geometry, Gap=is_gap, Step=step, Before=sums["Trailing"], Length=sums["Total"]
    )

    nodes.step("Each half keeps its span's number, but runs on into nothing")
    run = (
        nodes.attribute(saved_format.RUN)
        + RUNS * nodes.accumulate(whole["Gap"], index * 0)["Leading"]
    )
    lines = nodes.store(
        whole[0],
        saved_format.TORN,
        _beside(nodes, whole["Gap"], -1) + _beside(nodes, whole["Gap"], 1),
    )
    lines = nodes.store(
        lines, saved_format.SPAN, (island / nodes.input("Bundle")).apply("FLOOR"), "INT"
    )
    lines = nodes.store(lines, saved_format.RUN, run)
    lines = nodes.geo("DeleteGeometry", {0: lines, "Selection": whole["Gap"]})

    nodes.step("And its share of the ribs, links, turns and hung objects")
    own = nodes.accumulate(whole["Step"], island)
    share, start = (
        own["Total"] / whole["Length"],
        (whole["Before"] - own["Trailing"]) / whole["Length"],
    )
    lines = nodes.store(
        nodes.store(lines, saved_format.HALF_SHARE, share), saved_format.HALF_START, start
    )
    for name in _OF_LENGTH:
        shared = nodes.store(lines, name, nodes.attribute(name) * share)
        lines = nodes.switch(
            "GEOMETRY", nodes.statistic(lines, nodes.attribute(name), "Max") > 0, lines, shared
        )
    is_broken = nodes.statistic(whole[0], whole["Gap"], "Max") > 0
    return nodes.switch("GEOMETRY", is_broken, nodes.geometry, lines)


def _beside(nodes: Builder, value: Value, offset: int) -> Value:
    """Return a field's value at the vertex `offset` indices further on."""
    return nodes.geo("FieldAtIndex", {"Index": nodes.geo("InputIndex") + offset, "Value": value})


RECIPE = Recipe("Breaks", 1, _build)
