"""More cases for `limits`: those of bytes, arrays and crowds, and of FBX. What pads a file is blank or sparse."""

import os
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np
from PIL import Image

import graph_core as kt
from benchmarks.limit_cases import (
    MEGABYTE,
    Case,
    Job,
    block,
    bvh,
    gltf,
    graph,
    motion_file,
    replay,
    scene,
    script,
    spread,
    touches,
    written,
)
from graph_core.behaviour.speech.timings import read_timings
from graph_core.compiler.packing import pose_size
from graph_core.datasets.baking import bake_dataset
from graph_core.datasets.recipes import Recipe
from graph_core.datasets.shards import sample_bytes, samples_a_shard
from graph_core.motion.asset import Asset
from graph_core.replay.entries import Array
from graph_core.runtime.program import Program
from graph_core.world.sight.forms import grid_triangles
from tests.graph_core.behaviour.bml.blocks import bml, nod
from tests.graph_core.formats.fbx.scenes import LINEAR, Scene
from tests.graph_core.formats.gltf.documents import Document, textured
from tests.rigs import TICK, wire

GIGABYTE = 1 << 30
_FRAMES_A_CUT = 5000


def padded(job: Job, name: str, size: int, blank: bytes | None = b" ") -> Job:
    """The file that `job` reads is brought to `size` bytes; with no `blank`, by a hole."""
    with open(name, "ab") as file:
        while blank and file.tell() < size:
            file.write(blank * min(size - file.tell(), MEGABYTE))
        file.truncate(size)
    return job


def model(document: Document) -> Job:
    """A warning, such as that a texture is left out, counts as a refusal."""
    Path("model.glb").write_bytes(document.glb())
    return lambda: _unwarned(kt.read_asset("model.glb"))


def _unwarned(asset: Asset) -> None:
    if asset.warnings:
        raise kt.KinetreeError(asset.warnings[0])


def gltf_json(size: int) -> Job:
    document = Document({})
    document.mesh(0)
    Path("model.gltf").write_bytes(document.gltf())
    return padded(motion_file(Path("model.gltf")), "model.gltf", size)


