"""Links a cable to its substitute: the bake or standalone copy that renders in its place.

The cable points at it. Nothing else is proof, since a duplicate has every mark of its original.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import bpy
from bpy.types import Collection, Object, Scene

from ...saved_format import NOTE, SETTINGS, STAND_IN
from ...styles import groups, span_materials, versions
from ..appearance import stack, traits
from ..appearance.traits import Digests
from ..data import runtime, selection
from ..data.cable_settings import settings_of
from ..data.cables import is_readable
from ..data.context import EvalContext

BAKE_SUFFIX = " Baked"
# To hide something for a while is no work that could be lost, and changes no bake.
_VISIBILITY = {"hide_render", "hide_viewport", "hide_select"}


class Note(NamedTuple):
    """How a substitute was made, which is stored on it as JSON."""

    source: Digests = {}
    """The digests of the cable's traits at that time."""
    made: Digests = {}
    """The digests of its own traits, as we left them."""
    worn: Sequence[str] = ()
    """The materials that its slots and its modifiers last agreed on."""
    frames: Sequence[int] = ()
    """A bake's first and last frame."""
    inertia: dict[str, object] = {}
    """The `MotionOverride` of a bake that swings or loops."""
    first_frame: int | None = None
    """The scene's first frame, if the cable followed from earlier frames."""
    shape: str = ""
    """A digest of a bake's shape keys."""
    is_fitted: bool = False
    """Whether the shape keys are in a space of the user's making, and not in the cable's."""
    keys: str = ""
    """A digest of the keys on all that the cable depends on."""


def note_of(copy: Object) -> Note:
    """Return a substitute's note."""
    return parse_note(copy.get(NOTE, "{}"))


def parse_note(text: str) -> Note:
    """Return a note from its stored JSON, leaving out what a later version has added."""
    stored = json.loads(text)
    return Note(**{name: stored[name] for name in Note._fields if name in stored})


def of(cable: Object, kind: str = "") -> Object | None:
    """Return a cable's substitute or None. A `kind` of "BAKE" or "STANDALONE" accepts only that."""
    settings = settings_of(cable)
    is_of_kind = settings.substitute_kind and kind in ("", settings.substitute_kind)
    return settings.substitute if is_of_kind else None


def cable_of(copy: Object) -> Object | None:
    """Return the cable that an object is the substitute of. It goes through the whole file."""
    cables = filter(is_readable, bpy.data.objects if NOTE in copy else ())
    return next((cable for cable in cables if of(cable) == copy), None)


def why_doubled(cable: Object) -> str:
    """Return a refusal if a cable has a standalone copy, which would render beside a new one."""
    copy = of(cable, "STANDALONE")
    text = 'The cable\'s standalone copy "{}" would render too. Delete that first'
    return text.format(copy.name) if copy else ""


def join(cable: Object, copy: Object, kind: str, note: Note) -> None:
    """Make an object a cable's substitute, and hide the cable from renders.

    On a render farm without the extension, the live cable would stand still.
    """
    runtime.state.has_substitutes = True
    settings, shown = settings_of(cable), hide(cable)
    settings.hidden_by_us = " ".join(sorted({*settings.hidden_by_us.split(), *shown}))
    settings.substitute, settings.substitute_kind = copy, kind
    copy[STAND_IN] = True  # It is no more an obstacle than the cable is.
    _write(copy, note._replace(source=traits.digests(cable)))
    match_materials(copy)
    cable.update_tag()  # For the panel.


def hide(obj: Object) -> list[str]:
    """Hide an object from renders, muting any keys on that. Name the switches that it changed."""
    if obj.override_library:
        obj.override_library.is_system_override = False  # Or none of it would be saved.
    shown = [name for name, (_, hides) in _render_switches(obj).items() if not hides]
    _set_hidden(obj, shown, True)
    return shown


def release(cable: Object) -> None:
    """Unlink a cable from its substitute, and have it render as it did before."""
    settings = settings_of(cable)
    show_as_before(cable, cable)
    settings.substitute, settings.hidden_by_us = None, ""
    cable.update_tag()


def own_hiding(cable: Object) -> None:
    """Record every switch that now hides a cable from renders as ours, for `release` to undo."""
    hiding = (name for name, (_, hides) in _render_switches(cable).items() if hides)
    settings_of(cable).hidden_by_us = " ".join(hiding)


def show_as_before(obj: Object, cable: Object) -> None:
    """Undo, on a cable or on a copy of it, just what `join` did to hide the cable."""
    _set_hidden(obj, settings_of(cable).hidden_by_us.split(), False)


def changed_by_user(copy: Object, now: Digests) -> set[str]:
    """Name a substitute's traits that are neither as we gave them, nor as we would `now`.

    A modifier of ours that is gone, as after Blender's own Convert, is no work to keep.
    """
    own = traits.digests(copy)
    names = traits.differing(own, note_of(copy).made) & traits.differing(own, now)
    # A later release may give the cable a leaner group for the same look.
    alike = {name.removesuffix(traits.ANY_GROUP) for name, _ in own.items() & now.items()}
    names = {name for name in names - alike if not name.endswith(traits.ANY_GROUP)}
    return {name for name in names if name in own or not name.startswith("look ")}


