"""The tube, and the curve as Blender's own tools use it."""

import bpy
import bmesh
import numpy as np
import pytest
import stage
from catenary import api
from oracle import Cable, distance_to_polyline
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
TRUE = Cable((0, 0, 0), (10, 0, 0), 12)


@pytest.mark.parametrize("sides", [3, 4, 12])
def test_tube_is_closed_smooth_and_the_right_size(sides):
    cable = api.hang(*stage.pair(), length=12, radius=0.1, sides=sides)
    assert distance_to_polyline(stage.surface(cable), TRUE.dense()) == approx(0.1, abs=1e-3)
    mesh = stage.evaluated(cable).to_mesh()
    solid = bmesh.new()
    solid.from_mesh(mesh)
    assert all(edge.is_manifold for edge in solid.edges)
    section = sides / 2 * np.sin(2 * np.pi / sides) * 0.1**2
    assert solid.calc_volume(signed=True) == approx(12 * section, rel=0.01)
    assert sum(face.use_smooth for face in mesh.polygons) >= 32 * sides
    assert [material.name for material in mesh.materials if material] == ["Cable"]


def test_cables_share_one_node_group_and_material_even_if_renamed():
    api.hang(*stage.pair())
    for thing in (*bpy.data.node_groups, *bpy.data.materials):
        thing.name = "Renamed"
    api.hang(*stage.pair())
    assert all("Renamed" in thing.name for thing in (*bpy.data.node_groups, *bpy.data.materials))


def test_curve_is_fitted_between_its_points():
    cable = api.hang(*stage.pair(), length=12, output="CURVE", segments=8, style="LINE")
    assert cable.data.splines[0].type == "BEZIER"
    points = stage.surface(cable)
    assert len(points) > 30
    assert distance_to_polyline(points, TRUE.dense()).max() < 5e-4


def test_follow_path_rides_the_curve_as_it_changes():
    a, b = stage.pair()
    cable = api.hang(a, b, length=12, output="CURVE")
    follow = stage.add("Rider").constraints.new("FOLLOW_PATH")
    follow.target, follow.use_fixed_location, follow.offset_factor = cable, True, 0.5
    assert stage.where(follow.id_data) == approx((5, 0, -2.92344), abs=1e-3)
    b.location.x = 8
    assert stage.where(follow.id_data) == approx((4, 0, -4.02107), abs=1e-3)


def test_curve_modifier_bends_a_mesh_along_it():
    cable = api.hang(*stage.pair(), length=12, output="CURVE")
    rod = stage.mesh("Rod", [(0, 0, 0), (3, 0, 0), (6, 0, 0), (12, 0, 0)])
    rod.modifiers.new("Curve", "CURVE").object = cable
    assert stage.surface(rod) == approx(TRUE.at([0, 0.25, 0.5, 1]), abs=3e-3)
