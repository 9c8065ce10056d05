"""Random steps that an artist may take: every setting, source and operator, and Blender's own."""

import contextlib

import bpy
import looks
import stage
from belongings import Belongings
from catenary import api
from catenary.scene.edit import presets

MOST_CABLES = 3
SMALL = {"radius": 0.1, "segments": 4, "sides": 3, "radials": 3, "web_turns": 2, "hangers": 2}
# Arguments that keep an operator quick. Others are picked at random, or left at their defaults.
ARGUMENTS = {"frame_start": 1, "frame_end": 2, "links": 3, "bones": 3, "count": 2, **SMALL}
ARGUMENTS |= {"turns": 1}
SHAPE = "mode", "length_factor", "bending_length", "segments", "sway"
EDIT_MODE_OPERATORS = ("add_between_vertices", "add_between_faces")


def cables():
    found = (obj for obj in bpy.context.scene.objects if obj.is_property_set("catenary"))
    return [obj for obj in found if obj.catenary.format_version and obj.type != "EMPTY"]


def with_role(*roles):
    """Objects are known by a label, since names change and undo replaces every one."""
    return [obj for obj in bpy.context.scene.objects if obj.get("role") in roles]


def made():
    """What Catenary has made, cables apart: empties, bakes, copies, poles, rigs and so on."""
    own = {*cables(), *with_role("anchor", "pole", "guide", "part", "rig", "prop", "group")}
    poles = with_role("pole")
    return [obj for obj in bpy.context.scene.objects if obj not in own and obj.parent not in poles]


def attempt(operator, **arguments):
    """A refusal is fine. A traceback is not."""
    try:
        return operator.poll() and operator(**arguments) == {"FINISHED"}
    except RuntimeError as error:
        assert "Traceback" not in str(error)
        return False


