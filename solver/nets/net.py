"""The result of a net's solve."""

from dataclasses import dataclass, field

from ..arrays import Floats
from ..elastic import Cables
from .fronts import Factors, System


@dataclass(frozen=True, eq=False)
class Net:
    points: Floats
    """Where the knots come to rest."""
    cables: Cables
    """One exact span for each edge."""
    steps: int
    """Of Newton's method."""
    _topology: bytes = field(repr=False)
    _system: System = field(repr=False)
    _factors: Factors | None = field(repr=False)
    _local: Floats = field(repr=False)
    """The points about the middle of the pins, so that moving all of those costs nothing."""
    _tension: Floats = field(repr=False)

    @property
    def horizontal_tension(self) -> Floats:
        return self.cables.horizontal_tension

    @property
    def start_tension(self) -> Floats:
        return self.cables.start_tension

    @property
    def end_tension(self) -> Floats:
        return self.cables.end_tension
