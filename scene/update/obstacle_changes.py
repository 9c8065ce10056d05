"""Finds, by bounding box, the colliding cables that a change in the scene may concern.

A driver on each obstacle would rebuild the graph whenever one is added, so cables have none.
"""

from collections.abc import Sequence

import numpy as np
from bpy.types import ID, Collection, Depsgraph, Material, Object, Scene

from ..data import record, runtime
from ..data.cable_settings import settings_of
from ..data.cables import is_cable
from ..data.collision import Collision
from ..data.context import EvalContext
from ..data.runtime import PileEntry
from ..geometry import pile
from ..models.general import broad_phase
from ..sources import placed_poles

_WITHOUT_SURFACE = ("EMPTY", "CAMERA", "LIGHT", "ARMATURE", "LATTICE", "SPEAKER", "LIGHT_PROBE")


def affected_cables(
    changed: Sequence[ID], depsgraph: Depsgraph, context: EvalContext
) -> list[Object]:
    """List the cables near an obstacle or an earlier cable that changed, came or went."""
    assert depsgraph.view_layer
    layer = context.scene.session_uid, depsgraph.view_layer.name
    if not (pile.roster.cables() or runtime.state.piles.get(layer)):
        broad_phase.forget_all()
        return []
    cables = {
        each: pile.entry_of(each)
        for each in pile.roster.cables()
        if context.evaluated(each).is_evaluated
    }
    found = []
    if depsgraph.mode == "RENDER" or any(_may_be_obstacle(each, context) for each in changed):
        old = broad_phase.forget(context)
        found = (
            _beside_changes(cables, old, depsgraph, context) if context.is_edit else list(cables)
        )
    if context.is_edit:
        now = {cable.session_uid: entry for cable, entry in pile.shown(context).items()}
        before = runtime.state.piles.get(layer, now)
        runtime.state.piles[layer] = now
        for uid in before.keys() ^ now.keys():
            found += lying_on(now.get(uid) or before[uid], cables, context)
    return found


def note_entries(cables: list[Object], context: EvalContext) -> None:
    """Remember where some cables now lie, to find what lay on them if they are deleted."""
    graph = context.depsgraph
    if context.is_edit and graph and graph.view_layer:
        places = runtime.state.piles.get((context.scene.session_uid, graph.view_layer.name), {})
        places.update((c.session_uid, pile.entry_of(c)) for c in cables if c.session_uid in places)


def lying_on(
    entry: PileEntry, cables: dict[Object, PileEntry], context: EvalContext
) -> list[Object]:
    """List the cables that one touches, and the later ones whose boxes meet its box.

    On a frame change the boxes are out of date, so every later cable counts.
    """
    return [
        cable
        for cable, own in cables.items()
        if own.order in entry.touches
        or (own.order > entry.order and (not context.is_edit or own.meets(entry.low, entry.high)))
    ]


def may_have_surface(obj: Object) -> bool:
    """Return whether an object is of a kind that a cable could rest on, or instances others."""
    return obj.is_instancer or obj.type not in _WITHOUT_SURFACE


def _may_be_obstacle(block: ID, context: EvalContext) -> bool:
    """Return whether an update of a data-block may have changed any obstacle."""
    if isinstance(block, Object):
        if is_cable(block.original):
            return placed_poles.has_poles(block.original)
        return may_have_surface(block)
    return isinstance(block, Collection) or (
        isinstance(block, Scene | Material) and context.is_edit
    )


def _beside_changes(
    cables: dict[Object, PileEntry],
    old: dict[int, broad_phase.BroadPhase],
    depsgraph: Depsgraph,
    context: EvalContext,
) -> list[Object]:
    """List the cables whose boxes meet an obstacle that differs from the `old` surveys."""
    blocks = (update.id for update in depsgraph.updates if update.is_updated_geometry)
    reshaped = [block.original.session_uid for block in blocks if block and block.original]
    changes, found = {}, []
    for cable, entry in cables.items():
        scope = settings_of(cable).view(Collision).scope()
        if (key := scope.session_uid if scope else 0) not in old:
            found.append(cable)
            continue
        if key not in changes:
            changes[key] = broad_phase.of(scope, context).changes_since(old[key], reshaped)
        lows, highs = changes[key]
        is_met = ((lows <= entry.high) & (highs >= entry.low)).all(axis=1).any()
        # One that could not settle is not where its box is, and a net has none.
        if is_met or (len(lows) and (np.isinf(entry.low[0]) or record.read(cable).problem)):
            found.append(cable)
    return found
