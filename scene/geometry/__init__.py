"""Writing and reading a centre line. Mesh and curve are modules with the functions of `Output`."""

from typing import Any, Protocol

from bpy.types import Object

from ...solver.arrays import Floats
from ...solver.solution import Solution
from . import curve, mesh
from .centre_line import Geometry


class Output(Protocol):
    @property
    def LAYERS(self) -> tuple[str, ...]:
        """What each layer is called on the points of a shape key."""
        ...

    def new_data(self, name: str) -> Any: ...

    def draw(self, spans: Solution, segments: int) -> Floats: ...

    def size(self, data: Any) -> tuple[int, ...]:
        """Counts that change when anything is added to the data or taken from it."""
        ...

    def is_joined_as(self, data: Any, lines: int, points: int) -> bool:
        """Whether the data holds so many lines of so many points, each after the last."""
        ...

    def layout(self, data: Any) -> tuple[int, int] | None:
        """Return the number of lines and of points on each, unless the data was edited."""
        ...

    def checksum(self, data: Any) -> str:
        """Changes when anything that `write` sets does."""
        ...

    def read(self, data: Any) -> Any:
        """The stored points, as float32 (points, 3)."""
        ...

    def write(self, cable: Object, geometry: Geometry) -> None: ...


OUTPUTS: dict[str, Output] = {"MESH": mesh, "CURVE": curve}
