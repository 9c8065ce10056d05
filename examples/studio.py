"""Props, light and camera for the examples. Nothing here concerns cables."""

import math
from collections.abc import Sequence
from pathlib import Path

import bpy
from mathutils import Vector

Triple = Sequence[float]


def new_scene(sky: Triple = (0.75, 0.83, 1.0), strength: float = 0.6) -> bpy.types.Scene:
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.world = bpy.data.worlds.new("Sky")
    background = node_tree(scene.world).nodes["Background"]
    background.inputs["Color"].default_value = (*sky, 1)
    background.inputs["Strength"].default_value = strength
    return scene


def node_tree(owner: bpy.types.ID) -> bpy.types.NodeTree:
    if owner.node_tree is None:
        owner.use_nodes = True
    return owner.node_tree


def material(
    name: str, colour: Triple, roughness: float = 0.5, metallic: float = 0
) -> bpy.types.Material:
    made = bpy.data.materials.new(name)
    made.diffuse_color = (*colour, 1)
    shader = node_tree(made).nodes["Principled BSDF"]
    shader.inputs["Base Color"].default_value = (*colour, 1)
    shader.inputs["Roughness"].default_value = roughness
    shader.inputs["Metallic"].default_value = metallic
    return made


def add(
    name: str,
    data: bpy.types.ID | None,
    location: Triple = (0, 0, 0),
    parent: bpy.types.Object | None = None,
) -> bpy.types.Object:
    thing = bpy.data.objects.new(name, data)
    thing.location, thing.parent, thing.empty_display_size = location, parent, 0.15
    bpy.context.scene.collection.objects.link(thing)
    return thing


def primitive(
    kind: str,
    surface: bpy.types.Material,
    parent: bpy.types.Object | None = None,
    **options: object,
) -> bpy.types.Object:
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(**options)
    thing = bpy.context.object
    thing.parent = parent
    thing.data.materials.append(surface)
    thing.data.shade_smooth()
    thing.data.set_sharp_from_angle(angle=0.7)
    return thing


def lathe(
    name: str, outline: Sequence[Sequence[float]], surface: bpy.types.Material, sides: int = 32
) -> bpy.types.Object:
    """Turn (radius, height) pairs, from the bottom up, about Z."""
    angles = [side * math.tau / sides for side in range(sides)]
    points = [(r * math.cos(a), r * math.sin(a), z) for r, z in outline for a in angles]
    steps = [(at, at - at % sides + (at + 1) % sides) for at in range(len(points) - sides)]
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points, [], [(a, b, b + sides, a + sides) for a, b in steps])
    mesh.materials.append(surface)
    mesh.shade_smooth()
    mesh.set_sharp_from_angle(angle=0.9)
    return add(name, mesh)


def hidden(thing: bpy.types.Object) -> bpy.types.Object:
    thing.hide_render = thing.hide_viewport = True
    return thing


def block(
    surface: bpy.types.Material, middle: Triple, size: Triple, turn: float = 0, bevel: float = 0.006
) -> bpy.types.Object:
    half = [each / 2 for each in size]
    made = primitive("cube", surface, location=middle, scale=half, rotation=(0, 0, turn))
    made.modifiers.new("Bevel", "BEVEL").width = bevel
    made.data.shade_flat()
    return made


def lamp(location: Triple, target: Triple, watts: float, colour: Triple, size: float = 1) -> None:
    light = bpy.data.lights.new("Lamp", "AREA")
    light.energy, light.color, light.size = watts, colour, size
    way = Vector(target) - Vector(location)
    add("Lamp", light, location).rotation_euler = way.to_track_quat("-Z", "Y").to_euler()


def sun(towards: Triple, strength: float = 3.5, colour: Triple = (1, 0.92, 0.8)) -> None:
    light = bpy.data.lights.new("Sun", "SUN")
    light.energy, light.color, light.angle = strength, colour, 0.04
    add("Sun", light).rotation_euler = Vector(towards).to_track_quat("-Z", "Y").to_euler()


def camera(location: Triple, target: Triple, lens: float) -> None:
    eye = bpy.context.scene.camera = add("Camera", bpy.data.cameras.new("Camera"), location)
    eye.data.lens, eye.data.clip_end = lens, 10_000
    eye.rotation_euler = (Vector(target) - eye.location).to_track_quat("-Z", "Y").to_euler()


def save_and_render(name: str, size: tuple[int, int] = (1280, 560)) -> None:
    scene, folder = bpy.context.scene, Path("build").resolve()
    folder.mkdir(exist_ok=True)
    scene.render.engine, scene.cycles.samples = "CYCLES", 24
    scene.view_settings.view_transform = "Standard"
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.filepath = f"//{name}.png"
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / f"{name}.blend"))
    bpy.ops.render.render(write_still=True)
    print(f"Saved {folder / name}.blend and {name}.png")


def key(owner: bpy.types.bpy_struct, path: str, values: dict[int, object]) -> None:
    for frame, value in values.items():
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)
    bpy.context.scene.frame_set(1)


def save_and_render_shot(name: str, still: int, size: tuple[int, int] = (480, 320)) -> None:
    """Render one frame, and then every other one into a folder."""
    scene = bpy.context.scene
    scene.frame_set(still)
    save_and_render(name, size)
    scene.frame_step, scene.render.filepath = 2, str(Path("build", name).resolve() / "###")
    scene.cycles.samples, scene.render.use_persistent_data = 8, True
    bpy.ops.render.render(animation=True)
