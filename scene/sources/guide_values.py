"""What a guide's attributes say of its poles and spans."""

import numpy as np

from ...solver import CatenaryError
from ...solver.arrays import Floats, Indices
from .guide_lines import GuideLines
from .span_set import SpanSet


def kinds(lines: GuideLines, name: str, count: int) -> Indices:
    """Return which of so many poles stands at each point. With no attribute, that is empty."""
    if not (name and len(lines.edges)):
        return np.empty(0, np.intp)
    if (values := lines.values[name].of_points) is None:
        raise CatenaryError(f'The attribute "{name}" picks poles, so it must be on the points')
    if (is_bad := ~((values > -0.5) & (values < count - 0.5))).any():
        raise CatenaryError(
            f'"{name}" is {values[is_bad][0]:g} at point {is_bad.argmax()}, but the collection\'s '
            f"poles are numbered 0 to {count - 1}"
        )
    return values.round().astype(np.intp)


def with_values(
    spans: SpanSet, lines: GuideLines, edges: Indices, slack: str, radius: str, own_radius: float
) -> SpanSet:
    """Give spans the length factors and the radii of their edges, from the attributes so named."""
    if slack:
        spans = spans._replace(factors=_amounts(lines, slack, edges))
    if radius:
        spans = spans._replace(radius_scale=_amounts(lines, radius, edges) / (own_radius or 1))
    return spans


def lengths(lines: GuideLines, edges: Indices, is_level: bool) -> Floats:
    """Return the lengths of some edges, along their arcs if they have any."""
    axes = slice(2 if is_level else 3)
    if not lines.arcs:
        return np.linalg.norm(np.diff(lines.points[lines.edges[edges]], axis=1)[:, 0, axes], axis=1)
    steps = (np.diff(lines.arcs[edge][:, axes], axis=0) for edge in edges)
    return np.array([np.linalg.norm(each, axis=1).sum() for each in steps])


def _amounts(lines: GuideLines, name: str, edges: Indices) -> Floats:
    values = lines.values[name].of_edges[edges]
    if (is_bad := ~((values >= 0) & (values <= 1e6))).any():
        raise CatenaryError(
            f'"{name}" is {values[is_bad][0]:g} on edge {edges[is_bad.argmax()]}. It must be '
            "from 0 to a million"
        )
    return values
