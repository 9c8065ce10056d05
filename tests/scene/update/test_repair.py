"""After any of Blender's own commands, a cable is on its curve and in its look, or says why not."""

import bpy
import looks
import numpy as np
import pytest
import stage
from catenary import api
from catenary.scene.update import watch
from mathutils import Matrix
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
outputs = pytest.mark.parametrize("output", ["MESH", "CURVE"])
ORIGIN = (0, 0, 0)


def moving_pair():
    a, b = stage.pair()
    stage.key(b, "location", {1: (10, 0, 0), 3: (8, 0, 0)})
    bpy.context.scene.frame_set(1)
    return a, b


def test_message_is_for_cables_and_takes_in_the_last_move():
    a, b = stage.pair()
    cable = api.hang(a, b, length=12)
    assert api.message(cable) == ""
    b.location.x = 13
    assert api.message(cable).startswith("Too short for the anchors, so it is drawn straight. Set")
    with pytest.raises(api.CatenaryError, match="not a cable"):
        api.message(a)


def test_a_rider_under_a_freed_name_follows(scene):
    holder = api.hang(*moving_pair(), length=12)
    doomed = api.hang(api.Anchor(holder, place=0.5), (5, 5, 0), name="Drop")
    stage.select(holder)
    stage.line(holder)
    scene.frame_set(2)
    bpy.data.objects.remove(doomed)
    api.hang((0, 9, 0), (5, 9, 0), name="Drop")
    rider = api.hang(api.Anchor(holder, place=0.5), (5, 5, 0))
    for frame, middle in ((1, (5, 0, -2.92344)), (3, (4, 0, -4.02107))):
        scene.frame_set(frame)
        assert stage.stored_line(rider)[0] == approx(middle, abs=1e-4)
    assert watch.cables_on_active(holder, 9) == ([rider], 1)


def test_a_rider_says_that_its_holder_was_edited():
    holder = api.hang(*stage.pair())
    rider = api.hang(api.Anchor(holder, place=0.5), (5, 5, 0))
    stage.select(looks.box(), holder)
    bpy.ops.object.join()
    assert '"Cable": The geometry was joined' in api.message(rider)


MOVES = {
    "geometry to origin": lambda c: bpy.ops.object.origin_set(type="GEOMETRY_ORIGIN"),
    "origin to geometry": lambda c: bpy.ops.object.origin_set(type="ORIGIN_GEOMETRY"),
    "turned data": lambda c: (c.data.transform(Matrix.Rotation(2, 4, "X")), c.data.update_tag()),
    "mirrored data": lambda c: (c.data.transform(Matrix.Scale(-1, 4)), c.data.update_tag()),
}


@outputs
@pytest.mark.parametrize("move", MOVES)
def test_moved_points_are_put_back(output, move):
    stage.select(cable := api.hang(*stage.pair(), length=12, output=output))
    MOVES[move](cable)
    stage.assert_hangs(stage.line(cable), ORIGIN, (10, 0, 0), length=12)
    assert api.message(cable) == ""


def test_one_moved_point_of_a_long_line_is_put_back_by_an_edit_elsewhere():
    guide = stage.guide([(x, 0, 0) for x in range(200)])
    cable = api.hang_along(guide)
    before = stage.line(cable)
    cable.data.vertices[100].co.y = 1
    guide.data.vertices[-1].co.z = 1
    assert stage.line(cable)[:-33] == approx(before[:-33])


@pytest.mark.parametrize("elements", [["VERT"], ["EDGE"], ["VERT", "EDGE"]])
def test_sorted_elements_are_left_with_a_message_until_a_rebuild(elements):
    def drawn():
        edges = np.array([edge.vertices[:] for edge in cable.data.edges])
        return np.linalg.norm(np.diff(stage.line(cable)[edges], axis=1), axis=2).sum()

    stage.select(cable := api.hang(*stage.pair()))
    stage.sort_elements(elements)
    assert (drawn(), "Press Rebuild" in api.message(cable)) == (approx(10.5, abs=1e-3), True)
    bpy.ops.catenary.rebuild()
    assert (drawn(), api.message(cable)) == (approx(10.5, abs=1e-3), "")
    stage.assert_hangs(stage.line(cable), ORIGIN, (10, 0, 0), factor=0.05)


