"""What the Hang Cable tool does, without a window."""

import bpy
import looks
import numpy as np
import pytest
import stage
from catenary import api
from catenary.scene.edit import presets
from catenary.scene.update.contexts import evaluated_context
from catenary.scene.viewport import hang_tool
from catenary.scene.viewport.hang_tool import Sketch, ToolSettings
from catenary.scene.viewport.picking import Picker
from eyes import view_from
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
FRONT = view_from((0, -20, 0), (0, 0, 0))


def wall(x, **where):
    return looks.box("Wall", size=(2, 2, 6), location=(x, 0, 0), **where)


def finished(sketch):
    return hang_tool.cable_from_clicks(sketch.as_text(), {"length_factor": sketch.length_factor})


def clicked(*points, view=FRONT, snap=False):
    sketch = Sketch(Picker(evaluated_context()), ToolSettings())
    for point in points:
        sketch.aim(view, view.project(point), snap)
        sketch.add()
    return sketch


@pytest.mark.parametrize("ortho", [False, True])
def test_points_stick_to_surfaces_and_keep_their_depth_in_the_air(ortho):
    left, _ = wall(-5), wall(5)
    before, points = stage.census(), [(-5, -1, 2), (0, -1, 4), (0, -1, 4), (5, -1, 1)]
    sketch = clicked(*points, view=view_from((0, -20, 0), (0, 0, 0), ortho))
    sketch.slacken(2)
    preview = sketch.preview()
    assert stage.census() == before
    stage.assert_hangs(preview[0], *points[:2], within=1e-4, factor=sketch.length_factor)
    cable = finished(sketch)
    assert stage.span_lines(cable)[:, ::2] == approx(preview[:2, ::3], abs=1e-4)
    left.rotation_euler.y = np.pi
    assert stage.line(cable)[0] == approx((-5, -1, -2), abs=1e-3)


def test_hidden_objects_are_looked_through():
    wall(0)
    looks.box(size=(9, 1, 9), location=(0, -6, 0)).hide_set(True)
    looks.box(size=(9, 1, 9), location=(0, -8, 0)).display_type = "BOUNDS"
    assert clicked((0, -1, 0)).spots[0].position == approx((0, -1, 0), abs=1e-4)


def test_a_click_on_an_instance_sticks_to_what_instances_it():
    prop, instancer = bpy.data.collections.new("Prop"), stage.add("Instancer", location=(5, 0, 0))
    wall(0, collection=prop)
    instancer.instance_type, instancer.instance_collection = "COLLECTION", prop
    cable = finished(clicked((5, -1, 1), (0, -1, 0)))
    instancer.location.z = 3
    assert stage.line(cable)[0] == approx((5, -1, 4), abs=1e-4)


@pytest.mark.parametrize("modifier", [None, "BEVEL"])
def test_snapping_to_vertices_empties_and_anchors(modifier):
    left, empty = wall(-5), stage.add("Hook", location=(0, 3, 5))
    if modifier:
        left.modifiers.new("Mine", modifier).width = 1e-5
    api.hang(api.Anchor(wall(5), offset=(0, -1, 0.5)), (9, 0, 0))
    points = np.array([(-6, -1, 3), (0, 3, 5), (5, -1, 0.5), (-6, -1, 3)])
    cable = finished(clicked(*(points + np.array((-0.15, 0, 0.1))), snap=True))
    assert (cable.catenary.route, cable.catenary.anchors[1].object) == ("LOOP", empty)
    assert stage.ends(cable)[:, 0] == approx(points[:3], abs=1e-4)
    assert cable.catenary.anchors[0].kind == ("OBJECT" if modifier else "VERTEX")


def test_a_preset_gives_the_look_and_the_first_slack():
    sketch = clicked((0, 0, 0), (4, 0, 0), (5, 0, 0))
    sketch.settings.choose(presets.find("Festoon"))
    assert not bpy.data.objects
    sketch.take_back()
    assert api.measure(finished(sketch)).length == approx([4.1], abs=1e-3)
    sketch.slacken(-99)
    assert sketch.length_factor == 0


@pytest.mark.parametrize("snap", [False, True])
def test_a_stiff_cable_leaves_the_surfaces_that_were_clicked(snap):
    left, _ = wall(-5), wall(5)
    left.rotation_euler.z, left.scale = np.pi, (-1, 1, 1.5)
    cable = finished(clicked((-5, -1, 2), (5, -1, 1), snap=snap))
    cable.catenary.bending_length = 1
    assert api.measure(cable).tangents()[0] == approx(np.array([(0, -1, 0), (0, 1, 0)]), abs=1e-5)
