"""Joins two rows of ports, with a cable for each pair."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Vector

from ...solver import CatenaryError, motions, rows
from ...solver.arrays import Floats
from ...styles import paint
from ..data import hash_random, limits
from ..data.cables import is_cable
from ..data.context import EvalContext, evaluated_context
from ..data.modes import INPUTS
from ..update import registry
from . import anchor_list, changes, checks, makers, presets
from .anchor_list import Anchor

# In bending lengths, the slack with which a stiff cord leaves two ports in an easy loop.
LOOP = 2.5
# In spacings of the ports: the radius of a cord that is given none, so that two stay apart.
MOST_RADIUS = 0.2
# In the same: how far before and behind a port its panel is looked for.
REACH = 2
MOST_SKIPPED = 16
# A port's own axes. Where nothing tells, Blender's front comes first, and then up.
AXES = {
    "-Y": (0, -1, 0),
    "Z": (0, 0, 1),
    "X": (1, 0, 0),
    "Y": (0, 1, 0),
    "-Z": (0, 0, -1),
    "-X": (-1, 0, 0),
}

Rows = tuple[list[object], list[object]]


class Options(NamedTuple):
    shuffle: bool = False
    preset: Path | None = None
    facing: str = ""
    """One of `AXES`, or nothing to find it."""
    spare: float | None = None
    """How much longer each cord is than the straight line."""


def rows_of(ports: object, others: object = None) -> Rows:
    """Return two equal rows: those given, or those that some objects form."""
    if others is None:
        first, second = _found(_listed("ports", ports))
    else:
        first, second = _listed("ports", ports), _listed("others", others)
    if len(first) != len(second):
        a, b = (
            f' ("{row[0].name}" first)' if isinstance(row[0], Object) else ""
            for row in (first, second)
        )
        raise CatenaryError(
            f"The rows must be equal, but one has {len(first)} ports{a} and the other "
            f"{len(second)}{b}"
        )
    if both := next((a for a in first if isinstance(a, Object) and a in second), None):
        raise CatenaryError(f'"{both.name}" is in both rows')
    return first, second


def join(
    ports: Rows, options: Options, name: str, output: str, given: Mapping[str, object]
) -> list[Object]:
    """Make a cable for each pair of ports, or none at all."""
    if not isinstance(options.shuffle, bool | np.bool_):
        raise CatenaryError(f"shuffle must be True or False, not {options.shuffle!r}")
    of_preset = presets.settings_in(options.preset) if options.preset else {}
    each_own = _settings(ports, options, of_preset, given)
    starts, ends = _anchors(ports, options.facing)
    order = _partners(len(ends), options.shuffle, given.get("seed", 0))
    known, made = {*bpy.data.materials, *bpy.data.node_groups}, list[Object]()
    try:
        for start, end, own in zip(starts, order, each_own, strict=True):
            made.append(makers.through_anchors([start, ends[end]], False, name, output, own))
            if options.preset:
                presets.note(made[-1], options.preset, of_preset.keys() - given.keys())
    except BaseException:
        for cable in made:
            changes.remove(cable)
        bpy.data.batch_remove([*{*bpy.data.materials, *bpy.data.node_groups} - known])
        raise
    return made


def usual_spare(ports: Rows, settings: Mapping[str, object]) -> float:
    """Return the slack that some settings give a pair in order, or what a stiff cord needs."""
    first, second = _places(ports)
    chord = float(np.median(np.linalg.norm(second - first, axis=1)))
    factor, stiffness = (_number(settings, name) for name in ("length_factor", "bending_length"))
    return max(factor * chord, LOOP * stiffness)


def _listed(name: str, ports: object) -> list[object]:
    if isinstance(ports, str) or not isinstance(ports, Iterable) or not (found := list(ports)):
        raise CatenaryError(f"{name} must be a list of one port or more, not {ports!r}")
    if len(found) > limits.MAX_ANCHORS:
        raise CatenaryError(f"There are {len(found):,} ports. The limit is {limits.MAX_ANCHORS:,}")
    for port in found:
        if isinstance(port, Object):
            checks.checked_pointer("a port", port, Object)
        anchor_list.entry_for(port)
    return found


def _found(given: list[object]) -> Rows:
    objects = {each for each in given if isinstance(each, Object)}
    if not all(isinstance(each, Object) for each in given):
        raise CatenaryError("rows are found among objects only. Give other anchors as two lists")
    # A box round the ports also selects their rack, and the cords that are there already.
    context, objects = evaluated_context(), {each for each in objects if not is_cable(each)}
    ports = [each for each in objects if objects.isdisjoint(context.descendants(each))]
    ports.sort(key=lambda port: port.name)
    if len(ports) < 4:
        raise CatenaryError(f"Two rows take four ports or more, not {len(ports)}")
    points = np.array([context.origin(port) for port in ports])
    if not np.isfinite(points).all():
        raise CatenaryError("A port's position is not a number")
    seen: dict[tuple[float, ...], Object] = {}
    for port, point in zip(ports, points.tolist(), strict=True):
        if (other := seen.setdefault(tuple(point), port)) != port:
            raise CatenaryError(f'The ports "{other.name}" and "{port.name}" have the same origin')
    first, second = rows.find(points, motions.rounding_of(points))
    return [ports[at] for at in first], [ports[at] for at in second]


def _partners(count: int, shuffle: bool, seed: object) -> list[int]:
    keys = hash_random.mix(np.array(seed), np.arange(count)) if shuffle else np.arange(count)
    return np.argsort(keys).tolist()


def _places(ports: Rows) -> Floats:
    """The ports in the world, as (2, n, 3). One on a bone, a vertex or a cable is its object's."""
    context = evaluated_context()

    def place(port: object) -> Floats:
        held, offset = (port.object, port.offset) if isinstance(port, Anchor) else (port, (0, 0, 0))
        if not isinstance(held, Object):
            return np.add(checks.checked_point("point", held), offset)
        return context.origin(held) + np.array(context.matrix(held).to_3x3()) @ offset

    return np.array([[place(port) for port in row] for row in ports])