@pytest.mark.parametrize("edit", ["cyclic", "flat"])
def test_a_curve_that_was_closed_or_flattened_is_put_back(edit):
    cable = api.hang(*stage.pair(), length=12, output="CURVE")
    before = stage.surface(cable)
    if edit == "cyclic":
        cable.data.splines[0].use_cyclic_u = True
    else:
        cable.data.dimensions = "2D"
    assert stage.surface(cable) == approx(before, abs=1e-6)


def test_link_animation_data_leaves_a_cable_on_its_own_anchors():
    a, b, c, d = stage.empties(ORIGIN, (10, 0, 0), (0, 5, 0), (10, 5, 0))
    cable, other = api.hang(a, b, length=12), api.hang(c, d)
    stage.select(cable, other)
    bpy.ops.object.make_links_data(type="ANIMATION")
    bpy.context.view_layer.update()
    b.location.x = 8
    assert stage.sag(cable) == approx(4.02107, abs=1e-5)


def test_link_animation_data_leaves_a_cable_on_its_own_bone():
    rig = stage.armature()
    bpy.ops.object.mode_set(mode="EDIT")
    leg = rig.data.edit_bones.new("Leg")
    leg.head, leg.tail = (0, 0, -5), (0, 1, -5)
    bpy.ops.object.mode_set(mode="OBJECT")
    cable, other = (api.hang(api.Anchor(rig, bone=name), (10, 0, 0)) for name in ("Arm", "Leg"))
    stage.select(cable, other)
    bpy.ops.object.make_links_data(type="ANIMATION")
    assert (stage.line(cable)[0], cable.catenary.anchors[0].bone) == (approx(ORIGIN), "Arm")


@outputs
@pytest.mark.parametrize("other", ["rope", "poles", "box"])
def test_copy_modifiers_leaves_a_cable_in_its_own_look(output, other):
    cable = api.hang(*stage.pair(), output=output)
    before = looks.points(cable) if output == "MESH" else stage.surface(cable)
    source = {
        "rope": lambda: api.hang(ORIGIN, (1, 0, 0), style="ROPE", hung="BULB", sway=1),
        "poles": lambda: api.hang_along(stage.guide([ORIGIN, (9, 0, 0)]), stage.pole()),
        "box": looks.box,
    }[other]()
    stage.select(cable, source)
    bpy.ops.object.make_links_data(type="MODIFIERS")
    assert (looks.points(cable) if output == "MESH" else stage.surface(cable)) == approx(before)
    assert (cable.modifiers.keys(), api.message(cable)) == (["Catenary"], "")


def test_reordered_and_doubled_modifiers_are_put_right():
    stage.select(cable := api.hang(*stage.pair(), hung="BULB", sway=0.5))
    cable.modifiers.new("Mine", "TRIANGULATE")
    before, order = looks.points(cable), cable.modifiers.keys()
    cable.modifiers.move(0, 3)
    cable.modifiers.move(0, 1)
    bpy.ops.object.modifier_copy(modifier="Catenary")
    assert looks.points(cable) == approx(before)
    assert cable.modifiers.keys() == order


def test_a_modifier_that_is_off_is_named_and_rebuild_turns_it_on():
    stage.select(cable := api.hang(*stage.pair()))
    cable.modifiers[0].show_render = False
    assert api.message(cable) == 'The modifier "Catenary" is turned off in renders. Press Rebuild'
    bpy.ops.catenary.rebuild()
    assert (cable.modifiers[0].show_render, api.message(cable)) == (True, "")


def pylon(height):
    made = bpy.data.collections.new("Pylon")
    stage.pole(docks={"Dock": (0, 0, height)}, collection=made)
    return made


