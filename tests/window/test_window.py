"""Plays each scenario in a real window. Screenshots go to build/screenshots/."""

import os
import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np
import pixels
import pytest
from extension import ROOT
from PIL import Image

BLENDER = os.environ.get("BLENDER") or shutil.which("blender")
WIDTH, HEIGHT = 1400, 900

pytestmark = [
    pytest.mark.slow,
    pytest.mark.once,
    pytest.mark.skipif(
        not (os.environ.get("BLENDER") or (BLENDER and shutil.which("Xvfb"))),
        reason="needs Xvfb, and BLENDER set to a Blender executable",
    ),
]


@pytest.fixture
def play(archive, tmp_path):
    screen = ["-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", tmp_path, "-nolisten", "tcp"]
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", "1", *screen], stdout=subprocess.PIPE, text=True
    )
    (tmp_path / "user").mkdir()
    variables = {
        "DISPLAY": f":{server.stdout.readline().strip()}",
        "WAYLAND_DISPLAY": "",
        "BLENDER_USER_RESOURCES": str(tmp_path / "user"),
        "EXTENSION_ZIP": str(archive),
        "SCREEN_FOLDER": str(tmp_path),
    }

    def run(name, module="scenarios"):
        import mpmath

        (tmp_path / "mpmath").symlink_to(Path(mpmath.__file__).parent)  # For the reference curve.
        paths = [
            str(p)
            for p in (ROOT / "tests/window", ROOT / "tests/support", ROOT / "tools", tmp_path)
        ]
        script = f"import sys; sys.path += {paths}; import hands; hands.play('{module}', '{name}')"
        window = ["--enable-event-simulate", "-p", "0", "0", str(WIDTH), str(HEIGHT)]
        done = subprocess.run(
            [BLENDER, "--factory-startup", *window, "--python-expr", script],
            env={**os.environ, **variables},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=500,
        )
        for dump in tmp_path.glob("*.xwd"):
            save_screenshot(dump)
        if "SCENARIO PASSED" not in done.stdout or "Traceback" in done.stdout:
            pytest.fail(done.stdout[-3000:], pytrace=False)

    yield run
    server.terminate()
    server.wait()


def save_screenshot(dump):
    data = dump.read_bytes()
    header = struct.unpack(">25I", data[:100])
    start = header[0] + 12 * header[19]  # After the header and the colour table.
    folder = ROOT / "build" / "screenshots"
    folder.mkdir(parents=True, exist_ok=True)
    picture = Image.frombytes("RGB", (WIDTH, HEIGHT), data[start:], "raw", "BGRX")
    picture.save(folder / f"{dump.stem}.png")


@pytest.mark.parametrize(
    "name",
    [
        "first_cable",
        "search_and_redo_panel",
        "add_menu",
        "duplicate_and_delete",
        "frame_change_while_drawing",
        "street_of_poles",
        "guide_and_cursor",
    ],
)
def test_scenario(play, name):
    play(name)


@pytest.mark.parametrize(
    "name",
    ["gizmos", "stiffness", "long_line", "hang_tool", "edit_mode", "many_at_once", "every_panel"],
)
def test_shaping(play, name):
    play(name, "shaping")


@pytest.mark.parametrize("name", ["presets_and_styles", "handing_over", "physics", "nets"])
def test_feature(play, name):
    play(name, "features")


@pytest.mark.parametrize(
    "name",
    [
        "press_play",
        "threaded_render_of_a_swing",
        "swing_rendered_under_a_ban",
        "progress_and_cancel",
        "for_the_farm",
        "in_the_node_editor",
    ],
)
def test_shots(play, name):
    play(name, "shots")


@pytest.mark.parametrize(
    "name",
    [
        "collide",
        "stroke",
        "slow_settling",
        "grab",
        "wrap_and_coil",
        "ordinary_edits",
        "on_a_guides_pole",
    ],
)
def test_draping(play, name):
    play(name, "draping")


@pytest.mark.parametrize(
    "name",
    [
        "header_and_redo",
        "industry_compatible",
        "from_cable_to_cable",
        "handles_land",
        "one_span_alone",
        "move_copy_delete",
        "pictures_and_color",
        "kit_poles",
        "making_real",
    ],
)
def test_dressing(play, name):
    play(name, "dressing")


@pytest.mark.parametrize("name", ["pair_after_pair", "join_rows"])
def test_patching(play, name):
    play(name, "patching")


def test_colors_show_in_solid_view(play):
    play("solid_colors", "patching")
    picture = Image.open(ROOT / "build" / "screenshots" / "solid_colors.png")
    seen = np.array(picture.crop((60, 120, 850, 780)), int).reshape(-1, 3)
    # The swatch, the bake, two strands and two pennants.
    for hue in ((1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 0), (1, 0, 1), (0, 1, 1)):
        on = np.array(hue, bool)
        assert (seen[:, on].min(axis=1) > seen[:, ~on].max(axis=1) + 80).sum() > 500, hue


@pytest.mark.parametrize("run", range(int(os.environ.get("SOAK_RUNS", "1"))))
def test_threaded_render(play, tmp_path, run):
    play("threaded_render")
    frames = sorted(tmp_path.glob("frame_*.png"))
    assert len(frames) == 200
    for number in (*range(0, 200, 13), 199):
        end = (5 - 4 * number / 199, 0, 3)
        pixels.assert_shows(frames[number], (-5, 0, 3), end, radius=0.15, centre=(0, 0), length=12)
