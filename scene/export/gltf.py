"""Hooks for Blender's glTF exporter, which by default applies no modifiers and so loses cables."""

import logging
from contextlib import ExitStack
from typing import Any

from bpy.types import Object

from ...saved_format import KIT_POLE, LOD
from ...solver import CatenaryError
from ..appearance import review, stack
from ..data.cables import is_readable
from ..update import handlers, substitutes
from . import realize

Options = dict[str, Any]


class Hooks:
    """The hooks of one export. The exporter finds these methods by their names."""

    def __init__(self) -> None:
        self._restore = ExitStack()

    def __del__(self) -> None:
        self._restore.close()  # An export that fails calls no last hook.

    def gather_tree_filter_tag_hook(self, tree: Any, options: Options) -> None:
        """Leave out hidden pole models, coarser LODs, and cables whose bake or copy is exported."""
        nodes = [node for node in tree.nodes.values() if node.keep_tag and node.blender_object]
        kept = {node.blender_object for node in nodes}
        finest: dict[object, int] = {}
        for obj in (obj for obj in kept if LOD in obj and obj.parent):
            finest[obj.parent] = min(obj[LOD], finest.get(obj.parent, obj[LOD]))
        for node in nodes:
            obj = node.blender_object
            is_coarser = LOD in obj and obj[LOD] > finest.get(obj.parent, obj[LOD])
            is_model = obj.hide_render and KIT_POLE in (obj.parent or obj)
            if is_coarser or is_model or (is_readable(obj) and substitutes.of(obj) in kept):
                node.keep_tag = False

    def gather_node_mesh_hook(self, _: object, obj: Object | None, options: Options) -> None:
        """Have the modifiers of a cable, and of no other object, applied in full detail."""
        self._restore.close()
        if not (obj and obj.type == "MESH" and (ours := stack.ours(obj))):
            return
        self._restore.callback(options.__setitem__, "gltf_apply", options["gltf_apply"])
        options["gltf_apply"] = True
        self._restore.enter_context(handlers.holding([obj], even_if_read=True))
        if obj.hide_viewport:  # The exporter writes it, but Blender would not evaluate it.
            self._restore.callback(setattr, obj, "hide_viewport", True)
            obj.hide_viewport = False
        if (low := ours.get(stack.Stage.PREVIEW)) and (full := ours.get(stack.Stage.STYLE)):
            for modifier, is_shown in ((low, False), (full, True)):
                self._restore.callback(setattr, modifier, "show_viewport", modifier.show_viewport)
                modifier.show_viewport = is_shown
        if review.kept_triangles(obj) and not (options.get("gltf_gn_mesh") or obj.library):
            try:
                realize.check_size(obj)
                self._restore.enter_context(realize.realizing(obj))
            except CatenaryError as error:
                logging.getLogger(__name__).warning('Catenary: "%s": %s', obj.name, error)

    def gather_node_hook(self, *_: object) -> None:
        """Restore what `gather_node_mesh_hook` changed."""
        self._restore.close()

    def gather_gltf_hook(self, _: int, __: object, animations: list[Any], ___: Options) -> None:
        """Drop the animation of a bake's shape keys, which its applied mesh does not have."""
        for animation in animations:
            animation.channels = [
                each for each in animation.channels if not _animates_missing_shape_keys(each.target)
            ]
        animations[:] = [animation for animation in animations if animation.channels]


def _animates_missing_shape_keys(target: Any) -> bool:
    mesh = target.path == "weights" and target.node.mesh
    return target.path == "weights" and not (mesh and any(p.targets for p in mesh.primitives))
