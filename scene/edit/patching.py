"""Join Rows of Ports: finds two rows of ports, and hangs a cable between each pair."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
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
from ..data.context import EvalContext
from ..data.modes import INPUTS
from ..update import registry
from ..update.contexts import evaluated_context
from . import anchor_list, changes, checks, makers, presets
from .anchor_list import Anchor

# In bending lengths: the extra length with which a stiff cord joins two ports in an easy loop.
LOOP_LENGTH = 2.5
# In port spacings: the greatest default radius, so that neighbouring cords stay apart.
MAX_RADIUS = 0.2
# In port spacings: how far in front of and behind a port its panel is looked for.
PANEL_REACH = 2
# The most surfaces that one ray looks at, which bounds the search in a crowded rack.
MAX_RAY_HITS = 16
# A port's local axes, in order of preference: Blender's front first, and then up.
AXES = {
    "-Y": (0, -1, 0),
    "Z": (0, 0, 1),
    "X": (1, 0, 0),
    "Y": (0, 1, 0),
    "-Z": (0, 0, -1),
    "-X": (-1, 0, 0),
}


@dataclass(frozen=True)
class PortRows:
    """Two rows with equally many ports. A port is anything that `api.hang` takes as an anchor."""

    first: list[object]
    second: list[object]

    def __iter__(self) -> Iterator[list[object]]:
        return iter((self.first, self.second))

    @cached_property
    def positions(self) -> Floats:
        """The ports' world positions, as (2, ports, 3).

        They only serve to choose defaults, so a port on a bone, a vertex or a cable is taken to be
        at its object's origin. The exact `places.position` needs an anchor that a cable stores.
        """
        context = evaluated_context()
        return np.array([[_position(port, context) for port in row] for row in self])


class Options(NamedTuple):
    """How to join two rows, apart from the cables' own settings."""

    shuffle: bool = False
    preset: Path | None = None
    facing: str = ""
    """The key in `AXES` along which cords leave the ports. If empty, it is detected."""
    extra_length: float | None = None
    """How much longer each cord is than its chord. With None, the settings decide."""


def rows_of(ports: object, others: object = None) -> PortRows:
    """Return `ports` and `others` as rows. Without `others`, find two rows among `ports`."""
    if others is None:
        first, second = _find_rows(_checked_ports("ports", ports))
    else:
        first, second = _checked_ports("ports", ports), _checked_ports("others", others)
    if len(first) != len(second):
        a, b = (
            f' ("{row[0].name}" first)' if isinstance(row[0], Object) else ""
            for row in (first, second)
        )
        raise CatenaryError(
            f"The rows must be equal, but one has {len(first)} ports{a} and the other "
            f"{len(second)}{b}. Select as many in each"
        )
    if both := next((a for a in first if isinstance(a, Object) and a in second), None):
        raise CatenaryError(f'"{both.name}" is in both rows. Leave it out of one')
    return PortRows(first, second)


def join(
    ports: PortRows, options: Options, name: str, output: str, given: Mapping[str, object]
) -> list[Object]:
    """Make a cable for each pair of ports. If one fails, remove those made so far."""
    if not isinstance(options.shuffle, bool | np.bool_):
        raise CatenaryError(f"shuffle must be True or False, not {options.shuffle!r}")
    of_preset = presets.settings_in(options.preset) if options.preset else {}
    each_own = _settings_per_cord(ports, options, of_preset, given)
    starts, ends = _with_normals(ports, options.facing)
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


def default_extra_length(ports: PortRows, settings: Mapping[str, object]) -> float:
    """Return the median pair's slack as a length, or what a stiff cord needs if that is more."""
    first, second = ports.positions
    chord = float(np.median(np.linalg.norm(second - first, axis=1)))
    factor, stiffness = (
        _value_or_default(settings, name) for name in ("length_factor", "bending_length")
    )
    return max(factor * chord, LOOP_LENGTH * stiffness)


