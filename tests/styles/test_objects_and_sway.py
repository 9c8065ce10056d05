"""Hung objects, end pieces and sway."""

import bpy
import looks
import numpy as np
import pytest
import stage
from catenary import api
from oracle import Cable
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
TRUE = Cable((0, 0, 0), (10, 0, 0), 12)


def hang(**settings):
    return api.hang(*stage.pair(), length=12, **settings)


def tangents(shares):
    steps = TRUE.at(np.minimum(shares + 1e-5, 1)) - TRUE.at(np.maximum(shares - 1e-5, 0))
    return steps / np.linalg.norm(steps, axis=1, keepdims=True)


@pytest.mark.parametrize("style", ["TUBE", "ROPE", "COIL", "LINE"])
def test_twelve_metres_carry_23_plumb_bulbs(style):
    bulbs = looks.only_instances(hang(style=style, hung="BULB", hung_spacing=0.5))
    assert bulbs[:, :3, 3] == approx(TRUE.at(np.arange(1, 24) / 24), abs=6e-3)
    assert bulbs[:, :3, :3] == approx(np.tile(np.eye(3), (23, 1, 1)), abs=1e-5)


@pytest.mark.parametrize(
    ("settings", "metres"),
    [
        ({"hung_count": 3}, [3, 6, 9]),
        ({"hung_count": 1}, [6]),
        ({"hung_count": 3, "hung_margin": 5}, [5, 6, 7]),
        ({"hung_spacing": 2, "hung_margin": 4}, [4, 6, 8]),
        ({"hung_spacing": 5}, [3.5, 8.5]),
    ],
)
def test_count_spacing_and_margin_with_tangents(settings, metres):
    thing = looks.box()
    thing.hide_viewport = True
    placed = looks.only_instances(hang(hung_object=thing, hung_align="TANGENT", **settings))
    shares = np.array(metres) / 12
    assert placed[:, :3, 3] == approx(TRUE.at(shares), abs=6e-3)
    assert placed[:, :3, 0] == approx(tangents(shares), abs=5e-3)
    assert (placed[:, 2, 2] > 0).all()


def test_a_light_can_be_hung():
    cable = hang(hung_object=stage.add("Lamp", bpy.data.lights.new("Lamp", "POINT")), hung_count=4)
    shown = bpy.context.evaluated_depsgraph_get().object_instances
    assert sum(each.is_instance and each.object.type == "LIGHT" for each in shown) == 4
    assert not looks.warning(cable)


def test_pick_from_a_collection_is_seeded():
    flags = stage.collection("Flags")
    for corners in (3, 4, 5):
        ring = [(np.cos(n), 0, np.sin(n)) for n in range(corners)]
        stage.mesh("Flag", ring, faces=[range(corners)], collection=flags, location=(corners, 9, 9))
    cable = hang(hung_collection=flags, hung_count=60)

    def picks():
        return {
            size: np.round(at[:, 0, 3], 3).tolist() for size, at in stage.instances(cable).items()
        }

    first = picks()
    assert sorted(first) == [3, 4, 5]
    assert np.sort(np.concatenate([*first.values()])) == approx(
        TRUE.at(np.arange(1, 61) / 61)[:, 0], abs=6e-3
    )
    cable.catenary.hung_seed = 1
    assert picks() != first
    cable.catenary.hung_seed = 0
    assert picks() == first


def test_end_pieces_point_into_the_span():
    cable = hang(end_piece=looks.box(), segments=256)
    pieces = looks.only_instances(cable)
    assert pieces[:, :3, 3] == approx(TRUE.at([0, 1]), abs=1e-5)
    assert pieces[:, :3, 0] == approx(tangents(np.array([0, 1])) * [[1], [-1]], abs=4e-3)
    assert (pieces[:, 2, 2] > 0).all()
    cable.catenary.end_sides = "END"
    assert looks.only_instances(cable)[:, 0, 3] == approx([10])


