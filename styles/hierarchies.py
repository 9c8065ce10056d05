"""Assembles a user's model in nodes, from its root object and all objects below that.

A group cannot follow an object's children, so it gets inputs for each of these members. A member's
slot says which model it belongs to.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bpy.types import Object

from .. import saved_format
from . import marks
from .builder import Builder
from .groups import Recipe, node_group
from .style import Inputs, needs_copy
from .values import Value

# Slots: the numbers by which a member says which model it belongs to.
HUNG, END, CLIP, TIE, PIECE = range(1, 6)
FIRST_LOAD = 10  # The slot of the first weight's object. The others follow.
FIRST_PICK = 1000  # The slot of the first model that is picked from a collection.
MOST_MEMBERS = 128  # In one group. Each adds five inputs, and large groups are slow to build.
# How much of the root's rotation is undone: none, that about Z, or all.
KEEP_TURN, NO_HEADING, NO_TURN = range(3)
_INPUTS = {
    "": "Object",
    " as Object": "Bool",
    " Root": "Object",
    " Offset": "Vector",
    " Slot": "Int",
}


class Member(NamedTuple):
    """One object of a model, with the root that it is placed relative to."""

    obj: Object | None
    root: Object | None
    slot: int
    offset: tuple[float, ...] = (0.0, 0.0, 0.0)
    """The origin of a model that has no root, which is a collection."""


def with_members(recipe: Recipe, prefix: str, count: int) -> Recipe:
    """Return a variant of a recipe whose group has inputs for `count` members."""

    def build(nodes: Builder) -> Value:
        nodes.members = [f"{prefix}Part {number + 1}" for number in range(count)]
        return recipe.build(nodes)

    return replace(recipe, name=f"{recipe.name} of {count} Parts", build=build) if count else recipe


def inputs(prefix: str, members: Sequence[Member]) -> Inputs:
    """Return the values for the member inputs of such a group."""
    return {
        f"{prefix}Part {number + 1}{ending}": value
        for number, (obj, root, slot, offset) in enumerate(members)
        for ending, value in zip(
            _INPUTS, (obj, not needs_copy(obj), root, offset, slot), strict=True
        )
    }


def in_slot(nodes: Builder, slot: int, unturn: Value | int = KEEP_TURN) -> list[Value]:
    """Return one model's members as instances about its root.

    The result is a list to be joined, which is empty if the group has no member inputs.
    """
    if not nodes.members:
        return []
    is_own = nodes.attribute(saved_format.MEMBER_OF).apply("COMPARE", slot, 0)
    return [_without_slots(nodes, _selected(nodes, is_own, unturn))]


def picks(nodes: Builder, unturn: Value | int = KEEP_TURN) -> Value:
    """Return one instance for each model of a collection, in the order of their slots."""
    slot = nodes.attribute(saved_format.MEMBER_OF)
    inputs = {0: _selected(nodes, slot > FIRST_PICK - 0.5, unturn), "Group ID": slot}
    split = nodes.node("GeometryNodeSplitToInstances", {**inputs}, domain="INSTANCE")
    ordered = {0: split[0], "Sort Weight": split["Group ID"]}
    return _without_slots(nodes, nodes.geo("SortElements", {**ordered}, domain="INSTANCE"))


def _selected(nodes: Builder, is_wanted: Value, unturn: Value | int) -> Value:
    """Return the wanted members as instances. All are placed once, on first use."""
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


def _without_slots(nodes: Builder, instances: Value) -> Value:
    return marks.remove_attribute(nodes, instances, saved_format.MEMBER_OF)


def _build_member(nodes: Builder) -> Value:
    """Build the inner group that places one member relative to its root."""
    nodes.step("The object, and its root")
    obj, whole, root, offset, slot = (
        nodes.input(f"Part{end}", kind) for end, kind in _INPUTS.items()
    )
    part = nodes.node("GeometryNodeObjectInfo", {0: obj, "As Instance": whole})
    stance = nodes.node("GeometryNodeObjectInfo", {0: root, "As Instance": True})

    nodes.step("The root's heading, as in scene/geometry/stance.py")
    x, y, handedness = _axes(nodes, stance["Transform"])
    ahead, aside = x.unit() * handedness * (1, 1, 0), y.cross((0, 0, 1))
    east, north, _ = nodes.switch("VECTOR", ahead.length() > 0.5, aside, ahead).xyz()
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
    """Return a matrix's X and Y axes, and its handedness: -1 if it mirrors, and else 1."""
    x, y, z = (
        nodes.node("FunctionNodeTransformDirection", {0: axis, 1: matrix})[0]
        for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))
    )
    return x, y, x.unit().cross(y.unit()).dot(z.unit()).apply("SIGN")


_MEMBER = Recipe("Member", 1, _build_member, is_modifier=False)


def piece_along_x(nodes: Builder) -> Value:
    """Return the input "Piece" with its members as one mesh, laid along X and centred."""
    source = nodes.node("GeometryNodeObjectInfo", {0: nodes.input("Piece")})
    scaled = nodes.geo("Transform", {0: source["Geometry"], "Scale": source["Scale"]})
    own = _unmirrored(nodes, scaled, source["Scale"])
    whole = nodes.join(own, *in_slot(nodes, PIECE, NO_TURN))
    real = nodes.geo("RealizeInstances", {0: whole})
    mesh = nodes.node("GeometryNodeSeparateComponents", {0: real})["Mesh"]
    inputs = {"Rotation": nodes.input("Piece Rotation"), "Translation": nodes.input("Piece Offset")}
    placed = nodes.geo("Transform", {0: mesh, **inputs})
    painted = nodes.geo("SetMaterial", {0: placed, "Material": nodes.input("Material")})
    return nodes.switch("GEOMETRY", nodes.input("Keep Materials"), painted, placed)


def at_origin(nodes: Builder, obj: Value, whole: Value, slot: int) -> Value:
    """Return an object and its members at the origin, with their rotation and scale."""
    source = nodes.node("GeometryNodeObjectInfo", {0: obj, "As Instance": whole})
    inputs = {"Rotation": source["Rotation"], "Scale": source["Scale"]}
    placed = nodes.geo("Transform", {0: source["Geometry"], **inputs})
    own, below = _unmirrored(nodes, placed, source["Scale"]), in_slot(nodes, slot)
    return nodes.join(own, *below) if below else own


def _unmirrored(nodes: Builder, geometry: Value, scale: Value) -> Value:
    """Flip a geometry's faces if a negative scale has turned it inside out."""
    x, y, z = scale.xyz()
    flipped = nodes.geo("FlipFaces", {0: nodes.geo("RealizeInstances", {0: geometry})})
    return nodes.switch("GEOMETRY", x * y * z < 0, geometry, flipped)
