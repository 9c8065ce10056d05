"""Finds a pole's docks, and pairs them with those of the next pole."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from bpy.types import Collection, Object

from ...saved_format import HOLDER
from ...solver import CatenaryError
from ...solver.arrays import Floats
from ..data import limits
from ..data.context import EvalContext, transform

Pairs = list[tuple[int, int]]
"""For each wire, the index of its dock on the first pole and on the second."""


def find(pole: Object | Collection, context: EvalContext) -> list[Object]:
    """List a pole's docks by name, or raise if it has too many."""
    docks = every_dock(pole, context)
    if (count := len(docks)) > limits.MAX_DOCKS:
        raise CatenaryError(
            f'"{pole.name}" has {count} docks. The limit is {limits.MAX_DOCKS}, so unparent '
            f"{count - limits.MAX_DOCKS} of its empties"
        )
    return sorted(docks, key=lambda dock: dock.name)


def every_dock(pole: Object | Collection, context: EvalContext) -> list[Object]:
    """List the childless empties below an object, or in the collection that it is or instances."""
    holder = pole if isinstance(pole, Collection) else instanced_by(pole) or pole
    members = holder.all_objects if isinstance(holder, Collection) else context.descendants(holder)
    empties = (each for each in members if each.type == "EMPTY" and not instanced_by(each))
    return [
        empty
        for empty in empties
        if HOLDER not in empty and all(HOLDER in each for each in context.descendants(empty))
    ]


def is_on(pole: Object | Collection, dock: Object) -> bool:
    """Whether a dock that was found on a pole still belongs to it."""
    if collection := pole if isinstance(pole, Collection) else instanced_by(pole):
        return dock in collection.all_objects.values()
    ancestor = dock.parent
    while ancestor and ancestor != pole:
        ancestor = ancestor.parent
    return ancestor is not None


def detached(wired: Sequence[tuple[Object | Collection, Object | None]]) -> tuple[bool, str]:
    """Return whether any pole has lost all its wired docks, and a notice if it has lost any."""
    gone = [(pole, dock) for pole, dock in wired if dock and not is_on(pole, dock)]
    if not gone:
        return False, ""
    kept = {pole for pole, _ in set(wired).difference(gone)}
    notice = f'The dock "{gone[0][1].name}" has left "{gone[0][0].name}". Press Find Docks'
    return any(pole not in kept for pole, _ in gone), notice


def instanced_by(obj: Object) -> Collection | None:
    """Return the collection that an object instances, if any."""
    return obj.instance_collection if obj.instance_type == "COLLECTION" else None


def position(pole: Object, dock: Object, context: EvalContext) -> Floats:
    """Return a dock's place in the world."""
    place = np.array(context.origin(dock))
    if collection := instanced_by(pole):
        return transform(context.matrix(pole), place - collection.instance_offset[:])
    return place


def match(names: list[list[str]], offsets: list[Floats], direction: Floats) -> Pairs:
    """Pair two poles' docks by name, unless that crosses wires, and the rest by position.

    `offsets` are from each pole's origin, and `direction` is from the first pole to the second.
    """
    first, second = (_cross_section(part, direction) for part in offsets)
    first_names, second_names = (_unique_names(part) for part in names)
    pairs = [(at, second_names[name]) for name, at in first_names.items() if name in second_names]
    if _cross(first, second, pairs):
        pairs = by_position(first, second, [a for a, _ in pairs], [b for _, b in pairs])
    spare_first = sorted(set(range(len(first))) - {a for a, _ in pairs})
    spare_second = sorted(set(range(len(second))) - {b for _, b in pairs})
    return sorted(pairs + by_position(first, second, spare_first, spare_second))


def coinciding(names: Sequence[str], offsets: Floats) -> str:
    """Return a message if two docks are in line along X, so that their wires would overlap."""
    apart = offsets[:, None] - offsets
    in_line = np.linalg.norm(apart[..., 1:], axis=2) < 0.1 * np.abs(apart[..., 0])
    return "".join(
        f'The wires of "{names[a]}" and "{names[b]}" coincide' for a, b in np.argwhere(in_line)[:1]
    )


def unequal(poles: Sequence[str], counts: Sequence[int]) -> str:
    """Return a message if the poles differ in their numbers of docks."""
    for pole, count in zip(poles, counts, strict=True):
        if count != counts[0]:
            return (
                f'"{poles[0]}" has {counts[0]} docks and "{pole}" has {count}. Only those '
                "that match are wired"
            )
    return ""


def by_position(first: Floats, second: Floats, rows: list[int], columns: list[int]) -> Pairs:
    """Pair the docks `rows` of `first` with the nearest of the docks `columns` of `second`.

    Partners are swapped until no swap lowers the sum of squared distances, so no two wires meet.
    """
    size = max(len(rows), len(columns))
    if not rows or not columns:
        return []
    cost = np.zeros((size, size))  # Spare docks are paired with nothing, for free.
    cost[: len(rows), : len(columns)] = np.square(first[rows, None] - second[columns]).sum(axis=-1)
    partner = np.arange(size)
    for _ in range(size * size):
        table = cost[:, partner]
        saving = table.diagonal()[:, None] + table.diagonal() - table - table.T
        a, b = divmod(int(saving.argmax()), size)
        if not saving[a, b] > 1e-12 * cost.max():
            break
        partner[[a, b]] = partner[[b, a]]
    return [(row, columns[b]) for row, b in zip(rows, partner, strict=False) if b < len(columns)]


def _unique_names(names: list[str]) -> dict[str, int]:
    """Return the index of each name that occurs once, ignoring a suffix such as `.001`."""
    stems = [re.sub(r"\.\d+$", "", name) for name in names]
    counts = Counter(stems)
    return {stem: index for index, stem in enumerate(stems) if counts[stem] == 1}


def _cross_section(offsets: Floats, direction: Floats) -> Floats:
    """Return docks' offsets as (sideways, height below the top dock, along the line).

    The last is scaled down, so that it counts little in matching.
    """
    run = np.hypot(direction[0], direction[1])
    x, y = direction[:2] / run if run else (1, 0)
    section = offsets @ np.array([(-y, 0, 0.1 * x), (x, 0, 0.1 * y), (0, 1, 0)])
    section[:, 1] -= section[:, 1].max()
    return section


def _cross(first: Floats, second: Floats, pairs: Pairs) -> bool:
    """Return whether two of these wires cross, seen from above."""
    if len(pairs) < 2:
        return False
    here, there = first[[a for a, _ in pairs]], second[[b for _, b in pairs]]
    # Docks one above the other, on a pole that leans a little, are not on different sides.
    sides = []
    for section in (here, there):
        apart = section[:, None] - section
        sides.append(np.sign(apart[..., 0]) * (np.abs(apart[..., 0]) > 0.2 * np.abs(apart[..., 1])))
    return bool((sides[0] * sides[1] < 0).any())
