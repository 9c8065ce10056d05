"""Appending a cable brings its groups and materials along. Those that the file has are merged."""

from typing import Any

import bpy

from . import fingerprints, groups, materials


def merge() -> None:
    _merge(bpy.data.node_groups, groups.MARK)
    _merge(bpy.data.materials, materials.MARK)


def _merge(things: Any, mark: str) -> None:
    ours = [thing for thing in things if mark in thing and not thing.library]
    first: dict[str, Any] = {}
    for thing in sorted(ours, key=lambda thing: len(thing.name)):
        # A copy that the user has renamed or changed is theirs.
        original = first.setdefault(thing.name.rstrip("0123456789").removesuffix("."), thing)
        if original != thing and fingerprints.of(original) == fingerprints.of(thing):
            thing.user_remap(original)
            things.remove(thing)
