"""Makes things in a real Blender scene, and reads back what Blender would show."""

import itertools
from contextlib import contextmanager

import bpy
import numpy as np
from oracle import Cable, distance_to_polyline


def add(name, data=None, location=(0, 0, 0), parent=None, collection=None):
    thing = bpy.data.objects.new(name, data)
    thing.location, thing.parent = location, parent
    (collection or bpy.context.scene.collection).objects.link(thing)
    return thing


def empties(*locations):
    return [add(chr(ord("A") + i % 26), location=place) for i, place in enumerate(locations)]


def pair(end=(10, 0, 0)):
    return empties((0, 0, 0), end)


def mesh(name, vertices, edges=(), faces=(), **where):
    data = bpy.data.meshes.new(name)
    data.from_pydata(vertices, edges, faces)
    return add(name, data, **where)


def collection(name):
    made = bpy.data.collections.new(name)
    bpy.context.scene.collection.children.link(made)
    return made


def select(*things):
    """The last one becomes active."""
    bpy.context.view_layer.update()
    for thing in bpy.context.view_layer.objects:
        thing.select_set(thing in things)
    bpy.context.view_layer.objects.active = things[-1] if things else None


def key(owner, path, values):
    """Key a property at each frame of {frame: value}, with straight lines between."""
    for frame, value in values.items():
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)
    for action in bpy.data.actions:
        layers = getattr(action, "layers", None)
        bags = layers[0].strips[0].channelbags if layers else [action]
        for curve in (curve for bag in bags for curve in bag.fcurves):
            for point in curve.keyframe_points:
                point.interpolation = "LINEAR"


def curves(owner):
    """The F-Curves of its action."""
    animation = owner.animation_data
    if layers := getattr(animation.action, "layers", None):
        return layers[0].strips[0].channelbag(animation.action_slot).fcurves
    return animation.action.fcurves


def evaluated(thing):
    return thing.evaluated_get(bpy.context.evaluated_depsgraph_get())


def where(thing):
    return np.array(evaluated(thing).matrix_world.translation, float)


def to_world(thing, points):
    matrix = np.array(thing.matrix_world, float)
    return np.asarray(points, float).reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]


def stored_line(cable):
    """The centre line in world space as it is now, with no evaluation."""
    if cable.type == "CURVE":
        return to_world(cable, [p.co for s in cable.data.splines for p in s.bezier_points])
    return to_world(cable, [vertex.co for vertex in cable.data.vertices])


def line(cable):
    bpy.context.view_layer.update()
    return stored_line(cable)


def at_frame(cable, frame):
    bpy.context.scene.frame_set(frame)
    return stored_line(cable)


def played(cable, last):
    """The centre line on frames 1 to `last`, as (frames, points, 3)."""
    return np.array([at_frame(cable, frame) for frame in range(1, last + 1)])


def baked_lines(baked):
    """The same from a bake's shape keys."""
    keys = baked.data.shape_keys.key_blocks
    # Loose points may follow, which play what its look lies on.
    count = baked.data.edges[-1].vertices[1] + 1 if "Catenary Unpack" in baked.modifiers else None
    return np.array([to_world(baked, [point.co for point in key.data][:count]) for key in keys])


def steps(lines):
    """The furthest that a point moves from each frame to the next."""
    return np.linalg.norm(np.diff(lines, axis=0), axis=2).max(axis=1)


def span_lines(cable):
    return line(cable).reshape(-1, cable.catenary.segments + 1, 3)


def surface(thing):
    """The evaluated vertices in world space."""
    shown = evaluated(thing)
    points = to_world(shown, [vertex.co for vertex in shown.to_mesh().vertices])
    shown.to_mesh_clear()
    return points


def sag(cable):
    """Of a level span with an even number of segments."""
    points = line(cable)
    return points[0, 2] - points[:, 2].min()


