"""Make a copy of a cable that follows its anchors and keys by Geometry Nodes alone."""

from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np
from bpy.types import NodesModifier, Object

from .... import saved_format
from ....solver import CatenaryError
from ....styles import groups, line, sway, tube, versions
from ....styles.nodes import anchored
from ....styles.nodes.anchored import MOST_ANCHORS
from ....styles.style import Inputs
from ...appearance import review, stack, traits
from ...appearance.inputs import Look
from ...data import mesh_arrays, modes, record, selection
from ...data.cable_settings import CableSettings, settings_of
from ...data.cables import mesh_of, require_cable, require_editable
from ...data.context import EvalContext
from ...data.upstream import keeps_vertices
from ...geometry import OUTPUTS
from ...geometry.centre_line import CentreLine, LocalSpace
from ...models import features
from ...sources import places, routes, source_of
from ...sources.anchors import Anchors, ListSource
from ...sources.structures import structure_of
from ...update import messages, staleness, substitutes
from ...update.solutions import rest_of
from .. import apply, convert, linking
from . import keyed_settings


def make(cable: Object, context: EvalContext) -> Object:
    """Return a standalone copy of a cable, which renders in its place."""
    require_cable(cable)
    require_editable(cable)
    settings = settings_of(cable)
    if cause := why_not(cable):
        raise CatenaryError(cause)
    formulas = keyed_settings.linear_formulas(cable, lambda probe: _inputs(probe, context))
    inputs = _inputs(cable, context)
    copy = apply.plain_copy(cable, f"{cable.name} Standalone", context)
    properties = keyed_settings.move_to_properties(copy)
    apply.strip_settings(copy)
    review.pass_on(cable, copy)
    linking.link_beside(copy, cable)
    if cable.type == "CURVE":
        _as_mesh(cable, copy, context)
        for modifier in stack.ours(copy).values():
            groups.set_inputs(modifier, inputs)
    _store_anchor_indices(copy, settings)

    modifier = copy.modifiers.new("Catenary Anchors", "NODES")
    assert isinstance(modifier, NodesModifier)
    mode = MODES[settings.mode_in_effect(settings.mode)]
    modifier.node_group = groups.node_group(anchored.recipe(len(settings.anchors), mode))
    copy.modifiers.move(copy.modifiers.find(modifier.name), 0)
    groups.set_inputs(modifier, inputs | _holder_inputs(cable, copy, context))
    keyed_settings.drive([modifier, *stack.ours(copy).values()], formulas, properties)
    _key_sway(cable, copy, properties, context)
    copy[saved_format.FINGERPRINTS] = {"sums": staleness.of_standalone(cable, context).reshape(-1)}
    substitutes.join(cable, copy, "STANDALONE", substitutes.Note(made=traits.digests(copy)))
    selection.refresh_layers()
    return copy


def _inputs(cable: Object, context: EvalContext) -> Inputs:
    """Return the inputs of all the copy's modifiers, except the objects that hold the anchors."""
    settings = context.settings(cable)
    mode = settings.mode_in_effect(settings.mode)
    found = Look(cable, context).inputs() | {MODES[mode]: settings.value_of(mode)}
    found.pop("Vertex Limit")
    for number, anchor in enumerate(settings.anchors):
        names = anchored.input_names(number)
        found[names.offset] = anchor.offset
        if anchor.kind == "POINT":  # In two parts, since one float32 is too coarse for a map.
            found[names.shift] = anchor.point
            found[names.offset] = tuple(np.subtract(anchor.exact_point(), anchor.point).tolist())
    return found


def _holder_inputs(cable: Object, copy: Object, context: EvalContext) -> Inputs:
    """Return the inputs for the objects that hold the anchors.

    An empty is added at each bone and vertex, since nodes cannot read a bone.
    """
    found: Inputs = {}
    for number, anchor in enumerate(settings_of(cable).anchors):
        holder = axes = None if anchor.kind == "POINT" else anchor.object
        if holder and anchor.kind != "OBJECT":
            empty: Any = bpy.data.objects.new(f"{copy.name} Anchor {number}", None)
            empty.parent, empty.empty_display_size = holder, 0.1 / context.metres_per_unit
            empty[saved_format.HOLDER] = True
            if anchor.kind == "BONE":
                axes, empty.parent_type, empty.parent_bone = empty, "BONE", anchor.bone
                length = places.pose_bone(holder, anchor.bone, context).bone.length
                empty.location.y = (anchor.head_tail - 1) * length  # A child starts at the tail.
            else:
                empty.parent_type, empty.parent_vertices[0] = "VERTEX", anchor.vertex
            linking.link_beside(holder := empty, cable)
        names = anchored.input_names(number)
        found |= {names.holder: holder, names.axes: axes}
    return found


