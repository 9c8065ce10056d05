"""The cables that collide, in the order in which they lie on each other."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Object

from ...saved_format import RECORD
from ...solver.arrays import Floats
from ...solver.drape.patch import NO_TUBES, Tubes
from ..data import record
from ..data.cables import data_of, is_readable, stored_settings
from ..data.caches import Cache
from ..data.context import EvalContext, transform
from . import OUTPUTS

# By session id, the name that finds each again. 0 says that the file was searched.
_known = Cache[int, tuple[str, str | None]]()
_held = Cache[int, "dict[Object, Place] | None"]()


class Place(NamedTuple):
    """Where a cable is in the pile, and the box round it as it was last written."""

    order: int
    low: tuple[float, ...]
    high: tuple[float, ...]

    def meets(self, low: tuple[float, ...], high: tuple[float, ...]) -> bool:
        """Whether its box overlaps another."""
        return all(map(float.__le__, (*self.low, *low), (*high, *self.high)))


def collides(obj: Object | None) -> bool:
    """Whether anything is a cable with Collide on."""
    return is_readable(obj) and stored_settings(obj).collide != "NONE"


def cables() -> list[Object]:
    """List the file's cables that collide."""
    known = {uid: name for uid, name in _known.copy().items() if uid}
    found = [bpy.data.objects.get(name) for name in known.values()]
    if 0 not in _known or [obj and obj.session_uid for obj in found] != list(known):
        forget()
        _known[0] = "", None
        found = list(filter(collides, bpy.data.objects))
        for cable in found:
            note(cable)
    return [obj for obj in found if obj and collides(obj)]


def note(cable: Object) -> None:
    """Remember a cable that collides."""
    _known[cable.session_uid] = cable.name, cable.library.filepath if cable.library else None


def forget() -> None:
    """Have the file searched again."""
    _known.clear()


def order_of(cable: Object) -> int:
    """Return a cable's number in the pile."""
    return stored_settings(cable).pile_order


def take_place(cable: Object) -> None:
    """Put a cable on top, if it has no place yet or is a copy of one that has."""
    is_new, own = cable.session_uid not in _known, order_of(cable)
    if is_new or not own:
        others = [each for each in cables() if each != cable]
        twins = (each for each in others if order_of(each) == own and not each.library)
        if not own or any(twin.session_uid < cable.session_uid for twin in twins):
            stored_settings(cable).pile_order = max(map(order_of, others), default=0) + 1
    note(cable)


def place_of(cable: Object) -> Place:
    """Return a cable's place. One that has not settled has an empty box."""
    box = data_of(cable).get(RECORD, {}).get("figures", {}).get("box")
    box = tuple(box or (np.inf,) * 3 + (-np.inf,) * 3)
    return Place(order_of(cable), box[:3], box[3:])


def shown(context: EvalContext) -> dict[Object, Place]:
    """Return the visible ones."""
    if (places := _held.get(id(context))) is None:
        layer = context.depsgraph and context.depsgraph.view_layer
        places = {each: place_of(each) for each in cables() if each.visible_get(view_layer=layer)}
        if id(context) in _held:
            _held[id(context)] = places
    return places


@contextmanager
def read_once(context: EvalContext) -> Iterator[None]:
    """Have `shown` return one dictionary meanwhile, which the caller keeps up to date."""
    _held[id(context)] = None
    try:
        yield
    finally:
        _held.pop(id(context), None)


def beneath(cable: Object, low: Floats, high: Floats, context: EvalContext) -> Tubes:
    """Return the earlier cables that reach into a box, as they are drawn."""
    own, places = order_of(cable), shown(context)
    box = tuple(low.tolist()), tuple(high.tolist())
    met = (other for other, place in places.items() if place.order < own and place.meets(*box))
    others = sorted((c for c in met if not context.is_made_from(c, cable)), key=places.__getitem__)
    return NO_TUBES.joined(*(tubes_of(other, context) for other in others))


def tubes_of(cable: Object, context: EvalContext) -> Tubes:
    """Return a cable's pieces, as it is drawn."""
    last, output = record.read(cable), OUTPUTS[cable.type]
    if cable.mode == "EDIT" or output.size(cable.data) != tuple(last.size):
        return NO_TUBES
    points = output.read(cable.data)[: last.lines * last.points]
    lines = transform(context.matrix(cable), points).reshape(last.lines, -1, 3)
    radii = np.repeat(last.figures["radii"], last.points - 1)
    return Tubes(lines[:, :-1].reshape(-1, 3), lines[:, 1:].reshape(-1, 3), radii)
