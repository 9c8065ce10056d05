"""Reads a .glb file as an engine would, without Blender's importer."""

import json
import struct

import numpy as np


class File:
    def __init__(self, path):
        data = path.read_bytes()
        (size,) = struct.unpack_from("<I", data, 12)
        self.tree, self._binary = json.loads(data[20 : 20 + size]), data[28 + size :]

    def attribute(self, name, mesh=0):
        """Of a mesh's first primitive, as (vertices, parts)."""
        number = self.tree["meshes"][mesh]["primitives"][0]["attributes"][name]
        accessor = self.tree["accessors"][number]
        start = self.tree["bufferViews"][accessor["bufferView"]].get("byteOffset", 0)
        kind, top = {5126: ("<f4", 1), 5123: ("<u2", 65535)}[accessor["componentType"]]
        shape = accessor["count"], int(accessor["type"][3])
        return np.frombuffer(self._binary, kind, np.prod(shape), start).reshape(shape) / top
