"""Solve spans of cable that resists bending and does not stretch."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import LARGEST, SMALLEST, Floats, Statuses, span_error
from ..elastic import inputs
from ..errors import CatenaryError, Status
from ..lines import left_of, unit
from .given import StiffSpans
from .problem import norm
from .rods import Rods
from .settling import settle

# The limit on the segments of one span.
MAX_SEGMENTS = 4096
# The limit on the segments of all spans in a call, to bound its memory.
MAX_NODES = 2_000_000
_RANGES = {"length": (0, LARGEST), "weight": (SMALLEST, LARGEST), "fraction": (0, 1)}
_RANGES["bending_length"] = _RANGES["length"]


def solve_rod(
    start: ArrayLike,
    end: ArrayLike | None,
    length: ArrayLike,
    bending_length: ArrayLike,
    start_direction: ArrayLike | None = None,
    end_direction: ArrayLike | None = None,
    free_end: ArrayLike = False,
    segments: int = 64,
    *,
    weight: ArrayLike = 1,
    side_load: ArrayLike = (0, 0, 0),
    loads: Iterable[tuple[ArrayLike, ArrayLike]] = (),
    gravity: ArrayLike | None = None,
    previous: Rods | None = None,
    strict: bool = True,
) -> Rods:
    """Hang a stiff cable from each start to each end. Every array broadcasts.

    `bending_length` is the cube root of EI over the weight per length. A direction points from
    its anchor into the cable; with None, or zero, that end turns freely. With `free_end` the cable
    hangs from its start alone, and `end` may be None. `previous`, a result for as many spans, is
    quicker to start from, and keeps to its rest where there are several. The error falls with the
    square of `segments`. The other arguments are as for `solve_elastic`.
    """
    numbers = {"length": length, "bending_length": bending_length, "weight": weight}
    numbers |= {"free_end": np.asarray(free_end, bool) * 1} | inputs.named_loads(loads)
    vectors = {"start": start, "end": start if end is None and np.all(free_end) else end}
    vectors |= {"start_direction": start_direction, "end_direction": end_direction}
    read = inputs.read(vectors | {"side_load": side_load, "gravity": gravity}, numbers)
    if read.axes != 3:
        raise CatenaryError("start must be (..., 3): a stiff cable may leave its plane")
    spans = len(read.numbers["length"])
    _check_size(spans, segments)
    if previous is not None and not (isinstance(previous, Rods) and previous.shape == read.shape):
        raise CatenaryError(f"previous must be a result of solve_rod for spans {read.shape}")

    status, causes = inputs.validate(read.numbers, _RANGES)
    given = _given(read)
    given.length[status != 0] = 0
    found, status = settle(
        given, status, int(segments), None if previous is None else previous._found
    )
    if strict and status.any():
        row = int(np.flatnonzero(status)[0])
        raise span_error(row, read.shape, causes.get(row) or _explain(given, status, row))
    return Rods(given, found, status, read.shape)


def _check_size(spans: int, segments: object) -> None:
    if not spans:
        raise CatenaryError("there are no spans to solve")
    if not isinstance(segments, int | np.integer) or not 4 <= segments <= MAX_SEGMENTS:
        raise CatenaryError(
            f"segments must be a whole number from 4 to {MAX_SEGMENTS:,}, not {segments!r}"
        )
    if (count := spans * int(segments)) > MAX_NODES:
        raise CatenaryError(f"that takes {count:,} segments, and the limit is {MAX_NODES:,}")


def _given(read: inputs.Inputs) -> StiffSpans:
    numbers, vectors = read.numbers, read.vectors
    spans, is_free = len(numbers["length"]), numbers["free_end"] != 0
    pairs: Floats = np.array([each for name, each in numbers.items() if name.startswith("load ")])
    places, forces = pairs.reshape(len(pairs) // 2, 2, spans).transpose(1, 2, 0)
    tangents = unit(np.stack((vectors["start_direction"], -vectors["end_direction"]), axis=1))
    return StiffSpans(
        vectors["start"],
        vectors["end"],
        numbers["length"],
        numbers["bending_length"],
        numbers["weight"],
        vectors["gravity"],
        vectors["side_load"],
        places,
        forces,
        is_free,
        tangents,
        normals=np.zeros((spans, 2, 3)),
        side=left_of(vectors["end"] - vectors["start"], vectors["gravity"]),
        following=np.full(spans, -1),
        slides=np.zeros(spans, bool),
        leads=np.zeros((spans, 2)),
        may_grow=np.zeros(spans, bool),
    )


def _explain(given: StiffSpans, status: Statuses, row: int) -> str:
    if status[row] != Status.TOO_SHORT:
        return "no stable rest was found"
    length, chord = given.length[row], norm(given.ends[row] - given.starts[row])
    if length < chord:
        return f"length {length:.12g} is too short for anchors {chord:.12g} apart"
    return f"length {length:.12g} leaves no slack to turn to the directions of its ends"
