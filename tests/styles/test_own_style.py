"""A style that is one class and one entry in `STYLES` works everywhere."""

import bpy
import looks
import numpy as np
import pytest
import sidebar
import stage
from catenary import api
from catenary.settings import distance
from catenary.styles import STYLES, marks, spans, sweep
from catenary.styles.groups import Recipe
from catenary.styles.style import Budget, OuterRadius, Style
from pytest import approx


def build(nodes):
    parts = spans.take_apart(nodes)
    curves = marks.marked_curves(nodes, spans.framed(nodes, parts.curves, spans.ROUND))
    section = sweep.circle(nodes, nodes.input("Radius") + nodes.input("Wall", "Float"))
    return nodes.join(parts.instances, sweep.swept(nodes, curves, section))


class Lagged(Style):
    label, description, number = "Lagged", "A tube with insulation", 100
    recipe = Recipe("Lagged", 1, build)
    follows_line = True

    wall = distance("Wall", "The thickness of the insulation", default=0.05)

    def fields(self):
        return "wall", "sides"

    def inputs(self, parts):
        return {"Wall": self.wall}

    def budget(self, lines, parts):
        return Budget(lines.spans * lines.points * self.sides)

    def outer_radius(self, parts):
        return OuterRadius(self.radius + self.wall)


@pytest.fixture
def cable(extension, scene):
    extension.unregister()
    STYLES["LAGGED"] = Lagged
    extension.register()
    yield api.hang(*stage.pair(), style="LAGGED", radius=0.1, wall=0.2, sag=1)
    bpy.ops.wm.read_homefile(use_empty=True)
    extension.unregister()
    del STYLES["LAGGED"]
    extension.register()


def test_it_is_drawn_and_follows_its_setting(cable):
    assert np.ptp(looks.points(cable)[:, 1]) == approx(0.6, abs=1e-4)
    cable.catenary.wall = 0.4
    assert np.ptp(looks.points(cable)[:, 1]) == approx(1, abs=1e-4)
    cable.catenary.floor_height = -1
    assert looks.points(cable)[:, 2].min() == approx(-1, abs=1e-3)


def test_it_has_a_panel(cable):
    shown = [label for label in sidebar.labels(cable, "Style") if label != "Details"]
    assert shown[:4] == ["Wall", "Sides", "Material", "Viewport Detail"]


def test_it_gives_a_game_mesh(cable):
    light = api.game_mesh(cable, triangles=300)
    assert 100 < looks.triangles(light) <= 300
    assert looks.points(light)[:, 2].min() == approx(-1.3, abs=0.06)


def test_copy_settings_takes_its_setting(cable):
    other = api.hang(*stage.pair())
    stage.select(other, cable)
    bpy.context.view_layer.objects.active = cable
    bpy.ops.catenary.copy_settings()
    assert (other.catenary.style, other.catenary.wall) == ("LAGGED", approx(0.2))
