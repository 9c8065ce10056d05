"""What a frame does to a cable: nothing, enough to wake it, or so much that it is a cut."""

import math
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum

import numpy as np

from ....solver import CatenaryError
from ....solver.arrays import Floats
from ....solver.collision.obstacles import Obstacle
from ....solver.collision.patch import Tubes
from ....solver.collision.proximity import gaps_to_tubes
from ....solver.lines import norm
from ...models.general.problem import GeneralProblem
from .readings import Reading
from .swinger import Swinger

# It is a cut if, within a frame, the speed of an anchor changes by so many times √(g × length).
JUMP = 5
# In radii: how near something that moves has to come to wake a cable.
WAKING = 3

Stir = Enum("Stir", "NONE SOME CUT")


def stir_of(swinger: Swinger, reading: Reading, frame_seconds: float) -> Stir:
    """Judge the next frame, and note how obstacles moved.

    Slow motion plays no part: it is what the animator sees that jumps.
    """
    last, problem = swinger.reading, reading.problem
    try:
        strands = reading.strands
    except CatenaryError:
        return Stir.CUT  # Its new start says why.
    if problem.rows != last.problem.rows or strands.loads.shape != last.strands.loads.shape:
        return Stir.CUT
    most = JUMP * math.sqrt(reading.gravity * reading.size(strands.length)) * frame_seconds
    is_held, is_first = swinger.is_held & reading.holds, swinger.moves is None
    moves = (problem.ends - last.problem.ends)[is_held]
    # On its first frame it has whatever speed its anchors share.
    usual = (
        moves.sum(axis=0) / max(len(moves), 1) if swinger.moves is None else swinger.moves[is_held]
    )
    jumps = norm(moves - usual).tolist()
    is_stirred = reading.inputs != last.inputs or strands.gusts.any() or strands.strength.any()

    points, known = swinger.played.drawing.lines[0].reshape(-1, 3), swinger.obstacle_moves
    margin = WAKING * strands.radius.max() + 2 * abs(strands.bodies[:, :2]).max(initial=0)
    own_low, own_high = points.min(axis=0) - margin, points.max(axis=0) + margin
    swinger.obstacle_moves = moved = {}
    for name, low, high, move in _moved_obstacles(last, reading):
        moved[name] = move
        if (low <= own_high).all() and (high >= own_low).all():
            is_stirred = True
            jumps += [] if is_first else [norm(move - known.get(name, 0))]
    return Stir.CUT if max(jumps, default=0) > most else Stir.SOME if is_stirred else Stir.NONE


def may_touch(tubes: Tubes, swinger: Swinger, far: float = 0) -> bool:
    """Whether some cables that move so far may come near another."""
    starts, ends, radii = swinger.tubes
    reach = far + WAKING * radii
    return bool((gaps_to_tubes(starts, ends, reach, tubes) < reach).any())


def _moved_obstacles(last: Reading, now: Reading) -> Iterator[tuple[str, Floats, Floats, Floats]]:
    """Yield the name of each that has changed, come or gone, the box that it swept and its move."""
    problems = [each.problem for each in (last, now)]
    nears = [each.near for each in problems if isinstance(each, GeneralProblem)]
    if len({each.digest for each in nears}) < 2:
        return
    before, after = (
        {(o.name, o.surface.digest, o.matrix.tobytes()): o for o in each.obstacles.members}
        for each in nears
    )
    changed = defaultdict[str, tuple[list[Obstacle], list[Obstacle]]](lambda: ([], []))
    for side, (own, other) in enumerate(((before, after), (after, before))):
        for key in (key for key in own if key not in other):
            changed[key[0]][side].append(own[key])
    for name, sides in changed.items():
        boxes = [np.array([(each.low, each.high) for each in side]) for side in sides if side]
        corners = np.concatenate(boxes).reshape(-1, 3)
        move = boxes[-1].mean(axis=(0, 1)) - boxes[0].mean(axis=(0, 1))
        yield name, corners.min(axis=0), corners.max(axis=0), move
