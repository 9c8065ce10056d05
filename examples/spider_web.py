"""An orb web between five twigs, with dew."""

import studio
from bl_ext.user_default.catenary import api

ANCHORS = (
    (-0.42, 0, 0.24),
    (0.05, 0.02, 0.31),
    (0.45, 0, 0.17),
    (0.33, -0.02, -0.28),
    (-0.34, 0, -0.25),
)


def main() -> None:
    studio.new_scene(sky=(0.012, 0.03, 0.018), strength=1)
    bark = studio.material("Bark", (0.09, 0.055, 0.03), roughness=1)
    for x, y, z in ANCHORS:
        twig = api.hang((x, y, z), (2.6 * x - z, y, 2.6 * z + x), length_factor=0.004, radius=0.009)
        twig.data.materials[0] = bark

    look = {"radius": 0.00045, "length_factor": 0.035, "segments": 6}
    web = api.hang(*ANCHORS, structure="WEB", radials=30, web_turns=17, seed=3, **look)
    drop = studio.primitive("ico_sphere", web.active_material, radius=0.0013, subdivisions=2)
    web.catenary.hung_object, web.catenary.hung_spacing = studio.hidden(drop), 0.016

    studio.sun(towards=(0.4, 0.8, -0.4), strength=4)
    studio.camera((0, -2.4, 0.015), (0, 0, 0.015), lens=66)
    studio.save_and_render("spider_web", size=(1280, 640))


if __name__ == "__main__":
    main()
