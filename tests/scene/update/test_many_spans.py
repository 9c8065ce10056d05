"""Arrays of spans, values for single spans, bundles, and what gets solved."""

import itertools
from unittest import mock

import bpy
import numpy as np
import pytest
import stage
from catenary import api
from catenary.scene.data import caches
from catenary.scene.update import messages, rebuild
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
STARTS = np.array([(0, y, 0) for y in (0, 5, 10)], float)
ENDS = STARTS + np.array([(10, 0, 0), (8, 0, 0), (6, 0, 0)])
SAGS_OF_12 = (2.92344, 4.02107, 4.77833)


def sags(cable):
    lines = stage.span_lines(cable)
    return lines[:, 0, 2] - lines[..., 2].min(axis=1)


def solved_while(action):
    bpy.context.view_layer.update()
    with mock.patch.object(rebuild, "draw_together", wraps=rebuild.draw_together) as spy:
        action()
        bpy.context.view_layer.update()
    return sum(each.problem.rows for call in spy.call_args_list for each in call.args[0])


@pytest.mark.parametrize("output", ["MESH", "CURVE"])
def test_arrays_are_saved_in_the_file_and_stay_live(tmp_path, output):
    api.hang_spans(STARTS, ENDS, sag=0.5, output=output)
    stage.reopen(tmp_path / "spans.blend")
    cable = bpy.data.objects["Cable"]
    assert sags(cable) == approx([0.5] * 3)
    cable.catenary.length, cable.location.x = 12, 7
    assert sags(cable) == approx(SAGS_OF_12, abs=1e-5)
    assert stage.span_lines(cable)[:, -1] == approx(ENDS, abs=1e-5)


def test_one_value_for_each_span(tmp_path):
    api.hang_spans(STARTS, ENDS, sag=[1, 2, 4])
    api.hang_spans(STARTS, ENDS, lowest=np.array([-1, -2, -4]), name="Low")
    stage.reopen(tmp_path / "spans.blend")
    cable, low = bpy.data.objects["Cable"], bpy.data.objects["Low"]
    assert sags(cable) == approx((1, 2, 4)) == sags(low)
    cable.catenary.sag, low.catenary.lowest = 1, -3
    assert (sags(cable), sags(low)) == (approx((0.5, 1, 2)), approx((2, 3, 5)))
    for mode in ("LENGTH", "SAG"):
        cable.catenary.mode = mode
        assert sags(cable) == approx((0.5, 1, 2))
    stage.select(cable)
    bpy.ops.catenary.remove_override()
    assert sags(cable) == approx((1, 1, 1))


def test_one_start_serves_many_ends():
    assert stage.ends(api.hang_spans((0, 0, 9), ENDS))[:, 0].tolist() == [[0, 0, 9]] * 3


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"ends": ENDS[:2]}, "3 starts but 2 ends"),
        ({"ends": ENDS[:, :2]}, r"as \(spans, 3\)"),
        ({"starts": [], "ends": []}, "one point or more"),
        ({"ends": ENDS * [[1], [np.nan], [1]]}, "span 1: .* not a finite point"),
        ({"sag": [1, 2]}, "2 values for 3 spans"),
        ({"sag": [1, 2, -3]}, "span 2: sag -3.0 is negative"),
        ({"ends": np.broadcast_to(1.0, (10**9, 3)), "starts": (0, 0, 0)}, "limit is 20,000,000"),
    ],
)
def test_bad_arrays_leave_nothing(given, message):
    with pytest.raises(api.CatenaryError, match=message):
        api.hang_spans(**{"starts": STARTS, "ends": ENDS, **given})
    assert not any(stage.census().values())


def test_total_length_and_worst_status():
    cable = api.hang_spans(STARTS, ENDS, length=[12, 7, 5])
    assert cable.catenary.shown_length == approx(12 + 8 + 6)
    assert messages.warning(cable).startswith(
        "Too short for the anchors: span 1 and 1 more are drawn straight. "
    )


