"""A cable on one frame, and all frames of it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ....saved_format import NORMAL, SURFACES
from ....solver import CatenaryError
from ....solver.arrays import Floats
from ....solver.lines import norm
from ....styles.style import Inputs
from ....styles.surfaces import MARGIN
from ...appearance import carried
from ...appearance.inputs import Look
from ...data.context import EvalContext
from ...data.swing import Manner
from ...geometry.centre_line import Geometry
from ...geometry.parts import Parts
from ...geometry.space import Space
from ...models import holds, model_of
from ...update import givens
from ...update.memory import solution_of
from ...update.memory.played import Played

# As a share of its size: a cable that moves less stands still.
STILL = 1e-4
# As a share of it: a length that changes by less has held.
HELD = 0.005
# A loop pops if an end steps so many times as far from the last frame to the first as beside that.
POP = 2.5
_AS_LIVE = Manner()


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

    def __init__(self, cable: Object, manner: Manner = _AS_LIVE) -> None:
        self.cable, self.manner, self.poses = cable, manner, list[Pose]()
        self.givens: list[Floats] = []
        self.has_moved = self.swings = False
        self._troubles = set[str]()
        self._lengths: list[Floats] = []
        """Of its strands on each frame, if it swings."""
        self.notices: list[str] = []
        self.packed: list[str] = []
        """The attributes that are played as loose points."""
        self.space: Callable[[EvalContext], Matrix] | None = None
        """That of its points, if it is not the cable's."""
        self.frame: givens.Frame
        """What reads the givens on this frame. No cable has swung in its context."""
        self._look: tuple[object, Inputs, Inputs] | None = None

    @property
    def growth(self) -> float:
        """By what share the length of a cable that swings has changed, or 0 if it has held."""
        most = (
            float(abs(np.divide(self._lengths, self._lengths[0]) - 1).max()) if self._lengths else 0
        )
        return most * (most > HELD)

    def add(self, context: EvalContext) -> None:
        """Add the cable as it is on this frame."""
        cable, settings = self.cable, context.settings(self.cable)
        try:
            solution, more = solution_of(cable, context), {}
            if isinstance(solution, Played):
                drawing, drawn = (
                    solution.drawing,
                    (solution.drawing.lines[0], solution.figures or {}),
                )
                more = carried.inputs(settings, Parts(settings, context), drawn)
                self._note(solution, context)
            else:
                drawing = solution.draw(cable.type, settings.segments)
                drawing = model_of(settings).annotate(solution.problem, drawing, context)[0]
                drawing = holds.added(solution.problem, drawing)
            space = Space(self.space(context) if self.space else context.matrix(cable))
            look, measured = self._read_look(context)
            space.check_fits(drawing.readouts.length.max())
            is_rest = not (context.solved or isinstance(solution, Played))
            self.givens.append(
                self.frame.of(cable, solution.problem if is_rest else None, measured)
            )
        except CatenaryError as error:
            raise Fault(cable, error) from None
        lines, loose = space.localise(drawing.lines), space.localise(solution.problem.markers())
        attributes = dict(space.localise_data(drawing.attributes))
        self.packed = [name for name in (NORMAL, *SURFACES) if name in attributes]
        loose = np.concatenate([loose, *(_shifted(lines[0], attributes, n) for n in self.packed)])
        pose = Pose(Geometry(lines, loose, attributes), look | more if more else look)
        if self.poses and lines.shape != self.poses[0].geometry.lines.shape:
            raise Fault(cable, "The number of spans changes")
        if self.poses and loose.shape != self.poses[0].geometry.pole_markers.shape:
            raise Fault(cable, "The number of poles, or what its look needs, changes")
        self.has_moved = self.has_moved or bool(self.poses and _differ(self.poses[0], pose))
        self.poses.append(pose)

    def loop_notice(self) -> str:
        """Say so if it was to be a loop, but its last frame does not lead into its first."""
        if not (self.manner.loop and len(self.poses) > 3):
            return ""
        margin = int(EvalContext().scene.render.use_motion_blur)
        own = self.poses[margin : len(self.poses) - margin]
        lines = np.array([pose.geometry.lines[0] for pose in (*own[-2:], *own[:2])])
        before, across, after = norm(np.diff(lines[:, :, [0, -1]], axis=0))
        least = STILL * np.ptp(lines[0].reshape(-1, 3), axis=0).max()
        if not (across := (across * (across > POP * np.maximum(before, after) + least)).max()):
            return ""
        return f"The loop jumps by {across:.3g}: what moves the cable does not end where it began"

    def _note(self, played: Played, context: EvalContext) -> None:
        if played.is_impossible:
            raise CatenaryError(played.trouble)
        self._lengths += [] if played.lengths is None else [played.lengths]
        yields = "An anchor yields, since something is in its way" * (
            "held_back" in (played.figures or {})
        )
        if (trouble := played.trouble or yields) and trouble not in self._troubles:
            self._troubles.add(trouble)
            self.notices.append(f"Frame {context.frame:.0f}: {trouble}")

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


def _shifted(lines: Floats, attributes: dict[str, Floats], name: str) -> np.ndarray:
    """Take a vector out of the attributes, as the points that `surfaces.unpacking` reads."""
    gaps = attributes.pop(SURFACES[name])[..., None] if name in SURFACES else 0
    return (lines - attributes.pop(name) * (gaps + MARGIN)).reshape(-1, 3).astype(np.float32)


def _differ(first: Pose, second: Pose) -> bool:
    if first.look != second.look:
        return True
    least = STILL * np.ptp(first.geometry.lines.reshape(-1, 3), axis=0).max()
    pairs = zip(first.geometry[:2], second.geometry[:2], strict=True)
    return any(np.abs(np.subtract(*pair)).max(initial=0) > least for pair in pairs)
