"""UVs, attributes, game meshes, and the way through each exporter and back."""

import bpy
import bmesh
import gltf
import looks
import numpy as np
import pytest
import stage
from catenary import api
from catenary.scene.appearance import review
from oracle import Cable, distance_to_polyline
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
TRUE = Cable((0, 0, 0), (10, 0, 0), 12)


def hang(**settings):
    return api.hang(*stage.pair(), length=12, **settings)


def sway_data(mesh):
    """The second and the third UV map."""
    return [looks.values(layer.data, "uv", 2) for layer in mesh.uv_layers[1:3]]


def uv_areas(mesh):
    uv = looks.uvs(mesh).astype(float)
    corners = (uv[list(face.loop_indices)].T for face in mesh.polygons)
    return np.array([(u @ np.roll(v, -1) - v @ np.roll(u, -1)) / 2 for u, v in corners])


@pytest.mark.parametrize("look", ["TUBE", "PROFILE", "RIBBON", "ROPE"])
@pytest.mark.parametrize("unit", [1, 0.01])
def test_u_is_in_metres_on_short_and_long_spans(look, unit):
    bpy.context.scene.unit_settings.scale_length = unit
    starts, ends = [(0, 0, 0), (0, 1, 0)], [(2, 0, 0), (20, 1, 0)]
    cable = api.hang_spans(starts, ends, length_factor=0, caps=False, **looks.settings(look))
    mesh = stage.evaluated(cable).data
    x = looks.values(mesh.vertices, "co", 3)[
        looks.values(mesh.loops, "vertex_index").astype(int), 0
    ]
    assert looks.uvs(mesh)[:, 0] == approx(x * unit, abs=5e-3 * unit)
    areas = uv_areas(mesh)
    assert areas.min() > 0, "a face at the seam would run backwards"
    strands = 3 * 207.1 / 360  # So many degrees of each lie outside its neighbours.
    assert areas.sum() == approx(22 * unit * {"RIBBON": 2, "ROPE": strands}.get(look, 1), rel=1e-3)


@pytest.mark.parametrize("look", ["TUBE", "ROPE", "CHAIN", "COIL"])
def test_no_face_has_mirrored_or_empty_uvs(look):
    """One of the two spans runs against the other."""
    cable = api.hang_spans((0, 0, 0), [(2, 0, 0), (-2, 0, 0)], sides=5, **looks.settings(look))
    mesh = api.game_mesh(cable, tolerance=1e-3).data
    is_side = np.array([len(face.vertices) == 4 for face in mesh.polygons])
    assert uv_areas(mesh)[is_side].min() > 1e-5
    assert np.abs(uv_areas(mesh)).min() > 1e-5


@pytest.mark.parametrize(
    "part",
    [
        *({"hung": kind} for kind in ("BULB", "LEAF", "PENNANT")),
        *({"end_kind": kind} for kind in ("PLUG", "INSULATOR")),
        {"clips": True},
        {"bundle": "PACKED", "strands": 3, "ties": True},
    ],
)
def test_no_built_in_part_has_mirrored_uvs(part):
    cable = api.hang((0, 0, 0), (2, 0, 0), (4, 0, 0), caps=False, instances="KEEP", **part)
    areas = [uv_areas(mesh).min() for _, mesh in looks.meshes(cable)]
    assert len(areas) > 1
    assert min(areas) > 0


def test_separate_cables_have_their_own_phases_with_no_sway():
    first = hang()
    bpy.context.collection.objects.link(copy := first.copy())
    meshes = [api.game_mesh(cable).data for cable in (first, copy, hang(), hang())]
    assert len({looks.attribute(mesh, "catenary_phase")[0] for mesh in meshes}) == 4


@pytest.mark.parametrize("look", looks.ALL)
def test_attributes_for_shaders_and_their_uv_maps(look):
    starts, ends = [(0, 0, 0), (0, 5, 0)], [(4, 0, 0), (8, 5, 0)]
    cable = api.hang_spans(starts, ends, length_factor=0, **looks.settings(look))
    mesh = api.game_mesh(cable, tolerance=1e-3).data
    x, y, _ = looks.values(mesh.vertices, "co", 3).T
    share, within = x / np.where(y > 2, 8, 4), 0.31 if look == "CHAIN" else 0.06
    distance, weight, phase = (
        looks.attribute(mesh, f"catenary_{name}") for name in ("distance", "sway", "phase")
    )
    assert distance == approx(x, abs=within)
    assert weight == approx(4 * share * (1 - share), abs=within)
    assert look == "CHAIN" or weight[np.argmin(distance)] == 0
    assert np.ptp(phase[y > 2]) == np.ptp(phase[y < 2]) == 0 < np.ptp(phase) < 1
    corners, (sway, place) = looks.values(mesh.loops, "vertex_index").astype(int), sway_data(mesh)
    assert sway == approx(np.stack([weight, phase], axis=1)[corners], abs=1e-6)
    assert (place[:, 0], len(mesh.color_attributes)) == (approx(share[corners], abs=within), 0)


