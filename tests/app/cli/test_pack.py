import base64
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import graph_core as kt
from tests.app.cli.commands import SLIDE, kinetree, slide_graph


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def played(file):
    character = kt.Character(kt.load(file))
    character.step(0.4)
    return character.positions


def test_namesakes_and_included_graphs_play_the_same_once_the_originals_are_gone(capsys, tmp_path):
    work = tmp_path / "work"
    for name, take in {"a": "slide.bvh", "b": "slide.bvh", "c": "SLIDE.bvh"}.items():
        (work / name).mkdir(parents=True)
        graph = kt.load(slide_graph(work / name))
        (work / name / take).write_text(SLIDE.replace("0 1 1\n0 1 2", f"0 1 {ord(name)}\n0 1 {2 * ord(name)}"))
        graph.set_asset("slide", file=work / name / take)
        graph.set_field("slide", "clip", Path(take).stem)
        graph.save(work / name / "graph.json")
    graph = kt.load(work / "a/graph.json")
    graph.add_asset("builtin:mannequin")
    graph.add_asset(work / "b/slide.bvh", "again")
    for name in "bc":
        graph.add_node("subgraph", name, file=f"../{name}/graph.json")
    points = [{"at": at, "pose": {"node": node}} for at, node in [([0, 0], "slide"), ([1, 0], "b"), ([0, 1], "c")]]
    graph.connect(graph.add_node("blend_2d", x=0.2, y=0.45, points=points))
    graph.save(work / "a/graph.json")
    before = played(work / "a/graph.json")

    assert kinetree(capsys, "pack", work / "a/graph.json", "-o", tmp_path / "packed")[0] == 0
    shutil.rmtree(work)
    (tmp_path / "packed").rename(tmp_path / "moved")
    np.testing.assert_array_equal(played(tmp_path / "moved/graph.json"), before)
    files = [name.casefold() for name, data in contents(tmp_path / "moved").items() if data]
    assert len(set(files)) == len(files) == 6


def triangle(folder, images):
    """A model whose buffer lies beside it, and whose first image is its texture."""
    (folder / "models").mkdir(parents=True)
    (folder / "models/the points.bin").write_bytes(np.eye(3, dtype="<f4").tobytes())
    uvs = base64.b64encode(bytes(24)).decode()
    model = {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": uri} for uri in images],
        "accessors": [{"bufferView": n, "componentType": 5126, "count": 3, "type": f"VEC{3 - n}"} for n in (0, 1)],
        "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 1, "byteLength": 24}],
        "buffers": [{"uri": "the%20points.bin", "byteLength": 36}, {"uri": f"data:;base64,{uvs}", "byteLength": 24}],
    }
    (folder / "models/prop.gltf").write_text(json.dumps(model))
    return folder / "models/prop.gltf"


def test_a_model_brings_its_buffer_and_all_its_pictures(capsys, tmp_path):
    model = triangle(tmp_path / "work", ["../paint.png", "normals.png"])
    for name in ("paint.png", "models/normals.png"):
        Image.new("RGB", (2, 2), "blue").save(tmp_path / "work" / name)
    assert kinetree(capsys, "pack", model, "-o", tmp_path / "packed")[0] == 0
    original = contents(tmp_path / "work")
    shutil.rmtree(tmp_path / "work")
    assert contents(tmp_path / "packed/assets/prop") == original
    packed = json.loads((tmp_path / "packed/prop.json").read_text())["assets"]["prop"]["file"]
    assert kt.read_asset(tmp_path / "packed" / packed).meshes[0].texture.pixels()[0, 0].tolist() == [0, 0, 255, 255]


def test_a_missing_texture_is_a_warning_and_a_stray_file_is_not_taken_along(capsys, tmp_path):
    model = triangle(tmp_path / "work", ["../diary.txt"])
    status, _, err = kinetree(capsys, "pack", model, "-o", tmp_path / "packed")
    assert status == 0 and "warning" in err and "diary.txt" in err
    (tmp_path / "work/diary.txt").write_text("private")
    status, _, err = kinetree(capsys, "pack", model, "-o", tmp_path / "again")
    assert status == 1 and "diary.txt" in err and not (tmp_path / "again").exists()


def test_only_force_replaces_files_and_others_stay(capsys, tmp_path):
    graph, folder = slide_graph(tmp_path), tmp_path / "packed"
    (folder / "assets").mkdir(parents=True)
    (folder / "assets/slide.bvh").write_text("mine")
    (folder / "assets/notes.txt").write_text("mine")
    before = contents(folder)
    status, _, err = kinetree(capsys, "pack", graph, "-o", folder)
    assert status == 1 and "assets/slide.bvh" in err and contents(folder) == before
    assert kinetree(capsys, "pack", graph, "-o", folder, "--force")[0] == 0
    assert contents(folder).keys() == {*before, "graph.json"}
    assert (folder / "assets/slide.bvh").read_text() == SLIDE and (folder / "assets/notes.txt").read_text() == "mine"


def test_a_failure_at_the_last_file_puts_everything_back(capsys, tmp_path):
    graph, folder = slide_graph(tmp_path), tmp_path / "packed"
    (folder / "graph.json").mkdir(parents=True)
    (folder / "assets").mkdir()
    (folder / "assets/slide.bvh").write_text("mine")
    before = contents(tmp_path)
    status, _, err = kinetree(capsys, "pack", graph, "-o", folder, "--force")
    assert status == 1 and "in the way" in err and contents(tmp_path) == before


@pytest.mark.parametrize("gone", ["slide.bvh", "inner.json"])
def test_a_missing_file_is_named_and_nothing_is_written(capsys, tmp_path, gone):
    slide_graph(tmp_path, "inner.json")
    graph = slide_graph(tmp_path, inner={"type": "subgraph", "file": "inner.json"})
    (tmp_path / gone).unlink()
    before = contents(tmp_path)
    status, _, err = kinetree(capsys, "pack", graph, "-o", tmp_path / "packed")
    assert status == 1 and gone in err and contents(tmp_path) == before