def swing(points):
    middle = points[len(points) // 2]
    return np.arctan2(middle[1], -middle[2])


def test_sway_keeps_ends_and_length_and_depends_on_the_frame_alone():
    cable = hang(style="LINE", sway=0.5, sway_speed=0.5, sway_phase=0)
    rest = np.linalg.norm(np.diff(stage.line(cable), axis=0), axis=1)
    for frame in (12, 100, 3, 12, -7):
        bpy.context.scene.frame_set(frame)
        points = stage.surface(cable)
        assert (points[[0, -1]] == [(0, 0, 0), (10, 0, 0)]).all()
        assert np.linalg.norm(np.diff(points, axis=0), axis=1) == approx(rest, abs=1e-5)
        assert swing(points) == approx(0.5 * np.sin(np.pi * frame / 24), abs=1e-4)


def test_spans_and_cables_swing_out_of_step():
    row = api.hang(*stage.empties(*((10 * n, 0, 0) for n in range(5))), style="LINE", sway=0.5)
    other = api.hang((0, 0, 0), (11, 0, 0), style="LINE", sway=0.5)
    spans = [*stage.surface(row).reshape(4, -1, 3), stage.surface(other)]
    assert len({round(swing(span), 3) for span in spans}) == 5


def test_links_swing_with_the_span_while_bulbs_stay_plumb():
    cable = hang(style="CHAIN", hung="BULB", sway=0.5, sway_speed=0, sway_phase=0.25)
    bulbs, links = sorted(stage.instances(cable).values(), key=len)
    across = np.array([0, np.cos(0.5), np.sin(0.5)])
    assert links[::2, :3, 1] @ across == approx(1, abs=1e-4)
    assert bulbs[:, :3, 3] @ across == approx(0, abs=1e-4)
    assert bulbs[:, 2, 2] == approx(1)


def test_sway_can_be_keyed_from_nothing_and_is_baked():
    cable = hang(style="LINE", sway_speed=0, sway_phase=0.25)
    stage.key(cable.catenary, "sway", {5: 0.4, 1: 0})
    baked = api.bake(cable, 1, 5)
    for frame in (3, 1, 5):
        bpy.context.scene.frame_set(frame)
        for thing in (cable, baked):
            assert swing(stage.surface(thing)) == approx(0.1 * (frame - 1), abs=1e-4)


def test_sway_plays_without_the_extension():
    import catenary

    cable = hang(style="LINE", sway=0.5, sway_speed=0.5, sway_phase=0)
    catenary.unregister()
    try:
        bpy.context.scene.frame_set(12)
        assert swing(stage.surface(cable)) == approx(0.5, abs=1e-4)
    finally:
        catenary.register()


def test_poles_stand_still_under_a_swaying_chain():
    cable = api.hang_along(stage.guide([(0, 0, 0), (9, 0, 0)]), stage.pole(), style="CHAIN")
    cable.modifiers.new("Mine", "TRIANGULATE")
    cable.catenary.hung, cable.catenary.sway = "BULB", 0.5
    names = ["Catenary Poles", "Catenary Sway", "Catenary Objects", "Catenary", "Catenary Real"]
    assert cable.modifiers.keys() == [*names, "Mine"]
    assert stage.instances(cable)[3][:, :3, 3] == approx(np.array([(0, 0, 0), (9, 0, 0)]))
    cable.catenary.hung, cable.catenary.sway = "NONE", 0
    assert cable.modifiers.keys() == ["Catenary Poles", "Catenary", "Catenary Real", "Mine"]


def lights():
    shown = bpy.context.evaluated_depsgraph_get().object_instances
    return np.array(
        sorted(
            np.ravel(each.matrix_world).round(4).tolist()
            for each in shown
            if each.object.type == "LIGHT"
        )
    )


@pytest.mark.parametrize("how", ["hung", "in a lantern", "on poles"])
def test_apply_keeps_the_lights(how, scene):
    kit = bpy.data.collections.new("Lantern")
    lamp = stage.add("Lamp", bpy.data.lights.new("Lamp", "SPOT"), (0, 0, -0.3), collection=kit)
    if how == "on poles":
        scene.collection.objects.link(lamp)
        lamp.parent = stage.pole((0, 9, 0))
        cable = api.hang_along(stage.guide([(x, 0, 0) for x in (0, 20, 40, 60)]), lamp.parent)
    else:
        looks.box(collection=kit)
        lantern = stage.add("Lantern", collection=kit if how == "hung" else None)
        if how == "in a lantern":
            lantern.instance_type, lantern.instance_collection = "COLLECTION", kit
        cable = api.hang(
            *stage.pair(), hung_object=lamp if how == "hung" else lantern, hung_count=4
        )
    cable.rotation_euler.z, cable.location.y = 0.5, 3
    stage.select(cable)
    before = lights()
    bpy.ops.catenary.apply()
    assert [child.data for child in cable.children] == [lamp.data] * 4
    assert lights() == approx(before, abs=2e-4)
