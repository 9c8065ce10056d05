"""Keeps a cable on the one that it hangs from, as that gains or loses spans, or has kinks."""

from contextlib import suppress

import numpy as np

from ...solver import CatenaryError
from ..appearance import stack, sync
from ..data.anchor_settings import AnchorSettings
from ..data.cable_settings import CableSettings, settings_of
from ..data.cables import is_readable, locked_reason, span_at
from ..data.context import EvalContext
from ..sources import leads, on_cable, source_of
from ..sources.usable import usable

# The places along a span that are tried, in the search for the one nearest to an anchor.
SEARCH_STEPS = 200


def keep(settings: CableSettings, context: EvalContext) -> None:
    """Keep a cable's anchors on other cables in place, as those gain or lose spans.

    Each anchor's position is noted. If its holder's number of spans has changed, it goes to the
    nearest place on the same wire.
    """
    for anchor in settings.anchors:
        if anchor.kind == "CABLE" and is_readable(anchor.object):
            with suppress(CatenaryError):  # The rebuild says why.
                _keep_cable_anchor(anchor, context)
    straighten_holders(settings, context)


def straighten_holders(settings: CableSettings, context: EvalContext) -> None:
    """Update the kinks of the cables that this one branches from, to clear its sleeve."""
    for holder in filter(None, (anchor.object for anchor in leads.sleeved(settings))):
        is_ours = is_readable(holder) and not locked_reason(holder)
        if is_ours and stack.Place.KINKS in stack.ours(holder):
            with suppress(CatenaryError):  # Its own rebuild says why.
                sync.sync_inputs(holder, context)


def _keep_cable_anchor(anchor: AnchorSettings, context: EvalContext) -> None:
    holder = usable(anchor.cable, anchor.object, "anchor", context, is_shape=True)
    line = settings_of(holder)
    if not (line.live and not holder.library and (wires := source_of(line).wires())):
        return
    solved = on_cable.solved_spans(holder, context)
    count = len(solved) // line.lines
    if anchor.held_spans not in (0, count):
        wire = span_at(anchor.place, anchor.held_spans)[0] % wires
        spans = np.arange(wire, count, wires) if count % wires == 0 else np.arange(count)
        middles = solved.at(0.5)[spans * line.lines]
        spans = spans[np.argsort(np.linalg.norm(middles - anchor.held_at, axis=1))[:3]]
        shares = (np.arange(SEARCH_STEPS) + 0.5) / SEARCH_STEPS
        points = np.array([solved[int(span) * line.lines].at(shares) for span in spans])
        row, step = divmod(
            int(np.linalg.norm(points - anchor.held_at, axis=2).argmin()), SEARCH_STEPS
        )
        anchor.place = float(spans[row] + shares[step]) / count
    anchor.assign(
        {"held_spans": count, "held_at": on_cable.position(holder, anchor.place, context)}
    )
