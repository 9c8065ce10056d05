"""Instances a pole at each pair of loose vertices: a foot, then a point along the pole's X."""

from .builder import Builder
from .groups import Recipe
from .values import Value

PREFIX = "Poles"
REALIZE = Recipe("Realize", 1, lambda nodes: nodes.geo("RealizeInstances", {0: nodes.geometry}))


def recipe(parts: int | None) -> Recipe:
    """Return the group for a pole of so many objects, or with None for a collection.

    A collection would serve for all, but its instances vanish when the original is hidden.
    """
    name = f"{PREFIX} from Collection" if parts is None else f"{PREFIX} of {parts} Parts"
    return Recipe(name, 1, lambda nodes: _build(nodes, parts))


def part_input(number: int) -> str:
    """Name the input for one object of a pole."""
    return f"Part {number + 1}"


def whole_input(number: int) -> str:
    """Name the input that says whether that object is instanced whole."""
    return f"{part_input(number)} as Object"


def _build(nodes: Builder, parts: int | None) -> Value:
    nodes.step("The pole")
    if parts is None:
        collection = nodes.input("Collection", "Collection")
        pole = nodes.node("GeometryNodeCollectionInfo", {"Collection": collection})[0]
    else:
        pole = _upright_family(nodes, parts)

    nodes.step("Loose vertices mark the poles")
    neighbours = nodes.node("GeometryNodeInputMeshVertexNeighbors")["Vertex Count"]
    split = nodes.node("GeometryNodeSeparateGeometry", {0: nodes.geometry, "Selection": neighbours})

    # Poles are set up in world space, so that they stay upright however the cable is turned.
    cable = nodes.node("GeometryNodeObjectInfo", {0: nodes.node("GeometryNodeSelfObject")[0]})
    position = nodes.node("GeometryNodeInputPosition")[0]
    in_world = nodes.node("FunctionNodeTransformPoint", {0: position, 1: cable["Transform"]})[0]
    markers = nodes.node("GeometryNodeSetPosition", {0: split["Inverted"], "Position": in_world})[0]

    nodes.step("A copy at each foot")
    index = nodes.node("GeometryNodeInputIndex")[0]
    following = index + 1
    ahead = nodes.node(
        "GeometryNodeFieldAtIndex",
        {"Index": following, "Value": position},
        data_type="FLOAT_VECTOR",
    )[0]
    heading = ahead - position
    rotation = nodes.node("FunctionNodeAxesToRotation", {"Secondary Axis": heading})[0]
    is_foot = following.apply("MODULO", 2)
    poles = nodes.node(
        "GeometryNodeInstanceOnPoints",
        {"Points": markers, "Selection": is_foot, "Instance": pole, "Rotation": rotation},
    )[0]
    poles = _undo_transform(nodes, poles, cable["Transform"])
    return nodes.node("GeometryNodeJoinGeometry", {0: [poles, split["Selection"]]})[0]


def _upright_family(nodes: Builder, parts: int) -> Value:
    """The parts as they stand around the pole, with its place and turn taken off."""
    pole = nodes.node("GeometryNodeObjectInfo", {0: nodes.input("Pole", "Object")})
    placed = []
    for number in range(parts):
        source = nodes.input(part_input(number), "Object")
        whole = nodes.input(whole_input(number), "Bool")
        part = nodes.node("GeometryNodeObjectInfo", {0: source, "As Instance": whole})
        instance = nodes.node("GeometryNodeGeometryToInstance", {0: part["Geometry"]})[0]
        inputs = {0: instance, "Transform": part["Transform"]}
        placed.append(nodes.node("GeometryNodeSetInstanceTransform", {**inputs})[0])
    family = nodes.node("GeometryNodeJoinGeometry", {0: placed})[0]
    stance = nodes.node("FunctionNodeCombineTransform", {0: pole["Location"], 1: pole["Rotation"]})
    return _undo_transform(nodes, family, stance[0])


def _undo_transform(nodes: Builder, instances: Value, transform: Value) -> Value:
    inverse = nodes.node("FunctionNodeInvertMatrix", {0: transform})[0]
    present = nodes.node("GeometryNodeInstanceTransform")[0]
    product = nodes.node("FunctionNodeMatrixMultiply", {0: inverse, 1: present})[0]
    return nodes.node("GeometryNodeSetInstanceTransform", {0: instances, "Transform": product})[0]