def changed_on_cable(cable: Object, copy: Object) -> list[str]:
    """Name the traits that were changed on a cable, and that its substitute lacks."""
    now, theirs = traits.digests(cable), traits.digests(copy)
    names = traits.differing(now, note_of(copy).source) - _VISIBILITY - {"data settings"}
    # A renamed material changes both alike, as another Blender may. The look follows the settings.
    names = {name for name in names if now.get(name) != theirs.get(name) or f" {SETTINGS}." in name}
    names -= {name for name, digest in now.items() if digest in theirs.values()}
    return sorted(name for name in names if not name.startswith(("look ", "show_", "display")))


def is_untouched(copy: Object, cable: Object) -> bool:
    """Return whether a substitute can be deleted without losing any work of the user's."""
    if copy.library or copy.override_library or users_of([copy])[copy] - {cable, copy}:
        return False
    return changed_by_user(copy, traits.digests(cable)) <= _VISIBILITY


def is_writable(bake: Object, cable: Object) -> bool:
    """Return whether a cable can be baked into the same object again."""
    return not (bake.library or bake.override_library) and bake.type == cable.type


def users_of(objects: list[Object]) -> dict[Object, set[object]]:
    """Return what uses each of some objects, apart from collections and scenes."""
    found = bpy.data.user_map(subset=objects)
    return {
        o: {user for user in found[o] if not isinstance(user, Collection | Scene)} for o in objects
    }


def remove(copy: Object) -> None:
    """Delete a substitute, with its data and its keys unless something else uses those."""
    data: Any = copy.data
    actions = actions_of(copy, data, data.shape_keys)
    bpy.data.objects.remove(copy)
    remove_unused([data], actions)
    selection.refresh_layers()


def actions_of(*owners: Any) -> set[Any]:
    """Return the actions that some data-blocks play."""
    return {o.animation_data.action for o in owners if o and o.animation_data} - {None}


def remove_unused(*batches: Iterable[Any]) -> None:
    """Delete those of some data-blocks that nothing uses, batch after batch."""
    for blocks in batches:
        if unused := [block for block in blocks if not block.users]:
            bpy.data.batch_remove(unused)


def follow(
    objects: Sequence[Object | None], is_regrouped: bool, context: EvalContext
) -> list[Object]:
    """Keep substitutes consistent after an edit that has touched, added or deleted objects.

    Return the deleted substitutes that only a cable's pointer kept in the file, for `remove`.
    """
    local = [obj for obj in objects if obj and not obj.library]
    if any(is_readable(obj) and of(obj) for obj in local):
        runtime.state.has_substitutes = True
    for copy in (obj for obj in local if NOTE in obj and not obj.override_library):
        match_materials(copy)
    return list(_release_strays(context)) if runtime.state.has_substitutes and is_regrouped else []


def match_materials(copy: Object) -> None:
    """Make a substitute's material slots and modifier inputs agree, whichever was changed.

    What nodes make shows the material of their input, and knows nothing of the slots.
    """
    note, slots = note_of(copy), copy.material_slots
    worn = dict(enumerate(note.worn))
    for modifier in stack.ours(copy).values():
        for name, (_, material) in groups.inputs_of(modifier).items():
            number: Any = span_materials.slot_of(name)
            if number in range(len(slots)) and material != slots[number].material:
                if worn.get(number) == worn_by(copy)[number]:
                    slots[number].material = material
                groups.set_inputs(modifier, {name: slots[number].material})
    if worn_by(copy) != list(note.worn):
        _write(copy, note._replace(worn=worn_by(copy)))


def worn_by(obj: Object) -> list[str]:
    """Name the material in each slot."""
    return [slot.material.name if slot.material else "" for slot in obj.material_slots]


def _write(copy: Object, note: Note) -> None:
    copy[NOTE] = json.dumps(note._asdict())  # A property's own keys take 63 bytes at most.


def _release_strays(context: EvalContext) -> Iterator[Object]:
    """Release the cables whose substitutes are gone, and duplicates of those with one.

    Yield the deleted substitutes that can be removed from the file.
    """
    cables = (obj for obj in bpy.data.objects if is_readable(obj) and not obj.library)
    taken = set[Object]()
    for cable in sorted(cables, key=lambda cable: cable.session_uid):  # Originals come first.
        copy = of(cable)
        if copy and copy not in taken and not context.is_deleted(copy):
            taken.add(copy)
        elif copy or settings_of(cable).hidden_by_us:
            release(cable)
            if copy in taken:
                settings_of(cable).substitute_kind = ""
            elif copy and not copy.users and is_untouched(copy, cable):
                yield copy


def _render_switches(obj: Any) -> dict[str, tuple[Any, bool]]:
    """Return all that decides whether an object renders: its flag, keys and driver.

    Each has a name, the animation data or strip that plays it, and whether it is set to hide.
    """
    animation = obj.animation_data
    players = (animation, *versions.strips(obj))
    lists = {f"keys{n}": (each, versions.curves_played_by(each)) for n, each in enumerate(players)}
    lists["driver"] = None, animation.drivers if animation else ()
    found: dict[str, tuple[Any, bool]] = {}
    for name, (player, curves) in lists.items():
        if curves and (curve := curves.find("hide_render")):
            found[name] = player, curve.mute
    return found | {"object": (None, obj.hide_render)}


def _set_hidden(obj: Any, names: Sequence[str], is_hidden: bool) -> None:
    """Set or clear the named ones of an object's `_render_switches`."""
    for name, (player, _) in _render_switches(obj).items():
        if name == "object" and name in names:
            obj.hide_render = is_hidden
        elif name in names:
            if player:
                versions.own_played_action(player)
            curves = versions.curves_played_by(player) if player else obj.animation_data.drivers
            curves.find("hide_render").mute = is_hidden
