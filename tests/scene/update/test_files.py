"""Saving, appending, linking, overriding, and files from other versions."""

import shutil
from pathlib import Path

import bpy
import looks
import numpy as np
import pytest
import stage
from catenary import api
from catenary.scene.edit import presets
from catenary.scene.update import messages
from processes import run_python
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
outputs = pytest.mark.parametrize("output", ["MESH", "CURVE"])


def named(name):
    return bpy.data.objects[name, None]


@pytest.fixture
def library(scene, tmp_path):
    def save(output="MESH"):
        prop = stage.collection("Prop")
        a, b = stage.add("A", collection=prop), stage.add("B", None, (10, 0, 0), collection=prop)
        cable = api.hang(a, b, length=12, output=output)
        scene.collection.objects.unlink(cable)
        prop.objects.link(cable)
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"))
        bpy.ops.wm.read_homefile(use_empty=True)
        return str(tmp_path / "library.blend")

    return save


def link_prop(path):
    with bpy.data.libraries.load(path, link=True) as (_, wanted):
        wanted.collections = ["Prop"]
    return wanted.collections[0]


@outputs
def test_reopened_cable_is_live(tmp_path, output):
    api.hang(*stage.pair(), length=12, output=output)
    stage.reopen(tmp_path / "file.blend")
    assert stage.sag(named("Cable")) == approx(2.92344, abs=1e-5)
    named("B").location.x = 8
    assert stage.sag(named("Cable")) == approx(4.02107, abs=1e-5)


@outputs
def test_without_the_extension_a_file_shows_cables_as_saved_and_can_be_saved_again(
    tmp_path, output
):
    a, b = stage.pair()
    api.hang(a, b, length=12, radius=0.1, output=output)
    b.location.x = 8
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "file.blend"))
    code = """
    import bpy
    bpy.ops.wm.open_mainfile(filepath="file.blend", use_scripts=False)
    bpy.context.scene.frame_set(5)
    mesh = bpy.data.objects["Cable"].evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh()
    print("lowest %.3f" % min(v.co.z for v in mesh.vertices), len(mesh.polygons) > 300)
    bpy.data.objects["B"].location.x = 6
    bpy.ops.wm.save_mainfile()
    """
    assert "lowest -4.121 True" in run_python(code, tmp_path)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "file.blend"))
    assert stage.sag(named("Cable")) == approx(4.77833, abs=1e-5)


@pytest.mark.parametrize("what", ["Collection/Prop", "Object/Cable"])
def test_appended_cable_is_live(library, what):
    folder, name = what.split("/")
    bpy.ops.wm.append(directory=f"{library()}/{folder}/", filename=name)
    named("B").location.x = 8
    assert stage.sag(named("Cable")) == approx(4.02107, abs=1e-5)
    assert bpy.context.scene.render.use_lock_interface


def test_lock_interface_stays_off_in_a_file_saved_so(tmp_path):
    api.hang(*stage.pair())
    bpy.context.scene.render.use_lock_interface = False
    stage.reopen(tmp_path / "file.blend")
    named("B").location.x = 8
    stage.line(named("Cable"))
    assert not bpy.context.scene.render.use_lock_interface


@outputs
def test_linked_cable_is_never_written_to(library, output):
    prop = link_prop(library(output))
    bpy.context.scene.collection.children.link(prop)
    cable = prop.objects["Cable"]
    before, record = stage.line(cable), cable.data["_catenary_record"].to_dict()
    prop.objects["B"].location.x = 8
    cable.catenary.radius = 1
    bpy.context.scene.frame_set(3)
    assert np.array_equal(stage.line(cable), before)
    assert cable.data["_catenary_record"].to_dict() == record
    assert "Linked" in messages.warning(cable)
    stage.select(cable)
    assert not (bpy.ops.catenary.apply.poll() or bpy.ops.catenary.convert.poll())


