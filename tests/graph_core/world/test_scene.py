import json
import random

import pytest

import graph_core as kt
from graph_core.world import insight
from graph_core.world.scene.files import builtin_scenes, is_scene
from graph_core.world.scene.scene import Scene
from graph_core.world.world import World
from tests.graph_core.world.worlds import box, run, scene_of

FULL = {
    "format": "kinetree.scene",
    "version": 1,
    "bounds": {"min": [-9, -9], "max": [9, 9]},
    "terrain": {"heights": [[0, 0.2], [0.1, 0]], "spacing": 18, "origin": [-9, -9]},
    "objects": {
        "table": box(0, 3, tags=["wood"], color="#aa8855", near=0.5),
        "ball": {"shape": "sphere", "position": [2, 0, 2]},
    },
    "regions": {"lawn": {"size": [3, 2], "position": [4, 0, 4], "heading": 10}},
    "characters": {
        "guide": {
            "graph": "builtin:humanoid",
            "goal": [0, 0, 6],
            "pace": 1,
            "variables": {"speed": 1},
            "waypoints": [{"time": 3, "position": [1, 0, 1], "heading": 90}],
            "loop": True,
            "watch": "ball",
            "knows": ["wood"],
            "vision": {"fov": 80, "resolution": [16, 12], "range": 9, "rate": 20},
            "forgetting": {"timeout": 3, "timeouts": {"wood": 9}, "capacity": 4, "predict": 1},
            "rules": "if table near *me then look_at near lawn",
            "repairs": {"dead_ahead": False},
        }
    },
}


def written(path, data):
    path.write_text(json.dumps(data))
    return path


@pytest.mark.parametrize("name", builtin_scenes())
def test_a_built_in_scene_is_sound_and_saves_as_it_is(name, tmp_path):
    scene = Scene.open(name)
    scene.save(tmp_path / "copy.json")
    assert not scene.problems and (tmp_path / "copy.json").read_bytes() == builtin_scenes()[name].read_bytes()


def test_saving_keeps_what_is_not_understood_and_rewrites_paths(tmp_path):
    objects = {"bust": {"shape": "mesh", "file": "art\\bust.glb", "hinge": {"axis": [0, 1, 0]}}, "odd": 7}
    data = {**FULL, "objects": objects, "characters": {"é": {"graph": "walk.json"}}, "weather": ["rain"]}
    (tmp_path / "inner").mkdir()
    Scene.open(written(tmp_path / "scene.json", data)).save(tmp_path / "inner/copy.json")
    data["objects"]["bust"]["file"], data["characters"]["é"]["graph"] = "../art/bust.glb", "../walk.json"
    assert json.loads((tmp_path / "inner/copy.json").read_bytes()) == data


def test_letter_case_and_a_byte_order_mark_change_nothing(tmp_path):
    text = json.dumps(FULL, indent="\t").replace("\n", "\r\n")
    for word in ("format", "kinetree.scene", "objects", "shape", "sphere", "vision", "fov", "time", "bounds", "min"):
        text = text.replace(f'"{word}"', f'"{word.title()}"')
    (tmp_path / "typed.json").write_bytes(text.encode("utf-8-sig"))
    assert is_scene(str(tmp_path / "typed.json")) and Scene.open(tmp_path / "typed.json").document.data == FULL


def test_every_problem_is_listed_with_its_place_and_the_rest_plays(tmp_path):
    objects = {
        "table": box(0, 3, color="brown", near=5),
        "flat": box(0, 5, (1, 0, 1)),
        "bust": {"shape": "mesh", "file": "absent.glb"},
        "twin": {"shape": "cone"},
    }
    guide = {
        "goal": [0, 0, 1],
        "vision": {"fov": 400, "range": 9},
        "rules": "if tabel near *me then face near table\nif table near then\nif table far *me then look_at near table",
        "waypoints": [{"time": 5, "position": [0, 0, 1]}, {"time": 4, "position": [0, 0, 1]}],
        "triggers": [{"fire": "speed", "arrived": "walk_to"}],
        "variables": {"sped": 1},
        "knows": ["tables"],
    }
    characters = {"guide": guide, "twin": {}, "lost": {"graph": "absent.json", "position": [3, 0, 0]}}
    file = written(
        tmp_path / "s.json", {**FULL, "objects": objects, "characters": characters, "bounds": {"min": [0, 0]}}
    )
    with pytest.raises(kt.KinetreeError) as refusal:
        kt.load_scene(file)
    expected = [
        "bounds.max: this is needed",
        'object "table": color: expected a colour',
        'object "table": far: it must be over near',
        'object "flat": size[1]: 0 is under',
        f'object "bust": file: {tmp_path / "absent.glb"}: no such file',
        'object "twin": shape: no choice "cone"',
        'character "twin": one of the objects has this name',
        'character "guide": vision.fov: 400 is over',
        'character "guide": rules: line 1, column 4: no object "tabel"; did you mean "table"?',
        'character "guide": rules: line 2, column 15',
        'character "guide": waypoints[1].time: it must be after 5 s',
        'character "guide": triggers[0].fire: its graph has no trigger "speed"',
        'character "guide": variables.sped: no variable "sped"',
        'character "guide": knows[0]: no name or tag "tables"',
        'character "lost": graph: ',
    ]
    assert [each for each in expected if f"{file}: {each}" not in str(refusal.value)] == []
    world = kt.load_scene(file, strict=False)
    assert len(world.problems) == len(expected) and (list(world.objects), list(world.characters)) == (
        ["table"],
        ["guide", "lost"],
    )
    run(world, 2)
    assert world.characters["guide"].position[2] == pytest.approx(1, abs=0.15)
    assert (
        insight.aim(world.characters["guide"], "look_at") is not None and world.characters["guide"]._camera().range == 9
    )


