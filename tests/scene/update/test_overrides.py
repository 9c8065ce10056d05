"""Library overrides, through a reopening."""

import bpy
import looks
import numpy as np
import pytest
import stage
import twins
from catenary import api
from processes import run_python
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")


def cable():
    return bpy.data.objects["Cable", None]


class Shot:
    """A library with one cable in a collection, and a file that overrides it inside "Set"."""

    def __init__(self, folder, make=None, editable=True, **settings):
        self.library, self.path = str(folder / "library.blend"), str(folder / "shot.blend")
        bpy.ops.wm.read_homefile(use_empty=True)
        points = (0, 0, 3), (4, 0, 3), (5, 4, 5)
        make() if make else api.hang(*stage.empties(*points), **settings)
        looks.box(location=(0, 0, -1)), looks.outline()
        prop = stage.collection("Prop")
        for obj in bpy.data.objects:
            prop.objects.link(obj)
        bpy.ops.wm.save_as_mainfile(filepath=self.library)
        bpy.ops.wm.read_homefile(use_empty=True)
        with bpy.data.libraries.load(self.library, link=True) as (_, wanted):
            wanted.collections = ["Prop"]
        scene = bpy.context.scene
        root = wanted.collections[0].override_hierarchy_create(
            scene, bpy.context.view_layer, do_fully_editable=editable
        )
        stage.collection("Set").children.link(root)
        scene.collection.children.unlink(root)
        bpy.context.view_layer.update()

    def reopen(self):
        stage.reopen(self.path)

    def in_library(self, change):
        bpy.ops.wm.save_as_mainfile(filepath=self.path)
        bpy.ops.wm.open_mainfile(filepath=self.library)
        change(cable())
        bpy.ops.wm.save_mainfile()
        bpy.ops.wm.open_mainfile(filepath=self.path)


def test_sway_turned_off_stays_off_and_can_come_back(tmp_path):
    shot = Shot(tmp_path, lambda: api.hang(*stage.pair(), sway=0.5))
    for sway in (0, 0.5, 0):
        cable().catenary.sway = sway
        shot.reopen()
        points = looks.points(cable())
        assert (len(points), np.ptp(points[:, 1]) > 0.05) == (396, bool(sway))
        assert api.message(cable()) == ""
    assert api.bake(cable(), 1, 2).modifiers.keys() == ["Catenary"]


def test_another_look_shows_without_the_extension(tmp_path):
    shot = Shot(tmp_path, sway=0.5)
    for name, value in {"style": "ROPE", "radius": 0.1, "hung": "BULB", "sway": 0}.items():
        setattr(cable().catenary, name, value)
    expected = looks.points(cable())
    shot.reopen()
    code = f"""
    import sys
    sys.path += {sys_path()!r}
    import bpy, looks
    bpy.ops.wm.open_mainfile(filepath="shot.blend")
    points = looks.points(bpy.data.objects["Cable", None])
    print(len(points), "%.3f" % points[:, 2].min())
    """
    assert f"{len(expected)} {expected[:, 2].min():.3f}" in run_python(code, tmp_path)


def sys_path():
    return [looks.__file__.removesuffix("looks.py")]


def shown_materials():
    return [each.name for each in stage.evaluated(cable()).data.materials if each]


def test_the_librarys_material_arrives_unless_one_was_picked(tmp_path):
    def paint(name):
        return lambda obj: setattr(obj, "active_material", bpy.data.materials.new(name))

    shot = Shot(tmp_path)
    for name in ("Red", "Blue"):
        shot.in_library(paint(name))
        assert shown_materials() == [name]
    paint("Mine")(cable())
    shot.in_library(paint("Green"))
    assert shown_materials() == ["Mine"]


@pytest.mark.parametrize("excluded", ["Set", "Prop"])
@pytest.mark.parametrize("make", [lambda c: api.bake(c, 1, 2), api.game_mesh, api.to_cloth])
def test_what_is_made_from_it_is_in_the_same_view_layers(tmp_path, excluded, make):
    shot = Shot(tmp_path)
    layer = bpy.context.scene.view_layers.new("Without").layer_collection.children["Set"]
    (layer if excluded == "Set" else layer.children["Prop"]).exclude = True
    name = make(cable()).name
    shot.reopen()
    assert [name in layer.objects for layer in bpy.context.scene.view_layers] == [True, False]
    assert name in bpy.data.collections["Set"].all_objects


def test_a_baked_system_override_stays_hidden_from_renders(tmp_path):
    shot = Shot(tmp_path, editable=False)
    api.bake(cable(), 1, 2)
    shot.reopen()
    assert cable().hide_render


def test_what_would_be_lost_on_reopening_is_refused(tmp_path):
    def make():
        made = api.hang_spans([(0, 0, 0), (0, 1, 0)], (9, 0, 0), sag=[1, 2])
        api.add_weight(made)

    Shot(tmp_path, make)
    stage.select(cable())
    for command in (
        lambda: bpy.ops.catenary.remove_weight(index=0),
        bpy.ops.catenary.remove_override,
        lambda: bpy.ops.catenary.drag_handle(kind="START", offset=(0, 0, 1)),
    ):
        with pytest.raises(RuntimeError, match="in its own file"):
            command()


