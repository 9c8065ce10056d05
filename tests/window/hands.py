"""Runs inside a Blender window, and works it with simulated input.

A scenario is a generator: at each yield Blender handles the events so far and redraws.
"""

import importlib
import os
import shutil
import sys
import traceback
from pathlib import Path

import bpy
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Euler

mouse = {"x": 500, "y": 450}


def window():
    return bpy.context.window_manager.windows[0]


def area():
    return next(area for area in window().screen.areas if area.type == "VIEW_3D")


def region(kind):
    return next(region for region in area().regions if region.type == kind)


def api():
    return importlib.import_module("bl_ext.user_default.catenary.api")


def send(kind, value, **options):
    window().event_simulate(kind, value, **mouse, **options)


def settle(ticks=3):
    for _ in range(ticks):
        yield


def move(x, y, **options):
    mouse.update(x=round(x), y=round(y))
    send("MOUSEMOVE", "NOTHING", **options)
    yield from settle(2)


def press(key, **options):
    send(key, "PRESS", **options)
    yield
    if "WHEEL" not in key:
        send(key, "RELEASE", **options)
    yield from settle()


def write(text):
    for letter in text:
        key = {" ": "SPACE", ".": "PERIOD"}.get(letter, letter.upper())
        key = f"NUMPAD_{key}" if key.isdigit() else key
        send(key, "PRESS", unicode=letter)
        send(key, "RELEASE")
    yield from settle(4)


def click(x, y, **options):
    yield from move(x, y, **options)
    yield from press("LEFTMOUSE", **options)


def drag(start, end, midway=tuple, button="LEFTMOUSE", **options):
    """`midway` returns steps to take before letting go."""
    yield from move(*start)
    send(button, "PRESS")
    yield
    for place in np.linspace(start, end, 6)[1:]:
        yield from move(*place, **options)
    yield from midway()
    send(button, "RELEASE")
    yield from settle()


def over_view():
    yield from move(region("WINDOW").x + 420, region("WINDOW").y + 560)


def search(text):
    yield from over_view()
    yield from press("F3")
    yield from write(text)
    yield from press("RET")


def undo():
    yield from over_view()
    yield from press("Z", ctrl=True)


def redo():
    yield from over_view()
    yield from press("Z", ctrl=True, shift=True)


def on_screen(point):
    view = region("WINDOW")
    x, y = location_3d_to_region_2d(view, area().spaces.active.region_3d, point)
    return view.x + x, view.y + y


def look_at(location, distance, rotation=(np.pi / 2, 0, 0)):
    view = area().spaces.active.region_3d
    view.view_location, view.view_distance = location, distance
    view.view_rotation = Euler(rotation).to_quaternion()
    yield from settle()


def sidebar_button():
    sidebar = region("UI")
    return sidebar.x + 100, sidebar.y + sidebar.height - 48


def hovered_property(within):
    with bpy.context.temp_override(window=window(), area=area(), region=within):
        return (bpy.context.property or (None, ""))[1]


def find_in_header(path):
    """Hover along the tool's header until the pointer is on a property."""
    header = region("TOOL_HEADER")
    for x in range(header.x + 10, header.x + header.width, 20):
        yield from move(x, header.y + header.height // 2)
        if hovered_property(header).endswith(path):
            return x + 35, mouse["y"]
    raise AssertionError(f"no field for {path}")


def enter(place, text):
    """Type into a number field."""
    yield from click(*place)
    yield from write(text)
    yield from press("RET")


def find_field(path, within=None, x=170):
    """Hover down a region until the pointer is on the property whose path ends so."""
    within = within or region("UI")
    for y in range(within.y + within.height - 30, within.y, -9):
        yield from move(within.x + x, y)
        if hovered_property(within).endswith(path):
            return within.x + x, y - 3
    raise AssertionError(f"no field for {path}")


def open_panels(*names):
    """Show these sub-panels, or all. Python cannot open one, so they are registered as open."""
    from bl_ext.user_default.catenary import ui

    panels = [each for each in ui.CLASSES if getattr(each, "bl_parent_id", "")]
    assert {f"CATENARY_PT_{name}" for name in names} <= {each.__name__ for each in panels}
    for panel in reversed(panels):
        bpy.utils.unregister_class(panel)
    for panel in panels:
        if (name := panel.__name__.removeprefix("CATENARY_PT_")) in names or not names:
            panel.bl_options, panel.bl_idname = set(), f"CATENARY_PT_open_{name}"
            bpy.utils.register_class(panel)
    yield from settle(5)


def checkpoint():
    with bpy.context.temp_override(window=window()):
        bpy.ops.ed.undo_push(message="Set-up")
    yield from settle()


def screenshot(name):
    """Blender's own screenshot is black under software OpenGL, so copy the X server's screen."""
    for each in window().screen.areas:
        each.tag_redraw()
    yield from settle(5)
    _copy_screen(name)


def _copy_screen(name):
    folder = Path(os.environ["SCREEN_FOLDER"])
    shutil.copy(folder / "Xvfb_screen0", folder / f"{name}.xwd")


def _whole(module, name):
    from extension import install

    install(os.environ["EXTENSION_ZIP"])
    bpy.context.preferences.view.show_tooltips = False
    # Without a graphics card, smoothing is most of the time that a redraw takes.
    system = bpy.context.preferences.system
    system.viewport_aa, system.use_overlay_smooth_wire = "OFF", False
    yield from press("ESC")
    bpy.data.batch_remove([bpy.data.objects["Cube"]])
    area().spaces.active.show_region_ui = True
    yield from settle(5)
    region("UI").active_panel_category = "Catenary"
    yield from over_view()
    yield from getattr(importlib.import_module(module), name)()


def play(module, name):
    steps = _whole(module, name)

    def advance():
        try:
            next(steps)
        except BaseException as end:
            passed = isinstance(end, StopIteration)
            if passed:
                print("SCENARIO PASSED")
            else:
                traceback.print_exc()
                _copy_screen(f"failed_{name}")
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(0 if passed else 1)  # An exception in a timer would leave Blender running.
        return 0.03

    bpy.app.timers.register(advance, first_interval=0.5, persistent=True)
