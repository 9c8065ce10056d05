"""The base of the operators that hang a cable from the selection, in any mode and style."""

from bpy.props import EnumProperty
from bpy.types import Context, Object, UILayout

from ..scene.data import selection
from ..scene.data.cable_settings import CableSettings, settings_of
from ..scene.data.modes import MODES
from ..scene.data.stiffness import USUAL_SEGMENTS, Stiffness
from ..scene.update import mode_switch, registry
from ..scene.update.contexts import with_context
from ..settings import Use
from ..solver import CatenaryError
from ..styles import STYLES, StyleChoice
from .base import AddOperator


class MakerOperator(AddOperator):
    """Has every setting with `Use.OPERATOR` as a property. A subclass defines `make`.

    The redo panel shows only the common ones. The rest are for scripts, and in the sidebar.
    """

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
        with self.reporting_lock(context):
            cable = self.make(context, self._settings())
        selection.select(cable)

        for name, setting in registry.settings(Use.OPERATOR | Use.METRES).items():
            setattr(self, name, setting.read(settings_of(cable)))
        # Fill in the other modes' values, so that a change of mode in the redo panel keeps
        # the shape.
        for setting, value in with_context(lambda w: mode_switch.describe(cable, w)).items():
            if setting != MODES[self.mode].setting:
                setattr(self, setting, value)
        self.show_warning(cable)

    def draw(self, context: Context) -> None:
        layout = self.redo_layout()
        self.draw_source(layout)
        layout.prop(self, "mode")
        layout.prop(self, MODES[self.mode].setting)
        if self.mode == "TENSION":
            layout.prop(self, "weight")
        style = STYLES[self.value(StyleChoice.style)]
        if not style.is_arch or self.value(Stiffness.bending_length):
            layout.prop(self, "bending_length")
        layout.prop(self, "style")
        if style.has_surface:
            layout.prop(self, "radius")
        layout.row().prop(self, "output", expand=True)

    def _settings(self) -> dict[str, object]:
        """Return the keywords for the new cable, without those that should take their defaults."""
        is_set = self.properties.is_property_set
        if not is_set("mode"):
            given = [name for name, mode in MODES.items() if is_set(mode.setting)]
            if len(given) > 1:
                names = " and ".join(MODES[name].setting for name in given)
                raise CatenaryError(f"give one shape input, not {names}")
            self.mode = given[0] if given else "FACTOR"
        # Lengths that were not set are left out, so that their defaults follow the unit scale.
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
