"""Wrap and Coil, and the layout editing that they share with Grab."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from numbers import Integral, Real

import numpy as np
from bpy.types import Object
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from ...fields import length_text
from ...solver import CatenaryError
from ...solver.arrays import Floats
from ...solver.collision.obstacles import Obstacle
from ...solver.general.layouts import DrapeLayout
from ...solver.general.resting import Rest
from ...solver.lines import evenly, length_of, norm, unit
from ...solver.starts import coiling, winding, wrapping
from ...solver.starts.span import NoRest
from ...solver.starts.winding import Turns, WindingSite
from ..data import limits, mesh_arrays, modes, record, table
from ..data.cable_settings import settings_of
from ..data.cables import is_cable, require_editable, span_at, suppress_updates
from ..data.context import EvalContext
from ..models import Model, features
from ..models.general import saved
from ..models.general.problem import GeneralProblem
from ..sources import source_of
from ..update import callbacks, dependents, pending, repair
from ..update.contexts import evaluated_context
from ..update.rebuild import rebuild
from ..update.solutions import rest_of
from . import anchor_list, checks, list_edits

# The most turns in one command. Their segments must fit `limits.MAX_SEGMENTS_DRAPED_AS_ONE`.
MAX_TURNS = 50
# A coil's default diameter, which is about that of a rope coiled by hand.
COIL_METRES = 0.4
# The segments that a cable gains for each new turn, so that the turn stays round.
SEGMENTS_PER_TURN = 28
# In radii: the least diameter of a coil.
MIN_COIL_DIAMETER = 10
# As a share of its length. A cable that is short by less is not made longer.
NEGLIGIBLE = 0.002
# How much longer than a plain edit a command waits for the cable to settle. An error in that time
# can still roll the command back.
EXTRA_WAIT_SECONDS = 4
# The points sampled on each span, to find where it passes nearest to an object.
PROBES = 200


def wrap(cable: Object, around: object, turns: int, near: Floats | None = None) -> str:
    """Wrap a cable round an object, and return notes on the settings that changed.

    The turns go `near` a world point, or else where the cable passes nearest to the object.
    """
    if not (post := checks.checked_pointer("around", around, Object)):
        raise CatenaryError("Pick an object to wrap the cable round")
    _check_turns(turns)
    with layout_edit(cable) as notes:
        problem = _windable_problem(cable)
        members = [each for each in problem.obstacles.members if each.name == post.name]
        if not members:
            raise CatenaryError(
                f'"{post.name}" is no obstacle to the cable: {_why_no_obstacle(cable, post)}'
            )
        lies = problem.result().rest.lies[:: problem.lines]
        probes = np.concatenate([evenly(lie.line.points, PROBES - 1) for lie in lies])
        sought = probes if near is None else near[None]
        nearest = min(members, key=lambda m: norm(sought - sought.clip(m.low, m.high)).min())
        point, inward, cast = _surface_near(nearest, sought)
        span = int(norm(probes - point).argmin()) // PROBES
        given = point, inward, nearest.matrix[:3, :3].T, cast, turns
        notes += _wind(cable, problem, span, turns, lambda site: wrapping.round_post(site, *given))
    return ". ".join(notes)


def coil(cable: Object, place: float, turns: int, diameter: float) -> str:
    """Coil a cable at `place` (0 to 1), and return notes on the settings that changed."""
    _check_turns(turns)
    checks.check_share("place", place)
    with layout_edit(cable) as notes:
        problem = _windable_problem(cable)
        least = MIN_COIL_DIAMETER * problem.radii.max()
        if not (isinstance(diameter, Real) and least <= float(diameter) < 1e12):
            raise CatenaryError(
                f"diameter must be at least {least:.3g} for this cable, not {diameter!r}"
            )
        span, share = span_at(place, problem.rows // problem.lines)
        given = share, turns, float(diameter), problem.orders[span * problem.lines].span.seed
        notes += _wind(cable, problem, span, turns, lambda site: coiling.coil(site, *given))
    return ". ".join(notes)


def usual_diameter(cable: Object) -> float:
    """Return the default diameter of a coil, which is greater for a thick cable."""
    return max(
        COIL_METRES / EvalContext().metres_per_unit,
        2.5 * MIN_COIL_DIAMETER * settings_of(cable).radius,
    )


@contextmanager
def layout_edit(cable: Object) -> Iterator[list[str]]:
    """Prepare a cable for an edit of its layout, and roll all back if the edit raises.

    Collide is turned on if it is off. It yields a list of notes for the user about such changes.
    """
    require_editable(cable)
    settings, notes = settings_of(cable).view(Model), list[str]()
    if not settings.live:
        raise CatenaryError("The cable is paused. Turn on Live")
    if kind := features.barred_by(settings, "collision") or features.barred_by(settings, "inertia"):
        raise CatenaryError(
            f"It is {kind}, which does not come to rest on things. Pick another cable"
        )
    evaluated_context()
    repair.own_data(cable)
    names = "collide", "segments", "limp_segments", "held_mode", *modes.INPUTS
    before = {name: getattr(settings.stored, name) for name in names}
    inputs = [
        {name: getattr(each.stored, name) for name in modes.INPUTS} for each in settings.overrides
    ]
    stored = saved.snapshot(cable)
    try:
        if not settings.collides():
            settings.collide = "SCENE"
            notes.append("Collide was turned on")
        yield notes
    except BaseException:
        with suppress_updates():
            settings.assign(before)
            while len(settings.overrides) > len(inputs):
                anchor_list.remove(cable, "overrides", len(inputs))
            for each, own in zip(settings.overrides, inputs, strict=True):
                each.assign(own)
        saved.restore(cable, stored)
        callbacks.refresh(cable)
        evaluated_context()
        raise


def problem_of(cable: Object, context: EvalContext | None = None) -> GeneralProblem:
    """Return the general solver's problem for a cable that collides."""
    problem = rest_of(cable, context or evaluated_context()).problem
    assert isinstance(problem, GeneralProblem)
    return problem


