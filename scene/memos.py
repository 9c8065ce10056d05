"""What large cables were last made from, so that an edit solves only the spans that it touches.

Numbers only. A memo counts only while its stamp is the mesh's, and may be dropped at any time.
"""

import threading
from typing import NamedTuple

from ..solver.arrays import Floats
from .solving import Readouts

MIN_SPANS = 64  # Fewer are solved in hardly more time than one.
MAX_BYTES = 100_000_000


class Memo(NamedTuple):
    stamp: str
    conditions: bytes
    """Whatever all spans depend on alike."""
    table: Floats
    readouts: Readouts

    @property
    def nbytes(self) -> int:
        return self.table.nbytes + sum(part.nbytes for part in self.readouts)


class Memos:
    """By the session id of the mesh or curve. The one written longest ago goes first."""

    def __init__(self) -> None:
        self._memos: dict[int, Memo] = {}
        self._bytes = 0
        self._lock = threading.Lock()

    def get(self, key: int) -> Memo | None:
        return self._memos.get(key)

    def put(self, key: int, memo: Memo) -> None:
        with self._lock:
            if old := self._memos.pop(key, None):
                self._bytes -= old.nbytes
            self._memos[key] = memo
            self._bytes += memo.nbytes
            while self._bytes > MAX_BYTES:
                self._bytes -= self._memos.pop(next(iter(self._memos))).nbytes

    def clear(self) -> None:
        with self._lock:
            self._memos.clear()
            self._bytes = 0


memos = Memos()
