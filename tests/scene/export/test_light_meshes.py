"""Game meshes on a small budget, merged ones, and levels of detail."""

import bpy
import bmesh
import gltf
import looks
import numpy as np
import pytest
import rooms
import stage
from catenary import api
from oracle import Cable, distance_to_polyline
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
PATTERNED = ["ROPE", "CHAIN", "COIL", "CORRUGATED"]


def hang(style, y=0, **settings):
    return api.hang((0, y, 0), (7.5, y, 0), length=8, style=style, **settings)


def picture(shown, path):
    """From the front, lit by a white sky."""
    for obj in bpy.context.scene.objects:
        obj.hide_render = obj.type == "MESH" and obj != shown
    image = bpy.data.images.load(str(stage.render(path)))
    return np.array(image.pixels).reshape(*image.size, 4)


@pytest.mark.parametrize("style", PATTERNED)
def test_300_triangles_are_enough(style):
    made = api.game_mesh(hang(style), triangles=300)
    assert 200 < looks.triangles(made) <= 300
    reach = {"CHAIN": 3.3, "COIL": 4.5}.get(style, 1) * 0.02
    points = looks.points(made)
    assert (
        distance_to_polyline(points, Cable((0, 0, 0), (7.5, 0, 0), 8).dense()).max() < 1.05 * reach
    )
    assert np.ptp(points[:, 0]) > 7.5
    assert np.ptp(looks.attribute(made.data, "catenary_sway")) > 0.95


@pytest.mark.parametrize("style", ["CHAIN", "COIL"])
def test_the_holes_in_its_texture_are_where_the_styles_are(style, tmp_path):
    cable = api.hang(
        (0, 0, 0), (3.2, 0, 0), length_factor=0, style=style, radius=0.05, coil_turns=5
    )
    made = api.game_mesh(cable, triangles=100)
    stage.front_camera((1.6, 0), 2)
    full, light = (picture(each, tmp_path / "a.png")[..., 3] > 0.5 for each in (cable, made))
    assert full.mean() == approx(light.mean(), rel=0.35)
    assert style == "COIL" or (full & light).sum() > 0.85 * (full | light).sum()


def test_the_plies_of_its_texture_are_laid_to_the_right():
    """Along one ply, U and V add up to the same number of tiles."""
    mesh = api.game_mesh(
        hang("ROPE", lay_length=0.2, rope_strands=4, caps=False), triangles=300
    ).data
    assert np.ptp(looks.uvs(mesh), axis=0) == approx((8 / 0.2 * 4, 4), rel=1e-3)
    straight = api.hang((0, 0, 0), (1, 0, 0), length_factor=0, style="ROPE", lay_length=0.2)
    mesh = api.game_mesh(straight, triangles=60).data
    sides = [at for face in mesh.polygons if abs(face.normal.x) < 0.5 for at in face.loop_indices]
    x, y, z = np.array([mesh.vertices[mesh.loops[at].vertex_index].co for at in sides]).T
    phase = looks.uvs(mesh)[sides].sum(axis=1) - 3 * (x / 0.2 - np.arctan2(z, y) / (2 * np.pi))
    assert abs(np.exp(2j * np.pi * phase).mean()) == approx(1, abs=1e-3)


@pytest.mark.parametrize("style", PATTERNED)
def test_the_texture_is_shared_and_goes_through_gltf(style, tmp_path):
    cables = hang(style), hang(style, 1, radius=0.03), hang(style, 2, color=(1, 0, 0))
    before = [cable.material_slots[0].material for cable in cables]
    one, other, red = api.game_meshes(cables, triangles=300)
    assert one.data.materials[:] == other.data.materials[:] != red.data.materials[:]
    assert [cable.material_slots[0].material for cable in cables] == before
    assert len(bpy.data.images) == 3, "one for each color, and one normal map"

    stage.reopen(tmp_path / "set.blend")
    stage.select(bpy.data.objects["Cable Game Mesh"])
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "a.glb"), use_selection=True)
    tree = gltf.File(tmp_path / "a.glb").tree
    (material,) = tree["materials"]
    base = material["pbrMetallicRoughness"]
    assert ("baseColorTexture" in base, "normalTexture" in material) == (True, True)
    image = bpy.data.materials[material["name"]].node_tree.nodes["Image Texture"].image
    assert max(image.pixels[:][::4]) == approx(
        {"ROPE": 0.68, "CHAIN": 0.735}.get(style, 0.172), abs=0.01
    )
    assert material.get("alphaMode") == ("MASK" if style in ("CHAIN", "COIL") else None)
    assert material["doubleSided"]
    assert {each.get("wrapS", "repeats") for each in tree["samplers"]} == {"repeats"}


