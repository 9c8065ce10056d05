"""Tracking one cable's saved layout: whether it still fits, and whether an edit has changed it."""

import math
from collections.abc import Sequence
from functools import cached_property

import bpy
import numpy as np
from bpy.types import Object

from ....saved_format import LAYOUTS, RESTS
from ....solver import lines, motions
from ....solver.arrays import Floats
from ....solver.collision.obstacles import FLOOR_SIZE, Obstacles
from ....solver.collision.patch import NO_TUBES, Tubes
from ....solver.general import carrying, layouts, resting
from ....solver.general.carrying import Carried
from ....solver.general.layouts import Contacts, DrapeLayout, LayoutInputs
from ....solver.general.strands import Ties
from ....solver.starts.span import StrandPose
from ...data import hash_random, mesh_arrays, record, table, upstream
from ...data.cables import data_of
from ...data.collision import Collision
from ...data.context import EvalContext
from ...geometry import pile
from ...sources import source_of
from . import saved
from .path import PathProblem

# The points at which a hand-laid path is sampled, to detect an edit of it.
PATH_SAMPLES = 32
# The fields of `Strands` that a layout's inputs, slot or setup already stand for.
_ACCOUNTED_FOR = {"ends", "tangents", "length", "radius", "weight", "bending_length", "compliance"}
_ACCOUNTED_FOR |= {"friction", "up", "side_load", "loads", "bodies"}


