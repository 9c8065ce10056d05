"""What a script that generates a scene needs, with no operator."""

import inspect
import tomllib
import typing

import bpy
import catenary
import looks
import numpy as np
import pytest
import stage
import twins
from catenary import api, keywords, solver
from catenary.scene.update import registry
from catenary.settings import Choice, Use
from extension import ROOT
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
ROUTE = (0, 0, 3), (10, 0, 3), (20, 0, 3)


def test_list_convert_rebuild_apply_and_remove():
    stage.select(mine := stage.add("Mine"))
    before, box = stage.census(), stage.collection("Box")
    first, second = api.hang(*ROUTE, name="B"), api.hang(*ROUTE, name="A", collection=box)
    assert (api.cables(), api.cables(box)) == ([second, first], [second])
    assert [api.is_cable(each) for each in (first, mine, None)] == [True, False, False]
    assert api.convert(first, "CURVE").type == "CURVE"
    first.data.splines.clear()
    api.rebuild(first)
    stage.assert_hangs(api.centre_line(first)[1], *ROUTE[1:], factor=0.05)
    assert (api.apply(second).modifiers[:], api.cables()) == ([], [first])
    api.remove(first)
    assert (stage.census()["curves"], stage.census()["objects"]) == (
        before["curves"],
        ["A", "Mine"],
    )
    assert all(bpy.context.view_layer.objects) and bpy.context.selected_objects == [mine]
    for call in (api.remove, api.rebuild, api.apply, api.update, api.centre_line):
        with pytest.raises(api.CatenaryError, match="not a cable"):
            call(mine)


@pytest.mark.parametrize("maker", ["hang", "hang_spans", "hang_along", "hang_net", "lay", "arch"])
def test_makers_take_a_collection_and_a_material(maker):
    guide = stage.guide(ROUTE)
    given = {
        "hang_spans": ROUTE[:2],
        "hang_along": (guide, "WOODEN"),
        "hang_net": (guide, [0, 2]),
        "lay": (ROUTE,),
    }
    box, paint = stage.collection("Box"), bpy.data.materials.new("Paint")
    cable = getattr(api, maker)(*given.get(maker, ROUTE), collection=box, material=paint)
    assert (cable.users_collection, cable.data.materials[:]) == ((box,), [paint])
    assert bpy.context.scene.collection.objects[:] == [guide]


def test_update_is_as_good_as_a_new_cable():
    given = {"sag": [1, 2], "style": "ROPE", "hung": "PENNANT", "color": (1, 0, 0), "strands": 2}
    api.update(cable := api.hang(*ROUTE, end_piece=looks.box()), **given, end_piece=None)
    assert twins.is_alike(looks.points(cable), looks.points(api.hang(*ROUTE, **given)))
    api.update(cable, strands=1, sag=3)
    api.update(cable, mode="LENGTH")
    assert (api.measure(cable).sag, cable.catenary.mode) == (approx([3, 3]), "LENGTH")


@pytest.mark.parametrize(
    "given",
    [
        {"sag": [1, 2, 3]},
        {"radius": -1},
        {"strands": 1000, "segments": 100_000},
        {"material": 3},
        {"sags": 1},
        {"collection": None},
    ],
)
def test_a_refused_update_changes_nothing(given):
    cable = api.hang(*ROUTE)
    before = twins.plain_settings(cable)
    with pytest.raises((api.CatenaryError, TypeError)):
        api.update(cable, sides=5, **given)
    assert (twins.plain_settings(cable), api.message(cable)) == (before, "")


@pytest.mark.parametrize("given", [{"sway": 0.5}, {"kinks": 0.5}, {}])
def test_the_centre_line_is_as_drawn(scene, given):
    cable = api.hang(*ROUTE, style="LINE", **given)
    cable.rotation_euler.z, before = 1, stage.census()
    scene.frame_set(12)
    assert api.centre_line(cable).reshape(-1, 3) == approx(stage.surface(cable), abs=1e-5)
    assert stage.census() == before


def test_measure_says_what_each_entry_is():
    found = api.measure(api.hang(*ROUTE, route="STAR", strands=2))
    assert (found.span.tolist(), found.strand.tolist()) == ([0, 0, 1, 1], [0, 1, 0, 1])
    assert found.anchors.tolist() == [[0, 1], [0, 1], [0, 2], [0, 2]]
    last = api.measure(api.hang(*map(stage.pole, ROUTE)))[-1]
    assert (last.span, last.anchors.tolist(), last.docks.tolist()) == (
        5,
        [1, 2],
        ["Top.001", "Top.002"],
    )
    assert last.at(1) == approx((20, 0, 12))


