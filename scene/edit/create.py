"""Makes a cable, or nothing at all."""

import logging
from collections.abc import Callable
from typing import Any

import bpy
from bpy.types import Object
from mathutils import Matrix

from ...solver import CatenaryError
from ...solver.arrays import Floats
from ..appearance import parts, sync
from ..data import table
from ..data.cables import FORMAT_VERSION, settings_of, suppress_updates
from ..data.context import EvalContext, with_context
from ..data.drivers import Link
from ..data.record import Record
from ..data.shared_properties import DEFAULT_METRES
from ..geometry import OUTPUTS
from ..geometry.space import Space
from ..sources import span_values, structures
from ..update import interface_lock, messages, repair, solutions
from ..update.rebuild import build_first
from . import checks


def new_cable(
    name: str, output: str, given: dict[str, Any], set_source: Callable[[Object], None]
) -> Object:
    """`set_source` tells the new object where its spans come from."""
    if not isinstance(name, str):
        raise CatenaryError(f"name must be text, not {name!r}")
    values, per_span = checks.checked_settings(given)
    collection, context = active_collection(), EvalContext(trusting=True)
    if values.get("structure", "NONE") != "NONE":
        values = structures.first_settings(values, context.metres_per_unit)
    data = OUTPUTS[checks.checked_choice("output", output, list(OUTPUTS))].new_data(name)
    cable, adopted = bpy.data.objects.new(name, data), list[Object]()
    with suppress_updates():
        try:
            collection.objects.link(cable)
            _fill_in(cable, values, per_span, context)
            set_source(cable)
            for stray in (adopted := _strays(repair.relink(cable, context))):
                collection.objects.link(stray)
            summary = _build(cable, per_span, context)
            # Before any group or material is made, so that a refusal leaves none behind.
            look = None if sync.is_plain(cable, values) else sync.first_look(cable, context)
        except BaseException:
            for stray in adopted:
                collection.objects.unlink(stray)
            bpy.data.batch_remove([cable, data])
            raise
        settings_of(cable).format_version = FORMAT_VERSION
        if look:
            sync.dress_new(cable, look.values)
        else:
            sync.dress_plain(cable, values, context)
    interface_lock.cable_made(cable, context.scene)
    if warning := messages.about(summary) or (look and look.hint):  # A script has no panel.
        logging.getLogger(__name__).warning('Catenary: "%s": %s', cable.name, warning)
    return cable


def _fill_in(
    cable: Object, values: dict[str, Any], per_span: Floats | None, context: EvalContext
) -> None:
    settings, scale = settings_of(cable), context.metres_per_unit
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


def _build(cable: Object, per_span: Floats | None, context: EvalContext) -> Record:
    wanted = with_context(lambda context: solutions.read(cable, context), context)
    if per_span is not None:
        count = with_context(
            lambda context: solutions.read(cable, context, plain=True)
        ).table.shape[1]
        if len(per_span) != count:
            raise CatenaryError(f"there are {len(per_span):,} values for {count:,} spans")
    cable.matrix_world = matrix = Matrix.Translation(wanted.table[table.START, 0].tolist())
    return build_first(cable, wanted, Space(matrix))


def active_collection() -> Any:
    collection = bpy.context.collection
    if collection is None or collection.library or collection.override_library:
        collection = EvalContext().scene.collection
    if collection.library:
        raise CatenaryError("The scene is linked from another file, so nothing can be added to it")
    return collection
