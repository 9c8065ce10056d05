"""Measures the pole models of a guide, and wires their copies from station to station."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from bpy.types import Collection, Object

from ...solver.arrays import Floats, Indices
from ..data import hash_random
from ..data.context import EvalContext
from ..geometry import stance
from . import docks
from .guide_plan import Stations
from .span_set import SpanAnchors, SpanSet

# In units, from a pole's foot to the marker of its heading. Float32 keeps that kilometres out.
MARKER_REACH = 10


class Pole(NamedTuple):
    """The docks of one pole model."""

    name: str
    docks: list[str]
    offsets: Floats
    """The docks' places from its foot, as (docks, 3), with X along the line. With none, zero."""


def measure(
    pole: Object | Collection | None, found: list[Object], as_drawn: bool, context: EvalContext
) -> Pole:
    """Measure a pole's docks as it stands in the scene, without its turn about the vertical.

    With `as_drawn`, all of its rotation is left out.
    """
    if not pole or not found:
        return Pole(pole.name if pole else "", [""], np.zeros((1, 3)))
    if isinstance(pole, Collection):
        offsets = np.array([context.origin(each) for each in found]) - pole.instance_offset[:]
    else:
        offsets = np.array([docks.position(pole, each, context) for each in found])
        matrix = context.matrix(pole)
        unturn = stance.without_heading(np.array(matrix.to_3x3(), np.float64))
        turn = np.array(matrix.decompose()[1].to_matrix(), np.float64) if as_drawn else unturn.T
        offsets = (offsets - context.origin(pole)) @ turn
    return Pole(pole.name, [each.name for each in found], offsets)


def best_turn(poles: Sequence[Pole]) -> float:
    """Return the Pole Turn that puts the docks across the line, or 0 if that gains little."""
    level = np.concatenate([pole.offsets - pole.offsets.mean(axis=0) for pole in poles])[:, :2]
    (xx, xy), (_, yy) = level.T @ level
    turn = (math.pi - math.atan2(2 * xy, xx - yy)) / 2
    turn = round(turn - math.pi * (turn > math.pi / 2 + 1e-6), 6)
    now, turned = (min(_least_gap(pole, angle) for pole in poles) for angle in (0, turn))
    return turn if turned > 1.2 * now else 0.0


def _least_gap(pole: Pole, turn: float) -> float:
    """Return the least distance between two of a pole's wires, at a Pole Turn."""
    section = (pole.offsets @ stance.about_z(turn).T)[:, 1:]
    gaps = np.linalg.norm(section[:, None] - section, axis=2)
    return float(gaps[np.triu_indices(len(gaps), 1)].min(initial=math.inf))


def notice_of(poles: Sequence[Pole], turn: float) -> str:
    """Return a message if a pole has no docks, its wires overlap, or poles differ in docks."""
    for pole in poles:
        if pole.name and pole.docks == [""]:
            return (
                f'"{pole.name}" has no docks, so its origin holds the cable. Parent empties to it'
            )
        if pair := docks.coinciding(pole.docks, pole.offsets @ stance.about_z(turn).T):
            return f"{pair}. Set Pole Turn"
    return docks.unequal([pole.name for pole in poles], [len(pole.docks) for pole in poles])


def wire(stations: Stations, poles: Sequence[Pole], turn: float) -> tuple[SpanSet, Indices]:
    """Return the spans from dock to dock, and for each the index of its pair of stations."""
    points, starts, ends = stations.points, stations.starts, stations.ends
    identities, x, kinds = stations.identities, stations.headings, stations.kinds
    if not len(x):
        first, second = points.take(starts, axis=0), points.take(ends, axis=0)
        return SpanSet(
            first,
            second,
            lambda: (identities[starts], identities[ends]),
            held=lambda: SpanAnchors(stations.sources[np.column_stack((starts, ends))]),
        ), np.arange(len(starts))

    most, turned = max(len(pole.docks) for pole in poles), stance.about_z(turn)
    poles = [pole._replace(offsets=pole.offsets @ turned.T) for pole in poles]
    offsets = np.array([np.resize(pole.offsets, (most, 3)) for pole in poles])
    chords = (points[ends] - points[starts])[:, :2]
    facing = (x[starts] * chords).sum(axis=1) * (x[ends] * chords).sum(axis=1) < 0
    cases, case = np.unique(
        (kinds[starts] * len(poles) + kinds[ends]) * 2 + facing, return_inverse=True
    )
    partners = np.full((len(cases), most), -1)
    for row, number in enumerate(cases.tolist()):
        here, there = divmod(number // 2, len(poles))
        for dock, partner in _pairs(poles[here], poles[there], bool(number % 2)):
            partners[row, dock] = partner
    span, leaving = np.nonzero(partners[case] >= 0)
    at, dock = (
        np.stack((starts[span], ends[span])),
        np.stack((leaving, partners[case[span], leaving])),
    )

    own, (cosine, sine) = offsets[kinds[at], dock], x[at].transpose(2, 0, 1)
    along, across, up = own.transpose(2, 0, 1)
    places = points[at] + np.stack(
        (cosine * along - sine * across, sine * along + cosine * across, up), axis=2
    )
    markers = np.repeat(points, 2, axis=0)
    markers[1::2] += np.column_stack((MARKER_REACH * x @ turned[:2, :2].T, kinds))

    def ids() -> tuple[hash_random.Keys, hash_random.Keys]:
        first, second = hash_random.mix(identities[at], dock)
        return first, second

    def on_docks() -> SpanAnchors:
        names = np.array([np.resize(pole.docks, most) for pole in poles])
        return SpanAnchors(stations.sources[at].T, names[kinds[at], dock].T)

    found = SpanSet(places[0], places[1], ids, markers=markers, held=on_docks)
    return found._replace(pole_ids=lambda: identities), span


def _pairs(here: Pole, there: Pole, is_facing: bool) -> docks.Pairs:
    """Pair the docks of two poles. `is_facing` says that the second is turned half round."""
    seen = there.offsets * ((-1, -1, 1) if is_facing else 1)
    if here is not there:
        return docks.match([here.docks, there.docks], [here.offsets, seen], np.array((1.0, 0, 0)))
    every = list(range(len(seen)))
    return (
        docks.by_position(here.offsets, seen, every, every) if is_facing else list(enumerate(every))
    )