def instance(collection, x):
    made = stage.add("Instance", location=(x, 0, 0))
    made.instance_type, made.instance_collection = "COLLECTION", collection
    return made


@pytest.mark.parametrize("source", ["poles", "guide"])
def test_wires_go_with_a_swapped_collection(source):
    tall, low = pylon(20), pylon(10)
    poles = [instance(tall, x) for x in (0, 30)]
    if source == "poles":
        cable = api.hang(*poles)
    else:
        cable = api.hang_along(stage.guide([ORIGIN, (30, 0, 0)]), poles[1])
    assert stage.ends(cable)[0, :, 2] == approx((20, 20))
    poles[1].instance_collection = low
    assert stage.ends(cable)[0, :, 2] == approx((20 if source == "poles" else 10, 10))
    low.objects[1].location.z = 12
    assert (stage.ends(cable)[0, 1, 2], api.message(cable)) == (approx(12), "")


def test_a_dock_that_has_come_to_a_pole_or_left_it_is_named():
    poles = [stage.pole((x, 0, 0)) for x in (0, 30)]
    cable = api.hang(*poles)
    new = stage.add("New", parent=poles[0])
    assert api.message(cable) == 'The dock "New" has no wire yet. Press Find Docks'
    bpy.data.objects.remove(new)
    bpy.data.objects["Top"].parent = None
    assert api.message(cable) == 'The dock "Top" has left "Pole". Press Find Docks'


@pytest.mark.parametrize("kind", ["mesh", "instance", "curve"])
def test_a_turned_floor_is_as_high_as_its_top(kind):
    if kind == "curve":
        bpy.ops.curve.primitive_bezier_circle_add(radius=2, rotation=(np.pi / 2, np.pi / 4, 0))
        bpy.context.object.data.resolution_u = 64
    else:
        bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=5, radius=2, rotation=(0.78, 0.62, 0))
    floor = ball = bpy.context.object
    if kind == "instance":
        (holder := bpy.data.collections.new("Ball")).objects.link(ball)
        floor = instance(holder, 40)
    cable = api.hang((0, 0, 5), (3, 0, 5), length=12, style="LINE", floor_object=floor)
    assert stage.line(cable)[:, 2].min() == approx(2, abs=3e-3)
    ball.location.z = 1
    assert stage.line(cable)[:, 2].min() == approx(3, abs=3e-3)


@pytest.mark.parametrize(
    "shape", [{"floor_height": 0, "length": 12}, {"lowest": 0}, {"length": 10.21}]
)
def test_spread_makes_no_strand_of_a_possible_span_impossible(shape):
    cable = api.hang(ORIGIN, (10, 0, 2), strands=12, **shape)
    solved = api.measure(cable)
    assert (solved.status.tolist(), api.message(cable)) == ([0] * 12, "")
    assert (solved.sag > 0.03).all()
    assert "floor_height" not in shape or stage.line(cable)[:, 2].min() > -1e-6


def hang_on(role, other):
    """A cable, and a function that makes it use the other one in some role."""
    if role in ("guide", "terrain"):
        cable = api.hang_along(stage.guide([ORIGIN, (9, 0, 0)]), segments=2, sides=3)
        return cable, lambda: setattr(cable.catenary, role, other())
    a, b = stage.pair()
    cable = api.hang(a, b, segments=2, sides=3)

    def close():
        anchor = cable.catenary.anchors[0]
        if role == "vertex":
            anchor.kind, anchor.object = "VERTEX", other()
        elif role == "place":
            anchor.object = other()
        elif role == "vertex parent":
            a.parent, a.parent_type = other(), "VERTEX"
        elif role == "shrinkwrap":
            a.constraints.new("SHRINKWRAP").target = other()
        else:
            setattr(cable.catenary, role, other())

    return cable, close


ROLES = ["guide", "terrain", "vertex", "place", "vertex parent", "shrinkwrap"]
ROLES += ["floor_object", "clearance_terrain", "custom_mesh", "hung_object", "end_piece"]


