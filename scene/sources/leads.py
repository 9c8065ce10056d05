"""Leads: the stretches at an anchor that an end piece, or a Y lead's sleeve, holds straight."""

import math
from typing import NamedTuple

import numpy as np
from bpy.types import Object

from ...solver import CatenaryError
from ...solver.arrays import Floats
from ...solver.lines import TIE_BREAKER, unit
from ...styles.hung import Hung
from ...styles.kit import fittings
from ..data.anchor_settings import AnchorSettings
from ..data.cable_settings import CableSettings, settings_of
from ..data.cables import is_cable
from ..data.collision import Collision
from ..data.context import EvalContext
from ..data.stiffness import Stiffness
from ..geometry.parts import ScenePartReader
from . import on_cable, packing, routes
from .span_set import SpanSet

# The step for a finite-difference tangent, as a share of the cable. Rounding shows in a shorter.
TANGENT_STEP = 1e-3


class Sleeve(NamedTuple):
    """The sleeve in which a Y lead branches off its main cable."""

    along: Floats
    """The direction of the main cable, in the world."""
    radius: float
    """The radius of the thicker cable, in the world."""


def are_needed(settings: CableSettings, route: str) -> bool:
    """Return whether a cable has leads: it is a Y lead, or has an end piece in a socket.

    On a limp cable only a connector counts. A hook or an insulator turns with its cable.
    """
    if settings.cable.type != "MESH":
        return False
    hung = settings.view(Hung)
    if any(branches(settings, route)):
        return True
    parts, own = hung.end_parts(), hung.own_pieces()
    if not any(parts + own):
        return False
    stiffness = settings.view(Stiffness)
    if settings.view(Collision).collides() and any(part and part.is_connector for part in parts):
        return True  # Even with no socket, or it would turn a corner where it comes to lie.
    is_stiff, anchors = stiffness.is_stiff(), list(settings.anchors)
    return any(
        any(anchors[at].direction)
        or (is_outer and stiffness.use_normals and any(anchors[at].normal))
        for end, part in enumerate(parts)
        if (part and part.is_connector) or (is_stiff and (part or own[end]))
        for at in routes.pairs(route, len(anchors))[end] * (len(anchors) > 1)
        if hung.has_piece(end, is_outer := _is_outer(route, len(anchors), at))
    )


def branches(settings: CableSettings, route: str) -> tuple[bool, bool]:
    """Return whether a cable starts in a sleeve, and whether it ends in one."""
    first, last = settings.view(Hung).sleeves()
    count = len(settings.anchors) if first or last else 0
    is_paired = route != "PAIRS" or count % 2 == 0
    return (
        first and _is_outer(route, count, 0),
        last and is_paired and _is_outer(route, count, count - 1),
    )


def sleeves_on(cable: Object) -> list[float]:
    """List the places at which Y leads branch off a cable."""
    others = (each for each in on_cable.cables_using([cable]) if each.users)
    return sorted(
        a.place for each in others for a in sleeved(settings_of(each)) if a.object == cable
    )


def sleeved(settings: CableSettings) -> list[AnchorSettings]:
    """List those of a cable's first and last anchors that have a sleeve."""
    return [settings.anchors[-end] for end in (0, 1) if settings.view(Hung).sleeves()[end]]


def with_leads(
    spans: SpanSet, settings: CableSettings, route: str, context: EvalContext
) -> SpanSet:
    """Return the spans with the lengths of their leads, and the directions out of sleeves."""
    assert spans.directions is not None
    hung, anchors, directions = settings.view(Hung), list(settings.anchors), spans.directions.copy()
    scale = context.matrix(settings.cable).median_scale
    leads = np.zeros(directions.shape[:2])
    for end, held in enumerate(routes.pairs(route, len(anchors))):
        has_lead = [
            hung.has_piece(end, _is_outer(route, len(anchors), at)) and not anchors[at].slides
            for at in held
        ]
        leads[:, end] = _piece_length(end, settings, context) * scale * np.array(has_lead)
    for end in np.flatnonzero(branches(settings, route)).tolist():
        along, radius = sleeve_at(anchors[-end], settings, context)
        # It parts from the main cable on the side of its other end.
        aside = unit(spans.ends[-end] - spans.starts[-end]) * (1 - 2 * end) + 1e-3 * TIE_BREAKER
        aside = unit(aside - along * (aside @ along))
        directions[-end, end] = (
            math.cos(fittings.SLEEVE_ANGLE) * along + math.sin(fittings.SLEEVE_ANGLE) * aside
        )
        leads[-end, end] = fittings.SLEEVE_BACK * radius
    if not np.isfinite(leads).all():
        raise CatenaryError(
            "The radius or the size of the end pieces is not a number. Type it in again"
        )
    leads *= directions.any(axis=2)
    return spans._replace(directions=directions, leads=leads, is_movable=False)


def longest_end_piece(settings: CableSettings, context: EvalContext) -> float:
    """Return the length of a cable's longer end piece, in the cable's space."""
    return max(_piece_length(end, settings, context) for end in (0, 1))


def _piece_length(end: int, settings: CableSettings, context: EvalContext) -> float:
    """Return how far the end piece at the start (0) or the end (1) reaches into the span."""
    hung, parts = settings.view(Hung), ScenePartReader(settings, context)
    if not (part := hung.end_parts()[end]):
        return reach_of(hung.own_pieces()[end], parts) * hung.end_scale
    radius = settings.radius if part.fits_wire else packing.half_width(settings, parts)
    return part.back.in_units(radius, parts.metre) * hung.end_scale


def sleeve_at(anchor: AnchorSettings, settings: CableSettings, context: EvalContext) -> Sleeve:
    """Measure the sleeve at an anchor on another cable."""
    holder = anchor.object
    assert holder and is_cable(holder)
    radius = max(
        packing.half_width(each, ScenePartReader(each, context))
        * context.matrix(each.cable).median_scale
        for each in (settings, context.settings(holder))
    )

    def chord(steps: tuple[float, float], size: float) -> tuple[Floats, float]:
        places = np.clip(anchor.place + np.multiply(steps, size), 0, 1).tolist()
        start, end = (on_cable.position(holder, place, context) for place in places)
        return end - start, abs(places[1] - places[0])

    # The main cable bends, so the sleeve lies along its chord from end to end.
    way, share = chord((-1, 1), TANGENT_STEP)
    size = radius * share / max(math.hypot(*way), 1e-300)
    size = max(size, TANGENT_STEP / 100) * (-1 if anchor.branch == "TO_START" else 1)
    return Sleeve(unit(chord((-fittings.SLEEVE_TAIL, fittings.SLEEVE_BACK), size)[0]), radius)


def reach_of(piece: Object | None, parts: ScenePartReader) -> float:
    """Return how far a user's end piece reaches into the span."""
    return max(float(parts.box(piece)[1, 0]), 0.0)


def _is_outer(route: str, count: int, index: int) -> bool:
    """Return whether just one span ends at the anchor with this index."""
    is_hub = route == "STAR" and index == 0 and count > 2
    return not (is_hub or routes.is_inner(route, count, index))
