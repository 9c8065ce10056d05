"""A picked model counts as it stands in the scene, however it got there."""

import math

import bpy
import bmesh
import looks
import numpy as np
import pytest
import stage
from catenary import api
from mathutils import Matrix
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
FORMATS = {
    "obj": (bpy.ops.wm.obj_export, bpy.ops.wm.obj_import),
    "fbx": (bpy.ops.export_scene.fbx, bpy.ops.import_scene.fbx),
    "glb": (bpy.ops.export_scene.gltf, bpy.ops.import_scene.gltf),
}
ROLES = ["pole", "hung_object", "end_piece", "clip_piece", "link", "custom_mesh", "profile"]
ROUTE = (0, 0, 3), (4, 0, 3), (7, 3, 4)


def wedge(name="Wedge", **where):
    """No turn or mirror takes it to itself. It is longest along X."""
    corners = [(-0.2, -0.02, -0.03), (0.2, -0.02, -0.03), (0, 0.05, -0.03), (-0.1, 0, 0.09)]
    return stage.mesh(name, corners, faces=[(0, 2, 1), (0, 1, 3), (1, 2, 3), (2, 0, 3)], **where)


def model_for(role):
    flat = [(-3, -1, 0), (4, -1, 0), (0, 2, 0)]
    return stage.mesh("Flat", flat, faces=[(0, 1, 2)]) if role == "profile" else wedge()


def shown_with(role, model):
    """All points of a cable that uses a model, which is then removed."""
    if role == "pole":
        cable = api.hang_along(stage.guide(ROUTE), model)
    else:
        cable = api.hang(*ROUTE, **{role: model})
        assert api.message(cable) == ""
    found = looks.points(cable)
    api.remove(cable)
    return found


def assert_same_points(first, second):
    """An importer may split vertices, and order them anew."""
    apart = np.linalg.norm(first[:, None] - second, axis=2)
    assert max(apart.min(axis=0).max(), apart.min(axis=1).max()) < 2e-4


def out_and_back(kind, folder):
    """Replace all objects by their copies from a file, and return the topmost."""
    write, read = FORMATS[kind]
    write(filepath=(path := str(folder / f"model.{kind}")))
    bpy.data.batch_remove(bpy.data.objects)
    read(filepath=path)
    return next(each for each in bpy.data.objects if not each.parent)


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("role", ROLES)
def test_a_model_from_a_file_is_as_good_as_new(role, kind, tmp_path):
    clean = shown_with(role, model_for(role))
    bpy.data.batch_remove([each for each in bpy.data.objects if each.name == "Guide"])
    assert_same_points(shown_with(role, out_and_back(kind, tmp_path)), clean)


@pytest.mark.parametrize("how", ["tumbled", "mirrored", "nested"])
@pytest.mark.parametrize("role", ROLES)
def test_data_that_the_objects_transform_puts_right(role, how):
    clean, model = shown_with(role, model_for(role)), model_for(role)
    twist = {
        "tumbled": Matrix.Rotation(math.pi / 2, 4, "X") @ Matrix.Scale(0.01, 4),
        "mirrored": Matrix.Diagonal((-1, 1, 1, 1)),
        "nested": Matrix.Rotation(-math.pi / 2, 4, "X"),
    }[how]
    model.data.transform(twist.inverted())
    model.matrix_basis = Matrix.Translation((30, -8, 2)) @ twist
    if how == "nested":
        model.parent = stage.add("Root", location=(30, -8, 2))
        model.location = 0, 0, 0
        model = model if role == "profile" else model.parent
    found = shown_with(role, model)
    if (role, how) == ("pole", "mirrored"):  # Its mirrored X decides its heading.
        assert np.ptp(found, axis=0) == approx(np.ptp(clean, axis=0), abs=0.1)
        assert found[:, 2].max() == approx(clean[:, 2].max(), abs=1e-4)
    else:
        assert_same_points(found, clean)


@pytest.mark.parametrize("role", ["pole", "link", "custom_mesh"])
def test_the_heading_plays_no_part(role):
    clean, model = shown_with(role, wedge()), wedge()
    model.rotation_euler.z = 0.6
    assert_same_points(shown_with(role, model), clean)


