"""The same file looks the same on every Blender."""

import os
from pathlib import Path

import looks
import numpy as np
import pytest
import stage
from catenary import api
from catenary.scene.edit import presets
from catenary.styles import STYLES, groups
from catenary.styles.groups import Recipe
from extension import ROOT
from processes import run_python

PYTHONS = [each for each in os.environ.get("BPY_PYTHONS", "").split(os.pathsep) if each]
# What the Random Value node's integers from 0 to 999 are on Blender 4.5, for the IDs 0 to 4.
OF_4_5 = {
    0: [860, 295, 233, 896, 709],
    1: [842, 241, 474, 696, 127],
    77777: [250, 452, 301, 360, 943],
}


@pytest.mark.parametrize("seed", OF_4_5)
def test_random_whole_numbers_are_those_of_blender_4(scene, seed):
    def build(nodes):
        number = nodes.random(nodes.geo("InputIndex"), seed, 999)
        return nodes.store(nodes.geometry, "number", number)

    points = stage.mesh("Points", [(0, 0, 0)] * 5)
    points.modifiers.new("Chance", "NODES").node_group = groups.build(Recipe(f"T{seed}", 1, build))
    assert looks.attribute(stage.evaluated(points).data, "number").tolist() == OF_4_5[seed]


def dress_all():
    """A cable in every style and preset, and with each thing that is left to chance."""
    picks = stage.collection("Picks")
    for number in range(1, 4):
        looks.box(size=(0.1 * number, 0.1, 0.1), collection=picks)
    by_chance = {"seed": 7, "hung_seed": 3, "palette_order": "RANDOM"}
    jitter = dict.fromkeys((f"hung_{n}_jitter" for n in ("spacing", "turn", "tilt", "scale")), 0.4)
    cases = {name: looks.settings(name) for name in {*STYLES, *looks.ALL}} | {
        "kinks": {"kinks": 1, "curl": 1, "free_end": True, "length": 5},
        "palette": {"strands": 5, "palette_use": "STRANDS"},
        "picks": {"hung_collection": picks, "hung_patches": 0.5, **jitter},
        "packed": {"strands": 7, "bundle": "PACKED", "loosen": 1, "ties": True, "sway": 0.4},
    }
    for name, given in cases.items():
        api.hang((0, 0, 3), (2, 1, 3), (3, 3, 4), name=name, **given | by_chance)
    for name in presets.available():
        api.apply_preset(api.hang((0, 0, 3), (2, 1, 3), name=name), name)


READ = """
import sys
sys.path.append({support!r})
import bpy, looks, numpy as np
bpy.ops.wm.open_mainfile(filepath="looks.blend")
found = {{}}
for cable in (obj for obj in bpy.data.objects if obj.modifiers):
    found[cable.name] = looks.points(cable)
    paints = [mesh.attributes.get("catenary_paint") for _, mesh in looks.meshes(cable)]
    colors = [looks.values(each.data, "color", 4) for each in paints if each]
    found[cable.name + " colors"] = np.concatenate([np.empty((0, 4)), *colors])
np.savez("found.npz", **found)
"""


@pytest.mark.slow
@pytest.mark.once
@pytest.mark.skipif(len(PYTHONS) < 2, reason="needs several Blenders: tools/run.py test --all")
def test_every_style_has_the_same_geometry_on_every_blender(tmp_path):
    """The oldest saves the file, and each evaluates its node groups."""
    code = f"""
    import sys
    sys.path += {[str(ROOT / folder) for folder in ("tests", "tests/support", "tools")]}
    import conftest, bpy
    conftest.catenary.register()
    import test_versions
    bpy.ops.wm.read_homefile(use_empty=True)
    test_versions.dress_all()
    bpy.ops.wm.save_as_mainfile(filepath={str(tmp_path / "looks.blend")!r})
    """
    results = []
    run_python(code, tmp_path, PYTHONS[0])
    for python in PYTHONS:
        run_python(READ.format(support=str(Path(looks.__file__).parent)), tmp_path, python)
        results.append(dict(np.load(tmp_path / "found.npz")))
    for python in PYTHONS[1:]:  # And each builds groups of its own.
        run_python(code, tmp_path, python)
        run_python(READ.format(support=str(Path(looks.__file__).parent)), tmp_path, python)
        results.append(dict(np.load(tmp_path / "found.npz")))
    first, *others = results
    assert len(first) > 40 and len(np.unique(first["palette colors"], axis=0)) > 1
    for other in others:
        differing = [
            name
            for name, own in first.items()
            if own.shape != other[name].shape or np.abs(own - other[name]).max(initial=0) > 1e-4
        ]
        assert differing == []
