"""From a cable's settings to its node groups and their inputs."""

import math

from bpy.types import Object

from ...saved_format import RADIUS_SCALE, RUN
from ...solver import CatenaryError
from ...styles import carried as carrying
from ...styles import faces, hung, limits, line, poles, preview, style_of, sway, versions
from ...styles.style import Inputs, is_generated
from ..data.cable_settings import CableSettings
from ..data.cables import mesh_of
from ..data.context import EvalContext
from ..data.stiffness import Stiffness
from ..geometry.lines import Lines
from ..geometry.parts import Parts
from ..models import model_of
from ..sources import source_of
from ..sources.structures import sheet_of
from . import carried, not_in_effect
from .stack import Place, Recipes, may_wear


class Look:
    """What one cable wears, in one context."""

    def __init__(self, cable: Object, context: EvalContext) -> None:
        self.cable, self.context = cable, context
        self.settings = settings = context.settings(cable)
        self.style, self.parts = style_of(settings), Parts(settings, context)
        self.hung, self.sway, self.sheet = (
            settings.view(hung.Hung),
            settings.view(sway.Sway),
            sheet_of(settings),
        )
        self.source = source_of(settings)
        self.pole = self.parts.usable(self.source.instanced_pole())

    def recipes(self, output: str) -> Recipes:
        """Return the group for each place in the stack of a mesh or a curve."""
        if output == "CURVE":
            return dict.fromkeys(Place) | {Place.STYLE: line.Line.recipe}
        loads = len(carried.objects(self.settings, self.parts))
        family = len(self.source.pole_parts()) if isinstance(self.pole, Object) else None
        return {
            Place.POLES: poles.recipe(family) if self.pole else None,
            Place.FACES: faces.RECIPE if self.sheet else None,
            Place.SWAY: sway.RECIPE if self.sways() else None,
            Place.OBJECTS: hung.RECIPE if self.hung.is_used() else None,
            Place.WEIGHTS: carrying.recipe(loads) if loads else None,
            Place.STYLE: self.style.recipe,
            Place.PREVIEW: None,
        }

    def live_recipes(self, lines: Lines | None) -> Recipes:
        """Return the groups for the cable itself, which may be lean, or plainer in the viewport."""
        recipes = self.recipes(self.cable.type)
        if lines is None:
            return recipes
        if sum(map(bool, recipes.values())) == 1 and self._is_plain(lines):
            lean = self.style.lean_recipe(lines)
            recipes[Place.STYLE] = (
                lean if lean and may_wear(self.cable, lean) else self.style.recipe
            )
        if self.settings.view(preview.Preview).viewport_detail == "LOW" and not self.style.is_light:
            recipes[Place.PREVIEW] = preview.RECIPE
        return recipes

    def _is_plain(self, lines: Lines) -> bool:
        """Whether on every frame the style gets spans of one radius, each in an upright plane."""
        settings = self.settings
        return (
            settings.live
            and not (settings.vertex_colour or RADIUS_SCALE in lines.data.attributes)
            and model_of(settings).is_planar()
        )

    def inputs(self) -> Inputs:
        """Return the inputs of all those groups."""
        settings, slots = self.settings, self.cable.material_slots
        found: Inputs = {
            "Radius": settings.radius,
            "Sides": settings.sides,
            "Caps": settings.caps,
            # A mesh that nodes make knows nothing of the object's slots, so it is told.
            "Material": slots[0].material if slots else None,
            "Gravity": settings.gravity,
            "Roll": settings.roll,
            "Keep Level": keeps_level(settings),
            "Vertex Limit": limits.MAX_VERTICES,
            "Metres per Unit": self.context.metres_per_unit,
            "Vertex Colour": settings.vertex_colour,
            "Joined": self.cable.type == "MESH" and RUN in mesh_of(self.cable).attributes,
            "Bundle": settings.strands,
            "Phase": self.sway.sway_phase,
            "Sway": self.sway.sway,
            "Speed": self.sway.sway_speed,
            **self.style.inputs(self.parts),
            **carried.inputs(settings, self.parts),
        }
        if self.hung.is_used():
            found |= self.hung.inputs(self.parts)
        if self.sheet:
            found |= {"Guide": self.sheet.guide, "Face Material": settings.face_material}
        if self.pole:
            found["Pole" if isinstance(self.pole, Object) else "Collection"] = self.pole
            for number, part in enumerate(map(self.parts.usable, self.source.pole_parts())):
                found |= {
                    poles.part_input(number): part,
                    poles.whole_input(number): not is_generated(part),
                }
        for name, value in found.items():
            if type(value) is float and not math.isfinite(value):
                raise CatenaryError(f"The {name.lower()} is not a number")
        if not math.isfinite(sum(settings.gravity)):
            del found["Gravity"]  # The rebuild says so.
        return found

    def sways(self) -> bool:
        """Whether it sways now or on another frame, when no modifier could be added."""
        animation = self.cable.animation_data
        if self.settings.view(Stiffness).is_rod():
            return False  # A swing about the chord would take it out of sockets and into things.
        if self.sway.sway or not animation:
            return bool(self.sway.sway)
        if animation.nla_tracks and self.settings.is_set("sway"):
            return True
        curves = versions.action_curves(self.cable)
        return any(each and each.find("catenary.sway") for each in (animation.drivers, curves))


def keeps_level(settings: CableSettings) -> bool:
    """Whether steep spans stay level too. What stands never swings, and what is flat lies flat."""
    style = style_of(settings)
    if style.stands or not style.is_flat():
        return style.stands
    return not {"floor", "collision"}.isdisjoint(not_in_effect.effects_in_use(settings))
