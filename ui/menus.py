"""Menu entries. Operator search finds only what is in a menu."""

from typing import Any

import bpy
from bpy.types import Menu

from ..scene.sources.structures import STRUCTURES


class CATENARY_MT_add_more(Menu):
    bl_label = "More Ways to Add"
    bl_description = "Other cables, arches, nets, webs and bridges"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"
        layout.operator("catenary.hang", icon="GREASEPENCIL")
        layout.operator("catenary.add_at_cursor", icon="CURSOR")
        layout.operator("catenary.add_along", icon="IPO_LINEAR")
        layout.operator("catenary.add_spans", icon="EDGESEL")
        layout.separator()
        layout.operator("catenary.add_arch", icon="SPHERECURVE")
        layout.operator("catenary.add_net", icon="MESH_GRID")
        for name, kind in STRUCTURES.items():
            if kind.is_tied:
                layout.operator("catenary.add_structure", text=f"Add {kind.label}").structure = name


class CATENARY_MT_object(Menu):
    bl_label = "Catenary"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator("catenary.add", icon="CURVE_DATA")
        layout.menu_contents("CATENARY_MT_add_more")
        layout.separator()
        layout.menu("CATENARY_MT_presets", text="Cable Presets")
        layout.operator_menu_enum("catenary.set_material", "material")
        for name in (
            "copy_settings",
            "select_anchors",
            "select_cables",
            "add_weight",
            "export_table",
            "find_docks",
            "add_override",
            "convert",
            "bake",
            "make_game_mesh",
            "to_rigid_bodies",
            "to_cloth",
            "to_armature",
            "pose_bones",
            "apply",
            "rebuild",
        ):
            layout.operator(f"catenary.{name}")


def _add_mesh(menu: Any, _: Any) -> None:
    _add_entry(menu, "MESH")


def _add_curve(menu: Any, _: Any) -> None:
    _add_entry(menu, "CURVE")


def _add_entry(menu: Any, output: str) -> None:
    menu.layout.separator()
    menu.layout.operator("catenary.add", text="Catenary", icon="CURVE_DATA").output = output
    at_cursor = menu.layout.operator(
        "catenary.add_at_cursor", text="Catenary at Cursor", icon="CURSOR"
    )
    at_cursor.output = output


def _object_menu(menu: Any, _: Any) -> None:
    menu.layout.separator()
    menu.layout.menu("CATENARY_MT_object")


def _vertex_menu(menu: Any, _: Any) -> None:
    menu.layout.separator()
    menu.layout.operator("catenary.add_between_vertices")
    menu.layout.operator("catenary.add_net", text="Hang as Net from Vertices")


def _face_menu(menu: Any, _: Any) -> None:
    menu.layout.separator()
    menu.layout.operator("catenary.add_between_faces")


_ENTRIES = {
    "VIEW3D_MT_edit_mesh_vertices": _vertex_menu,
    "VIEW3D_MT_edit_mesh_faces": _face_menu,
    "VIEW3D_MT_mesh_add": _add_mesh,
    "VIEW3D_MT_curve_add": _add_curve,
    "VIEW3D_MT_object": _object_menu,
}
CLASSES = (
    CATENARY_MT_add_more,
    CATENARY_MT_object,
)


def attach() -> None:
    for menu, entry in _ENTRIES.items():
        getattr(bpy.types, menu).append(entry)


def detach() -> None:
    for menu, entry in _ENTRIES.items():
        getattr(bpy.types, menu).remove(entry)
