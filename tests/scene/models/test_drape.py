"""Cables that collide: which way they go, what they rest on, and what is refused."""

import bpy
import looks
import numpy as np
import pytest
import rooms
import shares
import stage
from catenary import api
from catenary.solver import CatenaryError
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
ENDS = (-2, 0, 0.5), (2, 0, 0.5)


def drape(*ends, **settings):
    return api.hang(*ends or ENDS, collide="SCENE", **settings)


@pytest.mark.once
@pytest.mark.parametrize("batch", shares.first(1, range(10)))
@pytest.mark.parametrize(("scale", "origin"), [(1, 0), (1000, 0), (1, 10_000)])
def test_seeded_rooms(scene, scale, origin, batch):
    """A hundred rooms each: in metres, in millimetres, and 10 km from the origin. All settle."""
    for seed in range(first := 100 * (scale > 1) + 200 * (origin > 0) + 10 * batch, first + 10):
        bpy.data.batch_remove(bpy.data.objects[:] + bpy.data.meshes[:])
        scene.unit_settings.scale_length = 1 / scale
        meshes, ends, settings = rooms.room(seed)
        for name, (points, faces) in meshes.items():
            rooms.put(name, (points * scale, faces)).location = origin, -origin, 0
        sizes = {name: settings[name] * scale for name in ("radius", "bending_length")}
        cable = drape(*ends * scale + (origin, -origin, 0), **settings | sizes)
        rooms.assert_clear(cable)
        line = (stage.line(cable) - (origin, -origin, 0)) / scale
        assert (abs(line - (0, 0, 1.5)) <= rooms.SIZE / 2 + 1e-3).all(), seed
        cable.catenary.mode = "LENGTH"
        assert rooms.length(line) * scale == approx(cable.catenary.length, rel=1e-3), seed