@pytest.mark.slow
@pytest.mark.parametrize("where", ["override", "library"])
@pytest.mark.parametrize("part", range(6))
def test_every_setting_lasts_through_a_reopening(tmp_path, where, part):
    """Each is changed in turn on a cable in which as many as possible have an effect."""
    style = ["TUBE", "ROPE", "CHAIN", "COIL", "ARCH", "RIBBON"][part]
    look = {"hung": "BULB", "sway": 0.3, "strands": 2, "radius": 0.1, "segments": 6, "sides": 4}
    shot = Shot(tmp_path, style=style, physics=True, radials=3, web_turns=2, **look)

    def change(obj, name):
        setattr(obj.catenary, name, twins.another_value(obj.catenary, name))
        return twins.plain_settings(obj), twins.shown(obj)

    for name in twins.settings_of(cable())[part::6]:
        if where == "override":
            settings, shown = change(cable(), name)
            shot.reopen()
        else:
            found = []
            shot.in_library(lambda obj: found.extend(change(obj, name)))  # noqa: B023
            settings, shown = found
        assert twins.plain_settings(cable()) == settings, name
        assert twins.is_alike(twins.shown(cable()), shown) or "Pick" in api.message(cable()), name


def test_it_shows_the_librarys_mesh_once_that_was_applied(tmp_path):
    def change(original):
        stage.select(original)
        bpy.ops.catenary.apply()

    shot = Shot(tmp_path)
    cable().catenary.length_factor = 0.3
    shot.in_library(change)
    assert len(cable().data.polygons) == 2 * (32 * 12 + 2)


def test_another_style_keeps_its_own_material(tmp_path):
    shot = Shot(tmp_path)
    cable().catenary.style = "CHAIN"
    for _ in range(2):
        shot.reopen()
        assert "Steel" in cable().material_slots[0].material.name


def test_a_rope_gets_enough_points_for_the_librarys_new_lay(tmp_path):
    shot = Shot(tmp_path, style="ROPE", lay_length=1)
    before = len(looks.points(cable()))
    shot.in_library(lambda obj: setattr(obj.catenary, "lay_length", 0.25))
    assert len(looks.points(cable())) == approx(4 * before, rel=0.03)  # The caps stay as they are.


def test_a_long_name_still_has_one_bake(tmp_path):
    shot = Shot(tmp_path, name=(name := "ü" * 30))
    for _ in range(2):
        api.bake(bpy.data.objects[name, None], 1, 2)
        shot.reopen()
    bakes = [obj for obj in bpy.context.scene.objects if getattr(obj.data, "shape_keys", None)]
    assert [each.hide_render for each in (*bakes, bpy.data.objects[name, None])] == [False, True]
    assert api.unbake(bakes[0]).hide_render is False


def test_it_can_be_baked_again_if_its_bake_is_the_librarys(tmp_path):
    shot = Shot(tmp_path, lambda: api.bake(api.hang(*stage.pair()), 1, 2))
    baked = api.bake(cable(), 1, 3).name
    shot.reopen()
    shown = [o for o in bpy.context.scene.objects if o.modifiers and not o.hide_render]
    assert [each.name for each in shown] == [baked]


@pytest.mark.parametrize(
    ("removed", "picked", "expected"),
    [(2, None, "AB"), (0, None, "BC"), (1, 2, "AM"), (1, 1, "ACM")],
)
def test_a_slot_that_the_library_removes_goes(tmp_path, removed, picked, expected):
    def make():
        (slots := api.hang(*stage.pair()).data.materials).clear()
        for name in "ABC":
            slots.append(bpy.data.materials.new(name))

    shot = Shot(tmp_path, make)
    if picked:
        cable().data.materials[picked] = bpy.data.materials.new("M")
    shot.in_library(lambda obj: obj.data.materials.pop(index=removed))
    assert "".join(slot.material.name for slot in cable().material_slots) == expected
    assert shown_materials() == [expected[0]]


@pytest.mark.parametrize(("old", "new"), [("MESH", "CURVE"), ("CURVE", "MESH")])
@pytest.mark.parametrize("name", ["Cable", "x" * 63])
def test_it_opens_with_its_changes_after_the_librarys_cable_was_converted(tmp_path, old, new, name):
    shot = Shot(tmp_path, lambda: api.hang(*stage.pair(), output=old, name=name))
    (own,) = api.cables()
    own.catenary.length, own.pass_index = 12, 4
    own.catenary.anchors[1].object = stage.add("Mine", location=(8, 0, 0))
    bpy.ops.wm.save_as_mainfile(filepath=shot.path)
    bpy.ops.wm.open_mainfile(filepath=shot.library)
    api.convert(api.cables()[0], new)
    bpy.ops.wm.save_mainfile()
    run_python("import bpy; bpy.ops.wm.open_mainfile(filepath='shot.blend')", tmp_path)
    bpy.ops.wm.open_mainfile(filepath=shot.path)
    for _ in range(2):
        (own,) = api.cables()
        assert (own.type, own.pass_index, stage.sag(own)) == (new, 4, approx(4.02107, abs=1e-5))
        shot.reopen()
