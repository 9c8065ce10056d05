"""The line that bones follow: a cable as it plays, or its bake."""

from contextlib import closing
from typing import Any

import numpy as np
from bpy.types import Object

from ....saved_format import OF_HOLDS
from ....solver import CatenaryError, lines
from ....solver.arrays import Floats
from ....solver.general.drapes import Drapes, gaps_in
from ....solver.solution import Solution
from ...data.cable_settings import settings_of
from ...data.cables import is_cable, require_cable
from ...data.context import EvalContext, evaluated_context, transform
from ...data.record import Readouts
from ...geometry import OUTPUTS
from ...models import holds
from ...models.problem import Drawing
from ...update import memory, solutions, substitutes
from .. import playback


class Followed:
    """A strand that breaks within the frames counts as two spans on all of them."""

    def __init__(self, given: Object, frames: range | None) -> None:
        """Raises unless it is given a cable or a bake."""
        is_bake = isinstance(given, Object) and not is_cable(given)
        self.cable = cable = (substitutes.cable_of(given) if is_bake else None) or given
        require_cable(cable)
        bake = substitutes.of(cable, "BAKE")
        if is_bake and bake != given:
            require_cable(given)
        # What a cable was only told for its bake, it does not play itself.
        told = substitutes.note_of(bake).inertia if bake else {}
        is_other = bool(
            told.get("inertia", bool(told)) or told.get("loop") or told.get("speed", 1) != 1
        )
        self._bake, self._breaks = bake if is_bake or is_other else None, dict[int, int]()
        self._last: Drawing | None = None
        self._is_held = not {*OF_HOLDS}.isdisjoint(getattr(cable.data, "attributes", {}).keys())
        if settings_of(cable).is_ever_on("breaking_tension"):
            last = (
                range(frames[-1], frames[-1] + 1)
                if frames
                else range(now := int(EvalContext().frame), now + 1)
            )
            with closing(playback.playing(last)) as played:
                found = [self._points(evaluated_context()) for frame, _ in played if frame in last]
            self._breaks = {int(row): int(at) for row, at in np.argwhere(gaps_in(found[0]))}

    def spans(self, context: EvalContext) -> Solution:
        """Return its spans on this frame."""
        if not (self._bake or self._breaks):
            return memory.measure(self.cable, context)
        points, pieces = self._points(context), []
        for row, line in enumerate(points):
            at = self._breaks.get(row)
            gap = 2 * bool(gaps_in(line).any())
            pieces += [line] if at is None else [line[: at + 1], line[at + gap :]]
        own = np.array([lines.resampled(each, points.shape[1] - 1) for each in pieces])
        return Drapes(own, 0 * own[..., 0], np.array(settings_of(self.cable).gravity))

    def held(self, context: EvalContext) -> Drawing | None:
        """Return its line on this frame, if its look follows sockets or surfaces."""
        if self._breaks or not self._is_held:
            return None
        if played := not self._bake and memory.played(self.cable, context):
            drawing = played.drawing
        else:
            problem, spans = solutions.rest_of(self.cable, context).problem, self.spans(context)
            line = spans.polyline(settings_of(self.cable).segments)[None]
            readouts = Readouts(spans.length, spans.sag, spans.lowest_point, spans.status)
            self._last = drawing = holds.added(problem, Drawing(line, readouts), last=self._last)
        return drawing if drawing.attributes.keys() & {*OF_HOLDS} else None

    def _points(self, context: EvalContext) -> Floats:
        if not (bake := self._bake):
            return memory.measure(self.cable, context).polyline(settings_of(self.cable).segments)
        data: Any = bake.data
        if not (data.shape_keys and (layout := OUTPUTS[bake.type].layout(data))):
            raise CatenaryError(f'"{bake.name}" is edited, so bones cannot follow it. Bake again')
        keys = data.shape_keys.key_blocks
        key = keys[
            min(max(int(context.frame) - substitutes.note_of(bake).frames[0], 0), len(keys) - 1)
        ]
        key.data.foreach_get("co", points := np.empty(3 * len(key.data), np.float32))
        own = points.reshape(-1, 3)[: layout[0] * layout[1]].reshape(*layout, 3)
        return transform(context.matrix(bake), own)
