"""What there is to say about a cable's look. It is kept on the mesh for the panel to read."""

import math
from typing import NamedTuple

from bpy.types import Depsgraph, Object

from ...saved_format import LOOK
from ...settings import Pick
from ...styles import limits
from ...styles.carried import MOST as MOST_CARRIED
from ...styles.families import MOST_PARTS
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
    problem: str = ""
    """Why something that was asked for is not drawn."""
    hint: str = ""
    """What is left to do."""
    triangles: float = 0
    """Of the instances, whether or not they are made real."""


def of_mesh(look: Look, lines: Lines) -> Review:
    """Check a mesh cable's parts, and that its groups stay within their limits."""
    budget, settings = budget_of(look, lines), look.settings
    problem, hint = _excess(budget, vertex_limit(look, lines)), ""
    if settings.is_packed() and not look.packing:
        problem = f"A packed bundle takes {MOST_STRANDS} strands at most, not {settings.strands}"
    shown = [(kind, kind.fields()) for kind in (look.style, look.hung)]
    for kind, names in (*shown, (settings, settings.bundle_fields())):
        for setting in (getattr(type(kind), name) for name in names):
            if isinstance(setting, Pick) and setting.part:
                problem = problem or look.parts.fault(setting)
                if setting.is_needed and not setting.read(kind):
                    hint = f"Pick the {setting.part}"
                hint = hint or ("" if setting.types else _off_origin(look, setting.read(kind)))
    hint = hint or _off_origin(look, look.pole) or _off_line(look) or _crowded_ends(look)
    if (count := max(map(len, look.members.values()), default=0)) > MOST_PARTS:
        problem = f"The models have {count:,} objects, and the limit is {MOST_PARTS}. Join some"
    hint = hint or not_in_effect.hint(settings, look.context) or not_in_effect.of_look(settings)
    physics = look.settings.view(Physics)
    loads = sum(bool(each.object) for each in physics.weights) if physics.physics else 0
    if not hint and loads > len(carried.objects(look.settings, look.parts)):
        hint = f"A weight cannot carry this cable, and only {MOST_CARRIED} can carry objects"
    return Review(problem, hint, float(budget.triangles))


def _off_origin(look: Look, model: object) -> str:
    """An OBJ file leaves every origin at that of the world."""
    if (
        isinstance(model, Object)
        and look.parts.usable(model)
        and look.parts.is_far_from_origin(model, stands=model == look.pole)
    ):
        return _FAR.format(model.name)
    return ""


def _off_line(look: Look) -> str:
    """A link is centred, but a custom mesh is not."""
    model = look.style.model()
    return _off_origin(look, model) if look.style.is_flat() else ""


def _crowded_ends(look: Look) -> str:
    first, second = look.hung.end_parts()
    if not (first and first == second and look.hung.end_sides in ("BOTH", "OUTER")):
        return ""
    last, scale = record.read(look.cable), look.context.matrix(look.cable).median_scale
    needed = 2 * leads.longest(look.settings, look.context) * scale
    is_short = last.spans == 1 and last.length / look.settings.lines < needed
    return f"Its end pieces overlap. Make it {needed:.3g} long, or thinner" * is_short


def room(look: Look, lines: Lines) -> float:
    """Return how many times as long a cable can surely be within the limits: 2, or else 0."""
    budget = Budget._make(4 * (count + lines.spans) for count in budget_of(look, lines))
    return 0 if _excess(budget, vertex_limit(look, lines)) else 2


def of_curve(look: Look) -> Review:
    """Check that a bevel can show a curve cable's look."""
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
    """Count the triangles that a cable, or what wears its look, has in instances."""
    return 0 if stack.Place.REAL in stack.ours(obj) else round(read(obj).triangles)


def read(cable: Object) -> Review:
    """Return the last review."""
    stored = data_of(cable).get(LOOK, {})
    return Review(**{name: stored[name] for name in Review._fields if name in stored})


def write(cable: Object, review: Review) -> None:
    """Store a review."""
    if review != read(cable):
        data_of(cable)[LOOK] = review._asdict()


def pass_on(cable: Object, wearer: Object) -> None:
    """Tell the glTF hooks how much a plain object in a cable's style instances."""
    write(wearer, Review(triangles=read(cable).triangles))


def _excess(budget: Budget, most_vertices: int) -> str:
    if budget.hung == math.inf:
        return "The spacing is 0, which would make endless hung objects or ties"
    for count, limit, what, advice in (
        (budget.hung, limits.MAX_INSTANCES, "hung objects", "Widen the spacing"),
        (budget.pieces, limits.MAX_INSTANCES, "links or pieces", "Make them longer"),
        (budget.points, limits.MAX_SPAN_VERTICES, "points", "Use fewer kinks, ties or twists"),
        (budget.vertices, most_vertices, "vertices", "Use fewer sides, turns or segments"),
    ):
        if count > limit:
            return f"That would make {count:,.0f} {what}, and the limit is {limit:,}. {advice}"
    return ""
