"""What a look does where its cable touches things, or is held by a socket."""

import math

import bpy
import closeups
import looks
import numpy as np
import pytest
import rooms
import stage
from catenary import api
from mathutils import Euler, Matrix

pytestmark = pytest.mark.usefixtures("scene")
on_both_floors = pytest.mark.parametrize("is_floor", [True, False], ids=["floor", "collide"])
TOUCHING = 0.0005


def pieces(cable):
    """The world points of each link or hung object."""
    cable.catenary.instances = "KEEP"
    graph, found = bpy.context.evaluated_depsgraph_get(), []
    for each in graph.object_instances:
        if each.is_instance and each.parent.original == cable:
            matrix = np.array(each.matrix_world)
            points = looks.values(each.object.data.vertices, "co", 3)
            found.append(points @ matrix[:3, :3].T + matrix[:3, 3])
    return found


def widths(cable):
    """The way across a flat ribbon at each of its points."""
    return np.diff(looks.points(cable).reshape(-1, 2, 3), axis=1)[:, 0]


def twist(cable):
    """How far a ribbon that runs along X has turned at each point, in degrees."""
    across = widths(cable)
    angles = np.unwrap(np.arctan2(across[:, 2], across[:, 1]))
    return np.degrees(angles - angles[0])


@on_both_floors
@pytest.mark.parametrize("roll", [0, 0.6])
def test_every_link_on_a_floor_touches_it(is_floor, roll):
    links = pieces(closeups.chain(is_floor, roll=roll))
    lows = np.array([link[:, 2].min() for link in links if abs(link[:, 0]).max() < 0.4])
    assert len(lows) >= 8
    assert abs(lows).max() < TOUCHING
    assert min(link[:, 2].min() for link in links) > -TOUCHING


def test_a_chain_in_open_air_does_not_lean():
    rooms.floor()
    first = pieces(api.hang((0, 0, 3), (2, 0, 3), style="CHAIN", radius=0.01, collide="SCENE"))[0]
    assert np.ptp(first[:, 1]) == pytest.approx(0.066, abs=1e-3)


@on_both_floors
@pytest.mark.parametrize("make", [closeups.bunting, closeups.festoon])
def test_hung_objects_lie_on_the_ground(make, is_floor):
    hung = pieces(make(is_floor))
    lows, places = np.array([(each[:, 2].min(), abs(each[:, 0].mean())) for each in hung]).T
    assert lows.min() > -TOUCHING
    assert (places < 1.2).sum() >= 5
    assert lows[places < 1.2].max() < TOUCHING
    assert lows.max() > 0.05


def test_a_box_lies_on_its_side():
    box = looks.box(size=(0.1, 0.06, 0.2))
    box.data.transform(Matrix.Translation((0, 0, -0.1)))
    middle = pieces(closeups.bunting(hung="OBJECT", hung_object=box, hung_count=3))[1]
    assert (middle[:, 2].min(), middle[:, 2].max()) == pytest.approx((0, 0.06), abs=1e-3)


def test_bulbs_keep_out_of_a_wall():
    rooms.put("Wall", rooms.box((0, 0.06, 1), (4, 0.1, 2)))
    cable = api.hang((-1, 0, 1.5), (1, 0, 1.5), hung="BULB", radius=0.008, collide="SCENE")
    assert max(each[:, 1].max() for each in pieces(cable)) == pytest.approx(0.01, abs=TOUCHING)


@pytest.mark.parametrize("frame", [1, 3], ids=["edited", "played"])
def test_pennants_notice_a_crate_that_the_cable_does_not_touch(frame):
    crate = rooms.crate((0, 5, 0.4), (1, 1, 0.8))
    cable = api.hang(
        (-2, 0, 1.2), (2, 0, 1.2), sag=0.25, hung="PENNANT", radius=0.004, collide="SCENE"
    )
    if frame == 1:
        bpy.context.view_layer.update()
        crate.location.y = 0
    else:
        stage.key(crate, "location", {3: (0, 0, 0.4), 1: (0, 5, 0.4)})
        bpy.context.scene.frame_set(3)
    points = looks.points(cable)
    assert points[abs(points[:, 0]) < 0.35, 2].min() == pytest.approx(0.8, abs=TOUCHING)


@pytest.mark.parametrize("aside", [0, 0.3])
def test_a_ribbon_bends_round_the_edge_of_a_desk(aside):
    cable = closeups.ribbon(aside)
    assert closeups.depth_in_scene(cable) < 1e-4
    points = looks.points(cable)
    on_top = points[(points[:, 0] > -0.06) & (points[:, 0] < -0.005), 2]
    assert on_top.max() - closeups.TOP < 0.003


