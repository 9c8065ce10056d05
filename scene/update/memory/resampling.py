"""Converts between the points that a moving cable is drawn with, and the solver's lines."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ....solver.arrays import Flags, Floats
from ....solver.general.drapes import Drapes, drawn, with_tensions
from ....solver.general.strands import StrandLine, Strands
from ....solver.lines import at, norm, unit
from ....solver.starts import nets
from ....solver.starts.span import StrandPose
from ...data import table
from ...models import swaying
from ...models.general.problem import GeneralProblem
from ...models.general.strands import load_axes
from ...models.solution import CableSolution
from .played import MovingProblem, Played
from .readings import Reading

# The fewest segments that a span in open air is solved with. They give a swing's period to 0.2%.
LEAST_SEGMENTS = 32
# As a share of an even segment: the shortest that the solver gets.
SHORTEST = 0.02
# The offset from the nodes' rest to the exact one fades as they move by this many times its size.
FADING = 20
# As a share of its length: the change of shape at which the points are drawn evenly spaced.
SPREADING = 0.3
# The largest share of the way to even spacing that the points go in one frame.
MOST_SPREADING = 0.1


class LineState(NamedTuple):
    """A moving cable as the solver has left it, which is all that drawing it takes."""

    lines: Sequence[StrandLine]
    """One for each strand, followed by the second half of each strand that has broken."""
    is_held: Flags
    """(strands, 2): whether an anchor holds each end."""
    breaks: Mapping[int, float]
    """For each strand that has broken, the share of its length that is before the break."""
    growth: Floats
    """Each strand's length, as a multiple of its length at rest."""
    strands: Strands
    tip_tension: Floats
    """The tension in each strand's last segment."""
    places: Floats
    """Each weight's place along its strand, from 0 to 1."""
    room: Floats
    """Each weight's `Bodies.room`, which falls from 1 to 0 as it nears the ground."""


