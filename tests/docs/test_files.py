"""Each sample of JSON, XML or rules is read without a problem: by itself, or set into a file that has what it names."""

import json
from pathlib import Path

import pytest

import graph_core as kt
from graph_core.behaviour.speech.timings import read_timings
from graph_core.world.vague.parsing import parse_rules
from tests.app.cli.commands import kinetree
from tests.docs.pages import PAGES, samples

CLIPS = {name: {"type": "clip", "asset": "body", "clip": "walk"} for name in ("idle", "limp", "body", "gait")}
VARIABLES = {name: {"type": "float"} for name in ("speed", "pace", "crouch", "worry", "wink", "health")} | {
    "rack": {"type": "vector"},
    "attack": {"type": "trigger"},
    "grasp": {"type": "trigger"},
}
RULES = "\n".join(f"if visitor near *me then {effector} near visitor" for effector in ("look_at", "move_to", "face"))


def saved(data):
    Path("sample.json").write_text(json.dumps(data), encoding="utf-8")
    return Path("sample.json")


def graph(nodes=(), assets=(), **sections):
    nodes = CLIPS | dict(nodes)
    whole = {
        "format": "kinetree.graph",
        "version": 1,
        "assets": {"body": {"file": "builtin:mannequin"}, **dict(assets)},
        "character": "body",
        "variables": VARIABLES,
        "nodes": nodes,
        "output": {"node": list(nodes)[-1]},
    }
    return kt.load(saved(whole | sections), strict=False).problems


def scene(**sections):
    return kt.load_scene(saved({"format": "kinetree.scene", "version": 1} | sections), strict=False).problems


def node(sample):
    return graph({"sample": sample})


def limits(sample):
    chain = {"type": "ccd_ik", "pose": {"node": "idle"}, "root": "left_upper_arm", "tip": "left_hand"}
    return node(chain | {"target": {"var": "rack"}} | sample)


def controls(sample):
    states = {"type": "state_machine", "states": [{"name": "dead", "pose": {"node": "idle"}}]}
    return graph({"states": states}, **sample)


def knight(entry, **renamed):
    """The mannequin, with its joints and morph targets called as the sample's are."""
    content = Path("knight.glb").read_bytes()
    length = int.from_bytes(content[12:16], "little")
    described, rest = content[20 : 20 + length], content[20 + length :]
    for old, new in renamed.items():
        assert f'"{old}"'.encode() in described
        described = described.replace(f'"{old}"'.encode(), f'"{new}"'.encode())
    described += b" " * (-len(described) % 4)
    sizes = [(20 + len(described) + len(rest)).to_bytes(4, "little"), len(described).to_bytes(4, "little")]
    Path(entry["file"]).write_bytes(b"".join([content[:8], *sizes, b"JSON", described, rest]))
    return graph({"face": {"type": "face", "pose": {"node": "idle"}}}, {"knight": entry}, character="knight")


def face_map(sample):
    return knight(sample, left_eye="lid.L", right_eye="brow.L", au9_left="Grin", au9_right="Scowl")


def triggers(sample):
    greeter = kt.load("builtin:humanoid")
    for name in ("wave", "nod"):
        greeter.add_variable(name, type="trigger")
    greeter.save("greeter.json")
    guide = {"graph": "greeter.json", "rules": RULES, **sample}
    return scene(characters={"guide": guide, "visitor": {"graph": "gait.json", "position": [0, 0, 2]}})


def timings(sample):
    assert len(read_timings(saved(sample)).words) == len(sample["words"])


def events(sample):
    kt.plan_script(kt.derive_script(saved(sample)))


def recipe(sample):
    assert sample == json.loads(Path("recipe.json").read_text()), "the page's command bakes that file"


# For each sample of a page in turn, what reads it and gives its problems.
READERS = {
    "docs/actions.md": [events],
    "docs/bml.md": [triggers],
    "docs/datasets.md": [recipe],
    "docs/face.md": [node, face_map],
    "docs/graph-files.md": [lambda sample: kt.load(saved(sample)).problems, node, controls],
    "docs/ik.md": [limits],
    "docs/perception.md": [graph, graph],
    "docs/physics.md": [node],
    "docs/retargeting.md": [lambda sample: knight(sample["knight"], left_hand="wrist.l")],
    "docs/scenes.md": [
        lambda sample: scene(**sample),
        lambda sample: scene(objects=sample),
        lambda sample: scene(**sample),
        lambda sample: scene(**sample),
        triggers,
    ],
    "docs/speech.md": [timings],
}
NAMED_BY_THE_CONSTRAINT = """<gesture id="beat" lexeme="BEAT"/><head id="nod" lexeme="NOD"/>
<speech id="say"><text>Hi.</text></speech><gesture id="wave" lexeme="WAVE" mode="LEFT_HAND"/>"""


def numbered(language):
    return [(page, number) for page in PAGES for number in range(len(samples(page, language)))]


@pytest.mark.parametrize(("page", "number"), numbered("json"))
def test_a_json_sample_has_no_problem(desk, page, number):
    sample = samples(page, "json")[number]
    problems = READERS[page][number](json.loads(sample if sample[0] == "{" else f"{{{sample}}}"))
    assert [str(problem) for problem in problems or ()] == []


@pytest.mark.parametrize(("page", "number"), numbered("xml"))
def test_an_xml_sample_has_no_problem(desk, capsys, page, number):
    sample = samples(page, "xml")[number]
    if sample.startswith("<constraint"):
        sample = f'<bml id="sample">{NAMED_BY_THE_CONSTRAINT}{sample}</bml>'
    Path("sample.xml").write_text(sample, encoding="utf-8")
    where = "builtin:museum" if sample.startswith("<bml") else "kitchen.json"
    status, _, errors = kinetree(capsys, "check", "sample.xml", "--scene", where)
    assert (status, errors) == (0, "")


@pytest.mark.parametrize(("page", "number"), numbered("rules"))
def test_a_sample_of_rules_parses(page, number):
    assert parse_rules(samples(page, "rules")[number])