class Workday:
    """Each method whose name starts with `do_` is a step."""

    def __init__(self, chance, folder):
        self.chance, self.folder, self.materials = chance, folder, 0
        self.belongings = Belongings()
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.context.scene.frame_end = 3
        for _ in range(4):
            stage.add("Anchor", location=self.place())["role"] = "anchor"
        for _ in range(2):
            stage.pole(self.place(), docks={"Top": (0, 0, 3), "Low": (0, 0, 2)})["role"] = "pole"
        corners = [(0, 0, 3), (4, 0, 3), (5, 4, 5)]
        stage.mesh("Sail", corners, faces=[(0, 1, 2)])["role"] = "guide"
        looks.box(location=(0, 0, -9))["role"] = looks.outline()["role"] = "part"
        stage.armature()["role"] = "rig"
        self.do_hang()

    @classmethod
    def steps(cls):
        often = ["do_setting"] * 12 + ["do_operator"] * 4 + ["do_move", "do_frame"] * 3
        often += ["do_edit_made", "do_bake"] * 4 + ["do_unbake", "do_at_cursor", "do_delete"]
        return sorted(name for name in vars(cls) if name.startswith("do_")) + often

    def place(self):
        return [self.chance.randint(-16, 16) / 4 for _ in range(3)]

    def pick(self, options):
        return self.chance.choice(list(options))

    def cable(self):
        if not cables():
            self.do_hang()
        return self.pick(cables())

    def anything(self):
        return self.pick([*with_role("anchor", "pole", "guide", "part", "rig"), *cables()])

    def value(self, prop):
        if prop.type == "ENUM":
            return self.pick(prop.enum_items.keys())
        if prop.type == "BOOLEAN":
            return self.chance.random() < 0.7
        if prop.type == "INT":
            return self.chance.randint(0, 3)
        if prop.type == "STRING":
            return self.pick(["", "Arm"])
        if prop.type == "FLOAT":
            numbers = [self.pick((0, -1, 0.25, 0.25, 1, 1, 7)) for _ in range(3)]
            return numbers if prop.is_array else numbers[0]
        if prop.fixed_type.identifier == "Object":
            return self.pick([None, self.anything(), self.anything()])
        blocks = getattr(bpy.data, prop.fixed_type.identifier.lower() + "s")
        return self.pick([None, *blocks])

    def trim(self):
        """Keep the scene small."""
        while len(cables()) > MOST_CABLES:
            bpy.data.objects.remove(self.pick(cables()))

    def do_hang(self):
        anchors, guide = with_role("anchor"), with_role("guide")[0]
        look = SMALL | {"output": self.pick(["MESH", "MESH", "CURVE"])}
        pole = self.pick([None, with_role("pole")[0]]) if look["output"] == "MESH" else None
        makers = [
            lambda: api.hang(*self.chance.sample(anchors, self.chance.randint(2, 3)), **look),
            lambda: api.hang(api.Anchor(self.pick(cables() or anchors), place=0.4), guide, **look),
            lambda: api.hang(api.Anchor(with_role("rig")[0], bone="Arm"), self.place(), **look),
            lambda: api.hang(api.Anchor(guide, vertex=1), anchors[0], **look),
            lambda: api.hang(api.Anchor(anchors[0], direction=(0, 0, 1)), *anchors[1:3], **look),
            lambda: api.hang(anchors[0], api.Anchor(anchors[1], slides=True), anchors[2], **look),
            lambda: api.hang(*with_role("pole"), **look),
            lambda: api.hang_along(guide, pole, **look),
            lambda: api.hang_spans([self.place(), self.place()], self.place(), sag=[1, 2], **look),
            lambda: api.hang_net(guide, [0, 1], **look),
        ]
        try:
            self.pick(makers)()
        except api.CatenaryError:
            api.hang(self.place(), self.place(), **look)

    def do_setting(self):
        settings = self.cable().catenary
        entries = [*settings.anchors, *settings.weights, *settings.overrides]
        owner = self.pick(entries) if entries and self.chance.random() < 0.2 else settings
        free = [p for p in owner.bl_rna.properties if not (p.is_hidden or p.is_readonly)]
        weighty = [p for p in free if p.identifier in ("style", "structure", "mode", "strands")]
        prop = self.pick(free + weighty * 4)
        setattr(owner, prop.identifier, self.value(prop))

    def do_key_setting(self):
        settings = self.cable().catenary
        prop = self.pick(
            p for p in settings.bl_rna.properties if p.is_animatable and p.type == "FLOAT"
        )
        for frame in (1, 3):
            setattr(settings, prop.identifier, self.value(prop))
            settings.keyframe_insert(prop.identifier, frame=frame)
        self.do_frame()

    def do_operator(self):
        name = self.pick(sorted(set(dir(bpy.ops.catenary)) - {"hang", "add_preset"}))
        operator = getattr(bpy.ops.catenary, name)
        given = ARGUMENTS | {"filepath": str(self.folder / "table.csv"), "offset": self.place()}
        given["to"] = given["offset"]
        if name == "apply_preset":
            given["filepath"] = str(
                presets.find(self.pick(["Power Line", "Festoon", "Vine", "Plain"]))
            )
        arguments = {}
        for prop in operator.get_rna_type().properties:
            if prop.identifier in given:
                arguments[prop.identifier] = given[prop.identifier]
            elif prop.type == "ENUM" and prop.identifier != "mode":
                arguments[prop.identifier] = self.value(prop)
        if name in EDIT_MODE_OPERATORS:
            stage.select(*with_role("guide"), *[o for o in with_role("part") if o.type == "MESH"])
            bpy.ops.object.mode_set(mode="EDIT")
            bpy.ops.mesh.select_all(action="SELECT")
        elif name == "pose_bones":
            stage.select(with_role("rig")[0], self.cable())
        else:
            is_maker = name in (
                "add",
                "add_along",
                "add_arch",
                "add_net",
                "add_spans",
                "add_structure",
            )
            stage.select(self.anything(), self.anything() if is_maker else self.cable())
        if name in ("convert", "apply"):
            self.unpin(*bpy.context.selected_objects)
        attempt(operator, **arguments)
        if bpy.context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")

    def do_at_cursor(self):
        stage.select()
        bpy.ops.catenary.add_at_cursor(radius=0.1, segments=4)

    def do_bake(self):
        stage.select(self.cable())
        if self.chance.random() < 0.8:
            attempt(bpy.ops.catenary.bake, frame_start=1, frame_end=3)
        else:
            attempt(bpy.ops.catenary.to_nodes)

    def do_unbake(self):
        stage.select(*cables())
        attempt(bpy.ops.catenary.unbake)

    def do_edit_made(self):
        """Most often the latest, since that is what a user has just looked at."""
        if objects := sorted(made(), key=lambda obj: obj.session_uid):
            self.belongings.edit(self.pick([self.pick(objects), objects[-1]]), self.chance)

    def do_delete_substitute(self):
        if copy := self.cable().catenary.substitute:
            self.belongings.give_up(copy)
            for child in copy.children:
                self.belongings.give_up(child)
            stage.select(copy)
            bpy.ops.object.delete()

    def do_hide_from_renders(self):
        if not (cable := self.cable()).catenary.substitute:
            cable.hide_render = cable["hidden"] = not cable.hide_render

    def do_shape_and_dress(self):
        settings = self.cable().catenary
        settings.length_factor = 0.375
        shape = [getattr(settings, name) for name in SHAPE]
        api.apply_preset(settings.id_data, self.pick(["Power Cord", "Hose", "Power Line"]))
        assert [getattr(settings, name) for name in SHAPE] == shape

    def do_shuffle_guide(self):
        stage.select(with_role("guide")[0])
        stage.sort_elements()

    def do_rebuild(self):
        stage.select(cable := self.cable())
        return cable if attempt(bpy.ops.catenary.rebuild) else None

    def do_move(self):
        obj = self.pick(with_role("anchor", "pole", "part", "rig"))
        obj.location = self.place()
        if self.chance.random() < 0.4:
            obj.keyframe_insert("location")

    def do_frame(self):
        bpy.context.scene.frame_set(self.chance.randint(1, 3))

    def do_move_guide(self):
        self.pick(with_role("guide")[0].data.vertices).co = self.place()

    def do_transform_cable(self):
        cable = self.cable()
        cable.location, cable.rotation_euler = self.place(), self.place()
        cable.scale.y = self.pick((1, 0.5, -2))

    def do_parent(self):
        child = self.pick([*with_role("anchor"), self.cable()])
        stage.select(child, self.anything())
        attempt(bpy.ops.object.parent_set)

    def do_instance_pole(self):
        pole, pylon = with_role("pole")[-1], bpy.data.collections.new("Pylon")
        stage.pole(docks={"Top": (0, 0, self.chance.randint(2, 9))}, collection=pylon)
        if pole.type == "MESH":
            del pole["role"]
            pole = stage.add("Pylon", location=self.place())
            pole["role"] = "pole"
        pole.instance_type, pole.instance_collection = "COLLECTION", pylon

    def do_delete(self):
        doomed = self.pick([self.cable(), self.pick(with_role("anchor"))])
        if doomed.pop("role", None):
            stage.add("Anchor", location=self.place())["role"] = "anchor"
        if self.chance.random() < 0.5:
            bpy.data.objects.remove(doomed)
        else:
            stage.select(doomed)
            bpy.ops.object.delete()

    def do_duplicate(self):
        stage.select(self.cable())
        bpy.ops.object.duplicate(linked=self.chance.random() < 0.5)

    def do_rename(self):
        blocks = [*bpy.data.objects, *bpy.data.meshes, *bpy.data.node_groups, *bpy.data.materials]
        # Docks are paired by name when they are first found, which a fresh twin would do anew.
        blocks = [each for each in blocks if not getattr(each, "parent", None)]
        for block in self.chance.sample(blocks, 4):
            block.name = self.pick(["A", "Cable", '"]x'])

    def do_set_origin(self):
        stage.select(self.cable())
        kind = self.pick(["GEOMETRY_ORIGIN", "ORIGIN_GEOMETRY", "ORIGIN_CURSOR"])
        attempt(bpy.ops.object.origin_set, type=kind)

    def do_apply_transform(self):
        if (cable := self.cable()).type == "MESH":  # On a curve it scales the points' radii too.
            stage.select(cable)
            attempt(bpy.ops.object.transform_apply)

    def do_join(self):
        cable = self.cable()
        stage.select(looks.box() if cable.type == "MESH" else looks.outline(), cable)
        self.unpin(cable)
        attempt(bpy.ops.object.join)

    def do_link_data(self):
        kind = self.pick(["ANIMATION", "MODIFIERS", "OBDATA", "MATERIAL"])
        cable, source = self.cable(), self.pick([self.cable(), *with_role("part")])
        self.unpin(cable)
        stage.select(cable, source)
        attempt(bpy.ops.object.make_links_data, type=kind)

    def do_modifiers(self):
        stage.select(cable := self.cable())
        if not cable.modifiers:
            return
        name = self.pick(cable.modifiers.keys())
        command = self.pick(["move_up", "move_down", "copy", "remove", "apply"])
        if command == "apply" or name.startswith("Mine"):
            self.unpin(cable)
        attempt(getattr(bpy.ops.object, f"modifier_{command}"), modifier=name)

    def do_edit_mode(self):
        stage.select(cable := self.cable())
        tools = bpy.ops.mesh if cable.type == "MESH" else bpy.ops.curve
        bpy.ops.object.mode_set(mode="EDIT")
        tools.select_all(action="SELECT")
        edits = [
            lambda: bpy.ops.transform.translate(value=self.place()),
            self.do_move,
            tools.subdivide,
        ]
        if cable.type == "MESH":
            edits.append(lambda: tools.sort_elements(type="REVERSE", elements={"VERT"}))
        else:
            edits += [tools.switch_direction, tools.cyclic_toggle]
        if (edit := self.pick(edits)) in edits[2:]:
            self.unpin(cable)
        with contextlib.suppress(RuntimeError):
            edit()
        bpy.ops.object.mode_set(mode="OBJECT")

    def do_paint(self):
        """Data of the user's own, which `check_users_data` then looks for."""
        cable = self.cable()
        is_whole = cable.catenary.live and not api.message(cable)
        if cable.type == "MESH" and is_whole and "Pin" not in cable.vertex_groups:
            cable.vertex_groups.new(name="Pin").add([0], 0.5, "REPLACE")
            cable.modifiers.new("Mine", "WEIGHTED_NORMAL")
            cable["pinned"] = True

    def do_copy_material(self):
        cable = self.cable()
        if cable.active_material:
            mine = cable.active_material = cable.active_material.copy()
            self.materials += 1
            mine["number"], mine.use_fake_user = self.materials, True
            mine.pass_index = self.materials

    def unpin(self, *objects):
        for obj in objects:
            obj.pop("pinned", None)

    def do_unit_scale(self):
        bpy.context.scene.unit_settings.scale_length = self.pick((1, 0.5, 2))

    def do_purge(self):
        bpy.data.orphans_purge(do_recursive=True)

    def do_reload(self):
        self.belongings.across(lambda: stage.reopen(self.folder / "day.blend"))

    def do_append(self):
        name, path = self.cable().name, str(self.folder / f"{self.chance.random()}.blend")
        bpy.ops.wm.save_as_mainfile(filepath=path, copy=True)
        known = set(bpy.data.objects)
        with bpy.data.libraries.load(path) as (_, wanted):
            wanted.objects = [name]
        for obj in set(bpy.data.objects) - known:
            bpy.context.scene.collection.objects.link(obj)
            obj.pop("role", None)

    def do_undo(self):
        bpy.ops.ed.undo_push(message="Before")
        self.pick(
            [self.do_setting, self.do_move, self.do_delete, self.do_hang, self.do_link_data]
        )()
        bpy.context.view_layer.update()
        bpy.ops.ed.undo_push(message="After")
        bpy.ops.ed.undo()
