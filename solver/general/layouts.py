"""How a cable was left lying, relative to what holds it and to what it touches."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .. import motions
from ..arrays import Flags, Floats, Indices
from ..collision.obstacles import Obstacle, Obstacles
from ..collision.patch import Tubes
from ..collision.proximity import gaps_to_obstacles, gaps_to_tubes
from ..lines import at, between, cross, distances_along, length_of, norm
from ..solution import unit
from ..starts.laying import CARRIED
from ..starts.span import Lie
from .resting import Rest

# What is within so many radii of a cable's centre line, and so many of its segments, is beside it.
BESIDE_RADII = 2.5
BESIDE_SEGMENTS = 0.1
# Of that distance: a gap that has changed by less is the same.
SAME_GAP = 0.005
# Two settings that differ by less than this share are the same. A turned set rounds them anew.
SAME_SIZE = 1e-5
# In radians: a cable that turns by more on one thing is wound round it.
WOUND = 1.5 * np.pi
# In the cable's lengths: a level thing that is wider is the ground, which takes no cable along.
GROUND = 2
# In its own move: how much of the cable on the ground is drawn after a thing that moves.
DRAWN_AFTER = 4


class Asked(NamedTuple):
    """What is asked of strands. All but `frames` has a row for each."""

    anchors: Floats
    """(rows, 2, 3), of each strand's span."""
    ends: Floats
    """The same, spread as a bundle's strands are."""
    vectors: Floats
    """(rows, 3, 3): the two clamps, and the wind."""
    rules: Floats
    """(rows, 2): what its route is multiplied by, and what is added to that."""
    sizes: Floats
    """Its radius, its weight and so on."""
    paths: Floats
    """Distances within the line that it is laid along, which stay the same as that is turned."""
    frames: Floats
    """(2, 4, 4): the matrices of the objects that hold its first and its last end."""

    def moved(self, motion: Floats) -> "Asked":
        """Return the same for a set that was moved."""
        return self._replace(
            anchors=motions.moved(motion, self.anchors),
            ends=motions.moved(motion, self.ends),
            vectors=self.vectors @ motion[:3, :3].T,
        )


class Support(NamedTuple):
    """An obstacle beside a cable, as it then stood."""

    name: str
    shape: str
    """A digest of its mesh."""
    matrix: Floats
    middle: Floats
    is_level: bool
    """The cable only lies on a level face of it."""
    is_wound: bool

    def at(self, obstacle: Obstacle) -> "Support":
        """Return it as an obstacle stands now."""
        return Support(*_stance(obstacle), self.is_level, self.is_wound)


class Contacts(NamedTuple):
    """What is beside each segment. A layout is still a rest wherever these are the same."""

    reach: Floats
    """How far was looked."""
    gaps: Floats
    """(segments, 3): to level ground, to any other surface, and to other cables."""
    owners: Indices
    """The number of its support, or -1."""
    supports: Sequence[Support]


class Layout(NamedTuple):
    key: str
    """Differs whenever its points do."""
    rest: Rest
    names: tuple[str, ...]
    """For each strand: its anchors, and its number in the bundle."""
    asked: Asked
    setup: str
    """A digest of the settings that no motion rounds, such as its segments."""
    contacts: Contacts | None = None
    """A line that has yet to settle has none."""
    touches: tuple[int, ...] = ()
    """The places in the pile of the cables beside it."""
    is_shaped: bool = False
    """The user has done more than drop it."""
    is_landing: bool = False
    """It was just put there, and the cables beside it have yet to give way."""
    is_disturbed: bool = False
    """It was derived from a layout that the scene no longer fits."""

    def is_as_long(self, asked: Asked) -> bool:
        """Whether its strands are cut by the same rules."""
        return _are_alike(self.asked.rules, asked.rules, _tolerance(asked))

    def has_settings(self, asked: Asked, setup: str) -> bool:
        """Whether it was made with the same settings."""
        pairs = (self.asked.vectors, asked.vectors), (self.asked.sizes, asked.sizes)
        return (
            self.setup == setup
            and self.is_as_long(asked)
            and _are_alike(*pairs[0], SAME_SIZE)
            and _are_alike(*pairs[1], 0)
        )


class Carried(NamedTuple):
    """A layout, taken to where its anchors and its supports are now."""

    layout: Layout | None
    """If it `is_whole`, in its new place."""
    lies: Sequence[Lie | None]
    """For each of the present strands."""
    is_whole: bool = False
    """It has at most been moved as one, and turned about the vertical."""
    is_pulled: bool = False
    """An anchor or a support has moved, and the others have not."""
    supports: Floats = np.empty((0, 4, 4))
    """The present matrices of those that are still there."""


def contacts_of(
    lies: Sequence[Lie], reach: Floats, up: Floats, obstacles: Obstacles, tubes: Tubes
) -> Contacts:
    """Find what is within reach of each segment."""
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
        stance = _stance(obstacles.members[member])
        supports.append(Support(*stance, not len(sides), bool(is_wound)))
    gaps = np.column_stack((gaps, gaps_to_tubes(starts, ends, reach, tubes)))
    return Contacts(reach, gaps, owners, supports)


