"""Saving and loading a draped cable's layouts, as custom properties of its mesh or curve.

A layout is the user's data. The rest that is shown is derived from it, and is saved only so that it
need not be solved again.
"""

import json
from typing import Any

import numpy as np
from bpy.types import Object

from ....saved_format import LAYOUTS, RESTS
from ....solver.arrays import Floats
from ....solver.general.layouts import Contacts, DrapeLayout, LayoutInputs, Support
from ....solver.general.resting import Rest
from ....solver.general.strands import StrandLine
from ....solver.starts.span import StrandPose
from ...data.cables import data_of

# Layouts for other seeds that a cable keeps, so that going back to one brings it back.
MAX_SPARE_LAYOUTS = 3
# The fields of a `DrapeLayout` that are stored as they are.
_PLAIN = "key", "setup", "is_shaped", "is_landing", "is_disturbed"


def read(cable: Object, slot: str) -> tuple[DrapeLayout | None, DrapeLayout | None]:
    """Return a cable's layout for one seed, and the rest that was last derived from it."""
    stored, shown = data_of(cable).get(LAYOUTS, {}).get(slot), data_of(cable).get(RESTS, {})
    layout = _loaded(stored) if stored else None
    is_own = layout and shown.get("slot") == slot and "derived" in shown
    return layout, _loaded(shown["derived"]) if is_own else layout


def write(cable: Object, slot: str, layout: DrapeLayout, shown: DrapeLayout) -> None:
    """Save a layout under a slot, and the rest that is shown. Drop the oldest spare layouts."""
    data = data_of(cable)
    if LAYOUTS not in data:
        data[LAYOUTS] = {}
    stored = data[LAYOUTS]
    others = [name for name in stored.keys() if name != slot]  # noqa: SIM118
    others.sort(key=lambda name: (stored[name]["is_shaped"], stored[name]["number"]))
    number = 1 + max((stored[name]["number"] for name in others), default=0)
    for name in others[:-MAX_SPARE_LAYOUTS]:
        del stored[name]
    stored[slot] = _dumped(layout) | {"number": number}
    supports = {s.name for each in (layout, shown) if each.contacts for s in each.contacts.supports}
    kept = {"slot": slot, "supports": json.dumps(sorted(supports))}
    if touches := sorted({*layout.touches, *shown.touches}):
        kept |= {"touches": touches}
    data[RESTS] = kept if shown is layout else kept | {"derived": _dumped(shown)}


def forget(cable: Object) -> None:
    """Delete all of a cable's layouts, and its saved rest."""
    for name in (LAYOUTS, RESTS):
        data_of(cable).pop(name, None)


def snapshot(cable: Object) -> dict[str, object]:
    """Return a copy of a cable's layouts and saved rest, for `restore`."""
    data = data_of(cable)
    return {name: data[name].to_dict() for name in (LAYOUTS, RESTS) if name in data}


def restore(cable: Object, stored: dict[str, object]) -> None:
    """Replace a cable's layouts and saved rest with a `snapshot`."""
    forget(cable)
    data_of(cable).id_properties_ensure().update(stored)


def supports_of(cable: Object) -> list[str]:
    """Return the names of the objects that a cable rests on."""
    return json.loads(data_of(cable).get(RESTS, {}).get("supports", "[]"))


def is_shaped(cable: Object) -> bool:
    """Return whether the user has shaped the layout in use, and not merely dropped the cable."""
    shown = data_of(cable).get(RESTS, {})
    layout = data_of(cable).get(LAYOUTS, {}).get(shown.get("slot", ""), {})
    return bool(layout.get("is_shaped"))


