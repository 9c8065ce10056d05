"""Anchors through which a cable slides."""

import numpy as np
import pytest
import stage
from catenary import api
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import Cable
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")


def over_pulleys(*points, **given):
    inner = (api.Anchor(point, slides=True) for point in points[1:-1])
    return api.hang(points[0], *inner, points[-1], **given)


def assert_even(cable, within=1e-6):
    tensions = api.measure(cable).tension_at()
    assert tensions[:-1, 1] == approx(tensions[1:, 0], rel=within)
    assert api.message(cable) == ""


def test_two_spans_over_a_pulley_share_one_directrix():
    """Two pieces of one catenary, cosh x, from -0.5 to 0.5 and on from -0.5 to 0.8."""
    rise, lengths = np.cosh(0.8) - np.cosh(0.5), np.sinh([0.5, 0.8]) + np.sinh(0.5)
    cable = over_pulleys((0, 0, 0), (1, 0, 0), (2.3, 0, rise), length=lengths.mean())
    assert api.measure(cable).length == approx(lengths, abs=1e-5)
    assert stage.span_lines(cable)[..., 2].min(axis=1) == approx(1 - np.cosh(0.5), abs=1e-3)


def test_a_span_that_would_be_too_short_gets_length_from_the_next():
    cable = over_pulleys((0, 0, 0), (1, 0, 0), (7, 0, 0), length=3.6)
    assert_even(cable)
    cable.catenary.length = 3.4
    assert "Too short" in api.message(cable)


def test_much_slack_runs_into_one_span():
    cable = over_pulleys((0, 0, 0), (2, 0, 0), (4, 0, 0), length=4)
    deep, shallow = api.measure(cable).length
    assert (deep + shallow, shallow < 2.2) == (approx(8), True)
    stage.assert_hangs(stage.span_lines(cable)[0], (0, 0, 0), (2, 0, 0), length=float(deep))
    assert float(Cable((0, 0, 0), (2, 0, 0), float(deep)).sag) > 2
    assert_even(cable)


@settings(max_examples=12)
@given(st.integers(0, 1000), st.floats(0.002, 2), st.sampled_from([0, 300]))
def test_the_tension_is_equal_with_stretch_weights_and_wind(seed, factor, stretch):
    points = np.random.default_rng(seed).normal(size=(4, 3)).cumsum(axis=0) * 3
    cable = over_pulleys(*points, length_factor=factor, axial_stiffness=stretch, wind_pressure=10)
    api.add_weight(cable, 0.2, 0.5)
    whole = np.linalg.norm(np.diff(points, axis=0), axis=1).sum() * (1 + factor)
    assert api.measure(cable).rest_length.sum() == approx(whole, rel=1e-5)
    assert_even(cable)


def test_a_stiff_cable_slides_too():
    cable = over_pulleys((0, 0, 0), (2, 0, 0), (7, 0, 1), bending_length=0.4, length_factor=0.1)
    short, long = api.measure(cable).length
    assert (short + long, short < 2.1) == (approx(1.1 * (2 + 26**0.5)), True)
    assert_even(cable, within=5e-3)


def test_each_wire_slides_over_a_pole():
    cable = api.hang(*(stage.pole((x, 0, 0)) for x in (0, 10, 40)), length_factor=0.02)
    cable.catenary.anchors[1].slides = True
    tensions = api.measure(cable).tension_at()
    assert np.sort(tensions[:3, 1]) == approx(np.sort(tensions[3:, 0]))


def test_where_nothing_can_slide_the_panel_says_so():
    assert "anchor 0" in api.message(api.hang(api.Anchor((0, 0, 0), slides=True), (3, 0, 0)))
    assert "free end" in api.message(over_pulleys((0, 0, 0), (2, 0, 0), (4, 0, 0), free_end=True))
