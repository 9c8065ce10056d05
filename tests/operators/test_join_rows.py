"""One command joins two rows of ports."""

import bpy
import numpy as np
import pytest
import racks
import stage
from catenary import api
from catenary.scene.edit import makers, patching, presets
from catenary.solver import rows
from mathutils import Matrix, Vector
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
RED, BLUE = (1, 0, 0), (0, 0, 1)
TURN = Matrix.Rotation(2.2, 4, (0.3, 0.2, 1))
PLACINGS = {
    "as it is": Matrix(),
    "turned": TURN,
    "on its side": Matrix.Rotation(np.pi / 2, 4, "Y"),
    "scaled": TURN @ Matrix.Diagonal((40, 3, 10, 1)),
    "mirrored": TURN @ Matrix.Diagonal((1, -1, 1, 1)),
    "far": Matrix.Translation((4000, -3000, 200)) @ TURN,
}


def pairs(cables):
    return [tuple(anchor.object for anchor in cable.catenary.anchors) for cable in cables]


def unordered(some):
    return {frozenset(pair) for pair in some}


def leaving(cable):
    line = api.centre_line(cable)[0]
    return [Vector(way).normalized() for way in (line[1] - line[0], line[-2] - line[-1])]


@pytest.mark.parametrize("placing", PLACINGS)
@pytest.mark.parametrize(
    ("gap", "shift"), [(0.09, 0), (0.006, 0), (0.012, 0.008), (0.2, 0.1), (0, 0.4)]
)
def test_the_rows_and_their_order_are_found(placing, gap, shift):
    body, (upper, lower) = racks.rack(gap=gap, shift=shift)
    body.parent = stage.add("Room")
    body.parent.matrix_world = PLACINGS[placing]
    first, second = patching.rows_of(bpy.data.objects)
    assert unordered(zip(first, second, strict=True)) == unordered(zip(upper, lower, strict=True))
    assert first in (upper, lower, upper[::-1], lower[::-1])


@pytest.mark.parametrize("count", [2, 3, 4, 7, 48])
@pytest.mark.parametrize("seed", range(4))
def test_rows_in_groups_and_placed_by_eye(count, seed):
    chance, x = np.random.default_rng(seed), np.arange(count) + np.arange(count) // 6 * 0.7
    points = np.array([(each, 0, z) for z in (0, 0.8) for each in x])
    order = chance.permutation(2 * count)
    first, second = rows.find((points + chance.uniform(-0.05, 0.05, points.shape))[order])
    assert (np.abs(order[first] - order[second]) == count).all()
    assert (np.abs(np.diff(order[first])) == 1).all()


def test_rows_at_right_angles_are_joined_without_crossing():
    points = np.array([(n, 0, 0) for n in range(1, 6)] + [(0, 0, -n) for n in range(1, 6)], float)
    assert [row.tolist() for row in rows.find(points)] == [[0, 1, 2, 3, 4], [5, 6, 7, 8, 9]]


@pytest.mark.parametrize("placing", ["as it is", "mirrored", "far"])
@pytest.mark.parametrize("are_turned", [False, True])
def test_stiff_cords_leave_the_panel_squarely(placing, are_turned):
    body, (upper, lower) = racks.rack((3, 3))
    body.matrix_world = PLACINGS[placing]
    for port in upper + lower:
        port.rotation_euler.z = 2.8 * are_turned
    out = PLACINGS[placing].to_3x3() @ Vector((0, -1, 0))
    for cable in api.join_rows(upper + lower, bending_length=0.05):
        assert [way.dot(out) for way in leaving(cable)] == approx([1, 1], abs=0.05)
        assert not api.message(cable)
        assert cable.catenary.radius < racks.PITCH / 2


def test_racks_that_face_each_other_with_meshes_for_ports():
    both = []
    for matrix in (Matrix(), Matrix.Translation((0, -1, 0)) @ Matrix.Rotation(np.pi, 4, "Z")):
        body = racks.box("Rack", (-0.3, 0, -1), (0.3, 0.3, 1))
        body.matrix_world = matrix
        for x in (-0.02, 0, 0.02):
            both.append(
                racks.box("Jack", [-0.005] * 3, [0.005] * 3, location=(x, 0, 0), parent=body)
            )
    cables = api.join_rows(both, bending_length=0.1)
    assert pairs(cables) == list(zip(both[:3], both[:2:-1], strict=True))
    assert [way.y for way in leaving(cables[0])] == approx([-1, 1], abs=0.05)


