"""What shots need: to let go, to break, to set a load down, to cut, and to loop."""

import bpy
import looks
import numpy as np
import pytest
import rooms
import stage
import ten_shots
from catenary import api
from pytest import approx
from stage import at_frame, played, steps

pytestmark = pytest.mark.usefixtures("scene")
G = 9.80665


def let_go(cable, anchor, frame, again=None):
    keys = {frame: False, 1: True} | ({again: True} if again else {})
    stage.key(cable.catenary.anchors[anchor], "holds", keys)
    for curve in stage.curves(cable):
        for point in curve.keyframe_points:
            point.interpolation = "CONSTANT"
    return cable


def halves(line):
    """The two parts of a broken line, on both sides of its double point."""
    (double,) = np.flatnonzero((line[1:] == line[:-1]).all(axis=1))
    return line[:double], line[double + 1 :]


def pulled(**settings):
    a, b = stage.pair((4, 0, 0))
    stage.key(b, "location", {13: (4.4, 0, 0), 1: (4, 0, 0)})
    return api.hang(a, b, length=4.2, breaking_tension=2000, **settings)


def test_the_end_of_a_folded_chain_falls_faster_than_a_stone():
    """Calkin and March, Am. J. Phys. 57 (1989): with no loss, v² = g y (2 L − y) / (L − y)."""
    fallen = -at_frame(let_go(api.hang(*stage.pair((0.1, 0, 0)), length=2), 1, 2), 13)[-1, 2]
    roots = np.linspace(0, 1.9**0.5, 2000)
    times = (2 * np.sqrt((2 - roots**2) / G / (4 - roots**2))).cumsum() * roots[1]
    assert fallen > 1.1 * G / 2 * 0.5**2
    assert fallen == approx(np.interp(0.5, times, roots**2), rel=0.05)


def test_a_cable_that_is_let_go_keeps_its_speed():
    a, b = stage.pair((2, 0, 0))
    for end in (a, b):
        stage.key(end, "location", {25: (end.location.x, 5, 0), 1: end.location[:]})
    cable = let_go(let_go(api.hang(a, b, length=2.5), 0, 5), 1, 5)
    middles = played(cable, 16).mean(axis=1)
    assert middles[15] - middles[3] == approx((0, 2.5, -G / 8), abs=0.03)


@pytest.mark.parametrize("anchor", [0, 1])
def test_an_end_is_let_go_and_taken_up_again(anchor):
    cable = let_go(api.hang(*stage.pair((1, 0, 0)), length_factor=0.3), anchor, 3, 14)
    held = cable.catenary.anchors[anchor].object
    stage.key(held, "location", {12: (0.5, 0.3, -0.3), 5: held.location[:]})
    lines = played(cable, 36)
    assert lines[10, -anchor, 2] < -0.4
    assert lines[-1, -anchor] == approx((0.5, 0.3, -0.3), abs=1e-5)
    assert [rooms.length(each) for each in lines] == approx([1.3] * 36, rel=0.01)
    assert steps(lines[13:]).max() < 0.35


def test_between_two_anchors_it_falls_in_one_piece():
    cable = api.hang(*stage.empties((0, 0, 0), (2, 0, 1), (4, 0, 0)), damping=3, segments=16)
    first, second = np.split(at_frame(let_go(cable, 1, 2), 96), 2)
    assert first[-1] == approx(second[0], abs=1e-5)
    whole = api.measure(api.hang((0, 0, 0), (4, 0, 0), length=2 * 1.05 * 5**0.5))
    assert first[-1] == approx(whole.lowest_point[0], abs=0.01)


def test_an_anchor_that_does_not_hold_on_the_first_frame_has_let_it_fall():
    rooms.floor()
    cable = api.hang(*stage.empties((0, 0, 1), (2, 0, 1)), collide="SCENE")
    cable.catenary.anchors[0].holds = False
    line = stage.line(cable)
    assert (line[0, 2], *line[-1]) == approx((0.02, 2, 0, 1), abs=2e-3)


def test_it_holds_below_its_breaking_tension_and_parts_where_that_is_greatest():
    """Tension is the weight of a unit of length times the height above the directrix."""
    cable = api.hang((0, 0, 0), (3, 0, 4), length=7, breaking_tension=1e3)
    greatest = api.measure(cable).tension_at([1]).item()
    cable.catenary.breaking_tension = 1.05 * greatest
    assert steps(played(cable, 6)).max() < 1e-3
    cable.catenary.breaking_tension = 0.95 * greatest
    low, high = halves(at_frame(cable, 6))
    assert rooms.length(high) < 0.5 and rooms.length(low) > 6.5


