"""Cables that touch each other, and so settle together. A cable alone is a pile of one."""

from collections import Counter
from collections.abc import Generator, Iterator, Mapping, Sequence

import numpy as np
from bpy.types import Object

from ....solver import CatenaryError
from ....solver.arrays import Floats
from ....solver.collision.boxes import around
from ....solver.collision.patch import NO_TUBES, Tubes
from ....solver.general import resting
from ....solver.lines import norm
from ....solver.starts.span import Lie, NoRest, Tangled
from ...data import hash_random, limits, mesh_arrays
from ...data.context import EvalContext
from ...geometry import pile
from .problem import GeneralProblem
from .saved import Digests, Saved

# What is within so many radii of a cable's centre line, and so many of its segments, is beside it.
BESIDE_RADII = 2
BESIDE_SEGMENTS = 0.1
# The boxes by which that is found, for each strand.
BOXES = 48
# A cable that finds no rest is dropped afresh with other bends, so many times in all.
DROPS = 3
_FOLD = hash_random.mix(np.arange(9)) | np.uint64(1)


class Pile:
    """It is solved only if something about one of its cables, or beside one, has changed."""

    def __init__(self, read: Mapping[Object, GeneralProblem], context: EvalContext) -> None:
        """A render's meshes may be finer than the viewport's, so it compares those that move."""
        cables, members = list(read), list(read.values())
        self.members = {each.order: each for each in members}
        self._touch, self._fixed = members[0].reach is not None, dict[int, Tubes]()
        if self._touch:
            boxes = np.array([each.reach for each in members])
            box = boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)
            self._fixed = pile.beneath(cables, *box, context)
        self._tubes = {p.order: _tubes(p, p.last.rest.lies) for p in members}
        self._results: dict[int, Saved | str] = {}
        self._steps: Iterator[float] = iter(())

        is_render = context.depsgraph is not None and context.depsgraph.mode == "RENDER"
        now = {p.order: self._saved(p, p.last.key, p.last.rest) for p in members}
        self._changed = [p for p in members if not _is_as_saved(p, now[p.order], is_render)]
        self._crossed = {
            p.order for p in members if now[p.order].digests.cables != p.last.digests.cables
        }
        if not self._changed:
            # An older rest gets its digests, but joins no pile, which would settle it anew.
            self._results = {
                p.order: p.last if p.last.names else now[p.order]._replace(touches=())
                for p in members
            }
            return
        asked = [(p.last.key, p.names, p.inputs, p.near.digest, p.is_keyed) for p in members]
        text = np.frombuffer(repr(asked).encode(), np.uint8)
        self._key = mesh_arrays.checksum(text, *NO_TUBES.joined(*self._fixed.values()))
        self._steps = self._settling()

    def key_of(self, order: int) -> str:
        """Return what a cable's rest depends on. Storing that rest leaves this as it is."""
        return self._key if self._changed else self.members[order].last.key

    def progress(self) -> Iterator[float]:
        """Go on with the solve, and yield the share that is done."""
        return (share for share in self._steps)

    def result_of(self, order: int) -> Saved:
        """Return one cable's rest, or raise."""
        for _ in self._steps:
            pass
        if order not in self._results:  # The solve was interrupted.
            self._steps = self._settling()
            return self.result_of(order)
        if isinstance(found := self._results[order], str):
            raise CatenaryError(found)
        return found

    def others(self, order: int) -> dict[int, Tubes]:
        """Return the other cables that one may touch, by their orders."""
        return self._fixed | {other: each for other, each in self._tubes.items() if other != order}

    def _settling(self) -> Iterator[float]:
        """A cable that finds no rest keeps its shape, and the others settle round it."""
        left, rests, drops = list(self.members.values()), [], Counter[int]()
        while left and not rests:
            try:
                rests = yield from self._settled(left, drops)
            except CatenaryError as error:
                culprit, message = self._blame(error, left)
                drops[culprit.order] += 1
                if isinstance(error, Tangled) and drops[culprit.order] < DROPS:
                    continue
                self._results[culprit.order] = message
                left.remove(culprit)
        for each, rest in zip(left, rests, strict=True):
            self._tubes[each.order] = _tubes(each, rest.lies)
        for each, rest in zip(left, rests, strict=True):
            self._results[each.order] = self._saved(each, self._key, rest)

    def _settled(
        self, members: list[GeneralProblem], drops: Counter[int]
    ) -> Generator[float, None, list[resting.Rest]]:
        if (count := sum(p.rows * p.segments for p in members if not p.is_tied)) > limits.MAX_PILE:
            raise limits.TooLarge(
                f"Cables that touch each other can have {limits.MAX_PILE:,} segments in all, and "
                f"these have {count:,}"
            )
        moving = {each.order for each in members}
        fixed = self._fixed | {n: each for n, each in self._tubes.items() if n not in moving}
        cables, warm = [], []
        for each in members:
            cable, own = each.to_settle(drops[each.order]), each.order
            earlier = [tubes for order, tubes in fixed.items() if order < own]
            # Within a pile that has not changed, a later cable may well be the lower one.
            earlier += warm * (own in self._crossed or not all(cable.lasts))
            cables.append(cable._replace(beneath=NO_TUBES.joined(*earlier)))
            warm += [self._tubes[own]] * any(cable.lasts)
        return (yield from resting.settle(cables, NO_TUBES.joined(*fixed.values()), self._touch))

    def _blame(
        self, error: CatenaryError, members: list[GeneralProblem]
    ) -> tuple[GeneralProblem, str]:
        row = error.row if isinstance(error, NoRest) else -1
        for each in members:
            if 0 <= row < each.rows:
                return each, f"{each.name_of(row)} {error}"
            row -= each.rows
        culprit = next((each for each in self._changed[::-1] if each in members), members[-1])
        return culprit, f"The cable {error}" if isinstance(error, NoRest) else str(error)

    def _saved(self, member: GeneralProblem, key: str, rest: resting.Rest) -> Saved:
        """Add to a rest the digests of what is beside it, whatever the order and the names."""
        if not (rest.lies and self._touch):
            digests = Digests(*member.inputs, "0", "0", "0")
            return Saved(key, rest, member.names, digests, (), member.was_dragged())
        starts, ends, radii = _tubes(member, rest.lies)
        margins = BESIDE_RADII * radii + BESIDE_SEGMENTS * norm(ends - starts).mean()
        lows, highs = around(starts, ends, margins[:, None])
        count = len(rest.lies[0].line.shares)
        firsts = np.flatnonzero(np.arange(len(lows)) % count % max(count // BOXES, 1) == 0)
        boxes = np.minimum.reduceat(lows, firsts), np.maximum.reduceat(highs, firsts)
        corners, owners = member.near.obstacles.triangles_in(*boxes)
        is_animated, of_faces = member.near.are_animated[owners], _hashes(corners.reshape(-1, 9))
        met = {order: each.within(*boxes) for order, each in self.others(member.order).items()}
        of_cables = _hashes(np.column_stack(NO_TUBES.joined(*met.values())))
        sums = (
            f"{each.sum():x}" for each in (of_faces[~is_animated], of_faces[is_animated], of_cables)
        )
        touches = tuple(sorted(order for order, each in met.items() if len(each.radii)))
        return Saved(
            key, rest, member.names, Digests(*member.inputs, *sums), touches, member.was_dragged()
        )


def _is_as_saved(member: GeneralProblem, now: Saved, is_render: bool) -> bool:
    last = member.last
    if not last.names:
        return member.is_as_shown
    digests = now.digests._replace(still=last.digests.still) if is_render else now.digests
    return (digests, now.names) == (last.digests, last.names)


def _tubes(member: GeneralProblem, lies: Sequence[Lie]) -> Tubes:
    radii = np.resize(member.radii, len(lies)).tolist()
    return NO_TUBES.joined(*map(Tubes.along, (lie.line.points for lie in lies), radii))


def _hashes(rows: Floats) -> np.ndarray:
    return hash_random.mix((rows + 0.0).view(np.uint64) @ _FOLD[: rows.shape[1]])
