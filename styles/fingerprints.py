"""Tells whether two node groups or materials are alike, whatever they are called."""

import hashlib
from typing import Any

from .layout import own_options


def of(thing: Any) -> str:
    tree = getattr(thing, "node_tree", thing)
    facts: list[Any] = [bool(thing.animation_data), _plain(getattr(thing, "diffuse_color", None))]
    if tree:
        facts += sorted(map(_node, tree.nodes)) + sorted(map(_link, tree.links))
        facts.append(bool(tree.animation_data))
    return hashlib.sha1(repr(facts).encode(), usedforsecurity=False).hexdigest()


def _node(node: Any) -> str:
    options = [
        getattr(node, option.identifier)
        for option in own_options(node)
        if option.type in ("ENUM", "BOOLEAN", "INT", "FLOAT", "STRING")
    ]
    values = [getattr(socket, "default_value", None) for socket in node.inputs]
    inner = of(node.node_tree) if getattr(node, "node_tree", None) else ""
    return repr((node.name, node.bl_idname, node.mute, inner, *map(_plain, options + values)))


def _link(link: Any) -> str:
    ends = link.from_node.name, link.from_socket.identifier
    return repr((*ends, link.to_node.name, link.to_socket.identifier, link.is_muted))


def _plain(value: Any) -> Any:
    return tuple(value) if hasattr(value, "__len__") and not isinstance(value, str) else value
