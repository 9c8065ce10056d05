"""Which way imports run, and which names are promised to scripts."""

import ast
import sys

import pytest
from catenary import api, solver
from extension import ROOT

BLENDER = {"bpy", "bmesh", "mathutils", "blf", "gpu", "gpu_extras"}
MAY_IMPORT = {
    "solver": {"numpy"},
    "styles": BLENDER,
    "scene": {"solver", "styles", "numpy", *BLENDER},
    "operators": {"scene", "solver", "numpy", "bl_operators", "bpy_extras", *BLENDER},
    "ui": {"scene", "numpy", *BLENDER},
    "api.py": {"scene", "solver", "numpy", *BLENDER},
}


def imported_by(path):
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            names = [node.module] if node.module else [alias.name for alias in node.names]
            yield from ((*base, *name.split("."))[0] for name in names)


@pytest.mark.parametrize("room", MAY_IMPORT)
def test_imports_run_one_way(room):
    paths = [ROOT / room] if room.endswith(".py") else list((ROOT / room).rglob("*.py"))
    assert paths
    for path in paths:
        assert set(imported_by(path)) - sys.stdlib_module_names <= {room, *MAY_IMPORT[room]}, path


def test_public_names():
    """A name may join these lists, but none may ever leave."""
    assert sorted(solver.__all__) == [
        *(
            "Cables",
            "CatenaryError",
            "Net",
            "Polylines",
            "ShapeCache",
            "Spans",
            "Status",
            "rest_length",
        ),
        *("shared_cache", "solve", "solve_elastic", "solve_net"),
    ]
    assert sorted(api.__all__) == [
        "Anchor",
        "CatenaryError",
        "Status",
        "add_weight",
        "apply_preset",
        "arch",
        "bake",
        "game_mesh",
        "hang",
        "hang_along",
        "hang_net",
        "hang_spans",
        "measure",
        "message",
        "pose_bones",
        "span_table",
        "to_armature",
        "to_cloth",
        "to_rigid_bodies",
        "verlet_rope",
    ]
