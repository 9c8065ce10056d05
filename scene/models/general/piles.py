"""Piles: cables that touch each other, and so settle together. A lone cable is a pile of one.

A pile decides which rest is shown, what a solve starts from, and whether a layout changes.
"""

from collections import Counter
from collections.abc import Generator, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from ....solver import CatenaryError
from ....solver.arrays import Floats
from ....solver.collision.patch import NO_TUBES, Tubes
from ....solver.collision.proximity import gaps_to_tubes
from ....solver.general import layouts, resting
from ....solver.general.carrying import Carried
from ....solver.general.layouts import Contacts, DrapeLayout
from ....solver.starts.span import NoRest, StrandPose, Tangled
from ...data import limits, mesh_arrays
from .problem import GeneralProblem, Settled

# How often in all a tangled cable is dropped, each time with another seed.
MAX_DROPS = 3


class _PileState:
    """One state of all of a pile's cables in the present scene: their layouts, or last rests."""

    def __init__(
        self,
        members: Mapping[int, GeneralProblem],
        carried: Mapping[int, Carried],
        fixed: Mapping[int, Tubes],
    ) -> None:
        self._members, self.carried, self._fixed = members, carried, fixed
        self.tubes = {order: _tubes(members[order], each.lies) for order, each in carried.items()}

    def is_rest(self) -> bool:
        """Return whether this is still a rest, since no setting and no contact has changed."""
        pairs = ((self._members[order], each) for order, each in self.carried.items())
        return all(member.tracker.has_settings_of(each) for member, each in pairs) and self.fits()

    def fits(self) -> bool:
        """Return whether all cables have the same anchors, obstacles and neighbours as before."""
        is_whole = all(each.is_whole for each in self.carried.values())
        return is_whole and len(self.steady) == len(self.carried) and not self.crossed

    @cached_property
    def steady(self) -> dict[int, DrapeLayout]:
        """The layouts, by pile order, of the cables whose anchors and obstacles are unchanged."""
        found = {}
        for order, each in self.carried.items():
            if each.is_whole and (same := _if_surfaces_match(self._members[order], each)):
                found[order] = same
        return found

    @cached_property
    def crossed(self) -> set[int]:
        """The pile orders of the cables whose gaps to other cables have changed."""
        return {order for order in self.carried if self._is_crossed(order)}

    def _is_crossed(self, order: int) -> bool:
        layout, lies, *_ = self.carried[order]
        if not (layout and layout.contacts and self._members[order].reach is not None):
            return False
        starts, ends = layouts.segments_of(known) if (known := _known(lies)) else NO_TUBES[:2]
        if len(starts) != len(layout.contacts.reach):
            return True
        depth = self._members[order].clearances.min() / 2

        def is_inside(gaps: Floats) -> bool:
            return bool((gaps < -depth).all())

        gaps, reach = layout.contacts.gaps.copy(), layout.contacts.reach
        others = list(_others(order, self._fixed, self.tubes).values())
        gaps[:, 2] = gaps_to_tubes(starts, ends, reach, NO_TUBES.joined(*others))
        if is_inside(gaps[:, 2]):  # A copy that has yet to be moved is just inside its original.
            found = (gaps_to_tubes(starts, ends, reach, each) for each in others)
            gaps[:, 2] = np.min([reach, *(each for each in found if not is_inside(each))], axis=0)
        return bool(layouts.changed_gaps(layout, gaps).any())


