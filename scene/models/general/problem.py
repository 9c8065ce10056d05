"""One cable for the general solver: what it is asked, what is near it, and how it lay before."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Protocol, Self

import numpy as np
from bpy.types import Object

from ....solver import CatenaryError, Status, lines
from ....solver.arrays import Floats
from ....solver.collision import boxes
from ....solver.collision.obstacles import Obstacles, level_floor
from ....solver.collision.patch import NO_TUBES, Tubes
from ....solver.general import resting
from ....solver.general.drapes import drawn
from ....solver.general.strands import Ties
from ....solver.starts import ends, laying, nets
from ....solver.starts.span import Lie
from ...data import limits, mesh_arrays, modes, table
from ...data.collision import Collision
from ...data.context import EvalContext
from ...geometry import pile, surroundings
from ...geometry.surroundings import Near, Survey
from ...sources import source_of
from .. import features
from ..description import Description
from ..elastic.problem import ElasticProblem
from ..problem import Drawing
from ..rod.problem import RodProblem
from . import saved
from .path import PathProblem
from .strands import ties_of

# Two go to its leads, and fewer than six cannot follow an obstacle.
LEAST_SEGMENTS = 8
# In its radii: how much further than its length a cable is taken to reach, going round things.
ASIDE = 50
# In its lengths: the most that it is taken to climb.
CLIMB = 12
# Points of a strand's shape in open air, for each of its segments.
IN_AIR = 2
_NOTHING = Near(Obstacles(()), "", np.empty(0, bool))


class Company(Protocol):
    """The cables that settle together, each known by its order. `piles.Pile` is one."""

    def key_of(self, order: int) -> str: ...
    def progress(self) -> Iterator[float]: ...
    def result_of(self, order: int) -> saved.Saved: ...
    def others(self, order: int) -> dict[int, Tubes]: ...


class GeneralProblem(PathProblem):
    """Strands that settle, together with the other cables of their pile."""

    order: int
    last: saved.Saved
    near: Near
    ties: Ties
    names: tuple[str, ...]
    is_keyed: bool
    pile: Company
    """It is given one before its key is asked for."""
    is_as_shown = False
    """Whether it was saved showing a rest of format 2 to 4, which has no digests."""

    @classmethod
    def read(cls, given: Description, settings: Collision, context: EvalContext) -> Self:
        _check_size(given, settings)
        if not settings.friction >= 0:
            raise CatenaryError("The friction is not a number")
        self = cls(given, settings.segments, settings.friction)
        self.order, self.last, self.near = settings.pile_order, saved.read(settings.cable), _NOTHING
        self.is_keyed, self.ties = context.is_animated(settings.cable), ties_of(self)
        self.names = self._names()
        if given.around.floor > -math.inf:
            self._check_floor()
        if features.has(settings, "collision"):
            if settings.collide == "COLLECTION" and not settings.collide_collection:
                raise CatenaryError("Pick a collection to collide with")
            survey = surroundings.survey(settings.scope(), context)
            self.reach = np.array(self._reach(survey))
            self.near = _near(survey, self.reach, settings, context)
        if self.last.rest.lies and not self.last.names:
            self.is_as_shown = self._shows_last(settings.cable, context)
        lasts = self.lasts()[:: self.lines]
        for number, last in enumerate(lasts if not given.spans.knots else ()):
            self._routes[number] = last.route if last else self._routes[number]
        return self

    @cached_property
    def obstacles(self) -> Obstacles:
        """What is in its reach, and its floor."""
        if (floor := self.given.around.floor) == -math.inf:
            return self.near.obstacles
        return Obstacles([*self.near.obstacles.members, level_floor(floor, self._strands.up[0])])

    @cached_property
    def inputs(self) -> tuple[str, str]:
        """Digests of where it is held, and of all else that is asked of it."""
        own, rules = self._strands, np.array([each[1:3] for each in self.orders])
        sizes = self.radii, own.weight, own.bending_length, own.compliance, own.friction, own.loads
        around = *self.given.around.wind, self.given.around.floor, self.segments
        settings = mesh_arrays.checksum(*sizes, rules, np.array(around), *self.ties)
        return mesh_arrays.checksum(own.ends, own.tangents), settings

    def is_like(self, other: "GeneralProblem") -> bool:
        """Whether another reading of the cable has found just the same."""
        first, second = ((p.names, p.inputs, p.near.digest, p.last.key) for p in (self, other))
        return first == second

    def lasts(self) -> list[Lie | None]:
        """Return how each strand lay before, if it did."""
        lies = self.last.rest.lies
        known = dict(zip(self.last.names or self.names, lies, strict=False))
        return [known.get(name) for name in self.names]

    def was_dragged(self) -> bool:
        """Whether an anchor has moved since it was dropped."""
        return self.last.was_dragged or self.last.digests.ends not in ("", self.inputs[0])

    def to_settle(self, drops: int) -> resting.Cable:
        """Return it as the solver takes it, after so many tries that have failed."""
        lasts, strands = self.lasts(), self._strands
        # Until it is dragged it has no path to lose, so new settings give what a new cable would.
        if self.last.digests.settings != self.inputs[1] and not (
            self.was_dragged() or self.is_keyed
        ):
            lasts = lasts if self.last.digests == saved.Digests() else [None] * self.rows
        orders = list(self.orders)
        if drops:
            lasts = [None] * self.rows
            orders = [o._replace(span=o.span._replace(seed=o.span.seed + drops)) for o in orders]
        cable = resting.Cable(orders, strands, self.ties, self.obstacles, lasts, self.is_tied)
        if any(lasts) or cable.is_net:
            places = self.last.rest.places
        elif self.given.bending_length or self.ties.rolls.any() or len(self.ties.slides):
            rolled = self._in_air[2] if self.ties.rolls.any() else np.empty(0)
            cable, places = cable._replace(in_air=lambda: self._in_air[:2]), rolled
        else:
            return cable
        if len(places) != len(strands.loads):
            return cable
        loads = strands.loads.copy()
        loads[self.ties.rolls, 1] = places[self.ties.rolls]
        for row in loads[self.ties.rolls, 0].astype(int).tolist():
            own = tuple(loads[loads[:, 0] == row, 1].tolist())
            orders[row] = orders[row]._replace(span=orders[row].span._replace(weights=own))
        return cable._replace(orders=orders, strands=strands._replace(loads=loads))

    def key(self) -> bytes:
        return super().key() + self.pile.key_of(self.order).encode()

    def surroundings(self) -> Sequence[Floats | float]:
        layout = (lie.line.points for lie in self.last.rest.lies)
        return int(self.near.digest[:8] or "0", 16) / 16**8, *layout

    def refresh_from(self, later: Self) -> None:
        super().refresh_from(later)
        # What it does not touch may have moved.
        self.near, self.reach, self.last = later.near, later.reach, later.last
        vars(self).pop("obstacles", None)

    def progress(self) -> Iterator[float]:
        return self.pile.progress()

    def result(self) -> saved.Saved:
        """Return its rest, or raise."""
        return self.pile.result_of(self.order)

    def keep(self, cable: Object) -> None:
        saved.write(cable, self.result())

    def figures(self, drawing: Drawing) -> dict[str, object]:
        held_back = self.result().rest.held_back
        return super().figures(drawing) | ({"held_back": held_back} if held_back else {})

    def places_of_weights(self) -> Sequence[tuple[int, float]]:
        asked, rest = super().places_of_weights(), self.result().rest
        if len(rest.places) < len(asked) * self.lines:
            return asked
        return [(row, rest.places.item(n * self.lines)) for n, (row, _) in enumerate(asked)]

    def room(self, points: Floats) -> Floats:
        most = float(np.ptp(points, axis=1).max()) / 4
        return ends.room_round(
            points,
            self.radii,
            most,
            self.obstacles,
            NO_TUBES.joined(*self.pile.others(self.order).values()),
        )

    def markers(self) -> Floats:
        if not self.given.spans.knots:
            return super().markers()
        return self.markers_at(
            np.array([lie.line.points[[0, -1]] for lie in self.result().rest.lies])
        )

    def exits(self) -> tuple[Floats, Floats]:
        """Return each strand's anchors, and where it comes clear of the surfaces at those."""
        if self.is_tied:
            anchors, exits = nets.exits_of(self.orders, self.ties, self.obstacles)
        else:
            ways = [laying.way_of(each, self.obstacles, is_routed=False) for each in self.orders]
            anchors, exits = np.array([way[:2] for way in ways]).swapaxes(0, 1)
        return anchors, self.ties.at_knots(exits)

    def drawn(self, lies: Sequence[Lie], segments: int) -> tuple[Floats, Floats]:
        """Return the points that are drawn for some rests of its strands, and their tensions."""
        pairs = zip(lies, self.ties.is_held, self.clearances.tolist(), strict=True)
        found = np.array([drawn(*each, segments) for each in pairs])
        return found[..., :3].copy(), found[..., 3].copy()

    def _lines(self) -> tuple[Floats, Floats]:
        return self.drawn(self.result().rest.lies, self.segments)

    @cached_property
    def _in_air(self) -> tuple[Floats, Floats, Floats]:
        """The points, lengths and weights' places by the exact solver that comes nearest."""
        given = self.given._replace(around=self.given.around._replace(floor=-math.inf))
        exact = RodProblem(given) if given.bending_length else ElasticProblem(given)
        solved = exact.solve([exact])  # pyright: ignore[reportArgumentType]
        lengths = np.array([order.span.length for order in self.orders])
        if (given.bending_length or len(self.ties.slides)) and not solved.status.any():
            tension = solved.tension_at(np.linspace(0, 1, 9)).mean(axis=1)
            strain = 0 if given.bending_length else tension * self._strands.compliance
            lengths = solved.length / (1 + strain)
        places = np.repeat([place for _, place in exact.places_of_weights()], self.lines)
        return solved.polyline(IN_AIR * self.segments), lengths, places

    def _shows_last(self, cable: Object, context: EvalContext) -> bool:
        shown, lies = pile.tubes_of(cable, context).starts, self.last.rest.lies
        stored = np.concatenate([lie.line.points[:-1] for lie in lies])
        if not shown.shape == stored.shape == (self.rows * self.segments, 3):
            return False
        return bool(
            abs(shown - stored).max()
            < 1e-4 * np.ptp(stored, axis=0).max() + 1e-6 * abs(stored).max()
        )

    def _names(self) -> tuple[str, ...]:
        spans, seed = self.given.spans, self.given.around.seed
        # The ids of fixed spans are their places, which a drag changes.
        ids = range(len(spans.starts)) if spans.is_fixed else np.transpose(spans.ids()).tolist()
        paths = spans.paths if spans.paths and not spans.knots else None
        return tuple(
            mesh_arrays.checksum(
                np.frombuffer(repr((own, strand, seed, self.given.gravity)).encode(), np.uint8),
                *paths[number : number + 1] if paths else (),
            )[:12]
            for number, own in enumerate(ids)
            for strand in range(self.lines)
        )

    def _check_floor(self) -> None:
        floor, own = self.given.around.floor, self._strands
        heights = (self.given.table[: table.END.stop].T.reshape(-1, 2, 3) @ own.up[0]).repeat(
            self.lines, 0
        )
        if heights[self.ties.is_held].min(initial=math.inf) < floor - 1e-6 * (1 + abs(floor)):
            raise CatenaryError(modes.IMPOSSIBLE[Status.BELOW_FLOOR])

    def _reach(self, survey: Survey) -> tuple[Floats, Floats]:
        """The box that the cable cannot leave, though it has to climb what is in its way."""
        lasts = [lie.line.points for lie in self.last.rest.lies]
        points, up = self._strands.ends.reshape(-1, 3), self._strands.up[0]
        low, high = points.min(axis=0), points.max(axis=0)
        length = max(order.span.length for order in self.orders)
        if knots := self.given.spans.knots:
            length = math.dist(low, high) * (1 + length / self._routes.max())
            if not len(knots.pinned) and len(survey.lows):  # It falls as far as anything is.
                bottom = boxes.bottoms_and_tops(survey.lows, survey.highs, up)[0].min()
                below = np.vstack((points, points - up * max((points @ up).min() - bottom, 0)))
                low, high = below.min(axis=0), below.max(axis=0)
        elif len(self.ties.slides):
            length = sum(order.span.length for order in self.orders[:: self.lines])
        length = max((length + ASIDE * self.radii.max(), *map(lines.length_of, lasts)))
        if not math.isfinite(length):
            raise CatenaryError("The cable's length is not a number")
        rows = survey.within(low, high)
        _, tops = boxes.bottoms_and_tops(survey.lows[rows], survey.highs[rows], up)
        climb = min(tops.max(initial=-np.inf) - (points @ up).min(), CLIMB * length)
        margin = length + max(climb, 0)
        return low - margin, high + margin


