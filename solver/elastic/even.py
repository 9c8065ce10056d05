"""A free span under an even load, which comes down to one increasing equation.

With lengths in natural lengths, A half the difference of asinh(slope) between the ends, and
β = whole load / (2 × stiffness × (1 + thermal strain)):

    (run × sinh A / (A + β))² + (rise / (1 + β coth A))² = 1
"""

import numpy as np

from ..arrays import Floats, Indices
from ..lines import unit
from ..roots import bracketed_root
from .pieces import dot

# The run of a plumb span, in natural lengths. The usual formulas then fold it.
LEAST_RUN = 1e-40
_LOG_ANGLES = -150.0, 5.3


def start_tension(chord: Floats, load: Floats, natural: Floats, compliance: Floats) -> Floats:
    """Return the tension at the start, as (spans, 3). `load` is what it gains up to the end."""
    weight, up = np.sqrt(dot(load, load)), unit(load)
    rise = dot(chord, up)
    level = chord - rise[:, None] * up
    run = np.sqrt(dot(level, level))
    beta = compliance * weight / (2 * natural)
    h, v = np.maximum(run / natural, LEAST_RUN), rise / natural
    angle = _half_angle(h, v, beta)
    horizontal, middle = h / (2 * (angle + beta)), v / (2 * (beta + np.tanh(angle)))
    return weight[:, None] * (horizontal[:, None] * unit(level) + (middle - 0.5)[:, None] * up)


def _half_angle(h: Floats, v: Floats, beta: Floats) -> Floats:
    """Solve the module's equation for A.

    Its terms are sorted into those that grow and those that shrink, so that nothing cancels.
    """
    chord = np.hypot(h, v)
    excess = (chord - 1) * (chord + 1)
    columns = np.stack((h * h, v * v, beta, np.maximum(excess, 0), np.maximum(-excess, 0)))

    def residual(log_angle: Floats, rows: Indices) -> Floats:
        hh, vv, b, over, under = columns[:, rows]
        a = np.exp(log_angle)
        aa, k, share = a * a, b / np.tanh(a), a / (a + b)
        series = aa / 6 * (1 + aa / 20 * (1 + aa / 42 * (1 + aa / 72 * (1 + aa / 110))))
        bend = np.where(a < 0.2, series, np.sinh(a) / a - 1)
        growing = hh * share**2 * bend * (2 + bend) + over
        shrinking = hh * (b / (a + b)) * (1 + share) + vv * (k / (1 + k)) * (1 + 1 / (1 + k))
        shrinking += under
        sorted_form = np.log(growing + 1e-300) - np.log(shrinking + 1e-300)
        if not (over > 3).any():
            return sorted_form
        # Stretched to twice its length and more, it is the plain form that does not cancel.
        plain = np.log(hh * (share * (1 + bend)) ** 2 + vv / (1 + k) ** 2 + 1e-300)
        return np.where(over > 3, plain, sorted_form)

    low, high = (np.full(len(h), end) for end in _LOG_ANGLES)
    # Most roots lie in a narrow bracket, and one look at each of its ends saves many steps.
    everything = np.arange(len(h))
    for probe in (-2.5, 1.0) if len(h) else ():
        is_above = residual(np.full(len(h), probe), everything) > 0
        low = np.where(is_above, low, probe)
        high = np.where(is_above, np.minimum(high, probe), high)
    return np.exp(bracketed_root(residual, low, high, 1e-14))
