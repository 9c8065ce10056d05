"""The window tests run on one Blender. These check the same calls against each one's API."""

import ast
import importlib
import re

import bpy
import gpu
import pytest
from extension import ROOT

pytestmark = pytest.mark.usefixtures("extension")
DRAWING = (ROOT / "scene/viewport/drawing.py").read_text()


def test_every_gpu_and_font_call_exists_and_takes_its_arguments():
    calls = [node for node in ast.walk(ast.parse(DRAWING)) if isinstance(node, ast.Call)]
    checked = 0
    for call in calls:
        module, *path = ast.unparse(call.func).split(".")
        if module in ("gpu", "blf"):
            function = importlib.import_module(module)
            for name in path:
                function = getattr(function, name)
            signature = re.search(rf"{path[-1]}\((.*)\)", function.__doc__ or "")
            if signature and not any(isinstance(each, ast.Starred) for each in call.args):
                names = [name for name in signature[1].split(", ") if name not in ("", "*")]
                assert sum("=" not in name for name in names) <= len(call.args) <= len(names)
            checked += 1
    assert checked > 10


def test_the_shader_has_the_uniforms_that_are_set():
    (name,) = re.findall(r'from_builtin\("(\w+)"', DRAWING)
    described = gpu.shader.__doc__.split(f"``{name}``")[1].split("``")[0]
    uniforms = set(re.findall(r'uniform_float\("(\w+)"', DRAWING))
    assert all(uniform in described for uniform in uniforms - {"color"})  # 4.2 does not list that.


def test_icons_and_gizmo_properties_exist():
    known = bpy.types.UILayout.bl_rna.functions["label"].parameters["icon"].enum_items.keys()
    sources = "".join(path.read_text() for path in (ROOT / "ui").glob("*.py"))
    assert set(re.findall(r'icon="(\w+)"', sources)) <= set(known)
    used = set(re.findall(r"\bgizmo\.(\w+)", sources))
    assert used - {"stem"} <= {
        *bpy.types.Gizmo.bl_rna.properties.keys(),
        *bpy.types.Gizmo.bl_rna.functions.keys(),
    }
    assert all(hasattr(bpy.types.Gizmo, name) for name in ("new_custom_shape", "draw_custom_shape"))
