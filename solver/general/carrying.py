"""Moves a layout along with its anchors, and with the obstacles that it lies on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .. import motions
from ..arrays import Flags, Floats, Indices
from ..collision.obstacles import Obstacle, Obstacles
from ..lines import at, between, distances_along, length_of, norm
from ..starts.laying import CARRIED
from ..starts.span import StrandPose
from .layouts import DrapeLayout, LayoutInputs, Support, are_alike, tolerance_of

# In cable lengths: a wider level obstacle is the ground, and does not carry the cable sideways.
GROUND = 2
# How much cable on the ground is dragged after a support that moves, in lengths of that move.
DRAWN_AFTER = 4


class Carried(NamedTuple):
    """A layout, moved to where its anchors and its supports are now."""

    layout: DrapeLayout | None
    """The layout: in its new place if `is_whole`, and otherwise as it was."""
    lies: Sequence[StrandPose | None]
    """The start for each present strand, or None for a new strand."""
    is_whole: bool = False
    """Whether it has only been shifted and turned about the vertical, as one piece."""
    is_pulled: bool = False
    """Whether some anchors or supports have moved relative to the others."""
    supports: Floats = np.empty((0, 4, 4))
    """The present matrices of the supports that still exist."""


def carried(
    layout: DrapeLayout | None,
    names: tuple[str, ...],
    asked: LayoutInputs,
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
    tolerance = tolerance_of(asked) + tolerance_of(layout.asked)
    length = max(length_of(lie.line.points) for lie in layout.rest.lies)
    frames = layout.asked.frames, asked.frames
    if is_dragged := (motion := motions.shared(then, now, *frames, up, tolerance)) is None:
        has_jumped = norm(now - then).min() > CARRIED * length
        motion = motions.fitted(then, now, up) if has_jumped else motions.NONE
    assert motion is not None

    supports = layout.contacts.supports if layout.contacts else ()
    found = [_find_support(each, motion, obstacles, tolerance) for each in supports]
    points = np.concatenate([lie.line.points for lie in layout.rest.lies])
    owners, shifts, is_pulled = _node_owners(layout), np.zeros(points.shape), is_dragged
    is_free, is_parted = owners < 0, False
    for number, (support, obstacle) in enumerate(zip(supports, found, strict=True)):
        nodes = owners == number
        given = points[nodes], motion, up, length, tolerance
        shift, has_moved = (
            _support_shift(support, obstacle, *given) if obstacle and nodes.any() else (None, False)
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
        lies[row] = _shifted_with_supports(
            lies[row], shifts[nodes], miss, is_free[nodes], is_level[nodes], up
        )
    present = [lies[rows[row]] if row in rows else None for row in range(len(names))]
    return Carried(layout, present, False, is_pulled, matrices)


def _rows_of(layout: DrapeLayout, names: tuple[str, ...], asked: LayoutInputs) -> dict[int, int]:
    """Map each strand that the layout has, with an unchanged path, to its row in the layout."""
    known, tolerance = {name: row for row, name in enumerate(layout.names)}, tolerance_of(asked)
    rows = {row: known[name] for row, name in enumerate(names) if name in known}
    if not (asked.paths.size or layout.asked.paths.size):
        return rows
    paths = asked.paths, layout.asked.paths
    return {a: b for a, b in rows.items() if are_alike(paths[0][a], paths[1][b], 4 * tolerance)}


def _find_support(
    support: Support, motion: Floats, obstacles: Obstacles, tolerance: float
) -> Obstacle | None:
    """Return the obstacle that a support now is, or None.

    In a copy of a set, that is the obstacle with the same mesh that moved with the anchors.
    """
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


def _support_shift(
    support: Support,
    obstacle: Obstacle,
    points: Floats,
    motion: Floats,
    up: Floats,
    length: float,
    tolerance: float,
) -> tuple[Floats | None, bool]:
    """Return the shifts that a support adds to `motion` at its points, and whether it moved.

    The shifts are None if the support was deformed, so that the points are free of it.
    """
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


def _shifted_with_supports(
    lie: StrandPose, shifts: Floats, at_ends: Floats, is_free: Flags, is_level: Flags, up: Floats
) -> StrandPose:
    """Shift a strand's supported nodes, and interpolate the shift for the others.

    Those are the nodes in the air, and those on the ground near a support that moved.
    """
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


def _node_owners(layout: DrapeLayout) -> Indices:
    """Return each node's support, or -1. Any other support wins over level ground."""
    counts = np.cumsum([len(lie.line.shares) for lie in layout.rest.lies])
    if not layout.contacts:
        return np.full(counts[-1] + len(counts), -1)
    owners, supports = layout.contacts.owners, layout.contacts.supports
    before, after = np.insert(owners, np.append(0, counts[:-1]), -1), np.insert(owners, counts, -1)
    ranks = np.array([*(2 - each.is_level for each in supports), 0])
    return np.where(ranks[before] > ranks[after], before, after)


def _rebased(
    layout: DrapeLayout, motion: Floats, asked: LayoutInputs, found: list[Obstacle | None]
) -> DrapeLayout:
    """Update the inputs and supports of a layout that was moved as one piece."""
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


def _to_ends(lie: StrandPose, misses: Floats) -> StrandPose:
    """Shear a strand so that its ends meet their anchors despite the rounding in a motion."""
    if not misses.any():
        return lie
    points = between(lie.line.points, *lie.line.points[[0, -1]] + misses)
    return StrandPose(
        lie.line._replace(points=points),
        lie.exits + misses,
        lie.anchors + misses,
        lie.route,
        lie.fed,
    )
