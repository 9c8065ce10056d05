from bpy.props import EnumProperty, IntProperty
from bpy.types import Context

from ..scene.data import selection
from ..scene.export.simulations import rigid_bodies
from .handover import Handover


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
        made = rigid_bodies.make(cable := self.active(context), self.links, self.joint, self.free)
        selection.select(made.links[0], made.links)
        self.announce(cable, made.notice)
