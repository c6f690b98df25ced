import numpy as np
import pytest

import graph_core as kt
from tests.app.cli.commands import kinetree, slide_graph
from tests.graph_core.export.judge import judge


def slide(**fields):
    return {"type": "clip", "asset": "slide", **fields}


def test_each_clip_node_is_an_animation_as_trimmed_and_paced(capsys, tmp_path):
    inner = {"nodes": {"half": slide(end=1)}, "output": {"node": "half"}}
    nodes = {"cut": slide(start=0.5, end=2), "fast": slide(speed=4), "back": slide(speed=-1), "pose": slide(speed=0)}
    graph = slide_graph(tmp_path, **nodes, sub={"type": "subgraph", "graph": inner}, unfinished={"type": "blend"})
    assert kinetree(capsys, "export", graph, "-o", tmp_path / "all.glb")[0] == 0
    clips = kt.read_asset(tmp_path / "all.glb").clips
    found = {name: (clip.duration, clip.positions(99)[0, 2]) for name, clip in clips.items()}
    wanted = {"slide": (2, 2), "cut": (1.5, 1.5), "fast": (0.5, 2), "back": (2, -2), "pose": (0, 0), "sub/half": (1, 1)}
    assert found == {name: pytest.approx(values, abs=1e-5) for name, values in wanted.items()}
    assert judge([tmp_path / "all.glb"], [0])[0]["issues"] == []


def test_chosen_clips_in_place(capsys, tmp_path):
    graph = slide_graph(tmp_path, cut=slide(end=1), broken=slide(clip="absent"))
    assert kinetree(capsys, "export", graph, "-o", tmp_path / "a.glb", "--clip", "cut", "--in-place")[0] == 0
    (clip,) = kt.read_asset(tmp_path / "a.glb").clips.values()
    assert (clip.name, clip.duration) == ("cut", 1)
    assert clip.positions(1) == pytest.approx(np.array([[0, 1, 0], [0, 1.5, 0]]), abs=1e-6)


def test_retargeted_and_mirrored_clips_play_in_three_as_in_the_graph(capsys, tmp_path, data):
    graph = kt.Graph()
    graph.add_asset(data / "gltf/Knight.glb")
    graph.add_node("clip", "run", asset=graph.add_asset(data / "bvh/accad/run.bvh"), start=0.567, end=1.2, mirror=True)
    graph.add_node("clip", "cheer", asset="Knight", clip="Cheer")
    graph.save(tmp_path / "knight.json")
    assert kinetree(capsys, "export", tmp_path / "knight.json", "-o", tmp_path / "knight.glb")[0] == 0
    (verdict,) = judge([tmp_path / "knight.glb"], [0, 0.25, 0.5])
    assert verdict["issues"] == [] and [clip["name"] for clip in verdict["clips"]] == ["run", "cheer"]
    for clip in verdict["clips"]:
        graph.connect(clip["name"])
        character = kt.Character(graph)
        for frame in clip["frames"]:
            found = [frame["joints"][name] for name in character.joints]
            np.testing.assert_allclose(found, character.positions, rtol=0, atol=1e-3)
            character.step(0.25)


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (["-o", "a.bvh"], 2, "should end in .glb"),
        (["-o", "a.glb", "--clip", "slid"], 1, 'did you mean "slide"'),
        (["-o", "a.glb", "--clip", "broken"], 1, 'no clip "absent"'),
        (["-o", "a.glb"], 1, 'no clip "absent"'),
        (["-o", "nowhere/a.glb", "--clip", "slide"], 1, "can't be written"),
    ],
)
def test_a_refusal_writes_nothing(capsys, tmp_path, monkeypatch, options, status, cause):
    monkeypatch.chdir(tmp_path)
    found, _, err = kinetree(capsys, "export", slide_graph(tmp_path, broken=slide(clip="absent")), *options)
    assert found == status and cause in err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["graph.json", "slide.bvh"]


def test_a_graph_s_own_asset_is_never_written_over(capsys, tmp_path):
    model = tmp_path / "model.glb"
    kinetree(capsys, "export", slide_graph(tmp_path), "-o", model)
    before = model.read_bytes()
    for command in (["export"], ["bake", "--seconds", 1, "--fps", 5]):
        status, _, err = kinetree(capsys, *command, model, "-o", model)
        assert status == 1 and "choose another name" in err and model.read_bytes() == before


def test_a_motion_file_gives_all_of_its_clips_or_those_chosen(capsys, tmp_path, data):
    source, written = data / "gltf/Fox.glb", tmp_path / "fox.glb"
    assert kinetree(capsys, "export", source, "-o", written)[0] == 0
    assert list(kt.read_asset(written).clips) == ["Survey", "Walk", "Run"]
    assert kinetree(capsys, "export", source, "-o", written, "--clip", "Run")[0] == 0
    (clip,) = kt.read_asset(written).clips.values()
    assert (clip.name, clip.duration) == ("Run", pytest.approx(1.1583, abs=1e-3))
    status, _, err = kinetree(capsys, "export", source, "-o", written, "--clip", "Wakl")
    assert status == 1 and "Fox.glb" in err and 'did you mean "Walk"' in err


@pytest.mark.parametrize("command", [["export"], ["bake", "--seconds", 0, "--fps", 5]])
def test_an_asset_s_warning_is_told(capsys, tmp_path, data, command):
    status, _, err = kinetree(capsys, *command, data / "gltf/Fox.glb", "-o", tmp_path / "fox.glb")
    assert status == 0 and "warning: " in err and "155 m across" in err
