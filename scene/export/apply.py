"""Turn a cable, or a copy of one, into an ordinary object that needs no extension."""

from typing import Any

import bpy
import numpy as np
from bpy.types import ID, FloatAttribute, Object
from mathutils import Matrix

from ...saved_format import PREFIX, SETTINGS
from ...solver import CatenaryError
from ...styles import groups, versions
from ...styles.groups import recipe_name, release
from ...styles.versions import action_curves
from ..appearance import review, stack
from ..appearance.inputs import Look
from ..appearance.stack import Stage
from ..data import drivers
from ..data.cables import data_of, mesh_of, require_editable
from ..data.context import EvalContext
from ..geometry.lines import Lines
from ..update import callbacks, repair, substitutes
from ..update.contexts import evaluated_context
from . import linking, realize

MAX_LIGHTS = 5000  # Each becomes an object, and many more would stall Blender.


def apply(cable: Object) -> None:
    """Apply a cable's own modifiers and remove its settings. The user's later modifiers stay."""
    require_editable(cable)
    if cable.override_library:
        raise CatenaryError("A library override cannot be applied. Make it local first")
    callbacks.catch_up(cable)
    realize.check_size(cable)
    repair.own_data(cable)
    modifiers = list(stack.ours(cable).values())
    if cable.type == "CURVE":
        for modifier in modifiers:
            cable.modifiers.remove(modifier)
    # Applying would lose shape keys, so a mesh that has any keeps its modifiers.
    elif modifiers and not mesh_of(cable).shape_keys:
        _apply_first_modifiers(
            cable, max(cable.modifiers.find(each.name) for each in modifiers) + 1
        )
    else:
        stack.fit(cable, {Stage.PREVIEW: None})
    strip_settings(cable)


def strip_settings(cable: Object) -> None:
    """Remove the settings, their keys and drivers, and all else that needs the extension."""
    if cable.animation_data:
        _remove_setting_curves(cable.animation_data.drivers)
        action = cable.animation_data.action
        if action and action.users == 1 + action.use_fake_user:
            _remove_setting_curves(action_curves(cable))
    drivers.disconnect(cable)
    for owner in (cable, data_of(cable)):
        for name in [name for name in owner.keys() if name.startswith(PREFIX)]:  # noqa: SIM118
            del owner[name]
    cable.property_unset(SETTINGS)
    cable.pop(SETTINGS, None)  # Blender 5 keeps a second copy of an older file's settings.
    cable.update_tag()


def _remove_setting_curves(curves: Any) -> None:
    for curve in [curve for curve in curves if curve.data_path.startswith(f"{SETTINGS}.")]:
        curves.remove(curve)


def _apply_first_modifiers(cable: Object, count: int) -> None:
    """Apply the first `count` modifiers in full detail, and make objects of instanced lights."""
    with realize.stand_in(cable) as stand_in:
        for modifier in stand_in.modifiers[count:]:
            stand_in.modifiers.remove(modifier)
        for modifier in stack.fit(stand_in, dict.fromkeys((Stage.PREVIEW, Stage.REAL))).values():
            modifier.show_viewport |= modifier.show_render
        lamps, matrix = _instanced_lights(stand_in), evaluated_context().matrix(stand_in).copy()
        with realize.realizing(stand_in):
            mesh = realize.plain_mesh(stand_in)

    for light, world_matrix in lamps:
        lamp = bpy.data.objects.new(light.name, light.data)
        lamp.parent, lamp.matrix_basis = cable, world_matrix
        lamp.matrix_parent_inverse = matrix.inverted_safe()
        linking.link_beside(lamp, cable)
    old = mesh_of(cable)
    if len(old.materials) and mesh.materials[:] in ([], [cable.material_slots[0].material]):
        mesh.materials.clear()
        for material in old.materials:
            mesh.materials.append(material)
    groups, name = cable.vertex_groups.keys(), old.name
    cable.data = mesh
    copy_custom_properties(old, mesh)
    restore_vertex_groups(cable, groups)
    if not old.use_fake_user:
        bpy.data.meshes.remove(old)
        mesh.name = name
    for modifier in cable.modifiers[:count]:
        if recipe_name(modifier):
            release(modifier)
        cable.modifiers.remove(modifier)


def _instanced_lights(obj: Object) -> list[tuple[Object, Matrix]]:
    """List the lights that an object instances, with their world matrices."""
    found, depsgraph = [], evaluated_context().depsgraph
    for instance in depsgraph.object_instances if depsgraph and bpy.data.lights else ():
        light, owner = instance.object, instance.parent
        if owner and light and light.type == "LIGHT" and owner.original == obj:
            found.append((light.original, instance.matrix_world.copy()))
            if len(found) > MAX_LIGHTS:
                raise CatenaryError(
                    f"That would make over {MAX_LIGHTS:,} lights. Press Bake instead"
                )
    return found


def copy_custom_properties(source: ID, target: ID) -> None:
    """Copy a data-block's custom properties, except the extension's own."""
    for name, value in source.items():
        if not (name.startswith(PREFIX) or name == SETTINGS):
            target[name] = value


def restore_vertex_groups(obj: Object, names: list[str]) -> None:
    """Turn float attributes back into the vertex groups that Geometry Nodes made them from."""
    mesh = mesh_of(obj)
    for name in [name for name in names if name not in obj.vertex_groups]:
        weights = np.zeros(len(mesh.vertices), np.float32)
        attribute = mesh.attributes.get(name)
        if isinstance(attribute, FloatAttribute) and attribute.domain == "POINT":
            attribute.data.foreach_get("value", weights)
            mesh.attributes.remove(attribute)
        group = obj.vertex_groups.new(name=name)
        for vertex in np.flatnonzero(weights).tolist():
            group.add([vertex], weights.item(vertex), "REPLACE")


def plain_copy(cable: Object, name: str, context: EvalContext, is_planar: bool = True) -> Object:
    """Return a copy of a cable that renders, with its own data and actions, in no collection.

    It is still a cable until `strip_settings`. Unless `is_planar`, it gets the full node groups,
    which can follow any line.
    """
    data: Any = data_of(cable).copy()
    copy = cable.copy()
    if cable.override_library:
        copy.make_local()
    for modifier in filter(stack.is_idle, cable.modifiers):
        copy.modifiers.remove(copy.modifiers[modifier.name])
    stack.fit(copy, {stack.Stage.PREVIEW: None})
    copy.data = data
    copy.name = data.name = name
    for owner in (copy, data):
        versions.own_action(owner)
    substitutes.show_as_before(copy, cable)
    copy.hide_render = copy.hide_viewport = False
    if not is_planar and cable.type == "MESH":
        look = Look(cable, context)
        inputs = look.inputs() | {"Vertex Limit": review.vertex_limit(look, Lines(cable))}
        for modifier in stack.fit(copy, look.recipes("MESH")).values():
            groups.set_inputs(modifier, inputs)
    return copy
