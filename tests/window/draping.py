"""Collide, a stroke with the tool, and settling that takes its time, in the window."""

import bpy
import hands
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
