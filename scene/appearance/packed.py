"""The group, the inputs and the size of a packed bundle."""

import numpy as np

from ...solver.arrays import Floats
from ...styles import bundle, smooth, style_of
from ...styles.groups import Recipe
from ...styles.hung import Hung
from ...styles.kit import tie
from ...styles.style import Budget, Inputs, is_generated
from ..data.cable_settings import CableSettings
from ..geometry.parts import Parts
from ..sources.packing import Packing


def recipe(packing: Packing | None) -> Recipe | None:
    """Return the group that packs the strands, if they are packed."""
    return bundle.recipe(len(packing.strands)) if packing else None


def inputs(settings: CableSettings, packing: Packing | None, parts: Parts) -> Inputs:
    """Return that group's inputs, and those by which the other groups know of it."""
    if not packing:
        has_fittings = settings.view(Hung).is_used()
        outer = style_of(settings).half_width(parts) if has_fittings else settings.radius
        return {"Packed": 1, "Outer Radius": outer}
    own = parts.usable(settings.tie_piece)
    return {
        "Packed": len(packing.strands),
        "Outer Radius": packing.outer_radius(),
        "Strand Radius": packing.strand_radius,
        **{bundle.strand_input(n): tuple(row) for n, row in enumerate(packing.strands.tolist())},
        "Twist": packing.twist,
        "Loosen": packing.loosen,
        "Tie Spacing": _tie_spacing(settings),
        "Own Tie": bool(own),
        "Tie Piece": own,
        "Tie as Object": not is_generated(own),
        "Tie Material": settings.tie_material,
    }


def points(
    settings: CableSettings, packing: Packing, lengths: Floats, own: Floats, lies: bool
) -> Floats:
    """Count the points of one strand, in spans of these lengths and of so many points."""
    return smooth.refined_count(
        bundle.points(lengths, own, packing.twist, _tie_spacing(settings)), own, lies
    )


def budget(settings: CableSettings, lengths: Floats, runs: int, parts: Parts) -> Budget:
    """Count the ties. Each run has one between any two of its stretches."""
    if not settings.is_tied_up():
        return Budget()
    if not settings.tie_spacing:
        return Budget(hung=np.inf)
    count = float(bundle.stretches(lengths, settings.tie_spacing).sum()) - runs
    each = parts.triangles(own) if (own := parts.usable(settings.tie_piece)) else tie.TRIANGLES
    return Budget(hung=count, triangles=count * each)


def _tie_spacing(settings: CableSettings) -> float:
    return settings.tie_spacing * settings.ties
