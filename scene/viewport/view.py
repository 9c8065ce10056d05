"""Converts between a viewport's pixels and world space."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Region
from mathutils import Matrix

from ...solver.arrays import Flags, Floats
from .window import present

Pixel = Sequence[float] | Floats


class View:
    """A viewport's projection at one moment. `pivot` is the point that it orbits."""

    def __init__(self, view: Matrix, lens: Matrix, size: Pixel, pivot: Sequence[float]) -> None:
        """Multiply the view and projection matrices in float64, as float32 gives poor rays."""
        self.matrix = np.array(lens, np.float64) @ np.array(view, np.float64)
        self.inverse = np.linalg.inv(self.matrix)
        self.forward = -np.array(view, np.float64)[2, :3]
        self.size, self.pivot = np.array(size, np.float64), np.array(pivot, np.float64)

    @classmethod
    def of(cls, region: Region | None) -> "View":
        """Return the view of a 3D viewport's region."""
        region = present(region)
        data, size = present(region.data), (region.width, region.height)
        return cls(data.view_matrix, data.window_matrix, size, data.view_location)

    def project(self, points: Floats) -> Floats:
        """Return the pixels of points, which are infinite for those behind the eye."""
        clip = np.asarray(points) @ self.matrix[:, :3].T + self.matrix[:, 3]
        depth = clip[..., 3:]
        pixels = (clip[..., :2] / np.maximum(depth, 1e-12) + 1) / 2 * self.size
        return np.where(depth > 1e-12, pixels, np.inf)

    def shows(self, points: Floats) -> Flags | np.bool_:
        """Whether each point is on screen."""
        pixels = self.project(points)
        return ((pixels >= 0) & (pixels <= self.size)).all(axis=-1)

    def ray(self, pixel: Pixel) -> tuple[Floats, Floats]:
        """Return a pixel's point on the near clipping plane, and its unit direction."""
        x, y = 2 * np.asarray(pixel) / self.size - 1
        near, far = (self.inverse @ (x, y, z, 1) for z in (-1, 0.9))
        origin, direction = near[:3] / near[3], far[:3] / far[3] - near[:3] / near[3]
        return origin, direction / np.linalg.norm(direction)

    def at_depth_of(self, point: Floats, pixel: Pixel) -> Floats:
        """Return the world position under a pixel that has the same depth as `point`."""
        origin, direction = self.ray(pixel)
        return origin + direction * ((point - origin) @ self.forward / (direction @ self.forward))
