"""The Physics panel on a live cable."""

import csv

import bpy
import looks
import numpy as np
import pytest
import stage
from catenary import api
from catenary.scene.data import record
from catenary.scene.viewport import readouts
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
G = 9.80665


def figures(cable):
    bpy.context.view_layer.update()
    return record.read(cable).figures


def drawn_length(cable):
    return np.linalg.norm(np.diff(stage.line(cable), axis=0), axis=1).sum()


@pytest.mark.parametrize("unit", [1, 0.01])
@pytest.mark.parametrize(("span", "wind", "pull"), [(200, 0, 15744.966), (300, 500, 19886.685)])
def test_a_strung_hawk_conductor_follows_keyed_weather(scene, unit, span, wind, pull):
    """The figures of ohmly's sag-tension example."""
    scene.unit_settings.scale_length = unit
    cable = api.hang(*stage.pair((span / unit, 0, 0)), tension=12733.5, material="HAWK")
    stage.key(cable.catenary, "temperature", {1: 15, 9: -10})
    stage.key(cable.catenary, "wind_pressure", {1: 0, 9: wind})
    for frame, expected, load in ((9, pull, np.hypot(9.573, wind * 0.0218)), (1, 12733.5, 9.573)):
        scene.frame_set(frame)
        assert api.measure(cable).horizontal_tension == approx(expected, rel=5e-4)
        belly = stage.line(cable)[16] * unit
        assert np.hypot(*belly[1:]) == approx(load * span**2 / (8 * expected), rel=3e-3)


def test_ice_and_wind_on_drake_give_otlss_unit_loads():
    given = {"material": "DRAKE", "ice": 0.0127, "wind_pressure": 383.0420718, "axial_stiffness": 0}
    cable = api.hang(*stage.pair((100, 0, 0)), length=102, **given)
    spans = api.measure(cable)
    pulls = spans.tangents((0, 1))[0] * spans.tension_at((0, 1))[0, :, None]
    assert (pulls[0] - pulls[1]) / 102 == approx((0, 20.504434, -30.632602), rel=3.6e-4, abs=1e-3)


def test_a_stretchy_cable_may_be_shorter_than_its_chord():
    cable = api.hang(*stage.pair(), length=8, axial_stiffness=1e4, weight=1e-3)
    assert (figures(cable)["start_tension"], looks.warning(cable)) == (approx(2500), "")
    cable.catenary.stiffness = 0
    assert "Too short" in looks.warning(cable)


@pytest.mark.parametrize("output", ["MESH", "CURVE"])
def test_with_nothing_set_it_is_the_plain_cable(output):
    cable = api.hang(*stage.pair((9, 2, 3)), length=12, output=output)
    plain = stage.surface(cable)
    cable.catenary.physics = True
    assert stage.surface(cable) == approx(plain, abs=2e-3)
    stage.assert_hangs(stage.line(cable), (0, 0, 0), (9, 2, 3), length=12)


@pytest.mark.parametrize("look", ["LINE", *looks.ALL])
@pytest.mark.slow
@pytest.mark.once
def test_a_cable_car_kinks_its_rope_and_rides_on_the_kink(scene, look):
    anchors, car = (
        stage.empties((0, 0, 0), (8, 0, 0), (16, 0, 0)),
        stage.mesh("Car", np.eye(3), faces=[(0, 1, 2)]),
    )
    cable = api.hang(*anchors, length=10, weight=1e-6, **looks.settings(look))
    stage.key(api.add_weight(cable, mass=50, object=car), "place", {1: 0.15, 7: 0.75})
    baked = api.bake(cable, 1, 7)
    # Two straight legs: 5 and 5, or 3 and 7.
    for frame, kink in ((7, (12, 0, -3)), (1, (1.5, 0, -np.sqrt(6.75)))):
        scene.frame_set(frame)
        assert np.linalg.norm(stage.line(cable) - kink, axis=1).min() < 1e-4
        for thing in (cable, baked):
            assert stage.instances(thing)[3][0, :3, 3] == approx(kink, abs=1e-3)
    assert len(cable.data.vertices) == 66
    scene.frame_set(7)
    assert figures(cable)["end_tension"] == approx(50 * G / 2 * 5 / 3, rel=1e-4)


def test_a_pulley_rests_where_its_legs_are_equally_steep():
    cable = api.hang(*stage.pair((8, 0, 3)), length=10, weight=1e-6)
    api.add_weight(cable, 0.9, 20, slides=True)
    assert api.measure(cable).lowest_point[0] == approx((2, 0, -1.5), abs=1e-4)
    api.add_weight(cable, 0.9, 1, slides=True)
    assert "first such weight" in looks.warning(cable)
    stage.select(cable)
    bpy.ops.catenary.remove_weight(index=1)
    assert not looks.warning(cable)


