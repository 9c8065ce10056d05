"""Thousands of cable objects, beside Blender's own cost for the same objects."""

import itertools
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import bpy
import numpy as np
from bl_ext.user_default.catenary import api
from spans import spans_solved_by
from timing import heading, race, show_ratio, show_times

EVENTS = (bpy.app.handlers.depsgraph_update_post, bpy.app.handlers.frame_change_post)
HEIGHTS = (step * 1e-3 for step in itertools.count(1))


def new_row(count: int) -> list[bpy.types.Object]:
    bpy.ops.wm.read_homefile(use_empty=True)
    places = np.random.default_rng(0).uniform(-2, 2, (count, 3))
    places[:, 0] += 10 * np.arange(count)
    return [new_object("Anchor", None, place) for place in places.tolist()]


def new_object(name: str, data: object, location: object = (0, 0, 0)) -> bpy.types.Object:
    thing = bpy.data.objects.new(name, data)
    thing.location = location
    bpy.context.collection.objects.link(thing)
    return thing


@contextmanager
def handlers_replaced(by: Callable[..., None] | None = None) -> Iterator[None]:
    """Without its handlers the extension runs no code, as when it is off."""
    saved = [list(event) for event in EVENTS]
    for event in EVENTS:
        event[:] = [by] if by else []
    yield
    for event, handlers in zip(EVENTS, saved, strict=True):
        event[:] = handlers


def move(thing: bpy.types.Object) -> None:
    thing.location.z = next(HEIGHTS)
    bpy.context.view_layer.update()


def compare(
    name: str, action: Callable[[], None], limit: float, rival: Callable[..., None] | None = None
) -> None:
    def without() -> None:
        with handlers_replaced(rival):
            action()

    times = race({name: action, "  Blender alone": without}, rounds=60)
    show_times(times)
    show_ratio("  ratio", times[name] / times["  Blender alone"], at_most=limit)


def moving_an_anchor() -> None:
    anchors = new_row(1001)
    cables = [api.hang(a, b) for a, b in itertools.pairwise(anchors)]
    move(anchors[500])

    def tag_both(*_: object) -> None:
        for cable in cables[499:501]:
            cable.data.update()

    compare("move one anchor among 1,000 cables", lambda: move(anchors[500]), 1.15, tag_both)
    print(f"    spans solved: {spans_solved_by(lambda: move(anchors[500]))}")


def standing_by() -> None:
    for a, b in itertools.pairwise(new_row(8001)):
        api.hang(a, b)
    bystander, actor = new_object("Bystander", None), new_object("Actor", None)
    actor.driver_add("location", 0).driver.expression = "frame"
    move(bystander)
    compare("move an unrelated object among 8,000 cables", lambda: move(bystander), 1.1)
    frames = itertools.count(1)
    compare(
        "play a frame with 8,000 still cables",
        lambda: bpy.context.scene.frame_set(next(frames)),
        1.1,
    )

    def add_object() -> None:
        new_object("New", None)
        bpy.context.view_layer.update()

    def add_object_alone() -> None:
        with handlers_replaced():
            add_object()

    times = race({"add an object among 8,000": add_object, "  Blender alone": add_object_alone}, 3)
    show_times(times)
    show_ratio("  ratio", times["add an object among 8,000"] / times["  Blender alone"], 1.3)


def making() -> None:
    def time_of(make: Callable[[list[bpy.types.Object]], None]) -> tuple[float, float]:
        anchors = new_row(1001)
        api.hang(*anchors[:2])
        bpy.context.view_layer.update()
        start = time.perf_counter()
        make(anchors)
        made = time.perf_counter()
        bpy.context.view_layer.update()
        return made - start, time.perf_counter() - start

    def ours(anchors: list[bpy.types.Object]) -> None:
        for a, b in itertools.pairwise(anchors):
            api.hang(a, b)

    def plain(anchors: list[bpy.types.Object]) -> None:
        model = bpy.data.objects["Cable"]
        points, edges = (
            [v.co[:] for v in model.data.vertices],
            [e.vertices[:] for e in model.data.edges],
        )
        for _ in anchors[1:]:
            mesh = bpy.data.meshes.new("Cable")
            mesh.from_pydata(points, edges, [])
            modifier = new_object("Cable", mesh).modifiers.new("Tube", "NODES")
            modifier.node_group = model.modifiers[0].node_group

    mine, blender = np.median([(time_of(ours), time_of(plain)) for _ in range(5)], axis=0)
    for column, name in enumerate(
        ("1,000 calls of api.hang", "the same, and the first evaluation")
    ):
        show_times({name: mine[column], "  Blender alone": blender[column]})
        show_ratio("  ratio", mine[column] / blender[column], at_most=np.inf if column else 8)


def main() -> None:
    heading(__doc__)
    making()
    moving_an_anchor()
    standing_by()


if __name__ == "__main__":
    main()
