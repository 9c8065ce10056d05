"""Detects and carries over what a user has changed on an object that we made, such as a bake.

An object is split into traits: each property, modifier, constraint, F-Curve and so on. We store a
digest of each when we make the object, and one that differs later is the user's change. Traits are
found through Blender's own lists of properties, so none is missed.
"""

import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import ID, Mesh, Modifier, Object

from ...saved_format import PREFIX, SETTINGS
from ...styles import groups, paint, span_materials, versions
from ..data import drivers, mesh_arrays
from ..geometry import data_transfer

Digests = dict[str, str]
"""The digest of each trait, by its name."""
Keyed = set[tuple[str, int]]
"""Data paths and indices whose values depend on the frame."""

ANY_GROUP = " in any group"
"""The suffix of a second trait for each of our modifiers, which ignores the group's name."""

# The state of the interface, and what only repeats another property or has a trait of its own.
_SKIPPED = {
    *(ID.bl_rna.properties.keys()),
    *("matrix_world", "matrix_local", "matrix_basis", "dimensions", "data", "data_path", SETTINGS),
    *("show_expanded", "is_active", "panels", "bakes", "node_warnings", "properties", "group"),
    *("animation_data", "shape_keys", "is_valid", "hide", "lock", "color_mode"),
} - {"use_fake_user"}
_SKIPPED_PREFIXES = ("active", "select", "open_", "texspace_", "use_paint_")
# The properties of a keyframe, with the number of floats in each.
_OF_KEYS = {"co": 2, "handle_left": 2, "handle_right": 2, "back": 1, "amplitude": 1, "period": 1}
_KINDS_OF_KEYS = "interpolation", "easing", "handle_left_type", "handle_right_type"


class Trait(NamedTuple):
    """One thing about an object that can be compared, copied and removed by itself."""

    digest: str
    give: Callable[[Any], object] = lambda _: None
    """Copies it to another object, which must not have it yet."""
    drop: Callable[[], object] = lambda: None
    """Removes it from its own object."""


def of(obj: Any) -> dict[str, Trait]:
    """Return an object's traits by name. Properties that have their default are left out."""
    keyed = keyed_paths(obj)
    found = dict(_properties(obj, "", keyed))
    for name, value in custom_properties(obj).items():
        if (f'["{name}"]', 0) in keyed:
            value = "keyed"
        give, drop = partial(_give_custom, obj, name), partial(obj.pop, name)
        found[f"property {name}"] = Trait(digest(name, _plain(value)), give, drop)
    for kind, give in (("modifier", copy_modifier), ("constraint", _give_constraint)):
        for each in (stack := getattr(obj, f"{kind}s")):
            facts = list(_facts(each, each.path_from_id(), keyed, set()))
            is_ours = kind == "modifier" and groups.recipe_name(each)
            found[f"{'look' if is_ours else kind} {each.name}"] = Trait(
                digest(each.name, facts), partial(give, each), partial(stack.remove, each)
            )
            if is_ours and groups.is_shared(each.node_group):
                rest = [fact for fact in facts if fact != ("node_group", 0, each.node_group.name)]
                found[f"look {each.name}{ANY_GROUP}"] = Trait(digest(rest))
        names = [each.name for each in stack if getattr(each, "show_render", True)]
        if len(names) > 1:
            found[f"order of {kind}s"] = Trait(digest(names), partial(_give_order, kind, names))
    return found | dict(_of_animation(obj)) | (dict(_of_data(obj)) if obj.type != "EMPTY" else {})


def digests(obj: Object) -> Digests:
    """Return the digest of each of an object's traits."""
    return _digests_of(of(obj))


def _digests_of(found: dict[str, Trait]) -> Digests:
    return {name: trait.digest for name, trait in found.items()}


def differing(first: Digests, second: Digests) -> set[str]:
    """Return the names of the traits that differ, or that only one side has."""
    return {name for name, _ in first.items() ^ second.items()}


