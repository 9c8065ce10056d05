"""Presets, materials, shared groups, and what happens when a look cannot be made."""

import itertools

import bpy
import looks
import numpy as np
import pytest
import stage
from catenary import api
from catenary.styles import layout
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")


def hang(**settings):
    return api.hang(*stage.pair(), **settings)


@pytest.mark.parametrize(
    ("name", "style", "material"),
    [
        ("Power Line", "TUBE", "Cable"),
        ("Festoon", "TUBE", "Cable"),
        ("Barrier Chain", "CHAIN", "Steel"),
        ("Mooring Rope", "ROPE", "Rope"),
        ("phone_cord", "COIL", "Cable"),
    ],
)
def test_presets_replace_the_whole_look_in_the_scenes_units(name, style, material):
    bpy.context.scene.unit_settings.scale_length = 0.01
    cable = api.hang((0, 0, 0), (200, 0, 0), length=250, style="RIBBON", hung="BULB", sway=1)
    api.apply_preset(cable, name)
    settings = cable.catenary
    assert (settings.style, cable.active_material.name, settings.sway) == (style, material, 1)
    assert settings.hung == ("BULB" if name == "Festoon" else "NONE")
    assert 0.1 < settings.radius < 3
    assert api.measure(cable).length == approx(250)
    assert 100 < looks.triangles(cable) < 100_000


@pytest.mark.parametrize("name", ["Power Cord", "Power Line", "Plain", "Vine"])
def test_a_preset_changes_only_the_look_of_a_cable_that_was_shaped(name):
    cable = hang(length_factor=0.3, sway=0.25, segments=20)
    before = stage.span_lines(cable)[0]
    api.apply_preset(cable, name)
    settings = cable.catenary
    assert (settings.length_factor, settings.sway, settings.segments) == (approx(0.3), 0.25, 20)
    assert settings.strands == 3 if name == "Vine" else stage.line(cable) == approx(before)


@pytest.mark.parametrize("factor", [0, 0.05])
def test_a_preset_leaves_a_laid_cable_as_it_lies(factor):
    cable = api.lay([(0, 0, 0), (1, 1, 0), (2, 0, 0), (3, 0, 0)], False, length_factor=factor)
    before = stage.line(cable)
    api.apply_preset(cable, "Power Cord")
    assert (stage.line(cable), cable.catenary.end_kind) == (approx(before), "PLUG")
    assert cable.catenary.length_factor == approx(factor)


def test_presets_give_a_cable_their_shape_until_the_user_shapes_it(tmp_path):
    hang(sway=0.25, segments=20)
    for name, factor, bending in (("Hose", 0.15, 0.45), ("Festoon", 0.025, 0), ("Plain", 0.05, 0)):
        stage.reopen(tmp_path / "set.blend")
        api.apply_preset(cable := bpy.data.objects["Cable"], name)
        shape = cable.catenary.length_factor, cable.catenary.bending_length
        assert (*shape, cable.catenary.sway, cable.catenary.segments) == approx(
            (factor, bending, 0.25, 20)
        )
    cable.catenary.keyframe_insert("length_factor")
    api.apply_preset(cable, "Hose")
    assert cable.catenary.length_factor == approx(0.05)


def test_a_preset_that_was_saved_with_a_removed_setting_still_works(tmp_path):
    lines = "settings = bpy.context.object.catenary", "settings.always_uvs = False"
    (path := tmp_path / "Old.py").write_text(
        "\n".join(("import bpy", *lines, "settings.sides = 5"))
    )
    stage.select(cable := hang())
    bpy.ops.catenary.apply_preset(filepath=str(path))
    assert cable.catenary.sides == 5


def test_a_users_preset_is_saved_applied_and_removed():
    first, second = hang(style="ROPE", rope_strands=5, radius=0.3), hang()
    stage.select(first)
    bpy.ops.catenary.add_preset(name="My Hawser")
    try:
        api.apply_preset(second, "My Hawser")
    finally:
        bpy.ops.catenary.add_preset(remove_active=True)
    assert looks.points(second) == approx(looks.points(first))
    with pytest.raises(api.CatenaryError, match=r"no preset 'My Hawser'.*Festoon"):
        api.apply_preset(second, "My Hawser")


