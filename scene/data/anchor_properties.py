"""One entry of `Object.catenary.anchors`."""

import zlib
from typing import Any

from bpy.props import (
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Object, PropertyGroup

from ..update import callbacks
from . import drivers

# Only continuous settings may be keyed: a frame change must never alter a cable's structure.
KEYABLE: dict[str, Any] = {"override": {"LIBRARY_OVERRIDABLE"}}
FIXED: dict[str, Any] = {**KEYABLE, "options": set()}
INTERNAL: dict[str, Any] = {**KEYABLE, "options": {"HIDDEN"}}
LIST: dict[str, Any] = {"override": {"LIBRARY_OVERRIDABLE", "USE_INSERTION", "NO_PROPERTY_NAME"}}


def _bone_target(anchor: Any) -> Any:
    """Format 1 named a bone's link like any other."""
    names = anchor.bone_link_name, anchor.link_name
    found = (drivers.bone_target(anchor.id_data, name, anchor.object) for name in names)
    return next(filter(None, found), None)


def _get_bone(anchor: Any) -> str:
    target = _bone_target(anchor)
    return target.bone_target if target else anchor.bone_name


def _set_bone(anchor: Any, name: str) -> None:
    if target := _bone_target(anchor):
        target.bone_target = name
    anchor.bone_name = name


class AnchorSettings(PropertyGroup):
    __slots__ = ()

    kind: EnumProperty(
        name="Held By",
        description="What holds the cable here",
        items=[
            ("OBJECT", "Object", "An object's origin", "OBJECT_DATA", 0),
            ("BONE", "Bone", "A bone of an armature", "BONE_DATA", 1),
            ("VERTEX", "Vertex", "A vertex of a mesh, after its modifiers", "VERTEXSEL", 2),
            ("POINT", "Point", "A fixed point in the world", "WORLD", 3),
            ("CABLE", "Cable", "A place on another cable", "CURVE_DATA", 4),
        ],
        update=callbacks.changed,
        **FIXED,
    )
    object: PointerProperty(
        name="Object",
        description="The object that holds the cable",
        type=Object,
        poll=lambda anchor, candidate: candidate != anchor.id_data,
        update=callbacks.anchor_object_changed,
        **FIXED,
    )
    bone: StringProperty(
        name="Bone",
        description="The bone that holds the cable",
        get=_get_bone,
        set=_set_bone,
        update=callbacks.changed,
        options=set(),
    )
    head_tail: FloatProperty(
        name="Head/Tail",
        description="The place along the bone, from 0 at its head to 1 at its tail",
        min=0,
        max=1,
        subtype="FACTOR",
        update=callbacks.changed,
        **KEYABLE,
    )
    place: FloatProperty(
        name="Place",
        description="From 0 at that cable's start to 1 at its end. Each span takes an equal share",
        default=0.5,
        min=0,
        max=1,
        subtype="FACTOR",
        update=callbacks.changed,
        **KEYABLE,
    )
    vertex: IntProperty(
        name="Vertex",
        description="The index of the vertex that holds the cable",
        min=0,
        update=callbacks.changed,
        **FIXED,
    )
    offset: FloatVectorProperty(
        name="Offset",
        description="A shift in the space of the object or bone",
        subtype="TRANSLATION",
        update=callbacks.changed,
        **KEYABLE,
    )
    point: FloatVectorProperty(
        name="Point",
        description="Where the cable is held, in world space",
        subtype="TRANSLATION",
        update=callbacks.changed,
        **KEYABLE,
    )
    key: IntProperty(description="Tells anchors apart, whatever their order", **INTERNAL)
    bone_name: StringProperty(description="The bone's name while no driver holds it", **INTERNAL)

    @property
    def link_name(self) -> str:
        return f"anchor_{self.key}"

    @property
    def bone_link_name(self) -> str:
        """It holds the bone that was picked, so another cable's driver is not taken for ours."""
        return f"{self.link_name}_{zlib.crc32(self.bone_name.encode()):x}"
