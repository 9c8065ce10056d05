"""All that asks about a cable gets the one solution, and the one outer radius."""

from unittest import mock

import bpy
import looks
import numpy as np
import pytest
import stage
from catenary import api
from catenary.scene.models.elastic.problem import ElasticProblem
from catenary.scene.sources.anchors import Anchors
from catenary.styles import groups
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")


def test_a_slider_reads_and_styles_a_cable_once():
    cable = api.hang(*stage.pair())
    bpy.context.view_layer.update()
    with (
        mock.patch.object(Anchors, "spans", autospec=True, side_effect=Anchors.spans) as read,
        mock.patch.object(groups, "set_inputs", wraps=groups.set_inputs) as styled,
    ):
        cable.catenary.length_factor = 0.2
        bpy.context.view_layer.update()
    assert (read.call_count, styled.call_count) == (1, 1)
    stage.assert_hangs(stage.line(cable), (0, 0, 0), (10, 0, 0), length=12)


def test_nothing_solves_a_cable_again(tmp_path):
    cable = api.hang(*stage.pair(), axial_stiffness=1000)
    bpy.context.view_layer.update()
    with mock.patch.object(ElasticProblem, "solve", wraps=ElasticProblem.solve) as solve:
        api.measure(cable)
        api.span_table(cable, tmp_path / "spans.csv")
        api.hang(api.Anchor(cable, place=0.5), (5, 5, 0))
        api.to_armature(cable)
        cable.catenary.segments = 9
        bpy.context.view_layer.update()
    assert solve.call_count == 0


@pytest.mark.parametrize("shape", [{"length_factor": 0.05}, {"length": 11}, {"sag": 1}])
def test_the_sag_handle_moves_a_stretchy_cable_with_a_weight_as_far_as_it_is_dragged(shape):
    cable = api.hang(*stage.pair(), axial_stiffness=500, **shape)
    api.add_weight(cable, mass=5)
    before = stage.sag(cable)
    stage.select(cable)
    bpy.ops.catenary.drag_handle(kind="BELLY", span=0, offset=(0, 0, -1))
    assert stage.sag(cable) - before == approx(1, abs=1e-3)


@pytest.mark.parametrize(
    ("look", "more"),
    [
        *((look, {}) for look in ("TUBE", "PROFILE", "RIBBON", "ROPE", "CUSTOM", "LINE")),
        ("CHAIN", {"radius": 0.02}),
        ("COIL", {"radius": 0.02, "coil_radius": 0.3}),
    ],
)
def test_every_style_rests_on_a_floor(look, more):
    given = looks.settings(look) | more
    cable = api.hang((0, 0, 3), (10, 0, 3), length=14, floor_height=0, segments=128, **given)
    points = looks.points(cable)
    assert points[np.abs(points[:, 0] - 5) < 1.5, 2].min() == approx(0, abs=6e-3)


def test_a_stretchy_cable_dragged_past_its_chord_stays_taut():
    cable = api.hang(*stage.pair(), length=9.5, axial_stiffness=2000)
    api.add_weight(cable, mass=10)
    stage.select(cable)
    bpy.ops.catenary.drag_handle(kind="BELLY", span=0, offset=(0, 0, 2))
    assert stage.sag(cable) < 0.05
