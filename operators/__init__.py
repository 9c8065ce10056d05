"""Operators read the selection, call `scene` and report."""

import bpy

from .add import CATENARY_OT_add
from .add_along import CATENARY_OT_add_along
from .add_arch import CATENARY_OT_add_arch
from .add_at_cursor import CATENARY_OT_add_at_cursor
from .add_between_faces import CATENARY_OT_add_between_faces
from .add_between_vertices import CATENARY_OT_add_between_vertices
from .add_net import CATENARY_OT_add_net
from .add_override import CATENARY_OT_add_override
from .add_spans import CATENARY_OT_add_spans
from .add_structure import CATENARY_OT_add_structure
from .add_weight import CATENARY_OT_add_weight
from .apply import CATENARY_OT_apply
from .bake import CATENARY_OT_bake
from .convert import CATENARY_OT_convert
from .copy_settings import CATENARY_OT_copy_settings
from .drag_handle import CATENARY_OT_drag_handle
from .edit_anchors import CATENARY_OT_edit_anchors
from .export_table import CATENARY_OT_export_table
from .find_docks import CATENARY_OT_find_docks
from .hang import CATENARY_OT_hang
from .make_game_mesh import CATENARY_OT_make_game_mesh
from .pose_bones import CATENARY_OT_pose_bones
from .presets import CATENARY_OT_add_preset, CATENARY_OT_apply_preset
from .rebuild import CATENARY_OT_rebuild
from .remove_override import CATENARY_OT_remove_override
from .remove_weight import CATENARY_OT_remove_weight
from .select_anchors import CATENARY_OT_select_anchors
from .select_cables import CATENARY_OT_select_cables
from .set_material import CATENARY_OT_set_material
from .to_armature import CATENARY_OT_to_armature
from .to_cloth import CATENARY_OT_to_cloth
from .to_rigid_bodies import CATENARY_OT_to_rigid_bodies

register, unregister = bpy.utils.register_classes_factory(
    (
        CATENARY_OT_add,
        CATENARY_OT_add_along,
        CATENARY_OT_add_arch,
        CATENARY_OT_add_at_cursor,
        CATENARY_OT_add_between_faces,
        CATENARY_OT_add_between_vertices,
        CATENARY_OT_add_net,
        CATENARY_OT_add_override,
        CATENARY_OT_add_spans,
        CATENARY_OT_add_structure,
        CATENARY_OT_add_weight,
        CATENARY_OT_apply,
        CATENARY_OT_bake,
        CATENARY_OT_convert,
        CATENARY_OT_copy_settings,
        CATENARY_OT_drag_handle,
        CATENARY_OT_edit_anchors,
        CATENARY_OT_export_table,
        CATENARY_OT_find_docks,
        CATENARY_OT_hang,
        CATENARY_OT_make_game_mesh,
        CATENARY_OT_pose_bones,
        CATENARY_OT_apply_preset,
        CATENARY_OT_add_preset,
        CATENARY_OT_rebuild,
        CATENARY_OT_remove_override,
        CATENARY_OT_remove_weight,
        CATENARY_OT_select_anchors,
        CATENARY_OT_select_cables,
        CATENARY_OT_set_material,
        CATENARY_OT_to_armature,
        CATENARY_OT_to_cloth,
        CATENARY_OT_to_rigid_bodies,
    )
)