class Resampler:
    """Makes the solver's lines from a cable's rest, and draws it from them on each frame.

    A draped cable is drawn at the solver's own nodes. One with an exact rest gets nodes along that.
    """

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

    def align(self, lines: Sequence[StrandLine], reading: Reading, is_held: Flags) -> None:
        """Note the offset from these settled lines to the exact rest, so waking makes no jump."""
        self._first = self._drawn(lines, reading, is_held)[..., :3]
        self._offset = self._rest.drawing.lines[0] - self._first

    def draw(self, state: LineState, reading: Reading, notes: dict[str, object]) -> Played:
        """Return the next frame's shape, with `notes` added to the figures in its record."""
        problem, given = reading.problem, reading.problem.given
        points, tension = self._trace(state.lines, reading, state.is_held, state.breaks)
        spans = Drapes(points, tension, -table.up_of(given.gravity), bool(state.breaks))
        if given.swaying:
            holds = swaying.holds(points, self._rest.problem.room, given)
            spans.sway_holds = spans.places(given.swaying), holds
        places = state.places[:: problem.lines].tolist()
        weights = [
            (w.span * problem.lines, at) for w, at in zip(given.around.loads, places, strict=False)
        ]
        if isinstance(problem, GeneralProblem):
            notes = problem.notes() | notes
        if weights:
            axes = _load_axes(state, reading, weights, points)
            notes = notes | {"axes": axes.reshape(-1).tolist()}
        markers = problem.markers_at(points[:, [0, -1]])
        solution = CableSolution(MovingProblem(given, markers, weights, notes))
        solution.spans = spans
        played = Played(solution, solution.draw(reading.output, reading.segments))
        if (lengths := self._rest.lengths) is not None:
            played.lengths = lengths * state.growth
        return played

    def _trace(
        self,
        lines: Sequence[StrandLine],
        reading: Reading,
        is_held: Flags,
        breaks: Mapping[int, float],
    ) -> tuple[Floats, Floats]:
        """Return the next frame's points and tensions. A break is drawn as a double point."""
        whole, rows = list(lines[: len(is_held)]), list(breaks)
        halves = list(zip(rows, lines[len(is_held) :], strict=True))
        for row, second in halves:
            tension = np.append(lines[row].tension, second.tension)
            whole[row] = StrandLine(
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
        """Return the drawn point nearest to a node, leaving room for a double point."""
        if self.is_exact:
            found = int(abs(self._nodes()[row] - node).argmin())
        else:  # A lead comes first.
            found = 1 + round(node * (self._segments - 2) / count)
        return min(max(found, 1), self._segments - 3)

    def _nodes(self) -> Floats:
        """Return the fractional node at which each point is drawn.

        Points start crowded at the rest's bends, and spread out evenly as the shape changes.
        """
        return self._crowded + self._spread[:, None] * (self._even - self._crowded)

    def _drawn(self, lines: Sequence[StrandLine], reading: Reading, is_held: Flags) -> Floats:
        """Return the drawn points as (strands, points, 4), with the tension last."""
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
                drawn(StrandPose(line, exits, anchors, 0), held, radius, self._segments)
                for line, anchors, exits, held, radius in given
            ]
        )

    def _sampled(self) -> list[StrandLine]:
        """Return lines along an exact rest: the drawn points, with more in wide gaps."""
        segments, solved, problem = self._segments, self._rest.spans, self._rest.problem
        even = np.linspace(0, 1, segments + 1)
        shown = np.broadcast_to(solved.places(segments), (problem.rows, segments + 1))
        if np.diff(shown).min() < SHORTEST / segments:
            shown = shown + SHORTEST * (even - shown)
        if problem.is_network:
            nodes = np.tile(even * nets.segments_for(problem.rows, segments + 2), (problem.rows, 1))
        else:
            cuts = np.ceil(np.diff(shown) * max(segments, LEAST_SEGMENTS) - 0.25).clip(1)
            nodes = np.pad(cuts.cumsum(axis=1), ((0, 0), (1, 0)))
        # Rows that have fewer nodes end on their last one again and again.
        numbers, counts = np.arange(nodes.max() + 1), nodes[:, -1].astype(int).tolist()
        places = np.array([np.interp(numbers, *each) for each in zip(nodes, shown, strict=True)])
        tension = np.nan_to_num(solved.tension_on((places[:, 1:] + places[:, :-1]) / 2), posinf=0)
        points = solved.points_on(places)
        if (
            problem.is_network
        ):  # A bundle is drawn round each knot, but swings from the knot itself.
            spread = table.ends_of(problem.bundled(problem.given.table))
            start, end = (spread - problem.ends).swapaxes(0, 1)[:, :, None]
            points = points - start - places[..., None] * (end - start)
        self._crowded = self._even = nodes
        if not (problem.is_network or problem.given.around.loads):  # A weight keeps its point.
            rows = zip(places, counts, strict=True)
            self._even = np.array(
                [np.interp(even, own[: n + 1], numbers[: n + 1]) for own, n in rows]
            )
        return [
            StrandLine(points[row, : n + 1], np.diff(places[row, : n + 1]), tension[row, :n])
            for row, n in enumerate(counts)
        ]


def _load_axes(
    state: LineState, reading: Reading, weights: list[tuple[int, float]], points: Floats
) -> Floats:
    """Return the Z and Y axes of each weight's model. A Z of zero leaves the model plumb.

    On the tip of a limp free end it hangs along the cable, until it nears the ground or falls.
    """
    problem, strands = reading.problem, state.strands
    pulls, is_free = np.zeros((len(weights), 3)), problem.free_ends()
    for number, (row, place) in enumerate(weights):
        if is_free[row] and place > 1 - 1e-6 and not problem.given.bending_length:
            load = number * problem.lines
            tautness = np.clip(2 * state.tip_tension[row] / (strands.loads[load, 2] + 1e-300), 0, 1)
            share, way = tautness * state.room[load], unit(points[row, -2] - points[row, -1])
            pulls[number] = share * way + (1 - share) * strands.up[row]
    return np.hstack((pulls, load_axes(problem)))
