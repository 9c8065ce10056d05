"""Changing a cable's settings, or moving its anchors, updates that same object."""

import itertools

import bpy
import numpy as np
import pytest
import stage
from catenary import api
from catenary.scene.update import messages
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
MODES = ["FACTOR", "LENGTH", "SAG", "LOWEST", "TENSION"]


@pytest.mark.parametrize("output", ["MESH", "CURVE"])
def test_changes_happen_in_place_and_keep_what_the_user_added(output):
    a, b = stage.pair()
    b.parent = stage.add("Parent")
    cable = api.hang(a, b, output=output)
    data, paint = cable.data, bpy.data.materials.new("Paint")
    data.materials[0] = paint
    cable.modifiers.new("Mine", "TRIANGULATE")

    cable.catenary.length_factor = 0.2
    assert stage.stored_line(cable)[:, 2].min() == approx(-2.92344, abs=1e-5)
    cable.catenary.segments = 10
    b.parent.location = (0, 3, 1)
    assert len(stage.line(cable)) == 11
    stage.assert_hangs(stage.line(cable), (0, 0, 0), (10, 3, 1), factor=0.2)
    cable.catenary.anchors[0].object = stage.add("C", location=(1, 1, 1))
    cable.catenary.anchors[0].object.location.z = 2
    stage.assert_hangs(stage.line(cable), (1, 1, 2), (10, 3, 1), factor=0.2)

    assert cable.data == data
    assert "Mine" in cable.modifiers
    assert [m.original for m in stage.evaluated(cable).to_mesh().materials if m] == [paint]


@pytest.mark.parametrize("output", ["MESH", "CURVE"])
def test_radius_and_gravity(output):
    cable = api.hang(*stage.pair(), length=12, output=output)
    cable.catenary.radius = 0.25
    cable.catenary.gravity = (0, 0, 5)
    assert stage.surface(cable).max(axis=0)[1:] == approx((0.25, 2.92344 + 0.25), abs=1e-3)


@pytest.mark.parametrize(
    ("end", "length"),
    [((10, 0, 4), 14), ((10, 0, 4), 10.8), ((6, 8, 0), 10), ((0, 0, 5), 6), ((0, 0, 0), 3)],
    ids=["dipping", "no dip", "taut", "folded", "loop"],
)
def test_switching_mode_keeps_the_shape(end, length):
    cable = api.hang(*stage.pair(end), length=length)
    before = stage.line(cable)
    for mode in itertools.chain(*itertools.permutations(MODES, 2)):
        cable.catenary.mode = mode
        assert cable.catenary.mode == mode
        assert stage.line(cable) == approx(before, abs=2e-4), mode
        assert not messages.warning(cable)


@pytest.mark.parametrize(
    "given",
    [
        {"tension": 12_700, "material": "HAWK", "temperature": 60, "wind_pressure": 200},
        {"tension": 90_000, "material": "HAWK"},
        {"length_factor": 0.001, "material": "POLYESTER"},
        {"length": 299, "material": "POLYESTER"},
        {"sag": 190, "style": "ARCH", "gravity": (0, 0, 1), "weighted": True, "foot_ratio": 10},
    ],
    ids=["conductor", "shorter than its chord", "rope", "stretched rope", "weighted arch"],
)
@pytest.mark.slow
@pytest.mark.once
def test_switching_mode_keeps_the_shape_of_what_is_no_plain_catenary(given):
    cable = api.hang(*stage.pair((300, 0, 5)), **given)
    before = stage.line(cable)
    for mode in itertools.chain(*itertools.permutations(MODES, 2)):
        cable.catenary.mode = mode
        assert np.abs(stage.line(cable) - before).max() < 0.01, mode


def test_a_strung_conductors_length_is_its_rest_length():
    cable = api.hang(*stage.pair((300, 0, 0)), tension=12_700, material="HAWK")
    cable.catenary.mode = "LENGTH"
    # The parabola's slack, less the stretch under the mean tension.
    hanging = 300 + 9.573**2 * 300**3 / (24 * 12_700**2)
    assert cable.catenary.length == approx(hanging * (1 - 12_727 / 20.5203e6), abs=2e-3)
    assert not cable.catenary.held_mode


