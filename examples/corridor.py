"""A power corridor from a GeoJSON in projected coordinates, with two kinds of pylon."""

import itertools
import json
from pathlib import Path

import bpy
import landscape
import numpy as np
import studio
from bl_ext.user_default.catenary import api

# Cables are exact at a map's coordinates, but Blender draws in float32: work about a point nearby.
ORIGIN = 678_000, 5_545_500


def guide_from(path: Path) -> bpy.types.Object:
    """One mesh for all lines. Points that two lines share are welded by the cable."""
    points, edges, towers, slack, radius = [], [], [], [], []
    for feature in json.loads(path.read_text())["features"]:
        line, about = np.subtract(feature["geometry"]["coordinates"], ORIGIN), feature["properties"]
        edges += itertools.pairwise(range(len(points), len(points) + len(line)))
        points += [(x, y, 0) for x, y in line]
        towers += about["towers"]
        slack += [about["slack"]] * (len(line) - 1)
        radius += [about["conductor_radius"]] * (len(line) - 1)
    mesh = bpy.data.meshes.new("Route")
    mesh.from_pydata(points, edges, [])
    mesh.attributes.new("tower", "INT", "POINT").data.foreach_set("value", towers)
    mesh.attributes.new("slack", "FLOAT", "EDGE").data.foreach_set("value", slack)
    mesh.attributes.new("conductor", "FLOAT", "EDGE").data.foreach_set("value", radius)
    return studio.add("Route", mesh)


def pylons() -> bpy.types.Collection:
    """Numbered by name: a slim one for straight runs, and a stout one for corners and ends."""
    choice = bpy.data.collections.new("Pylons")
    for name, scale, colour in (
        ("0 Suspension", (0.8, 0.8, 0.85), (0.3, 0.32, 0.34)),
        ("1 Tension", (1.4, 1.3, 1.1), (0.45, 0.05, 0.03)),
    ):
        pylon = api.add_pole("PYLON", collection=choice)
        pylon.name, pylon.scale = name, scale
        pylon.data.materials[0] = landscape.hazy("Lattice", colour, colour)
    return choice


def main() -> None:
    studio.new_scene(sky=(0.62, 0.75, 0.92), strength=0.95)
    ground, guide = landscape.terrain(), guide_from(Path(__file__).with_suffix(".geojson"))
    corners = np.array([vertex.co[:2] for vertex in guide.data.vertices])
    landscape.plant_trees(90_000, [corners[list(edge.vertices)] for edge in guide.data.edges])
    line = api.hang_along(
        guide,
        pylons(),
        terrain=ground,
        pole_attribute="tower",
        slack_attribute="slack",
        radius_attribute="conductor",
        sides=6,
        material=landscape.hazy("Conductor", (0.02, 0.02, 0.02), (0.02, 0.02, 0.02)),
    )
    spans = api.measure(line)
    deepest = spans[int(spans.sag.argmax())]
    print(spans, f"The deepest runs from point {deepest.anchors[0]}, dock {deepest.docks[0]}")

    studio.sun(towards=(-0.7, 0.5, -0.5), strength=3.5)
    studio.camera((18, -62, landscape.height(5, 30) + 24), (85, 190, 26), lens=27)
    studio.save_and_render("corridor")


if __name__ == "__main__":
    main()
