"""Finds two rows among points, and the order along each."""

import numpy as np

from .arrays import Floats, Indices
from .errors import CatenaryError

# A row's points may be off its line by this share of the distance between the rows.
MOST_STRAY = 0.25
# Points are on one line if none is further off it than this share of their spacing.
ONE_LINE = 0.1
# Two rows on one line need a gap between them that is so many times any other.
LEAST_GAP = 1.4
# Equal rows are taken unless other ones fit so many times better, in squared distances.
FAVOR_EQUAL = 4
# The lines that are tried go from one row's end to so many points near it, and as many far off.
TRIED = 12

Rows = tuple[Indices, Indices]


def find(points: Floats, rounding: float = 0) -> Rows:
    """Split four or more distinct points into two rows, which may differ in length.

    The first row has point 0, and starts at the end nearer to that. The second runs alongside.
    """
    points = points - points.mean(axis=0)
    rows = _on_one_line(points) or _on_two_lines(points, rounding)
    first, second = (_in_order(points, row) for row in sorted(rows, key=min))
    if 2 * first.tolist().index(0) >= len(first):
        first = first[::-1]
    (a, b), (c, d) = points[first[[0, -1]]], points[second[[0, -1]]]
    norm, along = np.linalg.norm, (b - a) @ (d - c)
    if abs(along) < 0.1 * norm(b - a) * norm(d - c):  # At right angles, near ends go together.
        along = norm(d - a) + norm(c - b) - norm(c - a) - norm(d - b)
    return first, second if along >= 0 else second[::-1]


def _axes(points: Floats) -> Floats:
    """Return the principal axes of points as rows, the longest first."""
    offsets = points - points.mean(axis=0)
    return np.linalg.eigh(offsets.T @ offsets)[1].T[::-1]


def _off_line(points: Floats) -> Floats:
    """Return each point's distance from the line that fits them best."""
    return np.linalg.norm((points - points.mean(axis=0)) @ _axes(points)[1:].T, axis=1)


def _in_order(points: Floats, row: Indices) -> Indices:
    """Sort a row's points along it. In a double row, each column's upper point comes first."""
    axis = _axes(points[row])[0]
    axis = axis * np.sign(axis[np.abs(axis).argmax()])
    return row[np.argsort(points[row] @ (axis - (0, 0, 0.01)), kind="stable")]


def _on_one_line(points: Floats) -> Rows | None:
    """Split points that lie on one line at their widest gap. Return None if they do not."""
    order = np.argsort(along := points @ _axes(points)[0])
    gaps = np.diff(along[order])
    if _off_line(points).max() > ONE_LINE * np.median(gaps):
        return None
    if gaps.max() < LEAST_GAP * np.sort(gaps)[-2]:
        raise CatenaryError(
            f"The {len(points)} ports are all in one row, and two are needed. Select another row"
        )
    return order[: gaps.argmax() + 1], order[gaps.argmax() + 1 :]


def _on_two_lines(points: Floats, rounding: float) -> Rows:
    """Return the split into two rows that two straight lines fit best."""
    count, orders = len(points), _orders(points)
    costs = _residuals(points[orders])[:, :-1] + _residuals(points[orders[:, ::-1]])[:, -2::-1]
    noise = count * (rounding + 1e-6 * np.abs(points).max()) ** 2
    best, last = divmod(int(costs.argmin()), count - 1)
    half = count // 2
    is_equal = costs[:, half - 1] <= FAVOR_EQUAL * costs.min() + noise
    if count == 4 and is_equal.any():
        return _of_four(points)
    if count % 2 == 0 and is_equal.any():
        best, last = costs[:, half - 1].argmin(), half - 1
    first, second = np.split(orders[best], [last + 1])
    apart = np.linalg.norm(points[first, None] - points[second], axis=2).min()
    if max(_off_line(points[row]).max() for row in (first, second)) > MOST_STRAY * apart:
        raise CatenaryError(f"The {count} ports do not lie in two rows. Select two straight rows")
    return first, second


def _orders(points: Floats) -> Indices:
    """Return candidate orders with one row first: along each axis, and by distance from lines."""
    offsets = points - points[np.linalg.norm(points, axis=1).argmax()]  # That is a row's end.
    reach = np.linalg.norm(offsets, axis=1)
    others = np.argsort(reach)[1:]
    others = np.union1d(others[:TRIED], others[-TRIED:])
    ways = offsets[others] / reach[others, None]
    off_line = np.linalg.norm(np.cross(ways[:, None], offsets), axis=2)
    return np.argsort([*(points @ _axes(points).T).T, *(off_line + 1e-3 * reach)], axis=1)


def _residuals(points: Floats) -> Floats:
    """Return the squared error of the best line through each prefix of (orders, n, 3) points."""
    sums, counts = points.cumsum(axis=1), np.arange(1, points.shape[1] + 1)[:, None, None]
    moments = (points[..., None] * points[..., None, :]).cumsum(axis=1)
    scatter = moments - sums[..., None] * sums[..., None, :] / counts
    return np.linalg.eigvalsh(scatter)[..., :2].sum(axis=-1).clip(0)


def _of_four(points: Floats) -> Rows:
    """Split four points into the two shortest rows, and prefer level ones."""
    splits = np.array([[(0, 1), (2, 3)], [(0, 2), (1, 3)], [(0, 3), (1, 2)]])
    ways = points[splits[..., 1]] - points[splits[..., 0]]
    costs = np.linalg.norm(ways, axis=2) + 100 * np.abs(ways[..., 2])
    first, second = splits[costs.sum(axis=1).argmin()]
    return first, second
