"""Clearance, oblique wind, and weights on a net."""

import csv
import math

import bpy
import looks
import numpy as np
import pytest
import sidebar
import stage
from catenary import api, solver
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")


def ridge(width, shift=(0, 0, 0)):
    section = [(-50, 0), (206.25 - width, 0), (206.25, 14.6), (206.25 + width, 0), (450, 0)]
    corners = [(x, y, z) for x, z in section for y in (-30, 30)]
    faces = [(at, at + 2, at + 3, at + 1) for at in range(0, 8, 2)]
    return stage.mesh("Ridge", corners, faces=faces, location=shift)


@pytest.mark.parametrize("shift", [(0, 0, 0), (678000, 5545500, 100)])
@pytest.mark.parametrize("width", [0.01, 36])
@pytest.mark.parametrize("segments", [1, 7, 32])
def test_clearance_does_not_depend_on_the_segments(segments, width, shift, tmp_path):
    ends = np.add(shift, [(0, 0, 28), (400, 0, 28)])
    given = {"clearance_terrain": ridge(width, shift), "clearance_limit": 5, "segments": segments}
    api.span_table(cable := api.hang(*ends, tension=20_000, weight=10, **given), tmp_path / "t.csv")
    (row,) = csv.DictReader((tmp_path / "t.csv").read_text(encoding="utf-8-sig").splitlines())
    true = 28 - 2000 * (math.cosh(0.1) - math.cosh(6.25 / 2000)) - 14.6
    assert (float(row["Clearance (m)"]), row["Status"]) == (approx(true, abs=2e-3), "TOO_LOW")
    assert true == approx(3.40, abs=0.005)
    assert cable.data["_catenary_record"]["figures"]["marks"][0] - shift[0] == approx(206.25)


def test_clearance_along_a_line_of_a_grid():
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=20, y_subdivisions=20, size=20)
    ground = bpy.context.object
    next(each for each in ground.data.vertices if each.co[:] == approx((3, 0, 0))).co.z = 4
    cable = api.hang(
        (-9.3, 0, 5), (9.1, 0, 5), length_factor=0, segments=3, clearance_terrain=ground
    )
    assert cable.data["_catenary_record"]["figures"]["clearance"] == approx(1, abs=1e-4)


@pytest.mark.parametrize("given", [{}, {"bending_length": 0.01}, {"collide": "SCENE"}])
def test_oblique_wind_loads_by_the_square_of_the_sine(given):
    wind = {"wind_pressure": 240.12, "wind_direction": (math.cos(math.pi / 6), 0.5, 0)}
    cable = api.hang((0, 0, 0), (10, 0, 0), weight=2, diameter=0.0224, **wind, **given)
    _, y, z = api.measure(cable).at(0.5)[0]
    assert 2 * y / -z == approx(1.345, abs=0.005)


def test_a_net_takes_weights():
    points = [(0, 0, 0), (9, 0, 0), (4, 8, 0), (4, 3, 0)]
    edges = [(0, 3), (3, 1), (2, 3)]
    net = api.hang_net(stage.mesh("Guide", points, edges), [True, True, True, False])
    weight = api.add_weight(net, mass=20, vertex=3, object=looks.box())
    rest = [1.05 * math.dist(points[a], points[b]) for a, b in edges]
    loads = [0, 0, 0, 20 * 9.80665]
    true = solver.solve_net(
        points, edges, np.arange(4) < 3, rest_length=rest, weight=1, loads=loads
    )
    assert api.measure(net).start_tension == approx(true.start_tension, rel=1e-5)
    assert looks.only_instances(net)[0, :3, 3] == approx(true.points[3], abs=1e-4)
    assert api.message(net) == ""
    assert api.add_weight(net, place=0.3).vertex == 3
    weight.vertex = 9
    assert "vertex 9" in api.message(net)
    with pytest.raises(api.CatenaryError, match="only a net"):
        api.add_weight(api.hang(*points), vertex=1)


def test_the_diameter_shows_only_where_wind_or_ice_acts_on_it():
    def shows(**given):
        cable = api.hang((0, 0, 9), (9, 0, 9), material="HAWK", **given)
        return "Diameter" in sidebar.labels(cable, "Engineering")

    assert not shows()
    assert shows(ice=0.01) and shows(wind_pressure=9) and shows(gusts=3)
