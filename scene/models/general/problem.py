"""The problem of one cable for the general solver, with its obstacles and its layout."""

import copy
import json
import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol, Self

import numpy as np
from bpy.types import Object

from ....solver import CatenaryError, Status
from ....solver.arrays import Floats
from ....solver.collision.obstacles import Obstacles, level_floor
from ....solver.collision.patch import NO_TUBES, Tubes
from ....solver.general import resting
from ....solver.general.carrying import Carried
from ....solver.general.layouts import DrapeLayout
from ....solver.general.strands import Ties
from ....solver.starts import ends, laying, nets
from ....solver.starts.span import StrandPose
from ...data import limits, modes, table
from ...data.collision import Collision
from ...data.context import EvalContext
from .. import features
from ..description import Description
from ..elastic.problem import ElasticProblem
from ..problem import Drawing
from ..rod import RodProblem
from . import reach, saved
from .broad_phase import NearbyObstacles
from .layout_tracker import LayoutTracker
from .path import PathProblem
from .strands import load_axes, ties_of

# For each span. Two go to its leads, and fewer than six cannot follow an obstacle.
LEAST_SEGMENTS = 8
# For each segment: the samples of the open-air shape that a solve starts from.
SAMPLES_IN_AIR = 2


class Settled(NamedTuple):
    """What settling gives for one cable."""

    rest: resting.Rest
    layout: DrapeLayout | None
    """The layout to save, or None if nothing is to be saved."""
    shown: DrapeLayout
    """The rest, with its inputs and its contacts."""


class PileProtocol(Protocol):
    """The cables that settle together, each known by its pile order. See `piles.Pile`."""

    def key_of(self, order: int) -> str: ...
    def progress(self) -> Iterator[float]: ...
    def result_of(self, order: int) -> Settled: ...
    def others(self, order: int) -> dict[int, Tubes]: ...