def test_a_ribbon_lies_flat_on_a_slope_that_it_crosses():
    slope = rooms.crate((0, 0, 0), (4, 4, 0.2))
    slope.rotation_euler.x = 0.3
    normal = np.array((0, -math.sin(0.3), math.cos(0.3)))
    ends = (np.array((x, 0, 0)) + 0.2 * normal for x in (-1, 1))
    cable = api.hang(*ends, length=2.1, style="RIBBON", ribbon_shape="FLAT", collide="SCENE")
    points = looks.points(cable)
    heights = points @ normal - 0.1
    assert heights.min() > 0
    assert heights[abs(points[:, 0]) < 0.5].max() < 0.002


@on_both_floors
@pytest.mark.parametrize("look", ["TUBE", "ROPE", "CORRUGATED", "COIL", "PROFILE", "CUSTOM"])
def test_no_style_sinks_into_a_floor(look, is_floor):
    given = {"style": "TUBE"} | looks.settings(look) | {"radius": 0.01 if look == "COIL" else 0.03}
    if look == "CUSTOM":
        given = {"style": "CUSTOM", "custom_mesh": looks.box(size=(0.03, 0.02, 0.02))}
    low = looks.points(closeups.on_a_floor(is_floor=is_floor, **given))[:, 2].min()
    assert -TOUCHING < low < 0.002


@pytest.mark.parametrize("style", ["TUBE", "ROPE", "CHAIN", "COIL", "CORRUGATED"])
def test_no_style_cuts_into_an_edge(style):
    cable = closeups.over_the_edge(0.2, style=style, radius=0.005)
    assert closeups.depth_in_scene(cable, step=0.004) < TOUCHING


def test_a_ribbon_turns_with_its_socket():
    cable, end = closeups.between_sockets()
    assert abs(twist(cable)).max() < 0.1
    end.rotation_euler.x = math.radians(90)
    along = looks.points(cable)[::2, 0]
    assert twist(cable) == pytest.approx(np.interp(along, (-0.25, 0.25), (0, 90)), abs=6)
    assert twist(cable)[-1] == pytest.approx(90, abs=0.5)


def test_a_plug_turns_with_its_socket():
    cable, end = closeups.between_sockets(
        style="TUBE", radius=0.003, end_kind="PLUG", end_sides="END"
    )
    end.rotation_euler.x = math.radians(90)
    (plug,) = pieces(cable)
    pins = plug[plug[:, 0] > 0.255]
    assert np.ptp(pins[:, 2]) > 4 * np.ptp(pins[:, 1])


@pytest.mark.parametrize("heading", [0, 1.6])
def test_upward_sockets_start_level_and_turn_from_there(heading):
    way = np.array((math.cos(heading), math.sin(heading), 0))
    a, b = stage.empties((0, 0, 0), way)
    ends = (api.Anchor(each, direction=(0, 0, 1)) for each in (a, b))
    cable = api.hang(*ends, length=1.6, bending_length=1, style="RIBBON", ribbon_shape="FLAT")
    assert abs(widths(cable) @ way).max() < 0.002
    b.rotation_euler.z = math.radians(90)
    assert abs(widths(cable)[-1] @ way) == pytest.approx(0.04, abs=1e-3)


@pytest.mark.parametrize("more", [{}, {"inertia": True}, {"collide": "SCENE"}], ids=str)
def test_keyed_twist_goes_past_a_full_turn(scene, more):
    cable, end = closeups.between_sockets(**more)
    stage.key(end, "rotation_euler", {17: (math.radians(500), 0, 0), 1: (0, 0, 0)})
    for frame in (17, 9, 17):
        scene.frame_set(frame)
        assert twist(cable)[-1] == pytest.approx(math.degrees(end.rotation_euler.x), abs=1)
    baked = api.bake(cable, 1, 17)
    for frame in (17, 9):
        scene.frame_set(frame)
        assert abs(looks.points(baked) - looks.points(cable)).max() < 1e-4


def wire_length(cable):
    rings = looks.points(cable).reshape(-1, 6, 3).mean(axis=1)
    return rooms.length(rings), np.ptp(looks.points(cable)[:, 1])


def test_a_phone_cord_keeps_its_wire():
    cable, end = closeups.phone_cord()
    wire, width = wire_length(cable)
    assert width == pytest.approx(0.018, abs=1e-3)
    for reach in (1.5, 2.5):
        end.location.x = reach
        now, narrower = wire_length(cable)
        assert now == pytest.approx(wire, rel=0.02)
        assert narrower < width
        width = narrower
    end.location.x = 5
    assert wire_length(cable)[1] == pytest.approx(0.004, abs=6e-4)
    cable.catenary.coil_turns = 0
    assert wire_length(cable)[1] == pytest.approx(0.018, abs=1e-3)


