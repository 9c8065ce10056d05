"""The commands that hang a cable from the objects that are selected in Object Mode."""

import math
from functools import partial

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context, Object, UILayout
from mathutils import Vector

from ..scene.data.context import EvalContext
from ..scene.data.modes import INPUTS
from ..scene.edit import kit, makers
from ..scene.sources.anchors import ListSource
from ..scene.sources.guide_edges import GUIDE_TYPES
from ..scene.update import own_anchors, registry
from ..scene.update.contexts import with_context
from ..solver import CatenaryError
from .base import selected
from .maker import MakerOperator

# The distance between the two empties that are made at the cursor.
SPAN_METRES = 4


class CATENARY_OT_add(MakerOperator):
    """Hang a live cable through the selected objects, ending at the active one"""

    bl_idname = "catenary.add"
    bl_label = "Add Catenary"
    takes = ("route",)

    use_docks: BoolProperty(
        name="Use Docks",
        description="If every selected object has child empties, wire those to each other",
        default=True,
    )
    # Whether Route and Use Docks have an effect on the selection, for the redo panel.
    has_route = has_docks = False

    @classmethod
    def why_not(cls, context: Context) -> str:
        count = len(selected(context))
        reason = f"Select two objects or more to hang a cable from ({count} selected)"
        return "" if count >= 2 else reason

    def make(self, context: Context, settings: dict[str, object]) -> Object:
        poles = makers.without_pole_parts(selected(context))
        anchors = poles if self.use_docks else selected(context)
        self.has_route, self.has_docks = len(anchors) > 2, makers.have_docks(poles)
        settings["route"] = route = self.value(ListSource.route)
        anchors = makers.in_route_order(anchors, context.active_object, route)
        use_docks = None if self.use_docks else False
        return makers.through_anchors(anchors, use_docks, "Cable", self.output, settings)

    def draw_source(self, layout: UILayout) -> None:
        if self.has_route:
            layout.prop(self, "route")
        if self.has_docks:
            layout.prop(self, "use_docks")


class CATENARY_OT_add_at_cursor(MakerOperator):
    """Hang a cable at the 3D cursor, making the empties that the selection lacks"""

    bl_idname = "catenary.add_at_cursor"
    bl_label = "Add Catenary at Cursor"

    @classmethod
    def why_not(cls, context: Context) -> str:
        return "Select one object to hang it from, or none" if len(selected(context)) > 1 else ""

    def make(self, context: Context, settings: dict[str, object]) -> Object:
        anchors, evaluation = selected(context), EvalContext()
        cursor = evaluation.scene.cursor.location
        step = Vector((SPAN_METRES / evaluation.metres_per_unit, 0, 0))
        if not anchors:
            places = [cursor - step / 2, cursor + step / 2]
        elif with_context(lambda evaluation: evaluation.matrix(anchors[0])).translation == cursor:
            places = [cursor + step]  # A cable of no length would look like a failure.
        else:
            places = [cursor]
        empties = [makers.new_empty(place) for place in places]
        try:
            cable = makers.through_anchors(anchors + empties, False, "Cable", self.output, settings)
        except CatenaryError:
            bpy.data.batch_remove(empties)
            raise
        own_anchors.claim(cable, empties)
        return cable


class CATENARY_OT_add_spans(MakerOperator):
    """Hang a span where each edge of the selected objects is now, without following them"""

    bl_idname = "catenary.add_spans"
    bl_label = "Add Catenary on Fixed Spans"

    @classmethod
    def why_not(cls, context: Context) -> str:
        usable = any(obj.type in GUIDE_TYPES for obj in selected(context))
        return "" if usable else "Select meshes or curves whose edges are the spans"

    def make(self, context: Context, settings: dict[str, object]) -> Object:
        guides = [obj for obj in selected(context) if obj.type in GUIDE_TYPES]
        return makers.from_arrays(*makers.edges_of(guides), "Cable", self.output, settings)


class CATENARY_OT_add_along(MakerOperator):
    """Hang a span on every edge of the active mesh or curve. Another selected object is the pole"""

    bl_idname = "catenary.add_along"
    bl_label = "Add Catenary Along Guide"
    takes = ("max_span", "pole_turn")
    forgets = ("pole_turn",)

    pole: EnumProperty(
        name="Pole",
        description="What stands along the guide",
        items=[
            ("SELECTED", "Selected", "The other selected object, or no pole if there is none"),
            *((name, each.label, each.description) for name, each in kit.POLES.items()),
        ],
        options={"SKIP_SAVE"},
    )
    suited_to: StringProperty(
        description="The pole that the other values were suited to", options={"HIDDEN", "SKIP_SAVE"}
    )

    @classmethod
    def why_not(cls, context: Context) -> str:
        guide = context.active_object
        if guide is None or guide.type not in GUIDE_TYPES or not guide.select_get():
            return "Select a mesh or curve whose edges the cable is to follow"
        return (
            "Select one pole at most, then the guide" if len(_selected_poles(context)) > 1 else ""
        )

    def make(self, context: Context, settings: dict[str, object]) -> Object:
        pole = self.pole if self.pole in kit.POLES else next(iter(_selected_poles(context)), None)
        if not self.properties.is_property_set("pole_turn") and isinstance(pole, Object):
            self.pole_turn = makers.best_pole_turn(pole)
        settings |= self.given("max_span")
        if isinstance(pole, Object):
            settings |= self.given("pole_turn")
        return makers.along_guide(context.active_object, pole, None, "Cable", self.output, settings)

    def run(self, context: Context) -> None:
        if self.pole != self.suited_to:
            self._suit_to_pole()
        super().run(context)

    def draw_source(self, layout: UILayout) -> None:
        layout.prop(self, "pole")
        if self.pole not in kit.POLES and self.properties.is_property_set("pole_turn"):
            layout.prop(self, "pole_turn")
        layout.prop(self, "max_span")

    def _suit_to_pole(self) -> None:
        """Switch to the chosen pole's defaults, keeping the values that the user has changed."""
        before, after = _defaults_for(self.suited_to), _defaults_for(self.pole)
        is_set = partial(self.properties.is_property_set, ghost=False)
        is_shaped = not self.suited_to and any(map(is_set, ("mode", *INPUTS)))
        for name, value in after.items() if self.suited_to or self.pole in kit.POLES else ():
            is_untouched = math.isclose(getattr(self, name), before[name], rel_tol=1e-5)
            if (is_untouched or not is_set(name)) and not (is_shaped and name in INPUTS):
                setattr(self, name, value)
        self.suited_to = self.pole


def _defaults_for(pole: str) -> dict[str, float]:
    """Return the defaults of the settings that depend on the pole, in the scene's units."""
    if pole in kit.POLES:
        return makers.kit_settings(pole)
    metres, names = EvalContext().metres_per_unit, kit.POLES["WOODEN"].starts_with
    declared = (registry.settings()[name] for name in names)
    return {each.name: each.in_units(each.options.get("default", 0), metres) for each in declared}


def _selected_poles(context: Context) -> list[Object]:
    """List the selected objects other than the guide, leaving out their selected children."""
    others = set(selected(context)) - {context.active_object}
    return [obj for obj in others if obj and obj.parent not in others]
