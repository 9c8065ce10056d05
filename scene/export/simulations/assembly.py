"""Build the collection, the styled line and the holders that a simulation or a rig needs."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Object
from mathutils import Matrix

from .... import saved_format
from ....solver import CatenaryError
from ....solver.arrays import Floats
from ....styles import groups
from ....styles.tube import Tube
from ...appearance import review, stack, traits
from ...appearance.inputs import Look
from ...appearance.stack import Stage
from ...data import mesh_arrays
from ...data.cable_settings import settings_of
from ...data.cables import mesh_of
from ...data.context import EvalContext, transform
from ...geometry import mesh as mesh_output
from ...geometry.centre_line import LocalSpace
from ...geometry.lines import segment_lengths
from ...sources import source_of
from ...sources.source import Holder
from ...update.contexts import evaluated_context
from ...update.solutions import rest_of
from .. import linking, playback

_DATA_TYPES = ("objects", "meshes", "armatures", "actions", "collections", "node_groups")


class Assembly:
    """A new collection beside a cable, and the objects that are made from the cable in it."""

    def __init__(self, cable: Object, title: str, context: EvalContext) -> None:
        self.cable, self.name, self.context = cable, f"{cable.name} {title}", context
        self._held = source_of(settings_of(cable)).holders()
        self.collection = bpy.data.collections.new(self.name)
        for parent in linking.collections_for(cable, self.name):
            parent.children.link(self.collection)

    def add(self, obj: Object) -> Object:
        """Put an object in the collection, and return it."""
        self.collection.objects.link(obj)
        linking.mark_stand_in(obj, self.cable)
        return obj

    def new(self, name: str, data: ID | None = None) -> Object:
        """Make an object in the collection."""
        return self.add(bpy.data.objects.new(name, data))

    def new_line(self, points: Floats) -> Object:
        """Make a mesh of edges through (spans, points, 3) world points, in the cable's space."""
        obj = self.new(self.name, data := bpy.data.meshes.new(self.name))
        obj.matrix_world = matrix = self.context.matrix(self.cable).copy()
        numbers = np.arange(points.size // 3).reshape(points.shape[:2])
        edges = np.stack((numbers[:, :-1], numbers[:, 1:]), axis=2).reshape(-1, 2)
        data.from_pydata(
            LocalSpace(matrix).to_local(points.reshape(-1, 3)).tolist(), edges.tolist(), []
        )
        for slot in self.cable.material_slots:
            data.materials.append(slot.material)
        return obj

    def add_look(
        self,
        line: Object,
        shape: tuple[int, ...],
        held: Mapping[str, Floats] = {},
        **changes: float,
    ) -> None:
        """Append the cable's look to a line's modifiers, without its poles and its sway.

        `held` has point attributes in world space, of which those in `LOOK_ATTRIBUTES` are written.
        `changes` replace modifier inputs.
        """
        look, data, (spans, points) = Look(self.cable, self.context), mesh_of(line), shape[:2]
        drawing = rest_of(self.cable, self.context).draw("MESH", points - 1)
        scale = drawing.attributes.get(saved_format.RADIUS_SCALE)
        scale = scale if scale is None or len(scale) == spans else None  # A strand has broken.
        held = {name: held[name] for name in saved_format.LOOK_ATTRIBUTES if name in held}
        own = LocalSpace(self.context.matrix(self.cable)).attributes_to_local(held)
        mesh_output.write_point_data(data, {saved_format.RADIUS_SCALE: scale, **own}, points)
        # A fixed length keeps the number of links and hung objects steady as the line flexes.
        stored = mesh_output.read(data)[: spans * points].reshape(spans, points, 3)
        lengths = segment_lengths(stored).sum(axis=1)
        if not held:  # With those it is the cable's own line, which is measured once smoothed.
            mesh_arrays.set_floats(data, saved_format.FULL_LENGTH, np.repeat(lengths, points))
        mesh_arrays.set_floats(data, saved_format.EDIT_LENGTH, np.repeat(lengths, points))
        if (extent := look.style.extent(lengths)) is not None:
            mesh_arrays.set_floats(data, saved_format.EXTENT, np.repeat(extent, points))

        recipes = look.recipes("MESH") if self.cable.type == "MESH" else {Stage.STYLE: Tube.recipe}
        bends = [Stage.TAPER, *[Stage.SMOOTH] * bool(held), Stage.KINKS]
        for place in (*bends, Stage.OBJECTS, Stage.BUNDLE, Stage.STYLE, Stage.COLOR):
            if recipe := recipes.get(place):
                modifier: Any = line.modifiers.new(place.modifier_name, "NODES")
                modifier.node_group = groups.node_group(recipe)
                groups.set_inputs(modifier, look.inputs() | look.run_inputs(()) | changes)
        if real := stack.ours(self.cable).get(Stage.REAL):
            traits.copy_modifier(real, line)
            line.modifiers.move(line.modifiers.find(real.name), len(line.modifiers) - 1)
        review.pass_on(self.cable, line)

    def body_at(self, span: int, end: int) -> Object | None:
        """Return the simulated rigid body that holds an end, if one does."""
        for obj in self._holders(span, end):
            if (body := obj.rigid_body) and body.type == "ACTIVE" and not body.kinematic:
                return obj
        return None

    def inside_holders(self, joints: Floats, margin: float) -> list[int]:
        """Return the segments that end within the bounds of a collider that holds their span."""
        inside, context = np.zeros(joints.shape[:2], bool), self.context
        for span, points in enumerate(joints):
            for obj in {*self._holders(span, 0), *self._holders(span, 1)}:
                if obj.rigid_body or any(m.type == "COLLISION" for m in obj.modifiers):
                    matrix, box = context.matrix(obj), np.array(context.evaluated(obj).bound_box)
                    local = transform(matrix.inverted_safe(), points)
                    nearest = transform(matrix, local.clip(box.min(axis=0), box.max(axis=0)))
                    inside[span] |= np.linalg.norm(nearest - points, axis=1) <= margin
        return np.flatnonzero(inside[:, 1:] | inside[:, :-1]).tolist()

    def _holder(self, strand: int, end: int) -> Holder:
        """Return what holds one end of a strand. Along a guide, that is the guide object."""
        settings = settings_of(self.cable)
        if not self._held:
            return Holder(source_of(settings).carrier())
        return self._held[strand // settings.lines][end]

    def _holders(self, span: int, end: int) -> Iterator[Object]:
        """Yield the object that holds an end, and then its ancestors."""
        obj = self._holder(span, end).object
        while obj:
            yield obj
            obj = obj.parent

    def parent_to_anchors(self, holders: dict[tuple[int, int], Object]) -> None:
        """Parent objects, keyed by (span, end), to what holds that end, without moving them."""
        matrices = {obj: obj.matrix_basis.copy() for obj in holders.values()}
        for (span, end), obj in holders.items():
            _parent(obj, self._holder(span, end))
            obj[saved_format.HOLDER] = True
            obj.matrix_basis = Matrix.Identity(4)
        context = evaluated_context()
        for obj, place in matrices.items():
            obj.matrix_parent_inverse = context.matrix(obj).inverted_safe()
            obj.matrix_basis = place


@contextmanager
def building(cable: Object, title: str, context: EvalContext) -> Iterator[Assembly]:
    """Yield a new assembly. On any failure, delete all that was made in the block."""
    if context.scene.library:
        raise CatenaryError(
            "The scene is linked from another file, so nothing can be added to it. Make it local"
        )
    if bpy.context.mode != "OBJECT":
        raise CatenaryError("Switch to Object Mode")
    known = {kind: set(getattr(bpy.data, kind)) for kind in _DATA_TYPES}
    try:
        yield Assembly(cable, title, context)
    except BaseException:
        bpy.data.batch_remove(
            [new for k in _DATA_TYPES for new in set(getattr(bpy.data, k)) - known[k]]
        )
        raise


@contextmanager
def at_frame(frame: int) -> Iterator[EvalContext]:
    """Go to a frame for the duration of the block, and yield its context."""
    scene = EvalContext().scene
    with playback.restoring_frame(scene):
        scene.frame_set(frame)
        yield evaluated_context()


def hook(line: Object, target: Object, vertices: list[int]) -> None:
    """Add a Hook modifier that makes some vertices of a line follow an object."""
    modifier: Any = line.modifiers.new("Hook", "HOOK")
    modifier.object, modifier.falloff_type, modifier.show_expanded = target, "NONE", False
    modifier.vertex_indices_set(vertices)
    modifier.matrix_inverse = target.matrix_basis.inverted() @ line.matrix_basis


def _parent(obj: Any, holder: Holder) -> None:
    obj.parent, anchor = holder
    if anchor and anchor.kind == "BONE":
        obj.parent_type, obj.parent_bone = "BONE", anchor.bone
    elif anchor and anchor.kind == "VERTEX":
        obj.parent_type, obj.parent_vertices = "VERTEX", (anchor.vertex, 0, 0)
