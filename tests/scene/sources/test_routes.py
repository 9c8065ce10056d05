"""Routes and points as maps and modifiers give them."""

import itertools
import math

import bpy
import looks
import numpy as np
import pytest
import stage
from catenary import api
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
A, B = np.array((678005.22, 5545531.34, 9)), np.array((678004.77, 5545561.53, 9))
LENGTH, SAG = math.dist(A, B) + 0.05, 0.7528


@pytest.mark.parametrize("how", ["points", "anchors", "spans", "reopened", "empties"])
def test_map_coordinates(how, tmp_path):
    if how == "spans":
        cable = api.hang_spans(A, B, length=LENGTH)
    elif how == "empties":
        site = stage.add("Site", location=(678000, 5545500, 0))
        ends = [stage.add("End", location=each - site.location[:], parent=site) for each in (A, B)]
        cable = api.hang(*ends, length=LENGTH)
    else:
        cable = api.hang(*map(api.Anchor if how == "anchors" else tuple, (A, B)), length=LENGTH)
    if how == "reopened":
        stage.reopen(tmp_path / "map.blend")
        api.rebuild(cable := bpy.data.objects["Cable"])
    assert api.measure(cable).sag == approx([SAG], abs=1e-4)
    np.testing.assert_allclose(api.centre_line(cable)[0, [0, -1]], [A, B], atol=1e-4, rtol=0)


def test_a_far_point_keeps_its_digits_along_the_axes_that_are_not_changed():
    stage.select(cable := api.hang(A, B, length=LENGTH))
    cable.catenary.anchors[1].point.z = 10
    bpy.ops.catenary.drag_handle(kind="START", offset=(0.01, 0, 1))
    np.testing.assert_allclose(
        api.measure(cable).at((0, 1))[0] - (A, B), [(0.01, 0, 1), (0, 0, 1)], atol=1e-6
    )
    cable.catenary.length = 30
    assert "Too short" in api.message(cable)


@pytest.mark.parametrize("far", ["object", "vertices"])
def test_poles_meet_their_wires_at_map_coordinates(far):
    route = np.array([(0, 0, 0), (41.3, 77.7, 0), (130.9, 91.1, 0)])
    guide = stage.guide(route + A * (far == "vertices"))
    guide.location = A * (far == "object")
    cable = api.hang_along(guide, stage.pole(A, turn=1), max_span=40)
    docks = [
        matrix @ (*dock, 1)
        for matrix in looks.only_instances(cable)
        for dock in stage.DOCKS.values()
    ]
    ends = stage.ends(cable).reshape(-1, 1, 3)
    assert np.linalg.norm(ends - np.array(docks)[:, :3], axis=2).min(axis=1).max() < 1e-3


def circle(kind="bezier", radius=100):
    getattr(bpy.ops.curve, f"primitive_{kind}_circle_add")(radius=radius)
    return bpy.context.object


@pytest.mark.parametrize("on_spline", [False, True])
@pytest.mark.parametrize("max_span", [0, 40])
def test_a_curve_counts_with_its_modifiers(on_spline, max_span):
    bpy.ops.mesh.primitive_plane_add(size=500, location=(0, 0, 50))
    ground, guide = bpy.context.object, circle()
    wrap = guide.modifiers.new("Wrap", "SHRINKWRAP")
    wrap.target, wrap.use_apply_on_spline = ground, on_spline
    ends = stage.ends(cable := api.hang_along(guide, max_span=max_span))
    assert (len(ends), ends[..., 2]) == (16 if max_span else 4, approx(50))
    ground.location.z = 60
    assert stage.ends(cable)[..., 2] == approx(60)


def test_a_curve_counts_with_its_shape_keys(scene):
    guide = circle()
    guide.shape_key_add()
    (key := guide.shape_key_add()).data[0].co.z = 10
    stage.key(key, "value", {1: 0, 3: 1})
    cable = api.hang_along(guide)
    scene.frame_set(2)
    assert stage.ends(cable)[0, 0, 2] == approx(5)


def test_a_bevel_that_hides_a_modifier_is_named():
    (guide := circle()).data.bevel_depth = 0.1
    guide.modifiers.new("Twist", "SIMPLE_DEFORM")
    assert "bevel" in api.message(api.hang_along(guide))


@pytest.mark.parametrize("kind", ["meshes", "curves", "hair_curves"])
def test_curves_that_nodes_make(kind):
    tree = bpy.data.node_groups.new("Route", "GeometryNodeTree")
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    ring, output = map(tree.nodes.new, ("GeometryNodeCurvePrimitiveCircle", "NodeGroupOutput"))
    ring.inputs["Resolution"].default_value, ring.inputs["Radius"].default_value = 6, 20
    tree.links.new(ring.outputs[0], output.inputs[0])
    data = getattr(bpy.data, kind).new("Route", *["CURVE"] * (kind == "curves"))
    (guide := stage.add("Route", data, (0, 0, 7))).modifiers.new("Route", "NODES").node_group = tree
    if kind == "meshes" and bpy.app.version < (4, 5):
        with pytest.raises(api.CatenaryError, match="end them with Curve to Mesh"):
            api.hang_along(guide)
        edges = tree.nodes.new("GeometryNodeCurveToMesh")
        tree.links.new(ring.outputs[0], edges.inputs[0])
        tree.links.new(edges.outputs[0], output.inputs[0])
    cable = api.hang_along(guide)
    assert api.measure(cable).chord == approx([20] * 6, abs=1e-4)
    ring.inputs["Radius"].default_value = 30
    assert np.linalg.norm(stage.ends(cable) - (0, 0, 7), axis=2) == approx(30, abs=1e-4)


