"""Stiff cables in Blender: their settings, anchors, models' limits, and frames."""

import bpy
import numpy as np
import pytest
import stage
from catenary import api
from catenary.solver.rod import descent
from mathutils import Euler, Matrix
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
outputs = pytest.mark.parametrize("output", ["MESH", "CURVE"])
X, UP = (1, 0, 0), (0, 0, 1)
CLAMPED_MIDDLE, CANTILEVER_TIP = (0.5, 0, -0.496379), (0.724425, 0, -0.640631)  # As in test_rods.


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def leaving(cable):
    """The ways in which each drawn span leaves its start, and arrives at its end."""
    return unit(np.diff(stage.span_lines(cable), axis=1)[:, [0, -1]])


def clamped(**settings):
    a, b = stage.pair(X)
    ends = api.Anchor(a, direction=X), api.Anchor(b, direction=(-1, 0, 0))
    return api.hang(*ends, **{"length": 1.5, "bending_length": 0.3} | settings)


def hose(way, **settings):
    """Its sockets are 4 apart on the X axis, and mirror each other."""
    ends = (
        api.Anchor((0, 0, 0), direction=way),
        api.Anchor((4, 0, 0), direction=np.multiply(way, (-1, 1, 1))),
    )
    return api.hang(*ends, **{"bending_length": 1.5} | settings)


@outputs
def test_a_clamped_cable_is_the_reference_rod(output):
    cable = clamped(output=output)
    assert stage.line(cable)[48] == approx(CLAMPED_MIDDLE, abs=5e-4)
    assert api.measure(cable).sag == approx([0.496379], abs=5e-4)
    assert api.message(cable) == ""


def test_a_cable_goes_back_to_what_it_was_at_no_stiffness():
    cable = api.hang(*stage.pair(), length=12)
    before = stage.surface(cable)
    cable.catenary.bending_length = 0.5
    assert (cable.catenary.bending_length, cable.catenary.segments) == (0.5, 96)
    cable.catenary.bending_length = 0
    assert np.array_equal(stage.surface(cable), before)
    assert api.hang(*stage.pair(), bending_length=1, segments=32).catenary.segments == 32


def test_a_direction_gives_a_limp_cable_a_stiffness_that_suits_its_radius():
    cord, hose = (api.hang(*stage.pair(), radius=radius) for radius in (0.003, 0.08))
    cord.catenary.anchors[0].direction, hose.catenary.anchors[0].has_direction = UP, True
    assert 0.1 < cord.catenary.bending_length < 0.3 < 1 < hose.catenary.bending_length < 2
    assert leaving(hose)[0, 0] == approx(UP, abs=1e-4)
    socket = api.Anchor((0, 0, 0), direction=UP)
    assert api.hang(socket, (5, 0, 0), radius=0.08).catenary.bending_length == approx(
        hose.catenary.bending_length
    )
    assert "without Stiffness" in api.message(api.hang(socket, (5, 0, 0), bending_length=0))


def test_a_direction_turns_with_its_object_or_bone():
    rig, parent = stage.armature(), stage.add("Parent", location=(4, 0, 0))
    socket = stage.add("Socket", parent=parent)
    ends = (
        api.Anchor(rig, bone="Arm", head_tail=1, direction=(0, 1, 0)),
        api.Anchor(socket, direction=X),
    )
    cable = api.hang(*ends, length_factor=0.3)
    assert leaving(cable)[0] == approx(np.array([(0, 1, 0), (-1, 0, 0)]), abs=1e-4)
    rig.pose.bones["Arm"].rotation_quaternion = Euler((np.pi / 2, 0, 0)).to_quaternion()
    parent.rotation_euler.z, parent.scale = np.pi / 2, (-2, 1, 3)
    assert leaving(cable)[0] == approx(np.array([UP, (0, 1, 0)]), abs=1e-4)


