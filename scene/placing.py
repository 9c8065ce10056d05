"""From world space to a cable's own."""

from typing import Any

import numpy as np
from mathutils import Matrix
from numpy.typing import NDArray

from ..solver import CatenaryError
from ..solver.arrays import Floats

_UNTURNED = Matrix.Identity(3).freeze()


class Space:
    """Spans are solved relative to the origin in float64, so only the turn and scale are left."""

    def __init__(self, matrix: Matrix) -> None:
        self.origin: tuple[float, ...] = matrix.translation[:]
        self.inverse: Floats | None = None
        linear = matrix.to_3x3()
        self.numbers = (self.origin, *(row[:] for row in linear))  # pyright: ignore
        if linear != _UNTURNED or not np.isfinite(sum(self.origin)):
            array = np.array(self.numbers)
            if not np.isfinite(array).all() or np.linalg.cond(array[1:]) > 1e9:
                raise CatenaryError("The cable's scale is zero, or its transform is not a number")
            self.inverse = np.linalg.inv(array[1:]).T

    def localise_points(self, points: Floats) -> NDArray[np.float32]:
        return self.localise(points - self.origin) if len(points) else np.empty((0, 3), np.float32)

    def localise(self, offsets: Any) -> NDArray[np.float32]:
        """Take (..., 3) offsets from the origin to what Blender stores."""
        if self.inverse is not None:
            offsets = offsets @ self.inverse
        with np.errstate(over="raise"):
            try:
                return np.ascontiguousarray(offsets, np.float32)
            except FloatingPointError:
                raise CatenaryError("The cable is too large for Blender to store") from None
