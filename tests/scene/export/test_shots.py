"""Baking many cables, baking again, and what a render farm would get wrong."""

import bpy
import pytest
import sidebar
import stage
from catenary import api


def moving(name="Cable"):
    a, b = stage.pair()
    stage.key(b, "location", {1: (10, 0, 0), 5: (6, 0, 0)})
    return api.hang(a, b, length=12, name=name)


@pytest.fixture(autouse=True)
def short_shot(scene):
    scene.frame_end = 5


def rendered():
    return sorted(o.name for o in bpy.context.scene.objects if o.data and not o.hide_render)


def test_all_that_move_are_baked_in_one_pass():
    moving("One"), moving("Two"), api.hang(*stage.pair(), name="Still")
    frames = []

    def count(scene, *_):
        frames.append(scene.frame_current)

    bpy.app.handlers.frame_change_pre.append(count)
    made = api.bake(None, 1, 5)
    bpy.app.handlers.frame_change_pre.remove(count)
    assert [each.name for each in made] == ["One Baked", "Two Baked"]
    assert frames.count(3) == 1
    assert rendered() == ["One Baked", "Still", "Two Baked"]


def test_the_operator_bakes_the_selection():
    stage.select(moving("One"), moving("Two"))
    moving("Other")
    bpy.ops.catenary.bake(inertia=True)
    assert rendered() == ["One Baked", "Other", "Two Baked"]


def test_baking_again_replaces_the_last_whatever_it_is_called(tmp_path):
    api.bake(moving(), 1, 5).name = "Mine"
    stage.reopen(tmp_path / "shot.blend")
    before = stage.census()
    baked = api.bake(bpy.data.objects["Cable"], 1, 3)
    assert rendered() == [baked.name]
    assert len(baked.data.shape_keys.key_blocks) == 3
    assert [*map(len, stage.census().values())] == [*map(len, before.values())]


@pytest.mark.parametrize("given", ["Cable", "Cable Baked"])
def test_unbake_leaves_the_file_as_it_was(given):
    cable, before = moving(), stage.census()
    api.bake(cable, 1, 5)
    assert api.unbake(bpy.data.objects[given]) == cable
    assert (rendered(), stage.census()) == (["Cable"], before)
    with pytest.raises(api.CatenaryError, match="not a baked cable"):
        api.unbake(cable)


CHANGES = {
    "a setting": lambda cable: api.update(cable, length=13),
    "a key": lambda _: stage.key(bpy.data.objects["B"], "location", {4: (7, 1, 0)}),
    "an anchor": lambda _: setattr(bpy.data.objects["A"], "location", (0, 1, 0)),
    "its scale": lambda cable: setattr(cable, "scale", (2, 2, 2)),
    "its material": lambda cable: setattr(cable, "active_material", bpy.data.materials.new("Red")),
    "its modifiers": lambda cable: cable.modifiers.new("Mine", "SMOOTH"),
    "the frame rate": lambda _: setattr(bpy.context.scene.render, "fps", 30),
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_panels_say_when_a_bake_is_out_of_date(scene, tmp_path, change):
    api.bake(moving(), 1, 5)
    stage.reopen(tmp_path / "shot.blend")
    cable, baked = bpy.data.objects["Cable"], bpy.data.objects["Cable Baked"]
    bpy.context.scene.frame_set(3)
    assert (api.message(cable), api.check_for_farm()) == ("", {})
    CHANGES[change](cable)
    for active in (cable, baked):
        stage.select(active)
        bpy.context.view_layer.update()
        assert "out of date" in " ".join(sidebar.labels(active))
    assert "out of date" in api.check_for_farm()[cable]
    api.bake(cable, 1, 5)
    assert api.message(cable) == ""


def test_the_farm_check_lists_what_would_stand_still(scene):
    live, short, hidden = moving("Live"), moving("Short"), moving("Hidden")
    api.bake(short, 1, 3)
    api.bake(moving("Whole"), 1, 5)
    hidden.hide_render = True
    api.hang(*stage.pair(), name="Swaying", sway=0.3)
    slack = api.hang(*stage.pair(), name="Slack")
    stage.key(slack.catenary, "length_factor", {1: 0.1, 5: 0.2})
    assert api.check_for_farm() == {
        live: "moves, and is not baked",
        short: "is baked for frames 1–3 only",
        slack: "moves, and is not baked",
    }
    bpy.ops.catenary.check_farm()
    assert set(bpy.context.selected_objects) == {live, short, slack}


@pytest.mark.parametrize("make", [lambda cable: api.bake(cable, 1, 5), api.to_nodes])
def test_a_script_leaves_the_selection_alone(make):
    stage.select(cable := moving())
    make(cable)
    assert bpy.context.selected_objects == [cable]


def test_an_object_on_a_follow_path_keeps_up_with_a_live_cable(scene):
    cable, rider = api.convert(moving(), "CURVE"), stage.add("Rider")
    path = rider.constraints.new("FOLLOW_PATH")
    path.target, path.use_fixed_location, path.offset_factor = cable, True, 0.5
    cable.data.use_path = True
    scene.frame_set(3)
    place = rider.evaluated_get(bpy.context.view_layer.depsgraph).matrix_world.translation
    assert place[:] == pytest.approx((4, 0, -4.02107), abs=0.01)


@pytest.mark.parametrize(
    "again", [lambda: api.bake(None, 1, 5), lambda: bpy.ops.catenary.bake(cables="MOVING")]
)
def test_baking_again_keeps_each_cables_inertia(scene, again):
    cables = [moving(name) for name in ("Calm", "Windy", "Plain")]
    api.bake(cables[0], 1, 5, inertia=True, damping=9, speed=2)
    api.bake(cables[1], 1, 5, inertia=True, gusts=20)
    api.bake(cables[2], 1, 5)

    def shapes():
        scene.frame_set(5)
        return [stage.surface(bpy.data.objects[f"{each.name} Baked"]) for each in cables]

    before = shapes()
    again()
    for shape, last in zip(shapes(), before, strict=True):
        assert shape == pytest.approx(last, abs=1e-5)
    api.bake(None, 1, 5, inertia=False)
    assert abs(before[0] - before[2]).max() > 0.1
    assert shapes()[0] == pytest.approx(before[2], abs=1e-5)


@pytest.mark.parametrize("make", [lambda cable: api.bake(cable, 1, 5), api.to_nodes])
def test_nothing_is_made_to_render_beside_a_standalone_copy(make):
    copy = api.to_nodes(cable := moving())
    with pytest.raises(api.CatenaryError, match="would render too"):
        make(cable)
    bpy.data.objects.remove(copy)
    assert [make(cable).name] == rendered()
