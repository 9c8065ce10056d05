"""Which commands the menus offer, and under what names."""

from types import SimpleNamespace

import bpy
import pytest
from catenary import operators
from catenary.ui import menus

pytestmark = pytest.mark.usefixtures("scene")


class Layout:
    """Notes a menu's commands with the text that each is given, and its submenus."""

    def __init__(self):
        self.commands, self.submenus = [], []

    def operator(self, idname, *_, text=None, **__):
        self.commands.append((idname, text))
        return SimpleNamespace()

    operator_menu_enum = operator

    def menu(self, idname, **_):
        self.submenus.append(idname)

    def separator(self):
        pass


def drawn(name):
    menu = SimpleNamespace(layout=Layout(), draw_preset=lambda _: None)
    getattr(menus, name).draw(menu, bpy.context)
    return menu.layout


def commands_below(name):
    layout = drawn(name)
    return layout.commands + [each for sub in layout.submenus for each in commands_below(sub)]


def test_search_finds_every_command():
    """Blender's search lists what is in a menu."""
    public = {cls.bl_idname for cls in operators.CLASSES if "INTERNAL" not in cls.bl_options}
    found = {idname for idname, _ in commands_below("CATENARY_MT_object")}
    in_other_menus = {"add_between_vertices", "add_between_faces", "add_node"}
    buttons = {"remove_override"}
    assert {each.removeprefix("catenary.") for each in public - found} <= in_other_menus | buttons


def test_a_menu_renames_a_command_only_to_name_what_it_adds():
    renamed = {idname for idname, text in commands_below("CATENARY_MT_object") if text}
    assert renamed == {"catenary.add_along", "catenary.add_structure"}


@pytest.mark.parametrize("name", ["CATENARY_MT_object", "CATENARY_MT_add_more"])
def test_the_first_level_is_short(name):
    layout = drawn(name)
    assert len(layout.commands) + len(layout.submenus) < 10
