"""What every model declares, and the problem that it reads from a cable."""

import copy
import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ...saved_format import EDGE, ORDER, RADIUS_SCALE, RUN, RUN_ORDER, SLOT
from ...settings import Kind
from ...solver.arrays import Floats, Indices
from ...solver.runs import runs_of
from ...solver.solution import Solution
from ..data import mesh_arrays, modes, table
from ..data.cable_settings import CableSettings
from ..data.context import EvalContext
from ..data.drivers import Link
from ..data.record import Readouts
from ..sources import joints, rig_scale
from ..sources.bundles import Bundle
from ..sources.span_set import SpanSet
from .rigging import Cut, Fittings, Nearby


class Given(NamedTuple):
    """What every model starts from."""

    spans: SpanSet
    table: Floats
    """A column for each span."""
    bundle: Bundle | None
    gravity: table.Gravity
    weight: float
    """Of one Blender unit of cable."""

    @property
    def units(self) -> modes.Units:
        return modes.Units(self.weight, self.spans.length_scale)


class Drawing(NamedTuple):
    """A solution at so many segments, in world space. Each array has a row for each strand."""

    lines: Floats
    """(layers, rows, points, 3). A curve's layers add its handles."""
    readouts: Readouts
    attributes: Mapping[str, Floats] = {}
    """For the centre line, each as (rows, points or 1)."""
    details: Mapping[str, Floats] = {}
    """Whatever else the model's `annotate` needs."""
    solution: Callable[[], Solution] | None = None
    """For what must not depend on the segments."""

    def take(self, rows: slice) -> "Drawing":
        """Return the drawing of some rows alone."""
        attributes, details = ({n: each[rows] for n, each in part.items()} for part in self[2:4])
        return Drawing(self.lines[:, rows], self.readouts.take(rows), attributes, details)


