"""What the operators that hand a cable to a simulation, a rig or an engine have in common."""

from typing import Any

from bpy.types import Context, Object

from ..scene.data.context import EvalContext
from ..scene.export import playback
from ..scene.export.simulations import rest
from .base import CableOperator

STAYS = "The live cable is still there: hide it when you no longer need it"

KEYED: dict[str, Any] = {
    "name": "Key the Frame Range",
    "description": "Follow the cable on every frame of the scene",
}


def scene_frames(is_keyed: bool) -> range | None:
    scene = EvalContext().scene
    return playback.frame_range(scene.frame_start, scene.frame_end) if is_keyed else None


class Handover(CableOperator):
    @classmethod
    def poll(cls, context: Context) -> bool:
        return cls.just_ran(context) or super().poll(context)

    def announce(self, cable: Object, notice: str = "") -> None:
        """For a simulation."""
        self.report({"INFO"}, notice or STAYS)
        if missing := rest.left_out(cable):
            self.report({"WARNING"}, missing)
