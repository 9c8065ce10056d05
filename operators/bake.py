"""Bake, Unbake and Check for Render Farm."""

from collections.abc import Generator

from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty
from bpy.types import Context, Event, Menu, Object

from .. import fields
from ..scene.data import selection
from ..scene.data.cable_settings import settings_of
from ..scene.data.swing import MotionOverride, Swing
from ..scene.export import bake
from ..scene.export.bake import Baked, farm, motion_options
from ..scene.viewport.window import present
from ..settings import Options
from ..solver import CatenaryError
from .base import CatenaryOperator, Outcome, chosen
from .progress import Progress

MOST_LISTED = 12  # Cables in the popup of Check for Render Farm.
# For the properties with which a script overrides the cables' own settings.
_FOR_SCRIPTS: Options = {"options": {"SKIP_SAVE", "HIDDEN"}}
_INERTIA = Swing.declared()["inertia"]


class CATENARY_OT_bake(Progress[Baked]):
    """Make plain copies that play as the cables do, without the extension"""

    bl_idname = "catenary.bake"
    bl_label = "Bake"
    bl_options = {"UNDO"}
    activity = "Baking"
    _inertias: dict[str, tuple[bool, bool]] = {}
    """By choice of `cables`: whether any swings by itself, and whether any did in its last bake."""

    cables: EnumProperty(
        name="Cables",
        description="Which cables to bake",
        items=[
            ("SELECTED", "Selected", "The selected cables, and those of selected bakes"),
            ("MOVING", "All Moving", "Every cable in the scene that renders and moves"),
        ],
        options={"SKIP_SAVE"},
    )
    frame_start: IntProperty(
        name="Start",
        description="The first frame to bake. By default, the scene's",
        options={"SKIP_SAVE"},
    )
    frame_end: IntProperty(
        name="End",
        description="The last frame to bake. By default, the scene's",
        options={"SKIP_SAVE"},
    )
    loop: BoolProperty(
        name="Loop",
        description="Have the last frame lead into the first. What moves the cables must do so too",
        options={"SKIP_SAVE"},
    )
    speed: FloatProperty(
        name="Speed",
        description="How fast the time of cables with inertia runs. 0.25 is fourfold slow motion",
        default=1,
        min=motion_options.MIN_SPEED,
        max=motion_options.MAX_SPEED,
        soft_max=2,
        options={"SKIP_SAVE"},
    )
    keep: BoolProperty(
        name="Keep Last Inertia",
        description="Have a cable with no inertia of its own swing as it did in its last bake",
        default=True,
        options={"SKIP_SAVE"},
    )
    inertia: _INERTIA.blender_property(**_FOR_SCRIPTS)
    damping: Swing.damping.blender_property(**_FOR_SCRIPTS)
    gusts: Swing.gusts.blender_property(**_FOR_SCRIPTS)
    pre_roll: Swing.pre_roll.blender_property(**_FOR_SCRIPTS)

    @classmethod
    def why_not(cls, context: Context) -> str:
        return ""

    def invoke(self, context: Context, event: Event) -> Outcome:
        self._fill_in_frames(context)
        if not (self.properties.is_property_set("cables") or bake.cables_of(chosen(context))):
            self.cables = "MOVING"
        choices = {
            "SELECTED": bake.cables_of(chosen(context)),
            "MOVING": bake.cables_of(present(context.scene).objects),
        }
        self._inertias = {choice: _inertias_of(cables) for choice, cables in choices.items()}
        lasts = list(map(motion_options.of_last_bake, choices[self.cables]))
        for name in ("loop", "speed"):
            shared = {each.get(name) for each in lasts}
            if (
                len(shared) == 1
                and (value := shared.pop())
                and not self.properties.is_property_set(name)
            ):
                setattr(self, name, value)
        self.is_interactive = True
        return present(context.window_manager).invoke_props_dialog(self, confirm_text="Bake")

    def draw(self, context: Context) -> None:
        layout = self.redo_layout()
        layout.row().prop(self, "cables", expand=True)
        column = layout.column(align=True)
        column.prop(self, "frame_start", text="Frame Start")
        column.prop(self, "frame_end")
        layout.prop(self, "loop")
        if self._shows_speed():
            fields.with_suffix(fields.labelled(layout, "Speed"), self.properties, "speed", "×")
        if self._inertias and self._inertias[self.cables][1]:
            layout.prop(self, "keep")

    def _shows_speed(self) -> bool:
        """Return whether a cable may swing in this bake, since Speed acts on nothing else."""
        swings, swung = self._inertias.get(self.cables, (True, False))
        return swings or (swung and self.keep) or self.inertia

    def steps(self, context: Context) -> Generator[float, None, Baked]:
        self._fill_in_frames(context)
        is_set = self.properties.is_property_set
        keep = self.keep and (is_set("keep") or not is_set("inertia"))
        cables = bake.cables_of(chosen(context)) if self.cables == "SELECTED" else None
        if cables == []:
            raise CatenaryError("Select a cable, or bake All Moving")
        given = {name: getattr(self, name) for name in MotionOverride._fields if is_set(name)}
        if not self._shows_speed():
            given.pop("speed", None)  # The dialog may have it from before it was hidden.
        self._failed = dict[Object, str]()
        frames = self.frame_start, self.frame_end
        return bake.baking(cables, *frames, given, keep, self._failed.__setitem__)

    def conclude(self, context: Context, result: Baked) -> None:
        copies, notices = result
        if copies:
            self.show_copies(copies, "bakes")
        elif not self._failed:
            self.report({"INFO"}, "No cable moves in these frames")
        for notice in notices:
            self.report({"WARNING"}, notice)
        self.show_failures(self._failed, bool(copies))

    def _fill_in_frames(self, context: Context) -> None:
        """Take the scene's first and last frame for those that were not given."""
        for name in ("frame_start", "frame_end"):
            if not self.properties.is_property_set(name):
                setattr(self, name, getattr(context.scene, name))


