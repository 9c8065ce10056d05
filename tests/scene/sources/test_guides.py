import bpy
import bmesh
import looks
import numpy as np
import pixels
import pytest
import stage
from catenary import api
from catenary.scene.update import messages
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
CORNER = [(0, 0, 0), (40, 0, 0), (40, 40, 6)]


def span_set(cable):
    return sorted(tuple(sorted(map(tuple, span.round(2).tolist()))) for span in stage.ends(cable))


def feet(cable):
    return stage.instances(cable)[3][:, :3, 3]


def slope(name="Terrain"):
    """z = x / 4."""
    corners = [(x, y, x / 4) for x, y in ((-50, -50), (150, -50), (150, 50), (-50, 50))]
    return stage.mesh(name, corners, faces=[(0, 1, 2, 3)])


@pytest.mark.parametrize("output", ["MESH", "CURVE"])
def test_every_edge_is_a_span_and_follows_the_guide(output):
    guide = stage.guide(CORNER)
    cable = api.hang_along(guide, length_factor=0.1, output=output)
    guide.location.z, guide.scale.y = 2, 0.5
    guide.data.vertices[0].co.x = 10
    first, second = stage.span_lines(cable)
    stage.assert_hangs(first, (10, 0, 2), (40, 0, 2), factor=0.1)
    stage.assert_hangs(second, (40, 0, 2), (40, 20, 8), factor=0.1)


def test_follows_a_mesh_in_edit_mode():
    guide = stage.guide(CORNER)
    cable = api.hang_along(guide)
    stage.select(guide)
    bpy.ops.object.mode_set(mode="EDIT")
    editable = bmesh.from_edit_mesh(guide.data)
    first, *_, last = editable.verts
    first.co.z = 3
    editable.edges.new((last, editable.verts.new((0, 40, 0))))
    bmesh.update_edit_mesh(guide.data)
    expected = np.array([[(0, 0, 3), CORNER[1]], CORNER[1:], [CORNER[2], (0, 40, 0)]])
    assert stage.ends(cable) == approx(expected)
    bpy.ops.object.mode_set(mode="OBJECT")
    assert stage.ends(cable) == approx(expected)


@pytest.mark.parametrize("kind", ["POLY", "BEZIER", "NURBS", "HAIR"])
@pytest.mark.parametrize("cyclic", [False, True])
def test_segments_of_a_curve(kind, cyclic):
    data = bpy.data.curves.new("Guide", "CURVE")
    data.dimensions = "3D"
    spline = data.splines.new(kind.replace("HAIR", "POLY"))
    points = spline.bezier_points if kind == "BEZIER" else spline.points
    points.add(2)
    for point, place in zip(points, CORNER, strict=True):
        point.co[:3] = place
    spline.use_cyclic_u = cyclic
    stage.select(guide := stage.add("Guide", data))
    if kind == "HAIR":
        bpy.ops.object.convert(target="CURVES")
    cable = api.hang_along(guide)
    expected = np.array([CORNER[:2], CORNER[1:], CORNER[::-2]][: 2 + cyclic])
    assert stage.ends(cable) == approx(expected)
    bpy.ops.object.mode_set(mode="EDIT")
    (bpy.ops.curves if kind == "HAIR" else bpy.ops.curve).select_all(action="SELECT")
    bpy.ops.transform.translate(value=(0, 0, 1))
    assert stage.ends(cable) == approx(expected + np.array((0, 0, 1)), abs=1e-5)


@pytest.mark.parametrize("kind", ["object", "collection"])
def test_poles_stand_upright_along_the_line_and_bisect_corners(kind):
    if kind == "object":
        pole = stage.pole((5, 90, 3), turn=1)
    else:
        pole = bpy.data.collections.new("Asset")
        pole.instance_offset = (5, 90, 3)
        stage.pole((5, 90, 3), collection=pole)
    cable = api.hang_along(stage.guide(CORNER), pole, instances="KEEP")
    s = np.sqrt(0.5)
    for _ in range(2):
        matrices = stage.instances(cable)[3]
        assert matrices[:, :3, 3] == approx(np.array(CORNER), abs=1e-4)
        assert matrices[:, :3, 0] == approx(np.array([(1, 0, 0), (s, s, 0), (0, 1, 0)]), abs=1e-5)
        assert matrices[:, :3, 2] == approx(np.array([(0, 0, 1)] * 3), abs=1e-5)
        left = [[(0, 1, 8), (40 - s, s, 8)], [(40 - s, s, 8), (39, 40, 14)]]
        assert stage.ends(cable)[::3] == approx(np.array(left), abs=1e-4)
        cable.rotation_euler, cable.scale = (1, 2, 3), (2, 1, 3)
    assert len(stage.evaluated(cable).to_mesh().vertices) == 6 * 33 * 12


