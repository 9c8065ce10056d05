"""The model of a cable with stretch, weather, weights and a floor."""

import math
from collections import Counter

import numpy as np

from ....solver import CatenaryError
from ....styles import style_of
from ....styles.style import OuterRadius
from ....styles.sway import Sway
from ...data import drivers, record, table
from ...data.cables import span_at
from ...data.context import EvalContext
from ...data.drivers import GEOMETRY, Link
from ...geometry.parts import Parts
from ...sources import packing, places
from ...sources.structures import is_tied
from ..model import Drawing, Given, Problem
from . import floors
from .physics import GRAVITY, MAX_WEIGHTS, Physics, require_numbers
from .problem import ElasticProblem, Load, Surroundings


class Elastic(Physics):
    def applies(self) -> bool:
        return self.physics and not is_tied(self)

    def effects(self) -> set[str]:
        return {"Physics", "wind", "weights", "free end", "floor", "sliding"}

    def is_planar(self) -> bool:
        may_blow = self.wind_pressure or drivers.has_own_animation(self.cable)
        return not may_blow and self.floor == "NONE"

    def problem(self, given: Given, context: EvalContext) -> Problem:
        around = self.surroundings(given, context, *self.floor_level(context))
        return ElasticProblem(given, self.material(context), around)

    def surroundings(
        self, given: Given, context: EvalContext, floor: float, lift: OuterRadius
    ) -> Surroundings:
        """Read the wind, the weights and the free end."""
        if len(self.weights) > MAX_WEIGHTS:
            raise CatenaryError(f"A cable takes {MAX_WEIGHTS:,} weights at most")
        pull = GRAVITY * self.lines / self.strands  # One line stands for each packed strand.
        weights = [(each.place, each.mass * pull, each.slides) for each in self.weights]
        require_numbers(*(wind := self._wind(context)), floor, *lift, *map(sum, weights))
        spans = given.table.shape[1]
        loads = tuple(
            Load(*span_at(place, spans), force, slides) for place, force, slides in weights
        )
        return Surroundings(
            wind, floor, lift, self.free_end, self.seed, loads, self.terrain_key(context)
        )

    def links(self) -> list[Link]:
        floor = self.floor_object if self.floor == "OBJECT" else None
        members = (
            floor.instance_collection.all_objects if floor and floor.instance_collection else ()
        )
        return super().links() + [
            Link(f"model_floor_{number}", obj, path=GEOMETRY if obj.data else "")
            for number, obj in enumerate(filter(None, (floor, *members)))
        ]

    def annotate(
        self, problem: Problem, drawing: Drawing, context: EvalContext
    ) -> tuple[Drawing, dict[str, object]]:
        """Each weight's figure is the vertex that it hangs at, counted over all lines."""
        drawing, figures = super().annotate(problem, drawing, context)
        if isinstance(problem, ElasticProblem) and problem.rest_places:
            along = drawing.details["places"]
            figures["weights"] = [
                row * along.shape[1]
                + float(np.interp(place, along[row], np.arange(along.shape[1])))
                for row, place in problem.rest_places
            ]
        return drawing, figures

    def hint(self, context: EvalContext) -> str:
        if self.wind_pressure and not any(self.wind_direction):
            return "The wind has no direction, so it is not in effect"
        if self.floor != "NONE" and self.view(Sway).sway:
            return "Sway does not stop at the floor"
        spans = record.read(self.cable).spans if self.weights else 0
        where = [(span_at(each.place, spans)[0], each.slides) for each in self.weights]
        if max(Counter(span for span, slides in where if slides).values(), default=0) > 1:
            return "In each span, Rolls is in effect on the first such weight only"
        if max(Counter(span for span, _ in where).values(), default=0) >= self.segments:
            return "A span has more weights than segments to bend at"
        return super().hint(context)

    def _wind(self, context: EvalContext) -> tuple[float, ...]:
        push = self.wind_pressure * (self.thickness + 2 * self.ice) * context.metres_per_unit**2
        size = math.hypot(*self.wind_direction)  # Keys may pass through none.
        return tuple(push and size and push * part / size for part in self.wind_direction)

    def floor_level(self, context: EvalContext) -> tuple[float, OuterRadius]:
        """Return the floor's height, and how far above that the style rests."""
        if self.floor == "NONE":
            return -math.inf, OuterRadius(0)
        height = self.floor_height
        if self.floor == "OBJECT":
            floor = places.usable(self.cable, self.floor_object, "floor", context, is_shape=True)
            height = floors.top_of(floor, table.up_of(self.gravity), context)
        return height, self.outer_radius(context)

    def outer_radius(self, context: EvalContext) -> OuterRadius:
        """Return how far the style reaches below the centre line, at the cable's scale."""
        style = style_of(self)
        lift = OuterRadius(self.radius * style.has_surface)  # A curve's bevel is round.
        if self.cable.type == "MESH":
            packed = packing.of(self, parts := Parts(self, context))
            lift = OuterRadius(packed.outer_radius(True)) if packed else style.outer_radius(parts)
        scale = math.hypot(
            *table.up_of(self.gravity) @ np.array(context.matrix(self.cable))[:3, :3]
        )
        return OuterRadius(lift.scaled * scale, lift.fixed * scale)
