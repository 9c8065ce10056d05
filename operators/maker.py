"""The settings, redo panel and reports of the operators that make a cable."""

from typing import Any

from bpy.props import EnumProperty
from bpy.types import Context, Object

from ..scene.data import selection
from ..scene.data.cables import settings_of
from ..scene.data.context import EvalContext, with_context
from ..scene.data.modes import MODES
from ..scene.data.shared_properties import shared
from ..scene.update import interface_lock, messages, mode_switch
from ..solver import CatenaryError
from .base import AddOperator

# A length or height suits one pair of anchors only, so the next cable does not inherit it.
ONCE: dict[str, Any] = {"options": {"SKIP_SAVE"}}
_IN_METRES = ("radius", "spread")


class MakerOperator(AddOperator):
    mode: shared("mode", **ONCE)
    length_factor: shared("length_factor")
    length: shared("length", **ONCE)
    sag: shared("sag", **ONCE)
    lowest: shared("lowest", **ONCE)
    tension: shared("tension", **ONCE)
    weight: shared("weight")
    gravity: shared("gravity")
    style: shared("style")
    segments: shared("segments")
    radius: shared("radius")
    sides: shared("sides")
    strands: shared("strands", **ONCE)
    seed: shared("seed")
    spread: shared("spread")
    slack_variation: shared("slack_variation")
    radius_variation: shared("radius_variation")
    output: EnumProperty(
        name="Output",
        description="The type of object to make",
        items=[
            ("MESH", "Mesh", "Fast, with UVs, and right in every exporter", "MESH_DATA", 0),
            ("CURVE", "Curve", "For the Curve modifier and Follow Path", "CURVE_DATA", 1),
        ],
    )

    def make(self, context: Context, settings: dict[str, Any]) -> Object:
        raise NotImplementedError

    def draw_source(self, layout: Any) -> None:
        """The operator's own settings, at the top of the redo panel."""

    def run(self, context: Context) -> None:
        if reason := self.why_not(context):
            raise CatenaryError(reason)
        render = EvalContext().scene.render
        was_locked = render.use_lock_interface
        cable = self.make(context, self._settings())
        selection.select(cable)

        for setting in _IN_METRES:
            setattr(self, setting, getattr(settings_of(cable), setting))
        # With every mode's value at hand, a switch in the redo panel keeps the shape.
        for setting, value in with_context(lambda w: mode_switch.describe(cable, w)).items():
            if setting != MODES[self.mode].setting:
                setattr(self, setting, value)
        if render.use_lock_interface != was_locked:
            self.report({"INFO"}, interface_lock.NOTICE)
        if warning := messages.warning(cable):
            self.report({"WARNING"}, warning)

    def draw(self, context: Context) -> None:
        layout: Any = self.layout
        layout.use_property_split = True
        self.draw_source(layout)
        layout.prop(self, "mode")
        layout.prop(self, MODES[self.mode].setting)
        if self.mode == "TENSION":
            layout.prop(self, "weight")
        layout.prop(self, "style")
        layout.prop(self, "radius")
        layout.prop(self, "segments")
        layout.prop(self, "strands")
        layout.row().prop(self, "output", expand=True)

    def _settings(self) -> dict[str, Any]:
        is_set = self.properties.is_property_set
        if not is_set("mode"):
            given = [name for name, mode in MODES.items() if is_set(mode.setting)]
            if len(given) > 1:
                names = " and ".join(MODES[name].setting for name in given)
                raise CatenaryError(f"give one shape input, not {names}")
            self.mode = given[0] if given else "FACTOR"
        names = [MODES[self.mode].setting, "weight", "gravity", "style", "segments", "sides"]
        names += ["strands", "seed", "slack_variation", "radius_variation"]
        # Until they are set, these follow the scene's unit scale.
        names += [name for name in _IN_METRES if is_set(name, ghost=False)]
        return {name: getattr(self, name) for name in names}
