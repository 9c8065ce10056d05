"""Packed bundles and their ties."""

import itertools
import math

import bpy
import looks
import numpy as np
import pytest
import rooms
import stage
from catenary import api
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
RADIUS, SIDES = 0.01, 8


def bundle(*anchors, **given):
    first = {"strands": 7, "bundle": "PACKED", "radius": RADIUS, "sides": SIDES}
    first["instances"] = "KEEP"  # So the ties are apart from the strands.
    return api.hang(*anchors or stage.pair((2, 0, 0)), **first | given)


def strands_of(cable):
    """The (strands, rings, 3) centres of the tubes as they are seen, and each one's radius."""
    rings = stage.surface(cable).reshape(cable.catenary.strands, -1, SIDES, 3)
    centres = rings.mean(axis=2)
    return centres, np.linalg.norm(rings[:, 0, 0] - centres[:, 0], axis=1)


def gaps_of(cable):
    centres, radii = strands_of(cable)
    pairs = itertools.combinations(range(len(radii)), 2)
    return np.array(
        [stage.distance_to_polyline(centres[a], centres[b]) - radii[a] - radii[b] for a, b in pairs]
    )


@pytest.mark.parametrize(
    "given",
    [
        {},
        {"strands": 2, "bundle_twist": 0},
        {"strands": 19, "bundle_twist": 0.6, "radius_variation": 0.6},
        {"ties": True, "loosen": 1, "strands": 12, "seed": 3},
        {"length_factor": 1.5, "bending_length": 0.3},
    ],
)
def test_strands_touch_and_do_not_cross(given):
    gaps = gaps_of(bundle(**given))
    assert -0.06 * RADIUS < gaps.min() < 0.3 * RADIUS


def test_the_bundle_hangs_as_one_exact_cable_with_mixed_radii():
    cable = bundle(length=2.5, radius_variation=0.4)
    stage.assert_hangs(stage.line(cable), (0, 0, 0), (2, 0, 0), length=2.5)
    centres, radii = strands_of(cable)
    assert 0.6 * RADIUS <= radii.min() < 0.9 * radii.max() <= 1.4 * RADIUS
    assert stage.distance_to_polyline(centres.reshape(-1, 3), stage.line(cable)).max() < 3 * RADIUS
    assert (len(api.measure(cable).length), cable.catenary.shown_length) == (1, approx(2.5))


@pytest.mark.parametrize("degrees", [10, -25])
def test_the_twist_is_the_outer_strands_angle(degrees):
    cable = bundle(length_factor=0, bundle_twist=math.radians(degrees), radius_variation=0)
    centres, _ = strands_of(cable)
    x, y, z = centres[np.hypot(*centres[:, 0, 1:].T).argmax()].T
    turn = np.unwrap(np.arctan2(z, y))
    slope = np.hypot(y, z).mean() * (turn[-1] - turn[0]) / (x[-1] - x[0])
    assert math.degrees(math.atan(slope)) == approx(degrees, abs=0.2)


def test_strands_run_on_through_an_anchor():
    cable = bundle((0, 0, 0), (2, 0, 0), (4, 1, 0), length_factor=0.01)
    centres, _ = strands_of(cable)
    assert np.linalg.norm(np.diff(centres, axis=1), axis=2).max() < 0.1
    assert np.abs(centres[:, -1] - (4, 1, 0)).max() < 4 * RADIUS


def test_ties_go_once_round_and_pinch():
    cable = bundle(length_factor=0, tie_spacing=0.5, loosen=0.8, radius_variation=0, bundle_twist=0)
    assert looks.only_instances(cable)[:, 0, 3] == approx([0.5, 1, 1.5], abs=1e-5)
    centres, _ = strands_of(cable)
    reach = np.hypot(centres[..., 1], centres[..., 2]).max(axis=0) + RADIUS
    assert np.interp([0.5, 1, 1.5], centres[0, :, 0], reach) == approx(3 * RADIUS, rel=0.01)
    assert np.interp([0.25, 0.75], centres[0, :, 0], reach).min() > 4 * RADIUS

    (_, tie), *_ = (each for each in looks.meshes(cable) if len(each[1].vertices) < 200)
    _, y, z = looks.values(tie.vertices, "co", 3).T
    on_band = np.hypot(y, z) < 3.3 * RADIUS
    assert np.hypot(y, z).min() > 2.7 * RADIUS
    assert np.diff(np.sort(np.arctan2(z, y)[on_band])).max() < math.pi / 3, (
        "it is straight from one of six strands to the next"
    )


