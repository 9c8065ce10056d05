"""Solve a cable's spans as chains of equal rigid links at rest, where simulations start."""

from numbers import Integral
from typing import NamedTuple

import numpy as np
from bpy.types import Object

from ....solver import CatenaryError
from ....solver.arrays import Floats
from ....solver.solution import Solution
from ....solver.statics import rigid_chain
from ....styles import style_of
from ...data import table
from ...data.cable_settings import settings_of
from ...data.context import EvalContext
from ...geometry.lines import segment_lengths
from ...models import features
from ...sources.structures import is_network
from ...update import solutions
from ...update.contexts import evaluated_context

# With a smaller length factor the tension is so great that no simulation holds the shape.
MIN_LENGTH_FACTOR = 1e-3
MAX_PARTICLES = 10_000_000  # Over all spans: 240 MB of positions.


class VerletRope(NamedTuple):
    """Data for an engine's own Verlet rope, in world space."""

    positions: Floats
    """(spans, particles, 3): where equal masses rest. The first and last are pinned."""
    rest_lengths: Floats
    """(spans, particles - 1)."""


def verlet_rope(cable: Object, particles: int) -> VerletRope:
    """Return where `particles` equal masses rest in each span."""
    spans = solutions.rest_of(cable, evaluated_context()).spans
    check_count("particles", particles, 2, MAX_PARTICLES, len(spans.length))
    up = table.up_of(settings_of(cable).gravity)
    points = _solve_joints(spans, particles - 1, up)
    return VerletRope(points, segment_lengths(points))


def joints(
    cable: Object, context: EvalContext, name: str, count: int, most: int, free: str = "NONE"
) -> Floats:
    """Return (spans, count + 1, 3) joints at rest under the gravity that a simulation feels.

    `name` is the word for the pieces in messages, and `most` their limit over all spans. With a
    `free` end of "START" or "END", the chain hangs plumb from the other.
    """
    spans, up = solutions.rest_of(cable, context).spans, simulation_up(cable, context)
    check_count(name, count, 2, most, len(spans.length))
    if style_of(settings_of(cable)).is_arch:
        raise CatenaryError("An arch does not hang. Use a cable")
    if is_network(settings_of(cable)):
        raise CatenaryError("Only spans between anchors can be simulated, not a net or a structure")
    if not spans.length.min() > 0:
        raise CatenaryError("A span has no length. Move its anchors apart")
    if free != "NONE":
        fractions = np.linspace(0, 1, count + 1)[:: 1 if free == "END" else -1]
        return (
            spans.at([int(free == "START")]) - (spans.length[:, None] * fractions)[..., None] * up
        )
    if features.has(settings_of(cable), "free end"):
        raise CatenaryError(
            "The cable has a free end. Turn Free End off, or make rigid bodies with "
            "a Free End of their own"
        )
    if (spans.length < spans.chord * (1 + 0.999 * MIN_LENGTH_FACTOR)).any():
        raise CatenaryError(
            f"The cable is taut, so it cannot rest. Give it a Slack of {MIN_LENGTH_FACTOR} or more"
        )
    return _solve_joints(spans, count, up)


def left_out(cable: Object) -> str:
    """Return a warning that names the cable's features which a simulation lacks, or ""."""
    found = features.left_out(settings_of(cable), "simulation")
    return f"It rests without the cable's {' and '.join(found)}" if found else ""


def simulation_up(cable: Object, context: EvalContext) -> Floats:
    """Return the direction against the scene's gravity, or the cable's if the scene has none."""
    scene = context.scene
    is_felt = scene.use_gravity and any(scene.gravity)
    return table.up_of(scene.gravity if is_felt else settings_of(cable).gravity)


def plane_normals(chords: Floats, up: Floats) -> Floats:
    """Return the normal of each span's vertical plane. A plumb span gets an arbitrary one."""
    normals = np.cross(chords, up)
    is_plumb = np.linalg.norm(normals, axis=-1) <= 1e-6 * np.linalg.norm(chords, axis=-1)
    normals[is_plumb] = np.cross(np.eye(3)[np.abs(up).argmin()], up)
    return normals / np.linalg.norm(normals, axis=-1, keepdims=True)


def check_count(name: str, count: int, least: int, most: int, spans: int) -> None:
    """Raise unless a count for each span is a whole number within the limits."""
    if isinstance(count, bool) or not isinstance(count, Integral) or int(count) < least:
        raise CatenaryError(f"{name} must be a whole number, {least} or more, not {count!r}")
    if (total := int(count) * spans) > most:
        raise CatenaryError(
            f"That would make too many {name}: {total:,}, and the limit is {most:,}. Use fewer"
        )


def _solve_joints(spans: Solution, count: int, up: Floats) -> Floats:
    ends = spans.at((0, 1))
    points, closes = rigid_chain.joints(ends[:, 0], ends[:, 1], spans.length, count, up)
    if not closes.all():
        raise CatenaryError(f"Span {closes.argmin()} cannot fold into {count} pieces. Use one more")
    return points
