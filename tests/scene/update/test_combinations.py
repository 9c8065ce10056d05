"""Random settings and commands on every kind of cable: no NaN, and only the listed refusals."""

import os
import random
import re

import bpy
import looks
import numpy as np
import pytest
import shares
import stage
import twins
from catenary import api
from catenary.scene.data import record
from catenary.scene.update import registry
from catenary.scene.viewport import drawn_spans, handles, readouts
from catenary.settings import Use
from eyes import view_from

pytestmark = pytest.mark.usefixtures("scene")
SEEDS = int(os.environ.get("MIXTURES", 42))
KINDS, NET = 7, 6
# Why these settings may leave a cable with no shape. Any command may then be refused for that.
FAULTS = [
    "A web needs three anchors or more",
    "(A pin of the net|An anchor) is below the floor",
    "Pick a collection to collide with",
    "The floor is missing",
    "The lowest height is above an anchor",
    r'The guide "\w+" has no attribute "slack"',
    r'The (terrain|floor|object to scale with) "\w+" (is this cable|must be a mesh)',
    "The tension is too low to hold the cable up",
    "The cable does not come to rest in 1,000 steps",  # As one may that weighs next to nothing.
    "A draped cable takes 8 to 2,000 segments",
    r"(Span \d+|The cable) (is too short for its route|has no length)",
]
OF_MODELS = r'The [a-z ]+ "\w+" is (empty|this cable|not a curve)'
# And why each may be refused for a cable that has one.
COMMANDS = {
    "convert": ["Poles need a mesh cable"],
    "rebuild": [],
    "add_weight": [],
    "add_override": ["has an override already", "pieces of a net or a structure have no shape"],
    "make_game_mesh": [OF_MODELS],
    "to_armature": ["too many bones"],
    "to_cloth": [
        "An arch does not hang",
        "not a net or a structure",
        "is taut, so it cannot rest",
        "has a free end",
    ],
    "drop_again": ["Collide is off", "Settle is off"],
}


def new_cable(kind):
    points = [(0, 0, 3), (4, 0, 3), (5, 4, 5)]
    look = {"radius": 0.1, "segments": 8, "sides": 3}
    return [
        lambda: api.hang(*stage.empties(*points), **look),
        lambda: api.hang(*map(stage.pole, points), **look),
        lambda: api.hang_along(stage.guide(points), stage.pole(), **look),
        lambda: api.hang_spans(points[:2], points[1:], **look),
        lambda: api.lay(points, **look),
        lambda: api.hang(*stage.empties(*points), collide="SCENE", **look),
        lambda: api.hang_net(stage.mesh("Sail", points, faces=[(0, 1, 2)]), [0, 1], **look),
    ][kind]()


def fault_of(cable):
    """Why it has no shape, if it has none."""
    bpy.context.view_layer.update()
    return record.read(cable).problem


def any_value(chance, prop, things):
    if prop.type == "ENUM":
        return chance.choice(prop.enum_items.keys())
    if prop.type == "BOOLEAN":
        return chance.random() < 0.7
    if prop.type == "POINTER":
        return chance.choice([*things, None]) if prop.fixed_type.identifier == "Object" else None
    if prop.type == "STRING":
        return chance.choice(("", "", "slack"))
    if prop.type == "INT":
        return chance.choice((0, 1, 2, 3))
    numbers = [chance.choice((0, -1, 0.3, 1, 7)) for _ in range(3)]
    return numbers if prop.is_array else numbers[0]


@pytest.mark.parametrize("seed", shares.first(KINDS, range(SEEDS)))
def test_any_mixture(seed, scene, tmp_path):
    chance, cable = random.Random(seed), new_cable(seed % KINDS)
    things = [looks.box(location=(0, 0, -1)), looks.outline(), stage.add("Empty"), cable]
    names = [
        *(name for name in registry.settings(Use.KEYWORD) if name != "pass_through"),
        *["structure", "style", "physics", "mode", "strands", "floor", "collide"] * 5,
    ]
    cable.catenary.radials = cable.catenary.web_turns = cable.catenary.hangers = 3
    for _ in range(25):
        if chance.random() < 0.2:
            stage.select(cable)
            command, before = chance.choice(list(COMMANDS)), stage.census()
            try:
                getattr(bpy.ops.catenary, command)()
            except RuntimeError as error:
                accepted = [*COMMANDS[command], *FAULTS * bool(fault_of(cable))]
                assert any(re.search(each, str(error)) for each in accepted), command
                assert stage.census() == before
            cable = bpy.data.objects["Net" if seed % KINDS == NET else "Cable"]
            things[-1] = cable
        else:
            prop = cable.catenary.bl_rna.properties[chance.choice(names)]
            setattr(cable.catenary, prop.identifier, any_value(chance, prop, things))
        scene.frame_set(chance.randint(1, 9))
        assert "Unexpected" not in looks.warning(cable)
        if fault := fault_of(cable):
            assert any(re.search(each, fault) for each in FAULTS), fault
        assert np.isfinite(stage.line(cable)).all()
        handles.near(cable, view_from((0, -30, 0), (0, 0, 0)))
        readouts.tension_bands(cable)
        if (
            (found := drawn_spans.of(cable))
            and cable.catenary.structure == "NONE"
            and seed % KINDS != NET
        ):
            assert any(
                line.startswith("Length ") for line in readouts.span_caption(cable, found, 0)
            )
    if fault := fault_of(cable):
        with pytest.raises(api.CatenaryError, match=re.escape(fault)):
            api.bake(cable, 1, 2)
        return
    api.span_table(cable, tmp_path / "t.csv")
    rows = (tmp_path / "t.csv").read_text(encoding="utf-8-sig").splitlines()
    assert len(rows) == 1 + len(api.measure(cable).length)
    cable.catenary.viewport_detail = "FULL"
    baked = api.bake(cable, scene.frame_current, scene.frame_current + 1)
    assert twins.is_alike(twins.shown(baked), twins.shown(cable))
