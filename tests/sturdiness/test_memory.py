"""What is within the limits may still be too much for the machine."""

import pytest

import graph_core as kt
from graph_core.compiler import frames, sources
from graph_core.formats.model import sampling
from tests.graph_core.formats.gltf.documents import Document
from tests.rigs import build, causes, clip, motion


def exhausted(*_):
    raise MemoryError


def test_a_graph_whose_clips_cant_be_prepared_says_so(monkeypatch):
    monkeypatch.setattr(sources, "_prepare", exhausted)
    graph = build([motion("walk")], {"n": clip("walk")})
    assert causes(graph) == "the graph is too large: there isn't the memory for it"


def test_a_graph_whose_frames_have_no_room_says_so(monkeypatch):
    allocate, failures = frames.aligned_floats, [exhausted]
    monkeypatch.setattr(frames, "aligned_floats", lambda size: (failures.pop() if failures else allocate)(size))
    graph = build([motion("walk")], {"n": clip("walk")})
    assert causes(graph) == "the graph is too large: there isn't the memory for it"


def test_a_models_clip_that_cant_be_sampled_is_named(tmp_path, monkeypatch):
    document = Document({}).animate("slide", (0, "translation", [0, 1], [[0, 0, 0], [1, 0, 0]]))
    monkeypatch.setattr(sampling, "evaluate", exhausted)
    with pytest.raises(kt.KinetreeError, match=r"model\.glb: there isn't the memory for clip \"slide\""):
        document.read(tmp_path).clips["slide"]
