"""What is the user's stays, on a bake or a standalone copy and on the cable that it hides."""

import bpy
import looks
import numpy as np
import pytest
import stage
from catenary import api
from catenary.styles import groups
from pytest import approx

MAKERS = {"bake": lambda cable: api.bake(cable, 1, 5), "standalone": api.to_nodes}
makers = pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
outputs = pytest.mark.parametrize("output", ["MESH", "CURVE"])


@pytest.fixture(autouse=True)
def short_shot(scene):
    scene.frame_end = 5


def moving(**settings):
    a, b = stage.pair()
    stage.key(b, "location", {1: (10, 0, 0), 5: (6, 0, 0)})
    return api.hang(a, b, **{"length": 12, **settings})


def rendered():
    bpy.context.view_layer.update()
    return sorted(o.name for o in bpy.context.scene.objects if o.data and not o.hide_render)


def duplicate(*objects, linked=False):
    stage.select(*objects)
    bpy.ops.object.duplicate(linked=linked)
    return bpy.context.object


def delete(obj):
    stage.select(obj)
    bpy.ops.object.delete()


def material_shown(obj):
    mesh = stage.evaluated(obj).data
    return mesh.materials[mesh.polygons[0].material_index].name


@pytest.mark.parametrize("then", [api.unbake, MAKERS["bake"]])
@pytest.mark.parametrize("is_reopened", [False, True])
def test_a_duplicate_of_a_bake_is_the_users(tmp_path, then, is_reopened):
    baked = api.bake(moving(), 1, 3)
    prop = duplicate(baked)
    bpy.data.objects.remove(baked)
    prop.name, before = "Cable Baked", stage.surface(prop)
    if is_reopened:
        stage.reopen(tmp_path / "shot.blend")
    cable, prop = bpy.data.objects["Cable"], bpy.data.objects["Cable Baked"]
    cable.catenary.length = 15
    assert then(cable) != prop
    assert (stage.surface(prop), prop.hide_render) == (approx(before), False)


def test_a_mesh_that_is_named_like_a_bake_is_the_users():
    cable, mine = moving(), looks.box("Cable Baked")
    mine.shape_key_add()
    cable.hide_render = True
    assert api.bake(cable, 1, 5) != mine
    api.unbake(cable)
    assert (len(mine.data.vertices), mine.hide_render) == (8, False)


def test_a_linked_duplicate_keeps_its_shape_when_the_bake_is_made_again():
    prop = duplicate(api.bake(cable := moving(), 1, 5), linked=True)
    before, cable.catenary.length = stage.surface(prop), 15
    api.bake(cable, 1, 5)
    api.unbake(cable)
    assert stage.surface(prop) == approx(before)


def _paint(bake):
    bake.vertex_groups.new(name="Pin").add([0], 0.5, "REPLACE")


def _strip(bake):
    stage.key(bake, "color", {1: (1, 0, 0, 1), 5: (0, 0, 1, 1)})
    bake.animation_data.nla_tracks.new().strips.new("Mine", 1, bake.animation_data.action)
    bake.animation_data.action = None


def _sides(bake, value=None):
    if value:
        groups.set_inputs(bake.modifiers["Catenary"], {"Sides": value})
    return groups.inputs_of(bake.modifiers["Catenary"])["Sides"][1]


