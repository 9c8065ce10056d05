"""Random everyday work, judged in three ways.

Plain cables are held to a model that knows their true curves. Cables of every kind are held to a
freshly made twin, while a user edits whatever was made from them and must lose none of that.
A draped cable is held to how it lay, unless the step was an act on it.
`SOAK_DAYS=200` makes that 10,000 steps.
"""

import os
import random
import re
import tempfile
from pathlib import Path

import bpy
import numpy as np
import pytest
import rooms
import setday
import shares
import stage
import twins
import workday
from catenary import api
from catenary.scene.data import caches
from catenary.scene.data.cable_settings import settings_of
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from oracle import Cable

places = st.tuples(*[st.integers(-40, 40).map(lambda x: x / 4)] * 3)
picks = st.integers(0, 99)
shapes = st.one_of(
    st.tuples(st.just("length_factor"), st.sampled_from([0, 0.001, 0.125, 2])),
    st.tuples(st.just("length"), st.sampled_from([1, 15.25, 40])),
)
with_cable = precondition(lambda self: self.cables)


def thing(label):
    """By a label of the test's own, since names change and reopening replaces every object."""
    return next(o for o in bpy.context.scene.objects if o.get("label") == label)


class PlainDay(RuleBasedStateMachine):
    @initialize()
    def new_file(self):
        bpy.ops.wm.read_homefile(use_empty=True)
        self.labels, self.anchors, self.cables = 0, [], {}
        for place in ((0, 0, 0), (10, 0, 0), (3, 4, 5)):
            self.add_anchor(place)

    def label(self, new):
        self.labels = new["label"] = self.labels + 1
        return self.labels

    def anchor(self, pick):
        return self.anchors[pick % len(self.anchors)]

    def cable(self, pick):
        label = list(self.cables)[pick % len(self.cables)]
        return thing(label), self.cables[label]

    def whole(self, model):
        return model["live"] and set(model["ends"]) <= set(self.anchors)

    @rule(place=places)
    def add_anchor(self, place):
        self.anchors.append(self.label(stage.add("Anchor", location=place)))

    @rule(first=picks, second=picks, shape=shapes, output=st.sampled_from(["MESH", "CURVE"]))
    def hang(self, first, second, shape, output):
        ends = [self.anchor(first), self.anchor(second)]
        cable = api.hang(*map(thing, ends), output=output, segments=8, **dict([shape]))
        self.cables[self.label(cable)] = {"ends": ends, "shape": shape, "live": True}

    @rule(pick=picks, place=places, keyed=st.booleans())
    def move_anchor(self, pick, place, keyed):
        anchor = thing(self.anchor(pick))
        anchor.location = place
        if keyed:
            anchor.keyframe_insert("location")

    @rule(frame=st.integers(1, 9))
    def change_frame(self, frame):
        bpy.context.scene.frame_set(frame)

    @rule(pick=picks, place=places)
    def parent_anchor(self, pick, place):
        thing(self.anchor(pick)).parent = stage.add("Parent", location=place)

    @rule(pick=picks, hidden=st.booleans())
    def hide_anchor(self, pick, hidden):
        thing(self.anchor(pick)).hide_set(hidden)

    @precondition(lambda self: len(self.anchors) > 2)
    @rule(pick=picks)
    def delete_anchor(self, pick):
        doomed = thing(label := self.anchor(pick))
        doomed.hide_set(False)
        stage.select(doomed)
        bpy.ops.object.delete()
        self.anchors.remove(label)

    @rule(name=st.sampled_from(["A", "Cable", '"]x']))
    def rename_everything(self, name):
        for block in [*bpy.data.objects, *bpy.data.meshes, *bpy.data.node_groups]:
            block.name = name

    @rule()
    def save_and_reopen(self):
        with tempfile.TemporaryDirectory() as folder:
            stage.reopen(Path(folder, "day.blend"))

    @with_cable
    @rule(pick=picks, shape=shapes, segments=st.integers(1, 12))
    def change_settings(self, pick, shape, segments):
        cable, model = self.cable(pick)
        setattr(cable.catenary, *shape)
        cable.catenary.segments, model["shape"] = segments, shape

    @with_cable
    @rule(pick=picks, end=st.integers(0, 1), other=picks)
    def pick_anchor(self, pick, end, other):
        cable, model = self.cable(pick)
        model["ends"][end] = self.anchor(other)
        cable.catenary.anchors[end].object = thing(self.anchor(other))

    @with_cable
    @rule(pick=picks, place=places, scale=st.sampled_from([1, 0.5, -2]))
    def transform_cable(self, pick, place, scale):
        cable, _ = self.cable(pick)
        cable.location, cable.rotation_euler, cable.scale.y = place, place, scale

    @with_cable
    @rule(pick=picks, live=st.booleans())
    def pause_or_resume(self, pick, live):
        cable, model = self.cable(pick)
        cable.catenary.live = model["live"] = live

    @with_cable
    @rule(pick=picks, action=st.sampled_from(["convert", "edit", "bake", "apply"]))
    def operate(self, pick, action):
        cable, model = self.cable(pick)
        if not self.whole(model):
            return
        stage.select(cable)
        if action == "edit":
            bpy.ops.object.editmode_toggle()
            bpy.ops.object.editmode_toggle()
        elif action == "bake":
            api.bake(cable, 1, 2).pop("label", None)
        else:
            getattr(bpy.ops.catenary, action)()
        if action == "apply":
            del self.cables[cable["label"]]

    @with_cable
    @rule(pick=picks, linked=st.booleans())
    def duplicate(self, pick, linked):
        cable, model = self.cable(pick)
        if not self.whole(model):
            return
        ends = [thing(label) for label in model["ends"]]
        for anchor in ends:
            anchor.hide_set(False)
        stage.select(*ends, cable)
        bpy.ops.object.duplicate(linked=linked)
        labels = [(copy["label"], copy) for copy in bpy.context.selected_objects]
        new = {old: self.label(copy) for old, copy in labels}
        self.anchors += {new[label] for label in model["ends"]}
        self.cables[new[cable["label"]]] = {**model, "ends": [new[end] for end in model["ends"]]}

    @invariant()
    def live_cables_are_on_their_true_curves(self):
        for label, model in self.cables.items():
            points = stage.line(thing(label))
            assert np.isfinite(points).all()
            if self.whole(model):
                start, end = (stage.where(thing(anchor)) for anchor in model["ends"])
                name, value = model["shape"]
                shape = {name.removeprefix("length_"): value}
                stage.assert_hangs(points, start, end, **shape)
                assert len(points) == thing(label).catenary.segments + 1
                if Cable(start, end, **shape).length > np.linalg.norm(end - start):
                    assert api.measure(thing(label)).status[0] == api.Status.OK


