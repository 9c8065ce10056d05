"""Grab, Wrap and Coil."""

import re

import bpy
import numpy as np
import pytest
import rooms
import stage
from catenary import api
from catenary.solver import CatenaryError
from mathutils import Vector
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")


def on_the_floor(y=0, **settings):
    settings = {"radius": 0.01, "length_factor": 0.6} | settings
    return api.hang((-2, y, 0), (2, y, 0), collide="SCENE", **settings)


def post(place=(0, 0.3, 0.5), radius=0.08):
    made = rooms.put("Post", rooms.pipe((0, 0, 0), radius, 1, upright=True))
    made.location = place
    return made


def at(line, place):
    dense = rooms.dense(line, 1e-3)
    along = np.append(0, np.linalg.norm(np.diff(dense, axis=0), axis=1).cumsum())
    return dense[np.searchsorted(along, place * along[-1])]


def turns_round(line, centre, axes=(0, 1)):
    flat = (rooms.dense(line, 0.005) - centre)[:, axes] @ (1, 1j)
    return abs(np.diff(np.unwrap(np.angle(flat))[[0, -1]]).item()) / (2 * np.pi)


@pytest.mark.parametrize("output", ["MESH", "CURVE"])
def test_a_grab_takes_what_is_near_leaves_the_rest_and_keeps_the_length(output):
    rooms.floor()
    line = stage.line(cable := on_the_floor(output=output))
    goal = at(line, 0.8) + np.array((0, -0.15, 0))
    api.grab(cable, 0.8, (*goal[:2], 0))
    pulled = stage.line(cable)
    assert at(pulled, 0.8) == approx(goal, abs=0.04)
    assert abs(pulled - line)[:30].max() < 0.002
    assert rooms.length(pulled) == approx(rooms.length(line), rel=1e-3)
    rooms.assert_clear(cable)


def test_what_was_grabbed_stays_through_a_seed_and_reopening(tmp_path):
    rooms.floor()
    api.grab(cable := on_the_floor(), 0.5, (0, 1, 0))
    line = stage.line(cable)
    cable.catenary.seed = 3
    assert abs(stage.line(cable) - line).max() > 0.2
    stage.reopen(tmp_path / "grabbed.blend")
    (cable := bpy.data.objects["Cable"]).catenary.seed = 0
    assert np.array_equal(stage.line(cable), line)


def test_it_is_pulled_on_to_a_crate():
    rooms.floor(), rooms.crate((0, 1.1, 0.15), (1.5, 1, 0.3))
    api.grab(cable := on_the_floor(), 0.5, (0, 1.3, 0.3))
    assert at(stage.line(cable), 0.5) == approx((0, 1.3, 0.31), abs=0.06)
    rooms.assert_clear(cable)


def test_it_pushes_another_cable_unless_it_is_lifted_over_that():
    rooms.floor()
    first, second = on_the_floor(length_factor=0.3), on_the_floor(y=1.2, length_factor=0.1)
    before = stage.line(second)
    goal = at(before, 0.5) + np.array((0, 0.2, 0))
    bpy.ops.ed.undo_push()
    api.grab(first, 0.5, goal)
    assert (stage.line(second) - before)[:, 1].max() > 0.15
    assert rooms.least_apart([stage.line(first), stage.line(second)]) > 0.019
    bpy.ops.ed.undo_push(), bpy.ops.ed.undo()
    first, second = bpy.data.objects["Cable"], bpy.data.objects["Cable.001"]
    api.grab(first, 0.5, goal + np.array((0, 0, 0.5)))
    assert abs(stage.line(second) - before).max() < 0.02


def test_a_grab_out_of_reach_stops_short_and_says_so(caplog):
    rooms.floor()
    before = rooms.length(stage.line(cable := on_the_floor(length_factor=0.25)))
    api.grab(cable, 0.5, (0, 9, 0))
    line = stage.line(cable)
    assert line[:, 1].max() == approx(1.5, abs=0.06)  # A triangle of 3, 4 and 5.
    assert rooms.length(line) == approx(before, rel=1e-3)
    assert "stopped 7.5" in caplog.text


