"""The built-in poles. Each is an ordinary mesh, with child empties as its docks."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise, product
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Collection, Mesh, Object
from mathutils import Vector

from ...saved_format import KIT_POLE, UV
from ...styles import materials
from ...styles.materials import STEEL, WOOD, Finish
from ..data.context import EvalContext

Point = Sequence[float]
UP = (0, 0, 1)
# Faces that meet at a greater angle get a sharp edge: those of a bar, but not those of a trunk.
SHARP_ANGLE = math.radians(50)

# The wooden pole, in metres.
POLE_HEIGHT = 8.8
POLE_DEPTH = 0.5  # Below the ground, so that it leaves no gap on a slope.
ARM_HEIGHT = 8.2
ARM_REACH = 1.1
BRACKET_HEIGHT = 6.4

# The pylon, in metres.
PYLON_HEIGHT = 38
PYLON_LEVELS = (-2, 6, 11.5, 15.5, 18.5, 21, 23.7, 26.5, 29.2, 32, 34, PYLON_HEIGHT)
PYLON_ARMS = {"Low": (21, 6.5), "Middle": (26.5, 8), "High": (32, 5.5)}  # Height and reach.
LEG_WIDTH = 0.24
BRACE_WIDTH = 0.11


class PoleBuilder:
    """Collects a pole's solids and docks, in metres. The line runs along its X axis."""

    def __init__(self) -> None:
        self.docks: dict[str, Point] = {}
        self._points: list[Vector] = []
        self._faces: list[Sequence[int]] = []
        self._uvs: list[float] = []
        self._finishes: list[Finish] = []

    def lathe(
        self,
        start: Point,
        axis: Point,
        outline: Sequence[tuple[float, float]],
        finish: Finish,
        sides: int = 10,
    ) -> None:
        """Add a capped solid of revolution. Its outline is of (distance along, radius) pairs."""
        turn, first = Vector(axis).to_track_quat("Z", "Y"), len(self._points)
        angles = [(side + 0.5) * math.tau / sides for side in range(sides)]
        around = [Vector((math.cos(angle), math.sin(angle), 0)) for angle in angles]
        for along, radius in outline:
            ring = (each * radius + Vector((0, 0, along)) for each in around)
            self._points += (Vector(start) + turn @ point for point in ring)
        last = len(outline) - 1
        faces = [
            [(ring, a), (ring, b), (ring + 1, b), (ring + 1, a)]
            for ring in range(last)
            for a, b in pairwise(range(sides + 1))
        ]
        faces += [
            [(0, side) for side in range(sides)][::-1],
            [(last, side) for side in range(sides)],
        ]
        for face in faces:
            self._faces.append([first + ring * sides + side % sides for ring, side in face])
            self._uvs += (part for ring, side in face for part in (outline[ring][0], side / sides))
            self._finishes.append(finish)

    def bar(self, start: Point, end: Point, width: float, finish: Finish) -> None:
        """Add a square bar."""
        axis, radius = Vector(end) - Vector(start), width / math.sqrt(2)
        self.lathe(start, axis[:], ((0, radius), (axis.length, radius)), finish, 4)

    def insulator(self, start: Point, axis: Point, sheds: int, radius: float) -> Point:
        """Add a stack of porcelain sheds, and return its far end."""
        shed = (0, 0.4), (0.15, 1), (0.5, 0.9), (0.8, 0.4)
        outline = [((n + along) * radius, r * radius) for n in range(sheds) for along, r in shed]
        self.lathe(start, axis, [*outline, (sheds * radius, 0.4 * radius)], materials.PORCELAIN)
        return (Vector(start) + Vector(axis).normalized() * sheds * radius)[:]

    def mesh(self, name: str, metre: float) -> Mesh:
        """Return all that was added as a new mesh. `metre` is a metre in Blender units."""
        mesh, used = bpy.data.meshes.new(name), list(dict.fromkeys(self._finishes))
        mesh.from_pydata([point * metre for point in self._points], [], self._faces)
        mesh.uv_layers.new(name=UV).data.foreach_set("uv", self._uvs)
        for finish in used:
            mesh.materials.append(materials.material(finish))
        mesh.polygons.foreach_set("material_index", [used.index(each) for each in self._finishes])
        mesh.shade_smooth()
        mesh.set_sharp_from_angle(angle=SHARP_ANGLE)
        return mesh


