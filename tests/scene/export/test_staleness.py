"""Nothing stale passes for fresh, whatever moves a cable, and nothing fresh for stale."""

import bpy
import looks
import pytest
import rooms
import shares
import stage
from catenary import api

LAST = 6


@pytest.fixture(autouse=True)
def short_shot(scene):
    scene.frame_end = LAST
    yield
    bpy.app.handlers.frame_change_pre.clear()


def keyed(place=(9.5, 0, 0.5)):
    end = stage.add("End")
    stage.key(end, "location", {1: (10, 0, 0), LAST: place})
    return end


def hang(end, **settings):
    return api.hang((0, 0, 0), end, **settings)


# Each returns a cable that moves, and a change that leaves frame 1 as it is.


def influence():
    follower = (end := stage.add("End", location=(10, 0, 0))).constraints.new("COPY_LOCATION")
    follower.target = keyed()
    return hang(end), lambda: setattr(follower, "influence", 0.5)


def reversed_strip():
    stage.key(end := keyed((10, 0, 0)), "location", {2: (9.9, 0, 0.1)})
    strip = end.animation_data.nla_tracks.new().strips.new("Move", 1, end.animation_data.action)
    end.animation_data.action = None
    return hang(end), lambda: setattr(strip, "use_reverse", True)


def easing():
    key = stage.curves(end := keyed())[0].keyframe_points[0]
    key.interpolation = "CUBIC"
    return hang(end), lambda: setattr(key, "easing", "EASE_OUT")


def follow_path():
    path, end = looks.outline(), stage.add("End")
    rider = end.constraints.new("FOLLOW_PATH")
    rider.target, rider.use_fixed_location, path.scale = path, True, (0.05,) * 3
    path.data.use_path, path.data.splines[0].use_cyclic_u = True, False
    stage.key(rider, "offset_factor", {1: 0, LAST: 1})
    return hang(end), lambda: setattr(path.data.splines[0].points[3], "co", (5, -4, 0, 1))


def driving_property():
    cable, bpy.context.scene["rate"] = hang((10, 0, 0), length=12), 0.5
    driver = cable.catenary.driver_add("length").driver
    target = driver.variables.new().targets[0]
    target.id_type, target.id, target.data_path = "SCENE", bpy.context.scene, '["rate"]'
    driver.expression = "12 + var * (frame - 1)"
    return cable, lambda: bpy.context.scene.__setitem__("rate", 1.0)


def armature_constraint():
    rig, end = stage.armature(), stage.add("End", location=(10, 0, 0))
    stage.key(rig.pose.bones["Arm"], "location", {1: (0, 0, 0), LAST: (0, 0, 2)})
    target = end.constraints.new("ARMATURE").targets.new()
    target.target, target.subtarget = rig, "Arm"
    return hang(end), lambda: setattr(target, "weight", 0)


def keyed_texture():
    box, texture = looks.box(), bpy.data.textures.new("Bumps", "CLOUDS")
    box.modifiers.new("Bumps", "DISPLACE").texture = texture
    stage.key(texture, "intensity", {1: 1, LAST: 2})
    return hang(api.Anchor(box, vertex=0)), lambda: stage.key(texture, "intensity", {LAST: 0.5})


def script(name="location"):
    cable, rate = hang(end := stage.add("End", location=(10, 0, 0))), [0.1]

    def move(scene, *_):
        amount = rate[0] * (scene.frame_current - 1)
        if name == "location":
            end.location.z = amount
        else:
            cable.catenary.radius = 0.1 + amount

    bpy.app.handlers.frame_change_pre.append(move)
    return cable, lambda: rate.insert(0, 0.2)


def scripted_setting():
    return script("radius")


def holder():
    end, tap = keyed(), stage.add("Tap", location=(5, 5, 0))
    line = hang(end, name="Line")
    line.hide_render = True
    cable = api.hang(api.Anchor(line, place=0.5), tap)
    stage.key(line.catenary, "length_factor", {1: 0.1, LAST: 0.1})
    return cable, lambda: stage.key(line.catenary, "length_factor", {LAST: 0.5})


def draped(**settings):
    rooms.floor()
    crate, end = rooms.crate(size=(0.6, 0.6, 0.6), middle=(0, 0, 0.3)), stage.add("End")
    stage.key(end, "location", {1: (2, 0, 0.5), LAST: (1.8, 0.2, 0.5)})
    bpy.context.scene.frame_set(1)
    return api.hang((-2, 0, 0.5), end, collide="SCENE", length=4.8, **settings), crate


def displaced_obstacle():
    cable, crate = draped()
    stage.key(bumps := crate.modifiers.new("Bumps", "DISPLACE"), "strength", {1: 0, LAST: 0.05})
    bumps.mid_level = 0
    return cable, lambda: setattr(bumps, "mid_level", 1)


def obstacles_shape_key():
    cable, crate = draped()
    crate.shape_key_add()
    stage.key(key := crate.shape_key_add(), "value", {1: 0, LAST: 1})
    return cable, lambda: [setattr(point.co, "z", point.co.z + 0.1) for point in key.data]


def drop_again():
    cable, _ = draped()
    for y in (0.4, 0.8, 0.4, 0):
        cable.catenary.anchors[0].point.y = y
        bpy.context.view_layer.update()
    return cable, lambda: api.drop_again(cable)


