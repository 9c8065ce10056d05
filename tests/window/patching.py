"""Patching a rack: pair after pair with the tool, two rows at once, and colors in Solid view."""

import bpy
import hands
import racks
import stage
from shaping import close


def cables():
    return hands.api().cables()


def rack(count):
    _, rows = racks.rack((count, count))
    hands.area().spaces.active.clip_start = 0.01
    stage.select()
    yield from hands.look_at((0.2, 0, -0.08), 0.62, (1.45, 0, 0.15))
    return rows


def pair_after_pair():
    upper, lower = yield from rack(20)
    yield from hands.checkpoint()
    yield from hands.click(*hands.sidebar_button())
    yield from hands.enter((yield from hands.find_in_header("radius")), "0.003")
    x, y = yield from hands.find_in_header("pairs")
    yield from hands.click(x - 35, y)
    places = [(a.location[:], b.location[:]) for a, b in zip(upper, lower, strict=True)]
    for place in (each for pair in places for each in pair):
        yield from hands.click(*hands.on_screen(place))
    assert not hands.window().modal_operators
    close([stage.ends(cable)[0] for cable in cables()], places, 2e-3)
    yield from hands.screenshot("pairs")

    yield from hands.click(*hands.on_screen((0.1, 0, -0.2)))
    yield from hands.press("ESC")
    assert len(cables()) == 20, "Esc drops only the pair that was begun"
    for left in (19, 18):
        yield from hands.undo()
        assert len(cables()) == left
    yield from hands.redo()
    assert len(cables()) == 19


def join_rows():
    def partners():
        return [[anchor.object.location.x for anchor in c.catenary.anchors] for c in cables()]

    yield from rack(20)
    stage.select(*(each for each in bpy.data.objects if each.name.startswith(("Port", "Rack"))))
    yield from hands.checkpoint()
    before = stage.census()
    yield from hands.search("join rows of ports")
    assert len(cables()) == 20 and all(a == b for a, b in partners())
    panel = hands.region("HUD")
    yield from hands.click(panel.x + 60, panel.y + panel.height - 20)
    yield from hands.screenshot("join_rows")
    yield from hands.click(*(yield from hands.find_field("shuffle", hands.region("HUD"))))
    yield from hands.settle(5)
    assert len(cables()) == 20 and any(a != b for a, b in partners())
    yield from hands.screenshot("join_rows_shuffled")
    yield from hands.undo()
    assert stage.census() == before


def solid_colors():
    def hang(z, **settings):
        return hands.api().hang((-5, 0, z), (2, 0, z), radius=0.1, length_factor=0.01, **settings)

    shading = hands.area().spaces.active.shading
    swatch, baked = hang(3), hang(2, color=(0, 1, 0))
    hands.api().bake(baked, 1, 2)
    baked.hide_set(True)
    hang(1, strands=4, bundle="PACKED", palette=[(0, 0, 1), (1, 1, 0)])
    hang(-0.5, hung="PENNANT", hung_scale=3, hung_count=6, palette=[(1, 0, 1), (0, 1, 1)])
    stage.select(swatch)
    yield from hands.look_at((0, 0, 0.5), 16)
    for step in range(11):
        swatch.catenary.color = step / 10, 0, 0
        yield
    assert len([each for each in bpy.data.materials if "Colored" in each.name]) <= 10
    assert (shading.type, shading.color_type) == ("SOLID", "MATERIAL")
    yield from hands.screenshot("solid_colors")