def gltf_buffers(size: int) -> Job:
    document = Document({}, {}, buffers=[{"uri": name, "byteLength": 72} for name in ("a.bin", "b.bin")])
    document.mesh(0)
    document.mesh(1)
    document["bufferViews"][1]["buffer"] = 1
    job = model(document)
    for name, share in (("a.bin", size // 2), ("b.bin", size - size // 2 - os.path.getsize("model.glb"))):
        Path(name).write_bytes(document.binary)
        os.truncate(name, share)
    return job


def gltf_keys(count: int) -> Job:
    document = Document({"children": list(range(1, 100))}, *({"translation": [0, 1, 0]} for _ in range(99)))
    document.add("skins", {"joints": list(range(100))})
    times = np.arange(count) / 32
    document.animate("a", (0, "translation", times, np.sin(times)[:, None] * [1, 0, 1]))
    Path("model.glb").write_bytes(document.glb())
    return motion_file(Path("model.glb"))


def texture(side: int) -> Job:
    Image.new("RGBA", (side, side), "teal").save("skin.png", compress_level=1)
    return model(textured({"uri": "skin.png"}))


def fbx(nodes: int, kind: str = "LimbNode", seconds: int = 1) -> Job:
    """The file's own root is one of the nodes."""
    made = Scene()
    top = made.node("top")
    for number in range(nodes - 2):
        made.node(f"n{number}", top, (0, 1, 0), kind)
    made.take("a", (top, "Lcl Translation", "X", [0, seconds], [0, 1], LINEAR))
    return motion_file(written("model.fbx", made.text()))


def mesh(count: int) -> Job:
    side = int((count / 2) ** 0.5) + 2
    x, y = np.divmod(np.arange(side * side), side)
    document = Document({})
    corners = document.accessor(grid_triangles(side, side)[:count].ravel(), "u4")
    document.mesh(0, np.column_stack([x, y, np.sin(x + y)]) / side, indices=corners)
    model(document)
    return scene(objects=spread(1, shape="mesh", file="model.glb"))


def cuts(count: int) -> Job:
    bvh(100, _FRAMES_A_CUT + count)
    spans = [{"start": i / 100, "end": (i + _FRAMES_A_CUT - 1) / 100} for i in range(count)]
    clips = {f"c{i}": {"type": "clip", "asset": "body", **span} for i, span in enumerate(spans)}
    points = [{"at": i, "pose": wire(name)} for i, name in enumerate(clips)]
    nodes = clips | {"w": clips["c0"], "n": {"type": "blend_1d", "points": points}}
    return graph(nodes, assets={"body": {"file": "take.bvh"}})


def own_clip(frames: int) -> Job:
    parents = {f"j{i}": "j0" if i else None for i in range(100)}
    rest = dict.fromkeys(parents, (0, 1, 0, 0, 0, 0, 1, 1, 1, 1))
    motion = {"name": "walk", "fps": 30, "parents": parents, "rest": rest, "rotations": {"j0": [0, 0, 0, 1] * frames}}
    return graph({}, assets={"body": {"motion": motion}})


def crowd(count: int, threads: int = 1) -> Job:
    graph({})
    return lambda: kt.Crowd(kt.load("graph.json"), count, threads=threads).step(TICK)


class _Enough(Exception):
    pass


def walker() -> tuple[kt.Graph, Program]:
    graph({})
    walk = kt.load("graph.json")
    return walk, walk._runnable().program


def first_shard(walk: kt.Graph, recipe: Recipe, count: int) -> Job:
    def progress(doing: str, share: float) -> None:
        if share:
            raise _Enough

    def bake() -> None:
        with suppress(_Enough):
            bake_dataset(walk, recipe, Path("dataset"), count, 0, progress=progress)

    return bake


def shards(count: int) -> Job:
    walk, program = walker()
    recipe = Recipe({"seconds": 7}, "", program)
    return first_shard(walk, recipe, count * samples_a_shard(recipe, program))


def sample(megabytes: int) -> Job:
    walk, program = walker()
    frames = megabytes * MEGABYTE // sample_bytes(Recipe({"seconds": 0}, "", program), program)
    return first_shard(walk, Recipe({"seconds": (frames - 1) / 1000, "fps": 1000}, "", program), 1)


def timings(size: int) -> Job:
    words = [{"word": "yes", "start": i / 2, "end": i / 2 + 0.25} for i in range(size // 64)]
    path = written("timings.json", {"words": words})
    return padded(lambda: read_timings(path), path.name, size)


def ground(megabytes: int) -> Job:
    """A replay of one step on a height field, which takes all but the last of these MB."""
    heights = Array.of(np.zeros(((megabytes - 1) * 8, 16_384)))
    return replay(1, grounds=[{"heights": msgspec.to_builtins(heights)}])


def long_numbers(size: int) -> Job:
    return padded(bvh(100, (size - 10_000) // 2701, "1.523456 "), "take.bvh", size)


CASES = [
    Case("graph: cuts, to 1 GB of frames", GIGABYTE // (4 * _FRAMES_A_CUT * pose_size(100, 0)), 5, cuts, fits=False),
    Case("graph: frames of its own clip of 100 joints", 200_000, 3000, own_clip, fits=False),
    Case("crowd: characters", 10_000_000, 100_000, crowd, fits=False),
    Case("crowd: threads", 1024, 80, lambda n: crowd(100_000, n)),
    Case("BVH: bytes", 256 * MEGABYTE, 20 * MEGABYTE, long_numbers),
    Case("glTF: bytes", GIGABYTE, 100 * MEGABYTE, lambda n: padded(gltf(2, 2), "model.glb", n, None)),
    Case("glTF: bytes of JSON", 512 * MEGABYTE, 10 * MEGABYTE, gltf_json),
    Case("glTF: bytes with its buffers", 2 * GIGABYTE, 100 * MEGABYTE, gltf_buffers),
    Case("glTF: keys of 100 joints", 200_000, 3000, gltf_keys, fits=False),
    Case("texture: side", 8192, 4096, texture),
    Case("texture: bytes", 256 * MEGABYTE, 20 * MEGABYTE, lambda n: padded(texture(64), "skin.png", n, None)),
    Case("FBX: bytes", 512 * MEGABYTE, 100 * MEGABYTE, lambda n: padded(fbx(3), "model.fbx", n)),
    Case("FBX: nodes", 100_000, 2000, lambda n: fbx(n, "Null")),
    Case("FBX: joints", 10_000, 1000, lambda n: fbx(n + 1)),
    Case("FBX: seconds of a clip", 86_400, 600, lambda n: fbx(3, seconds=n)),
    Case("scene: bytes", 64 * MEGABYTE, MEGABYTE, lambda n: padded(scene(), "scene.json", n)),
    Case("scene: triangles of a mesh", 2_000_000, 200_000, mesh),
    Case("BML: bytes", 16 * MEGABYTE, 100_000, lambda n: block(nod("n").ljust(n - len(bml(""))))),
    Case("timings: bytes", 16 * MEGABYTE, 100_000, timings),
    Case("script: bytes", 16 * MEGABYTE, 100_000, lambda n: padded(script(touches(9)), "script.xml", n)),
    Case("dataset: shards, of which the first is baked", 200_000, 1000, shards),
    Case("dataset: MB of a sample", 512, 4, sample),
    Case("replay: bytes", 64 * MEGABYTE, MEGABYTE, lambda n: padded(replay(1), "replay.json", n)),
    Case("replay: MB of arrays", 1024, 10, ground),
]
