"""From a cable's settings to its node groups and their inputs."""

import math
from collections.abc import Container

from bpy.types import Object

from ...saved_format import CUTS, ORDER, RADIUS_SCALE, RUN, SLOT, SPAN_SLOTS
from ...solver import CatenaryError
from ...styles import (
    breaks,
    faces,
    families,
    hung,
    kinks,
    limits,
    line,
    paint,
    poles,
    preview,
    real,
    smooth,
    span_materials,
    style_of,
    sway,
    taper,
)
from ...styles import carried as carrying
from ...styles.kit import rigging
from ...styles.style import Inputs
from ..data.cable_settings import CableSettings
from ..data.cables import data_of, mesh_of
from ..data.context import EvalContext
from ..data.stiffness import Stiffness
from ..geometry.lines import Lines
from ..geometry.parts import Parts, are_as_drawn
from ..models import features, model_of
from ..sources import leads, packing, source_of
from ..sources.structures import sheet_of
from . import carried, ends, members, packed, walls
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
        self.kinks, self.paint = settings.view(kinks.Kinks), settings.view(paint.Paint)
        self.source, self.packing = source_of(settings), packing.of(settings, self.parts)
        self.pole = self.parts.usable(self.source.instanced_pole())
        is_asked = settings.is_ever_on("kinks") or settings.is_ever_on("curl")
        self.is_kinked = is_asked and not self.style.stands
        """Whether it has kinks or a curl, on any frame."""
        self.sways = settings.is_ever_on("sway")
        """Whether it sways, on any frame."""
        self.lies = features.lies(settings)
        self.members = members.by_place(settings, self.parts) if cable.type == "MESH" else {}

    @property
    def cuts(self) -> int:
        """How many points are put into each segment, to make it smooth."""
        return data_of(self.cable).get(CUTS, 0)

    def recipes(self, output: str) -> Recipes:
        """Return the group for each place in the stack of a mesh or a curve."""
        if output == "CURVE":
            return dict.fromkeys(Place) | {Place.STYLE: line.Line.recipe}
        loads = len(carried.objects(self.settings, self.parts))
        of_poles = poles.OF_MEMBERS if Place.POLES in self.members else poles.OF_COLLECTION
        slots = len(self.cable.material_slots) * self.has_span_materials()
        recipes: Recipes = {
            Place.POLES: of_poles if self.pole else None,
            Place.FACES: faces.RECIPE if self.sheet else None,
            Place.BREAKS: breaks.RECIPE if self.settings.is_ever_on("breaking_tension") else None,
            Place.TAPER: taper.RECIPE if self.settings.is_ever_on("taper") else None,
            Place.SMOOTH: smooth.RECIPE if self.cuts else None,
            Place.SWAY: sway.RECIPE if self.sways else None,
            Place.KINKS: kinks.RECIPE if self.is_kinked else None,
            Place.OBJECTS: self.hung.recipe() if self.hung.is_used() else None,
            Place.WEIGHTS: carrying.recipe(loads) if loads else None,
            Place.BUNDLE: packed.recipe(self.packing),
            Place.STYLE: self.style.recipe,
            Place.PREVIEW: None,
            Place.COLOR: self.paint.recipe() if self.paint.is_used() else None,
            Place.MATERIALS: span_materials.recipe(slots) if slots else None,
            Place.DATA: real.SWAY_DATA if self.settings.vertex_colour else None,
        }
        for place, own in self.members.items():
            if (recipe := recipes[place]) and len(own) <= families.MOST_PARTS:
                recipes[place] = families.with_members(recipe, members.prefix(place), len(own))
        return recipes

    def has_span_materials(self) -> bool:
        """Whether a script has given each span a material."""
        return (
            SPAN_SLOTS in self.cable and 1 < len(self.cable.material_slots) <= span_materials.MOST
        )

    def live_recipes(self, lines: Lines | None) -> Recipes:
        """Return the groups for the cable itself, which may be lean, or plainer in the viewport."""
        recipes = self.recipes(self.cable.type)
        if lines is None:
            return recipes
        shaping = (each for place, each in recipes.items() if place is not Place.COLOR)
        # A new frame can change the spans but not the group, so only anchors tell their number.
        anchors = len(self.settings.anchors) * self.source.takes_new_empties
        spans = (anchors - 1) * self.settings.lines if anchors else None
        if sum(map(bool, shaping)) == 1 and spans in (None, lines.spans) and self._is_plain(lines):
            lean = self.style.lean_recipe(lines, is_one_span=spans == 1)
            if lean and may_wear(self.cable, lean):
                recipes[Place.STYLE] = lean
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
            "Lies": self.lies,
            "Clearance": sum(packing.lift(settings, self.parts)) if self.lies else 0.0,
            "Cuts": self.cuts,
            "Taper": settings.view(taper.Taper).taper,
            "Vertex Limit": limits.MAX_VERTICES,
            "Metres per Unit": self.context.metres_per_unit,
            "Vertex Colour": settings.vertex_colour,
            "Bundle": settings.lines,
            **self.run_inputs(mesh_of(self.cable).attributes if self.cable.type == "MESH" else ()),
            **packed.inputs(settings, self.packing, self.parts),
            "Phase": self.sway.phase(),
            "Sway": self.sway.sway,
            "Speed": self.sway.sway_speed,
            # The last link lies as the first does, or it could not pass through a ring.
            "Odd Links": self.hung.end_parts()[1] in (rigging.HOOK, rigging.SHACKLE),
            **self.style.inputs(self.parts),
            **carried.inputs(settings, self.parts),
        }
        if self.hung.is_used():
            found |= self.hung.inputs(self.parts) | ends.inputs(settings, self.parts, self.context)
        if self.is_kinked:
            found |= self._kink_inputs()
        if self.is_kinked or self.hung.hung_turn_jitter:
            found |= walls.inputs(settings, self.context)
            self.parts.were_read = True  # The wall may move.
        if self.paint.is_used():
            found |= self.paint.inputs(settings.seed)
        if self.sheet:
            found |= {"Guide": self.sheet.guide, "Face Material": settings.face_material}
        if self.pole:
            found["Pole" if isinstance(self.pole, Object) else "Collection"] = self.pole
            found["Unturn Pole"] = (
                families.NO_TURN if are_as_drawn(settings) else families.NO_HEADING
            )
        for place, own in self.members.items():
            found |= families.inputs(members.prefix(place), own[: families.MOST_PARTS])
        if any(each.slot >= families.FIRST_PICK for each in self.members.get(Place.OBJECTS, ())):
            found["Hung Collection"] = None  # Its objects are given one by one.
        if self.has_span_materials():
            found |= {span_materials.input_name(n): slot.material for n, slot in enumerate(slots)}
        for name, value in found.items():
            if type(value) is float and not math.isfinite(value):
                raise CatenaryError(f"The {name.lower()} is not a number")
        if not math.isfinite(sum(settings.gravity)):
            del found["Gravity"]  # The rebuild says so.
        return found

    def run_inputs(self, attributes: Container[str]) -> dict[str, bool]:
        """Say what goes on through the anchors of a line that has these attributes."""
        has_runs = RUN in attributes
        is_stiff = has_runs and self.settings.view(Stiffness).is_stiff()
        return {
            "Has Runs": has_runs,
            "Joined": is_stiff or bool(self.packing),
            "Across": self.hung.runs_on() and (is_stiff or (has_runs and self.hung.hung_across)),
            "Runs On": ORDER in attributes and not (is_stiff or self.packing),
            "By Span": SLOT in attributes,
        }

    def _kink_inputs(self) -> Inputs:
        own: Inputs = {
            "Kink Seed": self.settings.seed,
            "Free End": features.has(self.settings, "free end"),
        }
        is_plugged = features.has(self.settings, "leads")
        own["Kept Straight"] = leads.longest(self.settings, self.context) if is_plugged else 0.0
        nowhere = [-1e6] * kinks.MOST_SLEEVES
        own["Sleeves"] = tuple((leads.sleeves_on(self.cable) + nowhere)[: kinks.MOST_SLEEVES])
        return self.kinks.inputs() | own


def keeps_level(settings: CableSettings) -> bool:
    """Whether steep spans stay level too. What stands never swings, and what is flat lies flat."""
    style = style_of(settings)
    if style.stands or not style.is_flat():
        return style.stands
    return features.lies(settings)
