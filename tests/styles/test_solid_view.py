"""Solid view shows each face in its material's viewport color, and reads nothing else."""

import bpy
import looks
import numpy as np
import pytest
import stage
from catenary import api
from catenary.styles import materials
from PIL import Image
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
RED, GREEN, BLUE = (1, 0, 0), (0, 1, 0), (0, 0, 1)
PALETTES = {
    "loose strands": {"strands": 4, "bundle": "LOOSE"},
    "packed strands": {"strands": 7, "ties": True, "palette_order": "RANDOM", "seed": 1},
    "chains": {"strands": 3, "style": "CHAIN", "radius": 0.05},
    "pennants": {"hung": "PENNANT", "hung_count": 6},
    "bulbs": {"hung": "BULB", "hung_count": 6, "color": GREEN},
}


def shown(thing):
    """The pairs of a painted face's color in Solid view and in a render."""
    found = set()
    for _, mesh in looks.meshes(thing):
        for face in mesh.polygons:
            if (material := mesh.materials[face.material_index]).name.startswith("Colored"):
                paint = mesh.attributes["catenary_paint"].data[face.vertices[0]].color
                found.add(tuple(tuple(np.round(c[:3], 2)) for c in (material.diffuse_color, paint)))
    return found


def worn(thing):
    return {
        m.materials[f.material_index].original for _, m in looks.meshes(thing) for f in m.polygons
    }


def test_the_swatch_shows_on_a_cable_and_its_bake():
    cable = api.hang(*stage.pair(), color=RED)
    cable.catenary.color = 0.2, 0.5, 0.1
    assert shown(cable) == shown(api.bake(cable, 1, 2)) == {((0.2, 0.5, 0.1),) * 2}
    cable.catenary.style = "ROPE"
    assert shown(cable) == {((0.2, 0.5, 0.1),) * 2}


@pytest.mark.parametrize("look", PALETTES)
def test_a_palette_shows_on_a_cable_and_its_bake(look):
    cable = api.hang(*stage.pair((3, 0, 0)), palette=[RED, GREEN, BLUE], **PALETTES[look])
    expected = {(color, color) for color in (RED, GREEN, BLUE)}
    assert shown(cable) == shown(api.bake(cable, 1, 2)) == expected
    assert not api.message(cable)


def test_dragging_a_swatch_leaves_no_trail_and_recolors_no_other_cable():
    cable, other = (api.hang(*stage.pair(), color=RED) for _ in range(2))
    bundle = api.hang(*stage.pair(), strands=2, palette=[RED, BLUE])
    for green in np.linspace(0, 1, 20):
        cable.catenary.color, bundle.catenary.palette_1 = (0, green, 0), (1, green, 0)
        bpy.context.view_layer.update()
    assert (shown(cable), shown(other)) == ({(GREEN, GREEN)}, {(RED, RED)})
    assert shown(bundle) == {((1, 1, 0),) * 2, (BLUE, BLUE)}
    assert len([each for each in bpy.data.materials if not each.users]) <= 2


def test_a_material_that_the_user_has_changed_is_never_recolored():
    cable = api.hang(*stage.pair(), color=RED)
    (mine := cable.data.materials[0]).roughness = 0.9
    cable.catenary.color = BLUE
    assert worn(cable) == {mine}
    api.remove(cable)
    assert worn(api.hang(*stage.pair(), color=RED)) != {mine}
    api.hang(*stage.pair(), color=GREEN)
    assert (mine.name, mine.diffuse_color[:3]) == ("Colored Cable FF0000", approx(RED))


def test_an_edit_to_a_palettes_material_shows_at_once():
    cable = api.hang(*stage.pair(), strands=2, palette=[RED, BLUE])
    bake, material = api.bake(cable, 1, 2), cable.data.materials[0]
    assert len(worn(cable)) == 2
    material.node_tree.nodes["Principled BSDF"].inputs["Roughness"].default_value = 0.9
    assert worn(cable) == worn(bake) == {material}
    assert not api.message(cable)
    cable.catenary.palette_1 = GREEN
    assert worn(cable) == {material}


def test_an_edit_to_the_bulbs_material_shows_at_once():
    cable = api.hang(*stage.pair(), hung="BULB", palette=[RED, BLUE])
    material = cable.catenary.bulb_material
    assert material not in worn(cable)
    material.node_tree.nodes["Principled BSDF"].inputs["Emission Strength"].default_value = 1
    assert material in worn(cable)


def test_a_bake_from_before_there_were_tints_stays_up_to_date(monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(materials, "tint_of", lambda finish, _: finish)
        earlier.setattr(materials, "tint_material", materials.material)
        api.bake(cable := api.hang(*stage.pair(), color=RED), 1, 2)
    assert cable.data.materials[0].name == "Colored Cable"
    api.rebuild(cable)
    assert not api.message(cable)
    api.rebuild(api.unbake(cable))
    assert shown(cable) == {(RED, RED)}


def test_a_keyed_color_renders_and_keeps_its_bake_up_to_date(scene, tmp_path):
    cable = api.hang((0, 0, -2), (10, 0, -2), length_factor=0, radius=1, color=RED)
    stage.key(cable.catenary, "color", {1: RED, 3: BLUE})
    scene.frame_set(1)
    api.bake(cable, 1, 3)
    scene.frame_set(3)
    api.rebuild(cable)
    assert not api.message(cable)
    stage.front_camera()
    stage.add("Sun", bpy.data.lights.new("Sun", "SUN")).rotation_euler.x = 1.1
    assert np.argmax(Image.open(stage.render(tmp_path / "keyed.png")).getpixel((48, 48))[:3]) == 2
