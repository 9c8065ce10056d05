"""What a source hands on."""

from typing import NamedTuple

from ...solver.arrays import Floats


class Layout(NamedTuple):
    starts: Floats
    """(spans, 3), in world space."""
    ends: Floats
