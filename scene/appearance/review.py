"""What there is to say about a cable's look. It is kept on the mesh for the panel to read."""

import math
from typing import NamedTuple

from bpy.types import Depsgraph, Object

from ...saved_format import LOOK
from ...settings import Pick
from ...styles import limits
from ...styles.carried import MOST as MOST_CARRIED
from ...styles.style import Budget
from ..data import mesh_arrays
from ..data.cables import data_of, mesh_of
from ..geometry import curve
from ..geometry.lines import Lines
from ..models.elastic.physics import Physics
from . import carried, not_in_effect
from .inputs import Look


class Review(NamedTuple):
    problem: str = ""
    """Why something that was asked for is not drawn."""
    hint: str = ""
    """What is left to do."""
    triangles: float = 0
    """Of the instances. The evaluated mesh knows the rest."""


def of_mesh(look: Look, lines: Lines) -> Review:
    """Check a mesh cable's parts, and that its groups stay within their limits."""
    budget = _budget(look, lines)
    problem, hint = _excess(budget, vertex_limit(look, lines)), ""
    for kind in (look.style, look.hung):
        for setting in (getattr(type(kind), name) for name in kind.fields()):
            if isinstance(setting, Pick) and setting.part:
                problem = problem or look.parts.fault(setting)
                hint = (
                    f"Pick the {setting.part}"
                    if setting.is_needed and not setting.read(kind)
                    else hint
                )
    hint = hint or not_in_effect.hint(look.settings, look.context)
    physics = look.settings.view(Physics)
    loads = sum(bool(each.object) for each in physics.weights) if physics.physics else 0
    if not hint and loads > len(carried.objects(look.settings, look.parts)):
        hint = f"A weight cannot carry this cable, and only {MOST_CARRIED} can carry objects"
    return Review(problem, hint, float(budget.triangles))


def room(look: Look, lines: Lines) -> float:
    """Return how many times as long a cable can surely be within the limits: 2, or else 0."""
    budget = Budget._make(4 * (count + lines.spans) for count in _budget(look, lines))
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
        hint="A curve is a round tube. For styles, objects, faces and sway, convert it to a mesh"
    )


def vertex_limit(look: Look, lines: Lines) -> int:
    """Return the most vertices that the style may make."""
    spans = max(lines.spans // look.settings.strands, 1)
    return min(
        spans * limits.MAX_SPAN_VERTICES if look.style.subdivides else 2**31, limits.MAX_VERTICES
    )


def triangles(cable: Object, depsgraph: Depsgraph | None) -> int:
    """Count a mesh cable's triangles as last evaluated. A panel can call it."""
    shown = cable.evaluated_get(depsgraph) if depsgraph else cable
    return mesh_arrays.triangles(mesh_of(shown)) + round(read(cable).triangles)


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


def _budget(look: Look, lines: Lines) -> Budget:
    parts, own = look.parts, look.style.budget(lines, look.parts)
    hung = look.hung.budget(lines, parts) if look.hung.is_used() else Budget()
    triangles = (
        own.triangles
        + hung.triangles
        + sum(map(parts.triangles, carried.objects(look.settings, parts).values()))
    )
    if look.sheet:  # A shell is counted without its rim.
        triangles += 2 * parts.triangles(look.sheet.guide) or 3 * lines.markers
    elif look.pole:
        family = look.source.pole_parts() if isinstance(look.pole, Object) else [look.pole]
        triangles += lines.markers // 2 * sum(map(parts.triangles, family))
    return own._replace(hung=hung.hung, triangles=triangles)


def _excess(budget: Budget, most_vertices: int) -> str:
    if budget.hung == math.inf:
        return "The spacing is 0, which would make endless hung objects"
    for count, limit, what, advice in (
        (budget.hung, limits.MAX_INSTANCES, "hung objects", "Widen the spacing"),
        (budget.pieces, limits.MAX_INSTANCES, "links or pieces", "Make them longer"),
        (budget.vertices, most_vertices, "vertices", "Use fewer sides, turns or segments"),
    ):
        if count > limit:
            return f"That would make {count:,.0f} {what}, and the limit is {limit:,}. {advice}"
    return ""
