"""The swatch and the palette."""

import bpy
import gltf
import looks
import numpy as np
import pytest
import stage
from catenary import api
from PIL import Image
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
RED, GREEN, BLUE = (1, 0, 0), (0, 1, 0), (0, 0, 1)


def colors(mesh):
    return looks.values(mesh.attributes["catenary_paint"].data, "color", 4)[:, :3]


def hung_colors(cable):
    """Of the lowest point of each hung object, from left to right."""
    found = [
        (matrix[0, 3], tuple(colors(mesh)[looks.values(mesh.vertices, "co", 3)[:, 2].argmin()]))
        for matrix, mesh in looks.meshes(cable)
        if np.ptp(looks.values(mesh.vertices, "co", 3)[:, 0]) < 1
    ]
    return [color for _, color in sorted(found)]


def test_cables_of_one_color_share_a_material_and_colors_show_in_a_render(tmp_path):
    for z, color in ((2, RED), (-2, GREEN), (-6, BLUE)):
        api.hang((0, 0, z), (10, 0, z), length_factor=0, radius=1, color=color)
    api.hang((0, 0, 20), (10, 0, 20), color=RED)
    names = [each.name for each in bpy.data.materials if each.users]
    assert names == [f"Colored Cable {code}" for code in ("0000FF", "00FF00", "FF0000")]
    stage.front_camera()
    stage.add("Sun", bpy.data.lights.new("Sun", "SUN")).rotation_euler.x = 1.1
    picture = Image.open(stage.render(tmp_path / "colors.png"))
    assert [int(np.argmax(picture.getpixel((48, y))[:3])) for y in (24, 48, 72)] == [0, 1, 2]


@pytest.mark.parametrize("look", ["TUBE", "RIBBON", "ROPE", "CHAIN", "COIL", "CORRUGATED", "ARCH"])
def test_every_style_takes_the_color_into_a_game_mesh(look):
    cable = api.hang(*stage.pair((2, 0, 0)), style=look, color=GREEN)
    assert all((colors(mesh) == GREEN).all() for _, mesh in looks.meshes(cable) if mesh.polygons)
    game = api.game_mesh(cable).data
    assert not game.color_attributes
    assert [each.diffuse_color[:3] for each in game.materials] == [GREEN]


@pytest.mark.parametrize("layers", ["MATERIAL", "ACTIVE"])
def test_gltf_has_a_game_meshs_colors_in_its_materials(tmp_path, layers):
    stage.select(api.game_mesh(api.hang(*stage.pair(), strands=2, palette=[BLUE, RED])))
    path = tmp_path / "c.glb"
    bpy.ops.export_scene.gltf(filepath=str(path), use_selection=True, export_vertex_color=layers)
    file = gltf.File(path)
    found = [each["pbrMetallicRoughness"]["baseColorFactor"] for each in file.tree["materials"]]
    assert sorted(found) == [[*BLUE, 1], [*RED, 1]]
    assert "COLOR_0" not in str(file.tree["meshes"]), "a viewer would multiply by it"


@pytest.mark.parametrize("bundle", ["LOOSE", "PACKED"])
def test_a_palette_across_strands_keeps_each_one_color(bundle):
    points = (0, 0, 0), (2, 0, 0), (4, 0, 0)
    cable = api.hang(*points, strands=4, bundle=bundle, palette=[RED, GREEN, BLUE])
    mesh = stage.evaluated(cable).data
    strands, found = looks.attribute(mesh, "catenary_strand"), colors(mesh)
    each = [np.unique(found[strands == n], axis=0).tolist() for n in range(4)]
    assert each == [[list(color)] for color in (RED, GREEN, BLUE, RED)]


@pytest.mark.parametrize("hung", ["BULB", "PENNANT"])
def test_a_palette_across_hung_objects(hung):
    cable = api.hang(*stage.pair(), hung=hung, hung_count=30, palette=[RED, GREEN, BLUE])
    assert {RED, GREEN, BLUE} <= set(map(tuple, colors(stage.evaluated(cable).data)))
    cable.catenary.instances = "KEEP"
    assert hung_colors(cable) == [RED, GREEN, BLUE] * 10
    assert cable.data.materials[0].name == "Cable"
    cable.catenary.palette_order = "RANDOM"
    first = hung_colors(cable)
    assert set(first) == {RED, GREEN, BLUE} and first != [RED, GREEN, BLUE] * 10
    cable.catenary.seed = 1
    assert hung_colors(cable) != first
    cable.catenary.seed = 0
    assert hung_colors(cable) == first


def test_the_swatch_shows_the_material_until_it_is_set():
    cable = api.hang(*stage.pair(), style="ROPE")
    plain = cable.data.materials[0]
    base = plain.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value[:3]
    assert cable.catenary.color[:] == approx(base)
    cable.catenary.color = RED
    assert cable.data.materials[0].name == "Colored Rope FF0000"
    cable.catenary.use_color = False
    assert (cable.data.materials[0], cable.modifiers.keys()) == (plain, ["Catenary"])


def test_a_users_material_is_kept_and_named():
    cable = api.hang(*stage.pair())
    cable.data.materials[0] = mine = bpy.data.materials.new("Mine")
    cable.catenary.color = RED
    assert cable.data.materials[0] == mine
    assert '"Mine" does not read' in looks.warning(cable)


def test_a_keyed_color(scene):
    cable = api.hang(*stage.pair(), color=RED)
    stage.key(cable.catenary, "color", {1: RED, 3: BLUE})
    scene.frame_set(2)
    assert colors(stage.evaluated(cable).data)[0] == approx((0.5, 0, 0.5))
    assert colors(stage.evaluated(api.bake(cable, 1, 3)).data)[0] == approx((0.5, 0, 0.5))


@pytest.mark.parametrize(
    "given", [{"color": (2, 0, 0)}, {"color": "red"}, {"palette": []}, {"palette": [RED] * 9}]
)
def test_a_bad_color_is_refused(given):
    with pytest.raises(api.CatenaryError, match=next(iter(given))):
        api.hang((0, 0, 0), (1, 0, 0), **given)
