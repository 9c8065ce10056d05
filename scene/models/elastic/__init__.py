"""A cable with stretch, weather, weights and a floor."""

from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object

from ....solver import Cables, Net, solve_elastic
from ....solver.arrays import Floats
from ....solver.solution import unit
from ....styles import names
from ...data import modes, table
from ...data.cables import settings_of
from ...data.context import EvalContext
from . import clearance, conditions, cutting, weights

MOST_MARKS = 200
Weights = list[tuple[int, float]]
"""For each, its row and its place along that."""


class PlacedCables(Cables):
    """Solved spans, with what the readouts need besides."""

    def __init__(self, solved: Cables, shift: Any, origin: Floats, weights: Weights) -> None:
        starts, ends = solved._starts + shift, solved._ends + shift
        super().__init__(starts, ends, solved.status, solved.shape, solved._found)
        self._origin, self._weights = origin[:, 0], weights


class Elastic(NamedTuple):
    now: conditions.Conditions
    ground: clearance.Ground | None
    clearance_limit: float
    net: Net | None
    """A net has been solved already, and only wants its readouts."""

    @property
    def key(self) -> bytes:
        return repr((self.now, self.ground and self.ground.digest, self.clearance_limit)).encode()

    @property
    def floor(self) -> float:
        return self.now.floor + self.now.lift

    def solve(self, spans: Floats, gravity: table.Gravity, origin: Floats) -> Cables:
        if self.net:
            return PlacedCables(self.net.cables, -origin[:, 0], origin, [])
        now, up = self.now, table.up_of(gravity)
        starts, ends = (spans[table.START] - origin).T, (spans[table.END] - origin).T
        lengths, status = cutting.rest_lengths(spans, gravity, origin, now)
        along, wind = unit(ends - starts), np.array(now.wind)
        is_free = _last_spans(starts, ends) & now.free_end
        along[is_free] = up
        given = {
            "start": starts,
            "end": ends,
            "rest_length": lengths,
            "side_load": wind - along * (along @ wind)[:, None],
            "floor": _floors(now, starts, np.where(is_free[:, None], starts, ends), origin, up),
            "free_end": is_free,
            "seed": now.seed % 9973 * 7.31 + np.arange(len(starts)),
        }
        common = {"weight": now.weight, "stiffness": now.stiffness, "gravity": gravity}
        common |= {"thermal_strain": now.thermal_strain, "strict": False}
        loads = weights.at_rest(now, given, common)
        cables = solve_elastic(**given, **common, loads=loads.pairs())
        cables.status = np.where((status != 0) & ~is_free, status, cables.status)
        hung = [(row, float(loads.places[slot, row])) for slot, row in loads.cells]
        return PlacedCables(cables, 0, origin, hung)

    def measures(self, spans: Floats, gravity: table.Gravity) -> modes.Measures:
        lengths, _ = cutting.rest_lengths(spans, gravity, np.zeros((3, 1)), self.now)
        bare = cutting.strung(spans[table.START].T, spans[table.END].T, lengths, gravity, self.now)
        parameter = bare.horizontal_tension / self.now.bare_weight
        return modes.Measures(bare.chord, lengths, bare.sag, bare.lowest_point, parameter)

    def point_data(self, solved: Any, fractions: Floats) -> dict[str, Floats]:
        found = {names.TENSION: solved._tension(fractions)}
        if self.ground:
            points = solved._pinned(fractions) + solved._origin
            found[names.CLEARANCE] = self.ground.clearance(points)
        return found

    def figures(self, solved: Any, fractions: Floats, data: dict[str, Floats]) -> dict[str, Any]:
        tension = data[names.TENSION]
        found = {
            "start_tension": float(solved.start_tension[0]),
            "end_tension": float(solved.end_tension[-1]),
            "tensions": (float(tension.min()), float(tension.max())),
            "on_floor": float(solved.length_on_floor.sum()),
            "weights": [
                row * fractions.shape[1] + _vertex_at(place, fractions[row])
                for row, place in solved._weights
            ],
        }
        if self.ground:
            gaps, points = data[names.CLEARANCE], solved._pinned(fractions)
            least = gaps.min(axis=1)
            rows = np.argsort(least)[: min((least < self.clearance_limit).sum(), MOST_MARKS)]
            marks = points[rows, gaps[rows].argmin(axis=1)] + solved._origin
            found |= {"clearance": float(least.min()), "marks": marks.reshape(-1).tolist()}
        return found


def read(
    cable: Object, settings_eval: Any, context: EvalContext, net: Net | None = None
) -> Elastic:
    ground = clearance.read(cable, settings_of(cable).clearance_terrain, context)
    return Elastic(
        conditions.read(cable, settings_eval, context), ground, settings_eval.clearance_limit, net
    )


def _last_spans(starts: Floats, ends: Floats) -> Any:
    """Those from whose end no other span starts. On a loop, the last."""
    keys = [np.ascontiguousarray(points + 0.0).view("V24")[:, 0] for points in (ends, starts)]
    is_last = ~np.isin(keys[0], keys[1])
    is_last[-1] = True
    return is_last


def _floors(
    now: conditions.Conditions, starts: Floats, ends: Floats, origin: Floats, up: Floats
) -> Any:
    """The cable rests on its side, but may be held by an anchor on the floor itself."""
    if now.floor == -np.inf:
        return None
    floor, lower = now.floor - up @ origin[:, 0], np.minimum(starts @ up, ends @ up)
    is_above = lower >= floor - 1e-6 * (1 + abs(now.floor))
    return np.where(is_above, np.minimum(floor + now.lift, lower), floor)


def _vertex_at(place: float, fractions: Floats) -> float:
    return float(np.interp(place, fractions, np.arange(len(fractions))))
