"""Which of the models' settings apply to a cable, and so are shown."""

from bpy.types import UILayout

from ..scene.appearance.not_in_effect import effects_in_use
from ..scene.data.cable_settings import CableSettings
from ..scene.models import model_of
from ..scene.models.drape import Drape
from ..scene.models.elastic import Elastic
from ..scene.sources.structures import is_tied
from ..scene.update import registry
from ..styles import style_of


def effects(settings: CableSettings) -> set[str]:
    """Name those that it could be given, and those that are on, which must be there to turn off."""
    model = model_of(settings)
    found = model.effects() | set(effects_in_use(settings))
    if is_tied(settings) or style_of(settings).stands or not settings.view(Drape).settles():
        return found
    limp = set() if isinstance(model, Elastic) else settings.view(Elastic).effects()
    return found | limp | {"stiffness", "collision"}


def show(layout: UILayout, settings: CableSettings, *names: str) -> None:
    """Draw those of some settings whose effect applies."""
    offered, declared = effects(settings), registry.settings()
    settings.show(layout, *(name for name in names if declared[name].effect in offered))
