"""Which features have a meaning on a cable, and so are shown."""

from bpy.types import UILayout

from ..scene.data.cable_settings import CableSettings
from ..scene.models import features


def offers(settings: CableSettings, feature: str) -> bool:
    """Whether it could be given a feature, or has it on, which must be there to turn off."""
    is_idle = features.barred_by(settings, feature) or features.asks(settings, "arch")
    return not is_idle or features.asks(settings, feature)


def show(layout: UILayout, settings: CableSettings, **names: str) -> None:
    """Draw those settings, each given with its feature, that are offered."""
    settings.show(layout, *(name for name, feature in names.items() if offers(settings, feature)))
