"""Rigid bodies and cloth, played by Blender itself."""

import bpy
import catenary
import looks
import numpy as np
import pytest
import stage
from catenary import api
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")


def play(read, frames=100):
    """(frames + 1, points, 3), with the extension off."""
    catenary.unregister()
    try:
        found = []
        for frame in range(1, frames + 2):
            bpy.context.scene.frame_set(frame)
            found.append(read())
        return np.array(found)
    finally:
        catenary.register()


def drift(played):
    return np.linalg.norm(played - played[0], axis=2).max()


def centres(links):
    return lambda: np.array([stage.where(link) for link in links])


def wearer():
    return bpy.data.objects["Cable Links"]


@pytest.mark.parametrize(
    ("end", "factor", "count", "joint"),
    [
        ((10, 0, 0), 0.2, 10, "POINT"),
        ((10, 0, 0), 0.2, 60, "POINT"),
        ((10, 0, 0), 0.01, 30, "POINT"),
        ((6, 3, 5), 0.1, 40, "POINT"),
        ((6, 3, -5), 0.1, 60, "HINGE"),
        ((0.5, 0, 0.1), 1, 20, "POINT"),
        ((0, 0, -3), 0.3, 20, "POINT"),
        ((300, 0, 0), 0.002, 20, "POINT"),
        ((1000, 0, 300), 0.02, 60, "POINT"),
    ],
)
@pytest.mark.slow
def test_links_start_at_rest(end, factor, count, joint):
    cable = api.hang(*stage.pair(end), length_factor=factor)
    length, before = api.measure(cable).length[0], stage.line(cable)
    links = api.to_rigid_bodies(cable, count, joint=joint, mass=6)
    assert sum(link.rigid_body.mass for link in links) == approx(6)
    assert stage.line(cable) == approx(before)
    played = play(centres(links))
    assert np.linalg.norm(np.diff(played[0], axis=0), axis=1).max() <= length / count * 1.0001
    assert 0 < drift(played) < 0.005 * length


@pytest.mark.parametrize("kind", ["object", "bone", "vertex"])
def test_the_chain_swings_when_an_anchor_moves(kind):
    holder = {
        "object": stage.add("Hook"),
        "bone": stage.armature(),
        "vertex": stage.mesh("Dot", [(1, 1, 0)]),
    }[kind]
    where = {"object": {"offset": (0, 0, 1)}, "bone": {"bone": "Arm"}, "vertex": {"vertex": 0}}[
        kind
    ]
    holder.scale, holder.rotation_euler.z = (1, 2, 1), 0.3
    cable = api.hang(api.Anchor(holder, **where), (8, 0, 0), length_factor=0.3, style="LINE")
    stage.key(holder, "location", {1: (0, 0, 0), 12: (0, 2, 0)})
    bpy.context.scene.frame_set(30)
    held = stage.line(cable)[0]
    api.to_rigid_bodies(cable)
    assert bpy.context.scene.frame_current == 30
    played = play(lambda: stage.surface(wearer()))
    assert played[0, 0] == approx(held - (0, 2, 0), abs=1e-4)
    assert np.abs(played[20:, 0] - held).max() < 0.03
    assert np.ptp(played[20:, 10, 1]) > 0.5


@pytest.mark.parametrize(("free", "x"), [("START", 3), ("END", 0)])
def test_a_free_end_hangs_plumb(free, x):
    links = api.to_rigid_bodies(api.hang(*stage.pair((3, 0, 0)), length=4), 10, free=free)
    played = play(centres(links))
    assert np.sort(played[0, :, 2]) == approx(np.arange(-3.8, 0, 0.4), abs=1e-5)
    assert (played[0, :, 0], drift(played)) == (approx(x), approx(0, abs=0.02))


def test_spans_that_share_an_anchor_leave_each_other_alone():
    cable = api.hang((0, 0, 0), (3, 0, 0), (6, 0, 0), length_factor=1, strands=2, spread=0.01)
    assert drift(play(centres(api.to_rigid_bodies(cable, 12)))) < 0.03


def test_the_world_is_raised_only_as_far_as_needed_and_says_so(scene, caplog):
    cable = api.hang(*stage.pair((100, 0, 0)), length_factor=0.5)
    api.to_rigid_bodies(cable, 10)
    world = scene.rigidbody_world
    assert (world.substeps_per_frame, world.solver_iterations) == (10, 10)
    assert "Raised" not in caplog.text
    world.substeps_per_frame = 15
    api.to_rigid_bodies(api.hang(*stage.pair()), 60)
    assert f"from 15 substeps and 10 iterations to {world.substeps_per_frame} and" in caplog.text


@pytest.mark.parametrize("make", [api.to_rigid_bodies, api.to_cloth])
@pytest.mark.parametrize("look", looks.ALL)
def test_they_wear_the_style_in_a_collection_of_their_own(make, look, scene):
    cable = api.hang(*stage.pair((3, 0, 1)), hung="BULB", **looks.settings(look))
    seen, before = looks.points(cable), set(scene.objects)
    make(cable, 32)
    (collection,) = scene.collection.children
    assert set(collection.objects) == set(scene.objects) - before
    (line,) = (thing for thing in collection.objects if not thing.hide_render and thing.data)
    worn = play(lambda: looks.points(line), frames=3)[-1]
    assert len(worn) == approx(len(seen), rel=0.01)
    assert (worn.min(axis=0), worn.max(axis=0)) == (
        approx(seen.min(axis=0), abs=0.03),
        approx(seen.max(axis=0), abs=0.03),
    )