@pytest.mark.parametrize(
    "given", [{}, {"physics": True}, {"bending_length": 0.1}, {"collide": "SCENE"}]
)
def test_results_have_a_length_entries_and_a_repr(given):
    found = api.measure(api.hang(*ROUTE, length=[12, 11], **given))
    assert len(found) == 2 and [each.length for each in found] == approx([12, 11], abs=1e-3)
    assert found[1].sample(5) == approx(found.sample(5)[1])
    assert found[found.length > 11.5].tension_at() == approx(found.tension_at()[:1])
    assert "2 spans, total length 23" in repr(found) and "length 11" in repr(found[1:][0])
    with pytest.raises(IndexError):
        found[2]


def test_the_solvers_results():
    one = solver.solve((0, 0, 0), (10, 0, 0), length=12)
    assert one and repr(one) == "<Spans: length 12, sag 2.92344, OK>"
    assert "1 TOO_SHORT" in repr(solver.solve((0, 0, 0), (10, 0, 0), length=[9, 12], strict=False))
    net = solver.solve_net(ROUTE, [(0, 1), (1, 2)], [True, False, True], rest_length=11, weight=1)
    assert (len(net), net[1].length) == (2, approx(11)) and "3 knots, 2 edges" in repr(net)
    with pytest.raises(api.CatenaryError, match="2 entries for 3"):
        solver.solve_net(ROUTE, [(0, 1)], [True, False], rest_length=11, weight=1)


@pytest.mark.parametrize("style", ["TUBE", "ROPE"])
def test_a_game_mesh_keeps_what_is_the_users(style):
    cable = api.hang(*ROUTE, style=style)
    cable["asset"], cable.data["source"], cable.pass_index = 7, "survey", 3
    cable.data.attributes.new("circuit", "INT", "POINT").data.foreach_set(
        "value", [4] * 33 + [9] * 33
    )
    cable.vertex_groups.new(name="Far").add(range(33, 66), 0.5, "REPLACE")
    game = api.game_mesh(cable)
    assert (game["asset"], game.data["source"], game.pass_index) == (7, "survey", 3)
    assert not api.is_cable(game) and all(bpy.context.view_layer.objects)
    x = looks.values(game.data.vertices, "co", 3)[:, 0]
    circuits = np.array([each.value for each in game.data.attributes["circuit"].data])
    assert (set(circuits[x < 9.9]), set(circuits[x > 10.1])) == ({4}, {9})
    assert game.vertex_groups["Far"].weight(int(x.argmax())) == 0.5


def test_help_and_completion_show_every_setting():
    """After a change to the settings, run tools/write_keywords.py."""
    declared, typed = registry.settings(Use.KEYWORD), typing.get_type_hints(keywords.Declared)
    declared = {each.keyword: each for each in declared.values()}
    assert set(typed) == set(declared) - {"settle"}
    for name, setting in declared.items():
        assert f"\n  {name}" in inspect.getdoc(api.hang)
        if isinstance(setting, Choice):
            assert typing.get_args(typed[name]) == tuple(setting.choices)


def test_the_version_is_the_manifests():
    version = tomllib.loads((ROOT / "blender_manifest.toml").read_text())["version"]
    assert catenary.__version__ == api.__version__ == version


def test_a_disabled_cable_is_read_and_applied_as_it_is_now(scene):
    a, b = stage.pair()
    cable = api.hang(a, b, style="LINE")
    cable.hide_viewport = True
    bpy.context.view_layer.update()
    b.location.x = 4
    assert api.centre_line(cable)[0, -1] == approx((4, 0, 0))
    b.location.x = 5
    assert stage.stored_line(api.apply(cable))[-1] == approx((5, 0, 0))


@pytest.mark.parametrize(
    "bad",
    [
        lambda: {"gravity": (0, 0, 0)},
        lambda: {"profile": looks.box()},
        lambda: {"link": stage.add("Nothing")},
        lambda: {"clearance_terrain": stage.add("Nothing")},
        lambda: {"slack_attribute": "none such"},
    ],
)
def test_update_refuses_what_a_maker_would(scene, bad):
    cable = api.hang_along(stage.guide([(0, 0, 5), (4, 0, 5)]))
    with pytest.raises(api.CatenaryError):
        api.update(cable, radius=0.3, **bad())
    assert (cable.catenary.radius, api.message(cable)) == (approx(0.02), "")


def test_update_takes_a_guide_a_pole_and_a_terrain(scene):
    cable = api.hang_along(stage.guide([(0, 0, 5), (4, 0, 5)]), stage.pole())
    ground = stage.mesh("Ground", [(-9, -9, 1), (30, -9, 1), (0, 30, 1)], faces=[(0, 1, 2)])
    pole, guide = stage.pole(docks={"Only": (0, 0, 3)}), stage.guide([(0, 0, 0), (7, 0, 0)])
    api.update(cable, guide=guide, pole=pole, terrain=ground)
    assert stage.ends(cable) == approx(np.array([[(0, 0, 4), (7, 0, 4)]]), abs=1e-4)


def test_a_deleted_cable_is_no_cable(scene):
    api.remove(cable := api.hang(*stage.pair()))
    assert not api.is_cable(cable)
    with pytest.raises(api.CatenaryError, match="a deleted object"):
        api.measure(cable)
