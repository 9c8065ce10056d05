"""Modifier inputs, node options and actions, behind one interface for all supported Blenders."""

from typing import Any

import bpy

_INPUTS_ARE_STRUCTS = "properties" in bpy.types.NodesModifier.bl_rna.properties


def get_input(modifier: Any, identifier: str) -> object:
    """Read an input of a Geometry Nodes modifier."""
    if _INPUTS_ARE_STRUCTS:
        return getattr(getattr(modifier.properties.inputs, identifier), "value", None)
    return modifier.get(identifier)


def set_input(modifier: Any, identifier: str, value: object) -> None:
    """Write an input of a Geometry Nodes modifier."""
    if _INPUTS_ARE_STRUCTS:
        getattr(modifier.properties.inputs, identifier).value = value
    else:
        modifier[identifier] = value
    modifier.id_data.update_tag(refresh={"DATA"})


def input_path(modifier: Any, identifier: str) -> str:
    """Return the data path, from the object, by which a modifier's input is keyed."""
    if _INPUTS_ARE_STRUCTS:
        return f"{modifier.path_from_id()}.properties.inputs.{identifier}.value"
    return f'{modifier.path_from_id()}["{identifier}"]'


def set_node_option(node: Any, option: str, value: object) -> None:
    """Set a node's option, which from Blender 5 on may be a menu socket."""
    if option == "mode" and "Mode" in node.inputs:
        node.inputs["Mode"].default_value = str(value).replace("_", " ").title()
    else:
        setattr(node, option, value)


def shader_tree(material: Any) -> Any:
    """Return a material's nodes, making them if need be."""
    if material.node_tree is None:
        material.use_nodes = True
    return material.node_tree


def action_curves(owner: Any) -> Any:
    """Return the F-Curves that animate a data-block, or an empty tuple."""
    return curves_played_by(owner.animation_data)


def curves_played_by(animation: Any) -> Any:
    """Return the F-Curves that animation data or an NLA strip plays, or an empty tuple."""
    if animation is None or animation.action is None:
        return ()
    if not hasattr(animation, "action_slot"):
        return animation.action.fcurves
    for layer in animation.action.layers:
        for strip in layer.strips:
            if animation.action_slot and (bag := strip.channelbag(animation.action_slot)):
                return bag.fcurves
    return ()


def strips(owner: Any) -> list[Any]:
    """List a data-block's NLA strips that play an action, those in meta strips too."""
    tracks = owner.animation_data.nla_tracks if owner.animation_data else ()
    found = [strip for track in tracks for strip in track.strips]
    for strip in found:
        found += strip.strips
    return [strip for strip in found if strip.action]


def all_curves(owner: Any) -> list[Any]:
    """List the F-Curves of a data-block's action, of its strips and of its drivers."""
    if not (animation := owner.animation_data):
        return []
    played = map(curves_played_by, (animation, *strips(owner)))
    return [curve for each in (*played, animation.drivers) for curve in each]


def play_same_action(player: Any, other: Any) -> None:
    """Give animation data or an NLA strip the action and the slot of another."""
    player.action = other.action
    if slot := getattr(other, "action_slot", None):
        player.action_slot = slot


def own_action(owner: Any) -> None:
    """Give a data-block a copy of its action, if anything else uses that."""
    if owner.animation_data:
        own_played_action(owner.animation_data)


def own_played_action(player: Any) -> None:
    """Give animation data or an NLA strip a copy of its action, if that is shared."""
    action, slot = player.action, getattr(player, "action_slot", None)
    if action and (action.library or action.users > 1 + action.use_fake_user):
        player.action = action.copy()
        if slot:
            player.action_slot = player.action.slots[slot.identifier]


def emptied_curve(owner: Any, path: str, index: int) -> Any:
    """Return the F-Curve of a property with its keys removed, making it if need be."""
    is_array = hasattr(owner.path_resolve(path), "__len__")
    owner.keyframe_insert(path, index=index if is_array else -1)
    curve = action_curves(owner).find(path, index=index)
    curve.keyframe_points.clear()
    return curve


def is_place_animated(obj: Any) -> bool:
    """Whether keys or drivers move, turn or scale an object."""
    animation = obj.animation_data
    curves = (*action_curves(obj), *animation.drivers) if animation else ()
    paths = ("location", "rotation", "scale", "delta_")
    return any(curve.data_path.startswith(paths) for curve in curves)


def geometry_of(shown: Any) -> Any:
    """Return an evaluated object's geometry set, or None before Blender 4.5."""
    return shown.evaluated_geometry() if hasattr(shown, "evaluated_geometry") else None
