"""Panels and menus."""

import bpy

from . import anchor_panel, line_panels, look_panels, main_panel, menus, output_panel

_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (
        *main_panel.CLASSES,
        *anchor_panel.CLASSES,
        *look_panels.CLASSES,
        *line_panels.CLASSES,
        *output_panel.CLASSES,
        *menus.CLASSES,
    )
)


def register() -> None:
    _register_classes()
    menus.attach()
    look_panels.attach()


def unregister() -> None:
    look_panels.detach()
    menus.detach()
    _unregister_classes()