@pytest.mark.parametrize("tolerance", [0.05, 0.01, 0.001])
@pytest.mark.parametrize("output", ["MESH", "CURVE"])
def test_game_mesh_keeps_its_tolerance_and_the_live_cable(tolerance, output):
    cable = hang(radius=0.05, sides=32, caps=False, sway=0.5, output=output)
    cable.location, before = (1, 2, 3), stage.census()
    made = api.game_mesh(cable, tolerance=tolerance)
    assert not (made.modifiers or made.animation_data or made.keys() or made.data.keys())
    assert stage.census() == before | {
        "objects": [*before["objects"], made.name],
        "meshes": [*before["meshes"], made.name],
    }
    bpy.context.view_layer.update()
    middles = stage.to_world(made, [face.center for face in made.data.polygons])
    errors = np.abs(distance_to_polyline(middles, TRUE.dense()) - 0.05)
    assert tolerance / 5 < errors.max() <= tolerance
    assert api.measure(cable).length == approx(12)


@pytest.mark.parametrize(
    ("look", "budget"),
    [("TUBE", 150), ("RIBBON", 60), ("ROPE", 9000), ("CHAIN", 4000), ("COIL", 9000)],
)
def test_game_mesh_uses_its_budget(look, budget):
    cable = hang(**looks.settings(look))
    assert budget / 2 < looks.triangles(api.game_mesh(cable, triangles=budget)) <= budget
    before = stage.census()
    with pytest.raises(api.CatenaryError, match="triangles at the least"):
        api.game_mesh(cable, triangles=3)
    assert stage.census() == before


def test_a_coarse_game_mesh_has_as_many_hung_objects_and_poles():
    guide, thing = stage.guide([(0, 0, 0), (10, 0, 0)]), looks.box(material="Paint")
    cable = api.hang_along(guide, stage.pole(), length=12, hung_object=thing, hung_spacing=0.25)
    mesh = api.game_mesh(cable, tolerance=1).data
    used = [getattr(mesh.materials[face.material_index], "name", "") for face in mesh.polygons]
    assert (used.count("Paint"), used.count("")) == (3 * 47 * 6, 2)


@pytest.mark.parametrize(
    "limit",
    [{"tolerance": 0}, {"tolerance": np.nan}, {"triangles": 1.5}, {"tolerance": 1, "triangles": 9}],
)
def test_bad_limits(limit):
    with pytest.raises(api.CatenaryError, match=r"tolerance|triangles"):
        api.game_mesh(hang(), **limit)


def test_operator_takes_a_budget():
    stage.select(hang())
    bpy.ops.catenary.make_game_mesh(triangles=200)
    assert 100 < looks.triangles(bpy.context.object) <= 200


@pytest.mark.parametrize("look", looks.ALL)
@pytest.mark.parametrize("sides", [3, 8])
def test_the_panels_triangle_count_is_true(look, sides):
    guide, end = stage.guide([(0, 0, 0), (9, 0, 0), (13, 2, 1)]), looks.box()
    given = {"hung": "BULB", "end_piece": end, "sides": sides, **looks.settings(look)}
    cable = api.hang_along(guide, stage.pole(), **given)
    assert looks.triangles(cable) == review.triangles(cable, bpy.context.view_layer.depsgraph)


def through(kind, thing, folder):
    """Export one object, and return the meshes that come back, one for each object."""
    path = str(folder / f"cable.{kind}")
    stage.select(thing)
    export, load = {
        "glb": (
            lambda: bpy.ops.export_scene.gltf(filepath=path, use_selection=True),
            bpy.ops.import_scene.gltf,
        ),
        "fbx": (
            lambda: bpy.ops.export_scene.fbx(filepath=path, use_selection=True),
            bpy.ops.import_scene.fbx,
        ),
        "obj": (
            lambda: bpy.ops.wm.obj_export(filepath=path, export_selected_objects=True),
            bpy.ops.wm.obj_import,
        ),
        "usdc": (
            lambda: bpy.ops.wm.usd_export(filepath=path, selected_objects_only=True),
            bpy.ops.wm.usd_import,
        ),
    }[kind]
    before = stage.census()
    export()
    assert stage.census() == before
    bpy.ops.wm.read_homefile(use_empty=True)
    load(filepath=path)
    return [each for each in bpy.data.objects if each.type == "MESH" and each.data.polygons]


def uv_range(meshes):
    uv = np.concatenate([looks.uvs(mesh) for mesh in meshes if mesh.polygons])
    return np.array([uv.min(axis=0), uv.max(axis=0)])


