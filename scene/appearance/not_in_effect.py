"""Settings that were given, but have no effect on this kind of cable."""

from functools import cache
from typing import Any

from ...saved_format import PAINT, SETTINGS
from ...settings import Setting
from ...styles import style_of
from ...styles.kinks import Kinks
from ...styles.materials import shows_paint
from ...styles.paint import Paint
from ...styles.sway import Sway
from ...styles.versions import action_curves
from ..data import drivers
from ..data.cable_settings import CableSettings
from ..data.context import EvalContext
from ..data.stiffness import Stiffness
from ..models import MODELS, model_of
from ..models.model import Model
from ..sources import source_of
from ..sources.anchors import Listed
from ..sources.structures import chosen_structure, has_knots, is_tied


def hint(settings: CableSettings, context: EvalContext) -> str:
    """Name one such setting, if there is any."""
    source, structure, model = source_of(settings), chosen_structure(settings), model_of(settings)
    style = style_of(settings)
    own = model.label or style.label
    label = next((kind.label for kind in (source, structure) if kind.is_tied), own).lower()
    here = f"{'an' if label.startswith(tuple('aeiou')) else 'a'} {label}"
    if has_knots(settings) and settings.mode != "FACTOR":
        return "Of the shape inputs, only the length factor is in effect"
    if source.is_tied and structure.is_tied:
        return f"A structure is not in effect on {here}"
    if not structure.can_sway and settings.view(Sway).sway:
        return f"Sway is not in effect on {here}, whose pieces are taut"
    if unused := [effect for effect in effects_in_use(settings) if effect not in model.effects()]:
        verb = "are" if unused[0] == "weights" else "is"
        return f"{unused[0].capitalize()} {verb} not in effect on {here}"
    if settings.view(Sway).sway and settings.view(Stiffness).is_rod():
        is_stiff = settings.view(Stiffness).is_stiff()
        return f"Sway is not in effect {'on a stiff cable' if is_stiff else 'with Collide'}"
    return model.hint(context) or _of_anchors(settings, model, here) or _keyed_but_off(settings)


def _of_anchors(settings: CableSettings, model: Model, here: str) -> str:
    source, anchors = source_of(settings), list(settings.anchors)
    if not isinstance(source, Listed):
        return ""
    if any(any(anchor.direction) for anchor in anchors):
        if not source.takes_new_empties:
            return "Directions are not in effect on poles"
        if "stiffness" not in model.effects():
            is_limp = not (is_tied(settings) or style_of(settings).stands)
            return (
                f"Directions are not in effect {'without Stiffness' if is_limp else f'on {here}'}"
            )
    if sliding := [number for number, anchor in enumerate(anchors) if anchor.slides]:
        if "sliding" not in model.effects():
            return f"Slides is not in effect on {here}"
        is_inner = source.sliding()
        if ends := [number for number in sliding if not is_inner[number]]:
            return f"Slides is not in effect on anchor {ends[0]}, where the cable does not run on"
        if "free end" in effects_in_use(settings) and sliding[-1] >= len(anchors) - 2:
            return "Slides is not in effect beside a free end, which would run out"
    return ""


def effects_in_use(settings: CableSettings) -> list[str]:
    """Name the effects that a cable's settings ask for."""
    named = (each for each in _of_models(*MODELS) if each.effect and _is_on(each, settings))
    return [each.effect for each in named if (value := each.read(settings)) and value != "NONE"]


def effects_in_force(settings: CableSettings) -> set[str]:
    """Name those of them that its model supports."""
    return model_of(settings).effects().intersection(effects_in_use(settings))


def of_look(settings: CableSettings) -> str:
    """Name a setting of a mesh cable's look that has no effect, if there is any."""
    kinks, paint, slots = settings.view(Kinks), settings.view(Paint), settings.cable.material_slots
    if style_of(settings).stands and (kinks.kinks or kinks.curl):
        return "Kinks are not in effect on an arch"
    if kinks.curl and "free end" not in effects_in_force(settings):
        return "Curl is not in effect without a Free End"
    if paint.covers_cable() and slots and (own := slots[0].material) and not shows_paint(own):
        return f'Color is not in effect: "{own.name}" does not read the attribute {PAINT}'
    return ""


def _keyed_but_off(settings: CableSettings) -> str:
    cable = settings.cable
    if not (cable.animation_data and drivers.has_own_animation(cable)):
        return ""
    paths = {curve.data_path for curve in (*action_curves(cable), *cable.animation_data.drivers)}
    for setting in _of_models(*MODELS):
        if f"{SETTINGS}.{setting.name}" in paths and not _is_on(setting, settings):
            toggle = next(iter(setting.owner.default_implies))
            return f"{toggle.capitalize()} is off, so its keys and drivers are not in effect"
    return ""


def _is_on(setting: Setting[Any], settings: CableSettings) -> bool:
    """Whether the switch that its class turns on is on."""
    return all(getattr(settings.stored, name) for name in setting.owner.default_implies)


@cache
def _of_models(*models: type[Model]) -> list[Setting[Any]]:
    declared = {name: each for model in models for name, each in model.declared().items()}
    return [each for name, each in declared.items() if name not in Model.declared()]
