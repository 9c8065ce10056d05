"""Creates a cable object, with its settings, materials and first shape."""

import logging
import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

import bpy
import numpy as np
from bpy.types import Collection, Material, Object
from mathutils import Matrix

from ... import saved_format
from ...saved_format import SPAN_SLOTS
from ...settings import Pick
from ...solver import CatenaryError
from ...solver.arrays import Floats
from ...solver.lines import unit
from ...styles import style_of
from ...styles.hung import Hung
from ...styles.hung.settings import starts_with
from ...styles.tube import Tube
from ..appearance import finishes, sync
from ..appearance.inputs import Look
from ..appearance.review import Review
from ..data import selection, table
from ..data.cable_settings import CableSettings, settings_of
from ..data.cables import data_of, suppress_updates
from ..data.collision import Collision
from ..data.context import EvalContext
from ..data.drivers import Link
from ..data.stiffness import Stiffness
from ..data.swing import Swing
from ..geometry import OUTPUTS, pile
from ..geometry.centre_line import LocalSpace
from ..geometry.lines import Lines
from ..models import model_of
from ..sources import leads, places, rig_scale, source_of, span_values, structures
from ..sources.structures import is_network
from ..update import interface_lock, messages, registry, repair, solutions
from ..update.contexts import evaluated_context, new_context, with_context
from ..update.rebuild import rebuild, write_first
from . import checks

# In metres. A thicker cable is a rope or a hose, which is tied on and not moulded into a Y lead.
MAX_CORD_RADIUS = 0.01
# The greatest ratio of the two radii of a Y lead, since one sleeve has to fit both.
MAX_RADIUS_RATIO = 2
# A branch that runs within this angle of straight down is a pendant, and stays tied on.
PENDANT_ANGLE = math.radians(15)


def new_cable(
    name: str, output: str, given: Mapping[str, object], set_source: Callable[[CableSettings], None]
) -> Object:
    """Create, link and build a cable with the `given` keywords. On failure, leave nothing behind.

    `set_source` is called with the new cable's settings, to say where its spans come from.
    """
    if not isinstance(name, str):
        raise CatenaryError(f"name must be text, not {name!r}")
    given, materials = checks.without_materials(given)
    collection, context = home(given.pop("collection", None)), new_context(trusting=True)
    values, per_span = checks.checked_settings(given)
    data = OUTPUTS[checks.checked_choice("output", output, OUTPUTS)].new_data(name)
    cable, adopted = bpy.data.objects.new(name, data), list[Object]()
    settings = settings_of(cable)
    with suppress_updates():
        try:
            collection.objects.link(cable)
            _assign_settings(settings, values, per_span, context.metres_per_unit)
            set_source(settings)
            settings.tidy_anchors()
            _default_stiffness(settings.view(Stiffness), values)
            if settings.view(Collision).collides():
                pile.put_on_top(cable)
            adopted = _unlinked_targets(source_of(settings).links() + model_of(settings).links())
            for target in adopted:
                collection.objects.link(target)
            assign_materials(cable, materials)
            with_context(lambda context: _choose_branch(settings, context), context)
            counts = [
                len(each) for each in (per_span, materials) if each is not None and len(each) > 1
            ]
            checked = with_context(lambda context: _build(settings, counts, context), context)
        except BaseException:
            for target in adopted:
                collection.objects.unlink(target)
            bpy.data.batch_remove([cable, data])
            selection.refresh_layers()
            raise
        settings.format_version = saved_format.VERSION
        if not materials:
            data.materials.append(finishes.own_material(settings))
        # The check can be reused unless the materials or the context have changed since.
        is_same = checked[0].context is context and not materials
        sync.sync_inputs(cable, context, reshaped=True, checked=checked if is_same else None)
        repair.straighten_holders(settings, context)
    if pile.collides(cable) and pile.entry_of(cable).touches:  # It pushes other cables aside.
        rebuild([cable], evaluated_context())
    interface_lock.cable_made(cable, context.scene)
    if warning := messages.warning(cable):  # Logged, since a script sees no panel.
        logging.getLogger(__name__).warning('Catenary: "%s": %s', cable.name, warning)
    return cable


def _assign_settings(
    settings: CableSettings, values: dict[str, object], per_span: Floats | None, metres: float
) -> None:
    """Assign validated values to a new cable, over the defaults that suit them and its units."""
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


def _default_stiffness(settings: Stiffness, values: dict[str, object]) -> None:
    """Stiffen a new cable that has an anchor direction, and give a stiff one enough segments."""
    if "bending_length" not in values and any(any(each.direction) for each in settings.anchors):
        settings.stiffen()
    if "segments" in values and settings.turns_sharply():
        settings.limp_segments = settings.segments
    settings.adjust_segments()


