"""The groups that users put in their own node trees."""

import itertools

import bpy
import looks
import numpy as np
import pytest
import stage
from catenary import api
from catenary.styles import groups
from catenary.styles.real import REALIZE
from oracle import Cable, distance_to_polyline
from pytest import approx

FACTORS = 10.0 ** np.arange(-4, 1.1, 0.5)
SLOPES = np.radians((-90, -89.99, -60, 0, 1, 45, 89, 89.9, 90))


def wearing(obj, *steps):
    """Give an object a tree of groups in a row. A text input names an attribute, or a choice."""
    tree = bpy.data.node_groups.new("Mine", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    last = tree.nodes.new("NodeGroupInput").outputs[0]
    for name, inputs in steps:
        node = tree.nodes.new("GeometryNodeGroup" if name else "GeometryNodeCurveToMesh")
        if name:
            node.node_tree = api.node_group(name)
        for key, value in inputs.items():
            if isinstance(value, str) and key != "Mode":
                field = tree.nodes.new("GeometryNodeInputNamedAttribute")
                field.inputs["Name"].default_value = value
                tree.links.new(field.outputs[0], node.inputs[key])
            else:
                node.inputs[key].default_value = value
        tree.links.new(last, node.inputs[0])
        last = node.outputs[0]
    tree.links.new(last, tree.nodes.new("NodeGroupOutput").inputs[0])
    obj.modifiers.new("Mine", "NODES").node_group = tree
    return obj


def hung(obj, **inputs):
    points = stage.surface(wearing(obj, ("Catenary", inputs), ("", {})))
    return points.reshape(-1, inputs.get("Segments", 32) + 1, 3)


def edges(ends, values):
    """From the origin, with a value on each."""
    made = stage.mesh("Edges", [(0, 0, 0), *ends], [(0, n + 1) for n in range(len(ends))])
    made.data.attributes.new("value", "FLOAT", "EDGE").data.foreach_set("value", values)
    return made


def miss(points, true):
    return distance_to_polyline(points, true.dense()).max() / float(true.length)


@pytest.mark.parametrize("mode", ["Factor", "Length"])
def test_it_is_the_catenary_at_any_slope_and_slack(scene, mode):
    factors, slopes = np.array(list(itertools.product(FACTORS, SLOPES))).T
    ends = np.float32(4 * np.stack((0.6 * np.cos(slopes), 0.8 * np.cos(slopes), np.sin(slopes)), 1))
    ends[abs(slopes) == np.pi / 2, :2] = 0
    values = np.float32(factors if mode == "Factor" else 4 * (1 + factors))
    lines = hung(edges(ends.tolist(), values), Mode=mode, **{mode: "value"})
    for points, end, value in zip(lines, ends, values.tolist(), strict=True):
        true = Cable((0, 0, 0), end, **{mode.lower(): value})
        assert points[[0, -1]].tolist() == [[0, 0, 0], end.tolist()]
        assert miss(points, true) < 1e-4, (end, value)
        assert points[:, 2].min() == approx(true.dense()[:, 2].min(), abs=0.01 * float(true.length))


def test_a_sag_gives_the_curve_that_has_it(scene):
    ends = (3, 4, 0), (1, 0, 5), (2, 2, -3)
    trues = [Cable((0, 0, 0), end, factor=factor) for end in ends for factor in FACTORS]
    guide = edges(np.repeat(ends, len(FACTORS), 0).tolist(), [true.sag for true in trues])
    lines = hung(guide, Mode="Sag", Sag="value")
    assert max(itertools.starmap(miss, zip(lines, trues, strict=True))) < 1e-4


@pytest.mark.parametrize("inputs", [{"Factor": 0}, {"Mode": "Length"}, {"Mode": "Sag", "Sag": 0}])
def test_no_slack_is_straight(scene, inputs):
    (points,) = hung(edges([(12, 0, 5)], [0]), Segments=4, **inputs)
    assert points == approx(np.linspace((0, 0, 0), (12, 0, 5), 5), abs=1e-4)


def test_an_edge_of_no_length_gives_numbers(scene):
    (points,) = hung(edges([(0, 0, 0)], [0]), Mode="Length", Length=4)
    assert points.min(axis=0) == approx((0, 0, -2), abs=1e-4)


def test_each_segment_of_a_curve_hangs_in_the_world(scene):
    curve = looks.outline(((0, 0), (3, 0), (3, 4)))
    curve.rotation_euler, curve.scale = (0.4, 1, 2), (2, -1, 0.5)
    lines = hung(curve, Factor=0.3, Segments=20)
    corners = stage.to_world(curve, [(0, 0, 0), (3, 0, 0), (3, 4, 0)])
    assert len(lines) == 3
    for points, start, end in zip(lines, corners, np.roll(corners, -1, 0), strict=True):
        stage.assert_hangs(points, start, end, 1e-4, factor=0.3)


@pytest.mark.parametrize("style", ["Tube", "Ribbon", "Rope", "Chain", "Coil", "Corrugated"])
def test_a_styles_group_gives_what_a_cable_wears(scene, style):
    own = {"coil_turns": 20} if style == "Coil" else {}
    cable = api.hang((0, 0, 0), (3, 0, 1), style=style.upper(), radius=0.03, **own)
    mine = wearing(edges([(3, 0, 1)], [0]), ("Catenary", {}), (style, {"Radius": 0.03}))
    assert looks.points(mine) == approx(looks.points(cable), abs=1e-4)
    worn = {each.name for _, mesh in looks.meshes(mine) for each in mesh.materials if each}
    assert worn == {cable.material_slots[0].material.name}


def test_groups_are_made_once_and_asked_for_by_name(scene):
    assert api.node_group() == api.node_group("Catenary") == bpy.data.node_groups["Catenary"]
    with pytest.raises(api.CatenaryError, match="Rope"):
        api.node_group("String")


def feeding(obj, kind, **inputs):
    """Put a node of Blender's ahead of the object's groups, and return it."""
    tree = obj.modifiers["Mine"].node_group
    node, (link,) = tree.nodes.new(kind), tree.nodes["Group Input"].outputs[0].links
    goal = link.to_socket
    tree.links.new(link.from_socket, node.inputs[0])
    tree.links.new(node.outputs[0], goal)
    for name, value in inputs.items():
        node.inputs[name].default_value = value
    return node


STYLES = ["Tube", "Ribbon", "Rope", "Chain", "Coil", "Corrugated"]


def widths(obj):
    """Of what lies about y = 0, and about y = 9."""
    y = looks.points(obj)[:, 1]
    return np.ptp(y[y < 4.5]), np.ptp(y[y > 4.5])


def two_lines(values):
    made = stage.mesh("Lines", [(0, 0, 0), (8, 0, 0), (0, 9, 0), (8, 9, 0)], [(0, 1), (2, 3)])
    made.data.attributes.new("value", "FLOAT", "EDGE").data.foreach_set("value", values)
    return made


@pytest.mark.parametrize("style", STYLES)
def test_a_field_in_radius_gives_each_curve_what_that_number_would(scene, style):
    def styled(radius):
        return wearing(
            two_lines([0.03, 0.06]), ("Catenary", {"Factor": 0}), (style, {"Radius": radius})
        )

    assert widths(styled("value")) == approx(
        (widths(styled(0.03))[0], widths(styled(0.06))[1]), rel=0.01
    )


def test_a_radius_that_grows_with_the_index_tapers_a_tube(scene):
    obj = wearing(edges([(8, 0, 0)], [0]), ("Catenary", {"Factor": 0, "Segments": 4}), ("Tube", {}))
    tree = obj.modifiers["Mine"].node_group
    (math := tree.nodes.new("ShaderNodeMath")).operation = "MULTIPLY_ADD"
    math.inputs[1].default_value, math.inputs[2].default_value = 0.01, 0.05
    tree.links.new(tree.nodes.new("GeometryNodeInputIndex").outputs[0], math.inputs[0])
    tree.links.new(math.outputs[0], tree.nodes["Group.001"].inputs["Radius"])
    rings = stage.surface(obj).reshape(5, 12, 3)
    assert np.hypot(rings[..., 1], rings[..., 2]).mean(axis=1) == approx(
        [0.05, 0.06, 0.07, 0.08, 0.09], abs=1e-5
    )


@pytest.mark.parametrize("style", STYLES)
def test_an_upstream_curve_radius_counts(scene, style):
    def styled(radius):
        return wearing(two_lines([0, 0]), ("Catenary", {"Factor": 0}), (style, {"Radius": radius}))

    feeding(scaled := styled(0.02), "GeometryNodeSetCurveRadius", Radius=3)
    feeding(scaled, "GeometryNodeMeshToCurve")
    assert widths(scaled) == approx(widths(styled(0.06)), rel=1e-3)


@pytest.mark.parametrize("name", ["Catenary", *STYLES])
def test_instances_of_lines_are_drawn_and_others_pass_through(scene, name):
    steps = [(name, {}), *[("", {})] * (name == "Catenary")]
    feeding(instanced := wearing(two_lines([0, 0]), *steps), "GeometryNodeGeometryToInstance")
    assert looks.points(instanced) == approx(
        looks.points(wearing(two_lines([0, 0]), *steps)), abs=1e-5
    )
    feeding(solid := wearing(looks.box(), (name, {})), "GeometryNodeGeometryToInstance")
    assert (looks.triangles(solid), len(stage.evaluated(solid).data.polygons)) == (12, 0)


@pytest.mark.parametrize("style", STYLES)
def test_attributes_of_the_input_reach_the_output(scene, style):
    obj = wearing(two_lines([7, 11]), ("Catenary", {}), (style, {}))
    real = obj.modifiers.new("Real", "NODES")
    real.node_group = groups.node_group(REALIZE)
    mesh = stage.evaluated(obj).data
    is_far = looks.values(mesh.vertices, "co", 3)[:, 1] > 4.5
    assert looks.attribute(mesh, "value") == approx(np.where(is_far, 11, 7))
