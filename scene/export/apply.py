"""Makes a cable an ordinary object."""

from typing import Any

import bpy
import numpy as np
from bpy.types import ID, FloatAttribute, Object
from mathutils import Matrix

from ...saved_format import PREFIX, SETTINGS
from ...solver import CatenaryError
from ...styles.groups import recipe_name, release
from ...styles.versions import action_curves
from ..appearance import stack
from ..appearance.stack import Place
from ..data import drivers
from ..data.cables import data_of, mesh_of, require_editable
from ..data.context import evaluated_context
from ..update import callbacks, repair
from . import homes, realize

MAX_LIGHTS = 5000


def apply(cable: Object) -> None:
    """Keep what is seen as real geometry, along with the user's own modifiers."""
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
    # No mesh with the style's vertices could hold shape keys, so there the modifiers stay.
    elif modifiers and not mesh_of(cable).shape_keys:
        _apply_first(cable, max(cable.modifiers.find(each.name) for each in modifiers) + 1)
    else:
        stack.fit(cable, {Place.PREVIEW: None})
    disown(cable)


def disown(cable: Object) -> None:
    """Take away everything that needs the extension."""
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


def _apply_first(cable: Object, count: int) -> None:
    with realize.stand_in(cable) as stand_in:
        for modifier in stand_in.modifiers[count:]:
            stand_in.modifiers.remove(modifier)
        for modifier in stack.fit(stand_in, dict.fromkeys((Place.PREVIEW, Place.REAL))).values():
            modifier.show_viewport |= modifier.show_render
        lamps, matrix = _lights_of(stand_in), evaluated_context().matrix(stand_in).copy()
        with realize.realizing(stand_in):
            mesh = realize.plain_mesh(stand_in)

    for light, place in lamps:
        lamp = bpy.data.objects.new(light.name, light.data)
        lamp.parent, lamp.matrix_basis = cable, place
        lamp.matrix_parent_inverse = matrix.inverted_safe()
        homes.link_beside(lamp, cable)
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


def _lights_of(obj: Object) -> list[tuple[Object, Matrix]]:
    """The lights that it instances, and where. No mesh can hold them, so they become objects."""
    found, depsgraph = [], evaluated_context().depsgraph
    for instance in depsgraph.object_instances if depsgraph and bpy.data.lights else ():
        light, owner = instance.object, instance.parent
        if owner and light and light.type == "LIGHT" and owner.original == obj:
            found.append((light.original, instance.matrix_world.copy()))
            if len(found) > MAX_LIGHTS:
                raise CatenaryError(f"That would make over {MAX_LIGHTS:,} lights. Bake it instead")
    return found


def copy_custom_properties(source: ID, target: ID) -> None:
    """Copy the custom properties that are the user's."""
    for name, value in source.items():
        if not (name.startswith(PREFIX) or name == SETTINGS):
            target[name] = value


def restore_vertex_groups(obj: Object, names: list[str]) -> None:
    """Make vertex groups of the plain attributes that nodes have turned them into."""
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
