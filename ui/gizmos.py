"""The gizmos that show the active cable's handles. Dragging one runs `catenary.drag_handle`."""

import math
from typing import Any

import numpy as np
from bpy.types import Context, Gizmo, GizmoGroup, KeyConfig, KeyMap
from mathutils import Matrix

from ..scene.data.cable_settings import settings_of
from ..scene.data.cables import is_readable, locked_reason
from ..scene.viewport import drawing, drawn_spans, handles
from ..scene.viewport.view import View
from ..scene.viewport.window import present
from . import tool

ANCHOR_COLOUR = (0.25, 0.6, 1.0)
BELLY_COLOUR = (1.0, 0.75, 0.15)
DIRECTION_COLOUR = (0.4, 0.9, 0.4)
# The span whose handle was last under the pointer, keyed by its cable's `session_uid`.
hovered: dict[int, int] = {}
_RIM = [(math.cos(n * math.tau / 24), math.sin(n * math.tau / 24), 0) for n in range(25)]
_DISC = [corner for n in range(24) for corner in ((0, 0, 0), _RIM[n], _RIM[n + 1])]


class CATENARY_GT_dot(Gizmo):
    """A disc that faces the viewer, with a stem to its anchor if it is a direction's handle."""

    bl_idname = "CATENARY_GT_dot"

    def setup(self) -> None:
        self.shape = self.new_custom_shape("TRIS", _DISC)
        self.stem = np.empty((0, 2, 3))

    def draw(self, _: Context) -> None:
        drawing.polylines(self.stem, (*DIRECTION_COLOUR, 0.9))
        self.draw_custom_shape(self.shape)

    def draw_select(self, _: Context, select_id: int) -> None:
        self.draw_custom_shape(self.shape, select_id=select_id)


class CATENARY_GGT_handles(GizmoGroup):
    """A fixed pool of dots, which each redraw assigns to the spans near the view's centre."""

    bl_idname = "CATENARY_GGT_handles"
    bl_label = "Catenary Handles"
    bl_space_type = "VIEW_3D"
    bl_region_type = "WINDOW"
    bl_options = {"3D", "PERSISTENT", "SHOW_MODAL_ALL"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        cable = context.active_object
        scene: Any = context.scene
        if not (scene.catenary_gizmos and is_readable(cable) and cable.select_get()):
            return False
        if tool.is_active(context):
            return False  # A handle would take the click that starts the next cable.
        return settings_of(cable).live and cable.visible_get() and not locked_reason(cable)

    @classmethod
    def setup_keymap(cls, keyconfig: KeyConfig) -> KeyMap:
        """Use Blender's drag keymap, so that a click still selects the empty under a handle."""
        return keyconfig.keymaps.new("Generic Gizmo Drag", space_type="EMPTY", region_type="WINDOW")

    def setup(self, context: Context) -> None:
        self._operators = []
        for _ in range(len(handles.KINDS) * drawn_spans.NEARBY):
            gizmo: Any = self.gizmos.new(CATENARY_GT_dot.bl_idname)
            gizmo.alpha, gizmo.alpha_highlight, gizmo.color_highlight = 0.9, 1, (1, 1, 1)
            gizmo.scale_basis, gizmo.use_draw_modal = 0.09, True
            self._operators.append(gizmo.target_set_operator("catenary.drag_handle"))

    def draw_prepare(self, context: Context) -> None:
        cable, gizmos = present(context.active_object), list[Any](self.gizmos)
        found = handles.near(cable, View.of(context.region))
        facing = present(context.region_data).view_matrix.to_quaternion().inverted()
        for number, (gizmo, operator) in enumerate(zip(gizmos, self._operators, strict=True)):
            if gizmo.is_highlight:
                hovered.clear()
                hovered[cable.session_uid] = operator.span
            gizmo.hide = number >= len(found) and not gizmo.is_modal
            if number < len(found):
                operator.kind, operator.span, position, root = found[number]
                gizmo.matrix_basis = Matrix.LocRotScale(position.tolist(), facing, None)
                colour = BELLY_COLOUR if operator.kind == "BELLY" else ANCHOR_COLOUR
                gizmo.color = colour if root is None else DIRECTION_COLOUR
                gizmo.stem = np.array([] if root is None else [(root, position)])


CLASSES = (CATENARY_GT_dot, CATENARY_GGT_handles)
