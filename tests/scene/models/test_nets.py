"""Nets, cables on cables, and the ready-made structures."""

import bpy
import looks
import numpy as np
import pixels
import pytest
import stage
from catenary import api, solver
from oracle import Cable
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
TRUE = Cable((0, 0, 0), (10, 0, 0), 12)


def cut_line():
    """Four pieces over 10 m, and a loose vertex."""
    return stage.mesh(
        "Guide",
        [(7, 7, 7), *((2.5 * x, 0, 0) for x in range(5))],
        [(n, n + 1) for n in range(1, 5)],
    )


def sheet(side=6):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=side, y_subdivisions=side, size=6)
    return bpy.context.object, [0, side, side * (side + 1), (side + 1) ** 2 - 1]


@pytest.mark.parametrize("how", ["indices", "group", "selection", "edit mode"])
def test_a_guide_hangs_from_its_pins(how):
    stage.select(guide := cut_line())
    for vertex in guide.data.vertices:
        vertex.select = vertex.index in (1, 5)
    for edge in guide.data.edges:
        edge.select = False
    if how == "group":
        guide.vertex_groups.new(name='Pin "s"').add([1, 5], 1, "REPLACE")
    if how == "edit mode":
        bpy.ops.object.mode_set(mode="EDIT")
    if how == "indices":
        api.hang_net(guide, [1, 5], length_factor=0.2)
    else:
        bpy.ops.catenary.add_net(length_factor=0.2)
    stage.assert_hangs(stage.line(bpy.data.objects["Net"]), (0, 0, 0), (10, 0, 0), length=12)


def test_a_hooked_pin_moves_a_net_of_fixed_length_which_keeps_its_last_good_shape(scene):
    guide, hook = cut_line(), stage.add("Hook")
    modifier = guide.modifiers.new("Hook", "HOOK")
    modifier.object, guide.hide_render = hook, True
    modifier.vertex_indices_set([5])
    stage.key(hook, "location", {1: (0, 0, 0), 3: (-4, 0, 0), 4: (3, 0, 0)})
    scene.frame_set(1)
    net = api.hang_net(guide, [1, 5], length_factor=0.2, style="LINE")
    baked = api.bake(net, 1, 3)
    for frame, sag in ((3, 4.77833), (1, 2.92344), (2, 4.02107)):
        scene.frame_set(frame)
        assert [-stage.surface(each)[:, 2].min() for each in (net, baked)] == approx(
            [sag] * 2, abs=1e-4
        )
    scene.frame_set(4)
    assert "too short for its pins at vertices 1, 2, 3, 4, 5" in looks.warning(net)
    assert stage.sag(net) == approx(4.02107, abs=1e-4)


def test_a_part_that_nothing_pins_is_refused():
    guide = stage.guide([(0, 0, 0), (1, 0, 0), (2, 0, 0), (3, 0, 0)], [(0, 1), (2, 3)])
    before = stage.census()
    for pinned, words in (
        ([0], "Nothing pins vertices 2, 3"),
        ("Pins", "no vertex group"),
        ([9], "vertex 9"),
    ):
        with pytest.raises(api.CatenaryError, match=words):
            api.hang_net(guide, pinned)
    assert stage.census() == before


@pytest.mark.parametrize("look", looks.ALL)
def test_a_net_takes_every_style(look):
    guide, corners = sheet(3)
    net = api.hang_net(guide, corners, **looks.settings(look))
    assert looks.points(net)[:, 2].min() == approx(stage.line(net)[:, 2].min(), abs=0.25)
    assert (looks.triangles(net) > 200, looks.warning(net)) == (True, "")


