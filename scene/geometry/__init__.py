"""Writing and reading a centre line. Mesh and curve are modules with the functions of `Output`."""

from typing import Any, Protocol, TypeVar

import numpy as np
from bpy.types import ID, Object

from ...solver.arrays import Floats
from ...solver.solution import Solution
from . import curve, mesh
from .centre_line import Geometry

Data = TypeVar("Data", bound=ID)


class Output(Protocol[Data]):
    @property
    def LAYERS(self) -> tuple[str, ...]:
        """What each layer is called on the points of a shape key."""
        ...

    def new_data(self, name: str) -> Data:
        """Make an empty mesh or curve."""
        ...

    def draw(self, spans: Solution, segments: int) -> Floats:
        """Return the world points to store, as (layers, spans, points, 3)."""
        ...

    def size(self, data: Data) -> tuple[int, ...]:
        """Return counts that change when anything is added to the data or taken from it."""
        ...

    def is_joined_as(self, data: Data, lines: int, points: int) -> bool:
        """Whether the data holds so many lines of so many points, each after the last."""
        ...

    def layout(self, data: Data) -> tuple[int, int] | None:
        """Return the number of lines and of points on each, unless the data was edited."""
        ...

    def checksum(self, data: Data) -> str:
        """Return a digest of everything that `write` sets."""
        ...

    def read(self, data: Data) -> np.ndarray:
        """Return the stored points, as float32 (points, 3)."""
        ...

    def write(self, cable: Object, geometry: Geometry) -> str:
        """Put a centre line into a cable's data, and return the `checksum` of that."""
        ...


OUTPUTS: dict[str, Output[Any]] = {"MESH": mesh, "CURVE": curve}
