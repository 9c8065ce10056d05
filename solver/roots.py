"""Roots of many increasing functions at once."""

from collections.abc import Callable

import numpy as np

from .arrays import Floats, Indices

# The limit on iterations. Bisection alone takes the widest bracket in use to rounding in 60.
MAX_STEPS = 80


def bracketed_root(
    residual: Callable[[Floats, Indices], Floats], low: Floats, high: Floats, tolerance: float
) -> Floats:
    """Solve residual(x, rows) = 0, where it is negative at `low` and positive at `high`.

    Chandrupatla's method (Advances in Engineering Software 28, 1997): inverse quadratic
    interpolation where three points show it to be safe, and bisection elsewhere. A root outside
    the bracket gives the nearer end.
    """
    roots = np.empty_like(low)
    rows = np.arange(len(low))
    x, f = low, residual(low, rows)
    x_across, f_across = high, residual(high, rows)
    is_outside = (f > 0) | (f_across <= 0)
    if is_outside.any():
        roots[:] = np.where(f > 0, low, high)
        rows = rows[~is_outside]
        x, f, x_across, f_across = x[rows], f[rows], x_across[rows], f_across[rows]
    share = np.clip(f / (f - f_across), 0.01, 0.99)
    for _ in range(MAX_STEPS if len(rows) else 0):
        x_new = x + share * (x_across - x)
        f_new = residual(x_new, rows)
        same_side = (f_new > 0) == (f > 0)
        x_old, f_old = np.where(same_side, x, x_across), np.where(same_side, f, f_across)
        x_across, f_across = np.where(same_side, x_across, x), np.where(same_side, f_across, f)
        x, f = x_new, f_new
        roots[rows] = x

        width = np.abs(x_across - x)
        going = np.flatnonzero((np.abs(f) > tolerance) & (width > tolerance * (1 + np.abs(x))))
        if not len(going):
            break
        if len(going) < len(rows):
            rows, x, x_across, x_old = rows[going], x[going], x_across[going], x_old[going]
            f, f_across, f_old = f[going], f_across[going], f_old[going]

        with np.errstate(divide="ignore", invalid="ignore"):
            xi = (x - x_across) / (x_old - x_across)
            phi = (f - f_across) / (f_old - f_across)
            quadratic = f / (f_across - f) * f_old / (f_across - f_old)
            quadratic += (
                (x_old - x) / (x_across - x) * f / (f_old - f) * f_across / (f_old - f_across)
            )
            safe = (phi * phi < xi) & ((1 - phi) ** 2 < 1 - xi) & (quadratic > 0) & (quadratic < 1)
        share = np.where(safe, quadratic, 0.5)
    return roots
