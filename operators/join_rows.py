"""The command Join Rows of Ports."""

from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty
from bpy.types import Context

from ..scene.data import selection
from ..scene.edit import patching, presets
from ..scene.update import messages
from ..scene.viewport.hang_tool import tool
from ..styles import paint
from .base import AddOperator, selected

# The preset that is used unless the Hang Cable tool has one.
DEFAULT_PRESET = "Patch Cord"


class CATENARY_OT_join_rows(AddOperator):
    """Hang a cable from each selected port of one row to a port of the other"""

    bl_idname = "catenary.join_rows"
    bl_label = "Join Rows of Ports"
    takes = ("seed", "palette_size", *paint.swatch_names(paint.MOST_COLORS))

    preset: StringProperty(
        name="Preset",
        description="The look of the cables",
        search=lambda _self, _context, _text: list(presets.available()),
    )
    shuffle: BoolProperty(name="Shuffle", description="Pair the ports by the seed, not in order")
    spare: FloatProperty(
        name="Extra Length",
        description="How much longer each cable is than the straight line between its ports",
        min=0,
        max=1e12,
        unit="LENGTH",
        step=1,
        precision=3,
        options={"SKIP_SAVE"},
    )
    suited_to: StringProperty(
        description="The preset that the extra length was suited to",
        options={"HIDDEN", "SKIP_SAVE"},
    )
    facing: EnumProperty(
        name="Facing",
        description="The way in which a stiff cable leaves each port",
        items=[
            ("AUTO", "Automatic", "Squarely to the surface that the ports are on"),
            *(
                (axis, axis, f"Along each port's own {axis} axis")
                for axis in sorted(patching.AXES, key=lambda axis: axis[::-1])
            ),
        ],
        options={"SKIP_SAVE"},
    )
    use_palette: BoolProperty(
        name="Palette", description="Give each cable the next color of a palette", default=True
    )

    @classmethod
    def why_not(cls, context: Context) -> str:
        count = len(selected(context))
        return "" if count >= 4 else f"Select two rows of two ports or more ({count} selected)"

    def run(self, context: Context) -> None:
        ports, is_set = patching.rows_of(selected(context)), self.properties.is_property_set
        if not (is_set("preset") or self.preset):
            usual = presets.label_of(tool.preset) if tool.preset else DEFAULT_PRESET
            self.preset = usual if usual in presets.available() else ""
        preset = presets.find(self.preset) if self.preset else None
        if not is_set("spare") or (is_set("suited_to") and self.suited_to != self.preset):
            of_preset = presets.settings_in(preset) if preset else {}
            self.spare = patching.default_extra_length(ports, of_preset)
        self.suited_to, given = self.preset, self.given("seed")
        if self.use_palette:
            given["palette"] = [getattr(self, name)[:] for name in self._swatches()]
        facing = self.facing if self.facing in patching.AXES else ""
        options = patching.Options(self.shuffle, preset, facing, self.spare)
        with self.reporting_lock(context):
            cables = patching.join(ports, options, "Cable", "MESH", given)
        selection.select(cables[0], cables)
        self.show_warning(next(filter(messages.warning, cables), cables[0]))

    def draw(self, _: Context) -> None:
        layout = self.redo_layout()
        for name in ("preset", "spare", "facing", "shuffle"):
            layout.prop(self, name)
        if self.shuffle:
            layout.prop(self, "seed")
        layout.prop(self, "use_palette")
        if self.use_palette:
            layout.prop(self, "palette_size")
            row = layout.row(align=True)
            for name in self._swatches():
                row.prop(self, name, text="")

    def _swatches(self) -> list[str]:
        return paint.swatch_names(self.value(paint.Paint.palette_size))
