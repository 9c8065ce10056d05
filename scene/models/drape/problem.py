"""A draped cable as numbers. Its strands settle one after another, each on those before it."""

import hashlib
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Self

import numpy as np

from ....solver import CatenaryError
from ....solver.arrays import Floats
from ....solver.drape import lines
from ....solver.drape.boxes import around_line
from ....solver.drape.drapes import Drapes
from ....solver.drape.patch import Tubes
from ....solver.drape.resting import Order, rest_of
from ....solver.drape.span import NoRest
from ....solver.solution import Solution
from ...data import hash_random, mesh_arrays, modes, table
from ...geometry.surroundings import Near
from ..elastic.physics import Material
from ..elastic.problem import Surroundings
from ..model import Given
from ..rigging import Fittings, Nearby
from ..rod.problem import RunningProblem
from .orders import orders_of
from .saved import Digests, Saved, Strand

_FOLD = hash_random.mix(np.arange(9)) | np.uint64(1)


class LaidProblem(RunningProblem):
    """Spans that stay on their paths."""

    def __init__(
        self, given: Given, material: Material, around: Surroundings, stiff: float, segments: int
    ) -> None:
        super().__init__(given, material, around)
        scaled, fixed = around.lift
        scale = np.ones(self.rows) if self.radius_scale is None else self.radius_scale
        self.radii: Floats = scaled * scale + fixed
        self.rest_places = [(load.span * self._bundled, load.place) for load in around.loads]
        self.orders = orders_of(self, self.radii, stiff, segments)
        self._routes = np.array([self._route_of(each) for each in self.orders[:: self._bundled]])

    def key(self) -> bytes:
        paths = mesh_arrays.checksum(*self.given.spans.paths or ())
        return super().key() + f"{paths} {self.orders[0].span.segments}".encode()

    def batch_key(self) -> Hashable:
        return id(self)

    @classmethod
    def solve(cls, problems: Sequence[Self]) -> Drapes:
        points, tensions = problems[0]._lines()
        weight, up = problems[0].material.weight, table.up_of(problems[0].given.gravity)
        return Drapes(points, tensions * weight, -up)

    def only(self, span: int, column: Floats) -> Self:
        part = super().only(span, column)
        part.orders, part._routes = [self.orders[span * self._bundled]], self._routes[[span]]
        return part

    def measures(self) -> modes.Measures:
        """The route stands for the chord, and the rest is as for the same slack in open air."""
        rules = np.array([each[1:3] for each in self.orders[:: self._bundled]]).T
        lengths = (rules[0] * self._routes + rules[1]) / (1 + self.material.thermal_strain)
        return self.measures_for(lengths)

    def measures_for(self, lengths: Floats) -> modes.Measures:
        """Return the measures that spans of other lengths would have."""
        columns = self.given.table.copy()
        chords = np.linalg.norm(columns[table.END] - columns[table.START], axis=0)
        columns[table.MODE] = modes.CODES["LENGTH"]
        columns[table.VALUE] = chords + np.maximum(lengths - self._routes, 0)
        in_air = modes.measures_of(table.solve(columns, self.given.gravity))
        return in_air._replace(chord=self._routes, length=lengths)

    @property
    def nbytes(self) -> int:
        return 4000 + 250 * self.rows * self.orders[0].span.segments

    @property
    def _bundled(self) -> int:
        return self.rows // self.given.table.shape[1]

    def _route_of(self, order: Order) -> float:
        ends = np.array((order.span.start, order.span.end))
        return lines.length_of(ends if order.path is None else order.path)

    def _lines(self) -> tuple[Floats, Floats]:
        points = np.array(
            [
                lines.traced(lines.between(path, span.start, span.end), span.segments)
                for span, _, _, path, _ in self.orders
                if path is not None
            ]
        )
        return points, np.zeros(points.shape[:2])


