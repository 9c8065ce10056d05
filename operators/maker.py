"""The settings, redo panel and reports of the operators that make a cable."""

from bpy.props import EnumProperty
from bpy.types import Context, Object, UILayout

from ..scene.data import selection
from ..scene.data.cable_settings import CableSettings, settings_of
from ..scene.data.context import EvalContext, with_context
from ..scene.data.modes import MODES
from ..scene.data.stiffness import USUAL_SEGMENTS
from ..scene.update import interface_lock, mode_switch, registry
from ..settings import Use
from ..solver import CatenaryError
from .base import AddOperator


class MakerOperator(AddOperator):
    output: EnumProperty(
        name="Output",
        description="The type of object to make",
        items=[
            ("MESH", "Mesh", "Fast, with UVs, and right in every exporter", "MESH_DATA", 0),
            ("CURVE", "Curve", "For the Curve modifier and Follow Path", "CURVE_DATA", 1),
        ],
    )

    @classmethod
    def declared_properties(cls) -> dict[str, object]:
        cls.takes = tuple(dict.fromkeys((*cls.takes, *registry.settings(Use.OPERATOR))))
        return super().declared_properties()

    def make(self, context: Context, settings: dict[str, object]) -> Object:
        """Make the cable from the selection."""
        raise NotImplementedError

    def draw_source(self, layout: UILayout) -> None:
        """Draw the operator's own settings, at the top of the redo panel."""

    def run(self, context: Context) -> None:
        if reason := self.why_not(context):
            raise CatenaryError(reason)
        render = EvalContext().scene.render
        was_locked = render.use_lock_interface
        cable = self.make(context, self._settings())
        selection.select(cable)

        for name, setting in registry.settings(Use.OPERATOR | Use.METRES).items():
            setattr(self, name, setting.read(settings_of(cable)))
        # With every mode's value at hand, a switch in the redo panel keeps the shape.
        for setting, value in with_context(lambda w: mode_switch.describe(cable, w)).items():
            if setting != MODES[self.mode].setting:
                setattr(self, setting, value)
        if render.use_lock_interface != was_locked:
            self.report({"INFO"}, interface_lock.NOTICE)
        self.show_warning(cable)

    def draw(self, context: Context) -> None:
        layout = self.redo_layout()
        self.draw_source(layout)
        layout.prop(self, "mode")
        layout.prop(self, MODES[self.mode].setting)
        if self.mode == "TENSION":
            layout.prop(self, "weight")
        for name in ("bending_length", "style", "radius", "segments", "strands"):
            layout.prop(self, name)
        layout.row().prop(self, "output", expand=True)

    def _settings(self) -> dict[str, object]:
        is_set = self.properties.is_property_set
        if not is_set("mode"):
            given = [name for name, mode in MODES.items() if is_set(mode.setting)]
            if len(given) > 1:
                names = " and ".join(MODES[name].setting for name in given)
                raise CatenaryError(f"give one shape input, not {names}")
            self.mode = given[0] if given else "FACTOR"
        # Until they are set, some follow the scene's unit scale.
        unused = {
            name
            for name in registry.settings(Use.METRES)
            if name not in self.takes or not is_set(name, ghost=False)
        }
        unused |= {mode.setting for name, mode in MODES.items() if name != self.mode}
        if self.value(CableSettings.segments) == USUAL_SEGMENTS:
            unused.add("segments")  # A stiff cable then gets more.
        declared = registry.settings(Use.OPERATOR)
        implied = (each for name in filter(is_set, declared) for each in declared[name].implies)
        unused |= {name for name in implied if name in declared and not is_set(name)}
        return self.given(*(name for name in declared if name not in unused))