def _build(settings: CableSettings, counts: list[int], context: EvalContext) -> tuple[Look, Review]:
    """Solve a new cable, write its centre line, and return its look with the review of that.

    It creates no node group, so a refusal leaves none behind.
    """
    cable, source = settings.cable, source_of(settings)
    source.prepare(context)
    rig_scale.prepare(settings, context)
    repair.keep_cable_anchors(settings, context)
    repair.relink(cable, context)
    check_counts(settings, counts, context)
    solution = solutions.rest_of(cable, context, is_rebuild=True)
    origin = solution.problem.given.spans.starts[0].tolist()
    cable.matrix_world = matrix = Matrix.Translation(origin)
    write_first(cable, solution, LocalSpace(matrix), context)
    look, lines = Look(cable, context), Lines(cable) if cable.type == "MESH" else None
    if lines:
        look.style.derive(lines)
    if (verdict := sync.check(look, lines)).problem:
        raise CatenaryError(verdict.problem)
    return look, verdict


def check_counts(settings: CableSettings, counts: list[int], context: EvalContext) -> None:
    """Raise unless each of `counts`, the lengths of per-span lists, is the number of spans."""
    for count in counts:
        if count != (spans := len(source_of(settings).spans(context).starts)):
            raise CatenaryError(f"there are {count:,} values for {spans:,} spans")


def _unlinked_targets(links: list[Link]) -> list[Object]:
    """Return the objects that a cable depends on and that are in no collection.

    They would count as deleted. `users_collection` searches the whole file, so it is read only for
    an object that has no user but this cable.
    """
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
            f'The collection "{collection.name}" is linked, so nothing can be added to it. '
            "Choose a local one"
        )
    return collection


def active_collection() -> Collection:
    """Return the active collection, or the scene's own if the active one cannot be edited."""
    collection = bpy.context.collection
    if collection is None or collection.library or collection.override_library:
        collection = EvalContext().scene.collection
    if collection.library:
        raise CatenaryError(
            "The scene is linked from another file, so nothing can be added to it. Make it local"
        )
    return collection


def _choose_branch(settings: CableSettings, context: EvalContext) -> None:
    """Make a Y lead of a new thin cord that has one end on a similar cord.

    A Branch that was given stays. So does a cable with both ends on cables, such as a dropper.
    """
    anchors = list(settings.anchors)
    on_cables = [at for at, anchor in enumerate(anchors) if anchor.kind == "CABLE"]
    if len(anchors) < 2 or on_cables not in ([0], [len(anchors) - 1]):
        return
    anchor, other = anchors[-2:][::-1] if on_cables[0] else anchors[:2]
    if anchor.is_set("branch") or any(anchor.direction) or any(anchor.offset) or not anchor.object:
        return
    both = settings, settings_of(anchor.object)
    thin, thick = sorted(each.radius for each in both)
    is_cord = thick <= min(MAX_RADIUS_RATIO * thin, MAX_CORD_RADIUS / context.metres_per_unit)
    # At the other cable's very end, the new one is an extension and not a branch.
    if not (is_cord and all(map(_is_round_tube, both)) and 0 < anchor.place < 1):
        return
    with suppress(CatenaryError):  # `_build` reports a bad anchor.
        here, there = (places.position(settings.cable, each, context) for each in (anchor, other))
        way = unit(np.subtract(there, here))
        if -way @ table.up_of(settings.gravity) < math.cos(PENDANT_ANGLE):
            along = leads.sleeve_at(anchor, settings, context).along
            anchor.branch = "TO_START" if way @ along < -1e-3 else "TO_END"


def _is_round_tube(settings: CableSettings) -> bool:
    style = style_of(settings)
    is_mesh = settings.cable.type == "MESH"
    return is_mesh and isinstance(style, Tube) and not (style.profile or is_network(settings))


def assign_materials(cable: Object, materials: Sequence[Material]) -> None:
    """Assign one material to a cable, or one to each of its spans.

    The first replaces the first slot's. Each other one gets a new slot, unless it has one.
    """
    data, slots = data_of(cable), cable.material_slots
    for number, material in enumerate(dict.fromkeys(materials)):
        if number == 0 and len(slots):
            slots[0].material = material
        elif material not in [slot.material for slot in slots]:
            data.materials.append(material)
    numbers = {slot.material: number for number, slot in reversed(list(enumerate(slots)))}
    had_slots = cable.pop(SPAN_SLOTS, None) is not None
    if len(set(materials)) > 1:
        span_values.store_slots(cable, np.array([numbers[each] for each in materials]))
    elif had_slots:
        for spline in getattr(data, "splines", ()):
            spline.material_index = 0
