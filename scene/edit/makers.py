"""A function that creates a cable for each source of spans: anchors, a guide, a net or arrays."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import Collection, Object
from numpy.typing import ArrayLike

from ...solver import CatenaryError
from ...solver.arrays import Floats, as_floats, span_error
from ...solver.nets.solving import from_mask
from ..data import limits
from ..data.cable_settings import CableSettings, settings_of
from ..data.cables import mesh_of, suppress_updates
from ..data.context import EvalContext
from ..data.modes import INPUTS
from ..sources import choose, docks, guide_edges, guide_poles, routes
from ..sources.anchors import Anchors
from ..sources.arrays import Arrays
from ..sources.guide import Guide
from ..sources.net import NetSource, is_vault
from ..sources.poles import Poles
from ..sources.source import Structure
from ..sources.structures import STRUCTURES
from ..update import callbacks, own_anchors, registry, solutions
from ..update.contexts import with_context
from . import anchor_list, checks, kit
from .create import active_collection, home, new_cable


def through_anchors(
    anchors: Sequence[object],
    use_docks: bool | None,
    name: str,
    output: str,
    given: Mapping[str, object],
) -> Object:
    """Make a cable through anchors. `use_docks=None` uses docks if every anchor has some."""
    entries = [anchor_list.entry_for(anchor) for anchor in anchors]
    limits.check_anchors(len(entries))
    poles = [anchor for anchor in anchors if isinstance(anchor, Object)]
    are_objects = len(poles) == len(anchors)
    if use_docks and not are_objects:
        raise CatenaryError("only objects can be poles with docks")
    if use_docks is None and STRUCTURES.get(str(given.get("structure")), Structure).uses_docks:
        use_docks = are_objects and have_docks(poles)

    def set_source(settings: CableSettings) -> None:
        anchor_list.append(choose(settings, Poles if use_docks else Anchors).anchors, entries)

    return new_cable(name, output, given, set_source)


def arch(anchors: Sequence[object], name: str, given: Mapping[str, object]) -> Object:
    """Make an arch, by default half as high and a twelfth as thick as it is wide."""
    given = {"style": "ARCH", "gravity": (0, 0, 1), **given}
    if "height" in given:
        if "sag" in given:
            raise CatenaryError("give one shape input, not height and sag")
        given["sag"] = given.pop("height")
    try:
        cable = through_anchors(anchors, False, name, "MESH", given)
    except CatenaryError as error:
        raise CatenaryError(re.sub(r"\bsag\b", "height", str(error))) from None
    settings = settings_of(cable)
    chord = float(
        np.median(with_context(lambda context: solutions.rest_of(cable, context).spans).chord)
    )
    with suppress_updates():
        if "radius" not in given:
            settings.radius = chord / 24
        if given.keys().isdisjoint(("mode", *INPUTS)):
            settings.sag, settings.mode, settings.previous_mode = chord / 2, "SAG", "SAG"
        callbacks.refresh(cable)
    return cable


def have_docks(objects: list[Object]) -> bool:
    """Return whether every one of some objects has docks, and so can serve as a pole."""
    context = EvalContext()
    return all(docks.every_dock(each, context) for each in objects)


def without_pole_parts(objects: list[Object]) -> list[Object]:
    """Drop the docks and other children that a box selection of poles includes.

    If the top-level objects are not poles, all the objects are returned.
    """
    context = EvalContext()
    parts = {part for obj in objects for part in context.descendants(obj)}
    poles = [obj for obj in objects if obj not in parts]
    return poles if len(poles) > 1 and have_docks(poles) else objects


def in_route_order(objects: list[Object], active: Object | None, route: str) -> list[Object]:
    """Return objects in the order in which a cable on this route visits them."""
    limits.check_anchors(len(objects))
    objects = sorted(objects, key=lambda obj: obj.name)
    places = with_context(lambda context: [context.matrix(obj).translation[:] for obj in objects])
    points = np.array(places)
    if not np.isfinite(points).all():
        raise CatenaryError("An anchor's position is not a number. Set its Location anew")
    chosen = objects.index(active) if active in objects else len(objects) - 1
    return [objects[index] for index in routes.order(points, route, chosen)]


def new_empty(location: Sequence[float]) -> Object:
    """Add an empty to serve as an anchor."""
    empty = bpy.data.objects.new("Anchor", None)
    empty.location, empty.empty_display_size = location, 0.25 / EvalContext().metres_per_unit
    active_collection().objects.link(empty)
    own_anchors.note_as_made(empty)
    return empty


def along_guide(
    guide: object,
    pole: object,
    terrain: object,
    name: str,
    output: str,
    given: Mapping[str, object],
) -> Object:
    """Make a cable that follows a mesh or a curve."""
    if not isinstance(guide, Object):
        raise CatenaryError(f"guide must be a mesh or curve object, not {guide!r}")
    if isinstance(pole, str) and pole in kit.POLES:
        return _on_kit_poles(guide, pole, terrain, name, output, given)
    if not isinstance(pole, Object | Collection | None):
        kinds = ", ".join(kit.POLES)
        raise CatenaryError(
            f"pole must be an object or a collection, or one of {kinds}, not {pole!r}"
        )
    if not isinstance(terrain, Object | None):
        raise CatenaryError(f"terrain must be a mesh object, not {terrain!r}")

    def set_source(settings: CableSettings) -> None:
        source = choose(settings, Guide)
        source.guide, source.terrain = guide, terrain
        if isinstance(pole, Collection):
            source.pole_kind, source.pole_collection = "COLLECTION", pole
            # The pole's collection may be the active one, and a pole cannot contain its own line.
            if settings.cable.name in pole.all_objects:
                settings.cable.users_collection[0].objects.unlink(settings.cable)
                EvalContext().scene.collection.objects.link(settings.cable)
        else:
            source.pole = pole
        source.along_curve = bool(given.get("along_curve", True))

    return new_cable(name, output, given, set_source)


def best_pole_turn(pole: Object) -> float:
    """Return the angle about the vertical that puts a pole's docks across the line."""

    def measured(context: EvalContext) -> guide_poles.Pole:
        return guide_poles.measure(pole, docks.find(pole, context), False, context)

    return guide_poles.best_turn([with_context(measured)])