def cable_beneath():
    under, _ = draped(name="Under")
    under.hide_render = True
    stage.key(under.catenary, "length", {1: 4.8, LAST: 4.8})
    stage.key(end := stage.add("Other"), "location", {1: (1, 2, 0.3), LAST: (1.1, 2, 0.3)})
    bpy.context.scene.frame_set(1)
    cable = api.hang((1, -2, 0.3), end, collide="SCENE", length=4.5)
    return cable, lambda: stage.key(under.catenary, "length", {LAST: 5})


def model():
    cable = hang(keyed(), style="CUSTOM", custom_mesh=(piece := looks.box()))
    return cable, lambda: setattr(piece.scale, "x", 2)


CASES = [influence, reversed_strip, easing, follow_path, driving_property, armature_constraint]
CASES += [keyed_texture, script, scripted_setting, holder, displaced_obstacle, obstacles_shape_key]
CASES += [drop_again, cable_beneath, model]


@pytest.mark.parametrize("inertia", shares.first(1, [False, True]))
@pytest.mark.parametrize("case", CASES)
def test_what_moves_is_listed_until_it_is_baked_and_again_after_a_change(scene, case, inertia):
    cable, change = case()
    scene.frame_set(1)
    assert api.check_for_farm() == {cable: "moves, and is not baked"}
    assert len(api.bake(None, 1, LAST, inertia=inertia)) == 1
    assert (api.check_for_farm(), api.message(cable)) == ({}, "")
    change()
    assert "out of date" in api.check_for_farm()[cable]


@pytest.mark.parametrize("case", [holder, cable_beneath])
def test_cables_that_swing_together_are_fresh(scene, case):
    case()
    scene.frame_set(1)
    api.bake(api.cables(), 1, LAST, inertia=True)
    assert api.check_for_farm() == {}


@pytest.mark.parametrize("inertia", [False, True])
def test_new_names_another_frame_and_reopening_outdate_nothing(scene, tmp_path, inertia):
    cable, _ = draped(sway_speed=2)
    cable.parent = stage.add("Set")
    api.bake(cable, 1, LAST, inertia=inertia)
    scene.frame_set(4)
    for block in (*bpy.data.objects, *bpy.data.materials, *bpy.data.actions, *bpy.data.meshes):
        block.name += " Renamed"
    cable.catenary.viewport_detail = "LOW"
    stage.add("Far", location=(90, 0, 0))
    stage.reopen(tmp_path / "shot.blend")
    assert (api.check_for_farm(), api.message(api.cables()[0])) == ({}, "")


def test_a_millimetre_shows_at_map_coordinates():
    stage.key((cable := api.hang((5e5, 4e6, 0), (5e5 + 9, 4e6, 0))).catenary, "sag", {1: 1, 5: 2})
    api.bake(cable, 1, LAST)
    cable.catenary.anchors[1].point.z = 0.001
    assert "out of date" in api.check_for_farm()[cable]


@pytest.mark.parametrize("where", ["instance", "nested instance", "background set"])
def test_a_cable_that_is_in_no_view_layer_is_listed_and_baked(scene, where):
    home = stage.collection("Home")
    cable = hang(end := keyed(), collection=home, style="LINE", length=12)
    home.objects.link(end), scene.collection.objects.unlink(end)
    scene.collection.children.unlink(home)
    assert api.check_for_farm() == {}
    if where == "background set":
        scene.background_set = bpy.data.scenes.new("Set")
        scene.background_set.collection.children.link(home)
    for outer in {"instance": [None], "nested instance": ["Outer", None]}.get(where, ()):
        outer = outer and bpy.data.collections.new(outer)
        instance = stage.add("Instance", collection=outer)
        instance.instance_type, instance.instance_collection, home = "COLLECTION", home, outer
    assert api.check_for_farm() == {cable: "moves, and is not baked"}
    (baked,) = api.bake(None, 1, LAST)
    assert baked.data.shape_keys.key_blocks[-1].data[-1].co[:] == pytest.approx(
        (9.5, 0, 0.5), abs=1e-5
    )
    assert api.check_for_farm() == {}


CHANGES = {
    "a setting": lambda cable: api.update(cable, radius=0.1),
    "a key": lambda cable: stage.key(cable.catenary, "length", {LAST: 15}),
    "a holder": lambda cable: setattr(cable.catenary.anchors[1], "object", stage.add("Other")),
    "a point": lambda cable: setattr(cable.catenary.anchors[0], "point", (0, 1, 0)),
    "a material": lambda cable: setattr(cable, "active_material", bpy.data.materials.new("Red")),
    "a modifier": lambda cable: cable.modifiers.new("Mine", "SMOOTH"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_standalone_copy_says_when_it_is_out_of_date(scene, tmp_path, change):
    stage.key((cable := hang(end := keyed(), length=12)).catenary, "length", {1: 12, LAST: 13})
    api.to_nodes(cable)
    stage.key(end, "location", {3: (7, 7, 7)})  # It follows that.
    end.name = "Hand"
    scene.frame_set(2)
    stage.reopen(tmp_path / "shot.blend")
    (cable,) = api.cables()
    assert (api.message(cable), api.check_for_farm()) == ("", {})
    CHANGES[change](cable)
    assert "standalone copy is out of date" in api.message(cable)
    assert "out of date" in api.check_for_farm()[cable]
