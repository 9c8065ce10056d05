"""The zip, the wheel and a git URL, each installed away from the checkout."""

import re
import shutil
import subprocess
import sys
import tomllib
import zipfile

import bpy
import environments
import pytest
from catenary import api
from extension import ROOT
from processes import run_python

HANG = """
    cable = api.hang((0, 0, 0), (10, 0, 0), length=12)
    cable.catenary.anchors[1].point.x = 8
    print("sag %.4f" % -min(vertex.co.z for vertex in cable.data.vertices))
"""
ROOMS = {"__init__.py", "api.py", "operators", "presets", "scene", "solver", "styles", "ui"}
ROOMS |= {"fields.py", "keywords.py", "py.typed", "saved_format.py", "settings.py"}


def test_zip_holds_only_what_runs(archive):
    names = zipfile.ZipFile(archive).namelist()
    assert {name.split("/")[0] for name in names} == ROOMS | {"LICENSE", "blender_manifest.toml"}
    assert all(
        name.endswith((".py", "/")) for name in names if "/" in name and "presets/" not in name
    )
    assert "presets/catenary/Bunting.png" in names


def test_manifest_uses_blenders_own_tags(archive):
    from _bpy_internal.extensions.tags import addons

    manifest = tomllib.loads(zipfile.ZipFile(archive).read("blender_manifest.toml").decode())
    assert set(manifest["tags"]) <= set(addons)
    assert manifest["license"] == ["SPDX:GPL-3.0-or-later", "SPDX:CC0-1.0"]
    assert manifest["version"] == api.__version__
    assert f"\n## {api.__version__}\n" in (ROOT / "CHANGELOG.md").read_text("utf-8")


@pytest.mark.slow
def test_zip_installs_runs_and_disables_in_a_clean_user_folder(archive, tmp_path):
    code = f"""
    import bpy
    bpy.ops.extensions.package_install_files(
        filepath={str(archive)!r}, repo="user_default", enable_on_install=True
    )
    from bl_ext.user_default.catenary import api
    {HANG}
    bpy.ops.preferences.addon_disable(module="bl_ext.user_default.catenary")
    try:
        api.hang((0, 0, 0), (1, 0, 0))
    except api.CatenaryError as error:
        print(error)
    """
    printed = run_python(code, tmp_path)
    assert "sag 4.0211" in printed
    assert "extension is disabled" in printed


@pytest.mark.slow
@pytest.mark.once
@pytest.mark.parametrize("way", ["wheel", "git"])
def test_pip_install(way, tmp_path):
    def run(*command):
        subprocess.run(command, cwd=tmp_path, check=True)

    clone = tmp_path / "my-repo"
    shutil.copytree(
        ROOT, clone, ignore=shutil.ignore_patterns(".*", "build", "dist", "__pycache__")
    )
    run(sys.executable, "-m", "venv", "env")
    python = next((tmp_path / "env").glob("[bS]*/python*"))
    if way == "wheel":
        run(python, "-m", "pip", "wheel", "-q", "--no-deps", clone)
        source = next(tmp_path.glob("catenary-*.whl"))
    else:
        git = ["git", "-C", clone, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Test"]):
            run(*git, *command)
        source = f"git+{clone.as_uri()}"
    run(python, "-m", "pip", "install", "-q", source)
    shutil.rmtree(clone, ignore_errors=True)

    code = """
    import importlib.util
    from catenary import solver
    assert importlib.util.find_spec("bpy") is None
    print("sag %.5f" % solver.solve((0, 0, 0), (10, 0, 0), length=12).sag)
    """
    assert "sag 2.92344" in run_python(code, tmp_path, python, clean_exit=True)

    # This interpreter has the bpy wheel. Give it the installed package alone.
    installed = next((tmp_path / "env").rglob("site-packages/catenary"))
    assert {path.name for path in installed.iterdir()} - {"__pycache__"} == ROOMS
    shutil.copytree(installed, tmp_path / "only" / "catenary")
    code = f"\n    from catenary import api{HANG}"
    printed = run_python(
        code, tmp_path, clean_exit=bpy.app.version >= (4, 5), PYTHONPATH=str(tmp_path / "only")
    )
    assert "sag 4.0211" in printed


@pytest.mark.slow
def test_a_second_copy_is_refused_and_the_first_goes_on(archive, tmp_path):
    code = f"""
    import bpy, addon_utils
    bpy.context.preferences.extensions.repos.new(name="Other", module="other")
    for repo, is_first in (("user_default", True), ("other", False)):
        bpy.ops.extensions.package_install_files(
            filepath={str(archive)!r}, repo=repo, enable_on_install=is_first
        )
    addon_utils.enable("bl_ext.other.catenary", handle_error=print)
    import bl_ext.other.catenary as second
    second.unregister()
    from bl_ext.user_default.catenary import api
    {HANG}
    bpy.ops.catenary.add_at_cursor()
    print(len(bpy.data.objects), addon_utils.check("bl_ext.other.catenary"))
    """
    printed = run_python(code, tmp_path)
    assert "Another copy of Catenary is enabled (bl_ext.user_default.catenary)" in printed
    assert "sag 4.0211" in printed
    assert "(False, False)" in printed


def test_the_extensions_platforms_rules(archive):
    files = zipfile.ZipFile(archive)
    assert tomllib.loads(files.read("blender_manifest.toml").decode())["copyright"]
    for name in (name for name in files.namelist() if name.endswith(".py")):
        assert not re.search(r"import (threading|_thread)|np\.int32", files.read(name).decode()), (
            name
        )


@pytest.mark.parametrize("python", [(3, 11), (3, 13), (3, 14)])
def test_an_intel_mac_gets_the_blenders_that_exist_there(monkeypatch, python):
    monkeypatch.setattr(environments.platform, "system", lambda: "Darwin")
    monkeypatch.setattr(environments.platform, "machine", lambda: "x86_64")
    monkeypatch.setattr(environments, "RUNNING", "{}.{}".format(*python))
    assert (environments.blenders(), environments.default_blender()) == (["4.2", "4.5"], "4.5")


def test_a_machine_with_no_bpy_is_told_so_in_a_line(monkeypatch):
    monkeypatch.setattr(environments.platform, "system", lambda: "Linux")
    monkeypatch.setattr(environments.platform, "machine", lambda: "aarch64")
    with pytest.raises(SystemExit, match=r"^Blender has no bpy module for Linux on aarch64$"):
        environments.default_blender()