def test_local_cable_on_linked_anchors(library):
    prop = link_prop(library())
    bpy.context.scene.collection.children.link(prop)
    cable = api.hang(prop.objects["A"], prop.objects["B"], length=30)
    assert stage.sag(cable) == approx(13.34155, abs=1e-4)


@outputs
@pytest.mark.parametrize("editable", [True, False])
def test_library_override_is_live_and_stays_so(library, tmp_path, output, editable):
    prop = link_prop(library(output))
    linked_data = prop.objects["Cable"].data
    record = linked_data["_catenary_record"].to_dict()
    prop.override_hierarchy_create(
        bpy.context.scene, bpy.context.view_layer, do_fully_editable=editable
    )
    named("B").override_library.is_system_override = False
    named("B").location.x = 8
    assert stage.sag(named("Cable")) == approx(4.02107, abs=1e-5)
    assert linked_data["_catenary_record"].to_dict() == record
    if editable:
        named("Cable").catenary.length_factor = 0.2
        named("Cable").catenary.radius = 0.25

    for _ in range(2):
        stage.reopen(tmp_path / "shot.blend")
        expected = 0.8 * 2.92344 if editable else 4.02107
        assert stage.sag(named("Cable")) == approx(expected, abs=1e-5)
        assert stage.surface(named("Cable"))[:, 1].max() == approx(0.25 if editable else 0.02, 0.01)
    named("B").location.x = 10
    assert stage.sag(named("Cable")) == approx(2.92344, abs=1e-5)
    assert len(bpy.data.meshes) + len(bpy.data.curves) <= 3


def test_cable_from_a_newer_format_is_left_untouched():
    a, b = stage.pair()
    cable = api.hang(a, b, length=12)
    before = stage.surface(cable)
    cable.catenary.format_version = 99
    b.location.x = 8
    cable.catenary.radius, cable.catenary.mode = 1, "SAG"
    assert np.array_equal(stage.surface(cable), before)
    assert (cable.catenary.format_version, cable.catenary.sag) == (99, 1)
    assert "newer version" in messages.warning(cable)
    for call in (api.measure, lambda cable: api.bake(cable, 1, 2)):
        with pytest.raises(api.CatenaryError, match="newer version"):
            call(cable)


def formats_from(first):
    """The quick run takes format 3, which has the most to be migrated."""
    return [pytest.param(n, marks=[pytest.mark.slow] * (n != 3)) for n in range(first, 10)]


@pytest.fixture(params=formats_from(1))
def released(request, scene):
    """Saved on Blender 4.2 by the scripts in tests/files. They must never be made again."""
    path = Path(__file__).parents[2] / f"files/format_{request.param}.blend"
    bpy.ops.wm.open_mainfile(filepath=str(path))


@pytest.mark.parametrize("released", formats_from(2), indirect=True)
def test_viewport_detail_of_a_released_file_opens_whole(released):
    assert len(stage.surface(named("Low"))) == 33 * 6
    named("Low").catenary.viewport_detail = "FULL"
    assert stage.surface(named("Low")) == approx(stage.surface(named("ROPE")), abs=1e-5)


@pytest.mark.parametrize("released", formats_from(2), indirect=True)
def test_a_stiff_cable_of_a_released_file_opens_whole(released):
    cable, before = named("Stiff"), stage.surface(named("Stiff"))
    first, eyelet, _ = cable.catenary.anchors
    assert (first.direction[:], eyelet.slides, len(before)) == ((0, 0, 1), True, 193 * 12)
    stage.select(cable)
    bpy.ops.catenary.rebuild()
    assert stage.surface(cable) == approx(before, abs=1e-3)