def test_the_textures_go_through_fbx(tmp_path):
    stage.select(api.game_mesh(hang("CHAIN"), triangles=300))
    path = str(tmp_path / "a.fbx")
    bpy.ops.export_scene.fbx(
        filepath=path, use_selection=True, path_mode="COPY", embed_textures=True
    )
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=path)
    assert {image.size[:] for image in bpy.data.images} == {(128, 128)}
    assert len({image.filepath for image in bpy.data.images}) == 2
    assert min(min(image.pixels[:][3::4]) for image in bpy.data.images) == 0


def test_a_free_end_sways_most_at_its_tip():
    cable = api.hang((3, 0, 0), (0, 0, 0), (0, 0, -2), length=[4, 2], free_end=True)
    made = api.game_mesh(cable, triangles=500)
    (x, _, z), weights = looks.points(made).T, looks.attribute(made.data, "catenary_sway")
    is_free = looks.attribute(made.data, "catenary_span") == 1
    assert weights[is_free] == approx(-z[is_free] / 2, abs=1e-3)
    assert weights[x > 2.9].max() < 0.2


def test_what_hangs_from_it_keeps_its_own_material():
    made = api.game_mesh(hang("ROPE", hung="BULB", hung_count=3), triangles=400)
    assert {each.name for each in made.data.materials} == {"Rope", "Rope Textured", "Bulb"}


@pytest.mark.parametrize(
    "given",
    [{"collide": "SCENE"}, {"floor_height": 0}, {"bending_length": 0.3}, {"free_end": True}],
)
def test_any_line_is_thinned_to_the_budget(given):
    rooms.floor(), rooms.crate((3, 0, 0.25), (1, 1, 0.5))
    cable = api.hang((0, 0, 1), (7, 0, 1), length=8, style="ROPE", segments=200, **given)
    made = api.game_mesh(cable, triangles=300)
    assert looks.triangles(made) <= 300
    middles = stage.to_world(made, [face.center for face in made.data.polygons])
    assert distance_to_polyline(middles, stage.line(cable)).max() < 0.035


def test_levels_of_detail_are_named_for_engines():
    cable = hang("ROPE")
    api.game_meshes(cable, lods=2)
    levels = api.game_meshes(cable, triangles=8000, lods=4)
    assert [each.name for each in levels] == [f"Cable Game Mesh.001_LOD{n}" for n in range(4)]
    assert {each.parent["fbx_type"] for each in levels} == {"LodGroup"}
    counts = np.array([looks.triangles(each) for each in levels])
    assert (counts[1:] <= counts[:-1] / 4).all()
    assert counts[-1] > 30
    for level in levels:
        assert looks.points(level).min(axis=0) == approx(looks.points(cable).min(axis=0), abs=0.05)


def volume(obj):
    shape = bmesh.new()
    shape.from_mesh(obj.data)
    return shape.calc_volume(signed=True)


def test_merging_gives_one_mesh_for_each_material():
    cables = [hang("TUBE"), hang("TUBE", 1, hung="BULB", hung_count=2), hang("ROPE", 2)]
    cables[0].location, cables[0].scale = (1, 2, 3), (-1, 1, 1)
    cables[0].vertex_groups.new(name="Mine").add(range(33), 0.5, "REPLACE")
    apart, before = api.game_meshes(cables), stage.census()
    merged = api.game_meshes(cables, merge=True)
    assert [[m.name for m in each.data.materials] for each in merged] == [
        ["Cable"],
        ["Bulb"],
        ["Rope"],
    ]
    assert len(stage.census()["meshes"]) == len(before["meshes"]) + 3
    assert sum(map(looks.triangles, merged)) == sum(map(looks.triangles, apart))
    assert sum(map(volume, merged)) == approx(sum(abs(volume(each)) for each in apart), rel=1e-4)
    ours, theirs = (np.concatenate([*map(looks.points, each)]) for each in (merged, apart))
    assert np.sort(ours, axis=0) == approx(np.sort(theirs, axis=0), abs=1e-5)
    mesh = merged[0].data
    assert mesh.uv_layers.keys() == ["UVMap", "catenary_sway_uv", "catenary_place_uv"]
    assert (mesh.uv_layers.active.name, len(mesh.color_attributes)) == ("UVMap", 0)
    assert len(set(looks.attribute(mesh, "catenary_phase"))) == 2
    assert {member.weight for vertex in mesh.vertices for member in vertex.groups} == {0.5}


def test_the_operator_merges_and_makes_levels():
    stage.select(hang("ROPE"), hang("ROPE", 1))
    bpy.ops.catenary.make_game_mesh(triangles=8000, merge=True, lods=2)
    made = {obj.name: obj for obj in bpy.context.selected_objects}
    assert set(made) == {"Rope Game Mesh", "Rope Game Mesh_LOD0", "Rope Game Mesh_LOD1"}
    assert made["Rope Game Mesh_LOD1"].data.materials.keys() == ["Rope Textured"]


