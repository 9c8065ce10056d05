"""Baking, the check for a render farm, and the node editor's menu, in the window."""

import json

import bpy
import hands
import stage
from scenarios import animated_cable, named


def until_done():
    while hands.window().modal_operators:
        yield
    yield from hands.settle()


def bake(screenshot=""):
    yield from hands.search("bake cables")
    if screenshot:
        yield from hands.screenshot(screenshot)
    yield from hands.press("RET")


def progress_and_cancel():
    stage.select(animated_cable(9000))
    yield from hands.checkpoint()
    before = stage.census()
    yield from bake()
    assert 1 < bpy.context.scene.frame_current < 9000
    yield from hands.screenshot("baking")
    yield from hands.press("ESC")
    assert (stage.census(), bpy.context.scene.frame_current) == (before, 1)
    assert not named("Cable").hide_render

    bpy.context.scene.frame_end = 30
    yield from bake()
    yield from until_done()
    assert len(named("Cable Baked").data.shape_keys.key_blocks) == 30
    yield from hands.undo()
    assert stage.census() == before


def for_the_farm():
    cable = animated_cable(30)
    stage.select()
    yield from hands.look_at((1, 0, 1), 16, (1.35, 0, 0))
    yield from hands.checkpoint()
    yield from hands.search("check for render farm")
    yield from until_done()
    assert bpy.context.selected_objects == [cable]
    yield from hands.screenshot("farm_check")
    yield from hands.press("ESC")

    hands.api().bake(cable, 1, 10, inertia=True, damping=2)
    yield from hands.open_panels("output")
    yield from bake("bake_dialog")
    yield from until_done()
    assert len(named("Cable Baked").data.shape_keys.key_blocks) == 30
    assert json.loads(named("Cable Baked")["_catenary_note"])["inertia"]["damping"] == 2
    named("A").location.z += 1
    yield from hands.screenshot("bake_out_of_date")
    yield from hands.search("unbake")
    assert "Cable Baked" not in bpy.data.objects
    yield from hands.search("make standalone")
    assert bpy.context.selected_objects == [named("Cable Standalone")]


def in_the_node_editor():
    stage.select(guide := stage.guide([(0, 0, 0), (4, 0, 0)]))
    bpy.ops.node.new_geometry_nodes_modifier()
    editor, tree = hands.area(), guide.modifiers[0].node_group
    editor.ui_type = "GeometryNodeTree"
    yield from hands.settle(5)
    yield from hands.checkpoint()
    for words, x in (("catenary catenary", 500), ("curve to rope", 750)):
        yield from hands.move(x, 400)
        yield from hands.press("A", shift=True)
        yield from hands.write(words)
        yield from hands.press("RET")
        yield from hands.click(x, 420)
    added = [node for node in tree.nodes if node.type == "GROUP"]
    assert [node.node_tree.name for node in added] == ["Catenary", "Curve to Rope"]
    assert added[0].location.x < added[1].location.x
    yield from hands.screenshot("node_editor")
    editor.ui_type = "VIEW_3D"
