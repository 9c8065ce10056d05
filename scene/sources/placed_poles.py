"""The poles that a guide has placed, for other cables to rest on and to hang from."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from bpy.types import Collection, Object

from ...solver import CatenaryError
from ...solver.arrays import Floats
from ...solver.lines import unit
from ...styles.hierarchies import FIRST_PICK, Member
from ..data.anchor_settings import AnchorSettings
from ..data.cable_settings import settings_of
from ..data.cables import is_readable
from ..data.context import EvalContext
from ..geometry import stance
from ..geometry.parts import are_as_drawn
from .guide import Guide


class PlacedPole(NamedTuple):
    """One pole that a guide has placed."""

    number: int
    name: str
    """Its id, which outlasts edits of the guide."""
    matrix: Floats


def has_poles(line: Object) -> bool:
    """Whether an object is a cable that places poles."""
    if not is_readable(line):
        return False
    source = settings_of(line).view(Guide)
    return bool(source.guide and source.instanced_pole())


def transforms(line: Object, context: EvalContext) -> tuple[Floats, list[int], list[str]]:
    """Return the world matrix, the model's number and the id of each of a cable's poles."""
    if not has_poles(line):
        raise CatenaryError(f'"{line.name}" places no poles. Pick another')
    spans = context.settings(line).view(Guide).spans(context)
    feet, headings = spans.markers[::2], spans.markers[1::2] - spans.markers[::2]
    found = np.tile(np.eye(4), (len(feet), 1, 1))
    found[:, :3, 0], found[:, :3, 3] = unit(headings * (1, 1, 0)), feet
    found[:, :3, 1] = np.cross((0, 0, 1), found[:, :3, 0])
    names = list(map(str, spans.pole_ids().tolist())) if spans.pole_ids else []
    return found, np.rint(headings[:, 2]).astype(int).tolist(), names


def parts(line: Object, context: EvalContext) -> Iterator[tuple[Object, Floats]]:
    """Yield each object of each of a cable's poles, with the matrix that the nodes give it."""
    source = context.settings(line).view(Guide)
    members, pole = source.pole_members(), source.instanced_pole()
    if isinstance(pole, Collection) and not source.is_picked():
        members = [
            Member(obj, None, FIRST_PICK, pole.instance_offset[:]) for obj in pole.all_objects
        ]
    placed = [
        (m.slot - FIRST_PICK, m.obj, _relative_to_foot(m, source, context))
        for m in members
        if m.obj
    ]
    matrices, kinds, _ = transforms(line, context)
    for matrix, kind in zip(matrices, kinds, strict=True):
        yield from ((obj, matrix @ own) for slot, obj, own in placed if slot == kind)


def pole_of(anchor: AnchorSettings, line: Object, context: EvalContext) -> PlacedPole:
    """Return the pole that holds an anchor, or raise."""
    matrices, _, names = transforms(line, context)
    if anchor.bookmark and anchor.bookmark not in names:
        raise CatenaryError(
            f'The pole of "{line.name}" that held the cable is gone. Pick another, or undo'
        )
    if (number := names.index(anchor.bookmark) if anchor.bookmark else anchor.pole) >= len(names):
        raise CatenaryError(
            f'"{line.name}" has no pole {number}: it has {len(names)}. Pick another'
        )
    return PlacedPole(number, names[number], matrices[number])


def _relative_to_foot(member: Member, source: Guide, context: EvalContext) -> Floats:
    """Return the matrix of a pole's part relative to the pole's foot and heading."""
    assert member.obj
    back, origin = np.eye(4), np.array(member.offset)
    if member.root:
        matrix = context.matrix(member.root)
        origin = origin + matrix.translation[:]
        back[:3, :3] = stance.without_heading(np.array(matrix.to_3x3(), float))
        if are_as_drawn(source):
            back[:3, :3] = np.array(matrix.decompose()[1].to_matrix()).T
    back[:3, 3] = -back[:3, :3] @ origin
    return back @ np.array(context.matrix(member.obj), float)
