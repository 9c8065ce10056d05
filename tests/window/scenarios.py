"""What an artist does in the window. Objects are fetched by name, since undo replaces them."""

import os
import threading
from pathlib import Path

import bpy
import hands
import numpy as np
import stage


def named(name):
    return bpy.data.objects[name]


def assert_shown(name="Cable", start="A", end="B", **shape):
    """Without asking for an evaluation: the window must have brought the cable up to date."""
    points = stage.stored_line(named(name))
    stage.assert_hangs(points, named(start).location, named(end).location, **shape)


def two_empties():
    stage.empties((-5, 0, 3), (5, 0, 4))
    stage.select()
    yield from hands.look_at((2, 0, 2), 21, (1.35, 0, 0))
    yield from hands.checkpoint()


def select_both():
    yield from hands.click(*hands.on_screen(named("A").location))
    yield from hands.click(*hands.on_screen(named("B").location), shift=True)


def first_cable():
    yield from two_empties()
    yield from hands.screenshot("nothing_selected")
    yield from select_both()
    yield from hands.click(*hands.sidebar_button())
    assert_shown(factor=0.05)
    assert bpy.context.scene.render.use_lock_interface
    yield from hands.screenshot("first_cable")

    x, y = yield from hands.find_field("length_factor")
    yield from hands.drag((x - 20, y), (x + 95, y))
    factor = named("Cable").catenary.length_factor
    assert factor > 0.1
    assert_shown(factor=factor)

    yield from hands.click(*hands.on_screen(named("B").location))
    bpy.context.preferences.inputs.use_mouse_continuous = False
    yield from hands.press("G")
    x, y = hands.on_screen(named("B").location)
    yield from hands.move(x - 60, y + 40)
    yield from hands.move(x - 120, y + 80)
    assert named("B").location.x < 4
    assert_shown(factor=factor)  # In the middle of the drag.
    yield from hands.press("LEFTMOUSE")
    moved = named("B").location[:]

    yield from hands.undo()
    assert named("B").location[:] == (5, 0, 4)
    assert_shown(factor=factor)
    yield from hands.undo()  # The click that selected B.
    yield from hands.undo()
    assert_shown(factor=0.05)
    yield from hands.undo()
    assert "Cable" not in bpy.data.objects
    assert not bpy.data.node_groups

    yield from hands.redo()
    assert_shown(factor=0.05)
    yield from hands.redo()
    assert_shown(factor=factor)
    yield from hands.redo()
    yield from hands.redo()
    assert named("B").location[:] == moved
    assert_shown(factor=factor)
    named("A").location.z = 6
    yield from hands.settle()
    assert_shown(factor=factor)


def search_and_redo_panel():
    yield from two_empties()
    yield from select_both()
    yield from hands.search("add catenary")
    assert_shown(factor=0.05)

    def row(number, x=170):
        panel = hands.region("HUD")
        return panel.x + x, panel.y + panel.height - 43 - 23 * number

    def enter(value):
        yield from hands.click(*row(1))
        yield from hands.write(value)
        yield from hands.press("RET")

    yield from hands.click(*row(-1, 60))
    yield from hands.screenshot("redo_panel")
    yield from enter("0.3")
    assert_shown(factor=0.3)
    yield from hands.move(*row(0))
    yield from hands.press("WHEELDOWNMOUSE", ctrl=True)
    yield from hands.click(*row(5, 235))
    assert (named("Cable").type, named("Cable").catenary.mode) == ("CURVE", "LENGTH")
    assert_shown(factor=0.3)
    yield from enter("8")
    assert_shown(factor=0)
    yield from hands.screenshot("too_short")
    yield from hands.undo()
    assert sorted(bpy.data.objects.keys()) == ["A", "B", "Camera", "Light"]


def add_menu():
    yield from two_empties()
    for menu, kind in (("mesh", "MESH"), ("curve", "CURVE")):
        stage.select(named("A"), named("B"))
        yield from hands.over_view()
        yield from hands.press("A", shift=True)
        yield from hands.write(f"{menu} caten")
        yield from hands.press("RET")
        assert bpy.context.view_layer.objects.active.type == kind
        assert_shown(bpy.context.view_layer.objects.active.name, factor=0.05)


def duplicate_and_delete():
    yield from two_empties()
    stage.select(named("A"), named("B"), hands.api().hang(named("A"), named("B"), length=12))
    for number, keys in ((1, {"shift": True}), (2, {"alt": True})):
        yield from hands.over_view()
        yield from hands.press("D", **keys)
        yield from hands.move(hands.mouse["x"] + 30, hands.mouse["y"] - 70)
        yield from hands.press("LEFTMOUSE")
        named(f"B.00{number}").location.x -= 1
        yield from hands.settle()
    for suffix in ("", ".001", ".002"):
        assert_shown(f"Cable{suffix}", f"A{suffix}", f"B{suffix}", length=12)

    stage.select(named("B"))
    yield from hands.checkpoint()
    yield from hands.press("DEL")
    yield from hands.click(*hands.on_screen(stage.stored_line(named("Cable"))[8]))
    assert "was deleted" in named("Cable").data["_catenary_record"].get("problem")
    bpy.context.scene.render.use_lock_interface = False
    yield from hands.screenshot("deleted_anchor")
    yield from hands.click(*(yield from hands.find_field("use_lock_interface")))
    assert bpy.context.scene.render.use_lock_interface
    while "B" not in bpy.context.scene.objects:
        yield from hands.undo()
    named("B").location.x = 3
    yield from hands.settle()
    assert_shown(length=12)
    assert not named("Cable").data["_catenary_record"].get("problem")