def test_a_pole_brings_its_children_and_scale_and_stays_live():
    pole = stage.pole((0, 90, 0))
    arm = stage.mesh("Arm", [(0, 0, 0)] * 4, faces=[(0, 1, 2, 3)], location=(0, 0, 7), parent=pole)
    cable = api.hang_along(stage.guide(CORNER[:2]), pole)
    pole.scale = (2, 2, 2)
    bpy.data.objects["Top"].location.z = 10
    assert stage.instances(cable)[4][:, :3, 3] == approx(np.array([(0, 0, 14), (40, 0, 14)]))
    assert stage.ends(cable)[..., 2].max() == approx(20)
    assert not (arm.is_property_set("catenary") or len(bpy.data.collections))
    cable.catenary.pole = None
    assert not stage.instances(cable)
    assert stage.ends(cable) == approx(np.array([CORNER[:2]]))


@pytest.mark.parametrize("kind", ["mesh", "curve", "instance"])
def test_poles_are_rendered_although_the_original_is_hidden(tmp_path, kind):
    bpy.ops.mesh.primitive_cube_add(size=1)
    pole = bpy.context.object
    if kind == "curve":
        pole = stage.add("Pole", bpy.data.curves.new("Pole", "CURVE"))
        pole.data.dimensions, pole.data.bevel_depth = "3D", 0.5
        pole.data.splines.new("POLY").points.add(1)
        pole.data.splines[0].points[1].co.z = 1
    elif kind == "instance":
        asset = bpy.data.collections.new("Asset")
        asset.objects.link(pole)
        pole = stage.add("Pole")
        pole.instance_type, pole.instance_collection = "COLLECTION", asset
    bpy.context.scene.collection.objects.unlink(bpy.context.object)
    pole = pole.copy()
    bpy.context.scene.collection.objects.link(pole)
    for other in bpy.context.scene.objects:
        other.hide_render = True
    api.hang_along(stage.guide([(0, 0, 0), (10, 0, 0)]), pole, style="LINE")
    pole.hide_viewport = True
    stage.front_camera()
    assert pixels.coverage(stage.render(tmp_path / "f.png")).sum() / 36 == approx(2, rel=0.05)


ROADS = [(0, 0, 0), (30, 0, 0), (60, 5, 0), (90, 0, 2), (70, 40, 0), (0, 99, 0), (30, 99, 0)]
ROAD_EDGES = [(0, 1), (1, 2), (2, 3), (2, 4), (5, 6)]


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_an_importers_faults_change_nothing(seed):
    """Edges reversed, shuffled, doubled and of no length, on points of their own."""
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes])
    random, pole = np.random.default_rng(seed), stage.pole((0, -50, 0))
    edges = [random.permutation(edge) for edge in [*ROAD_EDGES, (1, 2), (3, 3), (0, 0)]]
    soup = np.array(ROADS, float)[random.permutation(edges)].reshape(-1, 3)
    soup += random.uniform(-4e-5, 4e-5, soup.shape)
    stray = [*soup.tolist(), (5, 5, 5)]
    messy = api.hang_along(stage.guide(stray, np.arange(16).reshape(-1, 2).tolist()), pole)
    tidy = api.hang_along(stage.guide(ROADS, ROAD_EDGES), pole)
    assert np.array(span_set(messy)) == approx(np.array(span_set(tidy)), abs=0.011)
    assert (len(stage.ends(messy)), len(feet(messy))) == (15, 7)
    assert not any(stage.crossings(spans) for spans in stage.ends(messy).reshape(5, 3, 2, 3))


