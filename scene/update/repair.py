"""Repairs a cable before each update, after changes that call no callback.

Those are duplicating it, overriding it, opening an older file, moving its anchors far away, and
changing a cable that it hangs from.
"""

import math
from contextlib import suppress

import bpy
import numpy as np
from bpy.types import ID, Object
from mathutils import Matrix

from ... import saved_format
from ...settings import Pick
from ...solver import CatenaryError
from ...solver.arrays import Floats
from ...styles.preview import Preview
from ...styles.versions import is_place_animated
from .. import geometry
from ..appearance import stack, sync
from ..data import drivers, library_overrides, record, runtime, table
from ..data.anchor_settings import AnchorSettings
from ..data.cable_settings import CableSettings, settings_of
from ..data.cables import data_of, is_cable, is_readable, locked_reason, span_at
from ..data.context import EvalContext
from ..data.stiffness import Stiffness
from ..geometry import pile
from ..models import model_of
from ..models.elastic.physics import Physics
from ..sources import leads, on_cable, rig_scale, source_of
from ..sources.source import usable
from . import own_anchors, registry

# In Blender units from the origin. Nearer than this, float32 points are fine enough for any cable.
FAR_UNITS = 100
# In chords of the first span. Further than this as well, float32 points begin to look rough.
FAR_CHORDS = 30


def repair(cable: Object, context: EvalContext, is_live: bool) -> None:
    """Give a cable its own data, and in an edit also migrate it and renew its links and anchors."""
    own_data(cable)
    settings = settings_of(cable)
    if not context.is_edit:
        return
    if cable.override_library:
        library_overrides.follow_materials(cable)
    elif settings.format_version < saved_format.VERSION:
        if settings.format_version < saved_format.STANDING_MODELS:
            settings.models_as_drawn = bool(models_of(settings))
        is_dressed = models_of(settings) or len(cable.modifiers) > len(stack.ours(cable))
        if settings.format_version < saved_format.REAL_BY_DEFAULT and is_dressed:
            # The user's shaders and modifiers may count on instances.
            settings.view(Preview).instances = "KEEP"
        # All else that later formats add is filled in by the update that follows.
        settings.format_version = saved_format.VERSION
    settings.tidy_anchors()
    if pile.collides(cable):
        pile.put_on_top(cable)
    if is_live:
        settings.view(Stiffness).adjust_segments()
    try:
        source_of(settings).prepare(context)
        rig_scale.prepare(settings, context)
        keep_cable_anchors(settings, context)
    except CatenaryError:
        if is_live:
            raise
    finally:
        relink(cable, context)


def models_of(settings: CableSettings) -> set[object]:
    """Return the user's objects and collections that a cable shows copies of."""
    picks = (each for each in registry.settings().values() if isinstance(each, Pick) and each.part)
    loads = (weight.object for weight in settings.view(Physics).weights)
    pole = source_of(settings).instanced_pole()
    return {*(each.read(settings) for each in picks), *loads, pole} - {None}


def own_data(cable: Object) -> None:
    """Give a linked duplicate or an override data of its own, since each has its own shape."""
    data = data_of(cable)
    if data.library or data.override_library or _is_shared(data, cable):
        copy = data.copy()
        if copy.override_library:
            copy.make_local()
        cable.data = copy


def _is_shared(data: ID, cable: Object) -> bool:
    """Return whether another object uses a cable's data.

    A copy of the cable in no collection does not count. The FBX exporter makes such a one.
    """
    if data.users <= 1 + data.use_fake_user:
        return False
    others = bpy.data.user_map(subset=[data])[data] - {cable}
    return any(each.users for each in others)


def return_to_library_data() -> None:
    """Give an override the library's data back, if that was applied or converted."""
    for obj in bpy.data.objects:
        original = obj.override_library and obj.override_library.reference
        if isinstance(original, Object) and obj.data and saved_format.RECORD in obj.data:
            is_alike = is_cable(original) and type(original.data) is type(obj.data)
            if not is_alike or geometry.why_frozen(original, record.read(original)):
                obj.data = original.data


