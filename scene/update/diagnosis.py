"""Finds the warnings that take a search of the scene, which a panel must not do while it draws."""

from typing import Any

from bpy.types import Object

from ..appearance import stack
from ..data import upstream
from ..data.cable_settings import settings_of
from ..data.cables import is_cable, read_only_reason
from ..data.context import EvalContext
from ..sources import source_of
from . import staleness

_SIMULATION_MODIFIERS = {"CLOTH", "SOFT_BODY", "PARTICLE_SYSTEM"}


def warning(cable: Object, context: EvalContext) -> str:
    """Return a cable's first such warning, or an empty string."""
    if stack.is_damaged(cable):
        return "A part of its node groups was deleted. Press Rebuild"
    source = source_of(settings_of(cable))
    of_source = source.diagnose(context) if source.live else ""
    return of_source or staleness.warning(cable, context) or _playback_warning(cable, context)


def _playback_warning(cable: Object, context: EvalContext) -> str:
    """Warn if a moving cable resets a simulation, or follows another one frame late.

    A handler's write counts as an edit, which resets each point cache that depends on it. It also
    reaches other objects only after the frame's handlers have run.
    """
    if not _moves(cable, context):
        return ""
    if simulated := next((o for o in context.scene.objects if _is_reset(o, cable, context)), None):
        return (
            f'While it is live, this cable resets the simulation of "{simulated.name}" whenever '
            "it moves. Bake the cable first, and have the simulation use the bake. Press Bake"
        )
    solved_here = {cable}
    on_cables = (a for a in settings_of(cable).anchors if a.kind in ("CABLE", "POLE"))
    for holder in filter(None, (each.object for each in on_cables)):
        solved_here.update(obj for obj, _ in context.upstream_of(holder, True))
    for obj, is_shape in context.upstream_of(cable, True):
        if is_shape and obj not in solved_here and is_cable(obj) and _moves(obj, context):
            return f'It follows the live cable "{obj.name}" one frame late. Bake that cable first'
    return ""


def _moves(cable: Object, context: EvalContext) -> bool:
    """Return whether a cable is live and depends on anything animated."""
    is_live = settings_of(cable).live and not read_only_reason(cable)
    return is_live and upstream.is_animated(context.upstream_of(cable, True))


def _is_reset(obj: Any, cable: Object, context: EvalContext) -> bool:
    """Return whether an object has an unbaked simulation that depends on the cable."""
    bodies = context.scene.rigidbody_world
    is_simulated = obj.rigid_body and bodies and not bodies.point_cache.is_baked
    if is_simulated and context.is_made_from(obj, cable):
        return True
    if not any(modifier.type in _SIMULATION_MODIFIERS for modifier in obj.modifiers):
        return False
    caches = [m.point_cache for m in obj.modifiers if m.type in ("CLOTH", "SOFT_BODY")]
    caches += [
        system.point_cache
        for system in obj.particle_systems
        if system.settings.type == "EMITTER" or system.use_hair_dynamics
    ]
    pushes = any(m.type == "COLLISION" for m in cable.modifiers) or (
        cable.field is not None and cable.field.type != "NONE"
    )
    is_open = not all(cache.is_baked for cache in caches)
    return is_open and (pushes or context.is_made_from(obj, cable))
