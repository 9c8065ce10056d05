"""Keeps a cable's modifiers, or its bevel, in step with its settings."""

import math
from collections.abc import Container, Iterable
from typing import Any, NamedTuple

from bpy.types import Object

from ...solver import CatenaryError
from ...styles import STYLES, groups, materials, names
from ...styles.inputs import DEFAULTS
from ..data.cables import settings_of, suppress_updates
from ..data.context import EvalContext
from ..data.modes import INPUTS
from ..geometry.lines import Lines
from . import budget, inputs, poles, review, stack
from .inputs import has_objects

COIL_PITCH = 3.2  # In radii of the wire: a cord that is a little pulled out.
MANY_SPANS = 2000  # From here on UVs, which cost three times what a tube does, slow a drag.
_PLAIN = {"mode", "radius", "sides", "segments", *INPUTS}


def fit(cable: Object) -> None:
    """After a change of settings: see to the modifiers, and to what a new choice needs."""
    data: Any = cable.data
    if not getattr(data, "polygons", None):  # Or the user has applied it.
        _fit(cable)
        if cable.type == "MESH" and (stale := data.attributes.get(names.EXTENT)):
            data.attributes.remove(stale)


def sync_inputs(cable: Object, context: EvalContext, reshaped: bool = False) -> None:
    """Pass the settings on. Call it once the centre line is as it will be shown."""
    if getattr(cable.data, "polygons", None):
        return  # The user has applied it.
    # No callback tells of Copy Modifiers, a new order, or a first key on the sway.
    modifiers = _fit(cable) if context.is_edit else stack.ours(cable)
    _pass_on(cable, modifiers, _work_out(cable, context, reshaped)[0])


class FirstLook(NamedTuple):
    values: inputs.Values
    hint: str


def is_plain(cable: Object, given: Iterable[str]) -> bool:
    """Whether a new cable is a short, round tube. Scripts make those by the thousand."""
    data: Any = cable.data
    is_tube = cable.type == "MESH" and _PLAIN.issuperset(given)
    return is_tube and settings_of(cable).source == "ANCHORS" and len(data.vertices) < 100


def dress_plain(cable: Object, given: Container[str], context: EvalContext) -> None:
    """Does for such a cable what `first_look` and `dress_new` do, with nothing to check."""
    settings = settings_of(cable)
    data: Any = cable.data
    data.materials.append(material := materials.for_style("TUBE"))
    modifier: Any = cable.modifiers.new(stack.NAMES[stack.STYLE], "NODES")
    modifier.node_group = groups.node_group(STYLES["TUBE"])
    values = {"Material": material}
    if "radius" in given or "sides" in given or context.metres_per_unit != 1:
        values |= {"Radius": settings.radius, "Sides": settings.sides}
        values["Metres per Unit"] = context.metres_per_unit
    groups.set_inputs(modifier, values)


def first_look(cable: Object, context: EvalContext) -> FirstLook:
    """Raises if a new cable cannot look as it was asked to."""
    values, verdict = _work_out(cable, context, reshaped=True)
    if verdict.problem:
        raise CatenaryError(verdict.problem)
    return FirstLook(values, verdict.hint)


def dress_new(cable: Object, values: inputs.Values) -> None:
    settings = settings_of(cable)
    data: Any = cable.data
    data.materials.append(material := _own_material(settings))
    modifiers = _fit(cable)
    values |= {"Material": material, "Phase": settings.sway_phase}
    if stack.FACES in modifiers:
        values["Face Material"] = settings.face_material
    if stack.OBJECTS in modifiers:
        values["Bulb Material"] = settings.bulb_material
    if cable.type == "MESH":
        values = {name: value for name, value in values.items() if value != DEFAULTS.get(name)}
    _pass_on(cable, modifiers, values)


