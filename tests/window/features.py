"""Styles, simulations, physics and nets, in the window."""

import bpy
import hands
import stage
from scenarios import named, two_empties


def presets_and_styles():
    yield from two_empties()
    stage.select(hands.api().hang(named("A"), named("B")))
    yield from hands.look_at((1, 0, 3), 13, (1.35, 0, 0))
    yield from hands.checkpoint()
    yield from hands.search("cable presets festoon")
    assert named("Cable").catenary.hung == "BULB"
    assert len(*stage.instances(named("Cable")).values()) == 20
    yield from hands.search("barrier chain")
    assert named("Cable").catenary.style == "CHAIN"
    yield from hands.undo()
    assert (named("Cable").catenary.style, named("Cable").catenary.hung) == ("TUBE", "BULB")

    named("Cable").catenary.style, named("Cable").catenary.radius = "CHAIN", 0.04
    yield from hands.open_panels("style", "hung")
    yield from hands.screenshot("styles")
    yield from hands.search("make game mesh")
    assert len(named("Cable Game Mesh").data.polygons) > 1000
    yield from hands.screenshot("game_mesh")


def handing_over():
    yield from two_empties()
    stage.select(hands.api().hang(named("A"), named("B"), style="CHAIN", radius=0.04))
    yield from hands.checkpoint()
    before = stage.census()
    for words, made in (("rigid", "Links"), ("cloth", "Cloth"), ("armature", "Rig")):
        yield from hands.search(f"catenary to {words}")
        assert bpy.data.collections[f"Cable {made}"].objects
        yield from hands.screenshot(f"to_{words}")
        yield from hands.undo()
        assert stage.census() == before
    stage.select(named("A"), named("B"))
    yield from hands.search("add arch")
    assert stage.stored_line(named("Arch"))[:, 2].max() > 8
    yield from hands.open_panels("style")
    yield from hands.screenshot("arch")


def physics():
    yield from two_empties()
    bpy.ops.mesh.primitive_plane_add(size=14)
    ground = bpy.context.view_layer.objects.active
    given = {"clearance_terrain": ground, "clearance_limit": 2, "show_tension": True}
    stage.select(hands.api().hang(named("A"), named("B"), length=11, **given))
    yield from hands.checkpoint()
    yield from hands.search("conductor steel wire")
    yield from hands.search("catenary add weight")
    settings = named("Cable").catenary
    assert (settings.stiffness, len(settings.weights)) == (38.84e6, 1)
    yield from hands.open_panels("hung", "engineering")
    yield from hands.move(*hands.sidebar_button())
    for page in range(2):
        yield from hands.screenshot(f"physics_{page}")
        yield from hands.press("PAGE_DOWN")
    yield from hands.undo()
    stage.assert_hangs(stage.stored_line(named("Cable")), (-5, 0, 3), (5, 0, 4), length=11)


def nets():
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=6, y_subdivisions=6, size=8, location=(0, 0, 4))
    yield from hands.look_at((2, 0, 2), 21, (1.1, 0, 0.2))
    yield from hands.checkpoint()
    yield from hands.press("TAB")
    yield from hands.press("A", alt=True)
    for corner in ((-4, -4, 4), (4, -4, 4), (4, 4, 4), (-4, 4, 4)):
        yield from hands.click(*hands.on_screen(corner), shift=True)
    yield from hands.search("add net")
    assert stage.stored_line(named("Net"))[:, 2].min() < 2.5
    yield from hands.open_panels("anchors", "shape")
    yield from hands.screenshot("net")
    yield from hands.undo()
    assert "Net" not in bpy.data.objects

    yield from hands.press("TAB")
    stage.select(*stage.empties((-5, 0, 7), (5, 0, 6), (0, 0, -2)))
    for words, name in (("spider web", "Web"), ("bridge", "Bridge")):
        yield from hands.search(f"add {words}")
        assert len(named(name).data.edges) > 300
        yield from hands.screenshot(name.lower())
        stage.select(named("A"), named("B"))
