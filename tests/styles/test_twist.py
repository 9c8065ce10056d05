"""A cross-section turns neither along a line nor from one frame to the next."""

import bpy
import looks
import numpy as np
import pytest
import stage
from catenary import api
from mathutils import Euler, Vector
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
FLAT = {"style": "RIBBON", "ribbon_shape": "FLAT", "radius": 0.05}
T = np.linspace(0, 1, 129)


def unit(vectors):
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)


def through(*corners):
    steps = np.linspace(0, len(corners) - 1, len(T))
    return np.stack([np.interp(steps, range(len(corners)), c) for c in np.transpose(corners)], 1)


RING = 2 + np.cos(18 * T)
LINES = {
    "helix": np.stack((np.cos(19 * T), np.sin(19 * T), -6 * T), 1),
    "level helix": np.stack((6 * T, np.cos(19 * T), np.sin(19 * T)), 1),
    "knot": np.stack((RING * np.cos(12 * T), RING * np.sin(12 * T), np.sin(18 * T)), 1),
    "corners": through((0, 0, 0), (0, 0, -2), (2, 0, -2), (2, 2, -2), (2, 2, 0)),
}
BENDS = np.stack((4 * T + 0.6 * np.sin(25 * T), np.sin(12.5 * T), 0 * T), 1)


def drawn(line, **settings):
    cable = api.hang(line[0], line[-1], length=20, segments=len(line) - 1, **settings)
    cable.catenary.live = False
    cable.data.vertices.foreach_set("co", np.ravel(line - line[0]))  # Its origin is its start.
    cable.data.update()
    return cable


def rolls(tangents, sides):
    """Degrees by which each side is off the one before, tipped over by the shortest way."""
    found = []
    for a, b, before, after in zip(tangents, tangents[1:], sides, sides[1:], strict=False):
        tipped = np.array(Vector(a).rotation_difference(Vector(b)) @ Vector(before))
        found.append(np.arctan2(np.cross(tipped, after) @ b, tipped @ after))
    return np.degrees(found)


def tangents_of(line):
    steps = unit(np.diff(line, axis=0))
    return unit(np.vstack((steps[:1], steps[:-1] + steps[1:], steps[-1:])))


def edges(ribbon):
    return np.diff(stage.surface(ribbon).reshape(-1, 2, 3), axis=1)[:, 0] / 0.1


def twist(ribbon):
    line = stage.surface(ribbon).reshape(-1, 2, 3).mean(axis=1)
    return np.abs(rolls(tangents_of(line), edges(ribbon))).max()


@pytest.mark.parametrize("name", LINES)
@pytest.mark.parametrize(("look", "around"), [("TUBE", 12), ("PROFILE", 4), ("RIBBON", 2)])
def test_a_swept_section_does_not_twist_in_space(name, look, around):
    cable = drawn(LINES[name], **(FLAT if look == "RIBBON" else looks.settings(look)))
    sides = stage.surface(cable).reshape(-1, around, 3)[:, 0] - LINES[name]
    assert np.linalg.norm(sides, axis=1) == approx(0.05, rel=1e-3)
    assert rolls(tangents_of(LINES[name]), sides) == approx(0, abs=0.1)


@pytest.mark.parametrize("name", ["helix", "level helix", "knot"])
def test_pieces_do_not_twist_in_space(name):
    line = LINES[name]
    links = looks.only_instances(drawn(line, style="CHAIN"))[::2]
    assert rolls(links[:, :3, 0], links[:, :3, 1]) == approx(0, abs=0.5)

    box = looks.box(size=(0.2, 0.1, 0.06))
    corners = np.sign(looks.values(box.data.vertices, "co", 3))
    pieces = stage.surface(drawn(line, custom_mesh=box)).reshape(-1, 8, 3)
    along, side = (unit(corners[:, axis] @ pieces) for axis in (0, 1))
    assert rolls(along, side) == approx(0, abs=0.5)

    cable = drawn(line, hung_object=box, hung_count=90, hung_align="TANGENT")
    tilted = looks.only_instances(cable)
    assert rolls(tilted[:, :3, 0], tilted[:, :3, 1]) == approx(0, abs=0.5)
    cable.catenary.hung_align = "PLUMB"
    plumb = looks.only_instances(cable)
    has_heading = np.hypot(*tilted[:, :2, 0].T) > 0.25
    assert plumb[:, 2, 2] == approx(1)
    assert plumb[has_heading, :2, 0] == approx(unit(tilted[has_heading, :2, 0]), abs=1e-3)


@pytest.mark.parametrize("far", [2, 4, 3.9])
@pytest.mark.parametrize("turn", [(0, 0, 0), (0, np.pi / 2, 0), (0.3, 1, 2), (2, 0.1, 4)])
def test_a_ribbon_keeps_its_width_and_does_not_twist_beside_a_fold(far, turn):
    line = through((0, 0, 0), (4, 0, 0), (4 - far, 0, 0)) @ np.array(Euler(turn).to_matrix())
    sides = edges(drawn(line, **FLAT))
    assert np.linalg.norm(sides, axis=1) == approx(1, abs=1e-3)
    for leg in (sides[:64], sides[65:]):
        assert leg @ unit(line[64]) == approx(0, abs=1e-3)
        assert np.ptp(leg, axis=0) == approx(0, abs=2e-3)


