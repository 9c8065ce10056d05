"""Gizmos, the Hang Cable tool, Edit Mode and the overlay, in the window."""

import bpy
import hands
import numpy as np
import stage
from scenarios import named


def close(found, wanted, within=0.04):
    """A pixel is about 2 cm in these views."""
    np.testing.assert_allclose(found, wanted, atol=within, rtol=0)


def line():
    return stage.stored_line(named("Cable"))


def block(name, location, size):
    bpy.ops.mesh.primitive_cube_add(size=1, location=location)
    thing = bpy.context.view_layer.objects.active
    thing.name, thing.scale = name, size
    return thing


def pull(start, end, *more, **options):
    yield from hands.drag(hands.on_screen(start), hands.on_screen(end), *more, **options)


def stiffness():
    a, b = stage.empties((-3, 0, 3), (4, 0, 3))
    api = hands.api()
    socket = api.Anchor(a, direction=(1, 0, 0))
    stage.select(api.hang(socket, b, length=10, radius=0.08, bending_length=2))
    yield from hands.look_at((2, 0, 2.5), 21)
    yield from hands.checkpoint()
    yield from hands.open_panels("anchors")
    yield from hands.screenshot("stiffness")
    yield from pull((-1.2, 0, 3), (-3, 0, 5))
    close(named("Cable").catenary.anchors[0].direction, (0, 0, 1))
    assert line()[:, 2].max() > 3.3
    yield from hands.screenshot("stiffness_turned")
    yield from hands.undo()
    close(named("Cable").catenary.anchors[0].direction, (1, 0, 0))


def gizmos():
    a, b = stage.empties((-5, 0, 4), (0, -1, 0))
    b.parent = post = stage.add("Post", location=(3, 0, 4))
    post.rotation_euler.z, post.scale = np.pi / 2, (2, 2, 2)
    stage.select(hands.api().hang(a, b, length=10.5, radius=0.04))
    yield from hands.look_at((1.5, 0, 2), 21)
    yield from hands.checkpoint()
    yield from hands.screenshot("gizmos")
    belly = line()[16]

    def follows():
        close(line()[16], (0, 0, 1))
        yield from hands.screenshot("dragging_the_belly")

    yield from pull(belly, (1, 0, 1), follows)
    settings = named("Cable").catenary
    assert settings.mode == "LENGTH"
    stage.assert_hangs(line(), (-5, 0, 4), (5, 0, 4), length=settings.length)
    yield from hands.undo()
    assert named("Cable").catenary.length == 10.5

    yield from pull(belly, (0, 0, 0), lambda: hands.press("ESC"))
    assert named("Cable").catenary.length == 10.5
    yield from pull(belly, belly - (0, 0, 2), shift=True)
    close(line()[16], belly - (0, 0, 0.2))
    yield from hands.undo()

    yield from pull((5, 0, 4), (3, 0, 5))
    close(line()[-1], (3, 0, 5))
    close(named("B").matrix_world.translation, line()[-1], 1e-5)
    yield from pull((-5, 0, 4), (-8, 0, 2))
    assert named("Cable").data["_catenary_record"].get("flagged")
    yield from hands.screenshot("too_short_overlay")
    bpy.context.scene.catenary_overlay = False
    yield from hands.screenshot("overlay_off")
    x, y = yield from hands.find_field("length")
    yield from hands.click(x, y - 118)  # The button under the warning.
    close(named("Cable").catenary.length, 11.6, 1e-5)
    assert not named("Cable").data["_catenary_record"].get("flagged")
    yield from hands.undo()
    close(named("Cable").catenary.length, 10.5, 0.05)
    yield from hands.undo()
    close(line()[[0, -1]], [(-5, 0, 4), (3, 0, 5)])
    yield from hands.undo()
    close(line()[-1], (5, 0, 4), 1e-5)
    yield from hands.click(*hands.on_screen((-5, 0, 4)))
    assert bpy.context.view_layer.objects.active == named("A"), "a click goes through a handle"


def long_line():
    stage.select(hands.api().hang(*((4 * x, 0, 3) for x in range(41)), sag=1, radius=0.05))
    yield from hands.look_at((80, 0, 2), 70)
    yield from hands.checkpoint()
    yield from pull((62, 0, 2), (62, 0, -1))
    assert named("Cable").catenary.sag == 1, "that span is too far from the middle for a handle"
    stage.select(named("Cable"))
    yield from pull((74, 0, 2), (74, 0, -1))
    close(named("Cable").catenary.sag, 4, 0.15)
    yield from hands.screenshot("long_line")


def walls():
    block("Left", (-5, 0, 2.5), (1, 2, 5))
    block("Right", (4, 0, 2), (1, 2, 4))
    stage.select()
    yield from hands.look_at((1.5, 0, 2), 22)
    yield from hands.checkpoint()


