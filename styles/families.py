"""The objects that make up a model: a root and all below it.

A group that needs any has a list of inputs for them. Each says by its slot which model it is of.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bpy.types import Object

from .. import saved_format
from . import marks
from .builder import Builder
from .groups import Recipe, node_group
from .style import Inputs, is_generated
from .values import Value

HUNG, END, CLIP, TIE, PIECE = range(1, 6)
FIRST_LOAD, FIRST_PICK = 10, 1000
MOST_PARTS = 128
# What is taken off a model besides its root's place.
KEEP_TURN, NO_HEADING, NO_TURN = range(3)
_INPUTS = {
    "": "Object",
    " as Object": "Bool",
    " Root": "Object",
    " Offset": "Vector",
    " Slot": "Int",
}


class Member(NamedTuple):
    obj: Object | None
    root: Object | None
    slot: int
    offset: tuple[float, ...] = (0.0, 0.0, 0.0)
    """The origin of a model that has no root."""


def with_members(recipe: Recipe, prefix: str, count: int) -> Recipe:
    """Return a recipe's twin that has inputs for so many objects."""

    def build(nodes: Builder) -> Value:
        nodes.members = [f"{prefix}Part {number + 1}" for number in range(count)]
        return recipe.build(nodes)

    return replace(recipe, name=f"{recipe.name} of {count} Parts", build=build) if count else recipe


def inputs(prefix: str, members: Sequence[Member]) -> Inputs:
    """Return the values of those inputs."""
    return {
        f"{prefix}Part {number + 1}{ending}": value
        for number, (obj, root, slot, offset) in enumerate(members)
        for ending, value in zip(
            _INPUTS, (obj, not is_generated(obj), root, offset, slot), strict=True
        )
    }


def in_slot(nodes: Builder, slot: int, unturn: Value | int = KEEP_TURN) -> list[Value]:
    """Return one model's members as instances about its root, if the group has any members."""
    if not nodes.members:
        return []
    is_own = nodes.attribute(saved_format.MEMBER_OF).apply("COMPARE", slot, 0)
    return [_forgetting(nodes, _selected(nodes, is_own, unturn))]


def picks(nodes: Builder, unturn: Value | int = KEEP_TURN) -> Value:
    """Return an instance for each model that is there to be picked from, in order."""
    slot = nodes.attribute(saved_format.MEMBER_OF)
    inputs = {0: _selected(nodes, slot > FIRST_PICK - 0.5, unturn), "Group ID": slot}
    split = nodes.node("GeometryNodeSplitToInstances", {**inputs}, domain="INSTANCE")
    ordered = {0: split[0], "Sort Weight": split["Group ID"]}
    return _forgetting(nodes, nodes.geo("SortElements", {**ordered}, domain="INSTANCE"))


def _selected(nodes: Builder, is_wanted: Value, unturn: Value | int) -> Value:
    if nodes.placed_members is None:
        placed = []
        for name in nodes.members:
            given = {f"Part{end}": nodes.input(name + end, kind) for end, kind in _INPUTS.items()}
            placed.append(
                nodes.group(node_group(_MEMBER), nodes.geometry, {**given, "Unturn": unturn})
            )
        nodes.placed_members = nodes.join(*placed)
    inputs = {0: nodes.placed_members, "Selection": is_wanted}
    return nodes.geo("SeparateGeometry", {**inputs}, domain="INSTANCE")


def _forgetting(nodes: Builder, instances: Value) -> Value:
    return marks.without(nodes, instances, saved_format.MEMBER_OF)


def _build_member(nodes: Builder) -> Value:
    nodes.step("The object, and its root")
    obj, whole, root, offset, slot = (
        nodes.input(f"Part{end}", kind) for end, kind in _INPUTS.items()
    )
    part = nodes.node("GeometryNodeObjectInfo", {0: obj, "As Instance": whole})
    stance = nodes.node("GeometryNodeObjectInfo", {0: root, "As Instance": True})

    nodes.step("The root's heading, as in scene/geometry/stance.py")
    x, y, handedness = _axes(nodes, stance["Transform"])
    ahead, aside = x.unit() * handedness * (1, 1, 0), y.cross((0, 0, 1))
    east, north, _ = nodes.switch("VECTOR", ahead.length() > 0.5, aside, ahead).parts()
    heading = nodes.vector(0, 0, north.apply("ARCTAN2", east))
    turn = nodes.pick(
        "ROTATION", nodes.input("Unturn", "Int"), [(0, 0, 0), heading, stance["Rotation"]]
    )

    nodes.step("Its place about the root")
    back = nodes.node("FunctionNodeInvertRotation", {0: turn})[0]
    shift = nodes.node("FunctionNodeCombineTransform", {0: (stance["Location"] + offset) * -1})[0]
    matrix = nodes.product(
        nodes.node("FunctionNodeCombineTransform", {1: back})[0],
        nodes.product(shift, part["Transform"]),
    )
    alone = nodes.geo("GeometryToInstance", {0: part["Geometry"]})
    placed = nodes.geo("SetInstanceTransform", {0: alone, "Transform": matrix})

    nodes.step("What is mirrored would be inside out once it is made real")
    flipped = nodes.geo("FlipFaces", {0: nodes.geo("RealizeInstances", {0: placed})})
    is_mirrored = _axes(nodes, part["Transform"])[2] < 0
    placed = nodes.switch(
        "GEOMETRY", is_mirrored, placed, nodes.geo("GeometryToInstance", {0: flipped})
    )
    return nodes.store(placed, saved_format.MEMBER_OF, slot, domain="INSTANCE")


def _axes(nodes: Builder, matrix: Value) -> tuple[Value, Value, Value]:
    """X, Y, and -1 if the matrix mirrors."""
    x, y, z = (
        nodes.node("FunctionNodeTransformDirection", {0: axis, 1: matrix})[0]
        for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))
    )
    return x, y, x.unit().cross(y.unit()).dot(z.unit()).apply("SIGN")


_MEMBER = Recipe("Member", 1, _build_member, is_modifier=False)