def test_a_graph_is_no_scene_and_a_scene_no_graph(tmp_path):
    with pytest.raises(kt.KinetreeError, match="this is a graph, not a scene"):
        kt.load_scene("builtin:humanoid")
    kt.load("builtin:humanoid").save(tmp_path / "graph.json")
    with pytest.raises(kt.KinetreeError, match="not a Kinetree scene"):
        kt.load_scene(tmp_path / "graph.json")
    with pytest.raises(kt.KinetreeError, match="not a Kinetree graph"):
        kt.load(written(tmp_path / "scene.json", FULL))


def test_too_many_characters_are_refused_before_any_is_made():
    (problem,) = scene_of({}, {str(index): {} for index in range(5001)}).problems
    assert "5,001, over the limit of 5,000" in str(problem)
    (problem,) = scene_of({}, {str(index): {"vision": {"resolution": [2000, 2000]}} for index in range(26)}).problems
    assert "104,000,000 pixels" in str(problem)


def places_in(data, path=()):
    items = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
    return [path] + [place for key, value in items for place in places_in(value, (*path, key))]


def test_any_value_anywhere_gives_a_world_that_plays():
    values = [0, -1, 1e-9, 0.5, 1e4, 1e9, 1e300, float("nan"), "", "x", True, [], {}, [[]], [0, 0, 0], [1, 2], {"a": 1}]
    generator, base = random.Random(0), scene_of()
    base.history.document = base.document.holding(FULL)
    assert not base.problems
    for path in places_in(FULL)[1:]:
        for value in generator.sample(values, 2):
            world = World(Scene(base.document.setting(path, value), "s.json", base.sources).setup)
            world.step(0.11)
            assert all(abs(each.positions).max() < 1e10 for each in world.characters.values()), (path, value)


def test_edits_are_undone_a_gesture_at_a_time_and_a_refused_one_changes_nothing():
    scene = scene_of({"table": box(0, 3)})
    start = scene.document
    for x in range(3):
        with scene.edit("Drag", gesture="drag"):
            scene.change("table", position=[x, 0, 1], heading=x)
    scene.add("characters", scene.free_name("table"))
    before = scene.document
    for refused in [
        lambda: scene.add("regions", "table"),
        lambda: scene.change("table", heading=5, position=[float("nan"), 0, 0]),
        lambda: scene.remove("table", "absent"),
    ]:
        with pytest.raises(kt.KinetreeError):
            refused()
    assert scene.document is before and list(scene.setup.characters) == ["table_2"]
    assert scene.undo() and scene.undo() and scene.document is start and not scene.undo()


def test_renaming_follows_a_name_into_rules_and_settings():
    me = {
        "rules": "if table near *me then face near “table” # table",
        "knows": ["table"],
        "watch": "table",
        "forgetting": {"timeouts": {"table": 3}},
    }
    scene = scene_of({"table": box(0, 3), "stool": box(1, 1)}, {"me": me})
    scene.rename("table", "oak desk")
    assert not scene.problems and list(scene.setup.objects) == ["oak desk", "stool"]
    assert scene.setup.characters["me"].entry.rules == 'if "oak desk" near *me then face near "oak desk" # table'


def test_a_faulty_object_does_not_fault_the_rules_about_its_tag():
    rules = "if furniture near *me then look_at near furniture"
    scene = scene_of({"table": {"shape": "bocks", "tags": ["furniture"]}}, {"me": {"rules": rules}})
    assert [(problem.name, problem.field) for problem in scene.problems] == [("table", ("shape",))]
