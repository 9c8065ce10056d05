"""What every style declares, and what it is told of the cable and of the user's objects."""

import math
from collections.abc import Sequence
from typing import ClassVar, NamedTuple, Protocol, TypeVar

import numpy as np
from bpy.types import Collection, Object

from ..settings import Choice, Kind, Number, Settings, Toggle, Use, Whole, distance
from ..solver.arrays import Floats
from . import materials
from .groups import Recipe
from .light.shapes import Light

Inputs = dict[str, object]
"""For the node groups, by the names in `inputs.py`."""
Part = TypeVar("Part", bound=Object | Collection)
GEOMETRY_TYPES = ("MESH", "CURVE", "SURFACE", "FONT")
MODEL_TYPES = (*GEOMETRY_TYPES, "EMPTY")


class Lines(Protocol):
    """A centre line of so many spans, each of so many points."""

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
    """A mesh at its object's scale, once it is turned to lie along X."""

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
        """Return the inputs that put this point of it on the centre line."""
        placing = {"Piece Rotation": self.rotation, "Piece Offset": tuple((-origin).tolist())}
        return {"Piece": self.obj, "Keep Materials": self.has_materials, **placing}


class Section(NamedTuple):
    """A profile, laid flat at its object's scale."""

    points: Floats
    """(points, 2)."""
    inputs: Inputs


class Parts(Protocol):
    """Reads the objects that a user has picked. `scene/geometry/parts.py` says what each does."""

    @property
    def metre(self) -> float: ...
    def width(self, part: Object | Collection) -> float: ...
    def usable(self, part: Part | None) -> Part | None: ...
    def piece(self, obj: Object | None, axis: str) -> Piece | None: ...
    def section(self, profile: Object | None) -> Section: ...
    def picks(self, collection: Collection) -> Sequence[Object | Collection]: ...
    def triangles(self, part: Object | Collection | None) -> int: ...


class Budget(NamedTuple):
    """What the node groups will make."""

    vertices: float = 0
    """Of the style's own mesh."""
    pieces: float = 0
    """Links, or copies of a custom mesh."""
    hung: float = 0
    triangles: float = 0
    """Of all instances."""
    points: float = 0
    """Of the lines that kinks or a packed bundle make."""


class OuterRadius(NamedTuple):
    """How far the centre line stays above a floor."""

    scaled: float
    """The part that grows with a strand's own radius."""
    fixed: float = 0


class Look(Settings):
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


class Style(Look, Kind):
    """What is drawn along the centre line."""

    recipe: ClassVar[Recipe]
    finish: ClassVar[materials.Finish] = materials.RUBBER
    has_surface: ClassVar[bool] = True
    is_light: ClassVar[bool] = False
    """A plain tube in its place would be no quicker."""
    follows_line: ClassVar[bool] = False
    """It has a ring of vertices at each point of the line, so a thinner line makes it lighter."""
    subdivides: ClassVar[bool] = False
    """It has far more points than the line."""
    stands: ClassVar[bool] = False
    """It is built on the curve turned over: its sag is a height, and it cannot be simulated."""

    def lean_recipe(self, lines: Lines, is_one_span: bool) -> Recipe | None:
        """Return a quicker group with the same result, for plain spans in upright planes."""
        return None

    def light(self, parts: Parts) -> Light | None:
        """Return what stands in for it in a game mesh that has too few triangles."""
        return None

    def model(self) -> Object | None:
        """Return the root of the user's model that it is made of."""
        return None

    def inputs(self, parts: Parts) -> Inputs:
        """Return the inputs of its group, beyond those that all styles get."""
        return {}

    def budget(self, lines: Lines, parts: Parts) -> Budget:
        """Count what its group will make."""
        return Budget()

    def outer_radius(self, parts: Parts) -> OuterRadius:
        """Return how far it reaches below the centre line."""
        return OuterRadius(self.radius)

    def half_width(self, parts: Parts) -> float:
        """Return the radius that a fitting or a neighbouring strand has to leave room for."""
        return max(sum(self.outer_radius(parts)), self.radius)

    def is_round(self) -> bool:
        """Whether a curve's bevel can stand for it."""
        return False

    def is_flat(self) -> bool:
        """Whether it has a side that should lie on a floor."""
        return False

    def lying(self) -> tuple[float, float] | None:
        """Return the angle of its width to a surface, and the turn after which it lies alike."""
        return (0, math.pi) if self.is_flat() else None

    def extent(self, lengths: Floats) -> Floats | None:
        """Return what its vertex counts should go by until the next edit, if not by the line."""
        return None

    def derive(self, lines: Lines) -> None:
        """Fill in the settings that are worked out once."""

    @property
    def steps(self) -> int:
        """Along one turn of a strand or a coil."""
        return max(self.sides, 6)

    @property
    def wire_sides(self) -> int:
        """Around a wire that is thin beside its turns, and so does with fewer."""
        return max(3 * self.sides // 4, min(self.sides, 6))

    @property
    def turn_radius(self) -> float:
        """Of that turn."""
        return self.radius

    def depth_of(self, section: Floats) -> float:
        """Return how far a cross-section of (across, up) points reaches down, once rolled."""
        return float((section @ (-math.sin(self.roll), -math.cos(self.roll))).max(initial=0))


class PieceStyle(Style):
    """A style that can be made from a user's mesh."""

    piece_axis = Choice(
        "Axis",
        "Which axis of the model, as it stands in the scene, runs along the cable",
        {"AUTO": ("Longest", "The axis along which it is longest")}
        | {axis: (axis, f"The scene's {axis} axis") for axis in "XYZ"},
    )


def over(lengths: Floats, step: float) -> Floats:
    """Divide as nodes do, where a step of 0 gives 0."""
    return lengths / step if step > 0 else np.zeros_like(lengths)


def is_generated(part: Object | None) -> bool:
    """Whether it must be copied, since its instances would vanish.

    What a hidden object generates does so, and in the viewport, so does a disabled mesh.
    """
    if part is None:
        return False
    has_nodes = any(modifier.type == "NODES" for modifier in part.modifiers)
    is_disabled = part.type == "MESH" and part.hide_viewport
    is_drawn_from_curves = part.type in ("CURVE", "SURFACE", "FONT")
    return has_nodes or is_disabled or is_drawn_from_curves or bool(part.instance_collection)
