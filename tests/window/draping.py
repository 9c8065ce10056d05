"""Collide, the tool's gestures, ordinary edits and slow settling, in the window."""

import bpy
import hands
import numpy as np
import rooms
import stage
from scenarios import named
from shaping import block, close, line, pull


def yard():
    block("Floor", (0, 0, -0.1), (30, 30, 0.2))
    block("Crate", (0, 0, 0.5), (1.5, 1.5, 1))
    stage.select()
    yield from hands.look_at((1, 0, 0.3), 11, (1.0, 0, 0))


def assert_clear(radius=None):
    assert hands.api().message(named("Cable")) == ""
    rooms.assert_line_clear(named("Cable"), radius)


def collide():
    yield from yard()
    stage.select(hands.api().hang(*stage.empties((-3, 0, 0.6), (3, 0, 0.6)), length_factor=0.25))
    yield from hands.checkpoint()
    yield from hands.click(*(yield from hands.find_field("collide")))
    yield from hands.press("S")
    assert_clear()
    close(line()[:, 2].max(), 1.03)
    yield from hands.screenshot("collide")
    dropped, held = line(), []

    def look():
        held.append(line())
        yield

    yield from pull((3, 0, 0.6), (2, -0.5, 0.9), look, alt=True)
    assert (line() == held[0]).all(), "nothing jumps on release"
    close(line()[-1, 0], 2, 0.1)
    assert_clear()
    yield from hands.undo()
    assert (line() == dropped).all()
    yield from hands.redo()
    assert (line() == held[0]).all()
    yield from hands.search("drop again")
    assert (line() != held[0]).any()
    assert_clear()


def stroke():
    yield from yard()
    yield from hands.checkpoint()
    with bpy.context.temp_override(window=hands.window(), area=hands.area()):
        bpy.ops.wm.tool_set_by_id(name="catenary.hang_tool")
    over = (-0.4, 0.5, 1), (0.4, 0.5, 1)  # Enough lies on the crate that it does not slide off.
    route = [(-3, -2, 0), (-2, 1, 0), (-1.5, -0.3, 0), *over, (0.3, -2, 0), (3, -1.5, 0)]

    def go_on():
        for point in route[2:]:
            yield from hands.move(*hands.on_screen(point))
        yield from hands.screenshot("stroke")

    yield from pull(*route[:2], go_on)
    assert not hands.window().modal_operators
    assert_clear()
    close(line()[[0, -1]], [route[0], route[-1]])
    close((line()[:, 1].max(), line()[:, 2].max()), (1, 1.03), 0.15)
    yield from hands.screenshot("laid")
    yield from hands.undo()
    assert "Cable" not in bpy.data.objects


def slow_settling():
    yield from yard()
    api = hands.api()
    stage.select(api.hang((-3, 0, 0.6), (3, 0, 0.6), length_factor=0.3, strands=10, radius=0.008))
    yield from hands.checkpoint()
    before = line()
    named("Cable").catenary.collide = "SCENE"
    yield from hands.settle()
    assert "still settling" in api.message(named("Cable"))
    yield from hands.screenshot("settling")
    yield from hands.press("ESC")
    assert "cancelled" in api.message(named("Cable")), api.message(named("Cable"))
    assert not hands.window().modal_operators
    assert (line() == before).all()
    yield from hands.search("drop again")
    while hands.window().modal_operators:
        yield
    assert_clear(radius=0.004)
    yield from hands.screenshot("settled")


def with_the_tool():
    """A slack cable in front of the crate, a post behind it, and the tool in hand."""
    yield from yard()
    rooms.put("Post", rooms.pipe((3, 0, 1), 0.25, 2, upright=True))
    ends = stage.empties((-3, -2, 0), (4, -2, 0))
    stage.select(hands.api().hang(*ends, collide="SCENE", length_factor=0.4, radius=0.03))
    with bpy.context.temp_override(window=hands.window(), area=hands.area()):
        bpy.ops.wm.tool_set_by_id(name="catenary.hang_tool")
    yield from hands.checkpoint()


def apart_from(point):
    return np.linalg.norm(rooms.dense(line(), 0.01) - point, axis=1).min()