def test_turned_over_its_faces_are_a_shell():
    guide, corners = sheet()
    hung = stage.line(api.hang_net(guide, corners))
    vault = api.hang_net(guide, corners, gravity=(0, 0, 1), style="LINE", radius=0.05)
    assert stage.line(vault)[: len(hung)] == approx(hung * (1, 1, -1), abs=1e-5)
    for thing in (vault, api.game_mesh(vault), api.bake(vault, 1, 1)):
        assert looks.triangles(thing) == 2 * (2 * 36 + 24)
        assert looks.points(thing)[:, 2].max() == approx(-hung[:, 2].min(), abs=0.05)


def test_a_stretchy_net_reports_its_tension():
    net = api.hang_net(cut_line(), [1, 5], length_factor=0, weight=3, axial_stiffness=500)
    whole = solver.solve_elastic((0, 0, 0), (10, 0, 0), rest_length=10, weight=3, stiffness=500)
    assert api.measure(net).horizontal_tension == approx(whole.horizontal_tension)
    assert stage.sag(net) == approx(whole.sag, rel=1e-5)


def test_cables_on_cables_follow_in_the_same_frame(scene, tmp_path):
    a, b = stage.pair()
    top = api.hang(a, b, length=12, name="Top")
    middle = api.hang(api.Anchor(top, place=0.25), (2, 5, 0), name="Middle")
    last = api.hang(middle, (10, 0, 0), length=14, radius=0.15, name="Last")
    stage.key(b, "location", {1: (10, 0, 0), 3: (6, 0, 2)})
    for frame, end in ((3, (6, 0, 2)), (1, (10, 0, 0))):
        scene.frame_set(frame)
        knot = Cable((0, 0, 0), end, 12).at([0.25])[0]
        assert stage.stored_line(middle)[0] == approx(knot, abs=1e-5)
        assert stage.stored_line(last)[0] == approx(
            Cable(knot, (2, 5, 0), factor=0.05).at([0.5])[0], abs=1e-5
        )
    top.catenary.length_factor = 0
    assert stage.stored_line(middle)[0] == approx((2.5, 0, 0), abs=1e-5)

    top.catenary.length = 12
    last.catenary.anchors[0].object = top
    top.hide_render = middle.hide_render = True
    stage.front_camera()
    scene.frame_end = 3
    stage.render(tmp_path / "frame_", animation=True)
    knot = Cable((0, 0, 0), (6, 0, 2), 12).at([0.5])[0]
    pixels.assert_shows(tmp_path / "frame_0003.png", knot, (10, 0, 0), radius=0.15, length=14)


@pytest.mark.parametrize("state", ["live", "paused", "scaled", "hidden"])
def test_a_rider_goes_with_its_holders_sway(state, scene):
    points = (0, 0, 0), (10, 0, 1), (20, 5, 0)
    top = api.hang(*points, length_factor=0.2, sway=0.7, sway_speed=0.9, style="LINE")
    rider = api.hang(api.Anchor(top, place=0.625), (9, 9, 0), style="LINE")
    scene.render.fps_base, top.catenary.live = 1.25, state != "paused"
    if state == "scaled":
        top.scale, top.rotation_euler.x = (1, -2, 3), 0.4
    seen = {}
    for frame in (7, 3, 20):
        scene.frame_set(frame)
        seen[frame] = stage.surface(top)[33 + 8]
    top.hide_viewport = state == "hidden"
    baked = api.bake(rider, 3, 20)
    assert np.ptp(list(seen.values()), axis=0).max() > 0.5
    for frame, knot in seen.items():
        scene.frame_set(frame)
        assert stage.stored_line(rider)[0] == approx(knot, abs=1e-4)
        assert stage.surface(baked)[0] == approx(knot, abs=1e-4)


def test_a_rider_sways_in_a_render(scene, tmp_path):
    top = api.hang((0, -5, 0), (0, 5, 0), length=12, sway=1, sway_speed=2, sway_phase=0)
    api.hang(top, (10, 0, 0), length=14, radius=0.15)
    top.hide_render, scene.frame_end = True, 3
    stage.front_camera()
    stage.render(tmp_path / "frame_", animation=True)
    scene.frame_set(3)  # A quarter of a swing.
    knot = stage.surface(top)[16 * 12 : 17 * 12].mean(axis=0)
    assert np.abs(knot) == approx(2.92344 * np.array((np.sin(1), 0, np.cos(1))), abs=1e-4)
    pixels.assert_shows(tmp_path / "frame_0003.png", knot, (10, 0, 0), radius=0.15, length=14)