class Pile:
    """Cables that settle together, each known by its pile order.

    It is solved only if neither the layouts nor the last rests are still at rest.
    """

    def __init__(self, members: Sequence[GeneralProblem], fixed: Mapping[int, Tubes]) -> None:
        """Choose the state to show or to start from. `fixed` cables do not give way."""
        self.members, self._fixed = {each.order: each for each in members}, dict(fixed)
        self._collides = members[0].reach is not None
        self._results: dict[int, Settled | str] = {}
        self._steps: Iterator[float] = iter(())

        self._kept = kept = shown = _PileState(
            self.members, {p.order: p.tracker.kept for p in members}, self._fixed
        )
        if any(each.tracker.shown is not each.tracker.kept for each in members):
            shown = _PileState(
                self.members, {p.order: p.tracker.shown for p in members}, self._fixed
            )
        self._edits_layouts = any(each.tracker.is_acted_on(len(members) > 1) for each in members)
        self._is_moved_by_frame = not self._edits_layouts and any(
            each.tracker.kept.is_pulled for each in members
        )
        # With an obstacle that cannot be read both states seem to fit, so the last rest goes first.
        states = (shown, kept) if any(each.near.unread for each in members) else (kept, shown)
        for state in () if self._edits_layouts else states:
            if state.is_rest():
                self._tubes, self._key = state.tubes, ""
                self._results = {order: self._saved_result(order, state) for order in self.members}
                return

        # If the two differ only by settings, the last rest becomes the layout.
        if not (
            self._edits_layouts
            or kept.fits()
            or any(each.tracker.shows_other_scene() for each in members)
        ):
            self._kept = kept = shown
        # An obstacle that merely came or went must leave no trace, so that starts from the layout.
        goes_on = (
            self._edits_layouts or self._is_moved_by_frame or (not kept.fits() and shown.fits())
        )
        self._start = shown if goes_on else kept
        self._tubes = dict(self._start.tubes)
        asked = [
            (
                p.tracker.inputs,
                p.near.digest,
                p.tracker.is_keyed,
                own.layout and own.layout.key,
                self._edits_layouts,
            )
            for p, own in zip(members, self._start.carried.values(), strict=True)
        ]
        text = np.frombuffer(repr(asked).encode(), np.uint8)
        self._key = mesh_arrays.checksum(text, *NO_TUBES.joined(*self._fixed.values()))
        self._steps = self._settle_all()

    def key_of(self, order: int) -> str:
        """Return a digest of what a cable's rest depends on. Saving the rest does not alter it."""
        return self._key or self.result_of(order).shown.key

    def progress(self) -> Iterator[float]:
        """Continue the solve, and yield the fraction that is done."""
        return (share for share in self._steps)

    def result_of(self, order: int) -> Settled:
        """Finish the solve and return one cable's result. Raise if it has found no rest."""
        for _ in self._steps:
            pass
        if order not in self._results:  # The solve was interrupted.
            self._steps = self._settle_all()
            return self.result_of(order)
        if isinstance(found := self._results[order], str):
            raise CatenaryError(found)
        return found

    def others(self, order: int) -> dict[int, Tubes]:
        """Return the other cables that one may touch, by pile order."""
        return _others(order, self._fixed, self._tubes)

    def _saved_result(self, order: int, state: _PileState) -> Settled:
        """Return a cable's saved rest as its result, without solving.

        It gets a new key, and so is saved again, if it was moved or a support was renamed.
        """
        member, shown = self.members[order], state.steady[order]
        lies, stored = (
            _known(state.carried[order].lies),
            member.tracker.stored[state is not self._kept],
        )
        # A migrated rest has no gaps to other cables. They are filled in once it meets one.
        if (contacts := shown.contacts) and np.isnan(contacts.gaps[0, 2]):
            others = NO_TUBES.joined(*self.others(order).values())
            gaps = gaps_to_tubes(*layouts.segments_of(lies), contacts.reach, others)
            contacts.gaps[:, 2] = gaps if (gaps < contacts.reach).any() else np.nan
        shown = shown._replace(touches=self._touched(order, lies, contacts))
        if not (stored and stored.key) or _digest(shown) != _digest(stored):
            shown = shown._replace(key=_digest(shown))
        layout = shown if state is self._kept else self._layout_of(order)
        return Settled(shown.rest._replace(lies=lies), layout, shown)

    def _layout_of(self, order: int) -> DrapeLayout | None:
        return self._kept.steady.get(order, self._kept.carried[order].layout)

    def _settle_all(self) -> Iterator[float]:
        """Settle the pile and fill in the results, yielding the fraction that is done.

        A tangled cable is dropped again. One that still finds no rest keeps its shape, and the
        others settle round it.
        """
        left, rests, drops = list(self.members.values()), [], Counter[int]()
        while left and not rests:
            try:
                rests = yield from self._settle_once(left, drops)
            except CatenaryError as error:
                culprit, message = self._blame(error, left)
                drops[culprit.order] += 1
                if (
                    isinstance(error, Tangled)
                    and drops[culprit.order] < MAX_DROPS
                    and not culprit.tracker.has_hand_work
                ):
                    continue
                self._results[culprit.order] = message
                left.remove(culprit)
        for each, rest in zip(left, rests, strict=True):
            self._tubes[each.order] = _tubes(each, rest.lies)
        for each, rest in zip(left, rests, strict=True):
            shown = self._as_layout(each, rest)
            layout = (
                shown
                if self._edits_layouts or not all(each.tracker.kept.lies)
                else self._layout_of(each.order)
            )
            # What a frame has moved is never stored, or the other frames would start from it.
            self._results[each.order] = Settled(
                rest, None if self._is_moved_by_frame else layout, shown
            )

    def _settle_once(
        self, members: list[GeneralProblem], drops: Counter[int]
    ) -> Generator[float, None, list[resting.Rest]]:
        """Run the solver once on some members. `drops` counts the failed tries of each."""
        check_size(members)
        moving, start = {each.order for each in members}, self._start
        fixed = self._fixed | {n: each for n, each in self._tubes.items() if n not in moving}
        cables, warm = [], []
        for each in members:
            own = each.order
            cable = each.to_settle(start.carried[own], drops[own])
            earlier = [tubes for order, tubes in fixed.items() if order < own]
            # Within a pile that has not changed, a later cable may well be the lower one.
            earlier += warm * (not all(cable.lasts) or own in start.crossed)
            beneath = NO_TUBES.joined(*earlier)
            cables.append(cable._replace(beneath=beneath, is_steady=own in start.steady))
            warm += [self._tubes[own]] * any(cable.lasts)
        return (yield from resting.settle(cables, NO_TUBES.joined(*fixed.values()), self._collides))

    def _blame(
        self, error: CatenaryError, members: list[GeneralProblem]
    ) -> tuple[GeneralProblem, str]:
        """Return the cable that an error is about, and its message.

        If the solver names no strand, it is the topmost cable that was just changed.
        """
        row = error.row if isinstance(error, NoRest) else -1
        for each in members:
            if 0 <= row < each.rows:
                return each, f"{each.name_of(row)} {error}"
            row -= each.rows
        culprit = max(
            members[::-1],
            key=lambda p: (
                p.tracker.is_just_placed
                or not p.tracker.has_settings_of(self._start.carried[p.order])
            ),
        )
        return culprit, f"The cable {error}" if isinstance(error, NoRest) else str(error)

    def _as_layout(self, member: GeneralProblem, rest: resting.Rest) -> DrapeLayout:
        """Return a rest as a layout, with its inputs and its contacts."""
        contacts = member.tracker.contacts_of(
            rest.lies, NO_TUBES.joined(*self.others(member.order).values())
        )
        touches, last = self._touched(member.order, rest.lies, contacts), member.tracker.kept.layout
        return DrapeLayout(
            self._key,
            rest,
            member.tracker.names,
            member.tracker.asked,
            member.tracker.setup,
            contacts,
            touches,
            is_shaped=bool(last and last.is_shaped) or member.tracker.kept.is_pulled,
            is_disturbed=not (self._edits_layouts or self._kept.fits()),
            is_landing=self._edits_layouts and not self.members.keys() >= set(touches),
        )

    def _touched(
        self, order: int, lies: Sequence[StrandPose], contacts: Contacts | None
    ) -> tuple[int, ...]:
        """Return the pile orders of the cables that are beside one."""
        if not contacts or not (is_near := contacts.gaps[:, 2] < contacts.reach).any():
            return ()
        starts, ends, reach = (
            each[is_near] for each in (*layouts.segments_of(lies), contacts.reach)
        )
        others = sorted(self.others(order).items())
        return tuple(
            n for n, own in others if (gaps_to_tubes(starts, ends, reach, own) < reach).any()
        )


