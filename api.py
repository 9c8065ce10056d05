"""Catenary for scripts. Nothing here needs a selection, a window or an operator's context."""

import logging
from collections.abc import Iterable, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Unpack, overload

import bpy
from bpy.types import Collection, NodeTree, Object, PropertyGroup, Scene
from numpy.typing import ArrayLike

from . import __version__
from .keywords import Changes, NewKeywords, takes_settings
from .scene import ensure_registered
from .scene.data import cables as cable_objects
from .scene.data.cables import OnError, require_cable
from .scene.edit import (
    changes,
    checks,
    create,
    grabbing,
    kit,
    laying,
    list_edits,
    makers,
    patching,
    presets,
    shaping,
)
from .scene.edit.anchor_list import Anchor
from .scene.export import apply as applying
from .scene.export import bake as baking
from .scene.export import convert as converting
from .scene.export import game_mesh as for_engines
from .scene.export import measuring, playback, standalone
from .scene.export.bake import farm, motion_options
from .scene.export.bake.motion_options import BakeOptions
from .scene.export.simulations import armature, cloth, posing, rest, rigid_bodies
from .scene.update import callbacks, diagnosis, messages
from .scene.update.contexts import evaluated_context
from .solver import CatenaryError, Status
from .solver.arrays import Floats
from .solver.solution import Solution
from .styles import groups, nodes

__all__ = [
    "Anchor",
    "CatenaryError",
    "Status",
    "__version__",
    "add_pole",
    "add_weight",
    "apply",
    "apply_preset",
    "arch",
    "bake",
    "cables",
    "centre_line",
    "check_for_farm",
    "coil",
    "convert",
    "drop_again",
    "game_mesh",
    "game_meshes",
    "grab",
    "hang",
    "hang_along",
    "hang_net",
    "hang_spans",
    "is_cable",
    "join_rows",
    "lay",
    "measure",
    "message",
    "node_group",
    "pose_bones",
    "rebuild",
    "remove",
    "span_table",
    "to_armature",
    "to_cloth",
    "to_nodes",
    "to_rigid_bodies",
    "unbake",
    "update",
    "verlet_rope",
    "wrap",
]


@takes_settings
def hang(
    *anchors: Object | Anchor | Sequence[float],
    use_docks: bool | None = None,
    name: str = "Cable",
    output: str = "MESH",
    **settings: Unpack[NewKeywords],
) -> Object:
    """Hang a live cable through objects, `Anchor`s or world points, and return the new object.

    Objects that all have child empties are poles, and are wired dock to dock, unless they are just
    two plain empties. `use_docks` settles that either way.

    `output` is "MESH" or "CURVE". The settings are listed below. A shape input such
    as `length=12` sets the mode too, and may have one value for each span. An unknown setting
    raises `TypeError`, and a bad value `CatenaryError`; nothing is then left in the file.
    """
    ensure_registered()
    if len(anchors) == 1 and isinstance(anchors[0], list):
        raise CatenaryError("give each anchor as an argument of its own: api.hang(*anchors)")
    # Looking for children goes through every object in the file, which the commonest call skips.
    if use_docks is None and len(anchors) == 2 and all(map(_is_plain_empty, anchors)):
        use_docks = False
    return makers.through_anchors(anchors, use_docks, name, output, settings)


@takes_settings
def hang_spans(
    starts: ArrayLike,
    ends: ArrayLike,
    *,
    name: str = "Cable",
    output: str = "MESH",
    **settings: Unpack[NewKeywords],
) -> Object:
    """Hang one cable of many spans between (spans, 3) world points. Settings are as for `hang`."""
    ensure_registered()
    return makers.from_arrays(starts, ends, name, output, settings)


@takes_settings
def hang_along(
    guide: Object,
    pole: Object | Collection | str | None = None,
    *,
    terrain: Object | None = None,
    name: str = "Cable",
    output: str = "MESH",
    **settings: Unpack[NewKeywords],
) -> Object:
    """Hang a span on every edge of a mesh or segment of a curve, and follow it from then on.

    A copy of `pole` stands at each point, on `terrain` if there is one, and its docks are wired.
    "WOODEN" and "PYLON" are built in. `max_span` adds poles so that no span is longer. Other
    settings are as for `hang`.
    """
    ensure_registered()
    return makers.along_guide(guide, pole, terrain, name, output, settings)


@takes_settings
def hang_net(
    guide: Object,
    pinned: str | ArrayLike | None = None,
    *,
    name: str = "Net",
    output: str = "MESH",
    **settings: Unpack[NewKeywords],
) -> Object:
    """Hang the edges of a mesh as one live net, each `length_factor` longer than it is there.

    `pinned` is the name of a vertex group, indices, a mask, or None for the selected vertices.
    With `collide` it may be empty: the net then lies on things.
    """
    ensure_registered()
    return makers.net(guide, pinned, name, output, {**settings})


