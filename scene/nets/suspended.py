"""Bridges and overhead lines: each span becomes a cable with hangers, and what they hold up.

The hangers are cut to fit, as a builder's are, so the shape is worked out and not searched for.
"""

from typing import Any

import numpy as np
from bpy.types import Object

from ...solver import CatenaryError, suspension
from ...solver.arrays import Floats
from ...solver.shapes import unit
from .. import limits, table
from ..sources.layout import Layout, tied

HANGER, CONTACT_WIRE = 0.45, 0.9  # In radii of the cable.
PLANK_GAP = 0.1


class _Parts:
    """Collects pieces, each given as (spans, pieces, 3) ends."""

    def __init__(self) -> None:
        self._columns: list[tuple[Floats, ...]] = []

    def add(self, starts: Floats, ends: Floats, scale: float, lengths: Any = None) -> None:
        lengths = np.linalg.norm(ends - starts, axis=-1) if lengths is None else lengths
        flat = starts.reshape(-1, 3), ends.reshape(-1, 3), lengths.reshape(-1)
        self._columns.append((*flat, np.full(len(flat[2]), scale)))

    def layout(self, markers: Floats, notice: str) -> Layout:
        starts, ends, lengths, scale = map(np.concatenate, zip(*self._columns, strict=True))
        return tied(starts, ends, lengths, radius_scale=scale, pole_markers=markers, notice=notice)


def bridge(cable: Object, base: Layout, settings: Any, sags: Floats) -> Layout:
    up, width = table.up_of(settings.gravity), settings.deck_width
    sides = (-0.5, 0.5) if width else (0,)
    chord, drops, lengths = _main_cable(base, settings, sags, settings.deck_weight / len(sides))
    cable_knots = chord - drops[..., None] * up
    # With a curve of 1 the deck runs parallel to the cable, as on a rope bridge.
    level = (1 - settings.deck_curve) * sags.max() + settings.hanger_gap
    deck = chord - (level + settings.deck_curve * drops)[..., None] * up
    across, parts = _across(base, up, chord.shape[1]) * width, _Parts()
    for side in sides:
        knots, edge = cable_knots + side * across, deck + side * across
        parts.add(knots[:, :-1], knots[:, 1:], 1, lengths)
        parts.add(knots[:, 1:-1], edge[:, 1:-1], HANGER)
        parts.add(edge[:, :-1], edge[:, 1:], 1)
    markers = base.pole_markers
    if has_deck(settings) and cable.type == "MESH":
        left, right = deck - across / 2, deck + across / 2
        gap = PLANK_GAP / 2 * settings.deck_curve
        corners = [
            e[:, :-1] * (1 - at) + e[:, 1:] * at for at in (gap, 1 - gap) for e in (left, right)
        ]
        markers = np.stack(corners, axis=2).reshape(-1, 3)
    return parts.layout(markers, base.notice)


def has_deck(settings: Any) -> bool:
    """A guide's markers are its poles."""
    return settings.structure == "BRIDGE" and settings.source != "GUIDE" and settings.deck_width > 0


def overhead_line(cable: Object, base: Layout, settings: Any, sags: Floats) -> Layout:
    up = table.up_of(settings.gravity)
    chord, drops, lengths = _main_cable(base, settings, sags, settings.weight)
    knots = chord - drops[..., None] * up
    signs, is_first = _alternate(base)
    aside = _across(base, up, 2) * (settings.stagger * signs)[..., None]
    shares = np.linspace(0, 1, chord.shape[1])[:, None]
    contact = chord - (sags.max() + settings.hanger_gap) * up
    contact += aside[:, :1] * (1 - shares) + aside[:, 1:] * shares
    parts = _Parts()
    parts.add(knots[:, :-1], knots[:, 1:], 1, lengths)
    parts.add(contact[:, :-1], contact[:, 1:], CONTACT_WIRE)
    parts.add(knots[:, 1:-1], contact[:, 1:-1], HANGER)
    parts.add(knots[:, [0, -1]][is_first], contact[:, [0, -1]][is_first], 1)
    return parts.layout(base.pole_markers, base.notice)


def _main_cable(
    base: Layout, settings: Any, sags: Floats, load: float
) -> tuple[Floats, Floats, Floats]:
    """Points along each chord, the cable's drop below them, and its pieces' lengths."""
    count, up, chords = settings.hangers + 1, table.up_of(settings.gravity), base.ends - base.starts
    limits.check_points(6.0 * count * len(chords), settings)
    run = np.linalg.norm(np.cross(chords, up), axis=1)
    if not run.min() > 0:
        raise CatenaryError(
            f"Span {run.argmin()} is vertical or has no length, so it has no room for hangers"
        )
    drops, lengths = suspension.pieces(run, chords @ up, sags, count, load / settings.weight)
    points = base.starts[:, None] + chords[:, None] * np.linspace(0, 1, count + 1)[:, None]
    points[:, -1] = base.ends
    return points, drops, lengths


def _supports(base: Layout) -> Any:
    """(spans, 2): one number for all the ends that share a support."""
    return np.unique(np.stack(base.identities(), axis=1), return_inverse=True)[1].reshape(-1, 2)


def _across(base: Layout, up: Floats, points: int) -> Floats:
    """(spans, points, 3): square to the line, and halving its turn at each support."""
    normals, supports = unit(np.cross(up, base.ends - base.starts)), _supports(base)
    sums = np.zeros((supports.max() + 1, 3))
    np.add.at(sums, supports, normals[:, None])
    ends = unit(sums[supports] + 1e-9 * normals[:, None])
    shares = np.linspace(0, 1, points)[:, None]
    return ends[:, :1] * (1 - shares) + ends[:, 1:] * shares


def _alternate(base: Layout) -> tuple[Floats, Any]:
    """Each end's side, which changes from support to support, and the first end at each support."""
    supports, signs = _supports(base), {}
    for start, end in supports.tolist():
        signs.setdefault(end, -signs.setdefault(start, -signs.get(end, -1)))
    is_first = np.zeros(supports.size, bool)
    is_first[np.unique(supports, return_index=True)[1]] = True
    return np.array([signs[number] for number in range(len(signs))])[supports], is_first.reshape(
        -1, 2
    )
