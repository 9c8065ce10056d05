import bpy
import pixels
import pytest
import stage
from catenary import api
from catenary.scene.export.bake import baking
from processes import run_python
from pytest import approx

outputs = pytest.mark.parametrize("output", ["MESH", "CURVE"])


def animated(scene, **settings):
    a, b = stage.pair()
    stage.key(b, "location", {1: (10, 0, 0), 5: (6, 0, 0)})
    cable = api.hang(a, b, length=12, **settings)
    stage.key(cable.catenary, "radius", {1: 0.2, 5: 0.4})
    scene.frame_set(2)
    return cable


@outputs
@pytest.mark.slow
def test_farm_renders_single_frames_without_the_extension(scene, tmp_path, output):
    api.bake(animated(scene, output=output), 1, 5)
    stage.front_camera()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    for frame in (5, 3):
        code = f"""
        import bpy
        bpy.ops.wm.open_mainfile(filepath="shot.blend", use_scripts=False)
        assert not hasattr(bpy.types.Object, "catenary")
        bpy.context.scene.frame_current = {frame}
        bpy.context.scene.render.filepath = "//{frame}.png"
        bpy.ops.render.render(write_still=True)
        """
        run_python(code, tmp_path)
        end, radius = (11 - frame, 0, 0), 0.15 + 0.05 * frame
        pixels.assert_shows(tmp_path / f"{frame}.png", (0, 0, 0), end, radius, length=12)


@outputs
def test_copy_is_plain_and_matches_the_live_cable_which_stays(scene, output):
    cable = animated(scene, output=output)
    stage.key(cable, "location", {1: (0, 0, 0), 5: (3, 2, 1)})
    scene.frame_set(2)
    keyed = cable.animation_data.action
    baked = api.bake(cable, 1, 5)
    assert scene.frame_current == 2
    assert not (baked.is_property_set("catenary") or baked.animation_data.drivers)
    assert (cable.animation_data.action, cable.data.shape_keys) == (keyed, None)
    assert (cable.hide_render, baked.hide_render) == (True, False)
    for frame, subframe, within in ((5, 0, 1e-4), (1, 0, 1e-4), (3, 0, 1e-4), (3, 0.5, 0.05)):
        scene.frame_set(frame, subframe=subframe)
        assert stage.surface(baked) == approx(stage.surface(cable), abs=within)
    scene.frame_set(3)
    assert stage.sag(cable) == approx(4.02107, abs=1e-5)


@pytest.mark.slow
@pytest.mark.once
def test_a_long_bake_does_not_drift(scene):
    cable = api.hang(*stage.pair(), sag=1, segments=2, style="LINE")
    stage.drive(cable.catenary, "sag", "1 + fmod(frame, 2)")
    baked = api.bake(cable, 1, 3000)
    for frame in (2, 1501, 2998, 2999, 3000):
        scene.frame_set(frame)
        assert stage.surface(baked)[1, 2] == approx(-1 - frame % 2, abs=1e-3)


def test_a_simulation_is_played_from_its_start(scene):
    bpy.ops.mesh.primitive_cube_add(location=(8, 0, 3))
    bpy.ops.rigidbody.object_add()
    baked = api.bake(api.hang((0, 0, 0), bpy.context.object, style="LINE"), 13, 14)
    scene.frame_set(13)
    assert stage.surface(baked)[-1, 2] == approx(3 - 9.81 / 2 * 0.5**2, abs=0.1)


def test_operator_takes_the_scenes_range(scene):
    stage.select(animated(scene))
    scene.frame_start, scene.frame_end = 2, 4
    bpy.ops.catenary.bake()
    keys = bpy.context.active_object.data.shape_keys.key_blocks
    assert keys.keys() == ["Frame 2", "Frame 3", "Frame 4"]


def test_cancelling_leaves_nothing(scene):
    cable = animated(scene)
    before, steps = stage.census(), baking([cable], 1, 4)
    assert [next(steps) for _ in range(3)] == [0.25, 0.5, 0.75]
    steps.close()
    assert (stage.census(), scene.frame_current) == (before, 2)


@pytest.mark.parametrize(
    ("frames", "segments", "message"),
    [
        ((5, 1), 32, "comes before"),
        ((1, 2.5), 32, "whole numbers"),
        ((1, 500_000), 32, "over the limit"),
        ((1, 9000), 10_000, "The limit is 50,000,000"),
        ((1, 9), 32, "Frame 7: The cable's scale is zero"),
    ],
)
def test_refusals_leave_nothing(scene, frames, segments, message):
    cable = animated(scene, segments=segments)
    stage.key(cable, "scale", {6: (1, 1, 1), 7: (0, 0, 0)})
    before = stage.census()
    with pytest.raises(api.CatenaryError, match=message):
        api.bake(cable, *frames)
    assert (stage.census(), scene.frame_current) == (before, 2)


def test_keys_on_visibility_do_not_bring_the_live_cable_back(scene):
    cable = animated(scene)
    stage.key(cable, "hide_render", {1: True, 3: False})
    baked = api.bake(cable, 1, 5)
    for frame in (1, 4):
        scene.frame_set(frame)
        assert (cable.hide_render, baked.hide_render) == (True, frame < 3)


def test_a_paused_cable_is_refused(scene):
    cable = animated(scene)
    cable.catenary.live = False
    with pytest.raises(api.CatenaryError, match="paused"):
        api.bake(cable, 1, 5)


def test_a_bake_says_when_it_holds_the_thickness_still(scene, caplog):
    cable = animated(scene, strands=3)
    api.bake(cable, 1, 5)
    assert "Vary Radius" not in caplog.text
    stage.key(cable.catenary, "radius_variation", {1: 0, 5: 0.8})
    api.bake(cable, 1, 5)
    assert "Vary Radius" in caplog.text


@pytest.mark.parametrize("is_picked", [True, False])
def test_sway_goes_round_with_a_loop(scene, caplog, is_picked):
    cable = api.hang(*stage.pair(), sway=0.5, style="LINE")
    (baked,) = api.bake([cable] if is_picked else None, 1, 48, loop=True)
    shapes = {}
    for frame in (1, 13, 49):
        scene.frame_set(frame)
        shapes[frame] = stage.surface(baked)
    assert shapes[49] == approx(shapes[1], abs=1e-4)
    assert shapes[13] != approx(shapes[1], abs=0.01)
    assert "For 0.4 Hz, bake 60 frames" in caplog.text
    assert (cable.catenary.sway_speed, api.message(cable)) == (approx(0.4), "")
    api.bake(cable, 1, 48, loop=False)
    assert stage.surface(baked) == approx(stage.surface(cable), abs=1e-4)
