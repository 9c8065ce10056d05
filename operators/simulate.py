"""Hands a cable over to Blender's simulations and rigs."""

from typing import Any

from bpy.props import BoolProperty, EnumProperty, IntProperty
from bpy.types import Context

from ..scene import playback, selection
from ..scene.cables import is_cable
from ..scene.simulations import armature, cloth, posing, rigid_bodies
from ..scene.world import World
from .base import CableOperator, CatenaryOperator, selected

_STAYS = "The live cable is still there: hide it when you no longer need it"
_KEYED: dict[str, Any] = {
    "name": "Key the Frame Range",
    "description": "Follow the cable on every frame of the scene",
}


def _frames(is_keyed: bool) -> range | None:
    scene = World().scene
    return playback.frame_range(scene.frame_start, scene.frame_end) if is_keyed else None


class Handover(CableOperator):
    @classmethod
    def poll(cls, context: Context) -> bool:
        return cls.just_ran(context) or super().poll(context)


class CATENARY_OT_to_rigid_bodies(Handover):
    """Make a chain of rigid bodies that starts at rest in the active cable's shape"""

    bl_idname = "catenary.to_rigid_bodies"
    bl_label = "Cable to Rigid Bodies"

    links: IntProperty(name="Links", description="In each span", default=20, min=2, soft_max=60)
    joint: EnumProperty(
        name="Joints",
        description="How the links are joined",
        items=[
            ("POINT", "Point", "They turn every way"),
            ("HINGE", "Hinge", "They turn in the span's plane only, like a bicycle chain"),
        ],
    )
    free: EnumProperty(
        name="Free End",
        description="An end that hangs loose",
        items=[
            ("NONE", "None", "Both ends are held"),
            ("START", "Start", "The chain hangs from its end"),
            ("END", "End", "The chain hangs from its start"),
        ],
    )

    def run(self, context: Context) -> None:
        made = rigid_bodies.make(self.active(context), self.links, self.joint, self.free)
        selection.select(made.links[0], made.links)
        self.report({"INFO"}, made.notice or _STAYS)


class CATENARY_OT_to_cloth(Handover):
    """Make a pinned line of cloth that starts at rest in the active cable's shape"""

    bl_idname = "catenary.to_cloth"
    bl_label = "Cable to Cloth"

    segments: IntProperty(
        name="Segments", description="In each span", default=32, min=2, soft_max=128
    )

    def run(self, context: Context) -> None:
        selection.select(cloth.make(self.active(context), self.segments))
        self.report({"INFO"}, _STAYS)


class CATENARY_OT_to_armature(Handover):
    """Make bones along the active cable, and a skinned mesh in its style"""

    bl_idname = "catenary.to_armature"
    bl_label = "Cable to Armature"

    bones: IntProperty(name="Bones", description="In each span", default=20, min=1, soft_max=100)
    keyed: BoolProperty(**_KEYED)

    def run(self, context: Context) -> None:
        selection.select(armature.make(self.active(context), self.bones, _frames(self.keyed)))
        self.report({"INFO"}, _STAYS)


class CATENARY_OT_pose_bones(CatenaryOperator):
    """Lay an armature's chain of bones, or its selected ones, along the selected cable"""

    bl_idname = "catenary.pose_bones"
    bl_label = "Pose Bones along Cable"

    span: IntProperty(name="Span", description="The number of the span to follow", min=0)
    keyed: BoolProperty(**_KEYED)

    @classmethod
    def poll(cls, context: Context) -> bool:
        return (context.mode == "POSE" and not cls.why_not(context)) or super().poll(context)

    @classmethod
    def why_not(cls, context: Context) -> str:
        kinds = sorted("CABLE" if is_cable(thing) else thing.type for thing in selected(context))
        return "" if kinds == ["ARMATURE", "CABLE"] else "Select one armature and one cable"

    def run(self, context: Context) -> None:
        rig: Any
        rig, cable = sorted(selected(context), key=is_cable)
        # Blender 5 moved the selection from the bone to the pose.
        bones = [b.name for b in rig.pose.bones if (b if hasattr(b, "select") else b.bone).select]
        chosen = bones if len(bones) > 1 else None
        if notice := posing.pose_along(rig, cable, chosen, self.span, _frames(self.keyed)):
            self.report({"WARNING"}, notice)
