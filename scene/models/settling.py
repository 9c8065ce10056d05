"""Solves a cable's net, from where it last came to rest.

What is kept holds numbers and words only, and may be dropped at any time. A render calls from a
thread of its own. That needs no lock: each use of `_kept` is one atomic operation, and an entry
never changes and carries the digest of its input, so a lost race costs at most a solve.
"""

import dataclasses
import hashlib
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object

from ...solver import CatenaryError, Net, solve_net
from ...solver.nets.solving import NetError

# Factors take most of the memory, so results are kept for many more nets than warm starts are.
MOST_KNOTS_WARM, MOST_EDGES_KEPT = 60_000, 1_000_000
_OVERHEAD = 100  # Of an entry, in knots or edges.


class _Entry(NamedTuple):
    stamp: bytes = b""
    net: Net | None = None
    """After a refusal, the last good one."""
    refusal: str = ""


_kept: dict[int, _Entry] = {}


def settle(cable: Object, numbers: Any = None, **given: Any) -> Net:
    """Takes the arguments of `solve_net`. `numbers` are the knots' vertices, for messages."""
    digest = hashlib.sha1(usedforsecurity=False)
    for value in (*given.values(), () if numbers is None else numbers):
        digest.update(np.ascontiguousarray(value).data)
    key, stamp = cable.session_uid, digest.digest()
    entry = _kept.get(key, _Entry())
    if entry.stamp != stamp:
        try:
            entry = _Entry(stamp, solve_net(**given, previous=entry.net))
        except CatenaryError as error:
            entry = _Entry(stamp, entry.net, _worded(error, numbers))
        _kept.pop(key, None)  # The newest comes last.
        _kept[key] = entry
        _trim()
    if entry.refusal or entry.net is None:
        raise CatenaryError(entry.refusal)
    return entry.net


def forget() -> None:
    _kept.clear()


def _worded(error: CatenaryError, numbers: Any) -> str:
    if isinstance(error, NetError) and numbers is not None:
        vertices = np.sort(numbers[error.knots])
        error = NetError(error.cause.capitalize(), vertices, ("vertex", "vertices"))
    return str(error)


def _trim() -> None:
    """The oldest entries lose their warm starts first, and then their results."""
    knots = edges = 0
    for key, entry in reversed(_kept.copy().items()):
        net = entry.net
        knots += _OVERHEAD + (len(net.points) if net else 0)
        edges += _OVERHEAD + (net.cables.shape[0] if net else 0)
        if edges > MOST_EDGES_KEPT:
            _kept.pop(key, None)
        elif net and net._start and knots > MOST_KNOTS_WARM:
            _kept[key] = entry._replace(net=dataclasses.replace(net, _start=None))
