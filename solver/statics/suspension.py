"""A cable that carries equal loads at equal steps across, as under a bridge's hangers.

Each piece is a catenary with one parameter, so all have one half angle A. The vertical pull at a
piece's middle is then (w/2) coth A × its rise, so the knots balance as a beam's moments do.
"""

import numpy as np

from ..arrays import Floats

# The limit on fixed-point iterations for the pieces' lengths.
MAX_STEPS = 200


def pieces(
    run: Floats, rise: Floats, sag: Floats, count: int, load: float
) -> tuple[Floats, Floats]:
    """Return each knot's drop below the chord, (spans, count + 1), and each piece's length.

    `sag` is the drop at mid-span, and `load` what hangs from a unit of run, over the cable's own
    weight for a unit of length.
    """
    step, climb = (run / count)[:, None], (rise / count)[:, None]
    lengths, bow = np.repeat(np.hypot(step, climb), count, axis=1), np.zeros((len(run), 1))
    drops = np.zeros((len(run), count + 1))
    middle = slice(count // 2, (count + 1) // 2 + 1)
    for _ in range(MAX_STEPS):
        knots = load * step + (lengths[:, 1:] + lengths[:, :-1]) / 2
        shear = np.cumsum(np.pad(knots, ((0, 0), (1, 0))), axis=1)
        shear = shear.mean(axis=1, keepdims=True) - shear
        moments = np.cumsum(np.pad(shear, ((0, 0), (1, 0))), axis=1)
        deepest = np.maximum(moments[:, middle].mean(axis=1, keepdims=True), 1e-300)
        drops = moments * np.maximum(sag[:, None] - bow, 0) / deepest
        angle = np.arctanh(np.clip((sag[:, None] - bow) / (2 * deepest), 1e-100, 0.999))
        before = lengths
        lengths = np.hypot(climb - np.diff(drops, axis=1), step * np.sinh(angle) / angle)
        if count % 2:  # The middle is then within a piece, which has a sag of its own.
            bow = lengths[:, count // 2, None] * np.tanh(angle / 2) / 2
        if (np.abs(lengths - before) <= 1e-14 * lengths).all():
            break
    drops[:, -1] = 0
    return drops, lengths