@pytest.mark.parametrize("given", [{}, {"axial_stiffness": 2e5}, {"collide": "SCENE"}])
def test_both_halves_recoil(given):
    lines = played(cable := pulled(**given), 14)
    broken = [n for n, line in enumerate(lines) if (line[1:] == line[:-1]).all(axis=1).any()]
    first = broken[0]
    assert broken == list(range(first, 14)) and 6 <= first <= 8
    left, right = halves(lines[first + 3])
    assert left[-1, 0] < 1.5 and right[0, 0] > 2.7
    assert rooms.length(left) + rooms.length(right) == approx(4.2, rel=0.03)
    assert (*left[0], *right[-1, 1:]) == approx((0,) * 5, abs=1e-4)
    assert api.message(cable) == ""


@pytest.mark.parametrize("style", ["TUBE", "ROPE", "CHAIN", "CORRUGATED"])
@pytest.mark.parametrize("is_baked", [False, True])
def test_each_half_has_its_look_and_nothing_spans_the_gap(style, is_baked):
    cable = pulled(style=style, end_kind="PLUG")
    whole = looks.triangles(cable)
    shown = api.bake(cable, 1, 11) if is_baked else cable
    left, right = halves(at_frame(cable, 11))
    along = stage.surface(shown)[:, 0]
    assert not ((along > left[:, 0].max() + 0.1) & (along < right[:, 0].min() - 0.1)).any()
    assert (along < 2).sum() == approx((along > 2).sum(), rel=0.1)
    assert looks.triangles(shown) == approx(whole, rel=0.06), "and no plug at the torn ends"


def winch(**settings):
    points, faces = rooms.box((0, 0, -0.29), 0.5)
    box = stage.mesh("Box", points.tolist(), faces=faces.tolist(), location=(9, 9, 9))
    cable = api.hang((0, 0, 3), (0, 0, 1), length=2, free_end=True, style="LINE", **settings)
    api.add_weight(cable, 1, 20, object=box)
    return cable


@pytest.mark.parametrize("inertia", [False, True])
@pytest.mark.parametrize("ground", [{"collide": "SCENE"}, {"floor_height": 0}])
def test_a_load_lands_and_its_rope_goes_slack(ground, inertia):
    rooms.floor()
    stage.key((cable := winch(inertia=inertia, **ground)).catenary, "length", {16: 2.8, 1: 2})
    for frame in range(1, 25):
        bpy.context.scene.frame_set(frame)
        assert stage.surface(cable)[:, 2].min() > -0.002
    (matrix,) = looks.only_instances(cable)
    assert approx(np.array([(0, 0, 1), (0, 0, 0.54)]), abs=0.002) == matrix[:3, 2:].T
    assert api.measure(cable).tension_at([0]).item() < 5, "20 kg would be 196 N"


def test_a_load_rests_on_what_is_beneath_it_with_no_animation():
    rooms.floor()
    crate = rooms.crate((0, 0, 0.4), (1, 1, 0.8))
    assert stage.line(cable := winch(collide="SCENE"))[-1, 2] == approx(1.34, abs=0.002)
    crate.location.x = 3
    assert stage.line(cable)[-1, 2] == approx(1, abs=0.002)


def test_a_load_does_not_turn_when_it_begins_to_swing():
    cable = winch()
    (still,) = looks.only_instances(cable)
    api.update(cable, gusts=0.1)
    bpy.context.scene.frame_set(3)
    assert looks.only_instances(cable)[0] == approx(still, abs=0.01)


@pytest.mark.parametrize(("speed", "bending_length"), [(20, 0), (300, 0), (20, 0.5)])
def test_it_hangs_still_at_any_steady_speed(speed, bending_length):
    plane = stage.add("Plane")
    ends = [stage.add("End", location=(x, 0, 0), parent=plane) for x in (0, 2)]
    cable = api.hang(*ends, length=2.5, bending_length=bending_length)
    stage.key(plane, "location", {25: (0, speed, 0), 1: (0, 0, 0)})
    lines = stage.baked_lines(api.bake(cable, 1, 12, inertia=True))
    assert abs(lines - lines[0] - np.arange(12)[:, None, None] * (0, speed / 24, 0)).max() < 1e-3