@pytest.mark.parametrize("released", formats_from(2), indirect=True)
@pytest.mark.parametrize("name", ["Draped", "Laid"])
def test_a_draped_cable_of_a_released_file_keeps_its_path(released, name, tmp_path):
    copy = shutil.copy(bpy.data.filepath, tmp_path)
    with bpy.data.libraries.load(copy, link=True) as (_, saved):
        saved.meshes = [named(name).data.name]
    cable = named(name)
    before = stage.to_world(cable, [vertex.co for vertex in saved.meshes[0].vertices])
    assert before[:, 2].max() > 0.5, "it lies on the cube"
    assert stage.line(cable) == approx(before, abs=1e-6)
    stage.select(cable)
    bpy.ops.catenary.rebuild()
    assert stage.line(cable) == approx(before, abs=1e-6)
    assert not messages.warning(cable)


@pytest.mark.parametrize("released", formats_from(2), indirect=True)
def test_an_older_rest_becomes_a_layout(released):
    cable, before = named("Draped"), stage.line(named("Draped"))
    for name, value in (("seed", 9), ("collide", "NONE"), ("radius", 0.03)):
        first = getattr(cable.catenary, name)
        setattr(cable.catenary, name, value)
        assert not np.array_equal(stage.line(cable), before)
        setattr(cable.catenary, name, first)
        assert stage.line(cable) == approx(before, abs=1e-6), name


@pytest.mark.parametrize("released", formats_from(6), indirect=True)
def test_a_shaped_cable_of_a_released_file_opens_whole(released):
    cable, before = named("Shaped"), stage.stored_line(named("Shaped"))
    api.rebuild(cable)
    assert np.array_equal(stage.line(cable), before)
    turns = np.unwrap(np.angle((before - (-1, -199.5, 0))[:, :2] @ (1, 1j)))
    assert np.ptp(turns) > 4 * np.pi
    assert (len(cable.catenary.pass_through), api.message(cable)) == (1, "")


@pytest.mark.parametrize("released", formats_from(8), indirect=True)
def test_the_close_ups_of_a_released_file_open_whole(released):
    bpy.context.scene.frame_set(3)
    for name in ("Twisted", "Twisted Baked"):
        across = np.diff(stage.surface(named(name))[-2:], axis=0)[0]
        assert abs(across) == approx(0.04 * np.array((np.sin(1.5), np.cos(1.5), 0)), abs=1e-3)
    assert named("Y Lead").catenary.anchors[0].branch == "TO_END"
    assert named("Coiled").catenary.coil_length == approx(
        api.measure(named("Coiled")).length[0], rel=0.01
    )


@pytest.mark.parametrize("released", formats_from(9), indirect=True)
def test_a_scaled_rig_of_a_released_file_can_be_applied(released):
    assert api.measure(named("On a Rig")).length[0] == approx(3)
    stage.select(named("Scaled Rig"))
    bpy.ops.object.transform_apply(location=False, rotation=False, scale=True)
    assert api.measure(named("On a Rig")).length[0] == approx(3)


@pytest.mark.parametrize("released", formats_from(3), indirect=True)
def test_dressed_cables_of_a_released_file_open_whole(released):
    for name in ("Bunting", "Tied Bundle", "Vine", "Power Cord", "Hose"):
        cable, before = named(name), looks.points(named(name))
        stage.select(cable)
        bpy.ops.catenary.rebuild()
        assert np.abs(looks.points(cable) - before).max() < 1e-3, name
        assert (presets.of_cable(cable), looks.warning(cable)) == (name, "")
    assert len(looks.only_instances(named("On Poles"))) == 2
    assert api.measure(named("Mapped")).chord == approx([30, 30], abs=1e-8)
    with stage.as_instances(named("Mapped")):
        assert stage.evaluated(named("Mapped")).data.materials[-1].name == "Second"
    named("Movable").location.z += 1
    assert stage.line(named("Movable"))[-1] == approx((2, 100, 1), abs=1e-4)


