"""Spans from one anchor in a list to the next."""

from typing import TYPE_CHECKING

import numpy as np
from bpy.types import Object

from ...solver import CatenaryError
from ...solver.arrays import Floats
from ..cables import settings_of
from ..links import Link
from ..world import World
from . import places
from .layout import Layout

if TYPE_CHECKING:
    from ..properties import CableSettings


def layout(cable: Object, animated: "CableSettings", world: World) -> Layout:
    points = positions(cable, animated, world)
    return Layout(points[:-1], points[1:])


def dependencies(cable: Object) -> list[Link]:
    anchors = settings_of(cable).anchors
    return [places.link(anchor) for anchor in anchors if anchor.object and anchor.kind != "POINT"]


def positions(cable: Object, animated: "CableSettings", world: World) -> Floats:
    anchors = settings_of(cable).anchors
    if len(anchors) < 2:
        raise CatenaryError("A cable needs two anchors or more")
    # A script that adds to the list does not refresh the evaluated copy.
    keyed = animated.anchors if len(animated.anchors) == len(anchors) else anchors
    pairs = zip(anchors, keyed, strict=True)
    return np.array([places.position(cable, anchor, twin, world) for anchor, twin in pairs])
