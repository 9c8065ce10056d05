"""Node sockets with Python's arithmetic, so that a formula in nodes reads as a formula."""

from typing import Any


class Value:
    """A node's output socket or a group input. Each operation on it adds a Math node.

    For a group input, `source` is its name.
    """

    def __init__(self, nodes: Any, source: Any, is_vector: bool) -> None:
        self.nodes, self.source, self.is_vector = nodes, source, is_vector

    def __add__(self, other: "Operand") -> "Value":
        return self._math("ADD", self, other)

    def __sub__(self, other: "Operand") -> "Value":
        return self._math("SUBTRACT", self, other)

    def __rsub__(self, other: "Operand") -> "Value":
        return self._math("SUBTRACT", other, self)

    def __mul__(self, other: "Operand") -> "Value":
        if _is_vector(other) == self.is_vector:
            return self._math("MULTIPLY", self, other)
        vector, factor = (self, other) if self.is_vector else (other, self)
        return self._vector_math("SCALE", vector, factor)

    def __truediv__(self, other: "Operand") -> "Value":
        """Divide. A divisor of 0 gives 0."""
        return self._math("DIVIDE", self, other)

    def __rtruediv__(self, other: "Operand") -> "Value":
        return self._math("DIVIDE", other, self)

    def __lt__(self, other: "Operand") -> "Value":
        return self._math("LESS_THAN", self, other)

    def __gt__(self, other: "Operand") -> "Value":
        return self._math("GREATER_THAN", self, other)

    __radd__, __rmul__ = __add__, __mul__

    def at_least(self, other: "Operand") -> "Value":
        return self._math("MAXIMUM", self, other)

    def at_most(self, other: "Operand") -> "Value":
        return self._math("MINIMUM", self, other)

    def apply(self, operation: str, *others: "Operand") -> "Value":
        """Apply an operation of the Math or the Vector Math node, such as "SINE"."""
        return self._math(operation, self, *others)

    def dot(self, other: "Operand") -> "Value":
        return self._vector_math("DOT_PRODUCT", self, other)

    def cross(self, other: "Operand") -> "Value":
        return self._vector_math("CROSS_PRODUCT", self, other)

    def length(self) -> "Value":
        return self._vector_math("LENGTH", self)

    def unit(self) -> "Value":
        return self._vector_math("NORMALIZE", self)

    def perpendicular_to(self, direction: "Value") -> "Value":
        """Return this vector without its component along a unit direction."""
        return self - direction * self.dot(direction)

    def rotated(self, axis: "Operand", angle: "Operand") -> "Value":
        """Return this vector, rotated about an axis."""
        inputs = {"Vector": self, "Axis": axis, "Angle": angle}
        return self.nodes.node("ShaderNodeVectorRotate", inputs)[0]

    def xyz(self) -> tuple["Value", "Value", "Value"]:
        """Return this vector's X, Y and Z."""
        outputs = self.nodes.node("ShaderNodeSeparateXYZ", {0: self})
        return outputs[0], outputs[1], outputs[2]

    def _math(self, operation: str, *values: "Operand") -> "Value":
        if any(map(_is_vector, values)):
            return self._vector_math(operation, *values)
        return self.nodes.node("ShaderNodeMath", dict(enumerate(values)), operation=operation)[0]

    def _vector_math(self, operation: str, *values: "Operand") -> "Value":
        inputs = dict(enumerate(values))
        return self.nodes.node("ShaderNodeVectorMath", inputs, operation=operation)[0]


Operand = Value | float | tuple[float, ...]


def _is_vector(value: "Operand") -> bool:
    return value.is_vector if isinstance(value, Value) else isinstance(value, tuple)
