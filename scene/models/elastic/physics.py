"""The settings under Physics, and what they come to in Blender units and newtons."""

import math

import numpy as np
from bpy.types import Object

from ....fields import Zero, automatic
from ....saved_format import CLEARANCE, TENSION
from ....settings import (
    Choice,
    Entries,
    Number,
    Options,
    Pick,
    Settings,
    Text,
    Toggle,
    Use,
    Vector,
    Whole,
    distance,
    share,
)
from ....solver import Cables, CatenaryError
from ....solver.solution import Solution
from ...data.cable_settings import CableSettings, settings_of
from ...data.context import EvalContext
from ..description import Material
from ..problem import Drawing
from . import clearance

GRAVITY = 9.80665
ICE_WEIGHT = 9001.1  # Newtons per cubic metre: 57.3 lb/ft³, as line design takes it.
MAX_WEIGHTS, MOST_MARKS = 1000, 200
_AMOUNT: Options = {"min": 0, "max": 1e18, "precision": 0}
_DEGREES: Options = {"default": 15, "min": -273, "max": 1500, "step": 100, "precision": 1}
_DEGREES["suffix"] = "°C"


class Weight(Settings):
    place = share(
        "Hung At",
        "Where the weight hangs, from 0 at the cable's start to 1 at its end. Each span takes an "
        "equal share",
        default=0.5,
    )
    vertex = Whole(
        "At Vertex",
        "On a net, the vertex of its guide that the weight hangs from",
        default=-1,
        min=-1,
        soft_min=0,
    )
    mass = Number(
        "Mass",
        "The weight's mass, in kilograms",
        default=10,
        min=0,
        max=1e12,
        step=100,
        suffix="kg",
    )
    slides = Toggle(
        "Rolls", "Let the weight run along its span to where it rests, as a pulley does"
    )
    object = Pick(
        "Carries", "An object to show at the weight. Its origin is put on the cable", Object
    )
    bookmark = Text("", "Finds its vertex again", use=Use.HIDDEN)

    def changed(self, name: str) -> None:
        if name == "vertex":
            self.bookmark = ""
        settings_of(self.cable).view(Physics).physics = True