def kit_settings(kind: str) -> dict[str, float]:
    """Return the settings that suit a line on built-in poles, in the scene's units."""
    metres, starts = EvalContext().metres_per_unit, kit.POLES[kind].starts_with
    return {name: registry.settings()[name].in_units(starts[name], metres) for name in starts}


def _on_kit_poles(
    guide: Object, kind: str, terrain: object, name: str, output: str, given: Mapping[str, object]
) -> Object:
    """Make a line on built-in poles. On failure, remove a pole that was created for it."""
    first, known = kit_settings(kind), {*bpy.data.meshes, *bpy.data.materials}
    if not given.keys().isdisjoint(("mode", *INPUTS)):
        del first["length_factor"]
    pole = kit.existing(kind)
    made = [] if pole else kit.add(kind, home(given.get("collection")), is_hidden=True)
    try:
        return along_guide(guide, pole or made[0], terrain, name, output, {**first, **given})
    except BaseException:
        bpy.data.batch_remove([*made, *{*bpy.data.meshes, *bpy.data.materials} - known])
        raise


def net(
    guide: object, pinned: str | ArrayLike | None, name: str, output: str, given: dict[str, Any]
) -> Object:
    """Make a net of a mesh's edges, pinned by a vertex group, indices or the selected vertices.

    If gravity points up, the mesh's faces are shown as a shell by default.
    """
    if not isinstance(guide, Object) or guide.type != "MESH":
        raise CatenaryError(f"guide must be a mesh object, not {guide!r}")
    if "structure" in given:
        raise CatenaryError("a structure is built between anchors, not on a net")
    others = given.keys() & {"mode", *INPUTS}
    if others - {"length_factor"} or np.ndim(given.get("length_factor", 0)):
        raise CatenaryError("a net takes one length_factor: its guide's edges give the lengths")
    pins = pinned if isinstance(pinned, str) else _pin_indices(guide, pinned)
    collides = given.get("collide", "NONE") != "NONE" or given.get("collide_collection")
    if not (isinstance(pins, str) or len(pins) or collides):
        raise CatenaryError(
            "Nothing pins the net. Select vertices, give indices or a vertex group, or turn "
            "Collide on"
        )
    first = {"segments": 6, "sides": 8}
    if is_vault(guide, checks.checked_point("gravity", given.get("gravity", (0, 0, -1)))):
        first["shell"] = True

    def set_source(settings: CableSettings) -> None:
        (source := choose(settings, NetSource)).guide = guide
        if isinstance(pins, str):
            source.pin_group = pins
        else:
            source.store_pins(pins)

    return new_cable(name, output, first | given, set_source)


def _pin_indices(guide: Object, pinned: ArrayLike | None) -> Floats:
    """Return the pinned vertices' indices, from indices or a mask, or else from the selection."""
    if pinned is None:
        guide.update_from_editmode()
        pinned = [vertex.index for vertex in mesh_of(guide).vertices if vertex.select]
        if len(pinned) == len(mesh_of(guide).vertices):
            raise CatenaryError("Every vertex is selected. Select only those that hold the net")
    pinned = from_mask(pinned, len(mesh_of(guide).vertices))
    indices = as_floats("pinned", sorted(pinned) if isinstance(pinned, set) else pinned).reshape(-1)
    if not ((indices >= 0) & (indices < 2**31) & (indices == np.floor(indices))).all():
        raise CatenaryError("pinned must be the indices of vertices")
    return indices


def from_arrays(
    starts: ArrayLike, ends: ArrayLike, name: str, output: str, given: Mapping[str, object]
) -> Object:
    """Make a cable of spans between fixed points."""
    first, second = _checked_points("starts", starts), _checked_points("ends", ends)
    if len(first) != len(second) and 1 not in (len(first), len(second)):
        raise CatenaryError(f"there are {len(first):,} starts but {len(second):,} ends")
    first, second = np.broadcast_arrays(first, second)

    def set_source(settings: CableSettings) -> None:
        limits.check_points(len(first), settings)
        for points in (first, second):
            if not np.abs(points).max() < 1e18:
                row = int((np.abs(points) < 1e18).all(axis=1).argmin())
                cause = f"{points[row].tolist()} is not a finite point"
                raise span_error(row, (len(points),), cause)
        choose(settings, Arrays).store(first, second)

    return new_cable(name, output, given, set_source)


def edges_of(guides: list[Object]) -> tuple[Floats, Floats]:
    """Return the world positions of the starts and the ends of some guides' edges."""

    def read(context: EvalContext) -> Floats:
        meshes = [guide_edges.read(guide, context) for guide in guides]
        return np.concatenate(
            [p[guide_edges.clean(p, edges, context)[0]] for p, edges, *_ in meshes]
        )

    spans = with_context(read)
    if not len(spans):
        raise CatenaryError("The selected objects have no edges of any length. Select others")
    return spans[:, 0], spans[:, 1]


def _checked_points(name: str, value: ArrayLike) -> Floats:
    points = as_floats(name, value)
    if points.shape[-1:] != (3,) or not points.size:
        raise CatenaryError(f"{name} must be one point or more, as (spans, 3), not {points.shape}")
    return points.reshape(-1, 3)
