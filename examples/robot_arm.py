"""A robot arm with hoses between its joints, and thick cables that leave a wall."""

import math

import bpy
import studio
from bl_ext.user_default.catenary import api

POSES = {1: (-20, 55, -85), 25: (25, 85, -120), 50: (60, 35, -45), 75: (-20, 55, -85)}


def link(
    name: str, parent: bpy.types.Object, at: float, length: float, paint: bpy.types.Material
) -> bpy.types.Object:
    """A limb along X that turns about Y."""
    joint = studio.add(name, None, (at, 0, 0), parent)
    turn = (math.pi / 2, 0, 0)
    studio.primitive("cylinder", paint, joint, radius=0.17, depth=0.34, rotation=turn)
    size, middle = (length / 2, 0.1, 0.1), (length / 2, 0, 0)
    studio.primitive("cube", paint, joint, scale=size, location=middle)
    return joint


def arm(metal: bpy.types.Material) -> None:
    paint = studio.material("Orange", (0.85, 0.25, 0.02), 0.35)
    studio.lathe(
        "Foot", [(0, 0), (0.42, 0), (0.42, 0.08), (0.27, 0.12), (0.27, 0.4), (0, 0.4)], paint
    )
    turret = studio.add("Turret", None, (0, 0, 0.55))
    upper = link("Upper Arm", turret, 0, 1.2, paint)
    fore = link("Forearm", upper, 1.2, 1.0, paint)
    studio.primitive("uv_sphere", metal, fore, radius=0.13, location=(1.05, 0, 0))
    for frame, (swing, shoulder, elbow) in POSES.items():
        turret.rotation_euler.z = math.radians(swing)
        upper.rotation_euler.y, fore.rotation_euler.y = (
            -math.radians(shoulder),
            -math.radians(elbow),
        )
        for joint in (turret, upper, fore):
            joint.keyframe_insert("rotation_euler", frame=frame)

    for side, colour in ((-0.05, (0.02, 0.02, 0.02)), (0.05, (0.02, 0.1, 0.5))):
        # A direction is in its object's space, so it turns with the limb.
        api.hang(
            api.Anchor(upper, offset=(0.5, side, 0.1), direction=(0, 0, 1)),
            api.Anchor(fore, offset=(0.55, side, 0.1), direction=(0, 0, 1)),
            length=2.1 + 2 * side,
            radius=0.025,
            bending_length=1.2,
            style="CORRUGATED",
            color=colour,
        )


def wall() -> None:
    concrete = studio.material("Concrete", (0.27, 0.28, 0.28), 0.9)
    studio.primitive("plane", concrete, size=40)
    studio.primitive("cube", concrete, location=(0, 2.6, 3), scale=(12, 0.1, 3))
    out = (0, -1, 0)
    for radius, start, end in ((0.08, (-3.9, 2.3), (-1.6, 1.7)), (0.05, (-3.5, 2.7), (-1.1, 2.3))):
        ends = [api.Anchor((x, 2.5, z), direction=out) for x, z in (start, end)]
        api.hang(*ends, length_factor=0.5, radius=radius, end_kind="PLUG", end_scale=0.5)

    # A rope runs along the wall through two clips, and its cut end droops.
    clips = [api.Anchor((x, 2.44, z), normal=out) for x, z in ((2.2, 2.3), (3.3, 2.4))]
    api.hang(
        api.Anchor((0.9, 2.5, 2.6), direction=out),
        *clips,
        (4.2, 2.44, 2.4),
        length_factor=0.2,
        style="ROPE",
        radius=0.035,
        bending_length=0.45,
        free_end=True,
        clips=True,
    )


def main() -> None:
    studio.new_scene().frame_end = max(POSES)
    metal = studio.material("Steel", (0.6, 0.6, 0.62), 0.3, 1)
    arm(metal)
    wall()
    studio.sun((0.5, 0.7, -0.8))
    studio.camera((1.7, -5.6, 2.0), (0.15, 1.5, 1.2), 30)
    studio.save_and_render("robot_arm")


if __name__ == "__main__":
    main()
