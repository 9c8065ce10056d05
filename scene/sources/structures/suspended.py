"""Bridges and overhead lines: each span becomes a cable with hangers, and what they hold up.

The hangers are cut to fit, as a builder's are, so the shape is worked out and not searched for.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ....settings import Number, Use, Whole, distance, share
from ....solver import CatenaryError
from ....solver.arrays import Flags, Floats, Indices, summed
from ....solver.lines import unit
from ....solver.statics import suspension
from ....styles import materials
from ...data import limits, table
from ..guide_edges import first_within
from ..source import Sheet, Source, Structure
from ..span_set import Knots, SpanSet, between_knots

HANGER = 0.45  # A hanger's radius, as a share of the main cable's.
CONTACT_WIRE = 0.9  # The contact wire's radius, as a share of the main cable's.
PLANK_GAP = 0.1  # The gap between a rope bridge's planks, as a share of their spacing.
# EA in the general solver, as a multiple of one support's load. A straight piece needs stretch.
RIGID = 1e5


class _Pieces:
    """Collects the pieces of a structure, and ties them into a network."""

    def __init__(self) -> None:
        self._columns: list[tuple[Floats, ...]] = []

    def add(
        self,
        starts: Floats,
        ends: Floats,
        scale: float,
        cut: Floats | None = None,
        load: Floats | float = 0,
    ) -> None:
        """Add pieces with (spans, pieces, 3) ends, whose radius is `scale` times the cable's.

        They are straight unless `cut` gives their lengths. A `load` hangs at the end of each, as a
        multiple of the weight of one unit of cable.
        """
        lengths = np.linalg.norm(ends - starts, axis=-1) if cut is None else cut
        flat = starts.reshape(-1, 3), ends.reshape(-1, 3), lengths.reshape(-1)
        loads = np.broadcast_to(load, lengths.shape).reshape(-1)
        self._columns.append((*flat, np.full(len(loads), scale), loads))

    def spans(self, pins: Floats, markers: Floats, notice: str) -> SpanSet:
        """Return all the pieces as spans, with a knot wherever their ends touch."""
        starts, ends, lengths, scale, loads = map(np.concatenate, zip(*self._columns, strict=True))
        tips = np.stack((starts, ends), axis=1).reshape(-1, 3)
        points = np.vstack((tips, pins.reshape(-1, 3)))
        numbers = first_within(points - points[0], 1e-8 * np.ptp(points, axis=0).max())
        used, knots = np.unique(numbers, return_inverse=True)
        edges, pinned = knots[: len(tips)].reshape(-1, 2), np.unique(knots[len(tips) :])
        stiffness = RIGID * (lengths.sum() + loads.sum()) / len(pinned)
        network = Knots(
            points[used], edges, pinned, stiffness, loads=summed(edges[:, 1], loads, len(used))
        )
        found = between_knots(network, lengths, numbers[: len(tips)].reshape(-1, 2))
        return found._replace(
            starts=starts, ends=ends, markers=markers, notice=notice, radius_scale=scale
        )


class Suspended(Structure):
    """The base of structures that hang something from a main cable."""

    is_network = True
    default_use = Use.KEYWORD

    hangers = Whole(
        "Hangers",
        "The number of hangers or droppers in each span",
        default=19,
        min=1,
        max=2000,
        soft_max=60,
    )
    hanger_gap = distance("Shortest Hanger", "The length of the shortest hanger", default=1)


class Bridge(Suspended):
    """A suspension bridge, or with a Deck Curve of 1, a rope bridge.

    The deck's weight, against the cable's own, sets the curve. With 10 m of sag over 100 m, the
    quarter point is 2.5 m above the lowest under a heavy deck, and 2.4758 m with none.
    """

    label, description, number = "Bridge", "Main cables, and hangers down to a deck", 3
    starts_with = {"length_factor": 0.026, "segments": 4, "radius": 0.04}
    starts_with |= {"hanger_gap": 1, "deck_width": 2}

    deck_width = distance(
        "Deck Width",
        "The distance between the two main cables. 0 makes one",
        default=2,
        without=Use.KEYED,
    )
    deck_curve = share("Deck Curve", "How far the deck sags: 0 is straight, and 1 is a rope bridge")
    deck_weight = Number(
        "Deck Weight",
        "The deck's weight, in newtons for each metre across",
        default=1000,
        min=0,
        max=1e12,
        step=1000,
        suffix="N/m",
    )

    def fields(self) -> Sequence[str]:
        return "hangers", "hanger_gap", "deck_width", "deck_curve", "deck_weight"

    def sheet(self, source: Source) -> Sheet | None:
        return Sheet(None, materials.WOOD) if self.deck_width > 0 and not source.has_poles else None

    def build(self, source: Source, spans: SpanSet, sags: Floats) -> SpanSet:
        up, width = table.up_of(self.gravity), self.deck_width
        sides, across = (-0.5, 0.5) if width else (0,), _across(spans, up) * width
        # With a curve of 1 the deck runs parallel to the cable, as on a rope bridge.
        level = (1 - self.deck_curve) * sags.max() + self.hanger_gap
        pieces, edges, pins = _Pieces(), [], []
        for side in sides:
            shift = side * across
            own = spans._replace(starts=spans.starts + shift[:, 0], ends=spans.ends + shift[:, 1])
            chord, drops, lengths = _main_cable(own, self, sags, self.deck_weight / len(sides))
            knots = chord - drops[..., None] * up
            edges.append(edge := chord - (level + self.deck_curve * drops)[..., None] * up)
            pieces.add(knots[:, :-1], knots[:, 1:], 1, lengths)
            bays = np.linalg.norm(np.cross(chord[:, 1:2] - chord[:, :1], up), axis=2)
            load = bays * self.deck_weight / len(sides) / self.weight
            pieces.add(knots[:, 1:-1], edge[:, 1:-1], HANGER, load=load)
            pins += [knots[:, [0, -1]], edge[:, [0, -1]]]
            pieces.add(edge[:, :-1], edge[:, 1:], 1)
        found = pieces.spans(np.array(pins), spans.markers, spans.notice)
        if self.sheet(source) and self.cable.type == "MESH" and found.knots:
            gap = PLANK_GAP / 2 * self.deck_curve
            corners = [e[:, :-1] * (1 - at) + e[:, 1:] * at for at in (gap, 1 - gap) for e in edges]
            # Each side has its main cable, its hangers, and last the deck's edge.
            decks = found.knots.edges.reshape(2, -1, 2)[:, -edges[0][:, 1:, 0].size :]
            network = found.knots._replace(of_markers=decks.transpose(1, 2, 0).reshape(-1))
            found = found._replace(markers=np.stack(corners, axis=2).reshape(-1, 3), knots=network)
        return found


class OverheadLine(Suspended):
    """A railway's overhead line: a messenger cable that holds a contact wire straight."""

    label, description, number = "Overhead Line", "A messenger, droppers and a contact wire", 2
    starts_with = {"length_factor": 0.001, "segments": 4, "radius": 0.012}
    starts_with |= {"hangers": 7, "hanger_gap": 0.5, "stagger": 0.25}

    stagger = distance(
        "Stagger", "How far the contact wire zigzags to either side", default=0.25, min=-1e12
    )

    def fields(self) -> Sequence[str]:
        return "hangers", "hanger_gap", "stagger"

    def build(self, source: Source, spans: SpanSet, sags: Floats) -> SpanSet:
        up = table.up_of(self.gravity)
        chord, drops, lengths = _main_cable(spans, self, sags, self.weight)
        knots = chord - drops[..., None] * up
        sides, is_first = _stagger_sides(spans, up)
        aside = sides * self.stagger
        shares = np.linspace(0, 1, chord.shape[1])[:, None]
        contact = chord - (sags.max() + self.hanger_gap) * up
        contact += aside[:, :1] * (1 - shares) + aside[:, 1:] * shares
        pieces = _Pieces()
        pieces.add(knots[:, :-1], knots[:, 1:], 1, lengths)
        pieces.add(contact[:, :-1], contact[:, 1:], CONTACT_WIRE)
        pieces.add(knots[:, 1:-1], contact[:, 1:-1], HANGER)
        pieces.add(knots[:, [0, -1]][is_first], contact[:, [0, -1]][is_first], 1)
        return pieces.spans(np.array((knots, contact))[:, :, [0, -1]], spans.markers, spans.notice)


