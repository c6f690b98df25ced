import json
import shutil

import pytest

import graph_core as kt
from graph_core.behaviour.actions import schema
from graph_core.behaviour.grasps import taxonomies
from graph_core.physics import engines
from tests.app.cli.commands import kinetree
from tests.docs.pages import ROOT, samples

KITCHEN = {
    "format": "kinetree.scene",
    "version": 1,
    "objects": {
        "counter": {"size": [1.2, 0.95, 0.5], "position": [0, 0, 0.55]},
        "cup": {"shape": "cylinder", "size": [0.07, 0.1, 0.07], "position": [-0.25, 0.95, 0.4], "movable": True},
        "tray": {"size": [0.2, 0.05, 0.2], "position": [0, 0.95, 0.42]},
    },
    "types": {"radio": {"size": [0.2, 0.2, 0.1]}},
    "characters": {"cook": {"graph": "builtin:humanoid"}},
}


class _Unheard:
    def readouterr(self):
        return ()


@pytest.fixture(scope="session")
def _readers_files(tmp_path_factory):
    """What the manual supposes that its reader has. Where a page shows such a file, it is that one."""
    folder = tmp_path_factory.mktemp("manual")
    shown = {
        ("graph-files", "json"): ["gait.json", "hero.json", "knight.json", "ninja.json", "walker.json"],
        ("scenes", "json"): ["hall.json"],
        ("datasets", "json"): ["recipe.json"],
        ("actions", "xml"): ["serve.xml"],
        ("speech", "xml"): ["hello.xml", "greeting.xml"],
    }
    for (page, language), names in shown.items():
        for name in names:
            (folder / name).write_text(samples(f"docs/{page}.md", language)[0], encoding="utf-8")
    (folder / "kitchen.json").write_text(json.dumps(KITCHEN))
    shutil.copytree(ROOT / "examples", folder / "examples")
    (folder / "docs/images").mkdir(parents=True)
    (folder / "takes").mkdir()

    for name, seconds in {"walk.bvh": 3, "knight.glb": 0.1}.items():
        baking = "bake", folder / "gait.json", "-o", folder / name, "--seconds", seconds, "--fps", 30
        assert kinetree(_Unheard(), *baking) == (0,)
    shutil.copy(folder / "walk.bvh", folder / "takes")
    hero = kt.Character(kt.load(folder / "gait.json"))
    recorder = kt.Recorder(hero)
    hero.step(0.5)
    recorder.save(folder / "stumble.json")
    return folder


@pytest.fixture
def desk(_readers_files, tmp_path, monkeypatch, own_nodes):
    """The working folder has a copy of those files. What a sample registers is forgotten after it."""
    monkeypatch.setattr(schema, "_own", {})
    monkeypatch.setattr(taxonomies, "_grasps", dict(taxonomies._grasps))
    monkeypatch.setattr(engines, "_registered", dict(engines._registered))
    shutil.copytree(_readers_files, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path
