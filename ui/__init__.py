"""Panels, menus, gizmos, the overlay and the toolbar's tool."""

import bpy

from . import gizmos, kind_panels, main_panel, menus, overlay, sub_panels, tool

_ATTACHED = (menus, overlay, tool)
CLASSES: list[type] = []


def register() -> None:
    """Register the interface, with the sub-panels in the sidebar's order."""
    CLASSES[:] = (
        main_panel.CATENARY_PT_main,
        kind_panels.CATENARY_UL_anchors,
        *kind_panels.of_sources(),
        *sub_panels.OF_LOOK,
        *sub_panels.OF_LINE,
        kind_panels.CATENARY_PT_structure,
        *kind_panels.of_models(),
        *sub_panels.OF_PHYSICS,
        *sub_panels.OF_USE,
        *menus.CLASSES,
        *gizmos.CLASSES,
    )
    for cls in CLASSES:
        bpy.utils.register_class(cls)
    for part in _ATTACHED:
        part.attach()


def unregister() -> None:
    """Undo `register`."""
    for part in reversed(_ATTACHED):
        part.detach()
    while CLASSES:
        bpy.utils.unregister_class(CLASSES.pop())
