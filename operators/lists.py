"""The commands that edit a cable's lists of anchors, span overrides and weights."""

from bpy.props import EnumProperty, IntProperty
from bpy.types import Context

from ..scene.data import record
from ..scene.data.cable_settings import settings_of
from ..scene.data.context import EvalContext
from ..scene.edit import list_edits
from ..scene.models.elastic.physics import GRAVITY, Physics
from ..scene.sources import source_of
from .base import CableOperator, selected


class CATENARY_OT_edit_anchors(CableOperator):
    """Add, remove or reorder the anchors of the active cable"""

    bl_idname = "catenary.edit_anchors"
    bl_label = "Edit Anchors"
    bl_options = {"UNDO", "INTERNAL"}

    action: EnumProperty(
        name="Action",
        description="What to do",
        items=[
            ("ADD", "Add", "Add the other selected objects after this anchor, or else a new empty"),
            ("REMOVE", "Remove", "Take this anchor off the cable. Its object stays"),
            ("UP", "Up", "Move this anchor towards the start"),
            ("DOWN", "Down", "Move this anchor towards the end"),
        ],
    )

    @classmethod
    def why_not(cls, context: Context) -> str:
        if reason := super().why_not(context):
            return reason
        if cls.active(context).override_library:
            return "The list of a library override can be changed only in its own file"
        has_list = source_of(settings_of(cls.active(context))).has_anchor_list
        return "" if has_list else "Select a cable that hangs from a list of anchors"

    def run(self, context: Context) -> None:
        cable = self.active(context)
        if self.action == "ADD":
            listed = {cable, *(anchor.object for anchor in settings_of(cable).anchors)}
            list_edits.insert_anchors(cable, [o for o in selected(context) if o not in listed])
        elif self.action == "REMOVE":
            list_edits.remove_anchor(cable)
        else:
            list_edits.move_anchor(cable, -1 if self.action == "UP" else 1)


class CATENARY_OT_add_override(CableOperator):
    """Give one span of the active cable a shape input of its own"""

    bl_idname = "catenary.add_override"
    bl_label = "Override a Span"
    bl_options = {"UNDO"}

    span: IntProperty(
        name="Span",
        description="Its number, from 0. By default, the first that has no override",
        min=0,
        options={"SKIP_SAVE"},
    )

    def run(self, context: Context) -> None:
        given = self.properties.is_property_set("span")
        list_edits.add_override(self.active(context), self.span if given else None)


class CATENARY_OT_remove_override(CableOperator):
    """Have spans follow the cable's shape input again"""

    bl_idname = "catenary.remove_override"
    bl_label = "Remove Span Overrides"
    bl_options = {"UNDO"}

    index: IntProperty(
        name="Override",
        description="Its place in the list. By default, all are removed",
        min=0,
        options={"SKIP_SAVE"},
    )

    def run(self, context: Context) -> None:
        given = self.properties.is_property_set("index")
        list_edits.remove_override(self.active(context), self.index if given else None)


class CATENARY_OT_add_weight(CableOperator):
    """Hang a weight from the active cable, as heavy as one of its spans"""

    bl_idname = "catenary.add_weight"
    bl_label = "Add Weight"

    def run(self, context: Context) -> None:
        cable = self.active(context)
        settings, last = settings_of(cable).view(Physics), record.read(cable)
        spans = max(last.spans, 1)
        mass = settings.weight * last.length * EvalContext().metres_per_unit / spans / GRAVITY
        # Steps of the golden ratio keep any number of weights apart.
        place = (0.5 / spans + 0.382 * len(settings.weights)) % 1
        if source_of(settings).has_knots:  # A net: at its lowest point, and a fifth of its mass.
            heights = record.read_spans(cable)[:, 2:5] @ settings.gravity
            place, mass = (heights.argmax() + 0.5) / len(heights), mass * spans / 5
        list_edits.add_weight(cable, place, min(float(f"{mass:.2g}"), 1e12), None, False)


class CATENARY_OT_remove_weight(CableOperator):
    """Take this weight off the cable"""

    bl_idname = "catenary.remove_weight"
    bl_label = "Remove Weight"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(description="Its place in the list", min=0)

    def run(self, context: Context) -> None:
        list_edits.remove_weight(self.active(context), self.index)
