"""Makes a cable an ordinary object."""

from typing import Any

import bpy
from bpy.types import Object

from ...solver import CatenaryError
from ...styles.versions import action_curves
from .. import links, upkeep
from ..cables import require_editable
from ..look import stack
from ..world import World, evaluated_world
from . import lights, realize


def apply(cable: Object) -> None:
    """Keep what is seen as real geometry, along with the user's own modifiers."""
    require_editable(cable)
    if cable.override_library:
        raise CatenaryError("A library override cannot be applied. Make it local first")
    evaluated_world()  # Whatever a script has just moved is taken in.
    realize.check_size(cable)
    upkeep.own_data(cable)
    modifier = stack.ours(cable).get(stack.STYLE)
    data: Any = cable.data
    if modifier and cable.type == "MESH" and not data.polygons:
        _apply_stack_through(cable, modifier)
    elif modifier:
        cable.modifiers.remove(modifier)
    disown(cable)


def disown(cable: Object) -> None:
    """Take away everything that needs the extension."""
    if cable.animation_data:
        _remove_setting_curves(cable.animation_data.drivers)
        action = cable.animation_data.action
        if action and action.users == 1 + action.use_fake_user:
            _remove_setting_curves(action_curves(cable))
    links.disconnect(cable)
    for owner in (cable, cable.data):
        _remove_stored(owner)
    cable.property_unset("catenary")
    cable.update_tag()


def link_beside(made: Object, cable: Object) -> None:
    homes = [c for c in cable.users_collection if not (c.library or c.override_library)]
    for collection in homes or [World().scene.collection]:
        collection.objects.link(made)


def _remove_stored(owner: Any) -> None:
    for name in [name for name in owner.keys() if name.startswith("_catenary_")]:  # noqa: SIM118
        del owner[name]


def _remove_setting_curves(curves: Any) -> None:
    for curve in [curve for curve in curves if curve.data_path.startswith("catenary.")]:
        curves.remove(curve)


def _apply_stack_through(cable: Object, last: Any) -> None:
    count = cable.modifiers.find(last.name) + 1
    with realize.stand_in(cable) as stand_in:
        for modifier in stand_in.modifiers[count:]:
            stand_in.modifiers.remove(modifier)
        stand_in.modifiers[-1].show_viewport = True
        lamps, matrix = lights.instanced_by(stand_in), evaluated_world().matrix(stand_in).copy()
        with realize.realizing(stand_in):
            mesh = realize.mesh_of(stand_in)

    for lamp in lights.as_children(lamps, cable, matrix):
        link_beside(lamp, cable)
    old: Any = cable.data
    if len(old.materials) and mesh.materials[:] in ([], [cable.material_slots[0].material]):
        mesh.materials.clear()
        for material in old.materials:
            mesh.materials.append(material)
    cable.data, name = mesh, old.name
    bpy.data.meshes.remove(old)
    mesh.name = name
    for modifier in cable.modifiers[:count]:
        cable.modifiers.remove(modifier)