def test_one_tension_gives_every_span_one_parameter():
    cable = api.hang((0, 0, 0), (100, 0, 0), (400, 0, 0), (500, 0, 40), tension=8000, weight=10)
    assert api.measure(cable).parameter == approx([800] * 3)
    assert sags(cable)[:2] == approx(800 * (np.cosh(np.array([50, 150]) / 800) - 1), abs=1e-4)


def test_an_override_starts_from_the_shape_and_may_have_its_own_mode(scene):
    cable = api.hang_spans(STARTS, ENDS, length=12)
    stage.select(cable)
    bpy.ops.catenary.add_override(span=1)
    override = cable.catenary.overrides[0]
    override.mode = "SAG"
    assert sags(cable) == approx(SAGS_OF_12, abs=1e-5)
    cable.catenary.lowest = -1
    stage.key(override, "sag", {1: 2, 2: 3})
    for frame in (1, 2):
        scene.frame_set(frame)
        assert sags(cable) == approx((1, 1 + frame, 1))
    with pytest.raises(RuntimeError, match="has an override already"):
        bpy.ops.catenary.add_override(span=1)
    bpy.ops.catenary.remove_override(index=0)
    assert sags(cable) == approx((1, 1, 1))


@pytest.mark.parametrize("output", ["MESH", "CURVE"])
def test_strands_vary_within_their_bounds_and_each_hangs_true(output):
    cable = api.hang(
        *stage.pair(),
        length_factor=0.1,
        strands=40,
        spread=0.5,
        slack_variation=0.5,
        radius=0.1,
        radius_variation=0.3,
        output=output,
    )
    lines, measured = stage.span_lines(cable), api.measure(cable)
    for points, length in zip(lines, measured.length, strict=True):
        stage.assert_hangs(points, points[0], points[-1], length=length)
    factors = measured.length / measured.chord - 1
    assert 0.05 <= factors.min() < 0.06 < 0.14 < factors.max() <= 0.15
    assert 0.4 < np.linalg.norm(lines[:, -1] - (10, 0, 0), axis=1).max() <= 0.5
    rings = stage.surface(cable).reshape(40, -1, 3)
    radii = np.linalg.norm(rings - lines[:, :1], axis=-1).min(axis=1)
    assert 0.07 <= radii.min() < 0.08 < 0.12 < radii.max() <= 0.13

    cable.catenary.strands = 1
    stage.assert_hangs(stage.line(cable), (0, 0, 0), (10, 0, 0), factor=0.1)
    assert stage.surface(cable)[:, 1].max() == approx(0.1)


def test_the_seed_alone_decides_and_strands_run_on_unbroken():
    first, same, other = (
        stage.span_lines(api.hang(*STARTS, strands=4, seed=seed, sag=1)) for seed in (7, 7, 8)
    )
    assert np.array_equal(first, same)
    assert not np.allclose(first, other, atol=1e-3)
    assert first[:4, -1] == approx(first[4:, 0])
    more = stage.span_lines(api.hang(*STARTS, strands=6, seed=7, sag=1))
    assert more[:4] == approx(first[:4], abs=1e-6)


@pytest.mark.parametrize("source", ["anchors", "poles", "guide", "arrays"])
def test_adding_a_span_does_not_reshuffle_the_others(source):
    places = [(0, 0, 0), (20, 0, 0), (40, 0, 0)]
    if source == "arrays":
        cable = api.hang_spans(places[:2], places[1:], strands=3)
    elif source == "guide":
        cable = api.hang_along(guide := stage.guide(places), strands=3)
    else:
        make = stage.pole if source == "poles" else lambda place: stage.add("A", location=place)
        cable = api.hang(*map(make, places), strands=3)
    before = stage.span_lines(cable)

    if source == "arrays":
        cable = api.hang_spans([(-9, 0, 0), *places[:2]], places, strands=3)
    elif source == "guide":
        guide.data.clear_geometry()
        guide.data.from_pydata([*places, (-9, 0, 0)], [(3, 0), (0, 1), (1, 2)], [])
    else:
        stage.select(make((-9, 0, 0)), cable)
        bpy.ops.catenary.edit_anchors(action="ADD")
        bpy.ops.catenary.edit_anchors(action="UP")
    after = stage.span_lines(cable)
    assert len(after) == 1.5 * len(before)
    assert after[-len(before) :] == approx(before, abs=1e-5)


