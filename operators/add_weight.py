from bpy.types import Context

from ..scene.data import record
from ..scene.data.cable_settings import settings_of
from ..scene.data.context import EvalContext
from ..scene.edit import list_edits
from ..scene.models.elastic.physics import GRAVITY, Physics
from .base import CableOperator


class CATENARY_OT_add_weight(CableOperator):
    """Hang a weight from the active cable, as heavy as one of its spans"""

    bl_idname = "catenary.add_weight"
    bl_label = "Add Weight"

    def run(self, context: Context) -> None:
        cable = self.active(context)
        settings, last = settings_of(cable).view(Physics), record.read(cable)
        spans = max(last.spans, 1)
        mass = settings.weight * last.length * EvalContext().metres_per_unit / spans / GRAVITY
        place = (0.5 / spans + 0.382 * len(settings.weights)) % 1
        list_edits.add_weight(cable, place, min(float(f"{mass:.2g}"), 1e12), None, False)