@pytest.mark.parametrize("kind", ["net", "bundle", "spans"])
def test_every_kind_of_cable_can_be_grabbed(kind):
    rooms.floor()
    if kind == "net":
        bpy.ops.mesh.primitive_grid_add(x_subdivisions=4, y_subdivisions=4, location=(0, 0, 0.1))
        cable = api.hang_net(bpy.context.object, [], collide="SCENE")
    elif kind == "bundle":
        cable = on_the_floor(strands=3, length_factor=0.4)
    else:
        cable = api.hang((-2, 0, 0), (2, 0, 0), (5, 0, 0), collide="SCENE", length_factor=0.6)
    api.grab(cable, 0.25 if kind == "spans" else 0.5, (0, -1.4, 0))
    assert api.message(cable) == ""
    assert np.linalg.norm(stage.line(cable) - (0, -1.4, 0), axis=1).min() < 0.15


@pytest.mark.parametrize("stiffness", [0, 0.3])
@pytest.mark.parametrize("turns", [1, 3])
def test_a_wrap_takes_its_turns_from_the_slack(turns, stiffness, caplog):
    rooms.floor()
    line = stage.line(cable := on_the_floor(length_factor=0.8, bending_length=stiffness))
    api.wrap(cable, post((0, 1.2, 0.5)), turns=turns)
    wrapped = stage.line(cable)
    is_near = np.hypot(*(wrapped - (0, 1.2, 0))[:, :2].T) < 0.15
    assert turns_round(wrapped[is_near], (0, 1.2, 0)) == approx(turns, abs=0.6)
    assert rooms.length(wrapped) == approx(rooms.length(line), rel=3e-3)
    assert cable.catenary.length_factor == approx(0.8) and "longer" not in caplog.text
    assert rooms.apart_from_itself(wrapped, 0.1) > 0.019
    rooms.assert_clear(cable)


@pytest.mark.parametrize("shape", [{"length_factor": 0.05}, {"length": 4.3}, {"sag": 0.4}])
def test_or_it_adds_what_it_needs_and_says_so(shape, caplog):
    pipe = rooms.put("Pipe", rooms.pipe((0, 0, 1), 0.06, 2))
    cable = api.hang((-2, 0, 1), (2, 0, 1.2), radius=0.01, **shape)
    before = api.measure(cable).length[0]
    api.wrap(cable, pipe, turns=4)
    line = stage.line(cable)
    assert turns_round(line, (0, 0, 1), (0, 2)) == approx(4.5, abs=0.1)
    assert rooms.length(line) == approx(4 + 4 * 2 * np.pi * 0.07, abs=0.25)
    assert f"made {rooms.length(line) - before:.1f}"[:-1] in caplog.text
    assert "Collide was turned on" in caplog.text
    cable.catenary.mode = "LENGTH"
    assert cable.catenary.length == approx(rooms.length(line), rel=2e-3)
    rooms.assert_clear(cable)


@pytest.mark.parametrize("steps", [1, pytest.param(5, marks=[pytest.mark.slow, pytest.mark.once])])
@pytest.mark.parametrize("move", [(0.4, 0.3, 0), (0, 2.5, 0), (0, -1, 0)])
def test_it_stays_wrapped_when_the_post_moves(move, steps):
    rooms.floor()
    api.wrap(cable := on_the_floor(), pole := post())
    for place in np.linspace(pole.location, np.add(pole.location, move), steps + 1)[1:]:
        pole.location = place
        bpy.context.view_layer.update()
    line = stage.line(cable)
    is_near = np.hypot(*(line - pole.location)[:, :2].T) < 0.25
    assert turns_round(line[is_near], np.array(pole.location)) > 2.2
    rooms.assert_clear(cable)


@pytest.mark.parametrize("kind", ["leg", "branch", "mirrored", "far", "instance"])
def test_it_finds_the_axis_of_what_it_is_wrapped_round(scene, kind):
    origin = np.array((3000, -2000, 0)) * (kind == "far")
    rooms.floor().location = origin
    if kind == "leg":
        thing, centre, axis = rooms.put("Desk", rooms.desk((0.65, 0.6, 0))), (0, 0.3, 0), (0, 0, 1)
    else:
        turn = np.array(((1, 0, 0), (0, 0.8, 0.6), (0, -0.6, 0.8)))
        points, faces = rooms.pipe((0, 0, 0), 0.05, 2)
        thing, centre, axis = rooms.put("Branch", (points @ turn, faces)), (0, 0, 0.9), turn[1]
        thing.location, thing.scale.x = origin + centre, -1 if kind == "mirrored" else 1
    if kind == "instance":
        (kit := bpy.data.collections.new("Kit")).objects.link(thing)
        scene.collection.objects.unlink(thing)
        thing = stage.add("Tree")
        thing.instance_type, thing.instance_collection = "COLLECTION", kit
    ends = origin + np.array(((-0.6, 0, 1), (0.5, 0, 1))) * (1, 1, kind != "leg")
    cable = api.hang(*ends, collide="SCENE", radius=0.008)
    api.wrap(cable, thing, turns=2)
    offsets = rooms.dense(stage.line(cable), 0.005) - origin - centre
    across = np.column_stack(
        (offsets[:, 0], offsets @ np.cross(axis, (1, 0, 0)), 0 * offsets[:, 0])
    )
    assert turns_round(across[np.hypot(*across[:, :2].T) < 0.09], np.zeros(3)) == approx(
        2.2, abs=0.5
    )
    assert api.message(cable) == ""


