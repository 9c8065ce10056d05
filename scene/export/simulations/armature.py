"""Make an armature with bones at equal steps along a cable, and a skinned mesh in its style."""

from itertools import pairwise
from typing import Any

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix, Vector
from numpy.typing import NDArray

from .... import saved_format
from ....solver import CatenaryError
from ....solver.arrays import Floats, Indices
from ....styles.spans import GOLDEN
from ...appearance.inputs import keeps_level
from ...data import selection, table
from ...data.cable_settings import settings_of
from ...data.cables import mesh_of
from ...geometry.lines import segment_lengths
from ...models.problem import Drawing
from ...update.contexts import evaluated_context
from .. import realize
from . import posing, rest
from .assembly import Assembly, building
from .posing import BoneTarget

MAX_BONES = 1000  # Over all spans. Each is posed and keyed from Python.


def make(given: Object, bones: int, frames: range | None) -> Object:
    """Return an armature with `bones` in each span of a cable or bake, keyed over any `frames`."""
    target, context = BoneTarget(given, frames), evaluated_context()
    cable, spans = target.cable, target.spans(context)
    rest.check_count("bones", bones, 1, MAX_BONES, len(spans.length))
    realize.check_size(cable)
    joints, drawing = spans.sample(bones + 1), target.drawing_with_normals(context)
    if segment_lengths(joints).min() < 1e-5:
        raise CatenaryError("A bone would have no length. Lengthen the cable, or use fewer Bones")
    with building(cable, "Rig", context) as assembly:
        rig = assembly.new(assembly.name, bpy.data.armatures.new(assembly.name))
        rig.location, rig.show_in_front = joints[0, 0].tolist(), True
        chains = _add_bones(rig, cable, joints - np.array(rig.location), drawing, frames is None)
        segments = bones * max(-(-settings_of(cable).segments // bones), 2)
        # A line that lies on things keeps its own points, which crowd at their edges.
        _add_skin(
            assembly,
            rig,
            chains,
            drawing.lines[0] if drawing else spans.sample(segments + 1),
            drawing,
        )
        if frames is not None:
            posing.pose(rig, target, chains, frames)
    return rig


def _add_bones(
    rig: Object, cable: Object, joints: Floats, drawing: Drawing | None, is_connected: bool
) -> list[posing.BoneChain]:
    """Add a chain of bones through each span's joints, rolled as the cross-section is."""
    chains, settings = [], settings_of(cable)
    up = table.up_of(settings.gravity)
    with selection.only(rig):
        bpy.ops.object.mode_set(mode="EDIT")
        for span, points in enumerate(joints.tolist()):
            parent, chain = None, posing.BoneChain([], span, is_ours=True)
            normals = posing.roll_normals(joints[span], up, keeps_level(settings))
            normals = posing.twisted_normals(normals, joints[span], drawing, span, np.eye(3))
            for number, ends in enumerate(pairwise(points)):
                bone: Any = posing.armature_of(rig).edit_bones.new(f"Span {span} Bone {number:03}")
                (bone.head, bone.tail), bone.parent = ends, parent
                bone.use_connect, parent = is_connected and number > 0, bone
                bone.align_roll(Vector(normals[number]).cross(bone.vector))
                chain.bones.append(bone.name)
            chains.append(chain)
        bpy.ops.object.mode_set(mode="OBJECT")
    return chains


def _add_skin(
    assembly: Assembly,
    rig: Object,
    chains: list[posing.BoneChain],
    line: Floats,
    drawing: Drawing | None,
) -> None:
    """Add the cable's look along `line` as a real mesh that the bones deform.

    The style's vertex colors tell which span each vertex is on, and how far along it.
    """
    skin = assembly.new_line(line)
    assembly.add_look(
        skin,
        line.shape,
        drawing.attributes if drawing else {},
        **{"Vertex Colour": True, "Phase": 0.0},
    )
    with realize.realizing(skin):
        mesh = realize.plain_mesh(skin)
    skin.modifiers.clear()
    skin.data, unused = mesh, mesh_of(skin)
    bpy.data.meshes.remove(unused)
    skin.name = mesh.name = f"{assembly.cable.name} Skin"
    mesh.transform(Matrix.Translation((-rig.location)[:]) @ skin.matrix_basis)
    skin.matrix_basis, skin.parent = Matrix.Identity(4), rig
    modifier: Any = skin.modifiers.new("Armature", "ARMATURE")
    modifier.object = rig

    colour: Any = mesh.attributes.get(saved_format.COLOUR)
    if colour:
        values = np.empty((len(mesh.vertices), 4), np.float32)
        colour.data.foreach_get("color", values.reshape(-1))
        mesh.attributes.remove(colour)
        phases = np.arange(len(chains)) * GOLDEN % 1
        order = np.argsort(phases)
        spans = order[np.searchsorted((phases[order][1:] + phases[order][:-1]) / 2, values[:, 1])]
        fractions = values[:, 2]
    else:  # A bare line.
        along = np.pad(segment_lengths(line).cumsum(axis=1), ((0, 0), (1, 0)))
        spans, steps = np.divmod(np.arange(len(mesh.vertices)), line.shape[1])
        fractions = (along / along[:, -1:])[spans.clip(max=len(line) - 1), steps]
    _assign_weights(skin, chains, spans, fractions)


def _assign_weights(
    skin: Object, chains: list[posing.BoneChain], spans: Indices, fractions: NDArray[np.floating]
) -> None:
    """Weight each vertex linearly between the two bones whose middles it lies between."""
    count, levels = len(chains[0].bones), 256
    groups = [skin.vertex_groups.new(name=name) for chain in chains for name in chain.bones]
    places = np.round((spans * count + np.clip(fractions * count - 0.5, 0, count - 1)) * levels)
    order = np.argsort(places, kind="stable")
    distinct, starts = np.unique(places[order].astype(int), return_index=True)
    for place, vertices in zip(distinct.tolist(), np.split(order, starts[1:]), strict=False):
        bone, weight = place // levels, place % levels / levels
        groups[bone].add(vertices.tolist(), 1 - weight, "REPLACE")
        if weight:
            groups[bone + 1].add(vertices.tolist(), weight, "REPLACE")