def test_ends_leave_their_surfaces_and_a_clip_runs_along_its_own():
    wall = stage.add("Wall")
    wall.matrix_world = Matrix.Diagonal((1, 3, 1, 1))
    normal, slanted = (0, -1, 0), unit(np.array((1, 1 / 3, 0)))
    anchors = [api.Anchor(wall, offset=(x, 0, x / 3), normal=normal) for x in (0, 4)]
    anchors.insert(1, api.Anchor(wall, offset=(2, 0, 0), normal=(1, 1, 0)))
    cable = api.hang(*anchors, length_factor=0.3)
    assert (cable.catenary.bending_length, api.message(cable)) == (0, "")
    cable.catenary.bending_length = 0.5
    (first, arriving), (going_on, last) = leaving(cable)
    assert np.array([first, -last]) == approx(np.array([normal] * 2), abs=1e-4)
    assert (arriving, arriving @ slanted) == (approx(going_on, abs=1e-4), approx(0, abs=1e-4))
    cable.catenary.use_normals = False
    assert stage.line(cable)[:, 1] == approx(0, abs=1e-4)


def test_spans_are_one_beam_over_their_inner_anchor():
    """Between two equal spans it is level, as in a clamp. Between others, the moment runs on."""
    ends = api.Anchor((0, 0, 0), direction=X), api.Anchor((2, 0, 0), direction=(-1, 0, 0))
    cable = api.hang(ends[0], X, ends[1], length=1.5, bending_length=0.1)
    assert api.measure(cable).at(0.5)[:, 2] == approx(-0.50328, abs=5e-4)
    rods = api.measure(api.hang((0, 0, 0), X, (3, 1, 0), length=[1.1, 2.6], bending_length=0.4))
    before = np.diff(rods.tangents((0.98, 1))[0], axis=0) / (0.02 * 1.1)
    after = np.diff(rods.tangents((0, 0.0085))[1], axis=0) / (0.0085 * 2.6)
    assert np.linalg.norm(before) > 2
    assert np.linalg.norm(after) == approx(np.linalg.norm(before), rel=0.05)


@pytest.mark.parametrize("source", ["PATH", "LOOP", "poles", "guide", "arrays"])
def test_a_stiff_cable_has_no_corner_at_an_inner_anchor(source):
    points = np.array([(0, 0, 0), (4, 0, 1), (5, 4, 0), (1, 6, 2)], float)
    given = {"bending_length": 0.5, "length_factor": 0.1}
    if source == "poles":
        cable = api.hang(*(stage.pole(point) for point in points), **given)
    elif source == "guide":
        cable = api.hang_along(stage.guide(points, [(2, 3), (1, 0), (1, 2)]), **given)
    elif source == "arrays":
        cable = api.hang_spans(points[:-1], points[1:], strands=3, **given)
    else:
        cable = api.hang(*points, route=source, **given)
    ends, ways = stage.ends(cable), leaving(cable)
    before, after = np.nonzero(np.linalg.norm(ends[:, None, 1] - ends[:, 0], axis=2) < 1e-5)
    assert len(before) == {"PATH": 2, "LOOP": 4, "poles": 6, "guide": 2, "arrays": 6}[source]
    assert ways[before, 1] == approx(ways[after, 0], abs=2e-4)
    assert api.message(cable) == ""


def test_an_inner_direction_is_the_way_on():
    cable = api.hang((0, 0, 0), api.Anchor((2, 0, 0), direction=(0, 1, 0)), (4, 0, 0), length=3)
    assert leaving(cable).reshape(4, 3)[1:3] == approx(np.array([(0, 1, 0)] * 2), abs=1e-4)


def test_a_free_end_droops_and_weights_and_wind_act_on_it():
    socket = api.Anchor((0, 0, 0), direction=X)
    cable = api.hang(socket, (9, 9, 9), length=1, bending_length=0.5, free_end=True)
    assert stage.line(cable)[-1] == approx(CANTILEVER_TIP, abs=5e-4)
    cable.catenary.bending_length, cable.catenary.wind_pressure = 10, 50  # 2 N on each metre.
    api.add_weight(cable, 1, 3 / 9.80665)
    assert stage.line(cable)[-1, 1:] == approx((2 / 8000, -1 / 8000 - 3 / 3000), rel=5e-3)
    assert api.message(cable) == ""