def _spacing(points: Floats) -> float:
    steps = np.linalg.norm(np.diff(points, axis=1), axis=2)
    return float(np.median(steps if steps.any() else np.linalg.norm(points[1] - points[0], axis=1)))


def _number(settings: Mapping[str, object], name: str) -> float:
    declared = registry.settings()[name]
    usual = registry.scaled_defaults(EvalContext().metres_per_unit).get(name)
    value = settings.get(name, usual or declared.options.get("default", 0))
    assert isinstance(value, int | float)
    return value


def _settings(
    ports: Rows, options: Options, of_preset: dict[str, object], given: Mapping[str, object]
) -> list[dict[str, object]]:
    """Each cord's own. A palette, and a list of shape inputs or materials, are dealt out."""
    own, materials = checks.without_materials(given)
    values, per_cord = checks.checked_settings({n: v for n, v in own.items() if n != "collection"})
    count, points = len(ports[0]), _places(ports)
    shape = next((name for name in INPUTS if name in values), "")
    shared = dict(of_preset)
    if "radius" not in shared and (spacing := _spacing(points)):
        shared["radius"] = min(_number({}, "radius"), MOST_RADIUS * spacing)
    if shape or "mode" in values:
        shared = {name: value for name, value in shared.items() if name not in ("mode", *INPUTS)}
    elif options.spare is not None or shared.get("mode", "FACTOR") == "FACTOR":
        spare = usual_spare(ports, shared | values) if options.spare is None else options.spare
        ends = points[1, _partners(count, options.shuffle, values.get("seed", 0))]
        chords = np.linalg.norm(ends - points[0], axis=1)
        if chords.all():
            shape = "length_factor"
            per_cord = np.minimum(spare / chords, registry.settings()[shape].options["max"])
            shared = {n: value for n, value in shared.items() if n not in ("mode", *INPUTS)}
    dealt: dict[str, Sequence[object]] = {}
    for name, each in ((shape, per_cord), ("material", materials)):
        if each is not None and len(each):
            if len(each) not in (1, count):
                raise CatenaryError(f"there are {len(each):,} values of {name} for {count} cables")
            dealt[name] = list(each)
    if own.pop("palette", None) is not None:
        dealt["color"] = [
            values[n] for n in paint.swatch_names(int(_number(values, "palette_size")))
        ]
        shared["use_color"] = True
    seed, most = int(_number(values, "seed")), registry.settings()["seed"].options["max"]
    dealt["seed"] = [(seed + number) % (most + 1) for number in range(count)]  # Kinks then differ.
    return [
        shared | own | {name: each[number % len(each)] for name, each in dealt.items()}
        for number in range(count)
    ]


def _anchors(ports: Rows, facing: str) -> Rows:
    """Give each port that is a bare object the normal along which a stiff cord leaves it."""
    context, points = evaluated_context(), _places(ports)
    objects = {port for row in ports for port in row if isinstance(port, Object)}

    def turn(port: Object) -> Floats:
        return np.array(context.matrix(port).to_3x3())

    def of_row(row: list[object], own: Floats, other: Floats) -> list[object]:
        bare = {at: p for at, p in enumerate(row) if isinstance(p, Object) and not is_cable(p)}
        found, normal = list(row), None
        for at in sorted(bare, key=lambda at: abs(2 * at - len(row))):
            port = bare[at]
            if normal is None and not facing:
                ways = [Vector((turn(port) @ axis).tolist()).normalized() for axis in AXES.values()]
                normal = _panel_normal(own[at], ways, REACH * _spacing(points), objects, context)
                normal = normal or _free_way(ways, own, other)
            local = np.array(AXES[facing]) if facing else turn(port).T @ np.array(normal)
            if np.isfinite(local).all() and local.any():
                found[at] = Anchor(port, normal=local.tolist())
        return found

    return of_row(ports[0], *points), of_row(ports[1], *points[::-1])


def _panel_normal(
    place: Floats, ways: list[Vector], reach: float, ports: set[Object], context: EvalContext
) -> Vector | None:
    """The normal of the nearest surface that is seen when looking at a port along one of `ways`."""
    port, found = Vector(place.tolist()), list[tuple[float, Vector]]()
    step = max(1e-3 * reach, 2 * motions.rounding_of(place[None]))
    for way in ways:
        eye = port + reach * way
        for _ in range(MOST_SKIPPED):
            is_hit, point, normal, _, obj, _ = context.scene.ray_cast(context.depsgraph, eye, -way)
            if not is_hit or (height := (point - port).dot(way)) < -reach:
                break
            if not (obj.original in ports or is_cable(obj.original)) and normal.dot(way) > 0.5:
                found.append((abs(height), normal))
            eye = point - step * way
    return min(found, key=lambda pair: pair[0])[1] if found else None


def _free_way(ways: list[Vector], own: Floats, other: Floats) -> Vector:
    """The first of some ways that is most nearly square to a row, and to the way to the other."""
    along = Vector((own[-1] - own[0]).tolist()).normalized()
    across = Vector((other.mean(axis=0) - own.mean(axis=0)).tolist())
    square = across - along * across.dot(along)
    across = square.normalized() if square.length > 1e-3 * across.length else 0 * square
    return min(ways, key=lambda way: round(2 * abs(way.dot(along)) + abs(way.dot(across)), 1))
