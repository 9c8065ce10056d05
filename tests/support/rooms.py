"""Seeded rooms full of things, and a judge of cables that shares no code with the solver."""

import numpy as np

SIZE = np.array((6.0, 5, 3))
CUBE = np.array([(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])
QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def split(quads):
    return np.array([each for a, b, c, d in quads for each in ((a, b, c), (a, c, d))])


def turned(points, angle):
    cos, sin = np.cos(angle), np.sin(angle)
    return points @ np.array(((cos, sin, 0), (-sin, cos, 0), (0, 0, 1)))


def box(middle, size, angle=0):
    return turned(CUBE * size, angle) + middle, split(QUADS)


def joined(parts):
    firsts = np.cumsum([0] + [len(points) for points, _ in parts])
    faces = [faces + first for (_, faces), first in zip(parts, firsts, strict=False)]
    return np.vstack([points for points, _ in parts]), np.vstack(faces)


def pipe(middle, radius, length, angle=0, sides=24, upright=False):
    """Along Y, and open at its ends."""
    turns = np.arange(sides) * 2 * np.pi / sides
    ring = np.stack((radius * np.cos(turns), 0 * turns, radius * np.sin(turns)), axis=1)
    points = np.vstack((ring - (0, length / 2, 0), ring + np.array((0, length / 2, 0))))
    points = points[:, (0, 2, 1)] * (1, -1, 1) if upright else points
    quads = [(n, n + sides, (n + 1) % sides + sides, (n + 1) % sides) for n in range(sides)]
    return turned(points, angle) + middle, split(quads)


def desk(middle, angle=0):
    parts = [box((0, 0, 0.73), (1.4, 0.7, 0.04))]
    parts += [box((x, y, 0.355), (0.05, 0.05, 0.71)) for x in (-0.65, 0.65) for y in (-0.3, 0.3)]
    points, faces = joined(parts)
    return turned(points, angle) + middle, faces


def stairs(middle, angle=0):
    steps = [
        box((0.28 * (n - 2), 0, 0.085 * (n + 1)), (0.28, 1.6, 0.17 * (n + 1))) for n in range(5)
    ]
    points, faces = joined(steps)
    return turned(points, angle) + middle, faces


def terrain(chance, count=40):
    x, y = np.meshgrid(*(np.linspace(-half, half, count) for half in SIZE[:2] / 2), indexing="ij")
    waves = chance.uniform((-3, -3, 0), (3, 3, 6), (5, 3))
    z = 0.26 + sum(0.05 * np.sin(a * x + b * y + c) for a, b, c in waves)
    corners = [n for n in range(count * (count - 1)) if (n + 1) % count]
    quads = [(n, n + count, n + count + 1, n + 1) for n in corners]
    return np.stack((x, y, z), axis=2).reshape(-1, 3), split(quads)


def room(seed):
    """Return meshes by name, two anchors, and the cable's settings."""
    chance = np.random.RandomState(seed)

    def spot(z=0.0):
        return np.array((chance.uniform(-1.1, 1.1), chance.uniform(-1, 1), z))

    points, faces = box((0, 0, SIZE[2] / 2), SIZE)
    meshes = {"Room": (points, faces[:, ::-1] if seed % 2 else faces)}
    for number, kind in enumerate((seed % 5, *chance.randint(0, 4, 2))):
        angle, size = chance.uniform(0, np.pi), chance.uniform(0.3, 0.9, 3)
        meshes[f"Thing {number}"] = (
            lambda: box(spot(size[2] / 2), size, angle),  # noqa: B023
            lambda: pipe(spot(size[2]), size[0] / 4, 3, angle / 3 - 0.5),  # noqa: B023
            lambda: stairs(spot(), angle),  # noqa: B023
            lambda: desk(spot(), angle),  # noqa: B023
            lambda: terrain(chance),
        )[kind]()
    ends = []
    for side in (-1, 1):
        x, y, z = chance.uniform((2.3, -1.5, 0.55), (2.9, 1.5, 1.6))
        kind = chance.randint(4)
        on_floor = kind == 1 and seed % 5 != 4
        ends.append((side * (3 if kind == 0 else x), y, 0 if on_floor else z))
    settings = {
        "radius": float(chance.choice((0.004, 0.01, 0.02, 0.03))),
        "length_factor": float(chance.choice((0.05, 0.1, 0.2, 0.4, 0.8))),
        "bending_length": float(chance.choice((0, 0, 0.1, 0.25, 0.6))),
        "seed": seed,
    }
    return meshes, np.array(ends), settings


def crosses(line, corners):
    """Whether any segment passes through a triangle, by the signs of five tetrahedra."""

    def volume(a, b, c, d):
        return np.sign((np.cross(b - a, c - a) * (d - a)).sum(axis=-1))

    p, q, (a, b, c) = line[:-1, None], line[1:, None], corners.transpose(1, 0, 2)
    rows, faces = (volume(a, b, c, p) * volume(a, b, c, q) < 0).nonzero()
    p, q, a, b, c = line[rows], line[rows + 1], a[faces], b[faces], c[faces]
    return (abs(volume(p, q, a, b) + volume(p, q, b, c) + volume(p, q, c, a)) == 3).any()


def clearance(line, corners, step):
    """The least distance of a line from triangles, at points so far apart, by Blender's tree."""
    import bpy  # noqa: F401 - It brings mathutils.
    from mathutils.bvhtree import BVHTree

    faces = np.arange(3 * len(corners)).reshape(-1, 3).tolist()
    tree = BVHTree.FromPolygons((corners.reshape(-1, 3) - line[0]).tolist(), faces)
    return min(tree.find_nearest(point)[3] for point in (dense(line, step) - line[0]).tolist())


def dense(line, step):
    along = np.append(0, np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum())
    places = np.union1d(np.arange(0, along[-1], step), along)
    return np.stack([np.interp(places, along, axis) for axis in line.T], axis=1)


def put(name, part):
    """Add (points, faces) to the Blender scene."""
    import stage

    return stage.mesh(name, part[0].tolist(), faces=part[1].tolist())


def floor(size=20):
    return put("Floor", box((0, 0, -0.1), (size, size, 0.2)))


def crate(middle=(0, 0, 0.5), size=(1, 1, 1), name="Crate"):
    made = put(name, box((0, 0, 0), size))
    made.location = middle
    return made


def shown_triangles(but=None):
    """All that Blender shows but cables, as (triangles, 3, 3) in the world."""
    import bpy

    found = []
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        owner = (each.parent if each.is_instance else each.object).original
        if each.object.type == "MESH" and not owner.is_property_set("catenary") and owner != but:
            mesh, matrix = each.object.data, np.array(each.matrix_world, float)
            points = np.array([vertex.co[:] for vertex in mesh.vertices]).reshape(-1, 3)
            corners = np.array([face.vertices[:] for face in mesh.loop_triangles], int)
            found.append((points @ matrix[:3, :3].T + matrix[:3, 3])[corners.reshape(-1, 3)])
    return np.concatenate(found)


def length(line):
    return np.linalg.norm(np.diff(line, axis=0), axis=1).sum()


def assert_clear(cable, radius=None, skipped=1):
    from catenary import api

    assert api.message(cable) == ""
    assert_line_clear(cable, radius, skipped)


def assert_line_clear(cable, radius=None, skipped=1):
    """But for some segments at each anchor, which may be in a surface."""
    import stage

    corners, radius = shown_triangles(), radius or cable.catenary.radius
    for line in stage.span_lines(cable):
        line = line[skipped : len(line) - skipped]
        assert not crosses(line, corners)
        assert clearance(line, corners, radius / 2) > 0.9 * radius


def apart(first, second, step=0.004):
    """The least distance between two lines."""
    first, second = dense(first, step), dense(second, step)
    squares = (first**2).sum(axis=1)[:, None] + (second**2).sum(axis=1) - 2 * first @ second.T
    return max(squares.min(), 0) ** 0.5


def nearest(first, second):
    """For each two segments of two lines, the way between their nearest points, by brute force."""
    p, u = first[:-1, None], np.diff(first, axis=0)[:, None]
    q, v = second[None, :-1], np.diff(second, axis=0)[None]

    def to(point, start, way):
        share = ((point - start) * way).sum(axis=2) / (way * way).sum(axis=2)
        return point - start - share.clip(0, 1)[..., None] * way

    normal = np.cross(u, v)
    square = (normal * normal).sum(axis=2) + 1e-300
    s, t = ((np.cross(q - p, each) * normal).sum(axis=2) / square for each in (v, u))
    across = p + s.clip(0, 1)[..., None] * u - q - t.clip(0, 1)[..., None] * v
    ways = np.array([across, to(p, q, v), to(p + u, q, v), -to(q, p, u), -to(q + v, p, u)])
    best = np.linalg.norm(ways, axis=3).argmin(axis=0)
    return np.take_along_axis(ways, best[None, ..., None], axis=0)[0]


def least_apart(lines):
    """The least distance between any two of some lines."""
    pairs = ((a, b) for number, a in enumerate(lines) for b in lines[:number])
    return min(np.linalg.norm(nearest(a, b), axis=2).min() for a, b in pairs)


def apart_from_itself(line, beyond):
    """The least distance between two parts of a line that are further than this along it."""
    along = np.append(0, np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum())
    is_far = along[None, :-1] - along[1:, None] > beyond
    return np.linalg.norm(nearest(line, line), axis=2)[is_far].min()


def linking(first, second):
    """Gauss's integral. It jumps by one when a line passes through another, or two for itself."""
    a, b = (first[ends, None] for ends in (slice(-1), slice(1, None)))
    c, d = (second[None, ends] for ends in (slice(-1), slice(1, None)))

    def angle(p, q, r):
        sizes = [np.linalg.norm(each, axis=2) for each in (p, q, r)]
        pairs = zip(((q, r), (p, r), (p, q)), sizes, strict=True)
        below = np.prod(sizes, axis=0) + sum((x * y).sum(axis=2) * size for (x, y), size in pairs)
        above = (p * np.cross(q, r)).sum(axis=2)
        return np.arctan2(above, below) * (abs(above) > 1e-14)

    return (angle(c - a, d - a, d - b) + angle(c - a, d - b, c - b)).sum() / (2 * np.pi)