class GeneralProblem(PathProblem):
    """Strands that settle, together with the other cables of their pile."""

    order: int
    """The cable's number in its pile. It is dropped on those with lower ones."""
    ties: Ties
    tracker: LayoutTracker
    pile: PileProtocol
    """The caller sets this before the digest is read."""

    @classmethod
    def read(cls, given: Description, settings: Collision, context: EvalContext) -> Self:
        _check_size(given, settings)
        if not settings.friction >= 0:
            raise CatenaryError("Friction is not a number. Check its driver or keys")
        if collides := features.has(settings, "collision"):
            given = reach.to_surfaces(given, settings, context)
        self, cable = cls(given, settings.segments, settings.friction), settings.cable
        self.order, self.near, self.ties = settings.pile_order, NearbyObstacles(), ties_of(self)
        self.tracker = tracker = LayoutTracker(self, self.ties, collides, settings, context)
        if (leads := self.leads()).any():  # Rounded, since a turn of the set changes its scale.
            tracker.setup += " ".join(f"{each:.4g}" for each in leads.flat)
        if given.around.floor > -math.inf:
            self._check_floor()
        if collides:
            self.reach, self.near = reach.read(self, self.ties, tracker.longest, settings, context)
        tracker.carry(self.obstacles, cable, context)
        for number, lie in enumerate(
            tracker.shown.lies[:: self.lines] if not self.is_network else ()
        ):
            self._routes[number] = lie.route if lie else self._routes[number]
        return self

    @cached_property
    def obstacles(self) -> Obstacles:
        """The obstacles in the cable's reach, and its floor."""
        if (floor := self.given.around.floor) == -math.inf:
            return self.near.obstacles
        up = self.strands_in_air.up[0]
        return Obstacles([*self.near.obstacles.members, level_floor(floor, up)])

    def is_like(self, other: "GeneralProblem") -> bool:
        """Return whether another reading of the cable has the same inputs, obstacles and layout."""
        first, second = (
            (p.tracker.inputs, p.near.digest, [each and each.key for each in p.tracker.stored])
            for p in (self, other)
        )
        return first == second

    def to_settle(self, start: Carried, drops: int = 0) -> resting.Cable:
        """Return the solver's input for this cable, starting from `start`.

        After `drops` failed tries it starts anew, with another seed.
        """
        lasts, strands, orders = list(start.lies), self.strands_in_air, list(self.orders)
        if drops or self.tracker.starts_afresh():
            lasts: list[StrandPose | None] = [None] * self.rows
            orders = [o._replace(span=o.span._replace(seed=o.span.seed + drops)) for o in orders]
        cable = resting.Cable(orders, strands, self.ties, self.obstacles, lasts, self.is_network)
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

    def support_state(self) -> Sequence[Floats | float]:
        layout = (
            lie.line.points for each in self.tracker.stored[1:] if each for lie in each.rest.lies
        )
        return int(self.near.digest[:8] or "0", 16) / 16**8, *layout

    def refresh_from(self, later: Self) -> None:
        super().refresh_from(later)
        self.reach, self.tracker = later.reach, later.tracker
        vars(self).pop("obstacles", None)

    def progress(self) -> Iterator[float]:
        return self.pile.progress()

    def result(self) -> Settled:
        """Return the cable's result, solving its pile if need be. Raise if it finds no rest."""
        return self.pile.result_of(self.order)

    def keep(self, cable: Object) -> None:
        if (result := self.result()).layout:
            saved.write(cable, self.tracker.slot, result.layout, result.shown)

    def figures(self, drawing: Drawing) -> dict[str, object]:
        found = self.notes() | {"held_back": self.result().rest.held_back}
        if self.given.bodies is not None:
            sides = load_axes(self)
            found["axes"] = np.hstack((0 * sides, sides)).reshape(-1).tolist()
        return super().figures(drawing) | {name: each for name, each in found.items() if each}

    def notes(self) -> dict[str, object]:
        """Return the figures that the next edit needs, whichever frame's shape is shown."""
        disabled = self.near.disabled and json.dumps(self.near.disabled)
        return {"placed": self.tracker.placed, "disabled": disabled}

    def among_others(self, settings: Collision, context: EvalContext) -> Self:
        """Return a copy with the obstacles of another frame, on which all else is the same."""
        found = copy.copy(self)
        if self.reach is not None:
            found.near = reach.within(self.reach, settings, context)
            vars(found).pop("obstacles", None)
        return found

    def places_of_weights(self) -> Sequence[tuple[int, float]]:
        asked, rest = super().places_of_weights(), self.result().rest
        if len(rest.places) < len(asked) * self.lines:
            return asked
        return [(row, rest.places.item(n * self.lines)) for n, (row, _) in enumerate(asked)]

    def room(self, points: Floats) -> Floats:
        most = float(np.ptp(points, axis=1).max()) / 4
        return ends.free_distances(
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
        """Return each strand's anchors, and the points where it comes clear of their surfaces."""
        if self.is_network:
            anchors, exits = nets.exits_of(self.orders, self.ties, self.obstacles)
        else:
            ways = [laying.way_of(each, self.obstacles, is_routed=False) for each in self.orders]
            anchors, exits = np.array([way[:2] for way in ways]).swapaxes(0, 1)
        return anchors, self.ties.at_knots(exits)

    def _lines(self) -> tuple[Floats, Floats]:
        return self.drawn(self.result().rest.lies, self.ties, self.segments)

    @cached_property
    def _in_air(self) -> tuple[Floats, Floats, Floats]:
        """The points, lengths and weights' places in open air, by the nearest exact solver."""
        given = self.given._replace(around=self.given.around._replace(floor=-math.inf))
        exact = RodProblem(given) if given.bending_length else ElasticProblem(given)
        solved = exact.solve([exact])  # pyright: ignore[reportArgumentType]
        lengths = np.array([order.span.length for order in self.orders])
        # A rod with leads may have been lengthened by what the route already includes.
        has_leads = bool(self.leads().any())
        is_measured = (given.bending_length and not has_leads) or len(self.ties.slides)
        if is_measured and not solved.status.any():
            tension = solved.tension_at(np.linspace(0, 1, 9)).mean(axis=1)
            strain = 0 if given.bending_length else tension * self.strands_in_air.compliance
            lengths = solved.length / (1 + strain)
        places = np.repeat([place for _, place in exact.places_of_weights()], self.lines)
        points = solved.polyline(SAMPLES_IN_AIR * self.segments)
        return points[:, 1:-1] if has_leads else points, lengths, places

    def _check_floor(self) -> None:
        """Raise if a held end is below the floor."""
        floor, own = self.given.around.floor, self.strands_in_air
        heights = (table.ends_of(self.given.table) @ own.up[0]).repeat(self.lines, 0)
        if heights[self.ties.is_held].min(initial=math.inf) < floor - 1e-6 * (1 + abs(floor)):
            raise CatenaryError(modes.IMPOSSIBLE[Status.BELOW_FLOOR])


def _check_size(given: Description, settings: Collision) -> None:
    """Raise if a cable has too many strands, or too many or too few segments."""
    strands, segments = given.table.shape[1] * settings.lines, settings.segments
    most = limits.MAX_SEGMENTS_DRAPED_AS_ONE
    if given.spans.knots:
        if strands > limits.MAX_NETWORK_EDGES:
            raise limits.TooLarge(
                f"A net or a structure that collides, is stiff or is in the wind can have "
                f"{limits.MAX_NETWORK_EDGES:,} pieces, and this has {strands:,}. Use a coarser one"
            )
    elif not LEAST_SEGMENTS <= segments <= most:
        raise limits.TooLarge(
            f"A draped cable takes {LEAST_SEGMENTS} to {most:,} segments, not {segments:,}. "
            "Change its Segments"
        )
    elif strands * segments > limits.MAX_DRAPED_SEGMENTS:
        raise limits.TooLarge(
            f"A draped cable can have {limits.MAX_DRAPED_SEGMENTS:,} segments in all, and "
            f"this has {strands * segments:,}. Lower its Segments, or split it"
        )
    elif settings.lines > limits.MAX_DRAPED_STRANDS and settings.collides():
        raise limits.TooLarge(
            f"A cable that collides can have {limits.MAX_DRAPED_STRANDS} loose strands, not "
            f"{settings.lines:,}. Pack them, or use fewer"
        )