def test_the_factor_counts_from_the_taut_route():
    rooms.floor(), rooms.crate()
    line = stage.line(cable := drape(length_factor=0.1, radius=0.002))
    assert rooms.length(line) == approx(1.1 * (2 * np.hypot(1.5, 0.5) + 1), rel=2e-3)
    assert line[len(line) // 2, 2] == approx(1.002, abs=1e-3)
    rooms.assert_clear(cable)


@pytest.mark.parametrize("factor", [0, 0.001])
def test_a_taut_cable_is_never_too_short(factor):
    rooms.floor(), rooms.crate()
    rooms.assert_clear(cable := drape(length_factor=factor))
    assert api.measure(cable).length == approx(2 * np.hypot(1.5, 0.52) + 1.02, rel=0.01)


def test_it_climbs_neither_a_table_nor_a_ceiling():
    rooms.put("Room", rooms.box((0, 0, 1.5), (6, 5, 3)))
    rooms.put("Desk", rooms.desk((0, 0, 0)))
    line = stage.line(drape(length_factor=0.2))
    assert line[:, 2].max() == approx(0.5)
    assert line[:, 2].min() == approx(0.02, abs=2e-3)


def test_it_goes_round_a_pillar_that_it_cannot_go_over():
    rooms.put("Room", rooms.box((0, 0, 1.5), (6, 5, 3)))
    rooms.put("Pillar", rooms.pipe((0, 0.1, 1.5), 0.3, 3, upright=True))
    rooms.assert_clear(cable := drape())
    assert stage.line(cable)[:, 1].min() < -0.21


@pytest.mark.parametrize(
    ("width", "has_roof", "aside"), [(0.1, False, 0), (0.1, False, 0.03), (1.2, True, 0)]
)
def test_it_goes_round_a_post_and_never_over_a_roof(width, has_roof, aside):
    rooms.floor(), rooms.crate((0, aside, 1.25), (width, width, 2.5))
    if has_roof:
        rooms.crate((0, 0, 2.55), (8, 8, 0.1))
    rooms.assert_clear(cable := drape())
    assert stage.line(cable)[:, 2].max() == approx(0.5)
    taut = 2 * np.hypot(2 - width / 2, width / 2) + width
    assert api.measure(cable).length == approx(1.05 * taut, rel=0.01)


@pytest.mark.parametrize("aside", [0, 0.5])
@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.slow
@pytest.mark.once
def test_a_cord_from_above_makes_a_heap(aside, way):
    rooms.floor()
    for seed in range(6):
        cable = drape(*[(0, 0, 2), (aside, 0, 0.02)][::way], length=4, seed=seed)
        rooms.assert_clear(cable)
        assert np.mean(stage.line(cable)[:, 2] < 0.15) > 0.45
        bpy.data.objects.remove(cable)


def test_a_loop_hangs_from_one_point():
    lowest = stage.line(drape((0, 0, 1), (0, 0, 1), length=3, radius=0.005))[:, 2].min()
    assert lowest == approx(-0.5, abs=0.05)


def test_a_charger_goes_from_under_a_desk_to_its_top():
    rooms.floor(), rooms.put("Desk", rooms.desk((0, 0, 0)))
    cable = drape((0.1, 0.1, 0), (0, -0.1, 0.75), radius=0.002, length_factor=0.4)
    rooms.assert_clear(cable)
    assert stage.line(cable)[-5, 2] == approx(0.752, abs=1e-3)


@pytest.mark.parametrize("depth", [0, 0.005, 0.04])
@pytest.mark.parametrize("ground", ["slab", "sheet", "flipped", "mirrored", "room"])
def test_two_clicks_on_the_ground_lay_it_on_top(ground, depth):
    square = np.array([(-5, -5, 0), (5, -5, 0), (5, 5, 0), (-5, 5, 0)], float)
    if ground == "room":
        rooms.put("Room", rooms.box((0, 0, 1.5), (8, 8, 3))), rooms.crate((0, 3, 0.5))
    elif ground == "sheet" or ground == "flipped":
        rooms.put("Ground", (square, rooms.split([range(4)[:: -1 if ground == "flipped" else 1]])))
    else:
        rooms.floor().scale.x = -1 if ground == "mirrored" else 1
    line = stage.line(drape((-2, 0, -depth), (2, 0, -depth), length_factor=0.2))
    assert line[[0, -1], 2] == approx(-depth)
    assert line[6:-6, 2] == approx(0.02, abs=3e-3)


def test_anchors_on_a_ceiling_hang_below_it():
    rooms.floor(), rooms.crate((0, 0, 3.1), (9, 9, 0.2))
    assert stage.line(drape((-2, 0, 3), (2, 0, 3)))[:, 2].min() == approx(2.42, abs=0.02)


def test_it_lies_along_a_sloped_floor():
    rooms.floor(100).rotation_euler.y = -0.2
    ends = [(x, 0, x * np.tan(0.2) + 1) for x in (-30, 30)]
    line = stage.line(drape(*ends, length=63))
    assert (line @ (-np.sin(0.2), 0, np.cos(0.2)))[10:-10].max() < 0.03


def test_slack_is_seeded_and_keeps_out_of_walls():
    rooms.put("Corridor", rooms.box((0, 0, 1.5), (9, 0.9, 3)))
    found = []
    for seed in (0, 1, 0):
        cable = drape((-4, 0.3, 0.5), (4, 0.3, 0.5), length_factor=0.5, seed=seed)
        rooms.assert_clear(cable)
        found.append(stage.line(cable))
        bpy.data.objects.remove(cable)
    assert np.array_equal(found[0], found[2])
    assert abs(found[0] - found[1]).max() > 0.2
    assert found[0][15:-15, 2].max() < 0.15


def test_much_slack_makes_loops_that_lie_on_themselves():
    rooms.floor()
    loops = 0
    for seed in range(4):
        line = stage.line(cable := drape(length=11, segments=200, radius=0.01, seed=seed))
        loops += stage.crossings(np.stack((line[:-1], line[1:]), axis=1) * 100)
        ways = np.diff(line, axis=0)
        ways /= np.linalg.norm(ways, axis=1, keepdims=True)
        assert (ways[1:] * ways[:-1]).sum(axis=1).min() > 0.26, "A kink of 75°"
        for cut in range(10, 190, 10):
            assert rooms.apart(line[: cut - 3], line[cut + 3 :]) > 0.019
        bpy.data.objects.remove(cable)
    assert loops >= 3


@pytest.mark.parametrize("kind", ["modifier", "collection", "vertices", "curve", "flat", "soup"])
def test_obstacles_count_as_they_are_shown(scene, kind):
    rooms.floor()
    crate = rooms.crate((0, 3, 0.5))
    if kind == "modifier":
        crate.modifiers.new("Array", "ARRAY").relative_offset_displace = 0, -3, 0
    elif kind == "collection":
        (kit := bpy.data.collections.new("Kit")).objects.link(crate)
        scene.collection.objects.unlink(crate)
        holder = stage.add("Holder", location=(0, 3, 0))
        holder.instance_type, holder.instance_collection, holder.scale.y = "COLLECTION", kit, -1
    elif kind == "vertices":
        crate.parent = stage.mesh("Spots", [(0, -3, 0), (9, 9, 0)])
        crate.parent.instance_type = "VERTS"
    elif kind == "curve":
        bpy.ops.curve.primitive_nurbs_path_add(location=(0, 0, 0.6), rotation=(0, 0, np.pi / 2))
        bpy.context.object.data.bevel_depth = 0.4
    elif kind == "flat":
        crate.location.y, crate.scale.x = 0, 0
    else:
        points, faces = rooms.box((0, 0, 0.5), (1, 1, 1))
        faces = np.vstack((faces, faces[:, ::-1], [(0, 0, 1), (2, 2, 2)]))
        rooms.put("Soup", (points[faces].reshape(-1, 3), np.arange(faces.size).reshape(-1, 3)))
    before = stage.census()["objects"], [obj.modifiers.keys() for obj in bpy.data.objects]
    rooms.assert_clear(cable := drape(length_factor=0.2, name="zz"))
    assert stage.line(cable)[:, 2].max() == approx(1.03, abs=0.04)
    others = bpy.data.objects[:-1]
    assert ([obj.name for obj in others], [obj.modifiers.keys() for obj in others]) == before


def test_a_collection_counts_alone_and_when_it_is_hidden():
    rooms.crate((1, 0, 0.8), (0.2, 1, 1.6))
    (proxies := stage.collection("Proxies")).objects.link(crate := rooms.crate((-1, 3, 0.5)))
    bpy.context.scene.collection.objects.unlink(crate)
    crate.modifiers.new("Array", "ARRAY").relative_offset_displace = 0, -3, 0
    proxies.hide_viewport = proxies.hide_render = True
    cable = api.hang(*ENDS, collide_collection=proxies)
    assert stage.line(cable)[:, 2].max() == approx(1.03, abs=0.03)
    crate.location.z = 0.7
    assert stage.line(cable)[:, 2].max() == approx(1.23, abs=0.03)
    cable.catenary.collide_collection = None
    assert api.message(cable) == "Pick a collection to collide with"


@pytest.mark.parametrize(
    "look", [{"style": "ROPE"}, {"style": "CHAIN"}, {"style": "COIL", "coil_radius": 0.15}]
)
def test_each_style_rests_on_its_outer_radius(look):
    rooms.floor()
    assert looks.points(drape(length_factor=0.3, **look))[:, 2].min() == approx(0, abs=0.012)


def test_a_curve_is_drawn_along_the_same_line():
    rooms.floor(), rooms.crate()
    cable = drape(length_factor=0.5, output="CURVE")
    line = stage.line(cable)
    assert stage.surface(cable)[:, 2].min() == approx(0, abs=0.002)
    stage.select(cable)
    bpy.ops.catenary.convert(output="MESH")
    assert stage.line(cable) == approx(line, abs=1e-6)


def test_a_hose_leaves_its_socket_and_a_cut_end_dangles():
    rooms.floor(), rooms.crate()
    socket = api.Anchor((-2, 0, 1.5), direction=(0, 1, 0))
    line = stage.line(hose := drape(socket, (2, 0, 0.5), length_factor=0.5, bending_length=0.5))
    steps = np.diff(line[[0, 2, 3]], axis=0)  # Its first two segments are one in the solver.
    a, b = np.linalg.norm(steps, axis=1)
    first, second = steps / ((a,), (b,))
    assert first + (first - second) * a / (a + b) == approx((0, 1, 0), abs=0.05)
    rooms.assert_clear(hose)
    bpy.data.objects.remove(hose)
    cut = drape((0, -0.3, 1), (0, -2, 1.1), length=0.9, free_end=True)
    assert stage.line(cut)[-1] == approx((0, -0.53, 0.33), abs=0.05)


def test_a_stiff_cable_has_no_corner_at_a_clip():
    rooms.floor()
    first, second = stage.span_lines(
        drape((-2, 0, 0.2), (0, 0, 1), (2, 1, 0.2), bending_length=0.5)
    )
    before, after = first[-1] - first[-2], second[1] - second[0]
    assert before @ after > 0.99 * np.linalg.norm(before) * np.linalg.norm(after)


def test_later_cables_lie_on_earlier_ones():
    rooms.floor()
    turns = np.arange(6) * 0.5
    ends = 2 * np.stack((np.cos(turns), np.sin(turns), 0 * turns), axis=1)
    found = [stage.line(drape(end, -end, length_factor=0.01)) for end in ends]
    for number, line in enumerate(found):
        assert all(rooms.apart(line, other) > 0.038 for other in found[:number])
    assert found[0][:, 2].max() < 0.025
    assert found[-1][:, 2].max() > 0.058


def test_the_strands_of_a_bundle_pile_up_outside_the_wall():
    rooms.put("Room", rooms.box((0, 0, 1.5), (4, 5, 3))), rooms.crate(size=(0.5, 1, 1))
    cable = drape(strands=7, length_factor=0.3, radius=0.012, radius_variation=0)
    rooms.assert_clear(cable)
    found = stage.span_lines(cable)[:, 8:-8]
    assert abs(found[..., 0]).max() < 2
    for number, line in enumerate(found):
        assert all(rooms.apart(line, other) > 0.0228 for other in found[:number])


@pytest.mark.once
@pytest.mark.slow
def test_the_strands_of_a_heap_overlap_by_less_than_a_tenth_of_a_radius():
    rooms.floor(), rooms.crate()
    cable = drape(strands=24, length_factor=0.3, radius=0.008, radius_variation=0)
    rooms.assert_clear(cable)
    found = stage.span_lines(cable)[:, 6:-6]
    assert rooms.least_apart(found) > 1.9 * 0.008


@pytest.mark.parametrize("settings", [{"collide": "SCENE"}, {"floor_height": 0}])
def test_a_net_rests_on_a_level_floor(settings):
    rooms.floor()
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=8, y_subdivisions=8, size=4, location=(0, 0, 1))
    cable = api.hang_net(bpy.context.object, [0, 8, 72, 80], length_factor=0.3, **settings)
    found = stage.span_lines(cable)
    assert api.message(cable) == ""
    assert found[..., 2].min() == approx(0.02, abs=3e-4 if "collide" in settings else 1e-4)
    assert api.measure(cable).length == approx(0.65, rel=1e-3)
    assert (found[:, 0, 2] < 0.021).mean() > 0.15


