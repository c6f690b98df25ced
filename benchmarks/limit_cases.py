"""For limits in docs/limits.md, a job of any size. It writes its input, and returns what a user would then call."""

import json
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import graph_core as kt
from graph_core.datasets.recipes import Recipe, read_recipe
from graph_core.document.files import read_json
from tests.graph_core.behaviour.bml.blocks import bml, nod
from tests.graph_core.formats.gltf.documents import Document
from tests.rigs import TICK, var, wire
from tests.sturdiness.samples import EXAMPLES

Job = Callable[[], object]
MEGABYTE = 1 << 20
WALK = {"type": "clip", "asset": "body", "clip": "walk"}
KITCHEN = EXAMPLES / "pouring/kitchen.json"


class Case(NamedTuple):
    what: str
    limit: int
    large: int  # ten times what is usual
    job: Callable[[int], Job]
    fits: bool = True  # under the cap on memory, at its limit; if not, it has to be refused, which may come late


def written(name: str, content: Any) -> Path:
    Path(name).write_text(content if isinstance(content, str) else json.dumps(content))
    return Path(name)


def graph(nodes: dict[str, Any], size: int = 0, **more: Any) -> Job:
    """The last node is the output. The file is padded to `size` bytes."""
    head = {"format": "kinetree.graph", "version": 1, "assets": {"body": {"file": "builtin:mannequin"}}}
    body = {"character": "body", "variables": {"x": {"type": "float", "default": 0.3}}, "nodes": {"w": WALK} | nodes}
    path = written("graph.json", json.dumps(head | body | {"output": wire([*body["nodes"]][-1])} | more).ljust(size))
    return lambda: kt.Character(kt.load(path)).step(TICK)


def in_a_row(count: int, node: Callable[[dict[str, str]], dict[str, Any]]) -> Job:
    return graph({f"n{i}": node(wire(f"n{i - 1}" if i else "w")) for i in range(count)})


