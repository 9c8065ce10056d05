"""Make Standalone, and the command that adds a node group in the node editor."""

from typing import Any

import bpy
from bpy.props import EnumProperty
from bpy.types import Context, Event, Object, Operator, OperatorProperties

from ..scene.data.cables import is_cable
from ..scene.export import standalone
from ..scene.update.contexts import evaluated_context
from ..styles import groups, nodes
from .base import CableOperator, Outcome, chosen


class CATENARY_OT_to_nodes(CableOperator):
    """Make a copy of each selected cable that follows its anchors and keys without the extension"""

    bl_idname = "catenary.to_nodes"
    bl_label = "Make Standalone"
    bl_options = {"UNDO"}

    def run(self, context: Context) -> None:
        copies, evaluated = list[Object](), evaluated_context()
        cables = list(filter(is_cable, chosen(context)))
        self.for_each_selected(
            context, lambda each: copies.append(standalone.make(each, evaluated))
        )
        if len(copies) == len(cables):  # Otherwise the cables that failed stay selected.
            self.show_copies(copies, "copies")


class CATENARY_OT_add_node(Operator):
    """Add one of Catenary's groups to the node tree"""

    bl_idname = "catenary.add_node"
    bl_label = "Add Catenary Node"
    bl_options = {"UNDO", "INTERNAL"}

    group: EnumProperty(
        name="Group",
        description="The group to add",
        items=[(name, each.title, each.description) for name, each in nodes.OFFERED.items()],
    )

    @classmethod
    def description(cls, context: Context, properties: OperatorProperties) -> str:
        return nodes.OFFERED[properties.group].description

    @classmethod
    def poll(cls, context: Context) -> bool:
        tree = getattr(context.space_data, "edit_tree", None)
        return bool(tree) and tree.bl_idname == "GeometryNodeTree" and not tree.library

    def invoke(self, context: Context, event: Event) -> Outcome:
        space: Any = context.space_data
        space.cursor_location_from_region(event.mouse_region_x, event.mouse_region_y)
        if (outcome := self.execute(context)) == {"FINISHED"}:
            bpy.ops.node.translate_attach_remove_on_cancel("INVOKE_DEFAULT")
        return outcome

    def execute(self, context: Context) -> Outcome:
        space: Any = context.space_data
        tree, group = space.edit_tree, groups.node_group(nodes.OFFERED[self.group])
        if group.contains_tree(tree):
            self.report({"ERROR"}, f'"{group.name}" cannot go inside itself. Edit another tree')
            return {"CANCELLED"}
        for other in tree.nodes:
            other.select = False
        node = tree.nodes.active = tree.nodes.new("GeometryNodeGroup")
        node.node_tree, node.location, node.show_options = group, space.cursor_location, False
        return {"FINISHED"}