def test_a_tie_of_the_users_own():
    cable = bundle(length_factor=0, tie_piece=looks.box(), tie_spacing=1)
    assert {count: len(each) for count, each in stage.instances(cable).items()} == {8: 1}


def test_it_rests_on_a_floor_with_its_whole_thickness():
    rooms.floor()
    cable = bundle((0, 0, 0.3), (2, 0, 0.3), length=3, collide="SCENE", strands=19)
    assert -1e-4 <= looks.points(cable)[:, 2].min() < 1.2 * RADIUS


def test_a_weight_pulls_it_down_as_it_does_loose_strands():
    alike = {"spread": 0, "slack_variation": 0, "length": 2.4}
    cables = bundle(**alike), bundle(**alike, bundle="LOOSE")
    for cable in cables:
        api.add_weight(cable, 0.3, 1)
    np.testing.assert_allclose(stage.line(cables[0]), stage.span_lines(cables[1])[0], atol=1e-6)


def test_frames_keep_its_vertices_and_copies_keep_its_look(scene):
    a, b = stage.pair((2, 0, 0))
    cable = bundle(a, b, ties=True, kinks=0.3, palette=[(1, 0, 0), (0, 0, 1)])
    stage.key(b, "location", {1: (2, 0, 0), 2: (2.3, 0, 0)})
    scene.frame_set(1)
    count = len(looks.points(cable))
    scene.frame_set(2)
    assert len(looks.points(cable)) == count
    np.testing.assert_allclose(looks.points(api.bake(cable, 1, 2)), looks.points(cable), atol=1e-5)
    assert len(stage.instances(api.to_cloth(cable))) == 1
    assert np.ptp(looks.points(api.game_mesh(cable)), axis=0) == approx(
        np.ptp(looks.points(cable), axis=0), abs=0.03
    )


@pytest.mark.parametrize("look", [*looks.ALL, "CORRUGATED"])
def test_every_style_can_be_packed_and_is_counted(look):
    cable = bundle(strands=3, ties=True, **looks.settings(look))
    assert looks.warning(cable) == ""
    assert looks.counted_triangles(cable) == approx(looks.triangles(cable), rel=0.05)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"strands": 129}, "128 strands"),
        ({"tie_spacing": 0}, "endless"),
        ({"tie_spacing": 1e-7}, "would make"),
    ],
)
def test_too_much_is_refused(given, words):
    with pytest.raises(api.CatenaryError, match=words):
        bundle(**given)
    assert not bpy.data.meshes


def test_back_to_loose():
    cable = bundle(ties=True)
    cable.catenary.bundle = "LOOSE"
    assert (len(stage.span_lines(cable)), stage.instances(cable)) == (7, {})
    assert bundle(bundle="LOOSE", ties=False).catenary.bundle == "LOOSE"


@pytest.mark.parametrize(
    "given",
    [
        {"ties": True},
        {"bending_length": 0.12},
        {"strands": 1, "bending_length": 0.12, "kinks": 0.3},
    ],
)
def test_no_strand_cuts_across_a_later_span(given):
    mesh = stage.evaluated(bundle(*((2 * x, 0, 0) for x in range(9)), **given)).data
    ends = looks.values(mesh.vertices, "co", 3)[[edge.vertices[:] for edge in mesh.edges]]
    assert np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1).max() < 0.1


def test_a_clip_stands_square_on_a_corner():
    cable = bundle((0, 0, 0), (2, 0, 0), (4, 0, 0), clips=True)
    assert looks.only_instances(cable)[0, :3, 0] == approx((1, 0, 0), abs=1e-3)
