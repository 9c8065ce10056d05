"""Lays a node tree out for reading: frames from left to right, and columns of nodes in each."""

from collections import defaultdict
from functools import cache
from typing import Any

from bpy.types import Node, NodeTree

# In the node editor's units.
COLUMN = 200  # From one column of nodes to the next.
FRAME_GAP = 100  # Between frames.
ROW_GAP = 30  # Between the nodes of a column.
LINE = 22  # The height of a socket's row.


def arrange(tree: NodeTree) -> None:
    """Set the location of each node in a tree."""
    readers: dict[Node, list[Node]] = defaultdict(list)
    for link in tree.links:
        if link.from_node and link.to_node and link.from_node.parent == link.to_node.parent:
            readers[link.from_node].append(link.to_node)
    frames: dict[Node | None, list[Node]] = defaultdict(list)
    for node in tree.nodes:
        if node.type != "FRAME":
            frames[node.parent].append(node)

    left, places = 0, dict[Node, tuple[int, int]]()
    for members in sorted(frames.values(), key=lambda members: members[0].parent is None):
        depths = _depths(members, readers)
        columns = max(depths.values()) + 1
        filled = [0] * columns
        for node in members:
            column = columns - 1 - depths[node]
            places[node] = left + COLUMN * column, -filled[column]
            filled[column] += _height(node) + ROW_GAP
        left += COLUMN * columns + FRAME_GAP
    # All at once, since each plain assignment has Blender update the whole tree.
    tree.nodes.foreach_set("location", [x for n in tree.nodes for x in places.get(n, (0, 0))])
    tree.nodes.foreach_set("select", [False] * len(tree.nodes))


def _depths(members: list[Node], readers: dict[Node, list[Node]]) -> dict[Node, int]:
    """Return each node's column, counted from the right: one left of all that read it."""
    depths: dict[Node, int] = {}

    def depth(node: Node) -> int:
        if node not in depths:
            depths[node] = max((depth(reader) + 1 for reader in readers[node]), default=0)
        return depths[node]

    for node in members:
        depth(node)
    return depths


def _height(node: Any) -> int:
    """Estimate a node's height, which Blender knows only once it has drawn it."""
    lines = 2 + _menus(type(node)) + (node.type == "GROUP")
    for socket in (*node.inputs, *node.outputs):
        if socket.enabled and not socket.hide:
            has_fields = not (socket.is_output or socket.is_linked or socket.hide_value)
            lines += 4 if has_fields and socket.type in ("VECTOR", "ROTATION") else 1
    return LINE * lines


@cache
def _menus(kind: Any) -> int:
    """Count the menus that a kind of node has beyond those of every node."""
    common = kind.bl_rna.base.properties
    return sum(p.type == "ENUM" and p.identifier not in common for p in kind.bl_rna.properties)
