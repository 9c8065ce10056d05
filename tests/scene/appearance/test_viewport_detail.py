"""A heavy cable is drawn plainer in the viewport, and nowhere else."""

import bpy
import looks
import pytest
import stage
from catenary import api

pytestmark = pytest.mark.usefixtures("scene")
PLAIN = 33 * 6


def hang(detail, style="ROPE"):
    return api.hang(*stage.pair((1, 0, 0)), style=style, viewport_detail=detail)


@pytest.mark.parametrize("style", ["TUBE", "ROPE", "CHAIN", "COIL"])
def test_it_is_a_plain_tube_until_it_is_full_again(style, tmp_path):
    full = looks.points(cable := hang("FULL", style))
    cable.catenary.viewport_detail = "LOW"
    stage.reopen(tmp_path / "low.blend")
    cable = bpy.data.objects["Cable"]
    assert (len(looks.points(cable)), api.message(cable)) == (PLAIN, "")
    cable.catenary.viewport_detail = "FULL"
    assert looks.points(cable) == pytest.approx(full)
    assert (len(cable.modifiers), api.message(cable)) == (2 if style == "CHAIN" else 1, "")


def test_a_render_is_full(scene, tmp_path):
    cable, counts = hang("LOW"), []
    stage.front_camera(pixels=8)

    def count(_, graph):
        if graph.mode == "RENDER":
            counts.append(len(cable.evaluated_get(graph).data.vertices))

    bpy.app.handlers.frame_change_post.append(count)
    stage.render(tmp_path / "low.png")
    bpy.app.handlers.frame_change_post.remove(count)
    assert counts[-1] == len(looks.points(hang("FULL")))


def applied(cable):
    stage.select(cable)
    bpy.ops.catenary.apply()
    assert not cable.modifiers
    return cable


@pytest.mark.parametrize(
    "make", [applied, api.game_mesh, api.to_cloth, lambda cable: api.bake(cable, 1, 2)]
)
def test_what_is_made_from_it_is_full(make):
    low, full = (len(looks.points(make(hang(detail)))) for detail in ("LOW", "FULL"))
    assert low == full > PLAIN


def test_apply_with_shape_keys_shows_the_full_look():
    cable, full = (
        api.hang(*stage.pair(), style="ROPE", viewport_detail=d) for d in ("LOW", "FULL")
    )
    cable.shape_key_add()
    stage.select(cable)
    bpy.ops.catenary.apply()
    assert len(stage.surface(cable)) == len(stage.surface(full))
