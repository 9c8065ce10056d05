"""A mast leans over until the festoon on it snaps."""

import studio
from bl_ext.user_default.catenary import api


def build() -> None:
    studio.new_scene(sky=(0.1, 0.16, 0.35), strength=0.7).frame_end = 96
    studio.primitive("plane", studio.material("Lawn", (0.08, 0.13, 0.06), 0.9), size=400)
    wood, tops = studio.material("Wood", (0.3, 0.18, 0.09), 0.8), []
    for x in (-2.6, 2.6):
        mast = studio.lathe("Mast", ((0.07, -0.2), (0.05, 3.6), (0, 3.6)), wood, sides=12)
        mast.location.x = x
        tops.append(api.Anchor(mast, offset=(-0.02 * x, 0, 3.5)))
    studio.key(mast, "rotation_euler", {4: (0, 0, 0), 44: (0.02, 0.15, 0)})

    festoon = api.hang(*tops, length=5.45, breaking_tension=300, collide="SCENE")
    api.apply_preset(festoon, "Festoon")
    api.update(festoon, radius=0.014, color=(0.6, 0.6, 0.55))

    studio.sun(towards=(0.3, 0.7, -0.4), strength=0.8)
    studio.camera((1.5, -10.5, 2), (0.2, 0, 2.2), lens=40)


if __name__ == "__main__":
    build()
    studio.save_and_render_shot("snapped_festoon", still=35)
