"""What indexing a result gives, and the one-line summary that results print as."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .errors import Status

# The methods of a result that give an array with an entry for each span.
_BY_SPAN = ("at", "tangents", "tension_at", "sample", "horizontal_tension")


class Selection:
    """A view of some of a result's spans, with the same values and sampling methods."""

    def __init__(self, whole: Any, index: Any) -> None:
        self._whole, self._index = whole, index
        self.shape: tuple[int, ...] = np.shape(whole.status[index])

    def __getattr__(self, name: str) -> Any:
        value = None if name.startswith("_") else getattr(self._whole, name)
        if isinstance(value, np.ndarray):
            return value[self._index]
        if name not in _BY_SPAN:
            raise AttributeError(f"{name} is there on the whole result only")
        return self._method(name)

    def _method(self, name: str) -> Callable[..., Any]:
        whole, index = self._whole, self._index
        if len(whole.shape) == 1 and not self.shape and not isinstance(whole, Selection):
            row = range(len(whole))[index]  # A loop over all spans then takes linear time.
            whole, index = whole.take(slice(row, row + 1)), 0
        return lambda *given, **named: getattr(whole, name)(*given, **named)[index]

    def __repr__(self) -> str:
        return describe("Selection", self.length, self.sag, self.status)

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("this is a single span, which has no len()")
        return self.shape[0]

    def __getitem__(self, index: Any) -> "Selection":
        return Selection(self, index)

    def __iter__(self) -> Iterator["Selection"]:
        return (self[index] for index in range(len(self)))


def describe(kind: str, length: Any, sag: Any, status: Any) -> str:
    """Return a one-line summary of solved spans, for `repr`."""
    if not np.ndim(status):
        return f"<{kind}: length {length:.6g}, sag {sag:.6g}, {Status(status).name}>"
    numbers, counts = np.unique(status[status != 0], return_counts=True)
    flagged = "".join(
        f", {n:,} {Status(each).name}" for each, n in zip(numbers, counts, strict=True)
    )
    spans, most = " × ".join(f"{size:,}" for size in status.shape), np.max(sag, initial=0)
    sizes = f"total length {np.sum(length):.6g}, greatest sag {most:.6g}"
    return f"<{kind}: {spans} spans, {sizes}{flagged}>"
