"""Reading a cable's physical settings into a description, and making its solver's problem."""

import json
import math
from collections import Counter
from collections.abc import Callable, Iterable

import bpy
import numpy as np
from bpy.types import Object

from ...fields import length_text
from ...saved_format import TENSION
from ...solver import CatenaryError, Status
from ...styles import style_of
from ...styles.hung import Hung
from ...styles.style import OuterRadius
from ..data import drivers, record, table
from ..data.cables import span_at
from ..data.collision import Collision
from ..data.context import EvalContext
from ..data.drivers import GEOMETRY, Link
from ..data.stiffness import Stiffness
from ..data.swing import Swing
from ..geometry.parts import ScenePartReader
from ..sources import joints, packing, rig_scale, source_of
from ..sources.source import usable
from . import features, look_attributes, net
from .catenary import CatenaryProblem
from .description import Description, Load, Surroundings
from .elastic.physics import GRAVITY, MAX_WEIGHTS, Physics, require_numbers, top_of
from .elastic.problem import ElasticProblem
from .general import reach
from .general.problem import GeneralProblem
from .problem import Drawing, Problem, run_attributes
from .rod import RodProblem, RunningProblem
from .weighted_arch import ArchProblem

# In radii: the least bending length of a cable with leads, so that it turns in a curve behind them.
LEAD_BENDING_RADII = 20
# For each name that `features.solver_of` returns, what makes that solver's problem.
PROBLEMS: dict[str, Callable[[Description, "Model", EvalContext], Problem]] = {
    "catenary": CatenaryProblem.read,
    "weighted arch": ArchProblem.read,
    "elastic": ElasticProblem.read,
    "nets": net.NetProblem.read,
    "rod": RodProblem.read,
    "path": reach.along_path,
    "general": GeneralProblem.read,
}


