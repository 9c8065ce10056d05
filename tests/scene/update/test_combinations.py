"""Random settings and commands on every kind of cable: a message at worst, and never a NaN."""

import os
import random

import bpy
import looks
import numpy as np
import pytest
import stage
import twins
from catenary import api
from catenary.scene.update import registry
from catenary.scene.viewport import captions, handles, survey, tension_view
from catenary.settings import Use
from eyes import view_from

pytestmark = pytest.mark.usefixtures("scene")
SEEDS = 600 if os.environ.get("HYPOTHESIS_PROFILE") == "deep" else 42
KINDS, NET = 7, 6
COMMANDS = [
    "convert",
    "rebuild",
    "add_weight",
    "add_override",
    "make_game_mesh",
    "to_armature",
    "to_cloth",
    "drop_again",
]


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


@pytest.mark.parametrize("seed", range(SEEDS))
def test_any_mixture(seed, scene, tmp_path):
    chance, cable = random.Random(seed), new_cable(seed % KINDS)
    things = [looks.box(location=(0, 0, -1)), looks.outline(), stage.add("Empty"), cable]
    names = [
        *registry.settings(Use.KEYWORD),
        *["structure", "style", "physics", "mode", "strands", "floor", "collide"] * 5,
    ]
    cable.catenary.radials = cable.catenary.web_turns = cable.catenary.hangers = 3
    for _ in range(25):
        if chance.random() < 0.2:
            stage.select(cable)
            try:
                getattr(bpy.ops.catenary, chance.choice(COMMANDS))()
            except RuntimeError as error:
                assert "Traceback" not in str(error)
            cable = bpy.data.objects["Net" if seed % KINDS == NET else "Cable"]
            things[-1] = cable
        else:
            prop = cable.catenary.bl_rna.properties[chance.choice(names)]
            setattr(cable.catenary, prop.identifier, any_value(chance, prop, things))
        scene.frame_set(chance.randint(1, 9))
        assert "Unexpected" not in looks.warning(cable)
        assert np.isfinite(stage.line(cable)).all()
        handles.near(cable, view_from((0, -30, 0), (0, 0, 0)))
        tension_view.bands(cable)
        if (
            (found := survey.of(cable))
            and cable.catenary.structure == "NONE"
            and seed % KINDS != NET
        ):
            assert any(
                line.startswith("Length ") for line in captions.of_span(cable, found, 0, scene)
            )
    if looks.warning(cable) or not cable.catenary.live:
        # A refusal would be in order, and so would prove nothing. What was made is in the way.
        bpy.ops.wm.read_homefile(use_empty=True)
        scene = bpy.context.scene
        cable = new_cable(seed % KINDS)
    api.span_table(cable, tmp_path / "t.csv")
    rows = (tmp_path / "t.csv").read_text(encoding="utf-8-sig").splitlines()
    assert len(rows) == 1 + len(api.measure(cable).length)
    baked = api.bake(cable, scene.frame_current, scene.frame_current + 1)
    assert twins.is_alike(twins.shown(baked), twins.shown(cable))
