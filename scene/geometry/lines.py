"""A mesh cable's centre line as its node groups see it."""

from functools import cached_property
from typing import Any

import numpy as np
from bpy.types import Object

from ...solver.arrays import Floats
from ..data import mesh_arrays
from ..data.cables import settings_of
from .mesh import first_run


class Lines:
    def __init__(self, cable: Object) -> None:
        self.data: Any = cable.data
        # A paused cable keeps its points whatever its settings say.
        segments = settings_of(cable).segments if settings_of(cable).live else first_run(self.data)
        self.points = segments + 1
        self.spans = min(len(self.data.edges) // segments, len(self.data.vertices) // self.points)
        self.poles = max(len(self.data.vertices) - self.spans * self.points, 0) // 2

    @cached_property
    def positions(self) -> Any:
        """(spans, points, 3)."""
        positions = mesh_arrays.positions(self.data)
        return positions[: self.spans * self.points].reshape(-1, self.points, 3)

    @cached_property
    def lengths(self) -> Floats:
        steps = np.diff(self.positions, axis=1).astype(np.float64)
        return np.sqrt(np.einsum("spi,spi->sp", steps, steps)).sum(axis=1)

    def store(self, name: str, per_span: Floats) -> None:
        mesh_arrays.set_floats(self.data, name, np.repeat(per_span, self.points))
        self.data.update()