def assert_hangs(points, start, end, within=1e-5, **shape):
    """The points run from start to end along the reference curve."""
    true = Cable(start, end, **shape)
    within *= max(float(true.length), 1)
    np.testing.assert_allclose(points[[0, -1]], [start, end], atol=within, rtol=0)
    assert distance_to_polyline(points, true.dense()).max() < within


def reopen(path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    bpy.ops.wm.open_mainfile(filepath=str(path))


def census():
    kinds = ("objects", "meshes", "curves", "materials", "node_groups", "actions", "collections")
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in kinds}


def front_camera(centre=(5, -2), width=16, pixels=96):
    """A quick render of the XZ plane on a clear background."""
    scene = bpy.context.scene
    scene.camera = add("Front", bpy.data.cameras.new("Front"), (centre[0], -30, centre[1]))
    scene.camera.rotation_euler.x = np.pi / 2
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", width
    scene.render.resolution_x = scene.render.resolution_y = pixels
    scene.render.engine, scene.render.film_transparent = "CYCLES", True
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.max_bounces = 8, False, 0
    scene.cycles.pixel_filter_type = "BOX"


def render(path, animation=False):
    bpy.context.scene.render.filepath = str(path)
    bpy.ops.render.render(animation=animation, write_still=True)
    return path


def armature(name="Rig"):
    """One bone, "Arm", from the origin to (0, 2, 0)."""
    rig = add(name, bpy.data.armatures.new(name))
    select(rig)
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones.new("Arm").tail = (0, 2, 0)
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def drive(owner, path, expression, index=-1):
    owner.driver_add(path, index).driver.expression = expression


DOCKS = {"Left": (0, 1, 8), "Top": (0, 0, 9), "Right": (0, -1, 8)}


def pole(location=(0, 0, 0), turn=0, docks=DOCKS, **where):
    """A triangle 8 high whose corner on the ground points along X, with docks."""
    made = mesh(
        "Pole", [(0, 0, 0), (1, 0, 0), (0, 0, 8)], faces=[(0, 1, 2)], location=location, **where
    )
    made.rotation_euler.z = turn
    for name, place in docks.items():
        add(name, location=place, parent=made, **where)
    return made


def guide(points, edges=None):
    return mesh("Guide", points, edges or [(i, i + 1) for i in range(len(points) - 1)])


def ends(cable):
    """(spans, 2, 3)."""
    bpy.context.view_layer.update()
    count = len(cable.data.edges) // cable.catenary.segments
    points = line(cable)[: count * (cable.catenary.segments + 1)]
    return points.reshape(count, -1, 3)[:, [0, -1]]


def instances(cable):
    """The world matrix of each mesh that the cable instances, by its number of vertices."""
    with as_instances(cable):
        return _instances(cable)


@contextmanager
def as_instances(cable):
    """Turn off the modifier that makes them real."""
    bpy.context.view_layer.update()
    real = [each for each in cable.modifiers if "Catenary Real" in each.name and each.show_viewport]
    for modifier in real:
        modifier.show_viewport = False
    yield
    for modifier in real:
        modifier.show_viewport = True


def _instances(cable):
    found = {}
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        thing = instance.object
        if instance.is_instance and instance.parent.original == cable and thing.type == "MESH":
            found.setdefault(len(thing.data.vertices), []).append(
                np.array(instance.matrix_world, float)
            )
    return {count: np.array(matrices) for count, matrices in found.items()}


def crossings(spans):
    """How many pairs of (start, end) cross when seen from above."""

    def side(a, b, c):
        return np.round((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]), 3)

    return sum(
        side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0
        for (a, b), (c, d) in itertools.combinations(spans, 2)
    )


def sort_elements(elements=("VERT", "EDGE")):
    """Shuffle the active mesh, as Mesh > Sort Elements > Randomize does."""
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.sort_elements(type="RANDOMIZE", elements=set(elements), seed=1)
    bpy.ops.object.mode_set(mode="OBJECT")
