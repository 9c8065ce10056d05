"""The cable leaves an end piece or a sleeve at its back, along its axis."""

import math

import bpy
import looks
import numpy as np
import pytest
import rooms
import stage
from catenary import api
from mathutils import Matrix
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
OUT = np.array((0, -1, 0))
RADIUS = 0.004
BACK = 11.6 * RADIUS  # The mains plug is 46 mm long on an 8 mm cord.
KINDS = {"limp": {}, "stiff": {"bending_length": 0.05}, "draped": {"collide": "SCENE"}}


def ports(**given):
    return [api.Anchor(place, normal=OUT, **given) for place in stage.empties((0, 0, 0), (1, 0, 0))]


def cord(*anchors, **given):
    given = {"end_kind": "PLUG", "radius": RADIUS, "length": 1.3} | given
    return api.hang(*anchors or ports(), **{k: v for k, v in given.items() if v is not None})


def drawn(cable):
    """The line that the style gets, and the matrices of the pieces by their distance along X."""
    later = [each for each in cable.modifiers if each.name in ("Catenary", "Catenary Real")]
    for modifier in later:
        modifier.show_viewport = False
    found = bpy.context.evaluated_depsgraph_get().object_instances
    own = (each for each in found if each.is_instance and each.parent.original == cable)
    pieces = np.array([np.array(each.matrix_world) for each in own])
    line = stage.to_world(cable, looks.values(stage.evaluated(cable).data.vertices, "co", 3))
    for modifier in later:
        modifier.show_viewport = True
    return line, pieces[np.argsort(pieces[:, 0, 3])]


def assert_leaves(line, piece, back, within=0.05 * RADIUS):
    """The first point that is so far from the anchor is on the axis, and the line turns gently."""
    line, axis = rooms.dense(line, back / 200), piece[:3, 0] / np.linalg.norm(piece[:3, 0])
    distances = np.linalg.norm(line - piece[:3, 3], axis=1)
    at, later = (line[(distances > share * back).argmax()] for share in (0.99, 1.08))
    assert np.linalg.norm(np.cross(at - piece[:3, 3], axis)) < within
    assert (later - at) @ axis > math.cos(math.radians(20)) * np.linalg.norm(later - at)


def assert_square(cable, back=BACK, out=OUT, within=1e-3):
    line, pieces = drawn(cable)
    axes = pieces[:, :3, 0] / np.linalg.norm(pieces[:, :3, 0], axis=1, keepdims=True)
    assert axes == approx(np.array([out, out]), abs=within)
    for own in (line, line[::-1]):
        assert_leaves(own, min(pieces, key=lambda each: math.dist(each[:3, 3], own[0])), back)


@pytest.mark.parametrize("kind", KINDS)
def test_a_plug_stands_square_and_the_cable_bends_behind_it(kind):
    rooms.crate((0.5, -0.5, -0.56), (3, 1.2, 1))
    cable = cord(**KINDS[kind])
    assert_square(cable)
    line = stage.stored_line(cable)
    assert line[[0, -1]] == approx(np.array([(0, 0, 0), (1, 0, 0)]), abs=1e-5)
    assert (rooms.length(line), *api.measure(cable).length) == approx((1.3, 1.3), rel=3e-3)
    assert api.message(cable) == ""
    if kind == "draped":
        assert drawn(cable)[0][:, 2].min() == approx(-0.06 + RADIUS, abs=4e-4)


def test_slack_and_sag_are_as_they_were_set():
    assert api.measure(cord(length=None, length_factor=0.3)).length == approx([1.3])
    assert api.measure(cord(length=None, sag=0.25)).sag == approx([0.25], rel=1e-3)
    tight = cord(length=None, length_factor=0.04)
    assert api.measure(tight).length == approx([1.02 + 2 * BACK]), "it keeps half of its slack"
    assert api.message(tight) == ""
    assert "slack to turn" in api.message(cord(length=1.04))


def test_the_lead_follows_the_size_of_the_piece():
    cable = cord()
    cable.catenary.end_scale = 2
    assert_square(cable, 2 * BACK)
    cable.catenary.end_kind = "NONE"
    stage.assert_hangs(stage.stored_line(cable), (0, 0, 0), (1, 0, 0), length=1.3)


