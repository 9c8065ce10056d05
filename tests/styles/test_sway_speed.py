"""A keyed sway speed: the phase is its integral over time."""

import bpy
import numpy as np
import pytest
import stage
from catenary import api
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
SWAY = 0.5


def speeding_up(**settings):
    """From 0.5 Hz on frame 24 to 1.5 Hz on frame 48."""
    given = {"style": "LINE", "sway": SWAY, "sway_phase": 0} | settings
    cable = api.hang(*stage.pair(), length=12, **given)
    stage.key(cable.catenary, "sway_speed", {24: 0.5, 48: 1.5})
    return cable


def expected(frame):
    seconds = frame / 24
    swings = 0.5 * seconds + np.clip(seconds - 1, 0, 1) ** 2 / 2 + max(seconds - 2, 0)
    return SWAY * np.sin(2 * np.pi * swings)


def angle(thing, frame):
    bpy.context.scene.frame_set(int(frame // 1), subframe=frame % 1)
    points = stage.surface(thing)
    _, y, z = points[len(points) // 2]
    return np.arctan2(y, -z)


def test_the_phase_is_the_integral_however_a_frame_is_reached():
    cable = speeding_up()
    for frame in (41, 5, 1003, 30, 31, 31.5, -7, 0, 41, 53, 54):
        assert angle(cable, frame) == approx(expected(frame), abs=1e-4)


def test_it_follows_the_frame_rate_and_time_stretching(scene):
    cable = speeding_up()
    scene.render.fps, scene.render.fps_base, scene.render.frame_map_new = 36, 1.5, 200
    assert angle(cable, 82) == approx(expected(41), abs=1e-4)


@pytest.mark.parametrize("interpolation", ["BEZIER", "CONSTANT"])
def test_other_curves_and_their_cycles(interpolation):
    cable = speeding_up()
    (curve,) = stage.curves(cable)
    for point in curve.keyframe_points:
        point.interpolation = interpolation
    curve.modifiers.new("CYCLES")
    swings = sum(curve.evaluate(frame) for frame in np.arange(0.005, 89, 0.01)) / 2400
    assert angle(cable, 89) == approx(SWAY * np.sin(2 * np.pi * swings), abs=2e-3)


def test_with_its_keys_muted_or_gone_the_speed_is_constant():
    cable = speeding_up()
    angle(cable, 53)
    constant = approx(SWAY * np.sin(2 * np.pi * 1.5 * 53 / 24), abs=1e-4)
    (curve,) = stage.curves(cable)
    for is_muted in (True, False):
        curve.mute = is_muted
        assert angle(cable, 53) == (constant if is_muted else approx(expected(53), abs=1e-4))
    cable.animation_data.action = None
    assert angle(cable, 53) == constant


def test_a_cable_that_hangs_from_it_goes_along():
    top = speeding_up()
    tap = api.hang(top, (5, 3, -9), style="LINE")
    tap.catenary.anchors[0].kind, tap.catenary.anchors[0].place = "CABLE", 0.5
    for frame in (41, 30, 53, 54):
        bpy.context.scene.frame_set(frame)
        _, y, z = stage.line(tap)[0]
        assert np.arctan2(y, -z) == approx(expected(frame), abs=1e-4)


@pytest.mark.parametrize("kind", ["bake", "standalone"])
def test_copies_play_it_without_the_extension(kind):
    import catenary

    cable = speeding_up()
    angle(cable, 35)
    copy = api.bake(cable, 20, 52) if kind == "bake" else api.to_nodes(cable)
    assert "sway_speed" not in copy
    catenary.unregister()
    try:
        for frame in (41, 5, 30, 31.5, -7, 53, 1003):
            assert angle(copy, frame) == approx(expected(frame), abs=1e-4 + 2e-3 * (frame % 1))
    finally:
        catenary.register()


def test_a_render_shows_its_own_frames(scene, tmp_path):
    cable, seen = speeding_up(), {}

    def note(scene, depsgraph):
        if depsgraph.mode == "RENDER":
            depsgraph.update()
            vertices = cable.evaluated_get(depsgraph).data.vertices
            _, y, z = vertices[len(vertices) // 2].co
            seen[scene.frame_current] = np.arctan2(y, -z)

    stage.front_camera(pixels=4)
    scene.frame_start, scene.frame_end = 40, 42
    bpy.app.handlers.frame_change_post.append(note)
    try:
        stage.render(tmp_path / "frame", animation=True)
    finally:
        bpy.app.handlers.frame_change_post.remove(note)
    assert seen == approx({frame: expected(frame) for frame in (40, 41, 42)}, abs=1e-4)


def test_a_bake_of_it_is_not_out_of_date(scene):
    cable = speeding_up()
    scene.frame_start, scene.frame_end = 20, 52
    api.bake(cable, 20, 52)
    assert not api.check_for_farm()
