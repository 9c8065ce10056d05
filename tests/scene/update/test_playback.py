"""A frame reads only what moves, and yet misses no change."""

import cProfile
import pstats

import bpy
import numpy as np
import pytest
import stage
from catenary import api
from catenary.scene.update import handlers
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")


def moving(row=0, **settings):
    """Its end is at (10, row, frame)."""
    start, end = stage.empties((0, row, 0), (10, row, 0))
    stage.key(end, "location", {0: (10, row, 0), 20: (10, row, 20)})
    return api.hang(start, end, **settings), start, end


def play(*frames):
    for frame in frames:
        bpy.context.scene.frame_set(frame)


def calls_on_a_frame():
    """Those of Python's own functions count too."""
    profile, listed = cProfile.Profile(), bpy.app.handlers.frame_change_post
    place = listed.index(handlers.after_frame_change)
    play(1, 2)
    listed[place] = lambda *given: profile.runcall(handlers.after_frame_change, *given)
    try:
        play(3)
    finally:
        listed[place] = handlers.after_frame_change
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize(
    ("settings", "most"), [({}, 350), ({"physics": True}, 450), ({"style": "CHAIN"}, 350)]
)
def test_the_calls_for_each_moving_cable_stay_few(settings, most):
    for row in range(5):
        moving(row, **settings)
    of_five = calls_on_a_frame()
    cables = [moving(row, **settings)[0] for row in range(5, 15)]
    assert 50 < (calls_on_a_frame() - of_five) / 10 < most
    assert stage.line(cables[-1])[-1] == approx((10, 14, 3), abs=1e-5)


def keyed(cable, name, value):
    stage.key(cable.catenary, name, {2: getattr(cable.catenary, name), 3: value})


def driven(cable, name, value):
    stage.drive(cable.catenary, name, f"{value} if frame > 2 else {getattr(cable.catenary, name)}")


def edited(cable, name, value):
    setattr(cable.catenary, name, value)


@pytest.mark.parametrize("change", [keyed, driven, edited])
@pytest.mark.parametrize("is_updated", [False, True])
def test_a_changed_setting_shows_in_the_same_frame(change, is_updated):
    cable, *_ = moving(length_factor=0.1, radius=0.02)
    play(1, 2)
    change(cable, "length_factor", 0.5)
    change(cable, "radius", 0.1)
    if is_updated:
        bpy.context.view_layer.update()
    play(3)
    line = stage.line(cable)
    stage.assert_hangs(line, (0, 0, 0), (10, 0, 3), length=1.5 * np.hypot(10, 3))
    offsets = stage.surface(cable).reshape(len(line), -1, 3) - line[:, None]
    assert np.linalg.norm(offsets, axis=2) == approx(0.1, abs=1e-3)


def swap_the_anchor(cable, start):
    cable.catenary.anchors[0].object = stage.add("Other", location=(1, 2, 3))


def offset_the_anchor(cable, start):
    cable.catenary.anchors[0].offset = (1, 2, 3)


def move_the_anchor(cable, start):
    start.location = (1, 2, 3)


def parent_the_anchor(cable, start):
    start.parent = stage.add("Parent", location=(1, 2, 3))


def move_the_cable_too(cable, start):
    start.location, cable.location, cable.rotation_euler = (1, 2, 3), (5, 5, 5), (1, 2, 3)


def damage_the_line(cable, start):
    start.location = (1, 2, 3)
    cable.data.vertices[5].co.z += 1
    cable.data.update()


@pytest.mark.parametrize(
    "edit",
    [
        swap_the_anchor,
        offset_the_anchor,
        move_the_anchor,
        parent_the_anchor,
        move_the_cable_too,
        damage_the_line,
    ],
)
def test_a_scripts_edit_between_two_frames_shows_in_the_second(edit):
    cable, start, _ = moving(length=15)
    play(1, 2)
    edit(cable, start)
    for frame in (3, 4):
        play(frame)
        stage.assert_hangs(stage.line(cable), (1, 2, 3), (10, 0, frame), length=15)


def test_a_keyed_offset_and_a_paused_cable_are_obeyed():
    (cable, *_), (paused, *_) = moving(length=15), moving(1)
    play(1, 2)
    stage.key(cable.catenary.anchors[0], "offset", {2: (0, 0, 0), 4: (0, 0, 2)})
    paused.catenary.live = False
    play(3)
    stage.assert_hangs(stage.line(cable), (0, 0, 1), (10, 0, 3), length=15)
    assert stage.line(paused)[-1] == approx((10, 1, 2), abs=1e-5)
