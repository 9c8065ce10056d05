"""What the models that collide have in common."""

from bpy.types import Collection

from ...solver import CatenaryError
from ...solver.arrays import Floats
from ..data.collision import Collision
from ..data.context import EvalContext
from ..data.drivers import GEOMETRY, Link
from ..geometry import surroundings
from ..sources import source_of
from .elastic import Elastic


class Colliding(Elastic, Collision):
    def scope(self) -> Collection | None:
        """Return the collection that it collides with, or None for the scene."""
        return self.collide_collection if self.collide == "COLLECTION" else None

    def survey(self, context: EvalContext) -> surroundings.Survey:
        """Return the boxes of all that it collides with."""
        if self.collide == "COLLECTION" and not self.collide_collection:
            raise CatenaryError("Pick a collection to collide with")
        return surroundings.survey(self.scope(), context)

    def near(self, low: Floats, high: Floats, context: EvalContext) -> surroundings.Near:
        """Read the obstacles that reach into a box. Its own guide or path is none."""
        survey, own = self.survey(context), source_of(self).carrier()
        rows = survey.within(low, high)
        rows = rows[survey.numbers[rows, 0] != own.session_uid] if own else rows
        return survey.near(rows, self.scope(), context)

    def links(self) -> list[Link]:
        """Blender evaluates a hidden mesh only for what depends on it."""
        members = scope.all_objects if (scope := self.scope()) else ()
        hidden = [
            each
            for each in members
            if each.type == "MESH"
            and each != self.cable
            and (each.hide_render or not each.visible_get())
        ]
        own = [Link(f"model_obstacle_{n}", each, path=GEOMETRY) for n, each in enumerate(hidden)]
        return super().links() + own
