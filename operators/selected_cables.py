"""The commands that act on each selected cable, or select its anchors, or an anchor's cables."""

from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context, Object

from ..scene.data import selection
from ..scene.data.cables import is_cable
from ..scene.edit import list_edits
from ..scene.edit.changes import copy_settings
from ..scene.export.apply import apply
from ..scene.models.elastic.physics import MATERIALS
from ..scene.update import callbacks, dependents
from ..solver import CatenaryError
from .base import CableOperator, CatenaryOperator, chosen, selected


class CATENARY_OT_apply(CableOperator):
    """Make the selected cables ordinary geometry, which stops following the anchors"""

    bl_idname = "catenary.apply"
    bl_label = "Apply"

    def run(self, context: Context) -> None:
        self.for_each_selected(context, apply)


class CATENARY_OT_rebuild(CableOperator):
    """Make the selected cables anew from their settings, dropping edits and shape keys"""

    bl_idname = "catenary.rebuild"
    bl_label = "Rebuild"

    def run(self, context: Context) -> None:
        self.for_each_selected(context, callbacks.reset)


class CATENARY_OT_find_docks(CableOperator):
    """Wire the poles anew, after adding or deleting docks or parts, or turning a pole round"""

    bl_idname = "catenary.find_docks"
    bl_label = "Find Docks"

    def run(self, context: Context) -> None:
        self.for_each_selected(context, callbacks.rewire)


class CATENARY_OT_set_material(CableOperator):
    """Give the selected cables the weight, stiffness, expansion and diameter of a real one"""

    bl_idname = "catenary.set_material"
    bl_label = "Conductor or Rope"

    material: EnumProperty(
        name="Kind",
        description="The kind of cable",
        items=[
            (name, m.label, f"{m.weight} N/m, EA {m.stiffness / 1e6:g} MN")
            for name, m in MATERIALS.items()
        ],
    )

    def run(self, context: Context) -> None:
        self.for_each_selected(context, lambda cable: list_edits.set_material(cable, self.material))


class CATENARY_OT_copy_settings(CableOperator):
    """Copy the active cable's settings to the other selected cables"""

    bl_idname = "catenary.copy_settings"
    bl_label = "Copy Settings to Selected"

    shape: BoolProperty(
        name="Shape", description="The mode, its input, gravity and Physics", default=True
    )
    look: BoolProperty(
        name="Look", description="Style, material, bundle, hung objects and sway", default=True
    )

    @classmethod
    def why_not(cls, context: Context) -> str:
        if not is_cable(context.active_object):
            return super().why_not(context)
        others = (obj for obj in selected(context) if obj != context.active_object)
        return "" if any(map(is_cable, others)) else "Select the cables to copy to, then this one"

    def run(self, context: Context) -> None:
        source = self.active(context)
        self.for_each_selected(
            context,
            lambda cable: copy_settings(source, cable, self.shape, self.look),
            with_active=False,
        )


def _select_visible(things: list[Object], otherwise: str) -> None:
    """Select those of some objects that can be selected, or raise with the message `otherwise`."""
    shown = [obj for obj in things if obj.visible_get() and not obj.hide_select]
    if not shown:
        raise CatenaryError(otherwise)
    selection.select(shown[-1], shown)


class CATENARY_OT_select_anchors(CatenaryOperator):
    """Select the anchors, poles or guides of the selected cables"""

    bl_idname = "catenary.select_anchors"
    bl_label = "Select Anchors"

    @classmethod
    def why_not(cls, context: Context) -> str:
        is_ready = is_cable(context.active_object) or any(map(is_cable, selected(context)))
        return "" if is_ready else "Select a cable"

    def run(self, context: Context) -> None:
        cables = filter(is_cable, chosen(context))
        anchors = [anchor for cable in cables for anchor in dependents.anchors_of(cable)]
        _select_visible(anchors, "No visible object holds these cables. Unhide their anchors")


class CATENARY_OT_select_cables(CatenaryOperator):
    """Select the cables that hang from the selected objects"""

    bl_idname = "catenary.select_cables"
    bl_label = "Select Cables"

    name: StringProperty(description="Only the cable of this name", options={"HIDDEN", "SKIP_SAVE"})

    @classmethod
    def why_not(cls, context: Context) -> str:
        return "" if context.active_object or selected(context) else "Select an anchor"

    def run(self, context: Context) -> None:
        cables = [c for c in dependents.cables_on(chosen(context)) if self.name in ("", c.name)]
        _select_visible(cables, "No visible cable hangs from the selection. Select its anchor")
