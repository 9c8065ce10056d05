"""A power line across hills: one guide and one call. Open the .blend and edit the guide."""

import itertools
import math

import bpy
import numpy as np
import studio
from bl_ext.user_default.catenary import api
from mathutils import noise

ROUTE = [(-150, -75), (25, 0), (330, 330), (180, 900), (700, 1700)]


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


def plant_trees(count: int) -> None:
    leaves = hazy("Leaves", (0.015, 0.05, 0.015), (0.04, 0.09, 0.02))
    tree = studio.primitive("cone", leaves, vertices=7, radius1=2.6, depth=11, location=(0, 0, 4.5))
    route = np.concatenate([np.linspace(a, b, 40) for a, b in itertools.pairwise(ROUTE)])
    places = np.random.default_rng(2).uniform((-700, 60), (2200, 2600), (count, 2))
    wooded = [
        (x, y, height(x, y))
        for x, y in places.tolist()
        if noise.noise((x / 170, y / 170, 5)) > 0.2 and np.hypot(*(route - (x, y)).T).min() > 40
    ]
    tree.parent = woods = studio.add("Woods", bpy.data.meshes.new("Woods"))
    woods.data.from_pydata(wooded, [], [])
    woods.instance_type = "VERTS"


def main() -> None:
    studio.new_scene(sky=(0.62, 0.75, 0.92), strength=0.95)
    ground = terrain()
    plant_trees(90_000)
    guide = studio.add("Guide", bpy.data.meshes.new("Guide"))
    guide.data.from_pydata(
        [(x, y, 0) for x, y in ROUTE], list(itertools.pairwise(range(len(ROUTE)))), []
    )

    line = api.hang_along(
        guide, "PYLON", terrain=ground, max_span=200, tension=6000, weight=10, radius=0.09, sides=6
    )

    line.data.materials[0] = hazy("Conductor", (0.02, 0.02, 0.02), (0.02, 0.02, 0.02))
    line.catenary.pole.data.materials[0] = hazy("Lattice", (0.1, 0.11, 0.12), (0.13, 0.14, 0.15))
    spans = api.measure(line)
    print(f"{len(spans.length)} spans, {spans.length.sum() / 1000:.1f} km of conductor")
    studio.sun(towards=(math.cos(0.2), math.sin(0.2), -0.45), strength=3.5)
    studio.camera((28, -105, height(25, 0) + 17), (78, 60, height(25, 0) + 23), lens=34)
    studio.save_and_render("power_line")


if __name__ == "__main__":
    main()
