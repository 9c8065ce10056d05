"""Cables that follow from earlier frames, and the cache that those are kept in."""

import bpy
import numpy as np
import pytest
import rooms
import stage
import ten_shots
from catenary import api
from catenary.scene.data import caches
from catenary.scene.update import memory
from catenary.scene.update.memory.dynamics import Dynamics
from catenary.scene.update.memory.scratch_scene import ScratchScene
from pytest import approx
from stage import at_frame, played, steps

pytestmark = pytest.mark.usefixtures("scene")


def round_a_leg(last=48, **settings):
    """The end goes five sixths of the way round a leg of 6 cm."""
    rooms.floor(), rooms.put("Leg", rooms.pipe((0, 0, 0.5), 0.03, 1, upright=True))
    a, b = stage.empties((-1.5, 0.2, 0.05), (0, 0, 0))
    turns = zip(range(last, 0, -1), np.linspace(-4.9, 0.3, last), strict=True)
    stage.key(b, "location", {n: (0.6 * np.cos(t), 0.6 * np.sin(t), 0.05) for n, t in turns})
    return api.hang(a, b, collide="SCENE", radius=0.004, **settings)


def tilted_hose():
    a, b = stage.pair((1, 0, 0))
    stage.key(b, "rotation_euler", {24: (0.3, 0, 0), 1: (-0.3, 0, 0)})
    ends = (api.Anchor(each, direction=(0, 0, 1)) for each in (a, b))
    return api.hang(*ends, length=3, bending_length=0.6)


def swinging(**settings):
    a, b = stage.pair((2, 0, 0))
    stage.key(b, "location", {24: (2, 0, 0), 16: (1.5, 0, 0), 8: (1.5, 0.6, 0), 1: (2, 0, 0)})
    return api.hang(a, b, length=3, inertia=True, **settings)


def draped():
    rooms.floor(), rooms.crate((1, 0, 0.2), (0.4, 2, 0.4))
    a, b = stage.empties((0, 0, 0.5), (2, 0, 0.5))
    stage.key(b, "location", {24: (1.8, 0.7, 0.3), 1: (2, 0, 0.5)})
    return api.hang(a, b, length=2.6, collide="SCENE", segments=32)


@pytest.fixture
def frames_played(monkeypatch):
    """A list of the frames that the solver has stepped to."""
    found, advance = [], Dynamics.advance

    def counting(self, inputs):
        found.append(inputs.context.frame)
        return advance(self, inputs)

    monkeypatch.setattr(Dynamics, "advance", counting)
    return found


@pytest.mark.parametrize("given", [{"length": 3}, pytest.param({}, marks=pytest.mark.slow)])
def test_a_cord_goes_round_a_leg(given):
    lines = played(cable := round_a_leg(**given), 48)
    assert steps(lines).max() < 0.1, "its end moves 0.066 in a frame"
    turned = np.unwrap(np.arctan2(lines[..., 1], lines[..., 0]), axis=1)
    assert np.diff(turned[[0, -1]][:, [0, -1]], axis=1)[:, 0] @ (-1, 1) == approx(-5.2, abs=0.01)
    assert min(np.hypot(*rooms.dense(line, 0.002)[:, :2].T).min() for line in lines) > 0.033
    assert api.message(cable) == ""


@pytest.mark.parametrize("inertia", [False, True])
@pytest.mark.parametrize("speed", [2, 20])
def test_a_cord_rides_on_a_deck(speed, inertia):
    deck = rooms.crate((0, 0, -0.1), (4, 4, 0.2))
    ends = (stage.add("End", location=(x, 0, 0.3), parent=deck) for x in (-1, 1))
    cable = api.hang(*ends, length=3, collide="SCENE", radius=0.005, inertia=inertia)
    stage.key(deck, "location", {25: (speed, 0, -0.1), 1: (0, 0, -0.1)})
    lines = played(cable, 12)
    assert abs(lines - lines[0] - np.arange(12)[:, None, None] * (speed / 24, 0, 0)).max() < 1e-3


def test_a_hose_keeps_to_its_side():
    lines = played(tilted_hose(), 24)
    assert steps(lines).max() < 0.06
    assert np.ptp(np.sign(lines[:, 48, 1])) == 0


