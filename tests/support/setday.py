"""Random steps on a set with a draped cable, which may change only by an act on it."""

import bpy
import numpy as np
import rooms
import stage
from catenary import api
from catenary.scene.data import caches

PARTS = "Floor", "Crate", "Post", "A", "B"


def named(name):
    return bpy.data.objects[name]


class SetDay:
    """Steps whose names start with `keep_` must leave the cable as it lies in the set."""

    def __init__(self, chance, folder):
        self.chance, self.folder, self.windings = chance, folder, 0
        bpy.ops.wm.read_homefile(use_empty=True)
        home, whole = stage.collection("Props"), stage.add("Set")
        for part in (rooms.floor(), rooms.crate((0, 0, 0.3), (0.6,) * 3)):
            bpy.context.scene.collection.objects.unlink(part)
            home.objects.link(part)
        rooms.put("Post", rooms.pipe((0, 0, 0), 0.06, 1, upright=True)).location = 1.3, 1, 0.5
        ends = stage.empties((-2, 0, 0.3), (2, 0, 0.3))
        for name in PARTS:
            named(name).parent = whole
        api.hang(*ends, collide="SCENE", radius=0.005, length_factor=0.5, seed=chance.randrange(9))

    @classmethod
    def steps(cls):
        return sorted(name for name in vars(cls) if name.startswith(("keep_", "nudge_", "act_")))

    @property
    def cable(self):
        return named("Cable")

    @property
    def props(self):
        return bpy.context.view_layer.layer_collection.children["Props"]

    def line(self):
        """The cable in the set's own space."""
        line, inverse = stage.line(self.cable), np.linalg.inv(named("Set").matrix_world)
        return line @ inverse[:3, :3].T + inverse[:3, 3]

    def triangles(self):
        """Those of the obstacles, hidden or not."""
        found = []
        for part in map(named, PARTS[:3]):
            matrix = np.array(named("Set").matrix_world @ part.matrix_basis)
            points = np.array([each.co for each in part.data.vertices]) @ matrix[:3, :3].T
            found.append(points[[face.vertices[:] for face in part.data.polygons]] + matrix[:3, 3])
        return np.concatenate(found)

    def there_and_back(self, owner, name, value):
        first = getattr(owner, name)
        setattr(owner, name, value)
        bpy.context.view_layer.update()
        setattr(owner, name, first)

    def keep_hide(self):
        if not self.props.exclude:
            part = named(self.chance.choice((*PARTS, "Cable")))
            part.hide_set(not part.hide_get())

    def keep_exclude(self):
        self.props.exclude = not self.props.exclude

    def keep_turn_the_set(self):
        named("Set").rotation_euler.z = self.chance.uniform(-3, 3)

    def keep_move_the_set(self):
        named("Set").location = [self.chance.uniform(-9, 9) for _ in range(3)]

    def keep_collide_off_and_on(self):
        self.there_and_back(self.cable.catenary, "collide", "NONE")

    def keep_another_seed_and_back(self):
        self.there_and_back(self.cable.catenary, "seed", self.chance.randrange(10, 99))

    def keep_something_passes(self):
        line = stage.line(self.cable)
        thing = rooms.crate(line[len(line) // 5], (0.2,) * 3, "Thing")
        bpy.context.view_layer.update()
        bpy.data.objects.remove(thing)

    def keep_a_copy_of_the_set(self):
        self.props.exclude, line = False, self.line()
        bpy.context.view_layer.update()
        for name in (*PARTS, "Cable"):
            named(name).hide_set(False)
        stage.select(*map(named, (*PARTS, "Cable", "Set")))
        bpy.ops.object.duplicate()
        copies = list(bpy.context.selected_objects)
        named("Set.001").location.z += 9
        assert (
            abs(stage.line(named("Cable.001")) - stage.to_world(named("Set.001"), line)).max()
            < 1e-3
        )
        bpy.data.batch_remove(copies)

    def keep_reopen(self):
        stage.reopen(self.folder / "set.blend")

    def keep_another_frame(self):
        caches.clear_all()
        bpy.context.scene.frame_set(self.chance.randint(1, 9))

    def keep_undo(self):
        bpy.ops.ed.undo_push()
        api.drop_again(self.cable)
        bpy.ops.ed.undo_push()
        bpy.ops.ed.undo()

    def nudge_radius(self):
        self.cable.catenary.radius += 1e-4

    def nudge_segments(self):
        self.cable.catenary.segments += 32

    def nudge_length(self):
        self.cable.catenary.length_factor += 0.01

    def act_preset(self):
        api.apply_preset(self.cable, self.chance.choice(("Power Cord", "Phone Cord")))

    def act_move(self):
        named(self.chance.choice(("Crate", "Post", "B"))).location.y += self.chance.uniform(
            -0.2, 0.2
        )

    def act_grab(self):
        place = self.chance.uniform(0.1, 0.9)
        point = api.measure(self.cable).at(place)[0]
        api.grab(self.cable, place, point + np.array((0.1, self.chance.uniform(-0.3, 0.3), 0)))

    def act_wind(self):
        """Each adds segments, so there is one wrap and one coil at most."""
        self.windings += 1
        if self.windings == 1:
            api.wrap(self.cable, named("Post"), turns=2)
        elif self.windings == 2:
            api.coil(self.cable, 0.14, turns=2, diameter=0.3)
