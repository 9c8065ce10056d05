"""One bad cable does not stop the rest."""

import bpy
import pytest
import stage
from catenary import api


@pytest.fixture
def cables(scene):
    scene.frame_end, made = 4, []
    for name in ("First", "Bad", "Last"):
        stage.key(end := stage.add("End"), "location", {1: (10, 0, 0), 4: (10.3, 0, 0)})
        made.append(api.hang((0, 0, 0), end, length=12, name=name))
    return made


def pause(cable):
    cable.catenary.live = False


def shorten(cable):
    cable.catenary.length = 10.1


def vanish(cable):
    stage.key(cable, "scale", {2: (1, 1, 1), 3: (0, 0, 0)})


BAKES = [(pause, False, "paused"), (shorten, True, "pulled"), (vanish, False, "Frame 3")]


@pytest.mark.parametrize(("spoil", "inertia", "words"), BAKES)
def test_the_others_are_baked(cables, spoil, inertia, words):
    spoil(cables[1])
    before, failed = stage.census(), {}
    with pytest.raises(api.CatenaryError, match=f'"Bad".*{words}'):
        api.bake(cables, 1, 4, inertia=inertia)
    assert stage.census() == before
    made = api.bake(cables, 1, 4, inertia=inertia, on_error=failed.__setitem__)
    assert [len(each.data.shape_keys.key_blocks) for each in made] == [4, 4]
    assert list(failed) == [cables[1]] and words in failed[cables[1]]
    assert [cable.hide_render for cable in cables] == [True, False, True]


def test_the_others_get_game_meshes(cables):
    pause(cables[1])
    failed = {}
    made = api.game_meshes(cables, on_error=failed.__setitem__)
    assert [each.name for each in made] == ["First Game Mesh", "Last Game Mesh"]
    assert list(failed) == [cables[1]]


@pytest.mark.parametrize("command", ["bake", "make_game_mesh", "to_nodes"])
def test_a_command_names_and_selects_those_that_failed(cables, capfd, command):
    pause(cables[1])
    stage.select(*cables)
    count = len(bpy.data.objects)
    assert getattr(bpy.ops.catenary, command)() == {"FINISHED"}
    assert (len(bpy.data.objects), bpy.context.selected_objects) == (count + 2, [cables[1]])
    assert '"Bad": The cable is paused' in "".join(capfd.readouterr())
    with pytest.raises(RuntimeError, match="paused"):
        getattr(bpy.ops.catenary, command)()
