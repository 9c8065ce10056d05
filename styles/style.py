"""The base class of styles, and the types in which a style learns of the line and of models."""

import math
from collections.abc import Sequence
from typing import ClassVar, NamedTuple, Protocol, TypeVar

import numpy as np
from bpy.types import Collection, Object

from ..settings import Choice, Kind, Number, Settings, Toggle, Use, Whole, distance
from ..solver.arrays import Floats
from . import materials
from .groups import Recipe
from .light.shapes import LowPolyShape

Inputs = dict[str, object]
"""Values for node groups' inputs, by name. The shared names are in `inputs.py`."""
Picked = TypeVar("Picked", bound=Object | Collection)
GEOMETRY_TYPES = ("MESH", "CURVE", "SURFACE", "FONT")
MODEL_TYPES = (*GEOMETRY_TYPES, "EMPTY")


class LineSizes(Protocol):
    """The sizes of a centre line, for budgets. `scene/geometry/lines.py` explains each."""

    @property
    def spans(self) -> int: ...
    @property
    def points(self) -> int: ...
    @property
    def lengths(self) -> Floats: ...
    @property
    def run_lengths(self) -> Floats: ...
    def loose_ends(self) -> int: ...
    def runs_on(self) -> bool: ...


class Piece(NamedTuple):
    """A user's link or custom mesh, measured at its object's scale and turned to lie along X."""

    obj: Object
    rotation: tuple[float, ...]
    points: Floats
    has_materials: bool

    @property
    def centre(self) -> Floats:
        return (self.points.min(axis=0) + self.points.max(axis=0)) / 2

    @property
    def size(self) -> list[float]:
        return np.ptp(self.points, axis=0).tolist()

    def inputs(self, origin: Floats) -> Inputs:
        """Return the group inputs that lay it along the line, with `origin` on that."""
        placing = {"Piece Rotation": self.rotation, "Piece Offset": tuple((-origin).tolist())}
        return {"Piece": self.obj, "Keep Materials": self.has_materials, **placing}


class Section(NamedTuple):
    """A user's profile, laid flat at its object's scale."""

    points: Floats
    """Its outline, as (points, 2)."""
    inputs: Inputs


class PartReader(Protocol):
    """Measures the objects that a user has picked. `scene/geometry/parts.py` explains how."""

    @property
    def metre(self) -> float: ...
    def width(self, part: Object | Collection) -> float: ...
    def usable(self, part: Picked | None) -> Picked | None: ...
    def piece(self, obj: Object | None, axis: str) -> Piece | None: ...
    def section(self, profile: Object | None) -> Section: ...
    def picks(self, collection: Collection) -> Sequence[Object | Collection]: ...
    def triangles(self, part: Object | Collection | None) -> int: ...


class Budget(NamedTuple):
    """The amounts of geometry that node groups will make, to be checked against `limits.py`."""

    vertices: float = 0
    """The vertices of the style's own mesh."""
    pieces: float = 0
    """The number of links, or of copies of a custom mesh."""
    hung: float = 0
    """The number of hung objects, end pieces, clips or ties, whichever is greatest."""
    triangles: float = 0
    """The triangles in all instances."""
    points: float = 0
    """The points of the lines that kinks or a packed bundle make."""


class OuterRadius(NamedTuple):
    """How far the centre line stays above a floor, as the sum of two parts."""

    scaled: float
    """The part that grows with a strand's own radius."""
    fixed: float = 0


class LookSettings(Settings):
    """The settings that all styles share."""

    default_use = Use.KEYWORD | Use.PRESET | Use.LOOK

    radius = distance(
        "Radius",
        "Half the thickness of the cable",
        default=0.02,
        step=0.1,
        use=Use.METRES | Use.OPERATOR,
    )
    sides = Whole(
        "Sides",
        "The number of faces around a tube. Strands, coils and links are as fine",
        default=12,
        min=3,
        max=128,
        soft_max=32,
        use=Use.OPERATOR,
    )
    caps = Toggle("Caps", "Close the ends of each span", default=True)
    roll = Number(
        "Roll",
        "Turn the cross-section about the centre line",
        min=-1e6,
        max=1e6,
        subtype="ANGLE",
        step=100,
    )
    vertex_colour = Toggle(
        "Sway Data",
        "Write two more UV maps for an engine's shader: one with the sway weight and the phase, "
        "and one with the place along the span",
    )
    models_as_drawn = Toggle(
        "Models as Drawn",
        "Take picked meshes without their children, and poles, links and profiles in their own "
        "axes. Turn off to take each as it stands in the scene",
        without=Use.KEYWORD | Use.PRESET,
    )