@pytest.mark.slow
def test_plain_cables_stay_on_their_true_curves(scene):
    days = settings.default.max_examples // 10
    run_state_machine_as_test(
        PlainDay,
        settings=settings(max_examples=days, phases=[Phase.generate], stateful_step_count=40),
    )


# Messages about what was done to this very cable, which a twin cannot share.
OF_HISTORY = ("joined, applied", "Change refused", "Find Docks", "circle", "moves with it")
OF_HISTORY += ("not in effect", "that span is gone", "frame late", "change with the frame")
OF_HISTORY += ("Only those that match",)  # Docks are paired once, and a twin pairs them anew.
OF_SUBSTITUTES = r"(\. )?The (bake|standalone copy) is out of date: .*"


def check_against_twin(cable, was_rebuilt):
    message = re.sub(OF_SUBSTITUTES, "", api.message(cable))
    line, shown = stage.line(cable), twins.shown(cable)
    assert "Unexpected" not in message
    assert np.isfinite(line).all() and np.isfinite(shown).all()
    assert not (was_rebuilt and ("joined, applied" in message or "Find Docks" in message))
    if not cable.catenary.live or any(words in message for words in OF_HISTORY):
        return
    if cable.catenary.collide != "NONE":
        # A twin would lie on top of it. But what it shows must follow from the file alone.
        caches.clear_all()
        if not message:
            solved = api.measure(cable).polyline(cable.catenary.segments).reshape(-1, 3)
            assert twins.is_alike(solved, line[: len(solved)]), "it is not as it would be solved"
        return
    may_stiffen = settings_of(cable).is_animated("bending_length")
    if may_stiffen or ("A curve is a round" in message and bpy.data.actions):
        return  # A key alone gives it finer segments, or that hint, and a twin has no keys.
    with twins.twin_of(cable) as twin:
        assert bool(api.message(twin)) == bool(message), message or api.message(twin)
        if message:
            return
        assert twins.is_alike(line, stage.line(twin)), "the centre line differs"
        fresh = twins.shown(twin)
    is_refined = {"Catenary Kinks", "Catenary Bundle"} & set(cable.modifiers.keys())
    if (
        is_refined or cable.catenary.style in ("ROPE", "CORRUGATED", "CUSTOM")
    ) and bpy.data.actions:
        # These keep the number of vertices from the frame of their last edit.
        assert (len(shown) > len(line)) == (len(fresh) > len(line))
    elif cable.matrix_world.to_quaternion().angle and has_plumb_span(cable):
        assert shown.shape == fresh.shape  # It has no plane, so rounding picks its roll.
    else:
        assert twins.is_alike(shown, fresh), "the look differs"


