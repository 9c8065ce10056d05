"""A row of poles, wired dock to dock."""

import bpy
import numpy as np
import pytest
import stage
from catenary import api
from catenary.scene.update import messages
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")


def chords(cable):
    spans = stage.ends(cable)
    return spans[:, 1] - spans[:, 0]


@pytest.mark.parametrize("names", ["matching", "anonymous", "different"])
@pytest.mark.parametrize("heading", [0, 2.0])
def test_five_poles_with_one_turned_round_give_twelve_spans_and_none_cross(names, heading):
    step = 30 * np.array((np.cos(heading), np.sin(heading), 0))
    poles = [stage.pole(number * step, heading + np.pi * (number == 2)) for number in range(5)]
    docks = [dock for pole in poles for dock in pole.children]
    for number in np.random.default_rng(0).permutation(15) if names != "matching" else ():
        docks[number].name = "Empty" if names == "anonymous" else f"Dock {number * 7 % 15}"
    stage.select(poles[3], poles[0], poles[2], poles[1], poles[4])
    bpy.ops.catenary.add(sag=1)
    cable = bpy.context.active_object
    assert chords(cable) == approx(np.array([step] * 12), abs=1e-4)
    assert not stage.crossings(stage.ends(cable))
    assert not messages.warning(cable)


def test_names_outrank_position():
    first = stage.pole(docks={"Phase": (0, 0, 9), "Earth": (0, 0, 7)})
    second = stage.pole((30, 0, 0), docks={"Phase": (0, 0, 5), "Earth": (0, 0, 10)})
    assert sorted(stage.ends(api.hang(first, second))[..., 2].tolist()) == [[7, 10], [9, 5]]


def test_a_pylon_keeps_its_levels_round_a_corner():
    docks = {
        f"{y} {z}": (0, y, z) for y, z in [(3, 20), (-3, 20), (5, 24), (-5, 24), (2, 28), (-2, 28)]
    }
    places = [((0, 0, 0), 0), ((100, 0, 9), np.pi * 1.25), ((100, 100, 0), np.pi / 2)]
    cable = api.hang(*(stage.pole(place, turn, docks) for place, turn in places))
    assert chords(cable)[:, 2] == approx([9] * 6 + [-9] * 6)
    assert not stage.crossings(stage.ends(cable)[:6])


@pytest.mark.parametrize("names", [("Left", "Right"), ("X", "Y")])
def test_unequal_dock_counts_wire_what_matches_and_say_so(names, capfd):
    second = stage.pole((30, 0, 0), docks=dict(zip(names, [(0, 1, 8), (0, -1, 8)], strict=True)))
    stage.select(stage.pole(), second)
    bpy.ops.catenary.add()
    assert chords(bpy.context.active_object) == approx(np.array([(30, 0, 0)] * 2))
    assert '"Pole.001" has 3 docks and "Pole" has 2' in "".join(capfd.readouterr())


def test_live_and_unmoved_by_renames_or_reopening(scene, tmp_path):
    poles = [stage.pole((x, 0, 0)) for x in (0, 30)]
    api.hang(*poles)
    stage.key(poles[1], "rotation_euler", {1: (0, 0, 0), 3: (0, 0, np.pi)})
    poles[1].children[0].name, poles[1].children[1].name = "Top", "Left"
    stage.reopen(tmp_path / "street.blend")
    cable = bpy.data.objects["Cable"]
    for frame, sideways in ((1, [0, 0, 0]), (3, [-2, 2, 0])):
        bpy.context.scene.frame_set(frame)
        assert chords(cable)[:, 1] == approx(sideways, abs=1e-5)
    stage.select(cable)
    bpy.ops.catenary.find_docks()
    assert not stage.crossings(stage.ends(cable))


def test_docks_that_move_come_and_go():
    poles = [stage.pole((x, 0, 0)) for x in (0, 30)]
    cable = api.hang(*poles)
    bpy.data.objects["Top.001"].location.z = 12
    assert chords(cable)[:, 2].max() == approx(3)
    stage.select(bpy.data.objects["Top"], bpy.data.objects["Top.001"])
    bpy.ops.object.delete()
    stage.select(cable)
    assert len(stage.ends(cable)) == 3
    assert "Find Docks" in messages.warning(cable)
    bpy.ops.catenary.find_docks()
    assert (len(stage.ends(cable)), messages.warning(cable)) == (2, "")


def test_the_list_takes_another_pole():
    cable = api.hang(stage.pole(), stage.pole((30, 0, 0)))
    cable.catenary.active_anchor = 1
    stage.select(third := stage.pole((60, 0, 0), np.pi), cable)
    bpy.ops.catenary.edit_anchors(action="ADD")
    third.location.x = 70
    assert chords(cable) == approx(np.array([(30, 0, 0)] * 3 + [(40, 0, 0)] * 3), abs=1e-5)


def test_poles_that_are_collection_instances():
    asset = bpy.data.collections.new("Asset")
    asset.instance_offset = (5, 5, 0)
    stage.pole((5, 5, 0), collection=asset)
    poles = stage.empties((0, 0, 0), (30, 0, 0))
    for pole in poles:
        pole.instance_type, pole.instance_collection = "COLLECTION", asset
    cable = api.hang(*poles)
    poles[1].scale = (2, 2, 2)
    expected = [[(0, y, z), (30, 2 * y, 2 * z)] for y, z in ((1, 8), (-1, 8), (0, 9))]
    assert stage.ends(cable) == approx(np.array(expected))
    asset.instance_offset.z = 3
    assert stage.ends(cable)[0, :, 2] == approx((5, 10))


def test_docks_can_be_ignored_or_insisted_on():
    poles = stage.pair()
    for pole in poles:
        stage.add("Dock", location=(0, 0, 5), parent=pole)
    assert stage.ends(api.hang(*poles))[0, 0, 2] == 0
    assert stage.ends(api.hang(*poles, use_docks=True))[0, 0, 2] == 5
    for use_docks in (True, False):
        stage.select(*poles)
        bpy.ops.catenary.add(use_docks=use_docks)
        assert stage.ends(bpy.context.active_object)[0, 0, 2] == 5 * use_docks
    with pytest.raises(api.CatenaryError, match='"Bare" has no docks'):
        api.hang(poles[0], stage.add("Bare"), use_docks=True)


def test_an_object_with_a_crowd_of_empties_is_still_an_anchor():
    crowded = stage.pole(docks={str(number): (0, number, 8) for number in range(70)})
    assert len(stage.ends(api.hang(crowded, stage.add("B", location=(9, 0, 0))))) == 1


def test_a_duplicated_street_follows_its_own_poles():
    cable = api.hang(*(stage.pole((x, 0, 0)) for x in (0, 30)))
    stage.select(*bpy.data.objects)
    bpy.ops.object.duplicate()
    bpy.data.objects["Pole.003"].location.x = 40
    assert chords(bpy.data.objects["Cable.001"])[:, 0] == approx([40] * 3)
    assert chords(cable)[:, 0] == approx([30] * 3)


def test_poles_may_be_selected_with_their_docks():
    for x in (0, 30, 60):
        stage.pole((x, 0, 0))
    stage.select(*bpy.data.objects)
    bpy.ops.catenary.add()
    assert np.abs(chords(bpy.context.active_object)) == approx(np.array([(30, 0, 0)] * 6))
