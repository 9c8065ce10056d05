"""How far a simulated 12 m cable over 10 m strays from rest, from our start and from a V."""

import math
from collections.abc import Callable
from pathlib import Path
from unittest import mock

import bpy
import numpy as np
from bl_ext.user_default.catenary import api
from bl_ext.user_default.catenary.scene.export.simulations import rest
from timing import heading

FRAMES, PIECES, LENGTH = 100, 20, 12
LEFT, TOP, WIDTH, DECADE = 70, 20, 470, 50  # In pixels. The plot runs from 1 m down to 0.01 mm.


def played(make: Callable[..., object], start: np.ndarray | None) -> np.ndarray:
    """The distance from rest on each frame."""
    bpy.ops.wm.read_homefile(use_empty=True)
    cable = api.hang((0, 0, 0), (10, 0, 0), length=LENGTH, style="LINE")
    at_rest = api.verlet_rope(cable, PIECES + 1).positions
    with mock.patch.object(rest, "joints", return_value=at_rest if start is None else start):
        make(cable, PIECES)
    line, distances = bpy.data.objects[bpy.data.collections[0].name], []
    for frame in range(1, FRAMES + 2):
        bpy.context.scene.frame_set(frame)
        mesh = line.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        points = np.array([vertex.co for vertex in mesh.vertices])
        distances.append(np.linalg.norm(points - at_rest[0], axis=1).max())
    return np.array(distances)


def plot(curves: dict[str, np.ndarray]) -> str:
    def text(x: float, y: float, words: object, extra: str = "") -> str:
        return f'<text x="{x:.0f}" y="{y:.0f}" {extra}>{words}</text>'

    parts = ['<rect width="100%" height="100%" fill="white"/>']
    for decade, label in enumerate(("1 m", "10 cm", "1 cm", "1 mm", "0.1 mm", "0.01 mm")):
        y = TOP + decade * DECADE
        parts.append(f'<path d="M{LEFT} {y}h{WIDTH}" stroke="#ddd"/>')
        parts.append(text(LEFT - 8, y + 4, label, 'text-anchor="end"'))
    for frame in range(0, FRAMES + 1, 25):
        x = LEFT + WIDTH * frame / FRAMES
        parts.append(text(x, TOP + 5 * DECADE + 20, f"frame {frame}", 'text-anchor="middle"'))
    for row, (name, distances) in enumerate(curves.items()):
        colour = ("#c2410c", "#0369a1")[row % 2]
        dashes = 'stroke-dasharray="5 3"' * name.endswith("V")
        heights = TOP - DECADE * np.log10(distances.clip(1e-5))
        points = " ".join(f"{LEFT + WIDTH * n / FRAMES:.0f},{y:.0f}" for n, y in enumerate(heights))
        style = f'fill="none" stroke="{colour}" stroke-width="2" {dashes}'
        parts.append(f'<polyline points="{points}" {style}/>')
        parts.append(f'<path d="M{LEFT + WIDTH + 15} {TOP + 22 * row + 10}h25" {style}/>')
        parts.append(text(LEFT + WIDTH + 46, TOP + 22 * row + 14, name))
    frame = 'viewBox="0 0 760 300" font-family="sans-serif" font-size="13"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>\n' + "\n".join(parts) + "\n</svg>\n"


def main() -> None:
    heading(__doc__)
    x = np.linspace(0, 10, PIECES + 1)
    vee = np.stack((x, 0 * x, (np.abs(x - 5) - 5) * math.sqrt(6**2 - 5**2) / 5), axis=1)[None]
    curves = {
        f"{name}, {start}": played(make, points)
        for start, points in (("from a V", vee), ("our start", None))
        for name, make in (("Rigid bodies", api.to_rigid_bodies), ("Cloth", api.to_cloth))
    }
    for name, distances in curves.items():
        print(f"  {name:<30}worst in the last 25 frames: {distances[-25:].max() * 1e3:7.2f} mm")
    Path("build").mkdir(exist_ok=True)
    Path("build/drift.svg").write_text(plot(curves))


if __name__ == "__main__":
    main()