def pass_on(source: Object, target: Object, kept: set[str]) -> None:
    """Copy all traits of `source` to `target`, but for those named in `kept`."""
    new, old = of(source), of(target)
    names = differing(_digests_of(new), _digests_of(old)) - kept
    for name in reversed([name for name in old if name in names]):
        old[name].drop()
    for name in (name for name in new if name in names):
        new[name].give(target)


def digest(*facts: object) -> str:
    """Return a short digest of plain values, which is the same on every machine."""
    return f"{zlib.crc32(repr(facts).encode()):08x}"


def keyed_paths(owner: Any) -> Keyed:
    """Return the data path and index of each property that is keyed or driven."""
    return {(curve.data_path, curve.array_index) for curve in versions.all_curves(owner)}


def custom_properties(block: Any) -> dict[str, Any]:
    """Return the custom properties that are the user's."""
    names = set(block.keys()) - set(block.bl_rna.properties.keys())
    return {name: block[name] for name in sorted(names) if not name.startswith((PREFIX, SETTINGS))}


def copy_modifier(modifier: Any, target: Object) -> bool:
    """Copy a modifier to the same place in another object's stack. Return whether it could."""
    source, count = modifier.id_data, len(target.modifiers)
    earlier = source.modifiers.keys()[: source.modifiers.find(modifier.name)]
    if groups.recipe_name(modifier):  # The operator would evaluate the scene for each cable.
        twin = target.modifiers.new(modifier.name, "NODES")
        _copy_fields(modifier, twin)
        groups.set_inputs(twin, {name: v for name, (_, v) in groups.inputs_of(modifier).items()})
    else:
        both: Any = bpy.context.temp_override(object=source, selected_objects=[target])
        with both, suppress(RuntimeError):
            bpy.ops.object.modifier_copy_to_selected(modifier=modifier.name)
    if is_copied := len(target.modifiers) > count:
        goal = max(map(target.modifiers.find, earlier), default=-1) + 1
        target.modifiers.move(target.modifiers.find(modifier.name), goal)
    return is_copied


def of_curve(curve: Any) -> str:
    """Return the digest of an F-Curve or a driver, whatever it acts on."""
    keys = mesh_arrays.checksum(*_keys_of(curve).values())
    is_muted = curve.mute and curve.data_path != "hide_render"  # A bake mutes those.
    more = [*curve.modifiers, curve.driver]
    facts = [list(_facts(each, "", set(), set())) for each in more if each]
    return digest(keys, is_muted, curve.extrapolation, facts)


def _properties(struct: Any, path: str, keyed: Keyed) -> Iterator[tuple[str, Trait]]:
    """Yield a trait for each plain property of a struct, and of its nested structs."""
    for name, field in _fields(type(struct)).items():
        if field.type == "COLLECTION" or (field.is_runtime and not struct.is_property_set(name)):
            continue
        value = getattr(struct, name)
        if field.type == "POINTER" and field.is_readonly:
            if value and not isinstance(value, ID):
                yield from _properties(value, f"{path}{name}.", keyed)
        elif facts := list(_of_field(struct, name, path + name, keyed, set())):
            give = partial(_set, path, name, value)
            drop = partial(_set, path, name, _default(field), struct.id_data)
            yield path + name, Trait(digest(path, facts), give, drop)


def _facts(struct: Any, path: str, keyed: Keyed, seen: set[object]) -> Iterator[object]:
    """Yield the values in a struct, recursively, for a digest.

    Defaults are left out, so that the properties which a later Blender adds change nothing.
    """
    if struct in seen:
        return
    seen.add(struct)
    yield struct.bl_rna.identifier
    for name in _fields(type(struct)):
        yield from _of_field(struct, name, f"{path}.{name}", keyed, seen)
    if isinstance(struct, Modifier):
        for name, (identifier, value) in groups.inputs_of(struct).items():
            is_derived = groups.recipe_name(struct) and _is_derived(name)
            if not (is_derived or (versions.input_path(struct, identifier), 0) in keyed):
                yield name, _plain(value)


