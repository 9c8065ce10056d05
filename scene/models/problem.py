"""The base class of every solver's problem, and the drawing that is made of a solution."""

import copy
import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from bpy.types import Object

from ...saved_format import EDGE, ORDER, RADIUS_SCALE, RUN, RUN_ORDER, SLOT
from ...solver.arrays import Flags, Floats, Indices
from ...solver.runs import runs_of
from ...solver.solution import Solution
from ..data import mesh_arrays, modes, table
from ..data.context import EvalContext
from ..data.record import Readouts
from ..sources import joints
from ..sources.span_set import SpanSet
from .description import Description


class Drawing(NamedTuple):
    """A solution sampled at a number of segments, in world space, with a row for each strand."""

    lines: Floats
    """(layers, rows, points, 3). A curve has two more layers, for its handles."""
    readouts: Readouts
    attributes: Mapping[str, Floats] = {}
    """The centre line's attributes by name, each as (rows, points or 1)."""
    details: Mapping[str, Floats] = {}
    """Arrays that are not written to the line, such as the end tensions for `Model.annotate`."""
    solution: Callable[[], Solution] | None = None
    """Returns the unsampled solution, for results that must not depend on the segments."""

    def take(self, rows: slice) -> "Drawing":
        """Return the drawing of some rows alone."""
        attributes = {name: each[rows] for name, each in self.attributes.items()}
        details = {name: each[rows] for name, each in self.details.items()}
        return Drawing(self.lines[:, rows], self.readouts.take(rows), attributes, details)


