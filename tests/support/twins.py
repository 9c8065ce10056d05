"""Finds a cable's settings by introspection, and makes a fresh cable with the same ones."""

from contextlib import contextmanager

import bpy
import looks
import numpy as np
import stage
from catenary import api
from catenary.scene.data.cables import suppress_updates

# What says where the spans come from, or is another view of a setting.
NOT_OF_THE_LOOK = {
    "name",
    "rna_type",
    "active_anchor",
    "live",
    "pin_group",
}


def settings_of(cable):
    """The names of all that a user can set, but for lists."""
    return [
        prop.identifier
        for prop in cable.catenary.bl_rna.properties
        if not (prop.is_hidden or prop.is_readonly or prop.identifier in NOT_OF_THE_LOOK)
    ]


def plain_settings(cable):
    def plain(value):
        if isinstance(value, bpy.types.ID):
            return value.name
        return value[:] if hasattr(value, "__len__") else value

    return {name: plain(getattr(cable.catenary, name)) for name in settings_of(cable)}


def another_value(settings, name):
    """One that differs from the present one, and that the cable can be drawn with."""
    prop, now = settings.bl_rna.properties[name], getattr(settings, name)
    if prop.type == "ENUM":
        choices = prop.enum_items.keys()
        return choices[(choices.index(now) + 1) % len(choices)]
    if prop.type == "BOOLEAN":
        return not now
    if prop.type == "POINTER":
        kind = prop.fixed_type.identifier
        if kind == "Object":
            return bpy.data.objects["Outline" if name == "profile" else "Box", None]
        if kind == "Material":
            return bpy.data.materials.new("Other")
        (made := bpy.data.collections.new("Other")).objects.link(bpy.data.objects["Box", None])
        return made
    if prop.type == "INT":
        return now + 1
    if prop.type == "STRING":
        return now + "other"
    return np.add(now, 0.125).tolist()


def shown(obj):
    """All the points that an object shows, in world space."""
    bpy.context.view_layer.update()
    if obj.type == "CURVE":
        return stage.surface(obj) if stage.evaluated(obj).to_mesh() else np.empty((0, 3))
    return looks.points(obj) if any(looks.meshes(obj)) else np.empty((0, 3))


def is_alike(first, second):
    size = max(np.abs(first).max(initial=0), 1)
    return first.shape == second.shape and np.abs(first - second).max(initial=0) < 2e-4 * size


@contextmanager
def twin_of(cable):
    """A new cable that has the settings of this one, and none of its history."""
    twin = api.hang((0, 0, 0), (1, 0, 0), output=cable.type, name="Twin")
    twin.parent, twin.matrix_parent_inverse = cable.parent, cable.matrix_parent_inverse
    twin.matrix_basis = cable.matrix_world if cable.parent is None else cable.matrix_basis
    if cable.type == "CURVE":  # The user's to set, and Link Object Data brings another.
        twin.data.resolution_u = cable.data.resolution_u
    twin.lock_location = (True,) * 3
    with suppress_updates():
        _copy(cable.catenary, twin.catenary)
    for name in ("_catenary_spans", "_catenary_values", "_catenary_pins"):
        if name in cable:
            twin[name] = cable[name].to_dict()
    if "_catenary_plan" in cable.data:  # A guide's points keep their ids through edits.
        twin.data["_catenary_plan"] = cable.data["_catenary_plan"].to_dict() | {"options": ""}
    twin.catenary.substitute, twin.catenary.live = None, True
    try:
        yield twin
    finally:
        bpy.data.batch_remove([twin, twin.data])


def _copy(source, target):
    for prop in source.bl_rna.properties:
        name = prop.identifier
        if prop.type == "COLLECTION":
            getattr(target, name).clear()
            for entry in getattr(source, name):
                _copy(entry, getattr(target, name).add())
        elif prop.is_readonly or name == "has_direction":
            continue
        elif source.is_property_set(name):
            setattr(target, name, getattr(source, name))
        else:
            target.property_unset(name)  # The twin's defaults follow the present unit scale.


def changed_settings(cable):
    """For the report of a failure."""
    settings, values = cable.catenary, plain_settings(cable)
    changed = {name: value for name, value in values.items() if settings.is_property_set(name)}
    changed = {name: value for name, value in changed.items() if value is not None}
    return cable.type, settings.source, changed
