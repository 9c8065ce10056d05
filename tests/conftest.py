"""Loads the checkout as `catenary`, whatever its folder is called, and keeps Blender in order."""

import importlib.util
import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parents[1]
USER_FOLDER = os.environ["BLENDER_USER_RESOURCES"] = tempfile.mkdtemp(prefix="catenary-")

common = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", derandomize=True, max_examples=150, **common)
settings.register_profile("deep", max_examples=5000, **common)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

spec = importlib.util.spec_from_file_location("catenary", ROOT / "__init__.py")
catenary = sys.modules["catenary"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(catenary)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(ROOT / "tests/solver"):
            item.add_marker("once")
            item.add_marker("solver")


@pytest.fixture(scope="session")
def extension():
    catenary.register()
    return catenary


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory):
    """One for all the processes of this run."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own


@pytest.fixture
def scene(extension, caplog, request, monkeypatch, shared_folder):
    """An empty file. An error that a handler would only have logged or printed fails the test."""
    import bpy
    import group_store
    from catenary.styles import groups

    unhandled = []
    if not request.node.get_closest_marker("real_groups"):
        monkeypatch.setattr(groups, "build", group_store.storing(groups.build, shared_folder))
    monkeypatch.setattr(sys, "excepthook", lambda _, error, __: unhandled.append(error))
    bpy.ops.wm.read_homefile(use_empty=True)
    yield bpy.context.scene
    for error in unhandled:
        raise error
    assert not [entry.getMessage() for entry in caplog.get_records("call") if entry.exc_info]


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main():
    """With a property group registered, bpy crashes or hangs when the interpreter exits."""
    status = yield
    shutil.rmtree(USER_FOLDER, ignore_errors=True)
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(int(status))


@pytest.fixture(scope="session")
def archive(tmp_path_factory):
    """The extension's zip, which has passed Blender's validation."""
    from extension import build

    return build(tmp_path_factory.mktemp("dist"))
