"""Every style on a short span, close up."""

import math

import bpy
import studio
from bl_ext.user_default.catenary import api

COLUMNS, WIDTH, HEIGHT, SPAN = 4, 0.9, 0.54, 0.72


def star() -> bpy.types.Object:
    curve = bpy.data.curves.new("Star", "CURVE")
    spline = curve.splines.new("POLY")
    spline.points.add(9)
    spline.use_cyclic_u = True
    for number, point in enumerate(spline.points):
        reach, angle = 1 - 0.45 * (number % 2), number * math.tau / 10
        point.co = (reach * math.cos(angle), reach * math.sin(angle), 0, 1)
    return studio.hidden(studio.add("Star", curve))


def hose_piece() -> bpy.types.Object:
    """One rib of a corrugated hose, along Z."""
    brass = studio.material("Brass", (0.9, 0.62, 0.25), roughness=0.3, metallic=1)
    outline = [(0.017, 0), (0.018, 0.003), (0.025, 0.007), (0.025, 0.013), (0.018, 0.017)]
    return studio.hidden(studio.lathe("Rib", [*outline, (0.017, 0.02)], brass))


def pennants() -> bpy.types.Collection:
    flags = bpy.data.collections.new("Pennants")
    for colour in ((0.7, 0.05, 0.04), (0.9, 0.55, 0.03), (0.02, 0.25, 0.45), (0.05, 0.35, 0.12)):
        mesh = bpy.data.meshes.new("Pennant")
        mesh.from_pydata([(-0.04, 0, 0), (0, 0, -0.12), (0.04, 0, 0)], [], [(0, 1, 2)])
        mesh.materials.append(studio.material("Cloth", colour, roughness=0.9))
        flags.objects.link(bpy.data.objects.new("Pennant", mesh))
    return flags


def plug() -> bpy.types.Object:
    outline = [(0, 0), (0.02, 0), (0.02, 0.06), (0.013, 0.075), (0.011, 0.11), (0, 0.11)]
    made = studio.lathe("Plug", outline, studio.material("Plug", (0.8, 0.2, 0.02), roughness=0.4))
    made.rotation_euler.y = math.pi / 2
    return studio.hidden(made)


def label(text: str, x: float, z: float) -> None:
    words = bpy.data.curves.new(text, "FONT")
    words.body, words.size, words.align_x = text, 0.062, "CENTER"
    words.materials.append(bpy.data.materials["Ink"])
    studio.add(text, words, (x, 0.089, z)).rotation_euler.x = math.pi / 2


def main() -> None:
    studio.new_scene(sky=(1, 0.98, 0.95), strength=0.7)
    wall = studio.material("Wall", (0.5, 0.53, 0.56), roughness=0.9)
    peg = studio.material("Ink", (0.02, 0.022, 0.026), roughness=0.8)
    upright = (math.pi / 2, 0, 0)
    studio.primitive("plane", wall, size=20, location=(0, 0.09, 0), rotation=upright)
    looks = {
        "Tube, end pieces": {"radius": 0.008, "end_piece": plug()},
        "Profile": {"radius": 0.024, "profile": star()},
        "Ribbon": {"radius": 0.022, "style": "RIBBON", "ribbon_shape": "UPRIGHT"},
        "Custom": {"custom_mesh": hose_piece(), "piece_axis": "Z"},
        "Rope": {"radius": 0.022, "style": "ROPE"},
        "Rope, six strands": {"radius": 0.018, "style": "ROPE", "rope_strands": 6},
        "Chain": {"radius": 0.0075, "style": "CHAIN"},
        "Coil": {"radius": 0.005, "style": "COIL"},
        "Bulbs": {"radius": 0.005, "hung": "BULB", "hung_spacing": 0.15},
        "Collection": {
            "radius": 0.003,
            "hung_collection": pennants(),
            "hung_spacing": 0.09,
            "hung_margin": 0.06,
            "hung_align": "TANGENT",
        },
        "Bundle": {"radius": 0.005, "strands": 6, "spread": 0.014, "slack_variation": 0.7},
        "Chain, folded": {"radius": 0.005, "style": "CHAIN", "length": 0.5},
    }
    for number, (name, look) in enumerate(looks.items()):
        row, column = divmod(number, COLUMNS)
        x, z = (column - 1.5) * WIDTH, (1 - row) * HEIGHT + 0.19
        half, shape = (0.04, {}) if "length" in look else (SPAN / 2, {"length_factor": 0.14})
        ends = [(x - half, 0, z), (x + half, 0, z)]
        cable = api.hang(*ends, name=name, **shape, **look)
        if name in ("Ribbon", "Profile"):
            cable.data.materials[0] = studio.material("Tape", (0.85, 0.55, 0.02))
        for end in ends:
            size = 0.004 if look.get("style") == "CHAIN" else 0.03
            studio.primitive(
                "cylinder", peg, radius=size, depth=0.08, location=end, rotation=upright
            )
        label(name, x, z - 0.39)

    studio.sun(towards=(0.3, 0.8, -0.55), strength=1.8)
    studio.camera((0, -10, 0), (0, 0, 0), lens=98)
    studio.save_and_render("styles", size=(1600, 740))


if __name__ == "__main__":
    main()
