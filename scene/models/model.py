"""What a model offers the rebuild."""

from typing import Any, Protocol

from ...solver import Spans
from ...solver.arrays import Floats
from ...solver.solution import Solution
from ..data.modes import Measures
from ..data.table import Gravity

Solved = Spans | Solution


class Model(Protocol):
    @property
    def key(self) -> bytes:
        """Everything besides the table that the result depends on."""
        ...

    @property
    def floor(self) -> float:
        """The height at which the centre line comes to lie, or minus infinity."""
        ...

    def solve(self, spans: Floats, gravity: Gravity, origin: Floats) -> Solved:
        """Solve a table in world space, with results relative to the (3, 1) origin."""
        ...

    def measures(self, spans: Floats, gravity: Gravity) -> Measures:
        """What each mode would have to ask for to give the same result."""
        ...

    def point_data(self, solved: Any, fractions: Floats) -> dict[str, Floats]:
        """Attributes for the centre line, by name, each as (spans, points)."""
        ...

    def figures(self, solved: Any, fractions: Floats, data: dict[str, Floats]) -> dict[str, Any]:
        """What to keep in the record for the panel, given the `point_data`."""
        ...
