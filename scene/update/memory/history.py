"""The frames that some cables have played, and the way to those that they have not."""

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
from .casts import Cast, roster
from .group import Group, Snapshot
from .hoses import Hoses
from .played import Played
from .readings import Moment, Reading
from .rehearsal import Rehearsal

# Frames between two states that playing can go on from, and how many of those are kept. Beyond
# that they are thinned out.
CHECKPOINT_FRAMES = 12
MOST_CHECKPOINTS = 24
# Of all the frames of a scene. Past that, those that were played longest ago are dropped.
MOST_BYTES = 1e9

Frame = Mapping[int, Played | str]
"""By session id, each cable's shape, or why it has none."""


class History:
    """Each frame has a digest of its inputs, so that an edit drops only what it outdates."""

    most_bytes = MOST_BYTES

    def __init__(self, cast: Cast) -> None:
        self.cast, clock = cast, cast.clock
        period = clock.loop * clock.frame_seconds * clock.speed
        world = World(GRAVITY / clock.metres_per_unit, cast.touch, period)
        self._player = Hoses() if cast.are_hoses else Group(world)
        self._shown = SimpleNamespace(frame={})
        """The frame that the player is on, which is part of its state since twist adds up."""
        self._at = self.trusted = clock.start - 1
        """The last frame that is known to be up to date. The player has got to `_at`."""
        self._digests: dict[int, str] = {}
        self.frames: dict[int, Frame] = {}
        self._sizes: dict[int, int] = {}
        self.nbytes, self.edited = 0, None
        """`edited` is a frame that was played as an edit had left it, perhaps with no key."""
        self._checkpoints = {self._at: self._snapshot()}
        self._spacing = CHECKPOINT_FRAMES
        self._still: dict[int, Reading] = {}

    def doubt(self, frame: int | None = None) -> None:
        """Have the frames from one on, or else all, compared with the scene before their use."""
        self.trusted = min(self.trusted, (self.cast.clock.start if frame is None else frame) - 1)

    def agrees(self, context: EvalContext) -> bool:
        """Whether the present frame was played from what the scene has now. If not, doubt all."""
        known, graph = self._digests.get(int(context.frame)), context.depsgraph
        if not (known and graph and context.frame.is_integer()):
            return False
        moment = Moment(self.cast, context.on(graph), {})
        if moment.digest != known:
            self.doubt()
        return moment.digest == known

    def reach(self, frame: int, context: EvalContext) -> Frame | None:
        """Return a frame, after catching up with it. Return None if the deadline comes first."""
        if frame <= self.trusted and frame in self.frames:
            return self.frames[frame]
        return on_main_thread(lambda: self._catch_up(frame, context))

    def _catch_up(self, frame: int, context: EvalContext) -> Frame | None:
        deadline, began, first = context.deadline, time.monotonic(), self._next(frame)
        if began > deadline and first != frame:
            return None
        with (
            closing(Rehearsal(self.cast, context)) as rehearsal,
            _progress(first, frame) as manager,
        ):
            while frame > self.trusted or frame not in self.frames:
                moment = self._read(number := self._next(frame), context, rehearsal)
                if number == first:  # Or a large scene would take all the time just to be set up.
                    deadline += 3 * (time.monotonic() - began)
                self._take(number, moment)
                if manager:
                    manager.progress_update(number)
                if number < frame and time.monotonic() > deadline:
                    return None
        return self.frames[frame]

    def _shed(self) -> None:
        """Drop the frames that were played longest ago, if there are too many."""
        for frame in list(self.frames)[:-2] if self.nbytes > self.most_bytes else ():
            self._drop(frame)
            if self.nbytes < 0.9 * self.most_bytes:
                return

    def _next(self, frame: int) -> int:
        """Return the frame to read on the way to one: the first in doubt, or the next to play."""
        goal = min(frame, self.trusted + 1)
        if goal > self.trusted and goal in self._digests:
            return goal
        best = max(each for each in self._checkpoints if each < goal)
        if not best <= self._at < goal:
            self._checkpoints[best].restore()
            self._at = best
        return self._at + 1

    def _read(self, number: int, context: EvalContext, rehearsal: Rehearsal) -> Moment:
        cast, graph = self.cast, context.depsgraph
        source, still = cast.clock.source(number), self._still if number > cast.clock.start else {}
        # A render has meshes of its own, but must show the same motion.
        if source == context.frame and graph and graph.mode == "VIEWPORT":
            cables = filter(None, map(roster.find, cast.members))
            if all(context.evaluated(cable).is_evaluated for cable in cables):
                moment = Moment(cast, context.on(graph), still)
                if moment.is_whole():
                    self.edited = number if context.is_edit else self.edited
                    return moment
        return Moment(cast, rehearsal.at(source), still)

    def _take(self, number: int, moment: Moment) -> None:
        """Compare a frame with what it was played from, and play it if it is the next."""
        if number == self.cast.clock.start:
            readings = moment.read_well().items()
            self._still = {uid: each for uid, each in readings if uid not in self.cast.moving}
        if number > self.trusted and self._digests.get(number) == moment.digest:
            self.trusted = number
            return
        if number in self._digests and self._digests[number] != moment.digest:
            self._cut(number)
            if self._next(number) != number:
                return
        self._keep_checkpoint()
        self._at = self.cast.clock.start - 2  # Should the step be interrupted, it is at no frame.
        found, last = dict(self._player.advance(moment)), self._shown.frame
        for uid, played in found.items():
            try:
                if isinstance(played, Played) and isinstance(own := moment.readings[uid], Reading):
                    played.finish(moment.cables[uid], moment.context)
                    found[uid] = played.held(own.problem, own.holds, last.get(uid))
            except CatenaryError as error:
                found[uid] = str(error)
        self._shown.frame = {uid: each for uid, each in found.items() if isinstance(each, Played)}
        self._drop(number)
        self._sizes[number] = sum(
            e.nbytes for u, e in self._shown.frame.items() if e is not last.get(u)
        )
        self.frames[number], self._digests[number] = found, moment.digest
        self._at, self.trusted = number, max(self.trusted, number)
        self.nbytes += self._sizes[number]
        self._shed()

    def _snapshot(self) -> Snapshot:
        return Snapshot([*self._player.parts(), self._shown])

    def _keep_checkpoint(self) -> None:
        """Keep the present state until the next step is done, and longer if it is its turn."""
        start = self.cast.clock.start - 1
        self._spacing *= 2 if len(self._checkpoints) > MOST_CHECKPOINTS else 1
        kept = {n: each for n, each in self._checkpoints.items() if not (n - start) % self._spacing}
        self._checkpoints = kept | {self._at: self._snapshot()}

    def _cut(self, first: int) -> None:
        """Forget a frame and all after it."""
        for frame in [each for each in self._digests if each >= first]:
            self._drop(frame)
            del self._digests[frame]
        self._checkpoints = {n: each for n, each in self._checkpoints.items() if n < first}
        self.doubt(first)

    def _drop(self, frame: int) -> None:
        self.frames.pop(frame, None)
        self.nbytes -= self._sizes.pop(frame, 0)


@contextmanager
def _progress(first: int, last: int) -> Iterator[Any]:
    """Have the pointer count, unless there is only one frame to play."""
    manager = bpy.context.window_manager
    if first >= last or not manager:
        yield None
        return
    manager.progress_begin(first, last)
    try:
        yield manager
    finally:
        manager.progress_end()
