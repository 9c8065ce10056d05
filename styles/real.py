"""The last modifiers, for exporters: one realizes instances, and one writes Sway Data as UVs."""

from functools import partial

from ..saved_format import COLOUR, PLACE_UV, SWAY_UV, UV
from . import marks
from .builder import Builder
from .groups import Recipe
from .values import Value

PREFIX = "Real"
UV_NAMES = tuple(f"UV Map {number + 1}" for number in range(3))
"""The inputs for the names of the UV maps that the user's models render with."""
LEVELS = 8  # Blender shows instances no deeper than this.


def _build(nodes: Builder, with_lights: bool) -> Value:
    nodes.step("One mesh")
    mesh = nodes.geo("RealizeInstances", {0: nodes.geometry})

    nodes.step("A material takes one UV map for all faces, so each map gets those of the others")
    names = [nodes.input(name, "String") for name in UV_NAMES]
    uv, *others = (nodes.vector_attribute(name) for name in (UV, *names))
    for other in others:
        uv = nodes.switch("VECTOR", nodes.on_domain("FACE", other.length()) > 0, uv, other)
    merged = nodes.store(mesh, UV, uv, "FLOAT2", "CORNER")
    for name in names:
        merged = nodes.store(merged, name, nodes.vector_attribute(UV), "FLOAT2", "CORNER")
    has_others = nodes.node("FunctionNodeStringLength", {0: names[0]})[0]
    mesh = nodes.switch("GEOMETRY", has_others, mesh, merged)
    return nodes.join(mesh, _lights(nodes)) if with_lights else mesh


def _lights(nodes: Builder) -> Value:
    """Return the instances that have no geometry, such as lights, which no mesh can hold."""

    def instances_of(geometry: Value) -> Value:
        return nodes.node("GeometryNodeSeparateComponents", {0: geometry})["Instances"]

    def unpack(instances: Value) -> Value:
        place = nodes.vector(nodes.geo("InputIndex"), 0)
        numbered = nodes.capture(nodes.geo("BoundBox", {0: instances}), "INSTANCE", Place=place)
        boxes = nodes.geo("RealizeInstances", {0: numbered[0]})
        filled = nodes.geo("MeshToPoints", {0: boxes, "Position": numbered["Place"]})
        inputs = {0: filled, "Sample Position": place}
        nearest = nodes.node("GeometryNodeProximity", {**inputs}, target_element="POINTS")
        has_geometry = (nearest["Distance"] < 0.5) * nearest["Is Valid"]
        inputs = {0: instances, "Selection": has_geometry, "Realize All": False, "Depth": 1}
        return instances_of(nodes.geo("RealizeInstances", {**inputs}))

    nodes.step("The lights: unpack, level by level, each instance that has any geometry")
    return nodes.repeat(instances_of(nodes.geometry), LEVELS, unpack)


def _build_sway_data(nodes: Builder) -> Value:
    nodes.step("Exporters change colors, and viewers multiply by them. UV maps pass unchanged")
    parts = nodes.node("GeometryNodeSeparateComponents", {0: nodes.geometry})
    weight, phase, place = nodes.vector_attribute(COLOUR).xyz()
    mesh = nodes.store(parts["Mesh"], SWAY_UV, nodes.vector(weight, phase), "FLOAT2", "CORNER")
    mesh = nodes.store(mesh, PLACE_UV, nodes.vector(place, 0), "FLOAT2", "CORNER")
    return nodes.join(marks.remove_attribute(nodes, mesh, COLOUR), parts["Instances"])


RECIPE = Recipe(PREFIX, 1, partial(_build, with_lights=False))
WITH_LIGHTS = Recipe(f"{PREFIX} with Lights", 1, partial(_build, with_lights=True))
SWAY_DATA = Recipe("Data for Sway", 1, _build_sway_data)


REALIZE = Recipe("Realize", 1, lambda nodes: nodes.geo("RealizeInstances", {0: nodes.geometry}))
