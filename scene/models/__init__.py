"""What turns spans into a solution: one description, and a table of solvers."""

from ...settings import Settings
from .model import Model


def model_of(settings: Settings) -> Model:
    """Return the settings that shape a cable."""
    return settings.view(Model)
