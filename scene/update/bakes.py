"""Which bake is a cable's, and whether it is still up to date.

The two share a token. A pointer would keep a deleted one in the file, and drag it into others.
"""

import uuid
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Object

from ...saved_format import BAKE, BAKED, STANDALONE
from ...solver import CatenaryError
from ...solver.arrays import Floats
from ..data import shot_digest, table
from ..data.cables import is_cable
from ..data.context import EvalContext
from ..data.upstream import Need
from ..models.model import Problem
from .solutions import solution_of

SUFFIX = " Baked"


class Note(NamedTuple):
    """What a bake keeps of how it was made."""

    token: str = ""
    names: Sequence[str] = ()
    """The cable's and its own, by which they are told from their copies."""
    frames: Sequence[int] = ()
    """The first and the last."""
    frame_seconds: float = 0
    inertia: Mapping[str, float] = {}
    digest: str = ""
    obstacles: Sequence[str] = ()
    landmarks: Sequence[float] = ()
    """Six numbers for each frame, for what keys do not show: constraints, bones, simulations."""


def note_of(bake: Object) -> Note:
    """Return a bake's note. One of format 1 or 2 has an empty one."""
    stored = bake[BAKE].to_dict() if BAKE in bake else {}
    return Note(**{name: stored[name] for name in Note._fields if name in stored})


def join(cable: Object, bake: Object, note: Note, context: EvalContext) -> None:
    """Make an object the cable's bake."""
    cable[BAKED] = token = uuid.uuid4().hex
    digest, names = _digest(cable, bake, note.obstacles, context), (cable.name, bake.name)
    note = note._replace(token=token, names=names, digest=digest)
    bake[BAKE] = {name: value for name, value in note._asdict().items() if value}


def pairs(objects: Iterable[Object]) -> dict[Object, Object]:
    """Return the bake of each cable among some objects that has one there."""
    cables, bakes, found = dict[str, list[Object]](), dict[str, list[Object]](), {}
    for obj in (objects := list(objects)):
        if is_cable(obj):
            cables.setdefault(obj.get(BAKED, ""), []).append(obj)
        elif BAKE in obj:
            bakes.setdefault(obj[BAKE].get("token"), []).append(obj)
    for token in cables.keys() & bakes.keys():
        names = bakes[token][0][BAKE].get("names", ())
        ranks = {o: (o.name not in names, o.session_uid) for o in cables[token] + bakes[token]}
        found |= zip(
            *(sorted(each[token], key=ranks.__getitem__) for each in (cables, bakes)), strict=False
        )
    # An older file has no tokens, and a library override keeps none.
    if hidden := [cable for cable in cables.get("", ()) if cable.hide_render]:
        named = {obj.name: obj for obj in objects if getattr(obj.data, "shape_keys", None)}
        found |= {cable: bake for cable in hidden if (bake := named.get(cable.name + SUFFIX))}
    return found


def bake_of(cable: Object, context: EvalContext) -> Object | None:
    """Return a cable's bake in the scene, if it has one."""
    is_marked = BAKED in cable or cable.hide_render
    return pairs(context.scene.objects).get(cable) if is_marked else None


def frame_seconds(context: EvalContext) -> float:
    """Return how much of the animation's time passes in one frame."""
    render = context.scene.render
    return render.fps_base / render.fps * render.frame_map_old / render.frame_map_new


def landmarks_of(problem: Problem) -> Floats:
    """Return the middle of the spans' starts, and that of their ends."""
    return problem.given.table[: table.END.stop].mean(axis=1)


def obstacles_of(problem: Problem) -> set[str]:
    """Name what is within a cable's reach."""
    return {each.name for each in near.obstacles.members} if (near := problem.nearby()) else set()


def why_outdated(cable: Object, bake: Object, context: EvalContext) -> str:
    """Say what has changed since a bake, if anything has."""
    if not (note := note_of(bake)).token:
        return ""
    if not np.isclose(note.frame_seconds, frame_seconds(context)):
        return "the frame rate has changed"
    worn, own = ([slot.material for slot in obj.material_slots] for obj in (bake, cable))
    if worn != own or note.digest != _digest(cable, bake, note.obstacles, context):
        return "keys, settings or objects have changed"
    number = context.scene.frame_current - note.frames[0]
    if context.scene.frame_subframe or not 0 <= number <= note.frames[1] - note.frames[0]:
        return ""
    try:
        problem = solution_of(cable, context).problem
    except CatenaryError:
        return ""  # The cable has a message of its own.
    if new := obstacles_of(problem).difference(note.obstacles):
        return f'"{min(new)}" has come within reach'
    then = note.landmarks[6 * number : 6 * number + 6]
    has_moved = then and not np.allclose(landmarks_of(problem), then, rtol=2e-7, atol=1e-4)
    return "an anchor has moved" if has_moved else ""


def warning(cable: Object, context: EvalContext) -> str:
    """Say so if a cable's bake is out of date, or gone."""
    if bake := bake_of(cable, context):
        cause = why_outdated(cable, bake, context)
        return cause and f"The bake is out of date: {cause}. Bake again"
    return "It is hidden from renders, but has no bake. Bake it, or press Unbake" * is_hidden(cable)


def is_hidden(cable: Object) -> bool:
    """Whether a cable is hidden from renders for the sake of a bake, which may be gone."""
    return BAKED in cable and cable.hide_render


def join_standalone(cable: Object, copy: Object) -> None:
    """Make an object the cable's standalone copy."""
    cable.pop(BAKED, None)
    cable[STANDALONE] = copy[STANDALONE] = uuid.uuid4().hex


def why_doubled(cable: Object, context: EvalContext) -> str:
    """Say so if a cable has a standalone copy. Its duplicates have the token too, and are newer."""
    if not (token := cable.get(STANDALONE)):
        return ""
    marked = sorted(
        (o for o in context.scene.objects if o.get(STANDALONE) == token),
        key=lambda o: o.session_uid,
    )
    copy = next((obj for obj in marked if not is_cable(obj)), None)
    if copy and cable == next(filter(is_cable, marked), None):
        return f'The cable\'s standalone copy "{copy.name}" would render too. Delete that first'
    return ""


def _digest(cable: Object, bake: Object, obstacles: Sequence[str], context: EvalContext) -> str:
    needs = {*context.upstream_of(cable, True), Need(bake, False)}
    for obj in filter(None, map(bpy.data.objects.get, obstacles)):
        needs |= context.upstream_of(obj, True)
    return shot_digest.of(needs)
