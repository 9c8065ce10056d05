"""Moves a cable's own anchors along when the user moves the cable.

A cable that was made with the tool or at the cursor owns its points, its places on surfaces, and
the empties that were made for it.
"""

from collections.abc import Iterable
from contextlib import suppress

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ...saved_format import AS_MADE, LAID, PLACED
from ...solver import CatenaryError
from ...solver.arrays import Floats
from ...styles.versions import is_place_animated
from .. import geometry
from ..appearance import traits
from ..data import record, runtime
from ..data.anchor_settings import AnchorSettings, exactly
from ..data.cable_settings import settings_of
from ..data.cables import locked_reason, suppress_updates
from ..data.context import EvalContext, transform
from ..sources import places
from . import faults
from .substitutes import users_of


def claim(cable: Object, empties: Iterable[Object] = ()) -> None:
    """Have a new cable own its points, its places on surfaces, and these empties."""
    made = set(empties)
    for anchor in settings_of(cable).anchors:
        anchor.owns_object = anchor.object in made
    _note(cable, EvalContext())


def take_along(cables: Iterable[Object], context: EvalContext) -> bool:
    """Move the own anchors of cables that the user has moved. Return whether an empty moved."""
    owners = (each for each in cables if PLACED in each and not locked_reason(each))
    with suppress_updates():
        moved = [faults.contained([each], context, _follow, each, context) for each in owners]
    return any(moved)


def note_origin(cable: Object) -> None:
    """Record that a cable's origin was moved by an update, so that its anchors stay."""
    if PLACED in cable:
        cable[PLACED].update(
            {"basis": _flat(cable.matrix_basis), "world": _flat(cable.matrix_world)}
        )


def remove_orphans() -> None:
    """Delete the empties of cables that were deleted, unless the user has a use for them."""
    if not (owned := runtime.state.own_empties):
        return
    alive = {obj.session_uid: obj for obj in bpy.data.objects}
    left = {uid for gone in owned.keys() - alive.keys() for uid in owned.pop(gone)}
    remove_unused([alive[uid] for uid in left & alive.keys()])


def remove_unused(empties: list[Object]) -> None:
    """Delete those of some empties that nothing uses, and that are as we left them."""
    if own := list(filter(_is_as_made, empties)):
        bpy.data.batch_remove([empty for empty, users in users_of(own).items() if not users])


def note_as_made(empty: Object) -> None:
    """Store a digest of an empty as it is now, so that any change by the user shows."""
    empty[AS_MADE] = _digest(empty)


def _is_as_made(empty: Object) -> bool:
    return not (empty.library or empty.override_library) and empty.get(AS_MADE) == _digest(empty)


def _digest(empty: Object) -> str:
    homes = sorted(collection.name for collection in empty.users_collection)
    own = empty.name, homes, bool(empty.asset_data or empty.data)
    return traits.digest(own, sorted(traits.digests(empty).items()))


def _follow(cable: Object, context: EvalContext) -> bool:
    """Move a cable's own anchors as it was moved. Return whether an empty moved."""
    if not abs(context.matrix(cable).determinant()) > 1e-12:
        return False  # At a scale of zero, all anchors would merge for good.
    step = _step_of(cable, context) if context.is_edit else None
    has_moved_empty = step is not None and _carry(cable, step, context)
    _note(cable, context)
    return has_moved_empty


def _note(cable: Object, context: EvalContext) -> None:
    """Store the matrices of a cable and its anchors, and remember its own empties."""
    anchors = list(settings_of(cable).anchors)
    now = {"basis": _flat(cable.matrix_basis), "world": _flat(context.matrix(cable))}
    now |= {
        f"anchor_{each.key}": _flat(context.matrix(each.object)) for each in anchors if each.object
    }
    if PLACED not in cable or cable[PLACED].to_dict() != now:
        cable[PLACED] = now
    runtime.state.own_empties.pop(cable.session_uid, None)
    if own := {each.object.session_uid for each in anchors if each.owns_object and each.object}:
        runtime.state.own_empties[cable.session_uid] = own