def relink(cable: Object, context: EvalContext) -> list[drivers.Link]:
    """Make the cable's driver point at just what it depends on, and return those links."""
    settings, links = settings_of(cable), []
    for link in source_of(settings).links() + model_of(settings).links():
        is_shape = link.path == drivers.GEOMETRY
        needs = context.upstream_of(link.target, is_shape)
        runtime.state.shapes_read.update(obj.session_uid for obj, is_read in needs if is_read)
        links.append(
            link._replace(path=drivers.IN_CIRCLE) if is_shape and (cable, True) in needs else link
        )
    drivers.connect(cable, links)
    return links


def follow_far_anchors(cable: Object, matrix: Matrix, spans: Floats) -> Matrix:
    """Move a cable's origin to its first anchor if that is far, and return its matrix.

    The origin stays if it is animated, locked or constrained, or has a parent or children.
    """
    start, end = spans[table.START, 0].tolist(), spans[table.END, 0].tolist()
    distance = math.dist(start, matrix.translation[:])
    if distance < max(FAR_UNITS, FAR_CHORDS * math.dist(start, end)):
        return matrix
    if (
        is_place_animated(cable)
        or cable.parent
        or cable.constraints
        or np.array(cable.lock_location).any()
        or cable.children
    ):
        return matrix
    moved = matrix.copy()
    moved.translation = start
    cable.location = moved.translation - cable.delta_location
    cable.matrix_world = cable.matrix_basis
    own_anchors.note_origin(cable)
    return cable.matrix_basis


# The places along a span that are tried, in the search for the one nearest to an anchor.
SEARCH_STEPS = 200


def keep_cable_anchors(settings: CableSettings, context: EvalContext) -> None:
    """Keep a cable's anchors on other cables in place, as those gain or lose spans.

    Each anchor's position is noted. If its holder's number of spans has changed, it goes to the
    nearest place on the same wire.
    """
    for anchor in settings.anchors:
        if anchor.kind == "CABLE" and is_readable(anchor.object):
            with suppress(CatenaryError):  # The rebuild says why.
                _keep_cable_anchor(anchor, context)
    straighten_holders(settings, context)


def straighten_holders(settings: CableSettings, context: EvalContext) -> None:
    """Update the kinks of the cables that this one branches from, to clear its sleeve."""
    for holder in filter(None, (anchor.object for anchor in leads.sleeved(settings))):
        is_ours = is_readable(holder) and not locked_reason(holder)
        if is_ours and stack.Stage.KINKS in stack.ours(holder):
            with suppress(CatenaryError):  # Its own rebuild says why.
                sync.sync_inputs(holder, context)


def _keep_cable_anchor(anchor: AnchorSettings, context: EvalContext) -> None:
    holder = usable(anchor.cable, anchor.object, "anchor", context, is_shape=True)
    line = settings_of(holder)
    if not (line.live and not holder.library and (wires := source_of(line).wires())):
        return
    solved = on_cable.solved_spans(holder, context)
    count = len(solved) // line.lines
    if anchor.held_spans not in (0, count):
        wire = span_at(anchor.place, anchor.held_spans)[0] % wires
        spans = np.arange(wire, count, wires) if count % wires == 0 else np.arange(count)
        middles = solved.at(0.5)[spans * line.lines]
        spans = spans[np.argsort(np.linalg.norm(middles - anchor.held_at, axis=1))[:3]]
        shares = (np.arange(SEARCH_STEPS) + 0.5) / SEARCH_STEPS
        points = np.array([solved[int(span) * line.lines].at(shares) for span in spans])
        row, step = divmod(
            int(np.linalg.norm(points - anchor.held_at, axis=2).argmin()), SEARCH_STEPS
        )
        anchor.place = float(spans[row] + shares[step]) / count
    anchor.assign(
        {"held_spans": count, "held_at": on_cable.position(holder, anchor.place, context)}
    )
