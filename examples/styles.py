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


def bead() -> bpy.types.Object:
    """A mesh of one's own, along Z."""
    brass = studio.material("Brass", (0.9, 0.62, 0.25), roughness=0.3, metallic=1)
    outline = [(0.004, 0), (0.012, 0.005), (0.02, 0.02), (0.012, 0.035), (0.004, 0.04)]
    return studio.hidden(studio.lathe("Bead", outline, brass))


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
    yellow, blue = (0.85, 0.55, 0.02), (0.02, 0.15, 0.6)
    looks = {
        "Tube, plugs": {"radius": 0.006, "end_kind": "PLUG"},
        "Profile": {"radius": 0.024, "profile": star(), "color": yellow},
        "Ribbon": {"radius": 0.022, "style": "RIBBON", "ribbon_shape": "UPRIGHT", "color": yellow},
        "Custom": {"custom_mesh": bead(), "piece_axis": "Z"},
        "Rope": {"radius": 0.022, "style": "ROPE"},
        "Corrugated": {"radius": 0.02, "style": "CORRUGATED", "color": blue},
        "Chain": {"radius": 0.0075, "style": "CHAIN"},
        "Coil": {"radius": 0.005, "style": "COIL"},
        "Bulbs": {"radius": 0.005, "hung": "BULB", "hung_spacing": 0.15},
        "Pennants": {"radius": 0.003, "hung": "PENNANT", "hung_scale": 0.5, "palette_use": "HUNG"},
        "Leaves, kinks": {
            "radius": 0.004,
            "hung": "LEAF",
            "hung_gap": 0,
            "hung_scale": 0.6,
            "kinks": 0.7,
            "kink_size": 0.12,
        },
        "Insulators": {"radius": 0.005, "end_kind": "INSULATOR"},
        "Loose bundle": {"radius": 0.005, "strands": 6, "spread": 0.014, "slack_variation": 0.7},
        "Packed bundle": {
            "radius": 0.007,
            "strands": 12,
            "bundle": "PACKED",
            "bundle_twist": 0.3,
            "palette_use": "STRANDS",
        },
        "Ties": {"radius": 0.007, "strands": 7, "tie_spacing": 0.22, "loosen": 0.7},
        "Chain, folded": {"radius": 0.005, "style": "CHAIN", "length": 0.5},
    }
    for number, (name, look) in enumerate(looks.items()):
        row, column = divmod(number, COLUMNS)
        x, z = (column - 1.5) * WIDTH, (1.5 - row) * HEIGHT + 0.19
        half, shape = (0.04, {}) if "length" in look else (SPAN / 2, {"length_factor": 0.14})
        ends = [(x - half, 0, z), (x + half, 0, z)]
        api.hang(*ends, name=name, **shape, **look)
        for end in ends:
            size = 0.004 if look.get("style") == "CHAIN" or "end_kind" in look else 0.03
            studio.primitive(
                "cylinder", peg, radius=size, depth=0.08, location=end, rotation=upright
            )
        label(name, x, z - 0.39)

    studio.sun(towards=(0.3, 0.8, -0.55), strength=1.8)
    studio.camera((0, -10, 0), (0, 0, 0), lens=98)
    studio.save_and_render("styles", size=(1600, 980))


if __name__ == "__main__":
    main()
