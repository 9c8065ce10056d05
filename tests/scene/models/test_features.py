"""Every two features together: each is in effect, and the solvers agree where both can do it."""

from itertools import combinations

import bpy
import numpy as np
import pytest
import rooms
import stage
from catenary import api
from catenary.scene.data.cable_settings import settings_of
from catenary.scene.models import features
from oracle import distance_to_polyline
from pytest import approx

pytestmark = [pytest.mark.usefixtures("scene"), pytest.mark.once]
GIVEN = {
    "stiffness": {"bending_length": 0.4},
    "collision": {"collide": "SCENE"},
    "stretch": {"axial_stiffness": 150},
    "floor": {"floor_height": 0.55},
    "sliding": {},
    "rolling": {},
    "weights": {},
    "free end": {"free_end": True},
    "wind": {"wind_pressure": 15},
    "ice": {"ice": 0.001},
    "heat": {"expansion": 300, "temperature": 100},
    "loose strands": {"strands": 2, "spread": 0.3, "radius_variation": 0},
    "net": {},
    "structure": {"structure": "OVERHEAD", "hangers": 2, "hanger_gap": 0.2, "length_factor": 0.01},
}
# A net or a structure has no last end, and nothing runs through a knot.
MEANINGLESS = {(a, b) for a in ("sliding", "rolling", "free end") for b in ("net", "structure")}
UNLIKE = {
    ("floor", "net"): "slack on a floor may lie in any bends",
    ("rolling", "loose strands"): "the exact solver rolls the weight on the first strand alone",
    ("loose strands", "net"): "the exact solver draws strands round a knot, and not tied at it",
    ("loose strands", "structure"): "likewise",
}
PAIRS = [pair for pair in combinations(GIVEN, 2) if pair != ("net", "structure")]


def made(*names, **more):
    given = {"radius": 0.005, "friction": 0, "segments": 96, "length_factor": 0.05, "weight": 1}
    for name in names:
        given |= GIVEN[name]
    if "net" in names:
        bpy.ops.mesh.primitive_grid_add(x_subdivisions=2, y_subdivisions=2, location=(0, 0, 1))
        cable = api.hang_net(bpy.context.object, [0, 2, 6, 8], **given | more)
    else:
        clip = api.Anchor((2.5, 0.3, 1.1), slides="sliding" in names)
        ends = [(0, 0, 1), clip, (5.2, 0, 1.2), (5.6, 0, 1.2)][: 3 + ("free end" in names)]
        cable = api.hang(*ends, **given | more)
    for name, place in (("weights", 0.2), ("rolling", 0.6)):
        if name in names:
            api.add_weight(cable, place, 0.05, slides=name == "rolling")
    return cable


def lines_of(cable):
    solved = api.measure(cable)
    return solved.polyline(cable.catenary.segments), solved.length


@pytest.mark.parametrize("pair", sorted(MEANINGLESS))
def test_a_pair_with_no_meaning_is_said(pair):
    assert f"not in effect on a {pair[1]}" in api.message(made(*pair)) or pair == ("sliding", "net")


@pytest.mark.slow
@pytest.mark.parametrize("pair", [pair for pair in PAIRS if pair not in MEANINGLESS], ids="+".join)
def test_each_pair_combines_and_the_solvers_agree(pair, monkeypatch):
    cable = made(*pair)
    assert api.message(cable) == ""
    lines, lengths = lines_of(cable)
    assert np.isfinite(lines).all()
    assert "floor" not in pair or lines[..., 2].min() > 0.55 + 0.9 * 0.005
    if features.solver_of(settings_of(cable)) != "general" and pair not in UNLIKE:
        with monkeypatch.context() as patch:
            patch.setattr(features, "solver_of", lambda settings: "general")
            others, _ = lines_of(made(*pair))
        size = (
            lengths.sum() / cable.catenary.strands
            if {"net", "structure"} & {*pair}
            else lengths.max()
        )
        for own, other in zip(lines, others, strict=True):
            assert distance_to_polyline(other, own).max() < 1e-3 * size
    baked = api.bake(cable, 1, 3, inertia=True, gusts=3)
    assert api.message(cable) == ""
    first, last = (
        np.array([p.co[:] for p in baked.data.shape_keys.key_blocks[n].data]) for n in (0, -1)
    )
    assert 0 < abs(last - first).max() < 0.02


