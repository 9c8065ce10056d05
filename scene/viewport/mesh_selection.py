"""Makes anchors from the vertices or faces that are selected in Edit Mode."""

from typing import Any, NamedTuple

import bmesh
import numpy as np
from bpy.types import Object

from ...solver import CatenaryError
from ...solver.arrays import Floats
from ...solver.lines import unit
from ..data import hash_random, limits
from ..data.cables import mesh_of
from ..data.context import transform
from ..data.upstream import keeps_vertices
from ..edit.anchor_list import Anchor
from ..sources import routes


class FaceIsland(NamedTuple):
    """Selected faces of one object that are connected by their edges."""

    holder: Object
    triangles: Floats
    """The faces as (triangles, 3, 3), in the holder's local space."""

    @property
    def in_world(self) -> Floats:
        """Return the triangles in world space."""
        return transform(self.holder.matrix_world, self.triangles)


def vertices(objects: list[Object], route: str) -> list[Anchor]:
    """Return anchors on the selected vertices, in the order clicked or else by a short route."""
    limits.check_anchors(sum(mesh_of(obj).total_vert_sel for obj in objects))
    anchors, points, clicked = [], [], []
    for obj in objects:
        mesh: Any = bmesh.from_edit_mesh(mesh_of(obj))
        mesh.verts.index_update()
        history = [mesh.select_history[at] for at in range(len(mesh.select_history))]
        clicked = [each for each in history if isinstance(each, bmesh.types.BMVert)]
        for vertex in dict.fromkeys((*clicked, *(v for v in mesh.verts if v.select))):
            by_index, by_place = Anchor(obj, vertex=vertex.index), Anchor(obj, offset=vertex.co[:])
            anchors.append(by_index if keeps_vertices(obj) else by_place)
            points.append((obj.matrix_world @ vertex.co)[:])
    if len(clicked) == len(anchors) and route != "STAR":
        return anchors
    active = len(clicked) - 1 if clicked and len(objects) == 1 else len(anchors) - 1
    return [anchors[index] for index in routes.order(np.array(points), route, active)]


def between_faces(objects: list[Object], count: int, seed: int) -> list[Anchor]:
    """Scatter `count` pairs of anchors over two groups of faces, as start, end, start and so on.

    Raising the count leaves the earlier pairs where they are.
    """
    limits.check_anchors(2 * count)
    groups = _two_groups([island for obj in objects for island in _islands(obj)])
    sides = [_scatter(group, count, seed, side) for side, group in enumerate(groups)]
    return [anchor for pair in zip(*sides, strict=True) for anchor in pair]


def varied(value: float, variation: float, count: int, seed: int) -> Floats:
    """Return a value for each cable, scattered about the given one."""
    return value * (1 + variation * hash_random.signed(seed, 2, np.arange(count)))


def _islands(obj: Object) -> list[FaceIsland]:
    """Split an object's selected faces into connected islands."""
    mesh = bmesh.from_edit_mesh(mesh_of(obj))
    number_of: dict[bmesh.types.BMFace, int] = {}
    count = 0
    for face in mesh.faces:
        if face.select and face not in number_of:
            reached, number_of[face] = [face], count
            for member in reached:
                for other in (f for edge in member.edges for f in edge.link_faces):
                    if other.select and other not in number_of:
                        number_of[other] = count
                        reached.append(other)
            count += 1
    triangles: list[list[object]] = [[] for _ in range(count)]
    for corners in mesh.calc_loop_triangles():
        if corners[0].face in number_of:
            triangles[number_of[corners[0].face]].append([each.vert.co[:] for each in corners])
    return [FaceIsland(obj, np.array(part)) for part in triangles]


def _two_groups(islands: list[FaceIsland]) -> list[list[FaceIsland]]:
    """Split islands into two groups: by object if there are two, or else by position.

    By position, each joins the nearer of two islands that are far apart.
    """
    if len(islands) < 2:
        raise CatenaryError("Select two groups of faces that share no edge")
    holders = list(dict.fromkeys(island.holder for island in islands))
    if len(holders) == 2:
        return [[island for island in islands if island.holder == holder] for holder in holders]
    centres = np.array([island.in_world.mean(axis=(0, 1)) for island in islands])
    from_first = np.linalg.norm(centres - centres[0], axis=1)
    from_one = np.linalg.norm(centres - centres[from_first.argmax()], axis=1)
    is_far = np.linalg.norm(centres - centres[from_one.argmax()], axis=1) > from_one
    if not is_far.any():
        is_far[-1] = True  # They have one centre, as a pipe within a pipe does.
    return [[p for p, far in zip(islands, is_far, strict=True) if far == side] for side in (0, 1)]


def _scatter(group: list[FaceIsland], count: int, seed: int, side: int) -> list[Anchor]:
    """Return anchors at random points on a group of islands, uniformly by area."""
    a, b, c = np.concatenate([island.in_world for island in group]).transpose(1, 0, 2)
    areas = np.cumsum(np.linalg.norm(np.cross(b - a, c - a), axis=1))
    if not 0 < areas[-1] < np.inf:
        raise CatenaryError("One group of faces has no area. Select other faces")
    pick, u, v = (np.abs(hash_random.signed(seed, side, n, np.arange(count))) for n in range(3))
    rows = np.minimum(np.searchsorted(areas, pick * areas[-1]), len(areas) - 1)
    weights = np.stack((1 - np.sqrt(u), np.sqrt(u) * (1 - v), np.sqrt(u) * v), axis=1)
    triangles = np.concatenate([island.triangles for island in group])[rows]
    owners = np.repeat(np.arange(len(group)), [len(island.triangles) for island in group])[rows]
    offsets = np.einsum("nc,nci->ni", weights, triangles).tolist()
    normals = unit(np.cross(*(triangles[:, 1:] - triangles[:, :1]).swapaxes(0, 1))).tolist()
    return [
        Anchor(group[at].holder, offset=place, normal=normal if any(normal) else None)
        for at, place, normal in zip(owners, offsets, normals, strict=True)
    ]
