"""A copy of a plain cable that follows its anchors and its keys by nodes alone."""

from typing import Any

import bpy
import numpy as np
from bpy.types import NodesModifier, Object

from .... import saved_format
from ....solver import CatenaryError
from ....styles import groups, line, tube
from ....styles.nodes import anchored
from ....styles.style import Inputs
from ...appearance import review, stack, traits
from ...appearance.inputs import Look
from ...data import mesh_arrays, selection
from ...data.cable_settings import CableSettings, settings_of
from ...data.cables import mesh_of, require_cable, require_editable
from ...data.context import EvalContext
from ...geometry import OUTPUTS
from ...geometry.centre_line import Geometry
from ...geometry.space import Space
from ...sources import places, routes
from ...sources.anchors import Listed
from ...update import staleness, substitutes
from ...update.solutions import rest_of
from .. import apply, convert, homes, plain_copy
from . import keys, refusals
from .refusals import MODES


def make(cable: Object, context: EvalContext) -> Object:
    """Return the copy, which renders in the cable's place."""
    require_cable(cable)
    require_editable(cable)
    settings = settings_of(cable)
    if cause := refusals.why_not(cable):
        raise CatenaryError(cause)
    formulas = keys.formulas_of(cable, lambda probe: _inputs(probe, context))
    inputs, copy = (
        _inputs(cable, context),
        plain_copy.of(cable, f"{cable.name} Standalone", context),
    )
    properties = keys.move_to_properties(copy)
    apply.disown(copy)
    review.pass_on(cable, copy)
    homes.link_beside(copy, cable)
    if cable.type == "CURVE":
        _as_mesh(cable, copy, context)
        for modifier in stack.ours(copy).values():
            groups.set_inputs(modifier, inputs)
    _note_anchors(copy, settings)

    modifier = copy.modifiers.new("Catenary Anchors", "NODES")
    assert isinstance(modifier, NodesModifier)
    mode = MODES[settings.mode_in_effect(settings.mode)]
    modifier.node_group = groups.node_group(anchored.recipe(len(settings.anchors), mode))
    copy.modifiers.move(copy.modifiers.find(modifier.name), 0)
    groups.set_inputs(modifier, inputs | _holders(cable, copy, context))
    keys.drive([modifier, *stack.ours(copy).values()], formulas, properties)
    copy[saved_format.GIVENS] = {"sums": staleness.of_standalone(cable, context).reshape(-1)}
    substitutes.join(cable, copy, "STANDALONE", substitutes.Note(made=traits.digests(copy)))
    selection.refresh_layers()
    return copy


def _inputs(cable: Object, context: EvalContext) -> Inputs:
    """Those of all its modifiers, but for what holds its anchors."""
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


def _holders(cable: Object, copy: Object, context: EvalContext) -> Inputs:
    """Nodes cannot read a bone, so an empty stands at each, and at each vertex too."""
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
            homes.link_beside(holder := empty, cable)
        names = anchored.input_names(number)
        found |= {names.holder: holder, names.axes: axes}
    return found


def _as_mesh(cable: Object, copy: Object, context: EvalContext) -> None:
    """Nodes would take a curve's bevel away, so it gets a tube."""
    drawing = rest_of(cable, context).draw("MESH", settings_of(cable).segments)
    lines, look = Space(context.matrix(cable)).localise(drawing.lines), Look(cable, context)
    convert.to_empty_mesh(copy)
    OUTPUTS["MESH"].write(copy, Geometry(lines, np.empty((0, 3), np.float32), drawing.attributes))
    style = tube.Tube if look.style.has_surface else line.Line
    stack.fit(copy, {stack.Place.STYLE: style.recipe})


def _note_anchors(copy: Object, settings: CableSettings) -> None:
    pairs = routes.pairs(settings.view(Listed).route, len(settings.anchors))
    numbers = np.repeat(np.transpose(pairs), (settings.segments, 1), axis=1)
    mesh_arrays.set_floats(mesh_of(copy), saved_format.ANCHOR, numbers.reshape(-1))
