"""Cables from Edit Mode, and many cables at once."""

import bpy
import bmesh
import looks
import numpy as np
import pytest
import stage
from catenary import api
from catenary.scene.update import watch
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")


def edit(*things):
    stage.select(*things)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")


@pytest.mark.parametrize(("clicks", "order"), [([], [0, 2, 1, 3]), ([1, 0, 3, 2], [1, 0, 3, 2])])
def test_between_vertices(clicks, order):
    points = np.array([(0, 0, 0), (8, 0, 1), (4, 0, 0), (12, 0, 0)])
    edit(thing := stage.mesh("Points", points, location=(0, 0, 5)))
    mesh = bmesh.from_edit_mesh(thing.data)
    for index in clicks:
        mesh.select_history.add(list(mesh.verts)[index])
    bpy.ops.catenary.add_between_vertices(sag=1)
    cable = bpy.context.object
    thing.data.vertices[0].co.y = points[0, 1] = 2
    assert stage.ends(cable)[:, 0] == approx(points[order[:3]] + (0, 0, 5))


def squares(*places):
    corners = [
        (x, y + dy, dz * size)
        for x, y, size in places
        for dy, dz in ((0, 0), (1, 0), (1, 1), (0, 1))
    ]
    return stage.mesh("Walls", corners, faces=np.arange(len(corners)).reshape(-1, 4).tolist())


def test_a_mass_between_faces_is_even_seeded_and_follows():
    walls = squares((0, 0, 1), (0, 2, 3), (20, 0, 1))

    def hang(**options):
        edit(walls)
        bpy.ops.catenary.add_between_faces(**options)
        return bpy.context.object

    cable = hang(count=400, seed=1)
    ends = stage.ends(cable)
    near = ends[ends[..., 0] < 1]
    assert np.sort(ends[..., 0]) == approx(np.tile((0, 20), (400, 1)), abs=1e-5)
    assert (near[:, 1] > 1.5).mean() == approx(0.75, abs=0.06)
    assert near[near[:, 1] > 1.5].mean(axis=0) == approx((0, 2.5, 1.5), abs=0.15)
    spans = api.measure(cable)
    assert np.ptp(spans.length / spans.chord) == approx(0.04, abs=0.002)
    assert stage.ends(hang(count=9, seed=1)) == approx(ends[:9], abs=1e-5)
    assert stage.ends(hang(count=9, seed=2)) != approx(ends[:9], abs=0.1)
    walls.location.z = 7
    assert stage.ends(cable) == approx(ends + np.array((0, 0, 7)), abs=1e-5)


def test_a_stiff_mass_leaves_its_faces_squarely():
    edit(walls := squares((0, 0, 1), (5, 0, 1)))
    bpy.ops.catenary.add_between_faces(count=5, bending_length=0.5, length_factor=0.3)
    cable, walls.rotation_euler.z = bpy.context.object, np.pi / 2
    assert api.measure(cable).tangents()[..., 1] == approx(np.tile((1, -1), (5, 1)), abs=1e-5)
    assert cable.catenary.segments == 96


def test_one_group_of_faces_is_refused():
    edit(looks.box())
    with pytest.raises(RuntimeError, match="two groups"):
        bpy.ops.catenary.add_between_faces()
    assert (len(bpy.data.objects), bpy.context.mode) == (1, "EDIT_MESH")


def test_copy_settings():
    source = api.hang((0, 0, 0), (10, 0, 0), length=12, style="ROPE", hung_object=looks.box())
    whole, shape = (api.hang((0, 0, 0), (10, 0, 0), output=kind) for kind in ("MESH", "CURVE"))
    stage.select(whole, source)
    bpy.ops.catenary.copy_settings()
    stage.select(shape, source)
    bpy.ops.catenary.copy_settings(look=False)
    assert np.abs(looks.points(whole) - looks.points(source)).max() == 0
    assert whole.active_material == source.active_material
    assert (stage.sag(shape), shape.catenary.style) == (approx(2.92344, abs=1e-5), "TUBE")


def test_a_copied_shape_leaves_an_arch_standing_and_a_net_its_slack():
    arch = api.arch((0, 0, 0), (10, 0, 0), height=4)
    net = api.hang_net(stage.guide([(0, 0, 0), (5, 0, 0), (10, 0, 0)]), [0, 2], length_factor=0.2)
    stage.select(arch, net, cable := api.hang((0, 0, 0), (10, 0, 0), sag=2))
    bpy.ops.catenary.copy_settings(look=False)
    assert (stage.line(arch)[16, 2], stage.sag(net)) == approx((2, 2.92344), abs=1e-4)
    stage.select(cable, arch)
    for look, height in ((False, -2), (True, 2)):
        bpy.ops.catenary.copy_settings(look=look)
        assert stage.line(cable)[16, 2] == approx(height)


def test_from_anchors_to_cables_and_back():
    a, b, c = stage.empties((0, 0, 0), (5, 0, 0), (9, 0, 0))
    first, second = api.hang(a, b), api.hang(b, c, end_piece=looks.box())
    stage.select(b)
    bpy.ops.catenary.select_cables()
    assert set(bpy.context.selected_objects) == {first, second}
    stage.select(second)
    bpy.ops.catenary.select_anchors()
    assert set(bpy.context.selected_objects) == {b, c}
    stage.select(second.catenary.end_piece)
    with pytest.raises(RuntimeError, match="No visible cable"):
        bpy.ops.catenary.select_cables()


def test_the_panel_and_the_overlay_know_the_cables_without_a_search():
    a, b, c = stage.empties((0, 0, 0), (5, 0, 0), (9, 0, 0))
    first = api.hang(a, b, length=6)
    stage.select(b)

    def listed():
        bpy.context.view_layer.update()
        return set(watch.cables_on_active(b, 9)[0])

    assert listed() == {first}
    second = api.hang(b, c)
    assert (listed(), watch.flagged_cables(9)) == ({first, second}, [])
    b.location.x = 7
    listed()
    first.name = "Renamed"
    assert (listed(), watch.flagged_cables(9)) == ({first, second}, [first])
    second.catenary.anchors[0].object = a
    assert listed() == {first}
    bpy.data.objects.remove(first)
    assert (listed(), watch.flagged_cables(9)) == (set(), [])
