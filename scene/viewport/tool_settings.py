"""What the Hang Cable tool gives each new cable. It lasts from cable to cable, and file to file."""

from pathlib import Path

from ...settings import Number
from ...styles.style import Look
from ..data.cable_settings import ShapeInput
from ..data.context import EvalContext
from ..data.stiffness import Stiffness
from ..edit import presets

# The cable's settings that the tool's header shows.
NUMBERS: tuple[Number, ...] = Look.radius, ShapeInput.length_factor, Stiffness.bending_length


class ToolSettings:
    """What the Hang Cable tool gives each new cable.

    Lengths are kept in metres, since the settings last from file to file.
    """

    def __init__(self) -> None:
        self.preset: Path | None = None
        self.collide = False
        self.pairs = False
        self._in_metres: dict[str, float] = {}

    def get(self, setting: Number) -> float:
        """Return one of `NUMBERS`, in the scene's units."""
        metres = self._in_metres.get(setting.name, float(setting.options.get("default", 0)))
        return setting.in_units(metres, EvalContext().metres_per_unit)

    def set(self, setting: Number, value: float) -> None:
        """Change one of `NUMBERS`."""
        self._in_metres[setting.name] = value / setting.in_units(1, EvalContext().metres_per_unit)

    def choose(self, preset: Path | None) -> None:
        """Choose a preset, and reset `NUMBERS` to its values or their defaults."""
        given = presets.settings_in(preset) if preset else {}
        self.preset, self._in_metres = preset, {}
        for setting in NUMBERS:
            if isinstance(value := given.get(setting.name), float):
                self.set(setting, value)


tool = ToolSettings()
