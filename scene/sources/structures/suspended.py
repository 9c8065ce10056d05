"""Bridges and overhead lines: each span becomes a cable with hangers, and what they hold up.

The hangers are cut to fit, as a builder's are, so the shape is worked out and not searched for.
"""

from collections import defaultdict
from typing import Any

import numpy as np
from bpy.types import Object

from ....solver import CatenaryError
from ....solver.arrays import Floats
from ....solver.solution import unit
from ....solver.statics import suspension
from ...data import limits, table
from ..span_set import SpanSet, tied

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

    def layout(self, markers: Floats, notice: str) -> SpanSet:
        starts, ends, lengths, scale = map(np.concatenate, zip(*self._columns, strict=True))
        return tied(starts, ends, lengths, radius_scale=scale, pole_markers=markers, notice=notice)


def bridge(cable: Object, base: SpanSet, settings: Any, sags: Floats) -> SpanSet:
    up, width = table.up_of(settings.gravity), settings.deck_width
    sides, across = (-0.5, 0.5) if width else (0,), _across(base, up) * width
    # With a curve of 1 the deck runs parallel to the cable, as on a rope bridge.
    level = (1 - settings.deck_curve) * sags.max() + settings.hanger_gap
    parts, edges = _Parts(), []
    for side in sides:
        own = base._replace(
            starts=base.starts + side * across[:, 0], ends=base.ends + side * across[:, 1]
        )
        chord, drops, lengths = _main_cable(own, settings, sags, settings.deck_weight / len(sides))
        knots = chord - drops[..., None] * up
        edges.append(edge := chord - (level + settings.deck_curve * drops)[..., None] * up)
        parts.add(knots[:, :-1], knots[:, 1:], 1, lengths)
        parts.add(knots[:, 1:-1], edge[:, 1:-1], HANGER)
        parts.add(edge[:, :-1], edge[:, 1:], 1)
    markers = base.pole_markers
    if has_deck(settings) and cable.type == "MESH":
        gap = PLANK_GAP / 2 * settings.deck_curve
        corners = [e[:, :-1] * (1 - at) + e[:, 1:] * at for at in (gap, 1 - gap) for e in edges]
        markers = np.stack(corners, axis=2).reshape(-1, 3)
    return parts.layout(markers, base.notice)


def has_deck(settings: Any) -> bool:
    """A guide's markers are its poles."""
    return settings.structure == "BRIDGE" and settings.source != "GUIDE" and settings.deck_width > 0


def overhead_line(cable: Object, base: SpanSet, settings: Any, sags: Floats) -> SpanSet:
    up = table.up_of(settings.gravity)
    chord, drops, lengths = _main_cable(base, settings, sags, settings.weight)
    knots = chord - drops[..., None] * up
    sides, is_first = _alternate(base, up)
    aside = sides * settings.stagger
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
    base: SpanSet, settings: Any, sags: Floats, load: float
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


def _supports(base: SpanSet) -> Any:
    """(spans, 2): one number for all the ends that share a support."""
    return np.unique(np.stack(base.identities(), axis=1), return_inverse=True)[1].reshape(-1, 2)


def _across(base: SpanSet, up: Floats) -> Floats:
    """(spans, 2, 3): to each span's left at its ends, halving the line's turn there."""
    normals, supports = unit(np.cross(up, base.ends - base.starts))[:, None], _supports(base)
    firsts = np.unique(supports, return_index=True)[1] // 2
    # A guide's edges may run either way.
    signs = np.where((normals * normals[firsts[supports], 0]).sum(axis=2) < 0, -1, 1)[..., None]
    is_onward = np.zeros(supports.max() + 1, bool)
    is_onward[np.intersect1d(supports[:, 0], supports[:, 1])] = True
    signs[is_onward[supports]] = 1
    sums = np.zeros((len(firsts), 3))
    np.add.at(sums, supports, signs * normals)
    return unit(signs * sums[supports] + 1e-9 * normals)


def _alternate(base: SpanSet, up: Floats) -> tuple[Floats, Any]:
    """A side for each end that changes from support to support, and one end at each support."""
    supports, across = _supports(base), _across(base, up)
    firsts = np.unique(supports, return_index=True)[1]
    sides, ends_at = across.reshape(-1, 3)[firsts], defaultdict(list)
    for span, pair in enumerate(supports.tolist()):
        for end, support in enumerate(pair):
            ends_at[support].append((span, end))
    seen: set[int] = set()
    for first in range(len(sides)):
        reached = [] if first in seen else [first]
        seen.add(first)
        for support in reached:
            for span, end in ends_at[support]:
                if (other := int(supports[span, 1 - end])) not in seen:
                    is_left = sides[support] @ across[span, end] > 0
                    sides[other] = across[span, 1 - end] * (-1 if is_left else 1)
                    seen.add(other)
                    reached.append(other)
    return sides[supports], np.isin(np.arange(supports.size), firsts).reshape(-1, 2)
