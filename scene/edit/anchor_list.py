"""The `Anchor` that scripts pass, its stored form, and edits to a cable's lists of entries."""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from numbers import Integral

import numpy as np
from bpy.types import Object

from ...settings import EntryList, View
from ...solver import CatenaryError
from ...styles.versions import action_curves
from ..data.anchor_settings import AnchorSettings, exactly
from ..data.cables import is_cable, require_cable, stored_settings, suppress_updates
from . import checks


@dataclass(frozen=True)
class Anchor:
    """Where a cable is held: a world point, or a position on an object.

    On an object it is the origin, unless one of `bone`, `vertex`, `place` and `pole` is given.
    `offset` shifts it from there.
    """

    object: Object | Sequence[float]
    _: KW_ONLY
    bone: str | None = None
    head_tail: float = 0.0
    """The position along the bone, from 0 at its head to 1 at its tail."""
    vertex: int | None = None
    place: float | None = None
    """The position along another cable, from 0 at its start to 1 at its end."""
    branch: str | None = None
    """How it leaves that other cable: "NONE", "TO_END" or "TO_START".

    With None, a thin cord that branches off another becomes a Y lead.
    """
    pole: int | None = None
    """The number of a pole on a cable that has a guide. The offset is from that pole's foot."""
    offset: Sequence[float] = (0.0, 0.0, 0.0)
    direction: Sequence[float] | None = None
    """The direction in which the cable leaves the anchor, in the space of the offset."""
    normal: Sequence[float] | None = None
    """The normal of the surface that the anchor is on, in the space of the offset."""
    slides: bool = False
    """Whether the cable runs through the anchor, as over a pulley."""


def entry_for(anchor: object) -> Mapping[str, object]:
    """Check an object, an `Anchor` or a point, and return the properties that store it."""
    if isinstance(anchor, Object):
        return {"object": anchor.original} | ({"kind": "CABLE"} if is_cable(anchor) else {})
    if not isinstance(anchor, Anchor):
        try:
            return {"kind": "POINT", **exactly(checks.checked_point("point", anchor))}
        except CatenaryError:
            raise CatenaryError(
                f"an anchor must be an object, an Anchor or three finite numbers, not {anchor!r}"
            ) from None
    entry = _position_entry(anchor)
    for name, given in (("direction", anchor.direction), ("normal", anchor.normal)):
        if given is not None:
            if not (size := math.hypot(*(way := checks.checked_point(name, given)))):
                raise CatenaryError(f"{name} must not be zero. Give None for none")
            entry[name] = [part / size for part in way]
    if anchor.branch is not None:
        if anchor.place is None:
            raise CatenaryError("branch is for an Anchor with a place on a cable")
        choices = AnchorSettings.branch.choices
        entry["branch"] = checks.checked_choice("branch", anchor.branch, choices)
    if not isinstance(anchor.slides, bool | np.bool_):
        raise CatenaryError(f"slides must be True or False, not {anchor.slides!r}")
    return entry | ({"slides": True} if anchor.slides else {})


def _position_entry(anchor: Anchor) -> dict[str, object]:
    """Validate an `Anchor`'s position, and return the properties that store it."""
    offset = checks.checked_point("offset", anchor.offset)
    kinds = sum(
        each is not None for each in (anchor.bone, anchor.vertex, anchor.place, anchor.pole)
    )
    if not isinstance(anchor.object, Object):
        if not kinds:
            with suppress(CatenaryError):
                point = np.add(checks.checked_point("point", anchor.object), offset)
                return {"kind": "POINT", **exactly(point)}
        raise CatenaryError(f"an Anchor needs an object, or a point alone, not {anchor.object!r}")
    entry: dict[str, object] = {"object": anchor.object.original, "offset": offset}
    if kinds > 1:
        raise CatenaryError("an Anchor takes one of bone, vertex, pole and place, not both")
    if anchor.place is not None:
        require_cable(anchor.object)
        checks.check_share("place", anchor.place)
        entry.update(kind="CABLE", place=anchor.place)
    if anchor.bone is not None:
        checks.check_share("head_tail", anchor.head_tail)
        entry.update(kind="BONE", bone_name=str(anchor.bone), head_tail=anchor.head_tail)
    for name, index in (("vertex", anchor.vertex), ("pole", anchor.pole)):
        if index is not None:
            if not (isinstance(index, Integral) and 0 <= int(index) < 2**31):
                raise CatenaryError(f"{name} must be an index, not {index!r}")
            entry |= {"kind": name.upper(), name: index}
    return entry


def as_given(entry: AnchorSettings) -> Anchor | Sequence[float]:
    """Return the anchor that an entry stores, as a script would give it. See `entry_for`."""
    direction, normal = (way if any(way) else None for way in (entry.direction, entry.normal))
    if entry.kind == "POINT" or entry.object is None:
        point, is_bare = entry.exact_point(), not (direction or normal)
        return point if is_bare else Anchor(point, direction=direction, normal=normal)
    return Anchor(
        entry.object,
        bone=entry.bone if entry.kind == "BONE" else None,
        head_tail=entry.head_tail,
        vertex=entry.vertex if entry.kind == "VERTEX" else None,
        place=entry.place if entry.kind == "CABLE" else None,
        pole=entry.pole if entry.kind == "POLE" else None,
        offset=entry.offset,
        direction=direction,
        normal=normal,
    )


def append(entries: EntryList[View], values: Sequence[Mapping[str, object]]) -> None:
    """Append entries to one of a cable's lists, without rebuilding the cable."""
    with suppress_updates():
        for each in values:
            entries.add(each)


def move(cable: Object, list_name: str, index: int, to: int) -> None:
    """Move an entry of a list, with its keys and drivers."""
    entries = getattr(stored_settings(cable), list_name)
    order = list(range(len(entries)))
    order.insert(to, order.pop(index))
    entries.move(index, to)
    _renumber_animation(cable, list_name, order)


def remove(cable: Object, list_name: str, index: int) -> None:
    """Remove an entry of a list, with its keys and drivers."""
    entries = getattr(stored_settings(cable), list_name)
    order = [old for old in range(len(entries)) if old != index]
    try:
        entries.remove(index)
    except TypeError:  # A library override can lose only the entries that it added.
        raise CatenaryError("That entry is the library's. Remove it in its own file") from None
    _renumber_animation(cable, list_name, order)


def _renumber_animation(cable: Object, list_name: str, order: list[int]) -> None:
    """Repoint the F-curves and drivers of a list's entries after the list has changed.

    `order` holds the old index of each entry that is left. An action that other objects use is
    copied first.
    """
    animation, path = cable.animation_data, re.compile(rf"catenary\.{list_name}\[(\d+)\](.*)")
    if animation is None:
        return
    action = animation.action
    is_shared = action and action.users > 1 + action.use_fake_user
    if action and is_shared and any(path.match(curve.data_path) for curve in action_curves(cable)):
        animation.action = action.copy()
    for curves in (action_curves(cable), animation.drivers):
        for curve in list(curves):
            found = path.match(curve.data_path)
            if found and (old := int(found[1])) in order:
                curve.data_path = f"catenary.{list_name}[{order.index(old)}]{found[2]}"
            elif found:
                curves.remove(curve)
