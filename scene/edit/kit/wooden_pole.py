"""A street's pole: a crossarm with three insulators, and a bracket below for a telephone line."""

from ....styles.materials import STEEL, WOOD
from .shapes import Model, Place

HEIGHT, SUNK = 8.8, 0.5
ARM_HEIGHT, ARM_REACH, LOW_HEIGHT = 8.2, 1.1, 6.4
UP = (0, 0, 1)


def model() -> Model:
    """Return the pole."""
    made, length = Model(), HEIGHT + SUNK
    trunk = (0, 0.16), (length - 0.04, 0.1), (length, 0.06)
    made.turned((0, 0, -SUNK), UP, trunk, WOOD, sides=12)
    made.bar((0.14, -ARM_REACH, ARM_HEIGHT), (0.14, ARM_REACH, ARM_HEIGHT), 0.11, WOOD)
    pins: dict[str, Place] = {"Middle": (0, 0, HEIGHT)}
    for name, side in (("Left", 1), ("Right", -1)):
        made.bar((0.12, 0, ARM_HEIGHT - 0.75), (0.14, 0.65 * side, ARM_HEIGHT), 0.03, STEEL)
        pins[name] = 0.14, (ARM_REACH - 0.12) * side, ARM_HEIGHT + 0.05
    for name, (x, y, z) in pins.items():
        made.bar((x, y, z), (x, y, z + 0.08), 0.025, STEEL)
        made.docks[name] = made.insulator((x, y, z + 0.07), UP, 2, 0.075)
    made.bar((0, 0, LOW_HEIGHT), (0, -0.2, LOW_HEIGHT), 0.03, STEEL)
    made.docks["Low"] = made.insulator((0, -0.18, LOW_HEIGHT), (0, -1, 0), 1, 0.05)
    for step in range(9):  # The rungs that a lineworker climbs by.
        height = 3 + 0.45 * step
        made.bar((0, 0, height), (0.27 * (-1) ** step, 0, height), 0.02, STEEL)
    return made