def test_a_pole_with_y_up_data_stands():
    pole = stage.mesh("Pole", [(0, 0, 0), (1, 0, 0), (0, 8, 0)], faces=[(0, 1, 2)])
    pole.rotation_euler = math.pi / 2, 0, 2
    stage.add("Dock", location=(0, 8, 0), parent=pole)
    cable = api.hang_along(stage.guide([(0, 0, 0), (30, 0, 0)]), pole)
    assert stage.ends(cable) == approx(np.array([[(0, 0, 8), (30, 0, 8)]]), abs=1e-5)
    assert looks.only_instances(cable)[0] @ (0, 8, 0, 1) == approx((0, 0, 8, 1), abs=1e-5)


def test_an_older_cable_keeps_its_pole_as_drawn_until_another_is_picked():
    pole = stage.pole()
    cable = api.hang_along(stage.guide([(0, 0, 0), (30, 0, 0)]), pole)
    before = looks.points(cable)
    cable.catenary.format_version, pole.rotation_euler.x = 2, math.pi / 2
    assert looks.points(cable) == approx(before, abs=1e-5)
    assert (cable.catenary.format_version, cable.catenary.models_as_drawn) == (9, True)
    cable.catenary.pole = stage.pole()
    assert not cable.catenary.models_as_drawn


def test_a_cross_arm_along_the_line_is_named_and_turned():
    pole = stage.pole(docks={"Left": (-1.2, 0, 8), "Right": (1.2, 0, 8)})
    guide = stage.guide([(0, 0, 0), (30, 0, 0)])
    assert "coincide" in api.message(api.hang_along(guide, pole))
    stage.select(pole, guide)
    bpy.ops.catenary.add_along()
    cable = bpy.context.object
    assert (api.message(cable), abs(cable.catenary.pole_turn)) == ("", approx(math.pi / 2))
    assert sorted(stage.ends(cable)[:, 0, 1]) == approx([-1.2, 1.2], abs=1e-5)
    assert looks.only_instances(cable)[0] @ (1.2, 0, 8, 1) == approx(
        (*stage.ends(cable)[1, 0], 1), abs=1e-5
    )


def test_poles_that_stand_side_on_are_named():
    poles = [stage.pole((x, 0, 0), math.pi / 2) for x in (0, 30)]
    assert "coincide" in api.message(api.hang(*poles))


def lantern(name="Lantern", **where):
    root = stage.add(name, location=(9, 9, 9), **where)
    looks.box("Glass", (0.1, 0.1, 0.1), location=(0, 0, -0.2), parent=root, **where)
    wedge("Cap", location=(0, 0, -0.1), parent=root, **where)
    return root


@pytest.mark.parametrize("kind", [None, "fbx", "glb"])
@pytest.mark.parametrize("is_collection", [False, True])
def test_thirty_whole_lanterns(is_collection, kind, tmp_path):
    root = lantern()
    root, choice = out_and_back(kind, tmp_path) if kind else root, stage.collection("Lanterns")
    for each in (root, *root.children) * is_collection:
        choice.objects.link(each)
    given = {"hung_collection": choice} if is_collection else {"hung_object": root}
    cable = api.hang((0, 0, 0), (31, 0, 0), length_factor=0, hung_count=30, **given)
    first, second = (np.sort(each[:, :3, 3], axis=0) for each in stage.instances(cable).values())
    assert first[:, 0] == approx(np.arange(1, 31), abs=1e-4) == second[:, 0]
    assert sorted((first[0, 2], second[0, 2])) == approx([-0.2, -0.1], abs=1e-5)
    assert (api.message(cable), looks.counted_triangles(cable)) == ("", looks.triangles(cable))
    assert looks.triangles(api.game_mesh(cable)) > 30 * 16


