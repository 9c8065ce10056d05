"""Plays stiff cables in open air by continuation: each solve starts from the frame before.

A stiff cable may have several stable rests. This keeps it on its side until that snaps through.
"""

from collections import defaultdict
from collections.abc import Hashable

import numpy as np

from ....solver import CatenaryError, Rods, Status
from ....solver.lines import norm
from ...models.rod import RodProblem
from ...models.solution import CableSolution, draw_together
from .played import Played
from .readings import FrameReading, Reading

# As a share of a span's length. A chord that changes by more in one frame is a cut in the shot.
CUT = 0.5


class RodContinuation:
    """The stepper of an island of stiff cables that have no inertia."""

    def __init__(self) -> None:
        self._last: dict[int, tuple[str, Played]] = {}
        """By session id, the digest of each cable's inputs on the last frame, and its rest."""

    def parts(self) -> list[object]:
        """List the objects whose state a `Snapshot` must hold."""
        return [self]

    def advance(self, inputs: FrameReading) -> dict[int, Played | str]:
        """Solve the next frame, and return each cable's shape or its message.

        A cable that fails from its last rest is solved again from scratch.
        """
        found, changed = dict[int, Played | str](), dict[int, Reading]()
        for uid, reading in inputs.readings.items():
            digest, last = self._last.get(uid, ("", None))
            if isinstance(reading, str):
                found[uid] = reading
            elif last and digest == reading.digest:
                found[uid] = last
            else:
                assert isinstance(reading.problem, RodProblem)
                reading.problem.earlier, changed[uid] = last and _start(last, reading), reading
        found |= _solved(changed)
        found |= _solved({uid: each for uid, each in changed.items() if _has_failed(found[uid])})
        self._last = {
            uid: (reading.digest, played)
            for uid, played in found.items()
            if isinstance(played, Played) and isinstance(reading := inputs.readings[uid], Reading)
        }
        return found


def _start(last: Played, reading: Reading) -> Rods | None:
    """Return the last rest as a first guess, unless it failed or the anchors have jumped."""
    before, after = (np.diff(each.problem.ends, axis=1)[:, 0] for each in (last, reading))
    is_alike = (
        before.shape == after.shape and (norm(after - before) < CUT * last.spans.length).all()
    )
    is_alike = is_alike and not _has_failed(last)
    return last.spans if is_alike and isinstance(last.spans, Rods) else None


def _has_failed(played: Played | str) -> bool:
    return isinstance(played, str) or bool((played.spans.status == Status.UNSOLVED).any())


def _solved(readings: dict[int, Reading]) -> dict[int, Played | str]:
    """Solve some cables in batches.

    Each first guess is used up, so a cable that is passed again is solved from scratch.
    """
    batches, found = defaultdict[Hashable, list[int]](list), dict[int, Played | str]()
    for uid, each in readings.items():
        batches[each.problem.batch_key(), each.output, each.segments].append(uid)
    for uids in batches.values():
        solutions, first = [CableSolution(readings[uid].problem) for uid in uids], readings[uids[0]]
        try:
            drawings = draw_together(solutions, first.output, first.segments)
            found |= zip(uids, map(Played, solutions, drawings), strict=True)
        except CatenaryError as error:
            found |= dict.fromkeys(uids, str(error))
        for each in solutions:
            vars(each.problem).pop("earlier", None)
    return found
