"""The solution type for draped spans, and how a solved strand is drawn."""

from functools import cached_property
from typing import Self

import numpy as np

from .. import lines
from ..arrays import Flags, Floats
from ..lines import unit
from ..solution import Solution, interpolate, sags
from ..starts import ends
from ..starts.span import StrandPose
from .strands import StrandLine


def with_tensions(line: StrandLine) -> Floats:
    """Return (points, 4): a line's points, and the tension at each."""
    found = np.column_stack((line.points, np.append(line.tension, line.tension[-1])))
    found[1:-1, 3] = (line.tension[1:] + line.tension[:-1]) / 2
    return found


def drawn(lie: StrandPose, is_held: Flags, radius: float, segments: int) -> Floats:
    """Return (segments + 1, 4): the points and tensions of a strand from anchor to anchor.

    Two of the segments are for the leads from its anchors to its exits. At an end with no lead, the
    next segment is split instead.
    """
    found = with_tensions(lie.line)
    if len(found) + 1 <= segments:
        tips = found[[0, -1]]
        has_lead = (ends.leads(lie.anchors, lie.exits, radius) > 0) & is_held
        inner = np.where(has_lead[:, None], tips, (2 * tips + found[[1, -2]]) / 3)
        # An anchor that has yielded is drawn where it has got to.
        tips[is_held, :3] = (lie.anchors + (tips[:, :3] - lie.exits))[is_held]
        found = np.vstack((tips[0], inner[0], found[1:-1], inner[1], tips[1]))
    return lines.resampled(found, segments)


def gaps_in(points: Floats) -> Flags:
    """Mark the segments of (..., points, 3) lines that span a break.

    A break is stored as a double point, and the gap is the segment before that.
    """
    is_double = (points[..., 1:, :] == points[..., :-1, :]).all(axis=-1)
    found = np.zeros(is_double.shape, bool)
    found[..., :-1] = is_double[..., 1:] > is_double[..., :-1]
    return found


class Drapes(Solution):
    """Solved spans that are polylines, as the general solver gives them."""

    def __init__(
        self,
        points: Floats,
        tensions: Floats,
        down: Floats,
        is_broken: bool = False,
    ) -> None:
        """Take (spans, nodes, 3) points and (spans, nodes) tensions.

        With `is_broken`, the gaps at breaks do not count towards the length.
        """
        super().__init__(
            points[:, 0], points[:, -1], np.zeros(len(points), np.uint8), (len(points),)
        )
        self._nodes, self._tensions, self._down = points, tensions, down
        self._is_broken = is_broken
        steps = np.linalg.norm(np.diff(points, axis=1, prepend=points[:, :1]), axis=2)
        if is_broken:
            steps[:, 1:] *= ~gaps_in(points)
        self._along = steps.cumsum(axis=1)
        self._places = self._along / self._along[:, -1:]

    @cached_property
    def length(self) -> Floats:
        return self._along[:, -1].copy()

    @cached_property
    def sag(self) -> Floats:
        """The greatest drop below the chord. Beyond an end, that end's height counts."""
        return sags(self._nodes, np.broadcast_to(self._down, self._starts.shape), self.length)

    @cached_property
    def lowest_point(self) -> Floats:
        return self._nodes[np.arange(len(self._nodes)), (self._nodes @ self._down).argmax(axis=1)]

    def tension_on(self, places: Floats) -> Floats:
        return interpolate(places, self._places, self._tensions)

    def places(self, segments: int) -> Floats:
        return self._places if segments == self._places.shape[1] - 1 else super().places(segments)

    def polyline(self, segments: int) -> Floats:
        if segments == self._places.shape[1] - 1:
            return self._nodes
        return np.array([lines.traced(line, segments) for line in self._nodes])

    def bezier(self, segments: int) -> tuple[Floats, Floats, Floats]:
        points = self.polyline(segments)
        return points, *lines.handles(points, -np.reshape(self._down, (-1, 3))[0])

    def take(self, rows: slice) -> Self:
        return type(self)(self._nodes[rows], self._tensions[rows], self._down, self._is_broken)

    def _points(self, fractions: Floats) -> Floats:
        axes = self._nodes.transpose(2, 0, 1)
        return np.stack([interpolate(fractions, self._places, axis) for axis in axes], axis=2)

    def _tangents(self, fractions: Floats) -> Floats:
        numbers = np.arange(self._places.shape[1], dtype=float)
        cells = np.minimum(interpolate(fractions, self._places, numbers), numbers[-2]).astype(int)
        return unit(np.diff(self._nodes, axis=1)[np.arange(len(cells))[:, None], cells])
