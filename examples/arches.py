"""A stone arcade, a weighted arch, a barrel vault and a dome."""

import studio
from bl_ext.user_default.catenary import api


def main() -> None:
    studio.new_scene(sky=(0.62, 0.76, 1.0), strength=0.75)
    studio.primitive("plane", studio.material("Grass", (0.2, 0.23, 0.13), roughness=1), size=4000)

    feet = [(x, 0, 0) for x in (-15.5, -12, -8.5)]
    api.arch(*feet, height=3.6, radius=0.27, stones=15, stone_joint=0.035, arch_depth=0.8)

    steel = api.arch((-6.2, 3, 0), (1.8, 3, 0), height=8, radius=0.13, weighted=True, foot_ratio=10)
    steel.catenary.segments = 96
    steel.data.materials[0] = studio.material("Steel", (0.3, 0.32, 0.35), 0.5, metallic=0.6)

    vault = api.arch(
        (3.4, 1, 0), (7.4, 2.2, 0), height=3.4, radius=0.13, arch_form="VAULT", stones=21
    )
    vault.data.materials[0] = studio.material("Brick", (0.45, 0.17, 0.09), roughness=0.9)
    vault.catenary.stone_joint = 0.03

    dome = api.arch((9.5, 2, 0), (15.5, 2, 0), height=4.6, radius=0.1, arch_form="DOME")
    dome.data.materials[0] = studio.material("Plaster", (0.8, 0.78, 0.72), roughness=0.8)

    studio.sun(towards=(0.6, 0.55, -0.6), strength=3)
    studio.camera((-3, -46, 4), (0, 0, 3.3), lens=49)
    studio.save_and_render("arches", size=(1400, 480))


if __name__ == "__main__":
    main()
