"""How large a cable may be."""

from typing import TYPE_CHECKING

from ...solver import CatenaryError

if TYPE_CHECKING:
    from .cable_settings import CableSettings

MAX_POINTS = 20_000_000
MAX_CURVE_POINTS = 5_000_000  # Blender evaluates four points for each.
MAX_ANCHORS = 5_000
MAX_DOCKS = 64
COUNT_SETTINGS = ("segments", "strands", "max_span")


class TooLarge(CatenaryError):
    pass


def check_points(spans: float, settings: "CableSettings") -> None:
    most = MAX_CURVE_POINTS if getattr(settings.id_data, "type", "") == "CURVE" else MAX_POINTS
    if (points := spans * settings.strands * (settings.segments + 1)) > most:
        raise TooLarge(f"The cable would have {points:,.0f} points, and the limit is {most:,}")


def check_anchors(count: int) -> None:
    if not 2 <= count <= MAX_ANCHORS:
        raise CatenaryError(f"A cable takes 2 to {MAX_ANCHORS:,} anchors, not {count:,}")
