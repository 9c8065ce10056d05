"""The connectors and the rigging at a cable's ends, against their real counterparts."""

import bpy
import bmesh
import gltf
import looks
import numpy as np
import pytest
import stage
from catenary import api
from catenary.styles import groups, materials
from catenary.styles.hung.settings import END_PARTS
from mathutils.bvhtree import BVHTree
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
# The pieces that are lofted. The plug and the insulator are in test_kit.py.
ENDS = {kind: part for kind, part in END_PARTS.items() if kind not in ("PLUG", "INSULATOR")}
CONNECTORS = "RJ45", "USB_C", "JACK"


def piece(kind, radius=0.002, sides=12, metres=1):
    """Its mesh alone, with the anchor at the origin."""
    part, obj = ENDS[kind], stage.add(kind, bpy.data.meshes.new(kind))
    modifier = obj.modifiers.new("Piece", "NODES")
    modifier.node_group = groups.node_group(part.recipe)
    inputs = {"Radius": radius / metres, "Sides": sides, "Metres per Unit": metres}
    inputs["Material"] = materials.material(materials.RUBBER)
    groups.set_inputs(modifier, inputs | {"Part Material": materials.material(part.finish)})
    return stage.evaluated(obj).data.copy()


def millimetres(mesh, material=None, metres=1):
    faces = (f for f in mesh.polygons if material in (None, mesh.materials[f.material_index].name))
    used = sorted({number for face in faces for number in face.vertices})
    return looks.values(mesh.vertices, "co", 3)[used] * 1000 * metres


def tree_of(mesh):
    return BVHTree.FromPolygons([v.co for v in mesh.vertices], [f.vertices for f in mesh.polygons])


def shell_volumes(mesh):
    """The signed volume of each connected part, which must be closed."""
    shape = bmesh.new()
    shape.from_mesh(mesh)
    assert all(edge.is_contiguous for edge in shape.edges)
    edges = looks.values(mesh.edges, "vertices", 2).astype(int)
    labels = np.arange(len(mesh.vertices))
    while (labels[edges[:, 0]] != labels[edges[:, 1]]).any():
        np.minimum.at(labels, edges, labels[edges[:, ::-1]])
    corners = looks.values(mesh.loop_triangles, "vertices", 3).astype(int)
    volumes = np.linalg.det(looks.values(mesh.vertices, "co", 3)[corners].astype(float))
    return np.bincount(labels[corners[:, 0]], volumes)[np.unique(labels)]


@pytest.mark.parametrize("sides", [3, 7, 12, 128])
@pytest.mark.parametrize("kind", ENDS)
def test_a_piece_is_closed_faces_outward_and_is_counted_exactly(kind, sides):
    mesh = piece(kind, sides=sides)
    assert len(mesh.loop_triangles) == ENDS[kind].triangles(sides)
    assert sides > 3 or len(mesh.loop_triangles) < (1000 if kind == "EYE" else 450)
    assert shell_volumes(mesh).min() > 0
    assert all(mesh.materials)
    corners = looks.values(mesh.loop_triangles, "loops", 3).astype(int)
    uv = looks.uvs(mesh).astype(float)[corners]
    assert np.linalg.det(uv[:, 1:] - uv[:, :1]).min() > 0


@pytest.mark.parametrize(("metres", "sides"), [(1, 12), (0.01, 3)])
def test_an_rj45_has_the_measures_of_iec_60603_7(metres, sides):
    mesh = piece("RJ45", 0.00275, sides, metres)
    clear, contacts = (millimetres(mesh, name, metres) for name in ("Clear Plastic", "Brass"))
    assert np.ptp(clear[:, 1]) == approx(11.68, abs=0.01)
    nose = clear[(abs(clear[:, 1]) > 5) & (clear[:, 0] < 0)]
    assert np.ptp(nose[:, 2]) == approx(6.6, abs=0.01)
    middles = np.unique(contacts[:, 1].round(3)).reshape(8, 2).mean(axis=1)
    assert np.diff(middles) == approx(1.02, abs=0.005)
    assert contacts[:, 2].max() < 0 < clear[:, 2].max() - 5  # The latch is opposite the contacts.
    assert np.ptp(millimetres(mesh, metres=metres)[:, 1]) < 14  # Ports are 15 mm apart.


@pytest.mark.parametrize(("metres", "sides"), [(1, 12), (0.01, 3)])
def test_a_usb_c_has_the_measures_of_the_type_c_specification(metres, sides):
    mesh = piece("USB_C", 0.0017, sides, metres)
    shell, grip = (millimetres(mesh, name, metres) for name in ("Steel", "Cable"))
    assert np.ptp(shell, axis=0) == approx((6.65, 8.25, 2.4), abs=0.01)
    assert (shell[:, 0].max(), grip[:, 0].min()) == approx((0, 0), abs=1e-3)
    assert (np.ptp(grip, axis=0)[1:] <= (12.35, 6.5)).all()


@pytest.mark.parametrize(("metres", "sides"), [(1, 12), (0.01, 3)])
def test_a_jack_has_the_measures_of_iec_60603_11(metres, sides):
    points = millimetres(piece("JACK", 0.0016, sides, metres), metres=metres)
    assert points[:, 0].min() == approx(-14, abs=0.01)
    assert np.ptp(points[points[:, 0] < -0.1], axis=0)[1:] == approx(3.5, abs=0.05)