def test_lopsided_poles_all_face_one_way_whatever_the_edges_do():
    guide = stage.guide([(30 * x, 0, 0) for x in (2, 0, 4, 1, 3)], [(0, 4), (3, 1), (2, 4), (0, 3)])
    cable = api.hang_along(guide, stage.pole((0, 90, 0), docks={"Lamp": (0, 2, 6)}))
    assert len(set(stage.ends(cable)[..., 1].round(4).flat)) == 1


def test_a_ring_a_hairpin_and_a_vertical_edge_get_sound_poles():
    points = [
        (0, 0, 0),
        (9, 0, 0),
        (9, 9, 0),
        (50, 0, 0),
        (60, 0, 0),
        (55, 0, 3),
        (0, 50, 0),
        (0, 50, 9),
    ]
    edges = [(0, 1), (1, 2), (2, 0), (3, 4), (4, 5), (6, 7)]
    cable = api.hang_along(stage.guide(points, edges), stage.pole((0, 90, 0)))
    assert np.linalg.det(stage.instances(cable)[3]) == approx([1] * 8)
    assert not any(stage.crossings(spans) for spans in stage.ends(cable).reshape(6, 3, 2, 3))


def test_extra_poles_keep_every_span_short_enough():
    cable = api.hang_along(
        stage.guide([(0, 0, 0), (100, 0, 0)]), stage.pole((0, 90, 0)), max_span=25
    )
    assert sorted(feet(cable)[:, 0]) == approx([0, 25, 50, 75, 100])
    cable.catenary.max_span = 24
    assert len(feet(cable)) == 6
    cable.catenary.guide, cable.catenary.max_span = stage.guide([*CORNER[:2], (40, 40, 0)]), 20
    assert api.measure(cable).chord.max() <= 20  # The outer wire is longer than the guide.
    assert len(feet(cable)) == 7


def test_poles_stand_on_the_terrain_and_follow_it():
    terrain, guide = slope(), stage.guide([(0, 0, -70), (100, 0, 500)])
    cable = api.hang_along(guide, stage.pole((0, 90, 0)), terrain=terrain, max_span=25)
    assert len(feet(cable)) == 6  # Four spans would be 25.8 long on this slope.
    assert feet(cable)[:, 2] == approx(feet(cable)[:, 0] / 4, abs=1e-4)
    terrain.scale.z, terrain.hide_viewport = 2, True
    assert feet(cable)[:, 2] == approx(feet(cable)[:, 0] / 2, abs=1e-4)
    guide.data.vertices[0].co.x = -60
    stage.line(cable)
    assert "beside the terrain" in messages.warning(cable)


def test_an_animated_guide_never_changes_the_vertex_count(scene):
    guide = stage.guide([(0, 0, 0), (40, 0, 0)])
    stage.key(guide, "scale", {1: (1, 1, 1), 2: (3, 1, 1), 3: (0, 0, 0)})
    scene.frame_set(1)
    cable = api.hang_along(guide, stage.pole((0, 90, 0)), max_span=20)
    for frame, end in ((2, 120), (3, 0), (1, 40), (2, 120)):
        scene.frame_set(frame)
        stage.add("Unrelated")
        assert sorted(feet(cable)[:, 0]) == approx([0, end / 2, end])


def test_a_guide_whose_edges_come_and_go_is_a_message(scene):
    guide = stage.guide([(x, 0, 0) for x in range(0, 100, 10)])
    guide.modifiers.new("Build", "BUILD").frame_duration = 9
    scene.frame_set(20)
    cable = api.hang_along(guide)
    stage.line(cable)
    scene.frame_set(5)
    assert len(cable.data.edges) == 9 * 32
    assert "change with the frame" in messages.warning(cable)


