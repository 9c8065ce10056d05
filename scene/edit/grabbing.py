"""Grab: pulls a draped cable by one point. Its layout is saved only when it is let go."""

from contextlib import ExitStack, suppress

import numpy as np
from bpy.types import Object

from ...solver import CatenaryError
from ...solver.arrays import Floats
from ...solver.collision.boxes import around_line
from ...solver.collision.patch import NO_TUBES, Tubes
from ...solver.general.carrying import Carried
from ...solver.general.drapes import Drapes
from ...solver.general.pulling import Pull
from ...solver.lines import length_of, norm
from ...solver.starts import ends
from ...solver.starts.route import route
from ..data.cables import span_at
from ..geometry import OUTPUTS, pile
from ..geometry.centre_line import CentreLine, LocalSpace
from ..models.general.piles import check_size
from ..update import handlers
from ..update.contexts import evaluated_context
from . import checks, shaping

# In strides of the pull. A hand this near its goal has arrived, and a smaller gain is a stall.
ARRIVED = 0.1
# The steps in a row that may stall before a pull is given up, since the cable is then taut.
MAX_STALLS = 4
# The longest pull, in multiples of `Grab.size`. Only a net with no pins could follow further.
MAX_PULL = 5


def grab(cable: Object, place: float, to: object) -> str:
    """Pull the point at `place` (0 to 1) to a world point and let go. Return notes for the user."""
    goal = np.array(checks.checked_point("to", to))
    with Grab(cable, place) as held:
        short = held.pull_to(goal)
        notes = held.let_go()
    if short:
        notes.append(
            f"The cable keeps its length, and stopped {short:.3g} short. Raise Slack to go further"
        )
    return ". ".join(notes)


class Grab(ExitStack):
    """One pull on a cable, from press to release.

    It is a context manager: if it is left by an exception, the cables are put back.
    """

    def __init__(self, cable: Object, place: float) -> None:
        super().__init__()
        checks.check_share("place", place)
        with ExitStack() as stack:
            self._notes = stack.enter_context(shaping.layout_edit(cable))
            self._problem = problem = shaping.problem_of(cable)
            self._context = evaluated_context()
            self._moved = {cable: (problem, problem.result().rest)}
            self._fixed = {
                c: pile.tubes_of(c, self._context) for c in pile.shown(self._context) if c != cable
            }
            self._tried = set[Object]()
            span, self._share = span_at(place, problem.rows // problem.lines)
            self._rows = range(span * problem.lines, (span + 1) * problem.lines)
            self.radius = problem.clearances[self._rows].max().item()
            lies = self._moved[cable][1].lies
            across = norm(np.ptp(np.vstack([lie.line.points for lie in lies]), axis=0))
            self.size = (
                float(across) if problem.is_network else length_of(lies[self._rows[0]].line.points)
            )
            """The length of the span that is held, or the width of a net."""
            self.up: Floats = problem.strands_in_air.up[0]
            self._start_pull()
            self._holding = stack.enter_context(ExitStack())
            self._holding.enter_context(handlers.holding(pile.roster.cables(), even_if_read=True))
            self.push(stack.pop_all())

    @property
    def position(self) -> Floats:
        """The world position of the hand, which is the point that is held."""
        return self._pull.position

    def is_lying(self) -> bool:
        """Whether the hand is on or just above a surface."""
        below = self.position - 6 * self.radius * self.up
        return self._problem.obstacles.ray_cast(self.position[None], below[None]).item() < 1

    def pull_to(self, goal: Floats) -> float:
        """Pull towards `goal`, round obstacles, and return the distance by which it falls short."""
        obstacles, radius, stride = self._problem.obstacles, self.radius, self._pull.stride
        goal = ends.exits(
            goal, np.zeros(3), radius, ends.depth_allowed(radius, 0), self.up, obstacles
        )[0]
        near = self.position + (way := goal - self.position) * min(
            MAX_PULL * self.size / (norm(way) + 1e-300), 1
        )
        corners = route(self.position, near, self.up, 2 * radius, obstacles, is_lifted=True)
        for corner in [near] if corners is None else corners[1:]:
            left, stalls = norm(corner - self.position), 0
            while left > ARRIVED * stride and stalls < MAX_STALLS:
                self._wake_neighbours()
                self._pull.step(corner)
                self._read_back()
                now = norm(corner - self.position)
                left, stalls = min(now, left), 0 if now < left - ARRIVED * stride else stalls + 1
        return left if (left := float(norm(goal - self.position))) > stride else 0

    def show(self) -> None:
        """Write the cables' present shapes to their objects, as a preview."""
        for cable, (problem, rest) in self._moved.items():
            drapes = Drapes(*problem.drawn(rest.lies, problem.ties, problem.segments), -self.up)
            space, output = LocalSpace(self._context.matrix(cable)), OUTPUTS[cable.type]
            lines = space.to_local(output.draw(drapes, problem.segments))
            markers = problem.markers_at(np.array([lie.line.points[[0, -1]] for lie in rest.lies]))
            output.write(cable, CentreLine(lines, space.to_local(markers), is_alike=True))

    def let_go(self) -> list[str]:
        """Let the cables settle from where they are. Return notes on the settings that changed."""
        self._holding.close()
        shaping.settle_from(self._moved)
        return self._notes

    def cancel(self) -> None:
        """Put the cables back."""
        with suppress(CatenaryError), self:  # Leaving by an exception rolls the edit back.
            raise CatenaryError("Cancelled")

    def _start_pull(self) -> None:
        """Set up the solver for the cables that move, with the other cables as fixed obstacles."""
        check_size([problem for problem, _ in self._moved.values()])
        cables = [
            problem.to_settle(
                Carried(problem.result().shown._replace(rest=rest), rest.lies)
            )._replace(is_steady=True)
            for problem, rest in self._moved.values()
        ]
        assert self._problem.reach is not None
        tubes = NO_TUBES.joined(*self._fixed.values()).within(*self._problem.reach[:, None])
        self._pull = Pull(cables, tubes, self._rows, self._share)

    def _read_back(self) -> None:
        """Copy each moving cable's shape from the solver."""
        for cable, rest in zip(self._moved, self._pull.rests(), strict=True):
            self._moved[cable] = self._moved[cable][0], rest

    def _wake_neighbours(self) -> None:
        """Add to the pull the cables that the next step may touch, so that they give way.

        Until then they are fixed obstacles, which cost the solver no unknowns.
        """
        count = len(self._moved)
        while met := [
            each
            for each in self._fixed
            if each not in self._tried and self._is_near(self._fixed[each])
        ]:
            self._tried.update(met)
            for other in (each for each in met if pile.gives_way(each, self._context)):
                with suppress(CatenaryError):  # A cable with an error stays a fixed obstacle.
                    problem = shaping.problem_of(other, self._context)
                    self._moved[other] = problem, problem.result().rest
                    del self._fixed[other]
        if len(self._moved) > count:
            self._start_pull()

    def _is_near(self, tubes: Tubes) -> bool:
        """Return whether the next step may bring a moving cable into contact with `tubes`."""
        margin = 2 * self.radius + self._pull.stride
        lines = (lie.line.points for _, rest in self._moved.values() for lie in rest.lies)
        lows, highs = map(
            np.vstack, zip(*(around_line(each, margin) for each in lines), strict=True)
        )
        return len(tubes.within(lows, highs).radii) > 0
