"""The extension's menus, and its entries in Blender's own.

The F3 search finds only what is in a menu, so every command must be in one. Common commands come
first, and rare ones are in submenus.
"""

from collections.abc import Callable

import bpy
from bpy.types import Context, Menu, UILayout

from ..scene.edit import kit, presets
from ..scene.sources.structures import STRUCTURES
from ..scene.viewport.window import present
from ..styles import nodes


class CATENARY_MT_presets(Menu):
    bl_label = "Cable Presets"
    preset_subdir = presets.SUBFOLDER
    preset_operator = "catenary.apply_preset"

    def draw(self, context: Context) -> None:
        self.draw_preset(context)


class CATENARY_MT_add_more(Menu):
    bl_label = "More Ways to Add"
    bl_description = "Other cables, lines on poles, arches, nets, webs and bridges"

    def draw(self, context: Context) -> None:
        layout = _invoking(self)
        layout.operator("catenary.hang", icon="GREASEPENCIL")
        layout.operator("catenary.add_at_cursor", icon="CURSOR")
        layout.operator("catenary.lay", icon="CURVE_BEZCURVE")
        layout.operator("catenary.join_rows", icon="NODE_INSERT_OFF")
        layout.separator()
        layout.menu("CATENARY_MT_add_line", icon="IPO_LINEAR")
        layout.menu("CATENARY_MT_add_structure", icon="SPHERECURVE")


class CATENARY_MT_add_line(Menu):
    bl_label = "Lines"
    bl_description = "Cables that follow the edges of a mesh or a curve, with poles or without"

    def draw(self, context: Context) -> None:
        layout = _invoking(self)
        for name, pole in kit.POLES.items():
            layout.operator("catenary.add_along", text=f"Add {pole.label}s Along Guide").pole = name
        _commands(layout, "add_along", "add_spans")


class CATENARY_MT_add_structure(Menu):
    bl_label = "Structures"
    bl_description = "Arches, nets, webs, overhead lines and bridges"

    def draw(self, context: Context) -> None:
        layout = _invoking(self)
        _commands(layout, "add_arch", "add_net")
        for name, kind in STRUCTURES.items():
            if kind.is_network:
                layout.operator("catenary.add_structure", text=f"Add {kind.label}").structure = name


class CATENARY_MT_shape(Menu):
    bl_label = "Shape"
    bl_description = "Change how the cable hangs or lies"

    def draw(self, context: Context) -> None:
        layout = _invoking(self)
        _commands(layout, "grab", "wrap", "coil", "drop_again", "pass_through")
        layout.separator()
        _commands(layout, "add_weight", "add_override", "find_docks")
        layout.operator_menu_enum("catenary.set_material", "material")


class CATENARY_MT_output(Menu):
    bl_label = "Output"
    bl_description = "Make something else from the cable, for a render farm, a game or a rig"

    def draw(self, context: Context) -> None:
        layout = _invoking(self)
        _commands(layout, "apply", "convert", "rebuild")
        layout.separator()
        _commands(layout, "bake", "unbake", "check_farm", "to_nodes")
        layout.separator()
        _commands(layout, "make_game_mesh", "export_table")
        layout.separator()
        _commands(layout, "to_rigid_bodies", "to_cloth", "to_armature", "pose_bones")


class CATENARY_MT_object(Menu):
    bl_label = "Catenary"

    def draw(self, context: Context) -> None:
        layout = _invoking(self)
        layout.operator("catenary.hang", icon="GREASEPENCIL")
        layout.operator("catenary.add", icon="CURVE_DATA")
        layout.menu("CATENARY_MT_add_more")
        layout.separator()
        layout.menu("CATENARY_MT_presets")
        _commands(layout, "copy_settings", "select_anchors", "select_cables")
        layout.separator()
        layout.menu("CATENARY_MT_shape")
        layout.menu("CATENARY_MT_output")


class CATENARY_MT_nodes(Menu):
    bl_label = "Catenary"

    def draw(self, context: Context) -> None:
        layout = _invoking(self)
        for name, recipe in nodes.OFFERED.items():
            layout.operator("catenary.add_node", text=recipe.title).group = name


def _invoking(menu: Menu) -> UILayout:
    """Return a menu's layout, set to invoke operators in the main region, as modal ones need."""
    layout = present(menu.layout)
    layout.operator_context = "INVOKE_REGION_WIN"
    return layout


def _commands(layout: UILayout, *names: str) -> None:
    for name in names:
        layout.operator(f"catenary.{name}")


def _section(menu: Menu) -> UILayout:
    """Begin a section at the end of one of Blender's menus, and return its layout."""
    layout = present(menu.layout)
    layout.separator()
    return layout


def _add_menu(output: str) -> Callable[[Menu, Context], None]:
    """Return the draw function for Add > Mesh or Add > Curve, whose entries omit the verb."""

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
    layout.operator("catenary.add_net")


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
CLASSES = (
    CATENARY_MT_presets,
    CATENARY_MT_add_more,
    CATENARY_MT_add_line,
    CATENARY_MT_add_structure,
    CATENARY_MT_shape,
    CATENARY_MT_output,
    CATENARY_MT_object,
    CATENARY_MT_nodes,
)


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