@pytest.mark.parametrize(
    ("ends", "settings", "cause"),
    [
        (((0, 0, 0.5), (2, 0, 0.5)), {}, 'has an anchor inside "Crate"'),
        (ENDS, {"length": 4.05}, "too short for its route, which takes 4.1"),
        (((2, 0, 1), (2, 0, 1)), {}, "has no length"),
        (((2, 0, 1), (2, 1, -1)), {}, 'finds no way past "Floor"'),
        (ENDS, {"segments": 3000}, "8 to 2,000 segments"),
        (ENDS, {"strands": 1000, "segments": 200}, "100,000 segments in all"),
    ],
)
def test_what_cannot_settle_is_refused_by_its_cause(ends, settings, cause):
    rooms.floor(), rooms.crate()
    before = stage.census()
    with pytest.raises(CatenaryError, match=cause):
        drape(*ends, **settings)
    assert stage.census() == before


def test_the_scenes_own_collection_is_refused(scene):
    with pytest.raises(CatenaryError, match="scene's own collection"):
        api.hang(*ENDS, collide_collection=scene.collection)


def test_it_goes_round_a_rack():
    rooms.floor(), rooms.crate((0, 0, 1), (0.6, 1, 2))
    cable = drape((-7, 0, 0.01), (7, 0, 0.01), radius=0.005)
    assert stage.line(cable)[:, 2].max() < 0.02
    assert api.measure(cable).length == approx(1.05 * (2 * np.hypot(6.7, 0.5) + 0.6), rel=2e-3)


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize(
    "ends", [((-3, 0, 1.5), (3, 0, 1.5)), ((-3, 0, 1), (0, 2.5, 2)), ((-3, 0, 0), (3, 0, 0))]
)
def test_it_stays_in_an_empty_room_whichever_way_the_normals_point(way, ends):
    points, faces = rooms.box((0, 0, 1.5), (6, 5, 3))
    rooms.put("Room", (points, faces[:, ::way]))
    line = stage.line(drape(*ends))
    assert (abs(line[1:-1] - (0, 0, 1.5)) < (3, 2.5, 1.5)).all()