def test_an_insulator_turns_with_a_limp_cable():
    cable = cord(end_kind="INSULATOR")
    stage.assert_hangs(stage.stored_line(cable), (0, 0, 0), (1, 0, 0), length=1.3)
    line, pieces = drawn(cable)
    assert_leaves(line, pieces[0], 20.3 * RADIUS)
    cable.catenary.bending_length = 0.05
    assert_square(cable, 20.3 * RADIUS)


def test_a_loose_plug_that_comes_to_lie_leaves_no_corner():
    rooms.floor()
    cable = cord((0, 0, 0.05), (1, 0, 0.02), collide="SCENE", length=1.1)
    line, pieces = drawn(cable)
    assert_leaves(line, pieces[0], BACK)
    assert line[:, 2].min() > 0.95 * RADIUS


def test_a_piece_of_the_users_is_as_long_as_its_box():
    box = looks.box(size=(0.16, 0.02, 0.02))
    cable = cord(end_kind=None, end_piece=box, bending_length=0.05)
    assert_square(cable, 0.08)
    box.scale.x = 1.5
    bpy.context.view_layer.update()
    assert stage.stored_line(cable)[1] == approx(0.12 * OUT, abs=1e-6)


@pytest.mark.parametrize(
    ("given", "within"),
    [({"sway": 0.6}, 1e-3), ({"kinks": 0.5}, 5e-3), ({"inertia": True, "segments": 64}, 1e-3)],
)
def test_what_moves_the_line_later_leaves_it_straight_in_the_plug(given, within):
    cable = cord(**given)
    stage.key(cable.catenary.anchors[1].object, "location", {1: (1, 0, 0), 5: (0.9, -0.1, 0.1)})
    stage.played(cable, 9)
    assert_square(cable, within=within)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "motion",
    [Matrix.Rotation(1, 4, "Z"), Matrix.Diagonal((1, -1, 1, 1)), Matrix.Scale(3, 4)],
    ids=["turned", "mirrored", "scaled"],
)
def test_the_set_may_be_moved(kind, motion):
    cable, root = cord(length=None, length_factor=0.3, **KINDS[kind]), stage.add("Set")
    for each in (cable, *(anchor.object for anchor in cable.catenary.anchors)):
        each.parent = root
    root.matrix_world = motion
    out = np.array(motion.to_3x3()) @ OUT
    assert_square(cable, BACK * np.linalg.norm(out), out / np.linalg.norm(out))


def test_far_from_the_origin():
    far = np.array((4e5, 6e6, 0))
    cable = cord(*(api.Anchor(np.add(far, (x, 0, 0)), normal=OUT) for x in (0, 1)))
    line = looks.values(cable.data.vertices, "co", 3)
    assert line[1] - line[0] == approx(BACK * OUT, abs=1e-6)


def test_the_two_ends_may_differ():
    cable = cord(last_end_kind="INSULATOR")
    settings, counts = cable.catenary, lambda: sorted(map(len, stage.instances(cable).values()))
    assert counts() == [1, 1]
    assert settings.end_material != settings.last_end_material is not None
    assert looks.counted_triangles(cable) == looks.triangles(cable)
    for first, last, place in (("PLUG", "NONE", 0), ("NONE", "PLUG", 1)):
        api.update(cable, end_kind=first, last_end_kind=last)
        assert looks.only_instances(cable)[:, 0, 3] == approx([place])
        assert looks.counted_triangles(cable) == looks.triangles(cable)
    settings.end_piece = looks.box()
    assert counts() == [1, 1] and stage.instances(cable)[8][0, 0, 3] == approx(0)


@pytest.mark.parametrize(
    ("kind", "style", "clear"), [("EYE", "ROPE", 6), ("HOOK", "CHAIN", 15), ("RJ45", "TUBE", 2)]
)
def test_the_cable_does_not_run_through_what_replaces_it(kind, style, clear):
    cable = cord((0, 0, 0), (1, 0, 0), end_kind=kind, style=style)
    line, pieces = drawn(cable)
    assert len(line) == cable.catenary.segments + 1
    assert np.linalg.norm(line[:, None] - pieces[:, :3, 3], axis=2).min() > clear * RADIUS
    assert np.linalg.norm(np.diff(line, axis=0), axis=1).min() > 1e-4


