"""The rest that a cable of the general solver keeps on its mesh or curve."""

from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object

from ....saved_format import RESTS
from ....solver.general.resting import Rest
from ....solver.general.strands import Line
from ....solver.starts.span import Lie
from ...data.cables import data_of


class Digests(NamedTuple):
    """What a rest was made from."""

    ends: str = ""
    settings: str = ""
    still: str = ""
    """The triangles beside it that are not animated."""
    moving: str = ""
    cables: str = ""
    """The other cables beside it."""


class Saved(NamedTuple):
    key: str = ""
    """Of the problem that gave it."""
    rest: Rest = Rest([], np.empty(0), 0)
    names: tuple[str, ...] = ()
    """For each strand: its anchors, its number in the bundle, and whatever starts it afresh."""
    digests: Digests = Digests()
    touches: tuple[int, ...] = ()
    """The places in the pile of the cables beside it."""
    was_dragged: bool = False


def read(cable: Object) -> Saved:
    """Return what a cable has kept, which may be nothing."""
    if (stored := data_of(cable).get(RESTS)) is None:
        return Saved()
    if "names" not in stored:
        return _of_format_4(stored)
    heads = np.array(stored["heads"]).reshape(-1, 14)
    lies = [
        Lie(
            Line(own[:, :3].copy(), *own[:-1, 3:].T.copy()),
            head[:6].reshape(2, 3),
            head[6:12].reshape(2, 3),
            *head[12:].tolist(),
        )
        for head, own in zip(
            heads, np.array(stored["nodes"]).reshape(len(heads), -1, 5), strict=True
        )
    ]
    rest = Rest(lies, np.array(stored.get("places", ())), stored["held_back"])
    names, digests = tuple(stored["names"].split()), Digests(*stored["digests"].split())
    return Saved(
        stored["key"],
        rest,
        names,
        digests,
        tuple(stored.get("touches", ())),
        bool(stored["was_dragged"]),
    )


def write(cable: Object, saved: Saved) -> None:
    """Keep a rest on the cable."""
    lies, places, held_back = saved.rest
    heads = [(*lie.exits.flat, *lie.anchors.flat, lie.route, lie.fed) for lie in lies]
    nodes = [
        np.column_stack((points, np.append(shares, 0), np.append(tension, 0)))
        for (points, shares, tension), *_ in lies
    ]
    lists = {"places": places.tolist(), "touches": list(saved.touches)}
    data_of(cable)[RESTS] = {name: each for name, each in lists.items() if each} | {
        "key": saved.key,
        "names": " ".join(saved.names),
        "digests": " ".join(saved.digests),
        "heads": np.array(heads, float).reshape(-1),
        "nodes": np.array(nodes).reshape(-1),
        "held_back": held_back,
        "was_dragged": saved.was_dragged,
    }


def _of_format_4(stored: Any) -> Saved:
    """Up to then, lines had even segments and ran to the anchors. They have no names or digests."""
    heads, lies = np.array(stored["heads"]).reshape(-1, 8), []
    for head, own in zip(heads, np.array(stored["nodes"]).reshape(len(heads), -1, 10), strict=True):
        points, shares = own[:, :3].copy(), np.full(len(own) - 1, 1 / (len(own) - 1))
        line = Line(points, shares, own[:-1, 9].copy())
        lies.append(Lie(line, points[[0, -1]], points[[0, -1]], head.item(6)))
    return Saved(stored["key"], Rest(lies, np.empty(0), 0), was_dragged=bool(heads[:, 7].any()))
