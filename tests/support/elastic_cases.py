"""Seeded elastic spans, and slow references for them that share nothing with the solver."""

import mpmath as mp
import numpy as np

mp.mp.dps = 60


def ordinary(count, seed=0):
    random = np.random.default_rng(seed)
    run = 10 ** random.uniform(0, 3, count)
    ends = np.stack((run, 0 * run, run * random.uniform(0, 1.5, count)), axis=1)
    length = np.linalg.norm(ends, axis=1) * (0.995 + 10 ** random.uniform(-3, -0.5, count))
    weight = 10 ** random.uniform(0, 3, count)
    stiffness = weight * length * 10 ** random.uniform(1.5, 5, count)
    return ends, {"rest_length": length, "weight": weight, "stiffness": stiffness}


def harsh(count, seed=0):
    """Near-taut, vertical, very slack, very stiff and nearly weightless, mixed at random."""
    random = np.random.default_rng(seed)

    def either(*choices):
        return np.choose(random.integers(len(choices), size=count), choices)

    def powers(low, high):
        return 10 ** random.uniform(low, high, count)

    chord = powers(-3, 4)
    tilt = either(random.uniform(0, np.pi / 2, count), powers(-12, -1), 0, np.pi / 2)
    rise = np.cos(tilt) * either(1, -1)
    ends = chord[:, None] * np.stack((np.sin(tilt) * 0.6, np.sin(tilt) * 0.8, rise), axis=1)
    stiffness = either(powers(2, 10), powers(10, 20), np.inf)
    short = np.where(stiffness < np.inf, -powers(-12, -0.3), powers(-9, 0))
    length = chord * (1 + either(powers(-12, -3), powers(-3, 0), powers(0, 4), short))
    weight = either(powers(-12, -3), powers(-1, 3))
    return ends, {"rest_length": length, "weight": weight, "stiffness": stiffness}


def forces_at_60_digits(run, rise, length, weight, stiffness, guess, on_floor=False):
    """The horizontal tension, and the vertical one at the end, from the textbook's equations."""
    run, rise, length, weight, stiffness = map(
        mp.mpf, map(float, (run, rise, length, weight, stiffness))
    )

    def misses(h, top):
        hanging = top / weight if on_floor else length
        foot = top - weight * hanging
        x = length - hanging + h / weight * (mp.asinh(top / h) - mp.asinh(foot / h))
        z = (mp.hypot(h, top) - mp.hypot(h, foot)) / weight + (top + foot) / 2 * hanging / stiffness
        return x + h * length / stiffness - run, z - rise

    return [float(force) for force in mp.findroot(misses, [float(each) for each in guess])]


def divided_chain(end, length, weight, stiffness, loads, side=(0, 0, 0), count=4000):
    """Points of a chain of springs with the loads at its joints, by shooting for the first pull."""
    from scipy.optimize import minimize

    step = length / count
    gains = np.tile(np.subtract((0, 0, weight), side) * step, (count, 1))
    gains[0] /= 2
    for place, force in loads:
        gains[round(place * count), 2] += force
    gains = np.cumsum(gains, axis=0)

    def energy(first):
        pulls = first + gains
        sizes = np.linalg.norm(pulls, axis=1, keepdims=True)
        steps = step * (pulls / sizes + pulls / stiffness)
        return step * (sizes + sizes**2 / (2 * stiffness)).sum() - first @ end, steps

    def with_slope(first):
        value, steps = energy(first)
        return value, steps.sum(axis=0) - end

    first = minimize(with_slope, (1, 0.1, -1), jac=True, options={"gtol": 1e-9}).x
    return np.vstack(((0, 0, 0), np.cumsum(energy(first)[1], axis=0)))
