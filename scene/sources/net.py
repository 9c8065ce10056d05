"""The edges of a guide mesh as one net, held at its pinned vertices."""

from typing import TYPE_CHECKING, Any

import numpy as np
from bpy.types import Object

from ...solver import CatenaryError
from ...solver.arrays import Floats
from ...solver.nets.solving import MAX_EDGES
from ..data import drivers, limits, mesh_arrays
from ..data.cables import settings_of
from ..data.context import EvalContext, transform
from ..data.drivers import Link
from ..models import settling
from ..models.elastic import conditions
from . import guide_edges, pins, places
from .span_set import NO_POLES, SpanSet, tied

if TYPE_CHECKING:
    from ..data.cable_settings import CableSettings

EDGES_KEY = "_catenary_net_edges"


def layout(cable: Object, settings_eval: "CableSettings", context: EvalContext) -> SpanSet:
    settings = settings_of(cable)
    guide = places.usable(cable, settings.guide, "guide", context, is_shape=True)
    if guide.type != "MESH":
        raise CatenaryError(f'The guide "{guide.name}" of a net must be a mesh')
    with context.deformed(guide) as mesh:
        if not 0 < len(mesh.edges) <= MAX_EDGES:
            raise CatenaryError(f'The guide "{guide.name}" must have 1 to {MAX_EDGES:,} edges')
        limits.check_points(len(mesh.edges), settings)
        deformed, pinned = mesh_arrays.positions(mesh), pins.read(cable, guide, mesh, context)
        edges = mesh_arrays.edges(mesh)
    points, cut = (
        transform(context.matrix(guide), p) for p in (deformed, _as_cut(guide, deformed))
    )
    if not (np.abs(points).max() < 1e12 and np.abs(cut).max() < 1e12):
        raise CatenaryError(f'A point of "{guide.name}" is not a number, or is impossibly far away')
    _check_steady(cable, len(edges), context)
    welded = guide_edges.weld(cut, context)
    edges = guide_edges.distinct(welded[edges])
    if not len(edges):
        raise CatenaryError(f'The guide "{guide.name}" has no edges of any length')
    rest = np.linalg.norm(cut[edges[:, 1]] - cut[edges[:, 0]], axis=1) * (
        1 + settings_eval.length_factor
    )

    weight, stiffness = settings_eval.weight * context.metres_per_unit, np.inf
    if settings.physics:
        now = conditions.read(cable, settings_eval, context)
        rest, weight, stiffness = rest * (1 + now.thermal_strain), now.weight, now.stiffness
    used, pairs = np.unique(edges, return_inverse=True)
    pairs = pairs.reshape(-1, 2)
    given = {
        "points": points[used],
        "edges": pairs,
        "pinned": np.flatnonzero(np.isin(used, welded[pinned])),
    }
    given |= {"rest_length": rest, "weight": weight, "stiffness": stiffness}
    net = settling.settle(cable, used, **given, gravity=settings_eval.gravity[:])
    points[used] = net.points
    markers = points[welded] if settings.shell and cable.type == "MESH" else NO_POLES
    starts, ends = points[edges.T]
    return tied(starts, ends, net.cables.length, edges, pole_markers=markers, net=net)


def dependencies(cable: Object) -> list[Link]:
    guide = settings_of(cable).guide
    return [Link("guide", guide, path=drivers.GEOMETRY)] if guide else []


def is_vault(guide: Any, gravity: Any) -> bool:
    return gravity[2] > 0 and bool(guide and guide.type == "MESH" and guide.data.polygons)


def _check_steady(cable: Object, count: int, context: EvalContext) -> None:
    data: Any = cable.data
    if data.get(EDGES_KEY) == count:
        return
    if not context.is_edit:
        raise CatenaryError(
            "The guide's edges change with the frame, or between viewport and render. "
            "The net cannot follow that"
        )
    if not data.library:
        data[EDGES_KEY] = count


def _as_cut(guide: Object, deformed: Floats) -> Floats:
    """Hooks, bones and shape keys move the pins. As for cloth, the plain mesh gives the lengths."""
    data: Any = guide.data
    is_plain = not data.is_editmode and len(data.vertices) == len(deformed)
    return mesh_arrays.positions(data) if is_plain else deformed
