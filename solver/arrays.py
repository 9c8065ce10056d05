"""Array types, and the checks that turn a caller's input into them."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import CatenaryError

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]
Statuses = NDArray[np.uint8]

# The greatest size of an input. Up to it, no product in the solver overflows.
LARGEST = 1e30
# The least positive size of an input. Down to it, none underflows.
SMALLEST = 1e-30
# The limit on points from one call. So many take 1.2 GB.
MAX_POINTS = 50_000_000


def summed(numbers: Indices, values: np.ndarray, count: int = 0) -> Floats:
    """Sum the values by their index in `numbers`, into an array at least `count` long."""
    return np.asarray(np.bincount(numbers, values, count), np.float64)


def as_floats(name: str, value: object) -> Floats:
    """Return a value as float64, or raise if it is not made of numbers."""
    try:
        array = np.asarray(value)
        if array.dtype.kind in "fiuO":
            return array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError):
        pass
    raise CatenaryError(f"{name} must be a number or an array of numbers")


def as_positive(name: str, value: ArrayLike, shape: tuple[int, ...]) -> Floats:
    """Return one positive number for each span of a batch, flattened."""
    array = as_floats(name, value)
    try:
        array = np.broadcast_to(array, shape).reshape(-1)
    except ValueError:
        raise CatenaryError(f"{name} of shape {array.shape} does not fit spans {shape}") from None
    bad = ~((array > 0) & (array <= LARGEST))
    if bad.any():
        row = int(bad.argmax())
        raise span_error(row, shape, f"{name} must be positive and finite, not {array[row]:g}")
    return array


def span_error(row: int, shape: tuple[int, ...], cause: str) -> CatenaryError:
    """Make an error that names a span by its index in the batch."""
    index = tuple(int(i) for i in np.unravel_index(row, shape or (1,)))
    return CatenaryError(f"span {index[0] if len(index) == 1 else index}: {cause}")


def check_size(points: float) -> None:
    """Raise if a sampling would have more than `MAX_POINTS`."""
    if points > MAX_POINTS:
        raise CatenaryError(f"that takes {points:.3g} points, and the limit is {MAX_POINTS:,}")