@pytest.mark.parametrize(
    "roles", [*zip(ROLES, ROLES, strict=True), *((r, "guide") for r in ROLES[1:])]
)
def test_every_circle_is_refused(scene, roles):
    first, close_first = hang_on(roles[0], lambda: second)
    second, close_second = hang_on(roles[1], lambda: first)
    close_first()
    assert "circle" not in api.message(first)
    close_second()
    assert "circle" in api.message(first) + api.message(second)
    before = [looks.points(cable) for cable in (first, second)]
    for frame in range(2, 5):
        first.update_tag()
        scene.frame_set(frame)
    for cable, points in zip((first, second), before, strict=True):
        assert np.array_equal(looks.points(cable), points)


def test_a_circle_through_a_guides_modifier_ends_with_it():
    guide = stage.guide([ORIGIN, (10, 0, 0)])
    cable = api.hang_along(guide, length=12)
    guide.modifiers.new("Wrap", "SHRINKWRAP").target = cable
    assert "circle" in api.message(cable)
    guide.modifiers.clear()
    guide.data.vertices[1].co.x = 8
    assert (stage.sag(cable), api.message(cable)) == (approx(4.02107, abs=1e-5), "")


def test_hanging_from_each_others_origins_is_no_circle():
    first, second = (api.hang((0, y, 0), (10, y, 0)) for y in (0, 5))
    for cable, other in ((first, second), (second, first)):
        cable.catenary.anchors[1].object = other
        cable.catenary.anchors[1].kind = "OBJECT"
    assert (api.message(first), api.message(second)) == ("", "")


@pytest.mark.parametrize("way", ["particles", "collision", "deformed"])
def test_a_moving_cable_says_that_it_resets_a_simulation(way):
    a, b = stage.pair()
    cable = api.hang(a, b)
    if way == "particles":
        cable.modifiers.new("Sparks", "PARTICLE_SYSTEM")
    else:
        flag = looks.box("Flag")
        if way == "collision":
            cable.modifiers.new("Collision", "COLLISION")
        else:
            flag.modifiers.new("Wrap", "SHRINKWRAP").target = cable
        flag.modifiers.new("Cloth", "CLOTH")
    assert api.message(cable) == ""
    stage.key(b, "location", {1: (10, 0, 0), 3: (8, 0, 0)})
    stage.select(cable)
    assert "Bake the cable first" in api.message(cable)
    assert watch.diagnosis_of(cable) == api.message(cable)
    cable.catenary.live = False
    assert api.message(cable) == ""


def test_a_simulation_that_owes_a_moving_cable_nothing_gives_no_message():
    cable = api.hang(*moving_pair())
    looks.box().modifiers.new("Cloth", "CLOTH")
    api.to_cloth(cable)
    api.to_rigid_bodies(cable)
    assert api.message(cable) == ""


def test_a_cable_on_the_vertex_of_a_moving_one_says_that_it_lags():
    holder = api.hang(*moving_pair())
    assert "one frame late" in api.message(api.hang(api.Anchor(holder, vertex=99), (5, 5, 0)))
    assert api.message(api.hang(api.Anchor(holder, place=0.5), (5, 5, 0))) == ""


@pytest.mark.parametrize(
    "settings",
    [
        {"output": "CURVE", "segments": 10_000, "strands": 100, "sides": 64},
        {"style": "COIL", "coil_turns": 100_000},
        {"style": "ROPE", "radius": 3e-5},
        {"style": "COIL", "coil_turns": 500, "sides": 32, "strands": 32},
    ],
)
@pytest.mark.slow
def test_too_many_vertices_are_refused(settings):
    with pytest.raises(api.CatenaryError, match="would make"):
        api.hang(ORIGIN, (10, 0, 0), **settings)
    cable = api.hang(ORIGIN, (10, 0, 0), output=settings.get("output", "MESH"))
    for name in sorted(settings.keys() - {"output"}):
        setattr(cable.catenary, name, settings[name])
    assert "would make" in api.message(cable)
    if cable.type == "CURVE":
        assert cable.data.bevel_depth == 0
    else:
        assert len(stage.evaluated(cable).data.vertices) < 40_000


