"""A cable on one frame, and all frames of it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ....solver import CatenaryError
from ....solver.arrays import Floats
from ....styles.style import Inputs
from ...appearance.inputs import Look
from ...data.cable_settings import settings_of
from ...data.context import EvalContext
from ...geometry.centre_line import Geometry
from ...geometry.space import Space
from ...models import model_of
from ...models.problem import Drawing, Problem
from ...models.solution import CableSolution
from ...update import givens
from ...update.solutions import solution_of
from .inertia import Inertia

# As a share of its size: a cable that moves less stands still.
STILL = 1e-4


class Pose(NamedTuple):
    geometry: Geometry
    look: Inputs


class Fault(CatenaryError):
    """What keeps one of several cables from being baked."""

    def __init__(self, cable: Object, cause: object) -> None:
        super().__init__(str(cause))
        self.cable = cable


class Take:
    """The frames of one cable, so far."""

    def __init__(self, cable: Object, inertia: Inertia | None = None) -> None:
        self.cable, self.inertia, self.poses = cable, inertia, list[Pose]()
        self.givens: list[Floats] = []
        self.has_moved = self.has_swung = False
        self.notices: list[str] = []
        self.space: Callable[[EvalContext], Matrix] | None = None
        """That of its points, if it is not the cable's."""
        self.frame: givens.Frame
        """What reads the givens on this frame. No cable has swung in its context."""
        self._look: tuple[object, Inputs, Inputs] | None = None

    def solution(self, context: EvalContext) -> CableSolution:
        """Read the cable as it is on this frame."""
        try:
            return solution_of(self.cable, context)
        except CatenaryError as error:
            raise Fault(self.cable, error) from None

    def drawing(self, solution: CableSolution, context: EvalContext) -> Drawing:
        """Draw it at rest."""
        try:
            drawing = solution.draw(self.cable.type, settings_of(self.cable).segments)
            model = model_of(context.settings(self.cable))
            return model.annotate(solution.problem, drawing, context)[0]
        except CatenaryError as error:
            raise Fault(self.cable, error) from None

    def add_rest(self, context: EvalContext) -> None:
        """Add its rest on this frame."""
        solution = self.solution(context)
        self.add(solution.problem, self.drawing(solution, context), context)

    def add(
        self,
        problem: Problem,
        drawing: Drawing,
        context: EvalContext,
        more: Inputs | None = None,
        markers: Floats | None = None,
    ) -> None:
        """Add a frame, with `more` in place of some inputs of the live cable."""
        try:
            space = Space(self.space(context) if self.space else context.matrix(self.cable))
            look, measured = self._read_look(context)
            space.check_fits(drawing.readouts.length.max())
            at_rest = None if context.solved else problem
            self.givens.append(self.frame.of(self.cable, at_rest, measured))
        except CatenaryError as error:
            raise Fault(self.cable, error) from None
        lines = space.localise(drawing.lines)
        loose = space.localise(problem.markers() if markers is None else markers)
        pose = Pose(Geometry(lines, loose, drawing.attributes), look | more if more else look)
        if self.poses and lines.shape != self.poses[0].geometry.lines.shape:
            raise Fault(self.cable, "The number of spans changes")
        self.has_moved = self.has_moved or bool(self.poses and _differ(self.poses[0], pose))
        self.poses.append(pose)

    def repeat(self) -> None:
        """Add the last frame again."""
        self.poses += self.poses[-1:]
        self.givens += self.givens[-1:]

    def _read_look(self, context: EvalContext) -> tuple[Inputs, Inputs]:
        """Its inputs, and those that are measured. Without such, the settings alone decide."""
        settings = self.frame.of_settings(self.cable)
        if not (self._look and self._look[0] == settings and not self._look[2]):
            inputs = (look := Look(self.cable, context)).inputs()
            self._look = settings, inputs, givens.measured(look, inputs)
        return self._look[1:]


def _differ(first: Pose, second: Pose) -> bool:
    if first.look != second.look:
        return True
    least = STILL * np.ptp(first.geometry.lines.reshape(-1, 3), axis=0).max()
    pairs = zip(first.geometry[:2], second.geometry[:2], strict=True)
    return any(np.abs(np.subtract(*pair)).max(initial=0) > least for pair in pairs)
