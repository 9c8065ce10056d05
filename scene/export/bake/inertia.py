"""What a bake with inertia can be told, and which cables it is for."""

import math
from numbers import Real
from typing import NamedTuple, TypedDict

from bpy.types import Object

from ....solver import CatenaryError
from ...data.cable_settings import settings_of
from ...models import features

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
    kind = features.barred_by(settings_of(cable), "inertia")
    return kind and f"Inertia is not for {kind}"
