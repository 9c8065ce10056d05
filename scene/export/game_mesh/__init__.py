"""Plain, realised copies of cables at rest, for a game engine."""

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
from ...data.context import evaluated_context
from ...update import handlers, messages
from .. import apply, homes, realize
from . import merging, texturing
from .merging import Source
from .model import model_for

DEFAULT_TOLERANCE_METRES = 0.005
MOST_LODS = 8
LOD_SHARE = 0.25
LONGEST_STEM = 40  # In bytes. Blender would cut a longer name's ending off.


class Detail(NamedTuple):
    """How fine a cable's meshes are to be."""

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
    """Return the meshes of some cables. Without `on_error`, one that is refused stops them all."""
    for cable in cables:
        require_cable(cable)
    detail.check()
    sources: list[Source] = []
    with _cables_held():
        for cable in dict.fromkeys(cables):
            try:
                sources.append(_source_of(cable, detail, merge))
            except CatenaryError as error:
                if not on_error:
                    bpy.data.batch_remove([mesh for each in sources for mesh in each.levels])
                    who = f'"{cable.name}": ' * (len(cables) > 1)
                    raise CatenaryError(f"{who}{error}") from None
                on_error(cable, str(error))
    return _objects_of(sources, merge)


def _cables_held() -> AbstractContextManager[None]:
    """Update the cables, and then leave them: Blender lists all as changed for each new model."""
    return handlers.holding(filter(is_cable, evaluated_context().scene.objects))


def _source_of(cable: Object, detail: Detail, merge: bool) -> Source:
    """Make a cable's meshes, the finest first."""
    context = evaluated_context()
    if cable.mode != "OBJECT":
        raise CatenaryError(messages.warning(cable))
    if problem := record.read(cable).problem or review.read(cable).problem:
        raise CatenaryError(problem)
    if not settings_of(cable).live:
        raise CatenaryError("The cable is paused. Turn Live on first, or apply it")
    realize.check_size(cable)
    matrix, budget = context.matrix(cable).copy(), detail.triangles
    tolerance = detail.tolerance or DEFAULT_TOLERANCE_METRES / context.metres_per_unit
    with model_for(cable, context) as model:
        if not budget:
            model.refine(tolerance)
        elif (fewest := model.fit(budget)) > budget:
            raise CatenaryError(
                f"This cable takes {fewest:,} triangles at the least, not {budget:,}"
            )
        if merge and not budget and not model.triangles():
            raise CatenaryError("This cable has no faces to merge")
        levels = [model.mesh()]
        while len(levels) < detail.lods:
            model.fit(int(LOD_SHARE * mesh_arrays.triangles(levels[-1])))
            levels.append(model.mesh())
    return Source(cable.name, [cable], matrix, levels)


def _objects_of(sources: list[Source], merge: bool) -> list[Object]:
    """Put the meshes into the scene: a set for each cable, or else for each material."""
    made = []
    for source in merging.by_material(sources) if merge and sources else sources:
        name = f"{source.name} Game Mesh"
        if len(source.levels) == 1:
            made.append(own := _add(name, source.levels[0], source))
        else:
            stem = source.name.encode()[:LONGEST_STEM].decode(errors="ignore")
            own = _add(f"{stem} Game Mesh", None, source)
            own["fbx_type"] = "LodGroup"  # The exporter passes it on, and Unreal reads it.
            for number, mesh in enumerate(source.levels):
                made.append(level := _add(f"{own.name}_LOD{number}", mesh, source))
                level.parent, level[LOD], level.hide_render = own, number, number > 0
        own.matrix_world = source.matrix
    selection.refresh_layers()
    return made


def _add(name: str, mesh: Mesh | None, source: Source) -> Object:
    made, (first, *others) = bpy.data.objects.new(name, mesh), source.cables
    if mesh:
        mesh.name, made.pass_index, made.color = made.name, first.pass_index, first.color
        texturing.give_materials(mesh)
        if not others:
            apply.copy_custom_properties(first, made)
            apply.copy_custom_properties(data_of(first), mesh)
        apply.disown(made)
        names = (name for cable in source.cables for name in cable.vertex_groups.keys())  # noqa: SIM118
        apply.restore_vertex_groups(made, list(dict.fromkeys(names)))
    homes.link_beside(made, first)
    for cable in others:
        homes.mark_stand_in(made, cable)
    return made
