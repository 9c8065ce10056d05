"""Makes a cable, or nothing at all."""

import logging
from collections import Counter
from collections.abc import Callable, Mapping

import bpy
from bpy.types import Collection, Object
from mathutils import Matrix

from ... import saved_format
from ...settings import Pick
from ...solver import CatenaryError
from ...solver.arrays import Floats
from ...styles.hung import Hung
from ...styles.hung.settings import starts_with
from ..appearance import finishes, sync
from ..appearance.inputs import Look
from ..appearance.review import Review
from ..data import selection
from ..data.cable_settings import CableSettings, settings_of
from ..data.cables import suppress_updates
from ..data.collision import Collision
from ..data.context import EvalContext, evaluated_context, with_context
from ..data.drivers import Link
from ..data.stiffness import Stiffness
from ..data.swing import Swing
from ..geometry import OUTPUTS, pile
from ..geometry.lines import Lines
from ..geometry.space import Space
from ..models import model_of
from ..sources import rig_scale, source_of, span_values, structures
from ..update import interface_lock, messages, registry, repair, solutions, taps
from ..update.rebuild import rebuild, write_first
from . import branching, checks, span_materials


def new_cable(
    name: str, output: str, given: Mapping[str, object], set_source: Callable[[CableSettings], None]
) -> Object:
    """Make a cable. `set_source` tells the new object where its spans come from."""
    if not isinstance(name, str):
        raise CatenaryError(f"name must be text, not {name!r}")
    given, materials = checks.without_materials(given)
    collection, context = home(given.pop("collection", None)), EvalContext(trusting=True)
    values, per_span = checks.checked_settings(given)
    data = OUTPUTS[checks.checked_choice("output", output, OUTPUTS)].new_data(name)
    cable, adopted = bpy.data.objects.new(name, data), list[Object]()
    settings = settings_of(cable)
    with suppress_updates():
        try:
            collection.objects.link(cable)
            _fill_in(settings, values, per_span, context.metres_per_unit)
            set_source(settings)
            settings.tidy_anchors()
            _suit_stiffness(settings.view(Stiffness), values)
            if settings.view(Collision).collides():
                pile.take_place(cable)
            adopted = _strays(source_of(settings).links() + model_of(settings).links())
            for stray in adopted:
                collection.objects.link(stray)
            span_materials.give(cable, materials)
            with_context(lambda context: branching.suit(settings, context), context)
            counts = [
                len(each) for each in (per_span, materials) if each is not None and len(each) > 1
            ]
            checked = with_context(lambda context: _build(settings, counts, context), context)
        except BaseException:
            for stray in adopted:
                collection.objects.unlink(stray)
            bpy.data.batch_remove([cable, data])
            selection.refresh_layers()
            raise
        settings.format_version = saved_format.VERSION
        if not materials:
            data.materials.append(finishes.own_material(settings))
        # A material may give it a hint, and another context another look.
        is_same = checked[0].context is context and not materials
        sync.sync_inputs(cable, context, reshaped=True, checked=checked if is_same else None)
        taps.straighten_holders(settings, context)
    if pile.collides(cable) and pile.place_of(cable).touches:  # What it lies on gives way.
        rebuild([cable], evaluated_context())
    interface_lock.cable_made(cable, context.scene)
    if warning := messages.warning(cable):  # A script has no panel.
        logging.getLogger(__name__).warning('Catenary: "%s": %s', cable.name, warning)
    return cable


def _fill_in(
    settings: CableSettings, values: dict[str, object], per_span: Floats | None, metres: float
) -> None:
    scaled = registry.scaled_defaults(metres) if metres != 1 else {}
    settings.assign({**scaled, **starts_with(values), **structures.first_settings(values, metres)})
    if values.keys() & {"hung", "end_kind", "last_end_kind"}:
        settings.view(Hung).note_parts()
    for name in values:
        if isinstance(setting := registry.settings()[name], Pick) and setting.part:
            settings.note_part(name)
    if "gusts" in values and "inertia" not in values:
        settings.view(Swing).changed("gusts")
    if "mode" in values:
        settings.previous_mode = settings.mode
    if per_span is not None:
        span_values.store(settings, per_span)


def _suit_stiffness(settings: Stiffness, values: dict[str, object]) -> None:
    if "bending_length" not in values and any(any(each.direction) for each in settings.anchors):
        settings.stiffen()
    if "segments" in values and settings.turns_sharply():
        settings.limp_segments = settings.segments
    settings.suit_segments()


def _build(settings: CableSettings, counts: list[int], context: EvalContext) -> tuple[Look, Review]:
    """Write the centre line and check the look, but make no group that a refusal would leave."""
    cable, source = settings.cable, source_of(settings)
    source.prepare(context)
    rig_scale.prepare(settings, context)
    taps.keep(settings, context)
    repair.relink(cable, context)
    check_counts(settings, counts, context)
    solution = solutions.rest_of(cable, context, is_rebuild=True)
    origin = solution.problem.given.spans.starts[0].tolist()
    cable.matrix_world = matrix = Matrix.Translation(origin)
    write_first(cable, solution, Space(matrix), context)
    look, lines = Look(cable, context), Lines(cable) if cable.type == "MESH" else None
    if lines:
        look.style.derive(lines)
    if (verdict := sync.check(look, lines)).problem:
        raise CatenaryError(verdict.problem)
    return look, verdict


def check_counts(settings: CableSettings, counts: list[int], context: EvalContext) -> None:
    """Raise unless each of a script's lists has one value for each span."""
    for count in counts:
        if count != (spans := len(source_of(settings).spans(context).starts)):
            raise CatenaryError(f"there are {count:,} values for {spans:,} spans")


def _strays(links: list[Link]) -> list[Object]:
    """Objects in no collection would count as deleted. Counting users spares most the search."""
    pointers = Counter(link.target for link in links)
    return [t for t, count in pointers.items() if t.users <= count and not t.users_collection]


def home(given: object) -> Collection:
    """Return the collection that a script has named for new objects, or else the active one."""
    if given is None:
        return active_collection()
    is_of_scene = isinstance(given, Collection) and any(
        given == s.collection for s in bpy.data.scenes
    )
    collection = given if is_of_scene else checks.checked_pointer("collection", given, Collection)
    assert isinstance(collection, Collection)
    if collection.library or collection.override_library:
        raise CatenaryError(
            f'The collection "{collection.name}" is linked, so nothing can be added to it'
        )
    return collection


def active_collection() -> Collection:
    """Return the collection that new objects go in."""
    collection = bpy.context.collection
    if collection is None or collection.library or collection.override_library:
        collection = EvalContext().scene.collection
    if collection.library:
        raise CatenaryError("The scene is linked from another file, so nothing can be added to it")
    return collection
