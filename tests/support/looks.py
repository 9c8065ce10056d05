"""Parts to dress a cable in, and ways to read a dressed cable."""

import bpy
import bmesh
import numpy as np
import stage

ALL = ["TUBE", "PROFILE", "RIBBON", "ROPE", "CHAIN", "COIL", "CUSTOM"]


def box(name="Box", size=(0.5, 0.1, 0.06), material=None, **where):
    """Centred, with UVs."""
    shape, data = bmesh.new(), bpy.data.meshes.new(name)
    shape.loops.layers.uv.new("UVMap")
    bmesh.ops.create_cube(shape, size=1, calc_uvs=True)
    bmesh.ops.scale(shape, vec=size, verts=shape.verts)
    shape.to_mesh(data)
    if material:
        data.materials.append(bpy.data.materials.new(material))
    return stage.add(name, data, **{"location": (3, 7, 5), **where})


def outline(points=((3, 4), (-3, 4), (-3, -4), (3, -4))):
    data = bpy.data.curves.new("Outline", "CURVE")
    spline = data.splines.new("POLY")
    spline.points.add(len(points) - 1)
    spline.use_cyclic_u = True
    for point, (x, y) in zip(spline.points, points, strict=True):
        point.co = (x, y, 0, 1)
    return stage.add("Outline", data, (4, 4, 4))


def settings(look):
    if look == "PROFILE":
        return {"profile": outline(), "radius": 0.05}
    if look == "CUSTOM":
        return {"custom_mesh": box(material="Paint")}
    return {"style": look, "radius": 0.05}


def meshes(cable):
    """Yield the world matrix and mesh of the cable and each of its instances."""
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        owner = instance.parent if instance.is_instance else instance.object
        if owner.original == cable and instance.object.type == "MESH":
            yield np.array(instance.matrix_world, float), instance.object.data


def values(collection, name, width=1):
    found = np.empty(len(collection) * width, np.float32)
    collection.foreach_get(name, found)
    return found.reshape(-1, width).squeeze(1) if width == 1 else found.reshape(-1, width)


def points(cable):
    """All that is seen, in world space."""
    return np.concatenate(
        [values(mesh.vertices, "co", 3) @ m[:3, :3].T + m[:3, 3] for m, mesh in meshes(cable)]
    )


def triangles(cable):
    return sum(len(face.vertices) - 2 for _, mesh in meshes(cable) for face in mesh.polygons)


def attribute(mesh, name):
    return values(mesh.attributes[name].data, "value")


def uvs(mesh):
    return values(mesh.uv_layers[0].data, "uv", 2)


def only_instances(cable):
    (matrices,) = stage.instances(cable).values()
    return matrices


def warning(cable):
    from catenary import api

    return api.message(cable)


def counted_triangles(cable):
    """As the panel gives them."""
    from catenary.scene.appearance import review

    return review.triangles(cable, bpy.context.evaluated_depsgraph_get())