def test_a_ribbon_lies_flat_on_a_floor():
    heaped = api.hang((0, 0, 0.1), (1, 0, 0.1), length=6, floor_height=0, segments=128, **FLAT)
    assert twist(heaped) < 2, "no more than it takes to lie exactly flat past the corner"
    assert np.abs(edges(heaped)[:, 2]).max() < 1e-4
    dropped = np.vstack((BENDS[-1] + (0, 0, 9), BENDS))
    dropped[0, :2] = 0  # The chord is steep.
    for cable in (heaped, drawn(BENDS, **FLAT), drawn(dropped, **FLAT)):
        lying = np.flatnonzero(stage.line(cable)[:, 2] < 0.051)[1:-1]
        assert len(lying) > 90
        assert np.abs(edges(cable)[lying, 2]).max() < 0.1


@pytest.mark.parametrize("length", [4, 6])
def test_a_ribbon_that_drops_steeply_lies_flat_on_its_floor(length):
    cable = api.hang((0, 0, 3), (-0.3, 0.2, 0.1), length=length, floor_height=0, **FLAT)
    lying = np.flatnonzero(stage.line(cable)[:, 2] < 0.01)[1:-1]
    assert np.abs(edges(cable)[lying, 2]).max() < 0.05


def test_wind_and_weights_do_not_twist_a_ribbon():
    cable = api.hang((0, 0, 0), (6, 1, 2), length=9, wind_pressure=400, weight=2, **FLAT)
    api.add_weight(cable, 0.3, 5)
    assert twist(cable) < 0.1


@pytest.mark.parametrize("look", ["RIBBON", "PROFILE"])
def test_a_section_swings_with_its_span(look):
    given = FLAT if look == "RIBBON" else looks.settings(look)
    cable = api.hang(*stage.pair(), length=12, sway_speed=0, sway_phase=0.25, **given)
    x, y, z = stage.surface(cable).T
    cable.catenary.sway = 0.5
    turned = np.stack((x, y * np.cos(0.5) - z * np.sin(0.5), y * np.sin(0.5) + z * np.cos(0.5)), 1)
    assert stage.surface(cable) == approx(turned, abs=1e-4)


def pointing(tilt, heading):
    """Degrees from straight down, and about the vertical."""
    tilt, heading = np.radians(np.broadcast_arrays(tilt, heading))
    return np.stack(
        (np.sin(tilt) * np.cos(heading), np.sin(tilt) * np.sin(heading), -np.cos(tilt)), 1
    )


SWINGS = [pointing(np.linspace(-44, 44, 23), heading) for heading in (0, 66, 140)]
SWINGS += [pointing(tilt, np.linspace(0, 360, 25)) for tilt in (1, 8, 44)]


def assert_steady(ways, tangents, sides):
    swung = np.degrees(np.arccos((ways[1:] * ways[:-1]).sum(axis=1)))
    assert (np.abs(rolls(tangents, sides)) < 0.6 * swung + 0.02).all()


@pytest.mark.parametrize("look", ["TUBE", "RIBBON", "CHAIN"])
@pytest.mark.parametrize("length", [4, 5], ids=["taut", "slack"])
@pytest.mark.parametrize("top", [0, -1], ids=["from the start", "from the end"])
def test_a_pendulum_rolls_less_than_it_swings(look, length, top):
    given = FLAT if look == "RIBBON" else looks.settings(look)
    for ways in SWINGS:
        ends = (0 * ways, 4 * ways)[:: 1 + 2 * top]
        cable = api.hang_spans(*ends, length=length, **given)
        if look == "CHAIN":
            links = looks.only_instances(cable).reshape(len(ways), -1, 4, 4)[:, top]
            assert_steady(ways, links[:, :3, 0], links[:, :3, 1])
        else:
            tangents = np.array([tangents_of(line)[top] for line in stage.span_lines(cable)])
            sides = stage.surface(cable).reshape(len(ways), 33, -1, 3)[:, top, 0]
            assert_steady(ways, tangents, sides)
        bpy.data.objects.remove(cable)


def test_a_load_and_an_end_piece_do_not_spin_on_a_pendulum():
    a, b = stage.pair((0, 0, -4))
    cable = api.hang(a, b, length=3.99, axial_stiffness=1e7, end_piece=looks.box(), end_sides="END")
    api.add_weight(cable, 0.9, 0.01, object=stage.mesh("Load", np.eye(3), faces=[(0, 1, 2)]))
    for ways in (SWINGS[1], SWINGS[5]):
        found = []
        for way in ways:
            b.location = 4 * way
            found.append([stage.instances(cable)[corners][0, :3, :3] for corners in (3, 8)])
        loads, pieces = np.swapaxes(found, 0, 1)
        assert loads[:, 2, 2] == approx(1)
        assert_steady(ways, loads[..., 2], loads[..., 1])
        assert_steady(ways, pieces[..., 0], pieces[..., 1])


@pytest.mark.parametrize("factor", [0, 0.5])
@pytest.mark.parametrize("slope", [-37, 0, 20, 37])
def test_a_sloping_span_is_level_at_any_heading(slope, factor):
    ways = pointing(90 + slope, np.arange(0, 360, 15))
    cable = api.hang_spans(0 * ways, 4 * ways, length_factor=factor, **FLAT)
    level = np.repeat(unit(np.cross(ways, (0, 0, 1))), 33, axis=0)
    assert edges(cable) == approx(level, abs=1e-4)


@pytest.mark.parametrize("end", [(3, 0, 3), (-1, -2, 6), (0, 2, -7)])
@pytest.mark.parametrize("form", ["whole", "stones", "profile"])
def test_a_steep_arch_stays_in_its_plane(end, form):
    given = {"profile": looks.outline()} if form == "profile" else {"stones": 7 * (form != "whole")}
    arch = api.arch((0, 0, 0), end, length=12, radius=0.5, arch_depth=0.6, **given)
    across = unit(np.cross(end, (0, 0, 1)))
    assert np.abs(stage.surface(arch) @ across) == approx(0.3, abs=1e-4)
