"""The general solver's input. Lengths are in any one unit, and forces in newtons."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from ..arrays import Flags, Floats, Indices, summed


class Strands(NamedTuple):
    """The properties and loads of strands at one time.

    A strand is one span of one cable. Each array before `loads` has a row for each strand.
    """

    ends: Floats
    """(rows, 2, 3): where the ends are held, if they are."""
    tangents: Floats
    """(rows, 2, 3): the directions in which the ends are clamped, from start to end, or zero."""
    length: Floats
    """The length without stretch."""
    radius: Floats
    weight: Floats
    """The weight per length."""
    bending_length: Floats
    compliance: Floats
    """One over EA."""
    friction: Floats
    """The friction coefficient."""
    up: Floats
    side_load: Floats
    """The steady wind's force per length."""
    heading: Floats
    """Where the wind blows to, as a unit vector."""
    wind: Floats
    """The steady wind's speed."""
    drag: Floats
    """The air's force per length, divided by the speed squared."""
    gusts: Floats
    """The gusts' greatest speed."""
    inertia: Floats
    """1 if the strand swings. With 0 it creeps to its rest against damping alone."""
    damping: Floats
    """The decay rate of a swing, per second."""
    strength: Floats
    """The tension at which it breaks, or 0 if it never does."""
    loads: Floats
    """(weights, 3): each one's row, its place along that from 0 to 1, and its force."""
    bodies: Floats
    """(weights, 3, 3): two corners of the box that each weight carries, and its Y axis."""

    @classmethod
    def plain(cls, ends: Floats, **given: Floats) -> Self:
        """Return strands with zero for all that is not given."""
        vectors, loads = np.zeros((len(ends), 3)), given.get("loads", np.empty((0, 3)))
        zeros = dict.fromkeys(cls._fields, vectors[:, 0]) | {"ends": ends, "tangents": 0 * ends}
        zeros |= dict.fromkeys(("side_load", "heading"), vectors)
        return cls(**zeros | {"loads": loads, "bodies": np.zeros((len(loads), 3, 3))} | given)

    def hung(self) -> Floats:
        """Return the sum of the point loads on each strand."""
        return summed(self.loads[:, 0].astype(int), self.loads[:, 2], len(self.length))

    def towards(self, later: Self, share: float) -> Self:
        """Interpolate between these strands and those of a later time."""
        if share == 1:
            return later
        found = self._make(a + share * (b - a) for a, b in zip(self, later, strict=True))
        has_crossed = self.loads[:, :1] != later.loads[:, :1]
        return found._replace(loads=np.where(has_crossed, later.loads, found.loads))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Concatenate the rows of several sets of strands."""
        firsts = _firsts([len(each.length) for each in parts])
        moved = (
            each._replace(loads=each.loads + np.array((first, 0, 0)))
            for each, first in zip(parts, firsts, strict=True)
        )
        return cls._make(map(np.concatenate, zip(*moved, strict=True)))


class Ties(NamedTuple):
    """How strands are joined and held. Row r has the ends 2r and 2r + 1."""

    knots: Indices
    """(rows, 2): a knot number below 2 × rows for each end. Ends with one number are one node."""
    is_held: Flags
    """(rows, 2): whether an end is pinned to its anchor."""
    joints: Indices
    """(joints, 2): pairs of ends across which the cable resists bending."""
    slides: Indices
    """(slides, 2): pairs of ends through which the cable slides."""
    rolls: Flags
    """Whether each load rolls along its strand."""
    cables: Indices
    """The number of the cable that each row is part of."""

    def at_knots(self, points: Floats) -> Floats:
        """Return (rows, 2, 3) end points, with all ends of a knot moved to the first of them."""
        _, first, knots = np.unique(self.knots.reshape(-1), return_index=True, return_inverse=True)
        return points.reshape(-1, 3)[first[knots]].reshape(points.shape)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Concatenate the rows of several sets of ties, and renumber their ends and cables."""
        ends = _firsts([each.knots.size for each in parts])
        cables = _firsts([each.cables.max() + 1 for each in parts])
        moved = (
            each._replace(
                knots=each.knots + end,
                joints=each.joints + end,
                slides=each.slides + end,
                cables=each.cables + cable,
            )
            for each, end, cable in zip(parts, ends, cables, strict=True)
        )
        return cls._make(map(np.concatenate, zip(*moved, strict=True)))


class StrandLine(NamedTuple):
    """The polyline of one strand, with each segment's rest length and tension."""

    points: Floats
    shares: Floats
    """Each segment's fraction of the strand's length."""
    tension: Floats
    """The tension in each segment, or zero where it is not known."""
    wound: Floats | None = None
    """The radius that each segment was wound to, or zero. See `Bending`."""

    def wound_radii(self) -> Floats:
        """Return `wound`, or zeros."""
        return 0 * self.shares if self.wound is None else self.wound

    def wound_as(self, earlier: "StrandLine") -> "StrandLine":
        """Return this line with the winding radii of the nearest segments of an earlier one."""
        if not (radii := earlier.wound_radii()).any():
            return self
        own, others = ((each.points[1:] + each.points[:-1]) / 2 for each in (self, earlier))
        nearest = [np.square(others - middle).sum(axis=1).argmin() for middle in own]
        return self._replace(wound=radii[nearest])


def _firsts(counts: Sequence[int]) -> list[int]:
    return np.cumsum([0, *counts[:-1]]).tolist()
