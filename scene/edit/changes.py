"""Changes a cable that exists: sets many settings at once, copies another's, or deletes it."""

from collections.abc import Mapping
from typing import Any

import bpy
from bpy.types import Collection, Object

from ...settings import Pick, Use
from ...solver import CatenaryError
from ...styles import style_of
from ..data import limits, record, selection
from ..data.cable_settings import CableSettings, ShapeInput, settings_of
from ..data.cables import data_of, require_cable, require_editable, suppress_updates
from ..data.context import EvalContext
from ..data.modes import INPUTS
from ..data.stiffness import Stiffness
from ..geometry.parts import ScenePartReader
from ..sources import source_of, span_values
from ..sources.structures import has_knots
from ..update import callbacks, own_anchors, registry, repair, solutions
from ..update.contexts import with_context
from . import checks, create
from .create import check_counts

# Settings that `api.update` takes, though they are no keywords of `api.hang`.
MORE = ("guide", "pole", "pole_collection", "terrain", "live")


def update(cable: Object, given: Mapping[str, object]) -> None:
    """Change settings with one rebuild. If any is refused, none changes."""
    require_editable(cable)
    given, materials = checks.without_materials(given)
    if isinstance(given.get("pole"), Collection):
        given["pole_collection"] = given.pop("pole")
    (values, per_span), settings = checks.checked_settings(given, MORE), settings_of(cable)
    values |= {name: None for name, value in given.items() if value is None and name not in values}
    counts = [len(each) for each in (per_span, materials) if each is not None and len(each) > 1]
    with suppress_updates():
        _try_out(settings, values, counts)
        repair.own_data(cable)
        # The mode goes last, since with no value of its own it keeps the shape that it finds.
        for name in sorted(values, key=lambda name: name == "mode"):
            settings.assign({name: values[name]})
            callbacks.adjust(registry.settings()[name], settings.stored)
        settings.assign(values)  # What one of them implies does not overrule another.
        if not values.keys().isdisjoint(INPUTS):
            span_values.remove(cable)
        if per_span is not None:
            span_values.store(settings, per_span)
        if materials:
            create.assign_materials(cable, materials)
        callbacks.refresh(cable)


def _try_out(settings: CableSettings, values: Mapping[str, object], counts: list[int]) -> None:
    """Try values on a cable and restore it. Raise if they fail, or a list has the wrong length."""
    before = {name: registry.settings()[name].read(settings) for name in values}
    unset, cable = [name for name in values if not settings.is_set(name)], settings.cable

    def check(context: EvalContext) -> None:
        source_of(settings).prepare(context)
        check_counts(settings, counts, context)
        solutions.rest_of(cable, context)
        for name in values:
            if isinstance(setting := registry.settings()[name], Pick) and setting.read(settings):
                _check_pick(setting, settings, context)

    settings.assign(values)
    try:
        with_context(check)
    except CatenaryError as error:
        is_new = str(error) != record.read(cable).problem  # One that it has may be mended later.
        if counts or is_new or isinstance(error, limits.TooLarge):
            raise
    finally:
        settings.assign(before)
        for name in unset:
            settings.stored.property_unset(name)


def _check_pick(setting: Pick[Any], settings: CableSettings, context: EvalContext) -> None:
    picked = setting.read(settings)
    if setting.part and (fault := ScenePartReader(settings, context).fault(setting)):
        raise CatenaryError(fault)
    if not setting.part and isinstance(picked, Object) and not setting.suits(picked):
        raise CatenaryError(f'{setting.name} "{picked.name}" is not a {setting.types[0].lower()}')


def remove(cable: Object) -> None:
    """Delete a cable with its data, and the empties that were made for it alone."""
    require_cable(cable)
    if cable.library or cable.override_library:
        raise CatenaryError("A linked cable can be removed only in its own file")
    anchors, data = settings_of(cable).anchors, data_of(cable)
    empties = {each.object for each in anchors if each.owns_object and each.object}
    bpy.data.batch_remove([cable, *[data] * (data.users == 1 and not data.use_fake_user)])
    own_anchors.remove_unused(list(empties))
    selection.refresh_layers()


def copy_settings(source: Object, cable: Object, shape: bool, look: bool) -> None:
    """Copy the shape settings, the look settings or both from `source` to `cable`."""
    require_editable(cable)
    given, settings = settings_of(source), settings_of(cable)
    with suppress_updates():
        for name, setting in registry.settings(Use.LOOK).items() if look else ():
            settings.assign({name: setting.read(given)})
            if isinstance(setting, Pick) and setting.part:
                settings.note_part(name)
        if look:
            settings.view(Stiffness).limp_segments = given.view(Stiffness).limp_segments
        if shape:
            shared, left_out = registry.settings(Use.SHAPE), _not_copied(given, settings)
            names = [name for name in shared if name not in left_out]
            settings.assign({name: shared[name].read(given) for name in names})
            span_values.remove(cable)
        if look and source.material_slots and cable.material_slots:
            cable.material_slots[0].material = source.material_slots[0].material
        callbacks.refresh(cable)


def _not_copied(given: CableSettings, settings: CableSettings) -> list[str]:
    """List the shape settings that must not be copied from `given` to `settings`.

    A net takes no shape input but Slack. Gravity is not copied between a cable that stands and one
    that hangs, or an arch would turn over.
    """
    inputs = [*ShapeInput.declared(), "previous_mode", "held_mode", "held_value"]
    stand = [style_of(each).is_arch or bool(source_of(each).sheet()) for each in (given, settings)]
    left_out = inputs if given.mode != "FACTOR" and has_knots(settings) else []
    return left_out if stand[0] == stand[1] else [*left_out, "gravity"]