def read_old(cable: Object) -> tuple[Rest, bool] | None:
    """Return the one rest that a cable had up to format 5, and whether it had been dragged."""
    if "heads" not in (stored := data_of(cable).get(RESTS, {})):
        return None
    if "names" in stored:
        heads = np.array(stored["heads"]).reshape(-1, 14)
        lies = map(_lie, heads, np.array(stored["nodes"]).reshape(len(heads), -1, 5))
        rest = Rest(list(lies), np.array(stored.get("places", ())), stored["held_back"])
        return rest, bool(stored["was_dragged"])
    # Up to format 4, lines had even segments and ran to the anchors.
    heads, lies = np.array(stored["heads"]).reshape(-1, 8), []
    for head, own in zip(heads, np.array(stored["nodes"]).reshape(len(heads), -1, 10), strict=True):
        points, shares = own[:, :3].copy(), np.full(len(own) - 1, 1 / (len(own) - 1))
        line = StrandLine(points, shares, own[:-1, 9].copy())
        lies.append(StrandPose(line, points[[0, -1]], points[[0, -1]], head.item(6)))
    return Rest(lies, np.empty(0), 0), bool(heads[:, 7].any())


def _dumped(layout: DrapeLayout) -> dict[str, object]:
    """Return a layout as a dictionary that Blender can store."""
    lies, places, held_back = layout.rest
    nodes = [
        np.column_stack(
            (line.points, *(np.append(each, 0) for each in (*line[1:3], line.wound_radii())))
        )
        for line, *_ in lies
    ]
    arrays = layout.asked._asdict() | {
        "heads": [(*lie.exits.flat, *lie.anchors.flat, lie.route, lie.fed) for lie in lies],
        "counts": list(map(len, nodes)),
        "nodes": np.concatenate(nodes),
        "places": places,
        "touches": layout.touches,
    }
    found: dict[str, object] = {name: getattr(layout, name) for name in _PLAIN}
    if contacts := layout.contacts:
        arrays["contacts"] = np.column_stack(contacts[:3])
        found["supports"] = json.dumps(contacts.supports, default=np.ndarray.tolist)
    found |= {"names": " ".join(layout.names), "held_back": held_back}
    return found | {name: _flat(np.asarray(each)) for name, each in arrays.items()}


def _loaded(stored: Any) -> DrapeLayout:
    """Return the layout that `_dumped` stored."""
    nodes = np.split(_shaped(stored["nodes"]), _shaped(stored["counts"]).astype(int).cumsum()[:-1])
    lies, contacts = list(map(_lie, _shaped(stored["heads"]), nodes)), None
    if "contacts" in stored:
        columns = _shaped(stored["contacts"])
        supports = [
            Support(name, shape, np.array(matrix), np.array(middle), *flags)
            for name, shape, matrix, middle, *flags in json.loads(stored["supports"])
        ]
        contacts = Contacts(columns[:, 0], columns[:, 1:4], columns[:, 4].astype(np.intp), supports)
    return DrapeLayout(
        rest=Rest(lies, _shaped(stored["places"]), stored["held_back"]),
        names=tuple(stored["names"].split()),
        asked=LayoutInputs._make(_shaped(stored[name]) for name in LayoutInputs._fields),
        contacts=contacts,
        touches=tuple(_shaped(stored["touches"]).astype(int).tolist()),
        **{name: stored[name] for name in _PLAIN},
    )


def _lie(head: Floats, nodes: Floats) -> StrandPose:
    """Return one strand from its row of "heads" and its rows of "nodes"."""
    line = StrandLine(nodes[:, :3].copy(), *nodes[:-1, 3:].T.copy())
    return StrandPose(line, head[:6].reshape(2, 3), head[6:12].reshape(2, 3), *head[12:].tolist())


def _flat(array: np.ndarray) -> Floats:
    """Flatten an array, with its shape in front, since Blender stores flat arrays only."""
    return np.concatenate(((array.ndim, *array.shape), array.reshape(-1)), dtype=float)


def _shaped(stored: Any) -> Floats:
    """Return the array that `_flat` flattened."""
    flat = np.array(stored)
    first = 1 + int(flat[0])
    return flat[first:].reshape(flat[1:first].astype(int))
