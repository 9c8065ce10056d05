"""Steps through a frame range, and comes back."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from numbers import Integral
from typing import Any, TypeVar

from bpy.types import Scene

from ...solver import CatenaryError
from ..data.context import EvalContext

Result = TypeVar("Result")
MAX_FRAMES = 10_000
LAST_FRAME = 1_048_573
_SIMULATIONS = {"CLOTH", "SOFT_BODY"}


def playing(frames: range) -> Generator[tuple[int, float], None, None]:
    """Yield each frame as it is set, and the share done. Simulations need earlier frames too."""
    scene = EvalContext().scene
    lead_in = range(min(_simulation_start(scene), frames[0]), frames[0])
    with returning(scene):
        for done, frame in enumerate((*lead_in, *frames), 1):
            scene.frame_set(frame)
            yield frame, done / (len(lead_in) + len(frames))


def finished(steps: Generator[float, None, Result]) -> Result:
    """Run work that yields its progress to its end, and return its result."""
    while True:
        try:
            next(steps)
        except StopIteration as stop:
            return stop.value


@contextmanager
def returning(scene: Scene) -> Iterator[None]:
    """Go back to the present frame afterwards."""
    frame, subframe = scene.frame_current, scene.frame_subframe
    try:
        yield
    finally:
        scene.frame_set(frame, subframe=subframe)


def frame_range(start: int, end: int) -> range:
    """Check a first and a last frame, and return the frames to key."""
    if not all(isinstance(at, Integral) and abs(int(at)) <= LAST_FRAME for at in (start, end)):
        raise CatenaryError(
            f"Frames must be whole numbers within {LAST_FRAME:,}: not {start}, {end}"
        )
    if end < start:
        raise CatenaryError(f"The last frame, {end}, comes before the first, {start}")
    if end - start >= MAX_FRAMES:
        raise CatenaryError(f"{end - start + 1:,} frames are over the limit of {MAX_FRAMES:,}")
    # The shutter is open beyond the frame itself.
    margin = int(EvalContext().scene.render.use_motion_blur)
    return range(start - margin, end + margin + 1)


def range_of(frames: Sequence[int] | None) -> range | None:
    """Return `frame_range` for a script's (first, last), or None for None."""
    if frames is None:
        return None
    if not isinstance(frames, tuple | list) or len(frames) != 2:
        raise CatenaryError(f"frames must be a first and a last frame, not {frames!r}")
    return frame_range(*frames)


def _simulation_start(scene: Any) -> int:
    caches = [m.point_cache for o in scene.objects for m in o.modifiers if m.type in _SIMULATIONS]
    if scene.rigidbody_world:
        caches.append(scene.rigidbody_world.point_cache)
    return min((cache.frame_start for cache in caches if not cache.is_baked), default=LAST_FRAME)
