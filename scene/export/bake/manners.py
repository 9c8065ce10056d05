"""How a bake can be told to move its cables, beyond their own settings."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import TypedDict

from bpy.types import Object

from ....solver import CatenaryError
from ...data.cable_settings import settings_of
from ...data.swing import MOST_FRAMES, Manner, Swing
from ...models import features
from ...update import substitutes

LIMITS = {
    "damping": (0, 100),
    "gusts": (0, 100),
    "pre_roll": (0, MOST_FRAMES),
    "speed": (0.001, 10),
}


class Motion(TypedDict, total=False):
    """The keywords that make a `Manner`, besides `inertia`."""

    damping: float
    gusts: float
    pre_roll: int
    speed: float
    loop: bool


def checked(inertia: bool | None, given: Motion) -> dict[str, object]:
    """Return the fields of a `Manner` that were given, as plain numbers, or raise."""
    found: dict[str, object] = {} if inertia is None else {"inertia": bool(inertia)}
    for name, value in given.items():
        if name not in Motion.__annotations__:
            raise TypeError(f"bake() got an unexpected keyword argument {name!r}")
        least, most = LIMITS.get(name, (0, 1))
        kind = {"pre_roll": int, "loop": bool}.get(name, float)
        number = float(value) if isinstance(value, Real) else math.nan
        if not (least * (1 - 1e-6) <= number <= most and kind(number) == number):
            word = "number" if kind is float else "whole number"
            raise CatenaryError(f"{name} must be a {word} from {least} to {most}, not {value!r}")
        found[name] = kind(number)
    return found


def of(cable: Object, given: Mapping[str, object], keep: bool) -> Manner:
    """Return a cable's manner in a bake. With `keep`, what is not given is as in its last one."""
    return Manner(**(last(cable) if keep else {}) | dict(given))  # pyright: ignore[reportArgumentType]


def last(cable: Object) -> dict[str, object]:
    """Return what a cable's bake was told. Once the cable has inertia, its own settings count."""
    bake = substitutes.of(cable, "BAKE")
    told: dict[str, object] = dict(substitutes.note_of(bake).inertia) if bake else {}
    told = {"inertia": True} | told if told else {}  # Up to format 6 that went without saying.
    names = ("speed", "loop") if settings_of(cable).view(Swing).inertia else Manner._fields
    return {
        name: told[name] for name in names if name in told and told[name] != getattr(Manner(), name)
    }


def why_not(cable: Object) -> str:
    """Say why a cable cannot swing, if it cannot."""
    kind = features.barred_by(settings_of(cable), "inertia")
    return kind and f"Inertia is not for {kind}"
