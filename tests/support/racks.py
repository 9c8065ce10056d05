"""A rack with rows of ports on its front, which faces -Y."""

import itertools
import random

import stage

PITCH = 0.016
_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def box(name, low, high, **where):
    return stage.mesh(
        name, list(itertools.product(*zip(low, high, strict=True))), (), _FACES, **where
    )


def rack(counts=(20, 20), gap=0.09, shift=0.0, pitch=PITCH):
    """Return it, and its rows from left to right. The ports' names say nothing of their order."""
    body = box("Rack", (-0.03, 0, -0.3), (max(counts) * pitch + 0.02, 0.3, 0.03))
    names = iter(random.Random(1).sample(range(1000), sum(counts)))
    rows = [
        [
            stage.add(f"Port {next(names)}", None, (n * pitch + row * shift, 0, -row * gap), body)
            for n in range(count)
        ]
        for row, count in enumerate(counts)
    ]
    for port in itertools.chain(*rows):
        port.empty_display_size = pitch / 4
    return body, rows