def test_a_family_is_one_pick_among_others_and_a_new_child_comes_along():
    choice = stage.collection("Choice")
    root = lantern(collection=choice)
    stage.mesh("Flag", [(0, 0, 0), (1, 0, 0), (0, 0, -1)], faces=[(0, 1, 2)], collection=choice)
    cable = api.hang(*ROUTE, hung_collection=choice, hung_count=20)
    counts = {size: len(each) for size, each in stage.instances(cable).items()}
    assert 10 < counts[8] == counts[4] == 40 - counts[3] < 30
    stage.mesh("Tassel", [(0, 0, z) for z in range(5)], faces=[range(5)], parent=root)
    assert len(stage.instances(cable)[5]) == counts[8]


def test_a_weight_and_a_tie_are_whole_too():
    cable = api.hang(*ROUTE[:2], strands=2, tie_piece=(root := lantern()), tie_spacing=2)
    api.add_weight(cable, object=root)
    assert [len(each) for each in stage.instances(cable).values()] == [2, 2]


def test_too_many_parts_are_refused():
    root = stage.add("Root")
    for _ in range(129):
        wedge(parent=root)
    with pytest.raises(api.CatenaryError, match="129 objects"):
        api.hang(*ROUTE, hung_object=root)


def test_a_profile_away_from_its_origin_is_centred():
    corners = np.array(((3, 4), (-3, 4), (-3, -4), (3, -4)))
    clean = shown_with("profile", looks.outline(corners))
    assert_same_points(shown_with("profile", looks.outline(corners + np.array((40, 17)))), clean)
    on_an_edge = shown_with("profile", looks.outline(corners + np.array((0, 4))))
    assert np.abs(on_an_edge - clean).max() > 0.005


@pytest.mark.parametrize("role", ["hung_object", "custom_mesh"])
def test_an_origin_far_outside_a_model_is_named(role):
    (model := wedge()).data.transform(Matrix.Translation((3, 7, 5)))
    assert "Set Origin" in api.message(api.hang(*ROUTE, **{role: model}))


def test_a_mirrored_part_is_not_inside_out():
    (part := wedge(parent=(root := stage.add("Root")))).scale.y = -1
    shape = bmesh.new()
    shape.from_mesh(api.game_mesh(api.hang(*ROUTE, link=root)).data)
    assert part.scale.y < 0 < shape.calc_volume(signed=True)


@pytest.mark.parametrize("is_all_hidden", [False, True])
def test_a_models_hidden_part_is_left_out_unless_all_are_hidden(scene, is_all_hidden):
    root = stage.add("Lantern")
    glass, proxy = (looks.box(parent=root, location=(0, 0, 0)) for _ in range(2))
    glass.hide_render, proxy.hide_render = is_all_hidden, True
    hung = api.hang(*stage.pair(), hung_object=root, hung_count=3)
    stood = api.hang_along(stage.guide([(0, 0, 0), (9, 0, 0)]), root)
    counts = [len(looks.only_instances(each)) for each in (hung, stood)]
    assert counts == ([6, 4] if is_all_hidden else [3, 2])


def test_a_profile_may_be_under_an_empty(scene):
    outline = looks.outline()
    plain = looks.points(api.hang((0, 0, 0), (4, 0, 0), profile=outline))
    outline.parent = root = stage.add("Root")
    assert looks.points(api.hang((0, 0, 0), (4, 0, 0), profile=root)) == approx(plain)


def test_a_pole_beside_its_origin_is_pointed_out(scene):
    pole = stage.mesh("Post", [(2, 0, 0), (2.2, 0, 0), (2, 0.2, 8)], faces=[(0, 1, 2)])
    assert "Set Origin" in api.message(api.hang_along(stage.guide([(0, 0, 0), (9, 0, 0)]), pole))


@pytest.mark.parametrize("collide", ["NONE", "SCENE"])
def test_a_new_cable_takes_a_profile_that_is_disabled_in_viewports(collide):
    """Collide has the scene evaluated before any modifier of the cable reads the profile."""
    profile = looks.outline()
    profile.hide_viewport = True
    cable = api.hang(*stage.pair(), profile=profile, collide=collide)
    assert len(stage.surface(cable)) == 4 * len(stage.line(cable).reshape(-1, 3))
    assert not api.message(cable)
