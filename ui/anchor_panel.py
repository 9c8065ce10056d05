"""The list of anchors, and the details of one."""

from typing import Any

from bpy.types import UIList

from .base import CablePanel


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

    def draw_cable(self, context: Any, layout: Any, cable: Any, settings: Any) -> None:
        rows = min(max(len(settings.anchors), 2), 5)
        layout.template_list(
            "CATENARY_UL_anchors", "", settings, "anchors", settings, "active_anchor", rows=rows
        )
        if settings.active_anchor < len(settings.anchors):
            _draw_details(layout, settings.anchors[settings.active_anchor])


def _draw_details(layout: Any, anchor: Any) -> None:
    layout.prop(anchor, "kind")
    if anchor.kind == "POINT":
        layout.prop(anchor, "point")
        return
    if anchor.kind == "BONE" and anchor.object and anchor.object.type == "ARMATURE":
        layout.prop_search(anchor, "bone", anchor.object.data, "bones")
        layout.prop(anchor, "head_tail")
    if anchor.kind == "VERTEX":
        layout.prop(anchor, "vertex")
    layout.prop(anchor, "offset")


CLASSES = (CATENARY_UL_anchors, CATENARY_PT_anchors)