def test_a_free_end_hangs_plumb():
    cable = api.hang((0, 0, 0), (5, 0, 0), (9, 0, 0), length=6, free_end=True)
    assert stage.ends(cable)[:, 1] == approx(np.array([(5, 0, 0), (5, 0, -6)]), abs=1e-5)


def test_it_lies_on_a_floor_that_moves(scene):
    slab = looks.box(size=(40, 40, 1), location=(0, 0, -2.5))
    cable = api.hang(*stage.pair(), length=16, floor_object=slab, segments=256, radius=0.05)
    slab.hide_viewport = True
    assert (stage.surface(cable)[:, 2].min(), drawn_length(cable)) == approx((-2, 16), abs=0.01)
    assert np.ptp(stage.line(cable)[:, 1]) > 0.5
    first, cable.catenary.seed = stage.line(cable), 1
    assert np.abs(stage.line(cable) - first).max() > 0.1
    slab.location.z = -0.5
    assert (np.abs(stage.line(cable)[:, 2]).max(), looks.warning(cable)) == (
        approx(0, abs=1e-5),
        "",
    )
    slab.location.z = 1
    assert "below the floor" in looks.warning(cable)
    cable.catenary.floor_height = -9
    assert figures(cable)["on_floor"] == 0


def test_clearance_follows_the_terrain_and_is_marked():
    hill = stage.mesh(
        "Hill", [(-5, -5, -4), (15, -5, -4), (15, 5, -4), (-5, 5, -4)], faces=[(0, 1, 2, 3)]
    )
    cable = api.hang(*stage.pair(), length=12, clearance_terrain=hill, clearance_limit=1)
    assert (figures(cable)["clearance"], figures(cable)["marks"]) == (
        approx(4 - 2.92344, abs=1e-4),
        [],
    )
    for vertex in hill.data.vertices:
        vertex.co.z = -2
    assert figures(cable)["clearance"] == approx(-0.92344, abs=1e-4)
    assert figures(cable)["marks"] == approx((5, 0, -2.92344), abs=1e-4)


def test_tension_is_an_attribute_with_a_colour_view():
    cable = api.hang(*stage.pair(), length=12, weight=2, show_tension=True)
    mesh = stage.evaluated(cable).data
    tension = looks.attribute(mesh, "catenary_tension")
    # On a catenary, tension grows by the weight of the height gained.
    assert np.ptp(tension) == approx(2 * 2.92344, abs=1e-4)
    bands = readouts.tension_bands(cable)
    assert bands[0][0][..., 2].max() < -2.7 < -0.6 < bands[-1][0][..., 2].min()
    cable.catenary.physics = False
    assert "catenary_tension" not in cable.data.attributes