def test_bake_and_apply_keep_the_poles(scene):
    guide = stage.guide(CORNER)
    stage.key(guide, "rotation_euler", {1: (0, 0, 0), 3: (0, 0, 1)})
    cable = api.hang_along(guide, stage.pole((0, 90, 0)))
    baked = api.bake(cable, 1, 3)
    scene.frame_set(2)
    assert stage.instances(baked)[3] == approx(stage.instances(cable)[3], abs=1e-4)
    stage.select(cable)
    with pytest.raises(RuntimeError, match="Poles need a mesh"):
        bpy.ops.catenary.convert()
    bpy.ops.catenary.apply()
    assert (len(cable.data.polygons), len(cable.modifiers)) == (6 * 386 + 3, 0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (lambda: {"guide": stage.add("Empty")}, "must be a mesh or a curve"),
        (lambda: {"guide": "Guide"}, "guide must be"),
        (lambda: {"guide": stage.mesh("Dot", [(0, 0, 0)])}, "no edges"),
        (lambda: {"guide": stage.guide([(1, 1, 1), (1, 1, 1)])}, "no edges"),
        (lambda: {"guide": stage.guide([(1, 1, np.nan), (1, 1, 1)])}, "not a number"),
        (lambda: {"pole": 3}, "pole must be"),
        (lambda: {"pole": stage.pole(), "output": "CURVE"}, "Poles need a mesh"),
        (lambda: {"terrain": stage.add("Empty")}, "must be a mesh"),
        (lambda: {"max_span": 1e-9}, "limit is 20,000,000"),
    ],
)
def test_refusals_leave_nothing(arguments, message):
    given = {"guide": stage.guide(CORNER), **arguments()}
    before = stage.census()
    with pytest.raises(api.CatenaryError, match=message):
        api.hang_along(**given)
    assert stage.census() == before


def test_the_poles_collection_may_be_the_active_one():
    asset = stage.collection("Asset")
    stage.pole(collection=asset)
    layer = bpy.context.view_layer
    layer.active_layer_collection = layer.layer_collection.children["Asset"]
    assert len(feet(api.hang_along(stage.guide(CORNER), asset))) == 3


def test_a_full_copy_of_the_scene_has_its_own_guide_and_pole():
    cable = api.hang_along(stage.guide(CORNER), stage.pole((0, 90, 0)))
    before = stage.line(cable)
    bpy.ops.scene.new(type="FULL_COPY")
    bpy.data.objects["Guide.001"].location.z = 1
    bpy.data.objects["Pole.001"].scale.z = 2
    copy = bpy.data.objects["Cable.001"]
    assert stage.ends(copy)[0, 0, 2] == approx(17)
    assert stage.instances(copy)[3][0, 2, 2:] == approx((2, 1))
    assert np.array_equal(stage.line(cable), before)


@pytest.mark.parametrize("style", ["TUBE", "ROPE", "CHAIN"])
def test_spans_know_their_edge_and_carry_its_attributes(tmp_path, style):
    guide = stage.guide([(0, 0, 0), (0, 0, 0), (4, 0, 0), (10, 0, 0)], [(0, 1), (2, 3), (1, 2)])
    own = guide.data.attributes
    own.new("way", "INT", "EDGE").data.foreach_set("value", [5, 999_999, 7])
    own.new("volts", "FLOAT", "POINT").data.foreach_set("value", [0, 10, 20, 40])
    own.new("tint", "FLOAT_VECTOR", "EDGE").data.foreach_set("vector", range(9))
    cable = api.hang_along(guide, max_span=2, style=style, radius=0.01)
    assert api.measure(cable).edge.tolist() == [1, 1, 1, 2, 2]
    api.span_table(cable, tmp_path / "spans.csv")
    rows = (tmp_path / "spans.csv").read_text("utf-8-sig").splitlines()
    assert [row.split(",")[-1] for row in rows] == ["Guide edge", *"11122"]

    def shown(name, mesh=None):
        mesh = mesh or stage.evaluated(cable).data
        x = stage.to_world(cable, looks.values(mesh.vertices, "co", 3))[:, 0]
        values = np.array([each.value for each in mesh.attributes[name].data])
        return {*values[x < 3.8].round(3)}, {*values[x > 4.2].round(3)}

    assert [shown(name) for name in ("catenary_edge", "way", "volts")] == [
        ({2}, {1}),
        ({7}, {999_999}),
        ({15}, {30}),
    ]
    assert cable.data.attributes["tint"].data[0].vector[:] == (3, 4, 5)
    assert shown("way", api.game_mesh(cable).data) == ({7}, {999_999})
    own["way"].data[2].value, cable.catenary.segments = 9, 8
    own.remove(own["volts"])
    guide.data.update()
    assert (shown("way")[0], "volts" in cable.data.attributes) == ({9}, False)


def test_a_cable_between_anchors_is_on_no_edge():
    assert api.measure(api.hang(*stage.pair())).edge.tolist() == [-1]
