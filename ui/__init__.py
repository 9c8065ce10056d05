"""Panels, menus, gizmos, the overlay and the toolbar's tool."""

import bpy

from . import (
    gizmos,
    kind_panels,
    line_panels,
    look_panels,
    main_panel,
    menus,
    output_panel,
    overlay,
    physics_panels,
    selection_panels,
    tool,
)

_ATTACHED = (menus, look_panels, overlay, tool)
CLASSES: list[type] = []


def register() -> None:
    """Register the interface, with the sub-panels in the sidebar's order."""
    CLASSES[:] = (
        *main_panel.CLASSES,
        kind_panels.CATENARY_UL_anchors,
        *kind_panels.of_sources(),
        *look_panels.CLASSES,
        *line_panels.CLASSES,
        kind_panels.CATENARY_PT_structure,
        *kind_panels.of_models(),
        *physics_panels.CLASSES,
        *output_panel.CLASSES,
        *selection_panels.CLASSES,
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
