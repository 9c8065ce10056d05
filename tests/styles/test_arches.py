"""Arches, vaults and domes."""

import bpy
import bmesh
import looks
import numpy as np
import pytest
import stage
from catenary import api
from oracle import Cable
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
OVER = np.array((1, 1, -1))


def volume(arch):
    shape = bmesh.new()
    shape.from_mesh(stage.evaluated(arch).data)
    assert all(edge.is_manifold for edge in shape.edges)
    return shape.calc_volume(signed=True)


@pytest.mark.parametrize("shape", [{"height": 2.92344}, {"length": 12}])
def test_an_arch_is_a_live_catenary_turned_over(shape):
    a, b = stage.pair((7, 0, 1))
    stage.select(a, b)
    bpy.ops.catenary.add_arch(radius=0.2, **shape)
    arch, b.location = bpy.context.object, (10, 0, 0)
    stage.assert_hangs(stage.line(arch) * OVER, (0, 0, 0), (10, 0, 0), length=12)
    arch.catenary.arch_depth = 1
    assert volume(arch) == approx(12 * 0.4 * 1, rel=2e-3)
    assert np.abs(stage.surface(arch)[:, 1]) == approx(0.5, abs=1e-5)
    arch.catenary.profile = looks.outline()
    assert (arch.catenary.style, volume(arch)) == ("ARCH", approx(12 * 0.24 * 0.32, rel=5e-3))


def test_by_default_it_suits_its_feet():
    arch = api.arch(*stage.pair((24, 0, 0)))
    assert stage.surface(arch)[:, 2].max() == approx(12 + 1, abs=1e-3)


def test_stones_are_separate_wedges_with_radial_joints():
    arch = api.arch(*stage.pair(), length=12, radius=0.3, stones=9, stone_joint=0.02, segments=128)
    stones = stage.surface(arch).reshape(9, 8, 3)
    shares = np.arange(1, 9) / 9
    joints = Cable((0, 0, 0), (10, 0, 0), 12).at(shares) * OVER
    tangents = (Cable((0, 0, 0), (10, 0, 0), 12).at(shares + 1e-6) * OVER - joints) / 12e-6
    for joint, tangent, before, after in zip(joints, tangents, stones, stones[1:], strict=False):
        assert np.sort((before - joint) @ tangent)[4:] == approx(-0.01, abs=2e-3)
        assert np.sort((after - joint) @ tangent)[:4] == approx(0.01, abs=2e-3)
    assert volume(arch) == approx((12 - 8 * 0.02) * 0.36, rel=0.02)


def test_the_gateway_arch():
    """The US National Park Service's figures for its centre line and cross-sections."""
    height, half, ratio = 190.528194, 91.20344472, 117.305426291904 / 11.625942167424002
    given = {"weighted": True, "foot_ratio": ratio, "radius": 1.7, "segments": 200}
    arch = api.arch((-half, 0, 0), (half, 0, 0), height=height, **given)
    x, _, z = stage.line(arch).T
    # The published rate is good to 1e-5, which is 7 mm at the feet.
    assert z == approx(height - 20.96024256 * (np.cosh(0.03291765091863517 * x) - 1), abs=7e-3)
    depth = np.abs(stage.surface(arch)[:, 1])
    assert (depth.min(), (depth.max() / depth.min()) ** 2) == approx((1.7, ratio), rel=1e-3)
    steps = np.linalg.norm(np.diff(stage.line(arch), axis=0), axis=1)
    assert steps == approx(api.measure(arch).length[0] / 200, rel=0.02)
    arch.catenary.length = 500
    assert np.linalg.norm(np.diff(stage.line(arch), axis=0), axis=1).sum() == approx(500, rel=1e-4)
    for copy in (api.game_mesh(arch), api.bake(arch, 1, 2)):
        assert stage.surface(copy).max(axis=0) == approx(stage.surface(arch).max(axis=0), abs=1e-3)


@pytest.mark.parametrize("end", [(0, 0, 0), (0, 0, 3), (4, 0, 9)])
@pytest.mark.parametrize("shape", [{"height": 0}, {"height": 2}, {"length": 1}])
@pytest.mark.parametrize("form", ["ARCH", "DOME"])
def test_odd_weighted_arches_stay_finite(end, shape, form):
    arch = api.arch((0, 0, 0), end, weighted=True, arch_form=form, **shape)
    assert np.abs(stage.surface(arch)).max() < 20


def test_a_vault_is_extruded_and_a_dome_revolved():
    line = Cable((0, 0, 0), (10, 0, 0), 12).at(np.linspace(0, 1, 200))
    arch = api.arch(*stage.pair(), length=12, radius=0.1, arch_form="VAULT", arch_depth=7)
    assert volume(arch) == approx(12 * 0.2 * 7, rel=2e-3)
    arch.catenary.arch_form = "DOME"
    # Pappus: the half section's area, times the way that its centroid goes round.
    assert volume(arch) == approx(6 * 0.2 * 2 * np.pi * np.abs(line[:, 0] - 5).mean(), rel=0.02)
    x, y, z = stage.surface(arch).T
    assert (np.hypot(x - 5, y).max(), z.max()) == approx((5.08, 3.02344), abs=0.01)
