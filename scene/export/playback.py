"""Step the scene through a range of frames, and return to the present one."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from numbers import Integral
from typing import Any, TypeVar

import bpy
from bpy.types import Object, Scene

from ...solver import CatenaryError
from ..data import drivers, selection
from ..data.context import EvalContext
from ..data.swing import MOST_FRAMES
from ..data.upstream import SIMULATED
from ..geometry import pile
from ..update import handlers
from ..update.contexts import evaluated_context, new_context

Result = TypeVar("Result")
LAST_FRAME = 1_048_573  # Blender's last, less the margin for motion blur.


def playing(frames: range) -> Generator[tuple[int, float], None, None]:
    """Set each frame, and yield it with the progress from 0 to 1.

    Unbaked simulations are played from their start, so earlier frames may come first.
    """
    scene = EvalContext().scene
    lead_in = range(min(_simulation_start(scene), frames[0]), frames[0])
    with restoring_frame(scene):
        for done, frame in enumerate((*lead_in, *frames), 1):
            scene.frame_set(frame)
            yield frame, done / (len(lead_in) + len(frames))


def playing_cables(
    frames: range, cables: Sequence[Object]
) -> Generator[tuple[int, float, EvalContext, set[Object]], None, None]:
    """Yield each frame, the progress, its context, and which of `cables` may have changed."""
    # Blender reports no change of an obstacle on a cable, nor of a cable that is not seen.
    unreported = {cable for cable in cables if pile.collides(cable) or not cable.visible_get()}
    _refresh_driving_properties()
    with _evaluating(cables), handlers.watching() as changed, closing(playing(frames)) as played:
        for frame, share in played:
            changed.update(cables if frame <= frames[0] else unreported)
            context = new_context(bpy.context.evaluated_depsgraph_get(), frame_change=True)
            yield frame, share, context, changed
            changed.clear()


def _refresh_driving_properties() -> None:
    """Tag the owners of custom properties that drivers read.

    A script's change to such a property reaches a render, but not the viewport's drivers.
    """
    owners = (each.animation_data for each in (*bpy.data.objects, *bpy.data.shape_keys))
    curves = (c for each in owners if each for c in each.drivers if not drivers.is_ours(c))
    targets = (t for c in curves if c.driver for var in c.driver.variables for t in var.targets)
    for block in {target.id for target in targets if target.id and '["' in target.data_path}:
        block.update_tag()


@contextmanager
def _evaluating(objects: Sequence[Object]) -> Iterator[None]:
    """Have Blender evaluate objects that are disabled or excluded, by depending on them."""
    context = evaluated_context()
    links = drivers.shapes_of([obj for obj in objects if not obj.visible_get()])
    if not links:
        yield
        return
    context.scene.collection.objects.link(reader := bpy.data.objects.new("Reader", None))
    try:
        drivers.connect(reader, links)
        evaluated_context()
        yield
    finally:
        bpy.data.objects.remove(reader)
        selection.refresh_layers()


def finished(steps: Generator[float, None, Result]) -> Result:
    """Run a generator of progress to its end, and return its result."""
    while True:
        try:
            next(steps)
        except StopIteration as stop:
            return stop.value


@contextmanager
def restoring_frame(scene: Scene) -> Iterator[None]:
    """Restore the present frame on leaving the block."""
    frame, subframe = scene.frame_current, scene.frame_subframe
    try:
        yield
    finally:
        scene.frame_set(frame, subframe=subframe)


def frame_range(start: int, end: int) -> range:
    """Check a first and a last frame, and return the range to key, widened for motion blur."""
    if not all(isinstance(at, Integral) and abs(int(at)) <= LAST_FRAME for at in (start, end)):
        raise CatenaryError(
            f"Frames must be whole numbers within {LAST_FRAME:,}: not {start}, {end}"
        )
    if end < start:
        raise CatenaryError(f"The last frame, {end}, comes before the first, {start}")
    if end - start >= MOST_FRAMES:
        raise CatenaryError(
            f"{end - start + 1:,} frames are over the limit of {MOST_FRAMES:,}. Take fewer"
        )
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
    """Return the earliest start of the scene's unbaked simulations."""
    caches = [m.point_cache for o in scene.objects for m in o.modifiers if m.type in SIMULATED]
    if scene.rigidbody_world:
        caches.append(scene.rigidbody_world.point_cache)
    return min((cache.frame_start for cache in caches if not cache.is_baked), default=LAST_FRAME)
