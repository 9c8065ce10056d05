"""Hints that name a setting which is on, but has no effect on this kind of cable."""

from ...saved_format import PAINT, SETTINGS
from ...styles import style_of
from ...styles.kinks import Kinks
from ...styles.materials import shows_paint
from ...styles.paint import Paint
from ...styles.versions import action_curves
from ..data import drivers
from ..data.cable_settings import CableSettings
from ..data.context import EvalContext
from ..models import Model, features, model_of
from ..models.elastic.physics import Physics
from ..sources import source_of
from ..sources.anchors import ListSource
from ..sources.structures import chosen_structure, has_knots, is_network

# Features that get no hint: they only say what kind a cable is, or are harmless where barred.
_UNSPOKEN = {"laid path", "fixed path", "weighted arch", "sliding", "landing", "leads"}


def hint(settings: CableSettings, context: EvalContext) -> str:
    """Return a hint about the first such setting of the cable's shape, or an empty string."""
    source, model = source_of(settings), model_of(settings)
    if has_knots(settings) and settings.mode != "FACTOR":
        return "Of the shape inputs, only the length factor is in effect here. Set Slack"
    if source.is_network and chosen_structure(settings).is_network:
        return "A structure is not in effect on a net. Make it as a cable of its own"
    if model.is_ever_let_go() and is_network(settings):
        return "Holds is not in effect on a structure. Turn it on again, and clear its keys"
    if model.breaking_tension and settings.cable.type != "MESH":
        return "Breaks At is not in effect on a curve. Convert it to a mesh"
    is_of_a_kind = any(features.asks(settings, kind) for kind in features.KINDS)
    for feature in features.FEATURES if is_of_a_kind else ():
        is_asked = feature not in _UNSPOKEN and features.asks(settings, feature)
        if is_asked and (kind := features.barred_by(settings, feature)):
            return f"{feature.capitalize()} is not in effect on {kind}. Turn it off"
    return model.hint(context) or _of_anchors(model) or _keyed_but_off(settings)


def _of_anchors(model: Model) -> str:
    """Return a hint about an anchor's direction or Slides that has no effect."""
    source, anchors = source_of(model), list(model.anchors)
    if not isinstance(source, ListSource):
        return ""
    if any(any(anchor.direction) for anchor in anchors):
        if not source.takes_any_anchor:
            return "Directions are not in effect on poles. Clear them"
        if not (model.has("stiffness") or model.has("leads")):
            if kind := features.barred_by(model, "stiffness"):
                return f"Directions are not in effect on {kind}. Clear them"
            return "Directions are not in effect without Stiffness. Raise that above 0"
    if sliding := [number for number, anchor in enumerate(anchors) if anchor.slides]:
        if kind := features.barred_by(model, "sliding"):
            return f"Slides is not in effect on {kind}. Turn it off"
        is_inner = source.sliding()
        if ends := [number for number in sliding if not is_inner[number]]:
            return f"Slides is not in effect on anchor {ends[0]}, where the cable ends. Turn it off"
        if model.has("free end") and sliding[-1] >= len(anchors) - 2:
            return "Slides is not in effect beside a free end, which would run out. Turn it off"
    return ""


def of_look(settings: CableSettings) -> str:
    """Return a hint about kinks, a curl or a color that has no effect on a mesh cable."""
    kinks, paint, slots = settings.view(Kinks), settings.view(Paint), settings.cable.material_slots
    if style_of(settings).is_arch and (kinks.kinks or kinks.curl):
        return "Kinks are not in effect on an arch. Set Kinks and Curl to 0"
    if kinks.curl and not features.has(settings, "free end"):
        return "Curl is not in effect without a Free End. Turn that on, or set Curl to 0"
    if paint.covers_cable() and slots and (own := slots[0].material) and not shows_paint(own):
        return (
            f'Color is not in effect: "{own.name}" does not read the attribute {PAINT}. '
            "Add a Color Attribute node for it, or turn Own Color off"
        )
    return ""


def _keyed_but_off(settings: CableSettings) -> str:
    """Return a hint if settings of Physics are keyed or driven while it is off."""
    cable = settings.cable
    if not (cable.animation_data and drivers.has_own_animation(cable)):
        return ""
    paths = {curve.data_path for curve in (*action_curves(cable), *cable.animation_data.drivers)}
    own = Physics.declared().keys() - CableSettings.declared().keys()
    if not settings.view(Physics).physics and any(f"{SETTINGS}.{name}" in paths for name in own):
        return "Physics is off, so its keys and drivers are not in effect. Turn it on"
    return ""