def sharpest(line):
    ways = np.diff(line, axis=0)
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    return np.degrees(np.arccos((ways[1:] * ways[:-1]).sum(axis=1).clip(-1, 1)))


def test_a_laid_coil_is_smooth_and_its_turns_stay_apart():
    cable = closeups.laid_coil()
    assert np.median(sharpest(stage.line(cable))) > 8.5
    line = looks.points(cable).reshape(-1, 12, 3).mean(axis=1)
    assert sharpest(line[20:-20]).max() < 6
    assert rooms.apart_from_itself(line, 0.2) > 0.95 * 0.02
    assert looks.points(cable)[:, 2].min() > -TOUCHING


def test_a_laid_curve_is_smooth_too():
    cable = closeups.laid_coil(output="CURVE")
    points = cable.data.splines[0].bezier_points[3:-3]
    assert max((p.co - p.handle_left).angle(p.handle_right - p.co) for p in points) < 0.01
    assert min((cable.matrix_world @ p.handle_right).z for p in points) > 0.01 - TOUCHING


def test_a_gentle_bend_gets_no_more_points():
    cable = api.hang(*stage.pair(), length=12, bending_length=0.5)
    assert len(looks.points(cable)) == 12 * len(stage.line(cable))


@pytest.mark.parametrize("slack", [0.001, 0.2, 0.6])
def test_strands_stay_apart_round_a_corner(slack):
    assert rooms.least_apart(closeups.strands_of(closeups.bundle_corner(slack))) > 0.95 * 0.016


def test_kinks_keep_out_of_a_desk_and_a_wall():
    cable = closeups.kinks_behind_a_desk()
    assert closeups.depth_in_scene(cable, step=0.004) < TOUCHING
    assert rooms.apart(api.centre_line(cable)[0][60:61].repeat(2, 0), stage.line(cable)) > 0.002


def test_a_taper_goes_on_through_anchors():
    ends = stage.empties((0, 0, 0), (1, 0, 0), (4, 0, 0))
    rings = looks.points(api.hang(*ends, length_factor=0, radius=0.1, taper=0.8)).reshape(-1, 12, 3)
    radii = np.linalg.norm(rings - rings.mean(axis=1, keepdims=True), axis=2).mean(axis=1)
    assert radii == pytest.approx(0.1 - 0.02 * rings[..., 0].mean(axis=1), abs=1e-4)


def test_leaves_get_smaller_towards_the_tip():
    still = {"hung_scale_jitter": 0, "hung_patches": 0}
    leaves = pieces(
        api.hang((0, 0, 0), (4, 0, 0), length_factor=0, hung="LEAF", taper=0.5, **still)
    )
    sizes, places = np.array([(np.linalg.norm(e - e[0], axis=1).max(), e[0, 0]) for e in leaves]).T
    assert sizes / (1 - places / 8) == pytest.approx(sizes[0] / (1 - places[0] / 8), rel=0.03)


LYING = [closeups.chain, closeups.festoon, closeups.ribbon, closeups.kinks_behind_a_desk]


@pytest.mark.parametrize("make", LYING)
def test_a_bake_and_a_game_mesh_lie_as_the_cable_does(scene, make):
    cable = make()
    end = cable.catenary.anchors[0].object
    stage.key(end, "location", {3: np.add(end.location, (0.02, 0, 0.03)), 1: end.location[:]})
    baked = api.bake(cable, 1, 3)
    for frame in (1, 3):
        scene.frame_set(frame)
        assert abs(looks.points(baked) - looks.points(cable)).max() < 3e-4
    api.unbake(cable)
    mesh = api.game_mesh(cable, tolerance=0.001)
    assert closeups.depth_in_scene(mesh, step=0.01) < 0.001
    ((_, shown),) = looks.meshes(cable)
    assert "held" not in str([shown.attributes.keys(), mesh.data.attributes.keys()])


@pytest.mark.parametrize("make", LYING[:3])
def test_the_cables_own_turn_changes_nothing(make):
    cable = make()
    before = looks.points(cable)
    cable.matrix_world = Matrix.LocRotScale((3, 1, 2), Euler((0.4, 1.1, 2)), None)
    assert abs(looks.points(cable) - before).max() < 1e-3


@pytest.mark.parametrize("style", ["ROPE", "CHAIN", "CORRUGATED"])
def test_nothing_sinks_where_a_cable_drops_plumb_onto_a_floor(style):
    cable = api.hang(
        (0, 0, 0.8), (1.2, 0, 0.8), length=3.2, style=style, radius=0.01, floor="HEIGHT"
    )
    assert looks.points(cable)[:, 2].min() > -TOUCHING