EDITS = {
    "modifier": (
        lambda b: b.modifiers.new("Mine", "WEIGHTED_NORMAL"),
        lambda b: b.modifiers["Mine"],
    ),
    "parent": (lambda b: setattr(b, "parent", stage.add("Ship")), lambda b: b.parent),
    "child": (lambda b: stage.add("Bird", parent=b), lambda b: b.children),
    "material": (
        lambda b: setattr(b, "active_material", bpy.data.materials.new("Red")),
        lambda b: material_shown(b) == b.active_material.name == "Red",
    ),
    "material input": (
        lambda b: groups.set_inputs(b.modifiers[0], {"Material": bpy.data.materials.new("Red")}),
        lambda b: material_shown(b) == "Red",
    ),
    "keys": (
        lambda b: stage.key(b, "pass_index", {1: 7, 5: 9}),
        lambda b: b.animation_data.action and b.pass_index == 7,
    ),
    "strip": (_strip, lambda b: b.animation_data.nla_tracks[0].strips["Mine"]),
    "driver": (lambda b: stage.drive(b, "pass_index", "3"), lambda b: b.animation_data.drivers[0]),
    "constraint": (lambda b: b.constraints.new("LIMIT_SCALE"), lambda b: b.constraints),
    "property": (lambda b: b.__setitem__("asset", 4), lambda b: b["asset"] == 4),
    "data property": (lambda b: b.data.__setitem__("asset", 4), lambda b: b.data["asset"] == 4),
    "visibility": (lambda b: setattr(b, "visible_shadow", False), lambda b: not b.visible_shadow),
    "weights": (_paint, lambda b: b.vertex_groups["Pin"].weight(0) == 0.5),
    "look": (lambda b: _sides(b, 4), lambda b: _sides(b) == 4),
}


@pytest.mark.parametrize("edit", EDITS)
def test_a_bake_keeps_the_users_changes(tmp_path, edit):
    change, is_there = EDITS[edit]
    change(api.bake(moving(), 1, 5))
    stage.reopen(tmp_path / "shot.blend")
    cable, baked = bpy.data.objects["Cable"], bpy.data.objects["Cable Baked"]
    assert (api.message(cable), api.check_for_farm()) == ("", {})
    for length, sag in ((30, 13.34155), (12, 2.92344)):
        api.update(cable, length=length, segments=length * 2)
        assert api.bake(cable, 1, 5) == baked
        assert is_there(baked)
        assert stage.surface(baked)[:, 2].min() == approx(-sag - 0.02, abs=1e-3)
        assert (rendered(), api.check_for_farm()) == (["Cable Baked"], {})
    api.unbake(cable)
    assert is_there(baked)
    assert rendered() == ["Cable"]


@outputs
def test_a_changed_bake_still_gets_what_has_changed_on_its_cable(scene, output):
    cable = moving(output=output)
    stage.key(cable, "location", {1: (0, 0, 0), 5: (1, 0, 0)})
    baked = api.bake(cable, 1, 5)
    baked.modifiers.new("Mine", "TRIANGULATE")
    stage.key(baked, "pass_index", {1: 7})
    cable.active_material, cable.parent = bpy.data.materials.new("Red"), stage.add("Ship")
    stage.key(cable.parent, "location", {1: (0, 1, 0), 5: (0, 3, 0)})
    stage.key(cable, "location", {5: (2, 2, 2)})
    stage.key(cable.catenary, "radius", {1: 0.1, 5: 0.3})
    cable.modifiers.new("Twice", "ARRAY").use_relative_offset = False
    cable.constraints.new("LIMIT_SCALE")
    cable["note"] = "new"
    api.bake(cable, 1, 5)
    for frame in (1, 5):
        scene.frame_set(frame)
        assert stage.surface(baked) == approx(stage.surface(cable), abs=1e-4)
    assert (baked.active_material.name, baked["note"], baked.pass_index) == ("Red", "new", 7)
    assert {"Mine", "Twice"} < set(baked.modifiers.keys()) and len(baked.constraints) == 1


def test_a_bake_follows_its_cables_strips(scene):
    cable = moving()
    baked = api.bake(cable, 1, 5)
    stage.key(baked, "pass_index", {1: 7, 5: 9})
    stage.key(cable, "location", {1: (0, 0, 0), 5: (1, 2, 3)})
    cable.animation_data.nla_tracks.new().strips.new("Move", 1, cable.animation_data.action)
    cable.animation_data.action = None
    api.bake(cable, 1, 5)
    scene.frame_set(5)
    assert stage.surface(baked) == approx(stage.surface(cable), abs=1e-4)
    assert baked.pass_index == 9


