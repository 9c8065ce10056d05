"""Judges a picture from `stage.front_camera` by where it is opaque."""

import numpy as np
from oracle import Cable, distance_to_polyline
from PIL import Image


def coverage(path):
    return np.asarray(Image.open(path).convert("RGBA"))[..., 3] / 255


def distances(size, cable, centre, width):
    """From the middle of each pixel to the cable, in world units."""
    steps = ((np.arange(size) + 0.5) / size - 0.5) * width
    x, z = np.meshgrid(centre[0] + steps, centre[1] - steps)
    line = cable.dense()
    line = line[np.linspace(0, len(line) - 1, 80).astype(int)][:, ::2]
    return distance_to_polyline(np.stack([x.ravel(), z.ravel()], -1), line).reshape(size, size)


def assert_shows(path, start, end, radius, centre=(5, -2), width=16, **shape):
    """The picture has the whole reference cable, and nothing else."""
    alpha, cable = coverage(path), Cable(start, end, **shape)
    pixel = width / len(alpha)
    away = distances(len(alpha), cable, centre, width)
    assert not alpha[away > radius + pixel].any(), "something shows where the cable is not"
    assert alpha[away < max(radius - pixel, pixel / 3)].mean() > 0.8, "the cable is missing"
    area = alpha.sum() * pixel**2
    assert abs(area / (2 * radius * float(cable.length)) - 1) < 0.15, "the thickness is wrong"
