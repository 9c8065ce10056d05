"""A cable under the XPBD solver of Blender 5.2, made of the groups in its dynamics assets.

The Hair Dynamics asset pins a root alone, and keeps its first shape. A cable needs two pins and
a straight rest shape, so its parts are wired anew.
"""

from pathlib import Path

import bpy
import numpy as np

ASSETS = "assets/nodes/geometry_nodes_dynamics_assets.blend"
IS_THERE = bpy.app.version >= (5, 2)


class Tree:
    """Adds nodes, or the assets' groups by their names."""

    def __init__(self) -> None:
        path = Path(bpy.utils.system_resource("DATAFILES"), ASSETS)
        with bpy.data.libraries.load(str(path)) as (source, target):
            target.node_groups = source.node_groups
        self.group = bpy.data.node_groups.new("XPBD Cable", "GeometryNodeTree")
        for side in ("INPUT", "OUTPUT"):
            self.group.interface.new_socket("Cable", in_out=side, socket_type="NodeSocketGeometry")

    def add(self, kind: str, inputs: dict | None = None, **options: object) -> object:
        asset = bpy.data.node_groups.get(kind)
        node = self.group.nodes.new("GeometryNodeGroup" if asset else kind)
        for name, value in ({"node_tree": asset} if asset else options).items():
            setattr(node, name, value)
        for name, value in (inputs or {}).items():
            if not isinstance(value, bpy.types.NodeSocket):
                node.inputs[name].default_value = value
                continue
            if kind == "NodeCombineBundle":
                node.bundle_items.new(value.type, name)
            self.group.links.new(value, node.inputs[name])
        return node.outputs

    def place_of(self, obj: bpy.types.Object) -> object:
        return self.add("GeometryNodeObjectInfo", {"Object": obj})["Location"]


def cable(
    line: np.ndarray, anchors: list[bpy.types.Object], bending_length: float, substeps: int
) -> bpy.types.Object:
    """Return an object that starts along a line, and follows two anchors as the scene plays."""
    mesh, count = bpy.data.meshes.new("XPBD"), len(line)
    mesh.from_pydata(line.tolist(), [(n, n + 1) for n in range(count - 1)], [])
    tree = Tree()
    add = tree.add
    rod = add("GeometryNodeMeshToCurve", {0: add("NodeGroupInput")[0]})[0]
    rod = add("Setup Structural Rest Data", {0: rod})[0]
    rest = add("GeometryNodeInputNamedAttribute", {"Name": "rest_rotation"}, data_type="QUATERNION")
    turned = {0: rod, "Name": "rotation", "Value": rest[0]}
    rod = add("GeometryNodeStoreNamedAttribute", turned, data_type="QUATERNION")[0]
    rod = add("GeometryNodeSetCurveRadius", {0: rod, "Radius": 0.02})[0]
    rod = add("Set Mass", {0: rod, "Mass": 1.0, 2: True, 3: "Thin Rod"})[0]
    rod = add("Set Geo Updater - Deform Only", {0: rod})[0]

    first, last = map(tree.place_of, anchors)
    is_last = add("GeometryNodeInputIndex")[0]
    places = add("GeometryNodeSwitch", {0: is_last, 1: first, 2: last}, input_type="VECTOR")[0]
    pins = {"Selection": add("GeometryNodeCurveEndpointSelection")[0], "Position": places}
    step = np.linalg.norm(np.diff(line, axis=0), axis=1).mean()
    bend = {"Compliance": step**2 / (4 * 9.81 * bending_length**3), "Custom Bend Rotation": True}
    # The first frame takes no time, so bending would straighten the line at once.
    frame = add("GeometryNodeInputSceneTime")["Frame"]
    has_begun = add("ShaderNodeMath", {0: frame, 1: 1}, operation="SUBTRACT")[0]
    bending = {"Switch": has_begun, "True": add("Rod Bend/Twist Constraint", bend)[0]}
    world = {
        "Cable": rod,
        "Pins": add("Pin Positions", pins)[0],
        "Stretch": add("Rod Stretch/Shear Constraint", {"Compliance": 0})[0],
        "Bend": add("GeometryNodeSwitch", bending, input_type="BUNDLE")[0],
        "Damping": add("Damping", {"Linear": 1, "Angular": 1})[0],
        "Gravity": add("Gravity", {"Gravity": (0, 0, -9.81)})[0],
    }
    steps = {0: add("NodeCombineBundle", world)[0], "Substeps": substeps, "Constraint Steps": 1}
    solved = {0: add("XPBD Simulation", steps)[0], "Path": "Cable"}
    rod = add("NodeGetBundleItem", solved, socket_type="GEOMETRY")["Item"]
    add("NodeGroupOutput", {0: add("GeometryNodeCurveToMesh", {0: rod})[0]})
    made = bpy.data.objects.new("XPBD", mesh)
    made.modifiers.new("XPBD", "NODES").node_group = tree.group
    return made
