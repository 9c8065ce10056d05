"""What there is to say about a cable's look. It is kept on the mesh for the panel to read."""

from typing import Any, NamedTuple

from bpy.types import Object

from ...styles import names
from ..data.cables import settings_of
from ..data.context import EvalContext
from ..geometry.lines import Lines
from . import budget, carried, not_in_effect, parts, stack
from .inputs import Values, has_faces, has_objects

KEY = "_catenary_look"


class Review(NamedTuple):
    problem: str = ""
    """Why something that was asked for is not drawn."""
    hint: str = ""
    """What is left to do."""
    triangles: float = 0
    """Of the instances. The evaluated mesh knows the rest."""


def of_mesh(cable: Object, lines: Lines, values: Values, context: EvalContext) -> Review:
    settings = settings_of(cable)
    counted = budget.count(cable, lines, values, context)
    problem, hint = counted.excess(values["Vertex Limit"]), ""
    for setting in parts.in_use(settings):
        problem = problem or parts.fault(cable, setting, context)
        if setting in _NEEDED and getattr(settings, setting) is None:
            hint = f"Pick the {parts.WORDS[setting]}"
    if values.get("Hung Kind") and not (values["Spacing"] or values["Count"]):
        problem = problem or "The spacing is 0, which would make endless hung objects"
    return Review(problem, hint or not_in_effect.hint(cable, context), float(counted.triangles))


def of_curve(cable: Object, context: EvalContext) -> Review:
    settings = settings_of(cable)
    if problem := budget.of_curve(cable).excess(names.MAX_VERTICES):
        return Review(problem)
    is_round = settings.style == "LINE" or (settings.style == "TUBE" and not settings.profile)
    if (
        is_round
        and not has_faces(settings)
        and not (has_objects(settings) or stack.sways(cable) or carried.objects(cable))
    ):
        return Review(hint=not_in_effect.hint(cable, context))
    return Review(
        hint="A curve is a round tube. For styles, objects, faces and sway, convert it to a mesh"
    )


def triangles(cable: Object, depsgraph: Any) -> int:
    """Of a mesh cable as last evaluated. It evaluates nothing, so a panel can call it."""
    shown = cable.evaluated_get(depsgraph).data if depsgraph else cable.data
    return parts.triangles_of(shown) + round(read(cable).triangles)


def read(cable: Object) -> Review:
    stored = _data(cable).get(KEY)
    if stored is None:
        return Review()
    return Review(**{name: stored[name] for name in Review._fields if name in stored})


def write(cable: Object, review: Review) -> None:
    if review != read(cable):
        _data(cable)[KEY] = review._asdict()


def pass_on(cable: Object, wearer: Object) -> None:
    """Tell the glTF hooks how much a plain object in a cable's style instances."""
    write(wearer, Review(triangles=read(cable).triangles))


def _data(cable: Object) -> Any:
    return cable.data


_NEEDED = ("custom_mesh", "hung_object", "hung_collection")
