"""A catenary solved in Geometry Nodes: the fastest thing that a user could build instead.

Each edge becomes a span. It is in single precision, and right for moderate slack only.
"""

import math
from typing import Any

import bpy
import numpy as np
from bl_ext.user_default.catenary.styles import groups
from bl_ext.user_default.catenary.styles.builder import Builder


class NodesCatenary:
    def __init__(self, starts: np.ndarray, ends: np.ndarray, points: int) -> None:
        mesh = bpy.data.meshes.new("Baseline")
        edges = np.arange(2 * len(starts)).reshape(-1, 2)
        mesh.from_pydata(
            np.stack([starts, ends], axis=1).reshape(-1, 3).tolist(), edges.tolist(), []
        )
        self.object = bpy.data.objects.new("Baseline", mesh)
        bpy.context.scene.collection.objects.link(self.object)
        self.modifier = self.object.modifiers.new("Baseline", "NODES")
        recipe = groups.Recipe("Baseline", 1, lambda nodes: _build(nodes, points))
        self.modifier.node_group = groups.node_group(recipe)

    def solve(self, length_factor: float) -> None:
        groups.set_inputs(self.modifier, {"Length Factor": length_factor})
        bpy.context.view_layer.update()


def _build(nodes: Builder, points: int) -> Any:
    def scalar(operation: str) -> Any:
        def apply(*values: Any) -> Any:
            return nodes.node("ShaderNodeMath", dict(enumerate(values)), operation=operation)[0]

        return apply

    def vector(operation: str, *values: Any) -> Any:
        return nodes.node("ShaderNodeVectorMath", dict(enumerate(values)), operation=operation)[0]

    def combine(*values: Any) -> Any:
        return nodes.node("ShaderNodeCombineXYZ", dict(enumerate(values)))[0]

    def stored(name: str) -> Any:
        return nodes.node("GeometryNodeInputNamedAttribute", {0: name}, data_type="FLOAT_VECTOR")[0]

    add, sub, mul, div = map(scalar, ("ADD", "SUBTRACT", "MULTIPLY", "DIVIDE"))
    fma, sqrt, sinh, cosh, log = map(scalar, ("MULTIPLY_ADD", "SQRT", "SINH", "COSH", "LOGARITHM"))

    # For each span, four Newton steps on sinh A = r A.
    edge = nodes.node("GeometryNodeInputMeshEdgeVertices")
    chord = vector("SUBTRACT", edge[3], edge[2])
    across = vector("MULTIPLY", chord, (1, 1, 0))
    run, rise = vector("LENGTH", across), vector("DOT_PRODUCT", chord, (0, 0, 1))
    length = mul(vector("LENGTH", chord), add(nodes.input("Length Factor", "Float"), 1))
    ratio = div(sqrt(sub(mul(length, length), mul(rise, rise))), run)
    half = sqrt(mul(sub(ratio, 1), 6))
    for _ in range(4):
        half = sub(half, div(sub(sinh(half), mul(ratio, half)), sub(cosh(half), ratio)))
    a = div(run, mul(half, 2))
    first = sub(mul(log(div(add(length, rise), sub(length, rise)), math.e), 0.5), half)
    geometry = nodes.geometry
    for name, value in {
        "start": edge[2],
        "along": vector("SCALE", across, div(a, run)),
        "shape": combine(a, sinh(first), div(length, a)),
        "origin": combine(first, cosh(first), 0),
    }.items():
        inputs = {"Geometry": geometry, "Name": name, "Value": value}
        options = {"data_type": "FLOAT_VECTOR", "domain": "EDGE"}
        geometry = nodes.node("GeometryNodeStoreNamedAttribute", inputs, **options)[0]

    # For each point, its place at an equal step of arc length.
    curves = nodes.node("GeometryNodeMeshToCurve", {0: geometry})[0]
    curves = nodes.node("GeometryNodeSubdivideCurve", {0: curves, "Cuts": points - 2})[0]
    shape = nodes.node("ShaderNodeSeparateXYZ", {0: stored("shape")})
    origin = nodes.node("ShaderNodeSeparateXYZ", {0: stored("origin")})
    slope = fma(nodes.node("GeometryNodeSplineParameter")[0], shape[2], shape[1])
    secant = sqrt(fma(slope, slope, 1))
    along = vector("SCALE", stored("along"), sub(log(add(slope, secant), math.e), origin[0]))
    up = combine(0, 0, mul(shape[0], sub(secant, origin[1])))
    position = vector("ADD", vector("ADD", stored("start"), along), up)
    return nodes.node("GeometryNodeSetPosition", {0: curves, "Position": position})[0]
