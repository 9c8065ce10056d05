"""What artists do to cables and anchors without thinking of the extension."""

import bpy
import numpy as np
import pytest
import stage
from catenary import api
from catenary.scene.geometry import mesh
from catenary.scene.update import messages
from oracle import Cable
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
outputs = pytest.mark.parametrize("output", ["MESH", "CURVE"])
ORIGIN = (0, 0, 0)


def test_renaming_anything_changes_nothing(scene):
    rig, b = stage.armature(), stage.add("B", location=(10, 0, 0))
    cable = api.hang(api.Anchor(rig, bone="Arm"), b, length=12)
    things = [rig, b, cable, cable.data, rig.data.bones[0], cable.modifiers[0], scene]
    for number, thing in enumerate([*things, *bpy.data.node_groups, *bpy.data.materials]):
        thing.name = f'{number} "quoted" \\ ["x"] é'
    rig.pose.bones[0].location.x = 2
    cable.catenary.radius = 0.5
    assert stage.surface(cable)[:, 2].min() == approx(-4.52107, abs=1e-3)
    assert cable.catenary.anchors[0].bone == rig.data.bones[0].name
    assert len(cable.modifiers) == 1


def test_picking_another_bone():
    rig = stage.armature()
    cable = api.hang(rig, (10, 0, 0), length=12)
    rig.pose.bones[0].location.x = 2
    anchor = cable.catenary.anchors[0]
    anchor.kind = "BONE"
    for name, warning in (("Arm", ""), ("Leg", 'no bone "Leg"'), ("Arm", "")):
        anchor.bone = name
        assert stage.sag(cable) == approx(4.02107, abs=1e-5)
        assert warning in messages.warning(cable) if warning else not messages.warning(cable)


@outputs
@pytest.mark.parametrize("way", ["Shift+D", "Alt+D", "scene"])
def test_a_copy_follows_its_own_anchors(output, way):
    a, b = stage.pair()
    cable = api.hang(a, b, length=12, output=output)
    first_scene = bpy.context.scene
    stage.select(a, b, cable)
    if way == "scene":
        bpy.ops.scene.new(type="FULL_COPY")
    else:
        bpy.ops.object.duplicate(linked=way == "Alt+D")
    copy = bpy.data.objects["Cable.001"]
    bpy.data.objects["B.001"].location.x = 8
    assert stage.sag(copy) == approx(4.02107, abs=1e-5)
    stage.assert_hangs(stage.line(cable), ORIGIN, (10, 0, 0), length=12)
    b.location.x = 6
    first_scene.view_layers[0].update()
    assert (stage.sag(cable), stage.sag(copy)) == approx((4.77833, 4.02107), abs=1e-5)


def test_a_cable_in_two_scenes_takes_the_frame_of_the_one_evaluated(scene):
    a, b = stage.pair()
    stage.key(b, "location", {1: (10, 0, 0), 3: (8, 0, 0)})
    cable = api.hang(a, b, length=12)
    other = scene.copy()
    for _ in range(2):
        other.frame_set(3)
        assert stage.stored_line(cable)[-1, 0] == approx(8)
        scene.frame_set(1)
        assert stage.stored_line(cable)[-1, 0] == approx(10)


@pytest.mark.parametrize("way", ["delete", "remove"])
def test_deleted_anchor_leaves_the_cable_until_another_is_picked(way):
    a, b = stage.pair()
    cable = api.hang(a, b, length=12)
    before = stage.line(cable)
    stage.select(b)
    bpy.ops.object.delete() if way == "delete" else bpy.data.objects.remove(b)
    a.location.x = 1
    assert np.array_equal(stage.line(cable), before)
    assert "Pick another" in messages.warning(cable)
    cable.catenary.anchors[1].object = stage.add("C", location=(9, 0, 0))
    assert stage.sag(cable) == approx(4.02107, abs=1e-5)
    assert not messages.warning(cable)


@outputs
def test_transforming_the_cable_keeps_it_on_its_anchors(output):
    cable = api.hang(*stage.pair((10, 2, 3)), length=13, output=output)
    parent = stage.add("Parent", location=(4, 4, 4))
    for owner, name, value in [
        (cable, "location", (3, -2, 500)),
        (cable, "location", (3, -2, 5)),
        (cable, "rotation_euler", (0.3, 1, 2)),
        (cable, "scale", (2, -0.5, 3)),
        (cable, "parent", parent),
        (parent, "scale", (1, 3, 1)),
    ]:
        setattr(owner, name, value)
        stage.assert_hangs(stage.line(cable), ORIGIN, (10, 2, 3), length=13)
    assert cable.location[:] == (3, -2, 5)