def test_one_span_of_several_gets_the_length_and_each_strand_the_turns():
    rooms.floor()
    cable = api.hang((-2, 0, 0), (2, 0, 0), (5, 0, 0), collide="SCENE", radius=0.008, strands=2)
    before = api.measure(cable).length
    api.wrap(cable, post(), turns=2)
    after = api.measure(cable).length
    assert after[2:] == approx(before[2:], rel=3e-3)
    for line in stage.span_lines(cable)[:2]:
        assert turns_round(line, (0, 0.3, 0)) == approx(2.45, abs=0.15)


@pytest.mark.parametrize("stiffness", [0, 0.3])
def test_a_coil_lies_on_the_floor_in_uneven_turns(stiffness):
    rooms.floor()
    cable = on_the_floor(radius=0.006, length_factor=0.02, bending_length=stiffness)
    api.coil(cable, 0.5, turns=5, diameter=0.5)
    line = rooms.dense(stage.line(cable), 0.01)
    inner = line[len(line) // 4 : -len(line) // 4]
    centre = (inner.max(axis=0) + inner.min(axis=0)) / 2
    radii = np.hypot(*(inner - centre)[:, :2].T)
    assert turns_round(line, centre) == approx(5.5, abs=0.2)
    assert radii.mean() == approx(0.25, abs=0.04) and 0.008 < radii.std() < 0.06
    assert line[:, 2].max() < 0.06
    assert rooms.apart_from_itself(stage.line(cable), 0.1) > 0.0114
    rooms.assert_clear(cable)


def test_a_coil_rides_on_its_table():
    rooms.floor()
    table = rooms.crate((0, 0, 0.25), (1.5, 1.5, 0.5))
    api.coil(cable := on_the_floor(radius=0.006, length_factor=0.2), 0.5, turns=3)
    line = stage.line(cable)
    table.location.y = 0.2
    is_coil = abs(line[:, 0]) < 0.3
    assert np.median((stage.line(cable) - line)[is_coil], axis=0) == approx((0, 0.2, 0), abs=0.01)


def test_a_coil_hangs_over_a_hook():
    rooms.floor(), rooms.crate((0, 0.25, 1), (3, 0.1, 2), name="Wall")
    rooms.put("Peg", rooms.pipe((0, 0.1, 1.4), 0.015, 0.25))
    path = [(-1, 0.1, 0.02), (-0.1, 0.1, 1.3), (0, 0.1, 1.44), (0.1, 0.1, 1.3), (1, 0.1, 0.02)]
    api.coil(cable := api.lay(path, radius=0.006, length_factor=0.1), 0.48, turns=4, diameter=0.4)
    line = stage.line(cable)
    is_high = line[:, 2] > 1.39
    assert np.count_nonzero(np.diff(is_high.astype(int)) == 1) == 5
    assert line[abs(line[:, 0]) < 0.05, 2].min() == approx(1.4 - np.pi * 0.2, abs=0.15)
    rooms.assert_clear(cable)


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda cable: api.wrap(cable, None), "Pick an object"),
        (lambda cable: api.wrap(cable, stage.add("Empty")), '"Empty" is no obstacle'),
        (lambda cable: api.wrap(cable, bpy.data.objects["Post"], 0), "turns must be"),
        (lambda cable: api.wrap(cable, bpy.data.objects["Post"], 50), "no room there for 50"),
        (lambda cable: api.wrap(cable, bpy.data.objects["Sheet"]), "nothing there to go round"),
        (lambda cable: api.coil(cable, 2), "place must be"),
        (lambda cable: api.coil(cable, 0.1), "nothing beneath it"),
        (lambda cable: api.coil(cable, diameter=0.01), "diameter must be at least 0.2"),
        (lambda cable: api.grab(cable, float("nan"), (0, 0, 0)), "place must be"),
        (lambda cable: api.grab(cable, 0.5, (0, np.inf, 0)), "three finite numbers"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(act, cause):
    post(), stage.mesh("Sheet", [(1, 1, 0), (2, 1, 0), (1, 1, 2)], faces=[(0, 1, 2)])
    line = stage.line(cable := api.hang((-2, 0, 1), (2, 0, 1)))
    with pytest.raises(CatenaryError, match=cause):
        act(cable)
    assert np.array_equal(stage.line(cable), line)
    assert (cable.catenary.collide, api.message(cable)) == ("NONE", "")


def test_each_is_a_command():
    rooms.floor()
    cable, pole = on_the_floor(), post((-1, 0.6, 0.5))
    stage.select(cable, pole)
    bpy.ops.catenary.wrap(turns=2)
    assert turns_round(stage.line(cable), (-1, 0.6, 0)) == approx(2.5, abs=0.3)
    stage.select(cable)
    before = rooms.length(stage.line(cable))
    bpy.ops.catenary.coil(place=0.8, turns=3, diameter=0.5)
    assert rooms.length(stage.line(cable)) == approx(before + 3 * np.pi * 0.5, abs=1)
    goal = at(stage.line(cable), 0.98) + np.array((0.1, 0.1, 0))
    bpy.ops.catenary.grab(place=0.98, to=goal)
    assert at(stage.line(cable), 0.98) == approx(goal, abs=0.06)


@pytest.mark.parametrize("edit", ["post", "anchor", "longer", "shorter", "preset", "segments"])
def test_wraps_and_a_coil_outlast_an_edit_between_them(edit):
    rooms.floor()
    first, second = post((-1.2, 0.2, 0.5)), post((0.2, 0.2, 0.5))
    cable = api.hang(*stage.empties((-2, 0, 0), (2.5, 0, 0)), collide="SCENE", radius=0.008)
    api.wrap(cable, first, 2), api.wrap(cable, second, 2), api.coil(cable, 0.9, 2, 0.4)
    before = stage.line(cable)
    coil = before[before[:, 0] > 1][20:-20].mean(axis=0)
    if edit == "post":
        second.location.xy = 0.5, 0.8
    elif edit == "anchor":
        bpy.data.objects["A"].location.xy = -3, -1
    elif edit == "preset":
        api.apply_preset(cable, "Power Cord")
    elif edit == "segments":
        cable.catenary.segments += 50
    else:
        cable.catenary.length_factor += 0.3 if edit == "longer" else -0.1
    line = stage.line(cable)
    assert api.message(cable) == ""
    for each in (first, second):
        is_near = np.hypot(*(line - each.location)[:, :2].T) < 0.13
        assert turns_round(line[is_near], np.array(each.location)) > 1.5
    assert turns_round(line[line[:, 0] > 0.9], coil) > 2


@pytest.mark.parametrize("name", ["B", "Post"])
def test_a_wrapped_cable_is_as_long_again_when_a_move_is_taken_back(name):
    rooms.floor()
    cable = api.hang(*stage.empties((-2, 0, 0.3), (2, 0, 0.3)), collide="SCENE", length_factor=0.2)
    api.wrap(cable, post(radius=0.1))
    before, moved = rooms.length(stage.line(cable)), bpy.data.objects[name]
    for way in (1, -1) * 2:
        moved.location += Vector((1, -1, 0)) * way
        rooms.assert_clear(cable)
    assert rooms.length(stage.line(cable)) == approx(before, abs=0.08)


def test_a_fixed_length_that_is_wrapped_says_how_much_it_lacks():
    rooms.floor()
    cable = api.hang(*stage.empties((-2, 0, 0.3), (2, 0, 0.3)), collide="SCENE", length=5)
    api.wrap(cable, post(radius=0.1))
    line, bpy.data.objects["B"].location.x = stage.line(cable), 3
    assert re.search(r"too short by [89]\d[.\d]* cm", api.message(cable))
    bpy.data.objects["B"].location.x = 2
    assert np.array_equal(stage.line(cable), line)
