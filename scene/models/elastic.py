"""A cable with stretch, weather, weights and a floor.

The shape input strings the bare cable at its reference temperature. That gives its rest length.
"""

from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object

from ...solver import Cables, CatenaryError, Net, Status, solve_elastic
from ...solver.arrays import Floats
from ...solver.elastic import stringing
from ...solver.roots import bracketed_root
from ...solver.shapes import unit
from ...styles import names
from .. import limits, modes, table
from ..cables import settings_of
from ..physics import clearance, conditions
from ..world import World

MOST_MARKS = 200


class Elastic(NamedTuple):
    now: conditions.Conditions
    ground: clearance.Ground | None
    clearance_limit: float
    net: Net | None
    """A net has been solved already, and only wants its readouts."""

    @property
    def key(self) -> bytes:
        return repr((self.now, self.ground and self.ground.digest, self.clearance_limit)).encode()

    def solve(self, spans: Floats, gravity: table.Gravity, origin: Floats) -> Cables:
        if self.net:
            solved = self.net.cables
            starts, ends = (each - origin[:, 0] for each in (solved._starts, solved._ends))
            cables = Cables(starts, ends, solved.status, solved.shape, solved._found)
            cables._notes |= {"weights": [], "origin": origin[:, 0]}
            return cables
        now, up = self.now, table.up_of(gravity)
        starts, ends = (spans[table.START] - origin).T, (spans[table.END] - origin).T
        lengths, status = _rest_lengths(spans, gravity, origin, now)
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
        places, forces, slots = _loads(now, len(starts))
        sliders: dict[int, int] = {}
        for (slot, row), (_, force, slides) in zip(slots, now.weights, strict=True):
            if slides and force:
                sliders.setdefault(row, slot)
        for row, slot in sliders.items():
            _slide((slot, row), places, forces, given, common, now.strands)
        cables = solve_elastic(**given, **common, loads=zip(places, forces, strict=True))
        cables.status = np.where((status != 0) & ~is_free, status, cables.status)
        cables._notes["weights"] = [(row, places[slot, row]) for slot, row in slots]
        cables._notes["origin"] = origin[:, 0]
        return cables

    def point_data(self, solved: Any, fractions: Floats) -> dict[str, Floats]:
        found = {names.TENSION: solved._tension(fractions)}
        if self.ground:
            points = solved._pinned(fractions) + solved._notes["origin"]
            found[names.CLEARANCE] = self.ground.clearance(points)
        return found

    def figures(self, solved: Any, fractions: Floats, data: dict[str, Floats]) -> dict[str, Any]:
        points, tension = solved._pinned(fractions), data[names.TENSION]
        found = {
            "start_tension": float(solved.start_tension[0]),
            "end_tension": float(solved.end_tension[-1]),
            "tensions": (float(tension.min()), float(tension.max())),
            "on_floor": float(solved.length_on_floor.sum()),
            "weights": [
                row * fractions.shape[1] + _vertex_at(place, fractions[row])
                for row, place in solved._notes["weights"]
            ],
        }
        if self.ground:
            gaps = data[names.CLEARANCE]
            least = gaps.min(axis=1)
            rows = np.argsort(least)[: min((least < self.clearance_limit).sum(), MOST_MARKS)]
            marks = points[rows, gaps[rows].argmin(axis=1)] + solved._notes["origin"]
            found |= {"clearance": float(least.min()), "marks": marks.reshape(-1).tolist()}
        return found


def read(cable: Object, animated: Any, world: World, net: Net | None = None) -> Elastic:
    ground = clearance.read(cable, settings_of(cable).clearance_terrain, world)
    return Elastic(conditions.read(cable, animated, world), ground, animated.clearance_limit, net)


def _rest_lengths(
    spans: Floats, gravity: table.Gravity, origin: Floats, now: conditions.Conditions
) -> tuple[Floats, Any]:
    rigid = table.solve(spans, gravity, origin)
    is_short = rigid.status == Status.TOO_SHORT  # It may yet stretch, or grow with heat.
    lengths = np.where(is_short, spans[table.VALUE], rigid.length)
    by_length = np.isin(spans[table.MODE], (modes.CODES["FACTOR"], modes.CODES["LENGTH"]))
    give = np.where(by_length, 0, now.bare_weight / now.stiffness)
    chords = (spans[table.END] - spans[table.START]).T
    cut = stringing.unstretched(chords, table.up_of(gravity), lengths, rigid.parameter, give)
    by_depth = np.isin(spans[table.MODE], (modes.CODES["SAG"], modes.CODES["LOWEST"]))
    if len(rows := np.flatnonzero(by_depth & (give > 0) & (rigid.sag > 0))):
        cut[rows] = _for_depth(spans, rigid, rows, cut[rows], gravity, now)
    return cut, np.where(is_short, 0, rigid.status).astype(np.uint8)


def _for_depth(
    spans: Floats,
    rigid: Any,
    rows: Any,
    least: Floats,
    gravity: table.Gravity,
    now: conditions.Conditions,
) -> Floats:
    """At the rigid cable's tension a stretched one is lighter, and so hangs a little higher."""
    starts, ends = rigid.at((0, 1))[rows].swapaxes(0, 1)
    is_sag, up = spans[table.MODE, rows] == modes.CODES["SAG"], table.up_of(gravity)
    given = {
        "weight": now.bare_weight,
        "stiffness": now.stiffness,
        "gravity": gravity,
        "strict": False,
    }

    def too_deep(lengths: Floats, some: Any) -> Floats:
        cables, at = (
            solve_elastic(starts[some], ends[some], rest_length=lengths, **given),
            rows[some],
        )
        lower = (rigid.lowest_point[at] - cables.lowest_point) @ up
        return np.where(is_sag[some], cables.sag - rigid.sag[at], lower) / rigid.sag[at]

    return bracketed_root(too_deep, least, rigid.length[rows], 1e-10)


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


def _loads(now: conditions.Conditions, count: int) -> tuple[Floats, Floats, list[tuple[int, int]]]:
    """Places and forces as (slots, strands of all spans), and each weight's slot and row."""
    spans, used, slots = count // now.strands, {}, []
    for place, _, _ in now.weights:
        span = min(int(place * spans), spans - 1)
        used[span] = used.get(span, 0) + 1
        slots.append((used[span] - 1, span * now.strands))
    most = max(used.values(), default=0)
    if most * count > limits.MAX_POINTS // 10:
        raise CatenaryError("That is too many weights in one span, for a line of so many spans")
    places, forces = np.zeros((2, most, count))
    for (slot, row), (place, force, _) in zip(slots, now.weights, strict=True):
        rows = slice(row, row + now.strands)
        places[slot, rows], forces[slot, rows] = (
            place * spans - row // now.strands,
            force / now.strands,
        )
    return places, forces, slots


def _slide(
    slider: tuple[int, int],
    places: Floats,
    forces: Floats,
    given: dict[str, Any],
    common: dict[str, Any],
    strands: int,
) -> None:
    slot, row = slider
    # A pulley is the lowest point, so a floor can only stop it where it would have gone.
    one = {name: value[row] for name, value in given.items() if name != "floor"}

    def solve_at(place: float) -> Cables:
        places[slot, row] = place
        return solve_elastic(
            **one, **common, loads=zip(places[:, row], forces[:, row], strict=True)
        )

    places[slot, row : row + strands] = stringing.pulley_place(solve_at, forces[slot, row])


def _vertex_at(place: float, fractions: Floats) -> float:
    return float(np.interp(place, fractions, np.arange(len(fractions))))
