"""A stiff cable's look runs on through its inner anchors."""

import bpy
import bmesh
import looks
import numpy as np
import pytest
import stage
from catenary import api
from catenary.scene.appearance import review
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
POINTS = (0, 0, 0), (2.1, 0, 0), (4, 1, 0.5), (5, 3, 0)


def stiff(**settings):
    cable = api.hang(*POINTS, **{"bending_length": 0.5, "length_factor": 0.08} | settings)
    return cable, api.measure(cable).length.sum() / cable.catenary.strands


@pytest.mark.parametrize("look", ["TUBE", "PROFILE", "ROPE"])
@pytest.mark.parametrize("strands", [1, 2])
def test_a_swept_style_is_one_surface_with_u_in_metres_all_along(look, strands):
    cable, length = stiff(strands=strands, slack_variation=0, spread=0, **looks.settings(look))
    mesh, shape = stage.evaluated(cable).data, bmesh.new()
    shape.from_mesh(mesh)
    assert len(shape.verts) - len(shape.edges) + len(shape.faces) == 2 * strands
    assert looks.attribute(mesh, "catenary_distance").max() == approx(length, rel=2e-3)
    assert review.triangles(cable, bpy.context.evaluated_depsgraph_get()) == looks.triangles(cable)


@pytest.mark.parametrize("look", ["TUBE", "ROPE", "CUSTOM"])
def test_an_engines_wind_leaves_the_inner_anchors_still(look):
    cable, _ = stiff(**looks.settings(look))
    weights = looks.attribute(stage.evaluated(cable).data, "catenary_sway")
    nearest = np.linalg.norm(stage.surface(cable) - POINTS[1], axis=1).argmin()
    assert (weights[nearest] < 0.5, weights.max() > 0.95) == (True, True)


def test_links_and_hung_objects_keep_their_steps():
    chain, length = stiff(style="CHAIN", link_pitch=0.17)
    links = looks.only_instances(chain)[:, :3, 3]
    assert len(links) == np.ceil(length / 0.17)
    assert np.linalg.norm(np.diff(links, axis=0), axis=1) == approx(0.165, abs=0.006)
    festoon, _ = stiff(hung_object=looks.box(), hung_spacing=0.15)
    places = looks.only_instances(festoon)[:, :3, 3]
    assert np.linalg.norm(np.diff(places, axis=0), axis=1) == approx(0.15, abs=2e-3)
    festoon.catenary.hung_count = 4
    assert len(looks.only_instances(festoon)) == 12


@pytest.mark.parametrize("stiffness", [0, 0.5])
@pytest.mark.parametrize("strands", [1, 3])
def test_end_pieces_go_on_every_span_or_on_the_two_ends_alone(stiffness, strands):
    cable, _ = stiff(end_piece=looks.box(), bending_length=stiffness, strands=strands, spread=0)
    assert len(looks.only_instances(cable)) == 6 * strands
    cable.catenary.end_sides = "OUTER"
    places = looks.only_instances(cable)[:, :3, 3]
    assert places == approx(np.repeat([POINTS[0], POINTS[-1]], strands, axis=0), abs=1e-5)
    assert review.read(cable).triangles == 12 * len(places)


def test_end_pieces_sit_square_in_their_sockets():
    ways = np.array([(0, -1, 0), (0.6, 0, 0.8)])
    ends = api.Anchor((0, 0, 0), direction=ways[0]), api.Anchor((30, 0, 0), direction=ways[1])
    pieces = looks.only_instances(api.hang(*ends, end_piece=looks.box()))
    assert pieces[:, :3, 0] == approx(ways, abs=1e-3)


def test_a_game_mesh_runs_on_too():
    cable, length = stiff(style="CHAIN", link_pitch=0.17, output="CURVE")
    distances = looks.attribute(api.game_mesh(cable).data, "catenary_distance")
    assert len(np.unique(distances)) == np.ceil(length / 0.17)
