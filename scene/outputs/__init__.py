"""What is made from a cable. The two live outputs are modules with the functions of `Output`."""

from typing import Any, Protocol

from ...solver import Spans
from ...solver.arrays import Floats
from . import curve, mesh


class Output(Protocol):
    """Geometry is an array of (layers, spans, points, 3): a curve's layers add its handles."""

    @property
    def LAYERS(self) -> tuple[str, ...]:
        """What each layer is called on the points of a shape key."""
        ...

    def new_data(self, name: str) -> Any: ...

    def draw(self, spans: Spans, segments: int) -> Floats: ...

    def fits(self, data: Any, spans: int, segments: int) -> bool:
        """Whether the data already has the points and connections for these spans."""
        ...

    def write(self, data: Any, geometry: Any) -> None: ...


OUTPUTS: dict[str, Output] = {"MESH": mesh, "CURVE": curve}