def _wooden_pole() -> PoleBuilder:
    """Build a street's pole: a crossarm with three insulators, and a telephone line's bracket."""
    made, length = PoleBuilder(), POLE_HEIGHT + POLE_DEPTH
    trunk = (0, 0.16), (length - 0.04, 0.1), (length, 0.06)
    made.lathe((0, 0, -POLE_DEPTH), UP, trunk, WOOD, sides=12)
    made.bar((0.14, -ARM_REACH, ARM_HEIGHT), (0.14, ARM_REACH, ARM_HEIGHT), 0.11, WOOD)
    pins: dict[str, Point] = {"Middle": (0, 0, POLE_HEIGHT)}
    for name, side in (("Left", 1), ("Right", -1)):
        made.bar((0.12, 0, ARM_HEIGHT - 0.75), (0.14, 0.65 * side, ARM_HEIGHT), 0.03, STEEL)
        pins[name] = 0.14, (ARM_REACH - 0.12) * side, ARM_HEIGHT + 0.05
    for name, (x, y, z) in pins.items():
        made.bar((x, y, z), (x, y, z + 0.08), 0.025, STEEL)
        made.docks[name] = made.insulator((x, y, z + 0.07), UP, 2, 0.075)
    made.bar((0, 0, BRACKET_HEIGHT), (0, -0.2, BRACKET_HEIGHT), 0.03, STEEL)
    made.docks["Low"] = made.insulator((0, -0.18, BRACKET_HEIGHT), (0, -1, 0), 1, 0.05)
    for step in range(9):  # The rungs that a lineworker climbs by.
        height = 3 + 0.45 * step
        made.bar((0, 0, height), (0.27 * (-1) ** step, 0, height), 0.02, STEEL)
    return made


def _pylon() -> PoleBuilder:
    """Build a lattice pylon, with a dock under each of six insulators and one on top."""
    made = PoleBuilder()
    made.docks["Earth"] = 0, 0, PYLON_HEIGHT
    for low, high in pairwise(map(_pylon_corners, PYLON_LEVELS)):
        for a, b in pairwise((0, 1, 2, 3, 0)):
            made.bar(low[a], high[a], LEG_WIDTH, STEEL)
            for ends in ((high[a], high[b]), (low[a], high[b]), (low[b], high[a])):
                made.bar(*ends, BRACE_WIDTH, STEEL)
    for (level, (height, reach)), side in product(PYLON_ARMS.items(), (1, -1)):
        tip = 0, side * reach, height
        for corner in _pylon_corners(height) + _pylon_corners(height + 2):
            if corner[1] * side > 0:
                made.bar(corner, tip, 1.3 * BRACE_WIDTH, STEEL)
        name = f"{level} {'Left' if side > 0 else 'Right'}"
        made.docks[name] = made.insulator(tip, (0, 0, -1), 9, 0.22)
    return made


def _pylon_corners(height: float) -> list[Point]:
    """Return the positions of the pylon's four legs at a height."""
    half = float(np.interp(height, (0, 19, 34, PYLON_HEIGHT), (4, 1.3, 0.8, 0.05)))
    return [(x * half, y * half, height) for x, y in ((1, 1), (-1, 1), (-1, -1), (1, -1))]


class KitPole(NamedTuple):
    """A kind of built-in pole."""

    label: str
    description: str
    model: Callable[[], PoleBuilder]
    starts_with: Mapping[str, float]
    """The settings that suit a line on it, with lengths in metres."""


POLES = {
    "WOODEN": KitPole(
        "Wooden Pole",
        "A street's pole, 9 m high, for three wires and a telephone line",
        _wooden_pole,
        {"max_span": 30, "length_factor": 0.002, "radius": 0.012},
    ),
    "PYLON": KitPole(
        "Pylon",
        "A steel lattice, 38 m high, for six conductors and an earth wire",
        _pylon,
        {"max_span": 250, "length_factor": 0.002, "radius": 0.04},
    ),
}


def existing(kind: str) -> Object | None:
    """Return the hidden pole of a kind that the scene's lines share, if there is one."""
    objects = EvalContext().scene.objects
    return next((each for each in objects if each.get(KIT_POLE) == kind), None)


def add(kind: str, collection: Collection, is_hidden: bool = False) -> list[Object]:
    """Create a pole, and return it followed by its docks. A hidden one is for lines to instance."""
    model, label = POLES[kind].model(), POLES[kind].label
    metre = 1 / EvalContext().metres_per_unit
    made = [pole := bpy.data.objects.new(label, model.mesh(label, metre))]
    for name, place in model.docks.items():
        made.append(dock := bpy.data.objects.new(name, None))
        dock.parent, dock.location = pole, [part * metre for part in place]
        dock.empty_display_size = 0.25 * metre
    for obj in made:
        collection.objects.link(obj)
    if is_hidden:
        pole[KIT_POLE], layer = kind, bpy.context.view_layer
        for obj in made:
            obj.hide_render = True
            if layer and obj.visible_get():  # Not disabled, or no ray would hit its instances.
                obj.hide_set(True)
    return made