def machine(states: int, transitions: int, pose: dict[str, str] | None = None) -> dict[str, Any]:
    pairs = [(i % states, (i + 1 + i // states) % states) for i in range(transitions)]
    return {
        "type": "state_machine",
        "states": [{"name": f"s{i}", "pose": pose or wire("w")} for i in range(states)],
        "transitions": [{"from": f"s{a}", "to": f"s{b}", "when": {"expr": f"x > {b}"}} for a, b in pairs],
    }


def nested(depth: int) -> Job:
    node: dict[str, Any] = WALK
    for _ in range(depth):
        node = {"type": "subgraph", "graph": {"nodes": {"n": node}, "output": wire("n")}}
    return graph({"n": node})


def brackets(depth: int) -> Job:
    path = written("graph.json", '{"a":' * depth + "0" + "}" * depth)
    return lambda: read_json(path)


def controls(count: int) -> Job:
    """A warning counts as a refusal."""
    graph({}, controls=[{"inputs": ["c"], "var": "x"}] * count)

    def load() -> None:
        for problem in kt.load("graph.json").problems:
            raise kt.KinetreeError(str(problem))

    return load


def one_step(seconds: int) -> Job:
    return lambda: kt.Character(kt.load("builtin:humanoid")).step(seconds)


def space(count: int) -> Job:
    rng = random.Random(0)
    points = [{"at": [rng.random() for _ in "xyz"], "pose": wire("w")} for _ in range(count)]
    return graph({"n": {"type": "blend_3d", "x": var("x"), "points": points}})


def expression(length: int) -> Job:
    weight = {"expr": ("x+" * ((length - 1) // 2) + "x").ljust(length, "\t").replace("x\t", "10")}
    return graph({"n": {"type": "blend", "a": wire("w"), "b": wire("w"), "weight": weight}})


def motion_file(path: Path) -> Job:
    return lambda: [clip.positions(0) for clip in kt.read_asset(path).clips.values()]


def bvh(joints: int, frames: int, number: str = "1.5 ", name: str = "j") -> Job:
    joint = name + "{} {{\nOFFSET 0 1 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
    tree = "ROOT " + "JOINT ".join(map(joint.format, range(joints))) + "}\n" * joints
    motion = f"MOTION\nFrames: {frames}\nFrame Time: 0.01\n" + (number * 3 * joints + "\n") * frames
    return motion_file(written("take.bvh", f"HIERARCHY\n{tree}{motion}"))


def gltf(nodes: int, joints: int, seconds: int = 1) -> Job:
    document = Document({"children": list(range(1, nodes))}, *({"translation": [0, 1, 0]} for _ in range(nodes - 1)))
    document.mesh(0)
    document.add("skins", {"joints": list(range(joints))})
    document.animate("a", (0, "translation", [0, seconds], [[0, 0, 0], [0, 0, 1]]))
    Path("model.glb").write_bytes(document.glb())
    return motion_file(Path("model.glb"))


def scene(me: dict[str, Any] | None = None, **sections: Any) -> Job:
    path = written("scene.json", {"format": "kinetree.scene", "version": 1, "characters": {"me": me or {}}} | sections)
    return lambda: kt.load_scene(path).step(0.1)


def spread(count: int, **fields: Any) -> dict[str, Any]:
    return {f"t{i}": {"position": [3 * (i % 300), 0, 3 + 3 * (i // 300)], **fields} for i in range(count)}


def hung(depth: int) -> Job:
    return scene(objects={f"t{i}": {"parent": f"t{i - 1}"} if i else {} for i in range(depth + 1)})


def parts(depth: int) -> dict[str, Any]:
    return {"parts": {"p": parts(depth - 1)}} if depth else {}


def types(depth: int) -> Job:
    listed = {f"k{i}": {"type": f"k{i + 1}"} if i + 1 < depth else {} for i in range(depth)}
    return scene(types=listed, objects=spread(1, type="k0"))


def ruled(rules: str) -> Job:
    return scene({"knows": ["*"], "rules": rules}, objects=spread(3))


def block(body: str, copies: int = 1) -> Job:
    """A warning counts as a refusal."""
    world = kt.load_scene(KITCHEN)

    def perform() -> None:
        for copy in range(copies):
            world.characters["host"].perform(bml(body, f"b{copy or ''}", "APPEND" if copy else "MERGE"))
        for event in world.step(0.1):
            if event.kind == "warning" and event.name != "no_voice":
                raise kt.KinetreeError(event.message)

    return perform


def tied(count: int, own: str, other: str) -> Job:
    return block("".join(nod(f"n{i}", **({own: f"n{i - 1}:{other}"} if i else {})) for i in range(count)))


def speech(text: str) -> Job:
    return block(f'<speech id="s"><text>{text}</text></speech>')


def script(actions: str) -> Job:
    objects = '<Objects><Object id="jug" kind="movable"/></Objects>'
    path = written("script.xml", f'<ActionScript version="1">{objects}<Actions>{actions}</Actions></ActionScript>')
    return lambda: kt.plan_script(path)


def touches(count: int) -> str:
    return "<RightHand>" + '<Touch object="jug" reachDuration="0.5"/>' * count + "</RightHand>"


def events(count: int) -> Job:
    kinds = "grasp", "release"
    listed = [{"type": kinds[i % 2], "hand": "right", "object": "jug", "start": 1 + i} for i in range(count)]
    path = written("events.json", {"format": "kinetree.events", "version": 1, "events": listed})
    return lambda: kt.derive_script(path)


def recipe(count: int) -> Job:
    orders = [{"every": 0.5, "set": {"speed": {"uniform": [0, 2]}}}] * count
    path = written("recipe.json", {"format": "kinetree.recipe", "version": 1, "orders": orders})
    return lambda: Recipe(read_recipe(path), "", kt.load("builtin:humanoid")._runnable().program).draw(0, 0)


def replay(count: int, dt: float = TICK, graphs: int = 1, **more: Any) -> Job:
    from graph_core.replay.reading import read_replay

    kt.Recorder(kt.Character(kt.load("builtin:humanoid"))).save("replay.json")
    saved = json.loads(Path("replay.json").read_bytes())
    saved["graphs"] = [{"copy": {}}] * (graphs - 1) + saved["graphs"]
    saved["start"]["graph"] = graphs - 1
    path = written("replay.json", saved | {"inputs": [["step", dt, count]]} | more)
    return lambda: read_replay(str(path)).timeline()


LOOK = "if t0 near *me then look_at near t1\n"
CASES = [
    Case("graph: bytes", 64 * MEGABYTE, MEGABYTE, lambda n: graph({}, n)),
    Case(
        "graph: nodes", 20_000, 2000, lambda n: in_a_row(n - 1, lambda up: {"type": "blend", "a": up, "b": wire("w")})
    ),
    Case("graph: sub-graphs in sub-graphs", 32, 20, nested),
    Case("graph: states", 1000, 200, lambda n: graph({"n": machine(n, n)})),
    Case("graph: transitions", 10_000, 500, lambda n: graph({"n": machine(200, n)})),
    Case("graph: machines around a machine", 100, 20, lambda n: in_a_row(n + 1, lambda up: machine(2, 1, up))),
    Case("graph: points of a blend space", 1024, 200, space),
    Case("graph: characters of an expression", 4000, 500, expression),
    Case("graph: nesting", 128, 60, brackets),
    Case("graph: controls", 500, 100, controls),
    Case("graph: seconds of a step", 86_400, 1, one_step),
    Case("BVH: characters of a name", 500, 200, lambda n: bvh(2, 2, name="j" * (n - 1))),
    Case("BVH: joints", 4096, 600, lambda n: bvh(n, 10)),
    Case("BVH: frames of 100 joints", 100_000, 20_000, lambda n: bvh(100, n)),
    Case("glTF: nodes", 100_000, 2000, lambda n: gltf(n, 2)),
    Case("glTF: joints", 10_000, 1000, lambda n: gltf(n, n)),
    Case("glTF: seconds of a clip", 86_400, 600, lambda n: gltf(2, 2, n)),
    Case("scene: objects", 100_000, 5000, lambda n: scene(objects=spread(n))),
    Case("scene: regions", 100_000, 200, lambda n: scene(regions=spread(n))),
    Case("scene: characters", 5000, 200, lambda n: scene(characters=spread(n))),
    Case("scene: side of an image", 2048, 1280, lambda n: scene({"vision": {"resolution": [n, n]}}, objects=spread(9))),
    Case("scene: side of a terrain", 1025, 640, lambda n: scene(terrain={"heights": [[0] * n] * n})),
    Case(
        "scene: images of 1,000 x 1,000",
        100,
        10,
        lambda n: scene(characters=spread(n, vision={"resolution": [1000] * 2})),
    ),
    Case("scene: levels of parents", 32, 20, hung),
    Case("scene: levels of parts", 32, 20, lambda n: scene(objects={"t": parts(n)})),
    Case("scene: levels of types", 32, 20, types),
    Case("rules: nesting", 50, 20, lambda n: ruled(f"if t0 {'very ' * n}near *me then move_to near t1")),
    Case("rules: count", 500, 50, lambda n: ruled(LOOK * n)),
    Case("rules: characters", 100_000, 5000, lambda n: ruled((LOOK + "#").ljust(n, "x"))),
    Case("rules: relations", 200, 30, lambda n: ruled("if t0 near *me then move_to near t1" + " or near t2" * (n - 1))),
    Case("BML: behaviours, each after the last", 500, 100, lambda n: tied(n, "start", "end")),
    Case("BML: behaviours, each before the last", 500, 100, lambda n: tied(n, "end", "start")),
    Case("BML: blocks that wait", 1000, 50, lambda n: block(nod("n"), n)),
    Case("BML: seconds of a time", 86_400, 600, lambda n: block(nod("n", end=n))),
    Case("BML: syncs", 5000, 50, lambda n: speech("Yes " + "".join(f'<sync id="m{i}"/>' for i in range(n)) + "no")),
    Case("BML: characters of speech", 10_000, 1000, lambda n: speech(("A map. " * n)[: n - 1] + "s")),
    Case("script: elements", 100_000, 1000, lambda n: script(touches(n - 2))),
    Case("script: nesting", 100, 50, lambda n: script("<Parallel>" * (n - 4) + touches(1) + "</Parallel>" * (n - 4))),
    Case("events: count", 50_000, 1000, events),
    Case("recipe: orders", 1000, 50, recipe),
    Case("replay: inputs", 5_000_000, 36_000, replay),
    Case("replay: seconds", 172_800, 600, lambda n: replay(n, 1)),
    Case("replay: graphs", 10_000, 100, lambda n: replay(1, graphs=n)),
]