def test_where_both_have_changed_the_bake_keeps_its_own_and_says_so(caplog):
    baked = api.bake(cable := moving(), 1, 5)
    baked.active_material, cable.active_material = map(bpy.data.materials.new, ("Red", "Blue"))
    api.bake(cable, 1, 5)
    assert material_shown(baked) == "Red"
    assert "in place of the cable's: materials" in caplog.text


def test_a_sculpted_frame_is_kept_in_the_file(tmp_path, caplog):
    baked = api.bake(cable := moving(), 1, 5)
    baked.data.shape_keys.key_blocks[2].data[9].co.z = 7
    api.bake(cable, 1, 5)
    assert '"Cable Baked Old"' in caplog.text
    stage.reopen(tmp_path / "shot.blend")
    assert bpy.data.meshes["Cable Baked Old"].shape_keys.key_blocks[2].data[9].co.z == 7


@outputs
def test_an_untouched_bake_leaves_nothing_behind(scene, output):
    cable = moving(output=output)
    stage.key(cable.catenary, "radius", {1: 0.1, 5: 0.3})
    stage.key(cable, "hide_render", {1: False, 4: True})
    before = stage.census()
    for radius in (0.2, 0.4):
        stage.key(cable.catenary, "radius", {5: radius})
        api.bake(cable, 1, 5).hide_viewport = True
    scene.frame_set(3)
    cable.active_material.name = before["materials"][0] = "Rubber"
    api.unbake(cable)
    assert stage.census() == before


@makers
@pytest.mark.parametrize("remove", [delete, lambda copy: bpy.data.objects.remove(copy)])
def test_the_cable_renders_again_once_its_substitute_is_deleted(tmp_path, make, remove):
    name = make(moving()).name
    stage.reopen(tmp_path / "shot.blend")
    remove(bpy.data.objects[name])
    assert rendered() == ["Cable"]
    assert name not in bpy.data.objects
    assert list(api.check_for_farm().values()) == ["moves, and is not baked"]


@makers
@pytest.mark.parametrize("linked", [False, True])
def test_a_duplicate_of_the_cable_alone_renders(scene, make, linked):
    stage.key(cable := moving(), "hide_render", {1: False, 4: True})
    copy, twin = make(cable), duplicate(cable, linked=linked)
    for frame, names in ((4, []), (1, [copy.name, twin.name])):
        scene.frame_set(frame)
        assert rendered() == names
    assert make(twin) != copy


def test_a_cable_that_is_duplicated_with_its_bake_has_that_duplicate():
    baked = api.bake(cable := moving(), 1, 5)
    twin = duplicate(baked, cable)
    assert rendered() == ["Cable Baked", "Cable Baked.001"]
    api.unbake(twin)
    assert rendered() == ["Cable Baked", "Cable.001"]


@makers
def test_what_the_user_has_hidden_or_muted_stays_so(make):
    stage.key(cable := moving(), "hide_render", {1: False})
    curve = stage.curves(cable).find("hide_render")
    curve.mute = cable.hide_render = True
    copy = make(cable)
    api.unbake(cable) if copy.data.shape_keys else delete(copy)
    assert (rendered(), curve.mute) == ([], True)


def test_a_bake_of_a_converted_cable_is_of_its_new_type():
    api.bake(cable := moving(), 1, 5)
    baked = api.bake(api.convert(cable, "CURVE"), 1, 5)
    assert (baked.type, rendered()) == ("CURVE", ["Cable Baked"])


def test_a_standalone_copy_shows_the_material_that_it_is_given():
    copy = api.to_nodes(moving())
    copy.active_material = bpy.data.materials.new("Red")
    bpy.context.view_layer.update()
    assert material_shown(copy) == "Red"


