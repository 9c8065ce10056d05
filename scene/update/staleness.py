"""Tells whether a bake or a standalone copy is still what its cable would give."""

import re

import numpy as np
from bpy.types import Object

from ...saved_format import FINGERPRINTS, HOLDER, SETTINGS
from ...solver import CatenaryError
from ...solver.arrays import Floats
from ...styles import groups, versions
from ...styles.nodes import anchored
from ..appearance import stack, traits
from ..data.cable_settings import settings_of
from ..data.context import EvalContext
from . import fingerprints, registry, substitutes

_REMEDIES = {
    "BAKE": ("bake", "Press Bake"),
    "STANDALONE": ("standalone copy", "Delete it, and make another"),
}
_PLAIN_WORDS = {"order of modifiers": "look", "parts": "look"}


def warning(cable: Object, context: EvalContext) -> str:
    """Return a message if a cable's substitute is out of date, judging by the present frame."""
    if not (copy := substitutes.of(cable)) or FINGERPRINTS not in copy:
        return ""
    scene, note = context.scene, substitutes.note_of(copy)
    cause = on_any_frame(cable, copy, context)
    if not cause and note.frames:
        number = scene.frame_current - note.frames[0]
        if not scene.frame_subframe and 0 <= number < len(stored := stored_fingerprints(copy)):
            try:
                cause = fingerprints.cause(
                    stored[number], fingerprints.FingerprintReader(context).of(cable)
                )
            except CatenaryError:
                return ""  # The cable has a message of its own.
        # No handler can play the other frames, but keys are what most often changes on those.
        cause = cause or "keys have changed" * (keys_of(cable, context) != note.keys)
    name, remedy = _REMEDIES[settings_of(cable).substitute_kind]
    return cause and f"The {name} is out of date: {cause}. {remedy}"


def name_of(cable: Object) -> str:
    """Return what messages call a cable's substitute: "bake" or "standalone copy"."""
    return _REMEDIES[settings_of(cable).substitute_kind][0]


def _in_plain_words(trait: str) -> str:
    """Return a trait's name for a message, with a setting's label in place of its data path."""
    path = re.search(rf"\b{SETTINGS}\.(\w+)\[\d+\]$", trait)
    if path and (setting := registry.settings().get(path[1])):
        return trait[: path.start()] + setting.options["name"]
    return _PLAIN_WORDS.get(trait, trait)


def on_any_frame(cable: Object, copy: Object, context: EvalContext) -> str:
    """Return what has outdated a substitute whatever the frame, or an empty string."""
    keys = getattr(copy.data, "shape_keys", None)
    is_bake = bool(substitutes.of(cable, "BAKE"))
    if not stack.ours(copy) or (is_bake and not (keys and versions.all_curves(keys))):
        return "its modifiers or its keys were removed"
    if is_bake and cable.type != copy.type:
        return "the cable was converted"
    if substitutes.note_of(copy).first_frame not in (None, context.first_frame):
        return "the scene's first frame has changed"
    if changed := substitutes.changed_on_cable(cable, copy):
        words = dict.fromkeys(map(_in_plain_words, changed))
        return f"the cable has changed ({', '.join(list(words)[:3])})"
    if is_bake:
        return ""
    try:
        is_changed = fingerprints.cause(copy[FINGERPRINTS]["sums"], of_standalone(cable, context))
    except CatenaryError:
        return ""
    if is_changed:
        return "its settings, or a model that it wears, have changed"
    return "" if _has_same_holders(cable, copy) else "it hangs from another object"


def stored_fingerprints(bake: Object) -> Floats:
    """Return a bake's stored fingerprints, with a row for each frame."""
    return np.reshape(bake[FINGERPRINTS]["sums"], (-1, 3 * len(fingerprints.CAUSES)))


def of_standalone(cable: Object, context: EvalContext) -> Floats:
    """Return the fingerprint of what a standalone copy takes from its cable only once."""
    models = (0, 0, 0) if context.is_animated(cable) else fingerprints.of_models(cable, context)
    return np.array((fingerprints.unkeyed(cable), models))


def keys_of(cable: Object, context: EvalContext) -> str:
    """Return a digest of the keys on all that a cable depends on."""
    objects = {obj for obj, _ in context.upstream_of(cable, True)}
    owners = [*objects, *filter(None, (getattr(obj.data, "shape_keys", None) for obj in objects))]
    curves = (curve for owner in owners for curve in versions.all_curves(owner))
    return traits.digest(sorted(traits.of_curve(each) for each in curves if not each.driver))


def _has_same_holders(cable: Object, copy: Object) -> bool:
    """Return whether a standalone copy hangs from the same objects as its cable."""
    inputs = {name: v for m in copy.modifiers for name, (_, v) in groups.inputs_of(m).items()}
    for number, anchor in enumerate(settings_of(cable).anchors):
        held = inputs.get(anchored.input_names(number).holder)
        if isinstance(held, Object) and HOLDER in held and anchor.kind != "OBJECT":
            held = held.parent
        if anchor.kind != "POINT" and held != anchor.object:
            return False
    return True
