"""Panels, menus, gizmos, the overlay and the toolbar's tool."""

import bpy

from . import (
    anchors_panel,
    engineering_panel,
    gizmos,
    look_panels,
    main_panel,
    menus,
    motion_panel,
    output_panel,
    overlay,
    preset_picker,
    shape_panel,
    tool,
)

_ATTACHED = (menus, overlay, preset_picker, tool)
CLASSES = (
    main_panel.CATENARY_PT_main,
    look_panels.CATENARY_PT_style,
    look_panels.CATENARY_PT_hung,
    shape_panel.CATENARY_PT_shape,
    motion_panel.CATENARY_PT_motion,
    anchors_panel.CATENARY_PT_anchors,
    engineering_panel.CATENARY_PT_engineering,
    output_panel.CATENARY_PT_output,
    output_panel.CATENARY_MT_more_output,
    anchors_panel.CATENARY_UL_anchors,
    *menus.CLASSES,
    *gizmos.CLASSES,
)
_register, _unregister = bpy.utils.register_classes_factory(CLASSES)


def register() -> None:
    """Register the interface, with the sub-panels in the sidebar's order."""
    _register()
    for part in _ATTACHED:
        part.attach()


def unregister() -> None:
    """Undo `register`."""
    for part in reversed(_ATTACHED):
        part.detach()
    _unregister()