@pytest.mark.parametrize(("name", "value"), [("sag", 0.8), ("lowest", -0.9)])
def test_a_sag_or_a_height_is_that_of_the_stiff_cable(name, value):
    sockets = [api.Anchor((x, 0, 0), direction=(0, -1, 0)) for x in (0, 7)]
    cable = api.hang(sockets[0], (3, 0, 0), sockets[1], bending_length=0.6, **{name: value})
    assert stage.span_lines(cable)[..., 2].min(axis=1) == approx(-abs(value), abs=2e-3)
    assert api.message(cable) == ""


@pytest.mark.parametrize(("way", "sag"), [((0, 0, -1), 0.1), (UP, 0.4), (UP, 0.02), (X, 3)])
def test_a_sag_is_met_however_much_slack_the_sockets_take(way, sag):
    cable = hose(way, bending_length=1, sag=sag)
    assert (-stage.line(cable)[:, 2].min(), api.message(cable)) == (approx(sag, rel=0.02), "")


@pytest.mark.parametrize("way", [UP, X, (0, -1, 0)])
@pytest.mark.parametrize("mode", ["LENGTH", "SAG", "LOWEST", "TENSION"])
def test_a_switch_of_mode_keeps_the_shape(mode, way):
    cable = hose(way, length_factor=0.3)
    before = stage.line(cable)
    for each in (mode, "FACTOR"):
        cable.catenary.mode = each
        assert stage.line(cable) == approx(before, abs=2e-3)


@pytest.mark.parametrize(("way", "outward"), [(UP, UP), (X, (0, 0, -1)), ((0, -1, 0), (0, -1, 0))])
@pytest.mark.parametrize("step", [0.01, 0.5, -0.3])
def test_the_belly_handle_pulls_a_hose_away_from_its_chord(way, outward, step):
    cable = hose(way, length_factor=0.3, bending_length=4)
    stage.select(cable)
    before = (stage.line(cable) @ outward).max()
    bpy.ops.catenary.drag_handle(kind="BELLY", offset=np.multiply(outward, step))
    assert (stage.line(cable) @ outward).max() - before == approx(step, rel=0.1)


def test_a_preset_or_a_copied_look_leaves_a_stiff_cable_smooth():
    cable, limp = hose(UP), api.hang(*stage.pair())
    api.apply_preset(cable, "Power Line")
    assert cable.catenary.segments == 96
    stage.select(cable, limp)
    bpy.ops.catenary.copy_settings(shape=False)
    assert cable.catenary.segments == 96


def test_a_coils_lead_follows_the_bend_at_its_socket():
    cable = hose(UP, bending_length=0.3, style="COIL", length_factor=0.2)
    first, second = stage.surface(cable).reshape(-1, 9, 3).mean(axis=1)[:2]
    assert unit(second - first)[2] > 0.95


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"style": "ARCH"}, "Stiffness is not in effect on an arch"),
        ({"length_factor": 0}, "needs some slack"),
        ({"sag": 0.01, "bending_length": 50}, "cannot hang just that low"),
    ],
)
def test_what_is_not_in_effect_is_named(settings, message):
    ends = [api.Anchor((x, 0, 0), direction=UP) for x in (0, 3)]
    assert message in api.message(api.hang(*ends, **{"bending_length": 0.4} | settings))


def test_too_many_spans_are_refused_and_a_limp_cable_stays():
    starts = np.arange(5001)[:, None] * (0, 1, 0)
    with pytest.raises(api.CatenaryError, match="5,000 spans"):
        api.hang_spans(starts, starts + X, bending_length=1)
    cable = api.hang_spans(starts, starts + X, segments=2, style="LINE")
    cable.catenary.bending_length = 1
    assert "5,000 spans" in api.message(cable)
    assert len(cable.data.vertices) == 5001 * 3


def test_a_cable_that_does_not_settle_keeps_its_shape_and_its_neighbours_go_on(monkeypatch):
    hard, easy = clamped(), api.hang(*stage.pair(X), bending_length=0.3, length_factor=0)
    before = stage.line(hard)
    monkeypatch.setattr(descent, "MAX_STEPS", 1)
    for cable in (hard, easy):
        cable.catenary.anchors[1].object.location.z = 0.3
    assert "keeps its last shape" in api.message(hard)
    assert np.array_equal(stage.line(hard), before)
    assert stage.line(easy)[-1] == approx((1, 0, 0.3))


