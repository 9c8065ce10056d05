"""Operators read the selection, call `scene` and report."""

import bpy

from .add import CATENARY_OT_add
from .apply import CATENARY_OT_apply
from .bake import CATENARY_OT_bake
from .convert import CATENARY_OT_convert
from .rebuild import CATENARY_OT_rebuild

register, unregister = bpy.utils.register_classes_factory(
    (
        CATENARY_OT_add,
        CATENARY_OT_apply,
        CATENARY_OT_bake,
        CATENARY_OT_convert,
        CATENARY_OT_rebuild,
    )
)
