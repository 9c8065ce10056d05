"""What a bake with inertia can be told, and which cables it is for."""

import math
from numbers import Real
from typing import NamedTuple, TypedDict

from bpy.types import Object

from ....solver import CatenaryError
from ....styles import style_of
from ...data.cable_settings import settings_of
from ...models import model_of
from ...sources.structures import is_tied

LIMITS = {"damping": (0, 100), "gusts": (0, 100), "speed": (0.001, 10)}


class Motion(TypedDict, total=False):
    """The keywords that make an `Inertia`."""

    damping: float
    gusts: float
    speed: float


class Inertia(NamedTuple):
    damping: float = 0.5
    """A swing dies by the factor e in one over this many seconds."""
    gusts: float = 0
    """Their greatest speed, in metres a second."""
    speed: float = 1
    """Seconds of the cable's time in one of the scene's."""

    def checked(self) -> "Inertia":
        """Return it as plain numbers, or raise."""
        for name, value in self._asdict().items():
            least, most = LIMITS[name]
            number = float(value) if isinstance(value, Real) else math.nan
            if not least * (1 - 1e-6) <= number <= most:
                raise CatenaryError(
                    f"{name} must be a number from {least} to {most}, not {value!r}"
                )
        return self._make(map(float, self))


def why_not(cable: Object) -> str:
    """Say why a cable cannot swing, if it cannot."""
    settings = settings_of(cable)
    if is_tied(settings):
        return "Inertia is not for a net, a web or a structure"
    if style_of(settings).stands:
        return "Inertia is not for an arch"
    return "" if model_of(settings).settles() else "Inertia needs Settle on"
