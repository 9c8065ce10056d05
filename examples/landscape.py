"""Hills and woods for the examples. Nothing here concerns cables."""

from collections.abc import Iterable, Sequence

import bpy
import numpy as np
import studio
from mathutils import noise


def height(x: float, y: float) -> float:
    hills = 46 * noise.noise((x / 420 + 3.1, y / 420, 0.4)) + 12 * noise.noise(
        (x / 130, y / 130, 2)
    )
    return hills + 150 * max(y / 2400, 0) ** 2 * (1 + noise.noise((x / 600, y / 600, 7)))


def terrain() -> bpy.types.Object:
    ground = studio.primitive(
        "grid",
        hazy("Grass", (0.1, 0.19, 0.025), (0.36, 0.33, 0.07)),
        x_subdivisions=300,
        y_subdivisions=300,
        size=4400,
    )
    for vertex in ground.data.vertices:
        vertex.co.x += 800
        vertex.co.y += 1500
        vertex.co.z = height(vertex.co.x, vertex.co.y)
    ground.name = "Terrain"
    return ground


def hazy(name: str, dark: studio.Triple, light: studio.Triple) -> bpy.types.Material:
    """A patchy colour that fades into the sky with distance."""
    made = studio.material(name, dark, roughness=1)
    made.cycles.emission_sampling = "NONE"
    nodes, link = made.node_tree.nodes, made.node_tree.links.new
    shader = nodes["Principled BSDF"]
    shader.inputs["Specular IOR Level"].default_value = 0
    patches, ramp = nodes.new("ShaderNodeTexNoise"), nodes.new("ShaderNodeValToRGB")
    patches.inputs["Scale"].default_value, patches.inputs["Detail"].default_value = 0.008, 12
    patches.inputs["Roughness"].default_value = 0.7
    for stop, place, colour in zip(
        ramp.color_ramp.elements, (0.4, 0.65), (dark, light), strict=True
    ):
        stop.position, stop.color = place, (*colour, 1)
    link(nodes.new("ShaderNodeNewGeometry").outputs["Position"], patches.inputs["Vector"])
    link(patches.outputs[0], ramp.inputs[0])
    link(ramp.outputs[0], shader.inputs["Base Color"])
    fade, mix, air = (
        nodes.new(f"ShaderNode{kind}") for kind in ("MapRange", "MixShader", "Emission")
    )
    fade.inputs["From Max"].default_value, fade.inputs["To Max"].default_value = 3000, 0.85
    air.inputs["Color"].default_value = (0.5, 0.62, 0.75, 1)
    link(nodes.new("ShaderNodeCameraData").outputs["View Distance"], fade.inputs[0])
    for source, socket in zip((fade, shader, air), mix.inputs, strict=True):
        link(source.outputs[0], socket)
    link(mix.outputs[0], nodes["Material Output"].inputs["Surface"])
    return made


def plant_trees(count: int, cleared: Iterable[Sequence[Sequence[float]]]) -> None:
    """Leave room along some stretches, each from one (x, y) to another."""
    leaves = hazy("Leaves", (0.015, 0.05, 0.015), (0.04, 0.09, 0.02))
    tree = studio.primitive("cone", leaves, vertices=7, radius1=2.6, depth=11, location=(0, 0, 4.5))
    route = np.concatenate([np.linspace(a, b, 40) for a, b in cleared])
    places = np.random.default_rng(2).uniform((-700, 60), (2200, 2600), (count, 2))
    wooded = [
        (x, y, height(x, y))
        for x, y in places.tolist()
        if noise.noise((x / 170, y / 170, 5)) > 0.2 and np.hypot(*(route - (x, y)).T).min() > 40
    ]
    tree.parent = woods = studio.add("Woods", bpy.data.meshes.new("Woods"))
    woods.data.from_pydata(wooded, [], [])
    woods.instance_type = "VERTS"