@pytest.mark.parametrize(
    ("setting", "value"), [("segments", 100_000), ("strands", 1000), ("max_span", 1e-5)]
)
def test_a_change_past_the_limit_is_refused_and_the_cable_stays_live(setting, value):
    guide = stage.guide([(x, 0, 0) for x in range(1001)])
    cable = api.hang_along(guide, style="LINE")
    before, old = stage.line(cable), getattr(cable.catenary, setting)
    setattr(cable.catenary, setting, value)
    assert np.array_equal(stage.line(cable), before)
    assert getattr(cable.catenary, setting) == old
    assert "the limit is 20,000,000" in messages.warning(cable)
    guide.location.z = 1
    assert stage.line(cable)[0, 2] == 1
    assert not messages.warning(cable)


def test_only_the_cables_that_changed_are_solved(scene):
    anchors = stage.empties(*[(x, 0, 0) for x in range(21)])
    for a, b in itertools.pairwise(anchors):
        api.hang(a, b)
    assert solved_while(lambda: setattr(anchors[5], "location", (5, 1, 0))) == 2
    assert solved_while(lambda: stage.add("Unrelated")) == 0
    assert solved_while(lambda: scene.frame_set(9)) == 0


@pytest.mark.parametrize("output", ["MESH", "CURVE"])
def test_editing_one_guide_vertex_solves_only_its_spans(output):
    points = np.array([(x, 0, 0) for x in range(300)], float)
    guide = stage.guide(points.tolist())
    cable = api.hang_along(guide, output=output, segments=4, length_factor=0.2)

    def lift(index):
        guide.data.vertices[index].co.z = points[index, 2] = -7

    assert solved_while(lambda: lift(100)) == 2
    assert solved_while(lambda: lift(299)) == 1
    caches.clear_all()
    assert solved_while(lambda: lift(7)) == 299
    assert solved_while(lambda: lift(50)) == 2
    lines = stage.span_lines(cable)
    for span in (0, 6, 7, 49, 50, 51, 99, 298):
        stage.assert_hangs(lines[span], points[span], points[span + 1], factor=0.2)
    chords = np.linalg.norm(np.diff(points, axis=0), axis=1)
    assert cable.catenary.shown_length == approx(1.2 * chords.sum())


def test_values_and_overrides_stay_with_their_spans_when_the_line_is_edited():
    cable = api.hang(*stage.empties(*[(10 * x, 0, 0) for x in range(5)]), sag=[1, 2, 3, 4])
    override = cable.catenary.overrides.add()
    override.span, override.sag = 2, 7
    stage.select(cable)
    bpy.ops.catenary.edit_anchors(action="REMOVE")
    assert (sags(cable), override.span) == (approx((2, 7, 4)), 1)
    cable.catenary.active_anchor = 1
    bpy.ops.catenary.edit_anchors(action="ADD")
    assert sags(cable) == approx((2, 2.5, 2.5, 4))
    assert "span 1 has no effect" in messages.warning(cable)
    override.span = 0
    assert (sags(cable), messages.warning(cable)) == (approx((7, 2.5, 2.5, 4)), "")


def test_an_override_stays_on_its_edge_when_another_is_cut():
    guide = stage.guide([(0, 0, 0), (40, 0, 0), (50, 0, 0)])
    cable = api.hang_along(guide, sag=1)
    override = cable.catenary.overrides.add()
    override.span, override.sag = 1, 3
    cable.catenary.max_span = 20
    assert sags(cable) == approx((1, 1, 3))
