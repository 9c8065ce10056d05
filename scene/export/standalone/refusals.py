"""What a standalone copy cannot carry."""

from collections.abc import Iterator

from bpy.types import Object

from .... import saved_format
from ....styles.nodes.anchored import MOST_ANCHORS
from ...appearance import review
from ...data import modes, record
from ...data.cable_settings import CableSettings, settings_of
from ...data.deformers import keeps_vertices
from ...models import features
from ...sources import source_of
from ...sources.anchors import Anchors
from ...sources.structures import structure_of
from ...update import messages, substitutes
from . import keys

MODES = {"FACTOR": "Factor", "LENGTH": "Length", "SAG": "Sag"}
"""The group's names for those that it has."""
LABELS = {"stiffness": "Stiffness", "collision": "Collide", "sliding": "an anchor that slides"}
LABELS |= {"leads": "an end that a socket or a sleeve holds straight"}
LABELS |= dict.fromkeys(("arch", "weighted arch"), "an arch")
LABELS |= dict.fromkeys(("laid path", "fixed path"), "a path that was laid")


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
    labels = LABELS | {"structure": f"the structure {structure.label}"}
    labels["net"] = labels["structure"]
    yield from (labels.get(each, each) for each in features.left_out(settings, "standalone copy"))
    if (mode := settings.mode_in_effect(settings.mode)) not in MODES:
        yield f"the mode {modes.MODES[mode].label}"
    if len(settings.overrides) or saved_format.SPAN_VALUES in cable:
        yield "overrides for single spans"
    if settings.scale_object and mode == "LENGTH":
        yield "Scale With"
    if len(settings.anchors) > MOST_ANCHORS:
        yield f"more than {MOST_ANCHORS} anchors"
    for anchor in settings.anchors:
        if anchor.kind in ("CABLE", "POLE"):
            yield "an anchor on another cable"
        if anchor.kind == "BONE" and keys.is_keyed(anchor.stored.path_from_id("head_tail"), cable):
            yield "keys on an anchor's place along its bone"
        if anchor.kind == "VERTEX" and anchor.object and not keeps_vertices(anchor.object):
            yield "an anchor on a vertex that a modifier makes"
    yield from keys.faults(cable)
