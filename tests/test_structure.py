"""Which way imports run, and which names are promised to scripts."""

import ast
import itertools
import re
import sys
from collections import Counter
from graphlib import TopologicalSorter

from catenary import api, solver
from catenary.scene.sources import SOURCES
from catenary.scene.sources.structures import STRUCTURES
from catenary.styles import STYLES
from extension import ROOT

BLENDER = {"bpy", "bmesh", "mathutils", "blf", "gpu", "gpu_extras", "bl_operators", "bpy_extras"}
# Each may import those before it, and nothing after.
ROOMS = (
    "data",
    "geometry",
    "sources",
    "models",
    "appearance",
    "update",
    "edit",
    "export",
    "viewport",
)
LAYERS = ("solver", "saved_format", "fields", "settings", "styles")
LAYERS += (*(f"scene.{room}" for room in ROOMS), "scene", "keywords", "api", "operators", "ui")
FILES = [path for top in LAYERS for path in (*ROOT.glob(f"{top}.py"), *ROOT.glob(f"{top}/**/*.py"))]
SOURCE = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): path.read_text(encoding="utf-8")
    for path in FILES
}
TREES = {name: ast.parse(text) for name, text in SOURCE.items()}


def imported_by(module):
    """Also in functions and for types. A package counts as its `__init__`."""
    package = module.split(".")[:-1]
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.split(".")[0]
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] + [node.module] * bool(node.module)
            for alias in node.names:
                ends = [alias.name], [alias.name, "__init__"], [], ["__init__"]
                found = (name for end in ends if (name := ".".join(base + end)) in TREES)
                yield from itertools.islice(found, alias.name != "__version__")


def layer(module):
    return next(at for at, name in enumerate(LAYERS) if f"{module}.".startswith(f"{name}."))


def test_imports_run_one_way():
    assert len(TREES) > 150
    for module in TREES:
        imported = set(imported_by(module)) - sys.stdlib_module_names
        assert imported - set(TREES) <= {"numpy", *(BLENDER if layer(module) else ())}, module
        assert [name for name in imported & set(TREES) if layer(name) > layer(module)] == [], module


def test_no_import_runs_in_a_circle():
    graph = {module: set(imported_by(module)) & set(TREES) for module in TREES}
    assert len(list(TopologicalSorter(graph).static_order())) == len(TREES)


def test_no_kind_is_compared_with_a_name():
    """What a source, a structure or a style supports is for it to declare."""
    names = {*SOURCES, *STRUCTURES, *STYLES}
    for module, tree in TREES.items():
        for node in ast.walk(tree):
            parts = list(ast.walk(node)) if isinstance(node, ast.Compare) else []
            read = {part.attr for part in parts if isinstance(part, ast.Attribute)}
            given = {part.value for part in parts if isinstance(part, ast.Constant)}
            assert not (read & {"source", "structure", "style"} and given & names), module


def test_the_saved_format_is_in_one_file():
    found = [name for name, text in SOURCE.items() if re.search(r'"_?catenary_[a-z]', text)]
    assert [name for name in found if not name.startswith("ui.")] == ["saved_format"]


def test_types_are_real():
    code = "".join(re.sub("from typing import .*", "", text) for text in SOURCE.values())
    assert len(re.findall(r"\bAny\b|\bcast\(|: ignore", code)) <= 0.015 * code.count("\n")


def test_public_names():
    """A name may join these lists, but none may ever leave."""
    assert sorted(solver.__all__) == [
        *("Cables", "CatenaryError", "Net", "Polylines", "Rods", "ShapeCache", "Spans", "Status"),
        *("rest_length", "shared_cache", "solve", "solve_elastic", "solve_net", "solve_rod"),
    ]
    assert sorted(api.__all__) == [
        *("Anchor", "CatenaryError", "Status", "__version__", "add_pole", "add_weight", "apply"),
        *("apply_preset", "arch", "bake", "cables", "centre_line", "check_for_farm", "coil"),
        *("convert", "drop_again", "game_mesh", "game_meshes", "grab", "hang", "hang_along"),
        "hang_net",
        *("hang_spans", "is_cable", "join_rows", "lay", "measure", "message", "node_group"),
        "pose_bones",
        *("rebuild", "remove", "span_table", "to_armature", "to_cloth", "to_nodes"),
        *("to_rigid_bodies", "unbake", "update", "verlet_rope", "wrap"),
    ]


def test_a_public_class_name_stands_for_one_thing():
    classes = (node for tree in TREES.values() for node in tree.body if type(node) is ast.ClassDef)
    names = Counter(node.name for node in classes if not node.name.startswith("_"))
    assert [name for name, count in names.items() if count > 1] == []
