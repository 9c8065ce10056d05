"""Dressing a set: the tool's header, handles that attach, moving cables, presets and the kit."""

import bpy
import hands
import stage
from scenarios import named, two_empties
from shaping import close, line, pull, walls

BUNTING = 390, 620
LEFT, RIGHT = (-5, -1, 4), (4, -1, 3)


def hang(*points):
    for point in points:
        yield from hands.click(*hands.on_screen(point))
    yield from hands.press("RET")


def with_tool():
    yield from walls()
    yield from hands.click(*hands.sidebar_button())


def header_and_redo():
    yield from with_tool()
    yield from hands.screenshot("tool_on")
    yield from hands.enter((yield from hands.find_in_header("radius")), "0.05")
    yield from hands.click(*hands.on_screen(LEFT))
    # The header works in the middle of a cable too.
    yield from hands.enter((yield from hands.find_in_header("length_factor")), "0.125")
    yield from hands.move(*hands.on_screen(RIGHT))
    yield from hands.press("DOWN_ARROW")
    yield from hang(RIGHT)
    close(named("Cable").catenary.radius, 0.05, 1e-6)
    stage.assert_hangs(line(), *line()[[0, -1]], factor=0.54**3)

    panel = hands.region("HUD")
    yield from hands.click(panel.x + 60, panel.y + panel.height - 20)
    yield from hands.screenshot("tool_redo")
    panel = hands.region("HUD")
    yield from hands.enter((panel.x + 170, panel.y + panel.height - 66), "0.3")
    stage.assert_hangs(line(), *line()[[0, -1]], factor=0.3)
    close(line()[[0, -1]], [LEFT, RIGHT])
    assert "Cable.001" not in bpy.data.objects

    yield from hands.enter((yield from hands.find_in_header("bending_length")), "0.5")
    yield from hands.click(*(yield from hands.find_in_header("collide")))
    yield from hang((-5, -1, 4.8), (4, -1, 3.8))
    made = named("Cable.001").catenary
    close((made.radius, made.length_factor, made.bending_length), (0.05, 0.3, 0.5), 1e-6)
    assert made.collide == "SCENE"

    yield from hands.click(*hands.sidebar_button())
    yield from hands.click(*hands.on_screen((-5, -1, 1)))
    assert bpy.context.view_layer.objects.active == named("Left"), "the button ends the tool"


def industry_compatible():
    bpy.utils.keyconfig_set(bpy.utils.preset_find("Industry_Compatible", "keyconfig"))
    yield from with_tool()
    yield from hands.click(*hands.on_screen(LEFT))
    view = hands.area().spaces.active.region_3d
    for button, name in (
        ("RIGHTMOUSE", "view_distance"),
        ("MIDDLEMOUSE", "view_location"),
        ("LEFTMOUSE", "view_rotation"),
    ):
        before = repr(getattr(view, name))
        yield from hands.move(500, 300)
        hands.send("LEFT_ALT", "PRESS", alt=True)
        hands.send(button, "PRESS", alt=True)
        for step in range(4):
            yield from hands.move(500 + 5 * step, 300 - 5 * step, alt=True)
        hands.send(button, "RELEASE", alt=True)
        hands.send("LEFT_ALT", "RELEASE")
        yield from hands.settle()
        assert repr(getattr(view, name)) != before, name
    yield from hands.press("F1")
    yield from hands.settle(15)
    assert view.view_perspective == "ORTHO"
    yield from hang(RIGHT)
    close(stage.ends(named("Cable")), [[LEFT, RIGHT]])


def from_cable_to_cable():
    yield from with_tool()
    yield from hang(LEFT, RIGHT)
    yield from hang(line()[12], (4, -1, 1))
    drop = named("Cable.001")
    close(stage.stored_line(drop)[0], line()[12])
    named("Cable").catenary.length_factor = 0.2
    yield from hands.settle()
    assert stage.distance_to_polyline(stage.stored_line(drop)[:1], line()).max() < 0.01
    yield from hands.screenshot("from_a_cable")


def handles_land():
    yield from walls()
    a, b = stage.empties((-2, 0, 5), (1, 0, 5))
    hands.api().hang((-3, -1, 1), (2, -1, 1), length_factor=0, name="Rail")
    stage.select(hands.api().hang(a, hands.api().Anchor(b, offset=(0, 0, 0.5))))
    yield from hands.checkpoint()
    yield from pull((-2, 0, 5), LEFT)
    yield from pull((1, 0, 5.5), RIGHT)
    close(line()[[0, -1]], [LEFT, RIGHT])
    close(named("B").location, (1, 0, 5), 0)
    for name in ("Left", "Right"):
        named(name).location.z += 0.5
    yield from hands.checkpoint()
    close(line()[[0, -1]], [(-5, -1, 4.5), (4, -1, 3.5)])

    yield from pull(line()[-1], (3.58, -1, 4.4), ctrl=True)
    close(line()[-1], (3.5, -1, 4.5), 1e-5)
    yield from pull(line()[-1], (1, -1, 1))
    assert named("Cable").catenary.anchors[1].object == named("Rail")
    close(line()[-1], (1, -1, 1))
    yield from hands.undo()
    close(line()[-1], (3.5, -1, 4.5), 1e-5)
    yield from pull(line()[-1], (0, -1, 4), lambda: hands.press("ESC"))
    close(line()[-1], (3.5, -1, 4.5), 1e-5)


