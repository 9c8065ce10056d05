"""What our modifiers report, what they leave in the result, and their limit."""

import bpy
import looks
import pytest
import stage
from catenary import api
from catenary.styles import groups

pytestmark = pytest.mark.usefixtures("scene")
reports = pytest.mark.skipif(bpy.app.version < (4, 3), reason="Warnings cannot be read")
LOOKS = [*looks.ALL, "ARCH", "LINE"]


def warnings(cable):
    bpy.context.view_layer.update()
    return [(m.name, warning.message) for m in cable.modifiers for warning in m.node_warnings]


def limited(cable, limit):
    """A plain object with the cable's modifiers, whose inputs no handler sets back."""
    twin = stage.add("Twin", cable.data.copy())
    stage.select(twin, cable)
    bpy.ops.object.make_links_data(type="MODIFIERS")
    groups.set_inputs(twin.modifiers["Catenary"], {"Vertex Limit": limit})
    return twin


def extras():
    flags = stage.collection("Flags")
    looks.box(collection=flags)
    lamp = stage.add("Lamp", bpy.data.lights.new("Lamp", "POINT"))
    yield from ({}, {"sway": 0.3}, {"hung": "BULB"}, {"end_piece": looks.box()})
    yield {"hung_object": lamp, "sway": 0.3, "vertex_colour": True}
    yield {"hung_collection": flags, "end_piece": lamp}
    yield {"hung": "BULB", "hung_margin": 50, "segments": 1}


@reports
@pytest.mark.parametrize("look", LOOKS)
def test_no_style_has_a_warning(look):
    for extra in extras():
        cable = api.hang((0, 0, 0), (2, 0, 0), **looks.settings(look), **extra)
        assert not warnings(cable), extra
    if look != "ARCH":
        api.add_weight(cable, object=looks.box())
        assert not warnings(cable)
    guide = stage.guide([(0, 0, 0), (3, 0, 0)])
    assert not warnings(api.hang_along(guide, stage.pole(), sway=0.1, **looks.settings(look)))


@reports
def test_no_structure_or_unusual_part_has_a_warning():
    ends, pole = ((0, 0, 0), (9, 0, 0)), stage.collection("Pole")
    stage.pole(collection=pole)
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=3, y_subdivisions=3)
    grid = bpy.context.object
    bpy.ops.curve.primitive_bezier_circle_add()
    disc = bpy.context.object
    disc.data.dimensions, disc.data.fill_mode = "2D", "BOTH"
    mirrored = looks.box()
    mirrored.scale.x = -1
    for cable in (
        api.hang(*ends, output="CURVE"),
        api.hang(*ends, structure="BRIDGE", deck_width=2, sway=0.1),
        api.hang(*ends, profile=disc),
        api.hang(*ends, link=mirrored, hung_object=mirrored, end_piece=disc),
        api.hang_along(stage.guide(ends), pole),
        api.hang_net(grid, [0, 3, 12, 15], shell=True),
        api.arch(*ends, stones=5),
        api.arch(*ends, arch_form="DOME"),
        api.arch(*ends, profile=looks.outline()),
    ):
        assert not warnings(cable), cable.name


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("limit", [10**6, 100])
def test_sways_attribute_is_not_in_the_result(look, limit):
    cable = api.hang((0, 0, 0), (2, 0, 0), sway=0.3, hung="BULB", **looks.settings(look))
    shown = looks.meshes(limited(cable, limit))
    assert not any("catenary_up" in mesh.attributes for _, mesh in shown)


@pytest.mark.parametrize("look", [look for look in LOOKS if look not in ("CHAIN", "LINE")])
def test_the_vertex_limit_is_an_input(look):
    # A lean group has no limit, since it is only chosen below that.
    cable = api.hang((0, 0, 0), (9, 0, 0), vertex_colour=True, **looks.settings(look))
    full = len(looks.points(cable))
    assert len(stage.surface(limited(cable, full))) == full
    assert len(stage.surface(limited(cable, full - 1))) < full
