"""Between a viewport's pixels and the world."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...solver.arrays import Floats

Pixel = Sequence[float] | Floats


class View:
    def __init__(self, view: Any, lens: Any, size: Pixel, pivot: Any = (0, 0, 0)) -> None:
        """The two matrices are multiplied here, since their product in float32 aims badly."""
        self.matrix = np.array(lens, np.float64) @ np.array(view, np.float64)
        self.inverse = np.linalg.inv(self.matrix)
        self.forward = -np.array(view, np.float64)[2, :3]
        self.size, self.pivot = np.array(size, np.float64), np.array(pivot, np.float64)

    @classmethod
    def of(cls, region: Any) -> "View":
        data, size = region.data, (region.width, region.height)
        return cls(data.view_matrix, data.window_matrix, size, data.view_location)

    def project(self, points: Any) -> Floats:
        """Pixels, which are infinite for what is behind the eye."""
        clip = np.asarray(points) @ self.matrix[:, :3].T + self.matrix[:, 3]
        depth = clip[..., 3:]
        pixels = (clip[..., :2] / np.maximum(depth, 1e-12) + 1) / 2 * self.size
        return np.where(depth > 1e-12, pixels, np.inf)

    def shows(self, points: Any) -> Any:
        pixels = self.project(points)
        return ((pixels >= 0) & (pixels <= self.size)).all(axis=-1)

    def ray(self, pixel: Pixel) -> tuple[Floats, Floats]:
        """A point on the near clipping plane, and a unit direction."""
        x, y = 2 * np.asarray(pixel) / self.size - 1
        near, far = (self.inverse @ (x, y, z, 1) for z in (-1, 0.9))
        origin, direction = near[:3] / near[3], far[:3] / far[3] - near[:3] / near[3]
        return origin, direction / np.linalg.norm(direction)

    def at_depth_of(self, point: Any, pixel: Pixel) -> Floats:
        origin, direction = self.ray(pixel)
        return origin + direction * ((point - origin) @ self.forward / (direction @ self.forward))
