"""Builds a Geometry Nodes group in code."""

from collections.abc import Callable, Sequence
from typing import Any

from . import layout, versions
from .inputs import INPUTS
from .values import Operand, Value

Inputs = dict[str | int, object]


class Builder:
    """Inputs are given by name where Blender's versions order them differently."""

    def __init__(self, tree: Any) -> None:
        self.tree = tree
        self.members: list[str] = []
        """The names of its inputs for the parts of models, which `families.py` places."""
        self.placed_members: Value | None = None
        self._frame: Any = None
        self._frame_input: Any = None
        self._inputs: set[str] = set()
        tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
        self.geometry = self.input("Geometry", "Geometry")

    def step(self, label: str) -> None:
        """Put the nodes that follow in a frame of their own."""
        self._frame, self._frame_input = self.tree.nodes.new("NodeFrame"), None
        self._frame.label = label

    def input(self, name: str, kind: str = "", **options: object) -> Value:
        """One of `INPUTS`, or with a kind, an input of this group alone."""
        kind, usual = (kind, {}) if kind else INPUTS[name]
        options = usual | options
        if name not in self._inputs:
            self._inputs.add(name)
            socket = self.tree.interface.new_socket(name, socket_type=f"NodeSocket{kind}")
            for option, value in options.items():
                setattr(socket, option, value)
        return Value(self, name, kind == "Vector")

    def menu(self, name: str, choices: Sequence[str], description: str) -> Value:
        """The number of the choice in a new menu input."""
        outputs = self.node("GeometryNodeMenuSwitch", data_type="INT")
        outputs.node.enum_items.clear()
        for number, choice in enumerate(choices):
            outputs.node.enum_items.new(choice)
            outputs.node.inputs[choice].default_value = number
        self.connect(self.input(name, "Menu", description=description), outputs.node.inputs[0])
        self.tree.interface.items_tree[name].default_value = choices[0]
        return outputs[0]

    def repeat(self, geometry: Value, times: int, step: Callable[[Value], Value]) -> Value:
        """Do something to a geometry so many times."""
        first, last = (self.node(f"GeometryNodeRepeat{end}") for end in ("Input", "Output"))
        first.node.pair_with_output(last.node)
        self.connect(times, first.node.inputs["Iterations"])
        self.connect(geometry, first.node.inputs["Geometry"])
        self.connect(step(first["Geometry"]), last.node.inputs["Geometry"])
        last.node.parent = self._frame  # The step may have begun a frame.
        return last["Geometry"]

    def node(self, kind: str, inputs: Inputs | None = None, **options: object) -> "Outputs":
        node = self._add(kind)
        for option, value in options.items():
            versions.set_node_option(node, option, value)
        for key, value in (inputs or {}).items():
            self.connect(value, _find(node.inputs, key))
        return Outputs(self, node)

    def geo(self, kind: str, inputs: Inputs | None = None, **options: object) -> Value:
        """The first output of a geometry node."""
        return self.node(f"GeometryNode{kind}", inputs, **options)[0]

    def group(self, tree: Any, geometry: Value, inputs: Inputs | None = None) -> Value:
        """Call a group. Those of its inputs that are in `INPUTS` and not given are passed on."""
        names = [item.name for item in tree.interface.items_tree if item.name in INPUTS]
        passed: Inputs = {name: self.input(name) for name in names if name not in (inputs or {})}
        return self.geo("Group", {0: geometry, **passed, **(inputs or {})}, node_tree=tree)

    def connect(self, value: object, socket: Any) -> None:
        if isinstance(value, list):
            for part in value:
                self.connect(part, socket)
        elif isinstance(value, Value):
            self.tree.links.new(self._socket(value), socket)
        else:
            socket.default_value = value

    def switch(
        self, kind: str, condition: Value, if_false: Operand | None, if_true: Operand | None
    ) -> Value:
        inputs: Inputs = {"Switch": condition, "False": if_false, "True": if_true}
        given = {key: value for key, value in inputs.items() if value is not None}
        return self.geo("Switch", given, input_type=kind)

    def pick(self, kind: str, index: Value, options: Sequence[Operand]) -> Value:
        """The option with this index."""
        outputs = self.node("GeometryNodeIndexSwitch", {"Index": index}, data_type=kind)
        while len(outputs.node.index_switch_items) < len(options):
            outputs.node.index_switch_items.new()
        for socket, option in zip(outputs.node.inputs[1:], options, strict=False):
            self.connect(option, socket)
        return outputs[0]

    def chance(self, number: Value, seed: Value | int, most: Value | int | None = None) -> Value:
        """A vector with parts from -1 to 1, or a whole number up to `most`."""
        if most is None:
            inputs: Inputs = {"Min": (-1,) * 3, "Max": (1,) * 3, "ID": number, "Seed": seed}
            return self.node("FunctionNodeRandomValue", inputs, data_type="FLOAT_VECTOR")[0]
        # The node's integers changed in Blender 5. Its floats, with ID and Seed swapped, give
        # those of Blender 4 on every version.
        if isinstance(seed, int):  # With no link, ID would be each element's own.
            seed = self.node("FunctionNodeInputInt", integer=seed)[0]
        share = self.node("FunctionNodeRandomValue", {"ID": seed, "Seed": number})[0]
        return (share * (most + 1)).apply("FLOOR").at_most(most)

    def sums(self, value: Value, group: Value) -> "Outputs":
        """The "Leading" sum of a field within each group, the "Trailing" one and the "Total"."""
        kind = "FLOAT_VECTOR" if value.is_vector else "FLOAT"
        return self.node("GeometryNodeAccumulateField", {0: value, 1: group}, data_type=kind)

    def at_index(
        self, geometry: Value, field: Value, index: Value | int, domain: str = "POINT"
    ) -> Value:
        """A number or a vector, as one element of another geometry has it."""
        kind = "FLOAT_VECTOR" if field.is_vector else "FLOAT"
        inputs: Inputs = {0: geometry, "Value": field, "Index": index}
        return self.geo("SampleIndex", inputs, data_type=kind, domain=domain)

    def smooth_step(self, value: Value) -> Value:
        """From 0 to 1 as the value goes so, and level at both ends."""
        return self.node("ShaderNodeMapRange", {0: value}, interpolation_type="SMOOTHSTEP")[0]

    def vector(self, x: Operand, y: Operand, z: Operand = 0) -> Value:
        return self.node("ShaderNodeCombineXYZ", {"X": x, "Y": y, "Z": z})[0]

    def product(self, first: Value, second: Value) -> Value:
        """Of two matrices."""
        return self.node("FunctionNodeMatrixMultiply", {0: first, 1: second})[0]

    def join(self, *parts: Value) -> Value:
        return self.geo("JoinGeometry", {0: list(parts)})

    def capture(self, geometry: Value, domain: str = "POINT", **fields: Value) -> "Outputs":
        """Keep numbers and vectors on a geometry. Return it, and each field by name."""
        outputs = self.node("GeometryNodeCaptureAttribute", {0: geometry}, domain=domain)
        for name, field in fields.items():
            outputs.node.capture_items.new("VECTOR" if field.is_vector else "FLOAT", name)
            self.connect(field, outputs.node.inputs[name])
        return outputs

    def on(self, domain: str, field: Value) -> Value:
        """A number or a vector, worked out on one domain and read on any."""
        kind = "FLOAT_VECTOR" if field.is_vector else "FLOAT"
        return self.geo("FieldOnDomain", {0: field}, domain=domain, data_type=kind)

    def attribute(self, name: str) -> Value:
        """A named number, or 0 where there is none."""
        return self.geo("InputNamedAttribute", {"Name": name})

    def stored(self, name: str, otherwise: Operand) -> Value:
        """A named attribute, where there is one."""
        is_vector = isinstance(otherwise, Value) and otherwise.is_vector
        kind = "FLOAT_VECTOR" if is_vector else "FLOAT"
        found = self.node("GeometryNodeInputNamedAttribute", {"Name": name}, data_type=kind)
        return self.switch(kind.removeprefix("FLOAT_"), found["Exists"], otherwise, found[0])

    def store(
        self,
        geometry: Value,
        name: str | Value,
        value: Operand,
        kind: str = "FLOAT",
        domain: str = "POINT",
    ) -> Value:
        inputs: Inputs = {"Geometry": geometry, "Name": name, "Value": value}
        return self.geo("StoreNamedAttribute", inputs, data_type=kind, domain=domain)

    def vector_attribute(self, name: Value | str) -> Value:
        """Read a named attribute as a vector."""
        return self.geo("InputNamedAttribute", {"Name": name}, data_type="FLOAT_VECTOR")

    def painted(self, mesh: Value, material: Value) -> Value:
        """Give a primitive a material. Its empty first slot would make USD lose them all."""
        filled = self.geo("ReplaceMaterial", {0: mesh, "New": material})
        return self.geo("SetMaterial", {0: filled, "Material": material})

    def statistic(
        self, geometry: Value, field: Operand, which: str, domain: str = "POINT"
    ) -> Value:
        inputs: Inputs = {"Geometry": geometry, "Attribute": field}
        return self.node("GeometryNodeAttributeStatistic", inputs, domain=domain)[which]

    def count(self, geometry: Value, component: str, what: str = "Point") -> Value:
        sizes = self.node("GeometryNodeAttributeDomainSize", {0: geometry}, component=component)
        return sizes[f"{what} Count"]

    def finish(self, geometry: Value) -> None:
        self._frame = self._frame_input = None
        self.node("NodeGroupOutput", {0: geometry})
        for node in self.tree.nodes:
            if len(node.outputs) > 2 or node.type == "GROUP_INPUT":
                node.outputs.foreach_set("hide", [not each.is_linked for each in node.outputs])
        layout.arrange(self.tree)

    def _add(self, kind: str) -> Any:
        node = self.tree.nodes.new(kind)
        node.parent = self._frame
        return node

    def _socket(self, value: Value) -> Any:
        if not isinstance(value.source, str):
            return value.source
        # Each frame has its own Group Input, or their links would run across the whole tree.
        self._frame_input = self._frame_input or self._add("NodeGroupInput")
        return self._frame_input.outputs[value.source]


class Outputs:
    def __init__(self, nodes: Builder, node: Any) -> None:
        self.nodes, self.node = nodes, node

    def __getitem__(self, key: str | int) -> Value:
        socket = _find(self.node.outputs, key)
        return Value(self.nodes, socket, socket.type == "VECTOR")


def _find(sockets: Any, key: str | int) -> Any:
    enabled = [socket for socket in sockets if socket.enabled]
    return enabled[key] if isinstance(key, int) else next(s for s in enabled if s.name == key)
