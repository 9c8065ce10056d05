"""The cables that collide: the order in which they were dropped, and which of them touch.

A pile is a set of cables that touch, and so settle together.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from bpy.types import Object

from ...saved_format import RECORD, RESTS
from ...solver.arrays import Floats
from ...solver.collision.patch import NO_TUBES, Tubes
from ..data import record
from ..data.cables import data_of, is_readable, locked_reason, stored_settings
from ..data.context import EvalContext, transform
from ..data.runtime import PileEntry, Roster
from . import OUTPUTS


def collides(obj: Object | None) -> bool:
    """Return whether an object is a cable with Collide on."""
    return is_readable(obj) and stored_settings(obj).collide != "NONE"


roster = Roster(collides)


def order_of(cable: Object) -> int:
    """Return a cable's number in the order of dropping. A later cable lies on an earlier one."""
    return stored_settings(cable).pile_order


def put_on_top(cable: Object) -> None:
    """Put a cable last in the order, if it has no number yet or is a copy of one that has."""
    is_new, own = cable not in roster, order_of(cable)
    if is_new or not own:
        others = [each for each in roster.cables() if each != cable]
        twins = (each for each in others if order_of(each) == own and not each.library)
        if not own or any(twin.session_uid < cable.session_uid for twin in twins):
            stored_settings(cable).pile_order = max(map(order_of, others), default=0) + 1
    roster.note(cable)


def entry_of(cable: Object) -> PileEntry:
    """Return a cable's entry in the pile. One that has not settled has an empty box."""
    box = data_of(cable).get(RECORD, {}).get("figures", {}).get("box")
    box = tuple(box or (np.inf,) * 3 + (-np.inf,) * 3)
    return PileEntry(
        order_of(cable), box[:3], box[3:], tuple(data_of(cable).get(RESTS, {}).get("touches", ()))
    )


def shown(context: EvalContext) -> dict[Object, PileEntry]:
    """Return the view layer's colliding cables, hidden or not, and any others that these touch."""
    if (places := context.pile_entries) is None:
        layer = context.depsgraph and context.depsgraph.view_layer
        every = {each: entry_of(each) for each in roster.cables()}
        own = {c for c in every if c.visible_get(view_layer=layer) or c.hide_get(view_layer=layer)}
        touched = {order for cable in own for order in every[cable].touches}
        places = {
            cable: place
            for cable, place in every.items()
            if cable in own or (place.order in touched and context.scene in cable.users_scene)
        }
        if context.keeps_pile_entries:
            context.pile_entries = places
    return places


@contextmanager
def read_once(context: EvalContext) -> Iterator[None]:
    """Have `shown` return one dictionary inside the block, which the caller keeps up to date."""
    context.keeps_pile_entries, context.pile_entries = True, None
    try:
        yield
    finally:
        context.keeps_pile_entries, context.pile_entries = False, None


def piles(context: EvalContext) -> dict[Object, list[Object]]:
    """Return the pile of each cable that touches others, with the earliest cable first."""
    places = shown(context)
    by_order = {place.order: cable for cable, place in places.items()}
    pairs = [
        (c, by_order[n]) for c, place in places.items() for n in place.touches if n in by_order
    ]
    found = {c: [c] for c in {c for pair in pairs for c in pair} if gives_way(c, context)}
    for first, second in pairs:
        if first in found and second in found and found[first] is not found[second]:
            joined = sorted(found[first] + found[second], key=places.__getitem__)
            found |= dict.fromkeys(joined, joined)
    return found


def rank_of(cable: Object, known: dict[Object, list[Object]]) -> int:
    """Return the key by which a cable's turn to settle comes: the earliest order in its pile."""
    return order_of(known.get(cable, [cable])[0])


def beneath(
    members: list[Object], low: Floats, high: Floats, context: EvalContext
) -> dict[int, Tubes]:
    """Return, by order, the tubes of the cables in a box that lie there before `members` settle."""
    box, known = (tuple(low.tolist()), tuple(high.tolist())), piles(context)
    first, last = rank_of(members[0], known), order_of(members[-1])
    return {
        place.order: tubes_of(other, context)
        for other, place in sorted(shown(context).items(), key=lambda item: item[1])
        if place.order < last or other in known
        if other not in members and place.meets(*box)
        if rank_of(other, known) <= first or (place.order < last and _is_fixed(other))
        if not any(context.is_made_from(other, each) for each in members)
    }


def _is_fixed(cable: Object) -> bool:
    """Return whether a cable is paused, locked or has never settled, so nothing can move it."""
    return not (stored_settings(cable).live and RESTS in data_of(cable)) or bool(
        locked_reason(cable)
    )


def gives_way(cable: Object, context: EvalContext) -> bool:
    """Return whether other cables can push a cable.

    One that hangs from a colliding cable needs that one's rest first, so it cannot be in its pile.
    """
    needs = context.upstream_of(cable, is_shape=True)
    hangs = any(is_shape and obj != cable and collides(obj) for obj, is_shape in needs)
    return not (hangs or _is_fixed(cable))


def tubes_of(cable: Object, context: EvalContext) -> Tubes:
    """Return a cable's segments as they are drawn, as tubes to collide with."""
    last, output = record.read(cable), OUTPUTS[cable.type]
    if cable.mode == "EDIT" or output.size(cable.data) != tuple(last.size):
        return NO_TUBES
    points = output.read(cable.data)[: last.lines * last.points]
    lines = transform(context.matrix(cable), points).reshape(last.lines, -1, 3)
    radii = np.repeat(last.figures["radii"], last.points - 1)
    return Tubes(lines[:, :-1].reshape(-1, 3), lines[:, 1:].reshape(-1, 3), radii)