def reach_of(lies: Sequence[Lie], radii: Floats) -> Floats:
    """Return how far from each segment a thing is beside it."""
    starts, ends = segments_of(lies)
    own = np.repeat(radii, [len(lie.line.shares) for lie in lies])
    return BESIDE_RADII * own + BESIDE_SEGMENTS * norm(ends - starts).mean()


def segments_of(lies: Sequence[Lie]) -> tuple[Floats, Floats]:
    """Return the start and the end of each segment."""
    lines = [lie.line.points for lie in lies]
    return np.concatenate([own[:-1] for own in lines]), np.concatenate([own[1:] for own in lines])


def changed_gaps(layout: Layout, gaps: Floats) -> Flags:
    """Return which gaps differ from a layout's own."""
    assert layout.contacts
    allowed = SAME_GAP * layout.contacts.reach[:, None] + _tolerance(layout.asked)
    return abs(gaps - layout.contacts.gaps) > allowed


def carried(
    layout: Layout | None,
    names: tuple[str, ...],
    asked: Asked,
    is_held: Flags,
    up: Floats,
    obstacles: Obstacles,
) -> Carried:
    """Move a layout with its anchors, and each stretch that lies on something with that."""
    if not layout or not (rows := _rows_of(layout, names, asked)):
        return Carried(layout, [None] * len(names))
    own, old = list(rows), list(rows.values())
    is_held = is_held[own] | ~is_held[own].any()
    then, now = layout.asked.anchors[old][is_held], asked.anchors[own][is_held]
    tolerance = _tolerance(asked) + _tolerance(layout.asked)
    length = max(length_of(lie.line.points) for lie in layout.rest.lies)
    frames = layout.asked.frames, asked.frames
    if is_dragged := (motion := motions.shared(then, now, *frames, up, tolerance)) is None:
        has_jumped = norm(now - then).min() > CARRIED * length
        motion = motions.fitted(then, now, up) if has_jumped else motions.NONE
    assert motion is not None

    supports = layout.contacts.supports if layout.contacts else ()
    found = [_found(each, motion, obstacles, tolerance) for each in supports]
    points = np.concatenate([lie.line.points for lie in layout.rest.lies])
    owners, shifts, is_pulled = _node_owners(layout), np.zeros(points.shape), is_dragged
    is_free, is_parted = owners < 0, False
    for number, (support, obstacle) in enumerate(zip(supports, found, strict=True)):
        nodes = owners == number
        given = points[nodes], motion, up, length, tolerance
        shift, has_moved = (
            _shift(support, obstacle, *given) if obstacle and nodes.any() else (None, False)
        )
        if shift is None or (far := norm(shift).max()) <= tolerance:
            is_free[nodes] = shift is None
        elif far > CARRIED * length and not support.is_wound:
            is_free[nodes] = is_parted = True
        else:
            shifts[nodes], is_pulled, is_parted = shift, is_pulled or has_moved, True

    lies = [lie.moved(motion) for lie in layout.rest.lies]
    misses = asked.ends[own] - motions.moved(motion, layout.asked.ends[old])
    is_whole = names == layout.names and len(rows) == len(names) and not (is_dragged or is_parted)
    is_whole = (
        is_whole and motions.is_upright(motion, up) and norm(misses[is_held]).max() <= tolerance
    )
    matrices = np.array([each.matrix for each in found if each]).reshape(-1, 4, 4)
    if is_whole:
        layout = _rebased(
            layout._replace(rest=layout.rest._replace(lies=lies)), motion, asked, found
        )
        lies = [
            _to_ends(lie, miss) for lie, miss in zip(lies, misses * is_held[..., None], strict=True)
        ]
        return Carried(layout, lies, True, False, matrices)
    is_level = np.array([*(each.is_level for each in supports), False])[owners]
    edges = np.cumsum([0, *(len(lie.line.points) for lie in lies)]).tolist()
    for row, miss in zip(old, misses, strict=True) if shifts.any() else ():
        nodes = slice(edges[row], edges[row + 1])
        lies[row] = _ridden(lies[row], shifts[nodes], miss, is_free[nodes], is_level[nodes], up)
    present = [lies[rows[row]] if row in rows else None for row in range(len(names))]
    return Carried(layout, present, False, is_pulled, matrices)


def _rows_of(layout: Layout, names: tuple[str, ...], asked: Asked) -> dict[int, int]:
    """For each strand that was there before, and whose path is the same, the row that it had."""
    known, tolerance = {name: row for row, name in enumerate(layout.names)}, _tolerance(asked)
    rows = {row: known[name] for row, name in enumerate(names) if name in known}
    if not (asked.paths.size or layout.asked.paths.size):
        return rows
    paths = asked.paths, layout.asked.paths
    return {a: b for a, b in rows.items() if _are_alike(paths[0][a], paths[1][b], 4 * tolerance)}


