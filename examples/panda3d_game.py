"""The built-in humanoid in a Panda3D game. The arrow keys steer it, and Kinetree's matrices skin it on the GPU.

pip install panda3d
python examples/panda3d_game.py [GRAPH]
python examples/panda3d_game.py --frames 60 -o last.png
"""

import argparse

import numpy as np
import panda3d.core as p3
from direct.showbase.ShowBase import ShowBase

import graph_core as kt

VERTEX = """#version 150
uniform mat4 p3d_ModelViewProjectionMatrix;
uniform sampler2D skin;  // a line of four texels for each matrix
in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec3 paint;
in vec4 joints;
in vec4 weights;
out vec3 color;

void main() {
    mat4 rows = mat4(0.0);
    for (int influence = 0; influence < 4; influence++)
        for (int row = 0; row < 4; row++)
            rows[row] += weights[influence] * texelFetch(skin, ivec2(row, int(joints[influence])), 0);
    vec3 normal = normalize(p3d_Normal * mat3(rows));
    color = sqrt(paint * (0.55 + 0.45 * dot(normal, vec3(0.48, 0.8, 0.36))));
    gl_Position = p3d_ModelViewProjectionMatrix * (p3d_Vertex * rows);
}"""
FRAGMENT = """#version 150
in vec3 color;
out vec4 pixel;

void main() {
    pixel = vec4(color, 1.0);
}"""


def geom_of(mesh) -> p3.Geom:
    """Sent to the GPU once, in the bind pose."""
    columns = {
        "vertex": mesh.vertices,
        "normal": mesh.normals,
        "paint": mesh.colors,
        "joints": mesh.joints[:, :4],
        "weights": mesh.weights[:, :4] / mesh.weights[:, :4].sum(axis=1, keepdims=True),
    }
    layout = p3.GeomVertexArrayFormat()
    for name, values in columns.items():
        layout.add_column(name, values.shape[1], p3.Geom.NT_float32, p3.Geom.C_other)
    vertices = p3.GeomVertexData(mesh.name, p3.GeomVertexFormat.register_format(layout), p3.Geom.UH_static)
    vertices.modify_array_handle(0).copy_data_from(np.hstack(list(columns.values()), dtype=np.float32).ravel())
    triangles = p3.GeomTriangles(p3.Geom.UH_static)
    triangles.set_index_type(p3.Geom.NT_uint32)
    triangles.modify_vertices().modify_handle().copy_data_from(mesh.triangles.ravel())
    geom = p3.Geom(vertices)
    geom.add_primitive(triangles)
    return geom


def floor() -> p3.GeomNode:
    lines = p3.LineSegs()
    lines.set_color(0.4, 0.42, 0.47)
    for at in range(-60, 61):
        for start, end in (((at, 0, -60), (at, 0, 60)), ((-60, 0, at), (60, 0, at))):
            lines.move_to(*start)
            lines.draw_to(*end)
    return lines.create()


class Game(ShowBase):
    def __init__(self, character: kt.Character) -> None:
        super().__init__()
        self.character = character
        self.disable_mouse()
        self.set_background_color(0.14, 0.15, 0.18, 1)
        self.render.attach_new_node(floor())
        self.skin = p3.Texture()
        self.skin.setup_2d_texture(4, len(character.skinning_matrices), p3.Texture.T_float, p3.Texture.F_rgba32)
        body = p3.GeomNode("body")
        for mesh in character.meshes:
            body.add_geom(geom_of(mesh))
        body.set_bounds(p3.OmniBoundingVolume())  # Panda can't see where the shader puts it
        body.set_final(True)
        shown = self.render.attach_new_node(body)
        shown.set_shader(p3.Shader.make(p3.Shader.SL_GLSL, VERTEX, FRAGMENT))
        shown.set_shader_input("skin", self.skin)
        self.task_mgr.add(self.tick)

    def tick(self, task):
        hero = self.character
        hero.go_to("speed", 1.3 + 2.7 * self.held("up") - 1.3 * self.held("down"))
        hero.go_to("turn", 90 * (self.held("left") - self.held("right")))
        hero.step(min(self.clock.dt, 0.25))
        # Panda keeps a texel's channels as blue, green, red and alpha.
        self.skin.set_ram_image(hero.skinning_matrices[..., [2, 1, 0, 3]].astype(np.float32).tobytes())
        place = p3.Point3(*hero.position)
        self.camera.set_pos(place + p3.Vec3(3.2, 1.6, 3.6))
        self.camera.look_at(place + p3.Vec3(0, 0.9, 0))
        return task.cont

    def held(self, arrow: str) -> bool:
        keys = self.mouseWatcherNode
        return keys is not None and keys.is_button_down(f"arrow_{arrow}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("graph", nargs="?", default="builtin:humanoid", help="with the variables speed and turn")
    parser.add_argument("--frames", type=int, help="stop after this many, of 1/30 s each")
    parser.add_argument("-o", "--output", help="save the last of those frames here")
    options = parser.parse_args()

    # Kinetree is right-handed with Y up, which Panda can be too.
    p3.load_prc_file_data("", "coordinate-system y-up\ngl-version 3 2\ntextures-power-2 none\naudio-library-name null")
    game = Game(kt.Character(kt.load(options.graph)))
    if options.frames is None:
        game.run()
    game.clock.mode, game.clock.dt = p3.ClockObject.M_non_real_time, 1 / 30
    for _ in range(options.frames):
        game.task_mgr.step()
    if options.output:
        game.graphicsEngine.render_frame()
        game.win.save_screenshot(p3.Filename.from_os_specific(options.output))


if __name__ == "__main__":
    main()