@pytest.mark.parametrize(
    ("end", "factor"),
    [
        ((10, 0, 0), 0.2),
        ((6, 3, 5), 0.02),
        ((0.3, 0, 0), 1),
        ((0.05, 0, 0), 0.001),
        ((300, 0, 0), 0.002),
        ((1000, 0, 300), 0.001),
    ],
)
def test_cloth_starts_at_rest(end, factor):
    cable = api.hang(*stage.pair(end), length_factor=factor, style="LINE")
    length, line = api.measure(cable).length[0], api.to_cloth(cable)
    played = play(lambda: stage.surface(line))
    assert played.shape[1] == 33
    assert drift(played) < 0.01 * length


@pytest.mark.parametrize("cause", ["wind", "collider", "anchor"])
def test_cloth_reacts(cause):
    a, b = stage.pair()
    line = api.to_cloth(api.hang(a, b, length=12, style="LINE"))
    if cause == "wind":
        bpy.ops.object.effector_add(type="WIND", rotation=(-np.pi / 2, 0, 0))
        bpy.context.object.field.strength = 50
    elif cause == "collider":
        block = looks.box(size=(4, 8, 1))
        block.modifiers.new("Collision", "COLLISION")
        stage.key(block, "location", {1: (5, 0, -3.7), 40: (5, 0, -2.7)})
    else:
        stage.key(b, "location", {1: (10, 0, 0), 30: (9, 2, 0)})
    played = play(lambda: stage.surface(line), frames=50)
    assert played[-1, [0, -1]] == approx(np.array([a.location, b.location]), abs=1e-4)
    assert played[-1, 16, 2] > -2.25 if cause == "collider" else played[:, 16, 1].max() > 0.5
    assert np.linalg.norm(np.diff(played[-1], axis=0), axis=1).sum() == approx(12, rel=0.02)


@pytest.mark.parametrize(
    ("make", "shape", "options", "message"),
    [
        (api.to_rigid_bodies, {"length_factor": 0}, {}, "taut"),
        (api.to_cloth, {"length": 9}, {}, "taut"),
        (api.to_cloth, {"length": 12, "free_end": True}, {}, "has a free end"),
        (api.to_rigid_bodies, {}, {"links": 10**6}, "too many links"),
        (api.to_rigid_bodies, {}, {"links": 2.5}, "whole number"),
        (api.to_rigid_bodies, {}, {"free": "BOTH"}, "free must be"),
        (api.to_armature, {}, {"bones": 5000}, "too many bones"),
        (api.to_armature, {}, {"frames": (9, 1)}, "comes before"),
    ],
)
def test_refusals_leave_nothing(make, shape, options, message, scene):
    cable = api.hang(*stage.pair(), **shape)
    before = stage.census()
    with pytest.raises(api.CatenaryError, match=message):
        make(cable, **options)
    assert (stage.census(), scene.rigidbody_world) == (before, None)


@pytest.mark.parametrize("end", [(10, 0, 0), (3, 4, 6), (0.9, 0, -5)])
def test_verlet_particles_are_in_balance(end):
    rope = api.verlet_rope(api.hang(*stage.pair(end), length=12), particles=25)
    steps = np.diff(rope.positions[0], axis=0)
    assert rope.positions[0, [0, -1]] == approx(np.array([(0, 0, 0), end]), abs=1e-6)
    assert np.linalg.norm(steps, axis=1) == approx(rope.rest_lengths[0], abs=1e-9)
    assert rope.rest_lengths == approx(0.5)
    # Equal weights under one horizontal pull change the slope by equal steps.
    bends = np.diff(steps[:, 2] / np.hypot(steps[:, 0], steps[:, 1]))
    assert bends == approx(bends[0], rel=1e-6)
    assert bends[0] > 0


@pytest.mark.parametrize("make", [api.to_rigid_bodies, api.to_cloth])
def test_a_collider_that_holds_the_cable_does_not_throw_it(make, scene):
    stage.select(post := looks.box(size=(1, 1, 1), location=(10, 0, 0)))
    bpy.ops.rigidbody.object_add(type="PASSIVE")
    post.modifiers.new("Collision", "COLLISION")
    scene.frame_end = 400
    make(api.hang((0, 0, 0), post, length=12, style="LINE"))
    line = bpy.data.objects[scene.collection.children[0].name]
    assert drift(play(lambda: stage.surface(line), frames=40)) < 0.06
    assert make == api.to_cloth or scene.rigidbody_world.point_cache.frame_end == 400


def test_an_active_body_swings_on_the_chain():
    stage.select(lamp := looks.box(size=(0.3, 0.3, 0.3), location=(3, 0, -1)))
    bpy.ops.rigidbody.object_add()
    api.to_rigid_bodies(api.hang((0, 0, 0), lamp, length=3.3), 10, mass=2)
    played = play(lambda: stage.where(lamp)[None], frames=50)[:, 0]
    assert np.linalg.norm(played, axis=1).max() < 3.6
    assert played[:, 0].min() < -1


@pytest.mark.parametrize("make", [api.to_rigid_bodies, api.to_cloth, api.verlet_rope])
def test_what_is_not_handed_over_is_named(make, caplog):
    make(api.hang(*stage.pair(), temperature=40))
    assert "without" not in caplog.text
    make(api.hang(*stage.pair(), wind_pressure=100, floor_height=-1))
    assert "without the cable's wind and floor" in caplog.text
