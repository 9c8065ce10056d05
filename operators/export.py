"""The commands that make a simulation, a rig, a game mesh, a curve or a table from a cable."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import Context, Object
from bpy_extras.io_utils import ExportHelper

from ..scene.data import record, selection
from ..scene.data.cable_settings import settings_of
from ..scene.data.cables import is_cable, mesh_of
from ..scene.data.context import EvalContext
from ..scene.data.mesh_arrays import triangles
from ..scene.export import game_mesh, measuring, playback
from ..scene.export.convert import convert
from ..scene.export.simulations import armature, cloth, posing, rest, rigid_bodies
from ..scene.update import watch
from ..scene.viewport.window import present
from .base import CableOperator, CatenaryOperator, chosen, selected

_CABLE_STAYS = "The live cable is still there: hide it when you no longer need it"

_KEYED: dict[str, Any] = {
    "name": "Key the Frame Range",
    "description": "Follow the cable on every frame of the scene",
}


def _scene_frames(is_keyed: bool) -> range | None:
    scene = EvalContext().scene
    return playback.frame_range(scene.frame_start, scene.frame_end) if is_keyed else None


class RedoableOperator(CableOperator):
    """A command that selects what it makes, and so must still poll for its redo panel."""

    @classmethod
    def poll(cls, context: Context) -> bool:
        return cls.just_ran(context) or super().poll(context)

    def announce(self, cable: Object, notice: str = "") -> None:
        """Report a new simulation, and what it leaves out."""
        self.report({"INFO"}, notice or _CABLE_STAYS)
        if missing := rest.left_out(cable):
            self.report({"WARNING"}, missing)


class CATENARY_OT_to_rigid_bodies(RedoableOperator):
    """Make a chain of rigid bodies that starts at rest in the active cable's shape"""

    bl_idname = "catenary.to_rigid_bodies"
    bl_label = "To Rigid Bodies"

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


class CATENARY_OT_to_cloth(RedoableOperator):
    """Make a pinned line of cloth that starts at rest in the active cable's shape"""

    bl_idname = "catenary.to_cloth"
    bl_label = "To Cloth"

    segments: IntProperty(
        name="Segments", description="In each span", default=32, min=2, soft_max=128
    )

    def run(self, context: Context) -> None:
        selection.select(cloth.make(cable := self.active(context), self.segments))
        self.announce(cable)


class CATENARY_OT_to_armature(RedoableOperator):
    """Make bones along the active cable or bake, and a skinned mesh in its style"""

    bl_idname = "catenary.to_armature"
    bl_label = "To Armature"

    bones: IntProperty(name="Bones", description="In each span", default=20, min=1, soft_max=100)
    keyed: BoolProperty(**_KEYED)

    @classmethod
    def why_not(cls, context: Context) -> str:
        bake = (active := context.active_object) and not is_cable(active) and watch.bake_of(active)
        return "" if bake and not bake.is_standalone else super().why_not(context)

    def run(self, context: Context) -> None:
        selection.select(armature.make(self.active(context), self.bones, _scene_frames(self.keyed)))
        self.report({"INFO"}, _CABLE_STAYS)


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
        kinds = sorted("CABLE" if is_cable(obj) else obj.type for obj in selected(context))
        return "" if kinds == ["ARMATURE", "CABLE"] else "Select one armature and one cable"

    def run(self, context: Context) -> None:
        rig, cable = sorted(selected(context), key=is_cable)
        # Blender 5 moved the selection from the bone to the pose.
        posed: Any = present(rig.pose).bones
        bones = [b.name for b in posed if (b if hasattr(b, "select") else b.bone).select]
        chosen = bones if len(bones) > 1 else None
        if notice := posing.pose_along(rig, cable, chosen, self.span, _scene_frames(self.keyed)):
            self.report({"WARNING"}, notice)

    def draw(self, context: Context) -> None:
        layout = self.redo_layout()
        if self.span or any(map(_has_several_spans, filter(is_cable, selected(context)))):
            layout.prop(self, "span")
        layout.prop(self, "keyed")


def _has_several_spans(cable: Object) -> bool:
    """Return whether bones could follow more than one line. A break makes two of one."""
    settings = settings_of(cable)
    return record.read(cable).spans * settings.lines > 1 or settings.is_ever_on("breaking_tension")