class Physics(CableSettings):
    """Setting any of these turns Physics on."""

    default_use, default_implies = Use.KEYWORD | Use.SHAPE, {"physics": True}

    physics = Toggle(
        "Physics",
        "Give the cable stretch, weather, weights, a free end and a floor",
    )
    stiffness = Number(
        "Stretch (EA)",
        "The pull in newtons that would double the cable's length. With 0 it never stretches",
        suffix="N",
        zero=Zero("None", lambda settings: 1e4 * settings.weight),
        step=1e5,
        **_AMOUNT,
    )
    expansion = Number(
        "Expansion",
        "How much the cable grows with heat, in millionths for each degree Celsius",
        min=-100,
        max=500,
        suffix="ppm/°C",
    )
    diameter = distance(
        "Diameter",
        "The thickness that wind and ice act on. 0 takes twice the radius",
        step=0.1,
        zero=automatic(lambda settings: settings.thickness),
    )
    temperature = Number("Temperature", "The cable's temperature, in degrees Celsius", **_DEGREES)
    reference_temperature = Number(
        "Strung At",
        "The temperature at which the cable has its slack, with no wind, ice or weights",
        **_DEGREES,
    )
    wind_pressure = Number(
        "Wind",
        "The wind's pressure in pascals. A gale of 20 m/s has about 250",
        step=1000,
        suffix="Pa",
        **_AMOUNT,
    )
    wind_direction = Vector(
        "Towards", "Where the wind blows to, in world space", default=(0, 1, 0), subtype="XYZ"
    )
    ice = distance("Ice", "The thickness of the ice around the cable", step=0.1)
    weights = Entries("Weights", "Masses that hang from the cable", Weight, without=default_use)
    free_end = Toggle("Free End", "Let the cable hang free of its last anchor")
    floor = Choice(
        "Floor",
        "A level floor for the cable to lie on",
        {
            "NONE": ("None", "No floor"),
            "HEIGHT": ("Height", "At a height in the world"),
            "OBJECT": ("Object", "At the top of an object"),
        },
    )
    floor_height = distance(
        "Floor Height", "The floor's height in the world", min=-1e12, implies={"floor": "HEIGHT"}
    )
    floor_object = Pick(
        "Floor Object",
        "The object whose highest point is the floor",
        Object,
        implies={"floor": "OBJECT"},
    )
    clearance_terrain = Pick(
        "Clearance To", "The mesh to measure the cable's clearance to", Object, types=("MESH",)
    )
    clearance_limit = distance(
        "Least Clearance", "Mark where the cable is nearer to the terrain than this", step=3
    )
    show_tension = Toggle("Tension Colors", "Color the active cable by its tension, in the overlay")

    def changed(self, name: str) -> None:
        if name == "floor_object" and self.floor == "OBJECT" and not self.floor_object:
            self.floor = "NONE"

    def material(self, context: EvalContext) -> Material:
        """Read the weight, the stretch and the heat."""
        metres, ice = context.metres_per_unit, self.ice * context.metres_per_unit
        iced = self.weight + ICE_WEIGHT * math.pi * ice * (self.thickness * metres + ice)
        strain = self.expansion * 1e-6 * (self.temperature - self.reference_temperature)
        found = Material(self.weight * metres, iced * metres, self.stiffness or math.inf, strain)
        require_numbers(*found)
        return found

    @property
    def thickness(self) -> float:
        """What wind and ice act on."""
        return self.diameter or 2 * self.radius

    def terrain_key(self, context: EvalContext) -> tuple[str, float]:
        """Return what the clearance depends on."""
        return clearance.digest(self.cable, self.clearance_terrain, context), self.clearance_limit

    def read_out(self, drawing: Drawing, context: EvalContext) -> tuple[Drawing, dict[str, object]]:
        """Add the clearance to a drawing. Return that and the tensions as figures too."""
        tension = drawing.attributes[TENSION]
        ends = drawing.details["ends"]
        figures: dict[str, object] = {
            "start_tension": ends.item(0),
            "end_tension": ends.item(-1),
            "tensions": (float(tension.min()), float(tension.max())),
            "on_floor": float(drawing.details["on_floor"].sum()),
        }
        terrain = self.clearance_terrain
        if terrain and drawing.solution and not context.is_deleted(terrain):
            key = clearance.digest(self.cable, terrain, context)
            gaps = clearance.above(terrain, drawing.lines[0], context)
            least, where = clearance.least(terrain, key, drawing.solution(), context)
            rows = np.argsort(least)[: min((least < self.clearance_limit).sum(), MOST_MARKS)]
            figures |= {"clearance": float(least.min()), "marks": where[rows].reshape(-1).tolist()}
            drawing = drawing._replace(
                attributes={**drawing.attributes, CLEARANCE: gaps},
                details={**drawing.details, "clearance": least},
            )
        return drawing, figures


def with_tensions(solution: Solution, drawing: Drawing, segments: int) -> Drawing:
    """Add what `Physics.read_out` reads, if these spans stretch."""
    if not isinstance(solution, Cables):
        return drawing
    places = np.broadcast_to(solution.places(segments), drawing.lines.shape[1:3])
    ends = np.stack((solution.start_tension, solution.end_tension), axis=1)
    details = {"ends": ends, "on_floor": solution.length_on_floor, "places": places}
    return drawing._replace(attributes={TENSION: solution.tension_on(places)}, details=details)


def require_numbers(*values: float) -> None:
    """Raise if a driver or a script has made a setting NaN."""
    if any(map(math.isnan, values)):
        raise CatenaryError("A setting under Physics is not a number")
