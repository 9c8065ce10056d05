"""Where spans stand: their ends, and the plane in which each hangs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import LARGEST, Flags, Floats, Indices, as_floats, span_error
from ..errors import CatenaryError

# Ends this close to one plumb line, as a share of the chord, differ by rounding alone.
PLUMB = 1e-12


@dataclass(frozen=True)
class Chords:
    """The chords of a batch. Vectors are (axes, spans), so numpy's inner loop runs along spans."""

    start: Floats
    end: Floats
    up: Floats
    """Against gravity, of unit length. One column if all spans share it."""
    across: Floats
    """The horizontal part of end - start."""
    run: Floats
    rise: Floats
    length: Floats

    @classmethod
    def between(cls, start: Floats, end: Floats, up: Floats) -> "Chords":
        """Measure the chords from each start to each end."""
        across = end - start
        rise = dot(across, up)
        across -= rise * up
        run_squared = dot(across, across)
        length = np.sqrt(run_squared + rise * rise)
        return cls(start, end, up, across, np.sqrt(run_squared), rise, length)

    @property
    def plumb(self) -> Flags:
        return self.run <= PLUMB * self.length

    @property
    def lower_height(self) -> Floats:
        return np.minimum(dot(self.start, self.up), dot(self.end, self.up))

    def take(self, rows: Indices) -> "Chords":
        """Return the chords of some spans."""
        up = self.up if self.up.shape[1] == 1 else self.up[:, rows]
        start, end, across = self.start[:, rows], self.end[:, rows], self.across[:, rows]
        return Chords(start, end, up, across, self.run[rows], self.rise[rows], self.length[rows])


def dot(a: Floats, b: Floats) -> Floats:
    """Return the dot products of (axes, spans) vectors."""
    return np.add.reduce(a * b)


def read_chords(
    start: ArrayLike, end: ArrayLike, gravity: ArrayLike | None, value_shape: tuple[int, ...]
) -> tuple[Chords, tuple[int, ...]]:
    """Check and broadcast a caller's arguments. Also return the shape of the batch."""
    start, end = as_floats("start", start), as_floats("end", end)
    if start.shape[-1:] not in ((2,), (3,)) or start.shape[-1:] != end.shape[-1:]:
        raise CatenaryError(
            "start and end must both be points of 2 or both of 3 coordinates, "
            f"not arrays of shape {start.shape} and {end.shape}"
        )
    gravity = _read_gravity(gravity, start.shape[-1])
    shapes = (start.shape[:-1], end.shape[:-1], gravity.shape[:-1], value_shape)
    try:
        shape = np.broadcast_shapes(*shapes)
    except ValueError:
        raise CatenaryError(
            f"start, end, gravity and the shape input do not broadcast: their batches are {shapes}"
        ) from None

    start, end = _columns("start", start, shape), _columns("end", end, shape)
    down = _columns("gravity", gravity, shape if gravity.ndim > 1 else ())
    strength = np.abs(down).max(axis=0)
    if not strength.all():
        raise span_error(int(strength.argmin()), shape, "gravity is zero, so nothing hangs")
    down /= strength
    return Chords.between(start, end, 0.0 - down / np.sqrt(dot(down, down))), shape


def _read_gravity(gravity: ArrayLike | None, axes: int) -> Floats:
    gravity = as_floats("gravity", (0.0, 0.0, -1.0) if gravity is None else gravity)
    if axes == 2 and gravity.shape[-1:] == (3,) and not gravity[..., 1].any():
        return gravity[..., ::2]  # 2D is the front view, in which y stands for z.
    if gravity.shape[-1:] != (axes,):
        raise CatenaryError(f"gravity must have {axes} coordinates, like the anchors")
    return gravity


def _columns(name: str, vectors: Floats, shape: tuple[int, ...]) -> Floats:
    """Check vectors, and return a copy of them as (axes, spans).

    It must be a copy: results are worked out on demand, and the caller may reuse its arrays.
    """
    axes = vectors.shape[-1]
    if vectors.shape[:-1] != shape:
        vectors = np.broadcast_to(vectors, (*shape, axes))
    columns = vectors.reshape(-1, axes).T.copy()
    if not np.abs(columns).max(initial=0) <= LARGEST:
        row = int((np.abs(columns) <= LARGEST).all(axis=0).argmin())
        cause = f"{name} must be finite and within {LARGEST:g}, not {columns[:, row].tolist()}"
        raise span_error(row, shape, cause)
    return columns
