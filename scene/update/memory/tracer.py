"""Between the points that a cable is drawn with, and the lines that the solver moves."""

from collections.abc import Mapping, Sequence

import numpy as np

from ....solver.arrays import Flags, Floats
from ....solver.general.drapes import drawn, with_tensions
from ....solver.general.strands import Line
from ....solver.lines import at, norm
from ....solver.solution import unit
from ....solver.starts import nets
from ....solver.starts.span import Lie
from ...data import table
from ...models.general.problem import GeneralProblem
from .played import Played
from .readings import Reading

# Those of a span in open air, where fewer are drawn. With these a swing has its period to 0.2%.
LEAST_SEGMENTS = 32
# A drawn segment counts as at least this share of an even one.
SHORTEST = 0.02
# What the nodes' rest differs by from the exact one fades, as they move by so many times that.
FADING = 20
# In its length: by how much its shape has changed when its points are drawn evenly.
SPREADING = 0.3
# The most of that way that they go in one frame.
MOST_SPREADING = 0.1


class Tracer:
    """A draped cable is drawn at its own nodes. One with an exact rest gets nodes along that."""

    def __init__(self, rest: Played, segments: int) -> None:
        self._rest, self._segments, problem = rest, segments, rest.problem
        self.is_exact = not isinstance(problem, GeneralProblem)
        self._travel = self._spread = np.zeros(problem.rows)
        self._first, self._offset = rest.drawing.lines[0], 0 * rest.drawing.lines[0]
        if isinstance(problem, GeneralProblem):
            self.lines = [lie.line for lie in problem.result().rest.lies]
            """Its rest, for the solver."""
        else:
            self.lines = self._sampled()

    def align(self, lines: Sequence[Line], reading: Reading, is_held: Flags) -> None:
        """Draw these lines as its rest, which is a little way from that of their segments."""
        self._first = self._drawn(lines, reading, is_held)[..., :3]
        self._offset = self._rest.drawing.lines[0] - self._first

    def trace(
        self, lines: Sequence[Line], reading: Reading, is_held: Flags, breaks: Mapping[int, float]
    ) -> tuple[Floats, Floats]:
        """Return the next frame's points and tensions. Second halves are the last lines."""
        whole, rows = list(lines[: len(is_held)]), list(breaks)
        halves = list(zip(rows, lines[len(is_held) :], strict=True))
        for row, second in halves:
            tension = np.append(lines[row].tension, second.tension)
            whole[row] = Line(
                np.vstack((lines[row].points, second.points[1:])), 0 * tension, tension
            )
        found = self._drawn(whole, reading, is_held)
        points = found[..., :3].copy()
        self._travel = np.maximum(self._travel, norm(points - self._first).max(axis=1))
        fading = FADING * norm(self._offset).max(axis=1) + 1e-30
        points += np.exp(-((self._travel / fading) ** 2))[:, None, None] * self._offset
        for row, second in halves:
            tip = self._point_at(row, len(lines[row].shares), len(whole[row].shares))
            points[row, tip] = lines[row].points[-1]
            points[row, tip + 1 : tip + 3] = second.points[0]
        # Distances from its ends stay the same if it is only carried about.
        now, then = (
            norm(each[:, :, None] - each[:, None, [0, -1]]) for each in (points, self._first)
        )
        bent = abs(now - then).max(axis=(1, 2)) / self._rest.drawing.readouts.length
        spread = (bent / SPREADING).clip(self._spread, np.minimum(self._spread + MOST_SPREADING, 1))
        spread[rows] = self._spread[rows]  # Or the break would move from point to point.
        self._spread = spread
        return points, found[..., 3].clip(0)

    def _point_at(self, row: int, node: int, count: int) -> int:
        """The drawn point that is nearest to a node, with room for a double point after it."""
        if self.is_exact:
            found = int(abs(self._nodes()[row] - node).argmin())
        else:  # A lead comes first.
            found = 1 + round(node * (self._segments - 2) / count)
        return min(max(found, 1), self._segments - 3)

    def _nodes(self) -> Floats:
        """The node that each point is drawn at. As it moves, they spread out from its old bends."""
        return self._crowded + self._spread[:, None] * (self._even - self._crowded)

    def _drawn(self, lines: Sequence[Line], reading: Reading, is_held: Flags) -> Floats:
        """(strands, points, 4), with the tensions last."""
        if self.is_exact:
            pairs = zip(self._nodes(), map(with_tensions, lines), strict=True)
            return np.array(
                [at(nodes, np.arange(len(each), dtype=float), each) for nodes, each in pairs]
            )
        (anchors, exits), problem = reading.exits, reading.problem
        assert isinstance(problem, GeneralProblem)
        if (loose := problem.leads() * ~is_held).any():  # A plug that is let go keeps its length.
            outward = unit(np.array([own.points[[0, -1]] - own.points[[1, -2]] for own in lines]))
            anchors = np.where(loose[..., None] > 0, exits + loose[..., None] * outward, anchors)
            is_held = is_held | (loose > 0)
        given = zip(lines, anchors, exits, is_held, reading.strands.radius, strict=True)
        return np.array(
            [
                drawn(Lie(line, exits, anchors, 0), held, radius, self._segments)
                for line, anchors, exits, held, radius in given
            ]
        )

    def _sampled(self) -> list[Line]:
        """Its nodes are the points that are drawn, with more between those that are far apart."""
        segments, solved, problem = self._segments, self._rest.spans, self._rest.problem
        even = np.linspace(0, 1, segments + 1)
        shown = np.broadcast_to(solved.places(segments), (problem.rows, segments + 1))
        if np.diff(shown).min() < SHORTEST / segments:
            shown = shown + SHORTEST * (even - shown)
        if problem.is_tied:
            nodes = np.tile(even * nets.segments_for(problem.rows, segments + 2), (problem.rows, 1))
        else:
            cuts = np.ceil(np.diff(shown) * max(segments, LEAST_SEGMENTS) - 0.25).clip(1)
            nodes = np.pad(cuts.cumsum(axis=1), ((0, 0), (1, 0)))
        # Rows that have fewer nodes end on their last one again and again.
        numbers, counts = np.arange(nodes.max() + 1), nodes[:, -1].astype(int).tolist()
        places = np.array([np.interp(numbers, *each) for each in zip(nodes, shown, strict=True)])
        tension = np.nan_to_num(solved.tension_on((places[:, 1:] + places[:, :-1]) / 2), posinf=0)
        points = solved.points_on(places)
        if problem.is_tied:  # A bundle is drawn round each knot, but swings from the knot itself.
            spread = table.ends_of(problem.bundled(problem.given.table))
            start, end = (spread - problem.ends).swapaxes(0, 1)[:, :, None]
            points = points - start - places[..., None] * (end - start)
        self._crowded = self._even = nodes
        if not (problem.is_tied or problem.given.around.loads):  # A weight keeps its point.
            rows = zip(places, counts, strict=True)
            self._even = np.array(
                [np.interp(even, own[: n + 1], numbers[: n + 1]) for own, n in rows]
            )
        return [
            Line(points[row, : n + 1], np.diff(places[row, : n + 1]), tension[row, :n])
            for row, n in enumerate(counts)
        ]