def _checked_ports(name: str, ports: object) -> list[object]:
    if isinstance(ports, str) or not isinstance(ports, Iterable) or not (found := list(ports)):
        raise CatenaryError(f"{name} must be a list of one port or more, not {ports!r}")
    if len(found) > limits.MAX_ANCHORS:
        raise CatenaryError(f"There are {len(found):,} ports. The limit is {limits.MAX_ANCHORS:,}")
    for port in found:
        if isinstance(port, Object):
            checks.checked_pointer("a port", port, Object)
        anchor_list.entry_for(port)
    return found


def _find_rows(given: list[object]) -> tuple[list[object], list[object]]:
    """Split some objects into two rows by their origins, and put each row in order."""
    objects = {each for each in given if isinstance(each, Object)}
    if not all(isinstance(each, Object) for each in given):
        raise CatenaryError("rows are found among objects only. Give other anchors as two lists")
    # A box selection also takes in the ports' rack, and the cords that are there already.
    context, objects = evaluated_context(), {each for each in objects if not is_cable(each)}
    ports = [each for each in objects if objects.isdisjoint(context.descendants(each))]
    ports.sort(key=lambda port: port.name)
    if len(ports) < 4:
        raise CatenaryError(f"Two rows take four ports or more, not {len(ports)}")
    points = np.array([context.origin(port) for port in ports])
    if not np.isfinite(points).all():
        raise CatenaryError("A port's position is not a number. Set its Location anew")
    seen: dict[tuple[float, ...], Object] = {}
    for port, point in zip(ports, points.tolist(), strict=True):
        if (other := seen.setdefault(tuple(point), port)) != port:
            raise CatenaryError(
                f'The ports "{other.name}" and "{port.name}" have the same origin. Put the origin '
                "of each where its cord goes in"
            )
    first, second = rows.find(points, motions.rounding_of(points))
    return [ports[at] for at in first], [ports[at] for at in second]


def _partners(count: int, shuffle: bool, seed: object) -> list[int]:
    """Return, for each port of the first row, the index of its partner in the second."""
    keys = hash_random.mix(np.array(seed), np.arange(count)) if shuffle else np.arange(count)
    return np.argsort(keys).tolist()


def _position(port: object, context: EvalContext) -> Floats:
    holder, offset = (port.object, port.offset) if isinstance(port, Anchor) else (port, (0, 0, 0))
    if not isinstance(holder, Object):
        return np.add(checks.checked_point("point", holder), offset)
    return context.origin(holder) + np.array(context.matrix(holder).to_3x3()) @ offset


def _spacing(points: Floats) -> float:
    """Return the median distance between neighbouring ports, or else that between the rows."""
    steps = np.linalg.norm(np.diff(points, axis=1), axis=2)
    return float(np.median(steps if steps.any() else np.linalg.norm(points[1] - points[0], axis=1)))


def _value_or_default(settings: Mapping[str, object], name: str) -> float:
    """Return a number from `settings`, or else its default in the scene's units."""
    declared = registry.settings()[name]
    usual = registry.scaled_defaults(EvalContext().metres_per_unit).get(name)
    value = settings.get(name, usual or declared.options.get("default", 0))
    assert isinstance(value, int | float)
    return value


