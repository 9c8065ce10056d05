"""Everything that differs between the supported versions of Blender."""

from typing import Any

import bpy

_INPUTS_ARE_STRUCTS = "properties" in bpy.types.NodesModifier.bl_rna.properties


def get_input(modifier: Any, identifier: str) -> object:
    """Read an input of a Geometry Nodes modifier."""
    if _INPUTS_ARE_STRUCTS:
        return getattr(modifier.properties.inputs, identifier).value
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
        return getattr(modifier.properties.inputs, identifier).path_from_id("value")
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
    """Do the same for animation data or an NLA strip."""
    if animation is None or animation.action is None:
        return ()
    if not hasattr(animation, "action_slot"):
        return animation.action.fcurves
    for layer in animation.action.layers:
        for strip in layer.strips:
            if animation.action_slot and (bag := strip.channelbag(animation.action_slot)):
                return bag.fcurves
    return ()


def is_place_animated(obj: Any) -> bool:
    """Whether keys or drivers move, turn or scale an object."""
    animation = obj.animation_data
    curves = (*action_curves(obj), *animation.drivers) if animation else ()
    paths = ("location", "rotation", "scale", "delta_")
    return any(curve.data_path.startswith(paths) for curve in curves)


def geometry_of(shown: Any) -> Any:
    """Return all that an evaluated object's nodes make. Before Blender 4.5, that is None."""
    return shown.evaluated_geometry() if hasattr(shown, "evaluated_geometry") else None
