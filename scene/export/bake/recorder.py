"""Record a cable's centre line and modifier inputs on each frame of a bake."""

import math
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
from ...data.swing import MotionOverride
from ...geometry.centre_line import CentreLine, LocalSpace
from ...geometry.parts import ScenePartReader
from ...models import look_attributes, model_of
from ...update import dependents, fingerprints
from ...update.memory import solution_of
from ...update.memory.played import Played

STILL_TOLERANCE = 1e-4  # Of the cable's size. One that moves less counts as still.
LENGTH_TOLERANCE = 0.005  # Of its length. A smaller change counts as none.
# A loop jumps if an end moves this many times as far across the seam as on the frames beside it.
JUMP_RATIO = 2.5
NOTICED_SPEED_CHANGE = 0.1  # Of the Sway Speed. A loop that needs a larger change warns of it.
_AS_LIVE = MotionOverride()


class Pose(NamedTuple):
    """A cable's centre line and modifier inputs on one frame."""

    geometry: CentreLine
    look: Inputs


class BakeError(CatenaryError):
    """An error that keeps one of several cables from being baked."""

    def __init__(self, cable: Object, cause: object) -> None:
        super().__init__(str(cause))
        self.cable = cable


class Recording:
    """The poses of one cable on the frames that have been played so far."""

    def __init__(self, cable: Object, motion: MotionOverride = _AS_LIVE) -> None:
        self.cable, self.motion, self.poses = cable, motion, list[Pose]()
        self.fingerprints: list[Floats] = []
        self.has_moved = self.swings = False
        self._reported = set[str]()
        self._lengths: list[Floats] = []
        """The lengths of the strands on each frame, if the cable swings."""
        self.notices: list[str] = []
        self.packed: list[str] = []
        """The vector attributes that are stored as loose points, so that shape keys play them."""
        self.space: Callable[[EvalContext], Matrix] | None = None
        """Gives the matrix of the recorded points on a frame, if that is not the cable's."""
        self.frame: fingerprints.FingerprintReader
        """The reader of the present frame's inputs. In its context, every cable is at rest."""
        self._look: tuple[object, Inputs, Inputs] | None = None

    @property
    def growth(self) -> float:
        """The greatest relative change in a swinging cable's length, or 0 if it is constant."""
        most = (
            float(abs(np.divide(self._lengths, self._lengths[0]) - 1).max()) if self._lengths else 0
        )
        return most * (most > LENGTH_TOLERANCE)

    def add(self, context: EvalContext) -> None:
        """Record the cable's pose on the context's frame."""
        cable, settings = self.cable, context.settings(self.cable)
        try:
            solution, more = solution_of(cable, context), {}
            if isinstance(solution, Played):
                drawing = solution.drawing
                drawn = drawing.lines[0], solution.figures or {}
                more = carried.inputs(settings, ScenePartReader(settings, context), drawn)
                self._check_played(solution, context)
            else:
                drawing = solution.draw(cable.type, settings.segments)
                drawing = model_of(settings).annotate(solution.problem, drawing, context)[0]
                drawing = look_attributes.add(solution.problem, drawing)
            space = LocalSpace(self.space(context) if self.space else context.matrix(cable))
            look, measured = self._read_look(context)
            space.check_fits(drawing.readouts.length.max())
            is_rest = not (context.solved or isinstance(solution, Played))
            self.fingerprints.append(
                self.frame.of(cable, solution.problem if is_rest else None, measured)
            )
        except CatenaryError as error:
            raise BakeError(cable, error) from None
        lines, loose = space.to_local(drawing.lines), space.to_local(solution.problem.markers())
        attributes = dict(space.attributes_to_local(drawing.attributes))
        self.packed = [name for name in (NORMAL, *SURFACES) if name in attributes]
        loose = np.concatenate(
            [loose, *(_pack_as_points(lines[0], attributes, n) for n in self.packed)]
        )
        pose = Pose(CentreLine(lines, loose, attributes), look | more if more else look)
        if self.poses and lines.shape != self.poses[0].geometry.lines.shape:
            raise BakeError(cable, "The number of spans changes. Bake up to the frame before")
        if self.poses and loose.shape != self.poses[0].geometry.pole_markers.shape:
            raise BakeError(
                cable,
                "The number of poles, or what its look needs, changes. Bake up to the frame before",
            )
        self.has_moved = self.has_moved or bool(self.poses and _differ(self.poses[0], pose))
        self.poses.append(pose)

    def loop_sway(self, frames: int) -> bool:
        """Round a constant Sway Speed to a whole number of swings in a loop of so many frames.

        Return whether it has changed. A cable that others hang from keeps its speed, since they
        were recorded following that.
        """
        speeds = {pose.look.get("Speed") for pose in self.poses}
        speed, sways = speeds.pop(), any(pose.look.get("Sway") for pose in self.poses)
        if speeds or not (sways and speed and isinstance(speed, float)):
            return False
        render = EvalContext().scene.render
        stretch = render.frame_map_old / render.frame_map_new
        seconds = frames * stretch * render.fps_base / render.fps
        looping = max(round(speed * seconds), 1) / seconds
        if math.isclose(looping, speed, rel_tol=1e-6) or any(dependents.cables_on([self.cable])):
            return False
        if not math.isclose(looping, speed, rel_tol=NOTICED_SPEED_CHANGE):
            self.notices.append(
                f"The bake sways at {looping:.3g} Hz, so that it loops. "
                f"For {speed:.3g} Hz, bake {frames / seconds / speed:,.0f} frames or a multiple"
            )
        self.poses = [pose._replace(look=pose.look | {"Speed": looping}) for pose in self.poses]
        return True

    def loop_notice(self) -> str:
        """Return a warning if the last frame of a loop does not lead into its first, or ""."""
        if not (self.motion.loop and len(self.poses) > 3):
            return ""
        margin = int(EvalContext().scene.render.use_motion_blur)
        own = self.poses[margin : len(self.poses) - margin]
        lines = np.array([pose.geometry.lines[0] for pose in (*own[-2:], *own[:2])])
        before, across, after = norm(np.diff(lines[:, :, [0, -1]], axis=0))
        least = STILL_TOLERANCE * np.ptp(lines[0].reshape(-1, 3), axis=0).max()
        if not (
            across := (across * (across > JUMP_RATIO * np.maximum(before, after) + least)).max()
        ):
            return ""
        return (
            f"The loop jumps by {across:.3g}: what moves the cable does not end where it began. "
            "Bring that back on the frame after the last"
        )

    def _check_played(self, played: Played, context: EvalContext) -> None:
        """Keep a simulated frame's lengths and any new warning. Raise if it is impossible."""
        if played.is_impossible:
            raise CatenaryError(played.trouble)
        self._lengths += [] if played.lengths is None else [played.lengths]
        yields = "An anchor yields, since something is in its way" * (
            "held_back" in (played.figures or {})
        )
        if (trouble := played.trouble or yields) and trouble not in self._reported:
            self._reported.add(trouble)
            self.notices.append(f"Frame {context.frame:.0f}: {trouble}")

    def repeat(self) -> None:
        """Record the last pose again, for a frame on which nothing has changed."""
        self.poses += self.poses[-1:]
        self.fingerprints += self.fingerprints[-1:]

    def _read_look(self, context: EvalContext) -> tuple[Inputs, Inputs]:
        """Return the modifier inputs, and those of them that are measured from picked models.

        If none are measured, the inputs are read again only when the settings change.
        """
        settings = self.frame.of_settings(self.cable)
        if not (self._look and self._look[0] == settings and not self._look[2]):
            inputs = (look := Look(self.cable, context)).inputs()
            self._look = settings, inputs, fingerprints.measured(look, inputs)
        return self._look[1:]


def _pack_as_points(lines: Floats, attributes: dict[str, Floats], name: str) -> np.ndarray:
    """Remove a vector attribute, and return it as the points that `surfaces.unpacking` reads."""
    gaps = attributes.pop(SURFACES[name])[..., None] if name in SURFACES else 0
    return (lines - attributes.pop(name) * (gaps + MARGIN)).reshape(-1, 3).astype(np.float32)


def _differ(first: Pose, second: Pose) -> bool:
    """Return whether two poses differ visibly."""
    if first.look != second.look:
        return True
    least = STILL_TOLERANCE * np.ptp(first.geometry.lines.reshape(-1, 3), axis=0).max()
    pairs = zip(first.geometry[:2], second.geometry[:2], strict=True)
    return any(np.abs(np.subtract(*pair)).max(initial=0) > least for pair in pairs)