def test_but_it_goes_over_the_default_cube():
    bpy.ops.mesh.primitive_cube_add()
    assert stage.line(drape((-1, 0, 0.5), (1, 0, 0.5)))[:, 2].max() > 1


@pytest.mark.parametrize("origin", [0, -0.004], ids=["middle", "base"])
def test_it_ends_at_the_surface_of_a_mesh_that_holds_it(origin):
    rooms.floor(), rooms.put("Desk", rooms.desk((0, 0, 0)))
    phone = rooms.put("Phone", rooms.box((0, 0, -origin), (0.15, 0.07, 0.008)))
    phone.location = 0, 0, 0.754 + origin
    cable = drape(phone, stage.add("Socket", location=(2, 0, 0.1)), radius=0.002)
    for x in (0, 0.1):
        phone.location.x = x
        assert stage.line(cable)[0] == approx((x + 0.075, 0, 0.753), abs=0.0011)
        rooms.assert_clear(cable)


@pytest.mark.parametrize("kind", ["built in", "object", "collection"])
def test_the_poles_of_a_guide_are_obstacles(scene, kind):
    pole = "WOODEN"
    if kind != "built in":
        pole = rooms.put("Mast", rooms.box((0, 0, 4), (0.3, 0.3, 8)))
        stage.add("Dock", location=(0, 0, 8), parent=pole)
        pole.location, pole.rotation_euler.z = (0, 50, 0), 0.4
    if kind == "collection":
        pole.location.y, (kit := stage.collection("Kit")).instance_offset.y = 40, 40
        for part in (pole, *pole.children):
            kit.objects.link(part)
        pole = kit
    guide = stage.guide([(0, 0, 0), (20, 0, 0), (40, 10, 0)])
    poles = api.hang_along(guide, pole)
    cable = drape((20, -3, 3), (20, 3, 3), length_factor=0)
    shown = stage.evaluated(poles).data
    corners = stage.surface(poles)[[each.vertices[:] for each in shown.loop_triangles]]
    assert not rooms.crosses(stage.line(cable), corners)
    assert rooms.clearance(stage.line(cable), corners, 0.01) == approx(0.02, abs=0.004)
    guide.data.vertices[1].co.x = 23
    assert abs(stage.line(cable)[:, 0] - 20).max() < 0.2


