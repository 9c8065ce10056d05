"""A cable's spans as chains of equal rods at rest."""

from collections.abc import Sequence
from itertools import pairwise
from numbers import Integral
from typing import NamedTuple

import numpy as np
from bpy.types import Object
from mathutils import Vector

from ....saved_format import NORMAL
from ....solver import CatenaryError
from ....solver.arrays import Floats
from ....solver.lines import at, distances_along, dot, norm
from ....solver.solution import Solution, unit
from ....solver.statics import rigid_chain
from ....styles import style_of
from ....styles.spans import LEVEL, ODD_HEADING, SWINGING
from ...data import table
from ...data.cable_settings import settings_of
from ...data.context import EvalContext, evaluated_context
from ...geometry.lines import steps_of
from ...models import features
from ...models.problem import Drawing
from ...sources.structures import is_tied
from ...update import solutions

# With less slack than this the pull is so great that no simulation holds the shape.
LEAST_FACTOR = 1e-3
MAX_PARTICLES = 10_000_000


class Rope(NamedTuple):
    """Data for an engine's own Verlet rope, in world space."""

    positions: Floats
    """(spans, particles, 3): where equal masses rest. The first and last are pinned."""
    rest_lengths: Floats
    """(spans, particles - 1)."""


def verlet_rope(cable: Object, particles: int) -> Rope:
    """Return where so many equal masses rest in each span."""
    spans = solutions.rest_of(cable, evaluated_context()).spans
    check_count("particles", particles, 2, MAX_PARTICLES, len(spans.length))
    up = table.up_of(settings_of(cable).gravity)
    points = _joints(spans, particles - 1, up)
    return Rope(points, steps_of(points))


def joints(
    cable: Object, context: EvalContext, name: str, count: int, most: int, free: str = "NONE"
) -> Floats:
    """Return (spans, count + 1, 3) joints at rest under the gravity that a simulation feels."""
    spans, up = solutions.rest_of(cable, context).spans, up_in(cable, context)
    check_count(name, count, 2, most, len(spans.length))
    if style_of(settings_of(cable)).stands:
        raise CatenaryError("An arch does not hang. Use a cable")
    if is_tied(settings_of(cable)):
        raise CatenaryError("Only spans between anchors can be simulated, not a net or a structure")
    if not spans.length.min() > 0:
        raise CatenaryError("A span has no length")
    if free != "NONE":
        shares = np.linspace(0, 1, count + 1)[:: 1 if free == "END" else -1]
        return spans.at([int(free == "START")]) - (spans.length[:, None] * shares)[..., None] * up
    if features.has(settings_of(cable), "free end"):
        raise CatenaryError(
            "The cable has a free end. Turn that off under Physics, or make rigid bodies with "
            "their own free end"
        )
    if (spans.length < spans.chord * (1 + 0.999 * LEAST_FACTOR)).any():
        raise CatenaryError(
            f"The cable is taut, so it cannot rest. It needs a length factor of {LEAST_FACTOR}"
        )
    return _joints(spans, count, up)


def left_out(cable: Object) -> str:
    """Say what shapes the live cable, but not a chain that rests under its own weight."""
    found = features.left_out(settings_of(cable), "simulation")
    return f"It rests without the cable's {' and '.join(found)}" if found else ""


def up_in(cable: Object, context: EvalContext) -> Floats:
    """Return the direction against the scene's gravity, or the cable's if the scene has none."""
    scene = context.scene
    is_felt = scene.use_gravity and any(scene.gravity)
    return table.up_of(scene.gravity if is_felt else settings_of(cable).gravity)


def across(chords: Floats, up: Floats) -> Floats:
    """Return the normal of the plane in which each span rests. A plumb span gets one too."""
    normals = np.cross(chords, up)
    is_plumb = np.linalg.norm(normals, axis=-1) <= 1e-6 * np.linalg.norm(chords, axis=-1)
    normals[is_plumb] = np.cross(np.eye(3)[np.abs(up).argmin()], up)
    return normals / np.linalg.norm(normals, axis=-1, keepdims=True)


def transported(normal: Floats, steps: Floats) -> Floats:
    """Carry a normal of the first step to each step, without twist."""
    normals = [normal]
    for before, after in pairwise(unit(steps)):
        between = before + after
        if (size := between @ between) > 1e-12:  # Or the line folds, about any axis.
            normal = normal - between * (2 * (normal @ between) / size)
        normals.append(normal)
    return np.array(normals)


def normals(
    line: Floats, up: Floats, keep_level: bool, heading: Sequence[float] = ODD_HEADING
) -> Floats:
    """Return the normal of each step of a line, by the rule of the styles' Frame group."""
    steps = np.diff(line, axis=0)
    tangents = unit(steps)
    first = transported(np.array(Vector(tangents[0]).orthogonal().normalized()), steps)
    axes = first + 1j * np.cross(tangents, first)  # A normal is then one complex number.

    level, rise = (np.cross(up, steps) * axes).sum(), (line[-1] - line[0]) @ up
    rise -= 1e-5 * np.linalg.norm(steps, axis=1).sum()
    fixed = np.cross(up, heading)
    steady = ((fixed + np.sign(rise) * np.cross(tangents, np.cross(fixed, up))) * axes).sum()
    reach = np.sin(np.arctan2(abs(level), abs(rise)))
    share = min(np.interp(reach, SWINGING, (keep_level, 1)), reach / max(2 * LEVEL - reach, reach))
    turn = share * np.exp(1j * np.angle(level)) + (1 - share) * np.exp(1j * np.angle(steady))
    return (axes * np.exp(-1j * np.angle(turn))).real


def as_held(own: Floats, joints: Floats, held: Drawing | None, span: int, turn: Floats) -> Floats:
    """Return the normals of equal steps of a span, as its sockets and surfaces turn them.

    `turn` takes a direction from the world to the space of the `joints`.
    """
    if not held or NORMAL not in held.attributes:
        return own
    along = distances_along(held.lines[0, span])
    wanted = at(
        (np.arange(len(own)) + 0.5) / len(own) * along[-1], along, held.attributes[NORMAL][span]
    )
    wanted, tangents = unit(wanted @ turn.T) * norm(wanted)[:, None], unit(np.diff(joints, axis=0))
    wanted -= tangents * dot(wanted, tangents)[:, None]
    return unit(wanted + own * (1 - 2 * norm(wanted)).clip(0)[:, None])


def check_count(name: str, count: int, least: int, most: int, spans: int) -> None:
    """Raise unless a count for each span is a whole number within the limits."""
    if isinstance(count, bool) or not isinstance(count, Integral) or int(count) < least:
        raise CatenaryError(f"{name} must be a whole number, {least} or more, not {count!r}")
    if (total := int(count) * spans) > most:
        raise CatenaryError(
            f"That would make too many {name}: {total:,}, and the limit is {most:,}"
        )


def _joints(spans: Solution, count: int, up: Floats) -> Floats:
    ends = spans.at((0, 1))
    points, closes = rigid_chain.joints(ends[:, 0], ends[:, 1], spans.length, count, up)
    if not closes.all():
        raise CatenaryError(f"Span {closes.argmin()} cannot fold into {count} pieces. Use one more")
    return points
