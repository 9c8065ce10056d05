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
        """Of all of a mesh's primitives, as (vertices, parts)."""
        primitives = self.tree["meshes"][mesh]["primitives"]
        return np.concatenate([self._read(each["attributes"][name]) for each in primitives])

    def _read(self, number):
        accessor = self.tree["accessors"][number]
        start = self.tree["bufferViews"][accessor["bufferView"]].get("byteOffset", 0)
        kind, top = {5126: ("<f4", 1), 5123: ("<u2", 65535)}[accessor["componentType"]]
        shape = accessor["count"], int(accessor["type"][3])
        return np.frombuffer(self._binary, kind, np.prod(shape), start).reshape(shape) / top