def test_a_stiff_cable_lies_on_the_floor():
    given = {"length": 4.6, "bending_length": 0.3, "radius": 0.01}
    line = stage.line(api.hang((-2, 0, 0.4), (2, 0, 0.4), floor_height=0, **given))
    assert line[:, 2].min() == approx(0.01, abs=1e-3)
    assert rooms.length(line) == approx(4.6, rel=1e-3)


def test_a_bungee_that_collides_stretches_by_its_load():
    rooms.floor()
    given = {
        "length": 1,
        "free_end": True,
        "axial_stiffness": 100,
        "weight": 1e-3,
        "collide": "SCENE",
    }
    cable = api.hang((0, 0, 2), (0, 0, 1), **given)
    api.add_weight(cable, 1, 5)
    assert stage.line(cable)[-1, 2] == approx(1 - 5 * 9.80665 / 100, abs=1e-3)
    cable.catenary.weights[0].mass = 11
    assert stage.line(cable)[-1, 2] == approx(0.02, abs=2e-3)


def test_a_pulley_with_collide_has_one_tension_on_both_sides():
    rooms.floor(), rooms.crate((1, 0, 0.45), (0.4, 1, 0.9))
    ends = (0, 0, 1), api.Anchor((2, 0, 1.2), slides=True), (6, 0, 1.2)
    solved = api.measure(cable := api.hang(*ends, collide="SCENE", friction=0, length_factor=0.1))
    rooms.assert_clear(cable)
    assert solved.length.sum() == approx(1.1 * (np.hypot(2, 0.2) + 4), rel=1e-3)
    assert solved.length[1] > 4.45
    assert solved.tension_at()[0, 1] == approx(solved.tension_at()[1, 0], rel=0.03)


@pytest.mark.parametrize(
    "given", [{"collide": "SCENE"}, {"floor_height": 0}, {"floor_height": 0, "bending_length": 0.3}]
)
def test_sway_never_takes_it_through_what_it_rests_on(scene, given):
    rooms.floor().location.z = 0
    wall = "collide" in given and rooms.crate((-1.5, 0.2, 1), (1, 0.2, 2))
    cable = api.hang(
        (-3, 0, 2),
        (3, 1.5 * (not wall), 0.6),
        length_factor=0.25,
        sway=0.6,
        sway_phase=0,
        style="LINE",
        **given,
    )
    assert api.message(cable) == ""
    rest, lines = stage.line(cable), []
    for frame in range(1, 60, 5):
        scene.frame_set(frame)
        lines.append(stage.surface(cable))
        assert lines[-1][:, 2].min() > -1e-3
        assert not wall or not rooms.crosses(lines[-1] + (0, 0, 1e-3), rooms.shown_triangles())
    moves = np.linalg.norm(np.array(lines) - rest, axis=2).max(axis=0)
    assert moves.max() > 0.05
    assert moves[rest[:, 2] < 1e-3].max() < 1e-3


def test_a_swaying_hose_stays_square_in_its_socket(scene):
    socket = api.Anchor((0, 0, 1), direction=(0, 0, -1))
    hose = api.hang(
        socket, (2, 0, 1), length=3, bending_length=0.4, sway=0.6, sway_phase=0.25, style="LINE"
    )
    rest, line = stage.line(hose), stage.surface(hose)
    assert abs(line - rest).max() > 0.1
    assert abs(line[1] - rest[1]).max() < 0.03 * rooms.length(rest[:2])


def test_a_floor_that_it_swings_away_from_does_not_hold_it_back(scene):
    given = {"length_factor": 0.2, "sway": 0.7, "sway_phase": 0.25, "style": "LINE"}
    free, above = (
        api.hang((0, 0, 2), (4, 0, 2), **given, **more) for more in ({}, {"floor_height": 0})
    )
    assert stage.surface(above)[16] == approx(stage.surface(free)[16], abs=0.01)
