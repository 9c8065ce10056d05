"""The physical models: from a cable's spans to a description, and from that to a solution."""

from ...settings import Settings
from .model import Model


def model_of(settings: Settings) -> Model:
    """Return the settings that shape a cable."""
    return settings.view(Model)