def test_at_a_cut_it_starts_again_from_rest_and_the_others_swing_on():
    a, b = stage.pair((3, 0, 0))
    stage.key(b, "location", {5: (3, 0.5, 0), 6: (-3, 0, 0), 1: (3, 0, 0)})
    cable, other = (
        api.hang(a, end, length=4, gusts=speed) for end, speed in ((b, 0), ((0, 3, 0), 20))
    )
    lines, others = map(stage.baked_lines, api.bake([cable, other], 1, 12, inertia=True))
    for line in lines[5:]:
        stage.assert_hangs(line, (0, 0, 0), (-3, 0, 0), within=1e-3, length=4)
    assert (np.diff(steps(others)[1:9]) > 0).all(), "the gusts rise for a second"


def grid():
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=4, y_subdivisions=3, location=(0, 0, 2))
    return bpy.context.object


TIED = {
    "hammock": lambda **given: api.hang_net(grid(), [0, 4, 15, 19], **given),
    "bridge": lambda **given: api.hang((0, 0, 3), (6, 0, 3), structure="BRIDGE", **given),
    "web": lambda **given: api.hang((0, 0, 0), (1, 0, 0), (0.5, 0, 1), structure="WEB", **given),
}


@pytest.mark.parametrize("kind", TIED)
def test_nets_and_structures_swing_in_gusts(kind):
    lines = played(cable := TIED[kind](gusts=20), 16)
    assert api.message(cable) == ""
    assert (lines[-1] - lines[0])[:, 1].max() > 0.003 and steps(lines).max() < 0.3
    edges = np.array([edge.vertices[:] for edge in cable.data.edges])
    first, last = (
        np.linalg.norm(np.diff(each[edges], axis=1), axis=2).sum() for each in lines[[0, -1]]
    )
    assert last == approx(first, rel=0.01)


def test_pre_roll_is_the_same_swing_begun_earlier(scene):
    cable = api.hang(*stage.pair(), gusts=10)
    late = played(cable, 16)[12:]
    cable.catenary.pre_roll = 12
    scene.frame_set(1)
    assert stage.line(cable) == approx(late[0], abs=1e-6)
    assert stage.baked_lines(api.bake(cable, 1, 4)) == approx(late, abs=1e-6)


@pytest.mark.parametrize("is_driven", [False, True])
def test_a_loop_has_no_pop(caplog, is_driven):
    a, b = stage.pair((3, 0, 0))
    cable = api.hang(a, b, length=3.5, inertia=True, gusts=0 if is_driven else 10)
    if is_driven:  # It has no keys before the first frame.
        turns = {n + 1: (3, 0.2 * np.sin(n * np.pi / 18), 0) for n in range(36, -1, -1)}
        stage.key(b, "location", turns)
    lines = stage.baked_lines(api.bake(cable, 1, 36, loop=True))
    ring = np.concatenate((lines[-2:], lines, lines[:2]))
    jerks = np.linalg.norm(np.diff(ring, 2, axis=0), axis=2).max(axis=1)
    assert steps(lines).min() > 1e-3, "it is in motion from the first frame"
    assert jerks[[0, 1, -2, -1]].max() <= 1.2 * jerks[2:-2].max()
    assert [rooms.length(each) for each in lines] == approx([3.5] * 36, rel=0.02)
    assert "loop" not in caplog.text
    assert stage.baked_lines(api.bake(cable, 1, 36)) == approx(lines), "baking again keeps the loop"


def test_a_loop_whose_anchor_does_not_come_back_says_so(caplog):
    a, b = stage.pair()
    stage.key(b, "location", {12: (8, 0, 0), 1: (10, 0, 0)})
    api.bake(api.hang(a, b), 1, 12, loop=True)
    assert "The loop jumps by 2" in caplog.text


def rope_that_swings(**settings):
    a, b = stage.empties((0, 0, 0), (0, 0, -2))
    stage.key(a, "location", {8: (1, 0.5, 0), 1: (0, 0, 0)})
    return api.hang(a, b, length=2, free_end=True, **settings)


def distance(points, line):
    return np.linalg.norm(points[:, None] - rooms.dense(line, 0.004), axis=2).min(axis=1).max()