@pytest.mark.parametrize("make", [swinging, draped, tilted_hose])
def test_a_frame_is_the_same_however_it_is_reached(make, tmp_path):
    lines = played(cable := make(), 20)
    for frame in (7, 19, 2):
        assert at_frame(cable, frame) == approx(lines[frame - 1], abs=1e-6)
    caches.clear_all()
    before = stage.census()
    assert at_frame(cable, 20) == approx(lines[19], abs=1e-6)
    assert (stage.census(), len(bpy.data.scenes)) == (before, 1)
    assert api.measure(cable).at([0.5])[0, 0] == approx(lines[19, len(lines[0]) // 2], abs=0.3)
    bpy.context.scene.frame_set(13)
    stage.reopen(tmp_path / "shot.blend")
    (cable,) = api.cables()
    assert stage.line(cable) == approx(lines[12], abs=1e-6)
    assert at_frame(cable, 18) == approx(lines[17], abs=1e-6)


@pytest.mark.parametrize("make", [swinging, draped])
def test_a_render_that_starts_in_the_middle_has_the_same_shape(scene, make, tmp_path):
    lines, seen = played(cable := make(), 12), []
    scene.frame_set(1)
    caches.clear_all()
    stage.front_camera((1, 0), 4, 32)
    scene.frame_current = 12

    def note(*_):
        seen.append(stage.stored_line(cable))

    bpy.app.handlers.render_post.append(note)
    stage.render(tmp_path / "middle.png")
    bpy.app.handlers.render_post.remove(note)
    assert seen[0] == approx(lines[11], abs=1e-6)


def test_between_frames_it_is_between_their_shapes(scene):
    lines = played(cable := swinging(), 6)
    scene.frame_set(5, subframe=0.25)
    assert stage.stored_line(cable) == approx(0.75 * lines[4] + 0.25 * lines[5], abs=1e-6)


def test_a_frame_is_played_once_and_an_edit_drops_only_what_it_outdates(frames_played):
    first = played(cable := swinging(), 30)
    assert frames_played == list(range(1, 31))
    frames_played.clear()
    lamp = stage.add("Lamp", bpy.data.lights.new("Lamp", "POINT"))
    stage.key(lamp, "location", {1: (0, 0, 0), 9: (1, 0, 0)})
    cable.catenary.color = 1, 0, 0
    bpy.context.view_layer.update()
    assert (played(cable, 30) == first).all()
    assert frames_played == []
    stage.key(bpy.data.objects["B"], "location", {24: (2, 0, 0.5)})
    second = played(cable, 30)
    assert frames_played == list(range(13, 31)), "from the last checkpoint before frame 17"
    assert (second[:16] == first[:16]).all() and abs(second[-1] - first[-1]).max() > 0.4
    caches.clear_all()
    assert (at_frame(cable, 30) == second[-1]).all()


def rekeyed_unseen(cable):
    cable.hide_viewport = True
    stage.key(bpy.data.objects["B"], "location", {6: (2, -0.4, 0.5)})
    bpy.context.scene.frame_set(11)
    cable.hide_viewport = False


EDITS = {
    "an anchor": lambda _: setattr(bpy.data.objects["A"].location, "z", 0.7),
    "a key": lambda _: setattr(
        stage.curves(bpy.data.objects["B"])[1].keyframe_points[1].co, "y", 0
    ),
    "an obstacle": lambda _: setattr(bpy.data.objects["Crate"].location, "z", 0.1),
    "a mesh": lambda _: (
        bpy.data.objects["Crate"].data.transform(np.diag((0.5, 1, 1, 1)).tolist())
        or bpy.data.objects["Crate"].data.update()
    ),
    "a deletion": lambda _: bpy.data.objects.remove(bpy.data.objects["Crate"]),
    "no more keys": lambda _: bpy.data.objects["B"].animation_data_clear(),
    "a new obstacle": lambda _: stage.key(
        stage.add("New", bpy.data.objects["Crate"].data),
        "location",
        {1: (0.5, -3, 0), 10: (0.5, -0.8, 0.1)},
    ),
    "a key while it is disabled": rekeyed_unseen,
    "a setting": lambda cable: setattr(cable.catenary, "friction", 0),
    "the first frame": lambda _: setattr(bpy.context.scene, "frame_start", 9),
}


@pytest.mark.parametrize("is_updated", [False, True])
@pytest.mark.parametrize("edit", EDITS)
def test_no_edit_leaves_a_stale_frame(edit, is_updated):
    before = played(cable := draped(), 12)[-1]
    bpy.context.scene.frame_set(11)
    EDITS[edit](cable)
    if is_updated:
        bpy.context.view_layer.update()
    after = at_frame(cable, 12)
    caches.clear_all()
    assert (at_frame(cable, 12) == after).all()
    assert abs(after - before).max() > 1e-4


@pytest.mark.parametrize(("name", "value"), [("fps", 60), ("frame_start", 5), ("frame_start", 12)])
def test_a_new_timing_shows_at_once(scene, name, value):
    before = at_frame(cable := swinging(), 12)
    setattr(scene.render if name == "fps" else scene, name, value)
    after = stage.line(cable)
    caches.clear_all()
    assert at_frame(cable, 12) == approx(after, abs=1e-6) and abs(after - before).max() > 0.01


@pytest.mark.parametrize("make", [swinging, draped])
def test_a_move_with_no_key_is_lost_with_its_frame(make):
    lines = played(cable := make(), 12)
    bpy.context.scene.frame_set(8)
    bpy.data.objects["B"].location.y -= 0.2
    assert stage.line(cable)[-1] == approx(lines[7, -1] - (0, 0.2, 0), abs=1e-3)
    assert (at_frame(cable, 9) == lines[8]).all()
    assert (at_frame(cable, 1) == lines[0]).all(), "nor has it changed the layout"


def test_plain_and_still_cables_are_never_played(frames_played):
    rooms.floor()
    api.hang((0, 3, 1), (2, 3, 1), length=4, collide="SCENE")
    played(api.hang(*(each.object for each in swinging().catenary.anchors)), 1)
    api.cables()[1].catenary.inertia = False
    frames_played.clear()
    bpy.context.scene.frame_set(200)
    assert frames_played == []


def test_a_cable_sleeps_until_something_comes(scene):
    rooms.floor()
    near, far = (api.hang((0, y, 0.3), (2, y, 0.3), length=2.4, collide="SCENE") for y in (0, 3))
    crate = rooms.crate((1, -0.6, 0.15), (0.3, 0.3, 0.28))
    stage.key(crate, "location", {16: (1, 0.2, 0.15), 1: (1, -0.6, 0.15)})
    rests = stage.line(near), stage.line(far)
    assert at_frame(near, 2) == approx(rests[0], abs=1e-6)
    assert at_frame(near, 16)[:, 1].max() > 0.35
    assert stage.stored_line(far) == approx(rests[1], abs=1e-6)
    assert at_frame(near, 1) == approx(rests[0], abs=1e-6)


def test_a_cable_that_is_dragged_pushes_another():
    rooms.floor()
    a, b = stage.empties((0, 0, 0.02), (2, 0, 0.02))
    for end in (a, b):
        stage.key(end, "location", {16: (end.location.x, 0.6, 0.02), 1: end.location[:]})
    look = {"collide": "SCENE", "segments": 32}
    pusher = api.hang(a, b, length=2.01, **look)
    pushed = api.hang((0.7, 0.3, 0.02), (1.3, 0.3, 0.02), length=0.7, free_end=True, **look)
    before = stage.line(pushed)
    assert abs(at_frame(pushed, 16) - before).max() > 0.03
    assert rooms.apart(stage.stored_line(pusher), stage.stored_line(pushed)) > 0.035


@pytest.mark.parametrize("hide", ["hide_viewport", "hide_render"])
def test_hiding_changes_no_frame(hide):
    last = played(cable := draped(), 8)[-1]
    bpy.context.scene.frame_set(1)
    setattr(bpy.data.objects["Crate"], hide, True)
    bpy.data.objects["B"].hide_viewport = True
    bpy.context.view_layer.update()
    caches.clear_all()
    assert at_frame(cable, 8) == approx(last, abs=1e-6)


def test_a_cable_on_a_swinging_one_follows_it():
    holder = swinging()
    plain = api.hang(api.Anchor(holder, place=0.5), (1, 2, 0))
    tail = api.hang(api.Anchor(holder, place=0.5), (1, 0, -2), free_end=True, inertia=True)
    last = played(tail, 12)[-1]
    caches.clear_all()
    assert (at_frame(tail, 12) == last).all()
    for each in (plain, tail):
        assert stage.stored_line(each)[0] == approx(stage.stored_line(holder)[16], abs=5e-3)


def test_an_anchor_on_a_rigid_body_is_followed_once_that_has_played(scene):
    ball = rooms.crate((2, 0, 0), (0.2, 0.2, 0.2))
    stage.select(ball)
    bpy.ops.rigidbody.object_add()
    cable = api.hang((0, 0, 0), ball, length=4, inertia=True)
    scene.frame_set(10)  # Blender has not simulated it yet.
    lines = played(cable, 12)
    assert lines[11, -1] == approx(stage.where(ball), abs=1e-3) and lines[11, -1, 2] < -0.9
    caches.clear_all()
    assert at_frame(cable, 10) == approx(lines[9], abs=1e-3)


def test_frames_past_the_limit_of_memory_are_played_again(monkeypatch, frames_played):
    monkeypatch.setattr(memory, "MOST_BYTES", 100_000)
    lines = played(cable := swinging(), 40)
    (history,) = {each for each, _ in memory._all()}
    assert history.nbytes <= 100_000 and len(history.frames) < 15
    frames_played.clear()
    assert (at_frame(cable, 15) == lines[14]).all()
    assert frames_played == [13, 14, 15]


def test_a_frame_that_is_too_far_is_refused_at_once(frames_played):
    cable = swinging()
    bpy.context.scene.frame_set(500_000)
    assert "10,000 frames" in api.message(cable) and not frames_played


@pytest.mark.slow
@pytest.mark.parametrize("shot", ten_shots.SHOTS)
def test_an_ordinary_shot_plays_and_bakes_alike(scene, shot):
    cables = shot()
    takes = [played(cable, scene.frame_end) for cable in cables]
    assert [api.message(each) for each in cables] == [""] * len(cables)
    scene.frame_set(1)
    caches.clear_all()
    for lines, baked in zip(takes, api.bake(cables, 1, scene.frame_end), strict=True):
        assert stage.baked_lines(baked) == approx(lines, abs=1e-5)
        moves = steps(lines)
        assert moves.max() > 0.01
        is_sudden = moves[1:-1] > 3 * np.maximum(moves[:-2], moves[2:]) + 0.01
        assert not is_sudden.any(), is_sudden.argmax() + 3


def test_other_scenes_and_view_layers_do_not_outdate_the_cache(scene, monkeypatch):
    swinging(), scene.view_layers.new("Second")
    other = bpy.data.scenes.new("Other")
    with bpy.context.temp_override(scene=other, view_layer=other.view_layers[0]):
        api.hang((0, 0, 0), (2, 0, 0), gusts=5)
    for each in (scene, other):
        each.frame_set(9)
    monkeypatch.setattr(ScratchScene, "at", None)
    for frame in (3, 9, 10, 5):
        scene.frame_set(frame), other.frame_set(frame)
        assert not any(c.data["_catenary_record"].get("problem") for c in api.cables())


def test_a_start_on_the_command_line_changes_no_frame(monkeypatch, tmp_path):
    last = played(swinging(), 12)[-1]
    bpy.context.scene.frame_set(1)
    monkeypatch.setattr("sys.argv", ["blender", "-b", "shot.blend", "-s", "10", "-a"])
    stage.reopen(tmp_path / "shot.blend")
    bpy.context.scene.frame_start = 10
    assert at_frame(api.cables()[0], 12) == approx(last, abs=1e-6)


def test_a_bake_of_later_frames_is_what_was_played_until_the_first_frame_changes(scene):
    scene.frame_end, lines = 12, played(cable := swinging(), 12)
    assert stage.baked_lines(api.bake(cable, 8, 12)) == approx(lines[7:], abs=1e-6)
    scene.frame_start = 8
    assert "first frame has changed" in api.check_for_farm()[cable]
    api.bake(cable, 8, 12)
    assert api.check_for_farm() == {}


def test_a_frame_can_be_set_just_after_things_were_deleted(scene):
    last = at_frame(cable := swinging(), 4)
    for _ in range(5):
        made = api.game_mesh(api.hang((0, 3, 0), (2, 3, 0), style="ROPE"), triangles=200)
        bpy.context.view_layer.update()
        made.location.x += 1
        bpy.data.batch_remove([made, made.data, *bpy.data.images])
        assert (at_frame(cable, 4) == last).all()
