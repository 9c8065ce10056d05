"""What a standalone copy cannot carry."""

from collections.abc import Iterator

from bpy.types import Object

from .... import saved_format
from ....styles import style_of
from ....styles.nodes.anchored import MOST_ANCHORS
from ...appearance import not_in_effect, review
from ...data import modes, record
from ...data.cable_settings import CableSettings, settings_of
from ...data.deformers import keeps_vertices
from ...data.stiffness import Stiffness
from ...models import model_of
from ...models.catenary import Catenary
from ...models.elastic.physics import Physics
from ...sources import source_of
from ...sources.anchors import Anchors
from ...sources.structures import structure_of
from ...update import messages, substitutes
from . import keys

MODES = {"FACTOR": "Factor", "LENGTH": "Length", "SAG": "Sag"}
"""The group's names for those that it has."""


def why_not(cable: Object) -> str:
    """Say why a cable can have no standalone copy, if it cannot."""
    settings = settings_of(cable)
    if cable.mode != "OBJECT":
        return messages.warning(cable)
    if not settings.live:
        return "The cable is paused. Turn Live on first"
    if (
        problem := record.read(cable).problem
        or review.read(cable).problem
        or substitutes.why_doubled(cable)
    ):
        return problem
    if substitutes.of(cable, "BAKE"):
        return "The cable has a bake, which would render too. Unbake it first"
    if cable.type == "CURVE" and not cable.visible_get():
        return "A curve cable must be visible, since its copy becomes a mesh"
    return refusal(*dict.fromkeys(_beyond_nodes(settings)))


def refusal(*names: str) -> str:
    """Return the message for these things, if there are any."""
    return f"A standalone copy cannot carry {', '.join(names)}. Bake it instead" * bool(names)


def _beyond_nodes(settings: CableSettings) -> Iterator[str]:
    cable, source, structure = settings.cable, source_of(settings), structure_of(settings)
    if not isinstance(source, Anchors):
        yield f"spans from {source.description[0].lower()}{source.description[1:]}"
        return
    if structure.is_tied:
        yield f"the structure {structure.label}"
    if style_of(settings).stands:
        yield "an arch"
    if not isinstance(model_of(settings), Catenary):
        yield from ["Physics"] * settings.view(Physics).physics
        yield from ["Stiffness"] * settings.view(Stiffness).is_stiff()
        yield from ["a path that was laid"] * source.is_laid()
        effects = not_in_effect.effects_in_use(settings)
        yield from ("Collide" if e == "collision" else e for e in effects if e != "stiffness")
    if (mode := settings.mode_in_effect(settings.mode)) not in MODES:
        yield f"the mode {modes.MODES[mode].label}"
    if settings.lines > 1:
        yield "loose strands"
    if len(settings.overrides) or saved_format.SPAN_VALUES in cable:
        yield "overrides for single spans"
    if settings.scale_object and mode == "LENGTH":
        yield "Scale With"
    if any(source.sliding()):
        yield "an anchor that slides"
    if len(settings.anchors) > MOST_ANCHORS:
        yield f"more than {MOST_ANCHORS} anchors"
    for anchor in settings.anchors:
        if anchor.kind == "CABLE":
            yield "an anchor on another cable"
        if anchor.kind == "BONE" and keys.is_keyed(anchor.stored.path_from_id("head_tail"), cable):
            yield "keys on an anchor's place along its bone"
        if anchor.kind == "VERTEX" and anchor.object and not keeps_vertices(anchor.object):
            yield "an anchor on a vertex that a modifier makes"
    yield from keys.faults(cable)
