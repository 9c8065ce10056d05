"""What a user does to the objects that Catenary has made, and how to tell that it is still there.

Objects are known by their session ids, since a label would itself count as the user's change.
"""

import bpy
import numpy as np
import stage


def _modifier(obj, name):
    obj.modifiers.new(name, "WELD").merge_threshold = 0
    return lambda obj: name in obj.modifiers


def _constraint(obj, name):
    obj.constraints.new("LIMIT_SCALE").name = name
    return lambda obj: name in obj.constraints


def _property(obj, name):
    obj[name] = 1
    return lambda obj: name in obj


def _parent(obj, _):
    obj.parent = obj.parent or stage.add("Group")
    obj.parent["role"] = obj.parent.get("role", "group")
    return lambda obj: obj.parent is not None


def _keys(obj, _):
    obj.keyframe_insert("color", frame=77)
    return lambda obj: 77 in [k.co.x for k in stage.curves(obj).find("color").keyframe_points]


def _material(obj, name):
    obj.data.materials.append(material := bpy.data.materials.new(name))
    material["is"] = name
    return lambda obj: name in [each.get("is") for each in obj.data.materials if each]


def _weights(obj, name):
    obj.vertex_groups.new(name=name).add([0], 0.5, "REPLACE")
    return lambda obj: obj.vertex_groups[name].weight(0) == 0.5


def _switch(obj, _):
    obj.show_axis = True
    return lambda obj: obj.show_axis


def _points(obj):
    return np.array([vertex.co for vertex in obj.data.vertices]) if obj.type == "MESH" else obj.type


class Belongings:
    def __init__(self):
        self.checks, self.count = [], 0

    def edit(self, obj, chance):
        """Change an object in one way, or take a duplicate of it as a prop."""
        edits = [_constraint, _property, _parent, _keys, _switch, None]
        edits += [_modifier, _material] * (obj.type in ("MESH", "CURVE"))
        edits += [_weights] * (obj.type == "MESH" and len(obj.data.vertices) > 0)
        self.count += 1
        if edit := chance.choice(edits):
            self.checks.append([obj.session_uid, edit.__name__, edit(obj, f"Mine {self.count}")])
            return
        bpy.context.scene.collection.objects.link(prop := obj.copy())
        prop.data = obj.data and obj.data.copy()
        prop["role"], points = "prop", _points(prop)
        self.checks.append([prop.session_uid, "prop", lambda o: np.array_equal(_points(o), points)])

    def give_up(self, obj):
        """The user deletes it."""
        self.checks = [check for check in self.checks if check[0] != obj.session_uid]

    def across(self, reload):
        names = {obj.session_uid: obj.name for obj in bpy.data.objects}
        reload()
        for check in self.checks:
            check[0] = bpy.data.objects[names[check[0]]].session_uid

    def assert_whole(self):
        objects = {obj.session_uid: obj for obj in bpy.context.scene.objects}
        for number, kind, is_there in self.checks:
            assert number in objects, f"the object with the user's {kind} is gone"
            assert is_there(objects[number]), f"{objects[number].name} has lost its {kind}"
