"""Spans between fixed world points, kept on the object in float64."""

from collections.abc import Callable

import numpy as np

from ...saved_format import SPANS
from ...solver import CatenaryError
from ...solver.arrays import Floats
from ..data import hash_random, library_overrides
from ..data.context import EvalContext
from .source import Source
from .span_set import SpanSet


class Arrays(Source):
    """Spans whose ends are stored on the cable, and so need no objects."""

    label, description, number = "Arrays", "Fixed points, stored on the cable", 3
    has_end_handles = True

    def store(self, starts: Floats, ends: Floats) -> None:
        """Store the ends of the spans, each as (spans, 3) world points."""
        self.cable[SPANS] = {"points": np.concatenate((starts.T, ends.T)).reshape(-1)}

    def spans(self, context: EvalContext) -> SpanSet:
        starts, ends = self._points()

        def ids() -> tuple[hash_random.Keys, hash_random.Keys]:
            first, second = ((points + 0.0).view(np.uint64) for points in (starts, ends))
            return hash_random.mix(*first), hash_random.mix(*second)

        return SpanSet(starts.T, ends.T, ids, is_fixed=True)

    def end_mover(self, span: int, end: int) -> Callable[[Floats], None]:
        library_overrides.require_local(self.cable, "The fixed spans")
        points = self._points().transpose(0, 2, 1)
        is_shared = (points == points[end, span]).all(axis=2, keepdims=True)
        return lambda step: self.store(*(points + is_shared * step))

    def _points(self) -> Floats:
        """Return the stored starts and ends, as (2, 3, spans)."""
        if SPANS not in self.cable:
            raise CatenaryError(
                f"The spans are gone: the custom property {SPANS} was deleted. Undo, or add the "
                "cable again"
            )
        return np.array(self.cable[SPANS]["points"]).reshape(2, 3, -1)