def _is_derived(name: str) -> bool:
    """Whether an input of our groups repeats a material slot, or only serves Solid view."""
    return span_materials.slot_of(name) is not None or name in paint.FOR_SOLID_VIEW


def _of_field(
    struct: Any, name: str, path: str, keyed: Keyed, seen: set[object]
) -> Iterator[object]:
    """Yield the parts of one property that are neither keyed nor at their default."""
    field, value = _fields(type(struct))[name], getattr(struct, name)
    if field.type == "COLLECTION":
        for member in value:
            yield from _facts(member, path, keyed, seen)
    elif field.type == "POINTER" and value and not isinstance(value, ID):
        yield from _facts(value, path, keyed, seen)
    else:
        own, usual = (np.ravel(_plain(each)).tolist() for each in (value, _default(field)))
        for index, part in enumerate(own):
            if (path, index) not in keyed and [part] != usual[index : index + 1]:
                yield name, index, part


@cache
def _fields(kind: Any) -> dict[str, Any]:
    """Return the RNA properties of a type that a user can change, by name."""
    return {
        field.identifier: field
        for field in kind.bl_rna.properties
        if not (field.identifier in _SKIPPED or field.identifier.startswith(_SKIPPED_PREFIXES))
        and (field.type in ("POINTER", "COLLECTION") or not field.is_readonly)
    }


def _default(field: Any) -> object:
    if getattr(field, "is_array", False):
        is_matrix = field.subtype == "MATRIX"
        return np.eye(field.array_dimensions[0]).tolist() if is_matrix else field.default_array[:]
    return field.default_flag if field.is_enum_flag else getattr(field, "default", None)


def _plain(value: Any) -> Any:
    """Convert a value to numbers, text, lists and dictionaries. A data-block gives its name."""
    if isinstance(value, ID):
        return value.name
    if isinstance(value, str | bytes | float | None):
        return value
    if isinstance(value, int):
        return int(value)
    if hasattr(value, "items"):
        return {name: _plain(each) for name, each in value.items()}
    return " ".join(sorted(value)) if isinstance(value, set) else [_plain(each) for each in value]


def _set(path: str, name: str, value: object, obj: Object) -> None:
    """Set a property on an object, unless it lacks the struct for it, such as a rigid body."""
    with suppress(ValueError, AttributeError):
        setattr(obj.path_resolve(path[:-1]) if path else obj, name, value)


def _give_custom(source: Object, name: str, target: Object) -> None:
    target[name] = source[name]


def _give_constraint(constraint: Any, target: Object) -> None:
    target.constraints.copy(constraint)


def _give_order(kind: str, names: list[str], target: Object) -> None:
    stack = getattr(target, f"{kind}s")
    for goal, name in enumerate(name for name in names if name in stack):
        stack.move(stack.find(name), goal)


def _of_animation(obj: Any) -> Iterator[tuple[str, Trait]]:
    """Yield a trait for the NLA tracks, and for each F-Curve and each driver of the user's."""
    if not (animation := obj.animation_data):
        return
    if tracks := list(animation.nla_tracks):
        facts = [list(_facts(track, "", set(), set())) for track in tracks]
        played = [of_curve(c) for s in versions.strips(obj) for c in versions.curves_played_by(s)]
        mixing = animation.use_nla, animation.action_blend_type, animation.action_influence
        give, drop = partial(_give_tracks, obj), partial(_drop_tracks, obj)
        yield "NLA tracks", Trait(digest(facts, played, mixing), give, drop)
    for kind, curves in (("keys", versions.action_curves(obj)), ("driver", animation.drivers)):
        for curve in (curve for curve in curves if not drivers.is_ours(curve)):
            place = curve.data_path, curve.array_index
            give, drop = partial(_give_curve, curve), partial(_drop_curve, obj, kind, *place)
            yield "{} on {}[{}]".format(kind, *place), Trait(of_curve(curve), give, drop)


