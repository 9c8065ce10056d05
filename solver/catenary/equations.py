"""The equations that tie a span's shape inputs together. docs/numerics.md derives them.

A span of run h, rise v, chord c and length L has slack L - c and half-angle A = h / 2a, where a
is its parameter. The shape is the same for a rise and a fall, so `rise` here is never negative.
"""

from collections.abc import Callable, Sequence

import numpy as np

from ..arrays import Floats, Indices
from ..roots import bracketed_root

# A² / y in powers of y = log(sinh A / A): exact to rounding below 0.01, within 2e-4 below 2.
INVERSE_SERIES = (6, 6 / 5, 4 / 175, -2 / 175, 676 / 336875)
# (sinh A / A - 1) / A² in powers of A², and (exp x - 1 - x) / x² in powers of x.
SINH_SERIES = (1 / 6, 1 / 120, 1 / 5040, 1 / 362880, 1 / 39916800)
EXP_SERIES = (1 / 2, 1 / 6, 1 / 24, 1 / 120, 1 / 720, 1 / 5040, 1 / 40320)


def half_angle_from_slack(run: Floats, rise: Floats, slack: Floats) -> Floats:
    """Solve sinh A / A = sqrt(L² - v²) / h."""
    run_squared = run * run
    chord = np.sqrt(run_squared + rise * rise)
    # L² - c² as a product: the difference itself cancels on a taut span.
    y = 0.5 * np.log1p(slack * (2 * chord + slack) / run_squared)
    estimate = np.sqrt(y * _polynomial(INVERSE_SERIES, np.minimum(y, 2)))
    deep = y > 2
    if deep.any():
        offset = y[deep] + np.log(2)
        guess = offset + 1
        for _ in range(4):
            guess = offset + np.log(guess)
        estimate[deep] = guess

    # Newton's method would only add noise to a small angle, which the series has settled.
    angle = np.maximum(estimate, 0.2)
    target = np.maximum(y, 0.01)
    for _ in range(2):
        grow = np.exp(angle)
        shrink = 1 / grow
        double_sinh = grow - shrink
        inverse = 1 / angle
        slope = (grow + shrink) / double_sinh - inverse
        angle -= (np.log(0.5 * double_sinh * inverse) - target) / slope
    return np.where(y < 0.01, estimate, angle)


def half_angle_from_sag(run: Floats, rise: Floats, sag: Floats) -> Floats:
    """Solve for the half-angle that gives this sag."""
    chord = np.sqrt(run * run + rise * rise)

    def residual(log_angle: Floats, rows: Indices) -> Floats:
        h, v, c, angle = run[rows], rise[rows], chord[rows], np.exp(log_angle)
        return np.log(sag_of(h, v, c, slack_of(h, c, angle), angle) / sag[rows])

    # The sag lies between those of level spans as wide as the run and as the chord.
    low, high = np.arcsinh(4 * sag / chord), 2 * np.arcsinh(2 * sag / run)
    return np.exp(bracketed_root(residual, np.log(low) - 0.01, np.log(high) + 0.01, 2e-15))


def half_angle_from_depth(run: Floats, rise: Floats, depth: Floats) -> Floats:
    """Solve for a lowest point `depth` below the lower anchor.

    With q² = A and each anchor d above that point, q² is the sum of asinh(q sqrt(d / h)).
    """
    near, far = np.sqrt(depth / run), np.sqrt((depth + rise) / run)
    # Every step stays above the root, from where Newton's method cannot overshoot.
    q = near + far
    for _ in range(2):
        q = np.sqrt(np.arcsinh(q * near) + np.arcsinh(q * far))
    for _ in range(5):
        a, b = q * near, q * far
        slope = 2 * q - near / np.sqrt(1 + a * a) - far / np.sqrt(1 + b * b)
        q -= (q * q - np.arcsinh(a) - np.arcsinh(b)) / slope
    return q * q


def half_angle_from_parameter(run: Floats, rise: Floats, parameter: Floats) -> Floats:
    """Return h / 2a."""
    return run / (2 * parameter)


Equation = Callable[[Floats, Floats, Floats], Floats]
EQUATIONS: tuple[Equation, ...] = (
    half_angle_from_slack,
    half_angle_from_sag,
    half_angle_from_depth,
    half_angle_from_parameter,
)


def slack_of(run: Floats, chord: Floats, angle: Floats) -> Floats:
    """Return L - c for a half-angle, without cancellation."""
    squared = angle * angle
    excess = np.where(
        angle < 0.2,
        squared * _polynomial(SINH_SERIES, squared),
        np.sinh(angle) / np.maximum(angle, 0.2) - 1,
    )
    spare = run * run * excess * (2 + excess)  # L² - c²
    return spare / (np.sqrt(chord * chord + spare) + chord)


def sag_of(run: Floats, rise: Floats, chord: Floats, slack: Floats, angle: Floats) -> Floats:
    """Return the drop where the cable runs parallel to the chord, as a sum of positive terms."""
    steep = chord + rise
    shallow = run * run / steep  # c - v
    # The hyperbolic angle from the lower anchor to that place.
    reach = angle + 0.5 * (np.log1p(slack / shallow) - np.log1p(slack / steep))
    return (steep * _exp_remainder(-reach) + shallow * _exp_remainder(reach)) / (4 * angle)


def _exp_remainder(x: Floats) -> Floats:
    """Return exp(x) - 1 - x, without cancellation."""
    return np.where(np.abs(x) < 0.04, x * x * _polynomial(EXP_SERIES, x), np.expm1(x) - x)


def _polynomial(coefficients: Sequence[float], x: Floats) -> Floats:
    total = x * coefficients[-1]
    for coefficient in coefficients[-2:0:-1]:
        total += coefficient
        total *= x
    total += coefficients[0]
    return total
