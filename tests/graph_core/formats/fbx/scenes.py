"""Hand-made ASCII FBX files."""

import numpy as np

import graph_core as kt

STEP, LINEAR, CUBIC = 0x2, 0x4, 0x408  # key flags; the cubic has the tangents that are given, here flat
_SECOND = 46_186_158_000


def array(name, values):
    values = np.ravel(values).tolist()
    return f"{name}: *{len(values)} {{\n a: {','.join(map(str, values))}\n}}\n"


def properties(named):
    lines = (f'P: "{name}", "", "", "A",{",".join(map(str, np.ravel(value)))}\n' for name, value in named.items())
    return f"Properties70: {{\n{''.join(lines)}}}\n"


class Scene:
    def __init__(self, **settings):
        self.settings = {"UnitScaleFactor": 100, **settings}
        self.objects, self.links = [], []

    def add(self, kind, name, subtype, body, parent=None, slot=None):
        number = len(self.objects) + 1
        self.objects.append(f'{kind}: {number}, "{kind}::{name}", "{subtype}" {{\n{body}}}\n')
        if parent is not None:
            self.link(number, parent, slot)
        return number

    def link(self, child, parent, slot=None):
        self.links.append(f'C: "OP",{child},{parent}, "{slot}"\n' if slot else f'C: "OO",{child},{parent}\n')

    def node(self, name, parent=0, at=(0, 0, 0), kind="LimbNode", **more):
        node = self.add("Model", name, kind, properties({"Lcl Translation": at, **more}), parent)
        if kind == "LimbNode":
            self.add("NodeAttribute", "", kind, 'TypeFlags: "Skeleton"\n', node)
        return node

    def polygon(self, node, points):
        """Its UVs are its points' x and y."""
        corners = [*range(len(points) - 1), -len(points)]
        uvs = 'MappingInformationType: "ByVertice"\nReferenceInformationType: "Direct"\n' + array(
            "UV", np.array(points)[:, :2]
        )
        body = array("Vertices", points) + array("PolygonVertexIndex", corners) + f"LayerElementUV: 0 {{\n{uvs}}}\n"
        return self.add("Geometry", "", "Mesh", body, node)

    def take(self, name, *curves):
        """Each curve is an object, its property, the part of that, times, values and key flags."""
        layer = self.add("AnimationLayer", "", "", "", self.add("AnimationStack", name, "", ""))
        for target, prop, part, times, values, flags in curves:
            holder = self.add("AnimationCurveNode", "", "", properties({f"d|{part}": 0}), layer)
            self.link(holder, target, prop)
            keys = array("KeyTime", [round(time * _SECOND) for time in times]) + array("KeyValueFloat", values)
            keys += array("KeyAttrFlags", flags) + array("KeyAttrDataFloat", [0, 0, 218434821, 0])
            self.add("AnimationCurve", "", "", keys + array("KeyAttrRefCount", len(times)), holder, f"d|{part}")
        return self

    def text(self):
        return (
            "; FBX 7.5.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7500\n}\n"
            f"GlobalSettings: {{\n{properties(self.settings)}}}\n"
            f"Objects: {{\n{''.join(self.objects)}}}\nConnections: {{\n{''.join(self.links)}}}\n"
        )

    def read(self, folder, name="model.fbx", **settings):
        (folder / name).write_text(self.text())
        return kt.read_asset(folder / name, **settings)