class Style(LookSettings, Kind):
    """What is drawn along the centre line: a node group, its settings and its sizes.

    A subclass needs a `label`, a `description`, a `number` and a `recipe`. The rest have defaults.
    """

    recipe: ClassVar[Recipe]
    finish: ClassVar[materials.Finish] = materials.RUBBER
    """The default material."""
    has_surface: ClassVar[bool] = True
    """Whether it makes faces."""
    is_light: ClassVar[bool] = False
    """Whether it is so cheap that a preview tube would be no quicker."""
    follows_line: ClassVar[bool] = False
    """Whether it has one ring of vertices for each point of the line."""
    subdivides: ClassVar[bool] = False
    """Whether it has far more points than the line, and so a vertex limit for each span."""
    tapers: ClassVar[bool] = True
    """Whether Taper thins it."""
    is_arch: ClassVar[bool] = False
    """Whether it is an arch: built on the curve turned over, so that its sag is a height."""

    def lean_recipe(self, lines: LineSizes, is_one_span: bool) -> Recipe | None:
        """Return a quicker group with the same result, for plain spans in upright planes."""
        return None

    def light(self, parts: PartReader) -> LowPolyShape | None:
        """Return a textured low-poly shape for a game mesh with few triangles, if it has one."""
        return None

    def model(self) -> Object | None:
        """Return the root object of the user's model that it is made of, if any."""
        return None

    def inputs(self, parts: PartReader) -> Inputs:
        """Return the inputs of its group, beyond those that all styles get."""
        return {}

    def budget(self, lines: LineSizes, parts: PartReader) -> Budget:
        """Count what its group will make."""
        return Budget()

    def outer_radius(self, parts: PartReader) -> OuterRadius:
        """Return how far it reaches below the centre line."""
        return OuterRadius(self.radius)

    def half_width(self, parts: PartReader) -> float:
        """Return the radius that a fitting or a neighbouring strand has to leave room for."""
        return max(sum(self.outer_radius(parts)), self.radius)

    def is_round(self) -> bool:
        """Whether it is a plain round tube or line, which a curve's bevel can show."""
        return False

    def is_flat(self) -> bool:
        """Whether it has a side that should lie on a floor."""
        return False

    def lying(self) -> tuple[float, float] | None:
        """Return its roll against a surface that it lies on, and the period of that roll.

        None means that it lies alike at any roll.
        """
        return (0, math.pi) if self.is_flat() else None

    def extent(self, lengths: Floats) -> Floats | None:
        """Return the twists, ribs or length by which it counts its vertices, for each length.

        It is stored at each edit, so that a swinging cable keeps its vertex count
        (`spans.steadied`). None means that the count does not depend on the length.
        """
        return None

    def derive(self, lines: LineSizes) -> None:
        """Fill in the settings that are worked out once from the line, such as a coil's Turns."""

    @property
    def steps(self) -> int:
        """The number of segments in one turn of a ply or a coil."""
        return max(self.sides, 6)

    @property
    def wire_sides(self) -> int:
        """The number of faces round a coil's wire, which is thin and so needs fewer."""
        return max(3 * self.sides // 4, min(self.sides, 6))

    @property
    def turn_radius(self) -> float:
        """The radius of one turn of a ply or a coil."""
        return self.radius

    def depth_of(self, section: Floats) -> float:
        """Return how far a cross-section of (across, up) points reaches down, once rolled."""
        return float((section @ (-math.sin(self.roll), -math.cos(self.roll))).max(initial=0))


class PieceStyle(Style):
    """A style that can be made from a user's mesh."""

    tapers = False

    piece_axis = Choice(
        "Axis",
        "Which axis of the model, as it stands in the scene, runs along the cable",
        {"AUTO": ("Longest", "The axis along which it is longest")}
        | {axis: (axis, f"The scene's {axis} axis") for axis in "XYZ"},
    )


def safe_divide(lengths: Floats, step: float) -> Floats:
    """Divide as the Math node does, where a divisor of 0 gives 0."""
    return lengths / step if step > 0 else np.zeros_like(lengths)


def needs_copy(part: Object | None) -> bool:
    """Whether nodes must copy an object's geometry, since instances of it would vanish.

    That happens to what a hidden object generates, and in the viewport to a disabled mesh.
    """
    if part is None:
        return False
    has_nodes = any(modifier.type == "NODES" for modifier in part.modifiers)
    is_disabled = part.type == "MESH" and part.hide_viewport
    is_drawn_from_curves = part.type in ("CURVE", "SURFACE", "FONT")
    return has_nodes or is_disabled or is_drawn_from_curves or bool(part.instance_collection)
