"""The Weights modifier, which instances an object at each weight and passes the line on."""

from . import hierarchies, spans
from .builder import Builder
from .groups import Recipe
from .values import Value

PREFIX = "Carried"
MOST = 100  # Weights that can show an object. Each adds inputs and nodes to the group.


def recipe(count: int) -> Recipe:
    """Return the group that carries so many objects."""
    return Recipe(f"{PREFIX} {count}", 4, lambda nodes: _build(nodes, count))


def input_names(number: int) -> tuple[str, str, str]:
    """Name the inputs for an object, for its As Instance flag and for its place on the cable."""
    return f"Load {number + 1}", f"Load {number + 1} as Object", f"Place {number + 1}"


def axis_names(number: int) -> tuple[str, str]:
    """Name the inputs for an object's Z and Y in world space.

    A zero Z stands for straight up, and a zero Y for across the line.
    """
    return f"Pull {number + 1}", f"Side {number + 1}"


def _build(nodes: Builder, count: int) -> Value:
    nodes.step("Spans")
    curves = spans.framed(nodes, spans.take_apart(nodes).curves, spans.LEVEL, roll=0)
    up, placed = spans.local_up(nodes), []
    across = spans.plumb_normal(nodes, up, spans.SWINGING)
    for number in range(count):
        nodes.step(f"Load {number + 1}")
        kinds = zip(input_names(number), ("Object", "Bool", "Float"), strict=True)
        obj, whole, place = (nodes.input(name, kind) for name, kind in kinds)
        at = spans.sample(nodes, curves, place.apply("FLOOR"), place.apply("FRACT"), across)
        axes = (nodes.input(name, "Vector") for name in axis_names(number))
        pull, side = spans.local_directions(nodes, *axes)
        own_side = nodes.switch("VECTOR", side.length(), at["Value"], side)
        own_up = nodes.switch("VECTOR", pull.length(), up, pull)
        inputs = {
            "Points": nodes.geo("Points", {"Position": at["Position"]}),
            "Instance": hierarchies.at_origin(nodes, obj, whole, hierarchies.FIRST_LOAD + number),
            "Rotation": spans.rotation(nodes, "Z", own_up, own_side),
        }
        placed.append(nodes.geo("InstanceOnPoints", {**inputs}))
    return nodes.join(nodes.geometry, *placed)