def animated_cable(frames):
    a, b = stage.empties((-5, 0, 3), (5, 0, 3))
    stage.key(b, "location", {1: (5, 0, 3), frames: (1, 0, 3)})
    bpy.context.scene.frame_end = frames
    bpy.context.scene.frame_set(1)
    return hands.api().hang(a, b, length=12, radius=0.15)


def threaded_render():
    """The test that starts this judges the frames."""
    animated_cable(200)
    stage.front_camera(centre=(0, 0), width=16, pixels=64)
    scene = bpy.context.scene
    scene.render.filepath = str(Path(os.environ["SCREEN_FOLDER"], "frame_"))
    bpy.context.preferences.view.render_display_type = "NONE"
    finished = []
    bpy.app.handlers.render_complete.append(lambda *_: finished.append(True))
    yield from hands.settle()
    with bpy.context.temp_override(window=hands.window()):
        bpy.ops.render.render("INVOKE_DEFAULT", animation=True)
    turns = 0
    while not finished:
        # The lock ignores the mouse, so the view is turned directly as well.
        hands.send("MIDDLEMOUSE", "PRESS")
        yield from hands.move(500 + 100 * np.sin(turns), 450)
        hands.send("MIDDLEMOUSE", "RELEASE")
        yield from hands.look_at((0, 0, 1), 20, (1.2, 0, turns / 5))
        turns += 1
    assert turns > 3, "the render did not run beside the interface"
    yield from hands.settle(20)
    assert scene.frame_current == 1
    assert_shown(length=12)


def frame_change_while_drawing():
    """In some Blenders no thread may write while one draws a panel or polls a button."""
    from bl_ext.user_default.catenary import api

    a, b = stage.pair()
    scene, cable = bpy.context.scene, api.hang(a, b, length=12)
    stage.key(b, "location", {1: (10, 0, 0), 2: (8, 0, 0)})
    stage.key(cable.catenary, "radius", {1: 0.1, 2: 0.3})
    stage.key(cable.catenary, "gravity", {2: (0, 0, -1), 3: (0, 0, 0)})
    scene.frame_set(1)
    yield from hands.settle()

    class TEST_OT_slow(bpy.types.Operator):
        bl_idname, bl_label = "test.slow", "Slow"

        @classmethod
        def poll(cls, _):
            renderer.start()
            renderer.join(cls.seconds)
            return True

    bpy.utils.register_class(TEST_OT_slow)
    # In the last two, the update cannot wait for the end of the poll.
    for frame, problem, seconds in (
        (2, "", 0.1),
        (3, "Gravity", 0.1),
        (2, "", 9),
        (3, "Gravity", 9),
    ):
        TEST_OT_slow.seconds = seconds
        renderer = threading.Thread(target=scene.frame_set, args=(frame,))
        bpy.ops.test.slow.poll()
        renderer.join()
        assert cable.data["_catenary_record"].get("problem", "")[:7] == problem
        assert abs(cable.catenary.shown_sag - 4.02107) < 1e-5


def street_of_poles():
    poles = [stage.pole((14 * x, 0, 0), np.pi * (x == 2)) for x in range(5)]
    stage.select(*poles)
    yield from hands.look_at((36, 0, 4), 75, (1.25, 0, 0.3))
    yield from hands.checkpoint()
    yield from hands.click(*hands.sidebar_button())
    assert len(stage.ends(named("Cable"))) == 12
    assert not stage.crossings(stage.ends(named("Cable")))
    yield from hands.open_panels("anchors")
    yield from hands.screenshot("poles")

    # The buttons beside the list are not properties, so they are found from the field below it.
    _, y = yield from hands.find_field("route")
    sidebar = hands.region("UI")
    yield from hands.click(sidebar.x + sidebar.width - 48, y + 108)
    assert len(named("Cable").catenary.anchors) == 4
    assert len(stage.ends(named("Cable"))) == 9
    yield from hands.undo()
    assert len(stage.ends(named("Cable"))) == 12


def guide_and_cursor():
    stage.select()
    yield from hands.search("catenary at cursor")
    assert_shown("Cable", "Anchor", "Anchor.001", factor=0.05)

    guide = stage.guide([(0, 0, 0), (20, 0, 0), (35, 12, 0)])
    stage.select(stage.pole((0, 20, 0)), guide)
    yield from hands.look_at((24, 0, 4), 60, (1.2, 0, 0.2))
    yield from hands.checkpoint()
    yield from hands.search("catenary along")
    assert len(stage.instances(named("Cable.001"))[3]) == 3
    named("Cable.001").catenary.strands = 2
    yield from hands.search("override a span")
    assert len(named("Cable.001").catenary.overrides) == 1
    yield from hands.open_panels("anchors", "shape")
    yield from hands.screenshot("guide")
    yield from hands.move(*hands.sidebar_button())
    for _ in range(14):
        yield from hands.press("WHEELDOWNMOUSE")
    yield from hands.screenshot("bundle_and_overrides")

    stage.select(named("Guide"))
    yield from hands.over_view()
    yield from hands.press("TAB")
    yield from hands.press("A", alt=True)
    yield from hands.click(*hands.on_screen((35, 12, 0)))
    yield from hands.press("E")
    yield from hands.move(hands.mouse["x"] + 30, hands.mouse["y"] + 60)
    yield from hands.move(hands.mouse["x"] + 30, hands.mouse["y"] + 60)
    assert len(named("Cable.001").data.edges) == 3 * 3 * 2 * 32  # While extruding.
    yield from hands.press("LEFTMOUSE")
    yield from hands.undo()
    assert len(named("Cable.001").data.edges) == 2 * 3 * 2 * 32
