"""Menu entries. Operator search finds only what is in a menu."""

from collections.abc import Callable

import bpy
from bpy.types import Context, Menu, UILayout

from ..scene.edit import kit, presets
from ..scene.sources.structures import STRUCTURES
from ..scene.viewport.window import present
from ..styles import nodes


class CATENARY_MT_presets(Menu):
    bl_label = "Presets"
    preset_subdir = presets.SUBFOLDER
    preset_operator = "catenary.apply_preset"

    def draw(self, context: Context) -> None:
        self.draw_preset(context)


class CATENARY_MT_add_more(Menu):
    bl_label = "More Ways to Add"
    bl_description = "Other cables, arches, nets, webs and bridges"

    def draw(self, context: Context) -> None:
        layout = present(self.layout)
        layout.operator_context = "INVOKE_REGION_WIN"
        layout.operator("catenary.hang", icon="GREASEPENCIL")
        layout.operator("catenary.add_at_cursor", icon="CURSOR")
        layout.operator("catenary.join_rows", icon="NODE_INSERT_OFF")
        layout.operator("catenary.add_along", icon="IPO_LINEAR")
        for name, pole in kit.POLES.items():
            layout.operator("catenary.add_along", text=f"Add {pole.label}s Along Guide").pole = name
        layout.operator("catenary.lay", icon="CURVE_BEZCURVE")
        layout.operator("catenary.add_spans", icon="EDGESEL")
        layout.separator()
        layout.operator("catenary.add_arch", icon="SPHERECURVE")
        layout.operator("catenary.add_net", icon="MESH_GRID")
        for name, kind in STRUCTURES.items():
            if kind.is_tied:
                layout.operator("catenary.add_structure", text=f"Add {kind.label}").structure = name


class CATENARY_MT_object(Menu):
    bl_label = "Catenary"

    def draw(self, context: Context) -> None:
        layout = present(self.layout)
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
            "grab",
            "wrap",
            "coil",
            "pass_through",
            "drop_again",
            "find_docks",
            "add_override",
            "convert",
            "bake",
            "unbake",
            "check_farm",
            "to_nodes",
            "make_game_mesh",
            "to_rigid_bodies",
            "to_cloth",
            "to_armature",
            "pose_bones",
            "apply",
            "rebuild",
        ):
            layout.operator(f"catenary.{name}")


class CATENARY_MT_nodes(Menu):
    bl_label = "Catenary"

    def draw(self, context: Context) -> None:
        layout = present(self.layout)
        layout.operator_context = "INVOKE_REGION_WIN"
        for name, recipe in nodes.OFFERED.items():
            layout.operator("catenary.add_node", text=recipe.title).group = name


def _section(menu: Menu) -> UILayout:
    layout = present(menu.layout)
    layout.separator()
    return layout


def _add_menu(output: str) -> Callable[[Menu, Context], None]:
    def draw(menu: Menu, _: Context) -> None:
        button = _section(menu).operator
        button("catenary.add", text="Catenary", icon="CURVE_DATA").output = output
        button("catenary.add_at_cursor", text="Catenary at Cursor", icon="CURSOR").output = output

    return draw


def _object_menu(menu: Menu, _: Context) -> None:
    _section(menu).menu("CATENARY_MT_object")


def _vertex_menu(menu: Menu, _: Context) -> None:
    layout = _section(menu)
    layout.operator("catenary.add_between_vertices")
    layout.operator("catenary.add_net", text="Hang as Net from Vertices")


def _face_menu(menu: Menu, _: Context) -> None:
    _section(menu).operator("catenary.add_between_faces")


def _node_menu(menu: Menu, context: Context) -> None:
    if getattr(context.space_data, "tree_type", "") == "GeometryNodeTree":
        _section(menu).menu("CATENARY_MT_nodes")


_ENTRIES = {
    "NODE_MT_add": _node_menu,
    "VIEW3D_MT_edit_mesh_vertices": _vertex_menu,
    "VIEW3D_MT_edit_mesh_faces": _face_menu,
    "VIEW3D_MT_mesh_add": _add_menu("MESH"),
    "VIEW3D_MT_curve_add": _add_menu("CURVE"),
    "VIEW3D_MT_object": _object_menu,
}
CLASSES = (CATENARY_MT_presets, CATENARY_MT_add_more, CATENARY_MT_object, CATENARY_MT_nodes)


def attach() -> None:
    """Add the entries to Blender's menus, and the built-in presets to its own."""
    bpy.utils.register_preset_path(str(presets.ROOT))
    for menu, entry in _ENTRIES.items():
        getattr(bpy.types, menu).append(entry)


def detach() -> None:
    """Undo `attach`."""
    for menu, entry in _ENTRIES.items():
        getattr(bpy.types, menu).remove(entry)
    bpy.utils.unregister_preset_path(str(presets.ROOT))
