"""The Poles modifier, which instances a pole at each pair of loose vertices.

The first vertex is the pole's foot, and the second lies along its X. The second's height above the
first is the index of the model to use.
"""

from . import hierarchies
from .builder import Builder
from .groups import Recipe
from .values import Value

PREFIX = "Poles"


def _build(nodes: Builder) -> Value:
    nodes.step("The poles to pick from")
    if nodes.members:
        poles = hierarchies.picks(nodes, nodes.input("Unturn Pole", "Int"))
    else:
        poles = nodes.geo("CollectionInfo", {"Collection": nodes.input("Collection", "Collection")})

    nodes.step("Loose vertices mark the poles")
    neighbours = nodes.node("GeometryNodeInputMeshVertexNeighbors")["Vertex Count"]
    split = nodes.node("GeometryNodeSeparateGeometry", {0: nodes.geometry, "Selection": neighbours})

    nodes.step("In the world's axes, so that they stay upright, but not at its large coordinates")
    cable = nodes.node("GeometryNodeObjectInfo", {0: nodes.geo("SelfObject")})
    shift = nodes.node("FunctionNodeCombineTransform", {0: cable["Location"] * -1})[0]
    axes, position = nodes.product(shift, cable["Transform"]), nodes.geo("InputPosition")
    turned = nodes.node("FunctionNodeTransformPoint", {0: position, 1: axes})[0]
    markers = nodes.geo("SetPosition", {0: split["Inverted"], "Position": turned})

    nodes.step("A copy at each foot")
    following = nodes.geo("InputIndex") + 1
    inputs = {"Index": following, "Value": position}
    heading = nodes.geo("FieldAtIndex", {**inputs}, data_type="FLOAT_VECTOR") - position
    inputs = {
        "Points": markers,
        "Selection": following.apply("MODULO", 2),
        "Instance": poles,
        "Pick Instance": bool(nodes.members),
        "Instance Index": heading.dot((0, 0, 1)).apply("ROUND"),
        "Rotation": nodes.node("FunctionNodeAxesToRotation", {"Secondary Axis": heading})[0],
    }
    placed = nodes.geo("InstanceOnPoints", {**inputs})
    inverse = nodes.node("FunctionNodeInvertMatrix", {0: axes})[0]
    matrix = nodes.product(inverse, nodes.geo("InstanceTransform"))
    placed = nodes.geo("SetInstanceTransform", {0: placed, "Transform": matrix})
    return nodes.join(placed, split["Selection"])


# A pole's objects are given one by one, since a collection's instances vanish when it is hidden.
OF_MEMBERS = Recipe(PREFIX, 2, _build)
OF_COLLECTION = Recipe(f"{PREFIX} from Collection", 2, _build)