def _found(
    support: Support, motion: Floats, obstacles: Obstacles, tolerance: float
) -> Obstacle | None:
    """Find a support again. In a copy of a set, it is the one that came along."""
    goal = motions.moved(motion, support.middle)
    alike = [
        (each.name != support.name, float(norm(each.middle - goal)), number)
        for number, each in enumerate(obstacles.members)
        if each.name == support.name or each.surface.digest == support.shape
    ]
    best = min(
        (each for each in alike if each[1] <= 10 * tolerance or not each[0]),
        key=lambda each: (each[1] > 10 * tolerance, each),
        default=None,
    )
    return obstacles.members[best[2]] if best else None


def _shift(
    support: Support,
    obstacle: Obstacle,
    points: Floats,
    motion: Floats,
    up: Floats,
    length: float,
    tolerance: float,
) -> tuple[Floats | None, bool]:
    """Return how much further than the whole a support takes its points, and whether it moved."""
    own = motions.between(support.matrix, obstacle.matrix)
    is_reshaped = obstacle.surface.digest != support.shape
    if is_reshaped and norm(obstacle.middle - support.middle) <= 10 * tolerance:
        own = motions.NONE  # Its transform was applied, or its origin set.
    shift = (goals := motions.moved(own, points)) - motions.moved(motion, points)
    has_moved, is_rigid = bool(norm(goals - points).max() > tolerance), motions.is_rigid(own)
    is_ground = norm(obstacle.high - obstacle.low) > GROUND * length
    if support.is_level and (is_ground or not (has_moved and is_rigid)):
        return (shift @ up)[:, None] * up, has_moved
    is_kept = is_rigid or support.is_wound or norm(shift).max() <= tolerance
    return shift if is_kept else None, has_moved


def _ridden(
    lie: Lie, shifts: Floats, at_ends: Floats, is_free: Flags, is_level: Flags, up: Floats
) -> Lie:
    """Shift a strand's supported nodes. Those in the air, and near by on the ground, go between."""
    points, is_moved = lie.line.points, shifts.any(axis=1)
    along = distances_along(points)
    nearest = abs(along[:, None] - along[is_moved]).min(axis=1, initial=np.inf)
    is_drawn = is_level & ~is_moved & (nearest < DRAWN_AFTER * norm(shifts).max())
    is_known, shifts = ~(is_free | is_drawn), shifts.copy()
    # A winding goes as one with what it is round, or else with what it lies on.
    edges = np.flatnonzero(np.diff(np.pad(lie.line.wound_radii() > 0, 1))).reshape(-1, 2)
    for nodes in (np.arange(first, last + 1) for first, last in edges):
        held = nodes[~is_free[nodes]]
        if len(held := held if is_level[held].all() else held[~is_level[held]]):
            shifts[nodes] = at(nodes, held, shifts[held])
            is_known[nodes], is_drawn[nodes] = True, False
    is_known[[0, -1]], shifts[[0, -1]] = True, at_ends
    shifts = at(along, along[is_known], shifts[is_known])
    shifts -= np.outer(np.minimum(shifts @ up, 0) * is_drawn, up)
    return lie._replace(line=lie.line._replace(points=points + shifts), unridden=points)


def _node_owners(layout: Layout) -> Indices:
    """Give each node the support of either of its segments. The ground comes last."""
    counts = np.cumsum([len(lie.line.shares) for lie in layout.rest.lies])
    if not layout.contacts:
        return np.full(counts[-1] + len(counts), -1)
    owners, supports = layout.contacts.owners, layout.contacts.supports
    before, after = np.insert(owners, np.append(0, counts[:-1]), -1), np.insert(owners, counts, -1)
    ranks = np.array([*(2 - each.is_level for each in supports), 0])
    return np.where(ranks[before] > ranks[after], before, after)


def _rebased(layout: Layout, motion: Floats, asked: Asked, found: list[Obstacle | None]) -> Layout:
    """Return a layout whose lies were moved as one, as if it had been made there."""
    if contacts := layout.contacts:
        supports = [
            each.at(now)
            if now
            else each._replace(
                matrix=motion @ each.matrix, middle=motions.moved(motion, each.middle)
            )
            for each, now in zip(contacts.supports, found, strict=True)
        ]
        contacts = contacts._replace(supports=supports)
    return layout._replace(
        asked=layout.asked.moved(motion)._replace(frames=asked.frames),
        contacts=contacts,
    )


def _to_ends(lie: Lie, misses: Floats) -> Lie:
    """Make up for the rounding in a motion, so that the ends are just at their anchors."""
    if not misses.any():
        return lie
    points = between(lie.line.points, *lie.line.points[[0, -1]] + misses)
    return Lie(
        lie.line._replace(points=points),
        lie.exits + misses,
        lie.anchors + misses,
        lie.route,
        lie.fed,
    )


def _stance(obstacle: Obstacle) -> tuple[str, str, Floats, Floats]:
    return obstacle.name, obstacle.surface.digest, obstacle.matrix, obstacle.middle


def _tolerance(asked: Asked) -> float:
    return motions.rounding_of(asked.anchors)


def _are_alike(first: Floats, second: Floats, tolerance: float) -> bool:
    return first.shape == second.shape and np.allclose(first, second, SAME_SIZE, tolerance)