@takes_settings
def join_rows(
    ports: Iterable[Object | Anchor | Sequence[float]],
    others: Iterable[Object | Anchor | Sequence[float]] | None = None,
    *,
    shuffle: bool = False,
    preset: str | None = None,
    name: str = "Cable",
    output: str = "MESH",
    **settings: Unpack[NewKeywords],
) -> list[Object]:
    """Hang a cable from each port of one row to a port of another, and return them in order.

    Give two rows of anchors in your own order, or the objects of both at once, in any order.
    `shuffle` pairs them by the `seed`. Each cable takes the next color of the `palette`. A stiff
    one leaves an object squarely to the surface that it is on, and an `Anchor` as that says.
    Other settings are as for `hang`, and overrule the `preset`. If one is refused, none is made.
    """
    ensure_registered()
    options = patching.Options(shuffle, None if preset is None else presets.find(preset))
    return patching.join(patching.rows_of(ports, others), options, name, output, settings)


@takes_settings
def lay(
    path: Object | ArrayLike,
    settle: bool = True,
    *,
    name: str = "Cable",
    output: str = "MESH",
    **settings: Unpack[NewKeywords],
) -> Object:
    """Lay a cable along (points, 3) in the world, or along a curve object that it then follows.

    It is as long as the path, and settles from there on the scene. Without `settle` it stays
    exactly on the path. Other settings are as for `hang`.
    """
    ensure_registered()
    given = {**settings, "settle": settle}
    if isinstance(path, Object):
        return laying.along_curve(path, name, output, given)
    return laying.along_points(path, name, output, given)


def add_pole(
    kind: str, location: Sequence[float] = (0, 0, 0), *, collection: Collection | None = None
) -> Object:
    """Add a built-in pole, "WOODEN" or "PYLON", as an ordinary mesh with its docks."""
    ensure_registered()
    kind, place = (
        checks.checked_choice("kind", kind, kit.POLES),
        checks.checked_point("location", location),
    )
    pole, *_ = kit.add(kind, create.home(collection))
    pole.location = place
    return pole


def is_cable(obj: object) -> bool:
    """Return whether a value is a live cable. A bake, a game mesh or an applied cable is not."""
    ensure_registered()
    return cable_objects.is_cable(obj)


def cables(within: Scene | Collection | None = None) -> list[Object]:
    """List the cables of a scene or a collection by name, or else those of the present scene."""
    ensure_registered()
    within = bpy.context.scene if within is None else within
    if not isinstance(within, Scene | Collection):
        raise CatenaryError(f"within must be a scene or a collection, not {within!r}")
    objects = within.objects if isinstance(within, Scene) else within.all_objects
    return sorted(filter(cable_objects.is_cable, objects), key=lambda cable: cable.name)


@takes_settings
def update(cable: Object, **settings: Unpack[Changes]) -> None:
    """Change several settings with one rebuild. If one is refused, none changes.

    A shape input or `material` may have a value for each span. None empties an object field.
    It also takes `guide`, `pole`, `terrain` and `live`.
    """
    ensure_registered()
    changes.update(cable, settings)


def rebuild(cable: Object) -> None:
    """Make a cable's geometry anew from its settings, whatever was done to it."""
    ensure_registered()
    callbacks.reset(cable)


def convert(cable: Object, output: str) -> Object:
    """Turn a cable into a "MESH" or a "CURVE", and return it: it is the same object.

    In a saved file its name gains or loses a last word, for the sake of files that override it.
    """
    ensure_registered()
    if lost := converting.convert(
        cable, checks.checked_choice("output", output, ("MESH", "CURVE"))
    ):
        _warn(f'"{cable.name}" has lost what a curve cannot have: {", ".join(lost)}')
    return cable


def apply(cable: Object) -> Object:
    """Make a cable an ordinary object that keeps what is seen, and return it."""
    ensure_registered()
    applying.apply(cable)
    return cable


def remove(cable: Object) -> None:
    """Delete a cable with its mesh or curve, and any empties that were made for it alone."""
    ensure_registered()
    changes.remove(cable)


def centre_line(cable: Object) -> Floats:
    """Return the line as it is drawn now, with sway and kinks, as (spans, points, 3) in the world.

    It has a row for each entry of `measure`.
    """
    ensure_registered()
    return measuring.centre_line(cable)


def drop_again(cable: Object) -> None:
    """Have a cable that collides forget its layout, and fall from the straight line again."""
    ensure_registered()
    laying.drop_again(cable)


def grab(cable: Object, place: float, to: Sequence[float]) -> None:
    """Pull the point at `place`, from 0 to 1 along a cable, to a world point, and let go.

    It goes over what is in the way, pushes other cables and keeps its length, so it may fall short.
    """
    ensure_registered()
    _warn(grabbing.grab(cable, place, to))


