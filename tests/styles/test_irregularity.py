"""Kinks, curl, and the spacing and jitter of hung objects."""

import math

import looks
import numpy as np
import pytest
import stage
from catenary import api
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")


def bare(**given):
    return api.hang((0, 0, 1), (4, 0, 1), style="LINE", **given)


def length_of(points):
    return np.linalg.norm(np.diff(points, axis=0), axis=1).sum()


def in_order(cable):
    found = np.concatenate(list(stage.instances(cable).values()))
    return found[found[:, 0, 3].argsort()]


def test_kinks_are_seeded_and_leave_the_anchors():
    cable = bare(length_factor=0, kinks=1, kink_size=0.2)
    seen = stage.surface(cable)
    np.testing.assert_allclose(seen[[0, -1]], [(0, 0, 1), (4, 0, 1)], atol=1e-6)
    assert 0.03 < np.linalg.norm(seen[:, 1:] - (0, 1), axis=1).max() < 0.1
    assert (stage.surface(bare(length_factor=0, kinks=1, kink_size=0.2)) == seen).all()
    cable.catenary.seed = 1
    assert np.abs(stage.surface(cable) - seen).max() > 0.03
    cable.catenary.kinks = 0
    assert cable.modifiers.keys() == ["Catenary"]


def test_kinks_do_not_go_through_a_floor():
    cable = bare(length=8, floor_height=0.5, kinks=1)
    assert stage.surface(cable)[:, 2].min() > 0.49


def test_a_free_end_curls_and_keeps_its_length():
    cable = bare(length=2, free_end=True, curl=1, kink_size=0.2)
    seen = stage.surface(cable)
    assert length_of(seen) == approx(2, rel=0.01)
    assert np.abs(seen[seen[:, 2] > -0.35, :2]).max() < 1e-4
    assert np.abs(seen[:, :2]).max() > 0.04 and seen[-1, 2] > -0.85
    assert "Curl is not in effect" in looks.warning(bare(curl=1))


def test_objects_are_spaced_by_their_own_widths():
    choice = stage.collection("Washing")
    looks.box("Sock", (0.1, 0.01, 0.1), collection=choice)
    stage.mesh(
        "Sheet", [(-0.1, 0, 0), (0.5, 0, 0), (0, 0, -1)], faces=[(0, 1, 2)], collection=choice
    )
    cable = bare(length_factor=0, hung_collection=choice, hung_by_width=True, hung_gap=0.07)
    cable.catenary.instances = "KEEP"
    extents = sorted(
        (x.min(), x.max())
        for matrix, mesh in looks.meshes(cable)
        if mesh.polygons
        for x in [looks.values(mesh.vertices, "co", 3) @ matrix[0, :3] + matrix[0, 3]]
    )
    starts, ends = np.transpose(extents)
    assert set((ends - starts).round(4)) == {0.1, 0.6}
    assert starts[1:] - ends[:-1] == approx(0.07, abs=1e-5)
    assert 0 <= starts[0] == approx(4 - ends[-1], abs=1e-5) and starts[0] < 0.34


def test_spacing_goes_on_across_anchors():
    points = (0, 0, 0), (1.15, 0, 0), (3, 0, 0)
    cable = api.hang(*points, length_factor=0, hung="BULB", hung_spacing=0.4, hung_across=True)
    assert np.diff(in_order(cable)[:, 0, 3]) == approx([0.4] * 6, abs=1e-5)
    cable.catenary.hung_across = False
    assert np.ptp(np.diff(in_order(cable)[:, 0, 3])) > 0.1


def test_a_wide_object_sits_on_a_sloping_line():
    towel = looks.box(size=(0.8, 0.01, 0.01))
    given = {"hung_object": towel, "hung_count": 3, "hung_align": "SEATED", "segments": 200}
    cable = api.hang((0, 0, 0), (4, 0, 2), length_factor=0.1, **given)
    corners = [matrix @ (x, 0, 0, 1) for matrix in in_order(cable) for x in (-0.4, 0.4)]
    assert stage.distance_to_polyline(np.array(corners)[:, :3], stage.line(cable)).max() < 0.002


def test_jitter_stays_within_what_is_asked():
    cable = bare(length_factor=0, hung_object=looks.box(), hung_spacing=0.05)
    even, settings = in_order(cable), cable.catenary
    settings.hung_spacing_jitter, settings.hung_scale_jitter = 0.5, 0.3
    settings.hung_turn_jitter = math.radians(20)
    varied = in_order(cable)
    shifts, sizes = varied[:, 0, 3] - even[:, 0, 3], np.linalg.norm(varied[:, :3, 0], axis=1)
    turns = np.degrees(np.arctan2(varied[:, 1, 0], varied[:, 0, 0]))
    for found, most in ((shifts, 0.0125), (sizes - 1, 0.3), (turns, 20)):
        assert 0.8 * most < np.abs(found).max() < 1.001 * most
    settings.hung_seed = 1
    assert not np.allclose(in_order(cable), varied)


def test_bare_patches_leave_clumps():
    cable = bare(length_factor=0, hung_object=looks.box(), hung_spacing=0.01, hung_patches=0.5)
    steps = np.diff(in_order(cable)[:, 0, 3])
    assert 0.35 < len(steps) / 400 < 0.65
    assert (steps < 0.011).mean() > 0.7 and steps.max() > 0.08


def test_a_vine_keeps_out_of_its_wall():
    wall = looks.box(location=(0, 5, 0))
    wall.rotation_euler.z = math.pi / 2
    ends = [api.Anchor(wall, offset=(0, y, z), normal=(-1, 0, 0)) for y, z in ((0, 0), (1, 4))]
    api.apply_preset(vine := api.hang(*ends), "Vine")
    vine.catenary.instances = "KEEP"
    assert stage.surface(vine)[:, 1].max() < 5.012
    assert (looks.points(vine)[len(stage.surface(vine)) :, 1] > 5).mean() < 0.1
