"""A lean group is used only where it gives what the full one does."""

import bpy
import looks
import numpy as np
import pytest
import stage
from catenary import api
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
ATTRIBUTES = ("catenary_distance", "catenary_sway", "catenary_phase")


def is_lean(cable):
    return cable.modifiers["Catenary"].node_group.name.startswith("Catenary Lean")


def shown(cable):
    mesh = stage.evaluated(cable).data
    return {
        "points": stage.surface(cable),
        "uvs": looks.uvs(mesh),
        "normals": looks.values(mesh.corner_normals, "vector", 3),
        **{name: looks.attribute(mesh, name) for name in ATTRIBUTES},
    }


def spans_every_way():
    ends = np.random.default_rng(0).normal(size=(40, 3)) * 3
    return np.zeros_like(ends), ends


@pytest.mark.parametrize(
    "given",
    [
        {},
        {"length_factor": 2, "sides": 4, "roll": 0.7, "sway_phase": 0.3},
        {"length_factor": 0, "caps": False, "gravity": (1, 2, -1)},
        {"axial_stiffness": 500, "segments": 1},
    ],
)
def test_a_lean_tube_is_the_full_tube(given):
    cable = api.hang_spans(*spans_every_way(), **given)
    cable.rotation_euler, cable.scale = (0.3, 1, 2), (1, -2, 1.5)
    lean = shown(cable)
    assert is_lean(cable)
    cable.catenary.live = False
    assert not is_lean(cable)
    for name, values in shown(cable).items():
        assert lean[name] == approx(values, abs=2e-3 if name == "normals" else 1e-4), name


@pytest.mark.parametrize("end", [(10, 0, 0), (1, 2, 2), (-1, 0.5, -4), (0.1, 0, 0)])
def test_a_lean_chain_is_the_full_chain(end):
    cable = api.hang(*stage.pair(end), style="CHAIN", length_factor=0.3, roll=0.4)
    assert is_lean(cable)
    links = looks.only_instances(cable)
    cable.catenary.live = False
    assert not is_lean(cable)
    assert looks.only_instances(cable) == approx(links, abs=3e-3)


@pytest.mark.parametrize("end", [(0, 0, -4), (0, 0, 4), (1e-4, 0, 4), (0, 0, 0)])
@pytest.mark.parametrize("length", [4, 7])
def test_a_lean_tube_keeps_its_radius_when_upright_or_folded(end, length):
    cable = api.hang(*stage.pair(end), length=length)
    offsets = stage.surface(cable).reshape(33, 12, 3) - stage.line(cable)[:, None]
    assert is_lean(cable)
    tip = stage.line(cable)[:, 2].argmin()
    legs = np.delete(offsets, tip, axis=0)  # The tip of a fold has no direction.
    assert np.linalg.norm(legs, axis=2) == approx(0.02, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("sway", 0.2),
        ("hung", "BULB"),
        ("strands", 3),
        ("vertex_colour", True),
        ("wind_pressure", 100),
        ("floor", "HEIGHT"),
    ],
)
def test_a_cable_pays_for_a_setting_only_while_it_is_on(name, value):
    cable = api.hang(*stage.pair())
    before, off = shown(cable), getattr(cable.catenary, name)
    setattr(cable.catenary, name, value)
    assert not is_lean(cable)
    setattr(cable.catenary, name, off)
    assert is_lean(cable)
    assert shown(cable)["points"] == approx(before["points"], abs=1e-5)


def test_what_may_bend_a_line_sideways_gets_the_full_group():
    keyed, bent = api.hang(*stage.pair(), physics=True), api.hang(*stage.pair())
    stage.key(keyed.catenary, "wind_pressure", {9: 300, 1: 0})
    bent.modifiers.new("Wave", "WAVE")
    bpy.context.view_layer.update()
    assert is_lean(bent) and not is_lean(keyed)
    bent.modifiers.move(1, 0)
    bpy.context.view_layer.update()
    assert not is_lean(bent)


def test_a_copy_of_the_full_group_stays():
    cable = api.hang(*stage.pair(), sway=0.1)
    modifier = cable.modifiers["Catenary"]
    own = modifier.node_group = modifier.node_group.copy()
    cable.catenary.sway = 0
    assert modifier.node_group == own


@pytest.mark.parametrize("style", ["TUBE", "CHAIN"])
@pytest.mark.parametrize("source", ["bone", "guide"])
def test_a_span_that_arrives_with_a_new_frame_looks_as_on_a_new_cable(scene, source, style):
    rig, (middle, end) = stage.armature(), stage.empties((6, 6, 0), (-5, 3, 2))
    start = api.Anchor(rig, bone=rig.data.bones[0].name)
    if source == "bone":
        cable = api.hang(start, middle, style=style)
        cable.catenary.anchors.add().object = end
    else:
        guide = stage.guide([(0, 0, 0), (6, 6, 0), (-5, 3, 2)], [(0, 1)])
        cable = api.hang_along(guide, style=style)
        guide.data.edges.add(1)
        guide.data.edges[1].vertices = 1, 2
        guide.data.update()
    scene.frame_set(2)
    found = stage.surface(cable)
    fresh = (
        api.hang(start, middle, end, style=style)
        if source == "bone"
        else api.hang_along(guide, style=style)
    )
    assert found == approx(stage.surface(fresh), abs=3e-3)
