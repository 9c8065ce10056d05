"""Playing, baking, the check for a render farm, and the node editor's menu, in the window."""

import json
import os
import threading
from pathlib import Path

import bpy
import hands
import numpy as np
import rooms
import stage
from scenarios import animated_cable, named


def until_done():
    for _ in range(2000):
        if hands.window().modal_operators:
            yield
    assert not hands.window().modal_operators
    yield from hands.settle()


def bake(screenshot=""):
    yield from hands.search("catenary bake")
    if screenshot:
        yield from hands.screenshot(screenshot)
    yield from hands.press("RET")


def dragged_over_a_crate(last):
    rooms.floor(), rooms.crate((0, 0, 0.5), (1, 4, 1))
    a, b = stage.empties((-3, 0, 2), (3, 0, 2))
    stage.key(b, "location", {last: (2, 1.5, 2.5), last // 2: (3, -1, 1), 1: (3, 0, 2)})
    bpy.context.scene.frame_end = last
    return hands.api().hang(a, b, length=7.5, radius=0.06, collide="SCENE", segments=48)


def counted_rehearsals():
    from bl_ext.user_default.catenary.scene.update.memory.scratch_scene import ScratchScene

    frames, at = [], ScratchScene.at
    ScratchScene.at = lambda self, frame: frames.append(frame) or at(self, frame)
    return frames


def afresh(cable):
    """Its shape on this frame, from an empty cache."""
    from bl_ext.user_default.catenary.scene.data import caches

    caches.clear_all()
    return stage.at_frame(cable, bpy.context.scene.frame_current)


def press_play():
    scene, rehearsed = bpy.context.scene, counted_rehearsals()
    stage.select(cable := dragged_over_a_crate(300))
    yield from hands.look_at((0, 0, 1), 11, (1.2, 0, 0.3))
    yield from hands.open_panels("motion")
    yield from hands.click(*(yield from hands.find_field("inertia", x=130)))
    assert cable.catenary.inertia
    yield from hands.over_view()
    yield from hands.press("SPACE")
    while scene.frame_current < 30:
        yield
    yield from hands.press("SPACE")
    assert rehearsed == [1], "each other frame is read as it is played"
    yield from hands.screenshot("motion_panel")

    yield from hands.press("RIGHT_ARROW", shift=True)
    assert scene.frame_current == 300 and len(rehearsed) > 50
    last = stage.stored_line(cable)
    rehearsed.clear()
    for key in ("LEFT_ARROW", "RIGHT_ARROW"):
        yield from hands.press(key, shift=True)
    assert (stage.stored_line(cable) == last).all() and not rehearsed
    timeline = next(each for each in hands.window().screen.areas if each.ui_type == "TIMELINE")
    y = timeline.y + timeline.height - 38
    yield from hands.drag((timeline.x + 200, y), (timeline.x + 600, y))
    assert 50 < scene.frame_current < 200 and not rehearsed, "a scrub reads the cache"
    yield from hands.over_view()
    yield from hands.press("RIGHT_ARROW", shift=True)

    # An edit on a late frame leaves the window alive while the cable catches up.
    yield from hands.checkpoint()
    stage.select(named("A"))
    yield from hands.press("G")
    yield from hands.write("z0.5")
    assert not rehearsed and abs(stage.stored_line(cable)[0, 2] - 2.5) < 1e-4
    yield from hands.press("RET")
    stage.select(cable)
    yield from hands.screenshot("catching_up")
    assert hands.window().modal_operators
    yield from until_done()
    assert (hands.api().message(cable), len(bpy.data.scenes)) == ("", 1)
    assert (stage.stored_line(cable) == afresh(cable)).all()

    yield from hands.undo()
    yield from hands.settle(10)
    yield from until_done()
    assert abs(stage.stored_line(named("Cable")) - last).max() < 1e-5

    named("Cable").catenary.damping = 0.1
    yield from hands.settle(5)
    yield from hands.press("ESC")
    assert "cancelled" in hands.api().message(named("Cable"))
    yield from hands.press("LEFT_ARROW")
    assert hands.api().message(named("Cable")) == ""


def ban_writes_for_good():
    """As Blender 4.3 does by chance, when a thread's callback outlasts a redraw or a poll."""
    entered, polled = threading.Event(), threading.Event()
    manager = bpy.context.window_manager
    type(manager).slow = bpy.props.BoolProperty(get=lambda _: entered.set() or polled.wait(9))
    reader = threading.Thread(target=lambda: manager.slow)

    class TEST_OT_slow(bpy.types.Operator):
        bl_idname, bl_label = "test.slow", "Slow"
        poll = classmethod(lambda cls, _: reader.start() or entered.wait(9))

    bpy.utils.register_class(TEST_OT_slow)
    bpy.ops.test.slow.poll()
    polled.set()
    reader.join()


def swing_rendered_under_a_ban():
    yield from threaded_render_of_a_swing(12, ban_writes_for_good)


def threaded_render_of_a_swing(frames=40, meanwhile=lambda: None):
    (cable := dragged_over_a_crate(frames)).catenary.inertia = True
    stage.front_camera(centre=(0, 1), width=8, pixels=32)
    scene, seen, finished = bpy.context.scene, [], []
    scene.render.filepath = str(Path(os.environ["SCREEN_FOLDER"], "frame_"))
    bpy.context.preferences.view.render_display_type = "NONE"
    bpy.app.handlers.render_post.append(lambda *_: seen.append(stage.stored_line(cable)))
    bpy.app.handlers.render_complete.append(lambda *_: finished.append(True))
    yield from hands.settle()
    with bpy.context.temp_override(window=hands.window()):
        bpy.ops.render.render("INVOKE_DEFAULT", animation=True)
    meanwhile()
    while not finished:
        yield from hands.look_at((0, 0, 1), 20, (1.2, 0, len(seen) / 5))
    yield from hands.settle(20)
    assert len(bpy.data.scenes) == 1
    afresh(cable)
    assert abs(np.array(seen) - stage.played(cable, frames)).max() < 1e-6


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
