"""From a cable's weights to the solver's loads."""

from typing import Any, NamedTuple

import numpy as np

from ....solver import Cables, CatenaryError, solve_elastic
from ....solver.arrays import Floats, Indices
from ....solver.elastic import stringing
from ...data import limits
from ...data.cables import span_at
from .conditions import Conditions


class Loads(NamedTuple):
    places: Floats
    """(slots, strands of all spans). A span's weights take a slot each."""
    forces: Floats
    cells: list[tuple[int, int]]
    """Each weight's slot, and the first strand of its span."""

    def pairs(self, rows: Any = slice(None)) -> Any:
        return zip(self.places[:, rows], self.forces[:, rows], strict=True)


def at_rest(now: Conditions, each_span: dict[str, Any], common: dict[str, Any]) -> Loads:
    """The two dictionaries are the other arguments of `solve_elastic`."""
    loads, sliding = _placed(now, len(each_span["start"])), dict[int, int]()
    for (slot, row), (_, force, slides) in zip(loads.cells, now.weights, strict=True):
        if slides and force:
            sliding.setdefault(row, slot)
    if not sliding:
        return loads
    rows, slots = np.array(list(sliding.items())).T

    def solve_at(places: Floats, some: Indices) -> Cables:
        loads.places[slots[some], rows[some]] = places
        # A pulley is the lowest point, so a floor can only stop it where it would have gone.
        spans = {name: value[rows[some]] for name, value in each_span.items() if name != "floor"}
        return solve_elastic(**spans, **common, loads=loads.pairs(rows[some]))

    places = stringing.pulley_places(solve_at, loads.forces[slots, rows])
    loads.places[slots[:, None], rows[:, None] + np.arange(now.strands)] = places[:, None]
    return loads


def _placed(now: Conditions, count: int) -> Loads:
    where = [span_at(place, count // now.strands) for place, _, _ in now.weights]
    used, cells = {}, []
    for span, _ in where:
        used[span] = used.get(span, 0) + 1
        cells.append((used[span] - 1, span * now.strands))
    most = max(used.values(), default=0)
    if most * count > limits.MAX_POINTS // 10:
        raise CatenaryError("That is too many weights in one span, for a line of so many spans")
    places, forces = np.zeros((2, most, count))
    for (slot, row), (_, share), (_, force, _) in zip(cells, where, now.weights, strict=True):
        places[slot, row : row + now.strands] = share
        forces[slot, row : row + now.strands] = force / now.strands
    return Loads(places, forces, cells)
