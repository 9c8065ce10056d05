"""What large cables were last made from, so that an edit solves only the spans that it touches.

Numbers only. A memo counts only while its stamp is the mesh's, and may be dropped at any time.
"""

from typing import NamedTuple

from ...solver.arrays import Floats
from ..models.catenary import Readouts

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

    def get(self, key: int) -> Memo | None:
        return self._memos.get(key)

    def put(self, key: int, memo: Memo) -> None:
        """Each step is atomic, since a render calls this from a thread of its own."""
        self._memos.pop(key, None)
        self._memos[key] = memo
        kept = list(self._memos.items())
        excess = sum(each.nbytes for _, each in kept) - MAX_BYTES
        for oldest, each in kept:
            if excess <= 0:
                break
            self._memos.pop(oldest, None)
            excess -= each.nbytes

    def clear(self) -> None:
        self._memos.clear()


memos = Memos()
