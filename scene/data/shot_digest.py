"""A digest of the keys, settings and places that decide a cable's animation.

It is the same on every frame and on every machine, and no object's name is in it.
"""

import hashlib
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from bpy.types import ID, Mesh, Object, PropertyGroup

from ...saved_format import SETTINGS
from ...styles import groups, versions
from . import drivers, mesh_arrays
from .cables import is_cable, stored_settings
from .upstream import Need

_PLACING = "location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale"
_OF_INTERFACE = {"active_anchor", "live", "show_tension", "viewport_detail"}


def of(needs: Iterable[Need]) -> str:
    """Return the digest of some objects."""
    parts = sorted(repr(list(_facts(*need))) for need in needs)
    return hashlib.sha1("".join(parts).encode(), usedforsecurity=False).hexdigest()


def _facts(obj: Object, is_shape: bool) -> Iterator[object]:
    keyed = {(each.data_path, each.array_index) for each in _curves(obj)}
    shaping = (obj.data, getattr(obj.data, "shape_keys", None)) if is_shape else ()
    for owner in filter(None, (obj, *shaping)):
        yield sorted(map(_of_curve, _curves(owner)))
        yield [(s.frame_start, s.frame_end, s.scale, s.repeat, s.mute) for s in _strips(owner)]
    if is_shape:
        yield [each.type for each in obj.modifiers if not groups.recipe_name(each)]
    if is_cable(obj):
        yield list(_settings(stored_settings(obj), SETTINGS, keyed))
        yield _unkeyed(obj.scale, "scale", keyed)  # Its place follows its anchors.
        return
    yield [_unkeyed(getattr(obj, name), name, keyed) for name in _PLACING]
    yield [(each.type, each.mute) for each in obj.constraints]
    if is_shape and isinstance(obj.data, Mesh) and not obj.data.is_editmode:
        yield mesh_arrays.checksum(mesh_arrays.positions(obj.data))


def _settings(stored: Any, path: str, keyed: set[tuple[str, int]]) -> Iterator[object]:
    """Only what was set counts, so a setting that a later version adds changes nothing."""
    for field in stored.bl_rna.properties:
        name = field.identifier
        is_shown = field.is_runtime and field.name not in ("", name) and not field.is_readonly
        if field.type == "COLLECTION":
            for number, entry in enumerate(getattr(stored, name)):
                yield list(_settings(entry, f"{path}.{name}[{number}]", keyed))
        elif is_shown and name in stored and name not in _OF_INTERFACE | {"format_version"}:
            value = getattr(stored, name)
            is_block = isinstance(value, ID | PropertyGroup)
            yield name, is_block or _unkeyed(value, f"{path}.{name}", keyed)


def _unkeyed(value: Any, path: str, keyed: set[tuple[str, int]]) -> object:
    parts = [value] if isinstance(value, str | int | float | None) else value
    return [part for index, part in enumerate(parts) if (path, index) not in keyed]


def _strips(owner: Any) -> list[Any]:
    tracks = owner.animation_data.nla_tracks if owner.animation_data else ()
    return [strip for track in tracks if not track.mute for strip in track.strips]


def _curves(owner: Any) -> list[Any]:
    """A bake mutes the keys on visibility."""
    if not owner.animation_data:
        return []
    found = [*versions.action_curves(owner), *owner.animation_data.drivers]
    found += (curve for strip in _strips(owner) for curve in versions.curves_played_by(strip))
    return [each for each in found if not (drivers.is_ours(each) or each.data_path[:5] == "hide_")]


def _of_curve(curve: Any) -> str:
    keys = curve.keyframe_points
    numbers = np.empty((3, 2 * len(keys)), np.float32)
    for row, name in zip(numbers, ("co", "handle_left", "handle_right"), strict=True):
        keys.foreach_get(name, row)
    kinds = np.empty(len(keys), np.intc)
    keys.foreach_get("interpolation", kinds)
    options = curve.mute, curve.extrapolation, [each.type for each in curve.modifiers]
    formula = curve.driver and curve.driver.expression
    return repr((curve.array_index, mesh_arrays.checksum(numbers, kinds), options, formula))
