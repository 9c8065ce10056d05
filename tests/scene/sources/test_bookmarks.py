"""A cable stays on its vertex when others are deleted or sorted, or says that it is gone."""

import bpy
import bmesh
import numpy as np
import pytest
import stage
from catenary import api
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
ROW = [(4 * number, 0, 5) for number in range(6)]


def delete_by_script(obj, index):
    shape = bmesh.new()
    shape.from_mesh(obj.data)
    shape.verts.remove(shape.verts[:][index])
    shape.to_mesh(obj.data)
    obj.data.update()


def delete_in_edit_mode(obj, index):
    stage.select(obj)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="DESELECT")
    bmesh.from_edit_mesh(obj.data).verts[:][index].select = True
    bpy.ops.mesh.delete(type="VERT")
    bpy.ops.object.mode_set(mode="OBJECT")


def shuffle(obj, _):
    stage.select(obj)
    stage.sort_elements()


deletions = pytest.mark.parametrize("edit", [delete_by_script, delete_in_edit_mode])
edits = pytest.mark.parametrize("edit", [delete_by_script, delete_in_edit_mode, shuffle])


@edits
@pytest.mark.parametrize("has_edges", [True, False])
def test_an_anchor_finds_its_vertex_again(tmp_path, edit, has_edges):
    wall = stage.guide(ROW) if has_edges else stage.mesh("Guide", ROW)
    api.hang((0, 9, 0), api.Anchor(wall, vertex=3))
    wall.data.vertices[3].co.z = 7
    stage.reopen(tmp_path / "wall.blend")
    cable, wall = bpy.data.objects["Cable"], bpy.data.objects["Guide"]
    edit(wall, 0)
    assert (stage.line(cable)[-1], api.message(cable)) == (approx((12, 0, 7)), "")
    wall.data.vertices[cable.catenary.anchors[1].vertex].co.z = 8
    assert stage.line(cable)[-1] == approx((12, 0, 8))


def test_it_does_so_in_edit_mode_and_after_a_move_there():
    cable = api.hang((0, 9, 0), api.Anchor(wall := stage.guide(ROW), vertex=3))
    stage.select(wall)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.transform.translate(value=(4, 0, 0))  # Its neighbour lands where it was.
    assert stage.line(cable)[-1] == approx((16, 0, 5))
    shape = bmesh.from_edit_mesh(wall.data)
    shape.verts.remove(shape.verts[:][0])
    bmesh.update_edit_mesh(wall.data)
    assert stage.line(cable)[-1] == approx((16, 0, 5))


def test_it_does_so_on_a_new_frame_of_a_deformed_mesh(scene):
    (wall := stage.guide(ROW)).shape_key_add()
    key = wall.shape_key_add()
    key.data[3].co.z = 9
    stage.key(key, "value", {1: 0, 5: 1})
    scene.frame_set(1)
    cable = api.hang((0, 9, 0), api.Anchor(wall, vertex=3))
    delete_by_script(wall, 0)
    scene.frame_set(5)
    assert stage.stored_line(cable)[-1] == approx((12, 0, 9))


@deletions
def test_it_does_so_for_a_vertex_that_a_modifier_makes(edit):
    wall = stage.guide([(x + 1, y, z) for x, y, z in ROW])
    wall.modifiers.new("Mirror", "MIRROR")
    cable = api.hang((0, 9, 0), api.Anchor(wall, vertex=9))
    edit(wall, 0)
    assert stage.line(cable)[-1] == approx((-13, 0, 5))


@deletions
def test_an_anchor_says_that_its_vertex_is_gone(edit):
    cable = api.hang((0, 9, 0), api.Anchor(wall := stage.guide(ROW), vertex=3))
    for index in (3, 0):
        edit(wall, index)
        assert "held the cable is gone" in api.message(cable)
        assert stage.line(cable)[-1] == approx((12, 0, 5))
    cable.catenary.anchors[1].vertex = 3
    assert (stage.line(cable)[-1], api.message(cable)) == (approx((20, 0, 5)), "")


@edits
def test_a_net_keeps_its_pins_and_its_weight(edit):
    guide = stage.mesh("Guide", [(0, 9, 9), *ROW], [(n, n + 1) for n in range(1, 6)])
    net = api.hang_net(guide, [1, 6], length_factor=0.1)
    api.add_weight(net, mass=50, vertex=2)
    before = np.unique(stage.line(net).round(3), axis=0)
    edit(guide, 0)
    assert np.unique(stage.line(net).round(3), axis=0) == approx(before, abs=2e-3)
    assert api.message(net) == ""


@deletions
def test_a_net_says_that_a_pin_is_gone(edit):
    net = api.hang_net(guide := stage.guide(ROW), [0, 1, 5], length_factor=0.1)
    edit(guide, 0)
    assert "pinned vertex" in api.message(net)
    assert stage.ends(net)[[0, -1], [0, 1]] == approx(np.array([ROW[1], ROW[5]]), abs=1e-5)


def sags_by_place(cable):
    spans = api.measure(cable)
    return {
        round(middle[0]): round(sag, 3)
        for middle, sag in zip(spans.at(0.5), spans.sag, strict=True)
    }


@edits
@pytest.mark.parametrize("output", ["MESH", "CURVE"])
def test_a_guides_spans_keep_their_own_values(edit, output):
    cable = api.hang_along(guide := stage.guide(ROW), sag=[1, 2, 3, 4, 5])
    stage.select(cable)
    bpy.ops.catenary.add_override(span=2)
    cable.catenary.overrides[0].sag = 9
    edit(guide, 0)
    bpy.context.view_layer.update()
    api.convert(cable, output)
    assert {6: 2, 10: 9, 14: 4, 18: 5}.items() <= sags_by_place(cable).items()
    assert api.message(cable) == ""


@deletions
def test_an_override_says_that_its_span_is_gone(edit):
    stage.select(cable := api.hang_along(guide := stage.guide(ROW), sag=1))
    bpy.ops.catenary.add_override(span=0)
    cable.catenary.overrides[0].sag = 9
    edit(guide, 0)
    assert set(sags_by_place(cable).values()) == {1}
    assert "that span is gone" in api.message(cable)
