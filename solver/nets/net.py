"""The result of a net's solve."""

from dataclasses import dataclass, field
from typing import NamedTuple

from numpy.typing import ArrayLike

from ..arrays import Floats
from ..elastic import Cables
from ..selection import Selection
from .multifrontal import Factors, SparseSystem


class WarmStart(NamedTuple):
    """What makes the next solve of the same net quicker."""

    topology: bytes
    system: SparseSystem
    factors: Factors | None
    local: Floats
    """The points about the middle of the pins, so that moving all of those costs nothing."""
    tension: Floats


@dataclass(frozen=True, eq=False)
class Net:
    """A net at rest. Indexing it gives the spans of some edges."""

    points: Floats
    """Where the knots come to rest."""
    cables: Cables
    """One exact span for each edge."""
    steps: int
    """The number of Newton steps taken."""
    _start: WarmStart | None = field(repr=False)

    def __repr__(self) -> str:
        edges = f"{len(self):,} edges, total length {self.cables.length.sum():.6g}"
        return f"<Net: {len(self.points):,} knots, {edges}>"

    def __len__(self) -> int:
        return len(self.cables)

    def __getitem__(self, index: int | slice | ArrayLike) -> Selection:
        return self.cables[index]

    @property
    def horizontal_tension(self) -> Floats:
        """The horizontal part of each edge's tension."""
        return self.cables.horizontal_tension

    @property
    def start_tension(self) -> Floats:
        """The force at each edge's first knot."""
        return self.cables.start_tension

    @property
    def end_tension(self) -> Floats:
        """The force at each edge's second knot."""
        return self.cables.end_tension

    def tension_at(self, fractions: ArrayLike = (0, 1)) -> Floats:
        """Return the force along each edge, as (edges, len(fractions))."""
        return self.cables.tension_at(fractions)