def check_size(members: Sequence[GeneralProblem]) -> None:
    """Raise if some cables have too many segments to settle together."""
    if (count := sum(p.rows * p.segments for p in members if not p.is_network)) > limits.MAX_PILE:
        raise limits.TooLarge(
            f"Cables that touch each other can have {limits.MAX_PILE:,} segments in all, and "
            f"these have {count:,}. Lower their Segments, or turn Collide off on some"
        )


def _if_surfaces_match(member: GeneralProblem, carried: Carried) -> DrapeLayout | None:
    """Return a layout if the surfaces beside it are unchanged, though they be other objects."""
    if not ((layout := carried.layout) and (then := layout.contacts)):
        return layout
    up, lies = member.strands_in_air.up[0], layout.rest.lies
    now = layouts.contacts_of(lies, then.reach, up, member.obstacles, NO_TUBES)
    # An object that Blender has not evaluated is taken to be as it was.
    is_unread = np.zeros(len(then.reach), bool)
    for each in (then, now):
        is_unread |= np.array([*(s.name in member.near.unread for s in each.supports), False])[
            each.owners
        ]
    if layouts.changed_gaps(layout, now.gaps)[~is_unread, :2].any():
        return None
    is_known = is_unread.any() or len(carried.supports) == len(then.supports)
    return layout if is_known else layout._replace(contacts=now._replace(gaps=then.gaps))


def _digest(layout: DrapeLayout) -> str:
    """Return a checksum of a layout's points, supports and neighbours."""
    supports = layout.contacts.supports if layout.contacts else ()
    text = repr((layout.touches, layout.setup, [each.name for each in supports]))
    arrays = *layouts.segments_of(layout.rest.lies), *(each.matrix for each in supports)
    return mesh_arrays.checksum(np.frombuffer(text.encode(), np.uint8), *arrays)


def _others(order: int, fixed: Mapping[int, Tubes], own: Mapping[int, Tubes]) -> dict[int, Tubes]:
    return {**fixed, **{other: each for other, each in own.items() if other != order}}


def _known(lies: Sequence[StrandPose | None]) -> list[StrandPose]:
    return [lie for lie in lies if lie]


def _tubes(member: GeneralProblem, lies: Sequence[StrandPose | None]) -> Tubes:
    """Return a cable's segments with their radii, for other cables to collide with."""
    pairs = zip(lies, member.radii.tolist(), strict=True)
    return NO_TUBES.joined(*(Tubes.along(lie.line.points, radius) for lie, radius in pairs if lie))