def test_a_bulb_just_past_a_step_rests_on_it():
    rooms.crate((1.005, 0, 0), (2, 1, 1))
    ends = (-2, 0, 0.55), (2, 0, 0.55)
    cable = api.hang(
        *ends, length_factor=0, hung="BULB", hung_count=1, radius=0.005, collide="SCENE"
    )
    assert closeups.depth_in_scene(cable, step=0.01) < TOUCHING


def test_a_cable_that_stays_on_its_path_keeps_its_look_off_the_ground():
    floor = rooms.floor()
    path = np.linspace((0, 0, 0.005), (2, 0, 0.005), 9)
    cable = api.lay(path, settle=False, radius=0.005, kinks=1, hung="PENNANT")
    assert looks.points(cable)[:, 2].min() > -TOUCHING
    floor.location.z = -1
    assert looks.points(cable)[:, 2].min() < -0.2


@pytest.mark.parametrize("kind", ["HOOK", "SHACKLE", "PLUG", "FRAYED", "RJ45"])
def test_a_loose_end_lies_on_the_floor(kind):
    rooms.floor()
    look = {"style": "CHAIN", "radius": 0.01} if kind in ("HOOK", "SHACKLE") else {"radius": 0.003}
    cable = api.hang(
        (0, 0, 0.6),
        (1, 0, 0.1),
        length=1.5,
        free_end=True,
        last_end_kind=kind,
        collide="SCENE",
        **look,
    )
    end = min(pieces(cable), key=lambda each: -len(each))
    assert end[:, 2].min() < 0.001
    assert looks.points(cable)[:, 2].min() > -TOUCHING


def test_an_eye_on_a_low_anchor_stays_above_the_floor():
    cable = api.hang((-2, 0, 0.3), (2, 0, 0.3), length_factor=0.2, floor="HEIGHT")
    api.apply_preset(cable, "Mooring Line")
    assert looks.points(cable)[:, 2].min() > -0.002


def test_a_shackle_does_not_snap_round_as_its_chain_is_lifted(scene):
    a, b = stage.empties((-0.6, 0, 0.3), (0.6, 0, 0.1))
    cable = api.hang(
        a, b, style="CHAIN", radius=0.01, length=1.5, end_kind="SHACKLE", floor="HEIGHT"
    )
    stage.key(a, "location", {50: (-0.65, 0.05, 0.6), 1: (-0.6, 0, 0.3)})
    seen = [scene.frame_set(frame) or looks.points(cable) for frame in range(1, 51)]
    assert np.linalg.norm(np.diff(seen, axis=0), axis=2).max() < 0.025


def test_end_pieces_that_overlap_get_a_message():
    cable = api.hang((0, 0, 0), (0.3, 0, 0), style="ROPE", radius=0.01, end_kind="EYE")
    assert "overlap. Make it 0.52" in api.message(cable)


@pytest.mark.parametrize("make", [closeups.bunting, closeups.ribbon])
def test_a_skin_lies_as_its_cable_does(make):
    cable = make()
    (skin,) = api.to_armature(cable).children
    assert abs(looks.points(skin) - looks.points(cable)).max() < 1e-4


def test_bones_play_a_keyed_twist(scene):
    cable, end = closeups.between_sockets()
    stage.key(end, "rotation_euler", {9: (math.radians(400), 0, 0), 1: (0, 0, 0)})
    (skin,) = api.to_armature(cable, bones=40, frames=(1, 9)).children
    scene.frame_set(9)
    assert twist(skin)[-1] == pytest.approx(400, abs=12)


def test_a_kinked_cord_runs_through_the_sleeve_of_its_branch():
    main = api.hang((0, 0, 1), (2, 0, 1), radius=0.004, kinks=1)
    branch = api.hang(api.Anchor(main, place=0.5), (2, 0.5, 0.9), radius=0.003)
    for place in (0.5, 0.3):
        start = stage.line(branch)[0]
        assert rooms.apart(api.centre_line(main)[0], np.array([start, start]), 5e-4) < 0.001
        branch.catenary.anchors[0].place = place - 0.2
    assert rooms.apart(api.centre_line(main)[0], stage.line(main)[[24, 24]]) > 0.004


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("style", ["RIBBON", "CHAIN"])
def test_a_look_of_no_size_on_a_floor_is_finite(style):
    cable = api.hang((0, 0, 0.3), (2, 0, 0.3), length=2.5, style=style, radius=0.01, floor="HEIGHT")
    cable.catenary.radius = 0
    assert np.isfinite(looks.points(cable)).all()