def test_stiffness_is_keyed_from_limp_with_no_change_of_count(scene):
    cable = clamped()
    stage.key(cable.catenary, "bending_length", {9: 0.3, 1: 0})
    scene.frame_set(1)
    stage.assert_hangs(stage.line(cable), (0, 0, 0), X, length=1.5)
    scene.frame_set(9)
    assert stage.line(cable)[48] == approx(CLAMPED_MIDDLE, abs=5e-4)


@pytest.mark.parametrize("stiffness", [0.2, 1.2])
@pytest.mark.slow
@pytest.mark.once
def test_a_hose_on_a_robot_arm_has_no_pop_and_no_memory(scene, stiffness):
    turret = stage.add("Turret")
    upper = stage.add("Upper", parent=turret)
    fore = stage.add("Fore", location=X, parent=upper)
    stage.key(turret, "rotation_euler", {1: (0, 0, 0), 90: (0, 0, 3.5)})
    stage.key(upper, "rotation_euler", {1: (0, -0.9, 0), 90: (0, -0.6, 0)})
    stage.key(fore, "rotation_euler", {1: (0, 0.5, 0), 90: (0, 1.1, 0)})
    ends = [api.Anchor(limb, offset=(0.45, 0, 0.1), direction=UP) for limb in (upper, fore)]
    cable, frames = api.hang(*ends, length=1.6, bending_length=stiffness), {}
    for frame in (*range(1, 91), 17, 80, 3):
        scene.frame_set(frame)
        assert np.array_equal(frames.setdefault(frame, stage.line(cable)), stage.line(cable))
    assert np.linalg.norm(np.diff(list(frames.values()), 2, axis=0), axis=2).max() < 0.02
    baked = api.bake(cable, 1, 20)
    scene.frame_set(12)
    assert stage.surface(baked) == approx(stage.surface(cable), abs=1e-4)


def test_a_game_mesh_and_an_armature_follow_the_rod():
    cable = clamped()
    fine, coarse = (api.game_mesh(cable, tolerance=tolerance) for tolerance in (1e-3, 2e-2))
    assert len(coarse.data.vertices) < len(fine.data.vertices) / 5
    assert stage.surface(fine)[:, 2].min() == approx(-0.516379, abs=1.5e-3)
    rig = api.to_armature(cable, 10)
    assert rig.data.bones[5].head_local[:] == approx(CLAMPED_MIDDLE, abs=5e-4)


def test_its_handle_turns_a_direction_and_gives_a_free_end_one():
    a, b = stage.pair((4, 0, 0))
    a.rotation_euler.x = 1
    cable = api.hang(api.Anchor(a, direction=X), b, length=5)
    stage.select(cable)
    bpy.ops.catenary.drag_handle(kind="START_DIRECTION", offset=(-0.9, 0, 0.9))
    assert leaving(cable)[0, 0] == approx(UP, abs=1e-3)
    bpy.ops.catenary.drag_handle(kind="END_DIRECTION", offset=(0, 1e4, 0))
    assert leaving(cable)[0, 1] == approx((0, -1, 0), abs=1e-3)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"direction": (0, 0, 0)}, "not be zero"),
        ({"normal": "up"}, "normal"),
        ({"slides": 1}, "slides"),
    ],
)
def test_a_bad_anchor_is_refused(given, cause):
    with pytest.raises(api.CatenaryError, match=cause):
        api.hang(api.Anchor((0, 0, 0), **given), X)


def test_an_override_starts_from_its_own_stiff_span():
    socket = api.Anchor((0, 0, 3), direction=(0, 0, 1))
    cable = api.hang(socket, (3, 0, 3), (4, 3, 3), length_factor=0.2, bending_length=0.5)
    before = stage.line(cable)
    stage.select(cable)
    assert bpy.ops.catenary.add_override(span=1) == {"FINISHED"}
    assert stage.line(cable) == approx(before, abs=1e-5)