def wrap(cable: Object, around: Object, turns: int = 3) -> None:
    """Wrap a cable round an object, where it passes nearest to that.

    The turns take their length from the slack. If that is not enough, the cable is made longer.
    """
    ensure_registered()
    _warn(shaping.wrap(cable, around, turns))


def coil(cable: Object, place: float = 0.5, turns: int = 6, diameter: float | None = None) -> None:
    """Coil a cable at `place`, from 0 to 1: on what is beneath, or over what it hangs on there.

    It is 0.4 m across by default, or wider for a thick cable. Its length is found as for `wrap`.
    """
    ensure_registered()
    require_cable(cable)
    _warn(
        shaping.coil(
            cable, place, turns, shaping.usual_diameter(cable) if diameter is None else diameter
        )
    )


def measure(cable: Object) -> Solution:
    """Solve a cable for where its anchors are now, in world space and Blender units.

    The result has one entry for each span in `.length`, `.sag`, `.lowest_point` and `.status`,
    and everything else that `solver.solve` gives, or with Physics on, `solver.solve_elastic`.
    `.span`, `.strand`, `.anchors`, `.docks` and `.edge` say what each entry is. `result[3]` is one.
    """
    ensure_registered()
    return measuring.measure(cable)


def message(cable: Object) -> str:
    """Evaluate the scene, and return what the panel warns of for a cable, or an empty string."""
    ensure_registered()
    if not cable_objects.is_cable(cable):
        require_cable(cable)
    return messages.warning(cable, diagnosis.warning(cable, evaluated_context()))


# At run time `typing` would keep them, and with them the bpy module, which then hangs at exit.
if TYPE_CHECKING:

    @overload
    def bake(
        cable: Object,
        frame_start: int,
        frame_end: int,
        *,
        inertia: bool | None = ...,
        **motion: Unpack[BakeOptions],
    ) -> Object: ...
    @overload
    def bake(
        cable: Sequence[Object] | None,
        frame_start: int,
        frame_end: int,
        *,
        inertia: bool | None = ...,
        on_error: OnError | None = ...,
        **motion: Unpack[BakeOptions],
    ) -> list[Object]: ...


def bake(
    cable: Object | Sequence[Object] | None,
    frame_start: int,
    frame_end: int,
    *,
    inertia: bool | None = None,
    on_error: OnError | None = None,
    **motion: Unpack[BakeOptions],
) -> Object | list[Object]:
    """Return a plain copy that plays these frames without the extension.

    Baking again writes into the same object, which keeps your changes.
    A list of cables, or None for all in the scene that move, gives a list. The live ones stay, but
    are hidden from renders. The bake is what they play. With `loop`, its last frame leads into its
    first, and a `speed` below 1 is slow motion. `inertia`, `damping`, `gusts` and `pre_roll` stand
    in for the cables' own. Unless `inertia` is given, each keeps what its last bake was given.

    If one of several cables is refused, none is baked, unless there is an `on_error(cable, why)`.
    """
    ensure_registered()
    cables = None if cable is None else _listed(cable)
    baked = playback.finished(
        baking.baking(
            cables,
            frame_start,
            frame_end,
            motion_options.checked(inertia, motion),
            inertia is None,
            None if isinstance(cable, Object) else on_error,
        )
    )
    _warn(*baked.notices)
    return baked.objects[0] if isinstance(cable, Object) else baked.objects


def unbake(cable: Object) -> Object:
    """Delete a bake, given it or its cable, and return the cable, which renders as it did before.

    A bake that you have changed, or that something uses, stays. It is hidden from renders.
    """
    ensure_registered()
    found, notices = baking.unbake(baking.cables_of([cable] * isinstance(cable, Object)))
    _warn(*notices)
    if not found:
        raise CatenaryError(
            f"{cable_objects.name_of(cable)} is not a baked cable, or the bake of one"
        )
    return found[0]


def check_for_farm() -> dict[Object, str]:
    """Return the scene's cables that a render without the extension would get wrong, and why."""
    ensure_registered()
    return playback.finished(farm.checking())


def to_nodes(cable: Object) -> Object:
    """Return a plain copy that follows its anchors and keyed settings by Geometry Nodes alone.

    The live cable stays, but is hidden from renders. What nodes cannot do is refused by name.
    """
    ensure_registered()
    return standalone.make(cable, evaluated_context())


def node_group(name: str = "Catenary") -> NodeTree:
    """Return the node group that hangs edges and curves, or a style's group, such as "Rope"."""
    ensure_registered()
    return groups.node_group(nodes.OFFERED[checks.checked_choice("name", name, nodes.OFFERED)])