class Model(Physics, Stiffness, Collision, Swing):
    """The settings that decide a cable's shape: physics, stiffness, collision and inertia."""

    def has(self, feature: str) -> bool:
        """Return whether a feature is asked for and in effect."""
        return features.has(self, feature)

    def settles(self) -> bool:
        """Return whether the cable is solved for a rest, rather than kept on its path."""
        return not self.has("fixed path")

    def is_planar(self) -> bool:
        """Return whether each span hangs in the upright plane through its ends on every frame."""
        if self.has_inertia():
            return False
        if (solver := features.solver_of(self)) != "elastic":
            return solver == "catenary"
        may_blow = self.wind_pressure or drivers.has_own_animation(self.cable)
        return not may_blow and self.floor == "NONE"

    def counts_by_length(self, problem: Problem) -> bool:
        """Return whether the look's count of links or objects depends on each strand's length."""
        if self.cable.type != "MESH" or (
            style_of(self).follows_line and self.view(Hung).hung == "NONE"
        ):
            return False
        is_joined = problem.given.spans.following is not None
        is_joined |= problem.rows > problem.lines and self.is_stiff() and not problem.is_network
        return not (is_joined or self.is_ever_on("kinks") or self.is_ever_on("curl"))

    def problem(self, given: Description, context: EvalContext) -> Problem:
        """Add this model's features to a plain description, and make its solver's problem."""
        if (solver := features.solver_of(self)) == "general" and self.collides():
            context.require_evaluation()  # Reading obstacles needs it, so fail before other work.
        if solver != "catenary":
            given = self._full_description(given, solver in ("general", "path"), context)
        return PROBLEMS[solver](given, self, context)

    def links(self) -> list[Link]:
        """List the objects that the problem depends on, for the cable's drivers.

        Blender evaluates a hidden object only if something visible depends on it.
        """
        found = rig_scale.links(self)
        if self.has("Physics") and (terrain := self.clearance_terrain):
            found.append(Link("model_terrain", terrain, path=GEOMETRY))
        if self.floor == "OBJECT" and (floor := self.floor_object) and self.has("floor"):
            found += _links_to("model_floor", [floor])
        if (scope := self.scope()) and self.has("collision"):
            meshes = (obj for obj in scope.all_objects if obj.type == "MESH" and obj != self.cable)
            hidden = (obj for obj in meshes if obj.hide_render or not obj.visible_get())
            found += [Link(f"model_obstacle_{n}", o, path=GEOMETRY) for n, o in enumerate(hidden)]
        elif self.collides() and self.cable.data:
            names = json.loads(record.read(self.cable).figures.get("disabled", "[]"))
            found += _links_to("model_obstacle", filter(None, map(bpy.data.objects.get, names)))
        return found

    def annotate(
        self, problem: Problem, drawing: Drawing, context: EvalContext
    ) -> tuple[Drawing, dict[str, object]]:
        """Return a drawing with its run and clearance attributes, and the panel's figures."""
        figures = problem.figures(drawing)
        if isinstance(problem, RunningProblem) and self.has("stiffness") and not problem.is_network:
            joined = run_attributes(problem.following())
            drawing = drawing._replace(attributes={**drawing.attributes, **joined})
        if TENSION not in drawing.attributes:
            return drawing, figures
        if not self.has("Physics"):
            kept = {name: each for name, each in drawing.attributes.items() if name != TENSION}
            return drawing._replace(attributes=kept), figures
        drawing, more = self.add_readouts(drawing, context)
        return drawing, figures | more

    def hint(self, context: EvalContext) -> str:
        """Return a message if a feature that is in effect does less than was asked, or ""."""
        last = record.read(self.cable)
        if held_back := last.figures.get("held_back"):
            return (
                f"An anchor is held back by {length_text(held_back, context.scene)}, since "
                "something is in its way. Move the anchor clear, or make the cable longer"
            )
        if self.has_stroke() and not source_of(self).is_laid():
            return (
                "The line that it was laid along is in effect between two anchors only. "
                "Remove the other anchors, or lay it anew"
            )
        if last.status == Status.TOO_SHORT and self.has("leads") and not self.has("stiffness"):
            return "A cable needs some slack to turn behind a plug or a sleeve. Make it longer"
        if last.status == Status.TOO_SHORT and self.has("stiffness"):
            return "A stiff cable needs some slack to turn. Make it longer"
        if last.figures.get("is_off_target"):
            return (
                "With this Stiffness it cannot hang just that low. "
                "Lower the Stiffness, or set its Length instead"
            )
        if not self.has("Physics"):
            return ""
        lines = max(last.spans * self.lines, 1)
        span_weight = self.weight * context.metres_per_unit * last.length / lines
        if 0 < self.stiffness < span_weight / 2:
            return (
                f"With an Axial Stiffness of {self.stiffness:.3g} N, its own weight stretches it "
                "far. Raise that, or to resist bending, set Stiffness (bending_length) instead"
            )
        if self.wind_pressure and not any(self.wind_direction):
            return "The wind has no direction, so it is not in effect. Set one under Towards"
        if (terrain := self.clearance_terrain) and context.is_deleted(terrain):
            return f'The terrain "{terrain.name}" was deleted. Pick another under Clearance To'
        if self.has("net"):
            return ""
        where = [(span_at(each.place, last.spans)[0], each.slides) for each in self.weights]
        if max(Counter(span for span, slides in where if slides).values(), default=0) > 1:
            return (
                "In each span, Rolls is in effect on the first such weight only. "
                "Turn it off on the others"
            )
        if (most := max(Counter(span for span, _ in where).values(), default=0)) >= self.segments:
            return f"A span has too few Segments to bend at each weight. Set {most + 1} or more"
        return ""

    def _full_description(
        self, given: Description, touches: bool, context: EvalContext
    ) -> Description:
        """Return a description with the material, surroundings, stiffness and leads filled in.

        `touches` is whether the solver handles contact, and so needs the outer radius.
        """
        material, around, bending_length = given.material, given.around, 0.0
        if self.has("Physics"):
            material, around = self.material(context), self._surroundings(given, context)
        if (knots := given.spans.knots) and material.stiffness == math.inf:
            material = material._replace(stiffness=knots.stiffness * given.weight)
        if touches or around.floor > -math.inf:
            around = around._replace(lift=self._outer_radius(context), seed=self.seed)
            require_numbers("Radius or a size of the style", *around.lift)
            given = given._replace(
                look_reach=look_attributes.reach_of(self, sum(around.lift), context)
            )
            require_numbers("A size of the look", *(given.look_reach or ())[:3])
        if is_stiff := self.has("stiffness"):
            require_numbers("Stiffness", self.bending_length)
            # Ice adds weight, and no stiffness.
            bending_length = self.bending_length * (given.weight / material.weight) ** (1 / 3)
            given = given if knots or source_of(self).has_end_handles else _one_way(given)
        if self.has("leads") and given.spans.leads is not None:
            least = LEAD_BENDING_RADII * self.radius * context.matrix(self.cable).median_scale
            bending_length, is_stiff = max(bending_length, least), True
        elif given.spans.leads is not None:
            given = given._replace(spans=given.spans._replace(leads=None))
        is_limited = (touches or is_stiff or around.floor > -math.inf) and self.has("sway")
        more = {"bending_length": bending_length, "swaying": self.segments * is_limited}
        if touches and self.has("landing"):
            context.require_evaluation()
            parts, scale = ScenePartReader(self, context), context.matrix(self.cable).median_scale
            boxes = np.array([parts.box(each.object) for each in self.weights])
            given = given._replace(bodies=scale * boxes)
        return given._replace(material=material, around=around, **more)

    def _surroundings(self, given: Description, context: EvalContext) -> Surroundings:
        """Read the wind, the floor, the weights and the free end."""
        if len(self.weights) > MAX_WEIGHTS:
            raise CatenaryError(f"A cable takes {MAX_WEIGHTS:,} weights at most. Remove some")
        pull = GRAVITY * self.lines / self.strands  # One line stands for each packed strand.
        floor, rolls, loads = self._floor(context), self.has("rolling"), []
        require_numbers("Wind or Towards", *(wind := self._wind(context)))
        require_numbers("The floor's height", floor)
        for number, weight in enumerate(self.weights):
            require_numbers("A weight's Hung At or Mass", weight.place + weight.mass)
            at = span_at(weight.place, given.table.shape[1])
            if self.has("net"):
                at = net.knot_of(weight, number, at, given.spans, context)
            loads.append(Load(*at, weight.mass * pull, rolls and weight.slides))
        more = self.has("free end"), self.seed, tuple(loads), self.terrain_key(context)
        return Surroundings(wind, floor, OuterRadius(0), *more)

    def _wind(self, context: EvalContext) -> tuple[float, ...]:
        """Return the wind's force on one Blender unit of cable that lies square to it."""
        push = self.wind_pressure * (self.thickness + 2 * self.ice) * context.metres_per_unit**2
        size = math.hypot(*self.wind_direction)  # A keyed direction may pass through zero.
        return tuple(push and size and push * part / size for part in self.wind_direction)

    def _floor(self, context: EvalContext) -> float:
        """Return the floor's height, or minus infinity if there is none."""
        if self.floor != "OBJECT":
            return -math.inf if self.floor == "NONE" else self.floor_height
        floor = usable(self.cable, self.floor_object, "floor", context, is_shape=True)
        return top_of(floor, table.up_of(self.gravity), context)

    def _outer_radius(self, context: EvalContext) -> OuterRadius:
        """Return how far the style reaches below the centre line, at the cable's scale."""
        lift = packing.lift(self, ScenePartReader(self, context))
        scale = math.hypot(
            *table.up_of(self.gravity) @ np.array(context.matrix(self.cable))[:3, :3]
        )
        return OuterRadius(lift.scaled * scale, lift.fixed * scale)


def _links_to(prefix: str, owners: Iterable[Object]) -> list[Link]:
    """Return links to the geometry of some objects, and of the collections that they instance."""
    objects = []
    for obj in owners:
        objects += [obj, *(obj.instance_collection.all_objects if obj.instance_collection else ())]
    return [
        Link(f"{prefix}_{number}", obj, path=GEOMETRY if obj.data else "")
        for number, obj in enumerate(objects)
    ]


def _one_way(given: Description) -> Description:
    """Reverse the spans that run against their neighbours, as a mesh's edges may."""
    spans = given.spans
    if not (is_turned := joints.reversed_spans(spans)).any():
        return given
    columns, (first, second) = given.table.copy(), spans.ids()
    for rows, others in ((table.START, table.END), (table.END, table.START)):
        columns[rows, is_turned] = given.table[others, is_turned]
    ids = np.where(is_turned, second, first), np.where(is_turned, first, second)
    turned = spans._replace(
        starts=columns[table.START].T, ends=columns[table.END].T, ids=lambda: ids, following=None
    )
    return given._replace(spans=turned, table=columns)
