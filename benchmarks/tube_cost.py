"""10,000 spans of 32 segments as a tube, beside a bare Curve to Mesh of the same lines."""

import bpy
from bl_ext.user_default.catenary import api
from spans import distinct_spans
from timing import heading, race, show_ratio, show_times


def bare_tube(lines: bpy.types.Mesh, sides: int) -> bpy.types.Object:
    tree = bpy.data.node_groups.new("Bare", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    kinds = ("MeshToCurve", "CurvePrimitiveCircle", "CurveToMesh")
    to_curve, circle, to_mesh = (tree.nodes.new(f"GeometryNode{kind}") for kind in kinds)
    circle.inputs["Resolution"].default_value, circle.inputs["Radius"].default_value = sides, 0.02
    to_mesh.inputs["Fill Caps"].default_value = True
    tree.links.new(tree.nodes.new("NodeGroupInput").outputs[0], to_curve.inputs[0])
    tree.links.new(to_curve.outputs[0], to_mesh.inputs["Curve"])
    tree.links.new(circle.outputs[0], to_mesh.inputs["Profile Curve"])
    tree.links.new(to_mesh.outputs[0], tree.nodes.new("NodeGroupOutput").inputs[0])
    thing = bpy.data.objects.new("Bare", lines.copy())
    thing.modifiers.new("Bare", "NODES").node_group = tree
    bpy.context.collection.objects.link(thing)
    return thing


def evaluate(thing: bpy.types.Object) -> None:
    thing.data.update()
    bpy.context.view_layer.update()


def main() -> None:
    heading(__doc__)
    bpy.ops.wm.read_homefile(use_empty=True)
    tube = api.hang_spans(*distinct_spans(10_000))
    rivals = {"bare Curve to Mesh": bare_tube(tube.data, tube.catenary.sides), "tube": tube}
    times = race({name: lambda o=thing: evaluate(o) for name, thing in rivals.items()}, rounds=9)
    show_times(times)
    show_ratio("tube / bare", times["tube"] / times["bare Curve to Mesh"])


if __name__ == "__main__":
    main()