@pytest.mark.parametrize("hide", ["object", "collection", "exclude"])
def test_a_cable_that_is_disabled_in_viewports_is_baked_all_the_same(scene, hide):
    cable = moving(collection=(home := stage.collection("Home")), style="LINE")
    scene.view_layers.new("With")
    if hide == "exclude":
        scene.view_layers[0].layer_collection.children["Home"].exclude = True
    else:
        (cable if hide == "object" else home).hide_viewport = True
    assert api.check_for_farm() == {cable: "moves, and is not baked"}
    (baked,) = api.bake(None, 1, 5)
    last = np.array([point.co for point in baked.data.shape_keys.key_blocks[-1].data])
    stage.assert_hangs(last, (0, 0, 0), (6, 0, 0), length=12)
    assert (api.check_for_farm(), len(bpy.data.objects)) == ({}, 4)


@pytest.mark.parametrize("edit", ["apply", "origin", "convert"])
def test_a_bake_lies_on_its_cable_again_after_blenders_own_commands(scene, edit):
    cable = moving()
    cable.location = 1, 2, 3
    stage.select(baked := api.bake(cable, 1, 5))
    {
        "apply": bpy.ops.object.transform_apply,
        "origin": lambda: bpy.ops.object.origin_set(type="ORIGIN_GEOMETRY"),
        "convert": lambda: bpy.ops.object.convert(target="MESH"),
    }[edit]()
    for _ in range(2):
        api.bake(cable, 1, 5)
        scene.frame_set(4)
        assert stage.surface(baked) == approx(stage.surface(cable), abs=1e-4)


def test_a_bake_on_the_rig_that_carries_its_anchors_moves_once(scene):
    cable, rig = moving(), stage.add("Rig")
    for anchor in cable.catenary.anchors:
        anchor.object.parent = rig
    (baked := api.bake(cable, 1, 5)).parent = rig
    stage.key(rig, "location", {1: (0, 0, 2), 5: (0, 3, 2)})
    api.bake(cable, 1, 5)
    scene.frame_set(4)
    assert (stage.surface(baked), baked.parent) == (approx(stage.surface(cable), abs=1e-4), rig)


@pytest.mark.parametrize("is_keyed", [False, True])
def test_a_bake_that_was_moved_stays_where_it_is(scene, is_keyed):
    baked = api.bake(cable := moving(), 1, 5)
    stage.key(baked, "location", {1: (0, 0, 0), 5: (0, 2, 0)}) if is_keyed else None
    baked.location.y = 2
    api.bake(cable, 1, 5)
    scene.frame_set(5)
    assert stage.surface(baked) == approx(stage.surface(cable) + np.array((0, 2, 0)), abs=1e-4)


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda bake: bake.shape_key_clear(), "keys were removed"),
        (lambda bake: bake.modifiers.clear(), "keys were removed"),
        (lambda bake: setattr(bake, "hide_render", True), "so is its bake"),
    ],
)
def test_a_bake_that_no_longer_plays_is_listed(edit, words):
    edit(api.bake(cable := moving(), 1, 5))
    assert words in api.check_for_farm()[cable]


def test_a_bake_is_checked_though_its_cable_is_put_away(scene):
    api.bake(cable := moving(), 1, 5)
    stage.collection("Live").objects.link(cable), scene.collection.objects.unlink(cable)
    scene.view_layers[0].layer_collection.children["Live"].exclude = True
    assert api.check_for_farm() == {}
    bpy.data.objects["A"].location.z = 1
    assert "out of date" in api.check_for_farm()[cable]
    assert len(api.bake(None, 1, 5)) == 1
    assert api.check_for_farm() == {}


def test_a_longer_bake_replaces_a_shorter_one(scene):
    api.bake(cable := moving(), 1, 1)
    scene.frame_end = 60
    assert len(api.bake(cable, 1, 60).data.shape_keys.key_blocks) == 60
    assert api.check_for_farm() == {}
