"""The settings under Physics, their values for real materials, and what is read out with them."""

import math
from typing import Any, NamedTuple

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
from ....solver.arrays import Floats
from ....solver.solution import Solution
from ...data import mesh_arrays, record
from ...data.cable_settings import CableSettings, settings_of
from ...data.context import EvalContext, transform
from ...data.modes import MODES
from ...sources import source_of
from ..description import Material
from ..problem import Drawing
from . import clearance

GRAVITY = 9.80665  # Metres per second squared: the standard value.
ICE_WEIGHT = 9001.1  # Newtons per cubic metre: 57.3 lb/ft³, as line design takes it.
MAX_WEIGHTS = 1000  # On one cable. Each is read in Python at every update.
MAX_MARKS = 200  # Of too little clearance. They are stored in the record, and the lowest are kept.
_WITH_SURFACE = ("MESH", "CURVE", "SURFACE", "FONT", "META")  # Types of object.
_AMOUNT: Options = {"min": 0, "max": 1e18, "precision": 0}
_DEGREES: Options = {"default": 15, "min": -273, "max": 1500, "step": 100, "precision": 1}
_DEGREES["suffix"] = "°C"


class Weight(Settings):
    """The settings of one mass that hangs from a cable."""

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
    """The settings for stretch, weather, weights, a free end and a floor.

    Setting any of them turns Physics on.
    """

    default_use, default_implies = Use.KEYWORD | Use.SHAPE, {"physics": True}

    physics = Toggle(
        "Physics",
        "Give the cable stretch, weather, weights, a free end and a floor",
    )
    stiffness = Number(
        "Axial Stiffness",
        "EA: the pull in newtons that would double the cable's length. With 0 it never stretches",
        suffix="N",
        zero=Zero("No Stretch", lambda settings: 1e4 * settings.weight),
        step=1e5,
        keyword="axial_stiffness",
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
        if name == "free_end" and self.free_end and self._follows_anchor_distance():
            self.mode = "LENGTH"  # Or it would grow and shrink with an anchor that it has left.

    def _follows_anchor_distance(self) -> bool:
        """Return whether this is a single span whose length changes only as its anchors move."""
        is_single = record.read(self.cable).spans == 1 and not self.overrides
        is_keyed = self.is_animated(MODES[self.mode].setting)
        return is_single and self.mode != "LENGTH" and not (is_keyed or source_of(self).is_laid())

    def material(self, context: EvalContext) -> Material:
        """Return the weight, axial stiffness and thermal strain, in newtons and Blender units."""
        metres, ice = context.metres_per_unit, self.ice * context.metres_per_unit
        iced = self.weight + ICE_WEIGHT * math.pi * ice * (self.thickness * metres + ice)
        strain = self.expansion * 1e-6 * (self.temperature - self.reference_temperature)
        found = Material(self.weight * metres, iced * metres, self.stiffness or math.inf, strain)
        require_numbers("A setting under Engineering", *found)
        return found

    @property
    def thickness(self) -> float:
        """The diameter that wind and ice act on."""
        return self.diameter or 2 * self.radius

    def terrain_key(self, context: EvalContext) -> tuple[str, float]:
        """Return the terrain's digest and the Least Clearance."""
        return clearance.digest(self.cable, self.clearance_terrain, context), self.clearance_limit

    def add_readouts(
        self, drawing: Drawing, context: EvalContext
    ) -> tuple[Drawing, dict[str, object]]:
        """Return a drawing with its clearance attribute, and the tension and clearance figures."""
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
            rows = np.argsort(least)[: min((least < self.clearance_limit).sum(), MAX_MARKS)]
            figures |= {"clearance": float(least.min()), "marks": where[rows].reshape(-1).tolist()}
            drawing = drawing._replace(
                attributes={**drawing.attributes, CLEARANCE: gaps},
                details={**drawing.details, "clearance": least},
            )
        return drawing, figures


def with_tensions(solution: Solution, drawing: Drawing, segments: int) -> Drawing:
    """Return a drawing with the tensions that `Physics.add_readouts` needs, if they were solved."""
    if not isinstance(solution, Cables):
        return drawing
    places = np.broadcast_to(solution.places(segments), drawing.lines.shape[1:3])
    ends = np.stack((solution.start_tension, solution.end_tension), axis=1)
    details = {"ends": ends, "on_floor": solution.length_on_floor, "places": places}
    return drawing._replace(attributes={TENSION: solution.tension_on(places)}, details=details)


def require_numbers(name: str, *values: float) -> None:
    """Raise if a driver or a script has made a value NaN. The message begins with `name`."""
    if any(map(math.isnan, values)):
        raise CatenaryError(f"{name} is not a number. Check its driver or keys")


def top_of(floor: Object, up: Floats, context: EvalContext) -> float:
    """Return the height of an object's top, with its modifiers and instances.

    An object with no surface counts by its origin.
    """
    heights = []
    if floor.type in _WITH_SURFACE:
        context.require_evaluation()
        heights.append(_top(context.evaluated(floor), context.matrix(floor), up))
    if floor.is_instancer or any(modifier.type == "NODES" for modifier in floor.modifiers):
        context.require_evaluation()
        depsgraph: Any = context.depsgraph
        heights += [
            _top(each.object, each.matrix_world, up)
            for each in depsgraph.object_instances
            if each.is_instance and each.parent.original == floor and each.object.type == "MESH"
        ]
    top = max(heights, default=-np.inf)
    return float(context.matrix(floor).translation[:] @ up if top == -np.inf else top)


def _top(obj: Any, matrix: Any, up: Floats) -> float:
    """Return the height of an evaluated object's highest vertex, or minus infinity."""
    is_plain = obj.type == "MESH" and not obj.data.is_editmode and obj.mode != "EDIT"
    mesh = obj.data if is_plain else obj.to_mesh()
    points = mesh_arrays.positions(mesh) if mesh else np.empty((0, 3))
    if not is_plain:
        obj.to_mesh_clear()
    return (transform(matrix, points) @ up).max(initial=-np.inf)


class StockMaterial(NamedTuple):
    """A real conductor or rope. docs/reference/physics.md gives the sources of the figures."""

    label: str
    weight: float
    """Newtons per metre."""
    stiffness: float
    """The axial stiffness EA, in newtons."""
    expansion: float
    """Millionths per kelvin."""
    diameter: float
    """Metres."""


MATERIALS = {
    "HAWK": StockMaterial("Hawk Conductor", 9.573, 20.5203e6, 18.9, 0.0218),
    "DRAKE": StockMaterial("Drake Conductor", 15.966, 32.635e6, 18.8, 0.0281432),
    "WIRE_ROPE": StockMaterial("Steel Wire Rope, 20 mm", 20.76, 38.84e6, 11.5, 0.02),
    "CHAIN": StockMaterial("Steel Chain, 10 mm", 19.61, 8.56e6, 11.5, 0.018),
    "POLYESTER": StockMaterial("Polyester Rope, 20 mm", 2.663, 1.725e6, 0, 0.02),
}


def material_settings(name: str, metres_per_unit: float) -> dict[str, float]:
    """Return the settings that make a cable of a real material."""
    _, weight, stiffness, expansion, diameter = MATERIALS[name]
    found = {"weight": weight, "stiffness": stiffness, "expansion": expansion}
    return found | {"diameter": diameter / metres_per_unit}