def _near(
    survey: Survey,
    box: Floats,
    settings: Collision,
    context: EvalContext,
) -> Near:
    """Read the obstacles that reach into a box. Its own guide or path is none."""
    rows, own = survey.within(*box), source_of(settings).carrier()
    rows = rows[survey.numbers[rows, 0] != own.session_uid] if own else rows
    return survey.near(rows, settings.scope(), context)


def _check_size(given: Description, settings: Collision) -> None:
    strands, segments = given.table.shape[1] * settings.lines, settings.segments
    most = limits.MAX_SEGMENTS_DRAPED_AS_ONE
    if given.spans.knots:
        if strands > limits.MAX_TIED_STRANDS:
            raise limits.TooLarge(
                f"A net or a structure that collides, is stiff or is in the wind can have "
                f"{limits.MAX_TIED_STRANDS:,} pieces, and this has {strands:,}"
            )
    elif not LEAST_SEGMENTS <= segments <= most:
        raise limits.TooLarge(
            f"A draped cable takes {LEAST_SEGMENTS} to {most:,} segments, not {segments:,}"
        )
    elif strands * segments > limits.MAX_DRAPED_SEGMENTS:
        raise limits.TooLarge(
            f"A draped cable can have {limits.MAX_DRAPED_SEGMENTS:,} segments in all, and "
            f"this has {strands * segments:,}"
        )
    elif settings.lines > limits.MAX_DRAPED_STRANDS and settings.collides():
        raise limits.TooLarge(
            f"A cable that collides can have {limits.MAX_DRAPED_STRANDS} loose strands, not "
            f"{settings.lines:,}. Pack them, or use fewer"
        )
