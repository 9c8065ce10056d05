"""The rests that a draped cable keeps on its mesh or curve."""

from typing import NamedTuple

import numpy as np
from bpy.types import Object

from ....saved_format import RESTS
from ....solver.drape.resting import Rest
from ....solver.drape.span import State
from ...data.cables import data_of


class Digests(NamedTuple):
    """What one strand's rest was made from."""

    name: str
    """Its anchors, its number in the bundle, and whatever makes it start afresh."""
    ends: str
    settings: str
    still: str
    """The triangles beside it that are not animated."""
    moving: str
    """The others, and the cables."""


class Strand(NamedTuple):
    rest: Rest
    digests: Digests
    was_dragged: bool


class Saved(NamedTuple):
    key: str
    """Of the problem that gave them."""
    strands: list[Strand]


def read(cable: Object) -> Saved:
    """Return what a cable has kept, which may be nothing."""
    if (stored := data_of(cable).get(RESTS)) is None:
        return Saved("", [])
    heads = np.array(stored["heads"]).reshape(-1, 8)
    nodes = np.array(stored["nodes"]).reshape(len(heads), -1, 10)
    strands = []
    for head, own, line in zip(heads, nodes, stored["digests"].split("\n"), strict=True):
        points, slip, support = (own[:, first : first + 3].copy() for first in (0, 3, 6))
        state = State(points, slip, support, own[:, 9].copy())
        rest = Rest(state, head[:6].reshape(2, 3), head.item(6))
        strands.append(Strand(rest, Digests(*line.split()), bool(head[7])))
    return Saved(stored["key"], strands)


def write(cable: Object, saved: Saved) -> None:
    """Keep them on the cable."""
    heads = [(*rest.exits.flat, rest.route, was_dragged) for rest, _, was_dragged in saved.strands]
    data_of(cable)[RESTS] = {
        "key": saved.key,
        "digests": "\n".join(" ".join(each.digests) for each in saved.strands),
        "heads": np.array(heads, float).reshape(-1),
        "nodes": np.array([np.column_stack(each.rest.state) for each in saved.strands]).reshape(-1),
    }
