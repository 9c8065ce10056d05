"""Spans between the anchors in a list."""

from typing import TYPE_CHECKING

import numpy as np
from bpy.types import Object

from ..data import limits
from ..data.cables import settings_of
from ..data.context import EvalContext
from ..data.drivers import Link
from . import places, routes
from .span_set import SpanSet

if TYPE_CHECKING:
    from ..data.cable_settings import CableSettings


def layout(cable: Object, settings_eval: "CableSettings", context: EvalContext) -> SpanSet:
    settings = settings_of(cable)
    anchors = settings.anchors
    limits.check_anchors(len(anchors))
    # A script that adds to the list does not refresh the evaluated copy.
    keyed = settings_eval.anchors if len(settings_eval.anchors) == len(anchors) else anchors
    both = zip(anchors, keyed, strict=True)
    points = [places.position(cable, anchor, twin, context) for anchor, twin in both]
    starts, ends = routes.pairs(settings.route, len(points))

    def identities() -> tuple[np.ndarray, np.ndarray]:
        keys = np.array([anchor.key for anchor in anchors], np.uint64)
        return keys[starts], keys[ends]

    spans = np.array([points[index] for index in starts + ends])
    return SpanSet(spans[: len(starts)], spans[len(starts) :], identities)


def dependencies(cable: Object) -> list[Link]:
    anchors = settings_of(cable).anchors
    return [places.link(anchor) for anchor in anchors if anchor.object and anchor.kind != "POINT"]