def test_a_cable_on_a_guides_pole_follows_that_pole():
    guide = stage.guide([(0, 0, 0), (20, 0, 0), (40, 0, 0)])
    poles = api.hang_along(guide, "WOODEN")
    cable = api.hang(api.Anchor(poles, pole=1, offset=(0, 0.2, 4)), (20, 6, 1))
    assert stage.line(cable)[0] == approx((20, 0.2, 4), abs=1e-5)
    poles.catenary.max_span = 7
    guide.data.vertices[1].co.x = 22
    assert stage.line(cable)[0] == approx((22, 0.2, 4), abs=1e-5)
    guide.rotation_euler.z = np.pi / 2
    assert stage.line(cable)[0] == approx((-0.2, 22, 4), abs=1e-5)
    cable.catenary.anchors[0].pole = 99
    assert "has no pole 99" in api.message(cable)


@pytest.mark.parametrize("count", [6, pytest.param(20, marks=[pytest.mark.slow, pytest.mark.once])])
def test_patch_cords_on_one_face_hang(count):
    rack, chance = rooms.crate((0, 0.3, 1), (0.6, 0.6, 2)), np.random.RandomState(1)
    cords, ends = [], []
    for start, end in enumerate(chance.permutation(count)):
        ends.append(((-0.2 + 0.021 * start, 0, 1.5), (-0.2 + 0.021 * end, 0, 1.3 - start % 3 / 20)))
        ports = (api.Anchor(rack, offset=np.subtract(each, rack.location)) for each in ends[-1])
        cords.append(drape(*ports, radius=0.003, length_factor=0.6))
    lines = [stage.line(each) for each in cords]
    for line, pair in zip(lines, ends, strict=True):
        alone = api.measure(api.hang(*pair, length_factor=0.6)).lowest_point[0, 2]
        assert line[:, 2].max() < 1.503
        assert line[:, 2].min() == approx(alone, abs=0.025)
    assert rooms.least_apart([each[8:-8] for each in lines]) > 0.0055


def test_the_hidden_model_of_a_pole_is_no_obstacle():
    api.hang_along(stage.guide([(10, 0, 0), (30, 0, 0)]), "WOODEN")
    assert abs(stage.line(drape((-2, 0, 3), (2, 0, 3)))[:, 1]).max() < 0.01
