"""The commands that add arches, nets and structures."""

from contextlib import nullcontext

from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty
from bpy.types import Context

from ..scene.data import record, selection
from ..scene.data.cable_settings import settings_of
from ..scene.data.cables import is_cable
from ..scene.edit import makers
from ..scene.sources.structures import STRUCTURES
from ..scene.viewport.window import present
from ..styles.arch import Arch
from .base import AddOperator, selected
from .edit_mode import leaving_edit_mode

_ARCH_SETTINGS = ("arch_form", "stones", "weighted", "foot_ratio")


class CATENARY_OT_add_arch(AddOperator):
    """Stand a live arch on the selected objects: a hanging cable, turned over"""

    bl_idname = "catenary.add_arch"
    bl_label = "Add Arch"
    takes = ("length", "radius", *_ARCH_SETTINGS)
    forgets = ("radius",)

    # A length or height suits one pair of feet only, so the next arch does not inherit it.
    by: EnumProperty(
        name="By",
        description="What decides the curve",
        items=[
            ("HEIGHT", "Height", "The crown's height above the line between the feet"),
            ("LENGTH", "Length", "The length along the centre line"),
        ],
        options={"SKIP_SAVE"},
    )
    height: FloatProperty(
        name="Height",
        description="Above the line between the feet",
        min=0,
        max=1e12,
        unit="LENGTH",
        precision=4,
        options={"SKIP_SAVE"},
    )

    @classmethod
    def why_not(cls, context: Context) -> str:
        return "" if len(selected(context)) >= 2 else "Select two objects or more for its feet"

    def run(self, context: Context) -> None:
        is_set, given = self.properties.is_property_set, self.given(*_ARCH_SETTINGS)
        if is_set("length") and not is_set("by"):
            self.by = "LENGTH"
        if self.by == "LENGTH":
            given["length"] = self.length
        elif is_set("height"):
            given["sag"] = self.height
        if is_set("radius"):
            given["radius"] = self.radius
        feet = makers.in_route_order(selected(context), context.active_object, "PATH")
        selection.select(arch := makers.arch(feet, "Arch", given))

        # Show the values in effect in the redo panel. Assigning `by` marks it as set.
        last = record.read(arch)
        self.by, self.radius = self.by, settings_of(arch).radius
        if self.by == "LENGTH":
            self.height = last.sag
        else:
            self.height, self.length = settings_of(arch).sag, last.length / last.spans
        self.show_warning(arch)

    def draw(self, _: Context) -> None:
        layout = self.redo_layout()
        layout.row().prop(self, "by", expand=True)
        for name in (self.by.lower(), "radius", "arch_form"):
            layout.prop(self, name)
        if self.value(Arch.arch_form) != "DOME":
            layout.prop(self, "stones")
        layout.prop(self, "weighted")
        if self.value(Arch.weighted):
            layout.prop(self, "foot_ratio")


class CATENARY_OT_add_net(AddOperator):
    """Hang the active mesh's edges as a net, held by a vertex group or by the selected vertices"""

    bl_idname = "catenary.add_net"
    bl_label = "Add Net"
    takes = ("length_factor", "style")

    pin_group: StringProperty(
        name="Pins",
        description="A vertex group. Empty takes the selected vertices",
        options={"SKIP_SAVE"},
    )
    turned_over: BoolProperty(
        name="Turn Over", description="Let it hang upward, with its faces as a vault's shell"
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        is_ready = context.mode == "EDIT_MESH" and not cls.why_not(context)
        return is_ready or super().poll(context)

    @classmethod
    def why_not(cls, context: Context) -> str:
        guide = context.active_object
        is_plain_mesh = guide and guide.type == "MESH" and not is_cable(guide)
        return "" if is_plain_mesh else "Select a mesh whose edges are to be the net"

    def run(self, context: Context) -> None:
        guide = present(context.active_object)
        was_editing, group = context.mode == "EDIT_MESH", guide.vertex_groups.active
        if group and not was_editing and not self.properties.is_property_set("pin_group"):
            self.pin_group = group.name
        given = self.given("length_factor", "style")
        given["gravity"] = (0, 0, 1 if self.turned_over else -1)
        with leaving_edit_mode() if was_editing else nullcontext():
            selection.select(makers.net(guide, self.pin_group or None, "Net", "MESH", given))
        notice = f'The guide "{guide.name}" still renders. Hide it if it is in the way'
        self.report({"INFO"}, notice)


class CATENARY_OT_add_structure(AddOperator):
    """Build a spider web, an overhead line or a bridge between the selected objects"""

    bl_idname = "catenary.add_structure"
    bl_label = "Add Structure"

    @classmethod
    def declared_properties(cls) -> dict[str, object]:
        items = [(name, k.label, k.description) for name, k in STRUCTURES.items() if k.is_network]
        return {
            "structure": EnumProperty(name="Structure", description="What to build", items=items)
        }

    @classmethod
    def why_not(cls, context: Context) -> str:
        return "" if len(selected(context)) >= 2 else "Select two objects or more to hold it"

    def run(self, context: Context) -> None:
        given = self.given("structure")
        kind = STRUCTURES[str(given["structure"])]
        given["route"] = kind.route_of_new
        anchors = makers.without_pole_parts(selected(context))
        anchors = makers.in_route_order(anchors, context.active_object, kind.route_of_new)
        name = kind.label.removeprefix("Spider ")
        selection.select(made := makers.through_anchors(anchors, None, name, "MESH", given))
        self.show_warning(made)
