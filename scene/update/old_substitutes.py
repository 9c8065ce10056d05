"""Migrates the bakes and standalone copies of formats 1 to 3, at which no cable pointed."""

from collections.abc import Iterable
from typing import Any

import bpy
from bpy.types import Object

from ...saved_format import NOTE, OLD_NOTE, OLD_TOKENS, POINTED_AT
from ..appearance import stack, traits
from ..data.cable_settings import settings_of
from ..data.cables import is_cable, is_readable
from . import substitutes

# The prefixes of the only traits of an old copy that are known to be ours.
_OURS = ("look ", 'keys on modifiers["Catenary', "order ", "parts", "data settings", "attributes")


def migrate(objects: Iterable[Object | None]) -> None:
    """Join each old cable to its substitute. One whose substitute is gone renders again."""
    if not (cables := [obj for obj in objects if is_readable(obj) and _may_have_one(obj)]):
        return
    candidates: dict[str, list[Object]] = {}
    for obj in bpy.data.objects:
        if not (obj.library or is_cable(obj)) and NOTE not in obj:
            note = obj.get(OLD_NOTE, {})
            tokens = (
                note.get("token"),
                obj.get(OLD_TOKENS["STANDALONE"]),
                *note.get("names", ())[:1],
            )
            for token in filter(None, tokens):
                candidates.setdefault(token, []).append(obj)
    taken = set[Object]()
    for cable in sorted(cables, key=lambda cable: cable.session_uid):
        kind = next((kind for kind, token in OLD_TOKENS.items() if token in cable), "")
        token = cable[OLD_TOKENS[kind]] if kind else cable.name * bool(cable.override_library)
        found = (each for each in candidates.get(token, ()) if each not in taken)
        copy = _original(found, cable) or (None if kind else _named_after(cable))
        for name in OLD_TOKENS.values():
            cable.pop(name, None)
        if copy or kind:
            substitutes.own_hiding(cable)
        if copy:
            taken.add(copy)
            substitutes.join(cable, copy, kind or "BAKE", _note(cable, copy))
        elif kind:
            substitutes.release(cable)


def _may_have_one(cable: Object) -> bool:
    """Return whether a cable may have a substitute of an old format.

    Formats 1 and 2 had no tokens, and a library override kept none.
    """
    settings = settings_of(cable)
    is_old = settings.format_version < POINTED_AT or bool(cable.override_library)
    is_marked = any(token in cable for token in OLD_TOKENS.values())
    return not (cable.library or settings.substitute_kind) and (
        is_marked or (is_old and cable.hide_render)
    )


def _original(copies: Iterable[Object], cable: Object) -> Object | None:
    """Return the one of some copies that is most likely the cable's own, if any may be.

    A duplicate has another name, and one that serves as a prop has been moved.
    """

    def doubts(copy: Object) -> tuple[bool, bool]:
        names = copy.get(OLD_NOTE, {}).get("names", [copy.name])
        return copy.name not in names, copy.matrix_basis != cable.matrix_basis

    return min((copy for copy in copies if not all(doubts(copy))), key=doubts, default=None)


def _named_after(cable: Object) -> Object | None:
    """Return the object with the name of a cable's bake, if it looks like one."""
    obj: Any = bpy.data.objects.get((cable.name + substitutes.BAKE_SUFFIX, None))
    keys: Any = obj and getattr(obj.data, "shape_keys", None)
    is_like_one = keys and not keys.use_relative and stack.ours(obj) and NOTE not in obj
    return obj if is_like_one and keys.key_blocks[0].name.startswith("Frame ") else None


def _note(cable: Object, copy: Object) -> substitutes.Note:
    """Return a note for an old substitute.

    It has no digest of its shape, so it is never deleted as untouched.
    """
    made = {name: each for name, each in traits.digests(cable).items() if not _is_ours(name)}
    made |= {name: each for name, each in traits.digests(copy).items() if _is_ours(name)}
    old = copy[OLD_NOTE].to_dict() if OLD_NOTE in copy else {}
    kept = {name: old[name] for name in ("frames", "inertia") if name in old}
    return substitutes.Note(made=made, worn=substitutes.worn_by(cable), **kept)


def _is_ours(name: str) -> bool:
    return name.startswith(_OURS)
