"""Divides a line into segments that are shorter where it bends."""

import numpy as np

from .. import lines
from ..arrays import Floats
from ..general.strands import StrandLine
from ..lines import norm, unit
from .span import Span

# The longest segment, in mean segments. A straight part may yet be dragged round something.
LONGEST = 2
# The fraction by which a segment may be longer than its neighbour.
GROWTH = 0.5
# Rounds in which the sizes are scaled to give the count of segments.
ROUNDS = 4


def graded(points: Floats, span: Span) -> StrandLine:
    """Divide a line into the span's number of segments, with a node at each weight.

    A chord's error is its length squared times the curvature, so that product is kept even.
    """
    ways = points[1:] - points[:-1]
    is_long = (steps := norm(ways)) > 1e-9 * span.length
    ways, steps = ways[is_long], steps[is_long]
    along, scale = np.append(0, steps.cumsum()), steps.sum() / span.length
    if not scale:
        return StrandLine(
            lines.evenly(points, span.segments),
            np.full(span.segments, 1 / span.segments),
            np.zeros(span.segments),
        )
    tangents = unit(ways)
    held = np.where(span.tangents.any(axis=1, keepdims=True), span.tangents, tangents[[0, -1]])
    turns = norm(np.diff(np.vstack((held[0], tangents, held[1])), axis=0))
    finest, longest = scale * span.finest, scale * LONGEST * span.step
    spacing = np.maximum(np.convolve(steps, (0.5, 0.5)), finest)
    roots = np.sqrt(spacing / (turns + 1e-9))
    # Long pieces get points between their ends, for the sizes to grow over.
    places = np.union1d(along, np.linspace(0, along[-1], 2 * span.segments))
    roots, corners = np.full(len(places), np.inf), roots
    roots[np.searchsorted(places, along)] = corners

    factor, slope = span.step / np.sqrt(span.length), GROWTH * places
    counts = places
    for _ in range(ROUNDS):
        sizes = (factor * roots).clip(finest, longest)
        rising = np.minimum.accumulate(sizes - slope) + slope
        sizes = np.minimum(rising, np.minimum.accumulate((sizes + slope)[::-1])[::-1] - slope)
        counts = np.append(0, (2 * np.diff(places) / (sizes[1:] + sizes[:-1])).cumsum())
        factor *= (counts[-1] / span.segments) ** 1.5
    cuts = np.interp(np.linspace(0, counts[-1], span.segments + 1), counts, places)
    if len(inner := np.unique([each * along[-1] for each in span.weights])):
        nodes = np.rint(np.interp(inner, cuts, np.arange(len(cuts)))).astype(int)
        is_between = (nodes > 0) & (nodes < span.segments)
        cuts[nodes[is_between]] = inner[is_between]
    found = lines.through_corners(points, cuts, span.clearance / 2)
    # Rest lengths follow the nodes that moved into corners, so that the start has no strain.
    shares = norm(np.diff(found, axis=0)).clip(np.diff(cuts) / 2, None)
    return StrandLine(found, shares / shares.sum(), np.zeros(span.segments))
