"""Which cables would stand still, or be wrong, in a render without the extension."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing

import bpy
import numpy as np
from bpy.types import Collection, LayerCollection, Object

from ....saved_format import GIVENS
from ....solver import CatenaryError
from ....styles.versions import all_curves
from ...data import record
from ...data.cable_settings import settings_of
from ...data.cables import is_readable
from ...data.context import EvalContext, evaluated_context
from ...update import givens, staleness, substitutes
from ..playback import frame_range, playing_cables
from .poses import Take

Judge = Callable[[int, givens.Frame, bool], str]
"""Says what is wrong with one cable on a frame, given whether it may have changed."""


def candidates(context: EvalContext) -> list[Object]:
    """List the live cables that the scene renders, and those whose substitutes it has."""
    shown = _shown(context)
    found = (
        cable
        for cable in filter(is_readable, bpy.data.objects)
        if (cable in shown and settings_of(cable).live and _may_render(cable))
        or ((copy := substitutes.of(cable)) and not shown.isdisjoint((cable, copy)))
    )
    return sorted(found, key=lambda cable: cable.name)


def _shown(context: EvalContext) -> set[Object]:
    """The objects that render, unless they themselves are disabled."""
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
    """Play the scene until all is known, and yield the share done. Return each cable's fault."""
    context = evaluated_context()
    frames = frame_range(context.scene.frame_start, context.scene.frame_end)
    cables, shown = candidates(context), _shown(context)
    found = {cable: fault for cable in cables if (fault := _of_substitute(cable, shown, context))}
    left = [c for c in cables if c not in found and not substitutes.of(c, "STANDALONE")]
    found |= yield from faults_in(frames, left, with_bakes=True)
    return dict(sorted(found.items(), key=lambda pair: pair[0].name))


def faults_in(
    frames: range, cables: Iterable[Object], with_bakes: bool
) -> Generator[float, None, dict[Object, str]]:
    """Play some frames, and return the cables that move, or that differ from their bakes."""
    found = dict[Object, str]()
    bakes = {cable: substitutes.of(cable) if with_bakes else None for cable in cables}
    judges = {c: _stale(c, bake) if bake else _moving(c) for c, bake in bakes.items()}
    with closing(playing_cables(frames, list(judges))) as played:
        for frame, share, context, changed in played if judges else ():
            reader = givens.Frame(context)
            for cable, judge in list(judges.items()) if frame in frames else ():
                try:
                    fault = judge(frame, reader, cable in changed)
                except CatenaryError as error:
                    fault = f"cannot be baked on frame {frame}: {error}"
                if fault:
                    found[cable] = fault
                    del judges[cable]
            if not judges:
                break
            yield share
    return found


def _moving(cable: Object) -> Judge:
    take = Take(cable)

    def judge(frame: int, reader: givens.Frame, has_changed: bool) -> str:
        if has_changed:
            take.frame = reader
            take.add(reader.context.on(reader.context.depsgraph))
            del take.poses[1:], take.givens[1:]
        return "moves, and is not baked" * take.has_moved

    return judge


def _stale(cable: Object, bake: Object) -> Judge:
    stored = dict(enumerate(staleness.givens_of(bake), substitutes.note_of(bake).frames[0]))
    now = np.empty(0)

    def judge(frame: int, reader: givens.Frame, has_changed: bool) -> str:
        nonlocal now
        now = reader.of(cable) if has_changed else now
        cause = givens.cause(stored[frame], now) if frame in stored else ""
        return cause and f"has a bake that is out of date on frame {frame}: {cause}"

    return judge


def _of_substitute(cable: Object, shown: set[Object], context: EvalContext) -> str:
    """Say what is wrong with a cable's substitute that takes no playing to find."""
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
    if GIVENS not in copy:
        return f"has a {name} from an earlier release, which cannot be checked"
    if cause := staleness.on_any_frame(cable, copy, context):
        return f"has a {name} that is out of date: {cause}"
    if frames and not (frames[0] <= scene.frame_start and scene.frame_end <= frames[1]):
        return f"is baked for frames {frames[0]}–{frames[1]} only"
    return ""


def _in_layer(top: LayerCollection) -> Iterator[Object]:
    collection: Collection = top.collection
    if not collection.hide_render:
        yield from () if top.exclude else collection.objects
        for child in top.children:
            yield from _in_layer(child)


def _may_render(obj: Object) -> bool:
    """Keys may show an object that is hidden on this frame."""
    return not obj.hide_render or any(
        curve.data_path == "hide_render" and not curve.mute for curve in all_curves(obj)
    )