def has_plumb_span(cable):
    chords = np.diff(api.measure(cable).sample(2), axis=1)[:, 0]
    return (np.linalg.norm(np.cross(chords, cable.catenary.gravity), axis=1) < 1e-4).any()


def check_users_data(day):
    numbers = {
        each["number"] for each in bpy.data.materials if each.get("number") == each.pass_index
    }
    assert numbers == set(range(1, day.materials + 1))
    assert sorted(len(stage.surface(part)) for part in workday.with_role("part")) == [4, 8]
    day.belongings.assert_whole()
    for cable in workday.cables():
        copy = cable.catenary.substitute
        assert cable.hide_render == bool(cable.get("hidden") or copy)
        assert copy is None or copy.users_collection
        if cable.get("pinned"):
            assert "Mine" in cable.modifiers
            assert cable.vertex_groups["Pin"].weight(0) == 0.5


@pytest.mark.parametrize("seed", shares.first(2, range(int(os.environ.get("SOAK_DAYS", 8)))))
def test_every_cable_equals_a_fresh_twin_or_has_a_message(scene, tmp_path, seed):
    day, log = workday.Workday(random.Random(seed), tmp_path), []
    for _ in range(50):
        log.append(step := day.pick(day.steps()))
        try:
            rebuilt = getattr(day, step)()
            day.trim()
            for cable in workday.cables():
                check_against_twin(cable, cable == rebuilt)
            check_users_data(day)
        except Exception as error:
            error.add_note(f"Step {len(log)}, after {', '.join(log[-6:])}")
            error.add_note(str([twins.changed_settings(each) for each in workday.cables()]))
            raise


@pytest.mark.parametrize("seed", shares.first(1, range(int(os.environ.get("SOAK_DAYS", 4)))))
def test_a_layout_changes_only_by_an_act_on_it(scene, tmp_path, seed):
    day, log = setday.SetDay(random.Random(seed), tmp_path), []
    for step in day.chance.sample(day.steps() * 2, 30):
        log.append(step)
        before = day.line()
        getattr(day, step)()
        after = day.line()
        assert api.message(day.cable) == "", log
        if step.startswith("keep_"):
            assert abs(after - before).max() < 1e-3, log
        elif step.startswith("nudge_"):
            apart = np.linalg.norm(after[:, None] - rooms.dense(before, 0.005), axis=2)
            assert apart.min(axis=1).max() < 0.06, log
        assert not rooms.crosses(stage.line(day.cable), day.triangles()), log
