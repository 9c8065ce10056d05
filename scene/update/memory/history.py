"""The cache of an island's frames, and catching up with those that are missing."""

import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from types import SimpleNamespace
from typing import Any

import bpy

from ....solver import CatenaryError
from ....solver.general.system import World
from ...data.context import EvalContext
from ...models.elastic.physics import GRAVITY
from ..faults import on_main_thread
from .continuation import RodContinuation
from .dynamics import Dynamics, Snapshot
from .islands import Island, roster
from .played import Played
from .readings import FrameReading, Reading
from .scratch_scene import ScratchScene

# The frames between two checkpoints, which is the most that an edit replays needlessly.
CHECKPOINT_FRAMES = 12
# Beyond this many, the spacing doubles, since each holds a whole solver state.
MOST_CHECKPOINTS = 24
# The size of all cached frames of a scene. Beyond it, those played longest ago are dropped.
MOST_BYTES = 1e9

Shapes = Mapping[int, Played | str]
"""By session id, each cable's shape, or why it has none."""


class History:
    """An island's played frames, and checkpoints of the solver's state.

    Each frame has a digest of its inputs. An edit only invalidates frames: they are read again, and
    playing goes on from the last checkpoint before the first whose digest differs.
    """

    most_bytes = MOST_BYTES

    def __init__(self, island: Island) -> None:
        self.island, clock = island, island.clock
        period = clock.loop * clock.frame_seconds * clock.speed
        world = World(GRAVITY / clock.metres_per_unit, island.collides, period)
        self._stepper = RodContinuation() if island.are_rods else Dynamics(world)
        self._shown = SimpleNamespace(frame={})
        """The shapes of the stepper's frame. They are part of its state, since twist adds up."""
        self._at = clock.start - 1
        """The frame that the stepper has got to."""
        self.valid_until = self._at
        """The last frame that is known to be up to date."""
        self._digests: dict[int, str] = {}
        self.frames: dict[int, Shapes] = {}
        self._sizes: dict[int, int] = {}
        self.nbytes = 0
        self.edited: int | None = None
        """A frame that was played as an edit had left the scene, perhaps with no key."""
        self._checkpoints = {self._at: self._snapshot()}
        self._spacing = CHECKPOINT_FRAMES
        self._still: dict[int, Reading] = {}
        """The first frame's readings of the members that have no animation of their own."""

    def invalidate(self, frame: int | None = None) -> None:
        """Have the frames from one on, or all, compared with the scene before their use."""
        self.valid_until = min(
            self.valid_until, (self.island.clock.start if frame is None else frame) - 1
        )

    def agrees(self, context: EvalContext) -> bool:
        """Return whether the present frame was played from what the scene has now.

        If its inputs differ, invalidate all frames.
        """
        known, graph = self._digests.get(int(context.frame)), context.depsgraph
        if not (known and graph and context.frame.is_integer()):
            return False
        inputs = FrameReading(self.island, context.on(graph), {})
        if inputs.digest != known:
            self.invalidate()
        return inputs.digest == known

    def reach(self, frame: int, context: EvalContext) -> Shapes | None:
        """Return a frame's shapes, after catching up. Return None if the deadline is first."""
        if frame <= self.valid_until and frame in self.frames:
            return self.frames[frame]
        return on_main_thread(lambda: self._catch_up(frame, context))

    def _catch_up(self, frame: int, context: EvalContext) -> Shapes | None:
        deadline, began, first = context.deadline, time.monotonic(), self._next(frame)
        if began > deadline and first != frame:
            return None
        with (
            closing(ScratchScene(self.island, context)) as scratch,
            _progress(first, frame) as manager,
        ):
            while frame > self.valid_until or frame not in self.frames:
                inputs = self._read(number := self._next(frame), context, scratch)
                if number == first:  # Setting up a large scene must not use up all the time.
                    deadline += 3 * (time.monotonic() - began)
                self._take(number, inputs)
                if manager:
                    manager.progress_update(number)
                if number < frame and time.monotonic() > deadline:
                    return None
        return self.frames[frame]

    def _evict(self) -> None:
        """Drop the frames that were played longest ago, if the cache is over its size."""
        for frame in list(self.frames)[:-2] if self.nbytes > self.most_bytes else ():
            self._drop(frame)
            if self.nbytes < 0.9 * self.most_bytes:
                return

    def _next(self, frame: int) -> int:
        """Return the next frame to read on the way to one, restoring a checkpoint if needed.

        That is the first invalidated frame, or else the next to be played.
        """
        goal = min(frame, self.valid_until + 1)
        if goal > self.valid_until and goal in self._digests:
            return goal
        best = max(each for each in self._checkpoints if each < goal)
        if not best <= self._at < goal:
            self._checkpoints[best].restore()
            self._at = best
        return self._at + 1

    def _read(self, number: int, context: EvalContext, scratch: ScratchScene) -> FrameReading:
        """Read a frame from the timeline's own graph if possible, or else in the scratch scene."""
        island, graph = self.island, context.depsgraph
        source, still = (
            island.clock.source(number),
            self._still if number > island.clock.start else {},
        )
        # A render has meshes of its own, but must show the same motion.
        if source == context.frame and graph and graph.mode == "VIEWPORT":
            cables = filter(None, map(roster.find, island.members))
            if all(context.evaluated(cable).is_evaluated for cable in cables):
                inputs = FrameReading(island, context.on(graph), still)
                if inputs.is_whole():
                    self.edited = number if context.is_edit else self.edited
                    return inputs
        return FrameReading(island, scratch.at(source), still)

    def _take(self, number: int, inputs: FrameReading) -> None:
        """Validate a cached frame against its inputs, or play it if it is next and differs."""
        if number == self.island.clock.start:
            readings = inputs.valid_readings().items()
            self._still = {uid: each for uid, each in readings if uid not in self.island.moving}
        if number > self.valid_until and self._digests.get(number) == inputs.digest:
            self.valid_until = number
            return
        if number in self._digests and self._digests[number] != inputs.digest:
            self._truncate(number)
            if self._next(number) != number:
                return
        self._keep_checkpoint()
        self._at = self.island.clock.start - 2  # Should the step be interrupted, it is at no frame.
        found, last = dict(self._stepper.advance(inputs)), self._shown.frame
        for uid, played in found.items():
            try:
                if isinstance(played, Played) and isinstance(own := inputs.readings[uid], Reading):
                    played.finish(inputs.cables[uid], inputs.context)
                    found[uid] = played.held(own.problem, own.holds, last.get(uid))
            except CatenaryError as error:
                found[uid] = str(error)
        self._shown.frame = {uid: each for uid, each in found.items() if isinstance(each, Played)}
        self._drop(number)
        self._sizes[number] = sum(
            e.nbytes for u, e in self._shown.frame.items() if e is not last.get(u)
        )
        self.frames[number], self._digests[number] = found, inputs.digest
        self._at, self.valid_until = number, max(self.valid_until, number)
        self.nbytes += self._sizes[number]
        self._evict()

    def _snapshot(self) -> Snapshot:
        return Snapshot([*self._stepper.parts(), self._shown])

    def _keep_checkpoint(self) -> None:
        """Save the state before a step, and drop the last one unless it is due."""
        start = self.island.clock.start - 1
        self._spacing *= 2 if len(self._checkpoints) > MOST_CHECKPOINTS else 1
        kept = {n: each for n, each in self._checkpoints.items() if not (n - start) % self._spacing}
        self._checkpoints = kept | {self._at: self._snapshot()}

    def _truncate(self, first: int) -> None:
        """Forget a frame and all after it."""
        for frame in [each for each in self._digests if each >= first]:
            self._drop(frame)
            del self._digests[frame]
        self._checkpoints = {n: each for n, each in self._checkpoints.items() if n < first}
        self.invalidate(first)

    def _drop(self, frame: int) -> None:
        self.frames.pop(frame, None)
        self.nbytes -= self._sizes.pop(frame, 0)


@contextmanager
def _progress(first: int, last: int) -> Iterator[Any]:
    """Show a progress count at the mouse pointer, unless there is only one frame to play."""
    manager = bpy.context.window_manager
    if first >= last or not manager:
        yield None
        return
    manager.progress_begin(first, last)
    try:
        yield manager
    finally:
        manager.progress_end()
