"""One cable for the general solver: what it is asked, what is near it, and how it was left."""

import json
import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol, Self

import numpy as np
from bpy.types import Object

from ....saved_format import RESTS
from ....solver import CatenaryError, Status, lines, motions
from ....solver.arrays import Floats
from ....solver.collision.obstacles import FLOOR_SIZE, Obstacles, level_floor
from ....solver.collision.patch import NO_TUBES, Tubes
from ....solver.general import layouts, resting
from ....solver.general.drapes import drawn
from ....solver.general.layouts import Asked, Carried, Contacts, Layout
from ....solver.general.strands import Ties
from ....solver.starts import ends, laying, nets
from ....solver.starts.span import Lie
from ...data import hash_random, limits, mesh_arrays, modes, record, table
from ...data.cables import data_of
from ...data.collision import Collision
from ...data.context import EvalContext
from ...geometry import pile
from ...sources import source_of
from .. import features
from ..description import Description
from ..elastic.problem import ElasticProblem
from ..problem import Drawing
from ..rod.problem import RodProblem
from . import reach, saved
from .path import PathProblem
from .strands import ties_of
from .surroundings import Near

# Two go to its leads, and fewer than six cannot follow an obstacle.
LEAST_SEGMENTS = 8
# Points of a strand's shape in open air, for each of its segments.
IN_AIR = 2
# Places along a path that is laid by hand, by which an edit of it shows.
PATH_SAMPLES = 32


class Result(NamedTuple):
    rest: resting.Rest
    layout: Layout | None
    """The layout to keep, or None if nothing is to be stored."""
    shown: Layout
    """The rest, with what it was made from."""


class Company(Protocol):
    """The cables that settle together, each known by its order. `piles.Pile` is one."""

    def key_of(self, order: int) -> str: ...
    def progress(self) -> Iterator[float]: ...
    def result_of(self, order: int) -> Result: ...
    def others(self, order: int) -> dict[int, Tubes]: ...


