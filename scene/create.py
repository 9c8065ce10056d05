"""Makes a cable, or nothing at all."""

import logging
from collections.abc import Callable
from typing import Any

import bpy
from bpy.types import Object
from mathutils import Matrix

from ..solver import CatenaryError
from ..solver.arrays import Floats
from . import checks, hanging, interface_lock, messages, span_values, table, upkeep
from .cables import FORMAT_VERSION, quietly, settings_of
from .links import Link
from .look import dressing, parts
from .nets import structures
from .outputs import OUTPUTS
from .placing import Space
from .rebuild import build_first
from .record import Record
from .shared_properties import DEFAULT_METRES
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
    cable, adopted = bpy.data.objects.new(name, data), list[Object]()
    with quietly():
        try:
            collection.objects.link(cable)
            _fill_in(cable, values, per_span, world)
            set_source(cable)
            for stray in (adopted := _strays(upkeep.relink(cable, world))):
                collection.objects.link(stray)
            summary = _build(cable, per_span, world)
            # Before any group or material is made, so that a refusal leaves none behind.
            look = None if dressing.is_plain(cable, values) else dressing.first_look(cable, world)
        except BaseException:
            for stray in adopted:
                collection.objects.unlink(stray)
            bpy.data.batch_remove([cable, data])
            raise
        settings_of(cable).format_version = FORMAT_VERSION
        if look:
            dressing.dress_new(cable, look.values)
        else:
            dressing.dress_plain(cable, values, world)
    interface_lock.cable_made(cable, world.scene)
    if warning := messages.about(summary) or (look and look.hint):  # A script has no panel.
        logging.getLogger(__name__).warning('Catenary: "%s": %s', cable.name, warning)
    return cable


def _fill_in(cable: Object, values: dict[str, Any], per_span: Floats | None, world: World) -> None:
    settings, scale = settings_of(cable), world.metres_per_unit
    if scale != 1:
        values = {name: metres / scale for name, metres in DEFAULT_METRES.items()} | values
    for setting, value in values.items():
        setattr(settings, setting, value)
        if setting in parts.WORDS:
            parts.remember(settings, setting)
    if "mode" in values:
        settings.previous_mode = settings.mode
    if per_span is not None:
        span_values.store(cable, per_span)


def _strays(links: list[Link]) -> list[Object]:
    """Objects in no collection would count as deleted. Counting users spares most the search."""
    pointers: dict[Object, int] = {}
    for link in links:
        pointers[link.target] = pointers.get(link.target, 0) + 1
    return [t for t, count in pointers.items() if t.users <= count and not t.users_collection]


def _build(cable: Object, per_span: Floats | None, world: World) -> Record:
    wanted = with_world(lambda world: hanging.read(cable, world), world)
    if per_span is not None:
        count = with_world(lambda world: hanging.read(cable, world, plain=True)).table.shape[1]
        if len(per_span) != count:
            raise CatenaryError(f"there are {len(per_span):,} values for {count:,} spans")
    cable.matrix_world = matrix = Matrix.Translation(wanted.table[table.START, 0].tolist())
    return build_first(cable, wanted, Space(matrix))


def active_collection() -> Any:
    collection = bpy.context.collection
    if collection is None or collection.library or collection.override_library:
        collection = World().scene.collection
    if collection.library:
        raise CatenaryError("The scene is linked from another file, so nothing can be added to it")
    return collection