class Problem:
    """A cable as numbers. Making one solves nothing."""

    floor = -math.inf
    """The height at which the centre line comes to lie."""
    reach: Floats | None = None
    """If it collides, the lowest and the highest corner of a box that it cannot leave."""

    def __init__(self, given: Given) -> None:
        self.given = given

    def is_separable(self) -> bool:
        """Whether any strands can be solved without the others, by this class on their columns."""
        return False

    def key(self) -> bytes:
        """Return all that the solution depends on beyond what is given."""
        return b""

    def batch_key(self) -> Hashable:
        """Return what problems of this class must have in common to be solved together."""
        return id(self)

    @classmethod
    def solve(cls, problems: Sequence[Self]) -> Solution:
        """Solve the strands of several problems, one after another."""
        raise NotImplementedError

    @classmethod
    def describe(cls, solution: Solution, drawing: Drawing, segments: int) -> Drawing:
        """Add attributes and details to a drawing of what `solve` gave."""
        return drawing

    def progress(self) -> Iterator[float]:
        """Do slow work ahead of `solve` in small steps, and yield the share that is done."""
        return iter(())

    def sketch(self, segments: int) -> Drawing | None:
        """Return the polyline without a solution, if that is quicker for a few spans."""
        return None

    @classmethod
    def cut(cls, problems: Sequence[Self]) -> Cut:
        """Describe the strands of several problems, without solving for more than their length."""
        columns = np.hstack([problem.strands for problem in problems])
        lengths, _ = table.lengths_to_cut(columns, table.solve(columns, problems[0].given.gravity))
        weights = np.repeat([p.given.weight for p in problems], [p.rows for p in problems])
        endless, calm = np.full(len(lengths), np.inf), np.zeros((len(lengths), 3))
        return Cut(lengths, weights, endless, calm, -endless, np.zeros(len(lengths), bool))

    def fittings(self, solved: Callable[[], Solution]) -> Fittings:
        """Return its stiffness, clamps and weights. It calls `solved` only if they take that."""
        return Fittings()

    def nearby(self) -> Nearby | None:
        """Return what it may touch, if it settles on anything."""
        return None

    def surroundings(self) -> Sequence[Floats | float]:
        """Return numbers that change with what it may rest on, and with how it was left lying."""
        return (self.floor,)

    def start_from(self, earlier: "Problem") -> None:
        """Take what makes solving quicker, and changes nothing else, from the cable's last one."""

    def refresh_from(self, later: Self) -> None:
        """Take what may be new in a problem with the same solution, such as a notice."""
        self.given = later.given

    def only(self, span: int, column: Floats) -> Self:
        """Return the problem of one span with another (rows, 1) table, and no bundle."""
        spans = self.given.spans._replace(
            radius_scale=None, slides=None, following=None, slots=None
        )
        part = copy.copy(self)
        for name in ("strands", "radius_scale", "conditions", "digest"):
            vars(part).pop(name, None)
        part.given = self.given._replace(spans=spans, table=column, bundle=None)
        return part

    def measures(self) -> modes.Measures:
        """Return what each mode would have to ask for to give the same spans."""
        return modes.measures_of(table.solve(self.given.table, self.given.gravity))

    @property
    def rows(self) -> int:
        """The number of strands in all spans."""
        return self.given.table.shape[1] * (self.given.bundle.strands if self.given.bundle else 1)

    @property
    def nbytes(self) -> int:
        """About how much it holds once it is solved."""
        return 4000 + 400 * self.rows

    @cached_property
    def strands(self) -> Floats:
        """The table with a column for each strand of each span."""
        return self.bundled(self.given.table)

    @cached_property
    def radius_scale(self) -> Floats | None:
        """What each strand's radius is multiplied by."""
        own, bundle = self.given.spans.radius_scale, self.given.bundle
        if bundle is None:
            return own
        each_span = np.ones(self.given.table.shape[1]) if own is None else own
        return (each_span[:, None] * bundle.radius_scale()).reshape(-1)

    def carried(self) -> dict[str, tuple[str, np.ndarray]]:
        """Return the attributes that spans have from a guide, with a row for each span."""
        if (edges := self.given.spans.edges) is None:
            return {}
        own = self.given.spans.carried.items()
        return {EDGE: ("INT", edges[:, None])} | {n: (kind, v[edges]) for n, (kind, v) in own}

    def markers(self) -> Floats:
        """Return the loose points that follow the lines."""
        return self.given.spans.markers

    @cached_property
    def conditions(self) -> bytes:
        """What all strands depend on alike."""
        given = self.given
        return repr((type(self).__name__, *given[2:], self.rows)).encode() + self.key()

    @cached_property
    def digest(self) -> str:
        """Changes whenever the solution may."""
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
        """Return for each strand the one that it shares its length with next, or -1."""
        spans = self.given.spans
        if spans.slides is None:
            return None
        following = np.where(spans.slides, joints.following(spans), -1)
        return joints.of_strands(following, self.rows // len(following))

    def bundled(self, columns: Floats) -> Floats:
        """Return a table of spans with each replaced by its strands."""
        spans, _, bundle, gravity, _ = self.given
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
    """Return the attributes that tell nodes which lines run on into each other, if any do."""
    if not (following >= 0).any():
        return {}
    runs = runs_of(following)
    rows = np.argsort(runs.order)
    order = runs.before(np.ones(len(rows)))
    return {RUN: runs.numbers[rows, None].astype(float), RUN_ORDER: order[rows, None]}


def end_to_end(links: Sequence[Indices | None], problems: Sequence[Problem]) -> Indices:
    """Number each problem's links between its strands through a whole batch. -1 stays."""
    found, first = np.full(sum(problem.rows for problem in problems), -1), 0
    for own, problem in zip(links, problems, strict=True):
        if own is not None:
            found[first : first + problem.rows] = np.where(own < 0, -1, own + first)
        first += problem.rows
    return found


class Model(CableSettings, Kind):
    """Turns spans into a problem. The first in `MODELS` that applies is a cable's."""

    def applies(self) -> bool:
        """Whether this model is for the cable."""
        return True

    def problem(self, given: Given, context: EvalContext) -> Problem:
        """Read what the model needs besides."""
        raise NotImplementedError

    def effects(self) -> set[str]:
        """Name the effects of settings that it supports."""
        return set()

    def settles(self) -> bool:
        """Whether it comes to rest, and does not just stay on a path."""
        return True

    def is_planar(self) -> bool:
        """Whether each span hangs in the upright plane through its ends, on every frame."""
        return False

    def links(self) -> list[Link]:
        """List the objects that the problem depends on."""
        return rig_scale.links(self)

    def annotate(
        self, problem: Problem, drawing: Drawing, context: EvalContext
    ) -> tuple[Drawing, dict[str, object]]:
        """Add attributes that take the scene to work out. Return figures for the panel too."""
        return drawing, {}

    def keep(self, problem: Problem) -> None:
        """After an edit, store on the cable what later solves start from."""

    def hint(self, context: EvalContext) -> str:
        """Say why a setting that it supports has no effect all the same."""
        return ""
