"""Reads the scene: from a dependency graph, or from the originals without evaluating one."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Depsgraph, Mesh, Object
from mathutils import Matrix
from numpy.typing import ArrayLike

from ...solver.arrays import Floats
from ...solver.solution import Solution
from . import drivers, runtime, upstream
from .cable_settings import CableSettings
from .cables import mesh_of, stored_settings
from .swing import BakeMotion

FAR = 1000  # In Blender units. From here on, float32 is coarser than a tenth of a millimetre.
IDENTITY = Matrix.Identity(4).freeze()


class NotEvaluated(Exception):
    """Raised when an answer needs constraints, bones or modifiers, and there is no graph."""


class EvalContext:
    """The scene as one update sees it, and what that update has looked up so far.

    Read everything through it. In a render, original objects stay on the viewport's frame, and only
    the graph has the rendered one.
    """

    def __init__(
        self,
        depsgraph: Depsgraph | None = None,
        frame_change: bool = False,
        trusting: bool = False,
        solve: Callable[[Object, "EvalContext"], Solution] | None = None,
    ) -> None:
        self.depsgraph = depsgraph
        self.trusting = trusting
        """Whether `is_deleted` always says no. To look, Blender walks the whole view layer."""
        self.solve = solve
        """Returns the spans of a cable that holds another. `update/contexts.py` passes it."""
        self.solved: dict[Object, Solution] = {}
        """The results of `solve`."""
        self.solving: list[Object] = []
        """The cables whose calls of `solve` are open, which limits their depth."""
        self.is_provisional = False
        """Whether an answer may change once Blender has evaluated the scene."""
        self.rewritten: list[Object] = []
        """The cables whose geometry this update has changed."""
        self.shapes: dict[tuple[Object, bool], Any] = {}
        """The meshes that `bookmarks` has read to find vertices."""
        self.piles: dict[Object, Any] = {}
        """For each cable that was read with others that it touches, their `Pile`."""
        self.pile_entries: dict[Object, runtime.PileEntry] | None = None
        """What `pile.shown` returns inside `pile.read_once`, or None until it is first asked."""
        self.keeps_pile_entries = False
        self.bake_motion: BakeMotion | None = None
        """The frames and motion settings of a bake, if those differ from the live cables'."""
        self.is_at_rest = False
        """Whether histories are ignored, so that each cable has its rest for this frame."""
        self.remembered: dict[object, Any] = {}
        """What `update/memory` has looked up, so that it does so only once."""
        self.deadline = math.inf
        """The `time.monotonic` at which catching up with earlier frames must stop for now."""
        self._upstream: dict[upstream.Need, set[upstream.Need]] = {}
        self.scene: Any = depsgraph.scene if depsgraph else bpy.context.scene
        units = self.scene.unit_settings
        self.metres_per_unit: float = units.scale_length if units.system != "NONE" else 1.0
        self.is_edit = not frame_change and (depsgraph is None or depsgraph.mode == "VIEWPORT")
        """Whether a user's action led here. Only then may a cable's structure change."""
        self.is_playback = frame_change and depsgraph is not None and depsgraph.mode == "VIEWPORT"
        self._settings: dict[Object, CableSettings] = {}

    @property
    def seconds(self) -> float:
        """The scene's time in seconds, as the Scene Time node gives it."""
        scene: Any = self.depsgraph.scene_eval if self.depsgraph else self.scene
        return scene.frame_current_final * scene.render.fps_base / scene.render.fps

    @cached_property
    def frame(self) -> float:
        """The current frame, which with motion blur may be between two whole ones."""
        scene: Any = self.depsgraph.scene_eval if self.depsgraph else self.scene
        return scene.frame_current + scene.frame_subframe

    @property
    def first_frame(self) -> int:
        """The scene's first frame as saved, even if the command line overrides it."""
        saved = runtime.state.start_frames.get(self.scene.session_uid)
        return self.scene.frame_start if saved is None else saved

    @property
    def frame_seconds(self) -> float:
        """The seconds of animation in one frame, with time stretching."""
        render = self.scene.render
        return render.fps_base / render.fps * render.frame_map_old / render.frame_map_new

    def on(self, depsgraph: Depsgraph | None) -> "EvalContext":
        """Return a context on another graph that only reads, for the same scene and bake."""
        found = EvalContext(depsgraph, frame_change=True, solve=self.solve)
        found.scene, found.metres_per_unit, found.bake_motion = (
            self.scene,
            self.metres_per_unit,
            self.bake_motion,
        )
        return found

    def evaluated(self, obj: ID) -> Any:
        """Return the evaluated copy if there is one, or else the original."""
        return obj.evaluated_get(self.depsgraph) if self.depsgraph else obj

    def settings(self, cable: Object) -> CableSettings:
        """Return a cable's settings, with keyed and driven ones as they are in this context."""
        if not (settings := self._settings.get(cable)):
            is_animated = self.depsgraph and drivers.has_own_animation(cable)
            evaluated = stored_settings(self.evaluated(cable)) if is_animated else None
            settings = CableSettings(stored_settings(cable), evaluated)
            if self.is_playback:  # An edit may change what is keyed meanwhile.
                self._settings[cable] = settings
        return settings

    def is_animated(self, cable: Object) -> bool:
        """Return whether keys or drivers may change a cable's settings."""
        settings = self.settings(cable)
        return settings.evaluated is not settings.stored

    def matrix(self, obj: Object) -> Matrix:
        """Return an object's world matrix."""
        evaluated = self.evaluated(obj)
        if evaluated.is_evaluated:
            return evaluated.matrix_world
        parent = obj.parent
        if obj.constraints or obj.rigid_body or (parent and not _plain_parent(obj, parent)):
            # As last evaluated. The handler corrects it before anything is drawn.
            if obj.matrix_world == IDENTITY:
                self.require_evaluation()
            return obj.matrix_world
        # matrix_world is stale on an object that a script has just made or moved.
        if parent is None:
            return obj.matrix_basis
        return self.matrix(parent) @ obj.matrix_parent_inverse @ obj.matrix_basis

    def origin(self, obj: Object) -> Sequence[float]:
        """Return an object's position in the world.

        That of an empty on a far parent is worked out in float64.
        """
        place, parent = self.matrix(obj).translation[:], obj.parent
        if not parent or obj.type != "EMPTY" or max(map(abs, place)) < FAR:
            return place
        if obj.constraints or obj.rigid_body or not _plain_parent(obj, parent):
            return place
        own = np.array(self.evaluated(obj).matrix_basis.translation[:])
        local = transform(obj.matrix_parent_inverse, own)
        return tuple(self.origin(parent) + np.array(self.matrix(parent).to_3x3(), float) @ local)

    @contextmanager
    def deformed(self, obj: Object) -> Iterator[Mesh]:
        """Yield an object's mesh with its modifiers, shape keys and Edit Mode changes."""
        data = mesh_of(obj)
        if obj.modifiers or data.shape_keys or data.is_editmode:
            self.require_evaluation()
        evaluated = self.evaluated(obj)
        if not data.is_editmode:
            yield evaluated.data
            return
        try:
            yield evaluated.to_mesh()  # The mesh itself is empty meanwhile.
        finally:
            evaluated.to_mesh_clear()

    def require_evaluation(self) -> None:
        """Raise `NotEvaluated` if there is no dependency graph."""
        if self.depsgraph is None:
            raise NotEvaluated

    def is_deleted(self, obj: Object) -> bool:
        """Return whether an object was deleted, which means it is in no collection.

        A deleted object lives on while a cable points at it.
        """
        if self.trusting:
            return False
        layer = self.depsgraph.view_layer if self.depsgraph else bpy.context.view_layer
        if obj.visible_get(view_layer=layer) or obj.hide_get(view_layer=layer):
            return False
        return not obj.library and obj not in self._collected

    def upstream_of(self, obj: Object, is_shape: bool) -> set[upstream.Need]:
        """Return all that an object's shape, or only its transform, depends on."""
        start = upstream.Need(obj, is_shape)
        if start not in self._upstream:
            self._upstream[start] = upstream.walk(start)
        return self._upstream[start]

    def is_made_from(self, obj: Object, cable: Object, is_shape: bool = True) -> bool:
        """Return whether an object depends on a cable's shape.

        The cable would close a dependency cycle by using such an object.
        """
        return (cable, True) in self.upstream_of(obj, is_shape)

    def descendants(self, obj: Object) -> list[Object]:
        """List an object's children recursively.

        Unlike `Object.children`, this searches the file only once for each context.
        """
        found = list(self._children.get(obj, ()))
        for member in found:
            found += self._children.get(member, ())
        return found

    @cached_property
    def _children(self) -> dict[Object, list[Object]]:
        children: dict[Object, list[Object]] = {}
        for obj in bpy.data.objects:
            if obj.parent and obj in self._collected:
                children.setdefault(obj.parent, []).append(obj)
        return children

    @cached_property
    def _collected(self) -> set[Object]:
        """The objects that are in any collection, other than a rigid body world's."""
        simulations = [scene.rigidbody_world for scene in bpy.data.scenes if scene.rigidbody_world]
        collections = set(bpy.data.collections) - {context.collection for context in simulations}
        collections.update(scene.collection for scene in bpy.data.scenes)
        return {member for collection in collections for member in collection.objects}


def transform(matrix: Matrix | Floats, points: ArrayLike) -> Floats:
    """Apply a matrix in float64, which mathutils cannot."""
    array = np.array(matrix, np.float64)
    with np.errstate(invalid="ignore"):
        return np.asarray(points) @ array[:3, :3].T + array[:3, 3]


def _plain_parent(child: Object, parent: Object) -> bool:
    """Return whether a child simply follows its parent's matrix, and no bone, vertex or path."""
    return child.parent_type in ("OBJECT", "ARMATURE", "LATTICE") and not upstream.is_path(parent)
