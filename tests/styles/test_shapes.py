"""Each style's geometry, against the reference curve."""

import bpy
import bmesh
import looks
import numpy as np
import pytest
import stage
from catenary import api
from oracle import Cable, distance_to_polyline
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
TRUE = Cable((0, 0, 0), (10, 0, 0), 12)


def straight(length=10, **settings):
    return api.hang(*stage.pair((length, 0, 0)), length_factor=0, **settings)


def solid(cable):
    shape = bmesh.new()
    shape.from_mesh(stage.evaluated(cable).to_mesh())
    return shape


def test_tube_without_caps_is_open():
    shape = solid(straight(sides=5, caps=False))
    assert sum(edge.is_boundary for edge in shape.edges) == 10


@pytest.mark.parametrize("order", [1, -1])
def test_profile_is_scaled_to_the_radius_level_and_right_side_out(order):
    profile = looks.outline([(3, 4), (-3, 4), (-3, -4), (3, -4)][::order])
    profile.hide_viewport = True
    cable = straight(profile=profile, radius=0.5)
    assert np.abs(stage.surface(cable)[:, 1:]) == approx(np.tile((0.3, 0.4), (33 * 4, 1)), abs=1e-5)
    assert solid(cable).calc_volume(signed=True) == approx(10 * 0.6 * 0.8, rel=1e-4)
    shape = solid(cable)
    assert not any(edge.smooth for edge in shape.edges if edge.calc_face_angle() > 1)
    cable.catenary.roll = np.pi / 2
    assert np.abs(stage.surface(cable)[:, 1]) == approx(0.4, abs=1e-5)


@pytest.mark.parametrize("fill", ["NONE", "BOTH"])
def test_a_bezier_circle_serves_as_a_profile(fill):
    bpy.ops.curve.primitive_bezier_circle_add()
    bpy.context.object.data.dimensions, bpy.context.object.data.fill_mode = "2D", fill
    cable = straight(profile=bpy.context.object, radius=0.5)
    assert len(stage.surface(cable)) == 33 * 48


@pytest.mark.parametrize(
    ("shape", "extent", "faces"),
    [("FLAT", (0.2, 0), 32), ("UPRIGHT", (0, 0.2), 32), ("CROSSED", (0.2, 0.2), 64)],
)
def test_ribbon(shape, extent, faces):
    cable = straight(style="RIBBON", ribbon_shape=shape, radius=0.1)
    assert np.ptp(stage.surface(cable), axis=0) == approx((10, *extent), abs=1e-5)
    assert len(solid(cable).faces) == faces
    if shape == "FLAT":
        assert all(face.normal.z > 0.99 for face in stage.evaluated(cable).data.polygons)


@pytest.mark.parametrize("strands", [2, 3, 7])
def test_rope_strands_are_right_handed_helices_of_the_lay_length(strands):
    cable = straight(style="ROPE", rope_strands=strands, lay_length=0.8, radius=0.1, sides=8)
    x, y, z = stage.surface(cable).T
    # Strands are 1.2 times as thick as the circles that would just fit into the rope.
    thickness = 0.12 / (1 + 1 / np.sin(np.pi / strands))
    untwisted = (y + 1j * z) * np.exp(-2j * np.pi * x / 0.8)
    first = np.angle(untwisted[0]) + np.pi / strands  # It starts in a groove.
    centres = (0.1 - thickness) * np.exp(1j * (first + 2 * np.pi * np.arange(strands) / strands))
    assert np.abs(untwisted[:, None] - centres).min(axis=1) == approx(thickness, abs=1e-3)
    shape = solid(cable)
    assert all(edge.is_manifold for edge in shape.edges)
    assert shape.calc_volume(signed=True) > 0


def test_a_default_rope_and_coil_are_light():
    rope, coil = (api.hang(*stage.pair(), style=style) for style in ("ROPE", "COIL"))
    assert len(stage.surface(rope)) < 14_000
    assert len(stage.surface(coil)) < 17_000


def assert_is_chain(links, start, end, pitch):
    assert links[:, :3, :3] @ links[:, :3, :3].transpose(0, 2, 1) == approx(
        np.tile(np.eye(3), (len(links), 1, 1)), abs=1e-5
    ), "a link is scaled"
    centres, along, flat = links[:, :3, 3], links[:, :3, 0], links[:, :3, 2]
    assert centres[0] - along[0] * pitch / 2 == approx(start, abs=1e-3)
    assert centres[-1] + along[-1] * pitch / 2 == approx(end, abs=1e-3)
    steps = np.linalg.norm(np.diff(centres, axis=0), axis=1)
    assert pitch * 0.9 < steps.min() <= steps.max() < pitch * 1.002, "links must interlock"
    assert np.abs((flat[1:] * flat[:-1]).sum(axis=1)).max() < 0.01