def test_built_in_presets_are_listed_and_cannot_be_removed():
    from catenary.scene.edit import presets

    path = presets.find("Festoon")
    assert str(path.parent) in bpy.utils.preset_paths("catenary")
    stage.select(hang())
    bpy.ops.catenary.apply_preset(filepath=str(path))
    assert bpy.ops.catenary.add_preset(remove_active=True) == {"CANCELLED"}
    assert path.exists()


def test_a_broken_preset_changes_nothing(tmp_path):
    path = tmp_path / "broken.py"
    path.write_text("import bpy\nbpy.context.object.catenary.style = 'ROPE'\n1 / 0")
    stage.select(cable := hang(style="CHAIN", radius=0.25))
    with pytest.raises(RuntimeError, match='"broken" failed'):
        bpy.ops.catenary.apply_preset(filepath=str(path))
    assert (cable.catenary.style, cable.catenary.radius) == ("CHAIN", 0.25)


def test_a_style_brings_its_material_unless_the_user_has_chosen_or_changed_one():
    cable = hang()
    cable.catenary.style = "ROPE"
    assert [m.name for m in stage.evaluated(cable).data.materials if m] == ["Rope"]
    cable.active_material.node_tree.nodes["Principled BSDF"].inputs[0].default_value = (1, 0, 0, 1)
    cable.catenary.style = "CHAIN"
    assert cable.active_material.name == "Rope"
    cable.active_material = bpy.data.materials.new("Gold")
    cable.catenary.style = "COIL"
    assert [m.name for m in stage.evaluated(cable).data.materials if m] == ["Gold"]


def dress_in_everything():
    for look in looks.ALL:
        api.hang((0, 0, 0), (2, 0, 0), name=look, hung="BULB", sway=0.1, **looks.settings(look))


@pytest.mark.real_groups
def test_groups_are_versioned_framed_and_without_overlaps():
    dress_in_everything()
    for group in bpy.data.node_groups:
        assert group["catenary_group_version"] >= 1
        nodes = [node for node in group.nodes if node.type not in ("FRAME", "GROUP_OUTPUT")]
        assert all(node.parent.label for node in nodes if node.type != "GROUP_INPUT")
        assert all(link.to_node.location.x > link.from_node.location.x for link in group.links)
        for a, b in itertools.combinations(nodes, 2):
            apart = a.location - b.location
            assert abs(apart.x) >= layout.COLUMN or abs(apart.y) > 60


@pytest.mark.real_groups
def test_an_older_group_is_replaced_at_the_next_edit():
    cable = hang()
    old = cable.modifiers[0].node_group
    old["catenary_group_version"] = 0
    cable.catenary.radius = 0.5
    assert cable.modifiers[0].node_group != old
    assert stage.surface(cable)[:, 1].max() == approx(0.5, rel=0.04)


@pytest.mark.slow
@pytest.mark.real_groups
def test_appending_brings_no_second_groups_or_materials(tmp_path):
    dress_in_everything()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"), copy=True)
    before, shape = stage.census(), looks.points(bpy.data.objects["ROPE"])
    for name in ("ROPE", "CHAIN", "ROPE"):
        bpy.ops.wm.append(directory=f"{tmp_path}/library.blend/Object/", filename=name)
        bpy.context.view_layer.update()
    for kind in ("node_groups", "materials"):
        assert stage.census()[kind] == before[kind]
    assert looks.points(bpy.data.objects["ROPE.002"]) == approx(shape)


def test_a_users_copy_of_a_group_is_kept():
    cable = hang()
    bpy.context.view_layer.update()
    cable.modifiers[0].node_group = mine = cable.modifiers[0].node_group.copy()
    bpy.context.view_layer.update()
    mine.nodes.new("ShaderNodeMath")
    hang(style="ROPE")
    bpy.context.view_layer.update()
    cable.catenary.radius = 0.1
    assert cable.modifiers[0].node_group.name == "Catenary Lean Span.001"