@pytest.mark.parametrize("radius", [0.0008, 0.002, 0.02])
@pytest.mark.parametrize("kind", CONNECTORS)
def test_a_strain_relief_narrows_to_the_cable_at_the_back(kind, radius):
    points = millimetres(piece(kind, radius)) / 1000
    back = points[points[:, 0] > points[:, 0].max() - 1e-6]
    assert back[0, 0] == approx(ENDS[kind].back.in_units(radius, 1), rel=1e-5)
    assert radius < np.hypot(*back.T[1:]).min() <= np.hypot(*back.T[1:]).max() < 1.2 * radius
    assert abs(points[:, 1]).max() > 1.3 * radius  # On a cable that is too thick, the plug grows.


@pytest.mark.parametrize("kind", ["EYE", "HOOK", "SHACKLE"])
def test_it_bears_on_the_anchor_and_has_room_there(kind):
    tree = tree_of(piece(kind, radius=1))
    assert tree.ray_cast((2, 0, 0), (-1, 0, 0))[0].x == approx(0, abs=0.3)
    assert tree.find_nearest((2, 0, 0))[3] > 1.6


@pytest.mark.parametrize("kind", ["HOOK", "SHACKLE"])
def test_the_first_link_of_a_chain_passes_through_it(kind):
    mesh, start = piece(kind, radius=1), ENDS[kind].hides.radii
    chain = api.hang((start, 0, 0), (start + 80, 0, 0), length_factor=0, style="CHAIN", radius=1)
    tree, points = tree_of(mesh), looks.points(chain)
    assert points[:, 0].min() < start - 1.5 < start + 2 < millimetres(mesh)[:, 0].max() / 1000
    nearest = [(point, *tree.find_nearest(point)) for point in points[points[:, 0] < start + 9]]
    gaps = [np.dot(point - at, normal) if far < 1 else far for point, at, normal, _, far in nearest]
    assert min(gaps) == approx(0, abs=0.2)


def test_the_plies_of_an_eye_are_laid_as_the_ropes_are():
    """On a right-hand lay, the grooves on top of a rope along X run towards -Y."""

    def slant(mesh, low, high):
        points = looks.values(mesh.vertices, "co", 3)
        ends = points[looks.values(mesh.edges, "vertices", 2).astype(int)]
        (x, _, z), way = ends.mean(axis=1).T, ends[:, 1] - ends[:, 0]
        is_along = abs(way[:, 0]) > 0.6 * np.linalg.norm(way, axis=1)
        way = way[is_along & (x > low) & (x < high) & (z > 0.85)]
        return np.mean(way[:, 1] / way[:, 0])

    rope = api.hang((0, 0, 0), (70, 0, 0), length_factor=0, style="ROPE", radius=1)
    assert slant(stage.evaluated(rope).data, 0, 70) < -0.2
    assert slant(piece("EYE", radius=1), 3, 12) < -0.2


@pytest.mark.parametrize(
    "kind", [pytest.param(kind, marks=[pytest.mark.slow] * (kind != "RJ45")) for kind in ENDS]
)
def test_it_reaches_a_game_mesh_and_gltf_with_its_materials(kind, tmp_path):
    cable = api.hang((0, 0, 0), (1, 0, 0), radius=0.002, end_kind=kind)
    finish, made = ENDS[kind].finish, api.game_mesh(cable)
    assert 0 < len(made.data.loop_triangles) - 2 * ENDS[kind].triangles(3) < 500
    assert finish.name in made.data.materials
    stage.select(cable)
    bpy.ops.export_scene.gltf(filepath=str(path := tmp_path / "cable.glb"), use_selection=True)
    tree = gltf.File(path).tree
    indices = (tree["accessors"][each["indices"]] for each in tree["meshes"][0]["primitives"])
    assert sum(each["count"] for each in indices) == 3 * looks.triangles(cable)
    surfaces = {each["name"].split(".")[0]: each for each in tree["materials"]}
    colour = surfaces[finish.name]["pbrMetallicRoughness"]["baseColorFactor"]
    assert colour[:3] == approx(finish.colour)
    assert kind != "RJ45" or "KHR_materials_transmission" in surfaces["Clear Plastic"]["extensions"]


@pytest.mark.parametrize("metres", [1, 0.01])
@pytest.mark.parametrize(
    ("name", "kind"), [("Patch Cord", "RJ45"), ("USB Lead", "USB_C"), ("Mooring Line", "EYE")]
)
def test_a_preset_brings_its_pieces(scene, name, kind, metres):
    scene.unit_settings.scale_length = metres
    cable = api.hang((0, 0, 0), (1 / metres, 0, 0), (3 / metres, 0, 0), instances="KEEP")
    api.apply_preset(cable, name)
    assert (cable.catenary.end_kind, api.message(cable)) == (kind, "")
    assert len(looks.only_instances(cable)) == 2
    width = {"RJ45": 0.0134, "USB_C": 0.0118, "EYE": 0.14}[kind]
    assert np.ptp(looks.points(cable)[:, 1]) * metres == approx(width, rel=0.05)


@pytest.mark.parametrize("length", [100, 108])
def test_both_end_links_lie_across_their_shackles(length):
    look = {"style": "CHAIN", "radius": 1, "end_kind": "SHACKLE", "instances": "KEEP"}
    chain = api.hang((0, 0, 0), (length, 0, 0), length_factor=0, **look)
    links = max(stage.instances(chain).values(), key=len)
    assert abs(links[[0, -1], 2, 2]) == approx(1, abs=1e-4)