@pytest.mark.parametrize("look", [*looks.ALL, "BULBS"])
def test_live_cable_through_gltf(look, tmp_path):
    given = {"hung": "BULB"} if look == "BULBS" else looks.settings(look)
    cable = api.hang(*stage.pair((3, 0, 1)), **given)
    triangles, points = looks.triangles(cable), looks.points(cable)
    uv = [uv_range([mesh]) for _, mesh in looks.meshes(cable) if mesh.polygons]
    back = through("glb", cable, tmp_path)
    assert sum(map(looks.triangles, back)) == triangles
    assert uv_range(each.data for each in back)[1] == approx(np.max(uv, axis=0)[1], abs=1e-4)
    assert np.concatenate([*map(looks.points, back)]).min(axis=0) == approx(
        points.min(axis=0), abs=1e-4
    )


@pytest.mark.parametrize("make", [lambda cable: api.bake(cable, 1, 2), api.to_cloth])
def test_what_wears_a_cables_style_goes_through_gltf_too(make, tmp_path):
    wearer = make(hang(style="CHAIN", hung="BULB"))
    triangles = looks.triangles(wearer)
    assert sum(map(looks.triangles, through("glb", wearer, tmp_path))) == triangles > 10_000


@pytest.mark.parametrize("kind", ["glb", "fbx", "obj", "usdc"])
@pytest.mark.parametrize("look", looks.ALL)
def test_game_mesh_through_each_format(kind, look, tmp_path):
    made = api.game_mesh(api.hang(*stage.pair((3, 0, 1)), sway_phase=0.4, **looks.settings(look)))
    triangles, uv = looks.triangles(made), uv_range([made.data])
    maps = [np.unique(each, axis=0) for each in sway_data(made.data)]
    (back,) = through(kind, made, tmp_path)
    if kind == "usdc":  # It has names for them, and no order.
        for name in ("catenary_sway_uv", "catenary_place_uv"):
            uvs = looks.values(back.data.uv_layers[name].data, "uv", 2)
            back.data.uv_layers.remove(back.data.uv_layers[name])
            back.data.uv_layers.new(name=name).data.foreach_set("uv", uvs.reshape(-1))
    assert looks.triangles(back) == triangles
    assert uv_range([back.data]) == approx(uv, abs=1e-4)
    assert not back.data.color_attributes
    if kind != "obj":  # It has one UV map.
        for own, before in zip(sway_data(back.data), maps, strict=True):
            assert (*own.min(axis=0), *own.max(axis=0)) == approx(
                (*before.min(0), *before.max(0)), abs=1e-5
            )
        assert sway_data(back.data)[0][:, 1] == approx(0.4, abs=1e-5)


@pytest.mark.parametrize("make", [api.game_mesh, lambda cable: cable])
@pytest.mark.parametrize("given", [{}, {"style": "CHAIN"}, {"hung": "BULB"}])
@pytest.mark.parametrize("instances", ["AUTO", "KEEP"])
def test_gltf_holds_the_sway_data_for_the_godot_shader(tmp_path, make, given, instances):
    cable = hang(sway_phase=0.4, vertex_colour=True, instances=instances, **given)
    through("glb", make(cable), tmp_path)
    file = gltf.File(tmp_path / "cable.glb")
    (weight, phase), (place, _) = (file.attribute(f"TEXCOORD_{n}").T for n in (1, 2))
    assert weight == approx(4 * place * (1 - place), abs=1e-3)
    assert np.ptp(weight) == approx(1, abs=0.05)
    assert phase == approx(1 - 0.4, abs=1e-5)  # V is flipped.
    assert not any("COLOR_0" in each["attributes"] for each in file.tree["meshes"][0]["primitives"])


def test_a_very_long_line_has_uvs():
    starts = np.arange(2000)[:, None] * (0, 1, 0)
    cable = api.hang_spans(starts, starts + np.array((5, 0, 0)), segments=2, sides=3)
    assert "UVMap" in stage.evaluated(cable).data.uv_layers


@pytest.mark.parametrize("setting", ["hung_object", "custom_mesh", "link", "end_piece"])
def test_a_mirrored_part_with_its_own_uv_name_comes_out_whole(setting):
    part = looks.box(material="Paint")
    part.scale.x, part.data.uv_layers[0].name = -1, "map1"
    mesh = api.game_mesh(hang(radius=0.001, **{setting: part})).data
    assert mesh.uv_layers.keys()[1:] == ["catenary_sway_uv", "catenary_place_uv"]
    assert np.abs(uv_areas(mesh))[[len(f.vertices) == 4 for f in mesh.polygons]].min() > 0
    shape = bmesh.new()
    shape.from_mesh(mesh)
    assert shape.calc_volume(signed=True) > 0.005
