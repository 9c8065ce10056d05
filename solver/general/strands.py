"""What the general solver is given. Lengths are in any one unit, and forces in newtons."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from ..arrays import Flags, Floats, Indices, summed


class Strands(NamedTuple):
    """All that acts on some strands at one time. Each array before `loads` has a row for each."""

    ends: Floats
    """(rows, 2, 3): where the ends are held, if they are."""
    tangents: Floats
    """Likewise, the directions in which they are clamped, from start to end, or zero."""
    length: Floats
    """Without stretch."""
    radius: Floats
    weight: Floats
    """Of one unit of length."""
    bending_length: Floats
    compliance: Floats
    """One over EA."""
    friction: Floats
    up: Floats
    side_load: Floats
    """The steady wind's push on one unit of length."""
    heading: Floats
    """Where the wind blows to, as a unit vector."""
    wind: Floats
    """The steady wind's speed."""
    drag: Floats
    """The push on one unit of length, from a unit of speed squared."""
    gusts: Floats
    """Their greatest speed."""
    inertia: Floats
    """1 if it swings. With 0 only damping holds it back on the way to its rest."""
    damping: Floats
    """A swing dies by the factor e in one over this many seconds."""
    strength: Floats
    """The tension at which it breaks, or 0 if it never does."""
    loads: Floats
    """(weights, 3): each one's row, its place along that from 0 to 1, and its force."""
    bodies: Floats
    """(weights, 3, 3): two corners of the box that each one carries, and the way of its Y axis."""

    @classmethod
    def plain(cls, ends: Floats, **given: Floats) -> Self:
        """Return strands with zero for all that is not given."""
        vectors, loads = np.zeros((len(ends), 3)), given.get("loads", np.empty((0, 3)))
        zeros = dict.fromkeys(cls._fields, vectors[:, 0]) | {"ends": ends, "tangents": 0 * ends}
        zeros |= dict.fromkeys(("side_load", "heading"), vectors)
        return cls(**zeros | {"loads": loads, "bodies": np.zeros((len(loads), 3, 3))} | given)

    def hung(self) -> Floats:
        """Return the force that hangs from each strand."""
        return summed(self.loads[:, 0].astype(int), self.loads[:, 2], len(self.length))

    def towards(self, later: Self, share: float) -> Self:
        """Return the strands part of the way to a later time."""
        if share == 1:
            return later
        found = self._make(a + share * (b - a) for a, b in zip(self, later, strict=True))
        has_crossed = self.loads[:, :1] != later.loads[:, :1]
        return found._replace(loads=np.where(has_crossed, later.loads, found.loads))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Return the rows of several, one after another."""
        firsts = _firsts([len(each.length) for each in parts])
        moved = (
            each._replace(loads=each.loads + np.array((first, 0, 0)))
            for each, first in zip(parts, firsts, strict=True)
        )
        return cls._make(map(np.concatenate, zip(*moved, strict=True)))


class Ties(NamedTuple):
    """How strands are joined and held. A start's number is twice its row, and its end's is next."""

    knots: Indices
    """(rows, 2), each below twice the rows. Ends with the same number are one point."""
    is_held: Flags
    """(rows, 2)."""
    joints: Indices
    """(joints, 2): pairs of ends across which the cable resists bending."""
    slides: Indices
    """Likewise, those through which it slides."""
    rolls: Flags
    """For each of the loads."""
    cables: Indices
    """The number of the cable that each row is part of."""

    def at_knots(self, points: Floats) -> Floats:
        """Return (rows, 2, 3) ends, with all at one knot where the first of them is."""
        _, first, knots = np.unique(self.knots.reshape(-1), return_index=True, return_inverse=True)
        return points.reshape(-1, 3)[first[knots]].reshape(points.shape)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Return the rows of several, one after another."""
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


class Line(NamedTuple):
    """One strand as it lies."""

    points: Floats
    shares: Floats
    """How much of the strand's length each segment is."""
    tension: Floats
    """In each segment, or zero where it is not known."""
    wound: Floats | None = None
    """For each segment, the radius that it was wound to, or zero. It has taken that set."""

    def wound_radii(self) -> Floats:
        """Return `wound`, or zeros."""
        return 0 * self.shares if self.wound is None else self.wound

    def wound_as(self, earlier: "Line") -> "Line":
        """Return it with the windings of an earlier line along which it was cut anew."""
        if not (radii := earlier.wound_radii()).any():
            return self
        own, others = ((each.points[1:] + each.points[:-1]) / 2 for each in (self, earlier))
        nearest = [np.square(others - middle).sum(axis=1).argmin() for middle in own]
        return self._replace(wound=radii[nearest])


def _firsts(counts: Sequence[int]) -> list[int]:
    return np.cumsum([0, *counts[:-1]]).tolist()