def test_a_circle_of_anchors_is_refused():
    first = api.hang((0, 0, 0), (10, 0, 0))
    second = api.hang(first, (5, 5, 0))
    before = stage.line(first)
    first.catenary.anchors[1].object = second
    assert "in a circle" in looks.warning(first)
    assert stage.line(first) == approx(before)
    first.catenary.anchors[1].kind = "POINT"
    assert (looks.warning(first), looks.warning(second)) == ("", "")


def knots_of(cable):
    """The pieces' ends as a net: points, edges, and lengths."""
    spans = api.measure(cable)
    points, edges = np.unique(
        spans.at((0, 1)).round(9).reshape(-1, 3) + 0.0, axis=0, return_inverse=True
    )
    return points, edges.reshape(-1, 2), spans.length


@pytest.mark.parametrize("hangers", [3, 19])
@pytest.mark.parametrize(("deck", "quarter"), [(1e9, 2.5), (0, 2.4758)])
def test_a_heavy_deck_makes_a_parabola(hangers, deck, quarter):
    bridge = api.hang(
        (0, 0, 0), (100, 0, 0), structure="BRIDGE", sag=10, deck_weight=deck, hangers=hangers
    )
    points, _, _ = knots_of(bridge)
    assert np.unique(points[:, 0]) == approx(np.linspace(0, 100, hangers + 2))
    heights = {x: np.unique(points[points[:, 0] == x, 2]) for x in (25, 50)}
    assert (heights[50], heights[25]) == (approx((-11, -10)), approx((-11, quarter - 10), abs=5e-5))
    assert looks.only_instances(bridge).shape == (1, 4, 4)
    assert not looks.warning(bridge)


@pytest.mark.parametrize("hangers", [4, 5])
def test_a_bridges_main_cable_is_in_balance(hangers):
    given = {"deck_width": 0, "deck_weight": 7, "weight": 3, "hangers": hangers}
    spans = api.measure(api.hang((0, 0, 0), (30, 0, 8), structure="BRIDGE", sag=6, **given))
    ends, count = spans.at((0, 1))[: hangers + 1], hangers + 1
    knots, edges = np.vstack((ends[:, 0], ends[-1, 1])), np.arange(count)[:, None] + (0, 1)
    net = solver.solve_net(
        knots, edges, [0, count], rest_length=spans.length[:count], weight=3, loads=7 * 30 / count
    )
    assert net.points == approx(knots, abs=1e-8)


def test_an_overhead_line_has_a_level_staggered_contact_wire():
    stage.select(
        *(poles := [stage.pole((x, 0, 0), docks={"Arm": (0, 3, 7)}) for x in (0, 40, 90, 130)])
    )
    bpy.ops.catenary.add_structure(structure="OVERHEAD")
    line = bpy.context.object
    for shift in (0, 1):
        poles[1].location.x += shift
        points, edges, _ = knots_of(line)
        contact = points[points[:, 2] < points[:, 2].min() + 1e-6]
        assert len(contact) == 3 * 8 + 1
        assert np.abs(np.diff(contact[::8, 1])) == approx(0.5)
        assert (contact[8, 0], len(edges)) == (40 + shift, 3 * (8 + 8 + 7) + 4)
        assert np.sort(np.unique(points[:, 2].round(6)))[1] - contact[0, 2] == approx(0.5, abs=1e-5)


