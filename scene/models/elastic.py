"""A cable with stretch, weather, weights and a floor.

The shape input strings the bare cable at its reference temperature. That gives its rest length.
"""

from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object

from ...solver import Cables, CatenaryError, Status, solve_elastic
from ...solver.arrays import Floats
from ...solver.elastic import stringing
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

    @property
    def key(self) -> bytes:
        return repr((self.now, self.ground and self.ground.digest, self.clearance_limit)).encode()

    def solve(self, spans: Floats, gravity: table.Gravity, origin: Floats) -> Cables:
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
        if slider := next(
            (slot for slot, each in zip(slots, now.weights, strict=True) if each[2] and each[1]),
            None,
        ):
            _slide(slider, places, forces, given, common, now.strands)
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
                _drawn_place(row, place, fractions, points)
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


def read(cable: Object, animated: Any, world: World) -> Elastic:
    ground = clearance.read(cable, settings_of(cable).clearance_terrain, world)
    return Elastic(conditions.read(cable, animated, world), ground, animated.clearance_limit)


def _rest_lengths(
    spans: Floats, gravity: table.Gravity, origin: Floats, now: conditions.Conditions
) -> tuple[Floats, Any]:
    rigid = table.solve(spans, gravity, origin)
    is_short = rigid.status == Status.TOO_SHORT  # It may yet stretch, or grow with heat.
    lengths = np.where(is_short, spans[table.VALUE], rigid.length)
    by_length = np.isin(spans[table.MODE], (modes.CODES["FACTOR"], modes.CODES["LENGTH"]))
    give = np.where(by_length, 0, now.bare_weight / now.stiffness)
    chords = (spans[table.END] - spans[table.START]).T
    lengths = stringing.unstretched(chords, table.up_of(gravity), lengths, rigid.parameter, give)
    return lengths, np.where(is_short, 0, rigid.status).astype(np.uint8)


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


def _drawn_place(row: int, place: float, fractions: Floats, points: Floats) -> float:
    """The span's number, plus the share of its drawn length."""
    walked = np.cumsum(
        np.linalg.norm(np.diff(points[row], axis=0, prepend=points[row, :1]), axis=1)
    )
    share = np.interp(place, fractions[row], walked) / max(walked[-1], 1e-30)
    return row + min(float(share), 1 - 2e-7 * (row + 1))