@pytest.mark.parametrize("kind", ["bezier", "nurbs", "curves"])
def test_poles_stand_on_the_curve_itself(kind):
    guide = circle("nurbs" if kind == "nurbs" else "bezier", 160)
    stage.select(guide)
    radius = np.linalg.norm(stage.surface(guide), axis=1)
    if kind == "curves":
        bpy.ops.object.convert(target="CURVES")
    cable = api.hang_along(guide, stage.pole(), max_span=50)
    poles = looks.only_instances(cable)
    feet = np.linalg.norm(poles[:, :3, 3], axis=1)
    assert radius.min() - 0.5 < feet.min() <= feet.max() < radius.max() + 0.1
    assert np.abs((poles[:, :3, 0] * poles[:, :3, 3]).sum(axis=1) / feet).max() < 0.03
    assert 40 < api.measure(cable).chord.min() <= api.measure(cable).chord.max() <= 50
    if kind == "bezier":
        cable.catenary.along_curve = False
        assert np.linalg.norm(looks.only_instances(cable)[:, :3, 3], axis=1).min() < 120


def with_attribute(guide, name, domain, values):
    kind = "INT" if isinstance(values[0], int) else "FLOAT"
    guide.data.attributes.new(name, kind, domain).data.foreach_set("value", values)
    return guide


def two_poles():
    choice = stage.collection("Poles")
    stage.pole((5, 5, 0), collection=choice).name = "Pole 2"
    tall = looks.box("Pole 10", collection=choice)
    for name, (x, y, z) in stage.DOCKS.items():
        stage.add(name, location=(x, 3 * y, 2 * z), parent=tall, collection=choice)
    return choice


def test_an_attribute_picks_each_pole():
    guide = with_attribute(
        stage.guide([(x, 0, 0) for x in (0, 30, 90)]), "kind", "POINT", [1, 0, 1]
    )
    cable = api.hang_along(guide, two_poles(), pole_attribute="kind", max_span=40)
    feet = {size: sorted(each[:, 0, 3]) for size, each in stage.instances(cable).items()}
    assert (feet, api.message(cable)) == ({8: approx([0, 90]), 3: approx([30, 60])}, "")
    ends, found = stage.ends(cable), api.measure(cable)
    assert ends[0] == approx(np.array([(0, 3, 16), (30, 1, 8)]), abs=1e-5)
    assert not stage.crossings(ends)
    assert found.anchors[::3].tolist() == [[0, 1], [1, -1], [-1, 2]]
    assert found.docks[0].tolist() == ["Left.001", "Left"]
    guide.data.attributes["kind"].data[0].value = 0
    guide.data.update()
    assert len(stage.instances(cable)[3]) == 3


@pytest.mark.parametrize("domain", ["EDGE", "POINT"])
def test_attributes_set_each_spans_slack_and_radius(domain):
    guide = stage.guide([(0, 0, 0), (10, 0, 0), (30, 0, 0)])
    slack = [0.1, 0.2] if domain == "EDGE" else [0.1, 0.1, 0.3]
    with_attribute(with_attribute(guide, "slack", domain, slack), "r", "EDGE", [0.05, 0.2])
    cable = api.hang_along(guide, slack_attribute="slack", radius_attribute="r", max_span=10)
    assert api.measure(cable).length == approx([11, 12, 12])
    assert np.ptp(stage.surface(cable).reshape(3, -1, 3)[..., 1], axis=1) == approx(
        [0.1, 0.4, 0.4], abs=1e-4
    )


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"slack_attribute": "none"}, 'no attribute "none"'),
        ({"radius_attribute": "bad"}, "is -1 on edge 0"),
        ({"pole_attribute": "bad"}, "on the points"),
        ({"pole_attribute": "kind"}, "numbered 0 to 1"),
    ],
)
def test_a_bad_attribute_is_named(given, words):
    guide = with_attribute(stage.guide([(0, 0, 0), (9, 0, 0)]), "kind", "POINT", [0, 2])
    with pytest.raises(api.CatenaryError, match=words):
        api.hang_along(with_attribute(guide, "bad", "EDGE", [-1.0]), two_poles(), **given)


@pytest.mark.parametrize("shape", ["T", "X", "hairpin"])
def test_wires_stay_apart_at_a_branch(shape):
    points = [(0, 0, 0), (-200, 0, 0), (200, 0, 0), (0, 200, 0), (0, -200, 0), (-200, 30, 0)]
    arms = {"T": (1, 2, 3), "X": (1, 2, 3, 4), "hairpin": (1, 5)}[shape]
    pole = stage.pole(docks={"Left": (0, 9, 20), "Right": (0, -9, 20)})
    cable = api.hang_along(stage.guide(points, [(0, arm) for arm in arms]), pole)
    for pair in stage.line(cable)[: len(arms) * 66].reshape(-1, 2, 33, 3):
        for first, second in itertools.permutations(pair):
            assert stage.distance_to_polyline(first, second).min() > 12
