"""Lays a cable along a curve or a list of points, and discards a draped cable's layout."""

from collections.abc import Mapping

import numpy as np
from bpy.types import Object
from numpy.typing import ArrayLike

from ...saved_format import LAID
from ...solver import CatenaryError
from ...solver.arrays import Floats, as_floats
from ...solver.lines import evenly, length_of, norm, unit
from ..data import library_overrides, limits, record
from ..data.cable_settings import CableSettings, settings_of
from ..data.cables import require_editable, suppress_updates
from ..data.modes import INPUTS
from ..data.stiffness import FINER, USUAL_SEGMENTS
from ..models import Model, features
from ..models.general import broad_phase, saved
from ..sources import choose, curve_path, rig_scale
from ..sources.anchors import Anchors
from ..update import callbacks, repair, solutions
from ..update.contexts import with_context
from . import anchor_list
from .create import new_cable

# The most points in a path, all of which are saved in the file.
MAX_POINTS = 100_000
# In radians. By default, 95% of a laid cable's segments turn by less, so that it looks smooth.
MAX_TURN = 0.4
# In radii: how far a segment may be from the path. With more, a coil's turns slip off each other.
MAX_DEVIATION = 0.15
# The most segments that a laid cable gets by default, since each makes settling slower.
MAX_DEFAULT_SEGMENTS = 400


def along_curve(curve: Object, name: str, output: str, given: Mapping[str, object]) -> Object:
    """Make a cable that follows a curve object."""
    curve = curve.original or curve
    paths = with_context(lambda context: curve_path.lines_of(curve, context))

    def set_source(settings: CableSettings) -> None:
        choose(settings, curve_path.CurvePath).path = curve

    return new_cable(name, output, _with_defaults(paths, given), set_source)


def along_points(
    path: ArrayLike,
    name: str,
    output: str,
    given: Mapping[str, object],
    anchors: tuple[object, ...] = (),
) -> Object:
    """Make a cable along world points, held by two `anchors` or else at the first and the last."""
    points = as_floats("path", path)
    if points.ndim != 2 or points.shape[1] != 3 or not 2 <= len(points) <= MAX_POINTS:
        raise CatenaryError(
            f"path must be a curve object or 2 to {MAX_POINTS:,} points, not {points.shape}"
        )
    if not np.abs(points).max() < 1e12:
        raise CatenaryError("A point of the path is not a number, or is impossibly far away")
    if not length_of(points):
        raise CatenaryError("The path has no length. Give two points that differ")
    entries = [anchor_list.entry_for(each) for each in anchors or points[[0, -1]].tolist()]

    def set_source(settings: CableSettings) -> None:
        anchor_list.append(choose(settings, Anchors).anchors, entries)
        settings.cable[LAID] = {"points": points.reshape(-1).copy()}

    return new_cable(name, output, _with_defaults([points], given), set_source)


def drop_again(cable: Object) -> None:
    """Discard a cable's layout, so that it settles anew.

    A cable that was laid along points loses those too, and keeps its present length.
    """
    require_editable(cable)
    settings = settings_of(cable).view(Model)
    if not (settings.collides() or features.solver_of(settings) == "general"):
        raise CatenaryError(
            "Collide is off, so the cable has no layout to forget. Turn it on first"
        )
    if not settings.settles():
        raise CatenaryError("Settle is off, so the cable stays on its path. Turn it on first")
    if settings.has_stroke():
        library_overrides.require_local(cable, "The line")
        growth = with_context(lambda context: rig_scale.growth(settings, context))
        with suppress_updates():
            settings.length = record.read(cable).length / settings.lines / growth
            settings.mode = settings.previous_mode = "LENGTH"
        del cable[LAID]
    repair.own_data(cable)
    saved.forget(cable)
    broad_phase.forget_all()  # Excluded obstacles were kept only for the old layout.
    record.amend(cable, digest="")
    solutions.forget(cable)
    callbacks.refresh(cable)


def _with_defaults(paths: list[Floats], given: Mapping[str, object]) -> dict[str, object]:
    """Add a laid cable's defaults to `given`: no slack, enough segments, and Collide on."""
    radius = given.get("radius")
    segments = max(
        _segments_for(path, radius if isinstance(radius, float) else np.inf) for path in paths
    )
    if not given.get("settle", True):  # Segments are cheap then, so it keeps the path's points.
        segments = min(max(segments, max(map(len, paths)) - 1), limits.MAX_SEGMENTS_DRAPED_AS_ONE)
    first: dict[str, object] = {"segments": segments}
    if given.keys().isdisjoint(("mode", *INPUTS)):
        first["length_factor"] = 0
    if "collide_collection" not in given:
        first["collide"] = "SCENE"
    return first | dict(given)


def _segments_for(path: Floats, radius: float) -> int:
    """Return the fewest segments that follow a path within `MAX_TURN` and `MAX_DEVIATION`."""
    for segments in range(FINER * USUAL_SEGMENTS, MAX_DEFAULT_SEGMENTS, USUAL_SEGMENTS):
        turns = norm(np.diff(unit(np.diff(evenly(path, segments), axis=0)), axis=0))
        turn = np.quantile(turns, 0.95)
        if turn <= MAX_TURN and turn * length_of(path) / segments / 8 <= MAX_DEVIATION * radius:
            return segments
    return MAX_DEFAULT_SEGMENTS
