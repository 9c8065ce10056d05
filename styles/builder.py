"""Builds a Geometry Nodes group in code, laid out from left to right."""

from collections import defaultdict
from typing import Any

import bpy

Socket = Any
COLUMN, ROW = 230, 210


class Builder:
    """Inputs are given by name where Blender's versions order them differently."""

    def __init__(self, tree: Any) -> None:
        self.tree = tree
        tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
        self.geometry = self.input("Geometry", "Geometry")

    def input(self, name: str, kind: str, **options: Any) -> Socket:
        socket = self.tree.interface.new_socket(name, socket_type=f"NodeSocket{kind}")
        for option, value in options.items():
            setattr(socket, option, value)
        for node in self.tree.nodes:
            if node.bl_idname == "NodeGroupInput":
                node.outputs[name].hide = True
        outputs = self.tree.nodes.new("NodeGroupInput").outputs
        for output in outputs:
            output.hide = output.name != name
        return outputs[name]

    def node(self, kind: str, inputs: dict[str | int, Any] | None = None, **options: Any) -> Any:
        """Add a node, and return its outputs."""
        node = self.tree.nodes.new(kind)
        for option, value in options.items():
            setattr(node, option, value)
        sockets = [socket for socket in node.inputs if socket.enabled]
        for key, value in (inputs or {}).items():
            named = (socket for socket in sockets if socket.name == key)
            self.connect(value, sockets[key] if isinstance(key, int) else next(named))
        return _Outputs(node)

    def connect(self, value: Any, socket: Socket) -> None:
        if isinstance(value, list):
            for part in value:
                self.tree.links.new(part, socket)
        elif isinstance(value, bpy.types.NodeSocket):
            self.tree.links.new(value, socket)
        else:
            socket.default_value = value

    def math(self, operation: str, *values: Any) -> Socket:
        return self.node("ShaderNodeMath", dict(enumerate(values)), operation=operation)[0]

    def switch(self, kind: str, condition: Socket, if_false: Any, if_true: Any) -> Socket:
        inputs: dict[str | int, Any] = {"Switch": condition, "False": if_false, "True": if_true}
        return self.node("GeometryNodeSwitch", inputs, input_type=kind)[0]

    def vector(self, x: Any, y: Any) -> Socket:
        return self.node("ShaderNodeCombineXYZ", {"X": x, "Y": y})[0]

    def capture(self, geometry: Socket, **fields: tuple[str, Socket]) -> Any:
        """Keep (type, field) pairs on the points. Return the geometry, and each field by name."""
        outputs = self.node("GeometryNodeCaptureAttribute", {0: geometry})
        for name, (kind, field) in fields.items():
            outputs.node.capture_items.new(kind, name)
            self.connect(field, outputs.node.inputs[name])
        return outputs

    def finish(self, geometry: Socket) -> None:
        """Connect the result, and put each node one column left of the first that needs it."""
        self.node("NodeGroupOutput", {0: geometry})
        depth = dict.fromkeys(self.tree.nodes, 0)
        for _ in self.tree.nodes:
            for link in self.tree.links:
                depth[link.from_node] = max(depth[link.from_node], depth[link.to_node] + 1)
        filled: dict[int, int] = defaultdict(int)
        for node, column in depth.items():
            node.location = (-COLUMN * column, -ROW * filled[column])
            node.select = False
            filled[column] += 1


class _Outputs:
    def __init__(self, node: Any) -> None:
        self.node = node

    def __getitem__(self, key: str | int) -> Socket:
        sockets = [socket for socket in self.node.outputs if socket.enabled]
        return sockets[key] if isinstance(key, int) else next(s for s in sockets if s.name == key)