def test_after_a_switch_the_new_mode_rules():
    a, b = stage.pair()
    cable = api.hang(a, b, length_factor=0.2)
    cable.catenary.mode = "LENGTH"
    assert cable.catenary.length == approx(12)
    b.location.x = 8
    assert stage.sag(cable) == approx(4.02107, abs=1e-5)


def test_a_held_shape_gives_way_to_the_first_change():
    cable = api.hang(*stage.pair((10, 0, 4)), length=10.8)
    cable.catenary.mode = "LOWEST"
    cable.catenary.lowest = -2
    assert api.measure(cable).length == approx([13.54722])


def test_setting_a_value_chooses_its_mode():
    cable = api.hang(*stage.pair())
    cable.catenary.sag = 2
    assert cable.catenary.mode == "SAG"
    assert cable.catenary.shown_length == approx(10.99718)


def test_pulled_too_far_is_straight_with_a_warning_until_it_slackens():
    a, b = stage.pair()
    cable = api.hang(a, b, length=12)
    b.location.x = 13
    assert stage.line(cable) == approx(np.linspace((0, 0, 0), (13, 0, 0), 33))
    assert (
        messages.warning(cable)
        == "Too short for the anchors, so it is drawn straight. Set Length to 13.2 m"
    )
    b.location.x = 10
    assert stage.sag(cable) == approx(2.92344, abs=1e-5)
    assert not messages.warning(cable)


def test_readouts_are_in_world_space():
    settings = api.hang(*stage.empties((5, 1, 9), (15, 1, 9)), length=12).catenary
    assert (settings.shown_length, settings.shown_sag) == approx((12, 2.92344), abs=1e-5)
    assert settings.shown_lowest_point[:] == approx((10, 1, 6.07656), abs=1e-5)


@pytest.mark.parametrize("setting", ["length_factor", "radius", "weight", "tension"])
def test_nan_never_reaches_the_geometry(setting):
    cable = api.hang(*stage.pair(), tension=5)
    setattr(cable.catenary, setting, float("nan"))
    assert np.isfinite(stage.surface(cable)).all()
    assert "number" in messages.warning(cable)


def test_everything_has_a_tooltip():
    settings = api.hang(*stage.pair()).catenary
    operators = [getattr(bpy.ops.catenary, name).get_rna_type() for name in dir(bpy.ops.catenary)]
    assert all(len(operator.description) > 20 for operator in operators)
    for struct in (
        settings.bl_rna,
        settings.anchors[0].bl_rna,
        settings.overrides.add().bl_rna,
        settings.weights.add().bl_rna,
        *operators,
    ):
        for prop in struct.properties:
            if prop.identifier not in ("rna_type", "name", "remove_name", "remove_active"):
                assert prop.description, prop.identifier
                assert all(item.description for item in getattr(prop, "enum_items", ()))


def test_disabling_leaves_no_handler_and_the_same_geometry(extension):
    def our_handlers():
        lists = [getattr(bpy.app.handlers, name) for name in dir(bpy.app.handlers)]
        handlers = [h for entries in lists if isinstance(entries, list) for h in entries]
        return [h for h in handlers if h.__module__.startswith("catenary")]

    a, b = stage.pair()
    cable = api.hang(a, b, length=12)
    before = stage.surface(cable)
    assert our_handlers()
    extension.unregister()
    try:
        assert not our_handlers()
        b.location.x = 8
        assert np.array_equal(stage.surface(cable), before)
    finally:
        extension.register()
    a.update_tag()
    assert stage.sag(cable) == approx(4.02107, abs=1e-5)


def test_a_cable_too_large_for_float32_is_a_message():
    a, b = stage.pair()
    cable = api.hang(a, b)
    before = stage.line(cable)
    for x in (float("nan"), 1e30):
        b.location.x = x
        assert np.array_equal(stage.line(cable), before)
        assert "impossibly far" in messages.warning(cable)
    b.location.x, cable.scale = 1e17, (1e-30,) * 3
    assert np.isfinite(stage.surface(cable)).all()
    assert "too large" in messages.warning(cable)