@pytest.mark.parametrize("setting", ["link", "custom_mesh", "hung_object", "end_piece"])
def test_a_missing_or_empty_part_gives_a_message(setting):
    anchors, part, empty = stage.pair(), looks.box(), stage.mesh("Nothing", [])
    before = stage.census()
    with pytest.raises(api.CatenaryError, match='"Nothing" is empty'):
        api.hang(*anchors, **{setting: empty})
    assert stage.census() == before

    cable = api.hang(*anchors, **{setting: part})
    assert not looks.warning(cable)
    bpy.data.objects.remove(part)
    assert "is missing" in looks.warning(cable)
    assert np.ptp(looks.points(cable)[:, 0]) > 9.9, "the cable itself still shows"
    for thing, text in ((empty, "is empty"), (cable, "is this cable"), (anchors[0], '"A" is')):
        setattr(cable.catenary, setting, thing)
        assert text in looks.warning(cable)
    setattr(cable.catenary, setting, looks.box())
    assert not looks.warning(cable)
    setattr(cable.catenary, setting, None)
    assert looks.warning(cable)[:4] == ("" if setting in ("link", "end_piece") else "Pick")


def test_a_collection_that_holds_the_cable_is_not_hung():
    cable, holder = hang(), stage.collection("Holder")
    holder.objects.link(cable)
    cable.catenary.hung_collection = holder
    assert "contains it" in looks.warning(cable)
    assert not stage.instances(cable)


@pytest.mark.parametrize(
    "settings",
    [
        {"hung": "BULB", "hung_spacing": 1e-6},
        {"hung": "BULB", "hung_spacing": 0},
        {"style": "CHAIN", "radius": 1e-7},
        {"style": "ROPE", "lay_length": 1e-6},
        {"style": "COIL", "sides": 128, "coil_turns": 100_000},
    ],
)
def test_too_much_is_refused(settings):
    anchors = stage.pair()
    before = stage.census()
    with pytest.raises(api.CatenaryError, match="would make"):
        api.hang(*anchors, **settings)
    assert stage.census() == before

    cable = api.hang(*anchors, coil_turns=1)
    for name, value in settings.items():
        setattr(cable.catenary, name, value)
    assert "would make" in looks.warning(cable)
    assert 0 < len(looks.points(cable)) < 5000


def test_a_curve_says_that_styles_need_a_mesh():
    stage.select(cable := hang(style="CHAIN", sway=0.2))
    links = len(looks.only_instances(cable))
    bpy.ops.catenary.convert()
    assert "convert it to a mesh" in looks.warning(cable)
    bpy.ops.catenary.convert()
    assert (len(looks.only_instances(cable)), looks.warning(cable)) == (links, "")


@pytest.mark.parametrize("look", looks.ALL)
def test_apply_and_bake_keep_what_is_seen(look):
    cable = api.hang(*stage.pair((3, 0, 0)), hung="BULB", sway=0.3, **looks.settings(look))
    seen = np.sort(looks.points(cable), axis=0)
    assert np.sort(looks.points(api.bake(cable, 1, 2)), axis=0) == approx(seen, abs=1e-5)
    stage.select(cable)
    bpy.ops.catenary.apply()
    assert not cable.modifiers
    assert np.sort(stage.surface(cable), axis=0) == approx(seen, abs=1e-5)
    assert "Bulb" in cable.data.materials


def test_a_paused_cable_can_change_its_look():
    cable = hang(length=12)
    cable.catenary.live, cable.catenary.segments = False, 5
    cable.catenary.hung = "BULB"
    assert len(looks.only_instances(cable)) == 23


@pytest.mark.parametrize("name", ["my look", "My LOOK 2.0", "festoon"])
def test_a_preset_is_listed_and_removed_under_the_name_it_was_given(name):
    from catenary.scene.edit import presets

    built_in = ["Barrier Chain", "Bunting", "Festoon", "Hose", "Mooring Line", "Mooring Rope"]
    built_in += ["Patch Cord", "Phone Cord", "Plain", "Power Cord", "Power Line", "Tied Bundle"]
    built_in += ["USB Lead", "Vine"]
    stage.select(cable := hang(style="RIBBON"))
    bpy.ops.catenary.add_preset(name=name)
    for is_picked in (False, True):
        assert list(presets.available()) == [*built_in, name.replace(".", " ")]
        if is_picked:
            bpy.ops.catenary.apply_preset(filepath=str(presets.find(name.replace(".", " "))))
        assert bpy.ops.catenary.add_preset(remove_active=True) == {"FINISHED"}
        assert (list(presets.available()), cable.catenary.style) == (built_in, "RIBBON")
        if not is_picked:
            bpy.ops.catenary.add_preset(name=name)
