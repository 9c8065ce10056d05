"""Fingerprints of a cable's inputs on one frame, by which a bake is found to be out of date.

Each kind of input is summed with random weights. Unlike a hash, such sums can be compared within
the rounding by which machines differ.
"""

import cmath
import math
import zlib
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
from bpy.types import ID, Object
from numpy.typing import ArrayLike

from ...saved_format import SETTINGS
from ...solver import CatenaryError
from ...solver.arrays import Floats
from ...styles.style import Inputs
from ..appearance import traits
from ..appearance.inputs import Look
from ..data import hash_random, record, table
from ..data.cable_settings import settings_of
from ..data.cables import stored_settings
from ..data.context import EvalContext
from ..geometry import pile
from ..models.problem import Problem
from .solutions import rest_of

CAUSES = (
    "the frame rate or the unit scale has changed",
    "its settings have changed",
    "an anchor, or the length, has changed",
    "the cable has been moved or scaled",
    "what it rests on, or how it lies, has changed",
    "a model that it wears has changed",
)
Sum = tuple[float, float, float]
"""The weighted sum in the complex plane, and the size of what was summed."""
# In Blender units: by how much a sum may always differ. It is a tenth of a millimetre.
LEAST = 1e-4
# As a share of the size: by how much more it may differ, for float32 rounding.
ROUNDING = 1e-6
# The settings that change no bake.
_OF_INTERFACE = {"active_anchor", "live", "show_tension", "viewport_detail"}
# The lists that count through the spans. Their indices change when other vertices are deleted.
_OF_SPANS = {"anchors", "overrides"}
# The look's inputs that are left out. The default phase comes from the cable's name, the next two
# turn a load as it swings, and the rest follow from other inputs.
_NOT_MEASURED = (
    "Phase",
    "Pull ",
    "Side ",
    "Clearance",
    "Link Size",
    "Rest Length",
    "Kept Straight",
    "Sleeves",
)


class FingerprintReader:
    """Reads the fingerprints of cables on one frame, each cable once."""

    def __init__(self, context: EvalContext) -> None:
        self.context = context = context.on(context.depsgraph)
        context.is_at_rest = True  # What a cable hangs from may swing otherwise in a bake.
        self._read: dict[Object, tuple[Problem, list[Sum]]] = {}
        self._settings: dict[Object, Sum] = {}

    def of(
        self, cable: Object, problem: Problem | None = None, inputs: Inputs | None = None
    ) -> Floats:
        """Return a cable's fingerprint, a `Sum` for each of `CAUSES`, or raise.

        A `problem` or `inputs` that are passed are not read again.
        """
        problem, sums = self._own(cable, problem)
        found = np.array([*sums, of_models(cable, self.context, inputs)])
        for other in pile.shown(self.context) if problem.reach is not None else ():
            if pile.order_of(other) < pile.order_of(cable):
                found[len(sums) - 1] += self._beneath(other, problem)
        return found

    def of_settings(self, cable: Object) -> Sum:
        """Sum a cable's settings, as its keys and drivers have them."""
        if cable not in self._settings:
            settings = self.context.settings(cable)
            loose = ((f"loose{n}", not each.holds) for n, each in enumerate(settings.anchors))
            own = _settings(settings.evaluated, "", _OF_SPANS)
            self._settings[cable] = _of_named(chain(own, loose))
        return self._settings[cable]

    def _own(self, cable: Object, problem: Problem | None = None) -> tuple[Problem, list[Sum]]:
        """Return a cable's problem, and its sums without its models and the cables beneath it."""
        if cable not in self._read:
            context = self.context
            problem = problem or rest_of(cable, context).problem
            matrix = np.array(context.matrix(cable), float)
            self._read[cable] = (
                problem,
                [
                    (1000 * context.frame_seconds, math.log(context.metres_per_unit), 0),
                    self.of_settings(cable),
                    _summed(_of_spans(problem, matrix[:3, 3])),
                    _summed([matrix]),
                    _summed(problem.support_state()),
                ],
            )
        return self._read[cable]

    def _beneath(self, other: Object, problem: Problem) -> Floats:
        """Return the sum that an earlier cable adds, or zero if it is out of reach.

        A live one counts by its inputs and not by its shape, since in a bake it may swing.
        """
        assert problem.reach is not None
        with suppress(CatenaryError):
            if settings_of(other).live:
                own, sums = self._own(other)
                is_met = own.reach is not None and _meet(own.reach, problem.reach)
                return np.sum(sums[1:], axis=0) * is_met
        place = pile.entry_of(other)
        is_met = _meet(np.array(place[1:3]), problem.reach)
        return np.array(_of_named([(record.read(other).checksum, 1)])) * is_met