def _key_sway(
    cable: Object, copy: Object, properties: dict[str, str], context: EvalContext
) -> None:
    """Replace keys on the sway's speed by keys on its integral, which no driver can work out."""
    modifier = stack.ours(copy).get(stack.Stage.SWAY)
    if modifier and settings_of(cable).view(sway.Sway).key_swings(modifier, context.scene):
        curves, path = versions.action_curves(copy), properties[sway.SPEED_PATH]
        curves.remove(curves.find(path))
        del copy[path.strip('["]')]


def _as_mesh(cable: Object, copy: Object, context: EvalContext) -> None:
    """Turn the copy of a curve cable into a mesh with a tube, since nodes would drop its bevel."""
    drawing = rest_of(cable, context).draw("MESH", settings_of(cable).segments)
    lines, look = LocalSpace(context.matrix(cable)).to_local(drawing.lines), Look(cable, context)
    convert.to_empty_mesh(copy)
    OUTPUTS["MESH"].write(copy, CentreLine(lines, np.empty((0, 3), np.float32), drawing.attributes))
    style = tube.Tube if look.style.has_surface else line.Line
    stack.fit(copy, {stack.Stage.STYLE: style.recipe})


def _store_anchor_indices(copy: Object, settings: CableSettings) -> None:
    """Store on each point the index of its span's first anchor, or at the end its second."""
    pairs = routes.pairs(settings.view(ListSource).route, len(settings.anchors))
    numbers = np.repeat(np.transpose(pairs), (settings.segments, 1), axis=1)
    mesh_arrays.set_floats(mesh_of(copy), saved_format.ANCHOR, numbers.reshape(-1))


MODES = {"FACTOR": "Factor", "LENGTH": "Length", "SAG": "Sag"}
"""The modes that the node group has, and the name of its input for each."""
_FEATURE_LABELS = {
    "stiffness": "Stiffness",
    "collision": "Collide",
    "sliding": "an anchor that slides",
    "leads": "an end that a socket or a sleeve holds straight",
    "arch": "an arch",
    "weighted arch": "an arch",
    "laid path": "a path that was laid",
    "fixed path": "a path that was laid",
}


def why_not(cable: Object) -> str:
    """Return why a cable can have no standalone copy, or ""."""
    settings = settings_of(cable)
    if cable.mode != "OBJECT":
        return messages.warning(cable)
    if not settings.live:
        return "The cable is paused. Turn Live on first"
    if (
        problem := record.read(cable).problem
        or review.read(cable).problem
        or substitutes.why_doubled(cable)
    ):
        return problem
    if substitutes.of(cable, "BAKE"):
        return "The cable has a bake, which would render too. Unbake it first"
    if cable.type == "CURVE" and not cable.visible_get():
        return "A curve cable must be visible, since its copy becomes a mesh. Show it first"
    names = ", ".join(dict.fromkeys(_unsupported(settings)))
    return names and f"A standalone copy cannot carry {names}. Press Bake instead"


def _unsupported(settings: CableSettings) -> Iterator[str]:
    """Yield the words for each thing that a cable has and the node group cannot do."""
    cable, source, structure = settings.cable, source_of(settings), structure_of(settings)
    if not isinstance(source, Anchors):
        yield f"spans from {source.description[0].lower()}{source.description[1:]}"
        return
    labels = _FEATURE_LABELS | {"structure": f"the structure {structure.label}"}
    labels["net"] = labels["structure"]
    yield from (labels.get(each, each) for each in features.left_out(settings, "standalone copy"))
    if (mode := settings.mode_in_effect(settings.mode)) not in MODES:
        yield f"the mode {modes.MODES[mode].label}"
    if len(settings.overrides) or saved_format.SPAN_VALUES in cable:
        yield "overrides for single spans"
    if settings.scale_object and mode == "LENGTH":
        yield "Scale With"
    if len(settings.anchors) > MOST_ANCHORS:
        yield f"more than {MOST_ANCHORS} anchors"
    for anchor in settings.anchors:
        if anchor.kind in ("CABLE", "POLE"):
            yield "an anchor on another cable"
        if anchor.kind == "BONE" and keyed_settings.is_keyed(
            anchor.stored.path_from_id("head_tail"), cable
        ):
            yield "keys on an anchor's place along its bone"
        if anchor.kind == "VERTEX" and anchor.object and not keeps_vertices(anchor.object):
            yield "an anchor on a vertex that a modifier makes"
    yield from keyed_settings.unsupported(cable)
