"""How large a cable may be."""

from ...solver import CatenaryError
from .cable_settings import CableSettings

MAX_POINTS = 20_000_000  # On the centre line of a mesh cable.
MAX_CURVE_POINTS = 5_000_000  # Blender evaluates four points for each.
MAX_ANCHORS = 5_000
MAX_STIFF_SPANS = 5_000
MAX_DRAPED_SEGMENTS = 100_000  # In all strands of a cable that collides.
MAX_SEGMENTS_DRAPED_AS_ONE = 2_000  # In one strand of it.
MAX_DRAPED_STRANDS = 50  # They all touch, so the work grows with the cube of their number.
MAX_PILE = 100_000  # Segments of cables that touch each other.
MAX_NETWORK_EDGES = 10_000  # Edges of a net or a structure in the general solver, or in motion.
MAX_DOCKS = 64  # On one pole.
MAX_DEPTH = 30  # Cables in a chain of which each depends on the next.


class TooLarge(CatenaryError):
    """The cable would have too many points."""


def check_points(spans: float, settings: CableSettings) -> None:
    """Raise if so many spans would have too many points."""
    most = MAX_CURVE_POINTS if settings.cable.type == "CURVE" else MAX_POINTS
    if (points := spans * settings.lines * (settings.segments + 1)) > most:
        raise TooLarge(
            f"The cable would have {points:,.0f} points, and the limit is {most:,}. "
            "Lower Segments or Strands, or split it"
        )


def check_anchors(count: int) -> None:
    """Raise for too few anchors, or too many."""
    if not 2 <= count <= MAX_ANCHORS:
        raise CatenaryError(f"A cable takes 2 to {MAX_ANCHORS:,} anchors, not {count:,}")