def settle_from(rests: Mapping[Object, tuple[GeneralProblem, Rest]]) -> None:
    """Settle cables from the given shapes, and save the results as their layouts."""
    for cable, (problem, rest) in rests.items():
        key = mesh_arrays.checksum(*(lie.line.points for lie in rest.lies))
        touches = tuple(sorted({own.order for own, _ in rests.values()} - {problem.order}))
        tracker = problem.tracker
        given = key, rest, tracker.names, tracker.asked, tracker.setup
        layout = DrapeLayout(*given, touches=touches, is_shaped=True, is_landing=True)
        saved.write(cable, tracker.slot, layout, layout)
    context = evaluated_context()
    deadline = pending.deadline(context) + EXTRA_WAIT_SECONDS
    rebuild(dependents.with_dependents(list(rests)), context, True, deadline)
    problems = (record.read(each).problem for each in rests)
    if problem := next((each for each in problems if each not in ("", pending.SETTLING)), ""):
        raise CatenaryError(problem)
    evaluated_context()


def _windable_problem(cable: Object) -> GeneralProblem:
    """Return a cable's problem, or raise if it is a net or a structure."""
    if (problem := problem_of(cable)).is_network:
        raise CatenaryError("A net or a structure has no spare length to wind. Grab it instead")
    return problem


def _why_no_obstacle(cable: Object, post: Object) -> str:
    """Say why a cable does not collide with an object, and what to do about it."""
    settings = settings_of(cable).view(Model)
    if is_cable(post):
        return "it is a cable. Pick a mesh"
    if post in settings.pass_through:
        return "it is unticked under Rests On. Tick it there"
    if (scope := settings.scope()) and post not in scope.all_objects[:]:
        return f'it is not in "{scope.name}". Move it there, or set Collide to Scene'
    if not (post.is_instancer or post.type in ("MESH", "CURVE", "SURFACE", "FONT", "META")):
        return "it has no surface. Pick a mesh"
    return "it is out of reach, or shows no surface. Move it nearer"


def _check_turns(turns: object) -> None:
    if isinstance(turns, bool) or not (
        isinstance(turns, Integral) and 1 <= int(turns) <= MAX_TURNS
    ):
        raise CatenaryError(f"turns must be a whole number from 1 to {MAX_TURNS}, not {turns!r}")


