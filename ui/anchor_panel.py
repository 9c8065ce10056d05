"""The list of anchors, and the details of one."""

from typing import Any

from bpy.types import UIList

from .base import CablePanel

_BUTTONS = {"ADD": "ADD", "REMOVE": "REMOVE", "UP": "TRIA_UP", "DOWN": "TRIA_DOWN"}


class CATENARY_UL_anchors(UIList):
    def draw_item(
        self,
        _context: Any,
        layout: Any,
        _data: Any,
        item: Any,
        _icon: int,
        _active: Any,
        _name: str,
        index: int,
    ) -> None:
        row = layout.split(factor=0.15)  # The number leaves a place to click that selects the row.
        row.label(text=str(index))
        if item.kind == "POINT":
            row.label(text="Point", icon="WORLD")
        else:
            row.prop(item, "object", text="")


class CATENARY_PT_anchors(CablePanel):
    bl_label = "Anchors"
    sources = ("ANCHORS", "POLES")

    def draw_cable(self, context: Any, layout: Any, cable: Any, settings: Any) -> None:
        count, row = len(settings.anchors), layout.row()
        row.template_list(
            "CATENARY_UL_anchors", "", settings, "anchors", settings, "active_anchor", rows=4
        )
        buttons = row.column(align=True)
        for action, icon in _BUTTONS.items():
            buttons.operator("catenary.edit_anchors", text="", icon=icon).action = action
        if count > 2:
            layout.prop(settings, "route")
        if settings.source == "POLES":
            layout.operator("catenary.find_docks", icon="FILE_REFRESH")
        elif settings.active_anchor < count:
            _draw_details(layout, settings.anchors[settings.active_anchor])


def _draw_details(layout: Any, anchor: Any) -> None:
    layout.prop(anchor, "kind")
    if anchor.kind == "POINT":
        layout.prop(anchor, "point")
        return
    if anchor.kind == "BONE" and anchor.object and anchor.object.type == "ARMATURE":
        layout.prop_search(anchor, "bone", anchor.object.data, "bones")
        layout.prop(anchor, "head_tail")
    if anchor.kind == "CABLE":
        layout.prop(anchor, "place")
    if anchor.kind == "VERTEX":
        layout.prop(anchor, "vertex")
    layout.prop(anchor, "offset")


CLASSES = (CATENARY_UL_anchors, CATENARY_PT_anchors)
