"""Structures, which build a web, a bridge or an overhead line on a source's spans."""

import math
from collections.abc import Mapping

from ....settings import Choice, Settings, Text, Use
from ...data.context import EvalContext
from .. import source_of
from ..source import Sheet, Structure
from . import suspended, web

STRUCTURES: dict[str, type[Structure]] = {
    "NONE": Structure,
    "WEB": web.Web,
    "OVERHEAD": suspended.OverheadLine,
    "BRIDGE": suspended.Bridge,
}


class StructureChoice(Settings):
    """The setting that picks a cable's structure."""

    structure = Choice(
        "Structure", "What is built between the anchors", STRUCTURES, use=Use.KEYWORD
    )
    previous_structure = Text("", "The structure before a switch", use=Use.HIDDEN)

    def changed(self, name: str) -> None:
        """Give the new structure its starting values, but keep those that the user has set."""
        if source_of(self).is_network:
            return
        metres = EvalContext().metres_per_unit
        old, new = STRUCTURES.get(self.previous_structure, Structure), STRUCTURES[self.structure]
        declared = old.declared() | new.declared()
        before, after = _starts(old, metres), _starts(new, metres)
        for setting in (declared[each] for each in before.keys() | after.keys()):
            default = setting.in_units(setting.options["default"], metres)
            start = before.get(setting.name, default)
            is_untouched = math.isclose(setting.read(self), start, rel_tol=1e-6)
            if is_untouched or not self.is_set(setting.name):
                self.assign({setting.name: after.get(setting.name, default)})
        self.previous_structure = self.structure


def chosen_structure(settings: Settings) -> Structure:
    """Return the structure that is picked, whether or not it is in effect."""
    return settings.view(STRUCTURES[StructureChoice.structure.read(settings)])


def structure_of(settings: Settings) -> Structure:
    """Return the structure in effect. A source that is a network already takes none."""
    chosen = chosen_structure(settings)
    return (
        settings.view(Structure) if chosen.is_network and source_of(settings).is_network else chosen
    )


def is_network(settings: Settings) -> bool:
    """Return whether a cable's spans are tied to each other: it is a net or a structure."""
    return source_of(settings).is_network or chosen_structure(settings).is_network


def has_knots(settings: Settings) -> bool:
    """Whether a cable is a net or a web, whose one shape input is the length factor."""
    return source_of(settings).has_knots or chosen_structure(settings).has_knots


def sheet_of(settings: Settings) -> Sheet | None:
    """Return a cable's shell or deck."""
    source = source_of(settings)
    return source.sheet() or structure_of(settings).sheet(source)


def first_settings(given: Mapping[str, object], metres_per_unit: float) -> dict[str, object]:
    """Return the settings given for a new cable, with its structure's starting values added."""
    if "structure" not in given:
        return dict(given)
    starts = _starts(STRUCTURES[str(given["structure"])], metres_per_unit)
    if given.get("mode", "FACTOR") != "FACTOR":
        starts.pop("length_factor", None)
    return {**starts, **given, "previous_structure": given["structure"]}


def _starts(kind: type[Structure], metres_per_unit: float) -> dict[str, float]:
    """Return a structure's starting values, in the scene's units."""
    declared, starts = kind.declared(), kind.starts_with.items()
    return {name: declared[name].in_units(value, metres_per_unit) for name, value in starts}
