"""Solves a cable's net, from where it last came to rest.

What is kept holds numbers only, and may be dropped at any time.
"""

import hashlib
import threading
from typing import Any

import numpy as np
from bpy.types import Object

from ...solver import Net, solve_net
from ...solver.nets.solving import NetError

MOST_KNOTS_KEPT = 60_000
_kept: dict[int, tuple[bytes, Net]] = {}
_lock = threading.Lock()


def settle(cable: Object, numbers: Any = None, **given: Any) -> Net:
    """Takes the arguments of `solve_net`. `numbers` are the knots' vertices, for messages."""
    digest = hashlib.sha1(usedforsecurity=False)
    for value in given.values():
        digest.update(np.ascontiguousarray(value).data)
    key, stamp = cable.session_uid, digest.digest()
    last_stamp, last = _kept.get(key, (b"", None))
    if last and last_stamp == stamp:
        return last
    try:
        net = solve_net(**given, previous=last)
    except NetError as error:
        if numbers is None:
            raise
        words = "vertex", "vertices"
        raise NetError(error.cause.capitalize(), np.sort(numbers[error.knots]), words) from None
    with _lock:
        _kept.pop(key, None)
        _kept[key] = stamp, net
        while sum(len(each.points) + 100 for _, each in _kept.values()) > MOST_KNOTS_KEPT:
            del _kept[next(iter(_kept))]
    return net


def forget() -> None:
    _kept.clear()