class Problem:
    """A description made ready for one solver. Making one solves nothing.

    A subclass gives `solve`, and a `key` for whatever it reads beyond the spans.
    """

    floor = -math.inf
    """The height at which the centre line comes to lie."""
    reach: Floats | None = None
    """(2, 3): the corners of a box that the cable cannot leave, or None if it does not collide."""

    def __init__(self, given: Description) -> None:
        self.given = given

    @classmethod
    def read(cls, given: Description, settings: Any, context: EvalContext) -> Self:
        """Make the problem, with whatever else its solver needs of the cable and the scene."""
        return cls(given)

    def is_separable(self) -> bool:
        """Return whether strands are independent, so that the changed ones can be solved alone."""
        return False

    def key(self) -> bytes:
        """Return the subclass's share of the digest: its inputs beyond the spans and gravity."""
        return b""

    def batch_key(self) -> Hashable:
        """Return a value that is equal for problems of this class that can be solved together."""
        return id(self)

    @classmethod
    def solve(cls, problems: Sequence[Self]) -> Solution:
        """Solve several problems as one batch, with a row for each of their strands in order."""
        raise NotImplementedError

    @classmethod
    def describe(cls, solution: Solution, drawing: Drawing, segments: int) -> Drawing:
        """Return a drawing with the attributes and details that this solver provides."""
        return drawing

    def progress(self) -> Iterator[float]:
        """Do slow work ahead of `solve` in small steps, and yield the fraction that is done."""
        return iter(())

    def sketch(self, segments: int) -> Drawing | None:
        """Return a polyline computed without numpy's overhead, or None if there is no such way.

        It is quicker than `solve` for a few spans.
        """
        return None

    def figures(self, drawing: Drawing) -> dict[str, object]:
        """Return the results that the panel and the look need. Raise if the drawing is unusable.

        The figure of each weight is the vertex that it hangs at, counted over all lines.
        """
        if not (places := self.places_of_weights()):
            return {}
        numbers = np.arange(count := drawing.lines.shape[2])
        along = drawing.details.get("places", np.tile(numbers / (count - 1), (self.rows, 1)))
        return {
            "weights": [r * count + float(np.interp(at, along[r], numbers)) for r, at in places]
        }

    def places_of_weights(self) -> Sequence[tuple[int, float]]:
        """Return each weight's first strand and its place along that, as last solved."""
        return [(load.span * self.lines, load.place) for load in self.given.around.loads]

    def room(self, points: Floats) -> Floats:
        """Return how far each of (strands, points, 3) may move before it touches an obstacle."""
        return np.full(points.shape[:2], np.inf)

    def keep(self, cable: Object) -> None:
        """Store on the cable what later solves start from. Call it after an edit only."""

    def support_state(self) -> Sequence[Floats | float]:
        """Return numbers that change with the floor, the obstacles and the layout.

        By these a bake is found to be out of date.
        """
        return (self.floor,)

    def can_move(self) -> bool:
        """Return whether `moved` equals a new reading, provided that only anchors have moved."""
        spans, around = self.given.spans, self.given.around
        is_fixed = spans.following is None and spans.lengths is None and not any(around.lift)
        return is_fixed and spans.is_movable

    def moved(self, spans: SpanSet) -> Self:
        """Return the same problem with the ends of other spans."""
        columns = table.with_ends(self.given.table.copy(), spans.starts, spans.ends)
        found = type(self)(Description(spans, columns, *self.given[2:]))
        found.conditions = self.conditions
        return found

    def start_from(self, earlier: "Problem") -> None:
        """Take a warm start from the cable's last problem. It must not change the solution."""

    def refresh_from(self, later: Self) -> None:
        """Copy what does not affect the solution, such as a notice, from a later reading."""
        self.given = later.given

    def only(self, span: int, column: Floats) -> Self:
        """Return the problem of one span without its bundle, with `column` as its table."""
        spans = self.given.spans._replace(
            radius_scale=None, slides=None, following=None, slots=None
        )
        part = copy.copy(self)
        for name in ("cut", "strands", "radii", "radius_scale", "conditions", "digest"):
            vars(part).pop(name, None)
        part.given = self.given._replace(spans=spans, table=column, bundle=None)
        return part

    def measures(self) -> modes.Measures:
        """Return each span's chord, length, sag and so on, from which each mode's value follows."""
        return modes.measures_of(table.solve(self.given.table, self.given.gravity))

    def free_ends(self) -> Flags:
        """Flag the strands whose end hangs free: those at whose end no other strand starts.

        On a closed loop it is the last strand.
        """
        if not self.given.around.free_end:
            return np.zeros(self.rows, bool)
        ends = (np.ascontiguousarray(self.cut[rows].T + 0.0) for rows in (table.END, table.START))
        own, others = (points.view("V24")[:, 0] for points in ends)
        is_last = ~np.isin(own, others)
        is_last[-1] = True
        return is_last

    @property
    def ends(self) -> Floats:
        """(strands, 2, 3): each strand's two ends, before any knots are solved for."""
        return table.ends_of(self.cut)

    @property
    def is_network(self) -> bool:
        """Whether the spans are a network, tied to each other at knots."""
        return self.given.spans.knots is not None

    @property
    def lines(self) -> int:
        """The number of strands in each span."""
        return self.given.bundle.strands if self.given.bundle else 1

    @property
    def rows(self) -> int:
        """The number of strands in all spans."""
        return self.given.table.shape[1] * self.lines

    def name_of(self, row: int) -> str:
        """Return the subject of a message about a strand: "The cable", or its span."""
        is_one = self.rows == self.lines or self.is_network
        return "The cable" if is_one else f"Span {row // self.lines}"

    @property
    def nbytes(self) -> int:
        """An estimate of its memory once it is solved, for the cache's limit."""
        return 4000 + 400 * self.rows

    @cached_property
    def strands(self) -> Floats:
        """The table with a column for each strand of each span."""
        return self.bundled(self.given.table)

    @cached_property
    def cut(self) -> Floats:
        """The table of strands before knots are solved for. A bundle is gathered at each knot."""
        if not self.is_network:
            return self.strands
        columns = self.bundled(self.given.table).copy()
        columns[: table.VALUE + 1] = self.given.table[: table.VALUE + 1].repeat(self.lines, axis=1)
        return columns

    @cached_property
    def radii(self) -> Floats:
        """Each strand's outer radius, or 0 if the cable has nothing to touch."""
        scaled, fixed = self.given.around.lift
        return (
            scaled * (np.ones(self.rows) if self.radius_scale is None else self.radius_scale)
            + fixed
        )

    @cached_property
    def radius_scale(self) -> Floats | None:
        """The factor on each strand's radius, or None if all are alike."""
        own, bundle = self.given.spans.radius_scale, self.given.bundle
        if bundle is None:
            return own
        each_span = np.ones(self.given.table.shape[1]) if own is None else own
        return (each_span[:, None] * bundle.radius_scale()).reshape(-1)

    def carried(self) -> dict[str, tuple[str, np.ndarray]]:
        """Return the attributes that spans inherit from a guide, with a row for each span."""
        if (edges := self.given.spans.edges) is None:
            return {}
        own = self.given.spans.carried.items()
        return {EDGE: ("INT", edges[:, None])} | {n: (kind, v[edges]) for n, (kind, v) in own}

    def markers(self) -> Floats:
        """Return the loose vertices that are stored after the lines, such as the feet of poles."""
        return self.given.spans.markers

    def markers_at(self, ends: Floats) -> Floats:
        """Return the markers, each moved with its knot, for strands with (strands, 2, 3) `ends`."""
        markers, knots = self.given.spans.markers, self.given.spans.knots
        if knots is None or knots.of_markers is None:
            return markers
        moves = np.zeros((len(knots.points) + 1, 3))
        moves[knots.edges] = ends[:: self.lines] - knots.points[knots.edges]
        return markers + moves[knots.of_markers]

    @cached_property
    def conditions(self) -> bytes:
        """The inputs that all strands share: solver, bundle, gravity, weight and `key`."""
        given = self.given
        text = repr((type(self).__name__, *given[2:5], self.rows)) + "sways" * bool(given.swaying)
        return text.encode() + self.key()

    @cached_property
    def digest(self) -> str:
        """A checksum of all inputs, which changes whenever the solution may."""
        spans, arrays = (
            self.given.spans,
            [np.frombuffer(self.conditions, np.uint8), self.given.table],
        )
        optional = spans.directions, spans.normals, spans.sides, spans.slides, spans.radius_scale
        arrays += [each for each in (*optional, spans.following, spans.slots) if each is not None]
        arrays += [values for _, values in spans.carried.values()]
        arrays += [np.array(list(spans.carried)), spans.edges] if spans.edges is not None else []
        return mesh_arrays.checksum(
            *arrays, spans.markers, *(spans.ids() if self.given.bundle else ())
        )

    def pulleys(self) -> Indices | None:
        """Return for each strand the next one that it slides into, or -1. None if none slides."""
        spans = self.given.spans
        if spans.slides is None:
            return None
        following = np.where(spans.slides, joints.following(spans), -1)
        return joints.of_strands(following, self.rows // len(following))

    def bundled(self, columns: Floats) -> Floats:
        """Return a table of spans with each replaced by its strands."""
        spans, _, bundle, gravity, *_ = self.given
        return (
            bundle.expand(columns, spans, table.up_of(gravity), self.floor) if bundle else columns
        )

    def with_attributes(self, drawing: Drawing) -> Drawing:
        """Add the strands' radii, runs and material slots to a drawing of this problem."""
        spans, count, more = self.given.spans, self.given.table.shape[1], {}
        strands = self.rows // count
        if self.radius_scale is not None:
            more[RADIUS_SCALE] = (
                drawing.attributes.get(RADIUS_SCALE, 1) * self.radius_scale[:, None]
            )
        if spans.following is not None:
            more |= run_attributes(joints.of_strands(spans.following, strands))
        if spans.slots is not None:
            more[SLOT] = spans.slots.repeat(strands)[:, None].astype(float)
        if count > 1 and spans.lengths is None and (order := joints.order(spans)) is not None:
            by_strand = np.sign(order)[:, None] * count * np.arange(strands)
            more[ORDER] = (order[:, None] + by_strand).reshape(-1, 1)
        return drawing._replace(attributes={**drawing.attributes, **more}) if more else drawing


def run_attributes(following: Indices) -> dict[str, Floats]:
    """Return the attributes that tell nodes which lines continue each other, if any do."""
    if not (following >= 0).any():
        return {}
    runs = runs_of(following)
    rows = np.argsort(runs.order)
    order = runs.before(np.ones(len(rows)))
    return {RUN: runs.numbers[rows, None].astype(float), RUN_ORDER: order[rows, None]}


def batch_indices(links: Sequence[Indices | None], problems: Sequence[Problem]) -> Indices:
    """Concatenate each problem's strand indices, renumbered for the whole batch. -1 stays."""
    found, first = np.full(sum(problem.rows for problem in problems), -1), 0
    for own, problem in zip(links, problems, strict=True):
        if own is not None:
            found[first : first + problem.rows] = np.where(own < 0, -1, own + first)
        first += problem.rows
    return found
