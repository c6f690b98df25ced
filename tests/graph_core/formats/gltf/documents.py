"""Hand-made glTF files."""

import base64
import io
import json
import struct

import numpy as np
from PIL import Image

import graph_core as kt

TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
QUARTER_Z = [0, 0, 0.5**0.5, 0.5**0.5]
_COMPONENTS = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Document(dict):
    def __init__(self, *nodes, **rest):
        super().__init__(asset={"version": "2.0"}, nodes=list(nodes), **rest)
        self.binary = b""

    def add(self, kind, item):
        self.setdefault(kind, []).append(item)
        return len(self[kind]) - 1

    def view(self, data, **fields):
        index = self.add(
            "bufferViews", {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data), **fields}
        )
        self.binary += data + bytes(-len(data) % 4)
        return index

    def accessor(self, values, dtype="f4", **fields):
        rows = np.array(values, dtype).reshape(len(values), -1)
        layout = {"componentType": _COMPONENTS[dtype], "count": len(rows), "type": _TYPES[rows.shape[1]]}
        return self.add("accessors", {"bufferView": self.view(rows.tobytes()), **layout, **fields})

    def mesh(self, node, vertices=TRIANGLE, attributes=(), **fields):
        """Give `node` a mesh of one primitive, and return that."""
        primitive = {"attributes": {"POSITION": self.accessor(vertices), **dict(attributes)}, **fields}
        self["nodes"][node]["mesh"] = self.add("meshes", {"primitives": [primitive]})
        return primitive

    def skin(self, node, joints, inverse_binds=None):
        skin = {"joints": joints}
        if inverse_binds is not None:
            skin["inverseBindMatrices"] = self.accessor(np.transpose(inverse_binds, (0, 2, 1)))
        self["nodes"][node]["skin"] = self.add("skins", skin)

    def animate(self, name, *tracks):
        """Each track is a node, a path, times, values (or an accessor), and perhaps an interpolation."""
        animation = {"channels": [], "samplers": [], **({"name": name} if name else {})}
        for number, (node, path, times, values, *kind) in enumerate(tracks):
            output = values if isinstance(values, int) else self.accessor(values)
            keys = {"input": self.accessor(times), "output": output, "interpolation": (*kind, "LINEAR")[0]}
            animation["samplers"].append(keys)
            animation["channels"].append({"sampler": number, "target": {"node": node, "path": path}})
        self.add("animations", animation)
        return self

    def glb(self):
        text = json.dumps({"buffers": [{"byteLength": len(self.binary)}], **self}).encode()
        text += b" " * (-len(text) % 4)
        body = (
            struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.binary), b"BIN") + self.binary
        )
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body

    def gltf(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
        return json.dumps({"buffers": [{"byteLength": len(self.binary), "uri": uri}], **self}).encode()

    def read(self, folder, name="model.glb", **settings):
        (folder / name).write_bytes(self.gltf() if name.endswith(".gltf") else self.glb())
        return kt.read_asset(folder / name, **settings)


def picture(pixels=(((255, 0, 0, 255), (0, 0, 255, 0)),), kind="PNG"):
    data = io.BytesIO()
    Image.fromarray(np.uint8(pixels)).save(data, kind)
    return data.getvalue()


def textured(image, **use):
    document = Document({}, textures=[{"source": 0}], images=[image])
    document["materials"] = [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, **use}}}]
    document.mesh(0, attributes={"TEXCOORD_0": document.accessor([[0, 0], [1, 0], [0, 1]])}, material=0)
    return document


def everything():
    """A small file that uses most of the format."""
    nodes = {"name": "top", "children": [1], "matrix": np.diag([2, 2, 2, 1]).ravel().tolist()}, {"children": [2]}
    document = Document(*nodes, {"translation": [0, 1, 0], "scale": [1, 1, 1], "rotation": [0, 0, 0, 1]}, {})
    document.update(scenes=[{"nodes": [0, 3]}], textures=[{"source": 0, "sampler": 0}], samplers=[{"wrapS": 33071}])
    document["images"] = [{"bufferView": document.view(picture())}]
    document["materials"] = [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "alphaMode": "MASK"}]
    attributes = {
        "NORMAL": document.accessor([[0, 0, 1]] * 3),
        "TEXCOORD_0": document.accessor([[0, 0], [255, 0], [0, 255]], "u1", normalized=True),
        "JOINTS_0": document.accessor([[0, 1, 0, 0]] * 3, "u1"),
        "WEIGHTS_0": document.accessor([[0.5, 0.5, 0, 0]] * 3),
    }
    sparse = {"count": 1, "indices": {"bufferView": document.view(b"\2"), "componentType": 5121}}
    sparse["values"] = {"bufferView": document.view(np.float32([0, 0, 1]).tobytes())}
    target = document.add("accessors", {"componentType": 5126, "count": 3, "type": "VEC3", "sparse": sparse})
    corners = document.accessor([0, 1, 2], "u2")
    document.mesh(3, attributes=attributes, indices=corners, material=0, mode=4, targets=[{"POSITION": target}])
    document["meshes"][0].update(weights=[0.5], extras={"targetNames": ["bulge"]})
    document.skin(3, [1, 2], [np.eye(4)] * 2)
    turn = 1, "rotation", [0, 0.2], [[0, 0, 0, 1], QUARTER_Z]
    grow = 2, "scale", [0, 0.2], [[0] * 3, [1] * 3, [0] * 3, [0] * 3, [1.01] * 3, [0] * 3], "CUBICSPLINE"
    return document.animate("act", turn, grow, (3, "weights", [0, 0.1], [0, 1], "STEP"))