def _settings_per_cord(
    ports: PortRows, options: Options, of_preset: dict[str, object], given: Mapping[str, object]
) -> list[dict[str, object]]:
    """Return the keywords for each cord, with `given` overruling the preset.

    A palette, a list of shape inputs and a list of materials are dealt out, one to each cord.
    """
    own, materials = checks.without_materials(given)
    values, per_cord = checks.checked_settings({n: v for n, v in own.items() if n != "collection"})
    count, points = len(ports.first), ports.positions
    shape = next((name for name in INPUTS if name in values), "")
    shared = dict(of_preset)
    if "radius" not in shared and (spacing := _spacing(points)):
        shared["radius"] = min(_value_or_default({}, "radius"), MAX_RADIUS * spacing)
    if shape or "mode" in values:
        shared = {name: value for name, value in shared.items() if name not in ("mode", *INPUTS)}
    elif options.extra_length is not None or shared.get("mode", "FACTOR") == "FACTOR":
        extra_length = (
            default_extra_length(ports, shared | values)
            if options.extra_length is None
            else options.extra_length
        )
        ends = points[1, _partners(count, options.shuffle, values.get("seed", 0))]
        chords = np.linalg.norm(ends - points[0], axis=1)
        if chords.all():
            shape = "length_factor"
            per_cord = np.minimum(extra_length / chords, registry.settings()[shape].options["max"])
            shared = {n: value for n, value in shared.items() if n not in ("mode", *INPUTS)}
    dealt: dict[str, Sequence[object]] = {}
    for name, each in ((shape, per_cord), ("material", materials)):
        if each is not None and len(each):
            if len(each) not in (1, count):
                raise CatenaryError(f"there are {len(each):,} values of {name} for {count} cables")
            dealt[name] = list(each)
    if own.pop("palette", None) is not None:
        dealt["color"] = [
            values[n] for n in paint.swatch_names(int(_value_or_default(values, "palette_size")))
        ]
        shared["use_color"] = True
    seed, most = int(_value_or_default(values, "seed")), registry.settings()["seed"].options["max"]
    dealt["seed"] = [(seed + number) % (most + 1) for number in range(count)]  # For unlike kinks.
    return [
        shared | own | {name: each[number % len(each)] for name, each in dealt.items()}
        for number in range(count)
    ]


def _with_normals(ports: PortRows, facing: str) -> tuple[list[object], list[object]]:
    """Return the rows as anchors, giving each bare object the normal of the panel that it is on."""
    context, points = evaluated_context(), ports.positions
    objects = {port for row in ports for port in row if isinstance(port, Object)}

    def turn(port: Object) -> Floats:
        return np.array(context.matrix(port).to_3x3())

    def of_row(row: list[object], own: Floats, other: Floats) -> list[object]:
        bare = {at: p for at, p in enumerate(row) if isinstance(p, Object) and not is_cable(p)}
        found, normal = list(row), None
        # One normal serves the whole row. It is found at the port nearest the middle.
        for at in sorted(bare, key=lambda at: abs(2 * at - len(row))):
            port = bare[at]
            if normal is None and not facing:
                axes = [Vector((turn(port) @ axis).tolist()).normalized() for axis in AXES.values()]
                normal = _panel_normal(
                    own[at], axes, PANEL_REACH * _spacing(points), objects, context
                )
                normal = normal or _clearest_axis(axes, own, other)
            local = np.array(AXES[facing]) if facing else turn(port).T @ np.array(normal)
            if np.isfinite(local).all() and local.any():
                found[at] = Anchor(port, normal=local.tolist())
        return found

    return of_row(ports.first, *points), of_row(ports.second, *points[::-1])


def _panel_normal(
    place: Floats, axes: list[Vector], reach: float, ports: set[Object], context: EvalContext
) -> Vector | None:
    """Return the normal of the surface nearest a port, found by a ray along each of `axes`."""
    port, found = Vector(place.tolist()), list[tuple[float, Vector]]()
    step = max(1e-3 * reach, 2 * motions.rounding_of(place[None]))
    for axis in axes:
        eye = port + reach * axis
        for _ in range(MAX_RAY_HITS):
            is_hit, point, normal, _, obj, _ = context.scene.ray_cast(context.depsgraph, eye, -axis)
            if not is_hit or (height := (point - port).dot(axis)) < -reach:
                break
            if not (obj.original in ports or is_cable(obj.original)) and normal.dot(axis) > 0.5:
                found.append((abs(height), normal))
            eye = point - step * axis
    return min(found, key=lambda pair: pair[0])[1] if found else None


def _clearest_axis(axes: list[Vector], own: Floats, other: Floats) -> Vector:
    """Return the axis that is most nearly perpendicular to a row and to the way to the other.

    It is the guess for ports that have no panel behind them. Of near ties, the first wins.
    """
    along = Vector((own[-1] - own[0]).tolist()).normalized()
    across = Vector((other.mean(axis=0) - own.mean(axis=0)).tolist())
    square = across - along * across.dot(along)
    across = square.normalized() if square.length > 1e-3 * across.length else 0 * square
    return min(axes, key=lambda axis: round(2 * abs(axis.dot(along)) + abs(axis.dot(across)), 1))