def test_a_shuffle_follows_the_seed_and_uses_each_port_once():
    _, (upper, lower) = racks.rack((6, 6))
    one, same, other = (pairs(api.join_rows(upper, lower, shuffle=True, seed=n)) for n in (1, 1, 2))
    assert one == same != other
    starts, ends = map(list, zip(*one, strict=True))
    assert starts == upper and ends != lower and set(ends) == set(lower)


def test_a_preset_a_palette_and_a_length_for_each():
    starts, ends = ([(x, y, 0) for x in range(3)] for y in (0, 2))
    cables = api.join_rows(starts, ends, preset="Festoon", palette=[RED, BLUE], length=[3, 4, 5])
    assert [cable.catenary.color[:] for cable in cables] == [RED, BLUE, RED]
    assert [api.measure(cable).length[0] for cable in cables] == approx([3, 4, 5])
    assert {(each.catenary.hung, presets.of_cable(each)) for each in cables} == {
        ("BULB", "Festoon")
    }


@pytest.mark.slow
@pytest.mark.parametrize("preset", presets.available())
def test_every_preset_is_taken(preset):
    _, (upper, lower) = racks.rack((2, 2), gap=2, pitch=0.5)
    cables = api.join_rows(upper + lower, preset=preset, palette=[RED])
    assert [(presets.of_cable(each), api.message(each)) for each in cables] == [(preset, "")] * 2


@pytest.mark.parametrize(
    ("counts", "given", "message"),
    [
        ((11, 9), {}, "one has (11|9) ports .* the other (9|11)"),
        ((5, 4), {}, "rows must be equal"),
        ((7, 1), {}, "rows must be equal"),
        ((8,), {}, "all in one row"),
        ((6, 6, 6), {}, "do not lie in two rows"),
        ((1, 1), {}, "four ports or more, not 2"),
        ((3, 3), {"preset": "Nothing"}, "no preset"),
        ((3, 3), {"palette": []}, "palette must be"),
        ((3, 3), {"seed": -1, "shuffle": True}, "seed -1 is negative"),
        ((3, 3), {"shuffle": "yes"}, "True or False"),
        ((3, 3), {"length": [1, 2]}, "2 values of length for 3"),
        ((3, 3), {"others": []}, "others must be a list"),
        ((3, 3), {"others": ["Port"]}, "an anchor must be"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing(counts, given, message):
    racks.rack(counts, gap=0.02)
    before = stage.census()
    with pytest.raises(api.CatenaryError, match=message):
        api.join_rows(bpy.data.objects, **given)
    assert stage.census() == before


def test_ports_that_coincide_or_are_deleted():
    _, (upper, lower) = racks.rack((3, 3), gap=0)
    with pytest.raises(api.CatenaryError, match="have the same origin"):
        api.join_rows(upper + lower)
    bpy.data.objects.remove(lower[0])
    with pytest.raises(api.CatenaryError, match="has been deleted"):
        api.join_rows(upper, lower)


def test_a_late_refusal_takes_the_earlier_cords_away(monkeypatch):
    _, (upper, lower) = racks.rack((3, 3))
    before, make = stage.census(), makers.through_anchors

    def refusing(anchors, *others):
        if anchors[0].object == upper[2]:
            raise api.CatenaryError("it cannot settle")
        return make(anchors, *others)

    monkeypatch.setattr(makers, "through_anchors", refusing)
    with pytest.raises(api.CatenaryError, match="cannot settle"):
        api.join_rows(upper, lower, palette=[RED, BLUE])
    assert stage.census() == before


def test_the_operator(extension):
    _, (upper, lower) = racks.rack((3, 3))
    stage.select(*bpy.data.objects)
    given = {"palette_size": 2, "palette_1": RED, "palette_2": BLUE}
    bpy.ops.catenary.join_rows(preset="Hose", spare=3, facing="X", **given)
    cables = api.cables()
    assert set(bpy.context.selected_objects) == set(cables)
    assert unordered(pairs(cables)) == unordered(zip(upper, lower, strict=True))
    assert [cable.catenary.color[:] for cable in cables] == [RED, BLUE, RED]
    assert api.measure(cables[0]).length[0] == approx(3.09, abs=1e-4)
    assert leaving(cables[0])[0].x > 0.95
    stage.select(*upper, *lower[1:], *cables)
    with pytest.raises(RuntimeError, match="The rows must be equal"):
        bpy.ops.catenary.join_rows()
