"""Panels and menus."""

import bpy

from . import anchor_panel, line_panels, main_panel, menus, output_panel

_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (
        *main_panel.CLASSES,
        *anchor_panel.CLASSES,
        *line_panels.CLASSES,
        *output_panel.CLASSES,
        *menus.CLASSES,
    )
)


def register() -> None:
    _register_classes()
    menus.attach()


def unregister() -> None:
    menus.detach()
    _unregister_classes()
