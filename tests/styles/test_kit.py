"""The parts, the poles and the presets that come with the extension."""

import bpy
import looks
import numpy as np
import pytest
import stage
from catenary import api
from catenary.scene.edit import presets
from catenary.scene.viewport.hang_tool import tool
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
ROUTE = (0, 0, 2), (2, 0, 2), (4, 1, 2)
BUILT_IN = [label for label in presets.available() if not presets.is_own(label)]


@pytest.mark.parametrize(
    ("given", "count", "own"),
    [
        ({"end_kind": "PLUG"}, 2, "end_piece"),
        ({"end_kind": "INSULATOR"}, 4, "end_piece"),
        ({"clips": True}, 1, "clip_piece"),
        ({"hung": "PENNANT", "hung_count": 3}, 6, "hung_object"),
        ({"hung": "LEAF", "hung_count": 3, "hung_patches": 0}, 6, "hung_object"),
    ],
)
def test_a_part_is_whole_and_can_be_replaced(given, count, own):
    cable = api.hang(*ROUTE, **given)
    assert len(looks.only_instances(cable)) == count
    assert looks.counted_triangles(cable) == looks.triangles(cable)
    for _, mesh in looks.meshes(cable):
        assert np.ptp(looks.uvs(mesh), axis=0).all()
        assert all(mesh.materials[face.material_index] for face in mesh.polygons)
    setattr(cable.catenary, own, looks.box())
    assert set(stage.instances(cable)) == {8}


def test_a_part_brings_the_settings_that_suit_it_and_takes_them_away():
    settings = api.hang(*ROUTE).catenary
    settings.hung_scale_jitter, settings.hung = 0.1, "LEAF"
    assert (settings.hung_by_width, settings.hung_scale_jitter) == (True, approx(0.1))
    settings.hung = "BULB"
    assert (settings.hung_by_width, settings.hung_turn_jitter) == (False, 0)


def test_a_hose_has_its_ribs():
    cable = api.hang((0, 0, 0), (1, 0, 0), length_factor=0, style="CORRUGATED", rib_pitch=0.05)
    rings = stage.surface(cable).reshape(-1, 12, 3)
    radii = np.hypot(rings[:, 0, 1], rings[:, 0, 2])
    assert radii.max() == approx(0.02, abs=1e-6)
    assert (np.diff(radii) < -0.002).sum() == 20


@pytest.mark.parametrize("metres", [1, 0.01])
@pytest.mark.parametrize(
    ("kind", "length", "poles", "wires", "top"),
    [("WOODEN", 100, 5, 4, 9), ("PYLON", 600, 4, 7, 38)],
)
def test_poles_along_a_guide(scene, metres, kind, length, poles, wires, top):
    scene.unit_settings.scale_length = metres
    guide = stage.guide([(0, 0, 0), (length / metres, 0, 0)])
    cable = api.hang_along(guide, kind)
    assert (len(looks.only_instances(cable)), api.message(cable)) == (poles, "")
    ends = stage.ends(cable)
    assert len(ends) == wires * (poles - 1)
    assert ends[..., 2].max() * metres == approx(top, abs=0.1)
    assert cable.catenary.shown_lowest_point[2] * metres > 5
    assert api.hang_along(guide, kind, sag=1).catenary.pole == cable.catenary.pole


def test_the_operator_offers_the_poles():
    stage.select(guide := stage.guide([(0, 0, 0), (100, 0, 0)]))
    bpy.ops.catenary.add_along(pole="WOODEN")
    made = bpy.context.object.catenary
    assert (made.pole.name, made.max_span, made.radius) == ("Wooden Pole", 30, approx(0.012))
    stage.select(guide)
    bpy.ops.catenary.add_along(pole="PYLON", max_span=50, sag=2)
    made = bpy.context.object.catenary
    assert (made.pole.name, made.max_span, made.shown_sag) == ("Pylon", 50, approx(2))


def test_a_refused_line_leaves_no_pole():
    guide = stage.guide([(0, 0, 0), (100, 0, 0)])
    before = stage.census()
    for pole, given in (("WOODEN", {"radius": -1}), ("PYLON", {"output": "CURVE"}), ("OAK", {})):
        with pytest.raises(api.CatenaryError):
            api.hang_along(guide, pole, **given)
    assert stage.census() == before


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_preset_has_a_picture_and_is_named_while_the_cable_has_it(name):
    cable, other = api.hang(*ROUTE), api.hang(*ROUTE)
    api.apply_preset(cable, name)
    assert presets.picture_of(presets.find(name)).exists()
    assert (api.message(cable), presets.of_cable(cable), presets.of_cable(other)) == ("", name, "")
    cable.catenary.length_factor = 0.3
    assert presets.of_cable(cable) == name
    cable.catenary.radius = 0.033
    assert presets.of_cable(cable) == ""

    api.apply_preset(cable, "Plain")
    shape = ("length_factor", "bending_length", "segments")  # It is the user's by now.
    api.update(other, **{name: getattr(cable.catenary, name) for name in shape})
    assert (looks.points(cable) == looks.points(other)).all()
    assert cable.data.materials[:] == other.data.materials[:]


def test_a_preset_leaves_the_users_strands_and_stiffness_but_not_another_presets():
    cable = api.hang(*ROUTE, strands=2, bending_length=0.25)
    api.apply_preset(cable, "Festoon")
    assert (cable.catenary.strands, cable.catenary.bending_length) == (2, 0.25)
    for name in ("Tied Bundle", "Hose", "Festoon"):
        api.apply_preset(cable, name)
    assert (cable.catenary.strands, cable.catenary.bending_length) == (1, 0.25)
    api.apply_preset(cable := api.hang(*ROUTE), "Hose")
    api.apply_preset(cable, "Festoon")
    assert cable.catenary.bending_length == 0


def test_the_pickers():
    stage.select(cable := api.hang(*ROUTE))
    pickers = bpy.context.window_manager.catenary_tool
    assert pickers.cable_preset == "No Preset"
    pickers.cable_preset = "Hose"
    assert (cable.catenary.style, pickers.cable_preset) == ("CORRUGATED", "Hose")
    pickers.tool_preset = "Power Cord"
    assert (cable.catenary.style, pickers.radius) == ("CORRUGATED", approx(0.004))
    bpy.context.scene.unit_settings.scale_length = 0.01
    assert pickers.radius == approx(0.4)
    pickers.tool_preset = "No Preset"
    assert (tool.preset, pickers.radius) == (None, approx(2))
