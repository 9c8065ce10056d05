"""What the sidebar shows for which cable, and its words."""

import re
from collections import Counter

import bpy
import looks
import pytest
import rooms
import sidebar
import stage
from catenary import api
from catenary.scene.update import registry
from catenary.settings import Entries, Number, Use, Whole
from catenary.styles import STYLES
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
ROUTE = (0, 0, 3), (4, 0, 3), (5, 4, 5)


def shown_settings():
    found = [each for each in registry.settings().values() if Use.HIDDEN not in each.use]
    inner = [each for s in found if isinstance(s, Entries) for each in s.kind.declared().values()]
    return [each for each in dict.fromkeys(found + inner) if Use.HIDDEN not in each.use]


def all_labels(cable):
    return {label for layout in sidebar.drawn(cable).values() for label in layout.labels}


def test_with_nothing_selected_it_leads_with_hang_cable():
    assert sidebar.labels(None)[0] == "Hang Cable"


def test_the_first_screen_and_seven_panels():
    cable = api.hang(*stage.pair())
    assert sidebar.labels(cable) == [
        *("Hang Cable", "Preset", "No Preset", "Save Preset"),
        *("Color", "Radius", "Slack", "Stiffness", "Collide"),
    ]
    panels = ["Style", "Hung Objects", "Shape", "Motion", "Anchors", "Engineering", "Output"]
    assert list(sidebar.drawn(cable))[1:] == panels


def test_what_does_not_apply_is_not_shown():
    idle = {"Spread", "Ties", "Spacing", "Wind", "Ice", "Sway Speed", "Curl", "Clips", "Seed"}
    assert not all_labels(api.hang(*ROUTE[:2])) & idle
    assert not all_labels(api.arch(*ROUTE[:2])) & {"Stiffness", "Collide", "Physics", "Kinks"}
    assert "Friction" not in all_labels(api.hang(*ROUTE, bending_length=1))
    assert not all_labels(api.hang(*ROUTE, output="CURVE")) & {"Color", "Hang", "Kinks"}
    assert "Spread" not in all_labels(api.hang(*ROUTE, strands=3, bundle="PACKED"))
    assert "Stiffness" in all_labels(api.arch(*ROUTE[:2], bending_length=1)), "to turn off"


def test_a_bare_line_shows_its_radius_only_where_that_counts():
    assert "Radius" not in all_labels(api.hang(*ROUTE, style="LINE"))
    assert "Radius" in all_labels(api.hang(*ROUTE, style="LINE", hung="BULB"))


@pytest.mark.parametrize(
    "given",
    [
        {},
        {"tension": 20, "physics": True, "bending_length": 0.1},
        {"strands": 3, "kinks": 0.1, "hung": "BULB", "floor_height": 0},
        {"hung": "BULB", "palette_use": "HUNG", "palette_order": "RANDOM", "kinks": 0.1},
        {"strands": 3, "palette_use": "STRANDS", "hung": "BULB"},
        {"inertia": True, "gusts": 3, "wind_pressure": 9},
        {"structure": "WEB", "kinks": 0.1},
    ],
)
def test_no_setting_is_shown_twice(given):
    panels = sidebar.drawn(api.hang(*ROUTE, **given)).values()
    shown = Counter(each.identifier for panel in panels for each in panel.properties)
    assert [name for name, count in shown.items() if count > 1] == []


def test_every_setting_can_be_reached():
    rich = {"strands": 3, "kinks": 0.1, "sway": 0.1, "free_end": True, "wind_pressure": 9}
    rich |= {
        "material": "HAWK",
        "clearance_terrain": stage.mesh("Ground", ROUTE, faces=[(0, 1, 2)]),
    }
    cables = [
        api.hang(*ROUTE, **rich, hung="BULB", floor_height=0, palette_use="HUNG", palette_size=8),
        api.hang(*ROUTE, last_end_kind="PLUG"),
        api.hang(*ROUTE, hung="LEAF", end_kind="PLUG", clips=True, strands=3, ties=True, length=7),
        api.hang(*ROUTE, hung="OBJECT", color=(1, 0, 0), sag=1, inertia=True),
        api.hang(*ROUTE, hung="COLLECTION", tension=9, floor_object=rich["clearance_terrain"]),
        api.hang(*ROUTE, lowest=0, collide_collection=stage.collection("Obstacles")),
        api.arch(*ROUTE, stones=9, weighted=True),
        api.lay(ROUTE, settle=False),
        api.hang_along(stage.guide(ROUTE), "WOODEN"),
        api.hang_along(looks.outline(), stage.collection("Poles"), max_span=9),
        api.hang_net(stage.mesh("Sail", ROUTE, faces=[(0, 1, 2)]), [0, 1]),
        *(api.hang(*ROUTE, style=style) for style in STYLES),
        *(api.hang(*ROUTE, structure=kind) for kind in ("WEB", "BRIDGE", "OVERHEAD")),
    ]
    reached = set().union(*map(all_labels, cables))
    reached |= {
        p.name for c in cables for each in sidebar.drawn(c).values() for p in each.properties
    }
    given = registry.settings(Use.KEYWORD).values()
    assert {each.name for each in given if each.options["name"] not in reached} == {
        "pass_through",  # It is the unticked names under Rests On.
        "use_normals",  # It shows for an anchor on a surface.
    }


def test_no_label_has_two_meanings():
    labels = Counter(each.options["name"] for each in shown_settings())
    assert [label for label, count in labels.items() if count > 1] == []