def grab():
    yield from with_the_tool()
    dropped, goal = line(), (0, -0.3, 1)
    start = hands.on_screen(dropped[42])

    def look():
        assert apart_from(goal) < 0.1, "it follows the pointer on to the crate"
        yield from hands.screenshot("grab")

    yield from hands.drag(start, hands.on_screen(goal), look)
    assert not hands.window().modal_operators
    assert len([each for each in bpy.data.objects if hands.api().is_cable(each)]) == 1
    pulled = line()
    assert abs(pulled - dropped).max() > 0.5
    close(rooms.length(pulled), rooms.length(dropped), 0.02)
    assert_clear()
    yield from hands.undo()
    assert (line() == dropped).all(), "one undo step"
    yield from hands.redo()
    assert (line() == pulled).all()
    yield from hands.undo()

    def lift_and_cancel():
        yield from hands.move(hands.mouse["x"] + 3, hands.mouse["y"], shift=True)
        assert line()[:, 2].max() > 0.5, "Shift lifts it"
        yield from hands.press("ESC")

    yield from hands.drag(start, (start[0], start[1] - 40), lift_and_cancel)
    assert not hands.window().modal_operators
    assert (line() == dropped).all(), "Esc puts it back"

    with bpy.context.temp_override(window=hands.window(), area=hands.area()):
        bpy.ops.wm.tool_set_by_id(name="builtin.select_box")
    yield from hands.search("catenary grab")
    goal = dropped[42] - (0, 0.4, 0)
    yield from hands.drag(start, hands.on_screen(goal))
    assert apart_from(goal) < 0.1, "the command does the same with any tool"
    assert not hands.window().modal_operators


def wrap_and_coil():
    yield from with_the_tool()
    dropped = line()

    def turns():
        flat = (line() - (3, 0, 0))[:, :2] @ (1, 1j)
        return np.ptp(np.unwrap(np.angle(flat))) / (2 * np.pi)

    yield from hands.click(*hands.on_screen((3, -0.25, 0.6)), shift=True)
    assert 3 < turns() < 4, turns()
    assert_clear()
    wrapped = line()
    yield from hands.click(*hands.on_screen(rooms.dense(wrapped, 0.01)[150]), shift=True)
    assert rooms.length(line()) > rooms.length(wrapped) + 7
    assert hands.api().message(named("Cable")) == ""
    yield from hands.open_panels("shape")
    yield from hands.screenshot("wrap_and_coil")
    yield from hands.undo()
    assert (line() == wrapped).all()
    yield from hands.undo()
    assert (line() == dropped).all()
    yield from hands.search("catenary wrap")
    yield from hands.click(*hands.on_screen((3, -0.25, 0.6)))
    assert 3 < turns() < 4, turns()
    assert not hands.window().modal_operators


def ordinary_edits():
    yield from yard()
    ends = stage.empties((-3, 0, 0.6), (3, 0, 0.6))
    hands.api().hang(*ends, collide="SCENE", length_factor=0.4)
    stage.select(named("Crate"))
    yield from hands.checkpoint()
    dropped = line()
    yield from hands.over_view()
    for keys in ({}, {"alt": True}):
        yield from hands.press("H", **keys)
        assert named("Crate").hide_get() == (not keys)
        assert (line() == dropped).all()
    for name in ("Crate", "B"):
        stage.select(named(name))
        for key in ("ESC", "LEFTMOUSE"):
            yield from hands.over_view()
            yield from hands.press("G")
            yield from hands.press("Y")
            for _ in range(4):
                yield from hands.move(hands.mouse["x"], hands.mouse["y"] + 6)
            moved = line()
            assert abs(moved - dropped).max() > 0.1
            yield from hands.press(key)
            assert (line() == (dropped if key == "ESC" else moved)).all(), (name, key)
        dropped = line()


def on_a_guides_pole():
    guide = stage.guide([(0, 0, 0), (20, 0, 0)])
    hands.api().hang_along(guide, "WOODEN", name="Line")
    stage.select()
    yield from hands.look_at((20, 0, 4), 12)
    yield from hands.search("hang cable")
    yield from hands.click(*hands.on_screen((20, -0.1, 4)))
    yield from hands.click(*hands.on_screen((17, 0, 3)))
    yield from hands.press("RET")
    start = line()[0]
    guide.data.vertices[1].co.x = 22
    yield from hands.settle()
    close(line()[0], np.add(start, (2, 0, 0)), 1e-3)