def _inertias_of(cables: list[Object]) -> tuple[bool, bool]:
    """Return whether any cable swings by its own settings, and whether any did in its last bake."""
    return (
        any(settings_of(cable).view(Swing).has_inertia() for cable in cables),
        any(motion_options.of_last_bake(cable).get("inertia") for cable in cables),
    )


class CATENARY_OT_unbake(CatenaryOperator):
    """Have the selected cables render again. A bake is deleted, or hidden if you changed it"""

    bl_idname = "catenary.unbake"
    bl_label = "Unbake"

    @classmethod
    def why_not(cls, context: Context) -> str:
        return "" if chosen(context) else "Select a baked cable, or its bake"

    def run(self, context: Context) -> None:
        cables, notices = bake.unbake(bake.cables_of(chosen(context)))
        if not cables:
            raise CatenaryError("Select a baked cable, or its bake")
        for notice in notices:
            self.report({"WARNING"}, notice)
        selection.select(cables[0], cables)


class CATENARY_OT_check_farm(Progress[dict[Object, str]]):
    """List and select the cables that would stand still or be wrong without the extension"""

    bl_idname = "catenary.check_farm"
    bl_label = "Check for Render Farm"
    activity = "Checking"

    @classmethod
    def why_not(cls, context: Context) -> str:
        return ""

    def invoke(self, context: Context, event: Event) -> Outcome:
        self.is_interactive = True
        return self.execute(context)

    def steps(self, context: Context) -> Generator[float, None, dict[Object, str]]:
        return farm.checking()

    def conclude(self, context: Context, result: dict[Object, str]) -> None:
        if not result:
            self.report({"INFO"}, "Every cable renders the same without the extension")
            return
        selection.select(next(iter(result)), result)
        lines = [f'"{cable.name}" {fault}' for cable, fault in result.items()]
        for line in lines:
            self.report({"INFO" if self.is_interactive else "WARNING"}, line)

        def draw(menu: Menu, _: Context) -> None:
            layout = present(menu.layout)
            for line in lines[:MOST_LISTED]:
                layout.label(text=line, translate=False)
            if len(lines) > MOST_LISTED:
                layout.label(text=f"And {len(lines) - MOST_LISTED:,} more. All are now selected")
            layout.operator_context = "INVOKE_DEFAULT"
            layout.operator("catenary.bake", text="Bake These...", icon="RENDER_ANIMATION")

        if self.is_interactive:
            manager = present(context.window_manager)
            manager.popup_menu(draw, title="Not Ready for a Render Farm", icon="ERROR")