def test_no_counts_slider_reaches_far():
    cable = api.hang(ORIGIN, (10, 0, 0))
    for prop in cable.catenary.bl_rna.properties:
        is_count = prop.type == "INT" and not prop.is_hidden
        if is_count and prop.identifier not in ("seed", "hung_seed", "active_anchor"):
            assert prop.soft_max <= 500, prop.identifier


def test_an_edit_reaches_cables_that_read_a_cables_geometry_at_once():
    a, b = stage.pair()
    holder = api.hang(a, b, length=12, style="LINE")
    clip = stage.add("Clip", parent=holder)
    clip.parent_type, clip.parent_vertices = "VERTEX", (16, 0, 0)
    second = api.hang(clip, (5, 5, 0), style="LINE")
    third = api.hang_along(second, segments=1)
    bpy.context.view_layer.update()
    b.location.x = 8
    assert stage.line(third)[0] == approx((4, 0, -4.02107), abs=1e-4)


@pytest.mark.parametrize("lost", ["inner group", "node"])
def test_a_damaged_group_is_named_and_rebuild_mends_it(lost):
    cable = api.hang(*stage.pair(), vertex_colour=True)
    if lost == "node":
        nodes = cable.modifiers[0].node_group.nodes
        nodes.remove(next(node for node in nodes if node.type == "GROUP_OUTPUT"))
    else:
        bpy.data.node_groups.remove(bpy.data.node_groups["Catenary Sweep"])
    cable.catenary.length_factor = 0.2
    assert "Rebuild" in api.message(cable)
    stage.select(cable)
    bpy.ops.catenary.rebuild()
    assert (len(stage.surface(cable)), api.message(cable)) == (33 * 12, "")


def test_vector_handles_on_a_curve_are_put_back():
    cable = api.hang(*stage.pair(), length=12, output="CURVE")
    before = stage.surface(cable)
    for point in cable.data.splines[0].bezier_points:
        point.handle_left_type = point.handle_right_type = "VECTOR"
    assert stage.surface(cable) == pytest.approx(before, abs=1e-5)


def test_the_phase_that_a_keyed_cable_is_given_shows_at_once():
    cable = api.hang(api.Anchor(stage.armature(), bone="Arm"), (9, 1, 2))
    stage.key(cable.catenary, "radius", {1: 0.1, 9: 0.2})
    bpy.context.view_layer.update()
    cable.catenary.sway = 1
    first = stage.surface(cable)
    cable.update_tag()
    assert cable.catenary.sway_phase > 0
    assert stage.surface(cable) == pytest.approx(first)


@pytest.mark.parametrize("simulate", [api.to_cloth, api.to_rigid_bodies])
def test_a_dock_that_holds_a_simulation_is_still_a_dock(simulate):
    poles = [stage.pole((x, 0, 0)) for x in (0, 30)]
    simulate(first := api.hang(*poles, segments=4))
    second = api.hang(*poles, segments=4)
    assert stage.ends(second) == approx(stage.ends(first))
    assert api.message(second) == ""


@pytest.mark.parametrize("is_live", [True, False])
def test_a_cable_may_hang_from_one_that_is_in_edit_mode(is_live):
    holder = api.hang(*stage.pair(), length=12)
    hung = api.hang(api.Anchor(holder, place=0.5), (5, 5, 0))
    holder.catenary.live = is_live
    stage.select(holder)
    bpy.ops.object.mode_set(mode="EDIT")
    hung.catenary.length_factor = 0.2
    assert ("Edit Mode" in api.message(hung)) != is_live
    bpy.ops.object.mode_set(mode="OBJECT")
    assert (api.message(hung), stage.line(hung)[0, 2]) == ("", approx(-2.92344, abs=1e-4))