def test_zero_scale_is_a_message():
    cable = api.hang(*stage.pair(), length=12)
    cable.scale.y = 0
    assert np.isfinite(stage.surface(cable)).all()
    assert "scale is zero" in messages.warning(cable)
    cable.scale.y = 1
    assert stage.sag(cable) == approx(2.92344, abs=1e-5)
    assert not messages.warning(cable)


@pytest.mark.parametrize("way", ["itself", "child", "follower"])
def test_an_anchor_that_moves_with_the_cable_is_a_message(way):
    a, b = stage.pair()
    cable = api.hang(a, b, length=12, output="CURVE")
    before = stage.line(cable)
    if way == "itself":
        cable.catenary.anchors[1].object = cable
    elif way == "child":
        b.parent = stage.add("Between", parent=cable, location=(1, 0, 0))
    else:
        b.constraints.new("FOLLOW_PATH").target = cable
    assert np.array_equal(stage.line(cable), before)
    assert "this cable or moves with it" in messages.warning(cable)


@outputs
def test_edit_mode_pauses_and_leaving_it_resumes(output):
    a, b = stage.pair()
    cable = api.hang(a, b, length=12, output=output)
    stage.select(cable)
    for x, expected in ((8, 4.02107), (8, 4.02107)):
        bpy.ops.object.mode_set(mode="EDIT")
        b.location.x = x
        bpy.context.view_layer.update()
        assert "Paused" in messages.warning(cable)
        (bpy.ops.mesh if output == "MESH" else bpy.ops.curve).select_all(action="SELECT")
        bpy.ops.transform.translate(value=(0, 1, 0))
        bpy.ops.object.mode_set(mode="OBJECT")
        stage.assert_hangs(stage.line(cable), ORIGIN, (x, 0, 0), length=12)
        assert stage.sag(cable) == approx(expected, abs=1e-5)


def test_applying_the_modifier_by_hand_loses_nothing():
    a, b = stage.pair()
    cable = api.hang(a, b, length=12)
    stage.select(cable)
    bpy.ops.object.modifier_apply(modifier="Catenary")
    before = stage.surface(cable)
    b.location.x = 8
    cable.catenary.radius = 0.1
    assert np.array_equal(stage.surface(cable), before)
    assert "joined, applied or edited" in messages.warning(cable)
    bpy.ops.catenary.rebuild()
    assert stage.surface(cable)[:, 2].min() == approx(-4.12107, abs=1e-3)


def test_clearing_the_animation_does_not_cut_the_cable_loose():
    a, b = stage.pair()
    cable = api.hang(a, b, length=12)
    stage.line(cable)
    cable.animation_data_clear()
    stage.line(cable)
    b.location.x = 8
    assert stage.sag(cable) == approx(4.02107, abs=1e-5)


def test_a_faulty_cable_does_not_stop_the_others(monkeypatch, caplog):
    a, b = stage.pair()
    cables = [api.hang(a, b, length=12, name=str(number)) for number in range(5)]
    cables[0].catenary.gravity = ORIGIN
    cables[1].catenary.anchors.remove(0)
    write = mesh.write
    monkeypatch.setattr(mesh, "write", lambda c, g: 1 / 0 if c.name == "2" else write(c, g))
    b.location.x = 8
    assert [round(stage.sag(cable), 3) for cable in cables] == [2.923] * 3 + [4.021] * 2
    assert [bool(messages.warning(cable)) for cable in cables] == [True] * 3 + [False] * 2
    assert 'could not update "2"' in caplog.text
    caplog.clear()


def test_pause_and_resume():
    a, b = stage.pair()
    cable = api.hang(a, b, length=12)
    cable.catenary.live = False
    b.location.x = 8
    assert stage.sag(cable) == approx(2.92344, abs=1e-5)
    cable.catenary.live = True
    assert stage.sag(cable) == approx(4.02107, abs=1e-5)


@outputs
def test_apply_makes_ordinary_geometry(output):
    a, b = stage.pair()
    cable = api.hang(a, b, length=12, output=output)
    cable.modifiers.new("Mine", "ARRAY")
    stage.key(cable.catenary, "radius", {1: 0.1, 9: 0.2})
    bpy.context.scene.frame_set(5)
    before = stage.surface(cable)
    stage.select(cable)
    bpy.ops.catenary.apply()
    b.location.x = 8
    bpy.context.scene.frame_set(9)
    assert stage.surface(cable) == approx(before, abs=1e-6)
    assert cable.modifiers.keys() == ["Mine"]
    assert not (cable.is_property_set("catenary") or list(cable.keys()) or list(cable.data.keys()))
    assert cable.data.materials.keys() == ["Cable"]
    assert output == "CURVE" or (len(cable.data.polygons), len(cable.data.uv_layers)) == (386, 1)