def test_a_short_cable_and_pieces_of_no_size_give_numbers():
    for given in ({"length": 0.011}, {"end_scale": 0}, {"radius": 0}, {"segments": 1}):
        for ends in ([(0, 0, 0), (0.01, 0, 0)], ports()):
            assert np.isfinite(looks.points(cord(*ends, end_kind="RJ45", **given))).all()


def y_lead(to=(0.8, -0.5, 0), branch=None, **given):
    main = api.hang(*stage.empties((0, 0, 0), (1, 0, 0)), radius=RADIUS, length_factor=0.05)
    anchor = api.Anchor(main, place=0.5, branch=branch)
    return main, api.hang(anchor, to, **{"radius": RADIUS, "length_factor": 0.2} | given)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("to", "way"), [((0.8, -0.5, 0), 1), ((0.2, -0.5, 0), -1)])
def test_a_cord_leaves_a_cord_along_it_under_a_sleeve(kind, to, way):
    main, branch = y_lead(to, **KINDS[kind])
    line, (sleeve,) = drawn(branch)
    assert line[0] == approx(api.measure(main).at(0.5)[0], abs=1e-5)
    assert sleeve[:3, 0] / RADIUS == approx((way, 0, 0), abs=0.02)
    assert (line[1] - line[0]) @ (way, 0, 0) > 0.96 * math.dist(*line[:2])
    # Side by side where they come out, and both inside it until then.
    assert rooms.apart(line[1:], stage.line(main)) == approx(2.3 * RADIUS, rel=0.1)
    local = (line[1] - sleeve[:3, 3]) @ sleeve[:3, :3] / RADIUS**2
    assert local == approx((9.7, 2.3, 0), abs=0.1)
    assert looks.counted_triangles(branch) == looks.triangles(branch)
    assert api.message(branch) == ""


def test_a_sleeve_takes_the_place_of_a_plug():
    _, branch = y_lead(end_kind="PLUG")
    assert [len(each) for each in stage.instances(branch).values()] == [1, 1]
    assert looks.counted_triangles(branch) == looks.triangles(branch)


def test_droppers_hangers_and_pendants_are_tied_on():
    main, pendant = y_lead((0.5, 0, -1))
    other, anchor = api.hang((0, 1, 0), (1, 1, 0), radius=RADIUS), api.Anchor(main, place=0.3)
    tied = [pendant, y_lead(branch="NONE")[1], y_lead(style="ROPE")[1], y_lead(radius=0.001)[1]]
    tied.append(api.hang(anchor, api.Anchor(other, place=0.3), radius=RADIUS))
    for each in tied:
        assert each.catenary.anchors[0].branch == "NONE" and not stage.instances(each)
    pendant.catenary.anchors[0].branch = "TO_START"
    assert drawn(pendant)[1][0, :3, 0] / RADIUS == approx((-1, 0, 0), abs=0.02)
    with pytest.raises(api.CatenaryError, match="branch"):
        y_lead(branch="Y")


def test_a_sleeve_follows_its_main_cable_live_and_in_a_bake():
    main, branch = y_lead()
    stage.key(main.catenary.anchors[1].object, "location", {1: (1, 0, 0), 3: (0.6, 0.8, 0)})
    for each in (branch, api.bake(branch, 1, 3)):
        for frame, way in ((1, (1, 0, 0)), (3, (0.6, 0.8, 0))):
            bpy.context.scene.frame_set(frame)
            assert looks.only_instances(each)[0, :3, 0] / RADIUS == approx(way, abs=0.02)


@pytest.mark.parametrize("kind", KINDS)
def test_a_game_mesh_has_the_same_ends(kind):
    cable = cord(end_kind="RJ45", last_end_kind="PLUG", **KINDS[kind])
    live, mesh = looks.points(cable), looks.points(api.game_mesh(cable))
    near = mesh[np.linalg.norm(mesh - (1, 0, 0), axis=1) < 1.2 * BACK]
    assert np.linalg.norm(near[:, None] - live, axis=2).min(axis=1).max() < 1.5 * RADIUS


