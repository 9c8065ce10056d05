"""Builds a Geometry Nodes group in code."""

from collections.abc import Callable, Sequence
from typing import Any

from . import layout, versions
from .inputs import INPUTS
from .values import Operand, Value

NodeInputs = dict[str | int, object]
"""Values or sockets for a node's inputs, by their name or index."""


class Builder:
    """Adds nodes to a new group. Most methods add one node, and return its output.

    Give a node's inputs by name where Blender's versions order them differently.
    """

    def __init__(self, tree: Any) -> None:
        self.tree = tree
        self.members: list[str] = []
        """The names of the group's inputs for the objects of models. See `hierarchies.py`."""
        self.placed_members: Value | None = None
        self._frame: Any = None
        self._frame_input: Any = None
        self._inputs: set[str] = set()
        tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
        self.geometry = self.input("Geometry", "Geometry")

    def step(self, label: str) -> None:
        """Start a labelled frame for the nodes that follow."""
        self._frame, self._frame_input = self.tree.nodes.new("NodeFrame"), None
        self._frame.label = label

    def input(self, name: str, kind: str = "", **options: object) -> Value:
        """Return a group input, adding it on first use.

        Without a `kind`, it must be one of the shared `INPUTS`.
        """
        kind, usual = (kind, {}) if kind else INPUTS[name]
        options = usual | options
        if name not in self._inputs:
            self._inputs.add(name)
            socket = self.tree.interface.new_socket(name, socket_type=f"NodeSocket{kind}")
            for option, value in options.items():
                setattr(socket, option, value)
        return Value(self, name, kind == "Vector")

    def menu(self, name: str, choices: Sequence[str], description: str) -> Value:
        """Add a menu input, and return the index of its choice."""
        outputs = self.node("GeometryNodeMenuSwitch", data_type="INT")
        outputs.node.enum_items.clear()
        for number, choice in enumerate(choices):
            outputs.node.enum_items.new(choice)
            outputs.node.inputs[choice].default_value = number
        self.connect(self.input(name, "Menu", description=description), outputs.node.inputs[0])
        self.tree.interface.items_tree[name].default_value = choices[0]
        return outputs[0]

    def repeat(self, geometry: Value, times: int, step: Callable[[Value], Value]) -> Value:
        """Apply `step` to a geometry so many times, in a repeat zone."""
        first, last = (self.node(f"GeometryNodeRepeat{end}") for end in ("Input", "Output"))
        first.node.pair_with_output(last.node)
        self.connect(times, first.node.inputs["Iterations"])
        self.connect(geometry, first.node.inputs["Geometry"])
        self.connect(step(first["Geometry"]), last.node.inputs["Geometry"])
        last.node.parent = self._frame  # The step may have begun a frame.
        return last["Geometry"]

    def node(self, kind: str, inputs: NodeInputs | None = None, **options: object) -> "Outputs":
        """Add a node of any type, set its options and connect its inputs."""
        node = self._add(kind)
        for option, value in options.items():
            versions.set_node_option(node, option, value)
        for key, value in (inputs or {}).items():
            self.connect(value, _find(node.inputs, key))
        return Outputs(self, node)

    def geo(self, kind: str, inputs: NodeInputs | None = None, **options: object) -> Value:
        """Add the node "GeometryNode" + `kind`, and return its first output."""
        return self.node(f"GeometryNode{kind}", inputs, **options)[0]

    def group(self, tree: Any, geometry: Value, inputs: NodeInputs | None = None) -> Value:
        """Add a group node. Its shared `INPUTS` that are not given come from this group's."""
        names = [item.name for item in tree.interface.items_tree if item.name in INPUTS]
        passed: NodeInputs = {
            name: self.input(name) for name in names if name not in (inputs or {})
        }
        return self.geo("Group", {0: geometry, **passed, **(inputs or {})}, node_tree=tree)

    def connect(self, value: object, socket: Any) -> None:
        """Link a `Value`, or a list of them, to a socket. Anything else becomes its default."""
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
        """Return one of two values by a condition. None leaves that side empty."""
        inputs: NodeInputs = {"Switch": condition, "False": if_false, "True": if_true}
        given = {key: value for key, value in inputs.items() if value is not None}
        return self.geo("Switch", given, input_type=kind)

    def pick(self, kind: str, index: Value, options: Sequence[Operand]) -> Value:
        """Return the option at an index, by an Index Switch node."""
        outputs = self.node("GeometryNodeIndexSwitch", {"Index": index}, data_type=kind)
        while len(outputs.node.index_switch_items) < len(options):
            outputs.node.index_switch_items.new()
        for socket, option in zip(outputs.node.inputs[1:], options, strict=False):
            self.connect(option, socket)
        return outputs[0]

    def random(self, number: Value, seed: Value | int, most: Value | int | None = None) -> Value:
        """Return a random vector with parts from -1 to 1, or a random integer up to `most`."""
        if most is None:
            inputs: NodeInputs = {"Min": (-1,) * 3, "Max": (1,) * 3, "ID": number, "Seed": seed}
            return self.node("FunctionNodeRandomValue", inputs, data_type="FLOAT_VECTOR")[0]
        # The node's integers changed in Blender 5. Its floats, with ID and Seed swapped, give
        # those of Blender 4 on every version.
        if isinstance(seed, int):  # With no link, ID would be each element's own.
            seed = self.node("FunctionNodeInputInt", integer=seed)[0]
        share = self.node("FunctionNodeRandomValue", {"ID": seed, "Seed": number})[0]
        return (share * (most + 1)).apply("FLOOR").at_most(most)

    def accumulate(self, value: Value, group: Value) -> "Outputs":
        """Accumulate a field within each group, as the outputs "Leading", "Trailing", "Total"."""
        kind = "FLOAT_VECTOR" if value.is_vector else "FLOAT"
        return self.node("GeometryNodeAccumulateField", {0: value, 1: group}, data_type=kind)

    def at_index(
        self, geometry: Value, field: Value, index: Value | int, domain: str = "POINT"
    ) -> Value:
        """Return a field's value at one element of another geometry."""
        kind = "FLOAT_VECTOR" if field.is_vector else "FLOAT"
        inputs: NodeInputs = {0: geometry, "Value": field, "Index": index}
        return self.geo("SampleIndex", inputs, data_type=kind, domain=domain)

    def smooth_step(self, value: Value) -> Value:
        """Return the smoothstep of a value, clamped to the range from 0 to 1."""
        return self.node("ShaderNodeMapRange", {0: value}, interpolation_type="SMOOTHSTEP")[0]

    def vector(self, x: Operand, y: Operand, z: Operand = 0) -> Value:
        return self.node("ShaderNodeCombineXYZ", {"X": x, "Y": y, "Z": z})[0]

    def product(self, first: Value, second: Value) -> Value:
        """Return the product of two matrices."""
        return self.node("FunctionNodeMatrixMultiply", {0: first, 1: second})[0]

    def join(self, *parts: Value) -> Value:
        return self.geo("JoinGeometry", {0: list(parts)})

    def capture(self, geometry: Value, domain: str = "POINT", **fields: Value) -> "Outputs":
        """Capture fields on a geometry. Output 0 is the geometry, and the rest go by name."""
        outputs = self.node("GeometryNodeCaptureAttribute", {0: geometry}, domain=domain)
        for name, field in fields.items():
            outputs.node.capture_items.new("VECTOR" if field.is_vector else "FLOAT", name)
            self.connect(field, outputs.node.inputs[name])
        return outputs

    def on_domain(self, domain: str, field: Value) -> Value:
        """Return a field as evaluated on one domain, whichever domain reads it."""
        kind = "FLOAT_VECTOR" if field.is_vector else "FLOAT"
        return self.geo("FieldOnDomain", {0: field}, domain=domain, data_type=kind)

    def attribute(self, name: str) -> Value:
        """Return a named float attribute, or 0 if the geometry lacks it."""
        return self.geo("InputNamedAttribute", {"Name": name})

    def attribute_or(self, name: str, otherwise: Operand) -> Value:
        """Return a named attribute, or `otherwise` if the geometry lacks it."""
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
        """Store a named attribute, and return the geometry."""
        inputs: NodeInputs = {"Geometry": geometry, "Name": name, "Value": value}
        return self.geo("StoreNamedAttribute", inputs, data_type=kind, domain=domain)

    def vector_attribute(self, name: Value | str) -> Value:
        """Read a named attribute as a vector."""
        return self.geo("InputNamedAttribute", {"Name": name}, data_type="FLOAT_VECTOR")

    def painted(self, mesh: Value, material: Value) -> Value:
        """Give a primitive mesh a material, in its first slot too.

        USD drops all materials of a mesh whose first slot is empty.
        """
        filled = self.geo("ReplaceMaterial", {0: mesh, "New": material})
        return self.geo("SetMaterial", {0: filled, "Material": material})

    def statistic(
        self, geometry: Value, field: Operand, which: str, domain: str = "POINT"
    ) -> Value:
        """Return an output of the Attribute Statistic node, such as "Sum" or "Max"."""
        inputs: NodeInputs = {"Geometry": geometry, "Attribute": field}
        return self.node("GeometryNodeAttributeStatistic", inputs, domain=domain)[which]

    def count(self, geometry: Value, component: str, what: str = "Point") -> Value:
        """Return the number of points, or of other elements, in one component of a geometry."""
        sizes = self.node("GeometryNodeAttributeDomainSize", {0: geometry}, component=component)
        return sizes[f"{what} Count"]

    def finish(self, geometry: Value) -> None:
        """Connect the group's output, hide unused sockets and lay the nodes out."""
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
    """A node's output sockets as `Value`s, by name or by index among the enabled ones."""

    def __init__(self, nodes: Builder, node: Any) -> None:
        self.nodes, self.node = nodes, node

    def __getitem__(self, key: str | int) -> Value:
        socket = _find(self.node.outputs, key)
        return Value(self.nodes, socket, socket.type == "VECTOR")


def _find(sockets: Any, key: str | int) -> Any:
    enabled = [socket for socket in sockets if socket.enabled]
    return enabled[key] if isinstance(key, int) else next(s for s in enabled if s.name == key)