@pytest.mark.parametrize(("system", "metres"), [("METRIC", 0.001), ("IMPERIAL", 0.3048)])
def test_unit_scale(scene, system, metres):
    scene.unit_settings.system, scene.unit_settings.scale_length = system, metres
    cable = api.hang(*stage.pair((1000 / metres, 0, 0)), tension=1000, weight=0.5)
    assert stage.sag(cable) * metres == approx(62.83, abs=0.005)
    assert cable.catenary.radius * metres == approx(0.02)
    assert cable.catenary.shown_length * metres == approx(1010.45, abs=0.005)
    properties = cable.catenary.bl_rna.properties
    for name in ("length", "sag", "lowest", "radius", "shown_length", "shown_lowest_point"):
        assert properties[name].unit == "LENGTH"
    stage.select()
    scene.unit_settings.scale_length = metres / 2
    assert stage.sag(cable) * metres / 2 == approx(2000 * (np.cosh(250 / 2000) - 1), rel=1e-5)


@pytest.mark.parametrize("way", ["made there", "moved there"])
def test_as_smooth_10_km_away_as_at_the_origin(way):
    far = np.array((10_000, 10_000, 0))
    a, b = stage.empties(far, far + np.array((10, 0, 0))) if way == "made there" else stage.pair()
    cable = api.hang(a, b, length=12)
    a.location, b.location = far, far + np.array((10, 0, 0))
    expected = Cable(ORIGIN, (10, 0, 0), 12).at(np.linspace(0, 1, 33))
    assert stage.line(cable) - far == approx(expected, abs=1e-6)


def test_a_taut_length_far_away_has_no_false_sag_or_warning():
    cable = api.hang(*stage.empties((1000.1, 0, 0), (1007.3, 6.9, 0.7)), length_factor=0)
    cable.catenary.mode = "LENGTH"
    assert (api.measure(cable).sag[0], cable.catenary.held_mode) == (0, "")
    assert not messages.warning(cable)


@outputs
def test_joining_two_cables_loses_neither(output):
    first, second = (api.hang((0, y, 0), (10, y, 0), output=output) for y in (0, 5))
    stage.select(second, first)
    bpy.ops.object.join()
    assert len(stage.line(first)) == 66
    assert "joined" in messages.warning(first)


def test_weights_attributes_and_skin_survive_a_change_of_segments():
    cable = api.hang(*stage.pair(), style="LINE", segments=8)
    cable.vertex_groups.new(name="Pin").add([0], 1, "REPLACE")
    cable.data.attributes.new("heat", "FLOAT", "POINT").data.foreach_set("value", range(9))
    cable.modifiers.new("Skin", "SKIN")
    cable.catenary.segments = 17
    assert [v.index for v in cable.data.vertices if v.groups] == [0, 1]
    assert cable.vertex_groups.keys() == ["Pin"]
    assert [item.value for item in cable.data.attributes["heat"].data] == [
        i // 2 for i in range(18)
    ]
    assert len(stage.evaluated(cable).to_mesh().polygons) > 17
    stage.assert_hangs(stage.line(cable), ORIGIN, (10, 0, 0), factor=0.05)


def test_no_edit_reshapes_a_cable_to_a_deleted_anchor():
    a, b = stage.pair()
    cable = api.hang(a, b)
    before = stage.line(cable)
    stage.select(b)
    bpy.ops.object.delete()
    cable.catenary.length_factor = 0.5
    stage.select(cable)
    with pytest.raises(RuntimeError, match="was deleted"):
        bpy.ops.catenary.rebuild()
    assert np.array_equal(stage.line(cable), before)


def test_vertex_anchor_follows_in_edit_mode():
    sheet = stage.mesh("Sheet", [(10, 0, 0)])
    cable = api.hang(ORIGIN, api.Anchor(sheet, vertex=0), length=12)
    stage.select(sheet)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.transform.translate(value=(-2, 0, 0))
    assert stage.sag(cable) == approx(4.02107, abs=1e-5)


def test_a_mistyped_property_is_an_error():
    with pytest.raises(AttributeError):
        api.hang(*stage.pair()).catenary.slack = 0.5


@outputs
def test_blenders_own_convert_to_mesh_is_not_undone(output):
    a, b = stage.pair()
    stage.select(cable := api.hang(a, b, output=output))
    bpy.ops.object.convert(target="MESH")
    before = len(cable.data.polygons)
    b.location.x = 8
    stage.line(cable)
    assert len(cable.data.polygons) == before > 300
    bpy.ops.catenary.apply()
    assert (len(cable.data.polygons), cable.is_property_set("catenary")) == (before, False)


def test_an_emptied_cable_comes_back():
    cable = api.hang(*stage.pair(), length=12)
    cable.data.clear_geometry()
    assert stage.sag(cable) == approx(2.92344, abs=1e-5)
