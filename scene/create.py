"""Makes a cable, or nothing at all."""

import logging
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import bpy
from bpy.types import Object
from mathutils import Matrix

from ..solver import CatenaryError
from . import checks, hanging, interface_lock, messages, span_values, table, upkeep
from .cables import FORMAT_VERSION, quietly, settings_of
from .look import dressing, parts
from .nets import structures
from .outputs import OUTPUTS
from .placing import Space
from .rebuild import build_first
from .shared_properties import DEFAULT_METRES, SELDOM_METRES
from .world import World, with_world


def new_cable(
    name: str, output: str, given: dict[str, Any], set_source: Callable[[Object], None]
) -> Object:
    """`set_source` tells the new object where its spans come from."""
    if not isinstance(name, str):
        raise CatenaryError(f"name must be text, not {name!r}")
    values, per_span = checks.checked_settings(given)
    collection, world = active_collection(), World(trusting=True)
    if values.get("structure", "NONE") != "NONE":
        values = structures.first_settings(values, world.metres_per_unit)
    data = OUTPUTS[checks.checked_choice("output", output, list(OUTPUTS))].new_data(name)
    cable = bpy.data.objects.new(name, data)
    settings = settings_of(cable)
    with ExitStack() as on_failure, quietly():
        on_failure.callback(bpy.data.batch_remove, [cable, data])
        collection.objects.link(cable)
        scale = world.metres_per_unit
        in_metres = DEFAULT_METRES if scale == 1 else DEFAULT_METRES | SELDOM_METRES
        defaults = {key: metres / scale for key, metres in in_metres.items()}
        for setting, value in (defaults | values).items():
            setattr(settings, setting, value)
            if setting in parts.WORDS:
                parts.remember(settings, setting)
        settings.previous_mode = settings.mode
        if per_span is not None:
            span_values.store(cable, per_span)
        set_source(cable)

        # An object in no collection would count as deleted. Counting users spares most the search.
        pointers: dict[Object, int] = {}
        for link in upkeep.relink(cable):
            pointers[link.target] = pointers.get(link.target, 0) + 1
        for target, count in pointers.items():
            if target.users <= count and not target.users_collection:
                collection.objects.link(target)
                on_failure.callback(collection.objects.unlink, target)

        wanted = with_world(lambda world: hanging.read(cable, world), world)
        if per_span is not None:
            count = with_world(lambda world: hanging.read(cable, world, plain=True)).table.shape[1]
            if len(per_span) != count:
                raise CatenaryError(f"there are {len(per_span):,} values for {count:,} spans")
        cable.matrix_world = Matrix.Translation(wanted.table[table.START, 0].tolist())
        summary = build_first(cable, wanted, Space(cable.matrix_basis))
        # Before any group or material is made, so that a refusal leaves none behind.
        look = None if dressing.is_plain(cable, values) else dressing.first_look(cable, world)
        on_failure.pop_all()

        settings.format_version = FORMAT_VERSION
        if look:
            dressing.dress_new(cable, look.values)
        else:
            dressing.dress_plain(cable, world)
    interface_lock.cable_made(cable, world.scene)
    if warning := messages.about(summary) or (look and look.hint):  # A script has no panel.
        logging.getLogger(__name__).warning('Catenary: "%s": %s', cable.name, warning)
    return cable


def active_collection() -> Any:
    collection = bpy.context.collection
    if collection is None or collection.library or collection.override_library:
        collection = World().scene.collection
    if collection.library:
        raise CatenaryError("The scene is linked from another file, so nothing can be added to it")
    return collection