class DrapeProblem(LaidProblem):
    """Spans that settle. A strand whose saved rest still holds is not solved again."""

    def surround(
        self, near: Near, tubes: Tubes, saved: Saved, is_keyed: bool, is_render: bool
    ) -> None:
        """Give it what it rests on, and how it lay before.

        A render's meshes may be finer than the viewport's, so it compares only those that move.
        """
        self._near, self._tubes, self._is_keyed, self._is_render = near, tubes, is_keyed, is_render
        ids = np.transpose(self.given.spans.ids()).tolist()
        self._inputs = [self._inputs_of(row, ids) for row in range(self.rows)]
        self._last = {each.digests.name: each for each in saved.strands}
        layout = [each.rest.state.points for each in saved.strands]
        self._surroundings = int(near.digest[:8] or "0", 16) / 16**8, *layout
        self.settled: dict[int, Strand] = {}
        self._boxes, self._refusal = np.empty((self.rows, 2, 3)), ""
        for row in range(self.rows):
            if not self._is_unchanged(row):
                break
        is_saved = len(self.settled) == self.rows == len(saved.strands)
        around = near.digest, mesh_arrays.checksum(*tubes), is_keyed
        self.saved_key = saved.key if is_saved else _digest(saved.key, self._inputs, around)
        """Storing a result leaves this as it is, so the cable is then up to date."""
        for number, (name, *_) in enumerate(self._inputs[:: self._bundled]):
            if last := self._last.get(name):
                self._routes[number] = last.rest.route

    def key(self) -> bytes:
        return super().key() + self.saved_key.encode()

    def fittings(self, solved: Callable[[], Solution]) -> Fittings:
        spans = [order.span for order in self.orders]
        tangents = np.array([span.tangents for span in spans])
        return Fittings(spans[0].bending_length, tangents, super().fittings(solved).weights)

    def nearby(self) -> Nearby:
        return Nearby(self._near.obstacles, [order.span for order in self.orders])

    def surroundings(self) -> Sequence[Floats | float]:
        return self._surroundings

    def refresh_from(self, later: Self) -> None:
        super().refresh_from(later)
        # What it does not touch may have moved.
        self._near, self._surroundings, self.reach = later._near, later._surroundings, later.reach

    def progress(self) -> Iterator[float]:
        try:
            for row in range(len(self.settled), self.rows * (not self._refusal)):
                if not self._is_unchanged(row):
                    yield from (row / self.rows for _ in self._settling(row))
        except CatenaryError as error:
            span = f"Span {len(self.settled) // self._bundled}"
            who = span if self.rows > self._bundled else "The cable"
            self._refusal = f"{who} {error}" if isinstance(error, NoRest) else str(error)

    def result(self) -> Saved:
        """Return what to keep, once it is solved."""
        return Saved(self.saved_key, [self.settled[row] for row in range(self.rows)])

    def _lines(self) -> tuple[Floats, Floats]:
        for _ in self.progress():
            pass
        if self._refusal:
            raise CatenaryError(self._refusal)
        states = [each.rest.state for each in self.result().strands]
        return np.array([each.points for each in states]), np.array([s.tension for s in states])

    def _is_unchanged(self, row: int) -> bool:
        """Take a strand's saved rest, if nothing about it or beside it has changed."""
        last = self._last.get(self._inputs[row][0])
        if last is None or last.digests[:3] != self._inputs[row]:
            return False
        still, moving = self._beside(row, last.rest.state.points)
        if moving != last.digests.moving or not (self._is_render or still == last.digests.still):
            return False
        self._accept(row, last)
        return True

    def _settling(self, row: int) -> Iterator[None]:
        (name, ends, settings), order = self._inputs[row], self.orders[row]
        last = self._last.get(name)
        was_dragged = last is not None and (last.was_dragged or last.digests.ends != ends)
        # Until it is dragged it has no path to lose, so new settings give what a new cable would.
        if last and last.digests.settings != settings and not (was_dragged or self._is_keyed):
            last = None
        reach = 2 * max(order.span.length, last.rest.route if last else 0)
        tubes = self._tubes_for(row, order.span.start - reach, order.span.start + reach)
        rest = yield from rest_of(order, last and last.rest, self._near.obstacles, tubes)
        digests = Digests(name, ends, settings, *self._beside(row, rest.state.points))
        self._accept(row, Strand(rest, digests, was_dragged))
        yield

    def _accept(self, row: int, strand: Strand) -> None:
        points, radius = strand.rest.state.points, self.radii[row]
        self._boxes[row] = points.min(axis=0) - radius, points.max(axis=0) + radius
        self.settled[row] = strand

    def _tubes_for(self, row: int, low: Floats, high: Floats) -> Tubes:
        """The earlier cables, and the earlier strands of this one that reach into a box."""
        lows, highs = self._boxes[:row].swapaxes(0, 1)
        rows = np.flatnonzero(((lows <= high) & (highs >= low)).all(axis=1)).tolist()
        own = (Tubes.along(self.settled[n].rest.state.points, self.radii.item(n)) for n in rows)
        return self._tubes.joined(*own)

    def _beside(self, row: int, points: Floats) -> tuple[str, str]:
        """Digests of what a line touches or nearly does, whatever its order and its names."""
        margin = 2 * self.radii[row] + 0.1 * lines.length_of(points) / len(points)
        lows, highs = around_line(points, margin, 48)
        corners, owners = self._near.obstacles.triangles_in(lows, highs)
        tubes = self._tubes_for(row, lows.min(axis=0), highs.max(axis=0)).within(lows, highs)
        is_animated, of_faces = self._near.are_animated[owners], _hashes(corners.reshape(-1, 9))
        moving = np.concatenate((of_faces[is_animated], _hashes(np.column_stack(tubes))))
        return f"{of_faces[~is_animated].sum():x}", f"{moving.sum():x}"

    def _inputs_of(self, row: int, ids: list[list[int]]) -> tuple[str, str, str]:
        span, scale, extra, path, _ = self.orders[row]
        number, strand = divmod(row, self._bundled)
        # The ids of fixed spans are their places, which a drag changes.
        anchors = number if self.given.spans.is_fixed else ids[number]
        name = _digest(anchors, strand, self.around.seed, span.up, path)
        settings = span._replace(start=span.up, end=span.up, length=0, tangents=span.up, seed=0)
        return name, _digest(span.start, span.end, span.tangents), _digest(*settings, scale, extra)


def _digest(*parts: object) -> str:
    text = repr([each.tobytes() if isinstance(each, np.ndarray) else each for each in parts])
    return hashlib.sha1(text.encode(), usedforsecurity=False).hexdigest()[:16]


def _hashes(rows: Floats) -> np.ndarray:
    return hash_random.mix((rows + 0.0).view(np.uint64) @ _FOLD[: rows.shape[1]])