@pytest.mark.parametrize("given", ["live", "bake", "baked cable"])
def test_bones_follow_the_swing(given):
    cable = rope_that_swings(inertia=given == "live")
    baked = api.bake(cable, 1, 16, inertia=True)
    lines = stage.baked_lines(baked)
    if given == "live":
        api.unbake(baked)
    (skin,) = api.to_armature(baked if given == "bake" else cable, frames=(1, 16)).children
    for frame in (5, 11, 16):
        bpy.context.scene.frame_set(frame)
        assert distance(stage.surface(skin), lines[frame - 1]) < 0.02 + 0.01


def test_bones_part_where_the_cable_breaks():
    cable = pulled()
    (skin,) = api.to_armature(cable, frames=(1, 11)).children
    left, _ = halves(at_frame(cable, 11))
    shown = stage.evaluated(skin).data
    points, edges = stage.surface(skin), np.array([edge.vertices[:] for edge in shown.edges])
    assert np.linalg.norm(np.diff(points[edges], axis=1), axis=2).max() < 0.2
    assert distance(points[points[:, 0] < 2], left) < 0.08


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["gltf", "fbx"])
def test_the_bones_of_a_swing_play_after_an_export(scene, tmp_path, kind):
    scene.frame_end = 16
    lines = played(cable := rope_that_swings(inertia=True), 16)
    rig = api.to_armature(cable, frames=(1, 16))
    stage.select(*rig.children, rig)
    options = {"bake_anim_use_all_actions": False, "bake_anim_use_nla_strips": False}
    options = options if kind == "fbx" else {}
    path = str(tmp_path / f"rope.{'glb' if kind == 'gltf' else kind}")
    getattr(bpy.ops.export_scene, kind)(filepath=path, use_selection=True, **options)
    bpy.ops.wm.read_homefile(use_empty=True)
    getattr(bpy.ops.import_scene, kind)(
        filepath=path, **{"anim_offset": 0} if kind == "fbx" else {}
    )
    (skin,) = (obj for obj in bpy.data.objects if obj.modifiers)
    starts = int(bpy.data.actions[0].frame_range[0])
    bpy.context.scene.frame_set(starts + 10)
    assert distance(stage.surface(skin), lines[10]) < 0.02 + 0.01


def test_what_a_bake_is_told_leaves_the_cables_settings_alone():
    cable = rope_that_swings(inertia=True, damping=3)
    calm = played(cable, 12)
    told = stage.baked_lines(api.bake(cable, 1, 12, damping=0))
    assert cable.catenary.damping == 3 and (played(cable, 12) == calm).all()
    cable.catenary.damping = 0
    assert played(cable, 12) == approx(told, abs=1e-6) and abs(told - calm).max() > 0.05


@pytest.mark.parametrize(
    "given", [{"hung_count": 7}, {"hung_spacing": 0.5}, {"hung_by_width": True}]
)
def test_hung_objects_stay_where_they_were_on_a_line_that_breaks(given):
    cable, places = api.hang(*stage.pair((4, 0, 0)), hung="PENNANT", **given), []
    stage.key(cable.catenary, "breaking_tension", {7: 1, 6: 1000})
    for frame in (6, 8):
        line = at_frame(cable, frame)
        line = np.vstack(
            [rooms.dense(each, 0.002) for each in (halves(line) if frame == 8 else [line])]
        )
        gaps = np.linalg.norm(np.diff(line, axis=0), axis=1)
        along = np.append(0, gaps * (gaps < 0.01)).cumsum()
        origins = looks.only_instances(cable)[:, :3, 3]
        places.append(
            np.sort(along[np.linalg.norm(origins[:, None] - line, axis=2).argmin(axis=1)])
        )
    assert places[1] == approx(places[0], abs=0.05)


def test_no_link_of_a_chain_comes_or_goes_as_it_swings():
    cable, counts = rope_that_swings(inertia=True, style="CHAIN", radius=0.002), set()
    for frame in range(1, 25):
        bpy.context.scene.frame_set(frame)
        counts.add(len(stage.evaluated(cable).data.vertices))
    assert len(counts) == 1


@pytest.mark.slow
def test_a_skipping_rope_is_flung_out_all_the_way_round():
    middles = played(*ten_shots.skipping_rope(), 36)[:, 16]
    assert np.hypot(middles[:, 1], middles[:, 2] - 1.2).min() > 1
    assert middles[:, 2].max() > 2.2
