"""One entry of `Object.catenary.anchors`."""

import zlib
from array import array
from collections.abc import Iterable

from bpy.types import DriverTarget, Object

from ...settings import Choice, Pick, Point, Settings, Text, Toggle, Use, Vector, Whole, share
from . import drivers
from .cables import is_cable

_KINDS = {
    "OBJECT": ("Object", "An object's origin", "OBJECT_DATA"),
    "BONE": ("Bone", "A bone of an armature", "BONE_DATA"),
    "VERTEX": ("Vertex", "A vertex of a mesh, after its modifiers", "VERTEXSEL"),
    "POINT": ("Point", "A fixed point in the world", "WORLD"),
    "CABLE": ("Cable", "A place on another cable", "CURVE_DATA"),
    "POLE": (
        "Pole",
        "One of the poles that another cable places along its guide",
        "EMPTY_SINGLE_ARROW",
    ),
}


def exactly(point: Iterable[float]) -> dict[str, object]:
    """Return the properties that hold a point in float64, as a map's coordinates need."""
    parts = [float(part) for part in point]
    is_rounded = array("f", parts).tolist() != parts
    return {"point_digits": " ".join(map(repr, parts)) * is_rounded, "point": parts}


class AnchorSettings(Settings):
    """Where a cable is held, by what, and in which direction."""

    kind = Choice("Held By", "What holds the cable at this anchor", _KINDS)
    object = Pick("Holder", "The object that holds the cable", Object)
    bone = Text(
        "Bone",
        "The bone that holds the cable",
        get=lambda stored: AnchorSettings(stored)._get_bone(),
        set=lambda stored, name: AnchorSettings(stored)._set_bone(name),
    )
    head_tail = share("Head/Tail", "The place along the bone, from 0 at its head to 1 at its tail")
    place = share(
        "Place",
        "Where the anchor is on the other cable, from 0 at its start to 1 at its end. Each span "
        "takes an equal share",
        default=0.5,
    )
    branch = Choice(
        "Branch",
        "How the cable's first or last end leaves the other cable",
        {
            "NONE": ("Tied On", "From a point, as a dropper or a hanger does"),
            "TO_END": ("Y to End", "From under a sleeve, along the other cable towards its end"),
            "TO_START": ("Y to Start", "The same, towards its start"),
        },
    )
    vertex = Whole("Vertex", "The index of the vertex that holds the cable", min=0)
    pole = Whole("Pole Number", "Which of the other cable's poles holds this one, from 0", min=0)
    offset = Vector(
        "Offset", "A shift of the anchor, in the space of its object or bone", subtype="TRANSLATION"
    )
    point = Vector("Point", "Where the cable is held, in world space", subtype="TRANSLATION")
    direction = Vector(
        "Direction",
        "The way in which the cable leaves this anchor, in the space of its object or bone. With "
        "zero it turns freely",
        subtype="XYZ",
    )
    has_direction = Toggle(
        "Socket",
        "Hold the cable in a direction at this anchor, as a socket does",
        get=lambda stored: any(stored.direction),
        set=lambda stored, is_held: AnchorSettings(stored)._hold(is_held),
        update=None,
    )
    normal = Vector(
        "Surface",
        "The normal of the surface that this anchor is on, in the space of its object or bone",
        subtype="XYZ",
    )
    slides = Toggle(
        "Slides",
        "Let the cable slide through this anchor, as in a pulley, so that spans share their length",
    )
    holds = Toggle(
        "Holds",
        "Hold the cable. Key this off to let it go, and on to take it up again",
        default=True,
        use=Use.KEYED,
    )
    key = Whole("", "Tells anchors apart, whatever their order", use=Use.HIDDEN)
    bookmark = Text("", "Finds its vertex or its pole again", use=Use.HIDDEN)
    bone_name = Text("", "The bone's name while no driver holds it", use=Use.HIDDEN)
    point_digits = Text("", "The point as it was given, before float32 rounded it", use=Use.HIDDEN)
    held_spans = Whole("", "The other cable's spans at the last edit", use=Use.HIDDEN)
    held_at = Vector("", "Where on it the anchor then was", use=Use.HIDDEN, without=Use.KEYED)
    top = Vector("", "Which way is up in a socket along Z", use=Use.HIDDEN, without=Use.KEYED)
    previous_kind = Choice("", "What held the cable before a switch", _KINDS, use=Use.HIDDEN)
    is_point_given = Toggle("", "The point was set ahead of a switch to it", use=Use.HIDDEN)
    owns_object = Toggle("", "Its empty was made for this cable", use=Use.HIDDEN)

    def changed(self, name: str) -> None:
        if name == "point":
            self.is_point_given = self.kind != "POINT"
        if name == "object":
            self.owns_object = False
        if name in ("object", "vertex", "pole", "kind"):
            self.bookmark = ""
        if name in ("object", "kind", "bone", "direction", "normal"):
            self.top = 0, 0, 0
        if name in ("object", "place"):
            self.held_spans = 0
        if name == "object" and self.object and self.kind in ("POINT", "OBJECT", "CABLE"):
            self.kind = "CABLE" if is_cable(self.object) else "OBJECT"

    def exact_point(self) -> Point:
        """Return the point in float64. An axis that the user has changed since has float32 only."""
        if not (digits := self.point_digits):
            return self.point
        pairs = zip(self.point, map(float, digits.split()), strict=True)
        x, y, z = (exact if array("f", [exact])[0] == now else now for now, exact in pairs)
        return x, y, z

    def is_bare_object(self) -> bool:
        """Return whether the anchor is an object's origin, with no offset."""
        return self.kind == "OBJECT" and bool(self.object) and not any(self.offset)

    @property
    def link_name(self) -> str:
        """The name of its driver variable."""
        return f"anchor_{self.key}"

    @property
    def bone_link_name(self) -> str:
        """The name of its driver variable on a bone.

        It has a hash of the bone's name, so a variable copied from another cable never matches.
        """
        return f"{self.link_name}_{zlib.crc32(self.bone_name.encode()):x}"

    def _hold(self, is_held: bool) -> None:
        """Turn Socket on, with the surface's normal or else Z as the direction, or turn it off."""
        if is_held != any(self.direction):
            first = self.normal if any(self.normal) else (0, 0, 1)
            self.direction = first if is_held else (0, 0, 0)

    def _bone_target(self) -> DriverTarget | None:
        """Return the driver target that names the bone, which Blender keeps through renames."""
        names = self.bone_link_name, self.link_name  # The second is that of format 1.
        found = (drivers.bone_target(self.cable, name, self.object) for name in names)
        return next(filter(None, found), None)

    def _get_bone(self) -> str:
        target = self._bone_target()
        return target.bone_target if target else self.bone_name

    def _set_bone(self, name: str) -> None:
        if target := self._bone_target():
            target.bone_target = name
        self.bone_name = name
