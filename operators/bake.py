"""Bake, Unbake and Check for Render Farm."""

from collections.abc import Generator

from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty
from bpy.types import Context, Event, Menu, Object

from .. import fields
from ..scene.data import selection
from ..scene.export import bake
from ..scene.export.bake import Baked, farm
from ..scene.export.bake.inertia import LIMITS, Inertia
from ..scene.viewport.window import present
from ..settings import Options
from ..solver import CatenaryError
from .base import CatenaryOperator, Outcome, chosen
from .progress import Progress

MOST_LISTED = 12
_USUAL = Inertia()


def _limits(name: str) -> Options:
    least, most = LIMITS[name]
    return {"default": getattr(_USUAL, name), "min": least, "max": most}


class CATENARY_OT_bake(Progress[Baked]):
    """Make plain copies that play without the extension, and may swing with inertia"""

    bl_idname = "catenary.bake"
    bl_label = "Bake Cables"
    bl_options = {"UNDO"}
    activity = "Baking"
    has_inertias = False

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
    inertia: BoolProperty(
        name="Inertia",
        description="Let the cables lag, swing and rebound. Without it, each frame is a rest shape",
        options={"SKIP_SAVE"},
    )
    keep: BoolProperty(
        name="Keep Last Inertia",
        description="Bake each cable that was baked with inertia in the same way again. The other "
        "settings are then for the rest. Giving inertia in a script turns it off",
        default=True,
        options={"SKIP_SAVE"},
    )
    damping: FloatProperty(
        name="Damping",
        description="How quickly a swing dies. At 1 it falls to about a third in a second",
        soft_max=10,
        **_limits("damping"),
    )
    gusts: FloatProperty(
        name="Gusts",
        description="The speed of the strongest gusts in metres a second, on top of each cable's "
        "own Wind. A breeze has about 5",
        soft_max=30,
        step=50,
        precision=1,
        **_limits("gusts"),
    )
    speed: FloatProperty(
        name="Speed",
        description="How fast the cables' time runs. 0.25 suits a shot in fourfold slow motion",
        soft_max=2,
        **_limits("speed"),
    )

    @classmethod
    def why_not(cls, context: Context) -> str:
        return ""

    def invoke(self, context: Context, event: Event) -> Outcome:
        self._fill_in_frames(context)
        if not (self.properties.is_property_set("cables") or bake.cables_of(chosen(context))):
            self.cables = "MOVING"
        lasts = bake.last_inertias(bake.cables_of(present(context.scene).objects))
        shared = {lasts.get(cable) for cable in bake.cables_of(chosen(context))}
        if not self.properties.is_property_set("inertia"):
            last = shared.pop() if len(shared) == 1 and self.cables == "SELECTED" else None
            for name, value in ({"inertia": True, **last._asdict()} if last else {}).items():
                setattr(self, name, value)
            self.keep = not last
        self.has_inertias = bool(lasts)
        self.is_interactive = True
        return present(context.window_manager).invoke_props_dialog(self, confirm_text="Bake")

    def draw(self, context: Context) -> None:
        layout = self.redo_layout()
        layout.row().prop(self, "cables", expand=True)
        column = layout.column(align=True)
        column.prop(self, "frame_start", text="Frame Start")
        column.prop(self, "frame_end")
        if self.has_inertias:
            layout.prop(self, "keep")
        layout.prop(self, "inertia")
        column = layout.column()
        column.active = self.inertia
        for name, unit in zip(Inertia._fields, ("/s", "m/s", "×"), strict=True):
            row = fields.labelled(column, name.title())
            fields.with_suffix(row, self.properties, name, unit)

    def steps(self, context: Context) -> Generator[float, None, Baked]:
        self._fill_in_frames(context)
        is_set = self.properties.is_property_set
        keep = self.keep and (self.is_interactive or is_set("keep") or not is_set("inertia"))
        cables = bake.cables_of(chosen(context)) if self.cables == "SELECTED" else None
        if cables == []:
            raise CatenaryError("Select a cable, or bake All Moving")
        inertia = Inertia(self.damping, self.gusts, self.speed) if self.inertia else None
        self._failed = dict[Object, str]()
        frames = self.frame_start, self.frame_end
        return bake.baking(cables, *frames, inertia, keep, self._failed.__setitem__)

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
        for name in ("frame_start", "frame_end"):
            if not self.properties.is_property_set(name):
                setattr(self, name, getattr(context.scene, name))


class CATENARY_OT_unbake(CatenaryOperator):
    """Have the selected cables render again. A bake is deleted, or hidden if you changed it"""

    bl_idname = "catenary.unbake"
    bl_label = "Unbake Cables"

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