def _keys_of(curve: Any) -> dict[str, np.ndarray]:
    """Return an F-Curve's keyframes as an array for each of their properties."""
    keys = curve.keyframe_points
    found = {name: np.empty(width * len(keys), np.float32) for name, width in _OF_KEYS.items()}
    found |= {name: np.empty(len(keys), np.intc) for name in _KINDS_OF_KEYS}
    for name, values in found.items():
        keys.foreach_get(name, values)
    return found


def _give_curve(curve: Any, target: Any) -> None:
    if curve.driver:
        target.animation_data_create().drivers.from_existing(src_driver=curve)
        return
    versions.own_action(target)
    made = versions.emptied_curve(target, curve.data_path, curve.array_index)
    made.keyframe_points.add(len(curve.keyframe_points))
    for name, values in _keys_of(curve).items():
        made.keyframe_points.foreach_set(name, values)
    made.mute, made.extrapolation = curve.mute, curve.extrapolation
    for modifier in curve.modifiers:
        _copy_fields(modifier, made.modifiers.new(modifier.type))


def _copy_fields(source: Any, target: Any) -> None:
    for name, field in _fields(type(source)).items():
        if not field.is_readonly:
            setattr(target, name, getattr(source, name))


def _drop_curve(obj: Any, kind: str, path: str, index: int) -> None:
    if kind == "keys":
        versions.own_action(obj)
    curves = versions.action_curves(obj) if kind == "keys" else obj.animation_data.drivers
    if curve := curves.find(path, index=index):
        curves.remove(curve)


def _drop_tracks(obj: Any) -> None:
    for track in list(obj.animation_data.nla_tracks):
        obj.animation_data.nla_tracks.remove(track)


def _give_tracks(source: Object, target: Any) -> None:
    """Copy one object's NLA tracks to another.

    Blender copies tracks only with all other animation, so the target's own is put back.
    """
    keeper = target.copy()
    both: Any = bpy.context.temp_override(
        object=source, active_object=source, selected_editable_objects=[target]
    )
    with both:
        bpy.ops.object.make_links_data(type="ANIMATION")
    animation, own = target.animation_data, keeper.animation_data_create()
    versions.play_same_action(animation, own)
    for curve in list(animation.drivers):
        animation.drivers.remove(curve)
    for curve in own.drivers:
        animation.drivers.from_existing(src_driver=curve)
    keeper.user_remap(target)
    bpy.data.objects.remove(keeper)


def _of_data(obj: Any) -> Iterator[tuple[str, Trait]]:
    """Yield traits for an object's materials, picked models, data settings and attributes."""
    data, slots = obj.data, [(slot.link, slot.material) for slot in obj.material_slots]
    yield "materials", Trait(digest(_plain(slots)), partial(_give_materials, slots))
    ours = (groups.inputs_of(each) for each in obj.modifiers if groups.recipe_name(each))
    inputs = ((name, value) for each in ours for name, (_, value) in each.items())
    parts = {v.name for n, v in inputs if isinstance(v, ID) and not _is_derived(n)}
    yield "parts", Trait(digest(sorted(parts)))
    own = [trait.digest for _, trait in _properties(data, "", keyed_paths(data))]
    yield "data settings", Trait(digest(own, _plain(custom_properties(data))))
    if isinstance(data, Mesh) and not data.is_editmode:
        painted = data_transfer.user_attributes(obj)
        arrays = (values for *_, values in painted if values is not None)
        yield "attributes", Trait(digest([p[:3] for p in painted], mesh_arrays.checksum(*arrays)))


def _give_materials(slots: list[tuple[str, Any]], target: Any) -> None:
    target.data.materials.clear()
    for number, (link, material) in enumerate(slots):
        target.data.materials.append(None)
        slot = target.material_slots[number]
        slot.link, slot.material = link, material
