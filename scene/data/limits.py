"""How large a cable may be."""

from ...solver import CatenaryError
from .cable_settings import CableSettings

MAX_POINTS = 20_000_000
MAX_CURVE_POINTS = 5_000_000  # Blender evaluates four points for each.
MAX_ANCHORS = 5_000
MAX_STIFF_SPANS = 5_000
# Of a cable that settles on things: in all of its strands, and in one.
MAX_DRAPED_SEGMENTS, MAX_SEGMENTS_DRAPED_AS_ONE = 100_000, 2_000
MAX_DRAPED_STRANDS = 50  # They all touch, so the work grows with the cube of their number.
MAX_PILE = 100_000  # Segments of cables that touch each other.
MAX_TIED_STRANDS = 10_000  # Of a net or a structure in the general solver, or in motion.
MAX_DOCKS = 64
MAX_DEPTH = 30  # Of cables that depend on each other.


class TooLarge(CatenaryError):
    """The cable would have too many points."""


def check_points(spans: float, settings: CableSettings) -> None:
    """Raise if so many spans would have too many points."""
    most = MAX_CURVE_POINTS if settings.cable.type == "CURVE" else MAX_POINTS
    if (points := spans * settings.lines * (settings.segments + 1)) > most:
        raise TooLarge(f"The cable would have {points:,.0f} points, and the limit is {most:,}")


def check_anchors(count: int) -> None:
    """Raise for too few anchors, or too many."""
    if not 2 <= count <= MAX_ANCHORS:
        raise CatenaryError(f"A cable takes 2 to {MAX_ANCHORS:,} anchors, not {count:,}")