@pytest.mark.parametrize("physics", [False, True])
def test_span_table(scene, tmp_path, physics):
    scene.unit_settings.scale_length = 0.5
    a, b = stage.pair((20, 0, 0))
    a.name, b.name = "=1+1", 'a,"b"'
    stage.select(api.hang(a, b, length=24, weight=2, physics=physics, name="-ü"))
    bpy.ops.catenary.export_table(filepath=str(tmp_path / "spans.csv"))
    with (tmp_path / "spans.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["Cable"], row["From"], row["To"], row["Status"]) == ("'-ü", "'=1+1", 'a,"b"', "OK")
    assert (float(row["Length (m)"]), float(row["Sag (m)"])) == approx((12, 2.92344), abs=1e-5)
    pull = float(row["Horizontal tension (N)"])
    assert (
        float(row["End tension (N)"])
        == approx(np.hypot(pull, 12))
        == approx(pull + 2 * 2.92344, rel=1e-5)
    )
    with pytest.raises(api.CatenaryError, match="could not be written"):
        api.span_table(bpy.context.object, tmp_path / "missing" / "spans.csv")


def test_all_of_it_at_once_on_a_bundle_survives_saving(tmp_path):
    given = {"material": "POLYESTER", "floor_height": -1, "wind_pressure": 30, "ice": 0.002}
    cable = api.hang(
        *stage.empties((0, 0, 0), (8, 0, 0), (15, 0, 1)), length=10, strands=3, **given
    )
    stage.select(cable)
    bpy.ops.catenary.add_weight()
    before = stage.line(cable)
    assert (looks.warning(cable), looks.points(cable)[:, 2].min()) == ("", approx(-1, abs=1e-3))
    assert before[:, 1].max() > 0.5
    assert looks.triangles(api.game_mesh(cable)) > 0
    stage.reopen(tmp_path / "all.blend")
    cable = bpy.data.objects["Cable"]
    cable.catenary.temperature = 16
    assert stage.line(cable) == approx(before, abs=1e-4)


@pytest.mark.parametrize("shape", [{"sag": 0.5}, {"lowest": -0.5}])
def test_a_stretchy_cable_is_strung_to_the_depth_that_was_asked_for(shape):
    assert stage.sag(api.hang(*stage.pair(), axial_stiffness=10, **shape)) == approx(0.5, abs=1e-5)


def test_each_span_has_its_own_pulley_and_a_scaled_cable_keeps_its_loads():
    cable = api.hang((0, 0, 0), (8, 0, 3), (16, 0, 0), length=10, weight=1e-6)
    for place in (0.4, 0.6):
        api.add_weight(cable, place, slides=True, object=looks.box())
    cable.scale = (1, 1, 3)
    bpy.context.view_layer.update()
    found = np.sort(stage.instances(cable)[8][:, :3, 3], axis=0)
    assert found == approx(np.array([(2, 0, -1.5), (14, 0, -1.5)]), abs=1e-3)


def test_a_deleted_terrain_does_not_stop_the_cable():
    a, b = stage.pair((6, 0, 0))
    cable = api.hang(a, b, length=12, clearance_terrain=(ground := looks.box()))
    stage.select(ground)
    bpy.ops.object.delete()
    b.location.x = 10
    assert (stage.sag(cable), "was deleted" in looks.warning(cable)) == (
        approx(2.92344, abs=1e-5),
        True,
    )


def test_a_driver_on_physics_that_is_off_is_pointed_out():
    cable = api.hang(*stage.pair())
    stage.drive(cable.catenary, "wind_pressure", "frame * 50")
    assert "Physics is off" in looks.warning(cable)
    cable.catenary.physics = True
    assert not looks.warning(cable)


def test_a_wind_that_is_keyed_to_turn_round_is_calm_half_way(scene):
    cable = api.hang(*stage.pair(), wind_pressure=100, length=12)
    stage.key(cable.catenary, "wind_direction", {1: (0, 1, 0), 9: (0, -1, 0)})
    for before in (1, 9):
        scene.frame_set(before)
        scene.frame_set(5)
        stage.assert_hangs(stage.line(cable), (0, 0, 0), (10, 0, 0), length=12)


@pytest.mark.parametrize("scale", [(2, 2, 2), (3, 3, 0.5)])
def test_a_scaled_cable_rests_on_its_side(scale):
    cable = api.hang((0, 0, 5), (10, 0, 5), length=15, floor_height=2, radius=0.2, sides=64)
    cable.scale = scale
    assert stage.surface(cable)[:, 2].min() == approx(2, abs=2e-3)


@pytest.mark.slow
@pytest.mark.once
def test_each_span_of_a_line_has_its_own_pulley():
    rises = np.linspace(-3, 3, 12)
    starts = np.arange(12)[:, None] * (0, 1, 0)
    ends = starts + (8, 0, 0) + rises[:, None] * (0, 0, 1)
    cable = api.hang_spans(starts, ends, length=10, weight=1e-6, segments=4)
    for span in range(12):
        api.add_weight(cable, (span + 0.1) / 12, slides=True)
    # A light rope runs off a pulley at equal slopes: here 3 down for 4 along.
    expected = np.stack((4 - rises * 2 / 3, np.arange(12), rises / 2 - 3), axis=1)
    assert api.measure(cable).lowest_point == approx(expected, abs=1e-4)
    assert not looks.warning(cable)


@pytest.mark.parametrize("name", ["x;=1+1", "＝1+1", "x\t@y", 'x;"+1', "x,-1", "x\n=1", " =1"])
@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_of_the_table_is_a_formula_whatever_the_separator(tmp_path, name, separator):
    a, b = stage.pair()
    b.name = name
    api.span_table(api.hang(a, b, name=name), tmp_path / "spans.csv")
    with (tmp_path / "spans.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
    assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@＝"))]


@pytest.mark.parametrize("given", [{}, {"sag": 1}, {"bending_length": 0.3}])
def test_ticking_free_end_keeps_the_length_as_the_anchors_move(given):
    top, other = stage.add("Top", location=(0, 0, 5)), stage.add("Other", location=(3, 0, 5))
    cable = api.hang(top, other, **given)
    length = api.measure(cable).length.item()
    cable.catenary.free_end = True
    top.location.x = -4
    assert cable.catenary.mode == "LENGTH"
    assert stage.line(cable)[-1] == approx((-4, 0, 5 - length), abs=2e-3)


def test_ticking_free_end_leaves_the_mode_of_several_spans_or_a_keyed_slack():
    several, keyed = api.hang((0, 0, 0), (5, 0, 0), (7, 0, 0)), api.hang((0, 0, 0), (5, 0, 0))
    stage.key(keyed.catenary, "length_factor", {1: 0.1, 9: 0.3})
    for cable in (several, keyed):
        cable.catenary.free_end = True
        assert cable.catenary.mode == "FACTOR"
