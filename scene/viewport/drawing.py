"""Draws lines, marks and text in the viewport. All of the extension's GPU calls are here.

Points are in world space, and sizes are in pixels before the interface's scale.
"""

from collections.abc import Iterable
from typing import Any

import bpy
import blf
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ...solver.arrays import Floats
from .hang_tool import Sketch
from .view import View
from .window import ui_scale

Colour = tuple[float, ...]
CABLE: Colour = (1.0, 0.63, 0.16, 1.0)
NEXT: Colour = (1.0, 1.0, 1.0, 0.9)
SNAPPED: Colour = (0.3, 0.9, 1.0, 1.0)
WARNING: Colour = (1.0, 0.1, 0.1, 1.0)
# The strokes of a mark, in units of its size.
Glyph = tuple[tuple[tuple[float, float], tuple[float, float]], ...]
CROSS: Glyph = (((-1, -1), (1, 1)), ((-1, 1), (1, -1)))
TICK: Glyph = (((0, 0), (0, -1)), ((-0.6, -1), (0.6, -1)))
TEXT_SIZE = 11  # As Blender's own overlay text.
LINE_HEIGHT = 15


def polylines(lines: Floats, colour: Colour, width: float = 2) -> None:
    """Draw lines of shape (lines, points, 3) on top of everything."""
    if not len(lines):
        return
    pairs: Any = np.stack((lines[:, :-1], lines[:, 1:]), axis=2).reshape(-1, 3).astype(np.float32)
    shader: Any = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", width * ui_scale())
    shader.uniform_float("color", colour)
    gpu.state.blend_set("ALPHA")
    batch_for_shader(shader, "LINES", {"pos": pairs}).draw(shader)
    gpu.state.blend_set("NONE")


def marks(view: View, points: Iterable[Floats], glyph: Glyph, colour: Colour, size: float) -> None:
    """Draw a glyph at each point that is on screen. Glyphs are not round, unlike handles."""
    lines = [
        [view.at_depth_of(point, view.project(point) + end * size * ui_scale()) for end in stroke]
        for point in points
        if view.shows(point)
        for stroke in np.array(glyph)
    ]
    polylines(np.array(lines), colour)


def label(pixel: Floats, lines: list[str], colour: Colour) -> None:
    """Draw text below and to the right of a pixel."""
    scale = ui_scale()
    blf.size(0, TEXT_SIZE * scale)
    blf.color(0, *colour)
    blf.enable(0, blf.SHADOW)
    blf.shadow(0, 6, 0, 0, 0, 0.8)
    blf.shadow_offset(0, 0, 0)
    for number, line in enumerate(lines, start=1):
        blf.position(0, pixel[0] + 12 * scale, pixel[1] - (8 + number * LINE_HEIGHT) * scale, 0)
        blf.draw(0, line)
    blf.disable(0, blf.SHADOW)


def sketch(state: Sketch) -> None:
    """Draw the Hang Cable tool's preview: the spans so far, and the one to the pointer."""
    view, spans = View.of(bpy.context.region), state.preview()
    placed = max(len(state.spots) - 1, 0)
    polylines(spans[:placed], CABLE, 3)
    polylines(spans[placed:], NEXT)
    marks(view, [spot.position for spot in state.spots[-100:]], CROSS, CABLE, 4)
    if aimed := state.aimed:
        marks(view, [aimed.position], CROSS, *((SNAPPED, 9) if aimed.is_snapped else (NEXT, 4)))
