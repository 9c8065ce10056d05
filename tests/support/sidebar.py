"""Reads what the sidebar would draw. Blender gives no layout without a window."""

from types import SimpleNamespace

import bpy
import stage
from catenary import ui


class Layout:
    """Notes each label, and each property with a check that it exists."""

    def __init__(self, unfolded=True):
        self.labels, self.properties, self.buttons, self.unfolded = [], [], [], unfolded

    def column(self, **_):
        return self

    row = box = split = column

    def panel(self, *_, **__):
        """A fold is open, unless the test asks what a newcomer meets."""
        return self, self if self.unfolded else None

    def separator(self, **_):
        pass

    def label(self, text="", **_):
        self.labels += [text.strip()] * bool(text)

    def prop(self, owner, name, text=None, **_):
        self.properties.append(declared := owner.bl_rna.properties[name])
        self.label(declared.name if text is None else text)

    prop_menu_enum = prop

    def prop_enum(self, owner, name, value):
        self.label(owner.bl_rna.properties[name].enum_items[value].name)

    def prop_search(self, owner, name, *_):
        self.prop(owner, name)

    def template_icon_view(self, owner, name, **_):
        self.prop(owner, name)

    def template_list(self, *_, **__):
        pass

    def menu(self, *_, **__):
        pass

    def operator(self, idname, *_, text=None, **__):
        group, name = idname.split(".")
        declared = getattr(getattr(bpy.ops, group), name).get_rna_type()
        self.label(declared.name if text is None else text)
        self.buttons.append((idname, arguments := SimpleNamespace()))
        return arguments

    operator_menu_enum = operator


def drawn(active, unfolded=True):
    """The layout of each panel that shows for an object, by its title."""
    stage.select(*[active] * bool(active))
    names = "active_object mode scene selected_objects view_layer window_manager workspace"
    context = SimpleNamespace(**{name: getattr(bpy.context, name) for name in names.split()})
    context.region, context.space_data, found = SimpleNamespace(width=2000), None, {}
    for panel in (each for each in ui.CLASSES if issubclass(each, bpy.types.Panel)):
        found[panel.bl_label] = layout = Layout(unfolded)
        if not hasattr(panel, "draw_cable"):
            panel.draw(SimpleNamespace(layout=layout), context)
        elif panel.poll(context):
            panel.draw_cable(None, context, layout, ui.base.settings_of(active))
        else:
            del found[panel.bl_label]
    return found


def labels(active, title="Catenary"):
    return drawn(active)[title].labels
