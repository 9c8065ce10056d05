"""Checks and flattens a caller's arrays."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import LARGEST, Floats, Statuses, as_floats, span_error
from ..errors import CatenaryError, Status
from ..lines import unit


class Inputs(NamedTuple):
    """A caller's arguments, broadcast and flattened to a row for each span."""

    shape: tuple[int, ...]
    axes: int
    vectors: dict[str, Floats]
    """Each as (spans, 3)."""
    numbers: dict[str, Floats]


def read(vectors: Mapping[str, ArrayLike | None], numbers: Mapping[str, ArrayLike]) -> Inputs:
    """Check and broadcast inputs. `vectors` holds "start" and "gravity"; None means a default."""
    start = as_floats("start", vectors["start"])
    if start.shape[-1:] not in ((2,), (3,)):
        raise CatenaryError(f"start must be (..., 3) or (..., 2), not {start.shape}")
    axes, arrays = start.shape[-1], {}
    for name, value in vectors.items():
        default = -np.eye(axes)[-1] * (name == "gravity")
        is_default = value is None and name not in ("start", "end")
        array = as_floats(name, default if is_default else value)
        if array.shape == (3,) and name == "side_load" and not array.any():
            array = default
        if array.shape[-1:] != (axes,):
            raise CatenaryError(f"{name} must be (..., {axes}) like start, not {array.shape}")
        arrays[name] = array
    scalars = {name: as_floats(name, value) for name, value in numbers.items()}
    shapes = {n: a.shape[:-1] for n, a in arrays.items()} | {n: a.shape for n, a in scalars.items()}
    try:
        shape = np.broadcast_shapes(*shapes.values())
    except ValueError:
        sizes = ", ".join(f"{name} {each}" for name, each in shapes.items() if each)
        raise CatenaryError(f"these do not broadcast to one set of spans: {sizes}") from None

    flat = {}
    for name, array in arrays.items():
        flat[name] = np.zeros((int(np.prod(shape)), 3))
        flat[name][:, :axes] = np.broadcast_to(array, (*shape, axes)).reshape(-1, axes)
        if not (np.abs(array) <= LARGEST).all() and flat[name].size:
            bad = ~(np.abs(flat[name]) <= LARGEST).all(axis=1)
            raise span_error(int(bad.argmax()), shape, f"{name} is not finite, or is too large")
    if (bad := ~(np.abs(flat["gravity"]) @ np.ones(3) > 1e-100)).any():
        raise span_error(int(bad.argmax()), shape, "gravity is zero")
    flat["gravity"] = unit(flat["gravity"])
    columns = {name: np.broadcast_to(array, shape).flatten() for name, array in scalars.items()}
    return Inputs(shape, axes, flat, columns)


def validate(
    numbers: dict[str, Floats], ranges: Mapping[str, tuple[float, float]]
) -> tuple[Statuses, dict[int, str]]:
    """Return a status for each span, and messages by row for values out of range.

    Such values are replaced by 1 in place. Only the first of each input gets a message.
    """
    status, causes = np.zeros(len(numbers["weight"]), np.uint8), {}
    for name, values in numbers.items():
        low, high = ranges.get(name.split()[-1], (-LARGEST, LARGEST))
        if (bad := ~((values >= low) & (values <= high))).any():
            row = int(bad.argmax())
            causes.setdefault(row, f"{name} {values[row]:g} is outside {low:g} to {high:g}")
            status[bad], values[bad] = Status.INVALID, 1
    return status, causes


def named_loads(loads: Iterable[tuple[ArrayLike, ArrayLike]]) -> dict[str, ArrayLike]:
    """Name each load's fraction and force, for `read` and its messages."""
    try:
        pairs = [(place, force) for place, force in loads]
    except (TypeError, ValueError):
        raise CatenaryError("loads must be pairs of a fraction and a force") from None
    return {
        f"load {number}'s {word}": value
        for number, pair in enumerate(pairs)
        for word, value in zip(("fraction", "force"), pair, strict=True)
    }


def frames(chords: Floats, up: Floats) -> np.ndarray:
    """Return axes as (spans, 3, 3): x along each chord's run, and z up."""
    level = chords - np.einsum("si,si->s", chords, up)[:, None] * up
    is_plumb = np.linalg.norm(level, axis=1) <= 1e-14 * np.linalg.norm(chords, axis=1)
    level[is_plumb] = np.eye(3)[(np.abs(up[is_plumb]) + np.array((0, 0.1, 0.9))).argmin(axis=1)]
    across = unit(np.cross(up, level))
    return np.stack((np.cross(across, up), across, up), axis=1)