class GeneralProblem(PathProblem):
    """Strands that settle, together with the other cables of their pile."""

    order: int
    near: Near
    ties: Ties
    names: tuple[str, ...]
    asked: Asked
    setup: str
    is_keyed: bool
    slot: str
    """Names the layout that is in use: a cable has one for each seed."""
    stored: tuple[Layout | None, Layout | None]
    """Its layout, and the rest that it shows."""
    kept: Carried
    shown: Carried
    """The two in the present scene."""
    pile: Company
    """It is given one before its key is asked for."""

    @classmethod
    def read(cls, given: Description, settings: Collision, context: EvalContext) -> Self:
        _check_size(given, settings)
        if not settings.friction >= 0:
            raise CatenaryError("The friction is not a number")
        if collides := features.has(settings, "collision"):
            given = reach.to_surfaces(given, settings, context)
        self, cable = cls(given, settings.segments, settings.friction), settings.cable
        self.order, self.near, self.ties = settings.pile_order, Near(), ties_of(self)
        self.is_keyed, self._is_edit = context.is_animated(cable), context.is_edit
        self.names, self.asked, self.setup = self._names(), *self._asked(settings, context)
        self.slot = mesh_arrays.checksum(np.array((given.around.seed, collides, *given.gravity)))
        self.stored, old = saved.read(cable, self.slot), saved.read_old(cable)
        if given.around.floor > -math.inf:
            self._check_floor()
        if collides:
            rests = [old[0]] if old else [each.rest for each in self.stored if each]
            had = max(
                (lines.length_of(lie.line.points) for r in rests for lie in r.lies), default=0
            )
            self.reach, self.near = reach.read(self, self.ties, had, settings, context)
        if old:
            self.stored = (self._migrated(*old, cable, context),) * 2
        self._carry(cable, context, is_old=bool(old))
        return self

    @cached_property
    def obstacles(self) -> Obstacles:
        """What is in its reach, and its floor."""
        if (floor := self.given.around.floor) == -math.inf:
            return self.near.obstacles
        up = self.strands_in_air.up[0]
        return Obstacles([*self.near.obstacles.members, level_floor(floor, up)])

    @cached_property
    def inputs(self) -> str:
        """A digest of all that is asked of it."""
        numbers = mesh_arrays.checksum(*self.asked, np.array(self.given.around.floor))
        return " ".join((numbers, self.setup, self.slot, *self.names))

    @property
    def is_put(self) -> bool:
        """Whether its layout is a line that a command has put there, and that has yet to settle."""
        return bool((layout := self.kept.layout) and layout.is_landing and not layout.contacts)

    @property
    def is_precious(self) -> bool:
        """Whether it was just shaped by hand or has windings, which a new drop would lose."""
        return self.is_put or any(lie.line.wound_radii().any() for lie in self.kept.lies if lie)

    def is_like(self, other: "GeneralProblem") -> bool:
        """Whether another reading of the cable has found just the same."""
        first, second = (
            (p.inputs, p.near.digest, [each and each.key for each in p.stored])
            for p in (self, other)
        )
        return first == second

    def has_settings_of(self, carried: Carried) -> bool:
        """Whether a layout is a rest that was made with the present settings."""
        layout = carried.layout
        return bool(layout and layout.contacts and layout.has_settings(self.asked, self.setup))

    def shows_other_scene(self) -> bool:
        """Whether more than the user's settings may part the rest that it shows from its layout."""
        return self.is_keyed or bool(self.shown.layout and self.shown.layout.is_disturbed)

    def is_acted_on(self, has_company: bool) -> bool:
        """Whether the user has just changed its layout, by an act on it or on what it rests on."""
        (layout, lies, *_), shown = self.kept, self.shown.layout
        if not (self._is_edit and layout and shown and all(lies)):
            return self._is_edit
        if self.is_put or (layout.is_landing and has_company):
            return True
        if self.kept.is_pulled:
            return self._is_placed_anew
        # While the length is tried out, each try starts from the layout. The next edit accepts it.
        is_fed = shown.is_as_long(self.asked) and not layout.is_as_long(self.asked)
        is_accepted = is_fed and not (self.is_keyed or self.has_settings_of(self.shown))
        return is_accepted or self._starts_afresh()

    def contacts_of(self, lies: Sequence[Lie], others: Tubes) -> Contacts:
        """Find what is beside some rests of its strands."""
        given = layouts.reach_of(lies, self.clearances), self.strands_in_air.up[0], self.obstacles
        return layouts.contacts_of(lies, *given, others if self.reach is not None else NO_TUBES)

    def to_settle(self, start: Carried, drops: int = 0) -> resting.Cable:
        """Return it as the solver takes it, after so many tries that have failed."""
        lasts, strands, orders = list(start.lies), self.strands_in_air, list(self.orders)
        if drops or self._starts_afresh():
            lasts: list[Lie | None] = [None] * self.rows
            orders = [o._replace(span=o.span._replace(seed=o.span.seed + drops)) for o in orders]
        cable = resting.Cable(orders, strands, self.ties, self.obstacles, lasts, self.is_tied)
        if start.layout and (any(lasts) or cable.is_net):
            places = start.layout.rest.places
        elif not cable.is_net and (
            self.given.bending_length or self.ties.rolls.any() or len(self.ties.slides)
        ):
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
        return super().key() + f"{self.pile.key_of(self.order)} {self.near.disabled}".encode()

    def surroundings(self) -> Sequence[Floats | float]:
        layout = (lie.line.points for each in self.stored[1:] if each for lie in each.rest.lies)
        return int(self.near.digest[:8] or "0", 16) / 16**8, *layout

    def refresh_from(self, later: Self) -> None:
        super().refresh_from(later)
        # What it does not touch may have moved.
        self.near, self.reach, self.placed = later.near, later.reach, later.placed
        self.stored = later.stored
        vars(self).pop("obstacles", None)

    def progress(self) -> Iterator[float]:
        return self.pile.progress()

    def result(self) -> Result:
        """Return its rest, or raise."""
        return self.pile.result_of(self.order)

    def keep(self, cable: Object) -> None:
        if (result := self.result()).layout:
            saved.write(cable, self.slot, result.layout, result.shown)

    def figures(self, drawing: Drawing) -> dict[str, object]:
        found = {"held_back": self.result().rest.held_back, "placed": self.placed}
        found["disabled"] = self.near.disabled and json.dumps(self.near.disabled)
        return super().figures(drawing) | {name: each for name, each in found.items() if each}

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
            strain = 0 if given.bending_length else tension * self.strands_in_air.compliance
            lengths = solved.length / (1 + strain)
        places = np.repeat([place for _, place in exact.places_of_weights()], self.lines)
        return solved.polyline(IN_AIR * self.segments), lengths, places

    def _starts_afresh(self) -> bool:
        """One that neither collides nor was shaped has no lie to lose to new settings."""
        layout = self.kept.layout
        if self.reach is not None or self.is_keyed or self.kept.is_pulled or not layout:
            return False
        return not (layout.is_shaped or not layout.contacts or self.has_settings_of(self.kept))

    def _carry(self, cable: Object, context: EvalContext, is_old: bool) -> None:
        """Take what is stored to the present scene, and see if an edit has moved it since."""
        given = self.names, self.asked, self.ties.is_held, self.strands_in_air.up[0], self.obstacles
        self.kept = self.shown = layouts.carried(self.stored[0], *given)
        if self.stored[1] is not self.stored[0]:
            self.shown = layouts.carried(self.stored[1], *given)
        for number, lie in enumerate(self.shown.lies[:: self.lines] if not self.is_tied else ()):
            self._routes[number] = lie.route if lie else self._routes[number]

        # A frame may have moved them too, so they are compared with what was last drawn.
        numbers = np.concatenate((self.asked.anchors.reshape(-1), self.kept.supports.reshape(-1)))
        numbers = numbers[abs(numbers) < FLOOR_SIZE / 10]
        total, last = numbers @ np.exp(1j * np.arange(len(numbers))), record.read(cable).figures
        self.placed = [float(total.real), float(total.imag)]
        """A sum of the places of its anchors and supports, as the viewport has them."""
        moved = (
            math.dist(self.placed, last["placed"])
            if "placed" in last
            else (0 if is_old else math.inf)
        )
        self._is_placed_anew = moved > motions.rounding_of(self.asked.anchors)
        if context.depsgraph and context.depsgraph.mode == "RENDER":
            self.placed = last.get("placed", self.placed)

    def _migrated(
        self, rest: resting.Rest, was_dragged: bool, cable: Object, context: EvalContext
    ) -> Layout | None:
        """Make a layout of a rest of format 2 to 5. If that is what it shows, it fits the scene."""
        if len(rest.lies) != self.rows:
            return None
        shown, stored = (
            pile.tubes_of(cable, context).starts,
            self.drawn(rest.lies, self.segments)[0],
        )
        stored, asked, contacts = stored[:, :-1].reshape(-1, 3), self.asked, None
        allowed = 1e-4 * np.ptp(stored, axis=0).max() + 1e-6 * abs(stored).max()
        if shown.shape == stored.shape and abs(shown - stored).max() < allowed:
            contacts = self.contacts_of(rest.lies, NO_TUBES)
            contacts.gaps[:, 2] = np.nan  # The pile fills these in.
        else:
            then = np.array([lie.anchors for lie in rest.lies])
            asked = asked._replace(anchors=asked.anchors + then - asked.ends, ends=then)
        touches = tuple(data_of(cable)[RESTS].get("touches", ()))
        return Layout("", rest, self.names, asked, self.setup, contacts, touches, was_dragged)

    def _names(self) -> tuple[str, ...]:
        spans = self.given.spans
        # The ids of fixed spans are their places, which a drag changes.
        ids = range(len(spans.starts)) if spans.is_fixed else hash_random.mix(*spans.ids()).tolist()
        return tuple(f"{own:x}.{strand}" for own in ids for strand in range(self.lines))

    def _asked(self, settings: Collision, context: EvalContext) -> tuple[Asked, str]:
        """Return the numbers that a turn of the set rounds anew, and a digest of the others."""
        own, source = self.strands_in_air, source_of(settings)
        held = source.holders()
        holders = (held[0][0].object, held[-1][1].object) if held else (source.carrier(),) * 2
        paths = [
            _within(lines.evenly(each.path, PATH_SAMPLES))
            for each in self.orders
            if each.path is not None
        ]
        asked = Asked(
            self.given.table[: table.END.stop].T.reshape(-1, 2, 3).repeat(self.lines, axis=0),
            own.ends,
            np.concatenate((own.tangents, own.side_load[:, None]), axis=1),
            np.array([each[1:3] for each in self.orders]),
            np.column_stack(
                (self.radii, own.weight, own.bending_length, own.compliance, own.friction)
            ),
            np.array(paths).reshape(self.rows, -1) if paths else np.empty((self.rows, 0)),
            np.array([context.matrix(each) if each else motions.NONE for each in holders], float),
        )
        return asked, mesh_arrays.checksum(own.loads, np.array(self.segments), *self.ties)

    def _check_floor(self) -> None:
        floor, own = self.given.around.floor, self.strands_in_air
        heights = (self.given.table[: table.END.stop].T.reshape(-1, 2, 3) @ own.up[0]).repeat(
            self.lines, 0
        )
        if heights[self.ties.is_held].min(initial=math.inf) < floor - 1e-6 * (1 + abs(floor)):
            raise CatenaryError(modes.IMPOSSIBLE[Status.BELOW_FLOOR])


def _within(points: Floats) -> Floats:
    """The distances of a line's points from its ends and its middle."""
    return lines.norm(points[:, None] - points[[0, len(points) // 2, -1]])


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