class CATENARY_OT_make_game_mesh(RedoableOperator):
    """Make a plain, light copy of each selected cable for a game engine. The live cable stays"""

    bl_idname = "catenary.make_game_mesh"
    bl_label = "Make Game Mesh"

    limit: EnumProperty(
        name="Limit",
        description="What decides how fine the mesh is",
        items=[
            ("TOLERANCE", "Tolerance", "As few triangles as keep it this near the true shape", 0),
            ("TRIANGLES", "Triangles", "As fine as this many triangles allow", 1),
        ],
    )
    tolerance: FloatProperty(
        name="Tolerance",
        description="How far the surface may be from the true one",
        default=game_mesh.DEFAULT_TOLERANCE_METRES,
        min=1e-6,
        step=0.1,
        precision=4,
        unit="LENGTH",
    )
    triangles: IntProperty(
        name="Triangles",
        description="The most triangles for each cable. If they are too few for a rope, a chain, "
        "a coil, a hose or a packed bundle, its pattern becomes a texture",
        default=2000,
        min=1,
    )
    lods: IntProperty(
        name="LODs",
        description="The number of levels of detail. Each has a quarter of the last's triangles",
        default=1,
        min=1,
        max=game_mesh.MOST_LODS,
    )
    merge: BoolProperty(
        name="Merge by Material",
        description="Make one mesh for each material, and not one for each cable",
    )

    def run(self, context: Context) -> None:
        is_set = self.properties.is_property_set
        if is_set("triangles", ghost=False) and not is_set("limit", ghost=False):
            self.limit = "TRIANGLES"
        if not is_set("tolerance"):
            self.tolerance = game_mesh.DEFAULT_TOLERANCE_METRES / EvalContext().metres_per_unit
        limit = {self.limit.lower(): getattr(self, self.limit.lower())}
        detail, failed = game_mesh.Detail(**limit, lods=self.lods), dict[Object, str]()
        cables = list(filter(is_cable, chosen(context)))
        made = game_mesh.make(cables, detail, self.merge, failed.__setitem__)
        if made:
            selection.select(made[0], [*made, *(each.parent for each in made if each.parent)])
        levels = (made[number :: self.lods] for number in range(self.lods))
        counts = (sum(triangles(mesh_of(each)) for each in level) for level in levels)
        self.report({"INFO"}, f"{' / '.join(f'{count:,}' for count in counts)} triangles")
        self.show_failures(failed, bool(made))

    def draw(self, _: Context) -> None:
        layout = self.redo_layout()
        layout.row().prop(self, "limit", expand=True)
        layout.prop(self, self.limit.lower())
        layout.prop(self, "lods")
        layout.prop(self, "merge")


class CATENARY_OT_convert(CableOperator):
    """Turn the selected cables from meshes into curves, or back. They keep their settings"""

    bl_idname = "catenary.convert"
    bl_label = "Convert"

    output: EnumProperty(
        name="Output",
        description="The type of object to become. By default, the other one",
        items=[("MESH", "Mesh", "A live mesh"), ("CURVE", "Curve", "A live Bézier curve")],
        options={"SKIP_SAVE"},
    )

    def run(self, context: Context) -> None:
        if not self.properties.is_property_set("output"):
            self.output = "CURVE" if self.active(context).type == "MESH" else "MESH"
        self.for_each_selected(context, self._convert)

    def _convert(self, cable: Object) -> None:
        name, lost = cable.name, convert(cable, self.output)
        if cable.name != name:
            self.report(
                {"INFO"}, f'Named "{cable.name}", so that files which override it still open'
            )
        if lost:
            self.report({"WARNING"}, f"Dropped, as a curve cannot have them: {', '.join(lost)}")


class CATENARY_OT_export_table(CatenaryOperator, ExportHelper):
    """Save the length, sag, tensions and clearance of each span of the selected cables"""

    bl_idname = "catenary.export_table"
    bl_label = "Export Span Table"
    bl_options = set()
    filename_ext = ".csv"

    filter_glob: StringProperty(
        description="The files to list", default="*.csv", options={"HIDDEN"}
    )

    @classmethod
    def why_not(cls, context: Context) -> str:
        return "" if is_cable(context.active_object) else "Make a cable the active object"

    def run(self: Any, context: Context) -> None:
        cables = list(filter(is_cable, chosen(context)))
        rows = measuring.write_span_table(cables, bpy.path.abspath(self.filepath))
        self.report({"INFO"}, f"Saved {rows:,} span{'s' * (rows > 1)}")
