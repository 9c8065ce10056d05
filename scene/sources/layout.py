"""What a source hands on."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...solver.arrays import Floats
from ..chance import Keys

NO_POLES: Floats = np.empty((0, 3))


class Layout(NamedTuple):
    starts: Floats
    """(spans, 3), in world space."""
    ends: Floats
    identities: Callable[[], tuple[Keys, Keys]]
    """Numbers for the start and end anchors that stay the same when other spans come and go."""
    pole_markers: Floats = NO_POLES
    """Two points for each pole to be instanced: its foot, and one along its X axis."""
    notice: str = ""
    is_fixed: bool = False
    """Whether the spans always keep their numbers."""
