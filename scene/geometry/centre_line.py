"""A centre line as Blender stores it, and the conversion from world to local space."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from mathutils import Matrix
from numpy.typing import NDArray

from ...saved_format import NORMAL, SURFACES
from ...solver import CatenaryError
from ...solver.arrays import Floats, Indices
from ...solver.lines import norm, unit


class CentreLine(NamedTuple):
    """The points and attributes to write into a cable's mesh or curve."""

    lines: np.ndarray
    """float32 (layers, spans, points, 3) in the cable's space. A curve's layers add its handles."""
    pole_markers: np.ndarray
    """float32 (markers, 3): loose vertices after the lines."""
    point_data: Mapping[str, np.ndarray] = {}
    """Attributes by name, each as (all spans, points or 1), or as vectors."""
    rows: Indices | None = None
    """The indices of the spans in `lines`, for a partial write. The others stay as they are."""
    is_alike: bool = False
    """Whether the topology is known to be unchanged. Attributes that are not given then stay."""


SMALL_ARRAY = 1000  # Elements. Below this, a plain broadcast subtraction is the quicker.
_IDENTITY = Matrix.Identity(3).freeze()


class LocalSpace:
    """An object's local space.

    Spans are solved in float64, and rounded to float32 only once they are near the origin.
    """

    def __init__(self, matrix: Matrix) -> None:
        self.origin: tuple[float, ...] = matrix.translation[:]
        self.inverse: Floats | None = None
        linear = matrix.to_3x3()
        if linear == _IDENTITY and math.isfinite(sum(self.origin)):
            self.numbers = (*self.origin, 1, 0, 0, 0, 1, 0, 0, 0, 1)
            return
        array = np.array(linear, np.float64)
        self.numbers = (*self.origin, *array.flat)
        if not math.isfinite(sum(self.numbers)) or np.linalg.cond(array) > 1e9:
            raise CatenaryError(
                "The cable's scale is zero, or its transform is not a number. Reset its transform"
            )
        self.inverse = np.linalg.inv(array).T.astype(np.float64)

    def check_fits(self, length: float) -> None:
        """Raise if a cable of this length, on anchors within 1e18, would overflow float32."""
        stretch = 1 if self.inverse is None else np.abs(self.inverse).sum()
        if not (length + 1e18 + max(map(abs, self.origin))) * stretch < 1e38:
            raise CatenaryError(
                "The cable is too large for Blender to store, or its scale is zero. "
                "Shorten it, or set its scale to 1"
            )

    def attributes_to_local(self, attributes: Mapping[str, Floats]) -> Mapping[str, Floats]:
        """Transform the normals and distances among a line's attributes to local space."""
        if self.inverse is None:
            return attributes
        found, linear = dict(attributes), np.linalg.inv(self.inverse)
        if (normals := found.get(NORMAL)) is not None:
            found[NORMAL] = unit(normals @ self.inverse) * norm(normals)[..., None]
        for name, gap in (pair for pair in SURFACES.items() if pair[0] in found):
            sizes = norm(normals := found[name] @ linear.T)
            found[name], found[gap] = normals / sizes[..., None], found[gap] / sizes
        return found

    def to_local(self, points: Floats) -> NDArray[np.float32]:
        """Transform (..., count, 3) world points to float32 in local space."""
        if not points.size:
            return np.empty(points.shape, np.float32)
        if self.inverse is not None:
            return ((points - self.origin) @ self.inverse).astype(np.float32)
        if points.size < SMALL_ARRAY:
            return (points - self.origin).astype(np.float32)
        # Row by row, since numpy is slow to repeat over an axis of three.
        rows = (*points.shape[:-2], 3 * points.shape[-2])
        local, origins = np.empty(rows, np.float32), np.array(self.origin * points.shape[-2])
        return np.subtract(points.reshape(rows), origins, out=local).reshape(points.shape)
