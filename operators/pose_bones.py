from typing import Any

from bpy.props import BoolProperty, IntProperty
from bpy.types import Context

from ..scene.data.cables import is_cable
from ..scene.export.simulations import posing
from .base import CatenaryOperator, selected
from .handover import KEYED, scene_frames


class CATENARY_OT_pose_bones(CatenaryOperator):
    """Lay an armature's chain of bones, or its selected ones, along the selected cable"""

    bl_idname = "catenary.pose_bones"
    bl_label = "Pose Bones along Cable"

    span: IntProperty(name="Span", description="The number of the span to follow", min=0)
    keyed: BoolProperty(**KEYED)

    @classmethod
    def poll(cls, context: Context) -> bool:
        return (context.mode == "POSE" and not cls.why_not(context)) or super().poll(context)

    @classmethod
    def why_not(cls, context: Context) -> str:
        kinds = sorted("CABLE" if is_cable(obj) else obj.type for obj in selected(context))
        return "" if kinds == ["ARMATURE", "CABLE"] else "Select one armature and one cable"

    def run(self, context: Context) -> None:
        rig: Any
        rig, cable = sorted(selected(context), key=is_cable)
        # Blender 5 moved the selection from the bone to the pose.
        bones = [b.name for b in rig.pose.bones if (b if hasattr(b, "select") else b.bone).select]
        chosen = bones if len(bones) > 1 else None
        if notice := posing.pose_along(rig, cable, chosen, self.span, scene_frames(self.keyed)):
            self.report({"WARNING"}, notice)