def _work_out(
    cable: Object, context: EvalContext, reshaped: bool
) -> tuple[inputs.Values, review.Review]:
    settings = settings_of(cable)
    values = inputs.values(cable, context.settings(cable), context)
    if cable.type == "CURVE":
        verdict = review.of_curve(cable, context)
        values["Radius"] *= not verdict.problem
    else:
        lines = Lines(cable)
        if context.is_edit and settings.style == "COIL" and not settings.coil_turns:
            values["Turns"] = _count_turns(settings, lines, values)
        is_measured = context.is_edit and settings.style in ("ROPE", "CUSTOM")
        extent = budget.extent(settings.style, lines.lengths, values) if is_measured else None
        if extent is not None and (reshaped or names.EXTENT not in lines.data.attributes):
            lines.store(names.EXTENT, extent)
        values["Shader Data"] = lines.spans < MANY_SPANS or _has_reader(cable, values["Material"])
        values["Vertex Limit"] = budget.vertex_limit(settings, lines.spans)
        verdict = review.of_mesh(cable, lines, values, context)
    review.write(cable, verdict)
    return values, verdict


def _has_reader(cable: Object, material: Any) -> bool:
    """Whether anything may read the UVs and attributes. A new cable has no material slot yet."""
    settings = settings_of(cable)
    if settings.always_uvs or settings.vertex_colour or has_objects(settings):
        return True
    if settings.style not in ("TUBE", "RIBBON") or len(cable.modifiers) > len(stack.ours(cable)):
        return True
    return material is not None and not materials.is_plain_default(material)


def _pass_on(cable: Object, modifiers: dict[int, Any], values: inputs.Values) -> None:
    settings = settings_of(cable)
    if cable.type == "CURVE":
        _set_bevel(cable.data, values["Radius"] * (settings.style != "LINE"), settings)
        return
    for place, modifier in modifiers.items():
        if place != stack.POLES:
            groups.set_inputs(modifier, values)
    if settings.source == "GUIDE":
        poles.fit(cable)


def suit_material(cable: Object) -> None:
    """Change one of our materials for the style's own, unless the user has worked on it."""
    slots = cable.material_slots
    if slots and materials.is_untouched_default(slots[0].material):
        slots[0].material = _own_material(settings_of(cable))


def _own_material(settings: Any) -> Any:
    is_silk = (settings.structure, settings.style) == ("WEB", "TUBE")
    return materials.material(materials.SILK) if is_silk else materials.for_style(settings.style)


def _fit(cable: Object) -> dict[int, Any]:
    if cable.type == "CURVE":
        return stack.fit(cable, dict.fromkeys(range(stack.STYLE)) | {stack.STYLE: STYLES["LINE"]})
    settings = settings_of(cable)
    no_poles = {stack.POLES: None} if settings.source != "GUIDE" else {}
    modifiers = stack.fit(cable, no_poles | stack.wanted(cable))
    with suppress_updates():
        if stack.OBJECTS in modifiers and settings.hung == "BULB" and not settings.bulb_material:
            settings.bulb_material = materials.material(materials.BULB)
        if stack.FACES in modifiers and not settings.face_material:
            is_shell = settings.source == "NET"
            settings.face_material = materials.material(
                materials.STONE if is_shell else materials.WOOD
            )
        uses_phase = stack.SWAY in modifiers or settings.vertex_colour
        if uses_phase and not settings.is_property_set("sway_phase"):
            # Or separate cables would swing as one.
            data: Any = cable.data
            x, y, z = cable.matrix_basis @ data.vertices[-1].co if data.vertices else (0, 0, 0)
            settings.sway_phase = round(math.sin(12.9 * x + 78.2 * y + 37.7 * z) * 437.5 % 1, 2)
    return modifiers


def _count_turns(settings: Any, lines: Lines, values: inputs.Values) -> int:
    length = lines.lengths.sum() / max(lines.spans, 1)
    wound = max(length - 2 * values["Lead"], 0.4 * length)
    with suppress_updates():
        settings.coil_turns = round(min(max(wound / (COIL_PITCH * values["Radius"] or 1), 3), 1000))
    return settings.coil_turns


def _set_bevel(data: Any, radius: float, settings: Any) -> None:
    wanted = radius, budget.bevel_resolution(settings.sides), settings.caps
    if (data.bevel_depth, data.bevel_resolution, data.use_fill_caps) != wanted:
        data.bevel_depth, data.bevel_resolution, data.use_fill_caps = wanted
