"""Renders are judged from their pixels, and exports by reading them back."""

import itertools

import bpy
import numpy as np
import pixels
import pytest
import stage
from catenary import api
from oracle import Cable, distance_to_polyline

ORIGIN = (0, 0, 0)
outputs = pytest.mark.parametrize("output", ["MESH", "CURVE"])


def end_at(frame):
    return (12 - 2 * frame, 0, 0)


def closing_span(scene, **settings):
    a, b = stage.pair()
    stage.key(b, "location", {0: end_at(0), 4: end_at(4)})
    scene.frame_start, scene.frame_end = 1, 3
    scene.frame_set(1)
    stage.front_camera()
    return api.hang(a, b, length=12, radius=0.2, **settings), b


@outputs
@pytest.mark.parametrize("persistent", [False, True], ids=["fresh", "persistent data"])
def test_animation_with_keyed_anchor_and_settings(scene, tmp_path, output, persistent):
    cable, _ = closing_span(scene, output=output)
    stage.key(cable.catenary, "length", {1: 12, 3: 14})
    stage.key(cable.catenary, "radius", {1: 0.2, 3: 0.4})
    scene.render.use_persistent_data = persistent
    scene.frame_set(1)
    stage.render(tmp_path / "f", animation=True)
    for frame in (1, 2, 3):
        picture = tmp_path / f"f000{frame}.png"
        pixels.assert_shows(picture, ORIGIN, end_at(frame), 0.1 + 0.1 * frame, length=11 + frame)
    stage.assert_hangs(stage.line(cable), ORIGIN, end_at(1), length=12)


@pytest.mark.parametrize("way", ["hide_render", "hide_viewport", "excluded"])
def test_hidden_anchor(scene, tmp_path, way):
    _, anchor = closing_span(scene)
    if way == "excluded":
        scene.collection.objects.unlink(anchor)
        stage.collection("Away").objects.link(anchor)
        bpy.context.view_layer.layer_collection.children["Away"].exclude = True
    else:
        setattr(anchor, way, True)
    stage.render(tmp_path / "f", animation=True)
    for frame in (1, 2, 3):
        pixels.assert_shows(tmp_path / f"f000{frame}.png", ORIGIN, end_at(frame), 0.2, length=12)


def test_cable_that_is_disabled_in_viewports(scene, tmp_path):
    cable, _ = closing_span(scene)
    cable.hide_viewport = True
    scene.frame_set(3)
    pixels.assert_shows(stage.render(tmp_path / "f.png"), ORIGIN, end_at(3), 0.2, length=12)


def test_a_still_is_the_same_whichever_frame_came_before(scene, tmp_path):
    closing_span(scene)
    pictures = []
    for before in (1, 3, 50):
        scene.frame_set(before)
        scene.frame_current = 2  # With no evaluation, as a farm's script would.
        pictures.append(pixels.coverage(stage.render(tmp_path / "f.png")))
    pixels.assert_shows(tmp_path / "f.png", ORIGIN, end_at(2), 0.2, length=12)
    assert all(np.array_equal(picture, pictures[0]) for picture in pictures)


@outputs
def test_motion_blur_is_the_mean_of_the_shapes_while_the_shutter_is_open(scene, tmp_path, output):
    closing_span(scene, output=output)
    scene.render.use_motion_blur, scene.render.motion_blur_shutter = True, 1
    scene.cycles.samples, scene.cycles.use_adaptive_sampling = 64, False
    scene.frame_set(2)
    blurred = pixels.coverage(stage.render(tmp_path / "f.png"))
    shapes = [Cable(ORIGIN, end_at(time), 12) for time in np.linspace(1.52, 2.48, 21)]
    covered = [
        np.clip((0.2 - pixels.distances(96, s, (5, -2), 16)) * 6 + 0.5, 0, 1) for s in shapes
    ]
    error = np.abs(blurred - np.mean(covered, axis=0)).sum()
    assert error < 0.2 * blurred.sum()
    assert error < 0.3 * np.abs(blurred - covered[10]).sum()


def test_two_view_layers_and_a_collection_instance(scene, tmp_path):
    cable, anchor = closing_span(scene)
    prop = bpy.data.collections.new("Prop")
    for thing in (cable, anchor, cable.catenary.anchors[0].object):
        scene.collection.objects.unlink(thing)
        prop.objects.link(thing)
    instance = stage.add("Instance", location=(0, 0, 2))
    instance.instance_type, instance.instance_collection = "COLLECTION", prop
    scene.view_layers.new("Second")
    stage.render(tmp_path / "f", animation=True)
    pixels.assert_shows(tmp_path / "f0003.png", (0, 0, 2), (6, 0, 2), 0.2, length=12)


@pytest.mark.parametrize(
    ("output", "style"), [("MESH", "TUBE"), ("MESH", "LINE"), ("CURVE", "TUBE")]
)
@pytest.mark.parametrize("form", ["abc", "usdc"])
def test_animation_export(scene, tmp_path, form, output, style):
    closing_span(scene, output=output, style=style)
    path = str(tmp_path / f"cable.{form}")
    if form == "abc":
        bpy.ops.wm.alembic_export(filepath=path, start=1, end=3, as_background_job=False)
    else:
        bpy.ops.wm.usd_export(filepath=path, export_animation=True)
    bpy.ops.wm.read_homefile(use_empty=True)
    (bpy.ops.wm.alembic_import if form == "abc" else bpy.ops.wm.usd_import)(filepath=path)
    # Blender writes any bevelled curve twice: as a curve, and as its surface.
    parts = [thing for thing in bpy.data.objects if thing.type not in ("EMPTY", "CAMERA")]
    assert parts
    for frame, part in itertools.product((3, 1, 2), parts):
        bpy.context.scene.frame_set(frame)
        if part.type == "CURVES":
            shown = stage.evaluated(part)
            points = stage.to_world(shown, [point.position for point in shown.data.points])
        else:
            points = stage.surface(part)
        away = distance_to_polyline(points, Cable(ORIGIN, end_at(frame), 12).dense())
        assert len(points) >= 33
        assert away.max() < (0.201 if style == "TUBE" else 0.001)
