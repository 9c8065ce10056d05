"""What a net shows does not depend on what it showed before, and nothing is solved twice."""

import bpy
import looks
import net_cases as cases
import numpy as np
import pytest
import stage
from catenary import api
from catenary.scene.models import net as net_model
from catenary.scene.update import solutions
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")


def square(side=5, pins="corners", diagonals=False, **settings):
    """4 m wide."""
    points, edges, pinned, _ = cases.grid(side, pins, diagonals)
    guide = stage.mesh("Guide", (0.4 * points).tolist(), edges.tolist())
    return api.hang_net(guide, pinned.tolist(), **settings)


def drawn(cable):
    line = stage.line(cable)
    if cable.type == "MESH":
        return line
    points = [point for spline in cable.data.splines for point in spline.bezier_points]
    return np.array([(p.co, p.handle_left, p.handle_right) for p in points])


def assert_no_history(cable, factor):
    cold = drawn(cable)
    for earlier in (1.2 * factor + 0.01, 0.9 * factor, 1.001 * factor):
        for value in (earlier, factor):
            cable.catenary.length_factor = value
            bpy.context.view_layer.update()
        assert not looks.warning(cable)
        assert np.abs(drawn(cable) - cold).max() < 1e-5


@pytest.mark.parametrize("output", ["MESH", "CURVE"])
@pytest.mark.parametrize(
    ("grid", "factor", "segments", "physics"),
    [
        ((3, "corners", True), 2, 5, False),
        ((5, "corners", True), 2, 5, False),
        ((5, "corners", False), 2, 4, False),
        ((5, "rim", True), 1, 5, False),
        ((3, "one", False), 10, 32, False),
        ((3, "corners", True), 1, 17, True),
        ((7, "corners", False), 0, 3, False),
    ],
)
def test_a_symmetric_net_is_drawn_alike_whatever_came_before(
    grid, factor, segments, physics, output
):
    given = {"length_factor": factor, "segments": segments, "physics": physics, "output": output}
    assert_no_history(square(*grid, **given), factor)


@pytest.mark.parametrize("output", ["MESH", "CURVE"])
def test_so_is_a_regular_web(output):
    anchors = stage.empties((0, 0, 0), (4, 0, 0), (4, 4, 0), (0, 4, 0))
    given = {"radials": 8, "web_turns": 3, "irregularity": 0, "segments": 5, "output": output}
    assert_no_history(api.hang(*anchors, structure="WEB", length_factor=2, **given), 2)


@pytest.fixture
def solves(monkeypatch):
    """A list that grows with each solve."""
    calls, solve_net = [], net_model.solve_net
    monkeypatch.setattr(
        net_model, "solve_net", lambda *net, **given: calls.append(1) or solve_net(*net, **given)
    )
    return calls


def touch(net):
    stage.select(net)
    net.catenary.segments += 1
    bpy.context.view_layer.update()


@pytest.mark.parametrize(
    ("fault", "words"),
    [("short", "too short for its pins at vertices"), ("loose", "Nothing pins vertices 25, 26")],
)
def test_a_refusal_is_remembered(solves, fault, words):
    net = square()
    guide = net.catenary.guide
    if fault == "short":
        guide.shape_key_add()
        key = guide.shape_key_add()
        key.data[0].co.x, key.value = -3, 1
    else:
        guide.data.vertices.add(2)
        guide.data.vertices[25].co, guide.data.vertices[26].co = (0, 0, 1), (0, 0, 2)
        guide.data.edges.add(1)
        guide.data.edges[-1].vertices = 25, 26
        guide.data.update()
    bpy.context.view_layer.update()
    solves.clear()
    touch(net)
    assert (words in looks.warning(net), solves) == (True, [])
    if fault == "short":
        key.value = 0
        bpy.context.view_layer.update()
        assert not looks.warning(net)


def test_a_solution_is_kept_while_there_is_room(solves, monkeypatch):
    first, second = square(), square(length_factor=0.3)
    solves.clear()
    for net in (first, second):
        touch(net)
    assert not solves
    monkeypatch.setattr(solutions._solutions, "max_bytes", 1)
    first.catenary.length_factor = 0.3
    assert stage.line(first) == approx(stage.line(second), abs=1e-6)
    assert len(solutions._solutions) == 1
