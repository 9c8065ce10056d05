"""Cables through many anchors, and the list that edits them."""

import bpy
import numpy as np
import pytest
import stage
from catenary import api
from catenary.scene.sources import routes
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
HAIRPIN = (
    [(x, 0, 0) for x in (0, 10, 20, 30)] + [(36, 8, 0)] + [(x, 16, 0) for x in (30, 20, 10, 0)]
)


def add(places, active=-1, **settings):
    shuffled = np.random.default_rng(1).permutation(len(places))
    made = {index: stage.add("Anchor", location=places[index]) for index in shuffled}
    last = made.pop(active % len(places))
    stage.select(*made.values(), last)
    bpy.ops.catenary.add(**settings)
    return bpy.context.active_object


def route_of(cable):
    spans = stage.ends(cable)
    return [tuple(point) for point in np.round([*spans[:, 0], spans[-1, 1]], 3)]


@pytest.mark.parametrize("active", [0, -1])
def test_a_path_follows_the_road_and_ends_at_the_active_anchor(active):
    cable = add(HAIRPIN, active, length_factor=0.1)
    assert route_of(cable) == (HAIRPIN if active else HAIRPIN[::-1])
    for points in stage.span_lines(cable):
        stage.assert_hangs(points, points[0], points[-1], factor=0.1)
    assert cable.catenary.shown_length == approx(1.1 * 80)


def test_an_active_anchor_in_the_middle_makes_no_detour():
    assert route_of(add(HAIRPIN, active=3)) in (HAIRPIN, HAIRPIN[::-1])


def test_loop():
    assert route_of(add(HAIRPIN, 0, route="LOOP")) in (
        [*HAIRPIN, HAIRPIN[0]],
        [HAIRPIN[0], *HAIRPIN[::-1]],
    )


def test_star_from_the_active_anchor():
    spans = stage.ends(add(HAIRPIN, 4, route="STAR"))
    assert spans[:, 0] == approx(np.array([HAIRPIN[4]] * 8))
    assert {tuple(end) for end in spans[:, 1].round(3)} == set(HAIRPIN) - {HAIRPIN[4]}


@given(st.integers(0, 10**6), st.integers(2, 25), st.sampled_from(["PATH", "LOOP"]))
def test_a_route_visits_everything_and_never_crosses_itself(seed, count, route):
    points = np.random.default_rng(seed).uniform(0, 100, (count, 3)) * (1, 1, 0)
    order = routes.order(points, route, seed % count)
    assert sorted(order) == list(range(count))
    starts, ends = routes.pairs(route, count)
    assert not stage.crossings(zip(points[order][starts], points[order][ends], strict=True))


@pytest.mark.parametrize("route", ["PATH", "LOOP"])
def test_thousands_of_anchors_far_away_are_put_in_order(route):
    turns = np.random.default_rng(0).permutation(3000)
    angles = turns * 1.9 * np.pi / 3000
    points = 1e4 + 50 * np.stack((np.cos(angles), np.sin(angles), 0 * angles), axis=1)
    steps = np.diff(turns[routes.order(points, route, int(turns.argmax()))]) % 3000
    assert set(steps) in ({1}, {2999})


def test_a_script_keeps_its_own_order():
    places = [(0, 0, 0), (30, 0, 0), (10, 5, 0)]
    cable = api.hang(*places)
    assert route_of(cable) == places
    cable.catenary.route = "LOOP"
    assert route_of(cable) == [*places, places[0]]


@pytest.mark.parametrize(
    ("chosen", "expected"),
    [
        ([], [(3, 5, 5), (7, 5, 5)]),
        ([(1, 2, 3)], [(1, 2, 3), (5, 5, 5)]),
        ([(5, 5, 5)], [(5, 5, 5), (9, 5, 5)]),
    ],
)
def test_missing_empties_are_made_at_the_cursor(scene, chosen, expected):
    scene.cursor.location = (5, 5, 5)
    stage.select(*stage.empties(*chosen))
    bpy.ops.catenary.add_at_cursor()
    assert route_of(bpy.context.active_object) == expected
    assert sorted(thing.type for thing in scene.objects) == ["EMPTY", "EMPTY", "MESH"]


def test_a_refusal_takes_the_new_empties_away(scene):
    with pytest.raises(RuntimeError, match="Gravity"):
        bpy.ops.catenary.add_at_cursor(gravity=(0, 0, 0))
    assert not bpy.data.objects


def test_the_list_adds_reorders_and_removes():
    a, b, c = stage.empties((0, 0, 0), (10, 0, 0), (20, 0, 0))
    cable, edit = api.hang(a, b), bpy.ops.catenary.edit_anchors
    stage.select(c, cable)
    for action, expected in [
        ("ADD", [0, 20, 10]),
        ("DOWN", [0, 10, 20]),
        ("DOWN", [0, 10, 20]),
        ("ADD", [0, 10, 20, 30]),
        ("UP", [0, 10, 30, 20]),
        ("ADD", [0, 10, 30, 25, 20]),
        ("REMOVE", [0, 10, 30, 20]),
        ("REMOVE", [0, 10, 30]),
        ("REMOVE", [0, 10]),
    ]:
        edit(action=action)
        assert [x for x, _, _ in route_of(cable)] == expected
    with pytest.raises(RuntimeError, match="two anchors or more"):
        edit(action="REMOVE")
    b.location.x = 12
    assert route_of(cable)[-1] == (12, 0, 0)


def test_keys_go_with_their_anchor(scene):
    cable = api.hang((0, 0, 0), (5, 0, 0), (20, 0, 0), (30, 0, 0))
    stage.key(cable.catenary.anchors[1], "point", {1: (5, 0, 0)})
    stage.key(cable.catenary.anchors[2], "point", {1: (20, 0, 0), 2: (21, 0, 0)})
    stage.select(cable)
    cable.catenary.active_anchor = 1
    bpy.ops.catenary.edit_anchors(action="REMOVE")
    bpy.ops.catenary.edit_anchors(action="DOWN")
    for frame in (1, 2):
        scene.frame_set(frame)
        assert [x for x, _, _ in route_of(cable)] == [0, 30, 19 + frame]


def test_along_a_guide_with_a_pole_selected_with_its_docks():
    pole = stage.pole((0, 50, 0))
    stage.select(pole, *pole.children, stage.guide([(0, 0, 0), (60, 0, 0)]))
    bpy.ops.catenary.add_along(max_span=30)
    assert len(stage.ends(bpy.context.active_object)) == 6


def test_fixed_spans_outlive_their_guide():
    stage.select(guide := stage.guide([(0, 0, 0), (10, 0, 0), (10, 8, 0)]))
    bpy.ops.catenary.add_spans(length=30)
    cable = bpy.context.active_object
    bpy.data.objects.remove(guide)
    cable.catenary.length = 12
    assert api.measure(cable).sag == approx((2.92344, 4.02107), abs=1e-5)


def test_every_anchor_of_a_long_line_is_followed():
    anchors = stage.empties(*[(x, 0, 0) for x in range(450)])
    cable = api.hang(*anchors, segments=1)
    for index in (0, 250, 449):
        anchors[index].location.z = 1
        assert route_of(cable)[index] == (index, 0, 1)
    stage.select(cable)
    bpy.ops.catenary.apply()
    assert (cable.animation_data, list(cable.keys())) == (None, [])
