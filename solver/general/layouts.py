"""A cable's layout: how it was left lying, with its inputs and what lay beside it.

While the gaps to its surroundings stay the same, a layout is still a rest and needs no solve.
`carrying.py` moves one along with its anchors and supports.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .. import motions
from ..arrays import Flags, Floats, Indices
from ..collision.obstacles import Obstacle, Obstacles
from ..collision.patch import Tubes
from ..collision.proximity import gaps_to_obstacles, gaps_to_tubes
from ..lines import cross, norm, unit
from ..starts.span import StrandPose
from .resting import Rest

# How far from the centre line surroundings are recorded, in radii.
BESIDE_RADII = 2.5
# What is added to that distance, in mean segment lengths, since segments cut corners.
BESIDE_SEGMENTS = 0.1
# As a fraction of that distance: a gap that has changed by less counts as unchanged.
SAME_GAP = 0.005
# The relative difference within which two settings are equal. Turning a set rounds them anew.
SAME_SIZE = 1e-5
# In radians: a cable that turns by more than this on one obstacle is wound round it.
WOUND = 1.5 * np.pi


class LayoutInputs(NamedTuple):
    """The inputs that a layout was made for. All but `frames` has a row for each strand."""

    anchors: Floats
    """(rows, 2, 3): the anchors of each strand's span."""
    ends: Floats
    """(rows, 2, 3): each strand's own ends, which in a bundle are spread about the anchors."""
    vectors: Floats
    """(rows, 3, 3): the directions of the two clamps, and the wind."""
    rules: Floats
    """(rows, 2): the scale and the offset that give a strand's length from its route's."""
    sizes: Floats
    """The scalar settings, such as radius and weight."""
    paths: Floats
    """Distances within a path that is laid by hand, which identify it however it is turned."""
    frames: Floats
    """(2, 4, 4): the matrices of the objects that hold its first and its last end."""

    def moved(self, motion: Floats) -> "LayoutInputs":
        """Return the inputs after a 4 × 4 motion of the whole set."""
        return self._replace(
            anchors=motions.moved(motion, self.anchors),
            ends=motions.moved(motion, self.ends),
            vectors=self.vectors @ motion[:3, :3].T,
        )


class Support(NamedTuple):
    """An obstacle beside a cable, as it stood when the layout was made."""

    name: str
    shape: str
    """A digest of its mesh."""
    matrix: Floats
    middle: Floats
    is_level: bool
    """Whether the cable touches only level faces of it."""
    is_wound: bool
    """Whether the cable is wound round it."""

    def at(self, obstacle: Obstacle) -> "Support":
        """Return this support with an obstacle's present name, mesh and pose."""
        return Support(*_support_fields(obstacle), self.is_level, self.is_wound)


class Contacts(NamedTuple):
    """The distances from each segment to its surroundings, and the obstacles among those."""

    reach: Floats
    """The search distance for each segment."""
    gaps: Floats
    """(segments, 3): the distance to level ground, to any other surface, and to other cables."""
    owners: Indices
    """The index of each segment's support, or -1."""
    supports: Sequence[Support]


class DrapeLayout(NamedTuple):
    """A cable's rest, with what is needed to tell whether it is still one."""

    key: str
    """A digest that changes whenever the points do."""
    rest: Rest
    names: tuple[str, ...]
    """A name for each strand, made of its anchors and its number in the bundle."""
    asked: LayoutInputs
    setup: str
    """A digest of the settings that must match exactly, such as the segment count."""
    contacts: Contacts | None = None
    """What lies beside it, or None if it has yet to settle."""
    touches: tuple[int, ...] = ()
    """The indices, within the pile, of the cables beside it."""
    is_shaped: bool = False
    """Whether the user has shaped it, and not just dropped it."""
    is_landing: bool = False
    """Whether it was just put there, so the cables beside it have yet to give way."""
    is_disturbed: bool = False
    """Whether it was derived from a layout that no longer fits the scene."""

    def is_as_long(self, asked: LayoutInputs) -> bool:
        """Return whether its strands get their lengths by the same rules."""
        return are_alike(self.asked.rules, asked.rules, tolerance_of(asked))

    def has_settings(self, asked: LayoutInputs, setup: str) -> bool:
        """Return whether it was made with the same settings."""
        pairs = (self.asked.vectors, asked.vectors), (self.asked.sizes, asked.sizes)
        return (
            self.setup == setup
            and self.is_as_long(asked)
            and are_alike(*pairs[0], SAME_SIZE)
            and are_alike(*pairs[1], 0)
        )


def contacts_of(
    lies: Sequence[StrandPose], reach: Floats, up: Floats, obstacles: Obstacles, tubes: Tubes
) -> Contacts:
    """Measure the gaps from each segment to the obstacles and cables within `reach`."""
    starts, ends = segments_of(lies)
    gaps, members = gaps_to_obstacles(starts, ends, reach, up, obstacles)
    nearest, supports = np.where(members[:, 1] < 0, *members.T), []
    owners, tangents = np.full(len(nearest), -1), unit(ends - starts)
    rows = np.arange(len(lies)).repeat([len(lie.line.shares) for lie in lies])
    turns = cross(tangents[:-1], tangents[1:]) * (rows[1:] == rows[:-1])[:, None]
    for member in np.unique(nearest[nearest >= 0]).tolist():
        owners[nearest == member], sides = len(supports), np.flatnonzero(members[:, 1] == member)
        sides = sides[rows[sides] == rows[sides[:1]]]
        is_wound = len(sides) > 0 and norm(turns[sides[0] : sides[-1]].sum(axis=0)) > WOUND
        stance = _support_fields(obstacles.members[member])
        supports.append(Support(*stance, not len(sides), bool(is_wound)))
    gaps = np.column_stack((gaps, gaps_to_tubes(starts, ends, reach, tubes)))
    return Contacts(reach, gaps, owners, supports)


def reach_of(lies: Sequence[StrandPose], radii: Floats) -> Floats:
    """Return the distance from each segment within which its surroundings are recorded."""
    starts, ends = segments_of(lies)
    own = np.repeat(radii, [len(lie.line.shares) for lie in lies])
    return BESIDE_RADII * own + BESIDE_SEGMENTS * norm(ends - starts).mean()


def segments_of(lies: Sequence[StrandPose]) -> tuple[Floats, Floats]:
    """Return the start and the end of each segment."""
    lines = [lie.line.points for lie in lies]
    return np.concatenate([own[:-1] for own in lines]), np.concatenate([own[1:] for own in lines])


def changed_gaps(layout: DrapeLayout, gaps: Floats) -> Flags:
    """Return which gaps differ from a layout's own."""
    assert layout.contacts
    allowed = SAME_GAP * layout.contacts.reach[:, None] + tolerance_of(layout.asked)
    return abs(gaps - layout.contacts.gaps) > allowed


def _support_fields(obstacle: Obstacle) -> tuple[str, str, Floats, Floats]:
    return obstacle.name, obstacle.surface.digest, obstacle.matrix, obstacle.middle


def tolerance_of(asked: LayoutInputs) -> float:
    """Return how far the anchors may seem to move by float32 rounding alone."""
    return motions.rounding_of(asked.anchors)


def are_alike(first: Floats, second: Floats, tolerance: float) -> bool:
    """Return whether two arrays have one shape, and are equal but for rounding."""
    return first.shape == second.shape and np.allclose(first, second, SAME_SIZE, tolerance)