def test_every_number_has_a_unit_or_is_a_pure_one():
    numbers = (each for each in shown_settings() if isinstance(each, Number))
    bare = {s.name for s in numbers if not (s.suffix or s.options.keys() & {"unit", "subtype"})}
    assert bare == {"length_factor", "hung_scale", "end_scale", "foot_ratio", "friction"}
    assert {"Pa", "N", "N/m", "°C"} <= all_labels(api.hang(*ROUTE, material="HAWK"))


def test_no_zero_stands_for_automatic():
    says_so = re.compile(r"\b0 (suits|takes|goes|adds|makes (it|an)|counts)")
    numbers = (each for each in shown_settings() if isinstance(each, Number | Whole))
    bare = {s.name for s in numbers if says_so.search(s.options["description"]) and not s.zero}
    assert bare == {"coil_turns"}  # It is filled in at once.


def test_automatic_gives_way_to_the_value_in_effect():
    stage.select(cable := api.hang(*ROUTE, style="ROPE", radius=0.1, physics=True))
    assert "Automatic" in sidebar.labels(cable, "Style")
    before = stage.surface(cable)
    for name, value in (("lay_length", 0.7), ("diameter", 0.2), ("max_span", 30), ("stones", 15)):
        bpy.ops.catenary.set_automatic(setting=name)
        assert getattr(cable.catenary, name) == approx(value)
    assert stage.surface(cable) == approx(before, abs=1e-4)
    bpy.ops.catenary.set_automatic(setting="lay_length")
    assert cable.catenary.lay_length == 0


def test_no_keyword_is_the_label_of_another_setting():
    labels = {each.options["name"].lower().replace(" ", "_"): each for each in shown_settings()}
    keywords = registry.settings(Use.KEYWORD).values()
    assert [each.keyword for each in keywords if labels.get(each.keyword, each) is not each] == []


def buttons(cable):
    return dict(sidebar.drawn(cable)["Catenary"].buttons)


def click_remedy(cable):
    button = buttons(cable)["wm.context_set_float"]
    bpy.ops.wm.context_set_float(data_path=button.data_path, value=button.value)


def test_too_short_gives_the_length_that_reaches_and_one_click_sets_it():
    cable = api.hang((0, 0, 0), (3, 4, 0), length=4)
    assert api.message(cable).endswith("drawn straight. Set Length to 5.05 m")
    click_remedy(cable)
    assert (api.message(cable), cable.catenary.length) == ("", approx(5.05))
    assert "wm.context_set_float" not in buttons(cable)


@pytest.mark.parametrize(
    "given",
    [
        {"length": 1, "strands": 4},
        {"length": 1, "bending_length": 0.5},
        {"length": 1, "physics": True},
        {"length": 1, "output": "CURVE"},
        {"lowest": 4},
        {"tension": 0.01},
        {"lowest": 9, "gravity": (0, 1, -1)},
    ],
)
def test_one_click_mends_every_span(given):
    cable = api.hang(*ROUTE, **given)
    assert "drawn straight" in api.message(cable)
    click_remedy(cable)
    assert api.message(cable) == ""


def test_one_click_mends_a_cord_between_sockets():
    ends = (api.Anchor((x, 0, 1), direction=(0, 1, 0)) for x in (0, 1))
    click_remedy(cable := api.hang(*ends, length=0.9, end_kind="PLUG", radius=0.01))
    assert api.message(cable) == ""


def test_the_click_mends_an_override_and_leaves_the_cable_alone():
    cable = api.hang(*ROUTE, length=20)
    override = cable.catenary.overrides.add()
    override.span, override.length = 0, 1
    click_remedy(cable)
    assert (api.message(cable), cable.catenary.length, override.length) == ("", 20, approx(4.04))


def test_one_click_lengthens_a_draped_cable_to_its_route():
    rooms.crate((2, 0, 0.5), (1, 9, 1))
    cable = api.hang((0, 0, 0.5), (4, 0, 0.5), length=5, collide="SCENE")
    cable.catenary.length = 4.05
    assert "too short for its route" in api.message(cable)
    click_remedy(cable)
    assert api.message(cable) == ""
    assert cable.catenary.length < 4.6


def test_one_click_is_enough_over_a_tall_box():
    rooms.floor(), rooms.crate((2, 0, 1), (1, 8, 2))
    cable = api.hang((0, 0, 1), (4, 0, 1), length=6, collide="SCENE")
    cable.catenary.length = 3
    assert re.search(r"too short .* [\d.]+ c?m\b", api.message(cable))
    click_remedy(cable)
    assert api.message(cable) == ""


def test_a_keyed_length_gets_the_number_but_no_click():
    cable = api.hang((0, 0, 0), (3, 4, 0), length=4)
    cable.keyframe_insert("catenary.length", frame=1)
    assert api.message(cable).endswith("Make it longer than 5 m")
    assert "wm.context_set_float" not in buttons(cable)


def test_a_bridge_that_is_too_short_gets_the_number():
    cable = api.hang((0, 0, 3), (4, 0, 3), length=3, structure="BRIDGE")
    assert api.message(cable).endswith("Make it longer than 4 m")


def test_switches_show_where_they_act():
    assert not all_labels(api.arch(*ROUTE[:2])) & {"Holds", "Socket"}
    assert "Holds" not in all_labels(api.hang(*ROUTE, structure="BRIDGE"))
    assert "Own Weight" in all_labels(api.hang(*ROUTE, gusts=8))


def test_a_command_that_a_warning_names_gets_a_button():
    cable = api.hang(*ROUTE)
    assert not buttons(cable).keys() & {"catenary.rebuild", "catenary.apply"}
    cable.shape_key_add()
    cable.catenary.length_factor = 0.2
    assert buttons(cable).keys() >= {"catenary.rebuild", "catenary.apply"}
