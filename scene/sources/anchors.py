"""Spans between the anchors in a list."""

from typing import TYPE_CHECKING

import numpy as np
from bpy.types import Object

from .. import limits
from ..cables import settings_of
from ..links import Link
from ..world import World
from . import places, routes
from .layout import Layout

if TYPE_CHECKING:
    from ..properties import CableSettings


def layout(cable: Object, animated: "CableSettings", world: World) -> Layout:
    settings = settings_of(cable)
    anchors = settings.anchors
    limits.check_anchors(len(anchors))
    # A script that adds to the list does not refresh the evaluated copy.
    keyed = animated.anchors if len(animated.anchors) == len(anchors) else anchors
    both = zip(anchors, keyed, strict=True)
    points = [places.position(cable, anchor, twin, world) for anchor, twin in both]
    starts, ends = routes.pairs(settings.route, len(points))

    def identities() -> tuple[np.ndarray, np.ndarray]:
        keys = np.array([anchor.key for anchor in anchors], np.uint64)
        return keys[starts], keys[ends]

    spans = np.array([points[index] for index in starts + ends])
    return Layout(spans[: len(starts)], spans[len(starts) :], identities)


def dependencies(cable: Object) -> list[Link]:
    anchors = settings_of(cable).anchors
    return [places.link(anchor) for anchor in anchors if anchor.object and anchor.kind != "POINT"]
