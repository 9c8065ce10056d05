"""The manual keeps to the product."""

import ast
import re

import bpy
import pytest
import write_reference
from catenary import api
from catenary.scene.update import registry
from catenary.settings import Use
from extension import ROOT

PAGES = {path: path.read_text("utf-8") for path in (*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"))}
REFERENCE = [text for path, text in PAGES.items() if path.parent == write_reference.FOLDER]


def test_the_reference_lists_every_setting_as_it_is_declared(scene, extension):
    for text in REFERENCE:
        assert text == write_reference.rewritten(text, extension), "run tools/write_reference.py"
    for name, setting in registry.settings().items():
        if Use.HIDDEN not in setting.use and name not in write_reference.UNLISTED:
            assert any(f"`{name}`" in text for text in REFERENCE), name


@pytest.mark.once
def test_every_link_leads_somewhere():
    for path, text in PAGES.items():
        for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            goal = (path.parent / target).resolve() if target else path
            assert goal.exists(), (path.name, target)
            titles = re.findall(r"^#+ (.*)", PAGES[goal], re.MULTILINE) if heading else [""]
            slugs = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in titles]
            assert heading in slugs, (path.name, target, heading)


def test_the_examples_use_names_that_exist(scene):
    settings = bpy.types.Object.bl_rna.properties["catenary"].fixed_type.properties
    for text in PAGES.values():
        assert set(re.findall(r"\bapi\.(?!py)(\w+)", text)) <= set(api.__all__)
        assert all(name in settings for name in re.findall(r"\w\.catenary\.([a-z_]+) =", text))
        for code in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
            ast.parse(code)


@pytest.mark.once
def test_every_file_that_the_manual_names_exists():
    for path, text in PAGES.items():
        for name in re.findall(r"`((?:[\w.]+/)+\w+\.py)`", text):
            assert (ROOT / name).exists(), (path.name, name)
