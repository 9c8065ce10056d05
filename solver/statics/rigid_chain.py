"""The rest shape of a chain of equal rigid rods, which is not quite the smooth catenary.

With the rod as the unit of length and of weight, rod i points along (H, V + i - (n - 1) / 2).
H and V minimise the convex sum of those vectors' lengths, less H × run + V × rise.
"""

import numpy as np

from ..arrays import Flags, Floats
from ..catenary.solving import solve

# The limit on Newton steps.
MAX_STEPS = 60
# The limit on halvings in the line search.
MAX_HALVINGS = 30
# A chain with less slack than this fraction of its chord is straight.
TAUT = 1e-9


def joints(
    starts: Floats, ends: Floats, lengths: Floats, count: int, up: Floats
) -> tuple[Floats, Flags]:
    """Return the joints as (spans, count + 1, 3), and which spans reach their ends.

    In a fold narrower than a rod, the rod across the bottom is as short as it has to be.
    """
    chords = ends - starts
    rise = chords @ up
    level = chords - rise[:, None] * up
    run, rod = np.linalg.norm(level, axis=1), np.maximum(lengths / count, 1e-100)
    slack = np.flatnonzero(lengths > np.hypot(run, rise) * (1 + TAUT))
    steps = np.repeat(chords[:, None] / count, count, axis=1)

    goal = np.stack((run, rise))[:, slack] / rod[slack]
    along, upward = _directions(goal, count) * rod[slack, None]
    heading = level[slack] / np.maximum(run[slack], 1e-300)[:, None]
    steps[slack] = along[..., None] * heading[:, None] + upward[..., None] * up
    points = np.concatenate((starts[:, None], starts[:, None] + np.cumsum(steps, axis=1)), axis=1)
    gaps = np.linalg.norm(points[:, -1] - ends, axis=1)
    closes = gaps <= 1e-7 * lengths + 1e-12 * np.abs(ends).max()
    points[:, -1] = ends
    return points, closes


def _directions(goal: Floats, count: int) -> Floats:
    """Return (2, spans, count): the unit rods that add up to each (run, rise) in `goal`."""
    loads = np.arange(count) - (count - 1) / 2
    smooth = solve((0, 0), goal.T, length=count, strict=False)
    force = np.stack((np.clip(smooth.parameter, 1e-9, 1e12), np.zeros(goal.shape[1])))
    halved = np.clip(goal[0] / (2 * force[0]), 1e-12, 50)
    force[1] = goal[1] / (2 * np.tanh(halved))

    def pulls(force: Floats) -> tuple[Floats, Floats, Floats]:
        pull = np.stack(np.broadcast_arrays(force[0, :, None], force[1, :, None] + loads))
        size = np.maximum(np.hypot(*pull), 1e-30)
        return pull / size, size, (pull / size).sum(axis=2) - goal

    for _ in range(MAX_STEPS):
        (x, y), size, residual = pulls(force)
        if not (np.abs(residual) > 1e-12 * count).any():
            break
        xx, xy, yy = ((part / size).sum(axis=1) for part in (y * y, -x * y, x * x))
        step = np.stack((yy * residual[0] - xy * residual[1], xx * residual[1] - xy * residual[0]))
        step /= -np.maximum(xx * yy - xy * xy, 1e-100)
        for _ in range(MAX_HALVINGS):
            # Past the minimum along the step, the gradient turns upward.
            ahead = (pulls(force + step)[2] * step).sum(axis=0)
            too_far = ahead > -0.5 * (residual * step).sum(axis=0)
            if not too_far.any():
                break
            step[:, too_far] /= 2
        force += step
    directions, _, residual = pulls(force)
    for span in np.flatnonzero((np.abs(residual) > 1e-8 * count).any(axis=0) & (goal[0] < 1)):
        bottom = int(np.clip(np.round((count - 1 - goal[1, span]) / 2), 0, count - 1))
        directions[:, span] = 0 * loads, np.sign(loads - loads[bottom])
        left = goal[:, span] - directions[:, span].sum(axis=1)
        if 1e-3 < np.hypot(*left) <= 1:
            directions[:, span, bottom] = left
    return directions