@pytest.mark.parametrize("count", [3, 5])
def test_a_web_is_whole_seeded_and_live(count, scene):
    turns = np.arange(count) * 2 * np.pi / count
    stage.select(
        *(anchors := stage.empties(*np.stack((np.cos(turns), 0.1 * turns, np.sin(turns)), axis=1)))
    )
    bpy.ops.catenary.add_structure(structure="WEB")
    web = bpy.context.object
    points, edges, _ = knots_of(web)
    radials = round(24 / count) * count
    assert len(points) == count + 1 + radials * 15
    assert np.bincount(edges.reshape(-1)).max() == radials
    assert (np.bincount(edges.reshape(-1)) == 1).sum() == count
    first, web.catenary.seed = stage.line(web), 1
    assert stage.line(web)[:200] != approx(first[:200], abs=1e-3)
    web.catenary.seed = 0
    assert np.abs(stage.line(web) - first).max() < 1e-6
    stage.key(anchors[0], "location", {1: (1, 0, 0), 2: (2, 1, 0)})
    scene.frame_set(2)
    assert (len(stage.line(web)), looks.warning(web)) == (len(first), "")
    assert stage.line(web)[:, 0].max() == approx(2)


def test_structures_refuse_what_they_cannot_be():
    for structure, end, words in (
        ("WEB", (5, 0, 0), "three anchors"),
        ("BRIDGE", (0, 0, 5), "vertical"),
    ):
        with pytest.raises(api.CatenaryError, match=words):
            api.hang((0, 0, 0), end, structure=structure)
    assert not bpy.data.objects


def test_a_guide_with_split_edges_is_welded():
    guide, corners = sheet(3)
    whole = api.measure(api.hang_net(guide, corners))
    guide.vertex_groups.new(name="Pins").add(corners, 1, "REPLACE")
    guide.modifiers.new("Split", "EDGE_SPLIT").split_angle = 0
    split = api.measure(api.hang_net(guide, "Pins"))
    assert np.sort(split.lowest_point[:, 2]) == approx(np.sort(whole.lowest_point[:, 2]))


def test_a_render_never_changes_a_nets_vertex_count(tmp_path):
    guide, corners = sheet(3)
    guide.modifiers.new("Finer", "SUBSURF")
    net = api.hang_net(guide, corners, style="LINE")
    count = len(stage.line(net))
    stage.front_camera(pixels=8)
    stage.render(tmp_path / "net.png")
    assert len(net.data.vertices) == count


@pytest.mark.parametrize("edges", [[(0, 1), (2, 1)], [(1, 0), (1, 2)], [(1, 2), (0, 1)]])
def test_a_contact_wire_is_unbroken_whichever_way_the_guide_runs(edges):
    guide = stage.guide([(0, 0, 7), (40, 0, 7), (80, 0, 7)], edges)
    points, _, _ = knots_of(api.hang_along(guide, structure="OVERHEAD"))
    contact = points[points[:, 2] < points[:, 2].min() + 1e-6]
    assert (len(contact), *np.abs(np.diff(contact[::8, 1]))) == approx((17, 0.5, 0.5))


@pytest.mark.parametrize("structure", ["BRIDGE", "OVERHEAD", "WEB"])
@pytest.mark.parametrize("strands", [1, 3])
def test_bends_and_bundles_leave_no_piece_too_short(structure, strands):
    made = api.hang((0, 0, 12), (100, 0, 12), (200, 60, 15), structure=structure, strands=strands)
    assert not api.measure(made).status.any()


def test_a_net_follows_its_group_through_a_renaming_but_not_a_deletion(tmp_path):
    guide = cut_line()
    for name, vertices in (("Other", [2, 4]), ("Pins", [1, 5])):
        guide.vertex_groups.new(name=name).add(vertices, 1, "REPLACE")
    api.hang_net(guide, "Pins")
    guide.vertex_groups["Pins"].name = "Corners"
    stage.reopen(tmp_path / "net.blend")
    net, guide = bpy.data.objects["Net"], bpy.data.objects["Guide"]
    net.catenary.length_factor = 0.2
    assert (net.catenary.pin_group, looks.warning(net)) == ("Corners", "")
    assert stage.sag(net) == approx(2.92344, abs=1e-4)
    guide.vertex_groups.remove(guide.vertex_groups["Corners"])
    assert 'no vertex group "Corners"' in looks.warning(net)
    guide.vertex_groups.new(name="New").add([2, 3], 1, "REPLACE")
    guide.update_tag()
    assert 'no vertex group "Corners"' in looks.warning(net)