@pytest.mark.parametrize(("end", "length"), [((10, 0, 0), 12), ((3, 4, 6), 9), ((0, 0, -5), 5)])
def test_chain_links_are_rigid_and_meet_both_anchors(end, length):
    cable = api.hang(*stage.pair(end), length=length, style="CHAIN", link_pitch=0.17)
    cable.catenary.instances = "KEEP"
    links = looks.only_instances(cable)
    assert len(links) == np.ceil(length / 0.17)
    assert_is_chain(links, (0, 0, 0), end, 0.17)
    (size,) = {
        tuple(np.ptp(looks.values(m.vertices, "co", 3), axis=0))
        for _, m in looks.meshes(cable)
        if m.vertices
    }
    assert (size[0], size[2]) == approx((0.17 + 0.08, 0.04), abs=1e-5)
    assert size[1] > 0.12, "room for the next link's wire"


def test_own_link_is_measured_whichever_way_it_lies_and_while_hidden():
    bpy.ops.mesh.primitive_torus_add(major_radius=0.1, minor_radius=0.02, location=(1, 2, 3))
    ring = bpy.context.object
    for vertex in ring.data.vertices:
        vertex.co.y += 5 + 0.05 * np.sign(round(vertex.co.y, 6))
    ring.scale, ring.hide_viewport = (2, 2, 2), True
    cable = api.hang(*stage.pair(), length=12, link=ring)
    assert cable.catenary.style == "CHAIN"
    assert_is_chain(looks.only_instances(cable), (0, 0, 0), (10, 0, 0), 2 * 0.26)
    assert distance_to_polyline(looks.points(cable)[::37], TRUE.dense()).max() < 0.26
    ring.scale = (1, 1, 1)
    assert len(looks.only_instances(cable)) == np.ceil(12 / 0.26)


def test_coil_keeps_its_turns_and_leads_as_it_is_pulled():
    a, b = stage.pair((2, 0, 0))
    cable = api.hang(a, b, length_factor=0, style="COIL", coil_lead=0.3, coil_radius=0.1, sides=6)
    turns = cable.catenary.coil_turns
    assert 10 < turns < 35, "the wire neither overlaps nor is drawn out"
    for length in (2, 7):
        b.location.x = length
        x, y, z = stage.surface(cable).reshape(-1, 6, 3).mean(axis=1).T
        reach = np.hypot(y, z)
        # Each turn is a hexagon, of the same wire as at first.
        radius = np.sqrt(0.6**2 + (1.4 / turns) ** 2 - ((length - 0.6) / turns) ** 2) / 6
        assert (x[0], x[-1], reach.max()) == approx((0, length, radius), abs=1e-4)
        assert reach[(x < 0.29) | (x > length - 0.29)].max() < 1e-5
        wound = np.unwrap(np.arctan2(z, y)[reach > 1e-4])
        assert np.ptp(wound) / (2 * np.pi) == approx(
            turns - 2 / 6, abs=0.01
        )  # Less a step at each end.


@pytest.mark.parametrize(("fit", "copies"), [("REPEAT", 24), ("STRETCH", 1)])
def test_custom_mesh_goes_by_arc_length_with_its_uvs_and_materials(fit, copies):
    piece = looks.box(size=(0.1, 0.5, 0.06), material="Paint")
    cable = api.hang(*stage.pair(), length=12, custom_mesh=piece, custom_fit=fit)
    points = stage.surface(cable).reshape(copies, 8, 3)
    far = looks.values(piece.data.vertices, "co", 3)[:, 1] > 0
    joints = TRUE.at(np.linspace(0, 1, copies + 1))
    assert points[:, ~far].mean(axis=1) == approx(joints[:-1], abs=5e-3)
    assert points[:, far].mean(axis=1) == approx(joints[1:], abs=5e-3)
    assert np.abs(points[..., 1]) == approx(0.05, abs=1e-5)
    mesh = stage.evaluated(cable).data
    assert looks.uvs(mesh) == approx(np.tile(looks.uvs(piece.data), (copies, 1)))
    assert {mesh.materials[face.material_index].name for face in mesh.polygons} == {"Paint"}
    assert solid(cable).calc_volume(signed=True) > 0


@pytest.mark.parametrize("look", looks.ALL)
@pytest.mark.parametrize(
    ("height", "factor", "sideways"), [(-4, 0, 0), (4, 0, 0.002), (-3, 0.5, 0), (3, 0.5, 0.002)]
)
def test_nothing_flips_as_a_span_passes_through_the_vertical(look, height, factor, sideways):
    a, b = stage.pair((-0.1, sideways, height))
    cable = api.hang(a, b, length_factor=factor, **looks.settings(look))
    stage.key(b, "location", {1: (-0.1, sideways, height), 21: (0.1, sideways, height)})
    last = None
    for frame in range(1, 22):
        bpy.context.scene.frame_set(frame)
        points = looks.points(cable)
        assert np.isfinite(points).all()
        # Where a cable folds, its plane does turn over. The longer leg must not show it.
        upper = points[:, 2] > min(height, 0) + 0.5
        if last is not None and len(last) == len(points):
            assert np.linalg.norm(points - last, axis=1)[upper].max() < 0.035
        last = points


