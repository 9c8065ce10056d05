"""Which cables would stand still, or be wrong, in a render without the extension."""

from collections.abc import Generator
from contextlib import closing

import bpy
from bpy.types import Object

from ....solver import CatenaryError
from ....styles import groups, sway
from ....styles.versions import action_curves
from ...data import upstream
from ...data.cable_settings import settings_of
from ...data.cables import is_readable
from ...data.context import EvalContext, evaluated_context
from ...geometry import pile
from ...update import bakes
from ..playback import frame_range, playing
from .poses import Take

_WITH_TIME = {"TRANSFORM_CACHE", "OBJECT_SOLVER", "CAMERA_SOLVER", "FOLLOW_TRACK"}


def candidates(context: EvalContext, is_windy: bool = False) -> list[Object]:
    """List the scene's cables that render, or whose bakes do, and that may move."""
    objects = context.scene.objects
    baked, rendered = bakes.pairs(objects), set(_rendered(context.scene.collection))
    cables = [
        cable
        for cable in filter(is_readable, objects)
        if settings_of(cable).live and (cable in rendered or cable in baked)
    ]
    is_stirred = any(map(pile.collides, cables)) and any(_may_change(obj, True) for obj in objects)

    def may_move(cable: Object) -> bool:
        needs = context.upstream_of(cable, True)
        is_pushed = is_windy or (is_stirred and pile.collides(cable))
        return is_pushed or any(
            _may_change(obj, is_shape and obj != cable) for obj, is_shape in needs
        )

    return sorted((c for c in cables if c in baked or may_move(c)), key=lambda cable: cable.name)


def checking() -> Generator[float, None, dict[Object, str]]:
    """Play the scene until all is known, and yield the share done. Return each cable's fault."""
    context = evaluated_context()
    scene, baked, found, takes = context.scene, bakes.pairs(context.scene.objects), {}, []
    frames = frame_range(scene.frame_start, scene.frame_end)
    for cable in filter(is_readable, scene.objects):
        if bakes.is_hidden(cable) and cable not in baked:
            found[cable] = "is hidden from renders, but has no bake"
    for cable in candidates(context):
        if cable not in baked or not cable.hide_render:
            takes.append(Take(cable))
        elif cause := bakes.why_outdated(cable, baked[cable], context):
            found[cable] = f"has a bake that is out of date: {cause}"
        elif (own := bakes.note_of(baked[cable]).frames) and not (
            own[0] <= scene.frame_start and scene.frame_end <= own[1]
        ):
            found[cable] = f"is baked for frames {own[0]}–{own[1]} only"
    with closing(playing(frames)) as played:
        for frame, share in played if takes else ():
            context = EvalContext(bpy.context.evaluated_depsgraph_get(), frame_change=True)
            for take in takes if frame in frames else ():
                try:
                    take.add_rest(context)
                    del take.poses[1:]
                except CatenaryError as error:
                    found[take.cable] = f"cannot be baked on frame {frame}: {error}"
                if take.has_moved:
                    found[take.cable] = "moves, and is not baked"
            if not (takes := [take for take in takes if take.cable not in found]):
                break
            yield share
    return dict(sorted(found.items(), key=lambda pair: pair[0].name))


def _may_change(obj: Object, is_shape: bool) -> bool:
    """Nodes may read the time. Of ours, only those for sway do."""
    names = [
        groups.recipe_name(each) for each in obj.modifiers if is_shape and each.type == "NODES"
    ]
    is_timed = None in names or sway.RECIPE.name in names
    is_tracked = any(each.type in _WITH_TIME for each in obj.constraints)
    return is_timed or is_tracked or upstream.is_animated({upstream.Need(obj, is_shape)})


def _rendered(collection: bpy.types.Collection) -> list[Object]:
    """Keys may show an object that is hidden on this frame."""
    if collection.hide_render:
        return []
    own = [obj for obj in collection.objects if not obj.hide_render or _has_live_keys(obj)]
    return own + [obj for child in collection.children for obj in _rendered(child)]


def _has_live_keys(obj: Object) -> bool:
    curves = (*action_curves(obj), *(obj.animation_data.drivers if obj.animation_data else ()))
    return any(each.data_path == "hide_render" and not each.mute for each in curves)
