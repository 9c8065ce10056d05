"""Make plain, light meshes of cables at rest, for a game engine."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from numbers import Integral, Real
from typing import NamedTuple

import bpy
from bpy.types import Mesh, Object

from ....saved_format import LOD
from ....solver import CatenaryError
from ...appearance import review
from ...data import mesh_arrays, record, selection
from ...data.cable_settings import settings_of
from ...data.cables import OnError, data_of, is_cable, require_cable
from ...update import handlers, messages
from ...update.contexts import evaluated_context
from .. import apply, linking, realize
from . import merging, texturing
from .merging import LodSet
from .tessellation import tessellating

DEFAULT_TOLERANCE_METRES = 0.005  # A quarter of the default radius.
MOST_LODS = 8  # As many as Unity and Unreal take.
LOD_RATIO = 0.25  # Of the triangles of the level before.
LONGEST_STEM = 40  # In bytes. Blender would cut a longer name's ending off.


class Detail(NamedTuple):
    """The fineness of a game mesh: a tolerance or a triangle budget, and the number of LODs."""

    tolerance: float | None = None
    triangles: int | None = None
    lods: int = 1

    def check(self) -> None:
        """Raise if a value is bad."""
        tolerance, triangles, lods = self
        if tolerance is not None and triangles is not None:
            raise CatenaryError("give a tolerance or a number of triangles, not both")
        if tolerance is not None and not (
            isinstance(tolerance, Real) and 0 < float(tolerance) < 1e18
        ):
            raise CatenaryError(f"tolerance must be a positive number, not {tolerance!r}")
        if triangles is not None and not (isinstance(triangles, Integral) and int(triangles) > 0):
            raise CatenaryError(f"triangles must be a positive whole number, not {triangles!r}")
        if not (isinstance(lods, Integral) and 1 <= int(lods) <= MOST_LODS):
            raise CatenaryError(f"lods must be a whole number from 1 to {MOST_LODS}, not {lods!r}")


def make(
    cables: Sequence[Object], detail: Detail, merge: bool = False, on_error: OnError | None = None
) -> list[Object]:
    """Add game meshes of some cables to the scene, and return them.

    Without `on_error`, a cable that is refused stops them all.
    """
    for cable in cables:
        require_cable(cable)
    detail.check()
    lod_sets: list[LodSet] = []
    with _cables_held():
        for cable in dict.fromkeys(cables):
            try:
                lod_sets.append(_lod_set_of(cable, detail, merge))
            except CatenaryError as error:
                if not on_error:
                    bpy.data.batch_remove([mesh for each in lod_sets for mesh in each.levels])
                    who = f'"{cable.name}": ' * (len(cables) > 1)
                    raise CatenaryError(f"{who}{error}") from None
                on_error(cable, str(error))
    return _add_objects(lod_sets, merge)


def _cables_held() -> AbstractContextManager[None]:
    """Update the scene's cables, and hold their updates for the duration of the block.

    Blender lists every object as changed each time that a temporary one is added.
    """
    return handlers.holding(filter(is_cable, evaluated_context().scene.objects))


def _lod_set_of(cable: Object, detail: Detail, merge: bool) -> LodSet:
    """Make a cable's meshes, the finest first."""
    context = evaluated_context()
    if cable.mode != "OBJECT":
        raise CatenaryError(messages.warning(cable))
    if problem := record.read(cable).problem or review.read(cable).problem:
        raise CatenaryError(problem)
    if not settings_of(cable).live:
        raise CatenaryError("The cable is paused. Turn Live on first")
    realize.check_size(cable)
    matrix, budget = context.matrix(cable).copy(), detail.triangles
    tolerance = detail.tolerance or DEFAULT_TOLERANCE_METRES / context.metres_per_unit
    with tessellating(cable, context) as tessellator:
        if not budget:
            tessellator.refine(tolerance)
        elif (fewest := tessellator.fit(budget)) > budget:
            raise CatenaryError(
                f"This cable takes {fewest:,} triangles at the least, not {budget:,}. "
                "Raise Triangles"
            )
        if merge and not budget and not tessellator.triangles():
            raise CatenaryError("This cable has no faces to merge. Turn Merge by Material off")
        levels = [tessellator.mesh()]
        while len(levels) < detail.lods:
            tessellator.fit(int(LOD_RATIO * mesh_arrays.triangles(levels[-1])))
            levels.append(tessellator.mesh())
    return LodSet(cable.name, [cable], matrix, levels)


def _add_objects(lod_sets: list[LodSet], merge: bool) -> list[Object]:
    """Add objects for the meshes: a set for each cable, or with `merge` for each material."""
    made = []
    for lod_set in merging.by_material(lod_sets) if merge and lod_sets else lod_sets:
        name = f"{lod_set.name} Game Mesh"
        if len(lod_set.levels) == 1:
            made.append(own := _add_object(name, lod_set.levels[0], lod_set))
        else:
            stem = lod_set.name.encode()[:LONGEST_STEM].decode(errors="ignore")
            own = _add_object(f"{stem} Game Mesh", None, lod_set)
            own["fbx_type"] = "LodGroup"  # The exporter passes it on, and Unreal reads it.
            for number, mesh in enumerate(lod_set.levels):
                made.append(level := _add_object(f"{own.name}_LOD{number}", mesh, lod_set))
                level.parent, level[LOD], level.hide_render = own, number, number > 0
        own.matrix_world = lod_set.matrix
    selection.refresh_layers()
    return made


def _add_object(name: str, mesh: Mesh | None, lod_set: LodSet) -> Object:
    """Add an object with its cables' properties and vertex groups, or without a mesh an empty."""
    made, (first, *others) = bpy.data.objects.new(name, mesh), lod_set.cables
    if mesh:
        mesh.name, made.pass_index, made.color = made.name, first.pass_index, first.color
        texturing.give_materials(mesh)
        if not others:
            apply.copy_custom_properties(first, made)
            apply.copy_custom_properties(data_of(first), mesh)
        apply.strip_settings(made)
        names = (name for cable in lod_set.cables for name in cable.vertex_groups.keys())  # noqa: SIM118
        apply.restore_vertex_groups(made, list(dict.fromkeys(names)))
    linking.link_beside(made, first)
    for cable in others:
        linking.mark_stand_in(made, cable)
    return made