@pytest.mark.parametrize("y", [0, 5e-5, 1e-4, 2e-4, 4e-4])
def test_vertices_a_hair_apart_are_one_knot_wherever_they_lie(y):
    points = [(0, 0, 0), (5, y - 1e-6, 0), (5, y + 1e-6, 0), (10, 0, 0)]
    net = api.hang_net(stage.guide(points, [(0, 1), (2, 3)]), [0, 3], length_factor=0.2)
    assert stage.sag(net) == approx(2.92344, abs=1e-4)


def test_switching_a_nets_mode_leaves_its_slack():
    net = api.hang_net(cut_line(), [1, 5], length_factor=0.2)
    for mode in ("SAG", "LENGTH", "TENSION", "FACTOR"):
        net.catenary.mode = mode
        assert stage.sag(net) == approx(2.92344, abs=1e-4)


@pytest.mark.parametrize("unit", [1, 0.001])
@pytest.mark.parametrize("order", [("WEB", "BRIDGE", "NONE"), ("OVERHEAD", "WEB", "OVERHEAD")])
def test_a_switch_of_structure_equals_making_it_so(order, unit, scene):
    scene.unit_settings.scale_length = unit
    points = np.array([(0, 0, 0), (10, 0, 0), (5, 9, 1)]) / unit
    cable = api.hang(*points, sides=4)
    for structure in order:
        cable.catenary.structure = structure
        made = api.hang(*points, sides=4, structure=structure)
        assert np.abs(looks.points(cable) - looks.points(made)).max() < 1e-5 / unit
        assert cable.active_material == made.active_material


def test_a_net_that_is_turned_over_later_gets_its_shell_unless_that_was_refused():
    guide, corners = sheet()
    for given, triangles in (({}, 2 * (2 * 36 + 24)), ({"shell": False}, 0)):
        net = api.hang_net(guide, corners, style="LINE", **given)
        net.catenary.gravity.z = 1
        assert looks.triangles(net) == triangles


@pytest.mark.parametrize("structure", ["BRIDGE", "OVERHEAD", "WEB"])
def test_each_strand_of_a_structure_is_as_whole_as_a_single_one(structure):
    def knots(strands):
        points = (0, 0, 12), (100, 0, 12), (200, 60, 15)
        made = api.hang(*points, structure=structure, strands=strands, spread=0.3)
        return len(np.unique(api.measure(made).at((0, 1)).reshape(-1, 3).round(5) + 0.0, axis=0))

    assert knots(3) == 3 * knots(1)


@pytest.mark.parametrize("output", ["MESH", "CURVE"])
@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"structure": "BRIDGE", "length": 5}, "Too short for the anchors: span 0"),
        ({"structure": "OVERHEAD", "lowest": 20}, "lowest height is above"),
        ({"structure": "OVERHEAD", "free_end": True}, "Free end is not in effect"),
        ({"structure": "WEB", "sag": 1}, "only the length factor"),
        ({"structure": "OVERHEAD", "sway": 1}, "sway"),
        ({"wind_pressure": 9, "wind_direction": (0, 0, 0)}, "wind has no direction"),
    ],
)
def test_the_panel_says_what_cannot_be(given, words, output):
    cable = api.hang((0, 0, 0), (10, 0, 0), (5, 9, 0), output=output, deck_width=0, **given)
    assert words.lower() in looks.warning(cable).lower()
