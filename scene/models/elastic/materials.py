"""Figures for common cables. docs/reference/physics.md gives their sources."""

from typing import NamedTuple


class StockMaterial(NamedTuple):
    """A real conductor or rope. docs/reference/physics.md gives the sources of the figures."""

    label: str
    weight: float
    """Newtons per metre."""
    stiffness: float
    """The axial stiffness EA, in newtons."""
    expansion: float
    """Millionths per kelvin."""
    diameter: float
    """Metres."""


MATERIALS = {
    "HAWK": StockMaterial("Hawk Conductor", 9.573, 20.5203e6, 18.9, 0.0218),
    "DRAKE": StockMaterial("Drake Conductor", 15.966, 32.635e6, 18.8, 0.0281432),
    "WIRE_ROPE": StockMaterial("Steel Wire Rope, 20 mm", 20.76, 38.84e6, 11.5, 0.02),
    "CHAIN": StockMaterial("Steel Chain, 10 mm", 19.61, 8.56e6, 11.5, 0.018),
    "POLYESTER": StockMaterial("Polyester Rope, 20 mm", 2.663, 1.725e6, 0, 0.02),
}


def settings_for(name: str, metres_per_unit: float) -> dict[str, float]:
    """Return the settings that make a cable of a real material."""
    _, weight, stiffness, expansion, diameter = MATERIALS[name]
    found = {"weight": weight, "stiffness": stiffness, "expansion": expansion}
    return found | {"diameter": diameter / metres_per_unit}