@pytest.mark.parametrize("released", formats_from(3), indirect=True)
def test_the_copies_in_a_released_file_keep_to_their_cables(released):
    bpy.context.scene.frame_set(3)
    assert stage.surface(named("Alone Standalone")) == approx(
        stage.surface(named("Alone")), abs=1e-3
    )
    before = stage.surface(named("Swung Baked"))
    assert api.message(named("Swung")) == ""
    baked = named("Swung Baked")
    assert api.bake(named("Swung"), 1, 5) == baked
    # Its anchor leaps to 24 m/s, so the whip depends on the steps. It is 1.4 m from its rest.
    assert stage.surface(baked) == approx(before, abs=0.15)
    bpy.data.objects.remove(named("Alone Standalone"))
    assert [api.unbake(named(name)).hide_render for name in ("Swung", "Mesh")] == [False, False]
    assert not named("Alone").hide_render


@pytest.mark.parametrize("released", [3], indirect=True)
def test_an_old_bake_is_neither_trusted_nor_deleted(released):
    bpy.context.scene.frame_end = 2
    found = api.check_for_farm()
    assert all("earlier release" in found[named(name)] for name in ("Swung", "Alone", "Mesh"))
    api.unbake(named("Swung"))
    assert named("Swung Baked").hide_render


@pytest.mark.parametrize("released", [4], indirect=True)
def test_every_blender_can_tell_the_users_changes_to_a_released_bake(released):
    bpy.context.scene.frame_end = 3
    assert api.check_for_farm().keys().isdisjoint(map(named, ("Swung", "Alone", "Mesh")))
    for name in ("Swung", "Mesh"):
        api.unbake(named(name))
    assert "Mesh Baked" not in bpy.data.objects and "Mine" in named("Swung Baked").modifiers


@pytest.mark.slow
def test_a_prop_that_was_duplicated_from_an_old_bake_is_left_alone(tmp_path):
    path = Path(__file__).parents[2] / "files/format_3.blend"
    code = f"""
    import bpy
    bpy.ops.wm.open_mainfile(filepath={str(path)!r})
    bpy.context.scene.collection.objects.link(prop := bpy.data.objects["Swung Baked"].copy())
    prop.name, prop.location.z = "Prop", 9
    bpy.data.objects.remove(bpy.data.objects["Swung Baked"])
    bpy.ops.wm.save_as_mainfile(filepath={str(tmp_path / "old.blend")!r})
    """
    run_python(code, tmp_path)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "old.blend"))
    assert not named("Swung").hide_render
    assert api.bake(named("Swung"), 1, 2) != named("Prop")


@pytest.mark.parametrize("released", range(1, 5), indirect=True)
def test_a_released_file_opens_whole(released):
    for frame, expected in ((1, 2.92344), (3, 4.02107)):
        bpy.context.scene.frame_set(frame)
        for name in ("Mesh", "Curve", "Bone", "Vertex"):
            assert stage.sag(named(name)) == approx(expected, abs=2e-5), name
            assert stage.surface(named(name))[:, 2].min() == approx(-expected - 0.1, abs=1e-3)
            assert not messages.warning(named(name))
    assert stage.sag(named("Keyed")) == approx(2.92344, abs=1e-5)
    assert stage.sag(named("Paused")) == approx(2.92344, abs=1e-5)
    assert stage.surface(named("Mesh Baked")) == approx(stage.surface(named("Mesh")), abs=1e-4)
    mesh = stage.evaluated(named("Mesh")).to_mesh()
    assert (len(mesh.polygons), mesh.uv_layers.keys()) == (32 * 12 + 2, ["UVMap"])
    assert [material.name for material in mesh.materials if material] == ["Cable"]
    named("Mesh").catenary.radius = 0.5
    assert stage.surface(named("Mesh"))[:, 1].max() == approx(0.5, abs=1e-3)


def test_styles_of_a_released_file_open_whole(released):
    assert len(looks.only_instances(named("Festoon"))) == 23
    assert len(looks.only_instances(named("CHAIN"))) == np.ceil(2.1 / 0.16)
    for style in ("RIBBON", "ROPE", "CHAIN", "COIL", "CUSTOM"):
        cable, before = named(style), looks.points(named(style))
        assert np.ptp(before[:, 1]) > 0.03
        cable.catenary.roll = 0
        assert (cable.catenary.style, messages.warning(cable)) == (style, "")
        assert looks.points(cable) == approx(before, abs=1e-5)


