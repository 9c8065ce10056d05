"""Span and strand ids, U across anchors, and a material for each span."""

import bpy
import looks
import numpy as np
import pytest
import stage
from catenary import api
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
ROUTE = [(x, 0, 0) for x in (0, 2, 4, 6)]
KINDS = [
    {"strands": 2, "spread": 0.01},
    {"bending_length": 0.2},
    {"strands": 2, "bundle": "PACKED"},
]


def whole_numbers(mesh, name):
    return np.array([each.value for each in mesh.attributes[name].data])


def real(cable):
    """With instances made real."""
    return api.apply(cable).data


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("look", [*looks.ALL, "CORRUGATED", "LINE", "ARCH"])
def test_every_style_has_its_ids(look, kind):
    mesh = real(api.hang(*ROUTE, **looks.settings(look), **kind))
    x, spans = looks.values(mesh.vertices, "co", 3)[:, 0], whole_numbers(mesh, "catenary_span")
    is_inside = np.abs(x % 2 - 1) < 0.6
    assert (spans[is_inside] == x[is_inside] // 2).all() and set(spans) == {0, 1, 2}
    assert set(whole_numbers(mesh, "catenary_strand")) == set(range(kind.get("strands", 1)))


def test_lean_groups_and_hung_objects_have_them_too():
    for given in ({}, {"style": "CHAIN"}):
        assert set(whole_numbers(real(api.hang(*ROUTE[:2], **given)), "catenary_span")) == {0}
    mesh = real(api.hang(*ROUTE, hung="BULB", hung_across=True, hung_spacing=0.7, style="LINE"))
    x = looks.values(mesh.vertices, "co", 3)[:, 0]
    is_inside = np.abs(x % 2 - 1) < 0.7
    assert (whole_numbers(mesh, "catenary_span")[is_inside] == x[is_inside] // 2).all()


def u_by_x(cable):
    """The X and the U of each corner of each side face, from left to right."""
    mesh = stage.evaluated(cable).data
    x = stage.surface(cable)[[loop.vertex_index for loop in mesh.loops], 0]
    is_side = np.repeat(*np.transpose([(f.loop_total == 4, f.loop_total) for f in mesh.polygons]))
    order = np.argsort(x[is_side > 0])
    return x[is_side > 0][order], looks.uvs(mesh)[is_side > 0, 0][order]


@pytest.mark.parametrize(
    "given",
    [{}, {"sway": 0.1}, {"style": "ROPE"}, {"style": "RIBBON"}, {"strands": 3, "spread": 0}],
)
def test_u_runs_on_across_anchors(given):
    x, u = u_by_x(api.hang(*ROUTE, length_factor=0, **given))
    assert u == approx(x, abs=1e-4)


def test_u_runs_on_along_a_guide_whose_edges_are_in_any_order_and_direction():
    guide = stage.guide(ROUTE, [(2, 3), (0, 1), (2, 1)])
    x, u = u_by_x(api.hang_along(guide, length_factor=0))
    assert u == approx(x, abs=1e-4)


def test_u_of_slack_spans_and_of_a_coil_has_no_jump():
    assert u_by_x(api.hang(*ROUTE, length=3))[1].max() == approx(9, abs=0.01)
    whole, one = (u_by_x(api.hang(*route, style="COIL"))[1].max() for route in (ROUTE, ROUTE[:2]))
    assert whole == approx(3 * one, rel=1e-4)


@pytest.mark.parametrize(
    "given",
    [
        {},
        {"style": "CHAIN"},
        {"style": "ROPE", "bending_length": 0.2},
        {"output": "CURVE"},
        {"style": "ARCH"},
    ],
)
def test_a_material_for_each_span(given):
    red, blue = map(bpy.data.materials.new, ("Red", "Blue"))
    cable = api.hang(*ROUTE, material=[red, blue, red], **given)
    mesh = stage.evaluated(cable).to_mesh() if "output" in given else api.game_mesh(cable).data
    found = {
        (f.center.x // 2, mesh.materials[f.material_index].name)
        for f in mesh.polygons
        if abs(f.center.x % 2 - 1) < 0.7
    }
    assert found == {(0, "Red"), (1, "Blue"), (2, "Red")}


def test_a_spans_material_stays_with_its_anchors_until_one_is_given_for_all():
    red, blue = map(bpy.data.materials.new, ("Red", "Blue"))
    stage.select(cable := api.hang(*ROUTE, material=[red, red, blue]))
    bpy.ops.catenary.edit_anchors(action="REMOVE")

    def names():
        mesh = stage.evaluated(cable).data
        return [mesh.materials[mesh.polygons[at].material_index].name for at in (5, -5)]

    assert names() == ["Red", "Blue"]
    api.update(cable, material=blue)
    assert names() == ["Blue", "Blue"]