def test_a_standalone_copy_has_pieces_but_no_sockets():
    with pytest.raises(api.CatenaryError, match="a socket or a sleeve holds straight"):
        api.to_nodes(cord())
    cable = cord(*stage.empties((0, 0, 0), (1, 0, 0)), end_kind="EYE", last_end_kind="RJ45")
    assert looks.points(api.to_nodes(cable)) == approx(looks.points(cable), abs=1e-3)


@pytest.mark.parametrize("given", [{}, {"strands": 2, "spread": 0.02}, {"collide": "SCENE"}])
def test_each_span_has_leads_of_its_own(given):
    places = [(0, 0, 0), (1, 0, 0), (0, 0, 1), (1, 0, 1)]
    anchors = [api.Anchor(each, normal=OUT) for each in places[:3]]
    cable = cord(*anchors, places[3], route="PAIRS", **given)
    lines = stage.stored_line(cable).reshape(2, -1, cable.catenary.segments + 1, 3)[:, 0]
    leads = lines[:, [1, -2]] - lines[:, [0, -1]]
    assert leads.reshape(-1, 3)[:3] == approx(np.tile(BACK * OUT, (3, 1)), abs=1e-5)
    assert leads[1, 1, 2] < 0, "the last end turns freely"


def test_a_stiff_cable_runs_straight_through_two_insulators():
    middle = api.Anchor((1, 0, 0), direction=(1, 0, 0))
    cable = cord((0, 0, 0), middle, (2, 0, 0), end_kind="INSULATOR", bending_length=0.1)
    first, second = stage.span_lines(cable)
    way = np.array((20.3 * RADIUS, 0, 0))
    assert (*first[-2], *second[1]) == approx((*(first[-1] - way), *(first[-1] + way)), abs=1e-5)
    assert api.measure(cable).length == approx([1.3, 1.3])


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["gltf", "fbx"])
def test_exports_have_the_sleeve_and_the_connector(kind, tmp_path):
    _, branch = y_lead(end_kind="JACK")
    live, path = looks.points(branch), str(tmp_path / f"lead.{kind.replace('gltf', 'glb')}")
    stage.select(branch)
    getattr(bpy.ops.export_scene, kind)(filepath=path, use_selection=True)
    getattr(bpy.ops.import_scene, kind)(filepath=path)
    (back,) = (each for each in bpy.context.selected_objects if each.type == "MESH")
    found = looks.points(back)
    assert np.linalg.norm(live[::7, None] - found, axis=2).min(axis=1).max() < 1e-4


def test_a_load_hangs_from_the_tip_of_a_hook():
    cable = cord((0, 0, 0), (0, 0, -1), end_kind="HOOK", free_end=True, length=1)
    api.add_weight(cable, 1, 5, object=looks.box())
    assert stage.instances(cable)[8][0, :3, 3] == approx((0, 0, -1), abs=1e-4)


@pytest.mark.parametrize("sides", ["START", "END", "OUTER", "BOTH"])
@pytest.mark.parametrize("stiffness", [0, 0.1])
def test_away_from_the_pieces_the_cable_is_on_its_line(sides, stiffness):
    cable = cord((0, 0, 0), (1, 0, 0), (2, 0, 0), end_sides=sides, bending_length=stiffness)
    line, solved = drawn(cable)[0], stage.stored_line(cable)
    is_away = abs(solved[:, 0] % 1 - 0.5) < 0.3
    assert line[is_away] == approx(solved[is_away], abs=1e-5)
    assert np.linalg.norm(line - solved, axis=1).max() < BACK


def test_a_plug_that_is_let_go_is_square_until_then_and_stays_rigid():
    cable = cord(collide="SCENE", bending_length=0.1)
    stage.key(cable.catenary.anchors[0], "holds", {1: True, 3: False})
    bpy.context.scene.frame_set(1)
    assert_square(cable)
    lines = stage.played(cable, 6)
    assert [math.dist(*line[:2]) for line in lines] == approx([BACK] * 6, rel=1e-3)
    assert lines[-1][0, 2] < -0.03 and rooms.length(lines[-1]) == approx(1.3, rel=0.01)
