"""The result of a stiff solve."""

from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ..arrays import Flags, Floats, Indices, Statuses
from ..elastic import Cables
from ..lines import unit
from ..solution import Solution, interpolate, sags
from . import grading
from .given import StiffSpans, limp
from .problem import State, dot, norm

# The samples in each segment among which the sag and the lowest point are looked for.
SEARCHED = 4


class RodRest(NamedTuple):
    """The solver's raw result, with a row for each span."""

    nodes: Floats
    """(spans, segments + 1): the places between the segments."""
    graded_for: Floats
    """The length, slack and bending length for which the nodes were chosen."""
    tangents: Floats
    length: Floats
    pull: Floats
    limpness: Floats
    """From 0 to 1, how much of the shape is that of the limp cable."""
    is_guided: Flags
    """(spans, 2): whether an end is held in a direction, or continues into another span."""
    steps: Indices

    @property
    def state(self) -> State:
        """The solver's unknowns."""
        return State(self.tangents, self.length, self.pull)


class Rods(Solution):
    """Solved stiff spans. Places along one are fractions of its length."""

    def __init__(
        self, given: StiffSpans, found: RodRest, status: Statuses, shape: tuple[int, ...]
    ) -> None:
        self._given, self._found = given, found
        self._kept_places: dict[int, Floats] = {}
        reach = np.einsum("sn,sni->si", np.diff(found.nodes), found.tangents[:, 1:-1])
        ends = given.starts + reach * found.length[:, None]
        self._tips = np.where(given.is_free[:, None], ends, given.ends)
        """Where the last segment of each span must end."""
        self._gaps = self._tips - ends
        ends = self._tips
        if given.is_free.any() and found.limpness.any():
            ends = ends + found.limpness[:, None] * (self._limp._ends - ends)
        super().__init__(given.starts, ends, status, shape)

    @cached_property
    def length(self) -> Floats:
        return self._shaped(np.maximum(self._found.length, np.reshape(self.chord, -1)))

    @cached_property
    def steps(self) -> Indices:
        """How many Newton steps each span took."""
        return self._shaped(self._found.steps)

    @cached_property
    def sag(self) -> Floats:
        """The greatest drop below the chord. Beyond an end, that end's height counts."""
        return self._shaped(sags(self._dense, self._given.down, self._found.length))

    @cached_property
    def lowest_point(self) -> Floats:
        depths = dot(self._dense, self._given.down[:, None])
        return self._shaped(self._dense[np.arange(len(depths)), depths.argmax(axis=1)])

    @cached_property
    def horizontal_tension(self) -> Floats:
        """The size of the force perpendicular to the even load. It may be a thrust."""
        along, share = unit(self._given.load), self._found.limpness
        force = self._found.pull + self._given.forces.sum(axis=1)[:, None] * self._given.down
        found = norm(force - dot(force, along)[:, None] * along) * (1 - share)
        if share.any():
            found += share * np.where(share > 0, self._limp.horizontal_tension, 0)
        return self._shaped(found)

    def tension_on(self, places: Floats) -> Floats:
        given, found = self._given, self._found
        force = (1 - places)[..., None] * (found.length[:, None] * given.load)[:, None]
        for place, weight in zip(given.places.T, given.forces.T, strict=True):
            force += ((places <= place[:, None]) * weight[:, None])[..., None] * given.down[:, None]
        stiff = dot((force + found.pull[:, None]), self._tangents(places))
        if not found.limpness.any():
            return stiff
        share = found.limpness[:, None]
        return stiff * (1 - share) + share * np.where(share > 0, self._limp.tension_on(places), 0)

    def places(self, segments: int) -> Floats:
        if segments not in self._kept_places:
            found = self._found
            shares = np.pad(np.diff(found.nodes), ((0, 0), (1, 1)))
            curvature = 2 * norm(np.diff(found.tangents, axis=1)) / (shares[:, 1:] + shares[:, :-1])
            curvature[:, [0, -1]] *= 1 + 2 * found.is_guided  # `polyline` straightens these pieces.
            places = grading.by_curvature(found.nodes, curvature, segments)
            if (is_limp := found.limpness == 1).any():
                places = np.where(is_limp[:, None], self._limp.places(segments), places)
            self._kept_places[segments] = places
        return self._kept_places[segments]

    def polyline(self, segments: int) -> Floats:
        """Return the points to draw. The segment at a socket or a clip has the direction there."""
        points, found = super().polyline(segments), self._found
        for end, inner, sign in ((0, 1, 1), (-1, -2, -1)) if segments > 3 else ():
            piece = points[:, inner] - points[:, end]
            straight = sign * norm(piece)[:, None] * found.tangents[:, end]
            share = found.is_guided[:, end] * (1 - found.limpness)
            points[:, inner] += share[:, None] * (straight - piece)
        return points

    def segments_for(self, tolerance: float, most: int) -> int:
        """Return about the fewest segments with which `polyline` keeps within a tolerance."""
        segments = 4
        while segments < most:
            places, points = self.places(segments), self.polyline(segments)
            middles = self.points_on((places[:, 1:] + places[:, :-1]) / 2)
            if norm(middles - (points[:, 1:] + points[:, :-1]) / 2).max() <= 0.8 * tolerance:
                break
            segments += segments // 4
        return min(segments, most)

    def take(self, rows: slice) -> Self:
        given = self._given.take(np.arange(len(self._starts))[rows])
        found = self._found._make(each[rows] for each in self._found)
        return type(self)(given, found, self.status[rows], given.length.shape)

    @cached_property
    def _limp(self) -> Cables:
        return limp(self._given, self._found.length)

    @cached_property
    def _dense(self) -> Floats:
        nodes = self._found.nodes
        places = nodes[:, :-1, None] + np.diff(nodes)[..., None] * np.arange(SEARCHED) / SEARCHED
        return self.points_on(np.append(places.reshape(len(nodes), -1), nodes[:, -1:], axis=1))

    @cached_property
    def _spline(self) -> tuple[Floats, Floats]:
        """The point and the unit tangent at each node."""
        found = self._found
        shares = np.pad(np.diff(found.nodes), ((0, 0), (1, 1)))[..., None]
        offsets = np.cumsum(shares * found.tangents, axis=1)[:, :-1] * found.length[:, None, None]
        points = (
            self._given.starts[:, None] + offsets + found.nodes[..., None] * self._gaps[:, None]
        )
        between = shares[:, 1:] * found.tangents[:, :-1] + shares[:, :-1] * found.tangents[:, 1:]
        return points, unit(between)

    def _pieces(self, places: Floats) -> tuple[Floats, ...]:
        """Return each place's fraction of its segment, and that cubic's start, chord and slopes."""
        nodes, (points, tangents) = self._found.nodes, self._spline
        numbers, rows = np.arange(nodes.shape[1], dtype=float), np.arange(len(nodes))[:, None]
        cells = np.minimum(interpolate(places, nodes, numbers), numbers[-2]).astype(int)
        first, size = nodes[rows, cells], nodes[rows, cells + 1] - nodes[rows, cells]
        start, length = points[rows, cells], (size * self._found.length[:, None])[..., None]
        slopes = tangents[rows, cells] * length, tangents[rows, cells + 1] * length
        return ((places - first) / size)[..., None], start, points[rows, cells + 1] - start, *slopes

    def _points(self, fractions: Floats) -> Floats:
        u, start, chord, first, last = self._pieces(fractions)
        points = start + u * (chord + (1 - u) * ((1 - u) * (first - chord) - u * (last - chord)))
        if (share := self._found.limpness[:, None, None]).any():
            points += share * (self._limp._points(fractions) - points)
        return points

    def _tangents(self, fractions: Floats) -> Floats:
        u, _, chord, first, last = self._pieces(fractions)
        found = unit(
            6 * u * (1 - u) * chord + (1 - u) * (1 - 3 * u) * first + u * (3 * u - 2) * last
        )
        if (share := self._found.limpness[:, None, None]).any():
            found = unit(found + share * (self._limp._tangents(fractions) - found))
        return found
