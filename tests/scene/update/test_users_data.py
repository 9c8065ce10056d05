"""The user's materials, node groups, weights and geometry are never ours to remove."""

from pathlib import Path

import bpy
import looks
import numpy as np
import pytest
import stage
from catenary import api
from pytest import approx

pytestmark = [pytest.mark.usefixtures("scene"), pytest.mark.real_groups]


def hang(**settings):
    made = api.hang((0, 0, 0), (10, 0, 0), **settings)
    bpy.context.view_layer.update()
    return made


def weights(obj, name):
    group = obj.vertex_groups[name].index
    members = ((v.index, each) for v in obj.data.vertices for each in v.groups)
    return {index: round(each.weight, 4) for index, each in members if each.group == group}


def append(path, name):
    bpy.ops.wm.append(directory=f"{path}/Object/", filename=name)
    bpy.context.view_layer.update()


@pytest.mark.parametrize("colour", [None, (1, 0, 0, 1)])
def test_a_copied_material_stays_when_new_groups_arrive(colour):
    first, second = hang(), hang()
    first.active_material.node_tree.nodes.new("ShaderNodeRGB").name = "RGB"
    second.active_material = first.active_material.copy()
    if colour:
        second.active_material.node_tree.nodes["RGB"].outputs[0].default_value = colour
    hang(style="ROPE")
    assert (first.active_material.name, second.active_material.name) == ("Cable", "Cable.001")


def principled(material):
    return material.node_tree.nodes["Principled BSDF"]