def apply_preset(cable: Object, name: str) -> None:
    """Give a cable a look from the presets, such as "Festoon"."""
    ensure_registered()
    presets.apply(cable, presets.find(name))


def game_mesh(
    cable: Object, *, tolerance: float | None = None, triangles: int | None = None
) -> Object:
    """Return a plain, realised copy of a cable at rest, with its sway data in UV maps.

    It keeps within `tolerance` of the true surface, 5 mm by default, or has at most `triangles`.
    If those are too few for a rope, a chain, a coil or a hose, its pattern becomes a texture.
    """
    ensure_registered()
    return for_engines.make([cable], for_engines.Detail(tolerance, triangles))[0]


def game_meshes(
    cables: Object | Sequence[Object],
    *,
    tolerance: float | None = None,
    triangles: int | None = None,
    merge: bool = False,
    lods: int = 1,
    on_error: OnError | None = None,
) -> list[Object]:
    """Return a game mesh for each cable, or with `merge`, for each material.

    The limits are for each cable. With several `lods`, each mesh is followed by its coarser ones,
    which have a quarter of the triangles each. They are named "…_LOD0" on, under one empty.
    If one cable is refused, nothing is made, unless there is an `on_error(cable, why)`.
    """
    ensure_registered()
    detail = for_engines.Detail(tolerance, triangles, lods)
    return for_engines.make(_listed(cables), detail, merge, on_error)


@takes_settings
def arch(
    *feet: Object | Anchor | Sequence[float],
    height: float | None = None,
    name: str = "Arch",
    **settings: Unpack[NewKeywords],
) -> Object:
    """Stand a live arch on two feet, or an arcade on more. Give a `height` or a `length`."""
    ensure_registered()
    return makers.arch(feet, name, settings if height is None else {"height": height, **settings})


def add_weight(
    cable: Object,
    place: float = 0.5,
    mass: float = 10,
    *,
    object: Object | None = None,
    slides: bool = False,
    vertex: int | None = None,
) -> PropertyGroup:
    """Hang so many kilograms at a place from 0 to 1, and return its entry in `weights`.

    On a net, give the `vertex` of its guide instead.
    """
    ensure_registered()
    return list_edits.add_weight(cable, place, mass, object, slides, vertex)


def span_table(cable: Object, path: str | PathLike[str]) -> None:
    """Save a CSV file with each span's length, sag, tensions and clearance."""
    ensure_registered()
    measuring.write_span_table([cable], path)


def to_rigid_bodies(
    cable: Object,
    links: int = 20,
    *,
    joint: str = "POINT",
    free: str = "NONE",
    mass: float | None = None,
) -> list[Object]:
    """Make a chain of rigid bodies at rest, with `links` in each span, and return those in order.

    `joint` may be "HINGE", and `free` "START" or "END". `mass` is that of all links together.
    """
    ensure_registered()
    made = rigid_bodies.make(cable, links, joint, free, mass)
    _warn(made.notice, rest.left_out(cable))
    return made.links


def to_cloth(cable: Object, segments: int | None = None) -> Object:
    """Return a line of cloth at rest, pinned to the anchors, in the cable's style."""
    ensure_registered()
    line = cloth.make(cable, segments)
    _warn(rest.left_out(cable))
    return line


def to_armature(cable: Object, bones: int = 20, *, frames: Sequence[int] | None = None) -> Object:
    """Return an armature with a skinned mesh, keyed over `frames`, a (first, last), if given.

    The bones follow a cable as it plays, or its bake.
    """
    ensure_registered()
    return armature.make(cable, bones, playback.range_of(frames))


def pose_bones(
    rig: Object,
    cable: Object,
    bones: Sequence[str] | None = None,
    *,
    span: int = 0,
    frames: Sequence[int] | None = None,
) -> None:
    """Lay a chain of bones, by default all of them, along a span. They keep their lengths."""
    ensure_registered()
    _warn(posing.pose_along(rig, cable, bones, span, playback.range_of(frames)))


def verlet_rope(cable: Object, particles: int = 20) -> rest.VerletRope:
    """Return `.positions` and `.rest_lengths` at which an engine's own rope starts at rest."""
    ensure_registered()
    rope = rest.verlet_rope(cable, particles)
    _warn(rest.left_out(cable))
    return rope


def _warn(*notices: str) -> None:
    for notice in filter(None, notices):
        logging.getLogger(__name__).warning("Catenary: %s", notice)


def _listed(cables: Object | Sequence[Object]) -> Sequence[Object]:
    return cables if isinstance(cables, list | tuple) else [cables]  # pyright: ignore


def _is_plain_empty(anchor: object) -> bool:
    return isinstance(anchor, Object) and anchor.type == "EMPTY" and anchor.instance_type == "NONE"