def one_span_alone():
    stage.select(hands.api().hang((-5, 0, 4), (0, 0, 4), (5, 0, 4), sag=1))
    yield from hands.look_at((1.5, 0, 2), 21)
    yield from hands.checkpoint()
    yield from pull((2.5, 0, 3), (2.5, 0, 1), lambda: hands.press("ESC"), ctrl=True)
    assert not named("Cable").catenary.overrides
    yield from pull((2.5, 0, 3), (2.5, 0, 1), ctrl=True)
    close(line().reshape(2, -1, 3)[:, 16, 2], (3, 1))
    yield from hands.undo()
    close(line().reshape(2, -1, 3)[:, 16, 2], (3, 3))


def shift_by(key, text, **options):
    yield from hands.over_view()
    yield from hands.press(key, **options)
    yield from hands.press("Z")
    yield from hands.write(text)
    yield from hands.press("RET")


def move_copy_delete():
    stage.select()
    yield from hands.search("catenary at cursor")
    yield from shift_by("G", "1.5")
    close(line()[[0, -1]], [(-2, 0, 1.5), (2, 0, 1.5)], 1e-5)
    close(named("Anchor").location, (-2, 0, 1.5), 1e-5)
    yield from shift_by("D", "1.5", shift=True)
    close(stage.stored_line(named("Cable.001"))[[0, -1]], [(-2, 0, 3), (2, 0, 3)], 1e-5)
    close(line()[[0, -1]], [(-2, 0, 1.5), (2, 0, 1.5)], 1e-5)
    with_copy = stage.census()["objects"]
    assert len(with_copy) == 8

    yield from hands.press("DEL")
    without = ["Anchor", "Anchor.001", "Cable", "Camera", "Light"]
    assert stage.census()["objects"] == without
    yield from hands.undo()
    assert stage.census()["objects"] == with_copy
    assert hands.api().message(named("Cable.001")) == ""
    yield from hands.redo()
    assert stage.census()["objects"] == without
    for _ in range(3):
        yield from hands.undo()
    close(line()[[0, -1]], [(-2, 0, 0), (2, 0, 0)], 1e-5)

    yield from hands.press("G")
    yield from hands.move(hands.mouse["x"] + 40, hands.mouse["y"] + 40)
    yield from hands.move(hands.mouse["x"] + 40, hands.mouse["y"] + 40)
    assert line()[-1, 2] > 0.3
    yield from hands.press("ESC")
    close(line()[[0, -1]], [(-2, 0, 0), (2, 0, 0)], 1e-5)


def pictures_and_color():
    yield from two_empties()
    stage.select(hands.api().hang(named("A"), named("B")))
    yield from hands.look_at((2, 0, 3), 14, (1.4, 0, 0))
    yield from hands.checkpoint()
    x, y = hands.sidebar_button()
    yield from hands.click(x - 50, y - 55)
    yield from hands.screenshot("preset_pictures")
    yield from hands.click(*BUNTING)
    assert named("Cable").catenary.hung == "PENNANT"
    assert bpy.context.window_manager.catenary_tool.cable_preset == "Bunting"
    named("Cable").catenary.hung_material.roughness = 0.1  # Solid view cannot color it now.
    yield from hands.settle()
    x, y = yield from hands.find_field("color")
    yield from hands.click(x, y - 22)
    assert hands.area().spaces.active.shading.type == "MATERIAL"
    yield from hands.settle(30)
    yield from hands.screenshot("sidebar")
    hands.area().spaces.active.shading.type = "SOLID"
    yield from hands.undo()
    assert named("Cable").catenary.hung == "NONE"
    assert bpy.context.window_manager.catenary_tool.cable_preset == "No Preset"


def kit_poles():
    stage.select(stage.guide([(0, 0, 0), (90, 0, 0)]))
    yield from hands.look_at((30, 0, 5), 55, (1.35, 0, 0.3))
    yield from hands.checkpoint()
    yield from hands.search("wooden poles along")
    assert len(stage.ends(named("Cable"))) == 3 * 4
    panel = hands.region("HUD")
    yield from hands.click(panel.x + 60, panel.y + panel.height - 20)
    yield from hands.screenshot("wooden_poles")
    panel = hands.region("HUD")
    yield from hands.move(panel.x + 170, panel.y + panel.height - 43)
    yield from hands.press("WHEELDOWNMOUSE", ctrl=True)
    assert len(stage.ends(named("Cable"))) == 7
    assert "Wooden Pole" not in bpy.data.objects
    yield from hands.screenshot("pylons")


def making_real():
    guide = stage.guide([(0, 0, 0), (30_000, 0, 0)])
    stage.select(cable := hands.api().hang_along(guide, "PYLON", max_span=200, segments=4))
    yield from hands.open_panels("output")
    yield from hands.screenshot("making_real")
    assert "Catenary Real" not in cable.modifiers
    yield from hands.click(*(yield from hands.find_field("instances")))
    assert (cable.catenary.instances, "Catenary Real" in cable.modifiers) == ("REAL", True)