CHANGES = {
    "socket": lambda m: setattr(principled(m).inputs["Roughness"], "default_value", 0.9),
    "label": lambda m: setattr(principled(m), "label", "Mine"),
    "pass index": lambda m: setattr(m, "pass_index", 3),
    "culling": lambda m: setattr(m, "use_backface_culling", True),
    "property": lambda m: m.__setitem__("supplier", "Acme"),
    "fake user": lambda m: m.asset_mark(),
    "keys": lambda m: m.keyframe_insert("roughness"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_material_is_neither_merged_nor_swapped(tmp_path, change):
    CHANGES[change](hang(name="Theirs").active_material)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"), copy=True)
    bpy.data.objects["Theirs"].catenary.style = "ROPE"
    assert bpy.data.objects["Theirs"].active_material.name == "Cable"
    bpy.ops.wm.read_homefile(use_empty=True)
    hang()
    append(tmp_path / "library.blend", "Theirs")
    assert bpy.data.objects["Theirs"].active_material.name == "Cable.001"


def test_groups_that_differ_only_inside_a_node_are_not_merged(tmp_path):
    def ramp():
        return bpy.data.node_groups["Catenary Lean Span"].nodes["Ramp"].color_ramp

    hang(name="Theirs").modifiers[0].node_group.nodes.new("ShaderNodeValToRGB").name = "Ramp"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"), copy=True)
    ramp().elements[0].position = 0.25
    append(tmp_path / "library.blend", "Theirs")
    assert bpy.data.objects["Theirs.001"].modifiers[0].node_group.name == "Catenary Lean Span.001"


def test_a_users_copies_are_not_given_to_new_cables_nor_dropped(tmp_path):
    cable = hang(name="Mine")
    cable.active_material = cable.active_material.copy()
    cable.modifiers[0].node_group = cable.modifiers[0].node_group.copy()
    cable.active_material.name, cable.modifiers[0].node_group.name = "A Copy", "A Group"
    cable.modifiers[0].node_group["catenary_group_version"] = 0
    cable.catenary.radius = 0.1
    assert cable.modifiers[0].node_group.name == "A Group"
    other = hang()
    assert other.active_material.name == "Cable"
    assert other.modifiers[0].node_group.name == "Catenary Lean Span"
    cable.catenary.style = "ROPE"
    stage.reopen(tmp_path / "file.blend")
    assert bpy.data.objects["Mine"].active_material.name == "A Copy"
    assert "A Group" in bpy.data.node_groups


def test_apply_keeps_what_is_shown_of_a_joined_cube():
    cable = hang()
    stage.select(looks.box(), cable)
    bpy.ops.object.join()
    shown = stage.surface(cable)
    assert len(shown) == 684
    assert "Apply" in api.message(cable)
    bpy.ops.catenary.apply()
    assert stage.surface(cable) == approx(shown)
    assert not cable.modifiers


def test_apply_keeps_shape_keys():
    stage.select(cable := hang())
    cable.shape_key_add()
    (key := cable.shape_key_add(name="Kink")).data[9].co.y = key.value = 1
    shown = stage.surface(cable)
    bpy.ops.catenary.apply()
    assert stage.surface(cable) == approx(shown)
    assert cable.data.shape_keys.key_blocks.keys() == ["Key", "Kink"]


def test_apply_and_convert_keep_groups_and_custom_properties():
    stage.select(cable := hang(sides=4))
    cable.data["supplier"] = "Acme"
    for _ in range(2):
        bpy.ops.catenary.convert()
    cable.vertex_groups.new(name="Pin").add([0], 0.5, "REPLACE")
    bpy.ops.catenary.apply()
    assert weights(cable, "Pin") == dict.fromkeys(range(4), 0.5)
    assert dict(cable.data.items()) == {"supplier": "Acme"}


def test_nothing_of_an_older_files_settings_is_left_on_what_is_made_from_it():
    bpy.ops.wm.open_mainfile(filepath=str(Path(__file__).parents[2] / "files/format_1.blend"))
    cable = bpy.data.objects["Keyed"]
    made = [api.bake(cable, 1, 2), api.game_mesh(cable), cable]
    stage.select(cable)
    bpy.ops.catenary.apply()
    of_bake = {"_catenary_note", "_catenary_givens", "catenary_stand_in"}
    assert [set(each.keys()) for each in made] == [of_bake, set(), set()]
    assert not any(each.is_property_set("catenary") for each in made)


@pytest.mark.parametrize("segments", [1, 8, 31, 33])
def test_the_ends_of_every_span_keep_their_weights(segments):
    cable = api.hang((0, 0, 0), (10, 0, 0), (20, 0, 0))
    cable.vertex_groups.new(name="Ends").add([0, 32, 33, 65], 1, "REPLACE")
    cable.vertex_groups.new(name="Lone").add([13], 0.5, "REPLACE")
    cable.catenary.segments = segments
    ends = 0, segments, segments + 1, 2 * segments + 1
    assert weights(cable, "Ends") == dict.fromkeys(ends, 1)
    assert weights(cable, "Lone") == {round(13 * segments / 32): 0.5}


def test_hooks_and_edge_attributes_follow_a_change_of_segments():
    cable = hang(segments=4)
    hook = cable.modifiers.new("Hook", "HOOK")
    hook.vertex_indices_set([4])
    cable.data.attributes.new("wear", "INT", "EDGE").data.foreach_set("value", [1, 2, 3, 4])
    cable.catenary.segments = 8
    assert hook.vertex_indices[:] in ((8,), (7, 8))
    assert [item.value for item in cable.data.attributes["wear"].data] == [1, 1, 2, 2, 3, 3, 4, 4]


def test_a_curves_radii_and_tilts_follow_a_change_of_segments():
    cable = hang(output="CURVE")
    first, *_, last = cable.data.splines[0].bezier_points
    first.radius, last.tilt = 3, 0.5
    cable.catenary.segments = 8
    points = cable.data.splines[0].bezier_points
    assert [p.radius for p in points] == [3] + [1] * 8
    assert [p.tilt for p in points] == [0] * 8 + [0.5]


def test_rebuild_after_sorting_leaves_each_weight_at_its_place():
    stage.select(cable := hang())
    cable.vertex_groups.new(name="Pin").add([0], 1, "REPLACE")
    stage.sort_elements()
    bpy.ops.catenary.rebuild()
    assert weights(cable, "Pin") == {0: 1}
    assert np.array_equal(stage.line(cable)[0], (0, 0, 0))