class LayoutTracker:
    """A cable's saved layout and last rest, compared with its present settings and scene.

    It is complete only after `carry`, which needs the obstacles.
    """

    kept: Carried
    """The layout, moved along with its anchors and supports to the present scene."""
    shown: Carried
    """The last rest, moved likewise. It is `kept` itself if that rest is the layout."""

    def __init__(
        self,
        problem: PathProblem,
        ties: Ties,
        collides: bool,
        settings: Collision,
        context: EvalContext,
    ) -> None:
        cable, given = settings.cable, problem.given
        self._problem, self._ties, self._collides = problem, ties, collides
        self.is_keyed, self._is_edit = context.is_animated(cable), context.is_edit
        self.names, (self.asked, self.setup) = self._names(), self._asked(settings, context)
        self.slot = mesh_arrays.checksum(np.array((given.around.seed, collides, *given.gravity)))
        """The key of the layout in use. A cable has one for each seed, gravity and Collide."""
        self._has_layouts = LAYOUTS in data_of(cable)
        self.stored, self._old = saved.read(cable, self.slot), saved.read_old(cable)
        """`stored` is the layout and the last rest, as they were saved."""

    @property
    def longest(self) -> float:
        """The length of the longest saved strand."""
        rests = [self._old[0]] if self._old else [each.rest for each in self.stored if each]
        return max(
            (lines.length_of(lie.line.points) for each in rests for lie in each.lies), default=0
        )

    @cached_property
    def inputs(self) -> str:
        """A digest of the cable's anchors and settings."""
        numbers = mesh_arrays.checksum(*self.asked, np.array(self._problem.given.around.floor))
        return " ".join((numbers, self.setup, self.slot, *self.names))

    @property
    def is_just_placed(self) -> bool:
        """Whether the layout is a line that a command has placed, and that has yet to settle."""
        return bool((layout := self.kept.layout) and layout.is_landing and not layout.contacts)

    @property
    def has_hand_work(self) -> bool:
        """Whether a new drop would lose the user's work: a line just placed, or windings."""
        return self.is_just_placed or any(
            lie.line.wound_radii().any() for lie in self.kept.lies if lie
        )

    def has_settings_of(self, carried: Carried) -> bool:
        """Return whether a layout is a rest that was made with the present settings."""
        layout = carried.layout
        return bool(layout and layout.contacts and layout.has_settings(self.asked, self.setup))

    def shows_other_scene(self) -> bool:
        """Return whether keys or a changed scene may make the last rest differ from the layout."""
        return self.is_keyed or bool(self.shown.layout and self.shown.layout.is_disturbed)

    def is_acted_on(self, is_in_pile: bool) -> bool:
        """Return whether this update is an edit that replaces the layout.

        That is a command on the cable, or a move of an anchor or of what it rests on. `is_in_pile`
        is whether its pile has other cables.
        """
        (layout, lies, *_), shown = self.kept, self.shown.layout
        if not (self._is_edit and layout and shown and all(lies)):
            # Trying another seed must not change the layouts of the cables beside it.
            return self._is_edit and bool(layout or not self._has_layouts)
        if self.is_just_placed or (layout.is_landing and is_in_pile):
            return True
        if self.kept.is_pulled:
            return self._has_moved and not self._is_moved_by_keys
        # While Length or Slack is dragged, each value is solved from the same layout. The next
        # edit of anything else makes the new length part of it.
        has_new_length = shown.is_as_long(self.asked) and not layout.is_as_long(self.asked)
        is_accepted = has_new_length and not (self.is_keyed or self.has_settings_of(self.shown))
        return is_accepted or self.starts_afresh()

    def contacts_of(self, lies: Sequence[StrandPose], others: Tubes) -> Contacts:
        """Find the surfaces and the `others` cables that are beside each segment of some lines."""
        given = (
            layouts.reach_of(lies, self._problem.clearances),
            self._problem.strands_in_air.up[0],
            self._obstacles,
        )
        return layouts.contacts_of(lies, *given, others if self._collides else NO_TUBES)

    def starts_afresh(self) -> bool:
        """Return whether changed settings make the cable start anew instead of from its layout.

        They do if it neither collides nor was shaped by hand, since nothing is then lost.
        """
        layout = self.kept.layout
        if self._collides or self.is_keyed or self.kept.is_pulled or not layout:
            return False
        return not (layout.is_shaped or not layout.contacts or self.has_settings_of(self.kept))

    def carry(self, obstacles: Obstacles, cable: Object, context: EvalContext) -> None:
        """Move the layout and the last rest to the present scene, and note what has moved."""
        self._obstacles = obstacles
        if (bodies := self._problem.given.bodies) is not None:
            # A load may rest on what is far from its cable.
            self.setup += mesh_arrays.checksum(bodies, obstacles.lows, obstacles.highs)
        if self._old:
            self.stored = (migrated := self._migrated(*self._old, cable, context)), migrated
        given = (
            self.names,
            self.asked,
            self._ties.is_held,
            self._problem.strands_in_air.up[0],
            self._obstacles,
        )
        self.kept = self.shown = carrying.carried(self.stored[0], *given)
        if self.stored[1] is not self.stored[0]:
            self.shown = carrying.carried(self.stored[1], *given)

        # A frame change moves anchors too, so an edit shows only against what was last drawn.
        numbers = np.concatenate((self.asked.anchors.reshape(-1), self.kept.supports.reshape(-1)))
        numbers = numbers[abs(numbers) < FLOOR_SIZE / 10]
        total, last = numbers @ np.exp(1j * np.arange(len(numbers))), record.read(cable).figures
        self.placed = [float(total.real), float(total.imag)]
        """A hash of the positions of anchors and supports, as the viewport has them.

        It is continuous in them, so that rounding can be told from a move.
        """
        moved = (
            math.dist(self.placed, last["placed"])
            if "placed" in last
            else (0 if self._old else math.inf)
        )
        self._has_moved = moved > motions.rounding_of(self.asked.anchors)
        # The layout is that of the first frame, so what is animated changes it only there.
        self._is_moved_by_keys = False
        if self._is_edit and self.kept.is_pulled and context.frame != context.first_frame:
            supports = filter(None, map(bpy.data.objects.get, saved.supports_of(cable)))
            needs = set().union(*(context.upstream_of(each, True) for each in (cable, *supports)))
            self._is_moved_by_keys = upstream.is_animated(
                {need for need in needs if need.obj != cable}
            )
        if context.depsgraph and context.depsgraph.mode == "RENDER":
            self.placed = last.get("placed", self.placed)

    def _migrated(
        self, rest: resting.Rest, was_dragged: bool, cable: Object, context: EvalContext
    ) -> DrapeLayout | None:
        """Convert a rest saved in formats 2 to 5 to a layout. Return None if the strands differ.

        If the cable still shows that rest, it is taken to fit the present scene.
        """
        if len(rest.lies) != self._problem.rows:
            return None
        shown, stored = (
            pile.tubes_of(cable, context).starts,
            self._problem.drawn(rest.lies, self._ties, self._problem.segments)[0],
        )
        stored, asked, contacts = stored[:, :-1].reshape(-1, 3), self.asked, None
        allowed = 1e-4 * np.ptp(stored, axis=0).max() + 1e-6 * abs(stored).max()
        if shown.shape == stored.shape and abs(shown - stored).max() < allowed:
            contacts = self.contacts_of(rest.lies, NO_TUBES)
            contacts.gaps[:, 2] = np.nan  # The pile fills these in.
        else:
            then = np.array([lie.anchors for lie in rest.lies])
            asked = asked._replace(anchors=asked.anchors + then - asked.ends, ends=then)
        touches = tuple(data_of(cable)[RESTS].get("touches", ()))
        return DrapeLayout("", rest, self.names, asked, self.setup, contacts, touches, was_dragged)

    def _names(self) -> tuple[str, ...]:
        """Return a name for each strand that stays the same when other spans come and go."""
        spans = self._problem.given.spans
        # The ids of fixed spans are their places, which a drag changes.
        ids = range(len(spans.starts)) if spans.is_fixed else hash_random.mix(*spans.ids()).tolist()
        return tuple(f"{own:x}.{strand}" for own in ids for strand in range(self._problem.lines))

    def _asked(self, settings: Collision, context: EvalContext) -> tuple[LayoutInputs, str]:
        """Return the inputs that are compared with a tolerance, and a digest of the exact ones.

        Moving or turning the whole set changes the rounding of the former.
        """
        own, source = self._problem.strands_in_air, source_of(settings)
        held = source.holders()
        holders = (held[0][0].object, held[-1][1].object) if held else (source.carrier(),) * 2
        paths = [
            _intrinsic_shape(lines.evenly(each.path, PATH_SAMPLES))
            for each in self._problem.orders
            if each.path is not None
        ]
        asked = LayoutInputs(
            table.ends_of(self._problem.given.table).repeat(self._problem.lines, axis=0),
            own.ends,
            np.concatenate((own.tangents, own.side_load[:, None]), axis=1),
            np.array([each[1:3] for each in self._problem.orders]),
            np.column_stack(
                (self._problem.radii, own.weight, own.bending_length, own.compliance, own.friction)
            ),
            np.array(paths).reshape(self._problem.rows, -1)
            if paths
            else np.empty((self._problem.rows, 0)),
            np.array([context.matrix(each) if each else motions.NONE for each in holders], float),
        )
        setup = mesh_arrays.checksum(own.loads, np.array(self._problem.segments), *self._ties)
        # Any other field counts once it is not zero, so the digests in saved files stay.
        others = (each for name, each in own._asdict().items() if name not in _ACCOUNTED_FOR)
        setup += "".join(mesh_arrays.checksum(each) for each in others if each.any())
        return asked, setup


def _intrinsic_shape(points: Floats) -> Floats:
    """Return the distances of a line's points from its ends and its middle.

    No rigid motion changes them.
    """
    return lines.norm(points[:, None] - points[[0, len(points) // 2, -1]])
