"""The poles that come with the extension. Each is an ordinary mesh, with empties as its docks."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import bpy
from bpy.types import Collection, Object

from ....saved_format import KIT_POLE
from ...data.context import EvalContext
from . import pylon, wooden_pole
from .shapes import Model


class KitPole(NamedTuple):
    label: str
    description: str
    model: Callable[[], Model]
    starts_with: Mapping[str, float]
    """The settings that suit a line on it, with lengths in metres."""


POLES = {
    "WOODEN": KitPole(
        "Wooden Pole",
        "A street's pole, 9 m high, for three wires and a telephone line",
        wooden_pole.model,
        {"max_span": 30, "length_factor": 0.002, "radius": 0.012},
    ),
    "PYLON": KitPole(
        "Pylon",
        "A steel lattice, 38 m high, for six conductors and an earth wire",
        pylon.model,
        {"max_span": 250, "length_factor": 0.002, "radius": 0.04},
    ),
}


def existing(kind: str) -> Object | None:
    """Return the scene's own pole of a kind, which all lines share, as they do a material."""
    objects = EvalContext().scene.objects
    return next((each for each in objects if each.get(KIT_POLE) == kind), None)


def add(kind: str, collection: Collection, is_hidden: bool = False) -> list[Object]:
    """Make a pole, and return it with its docks. A hidden one is for lines to share."""
    model, label, metre = POLES[kind].model(), POLES[kind].label, 1 / EvalContext().metres_per_unit
    made = [pole := bpy.data.objects.new(label, model.mesh(label, metre))]
    for name, place in model.docks.items():
        made.append(dock := bpy.data.objects.new(name, None))
        dock.parent, dock.location = pole, [part * metre for part in place]
        dock.empty_display_size = 0.25 * metre
    for obj in made:
        collection.objects.link(obj)
    if is_hidden:
        pole[KIT_POLE], layer = kind, bpy.context.view_layer
        for obj in made:
            obj.hide_render = True
            if layer and obj.visible_get():  # If it were disabled, no click could hit its copies.
                obj.hide_set(True)
    return made
