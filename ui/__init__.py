"""Panels, menus, gizmos, the overlay and the toolbar's tool."""

import bpy

from . import (
    anchor_panel,
    gizmos,
    line_panels,
    look_panels,
    main_panel,
    menus,
    net_panel,
    output_panel,
    overlay,
    physics_panels,
    selection_panels,
    tool,
)

_ATTACHED = (menus, look_panels, overlay, tool)

CLASSES = (
    *main_panel.CLASSES,
    *anchor_panel.CLASSES,
    *look_panels.CLASSES,
    *line_panels.CLASSES,
    *net_panel.CLASSES,
    *physics_panels.CLASSES,
    *output_panel.CLASSES,
    *selection_panels.CLASSES,
    *menus.CLASSES,
    *gizmos.CLASSES,
)
_register_classes, _unregister_classes = bpy.utils.register_classes_factory(CLASSES)


def register() -> None:
    _register_classes()
    for part in _ATTACHED:
        part.attach()


def unregister() -> None:
    for part in reversed(_ATTACHED):
        part.detach()
    _unregister_classes()
