from functools import partial

import bpy
import numpy as np
import pytest
import stage
from catenary import api
from oracle import Cable
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")


@pytest.mark.parametrize("output", ["MESH", "CURVE"])
@pytest.mark.parametrize(
    ("start", "end", "given", "name", "expected"),
    [
        ((0, 0, 0), (10, 0, 0), {"length": 12}, "sag", 2.92344),
        ((0, 0, 0), (10, 0, 0), {"length": 30}, "sag", 13.34155),
        ((0, 0, 0), (10, 0, 0), {"sag": 2}, "length", 10.99718),
        ((0, 0, 7), (10, 0, 11), {"lowest": 5}, "length", 13.54722),
        ((0, 0, 0), (300, 0, 0), {"length_factor": 0.0013}, "sag", 6.6268),
        ((0, 0, 0), (0.1, 0, 0), {"length": 0.3}, "sag", 0.133416),
        ((0, 0, 0), (1000, 0, 0), {"tension": 1000, "weight": 0.5}, "length", 1010.45),
    ],
)
def test_right_values_on_anchors_made_a_line_earlier(start, end, given, name, expected, output):
    cable = api.hang(*stage.empties(start, end), output=output, **given)
    points = stage.stored_line(cable)
    measured = api.measure(cable)
    assert getattr(measured, name) == approx([expected], rel=1e-5)
    assert measured.status.tolist() == [api.Status.OK]
    assert (cable.type, len(points)) == (output, 33)
    stage.assert_hangs(points, start, end, length=measured.length[0])


def test_vertical_span_reaches_its_fold():
    cable = api.hang((0, 0, 5), (0, 0, 0), length=6)
    assert stage.line(cable)[:, 2].min() == approx(-0.5)
    assert api.measure(cable).lowest_point[0] == approx((0, 0, -0.5))
    assert np.isfinite(stage.surface(cable)).all()


def test_empties_on_a_turned_and_scaled_pole():
    pole = stage.add("Pole", location=(100, 0, 0))
    pole.rotation_euler.z, pole.scale = np.pi / 2, (2, 3, 4)
    cable = api.hang(
        stage.add("A", location=(1, 0, 2), parent=pole),
        stage.add("B", location=(0, 2, 1), parent=pole),
        length_factor=0.1,
    )
    stage.assert_hangs(stage.stored_line(cable), (100, 2, 8), (94, 0, 4), factor=0.1)


def test_constrained_anchor_made_a_line_earlier():
    a, b, target = stage.empties((0, 0, 0), (0, 0, 0), (4, 4, 1))
    b.constraints.new("COPY_LOCATION").target = target
    stage.assert_hangs(stage.stored_line(api.hang(b, a, length=7)), (4, 4, 1), (0, 0, 0), length=7)


def test_anchor_in_no_collection_joins_the_scene(scene):
    loose = bpy.data.objects.new("Loose", None)
    cable = api.hang(loose, (10, 0, 0), length=12)
    loose.location.x = 2
    assert stage.sag(cable) == approx(4.02107, abs=1e-5)
    assert "Loose" in scene.objects


def test_hang_leaves_the_selection_and_the_anchors_alone():
    a, b = stage.pair()
    stage.select(a)
    cable = api.hang(a, b, name="Wire")
    stage.line(cable)
    assert (cable.name, bpy.context.selected_objects) == ("Wire", [a])
    assert not any(o.is_property_set("catenary") or list(o.keys()) for o in (a, b))


def test_settings_reach_the_cable():
    cable = api.hang((0, 0, 0), (0, 0, 10), length=12, gravity=(2, 0, 0), segments=8, style="LINE")
    expected = Cable((0, 0, 0), (10, 0, 0), 12).at(np.linspace(0, 1, 9))[:, ::-1] * (-1, 1, 1)
    assert stage.surface(cable) == approx(expected, abs=1e-5)
    assert (cable.catenary.mode, cable.catenary.format_version) == ("LENGTH", 9)


def test_too_short_is_straight_flagged_and_logged(caplog):
    cable = api.hang(*stage.pair(), length=9)
    assert api.measure(cable).status.tolist() == [api.Status.TOO_SHORT]
    assert stage.sag(cable) == 0
    assert "Too short" in caplog.text


