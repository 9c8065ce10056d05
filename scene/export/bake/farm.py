"""Find the cables that would stand still, or be wrong, in a render without the extension."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing

import bpy
import numpy as np
from bpy.types import Collection, LayerCollection, Object

from ....saved_format import FINGERPRINTS
from ....solver import CatenaryError
from ....styles.versions import all_curves
from ...data import record
from ...data.cable_settings import settings_of
from ...data.cables import is_readable
from ...data.context import EvalContext
from ...update import fingerprints, staleness, substitutes
from ...update.contexts import evaluated_context
from ..playback import frame_range, playing_cables
from .recorder import Recording

FrameCheck = Callable[[int, fingerprints.FingerprintReader, bool], str]
"""Returns a cable's fault on a frame, or "". The flag is whether the cable may have changed."""


def candidates(context: EvalContext) -> list[Object]:
    """List the live cables that the scene renders, and those with a bake or copy in it."""
    shown = _rendered_objects(context)
    found = (
        cable
        for cable in filter(is_readable, bpy.data.objects)
        if (cable in shown and settings_of(cable).live and _may_render(cable))
        or ((copy := substitutes.of(cable)) and not shown.isdisjoint((cable, copy)))
    )
    return sorted(found, key=lambda cable: cable.name)


def _rendered_objects(context: EvalContext) -> set[Object]:
    """Return the objects that the scene renders unless their own render visibility is off."""
    scene, objects = context.scene, set[Object]()
    for layer in (layer for layer in scene.view_layers if layer.use):
        objects.update(_in_layer(layer.layer_collection))
    while scene := scene.background_set:
        objects.update(_in_layer(scene.view_layers[0].layer_collection))
    # Collection instances, particles and nodes show objects that are in no view layer.
    for obj in [obj for obj in objects if _may_render(obj) and not is_readable(obj)]:
        if obj.instance_collection or obj.modifiers:
            objects.update(each for each, is_shape in context.upstream_of(obj, True) if is_shape)
    return objects


def checking() -> Generator[float, None, dict[Object, str]]:
    """Check the scene's cables over its frames. Yield the progress, and return each one's fault."""
    context = evaluated_context()
    frames = frame_range(context.scene.frame_start, context.scene.frame_end)
    cables, shown = candidates(context), _rendered_objects(context)
    found = {
        cable: fault for cable in cables if (fault := _substitute_fault(cable, shown, context))
    }
    left = [c for c in cables if c not in found and not substitutes.of(c, "STANDALONE")]
    found |= yield from faults_in(frames, left, with_bakes=True)
    return dict(sorted(found.items(), key=lambda pair: pair[0].name))


def faults_in(
    frames: range, cables: Iterable[Object], with_bakes: bool
) -> Generator[float, None, dict[Object, str]]:
    """Play the frames, and return the fault of each cable that moves.

    `with_bakes`, a baked cable has a fault only if its bake is out of date. Playing stops as soon
    as every cable has one.
    """
    found = dict[Object, str]()
    bakes = {cable: substitutes.of(cable) if with_bakes else None for cable in cables}
    checks = {
        c: _staleness_check(c, bake) if bake else _motion_check(c) for c, bake in bakes.items()
    }
    with closing(playing_cables(frames, list(checks))) as played:
        for frame, share, context, changed in played if checks else ():
            reader = fingerprints.FingerprintReader(context)
            for cable, check in list(checks.items()) if frame in frames else ():
                try:
                    fault = check(frame, reader, cable in changed)
                except CatenaryError as error:
                    fault = f"cannot be baked on frame {frame}: {error}"
                if fault:
                    found[cable] = fault
                    del checks[cable]
            if not checks:
                break
            yield share
    return found


def _motion_check(cable: Object) -> FrameCheck:
    """Return a check that fails once the cable differs from its first frame."""
    recording = Recording(cable)

    def check(frame: int, reader: fingerprints.FingerprintReader, has_changed: bool) -> str:
        if has_changed:
            recording.frame = reader
            recording.add(reader.context.on(reader.context.depsgraph))
            del recording.poses[1:], recording.fingerprints[1:]
        return "moves, and is not baked" * recording.has_moved

    return check


def _staleness_check(cable: Object, bake: Object) -> FrameCheck:
    """Return a check that fails where the cable's inputs differ from those that were baked."""
    stored = dict(
        enumerate(staleness.stored_fingerprints(bake), substitutes.note_of(bake).frames[0])
    )
    now = np.empty(0)

    def check(frame: int, reader: fingerprints.FingerprintReader, has_changed: bool) -> str:
        nonlocal now
        now = reader.of(cable) if has_changed else now
        cause = fingerprints.cause(stored[frame], now) if frame in stored else ""
        return cause and f"has a bake that is out of date on frame {frame}: {cause}"

    return check


def _substitute_fault(cable: Object, shown: set[Object], context: EvalContext) -> str:
    """Return the fault of a cable's bake or standalone copy that shows without playing, or ""."""
    if not (copy := substitutes.of(cable)):
        return ""
    name, scene, frames = staleness.name_of(cable), context.scene, substitutes.note_of(copy).frames
    is_replaced = copy in shown and _may_render(copy)
    if cable in shown and _may_render(cable):
        return f"renders {'beside' if is_replaced else 'in place of'} its {name}"
    if not is_replaced and settings_of(cable).hidden_by_us:
        return f"is hidden from renders, and so is its {name}"
    if problem := record.read(cable).problem:
        return f"cannot be compared with its {name}: {problem}"
    if FINGERPRINTS not in copy:
        return f"has a {name} from an earlier release, which cannot be checked"
    if cause := staleness.on_any_frame(cable, copy, context):
        return f"has a {name} that is out of date: {cause}"
    if frames and not (frames[0] <= scene.frame_start and scene.frame_end <= frames[1]):
        return f"is baked for frames {frames[0]}–{frames[1]} only"
    return ""


def _in_layer(top: LayerCollection) -> Iterator[Object]:
    """Yield the objects that a layer collection and its children render."""
    collection: Collection = top.collection
    if not collection.hide_render:
        yield from () if top.exclude else collection.objects
        for child in top.children:
            yield from _in_layer(child)


def _may_render(obj: Object) -> bool:
    """Return whether an object renders now, or has keys that may show it on another frame."""
    return not obj.hide_render or any(
        curve.data_path == "hide_render" and not curve.mute for curve in all_curves(obj)
    )