def _main_cable(
    spans: SpanSet, settings: Suspended, sags: Floats, load: float
) -> tuple[Floats, Floats, Floats]:
    """Return the points on each chord, the cable's drops below them, and its pieces' lengths.

    There is a point at each hanger and at each end. `load` is the weight held, per unit across.
    """
    count, chords = settings.hangers + 1, spans.ends - spans.starts
    up = table.up_of(settings.gravity)
    limits.check_points(6.0 * count * len(chords), settings)
    run = np.linalg.norm(np.cross(chords, up), axis=1)
    if not run.min() > 0:
        raise CatenaryError(
            f"Span {run.argmin()} is vertical or has no length, so it has no room for hangers. "
            "Move its anchors apart sideways"
        )
    drops, lengths = suspension.pieces(run, chords @ up, sags, count, load / settings.weight)
    points = spans.starts[:, None] + chords[:, None] * np.linspace(0, 1, count + 1)[:, None]
    points[:, -1] = spans.ends
    return points, drops, lengths


def _supports(spans: SpanSet) -> Indices:
    """Number the span ends, as (spans, 2), giving ends at one support the same number."""
    return np.unique(np.stack(spans.ids(), axis=1), return_inverse=True)[1].reshape(-1, 2)


def _across(spans: SpanSet, up: Floats) -> Floats:
    """Return the level direction to the left at each span's ends, as (spans, 2, 3).

    At a support between two spans it bisects the line's turn.
    """
    left = np.asarray(np.cross(up, spans.ends - spans.starts), np.float64)
    normals, supports = unit(left)[:, None], _supports(spans)
    firsts = np.unique(supports, return_index=True)[1] // 2
    # A guide's edges may run either way.
    signs = np.where((normals * normals[firsts[supports], 0]).sum(axis=2) < 0, -1, 1)[..., None]
    is_onward = np.zeros(supports.max() + 1, bool)
    is_onward[np.intersect1d(supports[:, 0], supports[:, 1])] = True
    signs[is_onward[supports]] = 1
    sums = np.zeros((len(firsts), 3))
    np.add.at(sums, supports, signs * normals)
    return unit(signs * sums[supports] + 1e-9 * normals)


def _stagger_sides(spans: SpanSet, up: Floats) -> tuple[Floats, Flags]:
    """Return the direction of the stagger at each span's ends, which alternates along a line.

    Also flag one end at each support, to carry the arm down to the contact wire.
    """
    supports, across = _supports(spans), _across(spans, up)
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
