"""Normals along lines, against curves whose frames are known."""

import numpy as np
import pytest
from catenary.solver import frames

UP, ALONE = np.array((0.0, 0, 1)), np.array([-1])


def test_with_one_socket_a_helix_has_no_twist():
    """Against the Frenet frame, such a normal turns back by the torsion."""
    turn, pitch = np.linspace(0, 12, 600), 0.5
    line = np.stack((np.cos(turn), np.sin(turn), pitch * turn), axis=1)
    inward = line * (-1, -1, 0)
    tangents = np.stack((-np.sin(turn), np.cos(turn), pitch + 0 * turn), axis=1) / np.hypot(
        1, pitch
    )
    normals, _ = frames.normals_along(line[None], ALONE, UP, np.array([[UP, 0 * UP]]), None)
    sides = (normals[0] * np.cross(tangents, inward)).sum(axis=1), (normals[0] * inward).sum(axis=1)
    angles = np.unwrap(np.arctan2(*sides))
    assert angles - angles[0] == pytest.approx(-turn * pitch / np.hypot(1, pitch), abs=0.01)


def test_twist_spreads_evenly_over_the_spans_of_a_run():
    lines = np.linspace([(1, 0, 0), (0, 0, 0)], [(4, 0, 0), (1, 0, 0)], 5, axis=1)
    tops = np.array([[(0, 0, 0), (0, -1, 0)], [(0, 0, 1), (0, 0, 0)]], float)
    normals, twists = frames.normals_along(
        lines, np.array([-1, 0]), UP, tops, None, np.array([8.0])
    )
    assert twists == pytest.approx([2.5 * np.pi])
    angles = lines[..., 0] / 4 * 2.5 * np.pi
    assert normals == pytest.approx(
        np.stack((0 * angles, np.cos(angles), np.sin(angles)), 2), abs=1e-4
    )


def test_a_line_of_no_length_has_finite_normals():
    contact = frames.SurfaceContact(np.tile(UP, (1, 4, 1)), np.ones((1, 4)), 0, np.pi, 0.01)
    found, _ = frames.normals_along(np.zeros((1, 4, 3)), ALONE, UP, np.array([[UP, UP]]), contact)
    assert np.isfinite(found).all()
