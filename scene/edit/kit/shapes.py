"""Builds a pole's mesh from turned outlines, in metres."""

import math
from collections.abc import Sequence
from itertools import pairwise

import bpy
from bpy.types import Mesh
from mathutils import Vector

from ....saved_format import UV
from ....styles import materials
from ....styles.materials import Finish

Place = Sequence[float]
SHARP = math.radians(50)


class Model:
    """Its X runs along the line."""

    def __init__(self) -> None:
        self.docks: dict[str, Place] = {}
        self._points: list[Vector] = []
        self._faces: list[Sequence[int]] = []
        self._uvs: list[float] = []
        self._finishes: list[Finish] = []

    def turned(
        self,
        start: Place,
        way: Place,
        outline: Sequence[tuple[float, float]],
        finish: Finish,
        sides: int = 10,
    ) -> None:
        """Add a closed solid. Its outline is of (distance from the start, radius)."""
        turn, first = Vector(way).to_track_quat("Z", "Y"), len(self._points)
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

    def bar(self, start: Place, end: Place, width: float, finish: Finish) -> None:
        """Add a square bar."""
        way, radius = Vector(end) - Vector(start), width / math.sqrt(2)
        self.turned(start, way[:], ((0, radius), (way.length, radius)), finish, 4)

    def insulator(self, start: Place, way: Place, sheds: int, radius: float) -> Place:
        """Add a stack of porcelain sheds, and return its far end."""
        shed = (0, 0.4), (0.15, 1), (0.5, 0.9), (0.8, 0.4)
        outline = [((n + along) * radius, r * radius) for n in range(sheds) for along, r in shed]
        self.turned(start, way, [*outline, (sheds * radius, 0.4 * radius)], materials.PORCELAIN)
        return (Vector(start) + Vector(way).normalized() * sheds * radius)[:]

    def mesh(self, name: str, metre: float) -> Mesh:
        """Return all that was added as a new mesh."""
        mesh, used = bpy.data.meshes.new(name), list(dict.fromkeys(self._finishes))
        mesh.from_pydata([point * metre for point in self._points], [], self._faces)
        mesh.uv_layers.new(name=UV).data.foreach_set("uv", self._uvs)
        for finish in used:
            mesh.materials.append(materials.material(finish))
        mesh.polygons.foreach_set("material_index", [used.index(each) for each in self._finishes])
        mesh.shade_smooth()
        mesh.set_sharp_from_angle(angle=SHARP)
        return mesh
