"""Builds each of our node groups once in a test run, and appends it from a file from then on.

Blender updates the whole tree for each node and link, so a large group takes a second to build.
"""

import hashlib
import os

import bpy
from catenary.saved_format import GIVEN_NAME, GROUP, GROUP_VERSION
from catenary.styles import groups


def storing(build, folder):
    """Wrap the function that builds a group. Several processes may share the folder."""

    def build_or_append(recipe):
        key = repr((recipe.name, recipe.version, recipe.build.__module__))
        path = folder / f"{hashlib.sha1(key.encode()).hexdigest()}.blend"
        marked = [each for each in bpy.data.node_groups if GROUP in each]
        if not all(map(_is_whole, marked)):
            return build(recipe)  # What is done about users' copies is never skipped.
        if path.exists():
            return _appended(path, recipe, marked)
        group = build(recipe)
        bpy.data.libraries.write(str(own := path.with_suffix(f".{os.getpid()}")), {group})
        own.replace(path)
        return group

    return build_or_append


def _appended(path, recipe, marked):
    libraries, present = set(bpy.data.libraries), {_mark(each): each for each in marked}
    with bpy.data.libraries.load(str(path)) as (stored, wanted):
        wanted.node_groups = stored.node_groups
    loaded = wanted.node_groups
    bpy.data.batch_remove(set(bpy.data.libraries) - libraries)
    for each in loaded:
        if (mark := _mark(each)) not in present:
            present[mark] = each.copy()  # A copy is not marked as appended.
            each.name = "Appended"
            present[mark].name = each[GIVEN_NAME]
            present[mark][GIVEN_NAME] = present[mark].name
    for each in loaded:
        each.user_remap(present[_mark(each)])
    bpy.data.batch_remove(loaded)
    return present[recipe.name, recipe.version]


def _mark(group):
    return group[GROUP], group[GROUP_VERSION]


def _is_whole(group):
    """Whether it is ours, as it was built. A test that edits nodes asks for `real_groups`."""
    return groups.is_shared(group) and not (group.library or groups.is_damaged(group))
