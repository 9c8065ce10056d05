"""Checks a cable's look for problems and hints, and stores them on its data for the panel."""

import math
from typing import NamedTuple

from bpy.types import Depsgraph, Object

from ...saved_format import LOOK
from ...settings import Pick
from ...styles import limits
from ...styles.carried import MOST as MOST_CARRIED
from ...styles.hierarchies import MOST_MEMBERS
from ...styles.style import Budget
from ..data import mesh_arrays, record
from ..data.cables import data_of, mesh_of
from ..geometry import curve
from ..geometry.lines import Lines
from ..models.elastic.physics import Physics
from ..sources import leads
from ..sources.packing import MOST_STRANDS
from . import carried, not_in_effect, stack
from .budgets import budget_of
from .inputs import Look

_FAR = 'The origin of "{}" is far outside it, so its copies are far off. Use Set Origin'


class Review(NamedTuple):
    """The result of checking a look."""

    problem: str = ""
    """Why something that was asked for is not drawn."""
    hint: str = ""
    """What the user may still want to do, though the look is drawn."""
    triangles: float = 0
    """The triangles in all instances, whether or not they are realized."""


def of_mesh(look: Look, lines: Lines) -> Review:
    """Check a mesh cable's parts, and that its groups stay within their limits."""
    budget, settings = budget_of(look, lines), look.settings
    problem, hint = _excess(budget, vertex_limit(look, lines)), ""
    if settings.is_packed() and not look.packing:
        problem = (
            f"A packed bundle takes {MOST_STRANDS} strands at most, not {settings.strands}. "
            "Lower Strands, or set Bundle to Loose"
        )
    shown = [(kind, kind.fields()) for kind in (look.style, look.hung)]
    for kind, names in (*shown, (settings, settings.bundle_fields())):
        for setting in (getattr(type(kind), name) for name in names):
            if isinstance(setting, Pick) and setting.part:
                problem = problem or look.parts.fault(setting)
                if setting.is_needed and not setting.read(kind):
                    hint = f"Pick the {setting.part}"
                hint = hint or ("" if setting.types else _origin_hint(look, setting.read(kind)))
    hint = hint or _origin_hint(look, look.pole) or _off_line(look) or _overlap_hint(look)
    if (count := max(map(len, look.members.values()), default=0)) > MOST_MEMBERS:
        problem = f"The models have {count:,} objects, and the limit is {MOST_MEMBERS}. Join some"
    hint = hint or not_in_effect.hint(settings, look.context) or not_in_effect.of_look(settings)
    physics = look.settings.view(Physics)
    loads = sum(bool(each.object) for each in physics.weights) if physics.physics else 0
    if not hint and loads > len(carried.objects(look.settings, look.parts)):
        hint = (
            f"A weight cannot carry this cable, and only {MOST_CARRIED} can carry objects. "
            "Clear the object of the others"
        )
    return Review(problem, hint, float(budget.triangles))


def _origin_hint(look: Look, model: object) -> str:
    """Warn if a model's origin is far outside it, as is usual after an OBJ import."""
    if (
        isinstance(model, Object)
        and look.parts.usable(model)
        and look.parts.is_far_from_origin(model, is_pole=model == look.pole)
    ):
        return _FAR.format(model.name)
    return ""


def _off_line(look: Look) -> str:
    """Give that warning for a custom mesh. A link needs none, since it is centred."""
    model = look.style.model()
    return _origin_hint(look, model) if look.style.is_flat() else ""


def _overlap_hint(look: Look) -> str:
    """Warn if a single span is too short for its two end pieces."""
    first, second = look.hung.end_parts()
    if not (first and first == second and look.hung.end_sides in ("BOTH", "OUTER")):
        return ""
    last, scale = record.read(look.cable), look.context.matrix(look.cable).median_scale
    needed = 2 * leads.longest_end_piece(look.settings, look.context) * scale
    is_short = last.spans == 1 and last.length / look.settings.lines < needed
    return f"Its end pieces overlap. Make it {needed:.3g} long, or thinner" * is_short


def length_headroom(look: Look, lines: Lines) -> float:
    """Return a factor by which the cable can surely grow within the limits: 2, or 0."""
    budget = Budget._make(4 * (count + lines.spans) for count in budget_of(look, lines))
    return 0 if _excess(budget, vertex_limit(look, lines)) else 2


def of_curve(look: Look) -> Review:
    """Check that a curve cable's bevel is within the limits, and can show its look."""
    around = look.style.has_surface * (4 + 2 * curve.bevel_resolution(look.settings.sides))
    vertices = curve.evaluated_points(data_of(look.cable)) * around
    if problem := _excess(Budget(vertices), limits.MAX_VERTICES):
        return Review(problem)
    if look.style.is_round() and sum(map(bool, look.recipes("MESH").values())) == 1:
        return Review(hint=not_in_effect.hint(look.settings, look.context))
    return Review(
        hint="A curve is a round tube. For styles, objects, colors or sway, convert it to a mesh"
    )


def vertex_limit(look: Look, lines: Lines) -> int:
    """Return the most vertices that the style may make."""
    spans = max(lines.spans // look.settings.lines, 1)
    return min(
        spans * limits.MAX_SPAN_VERTICES if look.style.subdivides else 2**31, limits.MAX_VERTICES
    )


def triangles(cable: Object, depsgraph: Depsgraph | None) -> int:
    """Count a mesh cable's triangles as last evaluated. A panel can call it."""
    shown = cable.evaluated_get(depsgraph) if depsgraph else cable
    return mesh_arrays.triangles(mesh_of(shown)) + kept_triangles(cable)


def kept_triangles(obj: Object) -> int:
    """Count the triangles in the unrealized instances of a cable, a bake or a copy."""
    return 0 if stack.Stage.REAL in stack.ours(obj) else round(read(obj).triangles)


def read(cable: Object) -> Review:
    """Return the review that is stored on a cable."""
    stored = data_of(cable).get(LOOK, {})
    return Review(**{name: stored[name] for name in Review._fields if name in stored})


def write(cable: Object, review: Review) -> None:
    """Store a review on a cable, if it differs from the stored one."""
    if review != read(cable):
        data_of(cable)[LOOK] = review._asdict()


def pass_on(cable: Object, wearer: Object) -> None:
    """Copy a cable's count of instanced triangles to its bake or copy, for the glTF hooks."""
    write(wearer, Review(triangles=read(cable).triangles))


def _excess(budget: Budget, most_vertices: int) -> str:
    """Return a message about the first limit that a budget exceeds, or an empty string."""
    if budget.hung == math.inf:
        return "The spacing is 0, which would make endless hung objects or ties. Raise it"
    for count, limit, what, advice in (
        (budget.hung, limits.MAX_INSTANCES, "hung objects", "Widen the spacing"),
        (budget.pieces, limits.MAX_INSTANCES, "links or pieces", "Make them longer"),
        (budget.points, limits.MAX_SPAN_VERTICES, "points", "Use fewer kinks, ties or twists"),
        (budget.vertices, most_vertices, "vertices", "Use fewer sides, turns or segments"),
    ):
        if count > limit:
            return f"That would make {count:,.0f} {what}, and the limit is {limit:,}. {advice}"
    return ""