@pytest.mark.parametrize(
    ("given", "message"),
    [({"lods": 0}, "lods"), ({"triangles": 100}, '"Cable.001": This cable takes')],
)
def test_a_refusal_leaves_nothing(given, message):
    cables = [hang("ROPE"), hang("TUBE", 1, hung="BULB")]
    before = stage.census()
    with pytest.raises(api.CatenaryError, match=message):
        api.game_meshes(cables, **given)
    assert (stage.census(), len(bpy.data.images)) == (before, 0)


@pytest.mark.parametrize("name", ["Power Cord", "Tied Bundle", "Plain"])
def test_a_kinked_cord_and_a_packed_bundle_keep_to_a_small_budget(name):
    api.apply_preset(cable := api.hang((0, 0, 0), (3, 0, 0)), name)
    api.update(cable, kinks=0.5)
    made, shown = api.game_mesh(cable, triangles=300), looks.points(cable)
    assert 150 < looks.triangles(made) <= 300
    points = looks.points(made)
    assert (*points.min(0), *points.max(0)) == approx((*shown.min(0), *shown.max(0)), abs=0.05)


def test_a_kinked_game_mesh_keeps_its_tolerance():
    cable = api.hang((0, 0, 0), (2, 0, 0), (3, 1, 0), kinks=1, radius=0.01, caps=False)
    made, line = api.game_mesh(cable, tolerance=0.002), np.vstack(api.centre_line(cable))
    bpy.context.view_layer.update()
    middles = stage.to_world(made, [face.center for face in made.data.polygons])
    assert np.abs(distance_to_polyline(middles, line) - 0.01).max() < 0.002


def test_a_light_bundle_shows_the_colors_of_its_outer_strands():
    api.apply_preset(cable := api.hang((0, 0, 0), (3, 0, 0)), "Tied Bundle")
    api.update(cable, palette_size=2, palette_1=(1, 0, 0), palette_2=(0, 0, 1))
    (material,) = api.game_mesh(cable, triangles=300).data.materials
    image = material.node_tree.nodes["Principled BSDF"].inputs[0].links[0].from_node.image
    red, green, blue, _ = np.reshape(image.pixels[:], (-1, 4)).T
    assert ((red > 0.5) & (blue < 0.1)).mean() > 0.25 < ((blue > 0.5) & (red < 0.1)).mean()
    assert 0 < (green > 0.5).mean() < 0.1, "the tie"


@pytest.mark.parametrize("style", ["ROPE", "CHAIN"])
def test_a_light_mesh_keeps_the_users_texture_at_its_size(tmp_path, style):
    cable = api.hang((0, 0, 0), (3, 0, 0), style=style, length=4)
    mine = cable.active_material = cable.active_material.copy()
    photo = mine.node_tree.nodes.new("ShaderNodeTexImage")
    photo.image = bpy.data.images.new("Photo", 4, 4)
    mine.node_tree.links.new(photo.outputs[0], mine.node_tree.nodes["Principled BSDF"].inputs[0])
    count = len(mine.node_tree.nodes)
    stage.select(made := api.game_mesh(cable, triangles=300))
    assert np.ptp(looks.uvs(made.data), axis=0) == approx((4, 1), rel=0.2)
    assert len(mine.node_tree.nodes) == count
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "mesh.glb"), use_selection=True)
    tree = gltf.File(tmp_path / "mesh.glb").tree
    assert any("Photo" in image["name"] for image in tree["images"])
    assert "normalTexture" in tree["materials"][0]


def test_gltf_shows_one_level_of_detail(tmp_path):
    levels = api.game_meshes(api.hang((0, 0, 0), (3, 0, 0)), triangles=800, lods=3)
    for chosen, expected in ((levels, 0), (levels[1:], 1)):
        stage.select(*chosen)
        bpy.ops.export_scene.gltf(filepath=str(tmp_path / "lods.glb"), use_selection=True)
        nodes = gltf.File(tmp_path / "lods.glb").tree["nodes"]
        assert [node["name"] for node in nodes if "mesh" in node] == [levels[expected].name]


@pytest.mark.filterwarnings("error")
def test_a_level_that_cannot_be_lighter_keeps_its_sag():
    api.apply_preset(cable := api.hang((0, 0, 3), (2, 0, 3)), "Power Cord")
    lowest = [looks.points(each)[:, 2].min() for each in api.game_meshes([cable], lods=3)]
    assert lowest == approx([looks.points(cable)[:, 2].min()] * 3, abs=0.05)