def measured(look: Look, inputs: Inputs) -> Inputs:
    """Return a look's inputs if any of them are measured from other objects, or else none."""
    return inputs if look.parts.were_read else {}


def of_models(cable: Object, context: EvalContext, inputs: Inputs | None = None) -> Sum:
    """Sum what is `measured` of the models that a cable wears."""
    if inputs is None:
        inputs = measured(look := Look(cable, context), look.inputs())
    numbers = (
        (f"{name}{index}", math.asinh(part))
        for name, value in inputs.items()
        if isinstance(value, float | tuple) and not name.startswith(_NOT_MEASURED)
        for index, part in enumerate(np.ravel(value).tolist())
    )
    return _of_named(numbers)


def unkeyed(cable: Object) -> Sum:
    """Sum the settings that are the same on every frame."""
    keyed = {path.removeprefix(f"{SETTINGS}.") for path, _ in traits.keyed_paths(cable)}
    return _of_named(_settings(stored_settings(cable), "", keyed))


def cause(then: ArrayLike, now: Floats) -> str:
    """Return the first of `CAUSES` in which two fingerprints differ, or an empty string."""
    gaps = np.hypot(*(np.reshape(then, now.shape) - now)[:, :2].T)
    differs = gaps > LEAST + ROUNDING * now[:, 2]
    return CAUSES[differs.argmax()] if differs.any() else ""


def _of_spans(problem: Problem, origin: Floats) -> Iterator[ArrayLike]:
    """Yield the arrays that describe a problem's spans.

    Points count from the cable's origin, so that a small move shows far from the world's too.
    """
    strands, spans = problem.strands, problem.given.spans
    points = strands[: table.END.stop].T.reshape(-1, 3), spans.markers, *(spans.paths or ())
    yield from (each - origin for each in points)
    yield np.arcsinh(strands[table.END.stop :])
    others = spans._replace(starts=None, ends=None, markers=None)
    yield from (each for each in others if isinstance(each, np.ndarray))
    if (knots := spans.knots) and knots.loads is None:  # A structure's follow from its settings.
        yield from (knots.edges, knots.pinned)


def _settings(group: Any, path: str, skipped: Container[str]) -> Iterator[tuple[str, float]]:
    """Yield the path of each setting that was set, and how far it is from its default.

    Defaults add nothing, so a setting that a later version brings leaves a fingerprint the same.
    """
    fields = group.bl_rna.properties
    for name in group.keys():  # noqa: SIM118 - Only those that were ever set.
        field = fields.get(name)
        if not field or field.is_hidden or name in _OF_INTERFACE or path + name in skipped:
            continue
        if isinstance(value := getattr(group, name), ID):
            yield path + name, 1
        elif field.type == "COLLECTION":
            for number, entry in enumerate(value):
                yield f"{path}{name}[{number}]", 1
                yield from _settings(entry, f"{path}{name}[{number}].", skipped)
        elif isinstance(value, str):
            yield f"{path}{name}={value}", value != field.default
        elif isinstance(value, int):
            yield path + name, value - field.default
        elif value is not None:
            pairs = zip(value, field.default_array, strict=True) if field.is_array else ()
            for index, (own, usual) in enumerate(pairs or [(value, field.default)]):
                yield f"{path}{name}{index}", _log(own) - _log(usual)


def _log(value: float) -> float:
    """Return a signed logarithm, so that a change by 1% counts alike at 1e-5 and at 1e7."""
    return math.copysign(math.log1p(abs(value) * 1e12), value) if math.isfinite(value) else 1e3


def _of_named(numbers: Iterable[tuple[str, float]]) -> Sum:
    """Sum named numbers, each turned in the complex plane by a hash of its name."""
    total = sum(cmath.rect(value, zlib.crc32(name.encode())) for name, value in numbers)
    return total.real, total.imag, 0


def _summed(arrays: Iterable[ArrayLike]) -> Sum:
    """Sum the values of some arrays, each with the weight of its position."""
    values = np.concatenate([np.ravel(each) for each in arrays], dtype=float)
    values[~np.isfinite(values)] = math.pi  # Any finite number that is no usual value will do.
    x, y = _weights(len(values)) @ values
    return x, y, math.sqrt(values @ values)


@lru_cache(maxsize=16)
def _weights(count: int) -> Floats:
    """Return (2, count) random unit vectors, so that a change of one number shows in full."""
    angles = np.pi * hash_random.signed(np.arange(count))
    return np.array((np.cos(angles), np.sin(angles)))


def _meet(first: Floats, second: Floats) -> bool:
    """Return whether two boxes overlap."""
    return bool((first[0] <= second[1]).all() and (second[0] <= first[1]).all())
