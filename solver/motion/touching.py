"""Contacts within a time step: stiff springs that only push, and friction."""

import numpy as np

from ..arrays import Flags, Floats
from ..drape.newton import PRESS
from ..drape.span import GRIP
from ..rod.problem import dot, norm
from .strands import Moment, State, Touches

# Friction is a spring until a node has slipped by this share of a segment.
STICK = 0.02
NO_FLOOR = -1e30
_EYE = np.eye(3)


def with_floor(points: Floats, moment: Moment) -> Touches:
    """Return a contact for each node of the strands that have a floor."""
    count, has_floor = points.shape[1], np.flatnonzero(moment.floor > NO_FLOOR / 2)
    rows, nodes = has_floor.repeat(count), np.tile(np.arange(count), len(has_floor))
    segments, up = np.minimum(nodes, count - 2), moment.up[rows]
    gaps, sizes = dot(points[rows, nodes], up) - moment.floor[rows], moment.length[rows] / count
    return Touches(rows, segments, (nodes - segments) * 1.0, up, gaps, 0 * up, 0.1 * sizes)


def hardness_of(touches: Touches, force: Floats) -> Floats:
    """Return the stiffness of each contact, for strands with so much force in them."""
    return PRESS * force[touches.rows] / touches.radii


class Contact:
    """The contacts that bear, about one guess of where a step ends."""

    def __init__(
        self,
        touches: Touches,
        hardness: Floats,
        last: State,
        points: Floats,
        lengths: Floats,
        seconds: float,
        is_guess: bool,
    ) -> None:
        """A first guess may have lifted a resting node a little."""
        self._touches, self._hardness, self._last = touches, hardness, last
        self._points, self._seconds, self._lengths = points, seconds, lengths
        self._is_idle = not len(touches.rows)
        if not self._is_idle:
            self._gaps = self._gaps_at(points)
            self._bears = self._gaps < 1e-3 * touches.radii * is_guess
            self._stick = STICK * lengths.mean(axis=1, keepdims=True)

    def add_to(self, diagonal: Floats, near: Floats, right: Floats) -> None:
        """Add the springs to a system's blocks and forces."""
        if self._is_idle:
            return
        touches, hardness = self._touches.take(self._bears), self._hardness[self._bears]
        rows, segments, later, normals = touches[:4]
        squares = hardness[:, None, None] * normals[:, :, None] * normals[:, None]
        np.add.at(near, (rows, segments), (later * (1 - later))[:, None, None] * squares)
        pushes = (hardness * -self._gaps[self._bears])[:, None] * normals
        for nodes, share in ((segments, 1 - later), (segments + 1, later)):
            np.add.at(diagonal, (rows, nodes), (share**2)[:, None, None] * squares)
            np.add.at(right, (rows, nodes), share[:, None] * pushes)

        pressure = norm(self._last.support)
        normals = self._last.support / (pressure + 1e-300)[..., None]
        slip = self._slip_at(self._points, normals)
        grips = GRIP * pressure / np.maximum(norm(slip), self._stick)
        diagonal += grips[..., None, None] * (_EYE - normals[..., None] * normals[:, :, None])
        right -= grips[..., None] * slip

    def holds_at(self, points: Floats) -> Flags:
        """Say of each strand whether just these contacts bear at these points too."""
        holds = np.ones(len(points), bool)
        if not self._is_idle:
            touches, gaps = self._touches, self._gaps_at(points)
            pulls = self._hardness * gaps > 0.1 * self._lengths[touches.rows, touches.segments]
            holds[touches.rows[np.where(self._bears, pulls, gaps < -0.02 * touches.radii)]] = False
        return holds

    def outcome(self, points: Floats) -> tuple[Floats, Floats, Floats]:
        """Return each node's support, drift and slip."""
        support, drift = np.zeros_like(points), np.zeros_like(points)
        if self._is_idle:
            return support, drift, drift
        rows, segments, later, normals, _, shifts, _ = self._touches
        pushes = self._hardness * np.maximum(-self._gaps_at(points), 0) * self._bears
        total = np.full(points.shape[:2], 1e-300)
        for nodes, share in ((segments, (1 - later) * pushes), (segments + 1, later * pushes)):
            np.add.at(support, (rows, nodes), share[:, None] * normals)
            np.add.at(drift, (rows, nodes), share[:, None] * shifts)
            np.add.at(total, (rows, nodes), share)
        has_held = self._last.support.any(axis=2) & support.any(axis=2)
        slip = self._slip_at(points, support / (norm(support) + 1e-300)[..., None])
        slip *= (has_held / np.maximum(norm(slip) / self._stick, 1))[..., None]
        return support, drift / (total * self._seconds)[..., None], slip

    def _gaps_at(self, points: Floats) -> Floats:
        rows, segments, later, normals, gaps, shifts, _ = self._touches
        moves = points - self._last.points
        first, second = moves[rows, segments], moves[rows, segments + 1]
        return gaps + dot(normals, first + later[:, None] * (second - first) - shifts)

    def _slip_at(self, points: Floats, normals: Floats) -> Floats:
        last = self._last
        slip = last.slip + points - last.points - self._seconds * last.drift
        return slip - normals * dot(slip, normals)[..., None]