def test_arches_weights_and_nets_of_a_released_file_open_whole(released):
    for name in ("Arch", "Loaded", "Rider", "Net", "Bridge", "Web"):
        cable, before = named(name), looks.points(named(name))
        stage.select(cable)
        bpy.ops.catenary.rebuild()
        assert (np.abs(looks.points(cable) - before).max() < 1e-4, looks.warning(cable)) == (
            True,
            "",
        )
    assert len(stage.surface(named("Arch"))) == 7 * 8
    assert looks.only_instances(named("Loaded"))[0, :3, 3] == approx((4, 0, -3), abs=1e-4)
    assert stage.line(named("Rider"))[0] == approx((4, 0, -3), abs=1e-4)
    assert stage.sag(named("Net")) == approx(2.92344, abs=1e-5)
    assert stage.sag(named("Bridge")) == approx(11)


def test_lines_of_a_released_file_open_whole(released):
    for name, spans in (("Loop", 3), ("Poles", 6), ("Guided", 12), ("Arrays", 2), ("Bundle", 3)):
        cable = named(name)
        before = stage.line(cable)
        cable.catenary.segments = 4
        cable.catenary.segments = 32
        assert stage.line(cable) == approx(before, abs=1e-5), name
        assert (len(stage.ends(cable)), messages.warning(cable)) == (spans, "")
    assert api.measure(named("Loop")).sag == approx((1, 2, 1))
    assert api.measure(named("Arrays")).sag == approx((1, 3))
    assert len(stage.instances(named("Guided"))[3]) == 5
    scales = [item.value for item in named("Bundle").data.attributes["catenary_radius_scale"].data]
    tubes = stage.surface(named("Bundle")).reshape(3, -1, 3)
    assert np.ptp(tubes[..., 1], axis=1) == approx(0.2 * np.array(scales[::33]), abs=1e-4)


@pytest.mark.parametrize("source", ["poles", "guide"])
def test_an_overridden_line_can_be_wired_anew(scene, tmp_path, source):
    poles = [stage.pole(place) for place in ((0, 0, 0), (30, 0, 0), (30, 30, 0))]
    if source == "poles":
        api.hang(*poles)
    else:
        api.hang_along(stage.guide([pole.location for pole in poles]), poles[0])
    prop = stage.collection("Prop")
    for thing in bpy.data.objects:
        prop.objects.link(thing)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    link_prop(str(tmp_path / "library.blend")).override_hierarchy_create(
        bpy.context.scene, bpy.context.view_layer, do_fully_editable=True
    )

    def assert_spans(count):
        for _ in range(2):
            spans = stage.ends(named("Cable")).round(3)
            assert len(spans) == len(np.unique(spans, axis=0)) == count
            stage.reopen(tmp_path / "shot.blend")

    stage.select(named("Cable"))
    bpy.ops.catenary.find_docks()
    assert_spans(6)
    if source == "poles":
        for route, count in (("LOOP", 9), ("PATH", 6)):
            named("Cable").catenary.route = route
            assert_spans(count)
    else:
        assert len(stage.instances(named("Cable"))[3]) == 3
        named("Cable").catenary.pole = stage.pole(docks={"Only": (0, 0, 5)})
        assert_spans(2)


@pytest.mark.parametrize("released", formats_from(7), indirect=True)
def test_a_released_cable_that_is_let_go_plays_as_it_was_baked(released):
    baked = stage.baked_lines(named("Parting Baked"))
    assert baked[-1, -1, 2] < -0.2
    assert stage.played(named("Parting"), 8) == approx(baked, abs=0.01)
    assert api.message(named("Parting")) == ""
