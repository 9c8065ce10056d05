"""What is shown comes back whole from each exporter, with that exporter's own defaults."""

import re
from collections import Counter

import bpy
import gltf
import looks
import numpy as np
import pytest
import sidebar
import stage
from catenary import api
from catenary.scene.edit import presets
from catenary.styles import STYLES
from mathutils.kdtree import KDTree
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")
OPS = bpy.ops
FORMATS = {
    "glb": (OPS.export_scene.gltf, OPS.import_scene.gltf),
    "fbx": (OPS.export_scene.fbx, OPS.import_scene.fbx),
    "usdc": (OPS.wm.usd_export, OPS.wm.usd_import),
    "abc": (OPS.wm.alembic_export, OPS.wm.alembic_import),
}


def lantern():
    """A model with a light, and a UV map of another name."""
    body = looks.box("Lantern", (0.1, 0.1, 0.2), "Glass", location=(0, 0, -9))
    body.data.uv_layers[0].name = "map1"
    stage.add("Flame", bpy.data.lights.new("Flame", "POINT"), (0, 0, 0.3), body)
    return body


def every_look(end, is_standalone):
    """A cable for each style, preset and part, less what a standalone copy does not take."""
    cases = {name: looks.settings(name) for name in sorted({*STYLES, *looks.ALL} - {"LINE"})}
    cases |= {name: {"hung": name} for name in ("BULB", "LEAF", "PENNANT")}
    cases |= {name: {"end_kind": name} for name in ("PLUG", "INSULATOR")}
    cases |= {
        "Lanterns": {"hung_object": lantern(), "end_piece": looks.box(material="Paint")},
        "Curve": {"output": "CURVE"},
    }
    if is_standalone:
        del cases["ARCH"]
    made = [api.hang((0, 0, 2), end, name=name, **given) for name, given in cases.items()]
    made.append(api.hang((0, 0, 2), (1, 1, 2), end, name="Clips", clips=True))
    for name in presets.available():
        api.apply_preset(cable := api.hang((0, 0, 2), end, name=name.replace(" ", "")), name)
        made.append(cable)
        if is_standalone:
            api.update(cable, bending_length=0, strands=7 if name == "Tied Bundle" else 1)
    for pole in () if is_standalone else ("WOODEN", stage.pole((0, 9, 0))):
        guide = stage.guide([(0, 20, 0), (25, 20, 0)])
        made.append(api.hang_along(guide, pole, name=f"Poles{len(made)}"))
    return made


class Seen:
    """An object's faces as they are shown now."""

    def __init__(self, obj):
        shown = stage.evaluated(obj)
        mesh = shown.to_mesh()
        used = np.unique(looks.values(mesh.loops, "vertex_index").astype(int))
        self.points = stage.to_world(shown, looks.values(mesh.vertices, "co", 3)[used])
        # USD exports what renders, which has no twin of a material for each color of a palette.
        names = [
            re.sub(r"[ _][0-9A-F]{6}|[\W_\d]", "", e.name) if e else "" for e in mesh.materials
        ]
        slots = looks.values(mesh.loop_triangles, "material_index").astype(int).tolist()
        self.triangles = Counter((names or [""])[slot] for slot in slots)
        maps = [looks.values(each.data, "uv", 2) for each in mesh.uv_layers]
        self.uv_size = max((np.ptp(each, axis=0).sum() for each in maps), default=0)
        shown.to_mesh_clear()


