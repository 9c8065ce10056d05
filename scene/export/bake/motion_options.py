"""The options of a bake that override its cables' motion: inertia, speed and looping."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import TypedDict

from bpy.types import Object

from ....solver import CatenaryError
from ...data.cable_settings import settings_of
from ...data.swing import MotionOverride, Swing
from ...models import features
from ...update import substitutes

MIN_SPEED = 0.001  # A thousandfold slow motion.
MAX_SPEED = 10
_RANGES = {"speed": (MIN_SPEED, MAX_SPEED), "loop": (0, 1)} | {
    each.name: (each.options["min"], each.options["max"])
    for each in (Swing.damping, Swing.gusts, Swing.pre_roll)
}


class BakeOptions(TypedDict, total=False):
    """The keywords of `api.bake` that override a cable's motion, besides `inertia`."""

    damping: float
    gusts: float
    pre_roll: int
    speed: float
    loop: bool


def checked(inertia: bool | None, given: BakeOptions) -> dict[str, object]:
    """Validate a script's options, and return them as the fields of a `MotionOverride`."""
    found: dict[str, object] = {} if inertia is None else {"inertia": bool(inertia)}
    for name, value in given.items():
        if name not in BakeOptions.__annotations__:
            raise TypeError(f"bake() got an unexpected keyword argument {name!r}")
        least, most = _RANGES[name]
        kind = {"pre_roll": int, "loop": bool}.get(name, float)
        number = float(value) if isinstance(value, Real) else math.nan
        if not (least * (1 - 1e-6) <= number <= most and kind(number) == number):
            word = "number" if kind is float else "whole number"
            raise CatenaryError(f"{name} must be a {word} from {least} to {most}, not {value!r}")
        found[name] = kind(number)
    return found


def for_cable(cable: Object, given: Mapping[str, object], keep: bool) -> MotionOverride:
    """Return a cable's overrides for a bake. With `keep`, what is not given is as in its last."""
    return MotionOverride(**(of_last_bake(cable) if keep else {}) | dict(given))  # pyright: ignore[reportArgumentType]


def of_last_bake(cable: Object) -> dict[str, object]:
    """Return the options of a cable's last bake that differ from the defaults.

    For a cable that has Inertia of its own, those are only Speed and Loop.
    """
    bake = substitutes.of(cable, "BAKE")
    stored: dict[str, object] = dict(substitutes.note_of(bake).inertia) if bake else {}
    stored = {"inertia": True} | stored if stored else {}  # Formats up to 6 imply inertia.
    names = ("speed", "loop") if settings_of(cable).view(Swing).inertia else MotionOverride._fields
    return {
        name: stored[name]
        for name in names
        if name in stored and stored[name] != getattr(MotionOverride(), name)
    }


def why_no_inertia(cable: Object) -> str:
    """Return why a cable cannot swing, or ""."""
    kind = features.barred_by(settings_of(cable), "inertia")
    return kind and f"Inertia is not for {kind}"
