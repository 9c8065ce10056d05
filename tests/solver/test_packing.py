"""Circles packed side by side."""

import math

import numpy as np
import pytest
from catenary.solver.packing import pack
from hypothesis import given, settings
from hypothesis import strategies as st


def outer(radii):
    return (np.linalg.norm(pack(radii), axis=1) + radii).max()


@pytest.mark.parametrize(
    ("count", "best"), [(1, 1), (2, 2), (3, 1 + 2 / math.sqrt(3)), (7, 3), (19, 5)]
)
def test_equal_circles_lie_as_in_a_real_cable(count, best):
    assert outer(np.ones(count)) == pytest.approx(best, rel=0.01)


@settings(max_examples=40)
@given(st.lists(st.floats(0.3, 2), min_size=2, max_size=40).map(np.array))
def test_none_overlaps_and_each_touches_another(radii):
    centres = pack(radii)
    gaps = np.linalg.norm(centres[:, None] - centres, axis=2) - radii - radii[:, None]
    np.fill_diagonal(gaps, np.inf)
    np.testing.assert_allclose(gaps.min(axis=1), 0, atol=1e-7)
    assert (radii**2).sum() / outer(radii) ** 2 > 0.45
