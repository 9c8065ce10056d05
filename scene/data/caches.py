"""Caches of derived values, any of which may be dropped at any time at the cost of only time.

What cannot be worked out again belongs in `runtime`. A cache holds numbers, text and session ids,
never Blender data. A render uses them from a thread of its own: each step below is atomic, so a
race costs only a solve.
"""

import math
from typing import Generic, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")
_ALL: list[dict] = []


class Cache(dict[Key, Value], Generic[Key, Value]):
    """A dictionary that `clear_all` empties, and that `put` keeps within a size."""

    def __init__(self, max_bytes: float = math.inf) -> None:
        self.max_bytes, self._bytes = max_bytes, 0
        self._sizes: dict[Key, int] = {}
        _ALL.append(self)

    def put(self, key: Key, value: Value, size: int) -> None:
        """Store a value of about so many bytes, and drop the oldest others to make room."""
        self._bytes += size - self._sizes.pop(key, 0)
        for oldest in list(self._sizes) if self._bytes > self.max_bytes else ():
            self._bytes -= self._sizes.pop(oldest, 0)
            self.pop(oldest, None)
            if self._bytes < 0.8 * self.max_bytes:
                break
        self[key], self._sizes[key] = value, size

    def clear(self) -> None:
        super().clear()
        self._sizes, self._bytes = {}, 0


def clear_all() -> None:
    """Empty every cache."""
    for cache in _ALL:
        cache.clear()
