"""The point attributes that tell a look about its sockets and the surfaces near its line.

Geometry Nodes cannot see either. The attributes are no input of any solver.
"""

import math
from collections.abc import Mapping

import numpy as np

from ...saved_format import NORMAL, SURFACES
from ...solver import frames
from ...solver.arrays import Flags, Floats
from ...solver.collision.obstacles import Obstacles
from ...solver.collision.proximity import planes_near
from ...styles import style_of
from ...styles.hung import Hung
from ...styles.kinks import Kinks
from ..data import mesh_arrays, table
from ..data.cable_settings import CableSettings
from ..data.context import EvalContext
from ..geometry.parts import ScenePartReader
from ..sources import leads
from .description import Reach
from .general.path import PathProblem
from .problem import Drawing, Problem
from .rod import RunningProblem

# In radii of the cable: the largest built-in hung part that is sized by the radius.
PART_RADII = 15
# In metres: the largest built-in hung part of a fixed size.
PART_METRES = 0.3
# In radii: within this gap a flat cross-section begins to turn towards a surface.
TURNING = 1.5


def reach_of(settings: CableSettings, lift: float, context: EvalContext) -> Reach | None:
    """Return how far a look reaches from its line, or None if it does not adapt to surfaces."""
    style, hung, size = style_of(settings), settings.view(Hung), 0.0
    if settings.cable.type != "MESH":
        return None
    scale = max(map(abs, context.matrix(settings.cable).to_scale()[:]))
    if hung.hung != "NONE":
        size = _hung_size(hung, ScenePartReader(settings, context), context)
    kinks, lying = settings.view(Kinks).reach(), None if settings.is_packed() else style.lying()
    has_ends = any(hung.end_parts() + hung.own_pieces())
    if not (
        lying or has_ends or hung.hung != "NONE" or any(map(settings.is_ever_on, ("kinks", "curl")))
    ):
        return None
    width = max(lift, scale * settings.radius, 1e-9)
    aside = (1 + TURNING) * width + scale * kinks
    ends = leads.longest_end_piece(settings, context) if has_ends else 0
    return Reach(aside + scale * max(size, ends), aside + scale * size / 2, width, lying)


def _hung_size(hung: Hung, parts: ScenePartReader, context: EvalContext) -> float:
    """Return an upper bound on the size of one hung object."""
    models = {"OBJECT": hung.hung_object, "COLLECTION": hung.hung_collection}
    size = max(PART_RADII * hung.radius, PART_METRES * parts.metre)
    if hung.hung in models:
        context.require_evaluation()
        size = parts.size(models[hung.hung])
    return size * hung.hung_scale * (1 + hung.hung_scale_jitter)


def key_of(problem: Problem) -> str:
    """Return what the attributes depend on besides the line, or "" if none is needed."""
    reach, tops = problem.given.look_reach, problem.given.spans.tops
    if reach is None and tops is None:
        return ""
    near = problem.near.digest if reach and isinstance(problem, PathProblem) else ""
    return f"{reach} {near} {tops is not None and mesh_arrays.checksum(tops)}"


def add(
    problem: Problem, drawing: Drawing, is_held: Flags | None = None, last: Drawing | None = None
) -> Drawing:
    """Return a drawing with the `LOOK_ATTRIBUTES` that its look needs.

    `is_held` has a flag for both ends of each strand. The twist continues from the `last` drawing.
    """
    reach, tops, lines = problem.given.look_reach, problem.given.spans.tops, drawing.lines[0]
    if reach is None and tops is None:
        return drawing
    up, found, contact = table.up_of(problem.given.gravity), dict[str, Floats](), None
    if reach:
        found = _surfaces(problem, lines, reach, up)
        contact = reach.lying and _contact(found, reach)
    details = drawing.details
    if contact or tops is not None:
        following, given = np.full(len(lines), -1), problem.given
        is_joined = given.bending_length or given.spans.following is not None
        if is_joined and isinstance(problem, RunningProblem) and not problem.is_network:
            following = problem.following()
        tops = np.zeros((len(lines), 2, 3)) if tops is None else tops.repeat(problem.lines, axis=0)
        tops[problem.free_ends(), 1] = 0
        tops *= 1 if is_held is None else is_held[..., None]
        twists = last.details.get("twists") if last else None
        found[NORMAL], twists = frames.normals_along(lines, following, up, tops, contact, twists)
        details = {**details, "twists": twists}
    return drawing._replace(attributes={**drawing.attributes, **found}, details=details)


def _surfaces(problem: Problem, lines: Floats, reach: Reach, up: Floats) -> dict[str, Floats]:
    """Return the attributes of the planes near each point: their normals and their gaps."""
    obstacles = problem.near.obstacles if isinstance(problem, PathProblem) else Obstacles(())
    floor, found = problem.given.around.floor, {}
    planes = planes_near(lines, up, reach.drop, reach.aside, floor, obstacles)
    for (name, gap_name), normals, gaps in zip(SURFACES.items(), *planes, strict=True):
        found[name] = normals.reshape(lines.shape)
        found[gap_name] = (gaps.reshape(lines.shape[:2]) - problem.radii[:, None]).clip(0)
    return found


def _contact(surfaces: Mapping[str, Floats], reach: Reach) -> frames.SurfaceContact:
    """Pick the surface that a flat section lies on: the nearest, or in a corner the ground."""
    assert reach.lying
    gaps = np.array([surfaces[name] for name in SURFACES.values()]) / reach.width
    nearest = (gaps + np.reshape((0, 0.1, 0.1), (3, 1, 1))).argmin(axis=0)
    normals = np.choose(nearest[..., None], [surfaces[name] for name in SURFACES])
    weights = (1 - gaps.min(axis=0) / TURNING).clip(0)
    lean, period = reach.lying
    return frames.SurfaceContact(normals, weights, lean, period, reach.width * (period == math.pi))
