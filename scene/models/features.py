"""The table of a cable's features: which have no meaning together, and which solver takes which."""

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
from ..sources.anchors import ListSource
from ..sources.structures import has_knots, is_network
from .elastic.physics import Physics


def _of_physics(test: Callable[[Physics], object]) -> Callable[[Settings], object]:
    """Return a test of a cable's settings that holds only while Physics is on."""
    return lambda settings: (own := settings.view(Physics)).physics and test(own)


# For each feature, the test of whether a cable's settings ask for it.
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
        isinstance(own := source_of(settings), ListSource) and any(own.sliding())
    ),
    "sway": lambda settings: (
        settings.view(Sway).sway or settings.view(CableSettings).is_animated("sway")
    ),
    "loose strands": lambda settings: settings.view(CableSettings).lines > 1,
    "laid path": lambda settings: source_of(settings).is_laid(),
    "inertia": lambda settings: settings.view(Swing).has_inertia(),
    "net": has_knots,
    "structure": lambda settings: is_network(settings) and not has_knots(settings),
    "arch": lambda settings: style_of(settings).is_arch,
    "weighted arch": lambda settings: (
        settings.view(Arch).weighted and isinstance(style_of(settings), Arch)
    ),
    "fixed path": lambda settings: (
        not settings.view(Collision).settle and source_of(settings).is_laid()
    ),
}
_PHYSICS = {"Physics", "stretch", "wind", "weights", "rolling", "free end", "floor"}
# These need spans between anchors: a network has no last end, and nothing slides through a knot.
_OF_SPANS = {"leads", "free end", "sliding", "rolling", "laid path", "fixed path", "weighted arch"}


class CableKind(NamedTuple):
    """A kind of cable, and the features that have no meaning on it."""

    label: str
    without: set[str]


class Abilities(NamedTuple):
    """The features that a solver supports."""

    features: set[str]
    not_together: tuple[str, ...] = ()
    """Features that it cannot take all at once."""


KINDS = {
    "net": CableKind("a net", _OF_SPANS),
    "structure": CableKind("a structure", _OF_SPANS | {"sway"}),
    # An arch stands up, so it neither falls on things nor swings.
    "arch": CableKind(
        "an arch",
        {"stiffness", "leads", "collision", "landing", "inertia", "laid path", "fixed path"},
    ),
    "weighted arch": CableKind("a weighted arch", _PHYSICS | {"sliding"}),
    "fixed path": CableKind(
        "a cable with Settle off",
        _PHYSICS | {"stiffness", "leads", "sliding", "landing", "inertia"},
    ),
}
# These are applied before or after solving, so every solver supports them.
_OF_ALL = {"sway", "loose strands", "arch"}
# A cable gets the first solver that supports all of its features.
SOLVERS = {
    "catenary": Abilities({"sliding", "structure"}),
    "weighted arch": Abilities({"weighted arch"}),
    "elastic": Abilities(_PHYSICS | {"sliding"}),
    "nets": Abilities({"net", "Physics", "stretch", "weights", "floor"}),
    "rod": Abilities(
        {"stiffness", "leads", "Physics", "wind", "weights", "free end", "sliding"},
        not_together=("leads", "inertia"),  # A swing from the rod's rest would bend the leads.
    ),
    "general": Abilities(set(FEATURES)),
}
# The features that each way of handing a cable over takes along.
CARRIED = {
    "standalone copy": {"sway"},
    "simulation": {"Physics", "sway", "loose strands", "free end", "leads"},
}
# The features that a solver must list. Inertia starts from the rest that any solver gives.
_DECIDING = FEATURES.keys() - _OF_ALL - {"inertia", "fixed path"}


def asks(settings: Settings, feature: str) -> bool:
    """Return whether a cable's settings ask for a feature, in effect or not."""
    return bool(FEATURES[feature](settings))


def has(settings: Settings, feature: str) -> bool:
    """Return whether a feature is asked for and in effect."""
    return asks(settings, feature) and not barred_by(settings, feature)


def barred_by(settings: Settings, feature: str) -> str:
    """Return the label of the kind of cable that rules a feature out on this one, or ""."""
    kinds = (name for name, kind in KINDS.items() if feature in kind.without)
    return next((KINDS[name].label for name in kinds if has(settings, name)), "")


def in_effect(settings: Settings, among: Iterable[str] = FEATURES) -> list[str]:
    """List the features that are in effect on a cable, out of `among`."""
    return [each for each in among if has(settings, each)]


def lies(settings: Settings) -> bool:
    """Return whether a cable has a floor or obstacles to lie on."""
    return has(settings, "floor") or has(settings, "collision")


def solver_of(settings: Settings) -> str:
    """Return the name of a cable's solver, or "path" if it stays on its path and needs none."""
    if has(settings, "fixed path"):
        return "path"
    # Each feature is asked about once, and those of Physics only if that is on.
    among = _DECIDING if asks(settings, "Physics") else _DECIDING - _PHYSICS
    own = set(in_effect(settings, among))
    return next(
        name
        for name, (supported, not_together) in SOLVERS.items()
        if own <= supported
        if not (not_together and all(has(settings, each) for each in not_together))
    )


def left_out(settings: Settings, output: str) -> list[str]:
    """List the features of a cable that an output in `CARRIED` cannot take along."""
    return in_effect(settings, (each for each in FEATURES if each not in CARRIED[output]))
