"""What a cable is given on one frame, in a few numbers by which a later change shows.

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
# A sum may differ by so much, in Blender units, and by this share of the size.
LEAST, ROUNDING = 1e-4, 1e-6
_OF_INTERFACE = {"active_anchor", "live", "show_tension", "viewport_detail"}
# The spans show what these do, and the numbers in them change when other vertices are deleted.
_OF_SPANS = {"anchors", "overrides"}
# By default a phase is that of the cable's name. The next two turn a load as it swings, and the
# rest follow from the others.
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


class Frame:
    """Reads the givens of cables in one context, each once."""

    def __init__(self, context: EvalContext) -> None:
        self.context = context = context.on(context.depsgraph)
        context.is_at_rest = True  # What a cable hangs from may swing otherwise in a bake.
        self._read: dict[Object, tuple[Problem, list[Sum]]] = {}
        self._settings: dict[Object, Sum] = {}

    def of(
        self, cable: Object, problem: Problem | None = None, inputs: Inputs | None = None
    ) -> Floats:
        """Return a `Sum` for each of `CAUSES`, or raise. What is given is not read again."""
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
                    _summed(problem.surroundings()),
                ],
            )
        return self._read[cable]

    def _beneath(self, other: Object, problem: Problem) -> Floats:
        """An earlier cable counts by what it is given, since in a bake it may swing."""
        assert problem.reach is not None
        with suppress(CatenaryError):
            if settings_of(other).live:
                own, sums = self._own(other)
                is_met = own.reach is not None and _meet(own.reach, problem.reach)
                return np.sum(sums[1:], axis=0) * is_met
        place = pile.place_of(other)
        is_met = _meet(np.array(place[1:3]), problem.reach)
        return np.array(_of_named([(record.read(other).checksum, 1)])) * is_met


def measured(look: Look, inputs: Inputs) -> Inputs:
    """Return a look's inputs, if any of them are measured from other objects."""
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
    """Say which kind of input differs between two sets of sums, if any does."""
    gaps = np.hypot(*(np.reshape(then, now.shape) - now)[:, :2].T)
    differs = gaps > LEAST + ROUNDING * now[:, 2]
    return CAUSES[differs.argmax()] if differs.any() else ""


def _of_spans(problem: Problem, origin: Floats) -> Iterator[ArrayLike]:
    """Points count from the cable's origin, so that a small move shows far out too."""
    strands, spans = problem.strands, problem.given.spans
    points = strands[: table.END.stop].T.reshape(-1, 3), spans.markers, *(spans.paths or ())
    yield from (each - origin for each in points)
    yield np.arcsinh(strands[table.END.stop :])
    others = spans._replace(starts=None, ends=None, markers=None)
    yield from (each for each in others if isinstance(each, np.ndarray))
    if (knots := spans.knots) and knots.loads is None:  # A structure's follow from its settings.
        yield from (knots.edges, knots.pinned)


def _settings(group: Any, path: str, skipped: Container[str]) -> Iterator[tuple[str, float]]:
    """Defaults are left out, so that a setting which a later version adds changes nothing."""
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
    """A change by a given share counts alike, be the setting 1e-5 or 1e7."""
    return math.copysign(math.log1p(abs(value) * 1e12), value) if math.isfinite(value) else 1e3


def _of_named(numbers: Iterable[tuple[str, float]]) -> Sum:
    total = sum(cmath.rect(value, zlib.crc32(name.encode())) for name, value in numbers)
    return total.real, total.imag, 0


def _summed(arrays: Iterable[ArrayLike]) -> Sum:
    values = np.concatenate([np.ravel(each) for each in arrays], dtype=float)
    values[~np.isfinite(values)] = math.pi  # Any finite number that is no usual value will do.
    x, y = _weights(len(values)) @ values
    return x, y, math.sqrt(values @ values)


@lru_cache(maxsize=16)
def _weights(count: int) -> Floats:
    """Each has the length 1, so a change of one number changes the sum by just as much."""
    angles = np.pi * hash_random.signed(np.arange(count))
    return np.array((np.cos(angles), np.sin(angles)))


def _meet(first: Floats, second: Floats) -> bool:
    return bool((first[0] <= second[1]).all() and (second[0] <= first[1]).all())