def furthest(points, others):
    tree = KDTree(len(others))
    for number, point in enumerate(others.tolist()):
        tree.insert(point, number)
    tree.balance()
    return max(tree.find(point)[2] for point in points[:: len(points) // 300 + 1].tolist())


def losses(back, seen, has_materials):
    if not back.triangles.total() == seen.triangles.total() > 0:
        return ["triangles"]
    gap = max(furthest(back.points, seen.points), furthest(seen.points, back.points))
    del back.triangles[""], seen.triangles[""]  # Some formats give such faces a material.
    are_kept = {
        "places": gap < 2e-4,
        "UVs": back.uv_size == approx(seen.uv_size, rel=1e-3),
        "materials": not has_materials or back.triangles >= seen.triangles,
    }
    return [name for name, is_kept in are_kept.items() if not is_kept]


def round_trip(kind, folder, **options):
    export, load = FORMATS[kind]
    path, before = str(folder / f"scene.{kind}"), stage.census()
    export(filepath=path, **options)
    assert stage.census() == before
    bpy.ops.wm.read_homefile(use_empty=True)
    keeps_names = {"merge_parent_xform": False} if kind == "usdc" and bpy.app.version[0] > 4 else {}
    load(filepath=path, **keeps_names)


def came_back(name):
    """An importer may put it under an empty of its name, or name it for its mesh."""
    own = (o for o in bpy.data.objects if name in (o.name, o.parent and o.parent.name))
    (found,) = (obj for obj in own if obj.type == "MESH")
    return Seen(found)


@pytest.mark.slow
@pytest.mark.parametrize("state", ["live", "baked", "standalone"])
@pytest.mark.parametrize("kind", FORMATS)
def test_every_look_comes_back_whole(scene, tmp_path, kind, state):
    scene.frame_end, end = 3, stage.add("End")
    for axis, formula in enumerate(("1.5 + frame / 20", "frame / 4", "2 + frame / 10")):
        # The glTF exporter may go to frame 0.
        stage.drive(end, "location", formula.replace("frame", "max(frame, 1)"), axis)
    scene.frame_set(1)
    shown = cables = every_look(end, state == "standalone")
    if state != "live":
        shown = api.bake(cables, 1, 3) if state == "baked" else list(map(api.to_nodes, cables))
    if kind in ("usdc", "abc"):  # They write a curve as a curve.
        shown = [obj for obj in shown if obj.type == "MESH"]
    for obj in shown:
        obj.name = obj.data.name = obj.name.replace(" ", "")
    frames = (1, 3) if kind in ("usdc", "abc") else (1,)
    seen = {}
    for frame in reversed(frames):
        scene.frame_set(frame)
        seen[frame] = {obj.name: Seen(obj) for obj in shown}
        assert all(
            looks.triangles(o) == seen[frame][o.name].triangles.total()
            for o in shown
            if o.type == "MESH"
        )
    round_trip(kind, tmp_path, **{"export_animation": True} if kind == "usdc" else {})
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        lost = {}
        for name, own in seen[frame].items():
            # Alembic has no materials, and USD gets each face's for the first frame only.
            is_steady = len(own.points) == len(seen[1][name].points)
            lost[name] = losses(came_back(name), own, kind != "abc" and is_steady)
        assert {name: what for name, what in lost.items() if what} == {}, frame


@pytest.mark.parametrize("kind", FORMATS)
def test_a_chain_with_bulbs_comes_back_whole(scene, tmp_path, kind):
    scene.frame_end = 1
    seen = Seen(api.hang(*stage.pair((2, 0, 0)), style="CHAIN", hung="BULB"))
    round_trip(kind, tmp_path)
    assert losses(came_back("Cable"), seen, kind != "abc") == []


def test_gltf_has_a_disabled_line_and_not_the_hidden_model_of_its_poles(tmp_path):
    seen = Seen(line := api.hang_along(stage.guide([(5, 5, 0), (25, 5, 0)]), "WOODEN", name="Line"))
    line.hide_viewport = True
    round_trip("glb", tmp_path)
    assert losses(came_back("Line"), seen, True) == []
    assert sum(obj.type == "MESH" for obj in bpy.data.objects) == 1


def test_gltf_applies_the_modifiers_of_cables_alone_and_takes_a_bake_for_its_cable(tmp_path):
    cable, child = api.hang(*stage.pair()), looks.box()
    child.parent = baked = api.bake(cable, 1, 3)
    child.modifiers.new("Twice", "ARRAY")
    triangles = looks.triangles(baked)
    round_trip("glb", tmp_path)
    assert {o.name: looks.triangles(o) for o in bpy.data.objects if o.data} == {
        "Cable Baked": triangles,
        "Box": 12,
    }
    assert "animations" not in gltf.File(tmp_path / "scene.glb").tree


@pytest.mark.parametrize("given", [{"style": "ROPE"}, {"style": "CHAIN", "instances": "KEEP"}])
def test_gltf_gets_the_full_look_of_a_cable_that_is_drawn_plainly(tmp_path, given):
    cable = api.hang(*stage.pair((3, 0, 0)), **given)
    api.hang(api.Anchor(cable, place=0.5), (0, 5, 0), name="Tap")
    full, cable.catenary.viewport_detail = looks.triangles(cable), "LOW"
    low = looks.triangles(cable)
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "scene.glb"))
    assert (looks.triangles(cable), api.message(cable)) == (low, "")
    round_trip("glb", tmp_path)
    assert looks.triangles(bpy.data.objects["Cable"]) == full > 10 * low


def test_a_landscape_keeps_its_instances_until_the_panels_offer_is_taken(tmp_path):
    stage.select(line := api.hang_along(stage.guide([(0, 0, 0), (2e4, 0, 0)]), "PYLON", sides=3))
    whole, real = looks.triangles(line), Seen(line).triangles.total()
    assert whole - real > 500_000
    assert f"would lose {whole - real:,} triangles" in " ".join(sidebar.labels(line, "Output"))
    line.catenary.instances = "REAL"
    assert Seen(line).triangles.total() == whole
    assert "would lose" not in " ".join(sidebar.labels(line, "Output"))


@pytest.mark.parametrize("how", ["hung_object", "hung_collection", "pole"])
def test_lights_stay_where_they_were_when_the_rest_is_made_real(how):
    model = lantern()
    if how != "hung_object":
        (whole := bpy.data.collections.new("Whole")).objects.link(model)
        whole.objects.link(model.children[0])
        model = whole
    guide = stage.guide([(0, 0, 0), (3, 0, 0)])
    cable = api.hang_along(guide, **{how: model}, instances="KEEP")

    def lights():
        shown = bpy.context.evaluated_depsgraph_get().object_instances
        found = (each for each in shown if each.is_instance and each.object.type == "LIGHT")
        return sorted(tuple(np.round(each.matrix_world.translation, 4)) for each in found)

    before, triangles = lights(), looks.triangles(cable)
    cable.catenary.instances = "AUTO"
    assert len(before) > 1 and lights() == before
    assert Seen(cable).triangles.total() == looks.triangles(cable) == triangles


def test_a_real_model_keeps_its_uvs_in_whichever_map_a_material_takes():
    mesh = stage.evaluated(api.hang(*stage.pair(), hung_object=lantern())).data
    first, second = (looks.values(each.data, "uv", 2) for each in mesh.uv_layers)
    assert (first == second).all()
    assert all(np.ptp(first[list(face.loop_indices)], axis=0).min() > 0 for face in mesh.polygons)
