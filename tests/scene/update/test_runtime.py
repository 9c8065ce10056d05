"""The state of a run is one object, and all else that a module keeps can be dropped at any time."""

import ast
import importlib
from contextvars import ContextVar

import bpy
import numpy as np
import pytest
import rooms
import stage
from catenary import api
from catenary.scene.data import caches, runtime
from catenary.scene.data.runtime import Roster
from catenary.scene.update import handlers, own_anchors, pending, rebuild, solutions, watch
from catenary.scene.update.contexts import new_context
from extension import ROOT
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")

# What else a module may keep. None of it is about a file.
OTHER_LIFETIMES = {
    "state": "the state of the run itself",
    "_ALL": "the list of the caches",
    "_groups": "the registered property groups",
    "tool": "the Hang Cable tool's settings, which last from file to file",
}
MUTATORS = {"add", "append", "clear", "discard", "extend", "insert", "pop", "popitem"}
MUTATORS |= {"remove", "setdefault", "update"}


def changed_names(tree):
    """The names that code writes into, as in `name[key] = 1`, `name.x = 1` or `name.add(1)`."""
    for node in ast.walk(tree):
        is_stored = isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
        is_mutator = isinstance(node, ast.Attribute) and node.attr in MUTATORS
        if isinstance(node, ast.Subscript | ast.Attribute) and (is_stored or is_mutator):
            yield getattr(node.value, "id", "")
        elif isinstance(node, ast.Global):
            yield from node.names


def test_no_module_keeps_other_state_or_patches_a_class():
    found = []
    for path in (ROOT / "scene").rglob("*.py"):
        parts = path.relative_to(ROOT).with_suffix("").parts
        module = importlib.import_module(".".join(("catenary", *parts)).removesuffix(".__init__"))
        tree = ast.parse(path.read_text(encoding="utf-8"))
        functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
        changed = {name for function in functions for name in changed_names(function)}
        statements = [node for node in tree.body if isinstance(node, ast.Assign | ast.AnnAssign)]
        names = (node for each in statements for node in ast.walk(each))
        own = {n.id for n in names if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        for name, value in vars(module).items():
            if name in OTHER_LIFETIMES or isinstance(value, caches.Cache | Roster | ContextVar):
                continue
            is_constant = name.lstrip("_")[0].isupper()
            is_variable = name in own and not (is_constant or callable(value) or "__" in name)
            if is_variable or (name in changed and (name in own or is_constant)):
                found.append(f"{'/'.join(parts)}: {name}")
    assert found == []


def test_loading_a_file_makes_the_state_anew_and_undo_does_not(tmp_path):
    api.hang(*stage.pair())
    bpy.ops.ed.undo_push()
    first = runtime.state
    first.held.add(-1)
    stage.add("Other")
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert runtime.state is first
    stage.reopen(tmp_path / "again.blend")
    assert runtime.state is not first and not runtime.state.held


def a_working_day(between):
    """Edit and play some cables, and return what shows after each step."""
    bpy.ops.wm.read_homefile(use_empty=True)
    scene, seen = bpy.context.scene, []

    def look():
        between()
        bpy.context.view_layer.update()
        between()
        cables = sorted(api.cables(), key=lambda cable: cable.name)
        middles = [api.measure(cable).at([0.5])[0, 0] for cable in cables]
        said = [cable.name for cable in watch.flagged_cables(9)], scene.render.use_lock_interface
        points = np.vstack([*middles, *map(stage.stored_line, cables)])
        seen.append((points, said, sorted(bpy.data.objects.keys())))
        between()

    crate = rooms.crate((1, 5, 0.2), (0.4, 2, 0.4))
    a, b, c, d = stage.empties((0, 0, 0), (2, 0, 0), (0, 9, 0), (2, 9, 0))
    stage.key(b, "location", {6: (1.5, 0.6, 0), 1: (2, 0, 0)})
    swinging = api.hang(a, b, length=3, inertia=True, segments=16)
    api.hang(api.Anchor(swinging, place=0.5), (1, -2, 0))
    draped = api.hang((0, 5, 0.5), (2, 5, 0.5), length=2.4, collide="SCENE", segments=24)
    own_anchors.claim(short := api.hang(c, d, length=1), (c, d))
    own_anchors.note_as_made(c)
    steps = (
        lambda: setattr(scene.render, "use_lock_interface", False),
        lambda: setattr(crate.location, "z", 0.15),
        lambda: scene.collection.objects.link(draped.copy()),
        lambda: scene.frame_set(2),
        lambda: scene.frame_set(5),
        lambda: setattr(scene, "frame_start", 3),
        lambda: bpy.data.objects.remove(short),
    )
    look()
    for step in steps:
        step()
        look()
    assert "C" not in bpy.data.objects
    return seen


def test_dropping_the_caches_at_any_moment_loses_nothing():
    kept, dropped = a_working_day(lambda: None), a_working_day(caches.clear_all)
    for step, (expected, found) in enumerate(zip(kept, dropped, strict=True)):
        assert found[0] == approx(expected[0], abs=1e-5), step
        assert found[1:] == expected[1:], step


def test_a_held_cable_stays_held_when_the_caches_are_dropped():
    a, b = stage.pair()
    line = stage.line(cable := api.hang(a, b))
    with handlers.holding([cable]), handlers.watching() as changed:
        caches.clear_all()
        b.location.z = 3
        assert np.array_equal(stage.line(cable), line)
    assert changed == {cable}


def test_waiting_and_cancelled_work_outlasts_the_caches(monkeypatch):
    monkeypatch.setattr(pending, "_call_operator", lambda: None)
    rooms.crate((1, 0, 0.2), (0.4, 2, 0.4))
    a, b = stage.empties((0, 0, 0.5), (2, 0, 0.5))
    line = stage.line(cable := api.hang(a, b, length=2.4, collide="SCENE", segments=24))
    with handlers.holding([cable]):
        b.location.y = 0.3
        context = new_context(bpy.context.evaluated_depsgraph_get())
        rebuild.rebuild([cable], context, deadline=1e-9)
    caches.clear_all()
    assert pending.count() == 1
    pending.cancel()
    caches.clear_all()
    cable.update_tag()
    assert np.array_equal(stage.line(cable), line)
    assert api.message(cable) == solutions.CANCELLED
    b.location.y = 0.2
    assert stage.line(cable)[-1] == approx((2, 0.2, 0.5), abs=1e-5)
    assert api.message(cable) == ""