@pytest.mark.parametrize("end", [(10, 0, 0), (3, 4, 6), (0.01, 0.02, -2), (0, 0, 2), (0, 0, 0)])
@pytest.mark.parametrize("gravity", [(0, 0, -1), (1, 0, 0)])
def test_a_cross_section_does_not_twist_along_a_span(end, gravity):
    cable = api.hang(
        *stage.pair(end), length=12, gravity=gravity, style="RIBBON", ribbon_shape="FLAT"
    )
    cable.rotation_euler = (0.3, 1, 2)
    edges = np.diff(stage.surface(cable).reshape(-1, 2, 3), axis=1)[:, 0]
    assert np.linalg.norm(edges, axis=1) == approx(0.04, rel=1e-2)
    across = np.cross(end, gravity)
    if across.any():
        assert np.ptp(edges @ across / np.linalg.norm(across)) < 1e-4


@pytest.mark.parametrize("look", [look for look in looks.ALL if look != "CHAIN"])
def test_a_little_growth_keeps_the_vertex_count(look):
    a, b = stage.pair()
    cable = api.hang(a, b, **looks.settings(look))
    stage.key(b, "location", {1: (10, 0, 0), 9: (11.5, 0, 0)})
    stage.key(cable.catenary, "radius", {1: 0.05, 9: 0.03})
    counts = set()
    for frame in (1, 9, 4):
        bpy.context.scene.frame_set(frame)
        counts.add(len(looks.points(cable)))
    assert len(counts) == 1


GROWING = {
    "hose": lambda: {"style": "CORRUGATED"},
    "custom": lambda: looks.settings("CUSTOM"),
    "kinks": lambda: {"kinks": 1},
    "bundle": lambda: {"strands": 5, "ties": True},
}


def resized(start, end, **given):
    """A cable that was last edited at one length, on a frame on which it has another."""
    a, b = stage.pair((start, 0, 0))
    cable = api.hang(a, b, **given)
    stage.key(b, "location", {1: (start, 0, 0), 9: (end, 0, 0)})
    bpy.context.scene.frame_set(9)
    return cable


@pytest.mark.parametrize("look", GROWING)
@pytest.mark.parametrize(("start", "end"), [(0.3, 6), (4, 6), (6, 1)])
def test_a_cable_that_grows_or_shrinks_looks_like_one_made_at_that_length(look, start, end):
    given = GROWING[look]()
    wanted = looks.points(api.hang(*stage.pair((end, 0, 0)), **given))
    assert looks.points(resized(start, end, **given)) == approx(wanted, abs=1e-3)


def test_the_bake_of_a_hose_that_grows_gains_ribs_too():
    cable = resized(1, 6, style="CORRUGATED")
    wanted = looks.points(cable)
    bpy.context.scene.frame_set(1)
    bake = api.bake(cable, 1, 9)
    bpy.context.scene.frame_set(9)
    assert looks.points(bake) == approx(wanted, abs=1e-3)


@pytest.mark.parametrize("start", [0.1, 1, 2.1, 3.1, 30])
def test_a_rope_that_grows_keeps_its_lay_and_enough_points_for_it(start):
    given = {"style": "ROPE", "length_factor": 0, "caps": False}
    per_ring = 3 * 5
    points = looks.points(resized(start, 6, **given)).reshape(-1, per_ring, 3)[:, 0]
    turns = np.ptp(np.unwrap(np.arctan2(points[:, 1], points[:, 2]))) / (2 * np.pi)
    assert turns == approx(6 / 0.14, rel=1e-3)
    assert len(points) >= 6 * turns


@pytest.mark.parametrize("look", looks.ALL)
def test_every_span_is_dressed_as_it_would_be_alone(look):
    starts, ends = [(0, 0, 0), (0, 5, 0), (1, 1, 1)], [(4, 0, 1), (0, 12, 0), (1.5, 1, -2)]
    given = {**looks.settings(look), "coil_turns": 9}
    alone = [looks.points(api.hang(*span, **given)) for span in zip(starts, ends, strict=True)]
    together = looks.points(api.hang_spans(starts, ends, **given))
    assert together == approx(np.concatenate(alone), abs=2e-4)


@pytest.mark.parametrize("look", looks.ALL)
@pytest.mark.parametrize("odd", [{"radius": 0}, {"segments": 1}, {"length_factor": 0}])
def test_degenerate_input_stays_finite(look, odd):
    for end in ((0, 0, 0), (1e-3, 0, 0), (1, 0, 0)):
        cable = api.hang((0, 0, 0), end, **{**looks.settings(look), **odd}, hung="BULB", sway=0.3)
        assert np.abs(looks.points(cable)).max() < 2