def test_mistyped_setting_is_an_error():
    with pytest.raises(TypeError, match=r"no setting 'lenght'.*Did you mean 'length'"):
        api.hang((0, 0, 0), (1, 0, 0), lenght=2)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"length": 12, "sag": 1}, "one shape input"),
        ({"length": 12, "mode": "SAG"}, "does not use length"),
        ({"mode": "sag"}, "mode must be one of"),
        ({"length_factor": -1}, "negative"),
        ({"radius": float("nan")}, "not finite"),
        ({"sag": "2"}, "must be a number"),
        ({"segments": 2.5}, "whole number"),
        ({"segments": 0}, "outside 1 to"),
        ({"gravity": (0, 0, 0)}, "Gravity must be a direction"),
        ({"gravity": (0, 1)}, "three finite numbers"),
        ({"output": "NURBS"}, "output must be one of"),
    ],
)
def test_bad_settings_leave_nothing_behind(given, message, scene):
    anchors = stage.pair()
    before = stage.census()
    with pytest.raises(api.CatenaryError, match=message):
        api.hang(*anchors, **given)
    assert stage.census() == before
    assert not scene.render.use_lock_interface


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (lambda _: [], "2 to 5,000 anchors"),
        (lambda _: [None], "three finite numbers"),
        (lambda _: ["B"], "must be an object"),
        (lambda _: [(0, float("inf"), 0)], "three finite numbers"),
        (lambda b: [api.Anchor(b, bone="Hand")], "not an armature"),
        (lambda b: [api.Anchor(b, vertex=0)], "not a mesh"),
    ],
)
def test_bad_anchors_leave_nothing_behind(second, message):
    a, b = stage.pair()
    before = stage.census()
    with pytest.raises(api.CatenaryError, match=message):
        api.hang(a, *second(b))
    assert stage.census() == before


def test_measure_refuses_what_is_not_a_cable():
    with pytest.raises(api.CatenaryError, match="'A' is not a cable"):
        api.measure(stage.add("A"))


@pytest.mark.parametrize(
    ("label", "keyword"),
    [("slack", "length_factor"), ("plies", "rope_strands"), ("breaks_at", "breaking_tension")],
)
def test_a_label_as_a_keyword_gets_one_line_with_the_right_name(label, keyword):
    with pytest.raises(TypeError, match=rf"The panel's [\w ]+ is '{keyword}'$"):
        api.hang((0, 0, 0), (2, 0, 0), **{label: 3})


def test_an_unknown_keyword_gets_no_list():
    with pytest.raises(TypeError, match=r"^a cable has no setting 'zzz'. help\(api.hang\) lists"):
        api.hang((0, 0, 0), (2, 0, 0), zzz=3)


def test_stiffness_is_refused_with_both_of_its_meanings():
    cable = api.hang((0, 0, 0), (2, 0, 0), axial_stiffness=500)
    before = set(bpy.data.objects)
    for call in (partial(api.hang, (0, 0, 0), (2, 0, 0)), partial(api.update, cable)):
        with pytest.raises(TypeError, match=r"Stiffness is 'bending_length'.*'axial_stiffness'"):
            call(**{"stiffness": 0.2})
    with pytest.raises(api.CatenaryError, match=r"^axial_stiffness -1 is negative"):
        api.update(cable, axial_stiffness=-1)
    assert (set(bpy.data.objects), cable.catenary.stiffness) == (before, 500)


def test_a_bending_length_in_the_axial_property_is_pointed_out():
    cable = api.hang((0, 0, 0), (2, 0, 0), axial_stiffness=500)
    assert api.message(cable) == ""
    cable.catenary.stiffness = 0.2
    assert "set Stiffness (bending_length) instead" in api.message(cable)


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("live", "set cable.catenary.live afterwards"),
        ("holds", "set cable.catenary.anchors[…].holds afterwards"),
        ("mass", "set cable.catenary.weights[…].mass afterwards"),
        ("thickness", "lists the settings"),
    ],
)
def test_a_hint_does_not_guess_wildly(name, hint):
    with pytest.raises(TypeError) as error:
        api.hang((0, 0, 0), (2, 0, 0), **{name: 1})
    assert str(error.value).endswith(hint)


def test_an_outdated_bake_names_a_keyed_setting_by_its_label():
    cable = api.hang((0, 0, 0), (2, 0, 0), sway=0.2)
    api.bake(cable, 1, 3)
    cable.keyframe_insert("catenary.sway_speed", frame=1)
    assert "(keys on Sway Speed)" in api.message(cable)


def test_a_tension_that_would_hang_kilometres_is_not_draped_or_built_on():
    ends, low = ((0, 0, 3), (7, 0, 3)), {"tension": 0.25}  # sinh(14) / 2 is 300 km.
    with pytest.raises(api.CatenaryError, match="tension is too low"):
        api.hang(*ends, collide="SCENE", **low)
    line = api.hang(*ends, structure="OVERHEAD", **low)
    assert api.message(line).endswith("drawn straight. Raise Tension")
    assert api.measure(line).length.max() < 7.1
