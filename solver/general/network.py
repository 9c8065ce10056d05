"""The discretisation: strands as numbered nodes and segments."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Indices, summed
from ..errors import CatenaryError
from .strands import StrandLine, Strands, Ties

# The limit on segments × sliding places. The feed matrix is dense, so this bounds its memory.
MOST_SLIDING = 2_000_000


class Network:
    """The numbering of nodes and segments, which stays the same from step to step.

    A state is an array of (nodes + feeds + 1, 3). After the nodes comes a row for each eyelet,
    where the cable slides. Its first number is the feed: the length that has passed through. The
    last row's first number is the fraction of this step's motion that the obstacles have made.
    """

    def __init__(self, lines: Sequence[StrandLine], ties: Ties, loads: Floats) -> None:
        counts = np.array([len(line.shares) for line in lines])
        self.ties, self.firsts = ties, np.append(0, counts.cumsum())
        """Each strand's first segment, and then the count of all segments."""
        self.rows = np.arange(len(lines)).repeat(counts)
        """The strand that each segment is part of."""
        self.shares = np.concatenate([line.shares for line in lines])
        sums = np.append(0, self.shares.cumsum())
        self.places = np.column_stack((sums[:-1], sums[1:])) - sums[self.firsts[self.rows], None]
        """(segments, 2): how far along its strand each starts and ends, from 0 to 1."""

        starts = np.arange(len(self.rows)) + self.rows
        self.end_segments = np.column_stack((self.firsts[:-1], self.firsts[1:] - 1)).reshape(-1)
        tips = starts[self.end_segments] + np.arange(ties.knots.size) % 2
        _, first, knots = np.unique(ties.knots.reshape(-1), return_index=True, return_inverse=True)
        names = np.arange(len(starts) + len(lines))
        names[tips] = tips[first][knots]
        self._own, self._chain = np.unique(names, return_inverse=True)
        self.count = len(self._own)
        self.segments: Indices = self._chain[np.column_stack((starts, starts + 1))]
        self.first, self.second = self.segments.T.copy()
        self.end_nodes: Indices = self._chain[tips]
        self._spread = (3 * self.segments.T[..., None] + np.arange(3)).reshape(2, -1)

        self._rolling = np.rint(self._positions(loads[ties.rolls])).astype(int)
        self.eyelets, self.feeding = self._feeding(loads[ties.rolls, 0].astype(int))
        """The nodes where the cable slides, and (segments, feeds): the length gained per feed."""

    def state_of(self, lines: Sequence[StrandLine]) -> Floats:
        """Return the state in which the strands lie along some lines."""
        points = self.of_points([line.points for line in lines])
        return np.vstack((points, np.zeros((len(self.eyelets) + 1, 3))))

    def of_points(self, values: Sequence[Floats]) -> Floats:
        """Return a value for each node, from those at each strand's points."""
        return np.concatenate(values)[self._own]

    def points_of(self, state: Floats) -> list[Floats]:
        """Return each strand's points."""
        return np.split(state[self._chain], (self.firsts + np.arange(len(self.firsts)))[1:-1])

    def lengths(self, strands: Strands, state: Floats) -> Floats:
        """Return each segment's length without stretch."""
        return strands.length[self.rows] * self.shares + self.fed(state)

    def fed(self, state: Floats) -> Floats | float:
        """Return the length that each segment has gained by sliding."""
        return self.feeding @ state[self.count : -1, 0] if len(self.eyelets) else 0

    def segment_vectors(self, state: Floats) -> Floats:
        """Return each segment as a vector."""
        return state.take(self.second, 0) - state.take(self.first, 0)

    def at_nodes(self, values: Floats) -> Floats:
        """Sum half of each segment's value at each of its nodes."""
        return summed(self.segments.reshape(-1), (values / 2).repeat(2), self.count)

    def most_at_nodes(self, values: Floats) -> Floats:
        """Return, for each node, the greatest value of its segments."""
        found = np.full(self.count, -np.inf)
        np.maximum.at(found, self.segments, values[:, None])
        return found

    def spread(self, vectors: Floats, first_sign: int) -> Floats:
        """Add each segment's vector to its second node, and with a sign to its first."""
        flat, size = vectors.reshape(-1), 3 * self.count
        first, second = (summed(each, flat, size) for each in self._spread)
        return (second + first_sign * first).reshape(-1, 3)

    def hung(self, loads: Floats) -> Floats:
        """Return the point load at each node. A load between two nodes is shared by them."""
        positions = self._positions(loads)
        positions[self.ties.rolls] = self._rolling
        before = np.minimum(positions.astype(int), len(self._chain) - 2)
        later = (positions - before) * loads[:, 2]
        nodes = self._chain[np.concatenate((before, before + 1))]
        return summed(nodes, np.concatenate((loads[:, 2] - later, later)), self.count)

    def nearest_nodes(self, loads: Floats) -> Indices:
        """Return the node that is nearest to each load."""
        positions = np.rint(self._positions(loads)).astype(int)
        positions[self.ties.rolls] = self._rolling
        return self._chain[positions]

    def rolled(self, loads: Floats, lengths: Floats) -> Floats:
        """Return each load's place along its strand, after those that roll have done so."""
        places, rows = loads[:, 1].copy(), loads[self.ties.rolls, 0].astype(int)
        sums = np.append(0, lengths.cumsum())
        start, end = sums[self.firsts[rows]], sums[self.firsts[rows + 1]]
        places[self.ties.rolls] = (sums[self._rolling - rows] - start) / (end - start)
        return places

    def _positions(self, loads: Floats) -> Floats:
        """Return each load's position as a fractional index into the points of all strands."""
        rows = loads[:, 0].astype(int)
        segments = np.searchsorted(2 * self.rows + self.places[:, 0], 2 * rows + loads[:, 1] + 1e-9)
        segments = np.maximum(segments - 1, self.firsts[rows])
        within = (loads[:, 1] - self.places[segments, 0]) / self.shares[segments]
        return segments + rows + within.clip(0, 1)

    def _feeding(self, rolling_rows: Indices) -> tuple[Indices, Floats]:
        """Return the eyelets' nodes, and the matrix from feeds to changes of segment length.

        A feed takes length evenly from the part on one side of an eyelet, and gives it to the
        other.
        """
        after = self._rolling - rolling_rows
        after = np.unique(after[~np.isin(after, self.firsts)])
        sides = np.vstack((self.end_segments[self.ties.slides], after[:, None] + (-1, 0)))
        if len(sides) * len(self.rows) > MOST_SLIDING:
            raise CatenaryError(
                f"It slides in {len(sides):,} places, and with so many Segments the limit is "
                f"{MOST_SLIDING // len(self.rows):,}. Use fewer Segments"
            )
        parts = np.isin(np.arange(len(self.rows)), np.append(self.firsts, after)).cumsum() - 1
        within = self.shares / summed(parts, self.shares)[parts]
        giving, taking = (parts[:, None] == parts[each] for each in sides.T)
        eyelets = np.append(self.end_nodes[self.ties.slides[:, 0]], self.first[after])
        return eyelets, within[:, None] * (1.0 * taking - giving)
