"""Lays a node tree out for reading: its frames from left to right, and so the nodes in each."""

from collections import defaultdict
from typing import Any

from bpy.types import Node, NodeTree, Property

COLUMN, FRAME_GAP, ROW_GAP, LINE = 200, 100, 30, 22


def arrange(tree: NodeTree) -> None:
    """Place a tree's nodes."""
    readers: dict[Node, list[Node]] = defaultdict(list)
    for link in tree.links:
        if link.from_node and link.to_node and link.from_node.parent == link.to_node.parent:
            readers[link.from_node].append(link.to_node)
    frames: dict[Node | None, list[Node]] = defaultdict(list)
    for node in tree.nodes:
        node.select = False
        if node.type != "FRAME":
            frames[node.parent].append(node)

    left = 0
    for members in sorted(frames.values(), key=lambda members: members[0].parent is None):
        depths = _depths(members, readers)
        columns = max(depths.values()) + 1
        filled = [0] * columns
        for node in members:
            column = columns - 1 - depths[node]
            node.location = (left + COLUMN * column, -filled[column])
            filled[column] += _height(node) + ROW_GAP
        left += COLUMN * columns + FRAME_GAP


def _depths(members: list[Node], readers: dict[Node, list[Node]]) -> dict[Node, int]:
    """Each node stands one column left of the first that needs it."""
    depths: dict[Node, int] = {}

    def depth(node: Node) -> int:
        if node not in depths:
            depths[node] = max((depth(reader) + 1 for reader in readers[node]), default=0)
        return depths[node]

    for node in members:
        depth(node)
    return depths


def _height(node: Any) -> int:
    """An estimate: Blender knows a node's size only once it has drawn it."""
    lines = 2 + sum(option.type == "ENUM" for option in _own_options(node)) + (node.type == "GROUP")
    for socket in (*node.inputs, *node.outputs):
        if socket.enabled and not socket.hide:
            has_fields = not (socket.is_output or socket.is_linked or socket.hide_value)
            lines += 4 if has_fields and socket.type in ("VECTOR", "ROTATION") else 1
    return LINE * lines


def _own_options(node: Any) -> list[Property]:
    """The properties that a node has beyond those of every node."""
    common = node.bl_rna.base.properties
    return [option for option in node.bl_rna.properties if option.identifier not in common]