def _step_of(cable: Object, context: EvalContext) -> Floats | None:
    """Return the matrix of a cable's own move in the world, or None if it has made none.

    A move by its parent or its keys does not count.
    """
    last, matrix, basis = cable[PLACED], context.matrix(cable), cable.matrix_basis
    if _is_at(basis, last["basis"]) or _is_at(matrix, last["world"]) or is_place_animated(cable):
        return None
    if not geometry.is_unmoved(cable, record.read(cable)):
        return None  # Set Origin and Apply move the points the other way.
    world, own = np.array(matrix, np.float64), np.array(basis, np.float64)
    step = own @ np.linalg.inv(np.reshape(last["basis"], (4, 4)))
    return (
        (space := world @ np.linalg.inv(own)) @ step @ np.linalg.inv(space)
        if cable.parent
        else step
    )


def _carry(cable: Object, step: Floats, context: EvalContext) -> bool:
    """Move a cable's own anchors by a matrix. Return whether any of them is an empty.

    An anchor whose object has moved too, as in one selection, is left alone.
    """
    last, empties = cable[PLACED], dict[Object, list[AnchorSettings]]()
    for anchor in settings_of(cable).anchors:
        holder = anchor.object if anchor.kind != "POINT" else None
        if holder and not _is_at(context.matrix(holder), last.get(f"anchor_{anchor.key}")):
            continue
        if holder and anchor.owns_object and anchor.kind == "OBJECT":
            empties.setdefault(holder, []).append(anchor)
        elif anchor.kind == "POINT" or _is_on_surface(anchor):
            with suppress(CatenaryError):  # The rebuild says what is missing.
                _carry_entry(anchor, step, context)
    if LAID in cable:
        points = transform(step, np.array(cable[LAID]["points"]).reshape(-1, 3))
        cable[LAID] = {"points": points.reshape(-1)}
    for empty, anchors in empties.items():
        _carry_empty(empty, anchors, Matrix((step @ np.array(context.matrix(empty))).tolist()))
    return bool(empties)


def _is_on_surface(anchor: AnchorSettings) -> bool:
    return anchor.kind != "CABLE" and any((*anchor.offset, *anchor.normal))


def _carry_entry(anchor: AnchorSettings, step: Floats, context: EvalContext) -> None:
    """Move an anchor that is a point or a place on a surface, and turn its directions."""
    place, axes = places.position(anchor.cable, anchor, context), places.axes(anchor, context)
    inward, moved = np.linalg.pinv(axes), transform(step, place)
    offset = anchor.offset + inward @ (moved - place)
    anchor.assign(exactly(moved) if anchor.kind == "POINT" else {"offset": offset.tolist()})
    places.turn_directions(anchor, inward @ step[:3, :3] @ axes)


def _carry_empty(empty: Object, anchors: list[AnchorSettings], matrix: Matrix) -> None:
    """Move an empty. If anything else uses it, leave it and give the anchors a copy."""
    if empty.library or empty.constraints or is_place_animated(empty):
        return
    others = users_of([empty])[empty] - {anchors[0].cable} if empty.users > 1 + len(anchors) else ()
    was_as_made = _is_as_made(empty)
    if others:
        homes, empty = anchors[0].cable.users_collection, empty.copy()
        for home in homes:
            home.objects.link(empty)
        for anchor in anchors:
            anchor.object = empty
    empty.matrix_world = matrix
    if was_as_made:
        note_as_made(empty)


def _flat(matrix: Matrix) -> list[float]:
    return [part for row in matrix for part in row]


def _is_at(matrix: Matrix, stored: Iterable[float] | None) -> bool:
    """Return whether a matrix equals a stored one within float32 rounding, or none is stored."""
    return stored is None or np.allclose(_flat(matrix), list(stored), rtol=3e-7, atol=3e-7)