def hang_tool():
    yield from walls()
    with bpy.context.temp_override(window=hands.window(), area=hands.area()):
        bpy.ops.wm.tool_set_by_id(name="catenary.hang_tool")
    before = stage.census()
    for point in ((-5, -1, 4), (4, -1, 3)):
        yield from hands.click(*hands.on_screen(point))
    yield from hands.press("ESC")
    assert (stage.census(), len(hands.window().modal_operators)) == (before, 0)

    yield from hands.search("cable presets festoon")
    for point in ((-5, -1, 4), (1, -1, 6)):
        yield from hands.click(*hands.on_screen(point))
    yield from hands.press("BACK_SPACE")
    yield from hands.click(*hands.on_screen((0, -1, 5)))
    for _ in range(3):
        yield from hands.press("WHEELDOWNMOUSE")
    view = hands.area().spaces.active.region_3d
    assert view.view_distance == 22
    yield from hands.drag((500, 300), (530, 280), button="MIDDLEMOUSE")
    assert abs(view.view_rotation.z) > 0.01
    x, y = hands.on_screen((3.5, -1, 4))
    yield from hands.move(x - 5, y + 5, ctrl=True)
    yield from hands.screenshot("hang_tool")
    yield from hands.click(x - 5, y + 5, ctrl=True)
    assert stage.census() == before
    yield from hands.press("RET")

    settings = named("Cable").catenary
    assert (settings.hung, round(settings.length_factor, 3)) == ("BULB", 0.07)
    spans = stage.ends(named("Cable"))
    close(spans[0], [(-5, -1, 4), (0, -1, 5)])
    close(spans[1, 1], (3.5, -1, 4), 1e-5)
    stage.assert_hangs(line()[:33], *spans[0], factor=settings.length_factor)
    yield from hands.screenshot("hung_by_clicks")
    yield from hands.click(*hands.on_screen(spans[1, 1]), ctrl=True)
    assert hands.window().modal_operators, "the next cable can start where this one ends"
    yield from hands.press("ESC")
    named("Left").location.z += 1
    yield from hands.settle()
    close(line()[0], (-5, -1, 5))
    yield from hands.undo()
    assert stage.census() == before


def edit_mode():
    yield from walls()
    stage.select(named("Left"), named("Right"))
    yield from hands.look_at((1.5, 0, 2), 22, (1.3, 0, 0))
    yield from hands.checkpoint()
    yield from hands.over_view()
    yield from hands.press("TAB")
    yield from hands.press("A", alt=True)
    yield from hands.click(*hands.on_screen((-4.5, -1, 5)))
    yield from hands.click(*hands.on_screen((3.5, -1, 4)), shift=True)
    yield from hands.screenshot("edit_mode")
    yield from hands.search("hang between vert")
    ends = sorted(line()[[0, -1]].tolist())
    close(ends, [(-4.5, -1, 5), (3.5, -1, 4)], 1e-5)
    yield from hands.undo()
    assert ("Cable" in bpy.data.objects, bpy.context.mode) == (False, "EDIT_MESH")

    yield from hands.press("THREE")
    yield from hands.click(*hands.on_screen((-4.5, 0, 2.5)))
    yield from hands.click(*hands.on_screen((3.5, 0, 2)), shift=True)
    yield from hands.search("hang between faces")
    assert len(stage.ends(named("Cable"))) == 20
    panel = hands.region("HUD")
    yield from hands.click(panel.x + 60, panel.y + panel.height - 20)
    panel = hands.region("HUD")
    yield from hands.click(panel.x + 170, panel.y + panel.height - 43)
    yield from hands.write("35")
    yield from hands.press("RET")
    yield from hands.screenshot("between_faces")
    close(np.sort(stage.ends(named("Cable"))[..., 0]), np.tile((-4.5, 3.5), (35, 1)), 1e-5)
    assert "Cable.001" not in bpy.data.objects


def many_at_once():
    a, b, c = stage.empties((-5, 0, 3), (0, 0, 4), (5, 0, 3))
    hands.api().hang(a, b, name="Washing line")
    hands.api().hang(b, c, sag=2, style="CHAIN", radius=0.05)
    stage.select()
    yield from hands.look_at((2, 0, 2), 21)
    yield from hands.checkpoint()
    yield from hands.click(*hands.on_screen((0, 0, 4.8)))
    yield from hands.screenshot("anchor_panel")
    x, y = yield from hands.find_field("sag")
    yield from hands.click(x, y + 21)
    assert bpy.context.view_layer.objects.selected[:] == [named("Cable")]
    yield from hands.search("catenary select anchors")
    assert set(bpy.context.view_layer.objects.selected) == {named("B"), named("C")}
    yield from hands.search("catenary select cables")
    assert len(bpy.context.view_layer.objects.selected) == 2
    bpy.context.view_layer.objects.active = named("Cable")
    yield from hands.search("catenary copy settings")
    x, _, z = stage.stored_line(named("Washing line")).T
    close((4 + 0.2 * x - z).max(), 2, 0.01)
    assert named("Washing line").catenary.style == "CHAIN"


def every_panel():
    """Drawing may neither solve nor search, so both are made to fail."""
    from bl_ext.user_default.catenary.scene.sources import on_cable
    from bl_ext.user_default.catenary.scene.update import solutions

    a, b, c = stage.empties((-5, 0, 3), (0, 0, 4), (5, 0, 3))
    stage.select(hands.api().hang(a, b, c, style="COIL", hung="BULB", strands=2))
    yield from hands.look_at((2, 0, 2), 21)
    yield from hands.screenshot("closed_panels")
    for module, name in ((solutions, "read"), (on_cable, "cables_using")):
        assert hasattr(module, name)
        setattr(module, name, None)
    yield from hands.open_panels()
    yield from hands.move(*hands.sidebar_button())
    for page in range(4):
        yield from hands.screenshot(f"panels_{page}")
        yield from hands.press("PAGE_DOWN")
    assert not named("Cable").data["_catenary_record"].get("problem")
