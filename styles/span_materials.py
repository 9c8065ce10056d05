"""The Materials modifier, which gives each span the material in its own slot."""

from ..saved_format import IS_BUILT_IN, SLOT
from .builder import Builder
from .groups import Recipe
from .values import Value

PREFIX = "Materials"
MOST = 64  # Material slots. Each adds an input and nodes to the group.


def recipe(count: int) -> Recipe:
    """Return the group for so many slots."""
    return Recipe(f"{PREFIX} {count}", 1, lambda nodes: _build(nodes, count))


def input_name(slot: int) -> str:
    """Name the input for a slot's material."""
    return f"Slot {slot + 1}"


def slot_of(name: str) -> int | None:
    """Return the material slot that a group input copies, or None if it copies none."""
    return _SLOTS.get(name)


_SLOTS = {"Material": 0} | {input_name(slot): slot for slot in range(MOST)}


def _build(nodes: Builder, count: int) -> Value:
    nodes.step("The mesh, and the instances")
    parts = nodes.node("GeometryNodeSeparateComponents", {0: nodes.geometry})
    mesh, rest, done = parts["Mesh"], parts["Instances"], []
    is_jacket = nodes.geo("MaterialSelection", {0: nodes.input("Material")})
    slot = nodes.attribute(SLOT)
    # A face that reaches over an anchor belongs to the span that it ends in.
    last_corner = nodes.geo("CornersOfFace", {"Sort Index": 2})
    of_face = nodes.geo("FieldAtIndex", {"Index": last_corner, "Value": slot}, domain="CORNER")
    mesh = nodes.capture(mesh, "FACE", Slot=of_face.apply("ROUND") * is_jacket)
    faces, mesh = mesh["Slot"], mesh[0]
    for number in range(1, count):
        nodes.step(f"Slot {number + 1}")
        material = {"Material": nodes.input(input_name(number), "Material")}
        is_own = faces.apply("COMPARE", number, 0)
        mesh = nodes.geo("SetMaterial", {0: mesh, "Selection": is_own, **material})
        inputs = {
            0: rest,
            "Selection": nodes.attribute(IS_BUILT_IN) * slot.apply("COMPARE", number, 0),
        }
        split = nodes.node("GeometryNodeSeparateGeometry", {**inputs}, domain="INSTANCE")
        done.append(nodes.geo("SetMaterial", {0: split[0], "Selection": is_jacket, **material}))
        rest = split["Inverted"]
    return nodes.join(mesh, *done, rest)
