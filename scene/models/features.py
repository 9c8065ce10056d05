"""The one table of what a cable can have, what has no meaning together, and who can do what."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ...settings import Settings
from ...styles import style_of
from ...styles.arch import Arch
from ...styles.sway import Sway
from ..data.cable_settings import CableSettings
from ..data.collision import Collision
from ..data.stiffness import Stiffness
from ..data.swing import Swing
from ..sources import source_of
from ..sources.anchors import Listed
from ..sources.structures import has_knots, is_tied
from .elastic.physics import Physics


def _of_physics(test: Callable[[Physics], object]) -> Callable[[Settings], object]:
    return lambda settings: (own := settings.view(Physics)).physics and test(own)


# How to tell that a cable's settings ask for each.
FEATURES: dict[str, Callable[[Settings], object]] = {
    "Physics": _of_physics(lambda own: True),
    "stretch": _of_physics(lambda own: own.stiffness),
    "wind": _of_physics(lambda own: own.wind_pressure),
    "weights": _of_physics(lambda own: own.weights),
    "rolling": _of_physics(lambda own: any(each.slides for each in own.weights)),
    "free end": _of_physics(lambda own: own.free_end),
    "floor": _of_physics(lambda own: own.floor != "NONE"),
    "landing": _of_physics(
        lambda own: (
            (own.floor != "NONE" or own.view(Collision).collides())
            and any(each.object for each in own.weights)
        )
    ),
    "stiffness": lambda settings: settings.view(Stiffness).is_stiff(),
    "leads": lambda settings: source_of(settings).has_leads(),
    "collision": lambda settings: settings.view(Collision).collides(),
    "sliding": lambda settings: (
        isinstance(own := source_of(settings), Listed) and any(own.sliding())
    ),
    "sway": lambda settings: (
        settings.view(Sway).sway or settings.view(CableSettings).is_animated("sway")
    ),
    "loose strands": lambda settings: settings.view(CableSettings).lines > 1,
    "laid path": lambda settings: source_of(settings).is_laid(),
    "inertia": lambda settings: settings.view(Swing).is_asked(),
    "net": has_knots,
    "structure": lambda settings: is_tied(settings) and not has_knots(settings),
    "arch": lambda settings: style_of(settings).stands,
    "weighted arch": lambda settings: (
        settings.view(Arch).weighted and isinstance(style_of(settings), Arch)
    ),
    "fixed path": lambda settings: (
        not settings.view(Collision).settle and source_of(settings).is_laid()
    ),
}
_PHYSICS = {"Physics", "stretch", "wind", "weights", "rolling", "free end", "floor"}
# Tied strands have no last end, and nothing runs through a knot.
_OF_SPANS = {"leads", "free end", "sliding", "rolling", "laid path", "fixed path", "weighted arch"}


class Kind(NamedTuple):
    """A kind of cable, and the features that have no meaning on it."""

    label: str
    without: set[str]


KINDS = {
    "net": Kind("a net", _OF_SPANS),
    "structure": Kind("a structure", _OF_SPANS | {"sway"}),
    # An arch stands, so it neither falls on things nor swings.
    "arch": Kind(
        "an arch",
        {"stiffness", "leads", "collision", "landing", "inertia", "laid path", "fixed path"},
    ),
    "weighted arch": Kind("a weighted arch", _PHYSICS | {"sliding"}),
    "fixed path": Kind(
        "a cable with Settle off",
        _PHYSICS | {"stiffness", "leads", "sliding", "landing", "inertia"},
    ),
}
# These come before or after a solver, so any will do.
_OF_ALL = {"sway", "loose strands", "arch"}
# The first that can do all that is in effect is the cable's.
SOLVERS = {
    "catenary": {"sliding", "structure"},
    "weighted arch": {"weighted arch"},
    "elastic": _PHYSICS | {"sliding"},
    "nets": {"net", "Physics", "stretch", "weights", "floor"},
    "rod": {"stiffness", "leads", "Physics", "wind", "weights", "free end", "sliding"},
    "general": set(FEATURES),
}
# What each way of handing a cable over takes along.
CARRIED = {
    "standalone copy": {"sway"},
    "simulation": {"Physics", "sway", "loose strands", "free end", "leads"},
}
_DECIDING = FEATURES.keys() - _OF_ALL - {"inertia", "fixed path"}


def asks(settings: Settings, feature: str) -> bool:
    """Whether a cable's settings ask for a feature."""
    return bool(FEATURES[feature](settings))


def has(settings: Settings, feature: str) -> bool:
    """Whether a feature is asked for and in effect."""
    return asks(settings, feature) and not barred_by(settings, feature)


def barred_by(settings: Settings, feature: str) -> str:
    """Name the kind of cable that this one is, if a feature has no meaning on that."""
    kinds = (name for name, kind in KINDS.items() if feature in kind.without)
    return next((KINDS[name].label for name in kinds if has(settings, name)), "")


def in_effect(settings: Settings, among: Iterable[str] = FEATURES) -> list[str]:
    """List the features that a cable has."""
    return [each for each in among if has(settings, each)]


def lies(settings: Settings) -> bool:
    """Whether a cable has a floor or obstacles to lie on."""
    return has(settings, "floor") or has(settings, "collision")


def solver_of(settings: Settings) -> str:
    """Name a cable's solver, or say "path" for one that stays on that and needs none."""
    if has(settings, "fixed path"):
        return "path"
    # Each feature is asked about once, and those of Physics only if that is on.
    among = _DECIDING if asks(settings, "Physics") else _DECIDING - _PHYSICS
    own = set(in_effect(settings, among))
    if "leads" in own and has(settings, "inertia"):
        return "general"  # A swing from an exact rest would bend them.
    return next(name for name, can in SOLVERS.items() if own <= can)


def left_out(settings: Settings, output: str) -> list[str]:
    """List the features that a cable has, and that an output cannot carry."""
    return in_effect(settings, (each for each in FEATURES if each not in CARRIED[output]))
