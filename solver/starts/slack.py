"""Seeded bends and loops, in which slack lies on the ground."""

import numpy as np

from ..arrays import Floats

# The shortest and the longest wavelength of the bends in slack, in turning radii.
WAVES = 14, 55
# The least and the greatest radius of a loop, in turning radii.
LOOPS = 2.2, 3.6
# The greatest fraction of the slack that loops take up, so that some is left for bends.
LOOPED = 0.7
_SWINGS = np.linspace(0, 1, 33)[:, None] ** 1.5 * 3.2


def wander(run: float, length: float, turn: float, count: int, seed: int) -> tuple[Floats, Floats]:
    """Return x and y of `count` points on a random line of some length, from (0, 0) to (run, 0).

    Its heading is smooth noise, with a whole turn added for each loop. `turn` is its tightest
    radius.
    """
    chance = np.random.RandomState(seed % 2**32)  # Its numbers are the same in every numpy.
    places = (np.arange(count - 1) + 0.5) * (length / (count - 1))
    waves = np.geomspace(*WAVES, 5) * turn * chance.uniform(0.8, 1.25, 5)
    waves *= min(1, 1.6 * length / waves[2])
    phases, sizes = chance.uniform(0, 2 * np.pi, 5), chance.uniform(0.4, 1, 5) * np.sqrt(waves)
    noise = np.sin(2 * np.pi * places[:, None] / waves + phases) @ sizes
    window = _smoothstep(np.minimum(places, length - places) / min(3 * turn, length / 4))
    noise = (noise - noise @ window / window.sum()) * window
    noise /= max(np.sqrt(np.mean(noise**2) * 2), 1e-300)

    looping, spare = np.zeros(count - 1), LOOPED * (length - run)
    cells = max(int(length / (2.6 * np.pi * LOOPS[1] * turn)), 0)
    for cell in chance.permutation(cells):
        around = 2.5 * np.pi * turn * chance.uniform(*LOOPS)
        if around < spare and chance.uniform() < 0.8:
            spare -= around
            first = cell * length / cells + chance.uniform() * (length / cells - around)
            share = ((places - first) / around).clip(0, 1)
            looping += chance.choice((-2, 2)) * np.pi * (share + _smoothstep(share)) / 2
            noise *= 1 - np.sin(np.pi * share) ** 0.5 * (share < 1)

    reaches = np.minimum.accumulate(np.cos(_SWINGS * noise + looping).mean(axis=1)) * length
    headings = np.interp(-run, -reaches, _SWINGS[:, 0]) * noise + looping
    line = np.concatenate(((0,), np.exp(1j * headings).cumsum())) * (length / (count - 1))
    line += (run - line[-1]) * np.linspace(0, 1, count)
    return line.real, line.imag


def between_walls(across: Floats, left: Floats, right: Floats, spread: float) -> Floats:
    """Shift bends sideways until they about fit between walls, and keep their shapes.

    Each shift fades over `spread` points.
    """
    half = min(int(3 * spread), (len(across) - 1) // 2)
    bell = np.exp(-0.5 * (np.arange(-half, half + 1) / spread) ** 2)
    held = _smoothstep(
        np.minimum(*(np.arange(len(across))[::way] for way in (1, -1))) / (2 * spread)
    )
    for _ in range(12):
        excess = across - across.clip(-0.8 * right, 0.8 * left)
        across = across - held * np.convolve(excess, bell / bell.sum(), "same")
    return across


def _smoothstep(shares: Floats) -> Floats:
    shares = shares.clip(0, 1)
    return shares * shares * (3 - 2 * shares)