def _wind(
    cable: Object,
    problem: GeneralProblem,
    span: int,
    count: int,
    turns_at: Callable[[WindingSite], Turns],
) -> list[str]:
    """Splice `count` turns into a span, adding the length and segments that they need.

    `turns_at` makes the turns' shape. Return notes on the settings that changed.
    """
    rest, rows = problem.result().rest, range(span * problem.lines, (span + 1) * problem.lines)
    lies, radius = list(rest.lies), problem.clearances[rows].max()
    given = radius, len(rows), problem.strands_in_air.up[0], problem.obstacles
    site = WindingSite(lies[rows[0]].line.points, *given)
    try:
        turns = turns_at(site)
    except NoRest as error:
        raise CatenaryError(f"{problem.name_of(rows[0])} {error}") from None
    lines = [winding.spliced(site, lies[row].line, turns, row - rows[0]) for row in rows]
    had = np.array(
        [problem.orders[row].length_for(lies[row].route) + lies[row].fed for row in rows]
    )
    gains = np.array([length_of(each.points) for each in lines])
    gains -= [length_of(lies[row].line.points) for row in rows]
    gains *= gains > NEGLIGIBLE * had

    settings, notes = settings_of(cable), list[str]()
    wanted = problem.segments + SEGMENTS_PER_TURN * count
    if wanted > limits.MAX_SEGMENTS_DRAPED_AS_ONE:
        fitting = (limits.MAX_SEGMENTS_DRAPED_AS_ONE - problem.segments) // SEGMENTS_PER_TURN
        advice = f"Set Turns to {fitting} or fewer" if fitting > 0 else "Lower Segments"
        raise limits.TooLarge(
            f"So many turns would take {wanted:,} segments, and the limit is "
            f"{limits.MAX_SEGMENTS_DRAPED_AS_ONE:,}. {advice}"
        )
    with suppress_updates():
        settings.segments = wanted
        if gains.any():
            _lengthen(cable, problem, span, (had + gains).mean())
            notes.append(
                f"It had too little slack, so the cable was made {length_text(gains.mean())} longer"
            )
    later = problem_of(cable)
    for row, line, length in zip(rows, lines, had + gains, strict=True):
        # `fed` makes up the rest: strands differ, and not every mode can give this exact length.
        fed = length - later.orders[row].length_for(lies[row].route)
        lies[row] = lies[row]._replace(line=line, fed=fed)
    settle_from({cable: (later, rest._replace(lies=lies))})
    return notes


def _lengthen(cable: Object, problem: GeneralProblem, span: int, length: float) -> None:
    """Give a span a length, through an override if its shape input also drives other spans."""
    settings = settings_of(cable)
    is_shared = problem.rows > problem.lines or source_of(settings).has_own_slack()
    if is_shared and all(each.span != span for each in settings.overrides):
        anchor_list.append(settings.overrides, [{"span": span, "mode": settings.mode}])
    owner = list_edits.shape_input_of(settings, span)
    alone = problem.only(span, problem.given.table[:, [span]])
    measures = alone.measures_for(np.array([length / (1 + problem.material.thermal_strain)]))
    value = modes.describe(measures, owner.mode, table.up_of(settings.gravity), problem.given.units)
    if math.isfinite(value):
        owner.assign({modes.MODES[owner.mode].setting: value})


def _surface_near(obstacle: Obstacle, points: Floats) -> tuple[Floats, Floats, wrapping.Cast]:
    """Find the point of an obstacle that is nearest to any of `points`.

    Return it, the direction into the surface there, and a function that casts rays at the obstacle.
    """
    surface, origin = obstacle.surface, obstacle.middle  # Near 0, as the tree is float32.
    vertices = surface.vertices @ obstacle.matrix[:3, :3].T + (obstacle.matrix[:3, 3] - origin)
    tree = BVHTree.FromPolygons(vertices.tolist(), surface.triangles.tolist())
    found = [tree.find_nearest(Vector(each)) for each in (points - origin).tolist()]
    if not (found := [each for each in found if each[0]]):
        raise CatenaryError(f'"{obstacle.name}" has no surface to wrap the cable round')
    number = min(range(len(found)), key=lambda n: found[n][3] or 0)
    point = np.array(found[number][0], float) + origin

    def cast(start: Floats, ways: Floats) -> Floats:
        own = Vector((start - origin).tolist())
        hits = (tree.ray_cast(own, Vector(way))[3] for way in ways.tolist())
        return np.array([np.inf if each is None else each for each in hits])

    return point, unit(point - points[number]), cast
